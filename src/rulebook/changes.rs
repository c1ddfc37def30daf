//! How one book differs from another, in words, for those who are asked to play by it.

use serde_json::Value;

use super::settings_in_words::{label, value_in_words};
use super::{BookRule, Rulebook, built_in};

/// The fields of a club's rule that hold code, which players are not shown.
const CODE: [&str; 5] = ["when", "ends_game_when", "on", "excuses", "prose"];

impl Rulebook {
    /// How it differs from the built-in book that it extends. A built-in book does not.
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

    fn changes_from_resolved(&self, earlier: &Value) -> Vec<String> {
        let mut changes = Vec::new();
        for (id, before) in earlier["rules"].as_object().into_iter().flatten() {
            if before["level"] != "off" && self.rule(id).is_none() {
                changes.push(format!("The rule \"{}\" is off.", id.replace('-', " ")));
            }
        }
        for rule in &self.rules {
            let (now, before) = (&self.resolved["rules"][&rule.id], &earlier["rules"][&rule.id]);
            let title = rule.id.replace('-', " ");
            if before.is_null() || before["level"] == "off" {
                changes.push(format!("The rule \"{title}\" is added. {}", whole_rule(rule)));
            } else if before["from"] != now["from"] || CODE.iter().any(|field| before[field] != now[field]) {
                changes.push(format!("The rule \"{title}\" is replaced. {}", whole_rule(rule)));
            } else {
                changes.extend(
                    differences(&rule.id, now, before).map(|change| format!("In \"{title}\": {change}.")),
                );
            }
        }
        let earlier_terms = &earlier["terms_of"][earlier["base"].as_str().unwrap_or_default()];
        let terms = differences("", &self.resolved["terms_of"][&self.base], earlier_terms);
        changes.extend(terms.map(|change| format!("In the book's definitions: {change}.")));
        changes
    }
}

/// What it says, and what a breach costs.
fn whole_rule(rule: &BookRule) -> String {
    let costs = rule.penalties_in_words().into_iter().map(|(label, value)| format!(" {label}: {value}."));
    format!("{}{}", rule.explanation, costs.collect::<String>())
}

fn differences<'a>(rule: &'a str, now: &'a Value, before: &'a Value) -> impl Iterator<Item = String> + 'a {
    let fields = now.as_object().into_iter().flatten();
    fields.filter(move |(name, value)| before[name] != **value && *name != "clause").map(
        move |(name, value)| {
            let words = match name.as_str() {
                "reading" | "message" => return "its wording is changed".into(),
                "level" => "a breach is a".into(),
                "penalty" => "victory points lost:".into(),
                "penalty_levels" => "levels of victory lost:".into(),
                _ => format!("{}:", label(rule, name).map_or(name.replace('_', " "), str::to_lowercase)),
            };
            let was = if before[name].is_null() { "none".into() } else { value_in_words(&before[name]) };
            format!("{words} {} (was {was})", value_in_words(value))
        },
    )
}
