//! The players' clocks. All sums are in UTC, so 48 hours stays 48 hours over a change of local time.

use std::collections::BTreeMap;

use chrono::{DateTime, TimeDelta, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Entry, EntryKind, Part, Undo};

/// In a game with no time limit, a move may be claimed once it has taken this long.
const DAYS_WITH_NO_LIMIT: u16 = 30;
/// A claim that has stood for this much running time shows that the game is abandoned.
const ABANDONED_AFTER: TimeDelta = TimeDelta::days(7);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ClockTerms {
    /// For each move.
    pub days: u16,
    /// After that, before a claim may be made.
    #[schema(required = false, default = 24)]
    pub grace_hours: u16,
    /// How long before the deadline the first reminder goes.
    #[schema(required = false, default = 24)]
    pub remind_hours: u16,
    /// What each side may declare in the whole game.
    #[schema(required = false, default = 21)]
    pub absence_days: u16,
}

impl std::fmt::Display for ClockTerms {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [each, grace, absence] = [
            TimeDelta::days(self.days.into()),
            hours(self.grace_hours),
            TimeDelta::days(self.absence_days.into()),
        ]
        .map(length);
        write!(f, "{each} a move, {grace} of grace, and {absence} of absence for each side")
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum ClockAct {
    Absence {
        from: DateTime<Utc>,
        until: DateTime<Utc>,
    },
    /// Ends the side's absences.
    Back,
    /// It stops the clock once both sides have asked, or the umpire has.
    Pause {
        is_agreed: bool,
    },
    /// Before 0.3.0 it also stood for the next two.
    Resume,
    DeclinePause,
    WithdrawPause,
    Extend {
        hours: u16,
        /// How late the move already was. That is allowed too, so that the hours count from now.
        #[serde(default)]
        late_seconds: i64,
    },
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

/// In order.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reminder {
    Soon,
    Due,
    Late,
}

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
struct Stop {
    why: Stoppage,
    /// `None` stops both sides' clocks.
    side: Option<String>,
    from: DateTime<Utc>,
    until: Option<DateTime<Utc>>,
}

impl Stop {
    /// Absences are kept, to be counted against what a side may declare.
    fn outlasts_the_move(&self) -> bool {
        self.why == Stoppage::Absence || self.why == Stoppage::Pause && self.until.is_none()
    }
}

/// One that has not ended yet.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Absence {
    pub side: String,
    pub from: DateTime<Utc>,
    pub until: DateTime<Utc>,
}

/// What a substitute was let off. It counts again if the man whom he replaced comes back in the same move.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct SetAside {
    seat: i32,
    began: DateTime<Utc>,
    extension: (u32, i64),
    stops: Vec<Stop>,
}

/// A stretch of time in which one side held the move.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Span {
    pub side: String,
    /// The move that was awaited.
    pub seq: i32,
    pub from: DateTime<Utc>,
    pub until: DateTime<Utc>,
    /// Why it does not count.
    pub stopped: Option<Stoppage>,
}

/// The clock of the move in hand.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Timing {
    pub terms: Option<ClockTerms>,
    pub holder: Option<String>,
    pub began: DateTime<Utc>,
    pub extension_hours: u32,
    /// Lateness that extensions have forgiven.
    forgiven_seconds: i64,
    set_aside: Vec<SetAside>,
    /// For each seat of someone who has come back: the first that he had.
    #[serde(default)]
    first_seats: BTreeMap<i32, i32>,
    pub wants_pause: Option<String>,
    pub claim: Option<Claim>,
    /// Absent for a claim that was made before 0.3.0.
    claimed_at: Option<DateTime<Utc>>,
    seq: i32,
    stops: Vec<Stop>,
    /// Each with the deadline that it was for, and when it went.
    reminders: Vec<(Reminder, DateTime<Utc>, DateTime<Utc>)>,
    /// The clock of the last move, which runs on if its sender withdraws it.
    before: Option<Box<Self>>,
}

fn hours(count: impl Into<i64>) -> TimeDelta {
    TimeDelta::hours(count.into())
}

