//! Puts a folder of saves in the order of play, and says which it passes over.
//!
//! A player's folder holds more than one clean run: other battles, copies, and saves made in the middle of a move.

use std::sync::Arc;

use chrono::NaiveDateTime;
use serde::Serialize;
use utoipa::ToSchema;

use super::TrialLimits;
use crate::engine;
use crate::hexgame::model::SaveHeading;
use crate::hexgame::open_file;
use crate::hexgame::wds::heading_of;
use crate::input::{Extension, Kind, Refusal, printable, same_words, stop_if_abandoned};
use crate::moves::LocalGame;
use crate::rulebook::Rulebook;
use crate::ruling::{Level, Reader, Report, Side};
use crate::service::scenarios::secrecy::{RUNNING, Screened};
use crate::service::scenarios::uploads::Uploads;

/// So many of the earliest saves are tried as the start, each on so many of the saves after it.
const STARTS_TRIED: usize = 3;
const NEEDS_A_START: &str = "a move is judged against the position before it, so add the save before this one or, for the first move, the battle's .scn";

#[derive(Clone)]
pub struct Save<'f> {
    pub name: &'f str,
    pub bytes: &'f [u8],
    heading: SaveHeading,
}

impl Save<'_> {
    /// Of saves that agree in this, only one can be the move.
    fn moment(&self) -> ((u32, NaiveDateTime), &'static str, u32) {
        (self.heading.when(), self.heading.side_to_move, self.heading.phase)
    }
}

/// A file that was not judged.
#[derive(Clone, Serialize, ToSchema)]
pub struct LeftOut {
    pub file: String,
    pub why: String,
}

/// A game, and the saves that it has yet to play.
#[derive(Clone)]
pub struct Run<'f> {
    pub game: LocalGame,
    /// The scenario or the save that it began from.
    pub start: &'f str,
    /// What the import guessed or left out.
    pub notes: Vec<String>,
    /// By their turns and times.
    saves: Vec<Save<'f>>,
    pub left_out: Vec<LeftOut>,
}

