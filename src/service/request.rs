//! A request's body. Each has one struct, which reads itself and describes itself in the OpenAPI file.
//!
//! A [`Request`] lists all its faults at once. Any other is read by `serde`, which stops at the first.

use std::marker::PhantomData;

use crate::input::{Document, Fields, Node, Refusal, limits};
use crate::record::Key;

/// `Context` is whatever else decides if the request is sound.
pub trait Request<Context = ()>: Sized {
    /// `None` once a fault has been recorded.
    fn read(fields: &mut Fields, context: Context) -> Option<Self>;
}

/// A body that should hold an `R`. It is read only once the caller has been let in, so a stranger learns nothing from it.
pub struct Body<R> {
    pub(super) json: Vec<u8>,
    holds: PhantomData<R>,
}

impl<R> Body<R> {
    pub fn new(json: impl Into<Vec<u8>>) -> Self {
        Self { json: json.into(), holds: PhantomData }
    }

    pub(super) fn read(&self) -> Result<R, Refusal>
    where
        R: Request,
    {
        self.read_with(())
    }

    /// For a request that `serde` reads. It stops at the first fault.
    pub(super) fn parse(&self) -> Result<R, Refusal>
    where
        R: serde::de::DeserializeOwned,
    {
        let text = crate::input::text_of("request", &self.json)?;
        let mut json = serde_json::Deserializer::from_str(&text);
        let request = serde_path_to_error::deserialize(&mut json).map_err(|error| {
            let place = error.path().to_string();
            serde_fault(place.trim_start_matches(['.', '?']), error.inner())
        })?;
        json.end().map_err(|error| serde_fault("", &error))?;
        Ok(request)
    }

    pub(super) fn read_with<Context>(&self, context: Context) -> Result<R, Refusal>
    where
        R: Request<Context>,
    {
        let document = Document::json("request", &self.json)?;
        document.finish(document.root().object(|fields| R::read(fields, context)))
    }
}

/// In the words that any other request's fault has.
fn serde_fault(place: &str, error: &serde_json::Error) -> Refusal {
    let whole = error.to_string();
    let cause = match whole.rsplit_once(" at line ") {
        Some((cause, _)) if error.is_data() => cause.replace('`', "\""),
        _ => format!("this is not JSON: {whole}"),
    };
    let cause = match cause.strip_prefix("missing field ") {
        Some(field) => format!("{field} is missing"),
        None => format!("{cause:.300}"),
    };
    Refusal::of("request", crate::input::printable(&format!("{place:.100}")), crate::input::printable(&cause))
}

/// Whom a request comes from. An official must give his reason.
#[derive(Clone, Copy)]
pub enum Asker {
    Player,
    Official,
}

impl Asker {
    pub fn of(side: Option<&String>) -> Self {
        if side.is_some() { Self::Player } else { Self::Official }
    }

    pub fn reason(self, fields: &mut Fields) -> Option<String> {
        match self {
            Self::Player => fields.optional("reason").and_then(words),
            Self::Official => fields.required("reason").and_then(words),
        }
    }
}

/// The secret of a link, which may be given whole.
pub fn link(node: Node) -> Option<String> {
    Some(node.text()?.trim().rsplit('/').next()?.to_owned())
}

pub fn key(node: Node) -> Option<Key> {
    Key::parse(node.text()?).map_err(|cause| node.fault(cause)).ok()
}

pub fn email(node: Node) -> Option<String> {
    Some(node.name()?.trim().to_owned())
        .filter(|address| crate::input::is_address(address))
        .or_else(|| node.refuse("expected one address, such as player@example.org"))
}

/// What someone has to say.
pub fn words(node: Node) -> Option<String> {
    match node.text()?.trim() {
        "" => node.refuse("say something"),
        text if text.chars().count() > limits::WORDS => {
            node.refuse(format!("this is over the limit of {} characters", limits::WORDS))
        }
        text => Some(text.lines().map(crate::input::printable).collect::<Vec<_>>().join("\n")),
    }
}
