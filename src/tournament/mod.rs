//! Pairings and standings. It knows entrants only by their numbers, which are their seeds.

mod pairing;
pub mod roster;
mod standings;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use self::pairing::{Pair, check_own, pair};
pub use self::standings::{Place, as_csv, as_forum_text, standings};
use crate::input::{Fields, Node};
use crate::record::Victory;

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
    /// Anyone may see the standings.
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
    };

    pub fn changed_by(&self, fields: &mut Fields) -> Self {
        let mut points = |name| fields.optional(name).and_then(|node| node.number(0..=1000));
        Self {
            major_victory: points("major_victory").unwrap_or(self.major_victory),
            minor_victory: points("minor_victory").unwrap_or(self.minor_victory),
            draw: points("draw").unwrap_or(self.draw),
            minor_defeat: points("minor_defeat").unwrap_or(self.minor_defeat),
            major_defeat: points("major_defeat").unwrap_or(self.major_defeat),
            forfeit_win: points("forfeit_win").or(self.forfeit_win),
            forfeit_loss: points("forfeit_loss").or(self.forfeit_loss),
            unfinished: points("unfinished").or(self.unfinished),
        }
    }
}

impl Rules {
    pub fn read(fields: &mut Fields) -> Option<Self> {
        let scoring = |fields: &mut Fields| Some(Scoring::USUAL.changed_by(fields));
        let mirrored = fields.flag("mirrored");
        let public = fields.flag("public");
        let scoring =
            fields.optional("scoring").and_then(|node| node.object(scoring)).unwrap_or(Scoring::USUAL);
        Some(Self { format: fields.required("format").and_then(Node::word)?, mirrored, public, scoring })
    }
}

/// One game, or with no `second` a bye.
#[derive(Clone, Debug)]
pub struct Meeting {
    pub round: i32,
    pub board: i32,
    /// He plays the side that moves first.
    pub first: i32,
    pub second: Option<i32>,
    /// The winner and the level, once there is a result.
    pub result: Option<(Option<i32>, Victory)>,
    /// The victory points that rulings cost each of them.
    pub penalties: [u64; 2],
}

impl Meeting {
    fn has(&self, entrant: i32) -> bool {
        self.first == entrant || self.second == Some(entrant)
    }

    fn opponent_of(&self, entrant: i32) -> Option<i32> {
        if self.first == entrant { self.second } else { self.has(entrant).then_some(self.first) }
    }

    fn penalty_of(&self, entrant: i32) -> u64 {
        if self.has(entrant) { self.penalties[usize::from(self.first != entrant)] } else { 0 }
    }

    /// An entrant's points from it, and what for.
    fn score(&self, entrant: i32, rules: &Rules) -> Option<(i32, &'static str)> {
        let scoring = &rules.scoring;
        if self.second.is_none() {
            return self
                .has(entrant)
                .then_some((scoring.major_victory * (1 + i32::from(rules.mirrored)), "bye"));
        }
        let (winner, level) = self.result.filter(|_| self.has(entrant))?;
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

/// Who goes on from one board of a knockout. A tie goes to fewer penalties, and then to the better seed.
/// Nobody does while a game has no result, or if both forfeit every game.
fn knockout_winner(rules: &Rules, games: &[&Meeting]) -> Option<i32> {
    let merit = |entrant: &i32| {
        let points: i32 =
            games.iter().filter_map(|game| game.score(*entrant, rules)).map(|(points, _)| points).sum();
        let penalties: u64 = games.iter().map(|game| game.penalty_of(*entrant)).sum();
        (points, std::cmp::Reverse((penalties, *entrant)))
    };
    let is_decided = games.iter().all(|game| game.second.is_none() || game.result.is_some());
    let has_played = games.iter().any(|game| game.result != Some((None, Victory::Forfeit)));
    let board = games.first().filter(|_| is_decided && has_played)?;
    [Some(board.first), board.second].into_iter().flatten().max_by_key(merit)
}
