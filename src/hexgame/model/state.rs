//! The state of a game in progress.

use chrono::NaiveDateTime;
use serde::{Deserialize, Serialize};

use super::{
    Agreed, Arm, Assumption, FlagTable, Holdings, Hours, Knowledge, Light, Move, Night, Outlook, PlayedBy,
    Position, SaveHeader, Scenario, Unit, Visibility,
};
use crate::geometry::Hex;
use crate::ruling::Side;

/// Everything that changes as a game is played. Replaying its files rebuilds it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GameState {
    /// The move that is to be played next. Once the game is over, it is past the last turn.
    pub in_hand: Move,
    /// When the turn in hand starts.
    pub time: NaiveDateTime,
    pub hours: Hours,
    /// The last turn whose time a save has shown, with that time. At first it is the scenario's.
    pub last_time_seen: (u32, NaiveDateTime),
    /// How many parts of moves stand, judged or not.
    pub parts: u32,
    pub position: Position,
    pub knowledge: [Knowledge; 2],
    pub night: Option<Night>,
    pub holdings: Holdings,
    /// For each side, the guessed values that it has confirmed. Once both have, a value is no longer a guess.
    pub confirmed: [Vec<Assumption>; 2],
    /// Every hex that the phasing side has looked from in its half of this turn.
    pub posts: Vec<Hex>,
    /// For each side, the victory points that it has forfeited.
    pub penalties: [u64; 2],
    /// The rule that has ended the game, and the sides that met its condition.
    pub ended_by: Option<(String, Vec<Side>)>,
    /// For each side, how well its last move is known.
    #[serde(default)]
    pub trust: [Trust; 2],
    /// The turn's number is a guess. An unread file may have been a whole turn or one phase, so only the next judged
    /// file can say which turn it is.
    pub is_count_guessed: bool,
    /// An earlier part of the move in hand passed on a save that was not read.
    pub has_unread_save: bool,
    pub agreed: Agreed,
    /// For each side, whether it played its last judged move by orders alone.
    pub sent_orders: [bool; 2],
    /// A save has shown that this game writes the position after the move as bare counters, in its second part.
    pub has_later_part_undated: bool,
    /// The header of the last save that was judged.
    pub save_header: Option<SaveHeader>,
    /// The breaches in an imported scenario's opening position have been found.
    #[serde(default)]
    pub is_set_up_noted: bool,
    /// For each side, the rules that its last move left unchecked for no usual reason.
    #[serde(default)]
    pub unchecked: [Vec<String>; 2],
}

/// How far the position here can be taken for the one in the players' game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trust {
    /// It is the scenario, or a save made once the move was over.
    Exact,
    /// The move was typed, or saved while its player could still go on.
    #[default]
    Reported,
    /// The opponent played on from another file than the one that was judged.
    NotPassedOn,
    /// A move went unread, and no save has shown the position since.
    Lost,
}

impl GameState {
    /// The armies as deployed, before anyone has looked around.
    pub fn deploy(scenario: &Scenario) -> Self {
        let mut position = Position::default();
        for unit in &scenario.units {
            let key = position.enlist(unit.clone());
            position.place(key, unit.at);
        }
        for unit in scenario.reinforcements.iter().flat_map(|group| &group.units) {
            position.enlist(unit.clone());
        }
        Self {
            in_hand: Move::opening(scenario),
            time: scenario.clock.start,
            hours: Hours::of(scenario),
            last_time_seen: (scenario.clock.first_turn, scenario.clock.start),
            parts: 0,
            position,
            knowledge: Default::default(),
            night: None,
            holdings: Holdings::at_start(scenario),
            confirmed: Default::default(),
            posts: Vec::new(),
            penalties: [0; 2],
            ended_by: None,
            trust: [Trust::Exact; 2],
            is_count_guessed: false,
            has_unread_save: false,
            agreed: Agreed::default(),
            sent_orders: [false; 2],
            has_later_part_undated: false,
            save_header: None,
            is_set_up_noted: false,
            unchecked: Default::default(),
        }
    }

