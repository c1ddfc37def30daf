//! Which move a save is of, by its heading. The file decides, and the arbiter's own count gives way.

use chrono::{NaiveDateTime, TimeDelta};

use crate::hexgame::model::{Assumption, Move, Phase, Play, SaveHeading};
use crate::hexgame::play::{Battle, Heading};
use crate::input::{Refusal, same_words};
use crate::ruling::{Side, time_in_words};

/// The longest that a turn is known to last, so the most by which a wrong guess at its length can be out.
const DRIFT: TimeDelta = TimeDelta::hours(4);

/// The numbers that a heading gives the phases.
const MOVEMENT: u32 = 0;
const DEFENSIVE_FIRE: u32 = 1;

/// What a save's heading says of the move.
pub struct Timing {
    pub played: Move,
    /// It was saved once the move was over.
    pub is_handed_over: bool,
    /// Its sender is still to move.
    pub is_unended: bool,
    /// Moves were played between the one in hand and this.
    pub follows_a_gap: bool,
    pub time: NaiveDateTime,
    /// That time is the next turn's, and not that of the move's own.
    pub is_of_next_turn: bool,
    /// Which side opens each turn was a guess, and now is not.
    pub settles_order: bool,
    pub remarks: Vec<String>,
}

/// A save's heading, compared with the move in hand.
#[derive(Clone, Copy)]
pub struct HeadingCheck<'a> {
    battle: &'a Battle,
    heading: &'a SaveHeading,
    /// In the arbiter's count, which begins at 1 in a scenario whose clock names no first turn.
    turn: u32,
    /// `None` if the scenario's sides are not named as an import names them.
    pub to_move: Option<Side>,
}

impl<'a> HeadingCheck<'a> {
    pub fn new(battle: &'a Battle, heading: &'a SaveHeading) -> Self {
        let scenario = &battle.scenario;
        let turn = scenario.own_count(heading.turn);
        Self { battle, heading, turn, to_move: Side::named(heading.side_to_move, &scenario.sides) }
    }

    fn in_hand(self) -> Move {
        self.battle.state.in_hand
    }

    fn is_count_guessed(self) -> bool {
        self.battle.state.is_count_guessed
    }

    /// Whether the save was made once the move in hand was over.
    pub fn is_handed_over(self) -> bool {
        self.turn > self.in_hand().turn || self.to_move == Some(self.in_hand().sender().enemy())
    }

    pub fn is_unended(self) -> bool {
        self.move_shown().is_none()
    }

    fn is_order_guessed(self) -> bool {
        self.battle.state.is_guess(&self.battle.scenario, Assumption::TurnOrder, &[])
    }

    /// A key to sort one turn's saves by. It is least for the save that ends the move in hand, which has the other side
    /// to move, in the next phase. Of a later turn's saves, it is least for the one with which that turn begins.
    pub fn remoteness(self) -> (bool, bool) {
        if self.turn > self.in_hand().turn && !self.is_order_guessed() {
            return (self.to_move != Some(self.in_hand().turn_opener), self.heading.phase != MOVEMENT);
        }
        let next_phase = match self.in_hand().first_phase {
            Phase::Movement => DEFENSIVE_FIRE,
            Phase::DefensiveFire => DEFENSIVE_FIRE + 1,
            _ => MOVEMENT,
        };
        (self.to_move == Some(self.in_hand().sender()), self.heading.phase != next_phase)
    }

    /// In a run of saves that has some missing before this one: a move of the side that sent it.
    pub fn move_after_gap(self) -> Option<Move> {
        let in_hand = self.in_hand();
        let is_other_sides = self.to_move == Some(in_hand.sender()) && self.heading.phase == MOVEMENT;
        let other_sides = Move { phasing: in_hand.sender().enemy(), first_phase: Phase::Movement, ..in_hand };
        match self.turn.saturating_sub(in_hand.turn) {
            0 => None,
            _ if is_other_sides => Some(other_sides),
            1 => None,
            _ => Some(in_hand),
        }
    }

    /// Refuses another battle's file, or another turn's.
    pub fn timing(self, file: &str, heading: Heading) -> Result<Timing, Refusal> {
        self.check_battle_and_turn(file, heading)?;
        let in_hand = self.in_hand();
        let shown = if heading == Heading::Ignored { None } else { self.move_shown() };
        let mut played = shown.unwrap_or(in_hand);
        let mut remarks = Vec::new();

        let settles_order = self.settles_order(played, heading);
        if settles_order && self.turn > in_hand.turn {
            played.turn_opener = played.phasing.enemy();
            remarks.push(format!(
                "This save ends turn {}, so {} opens each turn. The import had guessed otherwise.",
                self.heading.turn.saturating_sub(1),
                self.battle.scenario.sides[played.turn_opener]
            ));
        }

        // The save of a move that ends a turn is already headed with the next.
        let ends_turn = played.next().turn > played.turn;
        let own_turn = self.turn.saturating_sub(u32::from(ends_turn));
        if heading != Heading::Ignored {
            if self.is_count_guessed() {
                played.turn = own_turn.max(self.battle.state.last_time_seen.0);
            } else if own_turn > in_hand.turn && self.heading.time > self.battle.state.time {
                played.turn = own_turn;
            }
        }
        let follows_a_gap = played.turn != in_hand.turn;
        if !follows_a_gap && own_turn > in_hand.turn {
            let saved = self.heading.turn;
            remarks
                .push(format!("The file's heading is already at turn {saved}, though the last is not over."));
        } else if self.heading.turn != self.turn {
            let turn = self.battle.scenario.games_count(played.turn);
            remarks.push(format!("In the game's own count this is turn {turn}."));
        }
        let shows_a_hand_over = shown.is_some() && self.to_move.is_some();
        Ok(Timing {
            played,
            is_handed_over: shows_a_hand_over || self.is_handed_over(),
            is_unended: shown.is_none(),
            follows_a_gap,
            time: self.heading.time,
            is_of_next_turn: self.turn > played.turn,
            settles_order,
            remarks,
        })
    }

