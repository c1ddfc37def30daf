use super::Light;
use chrono::{NaiveDateTime, NaiveTime, TimeDelta};

const FIRST_LIGHT_MINUTES: i64 = 60;
const MINUTES_A_DAY: i64 = 24 * 60;

#[derive(Clone, Debug)]
pub struct Clock {
    pub start: NaiveDateTime,
    pub first_light: NaiveTime,
    pub nightfall: NaiveTime,
    pub day_minutes: u32,
    pub night_minutes: u32,
    pub turns: u32,
}

impl Clock {
    /// How files write a date and time in the battle.
    pub const FORMAT: &str = crate::ruling::TIME_FORMAT;

    pub fn light_at(&self, time: NaiveDateTime) -> Light {
        let since_dawn = |time: NaiveTime| (time - self.first_light).num_minutes().rem_euclid(MINUTES_A_DAY);
        match since_dawn(time.time()) {
            minutes if minutes >= since_dawn(self.nightfall) => Light::Night,
            minutes if minutes < FIRST_LIGHT_MINUTES => Light::FirstLight,
            _ => Light::Day,
        }
    }

    /// When the turn after the one that starts at `time` starts.
    pub fn after(&self, time: NaiveDateTime) -> NaiveDateTime {
        let minutes = match self.light_at(time) {
            Light::Night => self.night_minutes,
            Light::Day | Light::FirstLight => self.day_minutes,
        };
        time + TimeDelta::minutes(minutes.into())
    }

    pub fn full_day(&self) -> NaiveTime {
        self.first_light + TimeDelta::minutes(FIRST_LIGHT_MINUTES)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clock(start: &str, first_light: &str, nightfall: &str) -> Clock {
        let time = |text| NaiveTime::parse_from_str(text, "%H:%M").unwrap();
        Clock {
            start: NaiveDateTime::parse_from_str(start, Clock::FORMAT).unwrap(),
            first_light: time(first_light),
            nightfall: time(nightfall),
            day_minutes: 30,
            night_minutes: 120,
            turns: 40,
        }
    }

    fn turns(clock: &Clock, count: usize) -> Vec<String> {
        std::iter::successors(Some(clock.start), |time| Some(clock.after(*time)))
            .take(count)
            .map(|time| format!("{} {:?}", time.format("%d %H:%M"), clock.light_at(time)))
            .collect()
    }

    #[test]
    fn a_night_runs_over_midnight_into_first_light() {
        let expected = [
            "18 22:30 Day",
            "18 23:00 Night",
            "19 01:00 Night",
            "19 03:00 FirstLight",
            "19 03:30 FirstLight",
            "19 04:00 Day",
        ];
        assert_eq!(turns(&clock("1815-06-18T22:30", "03:00", "23:00"), 6), expected);
    }

    #[test]
    fn night_may_fall_after_midnight() {
        let expected = ["19 00:00 Day", "19 00:30 Night", "19 02:30 FirstLight"];
        assert_eq!(turns(&clock("1815-06-19T00:00", "02:00", "00:30"), 3), expected);
    }
}
