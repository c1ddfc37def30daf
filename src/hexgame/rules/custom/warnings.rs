//! Finds what would keep a sound rule from ever applying, which its writer would otherwise never learn.

use std::collections::BTreeMap;

use super::expression::Operator::{And, Equals, First, In, Index, NotEquals, Or};
use super::expression::{Expression, LoopKind};
use super::value::Value;
use super::vocabulary::Lookup;
use crate::input::one_of;
use crate::rulebook::{RuleSubject, RuleWarnings};

/// For each name such as `unit.arm`, the words that it can still be.
type Possible = BTreeMap<String, Vec<String>>;

/// The names that give enemies.
const ENEMY_SOURCES: [&str; 5] = ["enemies", "nearest_enemy", "targets", "enemies_near", "blocks"];
/// The names that count attacks, none of which have been made as movement ends.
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
    let mut found = RuleWarnings::default();
    let mut possible = Possible::new();
    if subject == Some(RuleSubject::Unit) {
        possible.insert("phase".into(), vec!["movement".into()]);
    }
    look_through(when, subject, false, &mut found);
    find_contradictions(when, possible, &mut found.causes);
    found.causes.dedup();
    found
}

/// Warns of names that are always blank where they are used, and lists the sides that are named.
/// `item_is_enemy` is whether the variable of the enclosing loop stands for an enemy.
fn look_through(
    expression: &Expression,
    subject: Option<RuleSubject>,
    item_is_enemy: bool,
    found: &mut RuleWarnings,
) {
    let parts = match expression {
        Expression::Constant(_) | Expression::Item => return,
        Expression::Loop(_, parts) => {
            look_through(&parts.list, subject, item_is_enemy, found);
            look_through(&parts.body, subject, is_enemy(&parts.list, item_is_enemy), found);
            return;
        }
        Expression::List(parts) => parts,
        Expression::Name(name, parts) => {
            let word = name.name;
            if matches!(name.read, Lookup::OwnUnit(_)) && is_enemy(&parts[0], item_is_enemy) {
                found.causes.push(format!("\"{word}\" is known only of a friend, and is blank for an enemy"));
            } else if subject == Some(RuleSubject::Unit) && ATTACK_COUNTS.contains(&word) {
                found.causes.push(format!("\"{word}\" is empty as movement ends; write on = \"action\""));
            }
            parts
        }
        Expression::Operation(operator, parts, _) => {
            if operator.tests_equality()
                && let Some((name, words)) = comparison(parts)
                && name == "side"
            {
                found.sides_named.extend(words);
            }
            parts
        }
    };
    for part in parts {
        look_through(part, subject, item_is_enemy, found);
    }
}

/// Whether it gives an enemy, or a list of them.
fn is_enemy(expression: &Expression, item_is_enemy: bool) -> bool {
    match expression {
        Expression::Item => item_is_enemy,
        Expression::Name(name, _) => ENEMY_SOURCES.contains(&name.name),
        Expression::Operation(First | Index, parts, _) => is_enemy(&parts[0], item_is_enemy),
        Expression::Loop(LoopKind::Filter, parts) => is_enemy(&parts.list, item_is_enemy),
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

/// The words of `'line'` or `['line', 'column']`. `None` for anything else.
fn words(expression: &Expression) -> Option<Vec<String>> {
    match expression {
        Expression::Constant(Value::Text(word)) => Some(vec![word.clone()]),
        Expression::List(items) => Some(items.iter().map(words).collect::<Option<Vec<_>>>()?.concat()),
        _ => None,
    }
}

/// For `unit.arm == 'cavalry'` or `'cavalry' == unit.arm`: the name, and the words that it is compared with.
fn comparison(operands: &[Expression]) -> Option<(String, Vec<String>)> {
    match operands {
        [word @ Expression::Constant(_), name] => Some((path(name)?, words(word)?)),
        [name, choices] => Some((path(name)?, words(choices)?)),
        _ => None,
    }
}

/// Each condition in a run such as `a && b && c`.
fn conditions(expression: &Expression) -> Vec<&Expression> {
    match expression {
        Expression::Operation(And, both, _) => both.iter().flat_map(conditions).collect(),
        other => vec![other],
    }
}

/// Cuts down what is `possible` by each condition that must hold, and then goes into each choice.
fn find_contradictions(expression: &Expression, mut possible: Possible, warnings: &mut Vec<String>) {
    let conditions = conditions(expression);
    for condition in &conditions {
        let Expression::Operation(operator @ (Equals | NotEquals | In), operands, _) = condition else {
            continue;
        };
        // `'fire' in unit.done` says nothing of the other words in that list.
        if *operator == In && path(&operands[0]).is_none() {
            continue;
        }
        let Some((name, words)) = comparison(operands) else { continue };
        let is_wanted = *operator != NotEquals;
        if !is_wanted && !possible.contains_key(&name) {
            continue;
        }
        let before = possible.remove(&name).unwrap_or(words.clone());
        let left: Vec<_> = before.iter().filter(|word| words.contains(word) == is_wanted).cloned().collect();
        if left.is_empty() {
            warnings.push(format!("where that is asked, \"{name}\" can only be {}", one_of(before)));
            return;
        }
        possible.insert(name, left);
    }
    if let Some(kinds) = possible.get("action.kind")
        && let Some(phases) = possible.get("phase")
        && !kinds.iter().any(|kind| is_made_in_any(kind, phases))
    {
        warnings.push(format!("no {} is made in the phase {}", one_of(kinds), one_of(phases)));
        return;
    }
    for condition in conditions {
        if let Expression::Operation(Or, choices, _) = condition {
            for choice in choices {
                find_contradictions(choice, possible.clone(), warnings);
            }
        }
    }
}

/// Whether an action of this kind can be made in one of these phases.
fn is_made_in_any(kind: &str, phases: &[String]) -> bool {
    let Some((_, allowed)) = PHASES_OF.iter().find(|(known, _)| *known == kind) else { return true };
    phases.iter().any(|phase| allowed.contains(&phase.as_str()))
}
