//! The few figures that a game's story needs of each part. They are kept with its position.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::engine::AnyBattle;
use crate::ruling::{Level, Light, Reader, Report, Side, Situation};

/// What one part left, for each reader but the public.
#[derive(Serialize, Deserialize)]
pub struct Figures {
    /// These three are those of the part's reports.
    pub turn: Option<u32>,
    pub time: Option<String>,
    pub light: Option<Light>,
    of_sides: [Known; 2],
    whole: Known,
}

#[derive(Serialize, Deserialize)]
pub struct Known {
    pub armies: Vec<Army>,
    /// For each side, of the objectives that it holds.
    pub objective_points: [u64; 2],
    /// In the reader's report as it was issued.
    pub findings: Vec<Count>,
}

#[derive(Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct Army {
    pub side: String,
    /// On a table, figures.
    pub men: u64,
    pub guns: u64,
    pub men_lost: u64,
    pub guns_lost: u64,
    /// The mean of its fighting units', from 0 to 9.
    pub fatigue: f64,
}

/// One rule's findings in one report.
#[derive(Clone, Serialize, Deserialize)]
pub struct Count {
    pub rule: String,
    pub violations: u32,
    pub queries: u32,
}

impl Army {
    /// Those that `situation` shows whole.
    pub fn all_in(situation: &Situation, sides: &[String]) -> Vec<Self> {
        sides.iter().filter_map(|side| Self::of(situation, side)).collect()
    }

    fn of(situation: &Situation, side: &str) -> Option<Self> {
        let mut commands = situation.strengths.iter().filter(|command| command.side == side).peekable();
        commands.peek()?;
        let mut army = Self { side: side.into(), ..Self::default() };
        for command in commands {
            army.men += command.men;
            army.guns += command.guns;
            army.men_lost += command.men_lost;
            army.guns_lost += command.guns_lost;
        }
        let fighters = || situation.units.iter().filter(|unit| unit.side == side && unit.arm.fights());
        let fatigue: f64 = fighters().map(|unit| f64::from(unit.fatigue)).sum();
        army.fatigue = (fatigue / fighters().count().max(1) as f64 * 100.0).round() / 100.0;
        Some(army)
    }
}

impl Figures {
    /// As they are stored, for the part that left `battle` and drew these `reports`. The deployment has none.
    pub fn json(battle: &AnyBattle, reports: &[Report]) -> serde_json::Result<String> {
        let (_, sides) = battle.title_and_sides();
        let report_to = |reader: Reader| reports.iter().find(|report| report.view == reader.name(sides));
        let known = |reader| {
            let situation = situation_in_story(battle, reader);
            let points = |side: &String| {
                let held = situation.objectives.iter().filter(|each| each.held_by.as_ref() == Some(side));
                held.map(|each| u64::from(each.objective.points)).sum()
            };
            Known {
                armies: Army::all_in(&situation, sides),
                objective_points: sides.each_ref().map(points),
                findings: report_to(reader).map(counts_in).unwrap_or_default(),
            }
        };
        let report = report_to(Reader::Umpire);
        serde_json::to_string(&Self {
            turn: report.and_then(|report| report.turn),
            time: report.and_then(|report| report.time.clone()),
            light: report.and_then(|report| report.light),
            of_sides: Side::BOTH.map(|side| known(Reader::Side(side))),
            whole: known(Reader::Umpire),
        })
    }

    /// The public is given only parts whose armies it may see.
    pub fn known_to(&self, reader: Reader) -> &Known {
        match reader {
            Reader::Side(side) => &self.of_sides[side],
            Reader::Umpire | Reader::Public => &self.whole,
        }
    }
}

/// With no fog there is nothing to keep from a side, and the public is given only parts whose armies it may see.
pub fn situation_in_story(battle: &AnyBattle, reader: Reader) -> Situation {
    let sees_all = !battle.has_fog() || reader == Reader::Public;
    battle.situation(if sees_all { Reader::Umpire } else { reader })
}

/// By rule. A finding about an earlier part is counted with that part, and so not here.
pub fn counts_in(report: &Report) -> Vec<Count> {
    let mut counts: Vec<Count> = Vec::new();
    for finding in report.findings.iter().filter(|finding| finding.earlier.is_none()) {
        let (violations, queries) = match finding.level {
            Level::Violation => (1, 0),
            Level::Query => (0, 1),
            Level::Note => continue,
        };
        match counts.iter_mut().find(|count| count.rule == finding.rule) {
            Some(count) => {
                count.violations += violations;
                count.queries += queries;
            }
            None => counts.push(Count { rule: finding.rule.clone(), violations, queries }),
        }
    }
    counts
}