/// "2 days 3 hours", to the nearest minute below.
pub fn length(time: TimeDelta) -> String {
    let parts =
        [(time.num_days(), "day"), (time.num_hours() % 24, "hour"), (time.num_minutes() % 60, "minute")];
    let said = parts.into_iter().skip_while(|(count, _)| *count == 0).take(2).filter(|(count, _)| *count > 0);
    let said: Vec<_> =
        said.map(|(count, unit)| format!("{count} {unit}{}", if count == 1 { "" } else { "s" })).collect();
    if said.is_empty() { "0 minutes".into() } else { said.join(" ") }
}

impl Timing {
    /// Every stretch of a game's time up to `now`.
    pub fn sheet(entries: &[Entry], now: DateTime<Utc>) -> (Self, Vec<Span>) {
        let mut timing = Self::default();
        let mut spans = Vec::new();
        for entry in entries {
            spans.extend(timing.apply(entry));
            // A withdrawal has opened its sender's clock again, and all the time since is his.
            spans.retain(|span| span.from < timing.began);
        }
        spans.extend(timing.spans(now));
        (timing, spans)
    }

    /// Returns the spans of the move that the entry closes.
    pub fn apply(&mut self, entry: &Entry) -> Vec<Span> {
        match &entry.kind {
            EntryKind::Created(creation) => {
                self.terms = creation.terms.clock;
                return self.hand_to(creation.to_play.clone(), 1, entry.time);
            }
            EntryKind::Turn(turn) => return self.take_part(turn, entry.time),
            EntryKind::Undone(undo) => return self.go_back(undo, entry.time),
            EntryKind::SeatReplaced { substitute: seat, had_seat: Some(earlier), .. }
            | EntryKind::SeatAccepted { seat, had_seat: Some(earlier), .. } => {
                let first = self.first_seat(*earlier);
                self.first_seats.insert(*seat, first);
                self.count_again(first);
            }
            EntryKind::SeatReplaced { seat, side, .. } => {
                return self.let_off(self.first_seat(*seat), side, entry.time);
            }
            EntryKind::Loaded { .. } => return self.hand_to(self.holder.clone(), self.seq, entry.time),
            EntryKind::Ended(_) => return self.hand_to(None, self.seq, entry.time),
            EntryKind::Clock { side, act, .. } => self.act(side, act, entry.time),
            EntryKind::Reminded { stage, due, .. } => self.reminders.push((*stage, *due, entry.time)),
            _ => {}
        }
        Vec::new()
    }

    /// The first seat of the person who has this one.
    fn first_seat(&self, seat: i32) -> i32 {
        self.first_seats.get(&seat).copied().unwrap_or(seat)
    }

    /// A substitute starts with a fresh clock, and with none of the side's absences.
    fn let_off(&mut self, seat: i32, side: &String, time: DateTime<Utc>) -> Vec<Span> {
        let mut before = self.clone();
        let mut closed = Vec::new();
        let mut extension = (0, 0);
        if self.holder.as_ref() == Some(side) {
            extension = (self.extension_hours, self.forgiven_seconds);
            closed = self.hand_to(self.holder.clone(), self.seq, time);
        }
        self.stops.retain(|stop| stop.side.as_ref() != Some(side));
        before.stops.retain(|stop| !self.stops.contains(stop));
        self.set_aside = before.set_aside;
        self.set_aside.push(SetAside { seat, began: before.began, extension, stops: before.stops });
        closed
    }

    fn count_again(&mut self, seat: i32) {
        let Some(place) = self.set_aside.iter().position(|aside| aside.seat == seat) else { return };
        let SetAside { began, extension: (hours, seconds), stops, .. } = self.set_aside.remove(place);
        self.began = self.began.min(began);
        self.extension_hours += hours;
        self.forgiven_seconds += seconds;
        self.stops.extend(stops);
    }

