//! Who leads: objectives, losses and penalties, held against levels of victory.

use serde::Serialize;
use utoipa::ToSchema;

use super::{GameResult, Penalty, Victory};
use crate::engine::AnyBattle;
use crate::hexgame::model::{LossValues, Trust, VictoryLevels};
use crate::ruling::{Reader, Side, Situation};

/// Where losses are counted in men, a gun counts as so many.
const MEN_TO_A_GUN: u64 = 25;
/// With no levels from the scenario, a whole army is worth so many points.
const ARMY_POINTS: u64 = 100;

#[derive(Debug, Serialize, ToSchema)]
pub struct Score {
    /// In the game's order.
    pub sides: Vec<SideScore>,
    /// Absent if the reader is shown neither army.
    pub balance: Option<Balance>,
}

/// A part that the reader may not know is absent.
#[derive(Debug, Serialize, ToSchema)]
pub struct SideScore {
    pub side: String,
    /// Absent too if the scenario has none.
    pub objectives: Option<Objectives>,
    pub losses: Option<Losses>,
    pub penalty: Option<Penalty>,
}

#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
pub struct Objectives {
    pub held: usize,
    /// How many the scenario has.
    pub of: usize,
    pub points: u64,
}

#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
pub struct Losses {
    /// On a table, figures.
    pub men: u64,
    pub guns: u64,
    /// What they are worth to the enemy.
    pub points: u64,
}

/// One side's points, less the other's.
#[derive(Debug, Serialize, ToSchema)]
pub struct Balance {
    pub side: String,
    pub points: i64,
    /// The least points for a minor defeat, a draw, a minor victory and a major victory.
    pub levels: [i64; 4],
    pub scale: Scale,
    /// What the points give, moved by any levels of victory that penalties have cost. Absent for a side under
    /// fog: its points leave out the enemy's losses, so any level would lean against it.
    pub result: Option<GameResult>,
    /// The five results that the levels part, from the worst for `side` to the best.
    #[serde(skip)]
    pub steps: [GameResult; 5],
}

/// Where the levels come from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Scale {
    Scenario,
    /// The header of the players' own scenario. The points are an estimate of their game's.
    Imported,
    /// The scenario has none. A lead of a tenth of all that is at stake is a minor victory, and a third a major.
    RuleOfThumb,
}

impl Losses {
    pub fn in_men(self) -> u64 {
        self.men + self.guns * MEN_TO_A_GUN
    }

    /// `None` unless the situation shows that army whole.
    fn of(side: &str, situation: &Situation, values: Option<LossValues>) -> Option<Self> {
        let commands: Vec<_> = situation.strengths.iter().filter(|command| command.side == side).collect();
        if commands.is_empty() {
            return None;
        }
        let mut losses = Self {
            men: commands.iter().map(|command| command.men_lost).sum(),
            guns: commands.iter().map(|command| command.guns_lost).sum(),
            points: 0,
        };
        losses.points = match values {
            Some(values) => {
                let cavalry: u64 = commands.iter().map(|command| command.cavalry_lost).sum();
                let infantry = losses.men.saturating_sub(cavalry);
                let for_men = infantry * u64::from(values.infantry) + cavalry * u64::from(values.cavalry);
                for_men / 100 + losses.guns * u64::from(values.artillery)
            }
            None => {
                let left: u64 =
                    commands.iter().map(|command| command.men + command.guns * MEN_TO_A_GUN).sum();
                (losses.in_men() * ARMY_POINTS).checked_div(left + losses.in_men()).unwrap_or(0)
            }
        };
        Some(losses)
    }
}

impl Objectives {
    fn of(side: &str, situation: &Situation) -> Option<Self> {
        if situation.objectives.is_empty() {
            return None;
        }
        let held = || situation.objectives.iter().filter(|each| each.held_by.as_deref() == Some(side));
        let points = held().map(|each| u64::from(each.objective.points)).sum();
        Some(Self { held: held().count(), of: situation.objectives.len(), points })
    }
}

