//! `check` and `orders`: the engine with no server.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressIterator};

use super::arguments::way_of_playing;
use super::player::{Which, fetch_template};
use super::{book_files, exit_status, print, progress, read, say};
use crate::engine::named_book;
use crate::hexgame::model::PlayedBy;
use crate::hexgame::open_file;
use crate::input::{Refusal, one_of};
use crate::moves::{LocalGame, Reports};
use crate::record::settlements::any_violation_stands;
use crate::ruling::{Reader, Report, Side};

#[derive(clap::Args)]
pub struct Check {
    scenario: PathBuf,
    /// Turn files, written orders or the game's own saves, in the order of play. With none, only the scenario is checked
    #[arg(value_name = "TURN")]
    turns: Vec<PathBuf>,
    /// Print an array with one report for each file
    #[arg(long)]
    json: bool,
    /// Whose view to print: a side's name, umpire or public [default: for saves the side that moved last, otherwise umpire]
    #[arg(long = "as", value_name = "SIDE")]
    reader: Option<String>,
    /// Print only the last file's report, for its sender, judged against the enemy that he knew before it
    #[arg(long, conflicts_with = "reader", requires = "turns")]
    before_signing: bool,
    /// For a tabletop game: any words from which to roll its dice
    #[arg(long, value_name = "TEXT", default_value = "practice")]
    seed: String,
    /// The game's term: saves, encrypted_saves or orders. It decides how much each side is shown
    #[arg(long, value_name = "WAY", value_parser = way_of_playing)]
    played_by: Option<PlayedBy>,
}

impl Check {
    pub fn run(self) -> Result<ExitCode> {
        let mut game = open_game(&self.scenario, self.played_by)?;
        let reports = self.judge_turns(&mut game)?;
        let set_up = if self.turns.is_empty() { game.battle.illegal_set_up() } else { Default::default() };
        if self.json {
            print(super::json::pretty(&reports)?)?;
        } else {
            if !set_up.breaches.is_empty() {
                let breaches = set_up.breaches.join("\n");
                print(format_args!("The armies break the rules as they are set up.\n{breaches}\n"))?;
            } else if self.turns.is_empty() {
                print(format_args!("\"{}\" is a sound scenario.\n", game.battle.title_and_sides().0))?;
            }
            let is_readers_move = self.reader.as_ref() == Some(&game.sides()[game.sender()]);
            if is_readers_move
                && let Some(briefing) = game.battle.briefing()
                && briefing.has_anything_to_say()
            {
                print(format_args!("\nBriefing\n{briefing}"))?;
            }
        }
        let is_illegal = !set_up.breaches.is_empty() && !set_up.is_put_to_players;
        Ok(exit_status(is_illegal || any_violation_stands(&reports)))
    }

    /// Plays the files. Unless JSON is wanted, each report is printed as soon as its reader is known.
    fn judge_turns(&self, game: &mut LocalGame) -> Result<Vec<Report>> {
        let mut reports = Vec::new();
        let bar = progress::bar(self.turns.len(), "Judging {wide_bar} {pos}/{len} files")?;
        let mut show = |report: Report| -> Result<()> {
            if !self.json {
                let gap = if reports.is_empty() { "" } else { "\n\n" };
                bar.suspend(|| print(format_args!("{gap}{report}")))?;
            }
            reports.push(report);
            Ok(())
        };
        if self.before_signing
            && let Some((last, earlier)) = self.turns.split_last()
        {
            for path in earlier.iter().progress_with(bar.clone()) {
                play(game, path, &self.seed)?;
            }
            show(game.check_before_signing(&last.to_string_lossy(), read(last)?)?)?;
        } else if self.reader.is_none() && self.turns.iter().any(|path| is_save(path)) {
            for report in self.in_last_senders_view(game, &bar)? {
                show(report)?;
            }
        } else {
            let reader = self.named_reader(game.sides())?;
            for path in self.turns.iter().progress_with(bar.clone()) {
                show(play(game, path, &self.seed)?.read_by(reader))?;
            }
        }
        bar.finish_and_clear();
        Ok(reports)
    }

    fn named_reader(&self, sides: &[String; 2]) -> Result<Reader> {
        let Some(name) = &self.reader else { return Ok(Reader::Umpire) };
        Reader::named(name, sides).with_context(|| {
            format!("--as takes {}, not \"{name}\"", one_of(Reader::ALL.map(|reader| reader.name(sides))))
        })
    }

    /// Whoever checks a game's saves has most likely made the last, and must not be shown what his game hides.
    /// His side is known only once every file is played, so a refusal leaves no report.
    fn in_last_senders_view(&self, game: &mut LocalGame, bar: &ProgressBar) -> Result<Vec<Report>> {
        let mut played = Vec::new();
        for path in self.turns.iter().progress_with(bar.clone()) {
            played.push(play(game, path, &self.seed)?);
        }
        let sender =
            played.last().and_then(|last| Side::named(last.sender(), game.sides())).unwrap_or(Side::First);
        Ok(played.into_iter().map(|reports| reports.read_by(Reader::Side(sender))).collect())
    }
}

/// A file that does not open is refused when its turn comes.
fn is_save(path: &Path) -> bool {
    let Ok(bytes) = read(path) else { return false };
    open_file(&path.to_string_lossy(), &bytes).is_ok_and(|contents| contents.kind.is_save())
}

#[derive(clap::Args)]
pub struct Orders {
    /// [default: your game on a server]
    #[arg(conflicts_with = "game")]
    scenario: Option<PathBuf>,
    /// The moves played so far
    #[arg(value_name = "TURN")]
    turns: Vec<PathBuf>,
    #[command(flatten)]
    which: Which,
    /// For a tabletop game: any words from which to roll its dice
    #[arg(long, value_name = "TEXT", default_value = "practice")]
    seed: String,
    /// The game's term: saves, encrypted_saves or orders. It decides how much each side is shown
    #[arg(long, value_name = "WAY", value_parser = way_of_playing)]
    played_by: Option<PlayedBy>,
}

impl Orders {
    pub fn run(self) -> Result<ExitCode> {
        let Some(scenario) = &self.scenario else { return say(fetch_template(&self.which)?) };
        let mut game = open_game(scenario, self.played_by)?;
        for path in &self.turns {
            play(&mut game, path, &self.seed)?;
        }
        anyhow::ensure!(game.battle.to_play().is_some(), "the game has ended");
        say(game.battle.template())
    }
}

fn open_game(path: &Path, played_by: Option<PlayedBy>) -> Result<LocalGame, Refusal> {
    let file = path.to_string_lossy();
    let bytes = read(path)?;
    if open_file(&file, &bytes)?.kind.is_save() {
        return Err(Refusal::of(
            &file,
            "",
            "this is the game's own file; arbiter import makes a scenario of it",
        ));
    }
    let book = book_files::open_for_scenario(path, &named_book(&file, &bytes)?)?;
    let battle = crate::engine::begin(&file, &bytes, book.into())?;
    book_files::warn(battle.book(), Some(battle.title_and_sides().1));
    Ok(LocalGame::begin(battle, played_by))
}

fn play(game: &mut LocalGame, path: &Path, seed: &str) -> Result<Reports, Refusal> {
    game.play(&path.to_string_lossy(), read(path)?, Some(seed))
}
