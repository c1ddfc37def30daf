//! Has an attack judged that no order states, and that was only deduced from a save.

use super::Comparing;
use crate::hexgame::model::{Attack, Counter, Phase, UnitKey};
use crate::hexgame::play::grade::Deduction;
use crate::hexgame::play::judgement::{Ruling, Sight};
use crate::hexgame::play::judging::Asking;
use crate::hexgame::rules::Deed;
use crate::ruling::Event;

impl Comparing<'_> {
    /// Asks every rule about the attack. The caller counts it as done, once for all who made it.
    pub(super) fn judge_deduced(&mut self, key: UnitKey, deed: &Deed, deduction: Deduction) {
        let unit = self.judging.unit(key).clone();
        self.judge_deduced_as(&unit, deed, deduction, Asking::AllRules);
    }

    /// `unit` may be a copy, as the unit was at the time. A ruling is dropped if its rule has already said as much of
    /// this unit and this target.
    pub(super) fn judge_deduced_as(
        &mut self,
        unit: &Counter,
        deed: &Deed,
        deduction: Deduction,
        asking: Asking,
    ) {
        let Some(attack) = deed.attack() else { return };
        self.enter_phase_of(attack);
        self.judging.unsure.deductions.insert((unit.key, attack), deduction);
        let earlier = self.judging.judgement().rulings.len();
        self.judging.ask(unit, deed, asking);
        let rulings = &mut self.judging.judgement().rulings;
        let offence = |ruling: &Ruling| {
            (ruling.rule, ruling.unit().map(|unit| unit.key), ruling.attack.map(|made| made.target))
        };
        let mut new = rulings.split_off(earlier);
        new.retain(|found| {
            !rulings
                .iter()
                .any(|other| offence(other) == offence(found) && other.grade.level >= found.grade.level)
        });
        rulings.extend(new);
    }

    pub(super) fn enter_phase_of(&mut self, attack: Attack) {
        self.judging.phase = match attack {
            Attack::Fire if self.judging.phase == Phase::DefensiveFire => Phase::DefensiveFire,
            Attack::Fire => Phase::OffensiveFire,
            Attack::Charge => Phase::Charge,
            Attack::Melee => Phase::Melee,
        };
    }

    /// Lists a deduced attack among what happened, if the save proves it.
    pub(super) fn record_deduced(&mut self, kind: &str, key: UnitKey, deed: &Deed, deduction: Deduction) {
        if !deduction.is_likely {
            let text = format!("{}. {}", deed.attacked(), deduction.how.trim_end_matches('.'));
            let event = Event { target: deed.target(), ..self.judging.event(kind, key, &text) };
            self.judging.record(self.side, event, Sight::seen_if(!self.scenario.fog));
        }
    }
}
