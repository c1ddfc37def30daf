//! A rule's settings as a player would say them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde_json::Value;

use super::BookRule;
use crate::input::listed;

/// By rule, and then by setting.
static LABELS: LazyLock<BTreeMap<String, BTreeMap<String, String>>> = LazyLock::new(|| {
    toml::from_str(include_str!("../../config/settings-in-words.toml")).expect("a test reads this file")
});

pub fn label(rule: &str, setting: &str) -> Option<&'static str> {
    Some(LABELS.get(rule)?.get(setting)?)
}

pub fn value_in_words(value: &Value) -> String {
    match value {
        Value::Bool(true) => "yes".into(),
        Value::Bool(false) => "no".into(),
        Value::String(word) => word.replace('_', " "),
        Value::Array(items) if items.is_empty() => "none".into(),
        Value::Array(items) => listed(items.iter().map(value_in_words)),
        Value::Object(fields) => listed(
            fields
                .iter()
                .map(|(name, value)| format!("{} {}", name.replace('_', " "), value_in_words(value))),
        ),
        other => other.to_string(),
    }
}

impl BookRule {
    /// Each setting's label and value. A club's own rule has none but its penalty.
    pub fn settings_in_words(&self) -> Vec<(&'static str, String)> {
        let labelled = self
            .settings
            .iter()
            .filter_map(|(name, value)| Some((label(&self.id, name)?, value_in_words(value))));
        labelled.chain(self.penalties_in_words()).collect()
    }

    /// What a breach costs, or what the ending gives.
    pub fn penalties_in_words(&self) -> Vec<(&'static str, String)> {
        let mut labelled = Vec::new();
        if self.penalty > 0 {
            labelled.push(("Victory points lost for each unit", self.penalty.to_string()));
        }
        if self.penalty_levels > 0 {
            labelled.push(("Levels of victory lost for each move", self.penalty_levels.to_string()));
        }
        if let Some(outcome) = self.ends_in {
            labelled.push(("The army that meets it gets a", outcome.in_words()));
        }
        labelled
    }
}
