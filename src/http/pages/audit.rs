//! A game's audit. Whether its record is genuine is kept apart from how it was played.

use maud::{Markup, html};
use uuid::Uuid;

use super::layout::{Page, Visit};
use super::parts::{capital, form};
use crate::http::extract::Path;
use crate::record::audit::Play;
use crate::ruling::Level;

pub async fn page(visit: Visit, Path(id): Path<Uuid>) -> Page {
    let Some(verdict) = visit.service.last_audit(&visit.caller, id).await? else {
        return visit.page("Audit", &["audit"], auditing(id));
    };
    let body = html! {
        div.narrow {
            p.eyebrow { a href={ "/games/" (id) } { (verdict.title) } }
            h1 { "Audit" }
            @if let Some(play) = verdict.reliable_play() {
                section.card #play {
                    h2 { "How was it played?" }
                    (findings(id, play))
                    @if visit.account.is_some() { p { a href={ "/books?game=" (id) } { "Try the game under another book" } } }
                }
            }
            section.card #record {
                h2 { "Is the record genuine?" }
                pre.wrapped { (verdict.of_the_record()) }
                @if !verdict.sound { (audit_form(id, "Audit it again")) }
                p.quiet { "This server has checked itself. For a check that does not trust it, run " code { "arbiter verify --key" } " on the record." }
                p { a.button href={ "/api/v1/games/" (id) "/record" } { "Download the record" } }
            }
        }
    };
    visit.page("Audit", &[], body)
}

/// An audit takes seconds, so this page is shown meanwhile. Its script starts the audit.
fn auditing(game: Uuid) -> Markup {
    html! {
        div.narrow {
            p.eyebrow { a href={ "/games/" (game) } { "Back to the game" } }
            h1 { "Audit" }
            section.card #auditing {
                p role="status" { "The arbiter is checking the record and judging every move again. A long game takes a few seconds." }
                (audit_form(game, "Audit the game"))
            }
        }
    }
}

fn audit_form(game: Uuid, label: &str) -> Markup {
    form(format!("games/{game}/audit"), html! { button { (label) } })
}

fn findings(game: Uuid, play: &Play) -> Markup {
    html! {
        p { strong { (play.summary()) } }
        @if !play.findings.is_empty() {
            table.stacks {
                tr { th { "Move" } th { "Against" } th { "Finding" } th { "What became of it" } }
                @for finding in &play.findings { tr {
                    td { a href={ "/games/" (game) "/moves/" (finding.seq) } { "Move\u{a0}" (finding.seq) } }
                    td { (finding.player) " (" (capital(&finding.side)) ")" }
                    td.lead { (finding.kind()) ": " (finding.rule_in_words().replace('-', " ")) }
                    td { (capital(&finding.outcome())) }
                } }
            }
        }
        @if play.findings.iter().any(|finding| finding.level == Some(Level::Query)) {
            p.quiet { "A query accuses nobody: the arbiter could not tell whether the rule was broken." }
        }
        p { (play.penalties_in_words()) }
    }
}
