//! One rule's question about one unit.

use super::{Check, Deed, Facts, Supposition, Verdict};
use crate::hexgame::model::Counter;
use crate::ruling::Level;

/// When a unit is judged. Each has its hook in [`Check`].
#[derive(Clone, Copy)]
pub enum Occasion<'a> {
    Deed(&'a Deed),
    AfterMovement,
    AfterAttacks,
    AfterMelee,
    Prisoners,
}

/// A check with all that it needs to judge one unit. Grading keeps it, to ask it again under a supposition.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub check: &'a dyn Check,
    pub facts: Facts<'a>,
    pub unit: &'a Counter,
    pub occasion: Occasion<'a>,
}

impl Question<'_> {
    pub fn ask(self) -> Option<Verdict> {
        let Self { check, facts, unit, occasion } = self;
        match occasion {
            Occasion::Deed(deed) => check.on_deed(facts, unit, deed),
            Occasion::AfterMovement => {
                let verdict = check.after_movement(facts, unit)?;
                if self.is_only_for_being_hit() { None } else { Some(verdict) }
            }
            Occasion::AfterAttacks => check.after_attacks(facts, unit),
            Occasion::AfterMelee => check.after_melee(facts, unit),
            Occasion::Prisoners => check.on_prisoners(facts, unit),
        }
    }

    /// Whether only the enemy's fire put the unit in the wrong: it would be legal unhurt, and it did what it could
    /// once it was hit.
    fn is_only_for_being_hit(self) -> bool {
        let Some((unhurt, since)) = self.facts.hit_on_the_move(self.unit) else { return false };
        self.check.after_movement(self.facts, &unhurt).is_none()
            && self.check.after_movement(since, self.unit).is_none()
    }

    /// The level of what the rule would find, if the supposition were true.
    pub fn level_if(self, supposition: &Supposition) -> Option<Level> {
        let unit = if let Supposition::Unit(unit) = supposition { unit } else { self.unit };
        match (Question { facts: self.facts.supposing(supposition), unit, ..self }).ask()? {
            Verdict::Breach(breach) => Some(breach.level),
            Verdict::NotChecked(_) => Some(Level::Query),
        }
    }

    /// Whether the rule would find nothing, if the supposition were true.
    pub fn clears(self, supposition: Supposition) -> bool {
        self.level_if(&supposition).is_none()
    }

    /// Whether the rule would find nothing, were the unit changed so.
    pub fn clears_if(self, change: impl FnOnce(&mut Counter)) -> bool {
        let mut unit = self.unit.clone();
        change(&mut unit);
        self.clears(Supposition::Unit(unit))
    }
}
