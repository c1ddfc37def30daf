//! Trying the arbiter with no account. `web/pages/trial.js` sends the files and shows the answer.

use axum::Json;
use axum::extract::State;
use maud::html;
use serde_json::{Value, json};

use super::board::{frame, order_of_battle, slider};
use super::layout::{Page, Visit};
use super::parts::{battle_folder, colours};
use super::{report, rules};
use crate::http::Problem;
use crate::http::api::inspecting::TrialQuery;
use crate::http::extract::Query;
use crate::http::forms::Files;
use crate::ruling::Light;
use crate::service::{Error, Service, TrialFiles};

pub async fn page(visit: Visit) -> Page {
    if !visit.service.policy.trials {
        return Err(Error::NotFound("This server judges saves only in its games.".into()).into());
    }
    let body = html! {
        h1 { "Try it on your own saves" }
        form #trial .card method="post" {
            p { "You need no account, and nothing is stored. Each move is shown as the side that made it would see it." }
            label.drop #battle-files {
                strong { "Drop a battle's files here" }
                span { "one or more .bte saves that follow each other, with the battle's .oob and .map. For the first move, add its .scn too" }
                input type="file" multiple;
            }
            (battle_folder())
            label { "Rulebook" select #book {
                @for book in rules::books().filter(|book| book.table.is_none()) { option value=(book.name) { (book.title) } }
            } }
            p.actions { button.primary { "Judge them" } button #open-example type="button" { "Open the worked example" } }
            output {}
        }
        div #judged {}
    };
    visit.page("Try it", &["trial"], body)
}

pub async fn judge(
    State(service): State<Service>,
    Query(query): Query<TrialQuery>,
    form: Files,
) -> Result<Json<Value>, Problem> {
    shown(&service, query.book(), TrialFiles::Uploaded(form.file)).await
}

pub async fn example(
    State(service): State<Service>,
    Query(query): Query<TrialQuery>,
) -> Result<Json<Value>, Problem> {
    shown(&service, query.book(), TrialFiles::Example).await
}

/// The API's trial, with its reports as the page shows them.
async fn shown(service: &Service, book: String, files: TrialFiles) -> Result<Json<Value>, Problem> {
    let rules = format!("/rules/{book}");
    let trial = service.trial(book, files).await?;
    let stops: Vec<_> = (1..=trial.moves.len() as i32).collect();
    let first_breach = trial.moves.iter().position(|each| {
        each.report.findings.iter().any(|finding| finding.level == crate::ruling::Level::Violation)
    });
    let begins_at_night = trial.moves.first().is_some_and(|first| first.report.light == Some(Light::Night));
    let page = html! {
        h2 tabindex="-1" { (trial.title) }
        @if begins_at_night {
            p.notice { "These saves begin at night, and a night march is measured from the lines as they stood at nightfall. To have it judged, add the saves from the last turn of daylight on." }
        }
        @if !trial.notes.is_empty() {
            details { summary { "What the arbiter had to guess or leave out" } @for note in &trial.notes { p.quiet { (note) } } }
        }
        div.battle {
            section.board #board aria-label="The map" data-sides=(json!(colours(&trial.sides))) {
                (frame(slider(&stops, stops[first_breach.unwrap_or(0)]), html! { "Pick a place to see what is there." }))
            }
            (order_of_battle())
            div.column { section.card #move {} }
        }
    };
    let moves = trial.moves.iter().map(|each| {
        let report = html! {
            p.eyebrow { (each.file) ", as " (each.report.side) " sees it" }
            h2 { (each.report.heading()) }
            (report::body(&rules, &each.report))
        };
        json!({"html": report.into_string(), "position": each.position, "briefing": each.briefing})
    });
    Ok(Json(json!({"html": page.into_string(), "map": trial.map, "moves": moves.collect::<Vec<_>>()})))
}
