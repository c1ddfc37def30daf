//! Sets out a report in a letter, as plain text and as HTML.

use maud::{Markup, html};

use super::style::{HEADING, LINK, PARAGRAPH, QUIET, fill, item};
use crate::ruling::{Evidence, Finding, Level, Report, Row, Section, WITHHELD, rows};

/// Where the rest of a list that was cut is to be found.
const THE_REST: &str = "on the game's page";

/// How much of a report a letter gives.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// For a reader whose own game shows him the field.
    Verdict,
    Whole,
}

/// The line that says what was found, and the words that follow it on what was not checked.
fn verdict(report: &Report) -> (String, String) {
    let unchecked = match report.evidence {
        Evidence::Custody if report.remarks.is_empty() => {
            report.not_checked.first().map(|gap| gap.reason.clone())
        }
        Evidence::Custody => None,
        Evidence::Actions | Evidence::Position => report.coverage(),
    };
    (report.summary(), unchecked.unwrap_or_default())
}

fn sections(report: &Report, extent: Extent) -> Vec<Section> {
    let mut sections = report.sections();
    sections.retain(|section| {
        if section.title == Section::NOT_CHECKED {
            report.evidence != Evidence::Custody
        } else {
            extent == Extent::Whole
        }
    });
    sections
}

/// `rules` is the URL of the game's rules.
pub fn text(report: &Report, extent: Extent, rules: &str) -> String {
    let mut blocks = Vec::new();
    if extent == Extent::Whole {
        blocks.push(report.heading());
    }
    let (found, unchecked) = verdict(report);
    blocks.push(fill(format!("{found} {unchecked}").trim_end()));
    blocks.extend(report.remarks.iter().map(|remark| fill(remark)));
    if !report.findings.is_empty() {
        let mut cited: Vec<_> = report.findings.iter().map(|finding| &finding.rule).collect();
        cited.retain(|rule| *rule != WITHHELD);
        cited.sort();
        cited.dedup();
        let links: String = cited.iter().map(|rule| format!("\n{rule}: {rules}#{rule}")).collect();
        blocks.push(format!("{}{links}", report.findings_text().trim_start()).trim_end().into());
    }
    for section in sections(report, extent) {
        let items: String = section.lines_ending(THE_REST).map(|line| format!("\n{}", item(&line))).collect();
        blocks.push(format!("{}{items}", section.title));
    }
    blocks.join("\n\n")
}

pub fn html(report: &Report, extent: Extent, rules: &str) -> Markup {
    let (found, unchecked) = verdict(report);
    html! {
        @if extent == Extent::Whole { h3 style=(HEADING) { (report.heading()) } }
        p style=(PARAGRAPH) { strong { (found) } " " span style=(QUIET) { (unchecked) } }
        @for remark in &report.remarks { p style=(PARAGRAPH) { (remark) } }
        @for findings in report.groups() {
            @let Finding { rule, level, clause, earlier, .. } = &findings[0];
            @let colour = if *level == Level::Violation { "#a3312a" } else { "#8a8578" };
            div style={ "margin: 0 0 14px; padding: 2px 0 2px 12px; border-left: 4px solid " (colour) } {
                div {
                    strong { (level.to_string().to_uppercase()) }
                    @if rule != WITHHELD { ": " a style=(LINK) href={ (rules) "#" (rule) } { (rule) } }
                    @if rule != WITHHELD && clause != "game" { ", clause " (clause) }
                    @if let Some(earlier) = earlier { ", in " (earlier) }
                }
                (listed(findings))
            }
        }
        @for section in sections(report, extent) {
            h4 style=(HEADING) { (section.title) }
            ul style="margin: 0 0 14px; padding-left: 22px" {
                @for line in section.lines_ending(THE_REST) { li style="white-space: pre-line" { (line) } }
            }
        }
    }
}

/// The findings of one rule.
pub fn listed(findings: &[Finding]) -> Markup {
    html! { @for row in rows(findings) { @match row {
        Row::Common(text) => div style="margin-top: 4px" { (text) },
        Row::Brigade(name) => div style="margin-top: 6px" { strong { (name) } },
        Row::Finding { text, .. } => ul style="margin: 4px 0 0; padding-left: 22px" { li { (text) } },
    } } }
}
