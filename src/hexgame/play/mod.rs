//! Plays a move and judges it. Nothing here names a book, or words anything for a reader.
//!
//! [`Battle::judge`], in `taking/mod.rs`, runs a file through these stages:
//!
//! | stage | where | what it does |
//! |---|---|---|
//! | read and vet | `reading.rs`, then `vetting/` for orders or `saves/` for a save | **refuses a turn** that makes no sense |
//! | deduce | `orders/` for orders, `comparing/` for a save | works out each deed |
//! | judge | `judging/` | asks each of the book's rules about the deed, and gets a breach |
//! | grade | `grade/` | **decides the level** of the breach: violation, query or note |
//!
//! The result is a [`Judgement`], which holds the whole truth. **The opponent's view** of it is made afterwards, in
//! `hexgame/views/disclose.rs`. Before any of this, `moves::decide` refuses a file that is stale or of the wrong kind.

mod comparing;
mod duties;
mod grade;
mod judgement;
mod judging;
mod lookout;
mod orders;
mod reading;
mod saves;
mod sending;
mod taking;
mod time;
mod unsettled;
mod vetting;

use std::sync::Arc;

pub use self::duties::{NightGround, Prospect};
pub use self::grade::Doubt;
pub use self::judgement::{
    Defender, Extent, Gap, Happening, Judgement, RuleId, Ruling, Settled, Sight, Topic,
};
#[cfg(test)]
pub use self::saves::{Save, Start};
pub use self::sending::{Heading, PassedOn, Rejection, Sending, Unread};
use self::unsettled::Unsettled;
use super::model::{Agreement, GameState, Light, Move, PlayedBy, Scenario, Trust};
use crate::hexgame::rules::HexBook;
use crate::rulebook::Rulebook;
use crate::ruling::{Event, Side};

/// A hex game in progress.
#[derive(Clone)]
pub struct Battle {
    pub scenario: Arc<Scenario>,
    pub book: Arc<HexBook>,
    pub state: GameState,
    /// Breaches that wait for a save to show what the light was.
    unsettled: Vec<Unsettled>,
}

impl Battle {
    pub fn begin(scenario: impl Into<Arc<Scenario>>, book: impl Into<Arc<Rulebook>>) -> Self {
        let scenario = scenario.into();
        let state = GameState::deploy(&scenario);
        let mut battle =
            Self { scenario, book: HexBook::load(book.into()).into(), state, unsettled: Vec::new() };
        battle.look_round_at_start();
        battle.release_units();
        battle
    }

    fn look_round_at_start(&mut self) {
        lookout::survey(&self.scenario, &mut self.state);
        self.freeze_lines_at_start();
    }

    /// All that changes in play, to be stored.
    pub fn stored(&self) -> serde_json::Result<Vec<u8>> {
        serde_json::to_vec(&(&self.state, &self.unsettled))
    }

    /// The same battle, as it was stored.
    pub fn at(&self, stored: &[u8]) -> serde_json::Result<Self> {
        let (state, unsettled) = serde_json::from_slice(stored)?;
        Ok(Self { scenario: self.scenario.clone(), book: self.book.clone(), state, unsettled })
    }

    pub fn light(&self) -> Light {
        self.state.light()
    }

    pub fn to_play(&self) -> Option<Move> {
        self.state.to_play(&self.scenario)
    }

    /// Sets how the game is played. Call it before any move.
    pub fn play_by(&mut self, played_by: Option<PlayedBy>) {
        self.state.agreed.played_by = played_by;
        if played_by == Some(PlayedBy::Orders) {
            self.state.agreed.full_view = true;
            self.look_round_at_start();
        }
    }

    pub fn agree(&mut self, agreement: Agreement) {
        match agreement {
            Agreement::Flag { bit, means } => {
                self.state.agreed.flags.insert(bit, means);
            }
            Agreement::FullView => self.state.agreed.full_view = true,
            Agreement::Position => self.trust_position(),
        }
        self.apply_agreements();
    }