impl Score {
    /// For a reader who is shown no army.
    pub fn of_penalties(sides: &[String; 2], penalties: Option<[Penalty; 2]>) -> Self {
        let score = |side: Side| SideScore {
            side: sides[side].clone(),
            objectives: None,
            losses: None,
            penalty: penalties.map(|penalties| penalties[side]),
        };
        Self { sides: Side::BOTH.map(score).into(), balance: None }
    }

    /// The same figures with no level of victory, for a reader who lacks some of them.
    pub fn without_level(mut self) -> Self {
        if let Some(balance) = &mut self.balance {
            balance.result = None;
        }
        self
    }

    /// From only what `reader` knows of the battle. `None` if a move has gone unread, so that nobody here knows it.
    pub fn of(battle: &AnyBattle, reader: Reader, penalties: Option<[Penalty; 2]>) -> Option<Self> {
        if battle.hex().is_some_and(|battle| battle.state.trust.contains(&Trust::Lost)) {
            return None;
        }
        let victory = battle.hex().and_then(|battle| battle.scenario.victory.as_ref());
        Some(Self::of_situation(battle.title_and_sides().1, &battle.situation(reader), victory, penalties))
    }

    pub fn of_situation(
        sides: &[String; 2],
        situation: &Situation,
        victory: Option<&VictoryLevels>,
        penalties: Option<[Penalty; 2]>,
    ) -> Self {
        let scores = Side::BOTH.map(|side| SideScore {
            side: sides[side].clone(),
            objectives: Objectives::of(&sides[side], situation),
            losses: Losses::of(&sides[side], situation, victory.map(|victory| victory.losses[side])),
            penalty: penalties.map(|penalties| penalties[side]),
        });
        let balance = match victory {
            Some(victory) => Balance::by_scenario(&scores, victory),
            None => Balance::by_rule_of_thumb(&scores, situation),
        };
        Self { sides: scores.into(), balance: Some(balance) }
    }
}

impl SideScore {
    fn objective_points(&self) -> i64 {
        self.objectives.map_or(0, |objectives| objectives.points as i64)
    }

    /// What its losses and penalties give away.
    fn points_lost(&self) -> i64 {
        (self.losses.map_or(0, |losses| losses.points) + self.penalty.unwrap_or_default().points) as i64
    }
}

impl Balance {
    /// As in the players' own game, only the one side's objectives count.
    fn by_scenario(scores: &[SideScore; 2], victory: &VictoryLevels) -> Self {
        let (own, enemy) = (&scores[victory.side], &scores[victory.side.enemy()]);
        let points = own.objective_points() + enemy.points_lost() - own.points_lost();
        let scale = if victory.are_imported { Scale::Imported } else { Scale::Scenario };
        Self::new([own, enemy], points, victory.levels, scale)
    }

    fn by_rule_of_thumb([own, enemy]: &[SideScore; 2], situation: &Situation) -> Self {
        let points =
            own.objective_points() - enemy.objective_points() + enemy.points_lost() - own.points_lost();
        let objectives: u64 = situation.objectives.iter().map(|each| u64::from(each.objective.points)).sum();
        let at_stake = (objectives + ARMY_POINTS) as i64;
        let (minor, major) = (at_stake / 10, at_stake / 3);
        Self::new([own, enemy], points, [1 - major, 1 - minor, minor, major], Scale::RuleOfThumb)
    }

    fn new([own, enemy]: [&SideScore; 2], points: i64, levels: [i64; 4], scale: Scale) -> Self {
        let levels_lost = |score: &SideScore| i64::from(score.penalty.unwrap_or_default().levels);
        let reached = levels.iter().filter(|least| points >= **least).count() as i64;
        let step = (reached + levels_lost(enemy) - levels_lost(own)).clamp(0, 4);
        let steps = Self::results(&own.side, &enemy.side);
        Self {
            side: own.side.clone(),
            points,
            levels,
            scale,
            result: Some(steps[step as usize].clone()),
            steps,
        }
    }

    fn results(own: &str, enemy: &str) -> [GameResult; 5] {
        let won = |side: &str, level| GameResult { winner: Some(side.into()), level };
        [
            won(enemy, Victory::Major),
            won(enemy, Victory::Minor),
            GameResult { winner: None, level: Victory::Draw },
            won(own, Victory::Minor),
            won(own, Victory::Major),
        ]
    }
}
