//! A battle's figures from move to move, as one reader may know them.

use std::collections::BTreeMap;
use std::sync::Arc;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::engine::AnyBattle;
use crate::record::Turn;
use crate::ruling::{EarlierMove, HeldObjective, Level, Light, Reader, Side, Situation};
use crate::service::access::Access;
use crate::service::{Caller, Result, Service, off_thread};
use crate::store;
use crate::store::games::Game;

/// So many parts are read and replayed at a time, which bounds the memory that a long game takes.
const PARTS_AT_ONCE: usize = 24;

#[derive(Serialize, ToSchema)]
pub struct Story {
    pub view: String,
    /// The deployment, and then each whole move that stands and whose armies the reader may see.
    pub moments: Vec<Moment>,
    /// As the last of those left them.
    pub objectives: Vec<HeldObjective>,
    /// The violations and queries in the reader's reports, before any ruling on them.
    pub findings: Vec<RuleCount>,
    /// By side: from each hand-over to its own next one, whether or not its clock was running.
    pub seconds_taken: BTreeMap<String, i64>,
}

#[derive(Serialize, ToSchema)]
pub struct Moment {
    /// 0 is the deployment.
    pub seq: i32,
    pub turn: Option<u32>,
    /// Who moved.
    pub side: Option<String>,
    pub time: Option<String>,
    pub light: Option<Light>,
    /// Only those that the reader may see whole.
    pub armies: Vec<Army>,
    /// By side: the points of the objectives that it holds, as far as the reader knows.
    pub objective_points: BTreeMap<String, u64>,
}

#[derive(Clone, Default, Serialize, ToSchema)]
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

#[derive(Serialize, ToSchema)]
pub struct RuleCount {
    pub side: String,
    pub rule: String,
    pub violations: u32,
    pub queries: u32,
}

/// What one part left, for each reader but the public.
pub struct Figures {
    of_sides: [Known; 2],
    whole: Known,
}

struct Known {
    armies: Vec<Army>,
    objectives: Vec<HeldObjective>,
}

/// As much of a report as the story reads.
#[derive(Deserialize)]
struct Outline {
    turn: Option<u32>,
    time: Option<String>,
    light: Option<Light>,
    findings: Vec<Flagged>,
}

#[derive(Deserialize)]
struct Flagged {
    rule: String,
    level: Level,
    earlier: Option<EarlierMove>,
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
    fn of(battle: &AnyBattle) -> Self {
        let known = |reader| {
            // With no fog there is nothing to keep from a side.
            let situation = battle.situation(if battle.has_fog() { reader } else { Reader::Umpire });
            Known {
                armies: Army::all_in(&situation, battle.title_and_sides().1),
                objectives: situation.objectives,
            }
        };
        Self { of_sides: Side::BOTH.map(|side| known(Reader::Side(side))), whole: known(Reader::Umpire) }
    }

    /// The public is given only parts whose armies it may see.
    fn known_to(&self, reader: Reader) -> &Known {
        match reader {
            Reader::Side(side) => &self.of_sides[side],
            Reader::Umpire | Reader::Public => &self.whole,
        }
    }
}

impl Story {
    fn add_moment(&mut self, sides: &[String; 2], part: Option<(&Turn, Outline)>, known: &Known) {
        let points = |side: &String| {
            let held = known.objectives.iter().filter(|each| each.held_by.as_ref() == Some(side));
            (side.clone(), held.map(|each| u64::from(each.objective.points)).sum())
        };
        let (turn, outline) = part.unzip();
        self.moments.push(Moment {
            seq: turn.map_or(0, Turn::seq),
            side: turn.map(|turn| turn.side.clone()),
            turn: outline.as_ref().and_then(|outline| outline.turn),
            light: outline.as_ref().and_then(|outline| outline.light),
            time: outline.and_then(|outline| outline.time),
            armies: known.armies.clone(),
            objective_points: sides.iter().map(points).collect(),
        });
        self.objectives.clone_from(&known.objectives);
    }

