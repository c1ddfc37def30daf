//! Which guessed values keep a breach from being a violation: those that could undo it.

use super::{Judge, Occasion, Trial};
use crate::hexgame::model::{Arm, Assumption, Counter, FlagMeaning, Formation, State, Terrain};
use crate::hexgame::rules::{Deed, Flag, HexRule, Supposition};

/// What a hex of a map that we do not have may hold, at best, for a unit that stands in it.
const KINDEST_GROUND: [Terrain; 2] = [Terrain::Chateau, Terrain::Woods];

impl Judge<'_> {
    pub(super) fn guesses(&self, entry: &HexRule, trial: Trial, flag: &Flag) -> Vec<Assumption> {
        let Trial { facts, unit, occasion, .. } = trial;
        let scenario = self.context.scenario;
        let related: Vec<_> = flag.related.iter().map(|key| &self.context.state.position[*key]).collect();
        let involved: Vec<_> = related.iter().chain([&unit]).map(|counter| &counter.unit).collect();
        let is_guess = |value| self.context.state.is_guess(scenario, value, &involved);
        let mut named: Vec<_> = entry.rests_on.iter().chain(&flag.rests_on).copied().collect();
        let rests_on_state = named.contains(&Assumption::State);

        // A unit that is really routed is not blamed for where it stands.
        named.extend(
            (is_leap(occasion) || matches!(occasion, Occasion::AfterMovement)).then_some(Assumption::State),
        );
        let may_be_unseen = |other: &&Counter| {
            other.side != unit.side
                && !scenario.in_sight(unit.at, other.at, scenario.sure_visibility(facts.time))
        };
        let turns_on_sight =
            scenario.fog && facts.sure_range().is_none() && related.iter().any(may_be_unseen);
        named.extend(turns_on_sight.then_some(Assumption::Sight));
        let turns_on_ground =
            || KINDEST_GROUND.into_iter().any(|ground| trial.clears(Supposition::Ground(ground)));
        named.extend((is_guess(Assumption::Map) && turns_on_ground()).then_some(Assumption::Map));

        named.retain(|value| {
            let is_of_all = scenario.assumed.contains(value);
            let matters = || match value {
                Assumption::State if !is_of_all => self.state_matters(trial, &related, rests_on_state),
                Assumption::Formation if !is_of_all => formation_matters(trial, &related),
                _ => true,
            };
            is_guess(*value) && !flag.holds_whatever.contains(value) && matters()
        });
        let is_ground_unknown = flag.hexes.iter().chain([&unit.at]).any(|hex| scenario.map.is_unknown(*hex));
        named.extend(is_ground_unknown.then_some(Assumption::Map));
        named.sort_unstable();
        named.dedup();
        named
    }

    /// A state that was read from flags is in doubt in two ways only: a rout, and a disorder that may be none.
    fn state_matters(&self, trial: Trial, related: &[&Counter], rests_on_state: bool) -> bool {
        let unit = trial.unit;
        let is_from_flags = self.unsure.is_save || self.context.scenario.source.is_some();
        let is_guessed = |counter: &Counter| counter.assumed.contains(&Assumption::State);
        let is_typed_guess = |counter: &&Counter| {
            is_guessed(counter)
                && !has_undecoded_flag(counter)
                && !(is_from_flags && counter.state == State::Disordered)
        };
        let may_be_routed_enemy = |other: &&Counter| other.side != unit.side && has_undecoded_flag(other);
        let may_be_in_order = || {
            unit.state == State::Disordered
                && self.flags.knows(FlagMeaning::ProbablyDisordered)
                && trial.clears_if(|unit| unit.unit.state = State::Good)
        };
        let rout_explains = || match trial.occasion {
            Occasion::Deed(Deed::Move(march)) => {
                let furthest = trial.facts.terms.rout_hexes + march.leap.map_or(0, |leap| leap.points);
                march.leap.is_some() && march.from.distance(unit.at) <= furthest
            }
            _ => trial.clears_if(|unit| unit.unit.state = State::Routed),
        };
        related.iter().chain([&unit]).any(is_typed_guess)
            || rests_on_state && related.iter().any(may_be_routed_enemy)
            || is_guessed(unit) && (may_be_in_order() || self.may_be_routed(trial) && rout_explains())
    }

    /// The opponent is not told whether it had cause to rout, since he is not shown all its losses.
    fn may_be_routed(&self, Trial { facts, unit, .. }: Trial) -> bool {
        unit.arm.fights()
            && has_undecoded_flag(unit)
            && facts.with_hindsight().advanced_on(unit).is_none()
            && !self.unsure.ways_in.contains_key(&unit.key)
            && (facts.is_witnessed() || !self.unsure.steady.contains(&unit.key))
    }
}

/// An undecoded flag may mean that a battalion is in square, and says nothing of any other formation.
fn formation_matters(trial: Trial, related: &[&Counter]) -> bool {
    let is_open = |counter: &&Counter| {
        counter.assumed.contains(&Assumption::Formation)
            && (!has_undecoded_flag(counter) || counter.arm == Arm::Cavalry)
    };
    let may_be_square = trial.unit.is_battalion() && has_undecoded_flag(trial.unit);
    related.iter().chain([&trial.unit]).any(is_open)
        || may_be_square && trial.clears_if(|unit| unit.unit.formation = Some(Formation::Square))
}

fn has_undecoded_flag(unit: &Counter) -> bool {
    unit.undecoded_flags().next().is_some()
}

fn is_leap(occasion: Occasion) -> bool {
    matches!(occasion, Occasion::Deed(Deed::Move(march)) if march.leap.is_some())
}
