//! How a unit has moved in this phase, and what stopped it.

use super::{Facts, Supposition};
use crate::hexgame::model::Counter;
use crate::hexgame::rules::Journey;

impl<'a> Facts<'a> {
    pub fn journey(self, unit: &Counter) -> Journey {
        let journal = self.context.journal;
        let mut journey = journal.journeys.get(&unit.key).cloned().unwrap_or_else(|| Journey::from(unit.at));
        if self.since_hit
            && let Some(hit) = journal.hits.get(&unit.key)
        {
            journey.start = hit.before.at;
            journey.inherited = hit.spent;
            journey.path.drain(..hit.steps.min(journey.path.len()));
        }
        journey
    }

    /// The unit as it was when the phase began. `None` if it has come on, or been detached, since.
    pub fn as_it_began(self, unit: &Counter) -> Option<&'a Counter> {
        if self.context.journal.journeys.get(&unit.key).is_some_and(|journey| journey.detached) {
            return None;
        }
        self.context.phase_start.position.get(unit.key).filter(|counter| counter.on_map())
    }

    pub fn allowance(self, unit: &Counter) -> u32 {
        self.scenario.parameters.allowance(unit.arm)
    }

    /// The most points that the unit may have. It is more than its allowance only while that is a guess.
    pub fn most_allowance(self, unit: &Counter) -> u32 {
        self.context.state.most_allowance(self.scenario, unit.arm)
    }

    pub fn points_left(self, unit: &Counter) -> u32 {
        let journey = self.journey(unit);
        let is_supposed_spent =
            matches!(self.supposition, Some(Supposition::PointsSpent | Supposition::SpentOnWhatIsShown));
        if is_supposed_spent && !journey.path.is_empty() {
            return 0;
        }
        self.allowance(unit).saturating_sub(journey.spent)
    }

    /// Whether an enemy that the sender could not know of cut the unit's move short.
    pub fn was_halted(self, unit: &Counter) -> bool {
        let journal = self.context.journal;
        let was_surprised = || {
            matches!(self.supposition, Some(Supposition::EnemyUnseen))
                && journal.may_be_halted.contains(&unit.key)
        };
        journal.halted.contains_key(&unit.key) || was_surprised()
    }

    /// Whether the unit may stand in this hex by no choice of its player's: a hidden enemy halted it there, or it
    /// advanced there after a melee. Such a unit does not count towards a stacking limit.
    pub fn is_misplaced(self, unit: &Counter) -> bool {
        self.was_halted(unit) || self.context.journal.elsewhere.iter().any(|other| other.key == unit.key)
    }

    /// If defensive fire hit the unit on the move, this gives two things: a copy of it, unhurt but where it now
    /// stands; and facts in which its journey begins where it was hit.
    pub fn hit_on_the_move(self, unit: &Counter) -> Option<(Counter, Self)> {
        let before = &self.context.journal.hits.get(&unit.key)?.before;
        let mut unhurt = unit.clone();
        unhurt.unit.state = before.state;
        unhurt.unit.strength = before.strength;
        unhurt.unit.fatigue = before.fatigue;
        unhurt.memory.fatigue_peaks = before.memory.fatigue_peaks;
        Some((unhurt, Self { since_hit: true, ..self }))
    }
}
