//! Decides whether a file makes sense, by walking through it as if every order succeeded.
//!
//! It reads only the sender's own units and the enemy ids that he knew before the file. That is
//! what keeps a refusal from being a way to scout.

mod routes;

use std::collections::BTreeMap;
use std::fmt::Display;

use rustc_hash::FxHashMap;

use super::Battle;
use crate::geometry::Hex;
use crate::hexgame::model::{
    Action, Arm, Change, Formation, Hindrance, Phase, Presence, Reinforcement, Router, Scenario, Subject,
    TurnFile, UnitKey,
};
use crate::input::{Refusal, limits, nearest, one_of, same_words};
use crate::ruling::Side;

/// Adds every fault to `refusal`, and matches the enemy ids in results with their units.
pub fn vet(battle: &Battle, file: &str, turn: &mut TurnFile, refusal: &mut Refusal) {
    let scenario = &*battle.scenario;
    let in_hand = battle.state.in_hand;
    if let Some(title) = turn.battle.as_ref().filter(|title| !same_words(title, &scenario.title)) {
        return refusal.add(
            file,
            "battle",
            format!(
                "this is another game's file: it is for \"{title:.200}\", and this game is \"{}\"",
                scenario.title
            ),
        );
    }
    let sender = &scenario.sides[in_hand.sender()];
    let phases = in_hand.phases();
    if let Some(number) = turn.turn.filter(|number| *number != in_hand.turn) {
        let is_old = number < in_hand.turn;
        let opening = if is_old { "this is an earlier turn's file: it" } else { "this file" };
        refusal.add(
            file,
            "turn",
            format!("{opening} is for turn {number}, but the game is at turn {}", in_hand.turn),
        );
        // Its orders start from an old position, and their faults would bury this one.
        if is_old {
            return;
        }
    }
    if let Some(side) = turn.side.as_ref().filter(|side| *side != sender) {
        refusal.add(file, "side", format!("this file is from \"{side}\", but the move is with \"{sender}\""));
        if Side::named(side, &scenario.sides).is_some() {
            return;
        }
    }
    let count = turn.phases.iter().map(|(_, orders)| orders.len()).sum::<usize>();
    if count > limits::ACTIONS {
        return refusal.add(
            file,
            "phases",
            format!("{count} actions are over the limit of {}", limits::ACTIONS),
        );
    }
    let mut rehearsal = Rehearsal::new(battle, file, refusal);
    for (phase, orders) in &mut turn.phases {
        if !phases.contains(phase) && !orders.is_empty() {
            let cause = format!("this move may hold only {}", one_of(phases));
            rehearsal.refusal.add(file, format!("phases.{phase}"), cause);
        }
        for order in orders {
            rehearsal.place.clone_from(&order.place);
            rehearsal.walk(&mut order.action);
            if *phase == Phase::Melee {
                rehearsal.note_retreat(&order.action);
            }
        }
    }
}

/// One of the sender's units. A value is `None` once a faulty order has left it in doubt.
#[derive(Clone)]
struct Piece {
    presence: Presence,
    arm: Option<Arm>,
    formation: Option<Formation>,
    at: Option<Hex>,
    strength: Option<u32>,
    parent: Option<String>,
}

struct Rehearsal<'a> {
    battle: &'a Battle,
    scenario: &'a Scenario,
    side: Side,
    own: BTreeMap<String, Piece>,
    enemies: BTreeMap<&'a str, (UnitKey, Arm)>,
    file: &'a str,
    place: String,
    refusal: &'a mut Refusal,
    /// What the enemies in view do to a path, and to a charge's.
    /// `None` until a path needs it.
    hindrances: Option<FxHashMap<Hex, [Hindrance; 2]>>,
    /// Where the results of melees have put the enemies that began in each hex. `None` if they are gone.
    retreats: FxHashMap<Hex, Option<Hex>>,
    router: Router,
}

