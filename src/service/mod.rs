//! The operations: who may do what, and one transaction for each.

mod access;
mod accounts;
mod book_editor;
mod books;
mod club;
mod games;
mod housekeeping;
mod locked_game;
mod mail;
mod needs;
mod offloading;

mod records;
mod request;
mod scenarios;
mod stored_blobs;
mod tournaments;
mod turns;
mod umpiring;
mod upload;
mod watchdog;

use std::sync::Arc;

use chrono::{DateTime, SubsecRound, TimeDelta, Utc};
use serde::Serialize;
use sqlx::PgPool;
use utoipa::ToSchema;
use uuid::Uuid;

pub use self::access::Standing;
pub use self::accounts::addresses::MailView;
pub use self::accounts::caller::Caller;
pub use self::accounts::links::{Link, SignedIn};
pub use self::accounts::topics::Topic;
pub use self::accounts::{AccountView, NewAccount};
pub use self::book_editor::{BookEdit, ExampleTrial, RulePreview, WORKED_EXAMPLES};
pub use self::books::{CheckedBook, Sharing, UploadedBook};
pub use self::club::Named;
pub use self::club::challenges::{ChallengeAnswered, ChallengeView};
pub use self::club::invitations::InvitedMembers;
pub use self::club::ladder::Rung;
pub use self::club::members::MemberView;
pub use self::club::profile::Profile;
pub use self::club::reports::{ReportView, Reported};
pub use self::club::results::{ResultView, ResultsPage};
pub use self::club::shelf::Shelf;
pub use self::club::shelving::{ShelfProgress, Shelved};
pub use self::games::agreements::{AgreementsView, OpenProposal, agreement_in_words};
pub use self::games::battle_time::ReckonedTime;
pub use self::games::book_proposal::rules_in_words;
pub use self::games::clock_view::ClockView;
pub use self::games::conversation::Message;
pub use self::games::create::Created;
pub use self::games::flags::{Carrier, FlagsFile, UnsettledFlag, meaning_in_words};
pub use self::games::history::Happened;
pub use self::games::invitations::{Accepted, Device, Invitation, Invitee};
pub use self::games::joining::Offer;
pub use self::games::positions::figures::Army;
pub use self::games::rulebooks::{GameBook, ProposalView};
pub use self::games::story::{Moment, Story};
pub use self::games::{GameView, SeatView};
pub use self::mail::hold::HeldSaveView;
pub use self::mail::links::LetterToken;
pub use self::mail::undelivered::Undelivered;
pub use self::needs::{Answer, Need, Subject};
pub use self::offloading::Queue;
use self::offloading::{book_bytes, off_thread, off_thread_reading, off_thread_unless_slight};
pub use self::request::Body;
pub use self::scenarios::army_sheets::army_sheet_rows;
pub use self::scenarios::examples::{
    EXAMPLE_BATTLE, EXAMPLE_SAVES, EXAMPLES, ExampleFile, example, example_file, example_moves,
};
pub use self::scenarios::import::Imported;
pub use self::scenarios::inspect::{Inspected, inspect, summarise};
pub use self::scenarios::tables::{CheckedTable, Setup, SetupLinks, SetupParts};
pub use self::scenarios::trial::{
    MoveLine, RuleFindings, Trial, TrialBook, TrialFiles, TrialLimits, TrialMove, TrialRequest, TrialSummary,
};
pub use self::tournaments::inviting::TournamentOffer;
pub use self::tournaments::listing::PartOf;
pub use self::tournaments::rounds::Round;
pub use self::tournaments::{Board, Listed, TournamentView};
pub use self::turns::dry_run::Checked;
pub use self::turns::read::{MoveView, TurnView};
pub use self::turns::submission::Submission;
pub use self::turns::submit::Submitted;
pub use self::umpiring::clocks::TimeSheet;
pub use self::umpiring::matters::Matter;
pub use self::umpiring::score::{Extent, ScoreView};
pub use self::umpiring::totals::Total;
pub use self::upload::Upload;
use crate::input::{Digest, Refusal, sha256};
use crate::record::{Key, SecretKey};
use crate::store;

/// The bodies that the operations take.
pub mod requests {
    pub use super::accounts::requests::*;
    pub use super::club::requests::*;
    pub use super::games::new_game::NewGame;
    pub use super::games::requests::*;
    pub use super::mail::requests::*;
    pub use super::records::requests::*;
    pub use super::tournaments::requests::*;
    pub use super::umpiring::requests::*;
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("Send a valid token, as \"Authorization: Bearer TOKEN\".")]
    Unauthenticated,
    #[error("{0}")]
    Forbidden(String),
    #[error("{0}")]
    NotFound(String),
    /// The first field tells a program which conflict it is.
    #[error("{1}")]
    Conflict(&'static str, String),
    #[error("Too many of your requests are waiting. Nothing was stored. Send it again shortly.")]
    Busy,
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Internal(#[from] anyhow::Error),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        Self::Internal(error.into())
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::Internal(error.into())
    }
}

