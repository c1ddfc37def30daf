//! A game's page: what needs the reader, the map, and the rest in tabs.

use anyhow::Context;
use axum::response::IntoResponse;
use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{Markup, html};
use serde_json::json;
use uuid::Uuid;

use super::board::{board, game_slider, order_of_battle};
use super::layout::{Page, Visit};
use super::parts::{folded, game_heading, instant, is_my_move, note_and_files};
use super::tabs::{Tab, tabs};
use super::{
    agreements, conversation, needs, report, result_form, score, sending, story_parts, terms, tournament,
    umpiring,
};
use crate::hexgame::model::PlayedBy;
use crate::http::extract::Path;
use crate::moves::Seq;
use crate::record::Ending;
use crate::service::{AgreementsView, Army, Error, GameView, Happened, Matter, Message, MoveView, Standing};

/// Older entries of the history start folded.
const RECENT: usize = 8;

pub async fn latest(visit: Visit, Path(id): Path<Uuid>) -> Page {
    page(visit, id, None).await
}

pub async fn at_move(visit: Visit, Path((id, seq)): Path<(Uuid, Seq)>) -> Page {
    page(visit, id, Some(seq)).await
}

pub async fn report_only(visit: Visit, Path((id, seq)): Path<(Uuid, Seq)>) -> Page {
    let game = visit.service.game(&visit.caller, id).await?;
    let matters = matters(&visit, &game).await?;
    let whole = whole_move(&visit, &game, seq).await?;
    Ok(one_move(&game, whole.as_ref(), &matters)?.into_response())
}

/// `None` for the deployment.
async fn whole_move(visit: &Visit, game: &GameView, seq: Seq) -> Result<Option<MoveView>, Error> {
    if seq == Seq::START {
        return Ok(None);
    }
    Ok(Some(visit.service.whole_move(&visit.caller, game.id, seq, None).await?))
}

/// For the first screen, when the move's report is far down the page.
fn move_in_short(whole: &MoveView) -> Markup {
    html! { @if let (Some(text), Some(last)) = (&whole.in_short, whole.parts.last()) {
        p.last-move { a href="#move" { "Move " (last.seq) } ": " (text) }
    } }
}

/// Only the players and the umpire have any.
async fn matters(visit: &Visit, game: &GameView) -> Result<Vec<Matter>, Error> {
    match game.role {
        Standing::Player | Standing::Umpire => visit.service.matters(&visit.caller, game.id).await,
        Standing::Organiser | Standing::Viewer => Ok(Vec::new()),
    }
}

/// The last move that stands, as far as the reader may see.
fn newest(game: &GameView) -> Seq {
    let last = game.moves().last_standing();
    game.shown_seq.map_or(last, |shown| shown.min(last))
}

async fn page(mut visit: Visit, id: Uuid, seq: Option<Seq>) -> Page {
    visit.watch(Some(id)).await?;
    let game = visit.service.game(&visit.caller, id).await?;
    let newest = newest(&game);
    let seq = seq.unwrap_or(newest);
    let seq = game.moves().parts_with(seq).pop().unwrap_or(seq);
    let agreed = match game.role {
        Standing::Player | Standing::Umpire => Some(visit.service.agreements(&visit.caller, id).await?),
        Standing::Organiser | Standing::Viewer => None,
    };
    let messages = match agreed {
        Some(_) => visit.service.conversation(&visit.caller, id, None).await?,
        None => Vec::new(),
    };
    let words = conversation::unanswered(&visit, &game, &messages).await?;
    let score = visit.service.score(&visit.caller, id).await?;
    let part_of = visit.service.tournament_of(&visit.caller, &game).await?;
    let result_form = result_form::result_form(&game, &score, part_of.as_ref());
    let shown_move = whole_move(&visit, &game, seq).await?;
    // Whoever has a game to play or to umpire came for that first.
    let is_at_work = agreed.is_some() && game.ending.is_none();
    let body = html! {
        (tournament::link(part_of.as_ref()))
        (game_heading(&game))
        @if is_at_work { (score::line(&game, &score)) }
        div.game.mapless[game.rulebook.is_none()] data-seq=(seq) data-newest=(newest) {
            div.lead {
                @if !is_at_work { (score::card(&game, &score)) }
                @if let Some(whole) = &shown_move { (move_in_short(whole)) }
                (needs::card(&visit, &game, words).await?)
                (super::by_letter::held_card(&visit, &game).await?)
                @if let Some(view) = &agreed { (agreements::doubt(&game, view)) }
            }
            @if game.rulebook.is_some() {
                div.field {
                    @if seq == newest { (super::briefing::card(&visit, &game).await?) }
                    (board(&game, None, game_slider(&game, seq)))
                }
            }
            div.rest {
                (tabs("More of this game", &details(&visit, &game, shown_move.as_ref(), agreed.as_ref(), &messages, &result_form).await?))
                @if game.role == Standing::Player { (devices(&visit, &game)) }
            }
        }
    };
    visit.page(&game.title, &["game"], body)
}

