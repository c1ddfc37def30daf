//! Lengths of time.

use chrono::TimeDelta;

use crate::input::counted;

pub(super) fn hours(count: impl Into<i64>) -> TimeDelta {
    TimeDelta::hours(count.into())
}

/// A length in its largest unit and the next, rounded down: "2 days 3 hours", "5 minutes".
pub fn length(time: TimeDelta) -> String {
    let units =
        [(time.num_days(), "day"), (time.num_hours() % 24, "hour"), (time.num_minutes() % 60, "minute")];
    let mut words = Vec::new();
    for (count, unit) in units.into_iter().skip_while(|(count, _)| *count == 0).take(2) {
        if count > 0 {
            words.push(counted(count, unit, &format!("{unit}s")));
        }
    }
    if words.is_empty() { "0 minutes".into() } else { words.join(" ") }
}
