//! What is known of dusk, dawn and the turns' lengths.
//!
//! An import can only guess them. Night turns are longer than day turns, so two saves prove which a turn was, and
//! that outranks a guess, a `.pdt` and a typed hour alike.

use chrono::{Datelike, NaiveDateTime, NaiveTime, TimeDelta};
use serde::{Deserialize, Serialize};

use super::{Assumption, Light, Lights, Outlook, Scenario};

const HOUR: i64 = 60;
const DAY: i64 = 24 * HOUR;
/// How long first light lasts, in minutes.
const FIRST_LIGHT: i64 = HOUR;
const NOON: NaiveTime = NaiveTime::from_hms_opt(12, 0, 0).expect("a time of day");

/// No title is known to have night fall outside 15:00 to 23:00, or end outside 03:00 to 08:00.
const ANY_DUSK: Span = Span { earliest: 3 * HOUR, latest: 11 * HOUR };
const ANY_DAWN: Span = Span { earliest: 15 * HOUR, latest: 20 * HOUR };

/// By month, in hours after noon: the earliest nightfall and the latest dawn that a battle in Europe is likely to have.
const EARLIEST_DUSK: [i64; 12] = [4, 5, 6, 7, 8, 8, 8, 8, 6, 5, 4, 4];
const LATEST_DAWN: [i64; 12] = [19, 19, 18, 17, 17, 17, 17, 17, 18, 18, 19, 19];

/// Before a turn of either kind has been seen, one longer than this is taken for night.
const LONGEST_DAY_TURN: i64 = 30;

/// A range of times, in minutes after [`Hours::origin`], both ends included.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Span {
    earliest: i64,
    latest: i64,
}

/// What is known of when night falls, or of when it ends.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Boundary {
    /// All that the saves leave open.
    possible: Span,
    /// What was typed or read from a `.pdt`, until a save contradicts it.
    stated: Option<Span>,
    /// The hour that the scenario gives, whether it was stated or guessed.
    guess: i64,
}

/// How long a turn of the day, or of the night, lasts.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Length {
    minutes: i64,
    is_proved: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hours {
    /// The time from which minutes are counted. It is noon, or nightfall if the hours are unusual, so that dusk
    /// always comes before dawn.
    origin: NaiveTime,
    dusk: Boundary,
    dawn: Boundary,
    day_turn: Length,
    night_turn: Length,
}

impl Span {
    fn exactly(minute: i64) -> Self {
        Self { earliest: minute, latest: minute }
    }

    fn contains(self, minute: i64) -> bool {
        (self.earliest..=self.latest).contains(&minute)
    }

    fn nearest_to(self, minute: i64) -> i64 {
        minute.clamp(self.earliest, self.latest)
    }
}

impl Boundary {
    /// Where the boundary lies, unless what was stated is wrong.
    fn expected(self) -> Span {
        match self.stated {
            None => self.possible,
            Some(stated) if stated.earliest == stated.latest => stated,
            Some(stated) => Span {
                earliest: self.possible.nearest_to(stated.earliest),
                latest: self.possible.nearest_to(stated.latest),
            },
        }
    }

    /// The likeliest minute. Once saves have shown the guess to be too early, it is the next whole hour.
    fn likely(self) -> i64 {
        let expected = self.expected();
        let guess = if self.guess < expected.earliest { next_hour(expected.earliest) } else { self.guess };
        expected.nearest_to(guess)
    }
}

impl Hours {
    pub fn of(scenario: &Scenario) -> Self {
        let clock = &scenario.clock;
        let is_usual = ANY_DUSK.contains(minutes_after(NOON, clock.nightfall))
            && ANY_DAWN.contains(minutes_after(NOON, clock.first_light));
        let origin = if is_usual { NOON } else { clock.nightfall };
        let boundary = |time: NaiveTime, any: Span| {
            let guess = minutes_after(origin, time);
            let exact = Span::exactly(guess);
            if !is_usual {
                return Boundary { possible: exact, stated: Some(exact), guess };
            }
            if !scenario.assumed.contains(&Assumption::Clock) {
                return Boundary { possible: any, stated: Some(exact), guess };
            }
            // Sources disagree on which side of a `.pdt`'s hours the twilight lies.
            let stated = scenario
                .twilight
                .as_ref()
                .map(|twilight| Span { earliest: guess - i64::from(twilight.hours) * HOUR, latest: guess });
            Boundary { possible: any, stated, guess }
        };
        let length = |minutes: u32| Length { minutes: minutes.into(), is_proved: false };
        Self {
            origin,
            dusk: boundary(clock.nightfall, ANY_DUSK),
            dawn: boundary(clock.first_light, ANY_DAWN),
            day_turn: length(clock.day_minutes),
            night_turn: length(clock.night_minutes),
        }
    }

    /// The likeliest light of the turn that starts at `time`.
    pub fn light_at(&self, time: NaiveDateTime) -> Light {
        let minute = self.minute_of(time);
        let dawn = self.dawn.likely();
        if (self.dusk.likely()..dawn).contains(&minute) {
            Light::Night
        } else if (dawn..dawn + FIRST_LIGHT).contains(&minute) {
            Light::FirstLight
        } else {
            Light::Day
        }
    }

    pub fn outlook(&self, time: NaiveDateTime) -> Outlook {
        let minute = self.minute_of(time);
        let likely = self.light_at(time);
        let expected = lights(minute, self.dusk.expected(), self.dawn.expected());
        Outlook {
            likely,
            plausible: lights(minute, self.plausible_dusk(time), self.plausible_dawn(time)).with(likely),
            expected,
            possible: lights(minute, self.dusk.possible, self.dawn.possible).with_all(expected),
        }
    }

