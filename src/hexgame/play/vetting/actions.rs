//! What is refused in each kind of order.

use std::fmt::Display;

use super::rehearsal::{Piece, Rehearsal, not_due};
use super::routes::{Leg, Travel};
use crate::geometry::Hex;
use crate::hexgame::model::{Action, Arm, Change, Formation, Mover, Presence, Route, Subject, UnitKey};
use crate::input::{limits, nearest, one_of};

impl Rehearsal<'_> {
    /// Adds the order's faults, and leaves the units as it would. It also fills in the order's path, if it has a route.
    pub fn rehearse(&mut self, action: &mut Action) {
        match action {
            Action::Arrive { group, at } => self.arrive(group, *at),
            Action::Move { unit, path, route, .. } => self.make_move(unit, route.as_ref(), path),
            Action::Charge { unit, path, route, target, .. } => {
                self.charge(unit, route.as_ref(), path, *target)
            }
            Action::Face { unit, .. } | Action::Restack { unit } => {
                self.piece("unit", unit);
            }
            Action::Exit { unit } => self.exit(unit),
            Action::Surrender { unit } => self.surrender(unit),
            Action::Escort { unit, .. } => self.escort(unit),
            Action::Form { unit, formation, .. } => self.form(unit, *formation),
            Action::Detach { unit, new_id, strength, formation } => {
                self.detach(unit, new_id, *strength, *formation)
            }
            Action::Rejoin { unit } => self.rejoin(unit),
            Action::Fire { units, target } | Action::Melee { units, target } => self.attack(units, *target),
            Action::Result { subject, change } => self.result(subject, change),
            Action::Unreadable { units } => units.iter().for_each(|unit| self.leave_in_doubt(unit)),
        }
    }

    /// Also corrects the case of the group's `id`.
    fn arrive(&mut self, id: &mut String, at: Option<Hex>) {
        let groups = self.battle.scenario.reinforcements.iter().filter(|group| group.side == self.side);
        let named = groups.clone().filter(|group| group.id.eq_ignore_ascii_case(id));
        // One that is spelt exactly so comes first.
        let Some(group) = named.min_by_key(|group| group.id != *id) else {
            let hint = nearest(id, groups.map(|group| group.id.as_str()));
            return self.fault("group", format!("this side has no group \"{id}\"{hint}"));
        };
        id.clone_from(&group.id);
        let mut arrivals = 0;
        for unit in &group.units {
            if let Some(piece) = self.own.get_mut(&unit.id)
                && piece.presence == Presence::Expected
            {
                piece.presence = Presence::OnMap;
                piece.at = at.or(piece.at);
                arrivals += 1;
            }
        }
        if at.is_some_and(|at| !group.entries.contains(&at)) {
            self.fault("at", format!("\"{id}\" enters at {}", one_of(&group.entries)));
        }
        if !self.is_due(group) {
            self.fault("group", not_due(id, group));
        } else if arrivals == 0 {
            self.fault("group", format!("\"{id}\" has already arrived"));
        }
    }

    fn make_move(&mut self, id: &str, route: Option<&Route>, path: &mut Vec<Hex>) {
        // A reinforcement that is due comes on by moving.
        if self.has(id, Presence::Expected) && self.group_of(id).is_some_and(|group| self.is_due(group)) {
            self.edit(id, |piece| piece.presence = Presence::OnMap);
        }
        let from = match self.own.get(id) {
            Some(piece) if piece.presence == Presence::Prisoner => piece.at,
            _ => self.piece("unit", id).and_then(|piece| piece.at),
        };
        if let Some(route) = route
            && !self.fill_in(id, route, Travel::Move, path)
        {
            return;
        }
        self.march(id, from, path);
    }

    fn charge(&mut self, id: &str, route: Option<&Route>, path: &mut Vec<Hex>, target: Option<Hex>) {
        let from = self.piece("unit", id).and_then(|piece| piece.at);
        if let Some(route) = route
            && !self.fill_in(id, route, Travel::Charge { target }, path)
        {
            return;
        }
        if let Some(end) = self.march(id, from, path)
            && let Some(target) = target
            && end.distance(target) != 1
        {
            self.fault("target", format!("{target} is not next to {end}, where the charge ends"));
        }
    }

    /// Puts in `path` the cheapest way through a route's waypoints, and on to beside a charge's target. Returns false
    /// if there is no way, or the unit is in doubt.
    fn fill_in(&mut self, id: &str, route: &Route, travel: Travel, path: &mut Vec<Hex>) -> bool {
        let Some(&Piece { at: Some(start), arm: Some(arm), formation, .. }) = self.own.get(id) else {
            return false;
        };
        if let Some(from) = route.from
            && from != start
        {
            self.fault("from", format!("\"{id}\" stands at {start}, not at {from}"));
        }
        let mover = Mover::new(arm, formation);
        let waypoints = route.waypoints.iter().map(|hex| (*hex, 0));
        let beside_target = travel.target().map(|target| (target, 1));
        for (to, short_by) in waypoints.chain(beside_target) {
            let from = path.last().copied().unwrap_or(start);
            let most_hexes = limits::PATH.saturating_sub(path.len()) as u32;
            let Some(hexes) = self.pathfinder.find(mover, travel, Leg { from, to, short_by, most_hexes })
            else {
                self.leave_in_doubt(id);
                self.fault("route", self.pathfinder.why_no_way(id, from, to));
                return false;
            };
            path.extend(hexes);
        }
        true
    }

    /// Checks that each hex of a path is next to the one before. Returns where the unit ends, if that is known.
    fn march(&mut self, id: &str, mut at: Option<Hex>, path: &[Hex]) -> Option<Hex> {
        for (index, next) in path.iter().enumerate() {
            let cause = match at.replace(*next) {
                Some(from) if from.distance(*next) == 1 => continue,
                Some(from) if from == *next => {
                    format!("\"{id}\" is already at {from}; a path lists only the hexes entered")
                }
                Some(from) if index == 0 => format!("{next} is not next to {from}, where \"{id}\" stands"),
                Some(from) => format!("{next} is not next to {from}, the hex before it"),
                None => continue,
            };
            self.fault(format!("path[{index}]"), cause);
        }
        self.own.get_mut(id)?.at = at;
        at
    }

    fn exit(&mut self, id: &str) {
        let Some(piece) = self.piece("unit", id) else { return };
        if let Some(at) = piece.at
            && !self.battle.scenario.map.is_on_edge(at)
        {
            return self.fault("unit", format!("\"{id}\" is at {at}, which is not on the edge of the map"));
        }
        self.edit(id, |piece| piece.presence = Presence::Gone);
    }

    fn surrender(&mut self, id: &str) {
        if self.piece("unit", id).is_some() {
            self.edit(id, |piece| piece.presence = Presence::Prisoner);
        }
    }

    fn escort(&mut self, id: &str) {
        let mut prisoners = self.battle.state.position.prisoners();
        if !prisoners.any(|party| party.side != self.side && party.id == id) {
            self.fault("unit", format!("this side holds no prisoners \"{id}\""));
        }
    }

    fn form(&mut self, id: &str, formation: Formation) {
        let Some(Piece { arm: Some(arm), .. }) = self.piece("unit", id) else { return };
        self.edit(id, |piece| piece.formation = Some(formation));
        self.check_formation(formation, arm.formations(), format_args!("\"{id}\" ({arm})"));
    }

    fn check_formation(&mut self, formation: Formation, choices: &[Formation], whom: impl Display) {
        if choices.is_empty() {
            self.fault("formation", format!("{whom} has no formations"));
        } else if !choices.contains(&formation) {
            self.fault("formation", format!("{whom} can form {}, but not {formation}", one_of(choices)));
        }
    }

    fn detach(&mut self, id: &str, new_id: &str, strength: u32, formation: Option<Formation>) {
        let parent = self.piece("unit", id);
        if self.is_in_use(new_id) {
            return self.fault("as", format!("the id \"{new_id}\" is already in use"));
        }
        if self.own.len() >= limits::UNITS && !self.own.contains_key(new_id) {
            return self.fault("as", format!("this is over the limit of {} units", limits::UNITS));
        }
        self.leave_in_doubt(new_id);
        let Some(parent @ Piece { arm: Some(arm), strength: Some(had), .. }) = parent else { return };
        if arm.detachments().is_empty() {
            return self
                .fault("unit", format!("only infantry and cavalry make detachments, and \"{id}\" is {arm}"));
        }
        if let Some(formation) = formation {
            self.check_formation(formation, arm.detachments(), format_args!("a detachment of {arm}"));
        }
        if strength > had {
            return self.fault("strength", format!("\"{id}\" has only {}", arm.count(had)));
        }
        let detachment = Piece {
            strength: Some(strength),
            formation: formation.or(arm.detachments().first().copied()),
            parent: parent.parent.clone().or(Some(id.into())),
            ..parent
        };
        self.own.insert(new_id.into(), detachment);
        self.set_strength(id, Some(had - strength));
    }

    /// Whether an id is taken: by a unit in play, by the parent of one, or by a known enemy.
    fn is_in_use(&self, id: &str) -> bool {
        let is_in_play = |piece: &Piece| piece.presence != Presence::Gone;
        let is_held = match self.own.get(id) {
            Some(piece) => is_in_play(piece) && piece.arm.is_some(),
            None => self.enemies.contains_key(id),
        };
        is_held || self.own.values().any(|piece| is_in_play(piece) && piece.parent.as_deref() == Some(id))
    }

    fn rejoin(&mut self, id: &str) {
        let Some(child @ Piece { arm: Some(_), .. }) = self.piece("unit", id) else { return };
        let Some(parent_id) = child.parent else {
            return self.fault("unit", format!("\"{id}\" has no parent to rejoin"));
        };
        if !self.has(&parent_id, Presence::OnMap) {
            return self.fault("unit", format!("\"{parent_id}\", the parent of \"{id}\", is not on the map"));
        }
        let parent = self.own[&parent_id].clone();
        let together = parent.strength.zip(child.strength).map(|(own, more)| own.saturating_add(more));
        self.set_strength(id, Some(0));
        self.set_strength(&parent_id, together);
        if let (Some(here), Some(there)) = (child.at, parent.at)
            && here != there
        {
            self.fault(
                "unit",
                format!("\"{id}\" stands at {here}, and its parent \"{parent_id}\" at {there}"),
            );
        }
    }

    fn attack(&mut self, ids: &[String], target: Hex) {
        for (index, id) in ids.iter().enumerate() {
            let field = format!("units[{index}]");
            if ids[..index].contains(id) {
                self.fault(field, format!("\"{id}\" is listed twice"));
            } else if self.piece(&field, id).is_some_and(|piece| piece.at == Some(target)) {
                self.fault("target", format!("{target} is the hex that \"{id}\" stands in"));
            }
        }
    }

    /// If the result names an enemy, `subject` is changed to say which.
    fn result(&mut self, subject: &mut Subject, change: &Change) {
        let Subject::Unit(id) = subject.clone() else { return };
        // An id that the sender made up may turn out to be an enemy's too. Then it means his own unit.
        let is_own = self.own.get(&id).is_some_and(|piece| piece.presence != Presence::Gone);
        let arm = if !is_own && let Some((key, arm)) = self.enemy_named(&id) {
            *subject = Subject::Enemy(key);
            arm
        } else {
            let Some(piece) = self.piece("unit", &id) else { return };
            self.edit(&id, |piece| piece.at = change.at.or(piece.at));
            self.set_strength(&id, strength_after(&piece, change));
            let Some(arm) = piece.arm else { return };
            arm
        };
        let gives_strength = change.strength.or(change.loses).is_some_and(|strength| strength > 0);
        if change.captured && (is_own || arm != Arm::Wagon) {
            self.fault("captured", "only an enemy wagon can be captured");
        } else if arm == Arm::Leader && gives_strength {
            self.fault("strength", "a leader has no strength; 0 removes him");
        }
    }

    /// By its id, alone or after its side's name, as in "allied:e4".
    fn enemy_named(&self, name: &str) -> Option<(UnitKey, Arm)> {
        if let Some(enemy) = self.enemies.get(name) {
            return Some(*enemy);
        }
        let id = name.strip_prefix(&self.battle.scenario.sides[self.side.enemy()])?.strip_prefix(':')?;
        self.enemies.get(id).copied()
    }
}

fn strength_after(piece: &Piece, change: &Change) -> Option<u32> {
    if change.strength.is_some() || piece.arm == Some(Arm::Leader) {
        return change.strength;
    }
    Some(piece.strength?.saturating_sub(change.loses.unwrap_or(0)))
}
