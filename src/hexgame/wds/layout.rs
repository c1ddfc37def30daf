//! Writes an imported scenario as JSON that a person can edit: a line for each unit, and one for each list of hexes.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde_json::{Value, json};

use crate::hexgame::model::{Map, Terrain};
use crate::input::limits;

/// `fields` is all but the map. `None` if the map alone is more than a file may hold.
pub fn scenario_text(fields: &Value, map: &Map) -> Option<String> {
    let fields = fields.as_object()?.iter();
    let mut lines: Vec<_> = fields.map(|(name, value)| field(name, &value_text(value, 1))).collect();
    lines.push(field("map", &map_text(map)?));
    Some(block(['{', '}'], &lines, 0))
}

fn field(name: impl Display, text: &str) -> String {
    format!("{}: {text}", json!(name.to_string()))
}

/// Each item on a line of its own.
fn block([open, close]: [char; 2], items: &[String], depth: usize) -> String {
    if items.is_empty() {
        return format!("{open}{close}");
    }
    let margin = "  ".repeat(depth);
    format!("{open}\n{margin}  {}\n{margin}{close}", items.join(&format!(",\n{margin}  ")))
}

fn value_text(value: &Value, depth: usize) -> String {
    let is_roomy = |value: &Value| value.is_object() || value[0].is_object() || value[0].is_array();
    match value {
        Value::Object(fields) if fields.values().any(is_roomy) => {
            let lines = fields.iter().map(|(name, value)| field(name, &value_text(value, depth + 1)));
            block(['{', '}'], &lines.collect::<Vec<_>>(), depth)
        }
        Value::Array(list) if value[0].is_object() => {
            block(['[', ']'], &list.iter().map(|item| value_text(item, depth + 1)).collect::<Vec<_>>(), depth)
        }
        _ => value.to_string(),
    }
}

/// A map of a few kilobytes, zipped, can have millions of hexsides. So they go straight into text, up to the limit.
fn map_text(map: &Map) -> Option<String> {
    let mut terrain = BTreeMap::new();
    let mut elevation = BTreeMap::new();
    let mut edges = BTreeMap::new();
    let mut unknown = String::new();
    let mut length = 0;
    for hex in map.hexes() {
        let mut add = |list: &mut String, item: String| {
            length += item.len() + 1;
            if !list.is_empty() {
                list.push(',');
            }
            list.push_str(&item);
        };
        let pair = || format!("[{},{}]", hex.x, hex.y);
        if map.terrain(hex) != Terrain::Clear {
            add(terrain.entry(map.terrain(hex)).or_default(), pair());
        }
        if map.elevation(hex) != 0 {
            add(elevation.entry(map.elevation(hex)).or_default(), pair());
        }
        if map.is_unknown(hex) {
            add(&mut unknown, pair());
        }
        for (side, edge) in map.edges_listed_at(hex) {
            add(edges.entry(edge).or_default(), format!("[{},{},\"{side}\"]", hex.x, hex.y));
        }
        if length > limits::FILE_BYTES {
            return None;
        }
    }
    let mut lines = vec![
        field("width", &map.width().to_string()),
        field("height", &map.height().to_string()),
        field("terrain", &lists_text(terrain)),
        field("elevation", &lists_text(elevation)),
        field("edges", &lists_text(edges)),
    ];
    if !unknown.is_empty() {
        lines.push(field("unknown", &format!("[{unknown}]")));
    }
    Some(block(['{', '}'], &lines, 1))
}

fn lists_text(lists: BTreeMap<impl Display, String>) -> String {
    let lines: Vec<_> = lists.into_iter().map(|(name, list)| field(name, &format!("[{list}]"))).collect();
    block(['{', '}'], &lines, 2)
}
