//! The times at which a clock does not run: absences, pauses, and files that will not open.

use chrono::{DateTime, TimeDelta, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Timing;
use crate::moves::Seq;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum Stoppage {
    #[strum(to_string = "a declared absence")]
    Absence,
    #[strum(to_string = "an agreed pause")]
    Pause,
    #[strum(to_string = "a file that will not open")]
    CannotOpen,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Stop {
    pub why: Stoppage,
    /// `None` stops both sides' clocks.
    pub side: Option<String>,
    pub from: DateTime<Utc>,
    /// `None` until someone resumes the clock.
    pub until: Option<DateTime<Utc>>,
}

impl Stop {
    /// Whether the next move's clock needs it. Even a past absence counts against what a side may declare.
    pub fn outlasts_the_move(&self) -> bool {
        match self.why {
            Stoppage::Absence => true,
            Stoppage::Pause => self.until.is_none(),
            Stoppage::CannotOpen => false,
        }
    }

    fn as_absence(&self) -> Option<Absence> {
        if self.why != Stoppage::Absence {
            return None;
        }
        Some(Absence { side: self.side.clone()?, from: self.from, until: self.until? })
    }
}

/// An absence that has not ended yet.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Absence {
    pub side: String,
    pub from: DateTime<Utc>,
    pub until: DateTime<Utc>,
}

/// A stretch of time in which one side held the move.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Span {
    pub side: String,
    /// The move that was awaited.
    #[schema(value_type = i32)]
    pub seq: Seq,
    pub from: DateTime<Utc>,
    pub until: DateTime<Utc>,
    /// Why this time does not count.
    pub stopped: Option<Stoppage>,
}

impl Timing {
    fn holders_stops(&self) -> impl Iterator<Item = &Stop> {
        self.stops.iter().filter(|stop| stop.side.is_none() || stop.side == self.holder)
    }

    pub fn stopped_at(&self, time: DateTime<Utc>) -> Option<Stoppage> {
        let covers = |stop: &&Stop| stop.from <= time && stop.until.is_none_or(|until| time < until);
        self.holders_stops().filter(covers).last().map(|stop| stop.why)
    }

    /// Both sides' absences that have not ended, the earliest first.
    pub fn absences(&self, now: DateTime<Utc>) -> Vec<Absence> {
        let mut absences: Vec<_> = self.stops.iter().filter_map(Stop::as_absence).collect();
        // One that was called off before it began has no length.
        absences.retain(|absence| absence.until > now && absence.until > absence.from);
        absences.sort_by_key(|absence| absence.from);
        absences
    }

    pub fn has_absence(&self, side: &str, now: DateTime<Utc>) -> bool {
        self.absences(now).iter().any(|absence| absence.side == side)
    }

    /// How much absence a side could still declare after `another`. Time that several cover is charged once.
    pub fn absence_left(&self, side: &str, another: Option<(DateTime<Utc>, DateTime<Utc>)>) -> TimeDelta {
        let own = self.stops.iter().filter_map(Stop::as_absence).filter(|absence| absence.side == side);
        let mut absences: Vec<_> = own.map(|absence| (absence.from, absence.until)).chain(another).collect();
        absences.sort();
        let mut left = TimeDelta::days(self.terms.map_or(0, |terms| terms.absence_days.into()));
        let mut charged_until = DateTime::<Utc>::MIN_UTC;
        for (from, until) in absences {
            left -= until.max(charged_until) - from.max(charged_until);
            charged_until = until.max(charged_until);
        }
        left
    }

    /// Whether the side to move has already said that the last file will not open.
    pub fn has_stopped_for_file(&self) -> bool {
        self.stops.iter().any(|stop| stop.why == Stoppage::CannotOpen)
    }

    /// Whether the clock waits for someone to resume it.
    pub fn is_held(&self) -> bool {
        self.stops.iter().any(|stop| stop.until.is_none())
    }

    /// The move in hand, cut wherever its clock stops or starts.
    pub fn spans(&self, until: DateTime<Utc>) -> Vec<Span> {
        let Some(side) = &self.holder else { return Vec::new() };
        let mut cuts = Vec::new();
        for stop in self.holders_stops() {
            cuts.push(stop.from);
            cuts.extend(stop.until);
        }
        cuts.retain(|time| (self.began..until).contains(time));
        cuts.extend([self.began, until.max(self.began)]);
        cuts.sort();
        cuts.dedup();
        let span = |pair: &[DateTime<Utc>]| Span {
            side: side.clone(),
            seq: self.seq,
            from: pair[0],
            until: pair[1],
            stopped: self.stopped_at(pair[0]),
        };
        cuts.windows(2).map(span).collect()
    }
}
