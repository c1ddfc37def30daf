//! Reads a club's book, and lays it over the books that it extends.

use serde_json::{Map, Value, json};

use super::built_in::{self, COMMON};
use super::{HexChecks, Outcome};
use crate::input::{Document, Fields, Node, Refusal, limits, nearest, one_of};
use crate::ruling::{Level, SETTING_WORDS};

/// Gives the text of a book that is not built in, by the name that `extends` uses and the file that uses it.
/// It returns the name for that book's own faults and references too.
pub type BookSource<'a> = &'a dyn Fn(&str, &str) -> Option<(String, Vec<u8>)>;

/// What a book is called when it comes with no file's name.
const UNNAMED: &str = "rulebook";
const MAX_DEPTH: usize = 4;
const MAX_BASES: usize = 4;
const MAX_RULES: usize = 200;
/// A game's own copy also lists those of the books that were extended.
const MAX_STORED_RULES: usize = 1_000;
const MAX_TEXT: usize = 2_000;
const LEVELS: [&str; 4] = ["violation", "query", "note", "off"];

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub others: BookSource<'a>,
    pub checks: &'a dyn HexChecks,
    /// How many books extend the one being read.
    pub depth: usize,
}

/// What a rule is asked about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Subject {
    /// Each unit, as its side's movement phase ends.
    Unit,
    /// Each unit's part in each action.
    Action,
}

impl Reader<'_> {
    pub fn resolve(self, file: &str, bytes: &[u8]) -> Result<Value, Refusal> {
        let document = Document::toml(file, bytes)?;
        let mut in_bases = Refusal::default();
        let book = document.root().object(|fields| {
            let stem = file.rsplit(['/', '\\']).next().unwrap_or(file).trim_end_matches(".toml");
            let name =
                fields.optional("name").and_then(Node::name).or((stem != UNNAMED).then(|| stem.into()));
            let title = fields.optional("title").and_then(Node::name).or(name.clone());
            let mut book = json!({
                "name": "", "title": "", "base": COMMON,
                "terms_of": {}, "clauses": {}, "missing": [], "rules": {},
            });
            // A game's own copy lists every rule, so that a later release adds none to it.
            let is_complete =
                fields.has("complete") && fields.optional("complete").and_then(Node::flag) == Some(true);
            let most_rules = if is_complete { MAX_STORED_RULES } else { MAX_RULES };
            if is_complete {
                stored_terms(fields, &mut book);
            } else {
                extend(&mut book, built_in::book(COMMON)?.0);
            }
            for node in
                fields.optional("extends").and_then(|list| list.items(MAX_BASES)).into_iter().flatten()
            {
                match node.name().and_then(|name| self.base(node, &name, file)) {
                    Some(Ok(base)) => extend(&mut book, &base),
                    Some(Err(refusal)) => in_bases.merge(refusal),
                    None => {}
                }
            }
            set(&mut book, "about", fields.optional("about").and_then(paragraph));
            for (clause, node) in fields.optional("clauses").and_then(Node::entries).unwrap_or_default() {
                book["clauses"][clause] = node.name().unwrap_or_default().into();
            }
            if let Some(missing) =
                fields.optional("missing").and_then(|node| node.list(most_rules, Node::name))
            {
                book["missing"] = missing.into();
            }
            let entries = fields.optional("rules").and_then(Node::entries).unwrap_or_default();
            if entries.len() > most_rules {
                return fields.node.refuse(format!("the book has over {most_rules} rules"));
            }
            for (id, node) in entries {
                node.object(|fields| rule(fields, id, &mut book, self.checks));
            }
            if let Some(terms) = fields.optional("terms") {
                book["terms_of"]
                    .as_object_mut()?
                    .values_mut()
                    .for_each(|values| terms.overlay(values, SETTING_WORDS));
            }
            // One with no name of its own is called after the book that it changes.
            let base = built_in::book(book["base"].as_str()?).filter(|_| book["base"] != COMMON);
            let after_base = |field: &str| {
                base.and_then(|(base, _)| base[field].as_str())
                    .map_or("A club's own book".into(), |base| format!("{base}, with changes"))
            };
            book["name"] = name.or(title.clone()).unwrap_or_else(|| after_base("name")).into();
            book["title"] = title.unwrap_or_else(|| after_base("title")).into();
            Some(book)
        });
        Refusal::both(in_bases.or(()), document.finish(book)).map(|((), book)| book)
    }

    fn base(self, node: Node, name: &str, file: &str) -> Option<Result<Value, Refusal>> {
        match built_in::book(name) {
            Some((book, _)) => Some(Ok(book.clone())),
            None if self.depth == MAX_DEPTH => {
                node.refuse(format!("books extend one another over {MAX_DEPTH} deep, or in a circle"))
            }
            None => match (self.others)(name, file) {
                Some((file, bytes)) => Some(Self { depth: self.depth + 1, ..self }.resolve(&file, &bytes)),
                None => node.not_among(name, &super::Rulebook::names().collect::<Vec<_>>()),
            },
        }
    }
}

/// Where two books share a rule, the later wins. The checks that every book has are not undone by that.
fn extend(book: &mut Value, base: &Value) {
    let pairs = |part: &str| base[part].as_object().cloned().unwrap_or_default();
    for (id, entry) in pairs("rules") {
        if book["rules"].get(&id).is_none() || built_in::rule(&id, Some(COMMON)) != Some(&entry) {
            book["rules"][id] = entry;
        }
    }
    for part in ["terms_of", "clauses"] {
        pairs(part).into_iter().for_each(|(name, value)| book[part][name] = value);
    }
    let missing: Vec<_> =
        [&*book, base].into_iter().filter_map(|book| book["missing"].as_array()).flatten().cloned().collect();
    book["missing"] = missing.into();
    if base["base"] != COMMON {
        book["base"] = base["base"].clone();
    }
}

