//! A game's page: the map, one move's report, and all that can be done to the game.

use anyhow::Context;
use axum::response::IntoResponse;
use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{Markup, html};
use serde_json::json;
use uuid::Uuid;

use super::board::{board, order_of_battle, slider};
use super::layout::{Page, Visit};
use super::parts::{
    capital, field, folded, form, instant, is_my_move, opponents, parcel, publicity_fields, standing,
};
use super::{agreements, report, sending, story, umpiring};
use crate::hexgame::model::PlayedBy;
use crate::http::extract::Path;
use crate::record::{Ending, Judging};
use crate::service::{
    Army, Error, GameView, Happened, Matter, MoveView, SeatView, Standing, forfeits_in_words,
};

/// Older entries of the history start folded.
const RECENT: usize = 8;

pub async fn latest(visit: Visit, Path(id): Path<Uuid>) -> Page {
    page(visit, id, None).await
}

pub async fn at_move(visit: Visit, Path((id, seq)): Path<(Uuid, i32)>) -> Page {
    page(visit, id, Some(seq)).await
}

pub async fn report_only(visit: Visit, Path((id, seq)): Path<(Uuid, i32)>) -> Page {
    let game = visit.service.game(&visit.caller, id).await?;
    let matters = matters(&visit, &game).await?;
    Ok(one_move(&visit, &game, seq, &matters).await?.into_response())
}

/// Only the players and the umpire have any.
async fn matters(visit: &Visit, game: &GameView) -> Result<Vec<Matter>, Error> {
    match game.role {
        Standing::Player | Standing::Umpire => visit.service.matters(&visit.caller, game.id).await,
        Standing::Organiser | Standing::Viewer => Ok(Vec::new()),
    }
}

async fn page(mut visit: Visit, id: Uuid, seq: Option<i32>) -> Page {
    visit.watch(Some(id)).await?;
    let game = visit.service.game(&visit.caller, id).await?;
    let last = game.shown_seq.unwrap_or(game.seq);
    let seq = seq.unwrap_or(last);
    let seq = game.moves().parts_with(seq).pop().unwrap_or(seq);
    let stops = game.moves().stops();
    let agreed = match game.role {
        Standing::Player | Standing::Umpire => Some(visit.service.agreements(&visit.caller, id).await?),
        Standing::Organiser | Standing::Viewer => None,
    };
    let matters = matters(&visit, &game).await?;
    let reads_saves = matches!(game.terms.played_by, None | Some(PlayedBy::Saves));
    let may_be_unread = matches!(game.terms.played_by, None | Some(PlayedBy::EncryptedSaves));
    let body = html! {
        (heading(&game))
        (super::by_letter::held_card(&visit, &game).await?)
        (super::rules::drop_request(&game))
        (umpiring::requests(&game))
        @if agreed.is_some() { (reminders(&visit, &game, &matters)) }
        @if let Some(view) = &agreed { (agreements::requests(&game, view)) }
        @if awaits_result(&game) { (result_card(&visit, &game).await?) }
        @if seq == last { (super::briefing::card(&visit, &game).await?) }
        div.battle.mapless[game.rulebook.is_none()] data-seq=(seq) data-newest=(last) {
            @if game.rulebook.is_some() { (board(&game, None, slider(&stops, seq))) (order_of_battle()) }
            div.column {
                @if is_my_move(&game) { section.card.mine { h2 { "Your move" } (sending::panel(&visit, &game).await?) } }
                section.card #move { (one_move(&visit, &game, seq, &matters).await?) }
            }
        }
        div.cards {
            @if agreed.is_some() { (super::conversation::card(&game, &visit.service.conversation(&visit.caller, id, None).await?)) }
            (history(&game, &visit.service.history(&visit.caller, id).await?))
            @if game.role != Standing::Viewer { (super::clock::card(&game)) (people(&visit, &game)) }
            @if may_be_unread && let Some(reckoned) = visit.service.reckoned_time(&visit.caller, id).await? { (super::battle_time::card(&game, &reckoned)) }
            @if !visit.caller.is_by_letter() && game.seats.iter().filter(|seat| seat.side.is_some() && seat.side == game.side).count() > 1 { (drafts(&game, &visit.service.drafts(&visit.caller, id, None).await?)) }
            (settings(&visit, &game, visit.service.address_in(&visit.caller, id).await?))
            @if let Some(view) = agreed.filter(|view| view.imported && reads_saves) { (agreements::card(&game, &view)) }
        }
    };
    visit.page(&game.title, &["game"], body)
}

