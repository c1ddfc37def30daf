//! `submit` and `seal`: sign a dispatch for some files, and send it or pack it for mailing.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::keys;
use super::profile::{KeptGame, Profile, Which, write_private};
use crate::cli::arguments::guessed_value;
use crate::cli::client::status_of;
use crate::cli::{exit_status, print, read};
use crate::hexgame::model::{Assumption, PlayedBy};
use crate::input::{Digest, sha256};
use crate::moves::{Handling, Role, UNENDED_REMARKS};
use crate::record::{Dispatch, Key, ListedFile, Receipt, Sealed};
use crate::ruling::{Evidence, Report};
use crate::service::{Checked, TurnView};

#[derive(Default, clap::Args)]
pub struct Submit {
    /// The game's .bte, or a turn file or written orders, and any other file to pass on to the opponent
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// A message for the opponent
    #[arg(long, value_name = "TEXT")]
    pub note: Option<String>,
    /// Only show what the move would be found to have done. Nothing is signed or stored. Exits as `check` does
    #[arg(long)]
    pub check: bool,
    /// If the arbiter cannot judge the files, have them kept and passed on unjudged
    #[arg(long)]
    pub custody: bool,
    /// Confirm one of the scenario's guessed values. May be repeated
    #[arg(long, value_name = "VALUE", value_parser = guessed_value)]
    pub confirm: Vec<Assumption>,
    /// For a move in custody, whose move follows [default: the other side's]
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

impl Signed {
    fn read(path: &Path) -> Option<Self> {
        serde_json::from_slice(&std::fs::read(path).ok()?).ok()
    }
}

impl Submit {
    pub fn check(self) -> Result<ExitCode> {
        let profile = Profile::open(&self.which.home)?;
        let kept = profile.choose_preferring(&self.which, KeptGame::has_the_move)?;
        let checked = self.dry_run(kept, &self.read_files()?)?;
        for file in &checked.files {
            let fate = match file.role {
                Role::Judge => "kept from your opponent",
                Role::Forward | Role::Both => "passed on to your opponent",
            };
            print(format_args!("{} would be {fate}.\n", file.name))?;
        }
        print(format_args!("\n{}", checked.report.text(&kept.rules_page())))?;
        Ok(exit_status(checked.report.has_violation()))
    }

    pub fn run(self) -> Result<String> {
        self.send(&self.read_files()?)
    }

    pub(super) fn send(&self, files: &[File]) -> Result<String> {
        let profile = Profile::open(&self.which.home)?;
        let kept = profile.choose_preferring(&self.which, KeptGame::has_the_move)?;
        let folder = profile.game_folder(kept);
        let client = kept.client()?;
        let unanswered = folder.join("unanswered.json");
        let signed = match Signed::read(&unanswered) {
            Some(signed) if is_retry(&signed, kept, &list(files), &unanswered)? => signed,
            _ => self.sign(kept, files, None)?,
        };
        write_private(&unanswered, &serde_json::to_vec(&signed)?)?;
        let fields = [("dispatch", &*signed.dispatch), ("signature", &signed.signature)];
        let answer = match client.send_move::<Receipt>(&format!("games/{}/turns", kept.id), &fields, files) {
            Err(error) if status_of(&error).is_none_or(|status| status >= 500) => {
                return Err(error.context(
                    "the turn may not have arrived; run the same command again, which cannot play it twice",
                ));
            }
            answer => answer,
        };
        std::fs::remove_file(&unanswered)?;
        let receipt = answer?;

        let seq = receipt.statement.seq;
        let receipt_file = folder.join(format!("receipt-{seq}.json"));
        write_private(&receipt_file, &serde_json::to_vec_pretty(&receipt)?)?;
        let is_genuine = Key::parse(&kept.server_key).is_ok_and(|key| receipt.is_from(&key));
        ensure!(
            is_genuine && receipt.statement.dispatch_sha256 == sha256(&signed.dispatch),
            "the server took the turn, but {} is not a receipt for it by the key that the server had when \
             you joined",
            receipt_file.display(),
        );
        let report = client.get::<Report>(&format!("games/{}/reports/{seq}", kept.id));
        let outcome = if report.as_ref().is_ok_and(is_of_unended_save) {
            format!(
                "Your save was not passed on, because its turn was not ended. It is still your move.\nKept as move {seq}."
            )
        } else {
            format!("Accepted as move {seq}.")
        };
        let report = match report {
            Ok(report) => report.text(&kept.rules_page()),
            Err(error) => format!("The report could not be fetched ({error}). Try: arbiter report {seq}\n"),
        };
        Ok(format!("{outcome} The receipt is in {}.\n\n{report}", receipt_file.display()))
    }

    pub(super) fn read_files(&self) -> Result<Vec<File>> {
        let name = |path: &PathBuf| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        self.files.iter().map(|path| Ok((name(path), read(path)?))).collect()
    }

    fn dispatch(&self, kept: &KeptGame, previous: Digest, files: &[File]) -> Result<String> {
        Ok(serde_json::to_string_pretty(&Dispatch {
            game: kept.id,
            side: kept.side.clone(),
            previous,
            files: list(files),
            note: self.note.clone(),
            // A receipt names the dispatch's hash. With a nonce, showing it gives away nothing.
            nonce: Some(hex::encode(crate::service::random()?)),
            handling: Handling {
                next: self.next.clone(),
                custody: self.custody,
                confirm: self.confirm.clone(),
            },
        })?)
    }

