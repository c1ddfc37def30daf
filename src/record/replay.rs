//! Plays a game again from its entries. The service rebuilds positions so.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::{EntryKind, StoredFile, Turn};
use crate::engine::{Battle, Evidence, Judgement, Rulebook};
use crate::formats::{Contents, Refusal};

/// Stored files, by their hashes.
pub type Blobs = BTreeMap<String, Vec<u8>>;

/// A book that stands alone extends only built-in ones.
pub fn read_book(bytes: &[u8]) -> Result<Rulebook, Refusal> {
    Rulebook::read("rulebook", bytes, &|_, _| None)
}

pub struct Replay {
    pub battle: Battle,
}

impl Replay {
    pub fn from(battle: Battle) -> Self {
        Self { battle }
    }

    /// The hash of the file that [`Self::apply`] will ask for.
    pub fn needs(entry: &EntryKind) -> Option<&str> {
        match entry {
            EntryKind::RulebookChanged { book, .. } => Some(&book.resolved_sha256),
            EntryKind::Turn(turn) => Some(&turn.judged_file()?.sha256),
            _ => None,
        }
    }

    /// Returns the judgement, if the entry is a turn.
    pub fn apply(&mut self, entry: &EntryKind, blobs: &Blobs) -> Result<Option<Judgement>> {
        let blob = || Self::needs(entry).and_then(|hash| blobs.get(hash)).context("a stored file is missing");
        match entry {
            EntryKind::RulebookChanged { .. } => self.battle.book = Arc::new(read_book(blob()?)?),
            EntryKind::Turn(turn) => {
                return Ok(Some(match turn.judged_file() {
                    None => self.battle.pass_unread("", None, turn.keeps_move),
                    Some(file) => {
                        let contents = Contents::of(&file.name, blob()?)?;
                        self.battle.judge(&contents, &turn.confirm).map_err(Refusal::from)?
                    }
                }));
            }
            _ => {}
        }
        Ok(None)
    }
}

impl Turn {
    pub fn seq(&self) -> i32 {
        self.receipt.statement.seq
    }

    fn judged_file(&self) -> Option<&StoredFile> {
        self.files.iter().find(|file| file.role.is_judged() && self.evidence != Evidence::Custody)
    }
}
