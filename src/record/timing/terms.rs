//! The time limits that a game's players agree to.

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::lengths::{hours, length};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ClockTerms {
    /// For each move.
    pub days: u16,
    /// After that, before a claim may be made.
    #[schema(required = false, nullable, default = 24)]
    pub grace_hours: u16,
    /// How long before the deadline the first reminder goes.
    #[schema(required = false, nullable, default = 24)]
    pub remind_hours: u16,
    /// What each side may declare in the whole game.
    #[schema(required = false, nullable, default = 21)]
    pub absence_days: u16,
}

impl std::fmt::Display for ClockTerms {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let each = length(TimeDelta::days(self.days.into()));
        let grace = length(hours(self.grace_hours));
        let absence = length(TimeDelta::days(self.absence_days.into()));
        write!(f, "{each} a move, {grace} of grace, and {absence} of absence for each side")
    }
}