/// The tabs. `agreed` is given for the players and the umpire.
async fn details(
    visit: &Visit,
    game: &GameView,
    shown_move: Option<&MoveView>,
    agreed: Option<&AgreementsView>,
    messages: &[Message],
    result_form: &Markup,
) -> Result<Vec<Tab>, Error> {
    let Visit { service, caller, .. } = visit;
    let matters = matters(visit, game).await?;
    let has_teammates =
        game.seats.iter().filter(|seat| seat.side.is_some() && seat.side == game.side).count() > 1;
    let this_move = html! {
        @if awaits_result(game) { (result_card(visit, game, result_form).await?) }
        section.card #move { (one_move(game, shown_move, &matters)?) }
        @if is_my_move(game) { section.card.mine #send { h2 { "Your move" } (sending::panel(visit, game).await?) } }
        @if has_teammates && !caller.is_by_letter() { (terms::drafts(game, &service.drafts(caller, game.id, None).await?)) }
    };
    let mut tabs = vec![Tab::new("move", "Move", this_move)];
    if game.rulebook.is_some() {
        tabs.push(Tab::new("order-of-battle", "Armies", order_of_battle()));
    }
    if agreed.is_some() {
        tabs.push(Tab::new("conversation", "Talk", conversation::card(game, messages)));
    }
    tabs.push(Tab::new("history", "History", history(game, &service.history(caller, game.id).await?)));
    if game.role != Standing::Viewer {
        let may_be_unread = matches!(game.terms.played_by, None | Some(PlayedBy::EncryptedSaves));
        let time = html! {
            (super::clock::card(game))
            @if may_be_unread && let Some(reckoned) = service.reckoned_time(caller, game.id).await? { (super::battle_time::card(game, &reckoned)) }
        };
        tabs.push(Tab::new("clock", "Time", time));
    }
    let terms = html! {
        (terms::card(visit, game, service.address_in(caller, game.id).await?))
        @if game.role != Standing::Viewer { (terms::seats(visit, game)) }
    };
    tabs.push(Tab::new("terms", "Terms", terms));
    let reads_saves = matches!(game.terms.played_by, None | Some(PlayedBy::Saves));
    if let Some(view) = agreed
        && view.imported
        && reads_saves
    {
        tabs.push(Tab::new("agreements", "Flags", agreements::card(game, view)));
    }
    if game.directs || game.side.is_some() {
        let result = html! { @if !awaits_result(game) { div #result { (folded(result_form::verb(game), result_form.clone())) } } };
        tabs.push(Tab::new("ending", "Result", terms::ending(game, result)));
    }
    Ok(tabs)
}

/// Warns a player who could lose his seat, or has lost a device that still holds it.
fn devices(visit: &Visit, game: &GameView) -> Markup {
    let has_lost_keys =
        visit.account.iter().flat_map(|account| &account.lost_keys).any(|key| key.games.contains(&game.id));
    html! {
        @if has_lost_keys { p.notice { "A device that you had before can still send your turns. If it is lost, " a href="/account#lost" { "shut it out" } "." } }
        (super::account::way_back(visit))
    }
}

fn awaits_result(game: &GameView) -> bool {
    let may_say = matches!(game.role, Standing::Player | Standing::Umpire);
    matches!(game.ending, Some(Ending::LastTurn)) && game.result.is_none() && may_say
}

/// After the last turn: what the players need to agree on who won.
async fn result_card(visit: &Visit, game: &GameView, result_form: &Markup) -> Result<Markup, Error> {
    let end = visit.service.position(&visit.caller, game.id, None, None).await?;
    Ok(html! {
        section.card.mine #result {
            h2 { "The last turn has been played. Who won?" }
            div.cards {
                div { (story_parts::outcome(game, &Army::all_in(&end, &game.sides), &end.objectives)) }
                div { (result_form) }
            }
        }
    })
}

fn one_move(game: &GameView, whole: Option<&MoveView>, matters: &[Matter]) -> Result<Markup, Error> {
    let Some(whole) = whole else {
        return Ok(
            html! { h2 { "Before the first move" } p.quiet { "Each move's report will be shown here." } },
        );
    };
    let MoveView { parts, report, .. } = whole;
    let last = parts.last().context("a move has no parts")?;
    let rules = format!("/games/{}/rules", game.id);
    // The list of what needs him has the words and the files of the move that is to be answered.
    let is_to_answer = is_my_move(game) && last.seq == game.moves().last_hand_over();
    Ok(html! {
        p.eyebrow data-before=(parts[0].seq.previous()) {
            "Move " (last.seq)
            @if parts.len() > 1 { ", in " (parts.len()) " parts from " (parts[0].seq) }
            " · " (last.player) " · " (instant(last.time))
            @if parts.iter().any(|part| part.unsigned) { " · " span.badge { "Unsigned" } }
        }
        h2 { (report::heading(report)) }
        @if last.superseded { p.notice.superseded { "This move was undone. It stays here for the record." } }
        @else if game.kept.contains(&last.seq) && game.ending.is_none() { p.notice { "This move is not finished yet." } }
        @if matches!(game.role, Standing::Player | Standing::Umpire) {
            (super::matters::with_report(game, &rules, whole, matters))
            (umpiring::undo_from(game, parts[0].seq))
        } @else {
            (report::of_move(game, &rules, whole, |_| None))
        }
        @if !is_to_answer {
            @for part in parts { (note_and_files(game, part)) }
            @for receipt in parts.iter().filter_map(|part| part.receipt.as_ref()) {
                (folded("The receipt", html! {
                    p { "The arbiter has signed that it took move " (receipt.statement.seq) " on " (instant(receipt.statement.time)) ". The receipt holds no finding, so you may show it to anyone." }
                    a download={ "receipt-" (receipt.statement.seq) ".json" } href={ "data:application/json;base64," (BASE64_STANDARD.encode(json!(receipt).to_string())) } { "Save the receipt" }
                }))
            }
        }
    })
}

fn history(game: &GameView, entries: &[Happened]) -> Markup {
    let list = |entries: &[Happened]| {
        html! {
            ul.rows { @for entry in entries.iter().rev() {
                li {
                    @match entry.seq {
                        Some(seq) => a href={ "/games/" (game.id) "/moves/" (seq) } { (entry.text) },
                        None => span { (entry.text) },
                    }
                    small.quiet { (instant(entry.time)) }
                }
            } }
        }
    };
    let (older, recent) = entries.split_at(entries.len().saturating_sub(RECENT));
    html! { section.card #history { h2 { "History" } (list(recent)) @if !older.is_empty() { (folded("Earlier", list(older))) } } }
}
