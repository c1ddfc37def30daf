//! The sender's units, as his orders would leave them if every order succeeded.

use std::collections::BTreeMap;
use std::fmt::Display;

use super::named_enemies;
use super::routes::Pathfinder;
use crate::geometry::Hex;
use crate::hexgame::model::{Arm, Counter, Formation, Presence, Reinforcement, UnitKey};
use crate::hexgame::play::Battle;
use crate::input::{Refusal, limits, nearest};
use crate::ruling::Side;

/// One of the sender's units. A value is `None` once a faulty order has left it in doubt.
#[derive(Clone)]
pub struct Piece {
    pub presence: Presence,
    pub arm: Option<Arm>,
    pub formation: Option<Formation>,
    pub at: Option<Hex>,
    pub strength: Option<u32>,
    pub parent: Option<String>,
}

impl Piece {
    fn of(unit: &Counter) -> Self {
        Self {
            presence: unit.presence(),
            arm: Some(unit.arm),
            formation: unit.formation,
            at: Some(unit.at),
            strength: Some(unit.strength),
            parent: unit.parent.clone(),
        }
    }
}

/// A walk through one file's orders, which gathers their faults.
pub struct Rehearsal<'a> {
    pub battle: &'a Battle,
    /// The sender.
    pub side: Side,
    /// By their ids.
    pub own: BTreeMap<String, Piece>,
    /// The enemies that the sender may name, by their ids.
    pub enemies: BTreeMap<&'a str, (UnitKey, Arm)>,
    pub pathfinder: Pathfinder<'a>,
    file: &'a str,
    /// Where the order in hand stands in the file.
    pub place: String,
    pub refusal: &'a mut Refusal,
}

impl<'a> Rehearsal<'a> {
    pub fn new(battle: &'a Battle, file: &'a str, refusal: &'a mut Refusal) -> Self {
        let side = battle.state.in_hand.sender();
        let army = battle.state.position.counters().iter().filter(|unit| unit.side == side);
        let enemies = named_enemies(battle, side).map(|(key, seen)| (seen.id.as_str(), (key, seen.arm)));
        Self {
            battle,
            side,
            own: army.map(|unit| (unit.id.clone(), Piece::of(unit))).collect(),
            enemies: enemies.collect(),
            pathfinder: Pathfinder::new(battle),
            file,
            place: String::new(),
            refusal,
        }
    }

    /// Blames one field of the order in hand.
    pub fn fault(&mut self, field: impl Display, cause: impl Display) {
        self.refusal.add(self.file, format!("{}.{field}", self.place), cause);
    }

    /// The unit that `field` names. If that unit can take no order, it adds the fault and returns `None`.
    pub fn piece(&mut self, field: &str, id: &str) -> Option<Piece> {
        let cause = match self.own.get(id) {
            Some(piece) => match piece.presence {
                Presence::OnMap => return Some(piece.clone()),
                Presence::Gone => format!("\"{id}\" is no longer on the map"),
                Presence::Prisoner => format!("\"{id}\" has surrendered, and can only move"),
                Presence::Expected => match self.group_of(id) {
                    Some(group) if !self.is_due(group) => not_due(id, group),
                    _ => format!("\"{id}\" has not come on yet; move it, or let its group arrive"),
                },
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
        self.fault(field, cause);
        None
    }

    /// Whether the sender has such a unit, with this presence.
    pub fn has(&self, id: &str, presence: Presence) -> bool {
        self.own.get(id).is_some_and(|piece| piece.presence == presence)
    }

    pub fn edit(&mut self, id: &str, change: impl FnOnce(&mut Piece)) {
        if let Some(piece) = self.own.get_mut(id) {
            change(piece);
        }
    }

    /// A unit with no strength left is gone.
    pub fn set_strength(&mut self, id: &str, strength: Option<u32>) {
        let Some(piece) = self.own.get_mut(id) else { return };
        piece.strength = strength;
        if strength == Some(0) {
            piece.presence = Presence::Gone;
        }
    }

    /// Forgets all about a unit, to spare the player a string of faults that follow from one.
    pub fn leave_in_doubt(&mut self, id: &str) {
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

    pub fn group_of(&self, id: &str) -> Option<&'a Reinforcement> {
        self.battle.scenario.group_of(self.battle.state.position.find(self.side, id)?)
    }

    pub fn is_due(&self, group: &Reinforcement) -> bool {
        group.time <= self.battle.state.time
    }
}

/// `id` is the group's, or that of one of its units.
pub fn not_due(id: &str, group: &Reinforcement) -> String {
    format!("\"{id}\" is not due until {}", group.time.format("%H:%M on %-d %B"))
}
