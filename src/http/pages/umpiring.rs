//! The parts of a game's page for undoing, results and audits.

use maud::{Markup, html};
use serde::Deserialize;
use uuid::Uuid;

use super::layout::{Page, Visit};
use super::parts::{capital, field, folded, form};
use crate::http::extract::{Path, Query};
use crate::record::{GameResult, Undoer, Victory};
use crate::service::{Body, GameView};

/// `first` is the move's first part.
pub fn undo_from(game: &GameView, first: i32) -> Markup {
    let undoer = if game.has_umpire { game.terms.undo } else { game.terms.undo.without_umpire() };
    html! {
        @if game.ending.is_none() && !game.superseded.contains(&first) && undoer != Undoer::Never {
            (folded("Undo from this move", undo_form(game, first, html! {
                p.quiet { "A sender may withdraw a move that showed him no enemy and rolled no dice, until his opponent has opened it or been mailed it. Otherwise this asks: it takes " (undoer.who()) "." }
                (field("Why", "reason", "text", "", game.side.is_none()))
                button data-confirm="Undo this move and all after it?" { "Undo" }
            })))
        }
    }
}

fn undo_form(game: &GameView, seq: i32, fields: Markup) -> Markup {
    form(
        format_args!("games/{}/undo", game.id),
        html! { input type="hidden" name="seq" data-json value=(seq); (fields) },
    )
}

fn result_verb(game: &GameView) -> &'static str {
    match (game.directs, &game.result) {
        (_, Some(_)) => "Correct the result",
        (true, _) => "Rule a result",
        (false, _) => "Propose a result",
    }
}

pub fn result_form(game: &GameView) -> Markup {
    folded(result_verb(game), result_fields(game))
}

/// It opens on the result that stands or on none, and its confirmation names what was chosen.
pub fn result_fields(game: &GameView) -> Markup {
    let won = |level| game.sides.iter().map(move |side| GameResult { winner: Some(side.clone()), level });
    let even = |level| [GameResult { winner: None, level }];
    let results = won(Victory::Major)
        .chain(won(Victory::Minor))
        .chain(even(Victory::Draw))
        .chain(won(Victory::Forfeit))
        .chain(even(Victory::Forfeit))
        .chain(even(Victory::Unfinished));
    let question = match (game.directs, &game.ending) {
        (true, None) => "End the game with this result: {result}?",
        (true, Some(_)) => "Record this result: {result}?",
        (false, _) => "Propose this result: {result}?",
    };
    form(
        format_args!("games/{}/result", game.id),
        html! {
            label { "Result" select name="result" data-fields required {
                option value="" { "Choose one" }
                @for result in results {
                    option value=(serde_json::json!(result)) selected[game.result.as_ref() == Some(&result)] { (capital(&result.to_string())) }
                }
            } }
            (field("Reason", "reason", "text", "", game.directs))
            button data-confirm=(question) { (result_verb(game)) }
        },
    )
}

#[derive(Deserialize)]
pub struct Under {
    rulebook: Option<String>,
}

pub async fn audit(visit: Visit, Path(id): Path<Uuid>, Query(under): Query<Under>) -> Page {
    let request = serde_json::json!({"rulebook": under.rulebook}).to_string();
    let verdict = visit.service.audit(&visit.caller, id, Body::new(request)).await?;
    let body = html! {
        div.narrow {
            p.eyebrow { a href={ "/games/" (id) } { (verdict.title) } }
            h1 { "Audit" }
            section.card {
                pre.wrapped { (verdict) }
                p.quiet { "This server has checked itself. For a check that does not trust it, run " code { "arbiter verify" } " on the record." }
                p { a.button href={ "/api/v1/games/" (id) "/record" } { "Download the record" } }
                @if visit.account.is_some() { p { a href={ "/books?game=" (id) } { "Try the game under another book" } } }
            }
        }
    };
    visit.page("Audit", &[], body)
}
