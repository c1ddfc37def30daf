//! JSON as the commands print it. It is pure ASCII, because PowerShell recodes any other letter that it redirects.

use std::io;

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};
use serde_json::value::RawValue;

pub fn pretty(value: &impl Serialize) -> serde_json::Result<String> {
    ascii(serde_json::to_string_pretty(value)?)
}

/// The same JSON in the same layout, with a line's end.
pub fn ascii(json: String) -> serde_json::Result<String> {
    let mut bytes = Vec::new();
    RawValue::from_string(json)?.serialize(&mut Serializer::with_formatter(&mut bytes, Ascii))?;
    Ok(format!("{}\n", String::from_utf8_lossy(&bytes)))
}

struct Ascii;

impl Formatter for Ascii {
    /// JSON has other letters only inside its strings, where an escape means the same.
    fn write_raw_fragment<W: ?Sized + io::Write>(&mut self, writer: &mut W, json: &str) -> io::Result<()> {
        json.encode_utf16().try_for_each(|unit| match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii() => writer.write_all(&[byte]),
            _ => write!(writer, "\\u{unit:04x}"),
        })
    }
}
