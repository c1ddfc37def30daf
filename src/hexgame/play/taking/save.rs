//! Takes a save as the move: sets the clock by it, makes up for any missing moves, and has it compared.

use chrono::NaiveDateTime;

use crate::hexgame::model::{GameState, SaveHeading, Trust};
use crate::hexgame::play::judging::{Enemies, Judging};
use crate::hexgame::play::saves::{self, HeadingCheck, Save, Start};
use crate::hexgame::play::{Battle, Extent, Judgement, PassedOn, RuleId, Ruling, Topic, comparing, lookout};
use crate::hexgame::rules::Message;
use crate::hexgame::wds::heading_of;
use crate::input::Contents;
use crate::ruling::{Evidence, Level};

/// The id of the query on a save whose earlier position is not the one that was sent. It belongs to no book.
const START_DIFFERS: &str = "save-start-differs";

/// The id of the gap for a part of a save that was not judged. It belongs to no book.
const LEFT_OUT: &str = "save";

const AFTER_GAP: &str =
    "Moves before this save are missing or went unread. Nobody is blamed for what changed in them.";

/// Also returns when the next turn starts, if the save says.
pub fn take_save(
    battle: &mut Battle,
    save: Save,
    passed_on: PassedOn,
    enemies: Enemies,
) -> (Judgement, Option<NaiveDateTime>) {
    let sender = battle.state.in_hand.sender();
    let held_by_enemy: Vec<_> = battle.state.holdings.held_against(sender).collect();
    save.update(&mut battle.state);
    let Save { timing, mut families, start, left_out, .. } = save;
    let time_read = battle.read_time(&timing);
    saves::withdraw(&battle.scenario, &mut battle.state, &mut families, timing.time);
    let are_moves_missing = battle.state.trust == [Trust::Lost; 2];
    let follows_a_gap = battle.is_position_in_doubt();
    let start_query = if follows_a_gap { None } else { compare_start(&mut battle.state, start) };
    if battle.state.trust[sender.enemy()] == Trust::Lost {
        saves::catch_up(&mut battle.state, &mut families, sender.enemy());
        battle.state.trust[sender.enemy()] = Trust::Reported;
        lookout::survey(&battle.scenario, &mut battle.state);
        battle.freeze_lines_again();
    }

    let judging =
        Judging::new(&battle.scenario, &battle.book, &mut battle.state, Evidence::Position, enemies);
    let mut judgement = comparing::compare(judging, &families, &held_by_enemy, follows_a_gap);
    battle.state.trust[sender] = match passed_on {
        // The opponent's game may open the other of the save's two positions.
        PassedOn::Judged if start_query.is_some() => Trust::NotPassedOn,
        PassedOn::Judged if timing.is_handed_over => Trust::Exact,
        PassedOn::Judged => Trust::Reported,
        PassedOn::Other | PassedOn::Nothing => Trust::NotPassedOn,
    };
    judgement.rulings.extend(start_query);
    judgement.remarks = [timing.remarks, time_read.remarks].concat();
    if are_moves_missing {
        judgement.remarks.push(AFTER_GAP.into());
    }
    judgement.settled = time_read.settled;
    for reason in left_out {
        judgement.add_gap(RuleId::Own(LEFT_OUT), Extent::Part, reason);
    }
    (judgement, time_read.next_turn)
}

/// Takes in what a save's earlier position shows. Returns a query if the sender should have begun elsewhere.
fn compare_start(state: &mut GameState, start: Start) -> Option<Ruling> {
    let trust = &mut state.trust[state.in_hand.sender().enemy()];
    if start == Start::Matches {
        *trust = Trust::Exact;
    }
    if start != Start::Differs || *trust != Trust::Exact {
        return None;
    }
    let message = "The earlier position in this save is not the one that the arbiter holds. Did its sender \
    begin from the file that he was sent?";
    Some(Ruling::plain(RuleId::Own(START_DIFFERS), Topic::Game, Level::Query, Message::new(message)))
}

// For a run of saves, as in Try it, where nothing says who sent each one or in what order.
impl Battle {
    /// The place of the next save, among headings that are in order of their turns and times.
    pub fn likeliest_next(&self, headings: &[SaveHeading]) -> usize {
        let same_turn = headings.iter().take_while(|heading| heading.when() == headings[0].when());
        let nearest =
            same_turn.enumerate().min_by_key(|(_, heading)| HeadingCheck::new(self, heading).remoteness());
        nearest.map_or(0, |(place, _)| place)
    }

    /// Goes on to the move that this save is of, if the saves before it are missing.
    pub fn skip_missing_moves(&mut self, contents: &Contents) {
        if self.to_play().is_none() {
            return;
        }
        let Some(heading) = heading_of(contents) else { return };
        if let Some(next) = HeadingCheck::new(self, &heading).move_after_gap() {
            self.state.in_hand = next;
            self.state.lose_track();
        }
    }
}
