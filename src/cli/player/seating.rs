//! `new`, `join`, `replace-key` and `concede`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::keys;
use super::profile::{Home, Part, Profile, Which};
use crate::cli::check::way_of_playing;
use crate::cli::client::Client;
use crate::cli::{books, read};
use crate::hexgame::model::PlayedBy;
use crate::http::Problem;
use crate::input::decode;
use crate::record::Judging;
use crate::rulebook::Rulebook;
use crate::service::{Accepted, Created, GameView};

const USUAL_SERVER: &str = "http://127.0.0.1:8080";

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
        struct Request {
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
        let own_book = (!is_on_server)
            .then(|| books::open(&file, &name, books::folder_of(&self.scenario)))
            .transpose()?;
        let request = Request {
            scenario: serde_json::from_str(&decode(&bytes))?,
            rulebook: own_book.as_ref().map(books::portable),
            terms: json!({"played_by": self.played_by, "plain_replies": self.plain_replies, "clock": self.days.map(|days| json!({"days": days}))}),
            players: self.players.iter().map(|text| player(text)).collect::<Result<_>>()?,
        };
        let token = self.token.or_else(|| token_for(&profile, &self.server));
        let token = token.context("creating a game needs a token; give it with --token or ARBITER_TOKEN")?;
        let client = Client::new(&self.server, Some(&token))?;
        let server_key = server_key(&client)?;
        let created: Created = client.post("games", &request)?;
        profile.add(Part {
            server: self.server,
            server_key,
            game: created.id,
            side: "organiser".into(),
            token,
            key: None,
        })?;
        Ok(created)
    }
}

fn player(text: &str) -> Result<Value> {
    let (side, person) =
        text.split_once('=').with_context(|| format!("--player takes SIDE=NAME, not \"{text}\""))?;
    let (name, email) = person
        .split_once('<')
        .map_or((person, None), |(name, rest)| (name, Some(rest.trim().trim_end_matches('>'))));
    Ok(json!({"side": side.trim(), "name": name.trim(), "email": email}))
}

fn token_for(profile: &Profile, server: &str) -> Option<String> {
    let there =
        profile.parts.iter().find(|part| part.server.trim_end_matches('/') == server.trim_end_matches('/'));
    there.map(|part| part.token.clone())
}

fn server_key(client: &Client) -> Result<String> {
    Ok(client.get::<Value>("server-key")?["key"].as_str().context("the server gave no key")?.into())
}

#[derive(clap::Args)]
pub struct Join {
    /// The link that you were sent, or the code at its end
    pub invitation: String,
    #[arg(long, value_name = "URL", env = "ARBITER_SERVER", default_value = USUAL_SERVER)]
    pub server: String,
    /// An OpenSSH Ed25519 private key to sign with. It is made if it does not exist [default: the arbiter's own]
    #[arg(long, value_name = "FILE")]
    pub key: Option<PathBuf>,
    /// Take this seat even though you already play the other side, to try a game out alone
    #[arg(long)]
    pub both_sides: bool,
    #[command(flatten)]
    pub home: Home,
}

impl Join {
    /// A link names its server, and may carry proof that it came by mail. Returns that proof.
    fn read_link(&mut self) -> Option<String> {
        let link = reqwest::Url::parse(self.invitation.trim_matches(['<', '>', ' '])).ok()?;
        self.invitation = link.path().strip_prefix("/join/")?.trim_end_matches(['/', '.']).into();
        self.server = link.origin().ascii_serialization();
        link.query_pairs().find(|(name, _)| name == "mail").map(|(_, proof)| proof.into())
    }

