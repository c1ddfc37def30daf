//! A game's clock, as its own people see it.

use chrono::{DateTime, FixedOffset, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::mail::in_zone;
use crate::record::timing::{Absence, Claim, Stoppage};
use crate::service::access::Access;
use crate::service::now;

#[derive(Serialize, Deserialize, ToSchema)]
pub struct ClockView {
    /// Whose clock it is, and since when.
    pub side: String,
    pub since: DateTime<Utc>,
    /// Absent with no limit, and while the clock waits to be resumed.
    pub due: Option<DateTime<Utc>>,
    /// The same instant in the reader's zone.
    pub due_local: Option<DateTime<FixedOffset>>,
    pub time_zone: Option<String>,
    pub grace_ends: Option<DateTime<Utc>>,
    pub stopped: Option<Stoppage>,
    /// Past its grace, so that the opponent may make a claim.
    pub is_late: bool,
    pub claim: Option<Claim>,
    /// The side that has asked for a pause.
    pub wants_pause: Option<String>,
    /// Both sides' present and future ones.
    #[serde(default)]
    pub absences: Vec<Absence>,
    /// What has been allowed for this move, beyond its days.
    #[serde(default)]
    pub extension_hours: u32,
}

impl Access {
    pub fn clock(&self) -> Option<ClockView> {
        let timing = &self.game.status.timing;
        let now = now();
        self.check_belongs().ok()?;
        Some(ClockView {
            side: timing.holder.clone()?,
            since: timing.began,
            due: timing.due(),
            due_local: timing.due().map(|due| in_zone(due, self.zone.as_deref())),
            time_zone: self.zone.clone(),
            grace_ends: timing.grace_ends(),
            stopped: timing.stopped_at(now),
            is_late: timing.terms.is_some() && timing.grounds(now).is_some(),
            claim: timing.claim.clone(),
            wants_pause: timing.wants_pause.clone(),
            absences: timing.absences(now),
            extension_hours: timing.extension_hours,
        })
    }
}