    /// With only a guess, night is looked for on the whole hours that suit the season.
    fn plausible_dusk(&self, time: NaiveDateTime) -> Span {
        let expected = self.dusk.expected();
        if self.dusk.stated.is_some() {
            return expected;
        }
        let by_season = next_hour(expected.earliest.max(EARLIEST_DUSK[time.month0() as usize] * HOUR));
        Span { earliest: by_season.min(self.dusk.likely()), ..expected }
    }

    /// A night that has been seen may always go on for one more turn.
    fn plausible_dawn(&self, time: NaiveDateTime) -> Span {
        let expected = self.dawn.expected();
        if self.dawn.stated.is_some() {
            return expected;
        }
        let by_season = LATEST_DAWN[time.month0() as usize] * HOUR;
        let latest = expected.nearest_to(by_season.max(expected.earliest + 1));
        Span { latest: latest.max(self.dawn.likely()), ..expected }
    }

    /// When the turn after the one that starts at `time` is likely to start.
    pub fn after(&self, time: NaiveDateTime) -> NaiveDateTime {
        time + self.length_at(time)
    }

    /// When the turn before the one that starts at `time` is likely to have started.
    pub fn before(&self, time: NaiveDateTime) -> NaiveDateTime {
        time - self.length_at(time - TimeDelta::minutes(1))
    }

    fn length_at(&self, time: NaiveDateTime) -> TimeDelta {
        let length = if self.light_at(time) == Light::Night { self.night_turn } else { self.day_turn };
        TimeDelta::minutes(length.minutes)
    }

    pub fn nightfall(&self) -> NaiveTime {
        self.origin + TimeDelta::minutes(self.dusk.likely())
    }

    pub fn first_light(&self) -> NaiveTime {
        self.origin + TimeDelta::minutes(self.dawn.likely())
    }

    /// When the night ends, unless that is still in doubt.
    pub fn sure_first_light(&self) -> Option<NaiveTime> {
        let expected = self.dawn.expected();
        (expected.earliest == expected.latest).then(|| self.first_light())
    }

    /// Narrows the hours, now that saves have shown one turn to start at `start` and the next at `end`.
    pub fn learn(&mut self, start: NaiveDateTime, end: NaiveDateTime) {
        let minutes = (end - start).num_minutes();
        self.reopen_dusk_if_disproved(start, minutes);
        let Some(was_night) = self.was_night(start, minutes) else { return };
        let minute = self.minute_of(start);
        let expected = lights(minute, self.dusk.expected(), self.dawn.expected());
        let is_contradicted = if was_night { !expected.night } else { !expected.may_be_light() };
        let is_evening = minute < self.dawn.possible.earliest.min(self.dusk.possible.latest + HOUR);
        if is_contradicted {
            let boundary = if is_evening { &mut self.dusk } else { &mut self.dawn };
            boundary.stated = None;
        }
        let (dusk, dawn) = (&mut self.dusk.possible, &mut self.dawn.possible);
        if was_night {
            dusk.latest = dusk.nearest_to(minute);
            // First light begins with the first short turn, so no sooner than the next.
            dawn.earliest = dawn.nearest_to(minute + minutes);
        } else if is_evening {
            dusk.earliest = dusk.nearest_to(minute + 1);
        } else {
            dawn.latest = dawn.nearest_to(minute);
        }
        let length = if was_night { &mut self.night_turn } else { &mut self.day_turn };
        if !length.is_proved {
            *length = Length { minutes, is_proved: true };
        }
    }

    /// A short turn in the evening shows that the long one before it was a wrong clock, and not nightfall.
    fn reopen_dusk_if_disproved(&mut self, start: NaiveDateTime, minutes: i64) {
        let is_day_length = minutes == self.day_turn.minutes && minutes < self.night_turn.minutes;
        let after_dusk = self.dusk.possible.latest..ANY_DUSK.latest;
        if self.origin == NOON && is_day_length && after_dusk.contains(&self.minute_of(start)) {
            self.dusk.possible.latest = ANY_DUSK.latest;
            self.night_turn.is_proved = false;
        }
    }

    /// Whether a turn of this length was a night turn. `None` where day and night turns are equally long, so that the
    /// length shows nothing.
    fn was_night(&self, start: NaiveDateTime, minutes: i64) -> Option<bool> {
        let possible = lights(self.minute_of(start), self.dusk.possible, self.dawn.possible);
        let (day, night) = (self.day_turn, self.night_turn);
        if !possible.night {
            Some(false)
        } else if !possible.may_be_light() {
            Some(true)
        } else if day.minutes == night.minutes {
            None
        } else if day.is_proved {
            Some(minutes > day.minutes)
        } else if night.is_proved || minutes == night.minutes {
            Some(minutes >= night.minutes)
        } else {
            Some(minutes > LONGEST_DAY_TURN.max(day.minutes))
        }
    }

    fn minute_of(&self, time: NaiveDateTime) -> i64 {
        minutes_after(self.origin, time.time())
    }
}

/// Every light that some dusk and some dawn within these spans would give.
fn lights(minute: i64, dusk: Span, dawn: Span) -> Lights {
    Lights {
        day: minute < dusk.latest || minute >= dawn.earliest + FIRST_LIGHT,
        night: (dusk.earliest..dawn.latest).contains(&minute),
        first_light: (dawn.earliest..dawn.latest + FIRST_LIGHT).contains(&minute),
    }
}

fn minutes_after(origin: NaiveTime, time: NaiveTime) -> i64 {
    (time - origin).num_minutes().rem_euclid(DAY)
}

fn next_hour(minute: i64) -> i64 {
    (minute + HOUR - 1).div_euclid(HOUR) * HOUR
}
