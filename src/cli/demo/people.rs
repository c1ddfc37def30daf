//! The demo's organiser and players, who use the same commands as anyone at a terminal.

use std::path::PathBuf;

use anyhow::Result;
use uuid::Uuid;

use crate::cli::player::{Home, Join, New, ReadReport, Submit, Which, link};
use crate::hexgame::model::PlayedBy;
use crate::moves::Seq;
use crate::ruling::Report;

/// The players are named for their sides in the first game.
#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Person {
    French,
    Allied,
    Umpire,
    /// A player in the tournament, by his number from 1.
    #[strum(to_string = "entrant-{0}")]
    Entrant(usize),
}

impl Person {
    pub const PLAYERS: [Self; 2] = [Self::French, Self::Allied];
    pub const ALL: [Self; 3] = [Self::French, Self::Allied, Self::Umpire];
}

pub struct People {
    pub server: String,
    /// The organiser's. He umpires every game.
    pub token: String,
    /// Holds each person's profile, and the files that they send and read.
    pub folder: PathBuf,
}

impl People {
    /// Creates a game, and seats the players in the order of its sides.
    pub fn start(&self, scenario: &str, played_by: Option<PlayedBy>) -> Result<Uuid> {
        let sides: [String; 2] =
            serde_json::from_value(scenario.parse::<serde_json::Value>()?["sides"].take())?;
        let created = New {
            scenario: self.write("scenario.json", scenario.as_bytes())?,
            players: (1..)
                .zip(sides)
                .map(|(number, side)| format!("{side}=Example player {number}"))
                .collect(),
            server: self.server.clone(),
            token: Some(self.token.clone()),
            played_by,
            plain_replies: false,
            days: Some(7),
            home: self.home(Person::Umpire),
        }
        .create()?;
        for (player, seat) in Person::PLAYERS.into_iter().zip(created.seats) {
            self.join(player, seat.invitation)?;
        }
        Ok(created.id)
    }

    pub fn join(&self, player: Person, invitation: String) -> Result<()> {
        let server = self.server.clone();
        Join { invitation, server, key: None, both_sides: false, home: self.home(player) }.run()?;
        Ok(())
    }

    pub fn send(&self, sender: Person, game: Uuid, name: &str, bytes: &[u8]) -> Result<()> {
        let files = vec![self.write(name, bytes)?];
        Submit { files, which: self.which(sender, game), ..Submit::default() }.run().map(drop)
    }

    /// One move's report, as text.
    pub fn read(&self, reader: Person, game: Uuid, seq: Seq) -> Result<String> {
        ReadReport { seq: Some(seq), json: false, which: self.which(reader, game) }.run()
    }

    pub fn report(&self, reader: Person, game: Uuid, seq: Seq) -> Result<Report> {
        let json = ReadReport { seq: Some(seq), json: true, which: self.which(reader, game) }.run()?;
        Ok(serde_json::from_str(&json)?)
    }

    pub fn sign_in_link(&self, person: Person, game: Uuid) -> Result<String> {
        link(&self.which(person, game))
    }

    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        let path = self.folder.join(name);
        std::fs::create_dir_all(&self.folder)?;
        std::fs::write(&path, bytes)?;
        Ok(path)
    }

    fn home(&self, person: Person) -> Home {
        Home { home: Some(self.folder.join(person.to_string())) }
    }

    fn which(&self, person: Person, game: Uuid) -> Which {
        Which { home: self.home(person), game: Some(game.to_string()), ..Which::default() }
    }
}
