//! How one book differs from another, in words, for those who are asked to play by it.

use serde_json::Value;

use super::built_in::{self, COMMON};
use super::settings_in_words::{label, value_in_words};
use super::{BookRule, Rulebook};

/// The fields that say what a rule checks. If one changes, it is another rule.
const CHECK: [&str; 6] = ["from", "when", "ends_game_when", "on", "excuses", "prose"];
const WORDING: [&str; 2] = ["reading", "message"];

impl Rulebook {
    /// How it differs from the built-in book that it extends. It is empty for a built-in book.
    pub fn changes(&self) -> Vec<String> {
        match built_in::book(&self.base) {
            Some((base, _)) if !Self::is_built_in(&self.name) => self.changes_from_resolved(base),
            _ => Vec::new(),
        }
    }

    /// What would change in a game that took this book in place of `earlier`.
    pub fn changes_from(&self, earlier: &Self) -> Vec<String> {
        self.changes_from_resolved(&earlier.resolved)
    }

    /// The title of the built-in book that it extends.
    pub fn base_title(&self) -> Option<&'static str> {
        let (base, _) = built_in::book(&self.base)?;
        if self.base == COMMON { None } else { base["title"].as_str() }
    }

    fn changes_from_resolved(&self, earlier: &Value) -> Vec<String> {
        let mut changes = Vec::new();
        for (id, before) in earlier["rules"].as_object().into_iter().flatten() {
            let never_applied =
                before["level"] == "off" || (self.table.is_some() && before["from"] == COMMON);
            if !never_applied && self.rule(id).is_none() {
                changes.push(format!("The rule \"{}\" is off.", id.replace('-', " ")));
            }
        }
        for rule in &self.rules {
            changes.extend(changes_to(rule, &self.resolved["rules"][&rule.id], &earlier["rules"][&rule.id]));
        }
        for (home, terms) in self.resolved["terms_of"].as_object().into_iter().flatten() {
            // This book's main terms are held against the earlier book's main terms, whichever built-in book
            // those are from.
            let earlier_home =
                if *home == self.base { earlier["base"].as_str().unwrap_or(home) } else { home };
            let usual = built_in::book(home).map(|(book, _)| &book["terms_of"][home]);
            let before = earlier["terms_of"].get(earlier_home).or(usual).unwrap_or(terms);
            for change in differences("", terms, before) {
                let change = format!("In the book's definitions: {change}.");
                if !changes.contains(&change) {
                    changes.push(change);
                }
            }
        }
        changes
    }
}

/// `now` and `before` are the rule's entries in the two books.
fn changes_to(rule: &BookRule, now: &Value, before: &Value) -> Vec<String> {
    let title = rule.id.replace('-', " ");
    if before.is_null() || before["level"] == "off" {
        return vec![format!("The rule \"{title}\" is added. {}", whole_rule(rule))];
    }
    let has_changed = |field: &&str| before[field] != now[field];
    if CHECK.iter().any(has_changed) {
        // The writer may have changed the code and left the wording as it was, so say what the code checks.
        let check = rule.checked_as.as_ref().map(|check| format!(" {check}")).unwrap_or_default();
        return vec![format!("The rule \"{title}\" is replaced. {}{check}", whole_rule(rule))];
    }
    let numbers = differences(&rule.id, now, before).into_iter();
    let mut changes: Vec<_> = numbers.map(|change| format!("In \"{title}\": {change}.")).collect();
    if WORDING.iter().any(has_changed) {
        changes.push(format!("In \"{title}\": its wording is changed. {}", rule.explanation));
    }
    changes
}

/// What a rule says, and what a breach costs.
fn whole_rule(rule: &BookRule) -> String {
    let costs = rule.penalties_in_words().into_iter().map(|(label, value)| format!(" {label}: {value}."));
    format!("{}{}", rule.explanation, costs.collect::<String>())
}

/// One phrase for each number, level or list that differs.
fn differences(rule: &str, now: &Value, before: &Value) -> Vec<String> {
    let names = |entry: &Value| entry.as_object().map(|fields| fields.keys().cloned().collect::<Vec<_>>());
    let mut removed = names(before).unwrap_or_default();
    removed.retain(|name| now.get(name).is_none());
    let in_words = |value: &Value| if value.is_null() { "none".into() } else { value_in_words(value) };
    let mut phrases = Vec::new();
    for name in names(now).unwrap_or_default().into_iter().chain(removed) {
        if before[&name] == now[&name] || name == "clause" || WORDING.contains(&name.as_str()) {
            continue;
        }
        let words = match name.as_str() {
            "level" => "a breach is a".into(),
            "penalty" => "victory points lost:".into(),
            "penalty_levels" => "levels of victory lost:".into(),
            _ => format!("{}:", label(rule, &name).map_or(name.replace('_', " "), str::to_lowercase)),
        };
        phrases.push(format!("{words} {} (was {})", in_words(&now[&name]), in_words(&before[&name])));
    }
    phrases
}
