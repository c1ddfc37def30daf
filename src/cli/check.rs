//! `check` and `orders`: the engine with no server.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;

use super::player::{Which, fetch_template};
use super::{books, print, read, say};
use crate::contest::{Contest, Ruled, named_book};
use crate::engine::{PassedOn, Rejection, Sending};
use crate::formats::{Contents, Kind, Refusal, one_of};
use crate::game::PlayedBy;
use crate::record::{GameTerms, NOT_ENCRYPTED, sha256};
use crate::report::{Reader, Report};

/// Files that a game passes on, and that cannot be orders with a slip in them.
const CARRIED: [&str; 2] = ["vlog", "vsav"];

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
        let sides = &game.battle.title_and_sides().1.clone();
        let Some(reader) = Reader::named(&self.reader, sides) else {
            anyhow::bail!(
                "--as takes {}, not \"{}\"",
                one_of(Reader::ALL.map(|reader| reader.name(sides))),
                self.reader
            );
        };
        let mut reports = Vec::new();
        for (number, path) in (1..).zip(&self.turns) {
            let is_rehearsal = self.before_signing && number == self.turns.len();
            let sender =
                game.battle.to_play().and_then(|next| Reader::named(&next.side, sides)).unwrap_or(reader);
            let judgement = game.play(path, is_rehearsal)?;
            let report = match (self.before_signing, is_rehearsal) {
                (false, _) => game.battle.report(&judgement, reader),
                (true, true) => game.battle.report(&judgement, sender).before_signing(),
                (true, false) => continue,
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
            game.play(path, false)?;
        }
        anyhow::ensure!(game.battle.to_play().is_some(), "the game has ended");
        say(game.battle.template())
    }
}

pub fn way_of_playing(text: &str) -> Result<PlayedBy, String> {
    let ways = <PlayedBy as strum::VariantNames>::VARIANTS;
    text.replace('-', "_").parse().map_err(|_| format!("expected {}", one_of(ways)))
}

struct Game {
    battle: Contest,
    seed: String,
    played_by: Option<PlayedBy>,
    /// The hashes of the game's own files played so far.
    saves: Vec<String>,
}

impl Game {
    fn open(path: &Path, seed: &str, played_by: Option<PlayedBy>) -> Result<Self, Refusal> {
        let (file, bytes) = (path.to_string_lossy(), read(path)?);
        if Contents::of(&file, &bytes)?.kind.is_save() {
            return Err(Refusal::of(
                &file,
                "",
                "this is the game's own file; arbiter import makes a scenario of it",
            ));
        }
        let book = books::open(&file, &named_book(&file, &bytes)?, books::folder_of(path))?;
        let mut battle = Contest::begin(&file, &bytes, book.into())?;
        GameTerms { played_by, ..GameTerms::default() }.apply_to(&mut battle);
        Ok(Self { battle, seed: seed.into(), played_by, saves: Vec::new() })
    }

    fn play(&mut self, path: &Path, is_rehearsal: bool) -> Result<Ruled, Refusal> {
        let (file, bytes) = (path.to_string_lossy(), read(path)?);
        let contents = Contents::of(&file, &bytes)?;
        if contents.holds_readable_save && self.played_by == Some(PlayedBy::EncryptedSaves) {
            return Err(Refusal::of(&file, "", NOT_ENCRYPTED));
        }
        if contents.kind.is_save() {
            let hash = sha256(&contents.bytes);
            if self.saves.contains(&hash) {
                return Err(Refusal::of(
                    &file,
                    "",
                    "this is the same file as an earlier move; give the new one",
                ));
            }
            self.saves.push(hash);
        }
        let passed_on = if contents.kind.is_save() { PassedOn::Judged } else { PassedOn::Nothing };
        let sending = Sending { passed_on, ..Sending::default() };
        let judged = match is_rehearsal {
            _ if contents.kind == Kind::Other && contents.has_extension(&CARRIED) => {
                self.battle.hex().map_or(Ok(()), |battle| battle.check_running(&file))?;
                Err(Rejection::Unreadable(Refusal::default()))
            }
            true => self.battle.rehearse(&contents, sending),
            false => self.battle.judge(&contents, sending, Some(&self.seed)),
        };
        match judged {
            Err(Rejection::Unreadable(gap)) => {
                let gap = Some(&gap).filter(|_| contents.kind != Kind::EncryptedSave);
                self.battle.pass_unread(
                    "The arbiter cannot read this file, so the move was not judged.",
                    gap,
                    false,
                )
            }
            judged => Ok(judged?),
        }
    }
}
