//! Try it: the audit of a game that was played elsewhere. `web/pages/trial.js` sends the files and shows the answer.

use axum::Json;
use axum::extract::State;
use maud::{Markup, html};
use serde::Serialize;
use serde_json::json;

use super::board::{frame, order_of_battle, slider};
use super::book_chooser::book_options;
use super::layout::{Page, Visit};
use super::parts::{battle_folder, colours};
use super::{report, trial_summary};
use crate::engine::Field;
use crate::http::Problem;
use crate::http::api::inspecting::TrialQuery;
use crate::http::extract::Query;
use crate::http::forms::Files;
use crate::moves::Seq;
use crate::rulebook::Rulebook;
use crate::ruling::{Briefing, Situation};
use crate::service::{
    Caller, Service, Trial, TrialBook, TrialFiles, TrialLimits, TrialMove, TrialRequest, TrialSummary,
};

pub async fn page(visit: Visit) -> Page {
    let limits = visit.service.trial_limits(&visit.caller)?;
    let is_signed_in = limits.saves == TrialLimits::SIGNED_IN.saves;
    let own_books = if is_signed_in { visit.service.kept_books(&visit.caller).await? } else { Vec::new() };
    let choice = |view: &str, words: &str| html! { label.tick { input type="radio" name="view" value=(view) required; span { (words) } } };
    let body = html! {
        h1 { "Try it on your own saves" }
        form #trial .card method="dialog" {
            p {
                "Have any game that was played by email judged, move by move. Nothing is stored. "
                @if is_signed_in { "It takes up to " (limits.saves) " saves." }
                @else { "With no account it takes " (limits.saves) " saves, and " (TrialLimits::SIGNED_IN.saves) " once you " a href="/sign-in" { "sign in" } "." }
            }
            label.drop #battle-files {
                strong { "Drop a folder, a zip or the files here" }
                span { "the game's .bte saves, with the battle's .oob and .map. Add its .scn to have the first move judged, and its .pdt for the hours of night" }
                input type="file" multiple;
            }
            p.actions { button #pick-folder type="button" { "Choose a folder of saves" } input #folder type="file" webkitdirectory hidden; }
            (battle_folder())
            label { "Rulebook" select #book {
                (book_options(&own_books, None, |book| book.table.is_none()))
            } }
            @if is_signed_in { p.quiet { "A rulebook's .toml among the files is used in place of this." } }
            fieldset.setting {
                legend { "Is this game over?" }
                (choice("umpire", "Yes. Show both armies"))
                (choice("french", "No, and I play the French. Show only what my side knows"))
                (choice("allied", "No, and I play the Allies. Show only what my side knows"))
            }
            p.actions { button.primary { "Judge them" } button #open-example type="button" { "Open the worked example" } }
            output {}
        }
        p #progress .notice role="status" hidden {}
        div #judged {}
    };
    visit.page("Try it", &["trial"], body)
}

/// A trial as the page shows it.
#[derive(Serialize)]
pub struct Shown {
    /// Only in the first answer. Later ones bring more moves.
    #[serde(flatten)]
    opening: Option<OpenedTrial>,
    moves: Vec<ShownMove>,
}

#[derive(Serialize)]
struct OpenedTrial {
    html: String,
    /// The summary as a page of its own, to pass on.
    file: String,
    map: Field,
}

#[derive(Serialize)]
struct ShownMove {
    number: usize,
    html: String,
    position: Situation,
    briefing: Option<Briefing>,
}

pub async fn judge(
    State(service): State<Service>,
    caller: Caller,
    Query(query): Query<TrialQuery>,
    form: Files,
) -> Result<Json<Shown>, Problem> {
    shown(&service, &caller, query.with_uploads(form.file)?).await
}

pub async fn example(
    State(service): State<Service>,
    caller: Caller,
    Query(query): Query<TrialQuery>,
) -> Result<Json<Shown>, Problem> {
    let request = query.with(TrialFiles::Example);
    let view = request.view.clone().or(Some("umpire".into()));
    shown(&service, &caller, TrialRequest { view, ..request }).await
}

async fn shown(service: &Service, caller: &Caller, request: TrialRequest) -> Result<Json<Shown>, Problem> {
    // Only a built-in book has a page of its rules.
    let rules = match &request.book {
        TrialBook::Named(name) if Rulebook::is_built_in(name) => Some(format!("/rules/{name}")),
        TrialBook::Named(_) | TrialBook::Text(_) => None,
    };
    let mut trial = service.trial(caller, request).await?;
    let moves = std::mem::take(&mut trial.moves).into_iter().map(|each| shown_move(each, rules.as_deref()));
    let moves = moves.collect();
    let opening = trial.summary.take().map(|summary| OpenedTrial {
        html: answer(&trial, &summary, rules.as_deref()).into_string(),
        file: trial_summary::as_a_file(&trial, &summary).into_string(),
        map: trial.map,
    });
    Ok(Json(Shown { opening, moves }))
}

fn answer(trial: &Trial, summary: &TrialSummary, rules: Option<&str>) -> Markup {
    let stops: Vec<_> = Seq::in_order().take(summary.moves.len()).collect();
    html! {
        (trial_summary::on_the_page(trial, summary, rules))
        div.trial-battle {
            section.board #board aria-label="The map" data-sides=(json!(colours(&trial.sides))) data-side=(trial.view) {
                (frame(slider(&stops, Seq(summary.move_to_open_on() as i32)), html! { "Pick a place to see what is there." }))
            }
            div { section.card #move {} (order_of_battle()) }
        }
    }
}

fn shown_move(each: TrialMove, rules: Option<&str>) -> ShownMove {
    let html = html! {
        p.eyebrow { "Move " (each.number) " · " (each.file) }
        h2 { (each.title) }
        (report::in_short(each.in_short.as_deref()))
        (report::body_of_book(rules, &each.report))
    };
    ShownMove {
        number: each.number,
        html: html.into_string(),
        position: each.position,
        briefing: each.briefing,
    }
}
