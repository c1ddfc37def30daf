//! Reads the game's own save as a move. `play::comparing` then judges it.
//!
//! A save is **refused** if it is of another battle or turn (`timing.rs`, `identity.rs`). It is called **unreadable**,
//! and may go in custody, if it is not clear which of its positions is the move (`choosing.rs`), its counters do not
//! match the position (`matching.rs`), or it seems to have been misread (`misreading.rs`).

mod captures;
mod choosing;
mod family;
mod identity;
mod kin;
mod matching;
pub mod misreading;
mod timing;
mod withdrawals;

pub use self::choosing::Start;
pub use self::family::{Family, Member, members_of};
pub use self::timing::{HeadingCheck, Timing};
pub use self::withdrawals::withdraw;
use super::{Battle, Heading, Rejection};
use crate::geometry::Hex;
use crate::hexgame::model::{Assumption, GameState, Rest, SaveFile, SaveHeader, SaveHeading, SavePart};
use crate::hexgame::wds::read_snapshots;
use crate::input::{Contents, Kind, Refusal};
use crate::ruling::Side;

const INSISTED: &str =
    "This save's heading has its sender still to move. He has sent it as his whole move all the same.";

const STRANGERS: &str = "The save has counters that the scenario does not, and they were left out.";

/// A save that has been read, and found to be of this battle and this turn.
pub struct Save {
    pub timing: Timing,
    pub families: Vec<Family>,
    pub start: Start,
    /// The parts of the file that were not understood, so that they are not called passed. Both sides read these.
    pub left_out: Vec<&'static str>,
    is_undated: bool,
    header: SaveHeader,
    objectives: Vec<(Hex, Side)>,
}

impl Save {
    pub fn read(battle: &Battle, contents: &Contents, heading: Heading) -> Result<Self, Rejection> {
        let file = read_snapshots(&contents.name, &contents.bytes).map_err(Rejection::Unreadable)?;
        // Another game's save is refused, even if the rest of it cannot be read.
        if contents.kind.is_save()
            && let Some(latest) = latest_heading(&file)
        {
            HeadingCheck::new(battle, latest).check_battle_and_turn(&contents.name, heading)?;
        }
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
        if save.timing.is_unended && heading == Heading::Overruled {
            save.timing.remarks.push(INSISTED.into());
        }
        Ok(save)
    }

    fn of(battle: &Battle, file: SaveFile, kind: Kind, heading: Heading) -> Result<Self, Rejection> {
        let choosing::Chosen { position: snapshot, start, is_undated, mut left_out } =
            choosing::choose(battle, file, kind, heading).map_err(Rejection::Unreadable)?;
        let mut timing = HeadingCheck::new(battle, &snapshot.heading).timing(&snapshot.file, heading)?;
        // The heading that an undated position has borrowed cannot say whether its turn was ended.
        timing.is_unended &= !is_undated;
        timing.follows_a_gap |= start == Start::Lost;
        identity::check_files(battle, &snapshot)?;
        let matching = matching::match_counters(battle, &snapshot).map_err(Rejection::Unreadable)?;
        if matching.has_strangers {
            left_out.push(STRANGERS);
        }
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

    /// For a check before signing. Leaves out all that befell enemies whom the sender did not have in view. In the
    /// narrow view it leaves out the other enemies too, since trying saves would find out their exact strengths.
    pub fn keep_known(&mut self, state: &GameState, is_narrow: bool) {
        let sender = state.in_hand.sender();
        for family in &mut self.families {
            family.members.retain(|member| {
                let is_in_view = member.was.is_some_and(|key| state.knowledge[sender].in_view(key).is_some());
                member.side(state) == Some(sender) || (is_in_view && !is_narrow)
            });
        }
    }
}

/// The later of a file's headings, or the first if they show the same turn and time.
fn latest_heading(file: &SaveFile) -> Option<&SaveHeading> {
    let second = match &file.rest {
        Rest::Position(second) => second.heading.as_ref(),
        Rest::Absent | Rest::Replay | Rest::Undated(_) => None,
    };
    second.into_iter().chain(&file.first.heading).max_by_key(|heading| heading.when())
}

/// For a save that cannot be judged: whether its turn is unended whichever part is the later.
fn is_surely_unended(battle: &Battle, file: &SaveFile) -> bool {
    let says_so = |part: &SavePart| {
        part.heading.as_ref().is_some_and(|heading| HeadingCheck::new(battle, heading).is_unended())
    };
    match &file.rest {
        Rest::Absent | Rest::Replay => says_so(&file.first),
        Rest::Position(second) => says_so(&file.first) && says_so(second),
        Rest::Undated(_) => false,
    }
}

/// For a side whose last move went unread: takes its army from the save, and blames nobody.
pub fn catch_up(state: &mut GameState, families: &mut [Family], side: Side) {
    for (_, member) in members_of(families, side, state) {
        if let Some(key) = member.adopt(state)
            && member.now.is_none()
        {
            state.knowledge[side.enemy()].lose_sight_of(key);
        }
    }
    for family in families {
        family.members.retain(|member| member.side(state) != Some(side));
    }
}