/// How the SQLSTATE starts for a lost connection, exhausted resources, a shutdown, and a database that is read-only.
const OUTAGE_STATES: [&str; 4] = ["08", "53", "57", "25006"];

impl Error {
    /// Whether the database is away, so that trying again later may work.
    pub fn is_outage(&self) -> bool {
        let Self::Internal(error) = self else { return false };
        match error.downcast_ref() {
            Some(sqlx::Error::Database(error)) => {
                error.code().is_some_and(|code| OUTAGE_STATES.iter().any(|state| code.starts_with(state)))
            }
            // A Postgres that is dying can answer a new connection out of turn.
            Some(sqlx::Error::Protocol(cause)) => cause.contains("SSLRequest"),
            Some(sqlx::Error::Io(_) | sqlx::Error::PoolTimedOut | sqlx::Error::PoolClosed) => true,
            _ => false,
        }
    }
}

/// An answer that is only a sentence to show.
#[derive(Serialize, ToSchema)]
pub struct Said {
    pub message: String,
}

/// How long a sign-in link lasts: long enough to be passed on by email.
const LINK_LIFETIME: TimeDelta = TimeDelta::days(3);

/// What the operator has settled.
pub struct Policy {
    pub post: crate::mail::Post,
    /// False with no `smtp_url`, when letters are only written to a folder.
    pub sends_mail: bool,
    /// Whether the server both sends mail and fetches it.
    pub exchanges_mail: bool,
    pub open_sign_up: bool,
    /// Whether a visitor with no account may have saves judged.
    pub trials: bool,
    pub private_webhooks: bool,
    /// The most that a record from another server may hold, zipped or not.
    pub record_bytes: u64,
}

#[derive(Clone)]
pub struct Service {
    pool: PgPool,
    key: Arc<SecretKey>,
    operator: Uuid,
    admin_token_sha256: Option<Digest>,
    /// The configured token differs from that of the last start, so the operator has been signed out.
    pub has_new_admin_token: bool,
    pub policy: Arc<Policy>,
    cache: Arc<games::engine_cache::EngineCache>,
    ratings: Arc<club::ladder::RatingsCache>,
    changes: games::changes::Changes,
    queues: Arc<offloading::Queues>,
    watchdog: Arc<watchdog::Watchdog>,
}

impl Service {
    pub async fn new(pool: PgPool, policy: Policy, admin_token: Option<&str>) -> anyhow::Result<Self> {
        let mut db = pool.acquire().await?;
        let key = store::server_key(&mut db, &SecretKey::from_seed(&random()?).to_openssh()?).await?;
        let operator = store::accounts::operator(&mut db).await?;
        games::upgrade::bring_up_to_date(&mut db).await?;
        store::club::create(&mut db).await?;
        club::game_results::enter_old_results(&mut db).await?;
        let mut has_new_admin_token = false;
        if let Some(token) = admin_token {
            store::accounts::drop_operator_token(&mut db).await?;
            has_new_admin_token = store::club::note_operator_token(&mut db, operator, &sha256(token)).await?;
        }
        Ok(Self {
            pool,
            key: SecretKey::parse(&key)?.into(),
            operator,
            admin_token_sha256: admin_token.map(sha256),
            has_new_admin_token,
            policy: policy.into(),
            cache: Arc::default(),
            ratings: Arc::default(),
            changes: Default::default(),
            queues: Arc::default(),
            watchdog: Arc::default(),
        })
    }

    /// Where people reach `path`.
    fn link(&self, path: &str) -> String {
        format!("{}{path}", self.policy.post.url)
    }

    pub fn server_key(&self) -> Key {
        self.key.public()
    }

    pub async fn check_health(&self) -> Result<()> {
        Ok(store::try_writing(&mut *self.pool.acquire().await?).await?)
    }

    pub async fn census(&self, caller: &Caller) -> Result<store::Census> {
        caller.signed_in()?;
        if !caller.is_operator() {
            return Err(Error::Forbidden("Only the operator reads the metrics.".into()));
        }
        Ok(store::census(&mut *self.pool.acquire().await?).await?)
    }

    pub async fn close(&self) {
        self.pool.close().await;
    }
}

pub fn random() -> anyhow::Result<[u8; 32]> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes)
        .map_err(|error| anyhow::anyhow!("the system gave no random bytes: {error}"))?;
    Ok(bytes)
}

/// A new token or link. It has 256 random bits, so a plain hash is enough to store it.
fn secret() -> anyhow::Result<String> {
    Ok(hex::encode(random()?))
}

/// The time, cut to the microseconds that Postgres keeps.
fn now() -> DateTime<Utc> {
    Utc::now().trunc_subsecs(6)
}