    pub fn run(mut self) -> Result<String> {
        let mail = self.read_link();
        let mut profile = Profile::open(&self.home)?;
        let in_use = || profile.parts.iter().rev().find_map(|part| part.key.clone());
        let path = std::path::absolute(
            self.key.or_else(in_use).unwrap_or_else(|| profile.folder.join("id_ed25519")),
        )?;
        let request = json!({"invitation": self.invitation, "mail": mail, "key": keys::public_or_make(&path)?.to_string()});
        let stranger = Client::new(&self.server, None)?;
        let server_key = server_key(&stranger)?;
        let signed_in = Client::new(&self.server, token_for(&profile, &self.server).as_deref())?;
        // Someone trying both sides of a game gets an account for each. So does one whose old token is dead.
        let needs_own_account = |problem: &Problem| {
            self.both_sides && problem.is_conflict("both-sides") || matches!(problem.status, 401 | 403)
        };
        let accepted: Accepted = match signed_in.post("invitations/accept", &request) {
            Err(error) if error.downcast_ref().is_some_and(needs_own_account) => {
                stranger.post("invitations/accept", &request)?
            }
            Err(error)
                if error
                    .downcast_ref()
                    .is_some_and(|problem: &Problem| problem.is_conflict("both-sides")) =>
            {
                bail!(
                    "this is the other side's invitation, so it was left unused; to play both sides, add \
                     --both-sides"
                )
            }
            answer => answer?,
        };
        let Some(game) = accepted.game else {
            let link: Value =
                Client::new(&self.server, Some(&accepted.token))?.post("me/links", &json!({}))?;
            return Ok(format!(
                "You have joined the tournament, and have no game in it yet. To follow it, open this link within \
                 three days. It signs your browser in:\n{}\n",
                link["link"].as_str().unwrap_or_default()
            ));
        };
        let side = accepted.side.unwrap_or_else(|| "umpire".into());
        let part = Part {
            server: self.server,
            server_key,
            game,
            side,
            token: accepted.token,
            key: Some(path.clone()),
        };
        profile.add(part.clone())?;
        let game = part.look()?;
        let warnings: String =
            game.terms.warnings(game.fog).iter().map(|warning| format!("\nWarning: {warning}\n")).collect();
        let way = game.terms.way_of_playing(Judging::of(game.rulebook.as_ref()));
        let way = way.map(|way| format!("\n{way}\n")).unwrap_or_default();
        let mail = accepted.mail_to.map_or_else(String::new, |address| {
            format!("\nYour reports are mailed to {address}. If that is not you, set your own address on your account's page.")
        });
        Ok(format!(
            "You have joined. Your turns will be signed with {}.{mail}\n\n{}{way}{warnings}",
            path.display(),
            super::reading::describe(&part, &game)
        ))
    }
}

#[derive(clap::Args)]
pub struct ReplaceKey {
    /// The new private key. It is made if it does not exist
    key: PathBuf,
    #[command(flatten)]
    home: Home,
}

impl ReplaceKey {
    pub fn run(self) -> Result<String> {
        let mut profile = Profile::open(&self.home)?;
        let path = std::path::absolute(&self.key)?;
        let accounts: BTreeSet<_> = profile
            .parts
            .iter()
            .filter(|part| part.key.is_some())
            .map(|part| (part.server.clone(), part.token.clone()))
            .collect();
        if accounts.is_empty() {
            bail!("you have joined no game, so there is no key to replace");
        }
        let new = keys::public_or_make(&path)?;
        for (server, token) in accounts {
            let client = Client::new(&server, Some(&token))?;
            // The old key may be lost, so the server is asked what it was.
            let account: Value = client.post("me/keys", &json!({"add": new.to_string()}))?;
            let of_account =
                profile.parts.iter_mut().filter(|part| part.token == token && part.key.is_some());
            of_account.for_each(|part| part.key = Some(path.clone()));
            profile.save()?;
            for old in account["keys"]
                .as_array()
                .into_iter()
                .flatten()
                .filter(|key| key["fingerprint"] != new.fingerprint())
            {
                client.post::<Value>("me/keys", &json!({"retire": old["fingerprint"]}))?;
            }
        }
        Ok(format!(
            "Your turns will now be signed with {}, and your other keys are retired.\n",
            path.display()
        ))
    }
}

#[derive(clap::Args)]
pub struct Concede {
    #[command(flatten)]
    which: Which,
    /// Confirm that you mean it
    #[arg(long)]
    yes: bool,
}

impl Concede {
    pub fn run(self) -> Result<String> {
        let profile = Profile::open(&self.which.home)?;
        let part = profile.choose(&self.which, |_| true)?;
        if !self.yes {
            bail!(
                "this ends \"{}\" for good, as a loss for {}; add --yes if you mean it",
                part.look()?.title,
                part.side
            );
        }
        let game: GameView = part.client()?.post(&format!("games/{}/concession", part.game), &json!({}))?;
        Ok(super::reading::describe(part, &game))
    }
}