/// What a player or the umpire should not overlook.
fn reminders(visit: &Visit, game: &GameView, matters: &[Matter]) -> Markup {
    let has_lost_keys =
        visit.account.iter().flat_map(|account| &account.lost_keys).any(|key| key.games.contains(&game.id));
    let forfeits = forfeits_in_words(matters);
    html! {
        @if has_lost_keys { p.notice { "A device that you had before can still send your turns. If it is lost, " a href="/account#lost" { "shut it out" } "." } }
        (super::matters::waiting(game, matters))
        @if game.role == Standing::Player { (super::account::way_back(visit)) }
        @if !forfeits.is_empty() { p.notice #forfeits { (forfeits.join(" ")) " Allow for that in the result." } }
    }
}

fn awaits_result(game: &GameView) -> bool {
    let may_say = matches!(game.role, Standing::Player | Standing::Umpire);
    matches!(game.ending, Some(Ending::LastTurn)) && game.result.is_none() && may_say
}

/// After the last turn: what the players need to agree on who won.
async fn result_card(visit: &Visit, game: &GameView) -> Result<Markup, Error> {
    let end = visit.service.position(&visit.caller, game.id, None, None).await?;
    Ok(html! {
        section.card.mine #result {
            h2 { "The last turn has been played. Who won?" }
            div.cards {
                div { (story::outcome(game, &Army::all_in(&end, &game.sides), &end.objectives)) }
                div { (umpiring::result_fields(game)) }
            }
        }
    })
}

pub fn heading(game: &GameView) -> Markup {
    html! {
        header.heading {
            @if let Some(id) = game.tournament.filter(|_| game.role != Standing::Viewer) { p.eyebrow { a href={ "/tournaments/" (id) } { "The tournament" } } }
            h1 { a href={ "/games/" (game.id) } { (game.title) } }
            (opponents(game))
            (standing(game))
            @if game.seq > 0 && game.rulebook.is_some() { p { a href={ "/games/" (game.id) "/story" } { "The story of the battle" } } }
            @if game.rulebook_proposed && game.requests.drop_rules.is_none() && game.role != Standing::Viewer {
                p.notice { "Another rulebook is proposed. " a href={ "/games/" (game.id) "/rules" } { "Read it" } }
            }
        }
    }
}

