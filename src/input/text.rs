//! Turns a file's bytes into text.

use std::borrow::Cow;

use super::stored::encoding_without_mark;
use super::{Refusal, limits};

/// Text as Windows saves it: UTF-8, UTF-16 or Windows-1252. A byte-order mark decides which, and is removed.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (text, _encoding, _had_errors) = encoding_without_mark(bytes).decode(bytes);
    text
}

/// Refuses a file that is too large or has no bytes.
pub fn check_size(file: &str, bytes: &[u8]) -> Result<(), Refusal> {
    if bytes.is_empty() {
        return Err(Refusal::of(file, "", "the file is empty"));
    }
    if bytes.len() > limits::FILE_BYTES {
        let cause = format!("the file is over the limit of {} MiB", limits::FILE_BYTES >> 20);
        return Err(Refusal::of(file, "", cause));
    }
    Ok(())
}

/// The text of a file that is neither too large nor blank.
pub fn text_of<'a>(file: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>, Refusal> {
    check_size(file, bytes)?;
    let text = decode(bytes);
    if text.trim().is_empty() {
        return Err(Refusal::of(file, "", "the file is empty"));
    }
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
        let saved = [
            "2e Léger".into(),
            "\u{feff}2e Léger".into(),
            b"2e L\xe9ger".to_vec(),
            utf16("2e Léger"),
            "2e Léger".encode_utf16().flat_map(u16::to_be_bytes).collect(),
            utf16("\u{feff}2e Léger"),
        ];
        for bytes in saved {
            assert_eq!(decode(&bytes), "2e Léger");
        }
    }
}
