//! The books in `config/rulebooks`, resolved. They also give every setting its name and default.

use std::sync::LazyLock;

use serde_json::{Map, Value, json};

pub const COMMON: &str = "common";

/// The first has the checks that every book has. Each of the others starts from it.
const SOURCES: [(&str, &str); 7] = [
    (COMMON, include_str!("../../config/rulebooks/common.toml")),
    ("battleground", include_str!("../../config/rulebooks/battleground.toml")),
    ("nhwc", include_str!("../../config/rulebooks/nhwc.toml")),
    ("ladder", include_str!("../../config/rulebooks/ladder.toml")),
    ("wtga", include_str!("../../config/rulebooks/wtga.toml")),
    ("lpe", include_str!("../../config/rulebooks/lpe.toml")),
    ("ddwg", include_str!("../../config/rulebooks/ddwg.toml")),
];

static RESOLVED: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let mut books: Vec<Value> = Vec::new();
    for (name, text) in SOURCES {
        let mut own: Map<String, Value> = toml::from_str(text).expect("a built-in book is valid TOML");
        let mut terms = own.shift_remove("terms").unwrap_or(json!({}));
        let is_table = own.shift_remove("table").is_some();
        let mut book = Value::Object(own);
        for entry in book["rules"].as_object_mut().into_iter().flat_map(Map::values_mut) {
            fill_from(entry, &json!({"from": name, "level": "violation", "penalty": 0}));
        }
        if let Some(common) = books.first() {
            fill_from(&mut terms, &common["terms_of"][COMMON]);
            if !is_table {
                fill_from(&mut book["rules"], &common["rules"]);
            }
        }
        fill_from(&mut book, &json!({"name": name, "base": name, "terms_of": {name: terms}}));
        books.push(book);
    }
    books
});

pub fn names() -> impl Iterator<Item = &'static str> {
    SOURCES.into_iter().map(|(name, _)| name)
}

/// The book resolved, and its text as written.
pub fn book(name: &str) -> Option<(&'static Value, &'static str)> {
    SOURCES
        .iter()
        .zip(&*RESOLVED)
        .find(|((own, _), _)| *own == name)
        .map(|((_, source), resolved)| (resolved, *source))
}

/// A rule's entry in the named book, or else in the first that has it.
pub fn rule(id: &str, from: Option<&str>) -> Option<&'static Value> {
    RESOLVED
        .iter()
        .filter(|book| from.is_none_or(|from| book["name"] == from))
        .find_map(|book| book["rules"].get(id))
}

/// Adds each field that `base` has and `value` lacks.
fn fill_from(value: &mut Value, base: &Value) {
    let (Value::Object(fields), Value::Object(base)) = (value, base) else { return };
    for (name, default) in base {
        fields.entry(name).or_insert_with(|| default.clone());
    }
}

/// The clubs whose games are played on a measured table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum TableBook {
    Wtga,
    Lpe,
    Ddwg,
}

impl TableBook {
    /// `None` for any book for a hex map.
    pub(super) fn named(book: &str) -> Option<Self> {
        book.parse().ok()
    }
}
