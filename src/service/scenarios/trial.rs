//! Judges saves for a visitor with no account. Nothing is stored.

use std::borrow::Borrow;

use serde::Serialize;
use utoipa::ToSchema;

use super::examples::{EXAMPLE_SAVES, example};
use super::import::Uploads;
use crate::engine::{self, Field, built_in_rulebook};
use crate::hexgame::open_file;
use crate::hexgame::wds::heading_of;
use crate::input::{Contents, Extension, Kind, Refusal, limits};
use crate::moves::LocalGame;
use crate::ruling::{Briefing, Reader, Report, Situation};
use crate::service::{Caller, Error, Result, Service, Upload, off_thread_reading};

const MAX_SAVES: usize = 20;

pub enum TrialFiles {
    Example,
    Uploaded(Vec<Upload>),
}

#[derive(Serialize, ToSchema)]
pub struct Trial {
    pub title: String,
    pub sides: Vec<String>,
    /// What the import guessed or left out.
    pub notes: Vec<String>,
    pub map: Field,
    /// In the order of play.
    pub moves: Vec<TrialMove>,
}

/// One save, in the view of the side that made it.
#[derive(Serialize, ToSchema)]
pub struct TrialMove {
    pub file: String,
    pub report: Report,
    pub position: Situation,
    /// What the side would have been told before this move, if it had a night zone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub briefing: Option<Briefing>,
}

impl Service {
    pub async fn trial(&self, book: String, files: TrialFiles) -> Result<Trial> {
        if !self.policy.trials {
            return Err(Error::Forbidden("This server judges saves only in its games.".into()));
        }
        let TrialFiles::Uploaded(uploads) = files else {
            return off_thread_reading(0, move || {
                let saves = EXAMPLE_SAVES.iter().map(|save| open_file(save.name, save.bytes));
                Ok(play(
                    &example("nirgendorf")?.scenario()?,
                    &book,
                    saves.collect::<Result<Vec<_>, _>>()?,
                    Vec::new(),
                )?)
            })
            .await;
        };
        let files = self.open_uploads(&Caller::stranger(), uploads).await?;
        off_thread_reading(limits::UNPACKED_BYTES, move || Ok(try_uploads(&files, &book)?)).await
    }
}

fn is_scenario(name: &str) -> bool {
    Extension::of(name) == Extension::Scenario
}

/// It starts from the scenario if the saves follow on from it, and otherwise from the earliest save.
fn try_uploads(files: &Uploads, book: &str) -> Result<Trial, Refusal> {
    let refuse = |cause: String| Refusal::of("request", "file", cause);
    let mut scenarios = Vec::new();
    let mut saves = Vec::new();
    for (name, bytes, kind) in files.battles() {
        match kind {
            Kind::EncryptedSave => {
                return Err(Refusal::of(name, "", "this save is encrypted, so it cannot be judged"));
            }
            _ if !kind.is_save() => {
                return Err(Refusal::of(name, "", "only the game's own files can be tried here"));
            }
            _ if is_scenario(name) => scenarios.push((name, bytes)),
            _ => saves.push(open_file(name, bytes)?),
        }
    }
    if saves.is_empty() || saves.len() > MAX_SAVES {
        return Err(refuse(format!(
            "add from 1 to {MAX_SAVES} saves, which are the .bte files that your game makes"
        )));
    }
    if scenarios.len() > 1 {
        return Err(refuse("these are the scenarios of several battles; keep one".into()));
    }
    saves.sort_by_cached_key(|save| (heading_of(save).map(|heading| heading.when()), save.name.clone()));
    let start_from = |start: (&str, &[u8]), saves: Vec<&Contents>| {
        let mut notes = Vec::new();
        let scenario = files.import(start, &mut notes)?;
        play(&scenario, book, saves, notes)
    };
    let from_scenario = scenarios.pop().map(|scenario| start_from(scenario, saves.iter().collect()));
    if let Some(Ok(trial)) = from_scenario {
        return Ok(trial);
    }
    let mut refusal = from_scenario.and_then(Result::err);
    // Two saves can carry the same turn, so either may be the earlier.
    for first in (0..2).filter(|_| saves.len() > 1) {
        let mut rest: Vec<_> = saves.iter().collect();
        let start = rest.remove(first);
        match start_from((&start.name, &start.bytes), rest) {
            Ok(trial) => return Ok(trial),
            Err(faults) => drop(refusal.get_or_insert(faults)),
        }
    }
    let mut refusal = refusal.unwrap_or_default();
    if saves.len() == 1 {
        let cause = "a move is judged against the position before it, so add the save before this one or, for the first move, the battle's .scn";
        refusal.add(&saves[0].name, "", cause);
    }
    Err(refusal)
}

fn play<'f>(
    scenario: &str,
    book: &str,
    mut saves: Vec<impl Borrow<Contents<'f>>>,
    notes: Vec<String>,
) -> Result<Trial, Refusal> {
    let book = built_in_rulebook("request", book)?;
    if book.table.is_some() {
        return Err(Refusal::of("request", "rulebook", "this book is for a table, and judges no save"));
    }
    let mut game = LocalGame::begin(engine::begin("scenario", scenario.as_bytes(), book.into())?, None);
    let mut moves = Vec::new();
    while !saves.is_empty() {
        let headings: Vec<_> = saves.iter().map_while(|save| heading_of(save.borrow())).collect();
        let next = game.battle.hex().map_or(0, |battle| battle.likeliest_next(&headings));
        moves.push(judge(&mut game, saves.remove(next).borrow())?);
    }
    let (title, sides) = game.battle.title_and_sides();
    Ok(Trial { title: title.into(), sides: sides.to_vec(), notes, map: game.battle.field(), moves })
}

fn judge(game: &mut LocalGame, save: &Contents) -> Result<TrialMove, Refusal> {
    game.battle.play_on();
    let briefing = game.battle.briefing().filter(|briefing| briefing.night_zone.is_some());
    let report = game.try_save(&save.name, save.bytes.to_vec())?;
    // After a gap, the save may be the other side's.
    let briefing = briefing
        .filter(|briefing| briefing.to_play.side == report.side && briefing.to_play.turn == report.turn);
    let reader = Reader::named(&report.side, game.sides()).unwrap_or(Reader::Public);
    Ok(TrialMove { file: save.name.to_string(), report, position: game.battle.situation(reader), briefing })
}
