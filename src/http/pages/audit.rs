//! A game's audit. Whether its record is genuine is kept apart from how it was played.

use maud::{Markup, html};
use serde::Deserialize;
use uuid::Uuid;

use super::layout::{Page, Visit};
use super::parts::capital;
use crate::http::extract::{Path, Query};
use crate::record::audit::Play;
use crate::ruling::Level;
use crate::service::Body;

#[derive(Deserialize)]
pub struct Under {
    rulebook: Option<String>,
}

pub async fn page(visit: Visit, Path(id): Path<Uuid>, Query(under): Query<Under>) -> Page {
    let request = serde_json::json!({"rulebook": under.rulebook}).to_string();
    let verdict = visit.service.audit(&visit.caller, id, Body::new(request)).await?;
    let body = html! {
        div.narrow {
            p.eyebrow { a href={ "/games/" (id) } { (verdict.title) } }
            h1 { "Audit" }
            @if let Some(play) = verdict.reliable_play() {
                section.card #play {
                    h2 { "How was it played?" }
                    (findings(id, play))
                    @if let Some(trial) = &verdict.trial { p.wrapped { (trial) } }
                    @if visit.account.is_some() { p { a href={ "/books?game=" (id) } { "Try the game under another book" } } }
                }
            }
            section.card #record {
                h2 { "Is the record genuine?" }
                pre.wrapped { (verdict.of_the_record()) }
                p.quiet { "This server has checked itself. For a check that does not trust it, run " code { "arbiter verify --key" } " on the record." }
                p { a.button href={ "/api/v1/games/" (id) "/record" } { "Download the record" } }
            }
        }
    };
    visit.page("Audit", &[], body)
}

fn findings(game: Uuid, play: &Play) -> Markup {
    html! {
        p { strong { (play.summary()) } }
        @if !play.findings.is_empty() {
            table.stacks {
                tr { th { "Move" } th { "Against" } th { "Finding" } th { "What became of it" } }
                @for finding in &play.findings { tr {
                    td { a href={ "/games/" (game) "/moves/" (finding.seq) } { "Move\u{a0}" (finding.seq) } }
                    td { (finding.player) " (" (finding.side) ")" }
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
