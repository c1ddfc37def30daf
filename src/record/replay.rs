//! Plays a game again from its entries. The service rebuilds positions so, and an audit checks reports.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::time_correction::needing_the_time;
use super::{Entry, EntryKind, Part};
use crate::engine::{AnyBattle, Ruled, read_rulebook};
use crate::hexgame::open_file;
use crate::hexgame::play::{Heading, Sending};
use crate::input::Refusal;
use crate::input::envelope::Wording;
use crate::moves::{StoredFile, judged_place, passed_on, unread_part};
use crate::rulebook::Rulebook;
use crate::ruling::{Evidence, Reader};

/// A game's stored files, fetched one at a time by their hashes.
pub trait Blobs {
    fn get(&self, sha256: &str) -> Result<Vec<u8>>;
}

impl Blobs for BTreeMap<String, Vec<u8>> {
    fn get(&self, sha256: &str) -> Result<Vec<u8>> {
        BTreeMap::get(self, sha256).cloned().context("a stored file is missing")
    }
}

impl EntryKind {
    /// The first entry, and the kinds after which [`Replay::apply`] leaves another position. A new book leaves the same.
    pub const CHANGING_THE_POSITION: [&str; 5] =
        ["created", "turn", "undone", "agreement_reached", "time_corrected"];

    pub fn changes_the_position(&self) -> bool {
        Self::CHANGING_THE_POSITION.contains(&self.into())
    }
}

/// A book that stands alone extends only built-in ones.
pub fn read_book(bytes: &[u8]) -> Result<Rulebook, Refusal> {
    read_rulebook("rulebook", bytes, &|_, _| None)
}

pub struct Replay {
    pub battle: AnyBattle,
    seed: Option<String>,
    /// For each move that is later undone: the state before it, once that has been reached.
    returns: BTreeMap<i32, Option<AnyBattle>>,
}

impl Replay {
    /// `entries` are those still to be applied.
    pub fn new(battle: AnyBattle, seed: Option<String>, entries: &[Entry]) -> Self {
        Self { battle, seed, returns: Self::returns(entries).map(|seq| (seq, None)).collect() }
    }

    /// The moves before which these entries go back.
    fn returns(entries: &[Entry]) -> impl Iterator<Item = i32> {
        entries.iter().filter_map(|entry| {
            if let EntryKind::Undone(undo) = &entry.kind { undo.seqs.first().copied() } else { None }
        })
    }

    /// The hash of the file that [`Self::apply`] will ask for.
    pub fn needs(entry: &EntryKind) -> Option<&str> {
        match entry {
            EntryKind::RulebookChanged { book, .. } => Some(&book.resolved_sha256),
            EntryKind::Turn(turn) => Some(&turn.judged_file()?.sha256),
            _ => None,
        }
    }

    /// Returns what came of the entry for `readers`, if it is a turn.
    pub fn apply(
        &mut self,
        entry: &EntryKind,
        blobs: &dyn Blobs,
        readers: &[Reader],
    ) -> Result<Option<Ruled>> {
        let blob = || blobs.get(Self::needs(entry).context("it names no file")?);
        match entry {
            EntryKind::RulebookChanged { .. } => {
                let book = read_book(&blob()?)?;
                anyhow::ensure!(
                    book.table == self.battle.book().table,
                    "the new book is for another kind of game"
                );
                self.battle = self.battle.under(Arc::new(book));
            }
            EntryKind::AgreementReached { stance, .. } => {
                // Going back to an earlier position carries the lasting agreements there.
                self.battle.agree(stance.agreement)?;
            }
            EntryKind::TimeCorrected(correction) => {
                let battle =
                    needing_the_time(&self.battle).context("the time was not the players' to tell")?;
                self.battle = correction.applied_to(battle)?;
            }
            EntryKind::Undone(undo) => {
                let earlier = undo.seqs.first().and_then(|seq| self.returns.remove(seq)).flatten();
                self.battle =
                    self.battle.rewound(&*earlier.context("an undo names a move that does not stand")?);
            }
            EntryKind::Turn(turn) => {
                if let Some(before) = self.returns.get_mut(&turn.seq()) {
                    *before = Some(self.battle.clone());
                }
                self.battle.play_on();
                return Ok(Some(match turn.judged_file() {
                    None => self.battle.pass_unread(
                        "",
                        None,
                        unread_part(&turn.files, turn.keeps_move),
                        readers,
                    )?,
                    Some(file) => {
                        let bytes = blob()?;
                        let contents = open_file(&file.name, &bytes)?;
                        let sending = Sending {
                            confirm: &turn.confirm,
                            passed_on: passed_on(&turn.files),
                            wording: if turn.engine.starts_with("0.1.") {
                                Wording::Version0_1
                            } else if turn.engine.starts_with("0.2.") {
                                Wording::Version0_2
                            } else {
                                Wording::Present
                            },
                            // A save that was judged was taken for the move, whatever its heading says.
                            heading: if turn.engine.starts_with("0.1.") || turn.engine == "0.2.0" {
                                Heading::Ignored
                            } else {
                                Heading::Overruled
                            },
                        };
                        self.battle
                            .judge(&contents, sending, self.seed.as_deref(), readers)
                            .map_err(Refusal::from)?
                    }
                }));
            }
            _ => {}
        }
        Ok(None)
    }
}

impl Part {
    pub fn seq(&self) -> i32 {
        self.receipt.statement.seq
    }

    /// Whether this part ends its sender's move.
    pub fn hands_over(&self) -> bool {
        !self.keeps_move && self.next.as_ref() != Some(&self.side)
    }

    fn judged_file(&self) -> Option<&StoredFile> {
        judged_place(&self.files)
            .filter(|_| self.evidence != Evidence::Custody)
            .map(|place| &self.files[place])
    }
}
