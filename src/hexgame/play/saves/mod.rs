//! The game's own save as a turn.

mod captures;
mod choosing;
mod identity;
mod matching;

pub use self::identity::{Timing, check_heading};
pub use self::matching::{Family, Member};
use super::{Battle, Rejection};
use crate::geometry::Hex;
use crate::hexgame::model::{Assumption, GameState, Presence, SaveHeader, UnitKey};
use crate::hexgame::wds::{heading_of, read_snapshots};
use crate::input::Contents;
use crate::ruling::Side;

/// A save that has been read, and found to be of this battle and this turn.
pub struct Save {
    pub timing: Timing,
    pub families: Vec<Family>,
    pub start: Start,
    /// What part of the file was not understood, so that it is not called passed. Both sides read these.
    pub left_out: Vec<&'static str>,
    header: SaveHeader,
    objectives: Vec<(Hex, Side)>,
}

/// What the earlier of a save's two positions shows of where its sender began.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// The save holds only one, or the other cannot be compared.
    Unknown,
    /// It is the position that the arbiter holds.
    Matches,
    Differs,
}

impl Save {
    pub fn read(battle: &Battle, contents: &Contents) -> Result<Self, Rejection> {
        // Another game's save is refused even if the rest of it is beyond the reader.
        heading_of(contents).map(|heading| check_heading(battle, &contents.name, &heading)).transpose()?;
        let file = read_snapshots(&contents.name, &contents.bytes).map_err(Rejection::Unreadable)?;
        let choosing::Chosen { position: snapshot, start, mut left_out } =
            choosing::choose(battle, file, contents.kind).map_err(Rejection::Unreadable)?;
        let mut timing = check_heading(battle, &snapshot.file, &snapshot.heading)?;
        identity::check_files(battle, &snapshot)?;
        let matching = matching::match_counters(battle, &snapshot).map_err(Rejection::Unreadable)?;
        let strangers = "The save has counters that the scenario does not, and they were left out.";
        left_out.extend(matching.has_strangers.then_some(strangers));
        let header = snapshot.constants;
        timing.remarks.extend(identity::header_change(battle, &header));
        let held = |(at, side): &(Hex, &str)| Some((*at, Side::named(side, &battle.scenario.sides)?));
        let objectives = snapshot.objectives.iter().filter_map(held).collect();
        Ok(Self { timing, families: matching.families, start, left_out, header, objectives })
    }

    /// Takes in what the header says of the game, before the move is judged.
    pub fn update(&self, state: &mut GameState) {
        state.save_header = Some(self.header.clone());
        state.holdings.take_from_save(&self.objectives);
        if let Some(side) = self.timing.turn_opener {
            state.in_hand.turn_opener = side;
            // The order is settled, so that no later save can shift the clock by changing it again.
            for confirmed in &mut state.confirmed {
                confirmed.retain(|value| *value != Assumption::TurnOrder);
                confirmed.push(Assumption::TurnOrder);
            }
        }
    }

    /// Leaves out all that befell enemies whom the sender did not have in view. In the narrow view it leaves out
    /// the rest of them too, since trying saves would find out their exact strengths.
    pub fn keep_known(&mut self, state: &GameState, is_narrow: bool) {
        let sender = state.in_hand.sender();
        for family in &mut self.families {
            family.members.retain(|member| {
                let is_in_view = member.was.is_some_and(|key| state.knowledge[sender].in_view(key).is_some());
                member.side(state) == Some(sender) || is_in_view && !is_narrow
            });
        }
    }
}

impl Member {
    pub fn side(&self, state: &GameState) -> Option<Side> {
        self.now.as_ref().map(|unit| unit.side).or(self.was.map(|key| state.position[key].side))
    }

    /// Makes the position agree with the save, and returns the unit's key.
    pub fn adopt(&self, state: &mut GameState) -> Option<UnitKey> {
        let position = &mut state.position;
        let Some(unit) = self.now.clone() else {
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
        counter.unit = unit;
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

/// For a side whose last move went unread: takes its army from the save, and blames nobody.
pub fn catch_up(state: &mut GameState, families: &mut [Family], side: Side) {
    for (_, member) in members_of(families, side, state) {
        let key = member.adopt(state);
        if let Some(key) = key.filter(|_| member.now.is_none()) {
            state.knowledge[side.enemy()].lose_sight_of(key);
        }
    }
    families.iter_mut().for_each(|family| family.members.retain(|member| member.side(state) != Some(side)));
}
