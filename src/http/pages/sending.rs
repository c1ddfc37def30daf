//! The panel from which a move is checked, signed and sent.

use axum::Json;
use axum::extract::State;
use maud::{Markup, html};
use serde_json::{Value, json};
use uuid::Uuid;

use super::layout::Visit;
use super::parts::{early_part, file_path, folded, is_my_move, tick};
use super::report;
use crate::hexgame::model::PlayedBy;
use crate::http::Problem;
use crate::http::extract::Path;
use crate::http::forms::UnsignedTurn;
use crate::ruling::{Evidence, Report};
use crate::service::{Caller, Checked, Error, GameView, Need, Service, Subject};

/// The files of the move that the reader must answer. `web/lib/saves-folder.js` finds them by their data.
pub async fn received(visit: &Visit, game: &GameView) -> Result<Markup, Error> {
    let seqs = game.moves().parts_with(game.moves().last_hand_over());
    let mut parts = match seqs.first().zip(seqs.last()) {
        Some((first, last)) if is_my_move(game) => {
            visit.service.turns(&visit.caller, game.id, *first, *last).await?
        }
        _ => Vec::new(),
    };
    parts.retain(|part| !part.superseded);
    Ok(html! { @for part in &parts { @for file in part.files.iter().filter(|file| file.role.is_forwarded()) {
        a.download.button.plain download data-game=(game.id) data-name=(file.save_as) data-seq=(part.seq) href=(file_path(game, part, &file.save_as)) {
            "Download " (file.save_as) (early_part(game, part))
        }
    } } })
}

pub async fn panel(visit: &Visit, game: &GameView) -> Result<Markup, Error> {
    if visit.caller.is_by_letter() {
        // He has no key to sign with.
        return Ok(html! { p { "To play, reply to your latest letter with your turn." } });
    }
    let whole_moves = game.moves().whole_moves();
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
            Some(PlayedBy::Saves) if whole_moves >= 2 => {}
            Some(PlayedBy::Saves) => p.quiet { "It is the file that your game saves when you end your turn. Leave Settings, PBEM Encryption off." },
            Some(PlayedBy::EncryptedSaves) => p.quiet { "It is the file that your game saves when you end your turn. Turn Settings, PBEM Encryption on first." },
            _ if game.rulebook.is_some() => p.quiet { "A turn file or written orders. You can also " (on_the_map) "." },
            _ => {}
        }
        @if is_by_saves && whole_moves == 0 {
            p.quiet { "There is no file to download yet. Start the battle in your game or, if it was set up from your opponent's first save, ask him for that." }
        }
        @if is_by_saves && whole_moves < 2 { (super::guide::pointer()) }
    };
    Ok(form(visit, game, files))
}

/// It changes with each part that is sent or undone, and not with an agreement.
fn progress(game: &GameView) -> String {
    format!("{} {}", game.seq, game.moves().last_standing())
}

/// `source` holds the files or the orders.
pub fn form(visit: &Visit, game: &GameView, source: Markup) -> Markup {
    html! {
        form.send method="dialog" data-game=(game.id) data-side=[&game.side] data-head=(game.head) data-progress=(progress(game)) data-move=(game.moves().whole_moves()) data-answers=(game.moves().last_hand_over()) {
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
    let game = service.game(&caller, id).await?;
    let needs = service.needs(&caller, id).await?;
    // The page asks for the needs again just before it signs, and compares them with these.
    let at_stake: Vec<_> = needs.iter().filter_map(|need| need.lost_by_moving.clone()).collect();
    let losses = lost_by_sending(needs, &checked.report);
    let shown = html! {
        ul.fates {
            @for file in &checked.files {
                li { strong { (file.name) } (if file.role.is_forwarded() { " goes to your opponent." } else { " is kept from your opponent." }) }
            }
        }
        (report::body(&format!("/games/{id}/rules"), &checked.report))
        @if !losses.is_empty() { p.notice.losses { strong { "If you send this now: " } (losses.join(" ")) } }
    };
    let mut questions = Vec::new();
    if !losses.is_empty() {
        questions.push(format!("If you send this now: {} Send it all the same?", losses.join(" ")));
    }
    questions.extend(question_about_files(&checked).map(String::from));
    Ok(Json(json!({
        "html": shown.into_string(),
        "question": questions.join("\n\n"),
        "at_stake": at_stake,
        "passed_over": {"answer": checked.reason_to_pass_over(true), "other": checked.reason_to_pass_over(false)},
        "position": checked.position,
        "head": checked.head,
        "progress": progress(&game),
    })))
}

/// What the sender is asked first, if these files may not do what he means them to.
fn question_about_files(checked: &Checked) -> Option<&'static str> {
    let is_passed_on = checked.files.iter().any(|file| file.role.is_forwarded());
    let is_over = checked.position.as_ref().is_some_and(|position| position.to_play.is_none());
    let next = checked.position.as_ref().and_then(|position| position.to_play.as_ref());
    let hands_over = next.is_some_and(|next| next.side != checked.report.side);
    let ends_table = checked.report.is_of_table() && is_over;
    match checked.report.evidence {
        Evidence::Actions if ends_table && !checked.report.rolls.is_empty() => Some(
            "This ends the game, and you could not record what its dice did. To do that, add the line \"more\". End the game now?",
        ),
        Evidence::Actions if hands_over && !checked.report.rolls.is_empty() => Some(
            "This rolls the dice and ends your turn, so you could not record what they did. To see them first, use \"Roll the dice and go on\", or add the line \"more\". End your turn now?",
        ),
        Evidence::Actions if ends_table => Some("This is the last move, and ends the game. Send it?"),
        Evidence::Actions => {
            checked.report.events.is_empty().then_some("This gives no orders. Pass your move?")
        }
        _ if checked.is_unended => {
            Some("This turn has not been ended, so your opponent will not get it. Keep it for your side?")
        }
        _ if !is_passed_on => Some("Your opponent gets no file to play from this. Send it without the .bte?"),
        Evidence::Custody if checked.played_by == Some(PlayedBy::EncryptedSaves) => None,
        Evidence::Custody if checked.report.turn.is_some() => {
            Some("None of these files can be judged. Send them all the same?")
        }
        _ => None,
    }
}

/// What the sender would give up by sending the part that `report` is on.
fn lost_by_sending(mut needs: Vec<Need>, report: &Report) -> Vec<String> {
    // He has no choice but to send his defensive fire, so that leaves his right to a replay.
    if report.phases == ["defensive_fire"] {
        needs.retain(|need| !matches!(need.about, Subject::Finding { .. }));
    }
    let mut losses: Vec<_> = needs.into_iter().filter_map(|need| need.lost_by_moving).collect();
    losses.dedup();
    losses
}