    /// The clock runs from one hand-over to the next, however many parts come between.
    fn take_part(&mut self, turn: &Part, time: DateTime<Utc>) -> Vec<Span> {
        for stop in self.stops.iter_mut().filter(|stop| stop.why == Stoppage::CannotOpen) {
            stop.until.get_or_insert(time);
        }
        if !turn.hands_over() {
            return Vec::new();
        }
        let mut before = Self { before: None, ..self.clone() };
        before.stops.retain(|stop| !stop.outlasts_the_move());
        let closed = self.hand_to(turn.next.clone(), turn.seq() + 1, time);
        self.before = Some(before.into());
        closed
    }

    /// An undo that another party has granted starts a fresh clock. A withdrawal gains its sender no time.
    fn go_back(&mut self, undo: &Undo, time: DateTime<Utc>) -> Vec<Span> {
        if undo.is_withdrawal() && self.holder.as_ref() == Some(&undo.next) {
            return Vec::new();
        }
        let Some(mut before) = self.before.take().filter(|_| undo.is_withdrawal()) else {
            return self.hand_to(Some(undo.next.clone()), self.seq, time);
        };
        before.stops.extend(self.stops.drain(..).filter(|stop| stop.why != Stoppage::CannotOpen));
        *self = *before;
        Vec::new()
    }

    fn hand_to(&mut self, holder: Option<String>, seq: i32, time: DateTime<Utc>) -> Vec<Span> {
        let closed = self.spans(time);
        let mut stops = std::mem::take(&mut self.stops);
        stops.retain(Stop::outlasts_the_move);
        let before = self.before.take();
        let first_seats = std::mem::take(&mut self.first_seats);
        *self = Self {
            terms: self.terms,
            holder,
            began: time,
            seq,
            stops,
            before,
            first_seats,
            ..Self::default()
        };
        closed
    }

    fn act(&mut self, side: &Option<String>, act: &ClockAct, now: DateTime<Utc>) {
        let stop = |why, side: &Option<String>| Stop { why, side: side.clone(), from: now, until: None };
        match act {
            ClockAct::Absence { from, until } => {
                self.stops.push(Stop { from: *from, until: Some(*until), ..stop(Stoppage::Absence, side) })
            }
            ClockAct::Back => {
                for absence in
                    self.stops.iter_mut().filter(|stop| stop.why == Stoppage::Absence && stop.side == *side)
                {
                    absence.until = absence.until.min(Some(now.max(absence.from)));
                }
            }
            ClockAct::Pause { is_agreed: false } => self.wants_pause = side.clone(),
            ClockAct::Pause { is_agreed: true } => {
                self.wants_pause = None;
                self.stops.push(stop(Stoppage::Pause, &None));
            }
            ClockAct::CannotOpen => self.stops.push(stop(Stoppage::CannotOpen, side)),
            ClockAct::Resume => {
                self.wants_pause = None;
                self.stops.iter_mut().for_each(|stop| stop.until = stop.until.or(Some(now)));
            }
            ClockAct::DeclinePause | ClockAct::WithdrawPause => self.wants_pause = None,
            ClockAct::Extend { hours, late_seconds } => {
                self.extension_hours = self.extension_hours.saturating_add((*hours).into());
                self.forgiven_seconds =
                    self.forgiven_seconds.saturating_add((*late_seconds).clamp(0, i32::MAX.into()));
                self.claim = None;
            }
            ClockAct::Claim(claim) => {
                self.claim = Some(claim.clone());
                self.claimed_at = Some(now);
            }
            ClockAct::Close => {}
        }
    }

    fn holders_stops(&self) -> impl Iterator<Item = &Stop> {
        self.stops.iter().filter(|stop| stop.side.is_none() || stop.side == self.holder)
    }

    pub fn stopped_at(&self, time: DateTime<Utc>) -> Option<Stoppage> {
        let covers = |stop: &&Stop| stop.from <= time && stop.until.is_none_or(|until| time < until);
        self.holders_stops().filter(covers).last().map(|stop| stop.why)
    }

