//! One battle laid out ten times on a larger map.

use serde_json::{Value, json};

/// Five across and two down.
pub fn tenfold(mut scenario: Value) -> Value {
    // An even step keeps every hex's neighbours.
    let step = ["width", "height"].map(|side| (scenario["map"][side].as_i64().unwrap_or(0) + 1) / 2 * 2);
    for part in ["map", "units", "reinforcements", "objectives"] {
        repeat(&mut scenario[part], step);
    }
    (scenario["map"]["width"], scenario["map"]["height"]) = (json!(5 * step[0]), json!(2 * step[1]));
    scenario
}

fn repeat(part: &mut Value, step: [i64; 2]) {
    match part {
        Value::Object(fields) => fields.values_mut().for_each(|field| repeat(field, step)),
        Value::Array(items) => {
            let first = items.clone();
            for tile in 1..10 {
                let mut copy = first.clone();
                copy.iter_mut().for_each(|item| shift(item, tile, [tile % 5 * step[0], tile / 5 * step[1]]));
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
                    ("id" | "parent" | "command", Value::String(text)) => *text = format!("{tile}-{text}"),
                    (_, field) => shift(field, tile, by),
                }
            }
        }
        _ => {}
    }
}
