//! What gets sent in place of a turn, and holds none that the arbiter can reach.

use super::Extension;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StandIn {
    Shortcut,
    /// Packed by 7-Zip or WinRAR, which could hide orders or an old save.
    Archive,
}

impl StandIn {
    pub fn by_content(bytes: &[u8]) -> Option<Self> {
        let marks: [(&[u8], _); 4] = [
            (b"L\0\0\0\x01\x14\x02\0", Self::Shortcut),
            (b"[InternetShortcut]", Self::Shortcut),
            (b"7z\xbc\xaf\x27\x1c", Self::Archive),
            (b"Rar!\x1a\x07", Self::Archive),
        ];
        marks.into_iter().find(|(mark, _)| bytes.starts_with(mark)).map(|(_, stand_in)| stand_in)
    }

    pub fn by_name(name: &str) -> Option<Self> {
        match Extension::of(name) {
            Extension::Shortcut => Some(Self::Shortcut),
            Extension::Archive => Some(Self::Archive),
            _ => None,
        }
    }

    /// Why it is no turn, and what to send.
    pub fn advice(self) -> &'static str {
        match self {
            Self::Shortcut => "this is a shortcut, which only points to a file; send the file itself",
            Self::Archive => "a .7z or .rar is not opened; send what is in it, as it is or in a zip",
        }
    }
}
