use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::{Refusal, limits};

/// Text as Windows saves it: UTF-8 or UTF-16, with or without a byte-order mark, or Windows-1252.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (encoding, bytes) = match (Encoding::for_bom(bytes), bytes) {
        (Some((encoding, mark)), _) => (encoding, &bytes[mark..]),
        (None, [1..=127, 0, 1..=127, 0, ..]) => (UTF_16LE, bytes),
        (None, [0, 1..=127, 0, 1..=127, ..]) => (UTF_16BE, bytes),
        (None, _) => match str::from_utf8(bytes) {
            Ok(text) => return text.into(),
            Err(_) => (WINDOWS_1252, bytes),
        },
    };
    encoding.decode_without_bom_handling(bytes).0
}

pub fn check_size(file: &str, bytes: &[u8]) -> Result<(), Refusal> {
    match bytes.len() {
        0 => Err(Refusal::of(file, "", "the file is empty")),
        1..=limits::FILE_BYTES => Ok(()),
        _ => Err(Refusal::of(
            file,
            "",
            format!("the file is over the limit of {} MiB", limits::FILE_BYTES >> 20),
        )),
    }
}

/// The text of a file that is neither too large nor empty.
pub fn text_of<'a>(file: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>, Refusal> {
    check_size(file, bytes)?;
    Some(decode(bytes))
        .filter(|text| !text.trim().is_empty())
        .ok_or_else(|| Refusal::of(file, "", "the file is empty"))
}

/// A user's text made safe to print: control characters could drive the reader's terminal.
pub fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { ' ' } else { c }).collect()
}

pub fn is_address(text: &str) -> bool {
    text.parse::<lettre::Address>().is_ok()
        && !text.contains(|c: char| c.is_whitespace() || "<>,;\"".contains(c))
}

/// Whether both are given and are one address.
pub fn is_same_address(first: Option<&str>, second: Option<&str>) -> bool {
    first.zip(second).is_some_and(|(first, second)| first.eq_ignore_ascii_case(second))
}

pub fn is_same_name(first: &str, second: &str) -> bool {
    first.trim().to_lowercase() == second.trim().to_lowercase()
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
            utf16("\u{feff}2e Léger"),
        ];
        for bytes in saved {
            assert_eq!(decode(&bytes), "2e Léger");
        }
    }
}