impl<'a> Rehearsal<'a> {
    fn new(battle: &'a Battle, file: &'a str, refusal: &'a mut Refusal) -> Self {
        let side = battle.state.in_hand.sender();
        let own = battle.state.position.counters().iter().filter(|unit| unit.side == side).map(|unit| {
            let arm = Some(unit.arm);
            let at = Some(unit.at);
            let strength = Some(unit.strength);
            (
                unit.id.clone(),
                Piece {
                    presence: unit.presence(),
                    formation: unit.formation,
                    arm,
                    at,
                    strength,
                    parent: unit.parent.clone(),
                },
            )
        });
        let enemies = battle.named_enemies(side).map(|(key, seen)| (seen.id.as_str(), (key, seen.arm)));
        let own = own.collect();
        let enemies = enemies.collect();
        Self {
            battle,
            scenario: &battle.scenario,
            side,
            own,
            enemies,
            file,
            place: String::new(),
            refusal,
            hindrances: None,
            retreats: FxHashMap::default(),
            router: Router::with_limit(limits::ROUTE_SEARCH),
        }
    }

    fn fault<T>(&mut self, field: impl Display, cause: impl Display) -> Option<T> {
        self.refusal.add(self.file, format!("{}.{field}", self.place), cause);
        None
    }

    fn walk(&mut self, action: &mut Action) -> Option<()> {
        match action {
            Action::Arrive { group, at } => self.arrive(group, *at),
            Action::Move { unit, path, route, .. } => {
                self.come_on_to_move(unit);
                let prisoners =
                    self.own.get(unit).filter(|piece| piece.presence == Presence::Prisoner).cloned();
                let from = prisoners.or_else(|| self.piece("unit", unit)).and_then(|piece| piece.at);
                self.fill_in(unit, route.as_ref(), None, path)?;
                self.march(unit, from, path).map(drop)
            }
            Action::Charge { unit, path, route, target, .. } => {
                let from = self.piece("unit", unit).and_then(|piece| piece.at);
                self.fill_in(unit, route.as_ref(), Some(*target), path)?;
                let (end, target) = self.march(unit, from, path).zip(*target)?;
                if end.distance(target) == 1 {
                    return None;
                }
                self.fault("target", format!("{target} is not next to {end}, where the charge ends"))
            }
            Action::Face { unit, .. } | Action::Restack { unit } => self.piece("unit", unit).map(drop),
            Action::Exit { unit } => {
                if let Some(at) = self.piece("unit", unit)?.at.filter(|at| !self.scenario.map.is_on_edge(*at))
                {
                    return self.fault(
                        "unit",
                        format!("\"{unit}\" is at {at}, which is not on the edge of the map"),
                    );
                }
                self.own.get_mut(unit).map(|piece| piece.presence = Presence::Gone)
            }
            Action::Surrender { unit } => {
                self.piece("unit", unit)?;
                self.own.get_mut(unit).map(|piece| piece.presence = Presence::Prisoner)
            }
            Action::Escort { unit, .. } => {
                let mut prisoners = self.battle.state.position.prisoners();
                if prisoners.any(|party| party.side != self.side && party.id == *unit) {
                    return None;
                }
                self.fault("unit", format!("this side holds no prisoners \"{unit}\""))
            }
            Action::Form { unit, formation, .. } => {
                let arm = self.piece("unit", unit)?.arm?;
                self.own.get_mut(unit)?.formation = Some(*formation);
                self.suits(*formation, arm.formations(), format_args!("\"{unit}\" ({arm})"))
            }
            Action::Detach { unit, new_id, strength, formation } => {
                self.detach(unit, new_id, *strength, *formation)
            }
            Action::Rejoin { unit } => self.rejoin(unit),
            Action::Fire { units, target } | Action::Melee { units, target } => {
                for (index, unit) in units.iter().enumerate() {
                    let field = format!("units[{index}]");
                    if units[..index].contains(unit) {
                        self.fault::<()>(field, format!("\"{unit}\" is listed twice"));
                    } else if self.piece(&field, unit).is_some_and(|piece| piece.at == Some(*target)) {
                        self.fault::<()>("target", format!("{target} is the hex that \"{unit}\" stands in"));
                    }
                }
                None
            }
            Action::Result { subject, change } => self.result(subject, change),
            Action::Unreadable { units } => {
                units.iter().for_each(|unit| self.leave_in_doubt(unit));
                None
            }
        }
    }

