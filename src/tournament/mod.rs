//! Pairings and standings. It knows entrants only by their numbers, which are their seeds.

mod export;
mod knockout;
mod pairing;
pub mod roster;
mod round_robin;
mod standings;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use self::export::{as_csv, as_forum_text};
pub use self::knockout::{Bracket, Decider, Tie};
pub use self::pairing::{Pair, check_own, pair};
pub use self::standings::{Competitor, Place, Standings, standings};

use crate::record::{Penalty, Victory};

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
pub enum System {
    RoundRobin,
    Knockout,
    Swiss,
    /// The organiser gives each round's pairings.
    Own,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Rules {
    pub format: System,
    /// Each pair plays twice at once, with the sides swapped.
    pub mirrored: bool,
    /// It is listed, and anyone may see its standings.
    pub public: bool,
    pub scoring: Scoring,
}

/// A bye counts as a major victory for each game that it stands in for.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Scoring {
    #[schema(value_type = Option<i32>)]
    pub major_victory: i32,
    #[schema(value_type = Option<i32>)]
    pub minor_victory: i32,
    #[schema(value_type = Option<i32>)]
    pub draw: i32,
    #[schema(value_type = Option<i32>)]
    pub minor_defeat: i32,
    #[schema(value_type = Option<i32>)]
    pub major_defeat: i32,
    /// By default, as a major victory.
    pub forfeit_win: Option<i32>,
    /// By default, nothing.
    pub forfeit_loss: Option<i32>,
    /// For each player of a game that is ruled unfinished. By default, as a draw.
    pub unfinished: Option<i32>,
    /// A drawn tie of a knockout goes to the side that lost fewer men, before penalties and seeds are looked at.
    #[serde(default)]
    #[schema(nullable)]
    pub ties_on_losses: bool,
}

impl Scoring {
    pub const USUAL: Self = Self {
        major_victory: 4,
        minor_victory: 3,
        draw: 2,
        minor_defeat: 1,
        major_defeat: 0,
        forfeit_win: None,
        forfeit_loss: None,
        unfinished: None,
        ties_on_losses: false,
    };
}

/// One game, or with no `second` a bye.
#[derive(Clone, Debug, Default)]
pub struct Meeting {
    pub round: i32,
    pub board: i32,
    /// The entrant who plays the side that moves first.
    pub first: i32,
    pub second: Option<i32>,
    /// The winner and the level, once there is a result.
    pub result: Option<(Option<i32>, Victory)>,
    /// Who played the game for each entrant. A substitute may since have taken over.
    pub names: [String; 2],
    pub penalties: [Penalty; 2],
    /// In men, where they are known and needed.
    pub losses: Option<[u64; 2]>,
}

impl Meeting {
    pub fn entrants(&self) -> impl Iterator<Item = i32> + use<> {
        [self.first].into_iter().chain(self.second)
    }

    fn is_bye(&self) -> bool {
        self.second.is_none()
    }

    /// Whether this is a game that has no result yet.
    fn is_open(&self) -> bool {
        !self.is_bye() && self.result.is_none()
    }

    fn has(&self, entrant: i32) -> bool {
        self.first == entrant || self.second == Some(entrant)
    }

    fn opponent_of(&self, entrant: i32) -> Option<i32> {
        if self.first == entrant {
            self.second
        } else if self.second == Some(entrant) {
            Some(self.first)
        } else {
            None
        }
    }

    /// The index of one of the two entrants in `names`, `penalties` and `losses`.
    fn place_of(&self, entrant: i32) -> usize {
        usize::from(self.first != entrant)
    }

    fn name_of(&self, entrant: i32) -> &str {
        &self.names[self.place_of(entrant)]
    }

    fn penalty_of(&self, entrant: i32) -> Penalty {
        self.penalties[self.place_of(entrant)]
    }

    /// An entrant's points from this meeting, and what they are for.
    fn score(&self, entrant: i32, rules: &Rules) -> Option<(i32, &'static str)> {
        let scoring = &rules.scoring;
        if !self.has(entrant) {
            return None;
        }
        if self.is_bye() {
            let games = if rules.mirrored { 2 } else { 1 };
            return Some((scoring.major_victory * games, "bye"));
        }
        let (winner, level) = self.result?;
        Some(match (winner == Some(entrant), level) {
            (_, Victory::Draw) => (scoring.draw, "draw"),
            (_, Victory::Unfinished) => (scoring.unfinished.unwrap_or(scoring.draw), "unfinished game"),
            (true, Victory::Major) => (scoring.major_victory, "major victory"),
            (true, Victory::Minor) => (scoring.minor_victory, "minor victory"),
            (true, Victory::Forfeit) => {
                (scoring.forfeit_win.unwrap_or(scoring.major_victory), "win by forfeit")
            }
            (false, Victory::Major) => (scoring.major_defeat, "major defeat"),
            (false, Victory::Minor) => (scoring.minor_defeat, "minor defeat"),
            (false, Victory::Forfeit) => (scoring.forfeit_loss.unwrap_or(0), "forfeit"),
        })
    }
}
