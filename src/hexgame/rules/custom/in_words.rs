//! Says a checked expression in English, so that players need not read code.
//!
//! The unit being judged is "the unit", and a loop's variable is "it".

use super::expression::Operator::{self, *};
use super::expression::{Expression, LoopKind};
use super::value::{Type, Value};
use super::vocabulary::{Lookup, Name};
use crate::input::{listed, one_of};

/// The names that do not read well as "the unit's NAME" or "the unit is NAME". `{0}` is the owner, or the first
/// argument.
const PHRASES: &[(&str, &str)] = &[
    ("exists", "{0} is there"),
    ("fighting", "{0} is a fighting unit"),
    ("in_front_line", "{0} is in the front line"),
    ("closes_retreat", "{0} is in an enemy's last way out"),
    ("same_brigade", "{0} is of the unit's brigade"),
    ("moved", "{0} has moved in this turn"),
    ("changed_formation", "{0} has changed formation in this turn"),
    ("extended", "{0} is in extended line"),
    ("covered", "{0} is covered terrain"),
    ("has_road", "{0} is on a road or path"),
    ("by_road", "{0} is entered along a road or path"),
    ("in_enemy_zoc", "{0} is in an enemy's zone of control"),
    ("behind_own_lines", "{0} is behind its own side's lines"),
    ("is_attack", "{0} is an attack"),
    ("is", "{0} is {1}"),
    ("sees", "{1} is in sight of {0}"),
    ("faces", "{0} is facing {1}"),
    ("screened_from", "the unit is screened from {0}"),
    ("same_command", "{0} is in one command with {1}, to {2} levels from the top"),
    ("stack", "the units in {0}'s stack"),
    ("brigade", "the others in {0}'s brigade"),
    ("commanders", "the leaders who command {0}"),
    ("troops", "the troops commanded by {0}"),
    ("front", "the hexes in front of {0}"),
    ("path", "the hexes on the path of {0}"),
    ("start", "the starting hex of {0}"),
    ("from", "the starting hex of {0}"),
    ("spent", "the movement points spent by {0}"),
    ("targets", "the enemies in the target hex"),
    ("target", "the target hex"),
    ("lost_percent", "the percentage of its men that {0} has lost"),
    ("gone", "the units that {0} no longer has"),
    ("from_edge", "the distance from {0} to the edge of the map"),
    ("x", "the column of {0}"),
    ("y", "the row of {0}"),
    ("crossed", "the features of the hexside into {0}"),
    ("nearest_friend", "the nearest friend that is {0}"),
    ("nearest_enemy", "the nearest known enemy that is {0}"),
    ("nearest_terrain", "the nearest {1} hex to {0}"),
    ("hexes_near", "the hexes within {1} of {0}"),
    ("between", "the hexes between {0} and {1}"),
    ("friends_near", "the friends within {1} hexes of {0}"),
    ("enemies_near", "the known enemies within {1} hexes of {0}"),
    ("turns_since", "the number of turns since {0} last attacked {2} ({1})"),
    ("moved_since", "{0} has moved since {1} last attacked it"),
    ("times", "the number of times that {0} has attacked {2} ({1})"),
];

/// Functions that share their name with a field.
const FUNCTION_PHRASES: &[(&str, &str)] = &[
    ("friends", "the other friends within {0} hexes"),
    ("enemies", "the known enemies within {0} hexes"),
    ("distance", "the distance from {0} to {1}"),
    ("hex", "the hex {0},{1}"),
];

/// The kinds and arms that need an article after "is".
const COUNTED: [&str; 6] = ["battalion", "regiment", "battery", "squadron", "leader", "wagon"];

/// Whether a condition is being said, or denied.
#[derive(Clone, Copy, PartialEq)]
enum Sense {
    Holds,
    Fails,
}

impl Sense {
    fn opposite(self) -> Self {
        self.pick(Self::Fails, Self::Holds)
    }

    fn pick<T>(self, if_it_holds: T, if_it_fails: T) -> T {
        match self {
            Self::Holds => if_it_holds,
            Self::Fails => if_it_fails,
        }
    }
}

/// A condition, with no capital and no full stop.
pub fn condition(expression: &Expression) -> String {
    clause(expression, Sense::Holds)
}

