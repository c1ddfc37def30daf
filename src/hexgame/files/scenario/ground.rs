//! Reads a scenario's `map`.

use crate::geometry::Hex;
use crate::hexgame::model::Map;
use crate::input::{Fields, Node, limits};

const MAX_SIDE: u16 = limits::MAP_SIDE as u16;

/// A map whose size is at fault reads as the largest, so that other faults can still be found.
pub fn map(node: Option<Node>) -> Map {
    let read = node.and_then(|node| node.object(|fields| Some(read_map(fields))));
    read.unwrap_or_else(|| Map::blank(MAX_SIDE, MAX_SIDE))
}

fn read_map(fields: &mut Fields) -> Map {
    let mut length =
        |name| fields.required(name).and_then(|node| node.number(1..=MAX_SIDE)).unwrap_or(MAX_SIDE);
    let mut map = Map::blank(length("width"), length("height"));
    layer(fields.optional("terrain"), &mut map, Node::key_word, Map::set_terrain);
    layer(fields.optional("elevation"), &mut map, metres, Map::set_elevation);
    for (name, list) in fields.optional("edges").and_then(Node::entries).unwrap_or_default() {
        let edge = list.key_word(name);
        for node in items(list) {
            if let (Some((hex, side)), Some(edge)) = (node.hex_and(&map), edge) {
                map.add_edge(hex, side, edge);
            }
        }
    }
    if let Some(list) = fields.optional("unknown") {
        for node in items(list) {
            if let Some(hex) = node.hex(&map) {
                map.set_unknown(hex);
            }
        }
    }
    map
}

/// However many there are. What is no list has none.
fn items<'a>(list: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    list.items(usize::MAX).into_iter().flatten()
}

/// Lists of hexes, each under the value that they take.
fn layer<'a, T: Copy>(
    node: Option<Node<'a>>,
    map: &mut Map,
    value_of: impl Fn(Node<'a>, &str) -> Option<T>,
    set: impl Fn(&mut Map, Hex, T),
) {
    let Some(lists) = node.and_then(Node::entries) else { return };
    // For each hex, the list that has it.
    let mut listed = vec![None; map.area()];
    for entry @ &(key, list) in &lists {
        let value = value_of(list, key);
        for node in items(list) {
            let (Some(hex), Some(value)) = (node.hex(map), value) else { continue };
            match map.index(hex).and_then(|index| listed[index].replace(entry)) {
                Some((other, _)) if *other != key => {
                    node.fault(format!("{hex} is already listed under \"{other}\""))
                }
                _ => set(map, hex, value),
            }
        }
    }
}

fn metres(list: Node, key: &str) -> Option<i16> {
    key.parse().ok().or_else(|| list.refuse("an elevation is a whole number of metres, such as \"10\""))
}
