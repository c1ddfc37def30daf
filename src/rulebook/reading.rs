//! Reads a club's book, and lays it over the books that it extends.

use serde_json::{Value, json};

use super::HexChecks;
use super::built_in::{self, COMMON};
use super::rule_reading::{paragraph, read_rule, set};
use crate::input::{Document, Fields, Node, Refusal};
use crate::ruling::SETTING_WORDS;

/// Finds a book that is not built in. It takes the name given in `extends`, and the file that gives it. It returns
/// the other book's own file name, for its faults, and its text.
pub type BookSource<'a> = &'a dyn Fn(&str, &str) -> Option<(String, Vec<u8>)>;

/// What a book is called when it comes with no file's name.
const UNNAMED: &str = "rulebook";
const MAX_DEPTH: usize = 4;
const MAX_BASES: usize = 4;
const MAX_RULES: usize = 200;
/// The limit for a game's own copy of a book, which also lists the rules of the books that were extended.
const MAX_STORED_RULES: usize = 1_000;

#[derive(Clone, Copy)]
pub struct BookReader<'a> {
    pub others: BookSource<'a>,
    pub checks: &'a dyn HexChecks,
    /// How many books extend the one being read.
    pub depth: usize,
}

impl BookReader<'_> {
    /// The book with every rule and number written out, or every fault in it and in the books that it extends.
    pub fn resolve(self, file: &str, bytes: &[u8]) -> Result<Value, Refusal> {
        let document = Document::toml(file, bytes)?;
        let mut in_bases = Refusal::default();
        let book = document.root().object(|fields| self.book(fields, file, &mut in_bases));
        Refusal::both(in_bases.or(()), document.finish(book)).map(|((), book)| book)
    }

    fn book(self, fields: &mut Fields, file: &str, in_bases: &mut Refusal) -> Option<Value> {
        let name = fields.optional("name").and_then(Node::name).or_else(|| name_in_path(file));
        let title = fields.optional("title").and_then(Node::name).or(name.clone());
        let mut book = json!({
            "name": "", "title": "", "base": COMMON,
            "terms_of": {}, "clauses": {}, "missing": [], "rules": {},
        });
        // A game's own copy lists every rule, so that a later release adds none to it.
        // `has` comes first so that the field is never suggested to a book's writer.
        let is_complete =
            fields.has("complete") && fields.optional("complete").and_then(Node::flag) == Some(true);
        let most_rules = if is_complete { MAX_STORED_RULES } else { MAX_RULES };
        if is_complete {
            stored_terms(fields, &mut book);
        } else {
            let (common, _) = built_in::book(COMMON)?;
            extend(&mut book, common);
        }
        let bases = fields.optional("extends").and_then(|list| list.items(MAX_BASES));
        for node in bases.into_iter().flatten() {
            if let Some(base) = self.base(node, file, in_bases) {
                extend(&mut book, &base);
            }
        }

        set(&mut book, "about", fields.optional("about").and_then(paragraph));
        for (clause, node) in fields.optional("clauses").and_then(Node::entries).unwrap_or_default() {
            book["clauses"][clause] = node.name().unwrap_or_default().into();
        }
        set(
            &mut book,
            "missing",
            fields.optional("missing").and_then(|node| node.list(most_rules, Node::name)),
        );
        let entries = fields.optional("rules").and_then(Node::entries).unwrap_or_default();
        if entries.len() > most_rules {
            return fields.node.refuse(format!("the book has over {most_rules} rules"));
        }
        for (id, node) in entries {
            node.object(|fields| {
                read_rule(fields, id, &mut book, self.checks);
                Some(())
            });
        }
        if let Some(terms) = fields.optional("terms") {
            for values in book["terms_of"].as_object_mut()?.values_mut() {
                terms.overlay(values, SETTING_WORDS);
            }
        }
        book["name"] = name.or(title.clone()).unwrap_or_else(|| named_after_base(&book, "name")).into();
        book["title"] = title.unwrap_or_else(|| named_after_base(&book, "title")).into();
        Some(book)
    }

    /// Resolves the book that one item of `extends` names. That book's own faults go into `in_bases`.
    fn base(self, node: Node, file: &str, in_bases: &mut Refusal) -> Option<Value> {
        let name = node.name()?;
        if let Some((book, _)) = built_in::book(&name) {
            return Some(book.clone());
        }
        if self.depth == MAX_DEPTH {
            return node.refuse(format!("books extend one another over {MAX_DEPTH} deep, or in a circle"));
        }
        let Some((other_file, bytes)) = (self.others)(&name, file) else {
            return node.not_among(&name, &super::Rulebook::names().collect::<Vec<_>>());
        };
        match (Self { depth: self.depth + 1, ..self }).resolve(&other_file, &bytes) {
            Ok(base) => Some(base),
            Err(refusal) => {
                in_bases.merge(refusal);
                None
            }
        }
    }
}

/// The file's name without its folder and ending, unless it is only a placeholder.
fn name_in_path(file: &str) -> Option<String> {
    let stem = file.rsplit(['/', '\\']).next().unwrap_or(file).trim_end_matches(".toml");
    if stem == UNNAMED { None } else { Some(stem.into()) }
}

/// A book with no name or title of its own is called after the one that it changes.
fn named_after_base(book: &Value, field: &str) -> String {
    if book["base"] != COMMON
        && let Some((base, _)) = book["base"].as_str().and_then(built_in::book)
        && let Some(name) = base[field].as_str()
    {
        return format!("{name}, with changes");
    }
    "A club's own book".into()
}

/// Lays `base` over `book`. Where both have a rule, `base` wins, unless it only has the common rule unchanged:
/// that must not undo an earlier book's change to it.
fn extend(book: &mut Value, base: &Value) {
    let pairs = |part: &str| base[part].as_object().cloned().unwrap_or_default();
    for (id, entry) in pairs("rules") {
        let is_unchanged_common_rule = built_in::rule(&id, Some(COMMON)) == Some(&entry);
        if book["rules"].get(&id).is_none() || !is_unchanged_common_rule {
            book["rules"][id] = entry;
        }
    }
    for part in ["terms_of", "clauses"] {
        for (name, value) in pairs(part) {
            book[part][name] = value;
        }
    }
    if let (Some(missing), Some(more)) = (book["missing"].as_array_mut(), base["missing"].as_array()) {
        missing.extend_from_slice(more);
    }
    if base["base"] != COMMON {
        book["base"] = base["base"].clone();
    }
}

/// Reads the terms of a game's own copy. A term that was added since it was stored takes today's default.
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