    pub(super) fn dry_run(&self, kept: &KeptGame, files: &[File]) -> Result<Checked> {
        let dispatch = self.dispatch(kept, kept.fetch()?.head, files)?;
        kept.client()?.send_move(&format!("games/{}/check", kept.id), &[("dispatch", &dispatch)], files)
    }

    /// The head to sign at, once the server has found nothing to refuse.
    fn checked_head(&self, kept: &KeptGame, files: &[File]) -> Result<Digest> {
        let Checked { head, report, played_by, files, .. } = self.dry_run(kept, files)?;
        let is_by_saves = played_by.is_some_and(|way| way != PlayedBy::Orders);
        let has_turn =
            files.iter().any(|file| file.role == Role::Both || (is_by_saves && file.role.is_forwarded()));
        let would_go_unjudged = report.evidence == Evidence::Custody && report.turn.is_some();
        // Leaving out the turn by mistake would cost the game its judging.
        if would_go_unjudged && !self.custody && !has_turn {
            let gaps: String =
                report.findings.iter().map(|finding| format!("\n{}", finding.message)).collect();
            bail!(
                "nothing was sent, because none of these files can be judged; to send them all the same, add --custody{gaps}"
            );
        }
        Ok(head)
    }

    /// With no `head`, the server is asked for it, and checks the files first.
    fn sign(&self, kept: &KeptGame, files: &[File], head: Option<Digest>) -> Result<Signed> {
        let key = self
            .key
            .as_ref()
            .or(kept.key.as_ref())
            .context("you organise this game, and hold no seat in it")?;
        let head = match head {
            Some(head) => head,
            None => self.checked_head(kept, files)?,
        };
        let dispatch = self.dispatch(kept, head, files)?;
        Ok(Signed { signature: keys::sign(key, &dispatch)?, dispatch })
    }
}

#[derive(clap::Args)]
#[command(mut_arg("check", |check| check.hide(true).conflicts_with("files")))]
pub struct Seal {
    #[command(flatten)]
    turn: Submit,
    /// The game's head, from its last mail. With it the server is not asked, and the turn is not checked
    #[arg(long, value_name = "HEAD")]
    previous: Option<String>,
    /// Where to write it
    #[arg(long, short, value_name = "FILE", default_value = "sealed-turn.txt")]
    output: PathBuf,
}

impl Seal {
    pub fn run(self) -> Result<String> {
        let profile = Profile::open(&self.turn.which.home)?;
        let files = self.turn.read_files()?;
        let kept = profile
            .choose_preferring(&self.turn.which, |kept| self.previous.is_some() || kept.has_the_move())?;
        let Signed { dispatch, signature } =
            self.turn.sign(kept, &files, self.previous.clone().map(Digest))?;
        let sealed =
            Sealed { dispatch, signature, files: files.into_iter().map(|(_, bytes)| bytes).collect() };
        write_private(&self.output, sealed.write()?.as_bytes())?;
        Ok(format!(
            "Attach {} to a mail to the arbiter. It is not encrypted, so never send it to your opponent.\n",
            self.output.display()
        ))
    }
}

fn is_of_unended_save(report: &Report) -> bool {
    report.remarks.iter().any(|remark| UNENDED_REMARKS.contains(&remark.as_str()))
}

/// Whether sending `listed` now repeats an unanswered dispatch. If it could as well be a new move, that is an error.
fn is_retry(signed: &Signed, kept: &KeptGame, listed: &[ListedFile], unanswered: &Path) -> Result<bool> {
    let Ok(sent) = Dispatch::read(signed.dispatch.as_bytes()) else { return Ok(false) };
    if sent.files != listed || sent.side != kept.side {
        return Ok(false);
    }
    let game = kept.fetch()?;
    if game.head == sent.previous {
        return Ok(true);
    }
    let hash = sha256(&signed.dispatch);
    let turns: Vec<TurnView> = kept.client()?.get(&format!("games/{}/turns", kept.id))?;
    let is_this_dispatch = |turn: &&TurnView| {
        turn.receipt.as_ref().is_some_and(|receipt| receipt.statement.dispatch_sha256 == hash)
    };
    let has_the_move = kept.is_to_move_in(&game);
    // If it never arrived, the server says that the game has moved on.
    let Some(accepted) = turns.iter().find(is_this_dispatch) else { return Ok(true) };
    let is_answered =
        turns.iter().any(|turn| turn.seq > accepted.seq && turn.side != kept.side && !turn.superseded);
    if has_the_move && (is_answered || accepted.superseded) {
        let since = if accepted.superseded { "undone" } else { "answered" };
        std::fs::remove_file(unanswered)?;
        bail!(
            "nothing new was sent: these files were accepted as move {}, which has since been {since}; to play them as your next move, run the command again",
            accepted.seq
        );
    }
    Ok(true)
}

/// A name and its bytes.
pub(super) type File = (String, Vec<u8>);

fn list(files: &[File]) -> Vec<ListedFile> {
    files
        .iter()
        .map(|(name, bytes)| ListedFile { name: name.clone(), sha256: sha256(bytes), role: None })
        .collect()
}
