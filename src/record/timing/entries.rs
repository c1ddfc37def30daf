//! What each entry of the record does to the clock.

use chrono::{DateTime, Utc};

use super::stops::Stop;
use super::{ClockAct, ReplacedClock, SentReminder, Span, Stoppage, Timing};
use crate::moves::Seq;
use crate::record::{Entry, EntryKind, Part, SeatNumber, Undo};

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
                return self.hand_to(creation.to_play.clone(), Seq::FIRST, entry.time);
            }
            EntryKind::Turn(part) => return self.take_part(part, entry.time),
            EntryKind::Undone(undo) => return self.take_undo(undo, entry.time),
            EntryKind::SeatReplaced { substitute: seat, had_seat: Some(earlier), .. }
            | EntryKind::SeatAccepted { seat, had_seat: Some(earlier), .. } => {
                let first = self.first_seat(*earlier);
                self.first_seats.insert(*seat, first);
                self.restore_clock(first);
            }
            EntryKind::SeatReplaced { seat, side, .. } => {
                return self.replace_player(self.first_seat(*seat), side, entry.time);
            }
            EntryKind::Loaded { .. } => return self.hand_to(self.holder.clone(), self.seq, entry.time),
            EntryKind::Ended(_) => return self.hand_to(None, self.seq, entry.time),
            EntryKind::Clock { side, act, .. } => self.act(side, act, entry.time),
            EntryKind::Reminded { stage, due, .. } => {
                self.reminders.push(SentReminder { stage: *stage, due: *due, sent: entry.time })
            }
            _ => {}
        }
        Vec::new()
    }

    /// The first seat of the person who has this one.
    fn first_seat(&self, seat: SeatNumber) -> SeatNumber {
        self.first_seats.get(&seat).copied().unwrap_or(seat)
    }

    /// A substitute starts with a fresh clock, and with none of the side's absences.
    fn replace_player(&mut self, seat: SeatNumber, side: &String, time: DateTime<Utc>) -> Vec<Span> {
        let mut before = self.clone();
        let mut closed = Vec::new();
        let mut extension = (0, 0);
        if self.holder.as_ref() == Some(side) {
            extension = (self.extension_hours, self.forgiven_seconds);
            closed = self.hand_to(self.holder.clone(), self.seq, time);
        }
        self.stops.retain(|stop| stop.side.as_ref() != Some(side));
        // What the fresh clock has dropped is kept, in case the replaced player comes back.
        before.stops.retain(|stop| !self.stops.contains(stop));
        self.set_aside = before.set_aside;
        self.set_aside.push(ReplacedClock { seat, began: before.began, extension, stops: before.stops });
        closed
    }

    /// A replaced player who comes back in the same move takes up his old clock.
    fn restore_clock(&mut self, seat: SeatNumber) {
        let Some(place) = self.set_aside.iter().position(|clock| clock.seat == seat) else { return };
        let ReplacedClock { began, extension: (hours, seconds), stops, .. } = self.set_aside.remove(place);
        self.began = self.began.min(began);
        self.extension_hours += hours;
        self.forgiven_seconds += seconds;
        self.stops.extend(stops);
    }

    /// The clock runs from one hand-over to the next, however many parts come between.
    fn take_part(&mut self, part: &Part, time: DateTime<Utc>) -> Vec<Span> {
        for stop in self.stops.iter_mut().filter(|stop| stop.why == Stoppage::CannotOpen) {
            stop.until.get_or_insert(time);
        }
        if !part.hands_over() {
            return Vec::new();
        }
        let mut before = Self { before: None, ..self.clone() };
        before.stops.retain(|stop| !stop.outlasts_the_move());
        let closed = self.hand_to(part.next.clone(), part.seq().next(), time);
        self.before = Some(before.into());
        closed
    }

    /// An undo that another party has granted starts a fresh clock. A withdrawal gains its sender no time.
    fn take_undo(&mut self, undo: &Undo, time: DateTime<Utc>) -> Vec<Span> {
        // He had not handed over, so his clock is still running.
        if undo.is_withdrawal() && self.holder.as_ref() == Some(&undo.next) {
            return Vec::new();
        }
        match self.before.take() {
            Some(mut before) if undo.is_withdrawal() => {
                before.stops.extend(self.stops.drain(..).filter(|stop| stop.why != Stoppage::CannotOpen));
                *self = *before;
                Vec::new()
            }
            _ => self.hand_to(Some(undo.next.clone()), self.seq, time),
        }
    }

    /// Starts a fresh clock for `holder`, and returns the spans of the one that ends.
    fn hand_to(&mut self, holder: Option<String>, seq: Seq, time: DateTime<Utc>) -> Vec<Span> {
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
                for stop in &mut self.stops {
                    if stop.why == Stoppage::Absence && stop.side == *side {
                        // An absence that has not begun is cut to nothing.
                        stop.until = stop.until.min(Some(now.max(stop.from)));
                    }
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
                for stop in &mut self.stops {
                    stop.until.get_or_insert(now);
                }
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
}