    /// Spares the player a string of faults that all follow from one.
    fn leave_in_doubt(&mut self, id: &str) {
        let unknown = Piece {
            presence: Presence::OnMap,
            formation: None,
            arm: None,
            at: None,
            strength: None,
            parent: None,
        };
        self.own.insert(id.into(), unknown);
    }

    fn piece(&mut self, field: &str, id: &str) -> Option<Piece> {
        let cause = match self.own.get(id) {
            Some(piece) if piece.presence == Presence::OnMap => return Some(piece.clone()),
            Some(piece) if piece.presence == Presence::Gone => format!("\"{id}\" is no longer on the map"),
            Some(piece) if piece.presence == Presence::Prisoner => {
                format!("\"{id}\" has surrendered, and can only move")
            }
            Some(_) => match self.group_of(id) {
                Some(group) if group.time > self.battle.state.time => format!("\"{id}\" {}", not_due(group)),
                _ => format!("\"{id}\" has not come on yet; move it, or let its group arrive"),
            },
            None if self.enemies.contains_key(id) => {
                format!("\"{id}\" is an enemy unit, and takes no orders from this side")
            }
            // A refusal lists only so many faults, and hints for the rest would be wasted work.
            None if self.refusal.count() >= limits::FAULTS => String::new(),
            None => {
                let known = self.own.keys().map(String::as_str).chain(self.enemies.keys().copied());
                format!("this side knows of no unit \"{id}\"{}", nearest(id, known))
            }
        };
        self.fault(field, cause)
    }

