//! `join`: takes a seat with an invitation.

use std::path::PathBuf;

use anyhow::{Result, bail};
use serde_json::{Value, json};

use super::keys;
use super::profile::{Home, KeptGame, Profile};
use crate::cli::client::{Client, USUAL_SERVER};
use crate::http::Problem;
use crate::record::Judging;
use crate::service::Accepted;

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
    /// If the invitation is a link, takes the code and the server from it. Returns its proof that it came by mail, if any.
    fn read_link(&mut self) -> Option<String> {
        let link = reqwest::Url::parse(self.invitation.trim_matches(['<', '>', ' '])).ok()?;
        self.invitation = link.path().strip_prefix("/join/")?.trim_end_matches(['/', '.']).into();
        self.server = link.origin().ascii_serialization();
        link.query_pairs().find(|(name, _)| name == "mail").map(|(_, proof)| proof.into())
    }

    /// The key that was named, or else the one last used, or else the profile's own.
    fn key_path(&self, profile: &Profile) -> Result<PathBuf> {
        let last_used = profile.games.iter().rev().find_map(|kept| kept.key.clone());
        let path = self.key.clone().or(last_used).unwrap_or_else(|| profile.folder.join("id_ed25519"));
        Ok(std::path::absolute(path)?)
    }

    /// Accepts under the account that the profile has on this server, or else under a new one.
    fn accept(&self, profile: &Profile, request: &Value) -> Result<Accepted> {
        let signed_in = Client::new(&self.server, profile.token_for(&self.server).as_deref())?;
        let error = match signed_in.post("invitations/accept", request) {
            Ok(accepted) => return Ok(accepted),
            Err(error) => error,
        };
        let Some(problem) = error.downcast_ref::<Problem>() else { return Err(error) };
        let plays_other_side = problem.is_conflict("both-sides");
        let is_token_dead = matches!(problem.status, 401 | 403);
        // Someone trying both sides of a game gets an account for each.
        if is_token_dead || (plays_other_side && self.both_sides) {
            return Client::new(&self.server, None)?.post("invitations/accept", request);
        }
        if plays_other_side {
            bail!(
                "this is the other side's invitation, so it was left unused; to play both sides, add --both-sides"
            );
        }
        Err(error)
    }

    pub fn run(mut self) -> Result<String> {
        let mail = self.read_link();
        let mut profile = Profile::open(&self.home)?;
        let path = self.key_path(&profile)?;
        let key = keys::public_or_make(&path)?.to_string();
        let server_key = Client::new(&self.server, None)?.server_key()?;
        let accepted =
            self.accept(&profile, &json!({"invitation": self.invitation, "mail": mail, "key": key}))?;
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
        let kept = KeptGame {
            server: self.server,
            server_key,
            id: game,
            side,
            token: accepted.token,
            key: Some(path.clone()),
        };
        profile.add(kept.clone())?;
        let game = kept.fetch()?;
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
            super::reading::describe(&kept, &game)
        ))
    }
}