async fn one_move(visit: &Visit, game: &GameView, seq: i32, matters: &[Matter]) -> Result<Markup, Error> {
    if seq == 0 {
        return Ok(
            html! { h2 { "Before the first move" } p.quiet { "Each move's report will be shown here." } },
        );
    }
    let whole = visit.service.whole_move(&visit.caller, game.id, seq, None).await?;
    let MoveView { parts, report, .. } = &whole;
    let last = parts.last().context("a move has no parts")?;
    let rules = format!("/games/{}/rules", game.id);
    // The sending panel has the files of the move that is to be answered.
    let is_to_answer = is_my_move(game) && last.seq == game.moves().last_hand_over();
    Ok(html! {
        p.eyebrow data-before=(parts[0].seq - 1) {
            "Move " (last.seq)
            @if parts.len() > 1 { ", in " (parts.len()) " parts from " (parts[0].seq) }
            " · " (last.player) " · " (instant(last.time))
            @if parts.iter().any(|part| part.unsigned) { " · " span.badge { "Unsigned" } }
        }
        h2 { (report.heading()) }
        @if last.superseded { p.notice.superseded { "This move was undone. It stays here for the record." } }
        @else if game.kept.contains(&last.seq) && game.ending.is_none() { p.notice { "This move is not finished yet." } }
        @if matches!(game.role, Standing::Player | Standing::Umpire) {
            (super::matters::with_report(game, &rules, &whole, matters))
            (umpiring::undo_from(game, parts[0].seq))
        } @else {
            (report::of_move(game, &rules, &whole, |_| None))
        }
        @if !is_to_answer {
            @for part in parts { (parcel(game, part, false)) }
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

fn people(visit: &Visit, game: &GameView) -> Markup {
    let may_link = |seat: &SeatView| match game.role {
        Standing::Umpire => true,
        Standing::Organiser => game.directs && seat.accepted.is_none() || visit.caller.is_operator(),
        _ => false,
    };
    html! {
        section.card {
            h2 { "Seats" }
            ul.rows { @for seat in &game.seats {
                li {
                    span { strong { (seat.name) } ", " (seat.side.as_deref().unwrap_or("umpire")) }
                    small.quiet { @match &seat.accepted {
                        None if game.terms.plain_replies && seat.side.is_some() => "Has not joined, and may play by mail alone.",
                        None if game.side.is_some() => { "Has not joined yet. If his invitation is lost, " @if game.has_umpire { "the umpire or " } "the operator can make another." }
                        None => "Has not joined yet.",
                        Some(taken) => {
                            "Joined " (instant(taken.at))
                            (match (taken.by_organiser, taken.signed_in) {
                                (true, _) => ", from the organiser's account.",
                                (_, true) => ", from an existing account.",
                                _ => ", with a new account.",
                            })
                        }
                    } }
                    @if game.directs && seat.side.is_some() && game.ending.is_none() {
                    (folded("Replace him", form(format_args!("games/{}/seats/{}/replacement", game.id, seat.number), html! {
                        @if game.tournament.is_some() { p.quiet { "The substitute takes his place in every running game of the tournament, and in later rounds." } }
                        (field("The substitute's name", "name", "text", "", true))
                        (field("His email", "email", "email", "", false))
                        (field("Why", "reason", "text", "", false))
                        button data-confirm="He will lose the seat for good. Replace him?" { "Replace" }
                    })))
                }
                @if may_link(seat) {
                        (form(format_args!("games/{}/seats/{}/links", game.id, seat.number), html! {
                            button.link { (if seat.accepted.is_some() { "Make a link for a new device" } else { "Make a new invitation" }) }
                        }))
                    }
                }
            } }
        }
    }
}

fn settings(visit: &Visit, game: &GameView, address: Option<String>) -> Markup {
    let is_kept_for_him = game.side.is_some() || game.role == Standing::Organiser && game.terms.plain_replies;
    html! {
        section.card {
            h2 { "Terms" }
            @if game.rulebook.is_some() { p { a href={ "/games/" (game.id) "/rules" } { "The rules of this game" } } }
            @if let Some(way) = game.terms.way_of_playing(Judging::of(game.rulebook.as_ref())) { p { (way) } }
            p { "The game is " (game.publicity) "." }
            @for (side, consent) in game.consents.iter().filter(|(_, consent)| **consent != game.publicity) {
                p.quiet { (capital(side)) " would have it " (consent) "." }
            }
            @for warning in game.terms.warnings(game.fog) { p.quiet { (warning) } }
            @if game.role == Standing::Umpire || (is_kept_for_him && game.ending.is_some()) { p { a href={ "/games/" (game.id) "/audit" } { "The record and its audit" } } }
            @if (game.directs || game.side.is_some()) && !awaits_result(game) { (umpiring::result_form(game)) }
            @if let Some(side) = &game.side {
                @if visit.caller.is_by_letter() {
                    p { "You came by the link in your letter. What you do here is recorded as unsigned." }
                } @else {
                    p { @match &address { Some(address) => { "Your mail goes to " (address) ". " }, None => "You get no mail about it. " } a href="/account" { "Change that" } }
                }
                (folded("What viewers see", form(format_args!("games/{}/publicity", game.id), html! {
                    p.quiet { "They see only what both sides allow." }
                    (publicity_fields("", game.consents.get(side).copied().unwrap_or_default()))
                    button { "Save" }
                })))
                @if game.ending.is_none() {
                    (folded("Concede", form(format_args!("games/{}/concession", game.id), html! {
                        button data-confirm="End the game for good, as a loss for your side?" { "Concede the game" }
                    })))
                }
            }
        }
    }
}

fn drafts(game: &GameView, drafts: &[crate::store::drafts::Draft]) -> Markup {
    html! {
        section.card {
            h2 { "Among teammates" }
            ul.rows { @for draft in drafts {
                li { a download href={ "/api/v1/games/" (game.id) "/drafts/" (draft.id) } { (draft.name) } small.quiet { (draft.player) ", " (instant(draft.saved_at)) } }
            } }
            (super::parts::upload(format_args!("games/{}/drafts", game.id), "An unfinished file, which only your side sees", "Pass it on", true))
        }
    }
}
