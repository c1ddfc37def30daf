//! Breaches that wait for a save to show what the light was.
//!
//! The side that opens a turn sends its save before the turn's length is known. What it did is judged under each
//! light that the turn may have, and kept. The save that ends the turn then raises or clears it.

use chrono::NaiveDateTime;
use serde::{Deserialize, Serialize};

use super::Battle;
use super::grade::Doubt;
use super::judgement::{Held, Judgement, RuleId, Ruling, Settled, Topic};
use crate::hexgame::model::{Lights, Move, Outlook, UnitKey};
use crate::hexgame::rules::{HexBook, Message};
use crate::ruling::{Evidence, Level};

/// One file's held breaches.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Unsettled {
    played: Move,
    time: NaiveDateTime,
    part: u32,
    is_narrow: bool,
    known: Vec<UnitKey>,
    held: Vec<Held>,
}

/// Adds to `judgement` a ruling that stands only in the lights `holds_in`.
///
/// If it stands in every possible light it is an ordinary ruling. Otherwise it is held for a later save to settle,
/// and meanwhile reported in full, as a query or not at all, by how likely those lights are.
pub fn weigh(ruling: Ruling, holds_in: Lights, outlook: Outlook, book: &HexBook, judgement: &mut Judgement) {
    if holds_in.holds_all(outlook.possible) {
        judgement.rulings.push(ruling);
        return;
    }
    let mut reported = ruling.clone();
    if !holds_in.holds_all(outlook.expected) {
        reported.grade.lower(holds_in.iter().next().map(Doubt::LightUnknown));
    }
    let level = holds_in.holds_any(outlook.plausible).then_some(reported.grade.level);
    if level.is_some() {
        judgement.rulings.push(reported);
    }
    let Ruling { rule, topic: Topic::Unit(unit), breach, grade, phase, attack, seen_at } = ruling else {
        return;
    };
    let rule = rule.name(book).into();
    judgement.held.push(Held {
        rule,
        unit,
        breach,
        grade,
        phase,
        attack,
        seen_at,
        holds_in,
        reported: level,
    });
}

impl Battle {
    /// Stores a file's held breaches with the battle.
    pub(super) fn hold(&mut self, judgement: &mut Judgement) {
        if judgement.held.is_empty() {
            return;
        }
        let mut known: Vec<_> = judgement.known.iter().copied().collect();
        known.sort_unstable();
        self.unsettled.push(Unsettled {
            played: judgement.played,
            time: judgement.time,
            part: self.state.parts,
            is_narrow: judgement.is_narrow,
            known,
            held: std::mem::take(&mut judgement.held),
        });
    }

    /// Decides all that was held from the turn that started at `time`, now that its length is known.
    pub(super) fn settle(&mut self, time: NaiveDateTime) -> Vec<Settled> {
        let files: Vec<_> = self.unsettled.extract_if(.., |file| file.time == time).collect();
        let settled =
            files.into_iter().map(|file| Settled { part: file.part, judgement: self.settle_file(file) });
        settled.filter(|settled| !settled.judgement.rulings.is_empty()).collect()
    }

    /// No later save can show how long these turns were, so their queries stand.
    pub(super) fn give_up_older_turns(&mut self) {
        let turn = self.state.in_hand.turn;
        self.unsettled.retain(|file| file.played.turn + 1 >= turn);
    }

    /// Raises each held breach that the light proves, clears each that it rules out, and puts the penalties right.
    fn settle_file(&mut self, file: Unsettled) -> Judgement {
        let Outlook { likely, expected, .. } = self.state.hours.outlook(file.time);
        let mut raised = Judgement::new(file.played, file.time, likely, Evidence::Position);
        raised.is_narrow = file.is_narrow;
        raised.known = file.known.into_iter().collect();
        let mut withdrawn = raised.clone();
        let mut cleared = Vec::new();
        for Held { rule, unit, breach, grade, phase, attack, seen_at, holds_in, reported } in file.held {
            let Some(rule) = self.book.rules.iter().position(|entry| entry.id == rule).map(RuleId::Book)
            else {
                continue;
            };
            let ruling = Ruling { rule, topic: Topic::Unit(unit), breach, grade, phase, attack, seen_at };
            if holds_in.holds_all(expected) && reported < Some(ruling.grade.level) {
                raised.rulings.push(ruling);
            } else if !holds_in.holds_any(expected) && reported.is_some() {
                cleared.push(rule);
                if reported == Some(Level::Violation) {
                    withdrawn.rulings.push(ruling);
                }
            }
        }
        let penalties = &mut self.state.penalties[file.played.sender()];
        *penalties = penalties.saturating_sub(withdrawn.penalty(&self.book)) + raised.penalty(&self.book);
        let note =
            |rule| Ruling::plain(rule, Topic::Game, Level::Note, Message::new("So nothing broke this rule."));
        raised.rulings.extend(cleared.into_iter().map(note));
        raised.tidy();
        raised
    }
}
