//! The panel from which a move is checked, signed and sent.

use axum::Json;
use axum::extract::State;
use maud::{Markup, html};
use serde_json::{Value, json};
use uuid::Uuid;

use super::layout::Visit;
use super::parts::{folded, parcel, tick};
use super::report;
use crate::hexgame::model::PlayedBy;
use crate::http::Problem;
use crate::http::extract::Path;
use crate::http::forms::UnsignedTurn;
use crate::ruling::Evidence;
use crate::service::{Caller, Error, GameView, Service};

pub async fn panel(visit: &Visit, game: &GameView) -> Result<Markup, Error> {
    let received = game.moves().parts_with(game.moves().last_hand_over());
    let mut parts = match received.first().zip(received.last()) {
        Some((first, last)) => visit.service.turns(&visit.caller, game.id, *first, *last).await?,
        None => Vec::new(),
    };
    parts.retain(|part| !part.superseded);
    if visit.caller.is_by_letter() {
        // He has no key to sign with.
        return Ok(
            html! { @for part in &parts { (parcel(game, part, true)) } p { "To play, reply to your latest letter with your turn." } },
        );
    }
    let is_by_saves = game.terms.is_by_saves();
    let on_the_map = html! { a href={ "/games/" (game.id) "/orders" } { "give orders on the map" } };
    let title = visit.service.title_in_saves(&visit.caller, game.id).await?;
    let takes_saves = is_by_saves || game.rulebook.is_none();
    let files = html! {
        @if takes_saves { div.folder hidden data-title=[title] data-since=(game.moved_at.timestamp_millis()) { p aria-live="polite" {} p.actions {} output {} } }
        label.drop {
            strong { (if is_by_saves { "Drop your .bte here" } else { "Drop your turn here" }) }
            span { (if is_by_saves { "or choose the file" } else { "or choose its files" }) }
            input type="file" name="file" multiple;
        }
        @match game.terms.played_by {
            Some(PlayedBy::Saves) => p.quiet { "It is the file that your game saves when you end your turn. Leave Settings, PBEM Encryption off." },
            Some(PlayedBy::EncryptedSaves) => p.quiet { "It is the file that your game saves when you end your turn. Turn Settings, PBEM Encryption on first." },
            _ if game.rulebook.is_some() => p.quiet { "A turn file or written orders. You can also " (on_the_map) "." },
            _ => {}
        }
        @if is_by_saves && game.seq == 0 {
            p.quiet { "There is no file to download yet. Start the battle in your game or, if it was set up from your opponent's first save, ask him for that." }
        }
        @if is_by_saves { (super::guide::pointer()) }
    };
    Ok(html! { @for part in &parts { (parcel(game, part, true)) } (form(visit, game, files)) })
}

/// `source` holds the files or the orders.
pub fn form(visit: &Visit, game: &GameView, source: Markup) -> Markup {
    html! {
        form.send method="post" data-game=(game.id) data-side=[&game.side] data-head=(game.head) {
            (source)
            div.checked aria-live="polite" {}
            label { "A note to your opponent" textarea name="note" rows="2" maxlength="10000" {} }
            (folded("More choices", html! {
                (tick("If the files cannot be judged, pass them on unjudged", "custody", false))
                (tick("We have more to send in this move (only for files kept unjudged)", "again", false))
                div.guesses {}
            }))
            button.primary disabled { "Sign and send" }
            " "
            button.link disabled data-seal=(visit.service.policy.post.from.email) { "or seal it to send by mail" }
            output {}
        }
    }
}

/// The API's check, with its report as the page shows it.
pub async fn check(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
    form: UnsignedTurn,
) -> Result<Json<Value>, Problem> {
    let checked = service.check(&caller, id, form.dispatch.as_deref(), form.file).await?;
    let shown = html! {
        ul.fates {
            @for file in &checked.files {
                li { strong { (file.name) } (if file.role.is_forwarded() { " goes to your opponent." } else { " is kept from your opponent." }) }
            }
        }
        (report::body(&format!("/games/{id}/rules"), &checked.report))
    };
    let is_passed_on = checked.files.iter().any(|file| file.role.is_forwarded());
    let is_over = checked.position.as_ref().is_some_and(|position| position.to_play.is_none());
    let ends_table = checked.report.is_of_table() && is_over;
    let question = match checked.report.evidence {
        Evidence::Actions if ends_table && !checked.report.rolls.is_empty() => Some(
            "This ends the game, and you could not record what its dice did. To do that, add the line \"more\". End the game now?",
        ),
        Evidence::Actions if ends_table => Some("This is the last move, and ends the game. Send it?"),
        Evidence::Actions => {
            checked.report.events.is_empty().then_some("This gives no orders. Pass your move?")
        }
        _ if checked.is_unended() => {
            Some("This turn has not been ended, so your opponent will not get it. Keep it for your side?")
        }
        _ if !is_passed_on => Some("Your opponent gets no file to play from this. Send it without the .bte?"),
        Evidence::Custody if checked.played_by == Some(PlayedBy::EncryptedSaves) => None,
        Evidence::Custody if checked.report.turn.is_some() => {
            Some("None of these files can be judged. Send them all the same?")
        }
        _ => None,
    };
    let passed_over =
        json!({"answer": checked.reason_to_pass_over(true), "other": checked.reason_to_pass_over(false)});
    let html = shown.into_string();
    Ok(Json(
        json!({"html": html, "question": question, "passed_over": passed_over, "position": checked.position}),
    ))
}
