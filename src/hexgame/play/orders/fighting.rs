//! Fire, charges and melees. The players' game resolves them, so they change little here.

use super::Playing;
use super::marching::Pace;
use crate::geometry::Hex;
use crate::hexgame::model::{Attack, Route, UnitKey};
use crate::hexgame::rules::{Deed, Occasion};
use crate::ruling::Event;

impl Playing<'_> {
    pub(super) fn charge(
        &mut self,
        id: &str,
        path: &[Hex],
        route: Option<&Route>,
        target: Option<Hex>,
        overrun_failed: bool,
    ) {
        let Some(key) = self.own(id) else { return };
        let Some(march) = self.march(key, path, route, Pace::Charge) else { return };
        let unit = self.judging.unit(key);
        let contact = target.and_then(|target| unit.at.side_towards(target));
        // A charge that was stopped short of its target has none.
        let target = if contact.is_some() { target } else { None };
        if let Some(facing) = contact.map(|side| unit.facing.turned_to(side)) {
            self.judging.state.position.edit(key).unit.facing = facing;
            self.judging.changed(key);
        }
        self.judging.engage(Attack::Charge, &[key], target);
        let overran = march.path.iter().any(|hex| self.judging.known_enemies(*hex, 0).next().is_some());
        if let Some(fight) = self.judging.last_fight(key) {
            fight.overran = overran || overrun_failed;
            fight.overrun_failed = overrun_failed;
        }
        self.judging.record_march("charge", key, &march, target);
        self.judging.judge_deed(key, &Deed::Charge { march, target });
    }

    pub(super) fn attack(&mut self, attack: Attack, ids: &[String], target: Hex) {
        let keys: Vec<_> = ids.iter().filter_map(|id| self.attacker(attack, id, target)).collect();
        if keys.is_empty() {
            return;
        }
        self.judging.engage(attack, &keys, Some(target));
        let (kind, deed) = match attack {
            Attack::Fire => ("fire", Deed::Fire { target }),
            _ => ("melee", Deed::Melee { target }),
        };
        for &key in &keys {
            let text = format!("at {} {}", self.judging.unit(key).at, deed.attacked());
            self.judging.record_own(Event { target: Some(target), ..self.judging.event(kind, key, &text) });
        }
        self.judging.judge(&keys, Occasion::Deed(&deed));
        if attack == Attack::Melee {
            self.judging.judge_bystanders(target);
        }
    }

    /// A unit that was stopped short still attacks if it can reach.
    fn attacker(&mut self, attack: Attack, id: &str, target: Hex) -> Option<UnitKey> {
        let key = self.own(id)?;
        let unit = self.judging.unit(key);
        let reach = if attack == Attack::Fire { self.scenario.parameters.fire_range(unit) } else { 1 };
        if self.stranded.contains(&key) && !(1..=reach).contains(&unit.at.distance(target)) {
            let message = format!(
                "{} was stopped at {}, so its attack on {target} was skipped.",
                unit.label(),
                unit.at
            );
            self.note(Some(key), message);
            return None;
        }
        Some(key)
    }
}
