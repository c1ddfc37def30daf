use chrono::NaiveDateTime;
use serde::{Deserialize, Serialize};

use super::{Assumption, Knowledge, Move, Night, Position, Scenario, Unit};

/// Everything that changes as a game is played. Replaying its files rebuilds it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GameState {
    /// Past the last turn once the game is over.
    pub in_hand: Move,
    /// When the turn in hand starts.
    pub time: NaiveDateTime,
    pub position: Position,
    pub knowledge: [Knowledge; 2],
    pub night: Option<Night>,
    pub confirmed: [Vec<Assumption>; 2],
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
            in_hand: Move::FIRST,
            time: scenario.clock.start,
            position,
            knowledge: Default::default(),
            night: None,
            confirmed: Default::default(),
        }
    }

    pub fn to_play(&self, scenario: &Scenario) -> Option<Move> {
        (self.in_hand.turn <= scenario.clock.turns).then_some(self.in_hand)
    }

    /// Whether a value was guessed, for the scenario or one of these units, and is unconfirmed.
    pub fn is_guess(&self, scenario: &Scenario, value: Assumption, units: &[&Unit]) -> bool {
        let guessed =
            scenario.assumed.contains(&value) || units.iter().any(|unit| unit.assumed.contains(&value));
        guessed && !self.confirmed.iter().all(|values| values.contains(&value))
    }
}
