//! When a move is due, when it may be claimed, and when its reminders go.

use chrono::{DateTime, TimeDelta, Utc};

use super::lengths::hours;
use super::{Claim, Reminder, Timing};

/// In a game with no time limit, a move may be claimed once it has taken this long.
pub const DAYS_WITH_NO_LIMIT: u16 = 30;
/// A claim that has stood for this much running time shows that the game is abandoned.
const ABANDONED_AFTER: TimeDelta = TimeDelta::days(7);

impl Timing {
    /// The time allowed for this move, with its extensions.
    fn allowed(&self) -> TimeDelta {
        let extension = hours(self.extension_hours) + TimeDelta::seconds(self.forgiven_seconds);
        TimeDelta::days(self.terms.map_or(DAYS_WITH_NO_LIMIT, |terms| terms.days).into()) + extension
    }

    /// How far the clock has run past the deadline.
    pub fn lateness(&self, now: DateTime<Utc>) -> TimeDelta {
        let running = self.spans(now).into_iter().filter(|span| span.stopped.is_none());
        let used: TimeDelta = running.map(|span| span.until - span.from).sum();
        (used - self.allowed()).max(TimeDelta::zero())
    }

    /// When the clock will have run for the time allowed and `beyond` more. `None` if it is held before then.
    fn deadline_plus(&self, beyond: TimeDelta) -> Option<DateTime<Utc>> {
        let mut left = self.allowed() + beyond;
        for span in self.spans(DateTime::<Utc>::MAX_UTC).into_iter().filter(|span| span.stopped.is_none()) {
            if left <= span.until - span.from {
                return Some(span.from + left);
            }
            left -= span.until - span.from;
        }
        None
    }

    /// `None` in a game with no time limit, or while the clock is held.
    pub fn due(&self) -> Option<DateTime<Utc>> {
        match self.terms {
            Some(_) => self.deadline_plus(TimeDelta::zero()),
            None => None,
        }
    }

    pub fn grace_ends(&self) -> Option<DateTime<Utc>> {
        self.deadline_plus(hours(self.terms?.grace_hours))
    }

    /// The dates for a claim, if the move is late enough for one.
    pub fn grounds(&self, now: DateTime<Utc>) -> Option<Claim> {
        let grace = hours(self.terms.map_or(0, |terms| terms.grace_hours));
        let grace_ended = self.deadline_plus(grace)?;
        if now < grace_ended {
            return None;
        }
        Some(Claim {
            against: self.holder.clone()?,
            began: self.began,
            due: self.deadline_plus(TimeDelta::zero())?,
            grace_ended,
            reminded: self.reminders.iter().map(|reminder| reminder.sent).collect(),
        })
    }

    /// When the open claim will have gone unanswered for so long that the game counts as abandoned.
    pub fn abandoned_at(&self) -> Option<DateTime<Utc>> {
        let claim = self.claim.as_ref()?;
        let claimed_at = self.claimed_at.unwrap_or(claim.grace_ended);
        self.deadline_plus(self.lateness(claimed_at) + ABANDONED_AFTER)
    }

    /// The reminders still to go, each with its time. A deadline that moves is reminded of afresh.
    pub fn reminders(&self) -> Vec<(Reminder, DateTime<Utc>)> {
        let (Some(terms), Some(due)) = (self.terms, self.due()) else { return Vec::new() };
        let mut to_go = Vec::new();
        if let Some(soon) = self.deadline_plus(-hours(terms.remind_hours))
            && self.began < soon
            && soon < due
        {
            to_go.push((Reminder::Soon, soon));
        }
        to_go.push((Reminder::Due, due));
        if let Some(grace_ends) = self.grace_ends() {
            to_go.push((Reminder::Late, grace_ends));
        }
        for sent in self.reminders.iter().filter(|sent| sent.due == due) {
            to_go.retain(|(stage, _)| *stage > sent.stage);
        }
        to_go
    }
}
