//! The game's own save as a turn.

mod captures;
mod choosing;
mod identity;
mod matching;
pub mod misreading;
mod timing;

use chrono::NaiveDateTime;

pub use self::matching::{Family, Member};
pub use self::timing::{Shown, Timing};
use super::{Battle, Heading, Rejection};
use crate::geometry::Hex;
use crate::hexgame::model::{
    Assumption, GameState, Part, Presence, Rest, SaveFile, SaveHeader, Scenario, Unit, UnitKey,
};
use crate::hexgame::wds::{heading_of, read_snapshots};
use crate::input::{Contents, Kind, Refusal};
use crate::ruling::Side;

const INSISTED: &str =
    "This save's heading has its sender still to move. He has sent it as his whole move all the same.";

/// A save that has been read, and found to be of this battle and this turn.
pub struct Save {
    pub timing: Timing,
    pub families: Vec<Family>,
    pub start: Start,
    /// What part of the file was not understood, so that it is not called passed. Both sides read these.
    pub left_out: Vec<&'static str>,
    is_undated: bool,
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
    /// The arbiter took the wrong part of the last save, so it holds the position of a move earlier.
    Lost,
}

impl Save {
    pub fn read(battle: &Battle, contents: &Contents, heading: Heading) -> Result<Self, Rejection> {
        // Another game's save is refused even if the rest of it is beyond the reader.
        heading_of(contents)
            .map(|read| Shown::by(battle, &read).timing(&contents.name, heading))
            .transpose()?;
        let file = read_snapshots(&contents.name, &contents.bytes).map_err(Rejection::Unreadable)?;
        let is_unended = heading == Heading::Decides && is_surely_unended(battle, &file);
        let mut save = match Self::of(battle, file, contents.kind, heading) {
            Err(Rejection::Unreadable(_)) if is_unended => return Err(Rejection::Unended),
            save => save?,
        };
        if save.timing.is_unended && heading == Heading::Decides {
            return Err(Rejection::Unended);
        }
        if heading != Heading::Ignored
            && !save.timing.follows_a_gap
            && misreading::has_wrong_army_moved(&battle.state, &save.families)
        {
            return Err(Rejection::Unreadable(Refusal::of(&contents.name, "", misreading::WRONG_ARMY_MOVED)));
        }
        let is_insisted_on = save.timing.is_unended && heading == Heading::Overruled;
        save.timing.remarks.extend(is_insisted_on.then(|| INSISTED.into()));
        Ok(save)
    }

    fn of(battle: &Battle, file: SaveFile, kind: Kind, heading: Heading) -> Result<Self, Rejection> {
        let choosing::Chosen { position: snapshot, start, is_undated, mut left_out } =
            choosing::choose(battle, file, kind, heading).map_err(Rejection::Unreadable)?;
        let mut timing = Shown::by(battle, &snapshot.heading).timing(&snapshot.file, heading)?;
        timing.is_unended &= !is_undated;
        timing.follows_a_gap |= start == Start::Lost;
        identity::check_files(battle, &snapshot)?;
        let matching = matching::match_counters(battle, &snapshot).map_err(Rejection::Unreadable)?;
        let strangers = "The save has counters that the scenario does not, and they were left out.";
        left_out.extend(matching.has_strangers.then_some(strangers));
        let header = snapshot.constants;
        timing.remarks.extend(identity::header_change(battle, &header));
        let held = |(at, side): &(Hex, &str)| Some((*at, Side::named(side, &battle.scenario.sides)?));
        let objectives = snapshot.objectives.iter().filter_map(held).collect();
        Ok(Self { timing, families: matching.families, start, left_out, is_undated, header, objectives })
    }

    /// Takes in what the header says of the game, before the move is judged.
    pub fn update(&self, state: &mut GameState) {
        state.save_header = Some(self.header.clone());
        state.holdings.take_from_save(&self.objectives);
        state.has_later_part_undated |= self.is_undated;
        state.in_hand = self.timing.played;
        if self.timing.follows_a_gap {
            state.lose_track();
        }
        if self.timing.settles_order {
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

/// For a save that cannot be judged: whether its turn is unended whichever part is the later.
fn is_surely_unended(battle: &Battle, file: &SaveFile) -> bool {
    let says_so =
        |part: &Part| part.heading.as_ref().is_some_and(|heading| Shown::by(battle, heading).is_unended());
    match &file.rest {
        Rest::Absent | Rest::Replay => says_so(&file.first),
        Rest::Position(second) => says_so(&file.first) && says_so(second),
        Rest::Undated(_) => false,
    }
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

/// Takes off the map the units that the players' game has withdrawn on schedule, and blames nobody.
pub fn withdraw(scenario: &Scenario, state: &mut GameState, families: &mut Vec<Family>, time: NaiveDateTime) {
    let is_due = |member: &Member| {
        member.was.is_some_and(|key| is_due_to_withdraw(scenario, &state.position[key], time))
    };
    let is_gone = |family: &mut Family| {
        family.members.iter().all(|member| member.now.is_none()) && family.members.iter().any(is_due)
    };
    let gone: Vec<_> = families.extract_if(.., is_gone).flat_map(|family| family.members).collect();
    for key in gone.into_iter().filter_map(|member| member.was) {
        let side = state.position[key].side;
        state.position.remove(key);
        state.position.edit(key).memory.has_exited = true;
        state.knowledge[side.enemy()].lose_sight_of(key);
    }
}

fn is_due_to_withdraw(scenario: &Scenario, unit: &Unit, time: NaiveDateTime) -> bool {
    scenario.first_withdrawals[unit.side].get(&unit.id).is_some_and(|from| *from <= time)
}
