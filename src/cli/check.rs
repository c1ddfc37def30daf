//! `check` and `orders`: the engine with no server.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};

use super::player::{Which, fetch_template};
use super::{books, print, read, say};
use crate::engine::{AnyBattle, named_book};
use crate::hexgame::model::PlayedBy;
use crate::hexgame::open_file;
use crate::input::{Kind, Refusal, one_of, sha256};
use crate::moves::{self, Decision, Earlier, FilePolicy, Handling, MoveFile, Purpose, Request, Role};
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
    /// Whose view to print: a side's name, umpire or public
    #[arg(long = "as", value_name = "SIDE", default_value = "umpire")]
    reader: String,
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
        let mut game = Game::open(&self.scenario, &self.seed, self.played_by)?;
        let sides = &game.sides.clone();
        let Some(reader) = Reader::named(&self.reader, sides) else {
            anyhow::bail!(
                "--as takes {}, not \"{}\"",
                one_of(Reader::ALL.map(|reader| reader.name(sides))),
                self.reader
            );
        };
        let mut reports = Vec::new();
        for (number, path) in (1..).zip(&self.turns) {
            if self.before_signing && number < self.turns.len() {
                game.play(path)?;
                continue;
            }
            let report = match self.before_signing {
                true => game.check_before_signing(path)?,
                false => game
                    .play(path)?
                    .into_iter()
                    .find(|report| report.view == reader.name(sides))
                    .context("no report")?,
            };
            if !self.json {
                print(format_args!("{}{report}", if reports.is_empty() { "" } else { "\n\n" }))?;
            }
            reports.push(report);
        }
        if self.json {
            print(format_args!("{}\n", serde_json::to_string_pretty(&reports)?))?;
        } else if self.turns.is_empty() {
            print(format_args!("\"{}\" is a sound scenario.\n", game.battle.title_and_sides().0))?;
        }
        Ok(u8::from(reports.iter().any(Report::has_violation)).into())
    }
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
        let mut game = Game::open(scenario, &self.seed, self.played_by)?;
        for path in &self.turns {
            game.play(path)?;
        }
        anyhow::ensure!(game.battle.to_play().is_some(), "the game has ended");
        say(game.battle.template())
    }
}

pub fn way_of_playing(text: &str) -> Result<PlayedBy, String> {
    let ways = <PlayedBy as strum::VariantNames>::VARIANTS;
    text.replace('-', "_").parse().map_err(|_| format!("expected {}", one_of(ways)))
}

/// A game with no server, and no opponent to pass files to.
struct Game {
    battle: AnyBattle,
    sides: [String; 2],
    seed: String,
    played_by: Option<PlayedBy>,
    /// The hash of each file played so far, if it was one of the game's own.
    saves: Vec<Option<String>>,
}

impl Game {
    fn open(path: &Path, seed: &str, played_by: Option<PlayedBy>) -> Result<Self, Refusal> {
        let file = path.to_string_lossy();
        let bytes = read(path)?;
        if open_file(&file, &bytes)?.kind.is_save() {
            return Err(Refusal::of(
                &file,
                "",
                "this is the game's own file; arbiter import makes a scenario of it",
            ));
        }
        let book = books::open(&file, &named_book(&file, &bytes)?, books::folder_of(path))?;
        let mut battle = crate::engine::begin(&file, &bytes, book.into())?;
        books::warn(battle.book(), Some(battle.title_and_sides().1));
        battle.play_by(played_by);
        let sides = battle.title_and_sides().1.clone();
        Ok(Self { battle, sides, seed: seed.into(), played_by, saves: Vec::new() })
    }

    /// Returns each reader's report.
    fn play(&mut self, path: &Path) -> Result<Vec<Report>> {
        let decision = self.decide(path, Purpose::Play { seed: Some(self.seed.clone()) })?;
        self.battle = decision.battle.context("the battle has gone")?;
        Ok(decision.reports)
    }

    fn check_before_signing(&mut self, path: &Path) -> Result<Report> {
        Ok(self.decide(path, Purpose::DryRun)?.reports.remove(0).before_signing())
    }

    fn decide(&mut self, path: &Path, purpose: Purpose) -> Result<Decision, Refusal> {
        let sender = self.battle.to_play().and_then(|next| Side::named(&next.side, &self.sides));
        let request = Request {
            sides: self.sides.clone(),
            // Once the game is over, any file is refused.
            sender: sender.unwrap_or(Side::First),
            policy: FilePolicy {
                has_scenario: true,
                has_fog: self.battle.has_fog(),
                forward_saves: true,
                played_by: self.played_by,
                has_opponent: false,
            },
            purpose,
            files: vec![self.read_file(path)?],
            handling: Handling::default(),
            passed_before: Vec::new(),
            present_file: None,
        };
        moves::decide(Some(self.battle.clone()), &request)
    }

    fn read_file(&mut self, path: &Path) -> Result<MoveFile, Refusal> {
        let name = path.to_string_lossy().into_owned();
        let bytes = read(path)?;
        let contents = open_file(&name, &bytes)?;
        let hash = sha256(&contents.bytes);
        // Whatever else is named here is meant as a move, so its faults are wanted.
        let is_meant_as_orders = contents.kind == Kind::Other && !contents.extension().is_game_file();
        let earlier = (1..).zip(&self.saves).find(|(_, save)| save.as_ref() == Some(&hash));
        let earlier = earlier.map(|(seq, _)| Earlier::Sent(seq));
        self.saves.push(contents.kind.is_save().then(|| hash.clone()));
        Ok(MoveFile { name, sha256: hash, bytes, role: is_meant_as_orders.then_some(Role::Judge), earlier })
    }
}
