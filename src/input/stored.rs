//! What reading must keep doing so that the files in stored games replay the same.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The release under which some written orders were played. A replay reads them as that release did.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Wording {
    #[default]
    Present,
    /// Version 0.1 passed over some lines that open with "please" or "the".
    Version0_1,
    /// Version 0.2 read the same words as now. On a table, some of them moved or removed other units than they do now.
    Version0_2,
}

/// The encoding of a file that has no byte-order mark.
///
/// A record keeps each file byte for byte, and every replay and audit decodes it again, so this answer may never
/// change. That rules out a statistical detector: it can take a few accented names for another code page, and its
/// guess may differ in its next release.
pub fn encoding_without_mark(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        // Two ASCII characters, each beside a zero byte.
        [1..=127, 0, 1..=127, 0, ..] => UTF_16LE,
        [0, 1..=127, 0, 1..=127, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        // Napoleonic Battles writes its files in this.
        _ => WINDOWS_1252,
    }
}
