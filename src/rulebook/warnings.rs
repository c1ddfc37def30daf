//! What is allowed in a book, and is probably not what its writer meant.

use serde_json::Value;

use super::{Judge, Rulebook};
use crate::input::decode;
use crate::input::slips::full_stop_in_number;

impl Rulebook {
    /// Warns of rules that can never apply, and of numbers that may be misread. With no `sides`, it takes those of an
    /// imported battle.
    pub fn warnings(&self, sides: Option<&[String; 2]>) -> Vec<String> {
        let usual = ["french", "allied"].map(String::from);
        let [first, second] = sides.unwrap_or(&usual);
        let whose = if sides.is_some() { "this battle" } else { "an imported battle" };
        let mut warnings = Vec::new();
        for rule in &self.rules {
            let mut causes = rule.warnings.causes.clone();
            for side in rule.warnings.sides_named.iter().filter(|side| *side != first && *side != second) {
                causes.push(format!("no side of {whose} is '{side}'; they are '{first}' and '{second}'"));
            }
            warnings
                .extend(causes.iter().map(|cause| format!("The rule {} may never apply: {cause}.", rule.id)));
        }
        // Lengths on a table do have fractions.
        if self.table.is_none() {
            warnings.extend(self.full_stops_in_numbers());
        }
        warnings
    }

    /// Much of Europe writes 1200 as 1.200, which TOML and CEL take for a number a thousand times smaller.
    fn full_stops_in_numbers(&self) -> Vec<String> {
        let text = decode(&self.source);
        let mut lines: Vec<_> = text.lines().collect();
        for rule in &self.rules {
            if let Judge::Cel(fields) = &rule.judge {
                for name in ["when", "ends_game_when"] {
                    lines.extend(fields.get(name).and_then(Value::as_str));
                }
            }
        }
        let mut numbers: Vec<_> = lines.into_iter().filter_map(full_stop_in_number).collect();
        numbers.sort();
        numbers.dedup();
        let warning = |(typed, plain)| {
            format!("The full stop in {typed} is read as a decimal point. If you mean {plain}, write that.")
        };
        numbers.into_iter().map(warning).collect()
    }
}
