//! `replace-key`: gives each of a player's accounts a new key, and retires the old ones.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, bail};
use serde_json::{Value, json};

use super::keys;
use super::profile::{Home, Profile};
use crate::cli::client::Client;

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
            .games
            .iter()
            .filter(|kept| kept.key.is_some())
            .map(|kept| (kept.server.clone(), kept.token.clone()))
            .collect();
        if accounts.is_empty() {
            bail!("you have joined no game, so there is no key to replace");
        }
        let new = keys::public_or_make(&path)?;
        for (server, token) in accounts {
            let client = Client::new(&server, Some(&token))?;
            // The old key may be lost, so the server is asked what it was.
            let account: Value = client.post("me/keys", &json!({"add": new.to_string()}))?;
            for kept in &mut profile.games {
                if kept.token == token && kept.key.is_some() {
                    kept.key = Some(path.clone());
                }
            }
            profile.save()?;
            for key in account["keys"].as_array().into_iter().flatten() {
                if key["fingerprint"] != new.fingerprint() {
                    client.post::<Value>("me/keys", &json!({"retire": key["fingerprint"]}))?;
                }
            }
        }
        Ok(format!(
            "Your turns will now be signed with {}, and your other keys are retired.\n",
            path.display()
        ))
    }
}
