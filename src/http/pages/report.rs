//! One view of a report. Its data attributes tell the map what to draw.

use std::collections::BTreeSet;

use maud::{Markup, html};
use serde_json::json;

use super::board::why_move_is_unshown;
use super::parts::{capital, folded};
use crate::record::settlements::part_of;
use crate::ruling::{EarlierMove, Event, Finding, Level, Report, Roll, Row, WITHHELD, rows};
use crate::service::{GameView, MoveView};

/// A group of more findings than this starts folded, unless it has a matter.
const FEW: usize = 3;

/// `rules` is the path of the page that has its rules.
pub fn body(rules: &str, report: &Report) -> Markup {
    body_of_book(Some(rules), report)
}

/// The same, for a book that may have no page.
pub fn body_of_book(rules: Option<&str>, report: &Report) -> Markup {
    body_with(rules, report, |_| None, |_| None)
}

/// A report in plain text gives its side as a file would. A page gives it as a name.
pub fn heading(report: &Report) -> String {
    let side = &report.side;
    report.heading().replacen(&format!(" from {side}"), &format!(" from {}", capital(side)), 1)
}

/// What happened, above what was found.
pub fn in_short(text: Option<&str>) -> Markup {
    html! { @if let Some(text) = text { p.in-short { (text) } } }
}

/// A game's move, with links to the earlier moves that it has findings about.
pub fn of_move(
    game: &GameView,
    rules: &str,
    whole: &MoveView,
    matters_of: impl Fn(&Finding) -> Option<Markup>,
) -> Markup {
    let page_of = |earlier: &EarlierMove| {
        whole.earlier_seqs.get(&earlier.part).map(|seq| format!("/games/{}/moves/{seq}", game.id))
    };
    let is_shown = whole.parts.last().is_some_and(|part| Some(part.seq) <= game.shown_seq);
    if !is_shown && game.rulebook.is_some() {
        return html! { p.report { (why_move_is_unshown(game)) } };
    }
    html! { (in_short(whole.in_short.as_deref())) (body_with(Some(rules), &whole.report, matters_of, page_of)) }
}

/// Only what the map draws of each event.
fn for_the_map(events: &[Event]) -> Vec<Event> {
    let drawn = |event: &Event| Event {
        text: String::new(),
        units: Vec::new(),
        command: None,
        phase: None,
        ..event.clone()
    };
    events.iter().map(drawn).collect()
}

/// `matters_of` gives what goes under a rule's findings. It is asked once for each rule and move that is blamed.
/// `page_of` gives the path of an earlier move's page.
fn body_with(
    rules: Option<&str>,
    report: &Report,
    matters_of: impl Fn(&Finding) -> Option<Markup>,
    page_of: impl Fn(&EarlierMove) -> Option<String>,
) -> Markup {
    let mut asked = BTreeSet::new();
    let mut under = |first: &Finding| {
        (first.level > Level::Note && asked.insert((first.rule.clone(), part_of(first))))
            .then(|| matters_of(first))?
    };
    let unchecked = report.unchecked_by_reason();
    let notices = [report.basis(), report.unsent_notice()].into_iter().flatten();
    html! {
        div.report data-events=(json!(for_the_map(&report.events))) data-side=(report.side) data-light=[report.light] {
            p.summary { (report.summary()) }
            @for notice in notices { p.quiet { (notice) } }
            @for remark in &report.remarks { p.notice { (remark) } }
            @for findings in report.groups() { (group(rules, findings, under(&findings[0]), findings[0].earlier.as_ref().and_then(&page_of))) }
            @if !report.rolls.is_empty() { details open { summary { "Dice" } (dice(&report.rolls)) } }
            @if !unchecked.is_empty() {
                (folded(&report.coverage().unwrap_or_else(|| "What was not checked".into()), html! {
                    ul { @for (reason, ids) in unchecked {
                        li { (reason) " " @for rule in ids.iter().filter(|rule| **rule != "all") { a.rule href=[rules.map(|rules| format!("{rules}#{rule}"))] { (rule) } " " } }
                    } }
                }))
            }
            @if !report.events.is_empty() {
                (folded(&format!("What happened ({})", report.events.len()), html! {
                    ul.events { @for event in &report.events { li { (event.text) } } }
                }))
            }
            @for due in &report.due { p { "Reinforcements may come on. " (due.in_words()) } }
        }
    }
}

pub fn dice(rolls: &[Roll]) -> Markup {
    html! { ul.events.rolls.wrapped { @for roll in rolls { li { (roll) } } } }
}

fn group(
    rules: Option<&str>,
    findings: &[Finding],
    matters: Option<Markup>,
    earlier_page: Option<String>,
) -> Markup {
    let Finding { level, rule, clause, earlier, .. } = &findings[0];
    let offenders: usize = findings
        .iter()
        .map(|finding| finding.count.map_or(finding.units.len().max(1), |count| count as usize))
        .sum();
    let sign = match level {
        Level::Violation => "✕",
        Level::Query => "?",
        Level::Note => "i",
    };
    html! {
        details class={ "finding " (level) } data-title={ (capital(&level.to_string())) ": " (rule.replace('-', " ")) } open[findings.len() <= FEW || matters.is_some()] {
            summary {
                span.sign aria-hidden="true" { (sign) }
                strong { (capital(&level.to_string())) }
                @if rule != WITHHELD {
                    span {
                        (rule.replace('-', " "))
                        @if let Some(earlier) = earlier {
                            ", in " @match earlier_page { Some(path) => a href=(path) { (earlier) }, None => (earlier) }
                        }
                    }
                }
                @if offenders > 1 { span.badge { (offenders) " units" } }
            }
            ul {
                @for row in rows(findings) { @match row {
                    Row::Common(text) => li.common { p { (text) } },
                    Row::Brigade(name) => li.brigade { strong { (name) } },
                    Row::Finding { text, finding } => li {
                        p { (text) }
                        @if !finding.hexes.is_empty() || finding.on_table.is_some() {
                            button.link type="button" data-evidence=(json!(finding)) aria-pressed="false" { "Show on the map" }
                        }
                    },
                } }
            }
            @if let Some(rules) = rules && rule != WITHHELD {
                a href={ (rules) "#" (rule) } { @if clause == "game" { "Read the rule" } @else { "Read clause " (clause) } }
            }
            @if let Some(matters) = matters { (matters) }
        }
    }
}
