//! Decides the level of a finding: violation, query or note. Start at [`Grader::grade`].
//!
//! A breach begins at the lower of two levels: the one that the book gives its rule, and the one that the rule's
//! check gave it. Each [`Doubt`] then lowers it. `excuses.rs` and `club_excuses.rs` look for another way of playing
//! that would give the same save, and `guesses.rs` for a guessed value that may be wrong. An excuse counts only if
//! the rule, asked again as if it were so, finds nothing.
//!
//! One doubt is added later: `play/unsettled.rs` lowers a breach that turns on a light that is not yet known.

mod club_excuses;
mod doubt;
mod excuses;
mod guesses;
mod unsure;

pub use self::doubt::Doubt;
pub use self::unsure::{Deduction, Unsure};
use serde::{Deserialize, Serialize};

use crate::hexgame::model::{Counter, FlagTable, GameState, Trust};
use crate::hexgame::rules::{Basis, Breach, Deed, HexRule, Occasion, Question};
use crate::ruling::Level;

/// A level, with its reasons.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Grade {
    pub level: Level,
    /// For an attack that no order shows: how the save shows it.
    pub shown_by: Option<String>,
    pub doubts: Vec<Doubt>,
}

impl Grade {
    pub fn certain(level: Level) -> Self {
        Self { level, shown_by: None, doubts: Vec::new() }
    }

    /// Adds a doubt, if there is one, and lowers the level to what it allows.
    pub fn lower(&mut self, doubt: Option<Doubt>) {
        if let Some(doubt) = doubt {
            self.level = self.level.min(doubt.allows());
            self.doubts.push(doubt);
        }
    }
}

/// A breach, with all that is needed to grade it.
#[derive(Clone, Copy)]
pub struct Grader<'a> {
    pub entry: &'a HexRule,
    pub question: Question<'a>,
    pub breach: &'a Breach,
    pub unsure: &'a Unsure,
    pub state: &'a GameState,
    pub flags: &'a FlagTable,
}

impl<'a> Grader<'a> {
    /// The breach's level, with its reasons. `None` if something plainly explains it, so that nothing need be said.
    pub fn grade(self) -> Option<Grade> {
        if self.has_plain_excuse() {
            return None;
        }
        let deduction = self.unsure.deduction(self.question.unit, self.question.occasion);
        let mut grade = Grade::certain(self.entry.level.min(self.breach.level));
        grade.shown_by = deduction.map(|deduction| deduction.how.into());
        grade.lower(self.doubt_of_basis());
        if self.breach.level == Level::Violation && grade.doubts.is_empty() {
            grade.lower(self.possible_excuse().or_else(|| self.doubt_of_deduction(deduction?)));
        }
        if grade.level == Level::Violation {
            grade.lower(self.doubt_of_position().or_else(|| self.doubt_of_guesses()));
        }
        Some(grade)
    }

    /// For an attack or an exit that a save makes likely, and does not prove.
    fn doubt_of_deduction(self, deduction: Deduction) -> Option<Doubt> {
        if !deduction.is_likely {
            return None;
        }
        match self.question.occasion {
            Occasion::Deed(Deed::Exit) => Some(Doubt::ExitOnlyLikely),
            _ => Some(Doubt::AttackOnlyLikely),
        }
    }

    /// A doubt about what the breach takes for granted, such as the way that a unit went or the position before.
    fn doubt_of_basis(self) -> Option<Doubt> {
        match (self.breach.basis, self.unsure.before) {
            (Basis::SureSight, _) => Some(Doubt::MoreMayBeShown),
            (Basis::LikeliestWay, _) => Some(Doubt::OtherWay),
            (Basis::LikeliestActions, _) => Some(Doubt::OtherActions),
            (Basis::FirstPosition, _) => Some(Doubt::NightfallUnseen),
            (Basis::Move, _) | (_, Trust::Exact) => None,
            (Basis::ImpossibleChange, Trust::NotPassedOn) => Some(Doubt::FalseFile),
            (_, Trust::NotPassedOn) => Some(Doubt::OtherFile),
            (_, Trust::Reported) => Some(Doubt::LastMoveUnfinished),
            (_, Trust::Lost) => Some(Doubt::MoveUnread),
        }
    }

    /// A doubt about the opponent's last move. The sender's own unread move never lowers a finding against him.
    fn doubt_of_position(self) -> Option<Doubt> {
        let is_saved_move =
            self.unsure.is_save && matches!(self.question.occasion, Occasion::Deed(Deed::Move(_)));
        match self.state.trust[self.question.facts.side.enemy()] {
            Trust::Lost => Some(Doubt::MoveUnread),
            Trust::NotPassedOn if is_saved_move => Some(Doubt::OtherFile),
            _ => None,
        }
    }

    /// The other units that the breach turns on.
    fn related(self) -> impl Iterator<Item = &'a Counter> {
        let others = self.breach.related().filter(move |other| other.key != self.question.unit.key);
        others.map(move |other| &self.state.position[other.key])
    }
}