impl<'f> Run<'f> {
    /// It starts from the battle's scenario if the saves follow on from it, and otherwise from one of the earliest saves.
    pub fn of(uploads: &'f Screened, book: Arc<Rulebook>, limits: TrialLimits) -> Result<Self, Refusal> {
        let Screened { files, withheld } = uploads;
        let mut left_out: Vec<_> =
            withheld.iter().map(|name| LeftOut { file: name.clone(), why: RUNNING.into() }).collect();
        let (scenarios, mut saves): (Vec<_>, Vec<_>) =
            readable(files, &mut left_out).into_iter().partition(|save| is_scenario(save.name));
        keep_one_battle(&mut saves, &mut left_out);
        check_count(&saves, &left_out, limits)?;
        // "turn 9" comes before "turn 10".
        saves.sort_by_key(|save| (save.heading.when(), save.name.len(), save.name));

        let begin = |start: &Save<'f>| {
            let mut notes = Vec::new();
            let scenario =
                files.import((start.name, &open_file(start.name, start.bytes)?.bytes), &mut notes)?;
            let game = LocalGame::begin(engine::begin("scenario", scenario.as_bytes(), book.clone())?, None);
            let mut run =
                Self { game, start: start.name, notes, saves: saves.clone(), left_out: left_out.clone() };
            run.pass_over_others_of(start, "the start");
            Ok::<_, Refusal>(run)
        };
        let mut refusal = None;
        let is_of_battle = |scenario: &&Save| same_words(&scenario.heading.title, &saves[0].heading.title);
        if let Some(scenario) = scenarios.iter().find(is_of_battle) {
            match begin(scenario).and_then(Self::if_saves_follow_on) {
                Ok(run) => return Ok(run),
                Err(faults) => refusal = Some(faults),
            }
        }
        if let [only] = &saves[..] {
            let mut refusal = refusal.unwrap_or_else(|| refusal_of(&left_out));
            refusal.add(only.name, "", NEEDS_A_START);
            return Err(refusal);
        }
        // Nothing says which side opens a turn, so either save of the first turn may be the earlier. The next save
        // shows which it is. If that one is missing, a later start does better than a wrong guess.
        let mut runs = Vec::new();
        for start in saves.iter().take(STARTS_TRIED) {
            match begin(start) {
                Ok(run) => runs.push(run),
                Err(faults) => drop(refusal.get_or_insert(faults)),
            }
        }
        if runs.len() > 1 {
            runs.sort_by_cached_key(Self::trouble_at_start);
        }
        runs.into_iter().next().ok_or_else(|| refusal.unwrap_or_default())
    }

    /// A copy that plays only the next few saves.
    fn opening(&self) -> Self {
        let mut opening = Self { left_out: Vec::new(), ..self.clone() };
        opening.saves.truncate(STARTS_TRIED);
        opening
    }

    /// A scenario may have the battle's title, and still not be the one that was played.
    fn if_saves_follow_on(self) -> Result<Self, Refusal> {
        let mut opening = self.opening();
        match opening.play_next(Reader::Public) {
            Some(_) => Ok(self),
            None => Err(refusal_of(&opening.left_out)),
        }
    }

    /// A wrong start makes the next saves unreadable, or full of false findings.
    fn trouble_at_start(&self) -> (usize, usize) {
        let mut run = self.opening();
        let mut findings = 0;
        while let Some((_, report)) = run.play_next(Reader::Umpire) {
            findings += blame_in(&report);
        }
        (run.left_out.len(), findings)
    }

    pub fn began_from_save(&self) -> bool {
        !is_scenario(self.start)
    }

    pub fn sender_of_last_save(&self) -> Side {
        let opener = self.game.battle.hex().map_or(Side::First, |battle| battle.state.in_hand.turn_opener);
        let last_turn = self.saves.last().map(|save| save.heading.when());
        let ends_first_half = |save: &Save| {
            Some(save.heading.when()) == last_turn && save.heading.side_to_move != self.game.sides()[opener]
        };
        if self.saves.iter().any(ends_first_half) { opener } else { opener.enemy() }
    }

    /// Plays the next save that can be judged, and gives `reader`'s report.
    pub fn play_next(&mut self, reader: Reader) -> Option<(Save<'f>, Report)> {
        while !self.saves.is_empty() {
            stop_if_abandoned();
            self.game.battle.play_on();
            let save = self.choose_next();
            match self.game.try_save(save.name, save.bytes.to_vec(), reader) {
                Ok(report) => {
                    self.pass_over_others_of(&save, "the move");
                    return Some((save, report));
                }
                Err(refusal) => self.leave_out_all_of(&save, &refusal, reader),
            }
        }
        None
    }

    /// Of several saves of one moment, the one that blames least is taken, so that nobody is accused of another's.
    fn choose_next(&self) -> Save<'f> {
        let headings: Vec<_> = self.saves.iter().map(|save| save.heading.clone()).collect();
        let next = &self.saves[self.game.battle.hex().map_or(0, |battle| battle.likeliest_next(&headings))];
        let rivals: Vec<_> = self.saves.iter().filter(|save| save.moment() == next.moment()).collect();
        if rivals.iter().all(|rival| rival.bytes == next.bytes) {
            return next.clone();
        }
        let blame = |save: &&Save| {
            let tried = self.game.clone().try_save(save.name, save.bytes.to_vec(), Reader::Umpire);
            tried.map_or(usize::MAX, |report| blame_in(&report))
        };
        rivals.into_iter().min_by_key(blame).unwrap_or(next).clone()
    }

    /// `role` is what `taken` was taken as.
    fn pass_over_others_of(&mut self, taken: &Save, role: &str) {
        for other in self.saves.extract_if(.., |save| save.moment() == taken.moment()) {
            if std::ptr::eq(other.bytes, taken.bytes) {
                continue;
            }
            let why = if other.bytes == taken.bytes {
                format!("it is a copy of {}", taken.name)
            } else {
                format!("it has the same turn and side to move as {}, which was taken as {role}", taken.name)
            };
            self.left_out.push(LeftOut { file: other.name.into(), why });
        }
    }

    /// It was the best of its moment, so the others would fail too.
    fn leave_out_all_of(&mut self, save: &Save, refusal: &Refusal, reader: Reader) {
        let why = refusal.faults.first().map_or(String::new(), |fault| match &*fault.place {
            "" => fault.cause.clone(),
            // What is wrong with a line may tell of an enemy unit.
            place if matches!(reader, Reader::Side(_)) => format!("the arbiter cannot read {place}"),
            place => format!("{place}: {}", fault.cause),
        });
        for other in self.saves.extract_if(.., |other| other.moment() == save.moment()) {
            let why = if other.bytes == save.bytes {
                why.clone()
            } else {
                format!(
                    "like {}, which has the same turn and side to move, it could not be judged",
                    save.name
                )
            };
            self.left_out.push(LeftOut { file: other.name.into(), why });
        }
    }
}