    /// Both sides', the earliest first.
    pub fn absences(&self, now: DateTime<Utc>) -> Vec<Absence> {
        let absence = |stop: &Stop| {
            let until =
                stop.until.filter(|until| stop.why == Stoppage::Absence && *until > now.max(stop.from))?;
            Some(Absence { side: stop.side.clone()?, from: stop.from, until })
        };
        let mut absences: Vec<_> = self.stops.iter().filter_map(absence).collect();
        absences.sort_by_key(|absence| absence.from);
        absences
    }

    pub fn has_absence(&self, side: &str, now: DateTime<Utc>) -> bool {
        self.absences(now).iter().any(|absence| absence.side == side)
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
        let changes = self.holders_stops().flat_map(|stop| [Some(stop.from), stop.until]).flatten();
        let mut cuts: Vec<_> = changes
            .filter(|time| (self.began..until).contains(time))
            .chain([self.began, until.max(self.began)])
            .collect();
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

    /// For this move, with its extensions.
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

    /// When the running clock will have counted the move's time and `beyond` more. `None` while it is held.
    fn counted(&self, beyond: TimeDelta) -> Option<DateTime<Utc>> {
        let mut left = self.allowed() + beyond;
        for span in self.spans(DateTime::<Utc>::MAX_UTC).into_iter().filter(|span| span.stopped.is_none()) {
            if left <= span.until - span.from {
                return Some(span.from + left);
            }
            left -= span.until - span.from;
        }
        None
    }

    pub fn due(&self) -> Option<DateTime<Utc>> {
        self.terms.and(self.counted(TimeDelta::zero()))
    }

    pub fn grace_ends(&self) -> Option<DateTime<Utc>> {
        self.counted(hours(self.terms?.grace_hours))
    }

    /// The dates, if the move is late enough for a claim.
    pub fn grounds(&self, now: DateTime<Utc>) -> Option<Claim> {
        let grace = hours(self.terms.map_or(0, |terms| terms.grace_hours));
        Some(Claim {
            against: self.holder.clone()?,
            began: self.began,
            due: self.counted(TimeDelta::zero())?,
            grace_ended: self.counted(grace).filter(|time| *time <= now)?,
            reminded: self.reminders.iter().map(|(.., sent)| *sent).collect(),
        })
    }

    /// When the open claim will have gone unanswered for so long that the game counts as abandoned.
    pub fn abandoned_at(&self) -> Option<DateTime<Utc>> {
        let claim = self.claim.as_ref()?;
        self.counted(self.lateness(self.claimed_at.unwrap_or(claim.grace_ended)) + ABANDONED_AFTER)
    }

    /// What the side would have left after `another` absence too. Time that several cover is charged once.
    pub fn absence_left(&self, side: &str, another: Option<(DateTime<Utc>, DateTime<Utc>)>) -> TimeDelta {
        let is_his = |stop: &&Stop| stop.why == Stoppage::Absence && stop.side.as_deref() == Some(side);
        let own = self.stops.iter().filter(is_his).filter_map(|stop| Some((stop.from, stop.until?)));
        let mut absences: Vec<_> = own.chain(another).collect();
        absences.sort();
        let mut left = TimeDelta::days(self.terms.map_or(0, |terms| terms.absence_days.into()));
        let mut charged_until = DateTime::<Utc>::MIN_UTC;
        for (from, until) in absences {
            left -= until.max(charged_until) - from.max(charged_until);
            charged_until = until.max(charged_until);
        }
        left
    }

    /// Those still to go, each with its time. A deadline that moves is reminded of afresh.
    pub fn reminders(&self) -> Vec<(Reminder, DateTime<Utc>)> {
        let (Some(terms), Some(due)) = (self.terms, self.due()) else { return Vec::new() };
        let soon = self.counted(-hours(terms.remind_hours)).filter(|time| *time > self.began && *time < due);
        let is_to_go =
            |stage: Reminder| self.reminders.iter().all(|(sent, of, _)| *of != due || *sent < stage);
        let all = [(Reminder::Soon, soon), (Reminder::Due, Some(due)), (Reminder::Late, self.grace_ends())];
        all.into_iter().filter_map(|(stage, time)| Some((stage, time.filter(|_| is_to_go(stage))?))).collect()
    }
}
