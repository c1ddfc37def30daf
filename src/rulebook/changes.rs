//! How a club's book differs from the built-in one that it extends, for those who are asked to play by it.

use serde_json::Value;

use super::settings_in_words::{label, value_in_words};
use super::{Rulebook, built_in};

impl Rulebook {
    /// One sentence for each difference. A built-in book has none.
    pub fn changes(&self) -> Vec<String> {
        let Some((base, _)) = built_in::book(&self.base).filter(|_| !Self::is_built_in(&self.name)) else {
            return Vec::new();
        };
        let mut changes = Vec::new();
        for (id, rule) in self.resolved["rules"].as_object().into_iter().flatten() {
            let before = &base["rules"][id];
            let title = id.replace('-', " ");
            if rule["level"] == "off" {
                changes.extend(
                    (!before.is_null() && before["level"] != "off")
                        .then(|| format!("The rule \"{title}\" is off.")),
                );
            } else if before.is_null() || before["from"] != rule["from"] {
                changes.push(format!("The rule \"{title}\" is added."));
            } else {
                changes
                    .extend(differences(id, rule, before).map(|change| format!("In \"{title}\": {change}.")));
            }
        }
        let terms = differences("", &self.resolved["terms_of"][&self.base], &base["terms_of"][&self.base]);
        changes.extend(terms.map(|change| format!("In the book's definitions: {change}.")));
        changes
    }
}

fn differences<'a>(rule: &'a str, now: &'a Value, before: &'a Value) -> impl Iterator<Item = String> + 'a {
    let fields = now.as_object().into_iter().flatten();
    fields.filter(move |(name, value)| before[name] != **value && *name != "clause").map(
        move |(name, value)| {
            let words = match name.as_str() {
                "reading" => return "its wording is changed".into(),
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
