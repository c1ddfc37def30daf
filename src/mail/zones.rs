//! One instant, in a reader's zone and in UTC.

use chrono::{DateTime, FixedOffset, Utc};
use jiff::Timestamp;
use jiff::tz::TimeZone;

pub fn is_zone(name: &str) -> bool {
    TimeZone::get(name).is_ok_and(|zone| zone.iana_name().is_some())
}

pub fn in_zone(time: DateTime<Utc>, zone: Option<&str>) -> DateTime<FixedOffset> {
    let offset = || {
        let offset = TimeZone::get(zone?).ok()?.to_offset(Timestamp::from_second(time.timestamp()).ok()?);
        FixedOffset::east_opt(offset.seconds())
    };
    offset().map_or(time.fixed_offset(), |offset| time.with_timezone(&offset))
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
