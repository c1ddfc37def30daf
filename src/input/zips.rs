//! Unpacks zips, within limits.

use std::io::{Cursor, Read};

use super::{Refusal, limits, printable};

/// The AppleDouble file that a Mac sends beside a real one, often under the same name.
pub fn is_mac_metadata(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\0\x05\x16\x07")
}

/// How many bytes zips may still unpack to.
pub struct Room {
    limit: usize,
    left: usize,
}

impl Room {
    pub fn of(limit: usize) -> Self {
        Self { limit, left: limit }
    }
}

impl Default for Room {
    fn default() -> Self {
        Self::of(limits::UNPACKED_BYTES)
    }
}

/// The name and bytes of each file in a zip. A file that is damaged or has a password is left out.
pub fn unpack(name: &str, bytes: &[u8], room: &mut Room) -> Result<Vec<(String, Vec<u8>)>, Refusal> {
    let over = |limit: String| Refusal::of(name, "", format!("this zip is over the limit of {limit}"));
    let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(bytes)) else { return Ok(Vec::new()) };
    if archive.len() > limits::ZIP_ENTRIES {
        return Err(over(format!("{} files", limits::ZIP_ENTRIES)));
    }
    let mut files = Vec::new();
    for index in 0..archive.len() {
        let Ok(entry) = archive.by_index(index) else { continue };
        let inner = entry.name().map(String::from).unwrap_or_default();
        let mut bytes = Vec::new();
        // The size that a zip declares may be false.
        let read = entry.take(room.left as u64 + 1).read_to_end(&mut bytes);
        if bytes.len() > room.left {
            return Err(over(format!("{} MiB unpacked", room.limit >> 20)));
        }
        room.left -= bytes.len();
        let is_added_by_a_mac = inner.starts_with("__MACOSX/") || is_mac_metadata(&bytes);
        if read.is_ok() && !bytes.is_empty() && !is_added_by_a_mac {
            bytes.shrink_to_fit();
            files.push((printable(&format!("{inner:.200}")), bytes));
        }
    }
    Ok(files)
}
