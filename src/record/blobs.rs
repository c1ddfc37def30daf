//! The files that a game's entries name by their hashes: scenarios, books, dispatches, turns and reports.

use std::collections::BTreeMap;

use anyhow::{Context, Result};

use crate::engine::read_rulebook;
use crate::input::{Digest, Refusal};
use crate::rulebook::Rulebook;

/// A game's stored files, fetched one at a time by their hashes.
pub trait Blobs {
    fn get(&self, sha256: &Digest) -> Result<Vec<u8>>;
}

impl Blobs for BTreeMap<Digest, Vec<u8>> {
    fn get(&self, sha256: &Digest) -> Result<Vec<u8>> {
        BTreeMap::get(self, sha256).cloned().context("a stored file is missing")
    }
}

/// Reads a book as a game stores it, when it can extend only built-in books.
pub fn read_book(bytes: &[u8]) -> Result<Rulebook, Refusal> {
    read_rulebook("rulebook", bytes, &|_, _| None)
}
