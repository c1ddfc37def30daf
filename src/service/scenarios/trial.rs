//! Try it: judges the saves of a game that was played elsewhere. Nothing is stored.

mod judging;
mod run;
mod summary;

use serde::Serialize;
use utoipa::ToSchema;

pub use self::summary::{MoveLine, RuleFindings, TrialSummary};
use super::examples::{EXAMPLE_BATTLE, EXAMPLE_SAVES};
use super::secrecy::Screened;
use super::uploads::Uploads;
use crate::engine::Field;
use crate::input::{Refusal, limits};
use crate::ruling::{Briefing, Report, Situation};
use crate::service::{Caller, Error, Result, Service, Upload, off_thread_reading};

/// How much one trial may hold.
#[derive(Clone, Copy)]
pub struct TrialLimits {
    pub saves: usize,
    unpacked_bytes: usize,
}

impl TrialLimits {
    pub const VISITOR: Self = Self { saves: 20, unpacked_bytes: limits::UNPACKED_BYTES };
    pub const SIGNED_IN: Self = Self { saves: 400, unpacked_bytes: 96 << 20 };
}

pub struct TrialRequest {
    pub files: TrialFiles,
    pub book: TrialBook,
    /// A side's name, or `umpire` for both armies. By default, the side that made the last save.
    pub view: Option<String>,
    /// The first move to give whole. With it there is no summary, so the moves after those given are not judged.
    pub from: Option<usize>,
}

pub enum TrialFiles {
    Example,
    Uploaded(Vec<Upload>),
}

pub enum TrialBook {
    /// A built-in book's name, or an uploaded one's id.
    Named(String),
    /// It needs an account.
    Text(String),
}

#[derive(Serialize, ToSchema)]
pub struct Trial {
    pub title: String,
    pub sides: Vec<String>,
    /// The title of the book.
    pub rulebook: String,
    /// Whose view all of this is: a side's, or `umpire`.
    pub view: String,
    /// What the import guessed or left out.
    pub notes: Vec<String>,
    pub map: Field,
    /// Of the whole run. Absent if the request had `from`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary: Option<TrialSummary>,
    /// As many as fit in one answer, in the order of play. Ask with `from` for the rest.
    pub moves: Vec<TrialMove>,
}

/// One save's report and position.
#[derive(Serialize, ToSchema)]
pub struct TrialMove {
    /// Its place among the saves that were judged, from 1.
    pub number: usize,
    pub file: String,
    /// Such as "Turn 3, French, 22:00, night".
    pub title: String,
    pub in_short: Option<String>,
    pub report: Report,
    pub position: Situation,
    /// What its side would have been told before this move, if it had a night zone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub briefing: Option<Briefing>,
}

impl Service {
    /// It fails if the caller may not try saves here.
    pub fn trial_limits(&self, caller: &Caller) -> Result<TrialLimits> {
        if caller.acting().is_ok() {
            Ok(TrialLimits::SIGNED_IN)
        } else if self.policy.trials {
            Ok(TrialLimits::VISITOR)
        } else {
            Err(Error::Forbidden("This server judges saves only for people who are signed in.".into()))
        }
    }

    pub async fn trial(&self, caller: &Caller, request: TrialRequest) -> Result<Trial> {
        let TrialRequest { files, book, view, from } = request;
        let limits = self.trial_limits(caller)?;
        let book = match book {
            TrialBook::Named(name) => self.book_given(None, Some(name)).await?,
            TrialBook::Text(_) if caller.acting().is_err() => {
                return Err(Refusal::of("request", "rulebook", "sign in to try a book of your own").into());
            }
            TrialBook::Text(text) => self.book_given(Some(text), None).await?,
        };
        let Some(book) = book.filter(|book| book.table.is_none()) else {
            return Err(
                Refusal::of("request", "rulebook", "this book is for a table, and judges no save").into()
            );
        };
        let (screened, bytes) = match files {
            TrialFiles::Example => (Screened { files: example_files(), withheld: Vec::new() }, 0),
            // Whoever he is in a running game, its own page is where he reads it.
            TrialFiles::Uploaded(uploads) => {
                let screened =
                    self.screen_uploads(&Caller::stranger(), uploads, limits.unpacked_bytes).await?;
                (screened, limits.unpacked_bytes)
            }
        };
        off_thread_reading(bytes, move || {
            let run = run::Run::of(&screened, book.into(), limits)?;
            Ok(judging::judge(run, view.as_deref(), from)?)
        })
        .await
    }
}

fn example_files() -> Uploads {
    let files = EXAMPLE_BATTLE.iter().chain(&EXAMPLE_SAVES);
    Uploads(files.map(|file| (file.name.into(), file.bytes.into())).collect())
}
