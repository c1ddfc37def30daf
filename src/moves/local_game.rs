//! A game with no server and no opponent to pass files to, for `arbiter check`, Try it and a book's cases.

use super::{Decision, Earlier, FilePolicy, Handling, MoveFile, PartRequest, Purpose, Role, Seq, decide};
use crate::engine::AnyBattle;
use crate::hexgame::model::PlayedBy;
use crate::hexgame::open_file;
use crate::input::{Digest, Kind, Refusal, sha256};
use crate::ruling::{Reader, Report, Side};

#[derive(Clone)]
pub struct LocalGame {
    pub battle: AnyBattle,
    played_by: Option<PlayedBy>,
    /// For each file played so far: its hash, if it was a save.
    saves: Vec<Option<Digest>>,
}

/// Every reader's report on one file.
pub struct Reports {
    views: Vec<Report>,
}

/// A file that is ready to be decided on.
struct Prepared {
    file: MoveFile,
    is_save: bool,
    /// A copy of the battle, at the move that the file is of.
    battle: AnyBattle,
}

impl Reports {
    /// The name of the side that sent the file.
    pub fn sender(&self) -> &str {
        &self.views[0].side
    }

    pub fn read_by(mut self, reader: Reader) -> Report {
        let place = Reader::ALL.iter().position(|each| *each == reader);
        self.views.swap_remove(place.expect("every reader is listed"))
    }
}

impl LocalGame {
    pub fn begin(mut battle: AnyBattle, played_by: Option<PlayedBy>) -> Self {
        battle.play_by(played_by);
        Self { battle, played_by, saves: Vec::new() }
    }

    pub fn sides(&self) -> &[String; 2] {
        self.battle.title_and_sides().1
    }

    /// Whose file comes next. Once the game is over it does not matter, since any file is refused.
    pub fn sender(&self) -> Side {
        sender(&self.battle)
    }

    /// A game on a table needs the `seed` of its dice.
    pub fn play(&mut self, name: &str, bytes: Vec<u8>, seed: Option<&str>) -> Result<Reports, Refusal> {
        let views = self.advance(name, bytes, Purpose::Play { seed: seed.map(String::from) })?;
        Ok(Reports { views })
    }

    /// Plays a save that must be readable, and gives one reader's report. A refused save changes nothing.
    pub fn try_save(&mut self, name: &str, bytes: Vec<u8>, reader: Reader) -> Result<Report, Refusal> {
        Ok(self.advance(name, bytes, Purpose::Trial(reader))?.remove(0))
    }

    /// The sender's report. The game stays as it was.
    pub fn check_before_signing(&self, name: &str, bytes: Vec<u8>) -> Result<Report, Refusal> {
        let Prepared { file, battle, .. } = self.prepare(name, bytes)?;
        Ok(self.decide(battle, file, Purpose::DryRun)?.reports.remove(0).before_signing())
    }

    fn advance(&mut self, name: &str, bytes: Vec<u8>, purpose: Purpose) -> Result<Vec<Report>, Refusal> {
        let Prepared { file, is_save, battle } = self.prepare(name, bytes)?;
        let save = is_save.then(|| file.sha256.clone());
        let decision = self.decide(battle, file, purpose)?;
        self.battle = decision.battle.expect("a battle that is given comes back");
        self.saves.push(save);
        Ok(decision.reports)
    }

    fn prepare(&self, name: &str, bytes: Vec<u8>) -> Result<Prepared, Refusal> {
        let contents = open_file(name, &bytes)?;
        let (hash, kind) = (sha256(&contents.bytes), contents.kind);
        let mut battle = self.battle.clone();
        battle.skip_missing_moves(&contents);
        // Nothing is passed on here, so an unknown file was meant as orders. Judging it will say what is wrong.
        let is_meant_as_orders = kind == Kind::Other && !contents.extension().is_game_file();
        let earlier = Seq::in_order().zip(&self.saves).find(|(_, save)| save.as_ref() == Some(&hash));
        let file = MoveFile {
            name: name.into(),
            sha256: hash,
            bytes,
            role: is_meant_as_orders.then_some(Role::Judge),
            earlier: earlier.map(|(seq, _)| Earlier::Sent(seq)),
        };
        Ok(Prepared { file, is_save: kind.is_save(), battle })
    }

    fn decide(&self, battle: AnyBattle, file: MoveFile, purpose: Purpose) -> Result<Decision, Refusal> {
        let request = PartRequest {
            sides: self.sides().clone(),
            sender: sender(&battle),
            policy: FilePolicy {
                has_scenario: true,
                has_fog: self.battle.has_fog(),
                played_by: self.played_by,
                has_opponent: false,
            },
            purpose,
            files: vec![file],
            handling: Handling::default(),
            passed_before: Vec::new(),
            present_file: None,
        };
        decide(Some(battle), &request)
    }
}

fn sender(battle: &AnyBattle) -> Side {
    let to_play = battle.to_play().and_then(|next| Side::named(&next.side, battle.title_and_sides().1));
    to_play.unwrap_or(Side::First)
}
