//! One battle laid out ten times on a larger map.

use serde_json::{Value, json};

/// Two across and five down.
pub fn tenfold(scenario: &[u8]) -> Vec<u8> {
    let mut scenario: Value = serde_json::from_slice(scenario).unwrap();
    // An even step keeps every hex's neighbours.
    let step = ["width", "height"].map(|side| (scenario["map"][side].as_i64().unwrap_or(0) + 1) / 2 * 2);
    for part in ["map", "units", "reinforcements", "releases", "objectives"] {
        repeat(&mut scenario[part], step);
    }
    (scenario["map"]["width"], scenario["map"]["height"]) = (json!(2 * step[0]), json!(5 * step[1]));
    scenario.to_string().into()
}

fn repeat(part: &mut Value, step: [i64; 2]) {
    match part {
        Value::Object(fields) => fields.values_mut().for_each(|field| repeat(field, step)),
        Value::Array(items) => {
            let first = items.clone();
            for tile in 1..10 {
                let mut copy = first.clone();
                copy.iter_mut().for_each(|item| shift(item, tile, [tile % 2 * step[0], tile / 2 * step[1]]));
                items.extend(copy);
            }
        }
        _ => {}
    }
}

fn shift(item: &mut Value, tile: i64, by: [i64; 2]) {
    match item {
        Value::Array(hex) if hex.first().is_some_and(Value::is_number) => {
            hex.iter_mut().zip(by).for_each(|(place, by)| *place = json!(place.as_i64().unwrap_or(0) + by));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| shift(item, tile, by)),
        Value::Object(fields) => {
            for (name, field) in fields {
                match (name.as_str(), field) {
                    ("id" | "parent" | "command", id) => rename(id, tile),
                    ("units", Value::Array(ids)) if ids.iter().all(Value::is_string) => {
                        ids.iter_mut().for_each(|id| rename(id, tile));
                    }
                    (_, field) => shift(field, tile, by),
                }
            }
        }
        _ => {}
    }
}

fn rename(id: &mut Value, tile: i64) {
    *id = format!("{tile}-{}", id.as_str().unwrap()).into();
}
