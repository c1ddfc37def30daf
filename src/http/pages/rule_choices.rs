//! The rules of a built-in book as New game offers them: to tick, and with numbers to change.

use maud::{Markup, html};
use serde_json::Value;

use super::parts::folded;
use crate::engine::with_every_rule_on;
use crate::rulebook::settings_in_words::label;
use crate::rulebook::{BookRule, Rulebook};

/// A book that leaves some rules off is one to pick from, so its rules are a list to tick.
pub fn of(book: &Rulebook) -> Markup {
    let Ok(whole) = with_every_rule_on(book) else { return html! {} };
    let rules: Vec<_> = whole.rules.iter().filter(|rule| !rule.is_common()).collect();
    let is_picked_from = whole.rules.len() > book.rules.len();
    let numbers = html! { @for rule in &rules { (numbers(book, rule, !is_picked_from)) } };
    html! {
        p.quiet { (book.about) " " a href={ "/rules/" (book.name) } target="_blank" { "Read its rules" } }
        @if is_picked_from { fieldset.setting.rule-ticks {
            legend { "Tick the rules that you agree on" }
            @for rule in &rules {
                label.tick {
                    input type="checkbox" data-ticks=(rule.id) checked[book.rule(&rule.id).is_some()];
                    span { strong { (rule.title()) "." } " " span.quiet { (rule.first_sentence()) } }
                }
            }
        } }
        (folded("Change its numbers", numbers))
    }
}

fn numbers(book: &Rulebook, rule: &BookRule, may_be_off: bool) -> Markup {
    html! { fieldset.setting data-rule=(rule.id) {
        legend { a href={ "/rules/" (book.name) "#" (rule.id) } target="_blank" { (rule.title()) } }
        div.row {
            label { "A breach is" select data-setting="level" {
                @for level in ["violation", "query", "note"] { option selected[rule.level.to_string() == level] { (level) } }
                @if may_be_off { option { "off" } }
            } }
            label { "Victory points lost" input type="number" min="0" required data-setting="penalty" value=(rule.penalty); }
            @for (name, value) in &rule.settings {
                @let words = label(&rule.id, name).unwrap_or(name);
                @match value {
                    Value::Number(number) => label { (words) input type="number" step=[book.table.as_ref().map(|_| "any")] required data-setting=(name) value=(number); },
                    Value::Bool(is_on) => label.tick { input type="checkbox" data-setting=(name) checked[*is_on]; span { (words) } },
                    _ => {}
                }
            }
        }
    } }
}