    fn group_of(&self, id: &str) -> Option<&'a Reinforcement> {
        self.scenario.group_of(self.battle.state.position.find(self.side, id)?)
    }

    fn come_on_to_move(&mut self, id: &str) {
        let expected = self.own.get(id).is_some_and(|piece| piece.presence == Presence::Expected);
        if expected
            && self.group_of(id).is_some_and(|group| group.time <= self.battle.state.time)
            && let Some(piece) = self.own.get_mut(id)
        {
            piece.presence = Presence::OnMap;
        }
    }

    fn arrive(&mut self, id: &mut String, at: Option<Hex>) -> Option<()> {
        let groups = self.scenario.reinforcements.iter().filter(|group| group.side == self.side);
        let named = groups.clone().filter(|group| group.id.eq_ignore_ascii_case(id));
        let Some(group) = named.min_by_key(|group| group.id != *id) else {
            let hint = nearest(id, groups.map(|group| group.id.as_str()));
            return self.fault("group", format!("this side has no group \"{id}\"{hint}"));
        };
        id.clone_from(&group.id);
        let mut arrivals = 0;
        for unit in &group.units {
            if let Some(piece) =
                self.own.get_mut(&unit.id).filter(|piece| piece.presence == Presence::Expected)
            {
                (piece.presence, piece.at) = (Presence::OnMap, at.or(piece.at));
                arrivals += 1;
            }
        }
        if at.is_some_and(|at| !group.entries.contains(&at)) {
            self.fault::<()>("at", format!("\"{id}\" enters at {}", one_of(&group.entries)));
        }
        match arrivals {
            _ if group.time > self.battle.state.time => {
                self.fault("group", format!("\"{id}\" {}", not_due(group)))
            }
            0 => self.fault("group", format!("\"{id}\" has already arrived")),
            _ => Some(()),
        }
    }

    /// Returns where the unit ends.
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
            self.fault::<()>(format!("path[{index}]"), cause);
        }
        self.own.get_mut(id)?.at = at;
        at
    }

    fn suits(&mut self, formation: Formation, choices: &[Formation], whom: impl Display) -> Option<()> {
        match choices {
            _ if choices.contains(&formation) => Some(()),
            [] => self.fault("formation", format!("{whom} has no formations")),
            _ => self.fault("formation", format!("{whom} can form {}, but not {formation}", one_of(choices))),
        }
    }

    fn detach(&mut self, id: &str, new_id: &str, strength: u32, formation: Option<Formation>) -> Option<()> {
        let parent = self.piece("unit", id);
        let orphans = || {
            self.own
                .values()
                .any(|piece| piece.presence != Presence::Gone && piece.parent.as_deref() == Some(new_id))
        };
        let in_use =
            self.own.get(new_id).is_some_and(|piece| piece.presence != Presence::Gone && piece.arm.is_some());
        if in_use || orphans() || (self.enemies.contains_key(new_id) && !self.own.contains_key(new_id)) {
            return self.fault("as", format!("the id \"{new_id}\" is already in use"));
        }
        if self.own.len() >= limits::UNITS && !self.own.contains_key(new_id) {
            return self.fault("as", format!("this is over the limit of {} units", limits::UNITS));
        }
        self.leave_in_doubt(new_id);
        let parent = parent?;
        let (arm, had) = parent.arm.zip(parent.strength)?;
        if arm.detachments().is_empty() {
            return self
                .fault("unit", format!("only infantry and cavalry make detachments, and \"{id}\" is {arm}"));
        }
        formation
            .map(|formation| self.suits(formation, arm.detachments(), format_args!("a detachment of {arm}")));
        if strength > had {
            return self.fault("strength", format!("\"{id}\" has only {}", arm.count(had)));
        }
        let origin = parent.parent.clone().or(Some(id.into()));
        self.own.insert(
            new_id.into(),
            Piece {
                strength: Some(strength),
                formation: formation.or(arm.detachments().first().copied()),
                parent: origin,
                ..parent
            },
        );
        self.set_strength(id, Some(had - strength))
    }

    fn rejoin(&mut self, id: &str) -> Option<()> {
        let child = self.piece("unit", id).filter(|child| child.arm.is_some())?;
        let Some(parent_id) = child.parent else {
            return self.fault("unit", format!("\"{id}\" has no parent to rejoin"));
        };
        let Some(parent) =
            self.own.get(&parent_id).filter(|parent| parent.presence == Presence::OnMap).cloned()
        else {
            return self.fault("unit", format!("\"{parent_id}\", the parent of \"{id}\", is not on the map"));
        };
        self.set_strength(id, Some(0));
        self.set_strength(&parent_id, parent.strength.zip(child.strength).map(|(a, b)| a.saturating_add(b)));
        let (here, there) = child.at.zip(parent.at)?;
        if here != there {
            return self.fault(
                "unit",
                format!("\"{id}\" stands at {here}, and its parent \"{parent_id}\" at {there}"),
            );
        }
        Some(())
    }

    fn set_strength(&mut self, id: &str, strength: Option<u32>) -> Option<()> {
        let piece = self.own.get_mut(id)?;
        piece.strength = strength;
        if strength == Some(0) {
            piece.presence = Presence::Gone;
        }
        Some(())
    }

    fn result(&mut self, subject: &mut Subject, change: &Change) -> Option<()> {
        let Subject::Unit(id) = subject.clone() else { return None };
        // A made-up id may turn out to be an enemy's too. "allied:e4" always means the enemy's.
        let qualified =
            id.strip_prefix(&self.scenario.sides[self.side.enemy()]).and_then(|rest| rest.strip_prefix(':'));
        let is_own = self.own.get(&id).is_some_and(|piece| piece.presence != Presence::Gone);
        let enemy = [Some(id.as_str()), qualified].into_iter().flatten().find_map(|id| self.enemies.get(id));
        let arm = if let Some(&(key, arm)) = enemy.filter(|_| !is_own) {
            *subject = Subject::Enemy(key);
            arm
        } else {
            let piece = self.piece("unit", &id)?;
            self.own.get_mut(&id)?.at = change.at.or(piece.at);
            self.set_strength(
                &id,
                change.strength.or(piece
                    .strength
                    .filter(|_| piece.arm != Some(Arm::Leader))
                    .map(|had| had.saturating_sub(change.loses.unwrap_or(0)))),
            );
            piece.arm?
        };
        if change.captured && (is_own || arm != Arm::Wagon) {
            return self.fault("captured", "only an enemy wagon can be captured");
        }
        if arm == Arm::Leader && change.strength.or(change.loses).is_some_and(|strength| strength > 0) {
            return self.fault("strength", "a leader has no strength; 0 removes him");
        }
        Some(())
    }
}

fn not_due(group: &Reinforcement) -> String {
    format!("is not due until {}", group.time.format("%H:%M on %-d %B"))
}
