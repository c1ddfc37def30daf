//! Reads and validates a scenario.

mod army;
mod flags;
mod ground;
mod victory;

use chrono::{Datelike, NaiveDateTime, NaiveTime};

use self::army::Roster;
pub use self::flags::read_flags;
use crate::geometry::HexIndex;
use crate::hexgame::model::{
    Clock, Objective, Parameters, Place, Play, SaveHeader, Scenario, Source, Twilight, VictoryLevels, Weather,
};
use crate::input::{Document, Fields, Node, Refusal, check_side_names, limits};
use crate::ruling::{SETTING_WORDS, Side};

pub fn read_scenario(file: &str, bytes: &[u8]) -> Result<Scenario, Refusal> {
    let document = Document::scenario(file, bytes)?;
    document.finish(document.root().object(scenario))
}

fn scenario(fields: &mut Fields) -> Option<Scenario> {
    if fields.has("phases") && fields.has("turn") {
        fields.skip_rest();
        return fields.node.refuse("this is a turn file, not a scenario");
    }
    if fields.has("table") {
        fields.skip_rest();
        return fields.node.refuse("this scenario has a measured \"table\", so its rulebook must be wtga, lpe, ddwg or one that extends them");
    }
    fields.format_1();
    let title = fields.optional("title").and_then(Node::name).unwrap_or_else(|| "Untitled battle".into());
    let rulebook = fields.required("rulebook").and_then(Node::name);
    let sides = fields.required("sides").and_then(check_side_names);
    let play = fields.optional("play").and_then(Node::word).unwrap_or(Play::Turns);
    let fog = fields.optional("fog").and_then(Node::flag).unwrap_or(true);
    let clock = fields.required("clock").and_then(|node| node.object(clock));
    let twilight = fields.optional("twilight").and_then(|node| node.object(twilight));
    let mut weather = each(fields.optional("weather"), weather);
    weather.sort_by_key(|weather| weather.time);
    let flags = fields.optional("flags").and_then(flags::table).unwrap_or_default();
    let map = ground::map(fields.required("map"));
    let parameters = parameters(fields.optional("parameters"));
    let assumed = fields.optional("assumed").and_then(|node| node.list(limits::NAME, Node::word));

    let mut roster = Roster::new(&map, sides.as_ref());
    let opener = fields.optional("to_play").and_then(|node| roster.side(node)).unwrap_or(Side::First);
    let source = fields.optional("source").and_then(|node| node.object(source));
    let units = fields.required("units").and_then(|node| roster.deployed(node, source.is_some()));
    let reinforcements = each(fields.optional("reinforcements"), |fields| roster.reinforcement(fields));
    let releases = each(fields.optional("releases"), |fields| roster.release(fields));
    let withdrawals = each(fields.optional("withdrawals"), |fields| roster.release(fields));
    let objectives = each(fields.optional("objectives"), |fields| {
        let points = fields.optional("points").and_then(|node| node.number(0..=limits::SETTING)).unwrap_or(0);
        let side = fields.optional("side").and_then(|node| roster.side(node)).zip(sides.as_ref());
        let at = fields.required("at")?.hex(&map)?;
        Some(Objective { at, points, side: side.map(|(side, names)| names[side].clone()) })
    });
    let places = each(fields.optional("places"), |fields| {
        let name = fields.required("name").and_then(Node::name);
        Some(Place { at: fields.required("at")?.hex(&map)?, name: name? })
    });
    let victory = match fields.optional("victory") {
        Some(node) => node.object(|fields| victory::victory(fields, &roster)),
        None => {
            let header = source.as_ref().and_then(|source| source.header.as_ref());
            header.zip(sides.as_ref()).and_then(|(header, sides)| VictoryLevels::in_header(header, sides))
        }
    };
    roster.check_references();

    let parameters = parameters?;
    let units = units?;
    let army = units.iter().chain(reinforcements.iter().flat_map(|group| &group.units));
    Some(Scenario {
        longest_range: army.map(|unit| parameters.fire_range(unit)).max().unwrap_or_default(),
        title,
        rulebook: rulebook?,
        sides: sides?,
        play,
        opener,
        source,
        flags,
        fog,
        clock: clock?,
        twilight,
        weather,
        map,
        parameters,
        units,
        reinforcements,
        first_releases: crate::hexgame::model::Release::earliest(&releases),
        releases,
        first_withdrawals: crate::hexgame::model::Release::earliest(&withdrawals),
        objectives,
        place_index: HexIndex::new(places.iter().map(|place| place.at).enumerate()),
        victory,
        places,
        assumed: assumed.unwrap_or_default(),
    })
}

