//! Keeps the battle's time: reads it from saves, and freezes the lines as night falls.

use std::collections::BTreeSet;

use chrono::{NaiveDateTime, TimeDelta};

use super::saves::Timing;
use super::{Battle, Settled, lookout};
use crate::hexgame::model::{FrozenLines, Light, Night, PlayedBy, Trust, Visibility, Watch};
use crate::ruling::{Side, time_in_words};

/// Two times further apart than this are not those of one turn and the next.
const LONGEST_TURN: TimeDelta = TimeDelta::hours(12);

/// A time further than this from one at night is not of the same night.
const LONGEST_NIGHT: TimeDelta = TimeDelta::hours(12);

/// What a save's clock has shown.
#[derive(Default)]
pub(super) struct TimeRead {
    /// When the next turn starts.
    pub next_turn: Option<NaiveDateTime>,
    pub settled: Vec<Settled>,
    pub remarks: Vec<String>,
}

impl Battle {
    /// Sets the clock by a save. Call it before the move is judged, since the save that ends a turn shows how long the
    /// turn was, and so what its light was.
    pub(super) fn read_time(&mut self, timing: &Timing) -> TimeRead {
        let mut read = TimeRead::default();
        let turn = self.state.in_hand.turn;
        let (seen_turn, seen_time) = self.state.last_time_seen;
        // After unread files the arbiter's count may have run ahead.
        if seen_turn == turn && seen_time != self.state.time {
            self.put_time_right(seen_time);
        }
        let is_start_seen = seen_turn == turn;
        match (timing.is_of_next_turn, is_start_seen) {
            // Saves have now shown both ends of this turn.
            (true, true) => {
                if self.learn_turn(seen_time, timing.time, &mut read) {
                    self.refreeze_after_learning();
                    read.next_turn = Some(timing.time);
                }
            }
            // Only its end is known, so its start is reckoned back from that.
            (true, false) => {
                if self.state.hours.after(self.state.time) != timing.time {
                    self.put_time_right(self.state.hours.before(timing.time));
                }
                read.next_turn = Some(timing.time);
            }
            // This is the first save to show this turn's own time.
            (false, false) => {
                if seen_turn + 1 == turn {
                    self.learn_turn(seen_time, timing.time, &mut read);
                }
                self.put_time_right(timing.time);
                self.state.last_time_seen = (turn, timing.time);
            }
            (false, true) => {}
        }
        let is_taken = read.next_turn.is_some() || timing.time == self.state.time;
        if !is_taken {
            read.remarks.push(format!(
                "The save's clock reads {}, which does not follow from the last. The arbiter's stands.",
                time_in_words(timing.time)
            ));
        }
        read
    }

    /// Learns how long a turn lasted, and settles what waited on its light. Returns false, and learns nothing, if these
    /// cannot be the times of one turn and the next.
    fn learn_turn(&mut self, start: NaiveDateTime, end: NaiveDateTime, read: &mut TimeRead) -> bool {
        if end <= start || end - start > LONGEST_TURN {
            return false;
        }
        let was_night = self.state.hours.light_at(start) == Light::Night;
        self.state.hours.learn(start, end);
        let is_night = self.state.hours.light_at(start) == Light::Night;
        if is_night != was_night {
            read.remarks.push(format!(
                "The turn of {} lasted {} minutes, so it was {}night. The arbiter's hours now follow the saves.",
                start.format("%H:%M"),
                (end - start).num_minutes(),
                if is_night { "" } else { "not " },
            ));
        }
        read.settled = self.settle(start);
        true
    }

    /// The turn in hand keeps its time, but its light may have changed.
    fn refreeze_after_learning(&mut self) {
        if !self.state.outlook(&self.scenario).possible.night {
            self.state.night = None;
        }
        lookout::survey(&self.scenario, &mut self.state);
    }

    /// Corrects the time of the turn in hand, which was only reckoned.
    fn put_time_right(&mut self, time: NaiveDateTime) {
        let is_another_night = time - self.state.last_time_seen.1 > LONGEST_NIGHT;
        if is_another_night && self.state.trust == [Trust::Lost; 2] {
            self.state.night = None;
        }
        let visibility = match &self.state.night {
            Some(night) => night.visibility,
            None => self.state.visibility(&self.scenario),
        };
        self.enter_time(self.state.hours.before(time), time, visibility);
        lookout::survey(&self.scenario, &mut self.state);
    }