    fn apply_agreements(&mut self) {
        let keys: Vec<_> = self.state.position.counters().iter().map(|counter| counter.key).collect();
        let table = self.state.flags(&self.scenario);
        for bit in self.state.agreed.flags.keys() {
            for key in &keys {
                self.state.position.edit(*key).unit.decode_flag(*bit, &table);
            }
        }
        lookout::survey(&self.scenario, &mut self.state);
    }

    pub fn has_narrow_view(&self) -> bool {
        self.state.has_narrow_view(&self.scenario)
    }

    /// By answering a move, a side lets its breaches stand, so the offenders may fight again.
    pub fn play_on(&mut self) {
        for key in self.state.position.keys_of(self.state.in_hand.sender().enemy()) {
            self.state.position.edit(key).memory.offences.clear();
        }
    }

    /// Goes back to an `earlier` state. What each side has seen since stays with it, as last known positions.
    pub fn rewind(&mut self, earlier: &Self) {
        self.unsettled.clone_from(&earlier.unsettled);
        let later = std::mem::replace(&mut self.state, earlier.state.clone());
        self.state.agreed = later.agreed;
        // Playing a move again does not change when night falls.
        if !self.needs_telling_the_time() {
            self.state.hours = later.hours;
        }
        self.apply_agreements();
        for side in Side::BOTH {
            for (key, seen) in later.knowledge[side].sightings() {
                // A detachment of the undone move has gone, and its key will be used again.
                if self.state.position.get(key).is_some_and(|unit| unit.id == seen.id && unit.side != side) {
                    self.state.knowledge[side].recall(key, seen);
                }
            }
        }
    }

    /// Goes on to the next move. `next_turn` is when the next turn starts, if a save has said.
    fn advance(&mut self, judgement: &mut Judgement, next_turn: Option<chrono::NaiveDateTime>) {
        let played = self.state.in_hand;
        self.state.has_unread_save = false;
        lookout::survey(&self.scenario, &mut self.state);
        self.state.holdings.occupy(&self.state.position, &self.state.knowledge);
        self.state.in_hand = played.next();
        if self.state.in_hand.phasing != played.phasing {
            self.state.posts.clear();
        }
        if self.state.in_hand.turn == played.turn || self.to_play().is_none() {
            return;
        }
        self.begin_turn(next_turn);
        self.state.knowledge.iter_mut().for_each(|knowledge| knowledge.carry_into(self.state.in_hand.turn));
        for (side, units) in Side::BOTH.into_iter().zip(self.release_units()) {
            if units.is_empty() {
                continue;
            }
            let text =
                format!("Released for turn {}: {} of the fixed units.", self.state.in_hand.turn, units.len());
            let event = Event::new("release", &self.scenario.sides[side], units, text);
            judgement.record(side, event, Sight::Unseen);
        }
    }

    /// Takes the position that the arbiter holds for the true one.
    fn trust_position(&mut self) {
        for trust in self.state.trust.iter_mut().filter(|trust| **trust == Trust::Lost) {
            *trust = Trust::Reported;
        }
        if let Some(night) = &mut self.state.night {
            night.unread = [false; 2];
        }
    }

    /// Whether a move went unread, and nothing has shown or settled the position since.
    pub fn is_position_in_doubt(&self) -> bool {
        self.state.trust.contains(&Trust::Lost)
    }

    /// Frees the units whose release is certain and due, and returns their ids.
    fn release_units(&mut self) -> [Vec<String>; 2] {
        let mut released = [Vec::new(), Vec::new()];
        let due = self
            .scenario
            .releases
            .iter()
            .filter(|release| release.certain && release.time <= self.state.time);
        for (side, id) in due.flat_map(|release| &release.units) {
            if let Some(unit) = self.state.position.find(*side, id)
                && unit.fixed
            {
                let key = unit.key;
                self.state.position.edit(key).unit.fixed = false;
                released[*side].push(id.clone());
            }
        }
        released
    }
}
