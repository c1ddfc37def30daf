//! A game's result.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::input::capital;
use crate::rulebook::Outcome;

/// Who won, and by how much.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct GameResult {
    /// Absent for a draw or an unfinished game, and when both sides forfeit.
    pub winner: Option<String>,
    pub level: Victory,
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
    ToSchema
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Victory {
    Draw,
    Minor,
    Major,
    Forfeit,
    /// It was stopped with no winner, as when a tournament's round runs out of time.
    Unfinished,
}

impl GameResult {
    /// What a rule that ends the game gives, when the armies of `met_by` meet it. If both do, it is a draw.
    pub fn by_rule(outcome: Outcome, met_by: &[String], sides: &[String; 2]) -> Self {
        let draw = Self { winner: None, level: Victory::Draw };
        if met_by.len() != 1 {
            return draw;
        }
        let has_met = sides.iter().find(|side| met_by.contains(side)).cloned();
        let other = sides.iter().find(|side| !met_by.contains(side)).cloned();
        match outcome {
            Outcome::MajorVictory => Self { winner: has_met, level: Victory::Major },
            Outcome::MinorVictory => Self { winner: has_met, level: Victory::Minor },
            Outcome::Draw => draw,
            Outcome::MinorDefeat => Self { winner: other, level: Victory::Minor },
            Outcome::MajorDefeat => Self { winner: other, level: Victory::Major },
        }
    }
}

impl std::fmt::Display for GameResult {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (&self.winner, self.level) {
            (None, Victory::Forfeit) => f.write_str("a forfeit by both sides"),
            (None, Victory::Unfinished) => f.write_str("an unfinished game"),
            (None, _) => f.write_str("a draw"),
            (Some(side), Victory::Forfeit) => write!(f, "a win for {} by forfeit", capital(side)),
            (Some(side), level) => write!(f, "a {level} victory for {}", capital(side)),
        }
    }
}
