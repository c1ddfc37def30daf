//! What a request does to a clock, or why it may not.

use chrono::{DateTime, TimeDelta, Utc};

use crate::mail::instant;
use crate::record::timing::{ClockAct, DAYS_WITH_NO_LIMIT, Timing, length};
use crate::service::access::Access;
use crate::service::umpiring::requests::{ClockRequest, ClockVerb};
use crate::service::{Error, Result};

/// An absence may be declared this far ahead.
const FURTHEST_ABSENCE: TimeDelta = TimeDelta::days(730);

/// All that decides a request about the clock.
pub struct ClockAction<'a> {
    pub access: &'a Access,
    pub timing: &'a Timing,
    /// The caller's. `None` for an official.
    pub side: Option<&'a str>,
    /// Whether the last move passed a file on.
    pub has_file_to_open: bool,
    pub now: DateTime<Utc>,
}

fn refuse(reason: impl Into<String>) -> Result<ClockAct> {
    Err(Error::Conflict("clock", reason.into()))
}

const NO_TIME_LIMIT: &str = "This game has no time limit.";
const ALREADY_STOPPED: &str = "The clock is already stopped.";

impl ClockAction<'_> {
    pub fn decide(&self, asked: &ClockRequest) -> Result<ClockAct> {
        match (asked.r#do, self.side) {
            (ClockVerb::Pause, _) => self.pause(),
            (ClockVerb::Resume, _) => self.resume(),
            (ClockVerb::Extend, _) => self.extend(asked.total_hours()),
            (_, None) => refuse("Only a player can do that."),
            (ClockVerb::Absence, Some(side)) => self.declare_absence(side, asked),
            (ClockVerb::Back, Some(side)) => self.end_absence(side),
            (ClockVerb::CannotOpen, Some(_)) => self.stop_for_file(),
            (ClockVerb::Claim, Some(_)) => self.claim(),
            (ClockVerb::Close, Some(_)) => self.close(),
        }
    }

    fn holds_move(&self) -> bool {
        self.side.is_some() && self.side == self.timing.holder.as_deref()
    }

    /// An official pauses at once. A player asks, or agrees if the other side has asked.
    fn pause(&self) -> Result<ClockAct> {
        if self.timing.is_held() {
            return refuse(ALREADY_STOPPED);
        }
        let other_side_has_asked =
            self.timing.wants_pause.as_deref().is_some_and(|asker| Some(asker) != self.side);
        Ok(ClockAct::Pause { is_agreed: self.side.is_none() || other_side_has_asked })
    }

    /// While a pause is only asked for, this withdraws or declines it.
    fn resume(&self) -> Result<ClockAct> {
        if self.timing.is_held() {
            return Ok(ClockAct::Resume);
        }
        match self.timing.wants_pause.as_deref() {
            None => refuse("The clock is not waiting to be resumed."),
            asker if asker == self.side => Ok(ClockAct::WithdrawPause),
            Some(_) => Ok(ClockAct::DeclinePause),
        }
    }

    fn extend(&self, hours: u16) -> Result<ClockAct> {
        if self.timing.terms.is_none() && self.timing.claim.is_none() {
            return refuse(NO_TIME_LIMIT);
        }
        if self.holds_move() {
            return refuse("You cannot allow yourself more time. Ask the other side.");
        }
        Ok(ClockAct::Extend { hours, late_seconds: self.timing.lateness(self.now).num_seconds() })
    }

    fn declare_absence(&self, side: &str, asked: &ClockRequest) -> Result<ClockAct> {
        if self.timing.terms.is_none() {
            return refuse(NO_TIME_LIMIT);
        }
        // Time that has already run is never given back by one side alone.
        let from = asked.from.map_or(self.now, |from| from.0.max(self.now));
        if from - self.now > FURTHEST_ABSENCE {
            return refuse("That is more than two years away.");
        }
        let until = from + TimeDelta::hours(asked.total_hours().into());
        if self.timing.absence_left(side, Some((from, until))) < TimeDelta::zero() {
            let left = length(self.timing.absence_left(side, None));
            return refuse(format!("Your side has {left} of absence left. Ask for a pause instead."));
        }
        Ok(ClockAct::Absence { from, until })
    }

    fn end_absence(&self, side: &str) -> Result<ClockAct> {
        if !self.timing.has_absence(side, self.now) {
            return refuse("You have no absence to end.");
        }
        Ok(ClockAct::Back)
    }

    /// For a player who cannot open the file that he was sent.
    fn stop_for_file(&self) -> Result<ClockAct> {
        if self.timing.is_held() {
            return refuse(ALREADY_STOPPED);
        }
        if !self.holds_move() {
            return refuse("It is not your move, so your clock is not running.");
        }
        if !self.has_file_to_open {
            return refuse("You have been sent no file for this move.");
        }
        if self.timing.has_stopped_for_file() {
            return refuse(
                "Your clock has been stopped for this file once. Ask for a pause, or for the move to be sent again.",
            );
        }
        Ok(ClockAct::CannotOpen)
    }

    fn claim(&self) -> Result<ClockAct> {
        if self.timing.claim.is_some() {
            return refuse("That claim has been made.");
        }
        match self.timing.grounds(self.now) {
            Some(claim) if !self.holds_move() => Ok(ClockAct::Claim(claim)),
            None if self.timing.terms.is_none() => refuse(format!(
                "This game has no time limit, so you can claim only once a move has taken {DAYS_WITH_NO_LIMIT} days."
            )),
            _ => refuse("The other side is not past its time and its grace."),
        }
    }

    fn close(&self) -> Result<ClockAct> {
        if self.holds_move() || self.timing.claim.is_none() {
            return refuse("Only a side whose claim has gone unanswered can close the game.");
        }
        if self.timing.is_held() {
            return refuse("The clock is stopped. Set it running first.");
        }
        let Some(from) = self.access.may_be_closed_from() else {
            return refuse("In this game a claim is settled by a ruling.");
        };
        if self.now < from {
            let from = instant(from, self.access.zone.as_deref());
            return refuse(format!("The other side has until {from} to answer your claim."));
        }
        Ok(ClockAct::Close)
    }
}
