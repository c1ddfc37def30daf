//! Reads a scenario's clock, twilight and weather.

use chrono::{Datelike, NaiveDateTime, NaiveTime};

use crate::hexgame::model::{Clock, Twilight, Weather};
use crate::input::{Fields, Node, limits};

pub fn clock(fields: &mut Fields) -> Option<Clock> {
    let start = fields.required("start").and_then(moment);
    let first_light = fields.required("first_light").and_then(time_of_day);
    let nightfall = fields.required("nightfall").and_then(time_of_day);
    let mut minutes =
        |name, usual| fields.optional(name).and_then(|node| node.number(1..=1440)).unwrap_or(usual);
    let day_minutes = minutes("day_minutes", 15);
    let night_minutes = minutes("night_minutes", 60);
    let turns = fields.required("turns")?.number(1..=limits::TURNS)?;
    let first_turn =
        fields.optional("first_turn").and_then(|node| node.number(1..=limits::TURNS)).unwrap_or(1);
    if first_light? == nightfall? {
        return fields.node.refuse("first_light and nightfall are the same time");
    }
    Some(Clock {
        start: start?,
        first_light: first_light?,
        nightfall: nightfall?,
        day_minutes,
        night_minutes,
        first_turn,
        turns,
    })
}

pub fn twilight(fields: &mut Fields) -> Option<Twilight> {
    let dawn = fields.required("dawn").and_then(time_of_day);
    let dusk = fields.required("dusk").and_then(time_of_day);
    let hours = fields.required("hours").and_then(|node| node.number(0..=12));
    let visibility = fields.required("visibility")?.number(0..=limits::SETTING)?;
    Some(Twilight { dawn: dawn?, dusk: dusk?, hours: hours?, visibility })
}

pub fn weather(fields: &mut Fields) -> Option<Weather> {
    let time = fields.required("time").and_then(moment);
    let chance = fields.optional("chance").and_then(|node| node.number(0..=100)).unwrap_or(100);
    let name = fields.optional("name").and_then(Node::name).unwrap_or_default();
    let visibility = fields.required("visibility")?.number(0..=limits::SETTING)?;
    Some(Weather { time: time?, chance, visibility, name })
}

/// "1815-06-18T04:00". A space may stand for the T, and seconds may follow if they are 00.
pub fn moment(node: Node) -> Option<NaiveDateTime> {
    let text = node.text()?;
    let with_t = text.trim().replacen(' ', "T", 1);
    let parsed = NaiveDateTime::parse_from_str(&with_t, Clock::FORMAT)
        .or_else(|_| NaiveDateTime::parse_from_str(&with_t, "%Y-%m-%dT%H:%M:00"));
    match parsed {
        Ok(moment) if (1..=9999).contains(&moment.year()) => Some(moment),
        _ => node.refuse(format!("expected a date and time such as 1815-06-18T04:00, found \"{text:.60}\"")),
    }
}

fn time_of_day(node: Node) -> Option<NaiveTime> {
    let text = node.text()?;
    NaiveTime::parse_from_str(text.trim(), "%H:%M")
        .or_else(|_| NaiveTime::parse_from_str(text.trim(), "%H:%M:00"))
        .ok()
        .or_else(|| node.refuse(format!("expected a 24-hour time such as 20:00, found \"{text:.60}\"")))
}
