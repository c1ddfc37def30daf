//! `submit`: signs a dispatch for some files, sends it, and keeps the receipt.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::keys;
use super::profile::{Part, Profile, Which, write_private};
use crate::cli::read;
use crate::http::Problem;
use crate::record::{Dispatch, Key, ListedFile, sha256};
use crate::report::Report;

#[derive(clap::Args)]
pub struct Submit {
    /// The turn file, and any file of the game's own to pass on to the opponent
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// A message for the opponent
    #[arg(long, value_name = "TEXT")]
    pub note: Option<String>,
    /// In a game that is custody only, whose move follows [default: the other side's]
    #[arg(long, value_name = "SIDE")]
    pub next: Option<String>,
    /// Sign with this key [default: the one that you joined with]
    #[arg(long, value_name = "FILE")]
    pub key: Option<PathBuf>,
    #[command(flatten)]
    pub which: Which,
}

/// Kept until the server answers, so that running the command again is a retry and not a second move.
#[derive(Serialize, Deserialize)]
struct Signed {
    dispatch: String,
    signature: String,
}

impl Submit {
    pub fn run(self) -> Result<String> {
        let profile = Profile::open(&self.which.home)?;
        let has_the_move = |part: &Part| {
            part.look().is_ok_and(|game| game.to_play.is_some_and(|next| next.side == part.side))
        };
        let part = profile.choose(&self.which, has_the_move)?;
        let name = |path: &PathBuf| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let files =
            self.files.iter().map(|path| Ok((name(path), read(path)?))).collect::<Result<Vec<_>>>()?;
        let listed: Vec<_> = files
            .iter()
            .map(|(name, bytes)| ListedFile { name: name.clone(), sha256: sha256(bytes), role: None })
            .collect();

        let (folder, client) = (profile.game_folder(part), part.client()?);
        let pending = folder.join("unanswered.json");
        let earlier =
            std::fs::read(&pending).ok().and_then(|bytes| serde_json::from_slice::<Signed>(&bytes).ok());
        let is_retry = |signed: &Signed| {
            Dispatch::read(signed.dispatch.as_bytes())
                .is_ok_and(|sent| sent.files == listed && sent.side == part.side)
        };
        let signed = match earlier.filter(is_retry) {
            Some(signed) => signed,
            None => self.sign(part, listed)?,
        };
        write_private(&pending, &serde_json::to_vec(&signed)?)?;
        let answer = match client.submit(part.game, &signed.dispatch, &signed.signature, &files) {
            Err(error) if error.downcast_ref::<Problem>().is_none_or(|problem| problem.status >= 500) => {
                return Err(error.context(
                    "the turn may not have arrived; run the same command again, which cannot play it twice",
                ));
            }
            answer => answer,
        };
        std::fs::remove_file(&pending)?;
        let receipt = answer?;

        let seq = receipt.statement.seq;
        let kept = folder.join(format!("receipt-{seq}.json"));
        write_private(&kept, &serde_json::to_vec_pretty(&receipt)?)?;
        let genuine = Key::parse(&part.server_key).is_ok_and(|key| receipt.is_from(&key));
        ensure!(
            genuine && receipt.statement.dispatch_sha256 == sha256(&signed.dispatch),
            "the server took the turn, but {} is not a receipt for it by the key that the server had when \
             you joined",
            kept.display(),
        );
        let report = client.get::<Report>(&format!("games/{}/reports/{seq}", part.game));
        let report = report.map_or_else(
            |error| format!("The report could not be fetched ({error}). Try: arbiter report {seq}\n"),
            |report| report.to_string(),
        );
        Ok(format!("Accepted as move {seq}. The receipt is in {}.\n\n{report}", kept.display()))
    }

    fn sign(&self, part: &Part, files: Vec<ListedFile>) -> Result<Signed> {
        let key = self
            .key
            .as_ref()
            .or(part.key.as_ref())
            .context("you organise this game, and hold no seat in it")?;
        let dispatch = Dispatch {
            game: part.game,
            side: part.side.clone(),
            previous: part.look()?.head,
            files,
            note: self.note.clone(),
            // A receipt names the dispatch's hash. With a nonce, showing it gives away nothing.
            nonce: Some(hex::encode(crate::service::random()?)),
            next: self.next.clone(),
        };
        let dispatch = serde_json::to_string_pretty(&dispatch)?;
        Ok(Signed { signature: keys::sign(key, &dispatch)?, dispatch })
    }
}