fn stored_terms(fields: &mut Fields, book: &mut Value) {
    book["base"] = fields.required("base").and_then(Node::name).unwrap_or_default().into();
    for (home, node) in fields.required("terms_of").and_then(Node::entries).unwrap_or_default() {
        match built_in::book(home) {
            Some((original, _)) => {
                book["terms_of"][home] = original["terms_of"][home].clone();
                node.overlay(&mut book["terms_of"][home], SETTING_WORDS);
            }
            None => node.fault("there is no such book"),
        }
    }
}

fn rule(fields: &mut Fields, id: &str, book: &mut Value, checks: &dyn HexChecks) -> Option<()> {
    let from = fields.optional("from");
    let defines = ["prose", "when", "ends_game_when"].into_iter().any(|name| fields.has(name));
    // Clubs gave their own rules the ids of the ladder book before there was one, and stored games have those.
    let is_ladders = built_in::rule(id, None).is_some_and(|entry| entry["from"] == "ladder");
    let is_known = checks.ids().contains(&id) && !is_ladders;
    let template = match from {
        Some(node) => built_in::rule(id, Some(node.text()?))
            .cloned()
            .or_else(|| node.refuse("that book has no such rule")),
        None if defines && is_known => fields.node.refuse("a built-in rule has this id; give yours another"),
        None if defines && !is_plain_id(id) => {
            fields.node.refuse("an id is small letters, digits and hyphens, such as no-line-in-village")
        }
        None if defines => Some(json!({"clause": "house", "level": "violation", "penalty": 0})),
        None => book["rules"].get(id).or_else(|| built_in::rule(id, None)).cloned().or_else(|| {
            let ids = checks
                .ids()
                .into_iter()
                .chain(book["rules"].as_object().into_iter().flat_map(Map::keys).map(String::as_str));
            let hint = Some(nearest(id, ids)).filter(|hint| !hint.is_empty());
            fields.node.refuse(format!(
                "there is no such rule{}",
                hint.as_deref().unwrap_or("; a new one needs \"when\" or \"prose\"")
            ))
        }),
    };
    let Some(mut entry) = template else {
        fields.skip_rest();
        return None;
    };
    if let Some(node) = fields.optional("level") {
        entry["level"] = node
            .text()
            .and_then(|level| {
                LEVELS.into_iter().find(|known| *known == level).or_else(|| node.not_among(level, &LEVELS))
            })
            .into();
    }
    set(&mut entry, "clause", fields.optional("clause").and_then(Node::name));
    set(&mut entry, "penalty", fields.optional("penalty").and_then(|node| node.number(0..=limits::SETTING)));
    set(
        &mut entry,
        "penalty_levels",
        fields.optional("penalty_levels").and_then(|node| node.number(0..=4_u32)),
    );
    set(&mut entry, "reading", fields.optional("reading").and_then(paragraph));
    match entry["from"].as_str().map(String::from) {
        Some(home) => {
            fields.overlay_rest(&mut entry, SETTING_WORDS);
            if book["terms_of"].get(&home).is_none() && home != COMMON {
                book["terms_of"][&home] = built_in::book(&home)?.0["terms_of"][&home].clone();
            }
        }
        None => own_rule(fields, &mut entry, checks),
    }
    book["rules"][id] = entry;
    Some(())
}

fn own_rule(fields: &mut Fields, entry: &mut Value, checks: &dyn HexChecks) {
    for name in ["prose", "message"] {
        set(entry, name, fields.optional(name).and_then(paragraph));
    }
    for name in ["when", "ends_game_when"] {
        set(
            entry,
            name,
            fields.optional(name).and_then(|node| one_line(node, node.text()?.lines().map(without_comment))),
        );
    }
    if let Some(node) = fields.optional("ends_in") {
        set(entry, "ends_in", node.word().map(|outcome: Outcome| outcome.to_string()));
        if entry.get("ends_game_when").is_none() {
            node.fault("only a rule with \"ends_game_when\" has this");
        }
    }
    set(entry, "on", fields.optional("on").and_then(Node::word).map(|subject: Subject| subject.to_string()));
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
    let kinds = ["prose", "when", "ends_game_when"];
    if kinds.iter().filter(|name| entry.get(name).is_some()).count() > 1 {
        fields.node.fault(format!("give only one of {}", one_of(kinds)));
    } else if let Some(values) = entry.as_object().filter(|values| !values.contains_key("prose")) {
        checks
            .cel(values, Level::Violation)
            .err()
            .into_iter()
            .flatten()
            .for_each(|fault| fields.node.fault(fault));
    }
}

fn set(entry: &mut Value, name: &str, value: Option<impl Into<Value>>) {
    if let Some(value) = value {
        entry[name] = value.into();
    }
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
fn paragraph(node: Node) -> Option<String> {
    one_line(node, node.text()?.lines())
}

fn one_line<'a>(node: Node, lines: impl Iterator<Item = &'a str>) -> Option<String> {
    let lines: Vec<_> = lines.map(str::trim).filter(|line| !line.is_empty()).collect();
    match crate::input::printable(&lines.join(" ")) {
        text if text.is_empty() => node.refuse("this may not be blank"),
        text if text.chars().count() > MAX_TEXT => {
            node.refuse(format!("this is over the limit of {MAX_TEXT} characters"))
        }
        text => Some(text),
    }
}

fn is_plain_id(id: &str) -> bool {
    let reserved = ["withheld", "all", "order-cut-short", "save-unread"];
    (1..=60).contains(&id.len())
        && id.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
        && !reserved.contains(&id)
}
