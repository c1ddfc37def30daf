//! Reads what each verb takes, once the verb itself is out of the line.

use strum::VariantNames;

use super::fields::{A_HEX, OrderWords};
use crate::geometry::Hex;
use crate::hexgame::files::orders::roster::{Among, Named};
use crate::hexgame::files::orders::vocabulary::{AT, TO, VIA, is_forced_move};
use crate::hexgame::files::turn::Verb;
use crate::hexgame::model::{Action, Change, Formation, Route, State, Subject};
use crate::input::limits;
use crate::input::words::Slip;

/// What may follow a strength.
const MEN: [&str; 6] = ["men", "man", "guns", "gun", "wagons", "wagon"];
/// What a player is offered, when a result has a word that is none of its own.
const USUAL_OUTCOMES: [&str; 11] = [
    "strength",
    "loses",
    "eliminated",
    "disordered",
    "routed",
    "good",
    "fatigue",
    "ammo",
    "isolated",
    "captured",
    "to",
];

/// `typed_verb` is the verb as it was written, since "limber" says more than "form".
pub fn read(words: &mut OrderWords, verb: Verb, typed_verb: &str) -> Result<Vec<Action>, Slip> {
    let actions = match verb {
        Verb::Move => moves(words)?,
        Verb::Charge => charges(words)?,
        Verb::Form => formations(words, typed_verb)?,
        Verb::Arrive => vec![arrival(words)?],
        Verb::Result => vec![result(words)?],
        Verb::Detach => vec![detachment(words)?],
        Verb::Escort => {
            let unit = words.unit(Among::Enemy)?.id;
            words.skip(&TO);
            vec![Action::Escort { unit, to: words.hex("to")? }]
        }
        Verb::Face => {
            let units = subjects(words)?;
            words.skip(&["to", "face", "the"]);
            let facing = words.facing()?;
            each(units, |unit| Action::Face { unit, facing })
        }
        Verb::Fire => vec![Action::Fire { units: subjects(words)?, target: target(words)? }],
        Verb::Melee => vec![Action::Melee { units: subjects(words)?, target: target(words)? }],
        Verb::Rejoin => {
            let units = subjects(words)?;
            words.skip(&["its", "their", "parent", "battalion", "regiment"]);
            each(units, |unit| Action::Rejoin { unit })
        }
        Verb::Exit => {
            let units = subjects(words)?;
            words.skip(&["the", "map"]);
            each(units, |unit| Action::Exit { unit })
        }
        Verb::Restack => each(subjects(words)?, |unit| Action::Restack { unit }),
        Verb::Surrender => each(subjects(words)?, |unit| Action::Surrender { unit }),
    };
    if let Some(extra) = words.rest.first() {
        let cause = format!(
            "\"{:.60}\" is more than this order takes; write one order a line, and start a comment with #",
            extra.text
        );
        return Err(Slip::at(extra, cause));
    }
    Ok(actions)
}

/// The units that the order is given to.
fn subjects(words: &mut OrderWords) -> Result<Vec<String>, Slip> {
    let units = words.units()?;
    words.skip(&["then"]);
    Ok(units)
}

fn each(units: Vec<String>, action: impl Fn(String) -> Action) -> Vec<Action> {
    units.into_iter().map(action).collect()
}

fn moves(words: &mut OrderWords) -> Result<Vec<Action>, Slip> {
    let units = subjects(words)?;
    let route = route(words)?;
    let facing = if words.skip(&["facing", "face", "faces"]) { Some(words.facing()?) } else { None };
    if route.waypoints.is_empty() {
        return Err(words.expected(A_HEX));
    }
    Ok(each(units, |unit| Action::Move { unit, path: Vec::new(), route: Some(route.clone()), facing }))
}

fn route(words: &mut OrderWords) -> Result<Route, Slip> {
    let from = if words.skip(&["from"]) { Some(words.hex("from")?) } else { None };
    words.note_column("route");
    let mut waypoints = words.hexes()?;
    // "to C via B" and "via B to C" both go through B.
    if words.skip(&VIA) {
        let end = waypoints.pop();
        waypoints.push(words.hex("route")?);
        waypoints.extend(words.hexes()?);
        waypoints.extend(end);
    }
    Ok(Route { from, waypoints })
}

/// "charge f1 at C via B". With "to B" and no "at", the charge makes no contact.
fn charges(words: &mut OrderWords) -> Result<Vec<Action>, Slip> {
    let units = subjects(words)?;
    let halts = words.rest.iter().any(|token| token.is(&["to"]));
    let mut route = route(words)?;
    let target = if words.rest.first().is_some_and(|next| !next.is(&["overrun"])) {
        Some(target(words)?)
    } else if route.waypoints.is_empty() {
        return Err(words.expected(A_HEX));
    } else if halts {
        None
    } else {
        route.waypoints.pop()
    };
    if words.skip(&VIA) {
        route.waypoints.splice(0..0, words.hexes()?);
    }
    let overrun_failed = words.skip(&["overrun", "failed"]);
    Ok(each(units, |unit| Action::Charge {
        unit,
        path: Vec::new(),
        route: Some(route.clone()),
        target,
        overrun_failed,
    }))
}

fn formations(words: &mut OrderWords, typed_verb: &str) -> Result<Vec<Action>, Slip> {
    let units = subjects(words)?;
    words.skip(&["into", "in", "up", "a", "the"]);
    let formation = match typed_verb.trim_end_matches('s') {
        "limber" => Formation::Limbered,
        "unlimber" => Formation::Unlimbered,
        _ => words.word("formation")?,
    };
    let declared = words.skip(&["declared"]);
    Ok(each(units, |unit| Action::Form { unit, formation, declared }))
}