/// A condition as a clause: "the unit is formed", or if it is denied "the unit is not formed".
fn clause(expression: &Expression, sense: Sense) -> String {
    match expression {
        Expression::Operation(Not, parts, _) => clause(&parts[0], sense.opposite()),
        Expression::Operation(operator @ (And | Or), ..) => {
            let needs_all = (*operator == And) == (sense == Sense::Holds);
            let parts = joined_by(*operator, expression).into_iter().map(|part| bracketed(part, sense));
            parts.collect::<Vec<_>>().join(if needs_all { ", and " } else { ", or " })
        }
        Expression::Operation(Conditional, parts, _) => {
            let [yes, no] = [&parts[1], &parts[2]].map(|part| bracketed(part, sense));
            format!("(if {} then {yes}, and otherwise {no})", clause(&parts[0], Sense::Holds))
        }
        Expression::Operation(Index | First, ..) | Expression::Item => {
            format!("{} is {}", noun(expression), sense.pick("true", "false"))
        }
        Expression::Operation(operator, parts, _) => comparison(*operator, &parts[0], &parts[1], sense),
        Expression::Loop(kind, parts) => {
            let list = noun(&parts.list);
            let which = relative_clause(&parts.body);
            match *kind {
                LoopKind::All => format!("{}each of {list} is one {which}", sense.pick("", "not ")),
                LoopKind::Exists => format!("among {list} there is {} {which}", sense.pick("one", "none")),
                _ => format!("among {list} there is {}exactly one {which}", sense.pick("", "not ")),
            }
        }
        Expression::Name(name, arguments) => {
            let phrase = phrase(name, arguments.len());
            let denied = if phrase.contains(" is ") {
                phrase.replacen(" is ", " is not ", 1)
            } else {
                phrase.replacen(" has ", " has not ", 1)
            };
            fill(&sense.pick(phrase, denied), name, arguments)
        }
        Expression::Constant(value) => {
            let is_true = (*value == Value::Bool(true)) == (sense == Sense::Holds);
            (if is_true { "always" } else { "never" }).into()
        }
        Expression::List(_) => noun(expression),
    }
}

/// The conditions in a run such as `a && b && c`.
fn joined_by(operator: Operator, expression: &Expression) -> Vec<&Expression> {
    match expression {
        Expression::Operation(own, parts, _) if *own == operator => {
            parts.iter().flat_map(|part| joined_by(operator, part)).collect()
        }
        other => vec![other],
    }
}

/// In brackets, if it is itself made of several conditions.
fn bracketed(expression: &Expression, sense: Sense) -> String {
    match expression {
        Expression::Operation(Not, parts, _) => bracketed(&parts[0], sense.opposite()),
        Expression::Operation(And | Or, ..) => format!("({})", clause(expression, sense)),
        _ => clause(expression, sense),
    }
}

/// A loop's body, to follow "one": "that is formed and whose strength is more than 100".
fn relative_clause(body: &Expression) -> String {
    let relative = |part| {
        let words = bracketed(part, Sense::Holds);
        if let Some(rest) = words.strip_prefix("it ") {
            format!("that {rest}")
        } else if let Some(rest) = words.strip_prefix("its ") {
            format!("whose {rest}")
        } else {
            format!("for which {words}")
        }
    };
    joined_by(And, body).into_iter().map(relative).collect::<Vec<_>>().join(" and ")
}

fn comparison(operator: Operator, left: &Expression, right: &Expression, sense: Sense) -> String {
    let verb = match operator {
        Equals => sense.pick("is", "is not"),
        NotEquals => sense.pick("is not", "is"),
        In if matches!(right, Expression::List(_)) => sense.pick("is", "is not"),
        In => sense.pick("is among", "is not among"),
        Greater => sense.pick("is more than", "is at most"),
        GreaterEquals => sense.pick("is at least", "is less than"),
        Less => sense.pick("is less than", "is at least"),
        LessEquals => sense.pick("is at most", "is more than"),
        StartsWith => sense.pick("starts with", "does not start with"),
        EndsWith => sense.pick("ends with", "does not end with"),
        _ => sense.pick("contains", "does not contain"),
    };
    let is_one_of_words = matches!(right, Expression::Constant(Value::Text(_)) | Expression::List(_))
        && operator.tests_equality();
    match left {
        Expression::Name(name, owner) if name.name == "arm" && is_one_of_words => {
            format!("{} {verb} {}", noun(&owner[0]), kind(right))
        }
        _ => format!("{} {verb} {}", noun(left), noun(right)),
    }
}

/// A kind or an arm as it follows "is": "cavalry", "a battalion".
fn kind(expression: &Expression) -> String {
    match expression {
        Expression::List(items) => one_of(items.iter().map(kind)),
        Expression::Constant(Value::Text(word)) if word == "any" => "of any kind".into(),
        Expression::Constant(Value::Text(word)) if word == "fighting" => "a fighting unit".into(),
        Expression::Constant(Value::Text(word)) if COUNTED.contains(&word.as_str()) => format!("a {word}"),
        other => noun(other),
    }
}

