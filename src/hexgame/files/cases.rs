//! The cases that a club writes beside its book: small battles, and what one rule must find in each.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::input::{Document, Fields, Node, Refusal, limits, nearest};

const DAY: &str = "1815-06-18";

pub struct Case {
    pub rule: String,
    pub about: String,
    pub scenario: String,
    /// Turn files that still lack their `turn` and `side`.
    pub turns: Vec<Value>,
    /// The units named in violations, in queries and in notes.
    pub expected: [BTreeSet<String>; 3],
    pub ends_game: bool,
}

impl Case {
    pub fn expects_a_finding(&self) -> bool {
        self.ends_game || self.expected.iter().any(|units| !units.is_empty())
    }
}

/// `rules` are the book's ids.
pub fn read_cases(file: &str, bytes: &[u8], rules: &[&str]) -> Result<Vec<Case>, Refusal> {
    let document = Document::toml(file, bytes)?;
    let cases = document.root().object(|fields| {
        fields.required("case")?.list(limits::UNITS, |node| node.object(|fields| case(fields, rules)))
    });
    document.finish(cases)
}

fn case(fields: &mut Fields, rules: &[&str]) -> Option<Case> {
    let rule = fields.required("rule").and_then(|node| match node.name()? {
        id if rules.contains(&id.as_str()) => Some(id),
        id => node
            .refuse(format!("the book has no rule \"{id}\" in force{}", nearest(&id, rules.iter().copied()))),
    });
    let about = fields.optional("about").and_then(Node::name).unwrap_or_default();
    let scenario = scenario(fields);
    let turns = fields
        .optional("turns")
        .and_then(|list| list.list(limits::NAME, |node| Some(json!({"phases": node.to_json()}))));
    let expected = ["violations", "queries", "notes"].map(|level| {
        let units = fields.optional(level).and_then(|list| list.list(limits::UNITS, Node::name));
        BTreeSet::from_iter(units.unwrap_or_default())
    });
    let ends_game = fields.flag("ends_game");
    let mut turns = turns.unwrap_or_default();
    if turns.is_empty() {
        turns.push(json!({"phases": {}}));
    }
    Some(Case { rule: rule?, about, scenario: scenario.to_string(), turns, expected, ends_game })
}

/// A plain day's battle on an empty map, with whatever the case changes.
fn scenario(fields: &mut Fields) -> Value {
    let mut scenario = json!({
        "rulebook": "under test", "sides": ["french", "allied"], "fog": false,
        "clock": {"start": format!("{DAY}T12:00"), "first_light": "05:00", "nightfall": "20:00", "turns": 40},
        "map": {"width": 40, "height": 40},
    });
    for name in ["fog", "play", "parameters", "objectives", "places"] {
        scenario[name] = fields.optional(name).map_or(scenario[name].clone(), Node::to_json);
    }
    for name in ["terrain", "elevation", "edges"] {
        scenario["map"][name] = fields.optional(name).map(Node::to_json).into();
    }
    if let Some(time) = fields.optional("time").and_then(Node::name) {
        scenario["clock"]["start"] = format!("{DAY}T{time}").into();
    }
    scenario["units"] = fields.required("units").and_then(|list| list.list(limits::UNITS, unit)).into();
    scenario["reinforcements"] =
        fields.optional("reinforcements").and_then(|list| list.list(limits::UNITS, group)).into();
    scenario
}

/// A group of reinforcements, whose time a case gives without the date.
fn group(node: Node) -> Option<Value> {
    let mut group = json!({});
    for (name, node) in node.entries()? {
        group[name] = match name {
            "time" => format!("{DAY}T{}", node.name()?).into(),
            "units" => node.list(limits::UNITS, unit)?.into(),
            _ => node.to_json(),
        };
    }
    Some(group)
}

/// A unit, with a side, a facing and a command filled in where the case leaves them out.
fn unit(node: Node) -> Option<Value> {
    node.entries()?;
    let mut unit = node.to_json();
    let defaults =
        json!({"side": "french", "facing": if unit["side"] == "allied" { "w" } else { "e" }, "command": "1"});
    for (name, value) in defaults.as_object()? {
        unit.as_object_mut()?.entry(name).or_insert_with(|| value.clone());
    }
    Some(unit)
}
