//! Reads one rule of a club's book: a change to a rule that it inherits, a borrowed rule, or one of its own.

use serde_json::{Map, Value, json};

use super::built_in::{self, COMMON};
use super::{HexChecks, Outcome, RuleSubject};
use crate::input::{Fields, Node, limits, nearest, one_of};
use crate::ruling::{Level, SETTING_WORDS};

const MAX_TEXT: usize = 2_000;

const LEVELS: [&str; 4] = ["violation", "query", "note", "off"];

/// A club's own rule has exactly one of these fields.
const DEFINITIONS: [&str; 3] = ["prose", "when", "ends_game_when"];

/// Puts the rule into `book`, unless there is no telling which rule is meant.
pub fn read_rule(fields: &mut Fields, id: &str, book: &mut Value, checks: &dyn HexChecks) {
    let Some(mut entry) = starting_entry(fields, id, book, checks) else {
        fields.skip_rest();
        return;
    };
    if let Some(node) = fields.optional("level") {
        entry["level"] = level(node).into();
    }
    set(&mut entry, "clause", fields.optional("clause").and_then(Node::name));
    for (name, most) in [("penalty", limits::SETTING), ("penalty_levels", 4)] {
        set(&mut entry, name, fields.optional(name).and_then(|node| node.number(0..=most)));
    }
    set(&mut entry, "reading", fields.optional("reading").and_then(paragraph));
    match entry["from"].as_str().map(String::from) {
        Some(home) => {
            fields.overlay_rest(&mut entry, SETTING_WORDS);
            borrow_terms(book, &home);
        }
        None => own_rule(fields, &mut entry, checks),
    }
    book["rules"][id] = entry;
}

/// What the rule's fields are laid over: the rule that it borrows or inherits, or the defaults for a new one.
fn starting_entry(fields: &mut Fields, id: &str, book: &Value, checks: &dyn HexChecks) -> Option<Value> {
    if let Some(from) = fields.optional("from") {
        return built_in::rule(id, Some(from.text()?))
            .cloned()
            .or_else(|| from.refuse("that book has no such rule"));
    }
    if DEFINITIONS.iter().any(|name| fields.has(name)) {
        if checks.ids().contains(&id) && !is_free_for_stored_books(id) {
            return fields.node.refuse("a built-in rule has this id; give yours another");
        }
        if !is_plain_id(id) {
            return fields
                .node
                .refuse("an id is small letters, digits and hyphens, such as no-line-in-village");
        }
        return Some(json!({"clause": "house", "level": "violation", "penalty": 0}));
    }
    if let Some(inherited) = book["rules"].get(id).or_else(|| built_in::rule(id, None)) {
        return Some(inherited.clone());
    }
    let inherited_ids = book["rules"].as_object().into_iter().flat_map(Map::keys).map(String::as_str);
    let mut hint = nearest(id, checks.ids().into_iter().chain(inherited_ids));
    if hint.is_empty() {
        hint = "; a new one needs \"when\" or \"prose\"".into();
    }
    fields.node.refuse(format!("there is no such rule{hint}"))
}

/// Clubs gave their own rules the ids of the ladder book before there was one, and stored games have those.
fn is_free_for_stored_books(id: &str) -> bool {
    built_in::rule(id, None).is_some_and(|entry| entry["from"] == "ladder")
}

fn level(node: Node) -> Option<&'static str> {
    let text = node.text()?;
    LEVELS.into_iter().find(|level| *level == text).or_else(|| node.not_among(text, &LEVELS))
}

/// A rule from another built-in book brings that book's terms with it.
fn borrow_terms(book: &mut Value, home: &str) {
    if home != COMMON
        && book["terms_of"].get(home).is_none()
        && let Some((original, _)) = built_in::book(home)
    {
        book["terms_of"][home] = original["terms_of"][home].clone();
    }
}

/// Reads the fields of a rule that a club wrote, and compiles any code.
fn own_rule(fields: &mut Fields, entry: &mut Value, checks: &dyn HexChecks) {
    for name in ["prose", "message"] {
        set(entry, name, fields.optional(name).and_then(paragraph));
    }
    for name in ["when", "ends_game_when"] {
        set(entry, name, fields.optional(name).and_then(code));
    }
    if let Some(node) = fields.optional("ends_in") {
        set(entry, "ends_in", node.word().map(|outcome: Outcome| outcome.to_string()));
        if entry.get("ends_game_when").is_none() {
            node.fault("only a rule with \"ends_game_when\" has this");
        }
    }
    set(
        entry,
        "on",
        fields.optional("on").and_then(Node::word).map(|subject: RuleSubject| subject.to_string()),
    );
    set(entry, "excuses", fields.optional("excuses").and_then(Node::flag));
    let inherited = entry.get("settings").is_some();
    match fields.optional("settings") {
        Some(node) if inherited => node.overlay(&mut entry["settings"], SETTING_WORDS),
        Some(node) => {
            for (name, node) in node.entries().unwrap_or_default() {
                entry["settings"][name] = node.number(0..=limits::SETTING).unwrap_or_default().into();
            }
        }
        None => {}
    }
    if DEFINITIONS.iter().filter(|name| entry.get(name).is_some()).count() > 1 {
        fields.node.fault(format!("give only one of {}", one_of(DEFINITIONS)));
    } else if let Some(values) = entry.as_object()
        && !values.contains_key("prose")
        && let Err(faults) = checks.cel(values, Level::Violation)
    {
        for fault in faults {
            fields.node.fault(fault);
        }
    }
}

/// Leaves the field as it is if there is no value.
pub fn set(entry: &mut Value, name: &str, value: Option<impl Into<Value>>) {
    if let Some(value) = value {
        entry[name] = value.into();
    }
}

/// CEL that may run over several lines, made one line without its comments.
fn code(node: Node) -> Option<String> {
    one_line(node, node.text()?.lines().map(without_comment))
}

/// A line of CEL, up to any `//` that is not inside quotes.
fn without_comment(line: &str) -> &str {
    let mut quote = None;
    let mut letters = line.char_indices();
    while let Some((place, letter)) = letters.next() {
        match (quote, letter) {
            (Some(_), '\\') => drop(letters.next()),
            (Some(open), _) if open == letter => quote = None,
            (None, '\'' | '"') => quote = Some(letter),
            (None, '/') if line[place..].starts_with("//") => return &line[..place],
            _ => {}
        }
    }
    line
}

/// Text that may run over several lines, made one.
pub fn paragraph(node: Node) -> Option<String> {
    one_line(node, node.text()?.lines())
}

fn one_line<'a>(node: Node, lines: impl Iterator<Item = &'a str>) -> Option<String> {
    let lines: Vec<_> = lines.map(str::trim).filter(|line| !line.is_empty()).collect();
    let text = crate::input::printable(&lines.join(" "));
    if text.is_empty() {
        return node.refuse("this may not be blank");
    }
    if text.chars().count() > MAX_TEXT {
        return node.refuse(format!("this is over the limit of {MAX_TEXT} characters"));
    }
    Some(text)
}

fn is_plain_id(id: &str) -> bool {
    let reserved = ["withheld", "all", "order-cut-short", "save-unread"];
    (1..=60).contains(&id.len())
        && id.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
        && !reserved.contains(&id)
}