/// A value as a noun: "the unit's strength".
fn noun(expression: &Expression) -> String {
    match expression {
        Expression::Item => "it".into(),
        Expression::Constant(Value::Text(text)) if text.is_empty() => "blank".into(),
        Expression::Constant(Value::Text(text)) => text.replace('_', " "),
        Expression::Constant(Value::Int(number)) => number.to_string(),
        Expression::Constant(Value::Double(number)) => number.to_string(),
        Expression::Constant(value) => (*value == Value::Bool(true)).to_string(),
        Expression::List(items) => one_of(items.iter().map(noun)),
        Expression::Name(name, arguments) if name.value_type != Type::Bool => {
            fill(&phrase(name, arguments.len()), name, arguments)
        }
        Expression::Loop(LoopKind::Filter, parts) => {
            let which = relative_clause(&parts.body)
                .replace("that is ", "that are ")
                .replace("that has ", "that have ");
            format!("those of {} {which}", noun(&parts.list))
        }
        Expression::Loop(LoopKind::Map, parts) => match noun(&parts.body).strip_prefix("its ") {
            Some(field) => format!("the {field} of each of {}", noun(&parts.list)),
            None => format!("({}) for each of {}", noun(&parts.body), noun(&parts.list)),
        },
        Expression::Operation(operator, parts, of)
            if *of != Type::Bool || [Index, First].contains(operator) =>
        {
            calculation(*operator, parts)
        }
        _ => format!("whether {}", bracketed(expression, Sense::Holds)),
    }
}

fn calculation(operator: Operator, parts: &[Expression]) -> String {
    let operand = |part: &Expression| match part {
        Expression::Operation(Add | Subtract | Multiply | Divide | Remainder, ..) => {
            format!("({})", noun(part))
        }
        _ => noun(part),
    };
    if let (Conditional, [condition, yes, no]) = (operator, parts) {
        let condition = clause(condition, Sense::Holds);
        return format!("({} if {condition}, and otherwise {})", operand(yes), operand(no));
    }
    let words: Vec<_> = parts.iter().map(operand).collect();
    match (operator, &words[..]) {
        (Add, [left, right]) => format!("{left} plus {right}"),
        (Subtract, [left, right]) => format!("{left} minus {right}"),
        (Multiply, [left, right]) => format!("{left} times {right}"),
        (Divide, [left, right]) => format!("{left} divided by {right}"),
        (Remainder, [left, right]) => format!("the remainder of {left} divided by {right}"),
        (Index, [list, place]) => format!("number {place}, counting from 0, of {list}"),
        (Negate, [number]) => format!("minus {number}"),
        (Size, [list]) => format!("the number of {list}"),
        (Sum, [list]) => format!("the total of {list}"),
        (First, [list]) if is_nearest_first(&parts[0]) => format!("the nearest of {list}"),
        (First, [list]) => format!("the first of {list}"),
        (ToInt, [number]) => format!("the whole part of {number}"),
        (Min, _) => format!("the least of {}", listed(&words)),
        (Max, _) => format!("the greatest of {}", listed(&words)),
        _ => listed(&words),
    }
}

fn is_nearest_first(list: &Expression) -> bool {
    match list {
        Expression::Loop(LoopKind::Filter, parts) => is_nearest_first(&parts.list),
        Expression::Name(name, _) => name.meaning.contains("nearest first"),
        _ => false,
    }
}

/// The words for a name, with `{0}`, `{1}` and so on where its arguments go.
fn phrase(name: &Name, arguments: usize) -> String {
    let is_function = matches!(name.read, Lookup::Function(..));
    let own_phrases = if is_function { FUNCTION_PHRASES } else { &[] };
    if let Some((_, phrase)) = own_phrases.iter().chain(PHRASES).find(|(own, _)| *own == name.name) {
        return (*phrase).into();
    }
    let words = name.name.replace('_', " ");
    if let Some(deed) = words.strip_prefix("turns since ") {
        return format!("the number of turns since {{0}}'s last {deed}");
    }
    let places = listed((0..arguments).map(|place| format!("{{{place}}}")));
    match (name.value_type, arguments) {
        (Type::Bool, 0) => format!("\"{words}\" is true"),
        (_, 0) => format!("the {words}"),
        (Type::Bool, _) if is_function => format!("\"{words}\" is true of {places}"),
        (Type::Bool, _) => format!("{places} is {words}"),
        _ => format!("the {words} of {places}"),
    }
}

/// Puts the arguments into a phrase. "the strength of the unit" is shortened to "the unit's strength".
fn fill(phrase: &str, name: &Name, arguments: &[Expression]) -> String {
    let takes_a_kind = ["is", "nearest_friend", "nearest_enemy"].contains(&name.name);
    let words: Vec<_> = arguments.iter().map(if takes_a_kind { kind } else { noun }).collect();
    let field = phrase.strip_prefix("the ").and_then(|rest| rest.strip_suffix(" of {0}"));
    let is_short = field.is_some_and(|field| field.split(' ').count() <= 2);
    match (field, words.first().map(String::as_str)) {
        (Some(field), Some("it")) if is_short => format!("its {field}"),
        (Some(field), Some(owner @ ("the unit" | "the action" | "the army"))) if is_short => {
            format!("{owner}'s {field}")
        }
        (_, Some("it")) if phrase.contains("{0}'s") => phrase.replace("{0}'s", "its"),
        _ => {
            let mut text = phrase.to_owned();
            for (place, argument) in words.iter().enumerate() {
                text = text.replacen(&format!("{{{place}}}"), argument, 1);
            }
            text
        }
    }
}
