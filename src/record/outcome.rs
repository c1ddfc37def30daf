use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Who won, and by how much.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct GameResult {
    /// Absent for a draw, and when both sides forfeit.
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
}

impl std::fmt::Display for GameResult {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (&self.winner, self.level) {
            (None, Victory::Forfeit) => f.write_str("a forfeit by both sides"),
            (None, _) => f.write_str("a draw"),
            (Some(side), Victory::Forfeit) => write!(f, "a win for {side} by forfeit"),
            (Some(side), level) => write!(f, "a {level} victory for {side}"),
        }
    }
}
