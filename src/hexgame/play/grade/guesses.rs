//! Which guessed values keep a breach from being a violation: those that could undo it.

use super::{Doubt, Grader};
use crate::hexgame::model::{Arm, Assumption, Counter, FlagMeaning, Formation, State, Terrain};
use crate::hexgame::rules::{Deed, Occasion, Question, Supposition};

/// What a hex of a map that we do not have may hold, at best, for a unit that stands in it.
const KINDEST_GROUND: [Terrain; 2] = [Terrain::Chateau, Terrain::Woods];

impl Grader<'_> {
    pub(super) fn doubt_of_guesses(self) -> Option<Doubt> {
        let Question { facts, unit, occasion, .. } = self.question;
        let scenario = facts.scenario;
        let involved: Vec<_> = self.related().chain([unit]).map(|counter| &counter.unit).collect();
        let is_guess = |value| self.state.is_guess(scenario, value, &involved);
        let mut values: Vec<_> = self.entry.rests_on.iter().chain(&self.breach.rests_on).copied().collect();
        let rests_on_state = values.contains(&Assumption::State);

        // A unit that is really routed is not blamed for where it stands.
        let is_saved_move = self.unsure.is_save && matches!(occasion, Occasion::Deed(Deed::Move(_)));
        if is_saved_move || matches!(occasion, Occasion::AfterMovement) {
            values.push(Assumption::State);
        }
        // A save tells the time, and the light is graded by itself.
        if self.unsure.is_save && self.state.is_played_in_own_game(scenario) && self.state.is_time_seen() {
            values.retain(|value| *value != Assumption::Clock);
        }
        if self.turns_on_sight() {
            values.push(Assumption::Sight);
        }
        if is_guess(Assumption::Map) && self.turns_on_ground() {
            values.push(Assumption::Map);
        }
        let could_undo_it = |value: &Assumption| match value {
            // A value that is a guess for the whole scenario may be anything.
            _ if scenario.assumed.contains(value) => true,
            Assumption::State => self.state_matters(rests_on_state),
            Assumption::Formation => self.formation_matters(),
            _ => true,
        };
        values.retain(|value| {
            is_guess(*value) && !self.breach.holds_whatever.contains(value) && could_undo_it(value)
        });
        if self.breach.hexes.iter().chain([&unit.at]).any(|hex| scenario.map.is_unknown(*hex)) {
            values.push(Assumption::Map);
        }
        values.sort_unstable();
        values.dedup();
        if values.is_empty() { None } else { Some(Doubt::Guessed(values)) }
    }

    /// Whether it names an enemy who is known only if units see as far as the arbiter supposes.
    fn turns_on_sight(self) -> bool {
        let Question { facts, unit, .. } = self.question;
        let scenario = facts.scenario;
        let may_be_unseen = |other: &Counter| {
            other.side != unit.side
                && !scenario.in_sight(unit.at, other.at, self.state.sure_visibility(scenario))
        };
        scenario.fog && facts.sure_range().is_none() && self.related().any(may_be_unseen)
    }

    /// Whether other ground in the unit's hex would clear it.
    fn turns_on_ground(self) -> bool {
        KINDEST_GROUND.into_iter().any(|ground| self.question.clears(Supposition::Ground(ground)))
    }

    /// Whether a guessed state could undo the breach. One that was typed as a guess always could. One that was read
    /// from a save's flags is in doubt in only two ways: the unit may be routed, or its disorder may be no
    /// disorder.
    fn state_matters(self, rests_on_state: bool) -> bool {
        let unit = self.question.unit;
        let is_from_flags = self.unsure.is_save || self.question.facts.scenario.source.is_some();
        let is_guessed = |counter: &Counter| counter.assumed.contains(&Assumption::State);
        let is_typed_guess = |counter: &Counter| {
            is_guessed(counter)
                && !has_undecoded_flag(counter)
                && !(is_from_flags && counter.state == State::Disordered)
        };
        if self.related().chain([unit]).any(is_typed_guess) {
            return true;
        }
        let may_be_routed_enemy = |other: &Counter| other.side != unit.side && has_undecoded_flag(other);
        if rests_on_state && self.related().any(may_be_routed_enemy) {
            return true;
        }
        is_guessed(unit) && (self.good_order_explains_it() || self.rout_explains_it())
    }

    fn good_order_explains_it(self) -> bool {
        self.question.unit.state == State::Disordered
            && self.flags.knows(FlagMeaning::ProbablyDisordered)
            && self.question.clears_if(|unit| unit.unit.state = State::Good)
    }

    fn rout_explains_it(self) -> bool {
        let Question { facts, unit, occasion, .. } = self.question;
        let may_be_routed = unit.arm.fights()
            && has_undecoded_flag(unit)
            && !self.unsure.steady.contains(&unit.key)
            && !self.unsure.ways_in.contains_key(&unit.key)
            && facts.with_hindsight().advanced_on(unit).is_none();
        if !may_be_routed {
            return false;
        }
        match occasion {
            Occasion::Deed(Deed::Move(march)) => {
                let points = march.leap.map_or(0, |leap| leap.points);
                self.unsure.is_save && march.from.distance(unit.at) <= facts.terms.rout_hexes + points
            }
            _ => self.question.clears_if(|unit| unit.unit.state = State::Routed),
        }
    }

    /// An undecoded flag may mean that a battalion is in square, and says nothing of any other formation.
    fn formation_matters(self) -> bool {
        let unit = self.question.unit;
        let is_open = |counter: &Counter| {
            counter.assumed.contains(&Assumption::Formation)
                && (!has_undecoded_flag(counter) || counter.arm == Arm::Cavalry)
        };
        if self.related().chain([unit]).any(is_open) {
            return true;
        }
        let may_be_square = unit.is_battalion() && has_undecoded_flag(unit);
        may_be_square && self.question.clears_if(|unit| unit.unit.formation = Some(Formation::Square))
    }
}

fn has_undecoded_flag(unit: &Counter) -> bool {
    unit.undecoded_flags().next().is_some()
}
