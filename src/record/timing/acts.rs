//! What the record's entries can say about a clock.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// What a player or the umpire does to the clock.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum ClockAct {
    Absence {
        from: DateTime<Utc>,
        until: DateTime<Utc>,
    },
    /// Ends the side's absences.
    Back,
    /// Asks for a pause. The clock stops once both sides have asked, or the umpire has.
    Pause {
        is_agreed: bool,
    },
    /// Starts a held clock again. Before 0.3.0 it also stood for declining or withdrawing a pause.
    Resume,
    DeclinePause,
    WithdrawPause,
    Extend {
        hours: u16,
        /// How late the move already was. That is allowed too, so that the hours count from now.
        #[serde(default)]
        late_seconds: i64,
    },
    /// The side to move cannot open the last file, so its clock is held.
    CannotOpen,
    Claim(Claim),
    /// The claimant ends an abandoned game.
    Close,
}

/// The dates of a late move. Nothing follows from it by itself.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Claim {
    pub against: String,
    pub began: DateTime<Utc>,
    pub due: DateTime<Utc>,
    pub grace_ended: DateTime<Utc>,
    pub reminded: Vec<DateTime<Utc>>,
}

/// The reminders of one deadline, in the order in which they go.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reminder {
    Soon,
    Due,
    Late,
}