    /// Whether this save shows which side opens each turn, where the import had to guess. The save that ends the
    /// supposed opener's move does: if the guess was wrong, it is already in the next turn.
    fn settles_order(self, played: Move, heading: Heading) -> bool {
        let ends_openers_move = played.next().phasing != played.phasing
            && played.phasing == played.turn_opener
            && self.to_move == Some(played.sender().enemy());
        let follows_on = !self.is_count_guessed() && self.turn <= self.in_hand().turn + 1;
        ends_openers_move && self.is_order_guessed() && (follows_on || heading == Heading::Ignored)
    }

    /// The move that the save ends, given the turn number of the move in hand. `None` if its sender is still to move.
    ///
    /// Nobody knows which side a heading names during defensive fire, so the phase counts for more.
    fn move_shown(self) -> Option<Move> {
        let in_hand = self.in_hand();
        let sender = in_hand.sender();
        let Some(to_move) = self.to_move else { return Some(in_hand) };
        let is_sure = !self.is_count_guessed() && self.battle.state.parts > 0;
        let is_surely_at = |phase| is_sure && in_hand.first_phase == phase;
        let by_phases = |phasing, first_phase| Move { phasing, first_phase, play: Play::Phases, ..in_hand };
        let ends_turn = self.turn > in_hand.turn && sender != in_hand.turn_opener && is_sure;
        match self.heading.phase {
            DEFENSIVE_FIRE if is_surely_at(Phase::DefensiveFire) && self.turn == in_hand.turn => None,
            DEFENSIVE_FIRE => Some(by_phases(sender, Phase::Movement)),
            MOVEMENT if to_move == sender && !ends_turn => None,
            MOVEMENT if is_surely_at(Phase::OffensiveFire) => Some(in_hand),
            MOVEMENT => Some(Move { play: Play::Turns, ..by_phases(sender, Phase::Movement) }),
            _ if to_move == sender => None,
            // Another title may number its phases otherwise.
            _ if is_surely_at(Phase::Movement) => Some(by_phases(sender, Phase::Movement)),
            _ => Some(by_phases(sender.enemy(), Phase::DefensiveFire)),
        }
    }

    /// Refuses another battle's file, or another turn's.
    pub fn check_battle_and_turn(self, file: &str, heading: Heading) -> Result<(), Refusal> {
        self.check_title_and_clock(heading).map_err(|cause| Refusal::of(file, "", cause))
    }

    fn check_title_and_clock(self, heading: Heading) -> Result<(), String> {
        let Battle { scenario, state, .. } = self.battle;
        let title = scenario.source.as_ref().map_or(&scenario.title, |source| &source.title);
        if !same_words(title, &self.heading.title) {
            return Err(format!(
                "this is another game's file: it is of \"{}\", and this game is \"{title:.200}\"",
                self.heading.title
            ));
        }
        let saved = self.heading.turn;
        let earliest = if self.is_count_guessed() { state.last_time_seen.0 } else { state.in_hand.turn };
        let turn = scenario.games_count(state.in_hand.turn);
        if self.turn < earliest {
            return Err(format!(
                "this is an earlier turn's file: it was saved in turn {saved}, and the game is at turn {turn}"
            ));
        }
        if self.is_count_guessed() || heading != Heading::Decides {
            return Ok(());
        }
        if self.turn > state.in_hand.turn + 1 {
            return Err(format!(
                "this file was saved in turn {saved}, but the game is only at turn {turn}; if you have played the \
                 turns between without the arbiter, send it again for custody"
            ));
        }
        let expected =
            if self.turn > state.in_hand.turn { state.hours.after(state.time) } else { state.time };
        // A time that was only reckoned may be far out, and is no reason to refuse.
        if (self.heading.time - expected).abs() > DRIFT && state.is_time_seen() {
            return Err(format!(
                "this file is not of this turn: its clock reads {} for turn {saved}, and the arbiter's {}",
                time_in_words(self.heading.time),
                time_in_words(expected)
            ));
        }
        Ok(())
    }
}
