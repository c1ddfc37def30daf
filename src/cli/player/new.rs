//! `new`: creates a game on a server.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::profile::{Home, KeptGame, Profile};
use crate::cli::arguments::way_of_playing;
use crate::cli::client::{Client, USUAL_SERVER};
use crate::cli::{book_files, read};
use crate::hexgame::model::PlayedBy;
use crate::input::decode;
use crate::rulebook::Rulebook;
use crate::service::Created;

#[derive(clap::Args)]
pub struct New {
    /// A scenario file, such as `arbiter import` prints
    pub scenario: PathBuf,
    /// A seat, such as "french=Example Player <player@example.org>". Give one or more for each side
    #[arg(long = "player", value_name = "SIDE=NAME", required = true)]
    pub players: Vec<String>,
    /// How turns are sent: saves (judged; the file shows both armies), encrypted_saves (passed on, not judged) or orders. An imported battle needs it
    #[arg(long, value_name = "WAY", value_parser = way_of_playing)]
    pub played_by: Option<PlayedBy>,
    /// Let a player send his turn unsigned, by replying to the arbiter's mail
    #[arg(long)]
    pub plain_replies: bool,
    /// Days for each move [default: no limit]
    #[arg(long, value_name = "N")]
    pub days: Option<u16>,
    #[arg(long, value_name = "URL", env = "ARBITER_SERVER", default_value = USUAL_SERVER)]
    pub server: String,
    /// An account's token, or the operator's [default: that of a game which you already have there]
    #[arg(long, env = "ARBITER_TOKEN", hide_env_values = true)]
    pub token: Option<String>,
    #[command(flatten)]
    pub home: Home,
}

impl New {
    pub fn run(self) -> Result<String> {
        let server = self.server.clone();
        let created = self.create()?;
        let mut text =
            format!("Game {} is ready. Send each player his own link, and nobody else's:\n", created.id);
        for seat in created.seats {
            let side = seat.side.unwrap_or_default();
            text += &format!(
                "\n{} ({side}):\n  {}\nor in a terminal:\n  arbiter join {} --server {server}\n",
                seat.name, seat.link, seat.invitation
            );
        }
        text.extend(created.warnings.iter().map(|warning| format!("\nWarning: {warning}\n")));
        Ok(text)
    }

    pub fn create(self) -> Result<Created> {
        #[derive(serde::Serialize)]
        struct GameRequest {
            scenario: Box<RawValue>,
            rulebook: Option<String>,
            players: Vec<Value>,
            terms: Value,
        }
        let mut profile = Profile::open(&self.home)?;
        let bytes = read(&self.scenario)?;
        let file = self.scenario.to_string_lossy();
        let name = crate::engine::named_book(&file, &bytes)?;
        let is_on_server = Rulebook::is_built_in(&name) || name.parse::<uuid::Uuid>().is_ok();
        let own_book =
            if is_on_server { None } else { Some(book_files::open_for_scenario(&self.scenario, &name)?) };
        let clock = self.days.map(|days| json!({"days": days}));
        let request = GameRequest {
            scenario: serde_json::from_str(&decode(&bytes))?,
            rulebook: own_book.as_ref().map(book_files::portable),
            terms: json!({"played_by": self.played_by, "plain_replies": self.plain_replies, "clock": clock}),
            players: self.players.iter().map(|text| player(text)).collect::<Result<_>>()?,
        };
        let token = self.token.or_else(|| profile.token_for(&self.server));
        let token = token.context("creating a game needs a token; give it with --token or ARBITER_TOKEN")?;
        let client = Client::new(&self.server, Some(&token))?;
        let server_key = client.server_key()?;
        let created: Created = client.post("games", &request)?;
        profile.add(KeptGame {
            server: self.server,
            server_key,
            id: created.id,
            side: "organiser".into(),
            token,
            key: None,
        })?;
        Ok(created)
    }
}

/// Reads `SIDE=NAME` or `SIDE=NAME <ADDRESS>`.
fn player(text: &str) -> Result<Value> {
    let (side, person) =
        text.split_once('=').with_context(|| format!("--player takes SIDE=NAME, not \"{text}\""))?;
    let (name, email) = match person.split_once('<') {
        Some((name, rest)) => (name, Some(rest.trim().trim_end_matches('>'))),
        None => (person, None),
    };
    Ok(json!({"side": side.trim(), "name": name.trim(), "email": email}))
}
