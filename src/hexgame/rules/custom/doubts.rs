//! Finds what would keep a sound rule from ever applying, which its writer would otherwise never learn.

use std::collections::BTreeMap;

use cel::common::ast::operators::{EQUALS, IN, INDEX, LOGICAL_AND, LOGICAL_OR, NOT_EQUALS};

use super::compile::Expression;
use super::value::Value;
use super::vocabulary::Lookup;
use crate::input::one_of;
use crate::rulebook::{RuleWarnings, RuleSubject};

/// For each name such as `unit.arm`, the words that it can still be.
type Possible = BTreeMap<String, Vec<String>>;

const ENEMY_SOURCES: [&str; 5] = ["enemies", "nearest_enemy", "targets", "enemies_near", "blocks"];
const ATTACK_COUNTS: [&str; 4] = ["shots", "charges", "melees", "attacked"];
/// The actions that only some phases take.
const PHASES_OF: [(&str, &[&str]); 7] = [
    ("move", &["movement"]),
    ("detach", &["movement"]),
    ("rejoin", &["movement"]),
    ("exit", &["movement"]),
    ("fire", &["defensive_fire", "offensive_fire"]),
    ("charge", &["charge"]),
    ("melee", &["melee"]),
];

pub fn about(when: &Expression, subject: Option<RuleSubject>) -> RuleWarnings {
    let mut doubts = RuleWarnings::default();
    let mut possible = Possible::new();
    if subject == Some(RuleSubject::Unit) {
        possible.insert("phase".into(), vec!["movement".into()]);
    }
    look_through(when, subject, false, &mut doubts);
    find_contradictions(when, possible, &mut doubts.causes);
    doubts.causes.dedup();
    doubts
}

/// `item_is_enemy` is whether the variable of the loop round it stands for one.
fn look_through(expression: &Expression, subject: Option<RuleSubject>, item_is_enemy: bool, doubts: &mut RuleWarnings) {
    let parts = match expression {
        Expression::Constant(_) | Expression::Item => return,
        Expression::Loop(_, parts) => {
            look_through(&parts[0], subject, item_is_enemy, doubts);
            return look_through(&parts[1], subject, is_enemy(&parts[0], item_is_enemy), doubts);
        }
        Expression::List(parts) => parts,
        Expression::Name(name, parts) => {
            if matches!(name.read, Lookup::OwnUnit(_)) && is_enemy(&parts[0], item_is_enemy) {
                doubts
                    .causes
                    .push(format!("\"{}\" is known only of a friend, and is blank for an enemy", name.name));
            } else if subject == Some(RuleSubject::Unit) && ATTACK_COUNTS.contains(&name.name) {
                doubts
                    .causes
                    .push(format!("\"{}\" is empty as movement ends; write on = \"action\"", name.name));
            }
            parts
        }
        Expression::Operation(operator, parts, _) => {
            if [EQUALS, NOT_EQUALS, IN].contains(operator)
                && let Some(("side", words)) =
                    comparison(parts).as_ref().map(|(path, words)| (path.as_str(), words))
            {
                doubts.sides_named.extend(words.iter().cloned());
            }
            parts
        }
    };
    parts.iter().for_each(|part| look_through(part, subject, item_is_enemy, doubts));
}

/// Whether it gives an enemy, or a list of them.
fn is_enemy(expression: &Expression, item_is_enemy: bool) -> bool {
    match expression {
        Expression::Item => item_is_enemy,
        Expression::Name(name, _) => ENEMY_SOURCES.contains(&name.name),
        Expression::Operation("first" | INDEX, parts, _) => is_enemy(&parts[0], item_is_enemy),
        Expression::Loop("filter", parts) => is_enemy(&parts[0], item_is_enemy),
        _ => false,
    }
}

/// Such as `unit.hex.terrain`. `None` for anything that is worked out.
fn path(expression: &Expression) -> Option<String> {
    match expression {
        Expression::Name(name, _) if matches!(name.read, Lookup::Function(..)) => None,
        Expression::Name(name, owner) if owner.is_empty() => Some(name.name.into()),
        Expression::Name(name, owner) => Some(format!("{}.{}", path(&owner[0])?, name.name)),
        _ => None,
    }
}

fn words(expression: &Expression) -> Option<Vec<String>> {
    match expression {
        Expression::Constant(Value::Text(word)) => Some(vec![word.clone()]),
        Expression::List(items) => Some(items.iter().map(words).collect::<Option<Vec<_>>>()?.concat()),
        _ => None,
    }
}

/// The name and the words, if one is held against the other.
fn comparison(operands: &[Expression]) -> Option<(String, Vec<String>)> {
    let [left, right] = operands else { return None };
    path(left)
        .zip(words(right))
        .or_else(|| path(right).zip(words(left)).filter(|_| matches!(left, Expression::Constant(_))))
}

fn conditions(expression: &Expression) -> Vec<&Expression> {
    match expression {
        Expression::Operation(LOGICAL_AND, both, _) => both.iter().flat_map(conditions).collect(),
        other => vec![other],
    }
}

/// Cuts down what is `possible` by each condition that must hold, and then goes into each choice.
fn find_contradictions(expression: &Expression, mut possible: Possible, warnings: &mut Vec<String>) {
    let conditions = conditions(expression);
    for condition in &conditions {
        let Expression::Operation(operator @ (EQUALS | NOT_EQUALS | IN), operands, _) = condition else {
            continue;
        };
        let Some((name, words)) =
            comparison(operands).filter(|_| *operator != IN || path(&operands[0]).is_some())
        else {
            continue;
        };
        let is_wanted = *operator != NOT_EQUALS;
        if !is_wanted && !possible.contains_key(&name) {
            continue;
        }
        let before = possible.remove(&name).unwrap_or(words.clone());
        let left: Vec<_> = before.iter().filter(|word| words.contains(word) == is_wanted).cloned().collect();
        if left.is_empty() {
            return warnings.push(format!("where that is asked, \"{name}\" can only be {}", one_of(before)));
        }
        possible.insert(name, left);
    }
    if let Some((kinds, phases)) = possible.get("action.kind").zip(possible.get("phase")) {
        let fits = |kind: &String| {
            let own = PHASES_OF.iter().find(|(own, _)| own == kind);
            own.is_none_or(|(_, own)| phases.iter().any(|phase| own.contains(&phase.as_str())))
        };
        if !kinds.iter().any(fits) {
            return warnings.push(format!("no {} is made in the phase {}", one_of(kinds), one_of(phases)));
        }
    }
    for condition in conditions {
        if let Expression::Operation(LOGICAL_OR, choices, _) = condition {
            choices.iter().for_each(|choice| find_contradictions(choice, possible.clone(), warnings));
        }
    }
}