fn each<'a, T>(list: Option<Node<'a>>, mut read: impl FnMut(&mut Fields<'a>) -> Option<T>) -> Vec<T> {
    list.and_then(|list| list.list(limits::UNITS, |node| node.object(&mut read))).unwrap_or_default()
}

fn source(fields: &mut Fields) -> Option<Source> {
    let [title, map, oob] = ["title", "map", "oob"]
        .map(|name| fields.required(name).and_then(Node::text).map(crate::input::printable));
    let header = fields.optional("header").and_then(|node| node.object(save_header));
    let first_turn = fields.required("first_turn")?.number(0..=limits::TURNS)?;
    Some(Source { title: title?, map: map?, oob: oob?, first_turn, header })
}

fn save_header(fields: &mut Fields) -> Option<SaveHeader> {
    let text = |node: Node| node.text().map(crate::input::printable);
    let version = fields.optional("version").and_then(|node| node.number(0..=u32::MAX));
    let pdt = fields.required("pdt").and_then(text);
    let options = fields.required("options")?.list(limits::PATH, text)?;
    Some(SaveHeader { version, pdt: pdt?, options })
}

fn twilight(fields: &mut Fields) -> Option<Twilight> {
    let dawn = fields.required("dawn").and_then(time_of_day);
    let dusk = fields.required("dusk").and_then(time_of_day);
    let hours = fields.required("hours").and_then(|node| node.number(0..=12));
    let visibility = fields.required("visibility")?.number(0..=limits::SETTING)?;
    Some(Twilight { dawn: dawn?, dusk: dusk?, hours: hours?, visibility })
}

fn weather(fields: &mut Fields) -> Option<Weather> {
    let time = fields.required("time").and_then(moment);
    let chance = fields.optional("chance").and_then(|node| node.number(0..=100)).unwrap_or(100);
    let name = fields.optional("name").and_then(Node::name).unwrap_or_default();
    let visibility = fields.required("visibility")?.number(0..=limits::SETTING)?;
    Some(Weather { time: time?, chance, visibility, name })
}

fn clock(fields: &mut Fields) -> Option<Clock> {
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

fn moment(node: Node) -> Option<NaiveDateTime> {
    let text = node.text()?;
    let with_t = text.trim().replacen(' ', "T", 1);
    NaiveDateTime::parse_from_str(&with_t, Clock::FORMAT)
        .or_else(|_| NaiveDateTime::parse_from_str(&with_t, "%Y-%m-%dT%H:%M:00"))
        .ok()
        .filter(|moment| (1..=9999).contains(&moment.year()))
        .or_else(|| {
            node.refuse(format!("expected a date and time such as 1815-06-18T04:00, found \"{text:.60}\""))
        })
}

fn time_of_day(node: Node) -> Option<NaiveTime> {
    let text = node.text()?;
    NaiveTime::parse_from_str(text.trim(), "%H:%M")
        .or_else(|_| NaiveTime::parse_from_str(text.trim(), "%H:%M:00"))
        .ok()
        .or_else(|| node.refuse(format!("expected a 24-hour time such as 20:00, found \"{text:.60}\"")))
}

fn parameters(given: Option<Node>) -> Option<Parameters> {
    static DEFAULTS: std::sync::LazyLock<serde_json::Value> = std::sync::LazyLock::new(|| {
        toml::from_str(Parameters::DEFAULTS).expect("config/parameters.toml is valid")
    });
    let mut values = DEFAULTS.clone();
    if let Some(node) = given {
        node.overlay(&mut values, SETTING_WORDS);
    }
    match serde_path_to_error::deserialize::<_, Parameters>(values) {
        Ok(parameters) if parameters.in_bounds() => Some(parameters),
        Ok(_) => given?.refuse(format!("no allowance, range or height may be over {}", Parameters::GREATEST)),
        Err(error) => given?.refuse(error),
    }
}
