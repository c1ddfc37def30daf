//! A save's counters once they are matched with the position before, gathered by their unit in the order of battle.

use crate::geometry::Hex;
use crate::hexgame::model::{GameState, Presence, Unit, UnitKey};
use crate::ruling::Side;

/// The counters of one unit of the order of battle, such as a battalion and its skirmishers.
pub struct Family {
    pub members: Vec<Member>,
    /// Where its members stood before the move.
    pub origins: Vec<Hex>,
    /// The strength that its members have lost between them.
    pub lost: u32,
    /// Its strength before and now, if that rose.
    pub grew: Option<(u32, u32)>,
}

impl Family {
    /// No part has been detached, has rejoined or has gone.
    pub fn is_as_it_was(&self) -> bool {
        self.members.iter().all(|member| member.was.is_some() && member.now.is_some())
    }

    /// The save shows none of its members.
    pub fn is_gone(&self) -> bool {
        self.members.iter().all(|member| member.now.is_none())
    }

    /// The first of its members that was in the position before.
    pub fn first_before(&self) -> Option<UnitKey> {
        self.members.iter().find_map(|member| member.was)
    }
}

/// One counter, before the move and in the save.
pub struct Member {
    /// `None` if it is new.
    pub was: Option<UnitKey>,
    /// `None` if it has left the map or rejoined.
    pub now: Option<Unit>,
    /// Its line in the save, which gives the order of a stack.
    pub line: usize,
}

impl Member {
    pub fn side(&self, state: &GameState) -> Option<Side> {
        self.now.as_ref().map(|unit| unit.side).or(self.was.map(|key| state.position[key].side))
    }

    /// Makes the position agree with the save, and returns the unit's key.
    pub fn adopt(&self, state: &mut GameState) -> Option<UnitKey> {
        let position = &mut state.position;
        let Some(unit) = &self.now else {
            position.remove(self.was?);
            return self.was;
        };
        let key = self.was.unwrap_or_else(|| {
            let mustered = position.find(unit.side, &unit.id).map_or(0, |earlier| earlier.memory.mustered);
            let key = position.enlist(unit.clone());
            position.edit(key).memory.mustered = mustered;
            key
        });
        if position[key].presence() == Presence::Expected && self.was.is_some() {
            position.edit(key).memory.arrived = Some(state.in_hand.half_turn());
        }
        position.place(key, unit.at);
        let counter = position.edit(key);
        counter.memory.note_fatigue(unit.fatigue);
        counter.unit.set_to(unit);
        Some(key)
    }
}

/// A side's members, in the order of the save.
pub fn members_of<'f>(
    families: &'f [Family],
    side: Side,
    state: &GameState,
) -> Vec<(&'f Family, &'f Member)> {
    let all = families.iter().flat_map(|family| family.members.iter().map(move |member| (family, member)));
    let mut members: Vec<_> = all.filter(|(_, member)| member.side(state) == Some(side)).collect();
    members.sort_by_key(|(_, member)| member.line);
    members
}
