//! Changes a book's TOML as its writer would, and leaves his comments and layout as they are.

use std::fmt;

use toml_edit::{Array, DocumentMut, Item, Table, TableLike, value};

use crate::input::{Refusal, limits};

pub struct BookText(DocumentMut);

fn has_faults() -> Refusal {
    Refusal::of("request", "", "the book's text has a fault; mend that first")
}

/// A rule's values without their layout, for comparing two rules.
fn values_of(rule: &Table) -> Option<toml::Table> {
    rule.to_string().parse().ok()
}

impl BookText {
    pub fn open(text: &str) -> Result<Self, Refusal> {
        if text.len() > limits::TOML_BYTES {
            return Err(has_faults());
        }
        text.parse().map(Self).map_err(|_| has_faults())
    }

    pub fn set_title(&mut self, title: &str) {
        self.0["title"] = value(title);
    }

    /// Sets the book that this one extends. With none, it has only the checks that every book has.
    pub fn set_base(&mut self, base: Option<&str>) {
        self.0["extends"] = value(Array::from_iter(base));
    }

    /// The fields that this text gives a rule.
    pub fn rule(&self, id: &str) -> Option<Table> {
        let fields = self.0.get("rules")?.get(id)?.as_table_like()?;
        Some(fields.iter().map(|(name, field)| (name, field.clone())).collect())
    }

    /// If another rule has the `id`, a number is put after it.
    pub fn add_rule(&mut self, id: &str, mut rule: Table) -> Result<(), Refusal> {
        let mut free_id = id.to_owned();
        let mut number = 1;
        while let Some(other) = self.rule(&free_id) {
            if values_of(&other) == values_of(&rule) {
                return Err(Refusal::of("request", "", "the book already has this rule"));
            }
            number += 1;
            free_id = format!("{id}-{number}");
        }
        rule.decor_mut().set_prefix("\n");
        self.rules()?.insert(&free_id, Item::Table(rule));
        Ok(())
    }

    pub fn remove_rule(&mut self, id: &str) -> Result<(), Refusal> {
        self.rules()?.remove(id);
        Ok(())
    }

    /// `level` may be "off". With none, the rule has its level in the book that it comes from. Its other fields stay.
    pub fn set_level(&mut self, id: &str, level: Option<&str>) -> Result<(), Refusal> {
        let rules = self.rules()?;
        if !rules.contains_key(id) {
            rules.insert(id, Item::Table(Table::new()));
        }
        let fields = rules.get_mut(id).and_then(Item::as_table_like_mut).ok_or_else(has_faults)?;
        match level {
            Some(level) => fields.insert("level", value(level)),
            None => fields.remove("level"),
        };
        Ok(())
    }

    fn rules(&mut self) -> Result<&mut dyn TableLike, Refusal> {
        let mut empty = Table::new();
        // An implicit table is written with no `[rules]` heading of its own.
        empty.set_implicit(true);
        self.0.entry("rules").or_insert(Item::Table(empty)).as_table_like_mut().ok_or_else(has_faults)
    }
}

impl fmt::Display for BookText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
