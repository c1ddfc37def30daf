//! The players' clocks. All sums are in UTC, so 48 hours stays 48 hours over a change of local time.

mod acts;
mod deadlines;
mod entries;
mod lengths;
mod stops;
mod terms;

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

pub use self::acts::{Claim, ClockAct, Reminder};
pub use self::deadlines::DAYS_WITH_NO_LIMIT;
pub use self::lengths::length;
use self::stops::Stop;
pub use self::stops::{Absence, Span, Stoppage};
pub use self::terms::ClockTerms;
use crate::moves::Seq;
use crate::record::SeatNumber;

/// The clock of the move in hand. `entries` changes it, and `stops` and `deadlines` read it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Timing {
    pub terms: Option<ClockTerms>,
    /// The side whose clock is running.
    pub holder: Option<String>,
    pub began: DateTime<Utc>,
    pub extension_hours: u32,
    /// Lateness that extensions have forgiven.
    forgiven_seconds: i64,
    set_aside: Vec<ReplacedClock>,
    /// For each seat of a player who has come back: the first seat that he had.
    first_seats: BTreeMap<SeatNumber, SeatNumber>,
    /// The side that has asked for a pause.
    pub wants_pause: Option<String>,
    pub claim: Option<Claim>,
    /// Absent for a claim that was made before 0.3.0.
    claimed_at: Option<DateTime<Utc>>,
    /// The part that is awaited.
    seq: Seq,
    stops: Vec<Stop>,
    reminders: Vec<SentReminder>,
    /// The clock of the last move, which runs on if its sender withdraws it.
    before: Option<Box<Self>>,
}

/// The clock of a player who was replaced. It counts again if he comes back in the same move.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct ReplacedClock {
    seat: SeatNumber,
    began: DateTime<Utc>,
    /// The hours of extension, and the seconds of lateness forgiven.
    extension: (u32, i64),
    stops: Vec<Stop>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "StoredReminder", into = "StoredReminder")]
struct SentReminder {
    stage: Reminder,
    /// The deadline that it was for.
    due: DateTime<Utc>,
    sent: DateTime<Utc>,
}

/// A game's status stores each reminder as a list of three.
type StoredReminder = (Reminder, DateTime<Utc>, DateTime<Utc>);

impl From<StoredReminder> for SentReminder {
    fn from((stage, due, sent): StoredReminder) -> Self {
        Self { stage, due, sent }
    }
}

impl From<SentReminder> for StoredReminder {
    fn from(SentReminder { stage, due, sent }: SentReminder) -> Self {
        (stage, due, sent)
    }
}
