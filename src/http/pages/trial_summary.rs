//! The summary of a run of saves, on the page and as a file to pass on.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::parts::{capital, colours, folded};
use crate::input::{counted, counted_if_any, listed};
use crate::service::{MoveLine, RuleFindings, Trial, TrialSummary};

const STYLE: &str = concat!(include_str!("../../../web/style.css"), include_str!("../../../web/trial.css"));
/// With no more findings than this, every rule's list starts open.
const FEW: usize = 6;

/// Where the summary is read.
#[derive(Clone, Copy)]
enum Medium<'a> {
    /// `rules` is the path of the book's page, if it has one.
    Page {
        rules: Option<&'a str>,
    },
    File,
}

pub fn on_the_page(trial: &Trial, summary: &TrialSummary, rules: Option<&str>) -> Markup {
    html! {
        section.card #summary {
            h2 tabindex="-1" { (trial.title) }
            (contents(trial, summary, Medium::Page { rules }))
            p.actions { a.button #pass-on download="audit.html" { "Save this summary, to pass on" } }
            @if trial.view != "umpire" {
                p.quiet { "It can tell where your own units are. Keep it from your opponent until the game is over." }
            }
        }
    }
}

pub fn as_a_file(trial: &Trial, summary: &TrialSummary) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "Audit of " (trial.title) }
                style { (PreEscaped(STYLE)) }
            }
            body { main {
                p.eyebrow { "An audit of saves, by Arbiter " (crate::engine::VERSION) }
                h1 { (trial.title) }
                (contents(trial, summary, Medium::File))
                p.quiet { "This file is not signed. Anyone who has the same saves can have them judged again, and the SHA-256 of each is given above." }
            } }
        }
    }
}

fn contents(trial: &Trial, summary: &TrialSummary, medium: Medium) -> Markup {
    let is_file = matches!(medium, Medium::File);
    let is_short = summary.rules.iter().map(|rule| rule.findings.len()).sum::<usize>() <= FEW;
    html! {
        p.verdict { (verdict(trial, summary)) }
        p.quiet {
            "Judged by " (trial.rulebook) ", starting from " (summary.start) ". "
            @if trial.view == "umpire" { "Both armies are shown." }
            @else { "This is only what the " (capital(&trial.view)) " side may know, so silence about the other is not a pass." }
            " A query accuses nobody."
        }
        @if summary.begins_at_night {
            p.notice { "These saves begin at night, and a night march is measured from the lines as they stood at nightfall. So a march in this night is at most a query. For a ruling, add the saves from the last turn of daylight on." }
        }
        @if let Some(files) = counted_if_any(summary.left_out.len(), "file was", "files were") {
            details.notice open[is_file || summary.left_out.len() <= FEW] {
                summary { (files) " not judged" }
                ul { @for left in &summary.left_out { li { (left.file) ": " (left.why) "." } } }
            }
        }
        div.by-side { @for (place, side) in colours(&trial.sides).iter().enumerate() {
            @let rules: Vec<_> = summary.rules.iter().filter(|rule| rule.side == *side).collect();
            div {
                @let heading = html! { span.side.second[place > 0] { (capital(side)) } ": " (side_verdict(&rules)) };
                @if is_file { h2 { (heading) } } @else { h3 { (heading) } }
                @for rule in rules { (findings(rule, summary, medium, is_file || is_short)) }
            }
        } }
        details open[is_file] { summary { "Move by move" } (moves(summary, medium)) }
        @if !summary.not_checked.is_empty() {
            (folded(&format!("What could not be checked in full ({})", summary.not_checked.len()), html! {
                ul { @for gap in &summary.not_checked {
                    li { span.rule { (gap.rule) } " in " (counted(gap.moves, "move", "moves")) ". " (gap.reason) }
                } }
            }))
        }
        @if !trial.notes.is_empty() {
            (folded("What the arbiter had to guess or leave out", html! { @for note in &trial.notes { p.quiet { (note) } } }))
        }
    }
}

/// "2 violations and 1 query", or `None` for neither.
fn in_words(violations: usize, queries: usize) -> Option<String> {
    let counts =
        [counted_if_any(violations, "violation", "violations"), counted_if_any(queries, "query", "queries")];
    (violations + queries > 0).then(|| listed(counts.into_iter().flatten()))
}

fn total(rules: &[&RuleFindings]) -> Option<String> {
    in_words(rules.iter().map(|rule| rule.violations).sum(), rules.iter().map(|rule| rule.queries).sum())
}

fn verdict(trial: &Trial, summary: &TrialSummary) -> String {
    let judged = counted(summary.moves.len(), "move was", "moves were");
    let flagged = summary.moves.iter().filter(|line| line.violations + line.queries > 0).count();
    let found = match total(&summary.rules.iter().collect::<Vec<_>>()) {
        Some(found) => {
            format!("{} flagged, with {found}.", counted(flagged, "is", "are"))
        }
        None if trial.view == "umpire" => "No breach was found in what could be checked.".into(),
        None => "There is no breach to report to your side.".into(),
    };
    format!("{judged} judged. {found}")
}

fn side_verdict(rules: &[&RuleFindings]) -> String {
    total(rules).unwrap_or("nothing flagged".into())
}

/// On the page it leads to the map.
fn move_link(line: &MoveLine, medium: Medium) -> Markup {
    html! { @match medium {
        Medium::Page { .. } => a href="#board" data-move=(line.number) { (line.title) },
        Medium::File => strong { (line.title) },
    } }
}

fn findings(rule: &RuleFindings, summary: &TrialSummary, medium: Medium, is_open: bool) -> Markup {
    let level = if rule.violations > 0 { "violation" } else { "query" };
    html! {
        details class={ "finding " (level) } open[is_open] {
            summary {
                strong { (capital(&rule.rule.replace('-', " "))) }
                span { (in_words(rule.violations, rule.queries).unwrap_or_default()) }
            }
            ul { @for finding in &rule.findings {
                li { p {
                    (move_link(&summary.moves[finding.number - 1], medium)) ". "
                    (capital(&finding.level.to_string())) ": " span.message { (finding.message) }
                } }
            } }
            @match medium {
                Medium::Page { rules: Some(rules) } => a href={ (rules) "#" (rule.rule) } target="_blank" { "Read the rule" },
                _ if rule.clause != "game" => p.quiet { "Clause " (rule.clause) },
                _ => {},
            }
        }
    }
}

fn moves(summary: &TrialSummary, medium: Medium) -> Markup {
    html! {
        ol.moves { @for line in &summary.moves {
            li {
                (move_link(line, medium))
                @if let Some(found) = in_words(line.violations, line.queries) { " " span.badge { (found) } }
                " " (line.in_short.as_deref().unwrap_or_default())
                @for remark in &line.remarks { " " (remark) }
                " " small.quiet { (line.file) @if matches!(medium, Medium::File) { ", " (line.sha256) } }
            }
        } }
    }
}