fn arrival(words: &mut OrderWords) -> Result<Action, Slip> {
    words.skip(&["group"]);
    let group = words.name("group", "a group of reinforcements, such as r1")?;
    words.skip(&AT);
    let at = if words.rest.is_empty() { None } else { Some(words.hex("at")?) };
    Ok(Action::Arrive { group, at })
}

/// "f1 detach 90 as f1s", or "detach 90 from f1 as f1s". Its kind may follow the number, "as", or the new id.
fn detachment(words: &mut OrderWords) -> Result<Action, Slip> {
    let number_leads =
        words.rest.iter().take(4).any(|token| token.is(&["from"])) && words.rest[0].number().is_some();
    let leading_parent = if number_leads { None } else { Some(words.unit(Among::Own)?) };
    let strength = words.number("strength", 1..=limits::STRENGTH)?;
    words.skip(&MEN);
    let mut formation = detachment_kind(words);
    words.skip(&["from"]);
    let parent = match leading_parent {
        Some(parent) => parent,
        None => words.unit(Among::Own)?,
    };
    words.skip(&["as"]);
    formation = formation.or_else(|| detachment_kind(words));
    words.skip(&["as"]);
    let id =
        if words.rest.is_empty() { words.roster.unused_id(&parent.id) } else { words.name("as", "an id")? };
    formation = formation.or_else(|| detachment_kind(words));

    words.named.push(id.clone());
    let names = detachment_names(&parent, formation);
    words.roster.add_detachment(Named { id: id.clone(), name: None, ..parent.clone() }, &names);
    Ok(Action::Detach { unit: parent.id, new_id: id, strength, formation })
}

fn detachment_kind(words: &mut OrderWords) -> Option<Formation> {
    if words.skip(&["skirmishers", "skirmish"]) {
        Some(Formation::Skirmish)
    } else if words.skip(&["squadron"]) {
        Some(Formation::Squadron)
    } else if words.skip(&["piquet", "picket"]) {
        Some(Formation::Piquet)
    } else {
        None
    }
}

/// Each name that the engine might give a detachment, so that later lines can use it.
fn detachment_names(parent: &Named, formation: Option<Formation>) -> Vec<String> {
    let Some(name) = &parent.name else { return Vec::new() };
    let kinds = match formation {
        None => vec!["skirmishers", "squadron"],
        Some(Formation::Skirmish) => vec!["skirmishers"],
        Some(other) => vec![Formation::VARIANTS[other as usize]],
    };
    kinds.into_iter().map(|kind| format!("{name} {kind}")).collect()
}

/// A hex, or an enemy who stands for his hex.
fn target(words: &mut OrderWords) -> Result<Hex, Slip> {
    words.skip(&AT);
    let column = words.note_column("target");
    if words.rest.first().is_none_or(|next| next.hex.is_some()) {
        return words.hex("target");
    }
    let enemy = words.unit(Among::Enemy)?;
    if !enemy.is_enemy {
        return Err(Slip { column, cause: format!("\"{}\" is one of this side's own units", enemy.id) });
    }
    // In "at the Landwehr at 14,9", the hex prevails.
    if words.skip(&["at", "in"]) { words.hex("target") } else { Ok(enemy.at) }
}

fn result(words: &mut OrderWords) -> Result<Action, Slip> {
    words.skip(&["for", "enemy", "at", "hex"]);
    let subject = if words.rest.first().is_some_and(|next| next.hex.is_some()) {
        let hex = words.hex("hex")?;
        let nth =
            if words.skip(&["nth"]) { Some(words.number("nth", 1..=limits::UNITS as u32)?) } else { None };
        Subject::EnemyAt { hex, nth }
    } else {
        let unit = words.unit(Among::Both)?;
        Subject::Unit(words.roster.reference(&unit))
    };
    let mut change = Change::default();
    add_outcome(words, &mut change)?;
    while !words.rest.is_empty() {
        add_outcome(words, &mut change)?;
    }
    Ok(Action::Result { subject, change })
}

/// One thing that a result says, such as "loses 30 men" or "is routed".
fn add_outcome(words: &mut OrderWords, change: &mut Change) -> Result<(), Slip> {
    words.skip(&["is", "now", "and", "in"]);
    let before = words.rest;
    let Some(token) = words.next() else { return Err(words.expected_one_of(&USUAL_OUTCOMES)) };
    match token.word.as_str() {
        "strength" => change.strength = Some(words.number("strength", 0..=limits::STRENGTH)?),
        "loses" | "lose" | "lost" => change.loses = Some(words.number("loses", 1..=limits::STRENGTH)?),
        "eliminated" => change.strength = Some(0),
        "disordered" => change.state = Some(State::Disordered),
        "routed" | "routs" => change.state = Some(State::Routed),
        "good" | "rallies" | "rallied" => change.state = Some(State::Good),
        "fatigue" => change.fatigue = Some(words.number("fatigue", 0..=9)? as u8),
        "ammo" | "ammunition" => change.ammo = Some(words.word("ammo")?),
        "isolated" => change.isolated = Some(true),
        "not" if words.skip(&["isolated"]) => change.isolated = Some(false),
        "captured" => change.captured = true,
        _ if token.is(&["to", "at"]) || is_forced_move(token) => {
            words.skip(&TO);
            change.at = Some(words.hex("at")?);
        }
        _ => {
            words.rest = before;
            return Err(words.expected_one_of(&USUAL_OUTCOMES));
        }
    }
    words.skip(&MEN);
    words.skip(&["order"]);
    if change.strength.is_some() && change.loses.is_some() {
        return Err(Slip::at(token, "give what it has left or what it loses, not both"));
    }
    Ok(())
}
