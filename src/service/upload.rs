//! A file as it came in a request or a mail.

#[derive(Clone)]
pub struct Upload {
    pub name: Option<String>,
    pub bytes: Vec<u8>,
}