    /// `seen` is the time of the turn that begins, if a save has shown it.
    pub(super) fn begin_turn(&mut self, seen: Option<NaiveDateTime>) {
        let before = self.state.time;
        let time = seen.unwrap_or(self.state.hours.after(before));
        if seen.is_some() {
            self.state.last_time_seen = (self.state.in_hand.turn, time);
        }
        let visibility = self.state.visibility(&self.scenario);
        self.enter_time(before, time, visibility);
        if self.state.visibility(&self.scenario) != visibility {
            lookout::survey(&self.scenario, &mut self.state);
        }
        self.give_up_older_turns();
    }

    /// Lines are frozen for any turn that may be the night's first, since that may be known only as it ends.
    fn enter_time(&mut self, before: NaiveDateTime, time: NaiveDateTime, visibility: Visibility) {
        self.state.time = time;
        if !self.state.outlook(&self.scenario).possible.night {
            self.state.night = None;
        } else if self.state.night.is_none() || self.state.hours.light_at(before) != Light::Night {
            self.freeze_lines(visibility);
        }
    }

    pub(super) fn freeze_lines_at_start(&mut self) {
        self.state.night = None;
        self.enter_time(self.state.time, self.state.time, self.state.visibility(&self.scenario));
    }

    /// For when a side's last move by day went unread. If this save is the night's first, it shows that side's line.
    pub(super) fn freeze_lines_again(&mut self) {
        if let Some(night) = &self.state.night
            && night.first_move == self.state.in_hand
        {
            self.freeze_lines(night.visibility);
        }
    }

    /// `visibility` is that by which the sides last looked round.
    fn freeze_lines(&mut self, visibility: Visibility) {
        let is_narrow = self.has_narrow_view();
        let terms = &self.book.terms;
        let state = &mut self.state;
        let formed = Side::BOTH.map(|side| {
            let formed = state.position.army(side).filter(|unit| terms.is_formed(unit));
            Vec::from_iter(formed.map(|unit| unit.at).collect::<BTreeSet<_>>())
        });
        let lines = Side::BOTH.map(|side| {
            let enemy = if is_narrow {
                let watch = Watch::kept_by(side, &state.position, &self.scenario, visibility);
                formed[side.enemy()].iter().copied().filter(|hex| watch.sees(*hex)).collect()
            } else {
                let seen = state.knowledge[side].sightings().map(|(_, seen)| seen);
                let seen = seen.filter(|seen| terms.formed(seen.arm, seen.formation, seen.strength));
                Vec::from_iter(seen.map(|seen| seen.at).collect::<BTreeSet<_>>())
            };
            FrozenLines { own: formed[side].clone(), enemy }
        });
        let unread = state.trust.map(|trust| trust == Trust::Lost);
        state.night = Some(Night { lines, unread, visibility, first_move: state.in_hand });
        for key in Side::BOTH.map(|side| state.position.keys_of(side)).concat() {
            let counter = state.position.edit(key);
            counter.memory.dusk_hex = Some(counter.at);
        }
    }

    /// Whether no save tells the arbiter the time, so that a player may.
    pub fn needs_telling_the_time(&self) -> bool {
        match self.state.agreed.played_by {
            Some(way) => way == PlayedBy::EncryptedSaves,
            None => self.state.trust == [Trust::Lost; 2],
        }
    }

    /// A player says what his game shows for the turn in hand. `turn` is in the arbiter's count.
    pub fn correct_time(&mut self, turn: u32, time: NaiveDateTime) {
        if turn == self.state.in_hand.turn && turn > self.scenario.clock.first_turn {
            // The last turn's reminder drew no correction, so its time is taken as right.
            let last_turn = self.state.hours.before(self.state.time);
            self.learn_turn(last_turn, time, &mut TimeRead::default());
        }
        self.state.in_hand.turn = turn;
        self.put_time_right(time);
    }
}
