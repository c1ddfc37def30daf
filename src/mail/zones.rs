//! One instant, in a reader's zone and in UTC.

use chrono::{DateTime, FixedOffset, Utc};

pub fn is_zone(name: &str) -> bool {
    tzdb::tz_by_name(name).is_some()
}

/// In UTC, if there is no such zone.
pub fn in_zone(time: DateTime<Utc>, zone: Option<&str>) -> DateTime<FixedOffset> {
    match zone.and_then(|zone| offset_at(time, zone)) {
        Some(offset) => time.with_timezone(&offset),
        None => time.fixed_offset(),
    }
}

fn offset_at(time: DateTime<Utc>, zone: &str) -> Option<FixedOffset> {
    let local_time = tzdb::tz_by_name(zone)?.find_local_time_type(time.timestamp()).ok()?;
    FixedOffset::east_opt(local_time.ut_offset())
}

pub fn instant(time: DateTime<Utc>, zone: Option<&str>) -> String {
    const FORMAT: &str = "%-d %b %Y, %H:%M";
    let utc = time.format(FORMAT);
    let local = in_zone(time, zone);
    match zone.filter(|_| local.offset().local_minus_utc() != 0) {
        Some(zone) => format!("{} {zone} time ({utc} UTC)", local.format(FORMAT)),
        None => format!("{utc} UTC"),
    }
}
