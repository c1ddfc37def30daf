//! Writes a time in a reader's zone and in UTC.

use chrono::{DateTime, FixedOffset, Utc};

pub fn is_zone(name: &str) -> bool {
    tzdb::tz_by_name(name).is_some()
}

/// The time in that zone, or in UTC if there is no such zone.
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

/// Such as "3 May 2026, 21:00 Europe/Paris time (3 May 2026, 19:00 UTC)".
pub fn instant(time: DateTime<Utc>, zone: Option<&str>) -> String {
    const FORMAT: &str = "%-d %b %Y, %H:%M";
    let utc = time.format(FORMAT);
    let local = in_zone(time, zone);
    let differs_from_utc = local.offset().local_minus_utc() != 0;
    match zone {
        Some(zone) if differs_from_utc => format!("{} {zone} time ({utc} UTC)", local.format(FORMAT)),
        _ => format!("{utc} UTC"),
    }
}