    /// What each bit of a counter's flags means: the scenario's table, with the meanings agreed since.
    pub fn flags(&self, scenario: &Scenario) -> FlagTable {
        let mut table = scenario.flags.clone();
        table.0.extend(&self.agreed.flags);
        table
    }

    /// Whether each side is told only of enemies that it sees beyond doubt, and only what its game shows.
    pub fn has_narrow_view(&self, scenario: &Scenario) -> bool {
        scenario.source.is_some() && scenario.fog && !self.agreed.full_view
    }

    /// The sight by which the sides know each other's units in the turn in hand.
    pub fn visibility(&self, scenario: &Scenario) -> Visibility {
        if self.has_narrow_view(scenario) {
            self.sure_visibility(scenario)
        } else {
            self.widest_visibility(scenario)
        }
    }

    pub fn sure_visibility(&self, scenario: &Scenario) -> Visibility {
        scenario.sure_visibility(self.time, self.outlook(scenario).darkest())
    }

    pub fn widest_visibility(&self, scenario: &Scenario) -> Visibility {
        scenario.widest_visibility(self.time, self.light())
    }

    /// The likeliest light of the turn in hand.
    pub fn light(&self) -> Light {
        self.hours.light_at(self.time)
    }

    pub fn outlook(&self, scenario: &Scenario) -> Outlook {
        self.outlook_at(scenario, self.time)
    }

    pub fn outlook_at(&self, scenario: &Scenario, time: NaiveDateTime) -> Outlook {
        if self.is_played_in_own_game(scenario) {
            self.hours.outlook(time)
        } else {
            Outlook::certain(self.hours.light_at(time))
        }
    }

    /// Whether the players' game keeps the clock. With orders, the arbiter does.
    pub fn is_played_in_own_game(&self, scenario: &Scenario) -> bool {
        let is_by_orders = match self.agreed.played_by {
            Some(way) => way == PlayedBy::Orders,
            None => self.sent_orders == [true; 2],
        };
        scenario.source.is_some() && !is_by_orders
    }

    /// Whether the time of the turn in hand was read, and not reckoned.
    pub fn is_time_seen(&self) -> bool {
        self.last_time_seen.0 == self.in_hand.turn
    }

    /// `None` once the game is over.
    pub fn to_play(&self, scenario: &Scenario) -> Option<Move> {
        let is_past_last_turn = self.in_hand.turn > scenario.clock.last_turn() && !self.is_count_guessed;
        if is_past_last_turn || self.ended_by.is_some() {
            return None;
        }
        Some(self.in_hand)
    }

    /// Both sides have played moves that the arbiter never had.
    pub fn lose_track(&mut self) {
        self.trust = [Trust::Lost; 2];
        self.is_count_guessed = true;
        // Lines that froze before the gap still hold, unless night may have fallen only within it.
        let lights = self.hours.outlook(self.last_time_seen.1).expected;
        let was_surely_night = lights.is_one() && lights.night;
        if !was_surely_night {
            self.night = None;
        }
    }

    /// The most movement points that an arm may have. While they are a guess, the sources give a range.
    pub fn most_allowance(&self, scenario: &Scenario, arm: Arm) -> u32 {
        const MOUNTED: std::ops::RangeInclusive<u32> = 12..=14;
        let allowance = scenario.parameters.allowance(arm);
        let is_open = matches!(arm, Arm::Cavalry | Arm::Leader) && MOUNTED.contains(&allowance);
        if is_open && self.is_guess(scenario, Assumption::Movement, &[]) { *MOUNTED.end() } else { allowance }
    }

    /// Whether a value was guessed, for the scenario or one of these units, and is unconfirmed.
    pub fn is_guess(&self, scenario: &Scenario, value: Assumption, units: &[&Unit]) -> bool {
        let guessed =
            scenario.assumed.contains(&value) || units.iter().any(|unit| unit.assumed.contains(&value));
        guessed && !self.confirmed.iter().all(|values| values.contains(&value))
    }
}
