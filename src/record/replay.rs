//! Plays a game again from its entries. The service rebuilds positions so, and an audit checks reports.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::time_correction::needing_the_time;
use super::{Blobs, Entry, EntryKind, Part, old_games, read_book};
use crate::engine::{AnyBattle, Ruled};
use crate::hexgame::open_file;
use crate::hexgame::play::{Heading, Sending};
use crate::input::{Digest, Refusal};
use crate::moves::{Seq, passed_on, unread_part};
use crate::ruling::Reader;

impl EntryKind {
    /// The first entry, and the kinds after which [`Replay::apply`] leaves another position. A new book leaves the same.
    pub const CHANGING_THE_POSITION: [&str; 5] =
        ["created", "turn", "undone", "agreement_reached", "time_corrected"];

    pub fn changes_the_position(&self) -> bool {
        Self::CHANGING_THE_POSITION.contains(&self.into())
    }
}

pub struct Replay {
    pub battle: AnyBattle,
    seed: Option<String>,
    /// For each part to which a later undo goes back: the battle before it, once that has been reached.
    before_undone: BTreeMap<Seq, Option<AnyBattle>>,
}

impl Replay {
    /// `entries` are those still to be applied.
    pub fn new(battle: AnyBattle, seed: Option<String>, entries: &[Entry]) -> Self {
        let mut before_undone = BTreeMap::new();
        for entry in entries {
            if let EntryKind::Undone(undo) = &entry.kind
                && let Some(first) = undo.seqs.first()
            {
                before_undone.insert(*first, None);
            }
        }
        Self { battle, seed, before_undone }
    }

    /// The hash of the file that [`Self::apply`] will ask for.
    pub fn needs(entry: &EntryKind) -> Option<&Digest> {
        match entry {
            EntryKind::RulebookChanged { book, .. } => Some(&book.resolved_sha256),
            EntryKind::Turn(part) => Some(&part.judged_file()?.sha256),
            _ => None,
        }
    }

    /// Returns what came of the entry for `readers`, if it is a part.
    pub fn apply(
        &mut self,
        entry: &EntryKind,
        blobs: &dyn Blobs,
        readers: &[Reader],
    ) -> Result<Option<Ruled>> {
        match entry {
            EntryKind::RulebookChanged { book, .. } => {
                let book = read_book(&blobs.get(&book.resolved_sha256)?)?;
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
                let earlier = undo.seqs.first().and_then(|seq| self.before_undone.remove(seq)).flatten();
                self.battle =
                    self.battle.rewound(&*earlier.context("an undo names a move that does not stand")?);
            }
            EntryKind::Turn(part) => return self.play_part(part, blobs, readers).map(Some),
            _ => {}
        }
        Ok(None)
    }

    fn play_part(&mut self, part: &Part, blobs: &dyn Blobs, readers: &[Reader]) -> Result<Ruled> {
        if let Some(before) = self.before_undone.get_mut(&part.seq()) {
            *before = Some(self.battle.clone());
        }
        self.battle.play_on();
        let Some(file) = part.judged_file() else {
            return Ok(self.battle.pass_unread(
                "",
                None,
                unread_part(&part.files, part.keeps_move),
                readers,
            )?);
        };
        let bytes = blobs.get(&file.sha256)?;
        let contents = open_file(&file.name, &bytes)?;
        let sending = Sending {
            confirm: &part.confirm,
            passed_on: passed_on(&part.files),
            wording: old_games::wording_of(&part.engine),
            // A save that was judged was taken for the move, whatever its heading says.
            heading: if old_games::ignored_headings(&part.engine) {
                Heading::Ignored
            } else {
                Heading::Overruled
            },
        };
        Ok(self.battle.judge(&contents, sending, self.seed.as_deref(), readers).map_err(Refusal::from)?)
    }
}
