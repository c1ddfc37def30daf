//! Fire, charges and melees. The players' game resolves them, so they change little here.

use super::Playing;
use crate::engine::Event;
use crate::game::{Attack, UnitKey};
use crate::geometry::Hex;
use crate::rules::{Deed, Fight};

impl Playing<'_> {
    pub(super) fn charge(&mut self, id: &str, path: &[Hex], target: Option<Hex>) -> Option<()> {
        let key = self.own(id)?;
        let march = self.march(key, path, true)?;
        let unit = self.unit(key);
        let contact = target.and_then(|target| unit.at.side_towards(target));
        let target = contact.and(target);
        if let Some(facing) = contact.map(|side| unit.facing.turned_to(side)) {
            self.state.position.edit(key).unit.facing = facing;
            self.changed(key);
        }
        self.engage(Attack::Charge, &[key], target);
        self.tell_march("charge", key, &march, target);
        self.judge_deed(key, &Deed::Charge { march, target });
        Some(())
    }

    pub(super) fn attack(&mut self, attack: Attack, ids: &[String], target: Hex) -> Option<()> {
        let keys: Vec<_> = ids.iter().filter_map(|id| self.attacker(attack, id, target)).collect();
        keys.first()?;
        self.engage(attack, &keys, Some(target));
        let (kind, deed) = match attack {
            Attack::Fire => ("fire", Deed::Fire { target }),
            _ => ("melee", Deed::Melee { target }),
        };
        for &key in &keys {
            let text = format!("at {} {}", self.unit(key).at, deed.attacked());
            self.tell(Event { target: Some(target), ..self.event(kind, key, &text) });
        }
        self.judge(&keys, super::Occasion::Deed(&deed));
        Some(())
    }

    /// A unit that was stopped short still attacks if it can reach.
    fn attacker(&mut self, attack: Attack, id: &str, target: Hex) -> Option<UnitKey> {
        let key = self.own(id)?;
        let unit = self.unit(key);
        let reach = if attack == Attack::Fire { self.scenario.parameters.fire_range(unit) } else { 1 };
        if self.stranded.contains(&key) && !(1..=reach).contains(&unit.at.distance(target)) {
            let message = format!(
                "{} was stopped at {}, so its attack on {target} was skipped.",
                unit.label(),
                unit.at
            );
            return self.note(Some(key), message);
        }
        Some(key)
    }

    fn engage(&mut self, attack: Attack, attackers: &[UnitKey], target: Option<Hex>) {
        self.attacks[attack as usize] += 1;
        let number = self.attacks[attack as usize];
        for &key in attackers {
            let as_regiment = self.book.terms.is_regiment(self.unit(key));
            self.journal.fights.entry(key).or_default().push(Fight { attack, number, target, as_regiment });
        }
        let Some(target) = target else { return };
        let mut involved: Vec<_> = self.known_enemies(target, 0).map(|enemy| enemy.key).collect();
        if attack != Attack::Fire && !involved.is_empty() {
            involved.extend(attackers);
        }
        let seen = attackers.iter().any(|key| self.lookout.opponent_sees(self.unit(*key).at));
        involved.into_iter().for_each(|key| self.mark_attacked(key, seen));
    }
}