    fn count(&mut self, side: &str, findings: &[Flagged]) {
        // One about an earlier part is counted with that part.
        let blames = |finding: &&Flagged| finding.level != Level::Note && finding.earlier.is_none();
        for Flagged { rule, level, .. } in findings.iter().filter(blames) {
            let place = self.findings.iter().position(|count| count.side == side && count.rule == *rule);
            let place = place.unwrap_or_else(|| {
                self.findings.push(RuleCount {
                    side: side.into(),
                    rule: rule.clone(),
                    violations: 0,
                    queries: 0,
                });
                self.findings.len() - 1
            });
            let count = &mut self.findings[place];
            *if *level == Level::Violation { &mut count.violations } else { &mut count.queries } += 1;
        }
    }

    fn add_time(&mut self, part: &Turn, since: &mut DateTime<Utc>) {
        let sent = part.receipt.statement.time;
        *self.seconds_taken.entry(part.side.clone()).or_default() += (sent - *since).num_seconds().max(0);
        *since = sent;
    }
}

impl Service {
    pub async fn story(&self, caller: &Caller, id: Uuid, view: Option<&str>) -> Result<Story> {
        let access = Access::open(&mut *self.pool.acquire().await?, caller, id).await?;
        let reader = access.view(view)?;
        let game = &access.game;
        let sides = game.sides();
        let shown = if reader == Reader::Public { access.shown_to_viewers() } else { Some(game.seq) };
        let mut story = Story {
            view: reader.name(&sides).into(),
            moments: Vec::new(),
            objectives: Vec::new(),
            findings: Vec::new(),
            seconds_taken: sides.iter().map(|side| (side.clone(), 0)).collect(),
        };
        let mut since = game.created_at;
        let standing: Vec<_> = [0].into_iter().chain(game.status.moves.standing()).collect();
        for seqs in standing.chunks(PARTS_AT_ONCE) {
            let visible: Vec<_> = seqs.iter().copied().filter(|seq| Some(*seq) <= shown).collect();
            let figures = self.figures(game, &visible).await?;
            if let Some(start) = figures.get(&0) {
                story.add_moment(&sides, None, start.known_to(reader));
            }
            let mut db = self.pool.acquire().await?;
            for part in store::record::parts(&mut db, id, seqs).await? {
                story.add_time(&part, &mut since);
                let Some(figures) = figures.get(&part.seq()) else { continue };
                let report = match game.status.settlements.of(part.seq()).next() {
                    None => access.issued_report(&mut db, &part, reader).await?,
                    Some(_) => serde_json::to_vec(&access.settled_report(&mut db, &part, reader).await?)?,
                };
                let outline: Outline = serde_json::from_slice(&report)?;
                story.count(&part.side, &outline.findings);
                if !game.status.moves.is_kept(part.seq()) || standing.last() == Some(&part.seq()) {
                    story.add_moment(&sides, Some((&part, outline)), figures.known_to(reader));
                }
            }
        }
        story.findings.sort_by_key(|count| std::cmp::Reverse((count.violations, count.queries)));
        access.note_seen(&mut *self.pool.acquire().await?, game.last_standing()).await?;
        Ok(story)
    }

    /// By part. A game that is custody only has none.
    async fn figures(&self, game: &Game, seqs: &[i32]) -> Result<BTreeMap<i32, Arc<Figures>>> {
        let remembered = |seq: &i32| Some((*seq, self.cache.figures.get(&(game.id, *seq))?));
        let mut figures: BTreeMap<_, _> = seqs.iter().filter_map(remembered).collect();
        let missing: Vec<_> = seqs.iter().copied().filter(|seq| !figures.contains_key(seq)).collect();
        let Some((&first, &last)) = missing.first().zip(missing.last()) else { return Ok(figures) };
        let rerun = self.prepare_replay(&mut *self.pool.acquire().await?, game, first, Some(last)).await?;
        let Some(rerun) = rerun else { return Ok(figures) };
        let fresh = off_thread(move || {
            let mut fresh = Vec::new();
            rerun.run(|seq, battle| {
                fresh.extend(missing.contains(&seq).then(|| (seq, Arc::new(Figures::of(battle)))))
            })?;
            Ok(fresh)
        });
        for (seq, each) in fresh.await? {
            self.cache.figures.insert((game.id, seq), each.clone());
            figures.insert(seq, each);
        }
        Ok(figures)
    }
}