/// For a run in which nothing could be judged.
pub fn refusal_of(left_out: &[LeftOut]) -> Refusal {
    let mut refusal = Refusal::default();
    for LeftOut { file, why } in left_out {
        refusal.add(file, "", why);
    }
    refusal
}

fn is_scenario(name: &str) -> bool {
    Extension::of(name) == Extension::Scenario
}

fn blame_in(report: &Report) -> usize {
    report.findings.iter().filter(|finding| finding.level > Level::Note).count()
}

/// The scenarios and saves whose turn can be read.
fn readable<'f>(files: &'f Uploads, left_out: &mut Vec<LeftOut>) -> Vec<Save<'f>> {
    let mut saves = Vec::new();
    for (name, bytes) in &files.0 {
        let why = match open_file(name, bytes) {
            Err(refusal) => refusal.faults.first().map(|fault| fault.cause.clone()).unwrap_or_default(),
            // A line of weather can look like a counter.
            Ok(inside) if inside.extension() == Extension::Parameters => continue,
            Ok(inside) => match (inside.kind, heading_of(&inside)) {
                (Kind::Other, _) if !matches!(inside.extension(), Extension::Save | Extension::Archive) => {
                    continue;
                }
                (Kind::EncryptedSave, _) => "this save is encrypted, so it cannot be judged".into(),
                (Kind::Save | Kind::MailedSave, Some(heading)) => {
                    saves.push(Save { name, bytes, heading });
                    continue;
                }
                (Kind::Save | Kind::MailedSave, None) => "its title and turn cannot be read".into(),
                _ => "only the game's own saves, loose or in a zip, can be tried here".into(),
            },
        };
        left_out.push(LeftOut { file: name.clone(), why });
    }
    saves
}

/// The one that has the most saves.
fn keep_one_battle(saves: &mut Vec<Save>, left_out: &mut Vec<LeftOut>) {
    let mut battles: Vec<(String, usize)> = Vec::new();
    for Save { heading, .. } in saves.iter() {
        match battles.iter_mut().find(|(title, _)| same_words(title, &heading.title)) {
            Some((_, count)) => *count += 1,
            None => battles.push((heading.title.clone(), 1)),
        }
    }
    let Some((title, _)) = battles.iter().rev().max_by_key(|(_, count)| *count) else { return };
    for other in saves.extract_if(.., |save| !same_words(title, &save.heading.title)) {
        let why = printable(&format!("it is of another battle, \"{:.200}\"", other.heading.title));
        left_out.push(LeftOut { file: other.name.into(), why });
    }
}

fn check_count(saves: &[Save], left_out: &[LeftOut], limits: TrialLimits) -> Result<(), Refusal> {
    if saves.is_empty() {
        let mut refusal = refusal_of(left_out);
        refusal.add(
            "request",
            "file",
            "add the battle's saves, which are the .bte files that your game makes",
        );
        return Err(refusal);
    }
    if saves.len() <= limits.saves {
        return Ok(());
    }
    let mut cause = format!("these are {} saves, and the limit is {}", saves.len(), limits.saves);
    if limits.saves < TrialLimits::SIGNED_IN.saves {
        cause += &format!("; sign in to have up to {} judged", TrialLimits::SIGNED_IN.saves);
    }
    Err(Refusal::of("request", "file", cause))
}
