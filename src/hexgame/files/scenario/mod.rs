//! Reads and validates a scenario.

mod army;
mod flags;
mod ground;
mod time;
mod victory;

use self::army::Armies;
pub use self::flags::read_flags;
use crate::geometry::HexIndex;
use crate::hexgame::model::{
    Map, Objective, Parameters, Place, Play, Release, SaveHeader, Scenario, Source, VictoryLevels,
};
use crate::input::{Document, Fields, Node, Refusal, check_side_names, limits};
use crate::ruling::{SETTING_WORDS, Side};

pub fn read_scenario(file: &str, bytes: &[u8]) -> Result<Scenario, Refusal> {
    let document = Document::scenario(file, bytes)?;
    document.finish(document.root().object(scenario))
}

fn scenario(fields: &mut Fields) -> Option<Scenario> {
    if let Some(cause) = why_of_another_kind(fields) {
        fields.skip_rest();
        return fields.node.refuse(cause);
    }
    fields.format_1();
    let title = fields.optional("title").and_then(Node::name).unwrap_or_else(|| "Untitled battle".into());
    let rulebook = fields.required("rulebook").and_then(Node::name);
    let sides = fields.required("sides").and_then(check_side_names);
    let play = fields.optional("play").and_then(Node::word).unwrap_or(Play::Turns);
    let fog = fields.optional("fog").and_then(Node::flag).unwrap_or(true);
    let clock = fields.required("clock").and_then(|node| node.object(time::clock));
    let twilight = fields.optional("twilight").and_then(|node| node.object(time::twilight));
    let mut weather = each(fields.optional("weather"), time::weather);
    weather.sort_by_key(|weather| weather.time);
    let flags = fields.optional("flags").and_then(flags::table).unwrap_or_default();
    let map = ground::map(fields.required("map"));
    let parameters = parameters(fields.optional("parameters"));
    let assumed = fields.optional("assumed").and_then(|node| node.list(limits::NAME, Node::word));

    let mut armies = Armies::new(&map, sides.as_ref());
    let opener = fields.optional("to_play").and_then(|node| armies.side(node)).unwrap_or(Side::First);
    let source = fields.optional("source").and_then(|node| node.object(source));
    let units = fields.required("units").and_then(|node| armies.deployed(node, source.is_some()));
    let reinforcements = each(fields.optional("reinforcements"), |fields| armies.reinforcement(fields));
    let releases = each(fields.optional("releases"), |fields| armies.release(fields));
    let withdrawals = each(fields.optional("withdrawals"), |fields| armies.release(fields));
    let objectives = each(fields.optional("objectives"), |fields| objective(fields, &map, &armies));
    let places = each(fields.optional("places"), |fields| place(fields, &map));
    let header = source.as_ref().and_then(|source| source.header.as_ref());
    let victory = match (fields.optional("victory"), header, &sides) {
        (Some(node), ..) => node.object(|fields| victory::victory(fields, &armies)),
        (None, Some(header), Some(sides)) => VictoryLevels::in_header(header, sides),
        _ => None,
    };
    armies.check_references();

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
        first_releases: Release::earliest(&releases),
        releases,
        first_withdrawals: Release::earliest(&withdrawals),
        objectives,
        place_index: HexIndex::new(places.iter().map(|place| place.at).enumerate()),
        victory,
        places,
        assumed: assumed.unwrap_or_default(),
    })
}

/// Says what the file is, if it is plainly not a hex game's scenario.
fn why_of_another_kind(fields: &Fields) -> Option<&'static str> {
    if fields.has("phases") && fields.has("turn") {
        Some("this is a turn file, not a scenario")
    } else if fields.has("table") {
        Some(
            "this scenario has a measured \"table\", so its rulebook must be wtga, lpe, ddwg or one that extends them",
        )
    } else {
        None
    }
}

fn objective(fields: &mut Fields, map: &Map, armies: &Armies) -> Option<Objective> {
    let points = fields.optional("points").and_then(|node| node.number(0..=limits::SETTING)).unwrap_or(0);
    let side = fields.optional("side").and_then(|node| armies.side_name(node));
    Some(Objective { at: fields.required("at")?.hex(map)?, points, side })
}

fn place(fields: &mut Fields, map: &Map) -> Option<Place> {
    let name = fields.required("name").and_then(Node::name);
    Some(Place { at: fields.required("at")?.hex(map)?, name: name? })
}

/// Reads a list of objects. It is empty if it is absent or at fault.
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

/// The defaults, with the scenario's changes.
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
