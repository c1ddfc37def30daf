//! A battle's figures from move to move, as one reader may know them.

use std::collections::BTreeMap;

use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::positions::figures::{Army, Count, Figures, counts_in, situation_in_story};
use crate::moves::Seq;
use crate::ruling::{HeldObjective, Light, Place, Reader};
use crate::service::access::Access;
use crate::service::turns::read::turn;
use crate::service::{Caller, Result, Service, off_thread};
use crate::store::games::Game;
use crate::store::record::PartSent;
use crate::store::{self, Db};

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
    #[schema(value_type = i32)]
    pub seq: Seq,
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

#[derive(Serialize, ToSchema)]
pub struct RuleCount {
    pub side: String,
    pub rule: String,
    pub violations: u32,
    pub queries: u32,
}

impl Story {
    fn add_moment(&mut self, access: &Access, reader: Reader, part: Option<&PartSent>, figures: &Figures) {
        let known = figures.known_to(reader);
        self.moments.push(Moment {
            seq: part.map_or(Seq::START, |part| part.seq),
            side: part.map(|part| part.side.clone()),
            turn: figures.turn,
            light: figures.light,
            time: figures.time.clone(),
            armies: known.armies.clone(),
            objective_points: access.game.sides().into_iter().zip(known.objective_points).collect(),
        });
    }

    fn add_findings(&mut self, side: &str, counts: &[Count]) {
        for Count { rule, violations, queries } in counts.iter().cloned() {
            match self.findings.iter_mut().find(|total| total.side == side && total.rule == rule) {
                Some(total) => {
                    total.violations += violations;
                    total.queries += queries;
                }
                None => self.findings.push(RuleCount { side: side.into(), rule, violations, queries }),
            }
        }
    }
}

impl Service {
    /// The map's named places, by which a move is summed up. A table, and a game that is custody only, has none.
    pub(in crate::service) async fn named_places(&self, db: &mut Db, game: &Game) -> Result<Vec<Place>> {
        let start = self.start(db, game, game.rulebook_sha256.as_ref()).await?;
        let battle = start.as_ref().and_then(|start| start.hex());
        Ok(battle.map(|battle| battle.scenario.places.clone()).unwrap_or_default())
    }

    pub async fn story(&self, caller: &Caller, id: Uuid, view: Option<&str>) -> Result<Story> {
        let mut db = self.pool.acquire().await?;
        let access = Access::open(&mut db, caller, id).await?;
        let reader = access.view(view)?;
        let game = &access.game;
        let moves = &game.status.moves;
        let sides = game.sides();
        let mut story = Story {
            view: reader.name(&sides).into(),
            moments: Vec::new(),
            objectives: Vec::new(),
            findings: Vec::new(),
            seconds_taken: sides.iter().map(|side| (side.clone(), 0)).collect(),
        };
        let shown = if reader == Reader::Public { access.shown_to_viewers() } else { Some(game.seq) };
        let figures = match shown {
            Some(last) if game.rulebook_sha256.is_some() => self.figures(&mut db, id, last).await?,
            _ => BTreeMap::new(),
        };
        if let Some(deployment) = figures.get(&Seq::START) {
            story.add_moment(&access, reader, None, deployment);
        }
        let mut since = game.created_at;
        let parts = store::record::parts_sent(&mut db, id, game.seq).await?;
        for part in parts.iter().filter(|part| !moves.is_undone(part.seq)) {
            *story.seconds_taken.entry(part.side.clone()).or_default() +=
                (part.time - since).num_seconds().max(0);
            since = part.time;
            let Some(figures) = figures.get(&part.seq) else { continue };
            story
                .add_findings(&part.side, &findings_told(&mut db, &access, reader, part.seq, figures).await?);
            if !moves.is_kept(part.seq) || part.seq == moves.last_standing() {
                story.add_moment(&access, reader, Some(part), figures);
            }
        }
        story.findings.sort_by_key(|count| std::cmp::Reverse((count.violations, count.queries)));
        if let Some(last) = story.moments.last()
            && let Some(battle) = self.battle_after(&mut db, game, last.seq).await?
        {
            story.objectives = off_thread(move || Ok(situation_in_story(&battle, reader).objectives)).await?;
        }
        access.note_seen(&mut db, game.last_standing()).await?;
        Ok(story)
    }
}

/// What the reader's report of part `seq` blames it for, with what later saves have shown.
async fn findings_told(
    db: &mut Db,
    access: &Access,
    reader: Reader,
    seq: Seq,
    figures: &Figures,
) -> Result<Vec<Count>> {
    let status = &access.game.status;
    if reader == Reader::Public && !status.publicity().findings {
        return Ok(Vec::new());
    }
    if status.settlements.of(seq).next().is_none() {
        return Ok(figures.known_to(reader).findings.clone());
    }
    let part = turn(db, access.game.id, seq).await?;
    Ok(counts_in(&access.settled_report(db, &part, reader).await?))
}
