//! A signed turn as one text that no mail client can spoil. It is not encrypted.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

const BEGIN: &str = "-----BEGIN ARBITER TURN-----";
const END: &str = "-----END ARBITER TURN-----";
const WIDTH: usize = 64;

#[derive(Debug, PartialEq)]
pub struct Sealed {
    pub dispatch: String,
    pub signature: String,
    pub files: Vec<Vec<u8>>,
}

/// One line of JSON, which the files follow.
#[derive(Serialize, Deserialize)]
struct Heading {
    format: u32,
    dispatch: String,
    signature: String,
    sizes: Vec<usize>,
}

impl Sealed {
    pub fn write(self) -> serde_json::Result<String> {
        let sizes = self.files.iter().map(Vec::len).collect();
        let heading = serde_json::to_vec(&Heading {
            format: 1,
            dispatch: self.dispatch,
            signature: self.signature,
            sizes,
        })?;
        let body = BASE64_STANDARD.encode([heading, b"\n".into(), self.files.concat()].concat());
        let lines: Vec<_> = body.as_bytes().chunks(WIDTH).map(String::from_utf8_lossy).collect();
        Ok(format!("{BEGIN}\n{}\n{END}\n", lines.join("\n")))
    }

    /// The first sealed turn in `text`, however it has been wrapped or quoted. `Some(None)` means that it is damaged.
    pub fn find(text: &str) -> Option<Option<Self>> {
        let squeeze = |text: &str| {
            text.chars().filter(|c| !c.is_whitespace() && !">|\u{feff}".contains(*c)).collect::<String>()
        };
        let text = squeeze(text);
        let (_, rest) = text.split_once(&squeeze(BEGIN))?;
        let Some((body, _)) = rest.split_once(&squeeze(END)) else { return Some(None) };
        Some(Self::decode(body))
    }

    fn decode(base64: &str) -> Option<Self> {
        let bytes = BASE64_STANDARD.decode(base64).ok()?;
        let line_end = bytes.iter().position(|byte| *byte == b'\n')?;
        let Heading { format, dispatch, signature, sizes } =
            serde_json::from_slice(&bytes[..line_end]).ok()?;
        let mut rest = &bytes[line_end + 1..];
        let mut files = Vec::new();
        for size in sizes.into_iter().take(super::MAX_FILES) {
            files.push(rest.split_off(..size)?.to_vec());
        }
        if format != 1 || !rest.is_empty() {
            return None;
        }
        Some(Self { dispatch, signature, files })
    }
}
