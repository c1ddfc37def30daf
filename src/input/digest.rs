//! The hashes by which files, entries, heads and secrets are known.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A SHA-256 in hex.
///
/// It holds any text unchecked, so that a malformed hash in a dispatch or a record is reported as one that
/// matches nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Digest(pub String);

impl Digest {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// In lower-case hex, as `sha256sum` prints it.
pub fn sha256(bytes: impl AsRef<[u8]>) -> Digest {
    Digest(hex::encode(<sha2::Sha256 as sha2::Digest>::digest(bytes)))
}
