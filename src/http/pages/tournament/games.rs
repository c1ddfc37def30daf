//! A tournament's games in a table. Only its staff get the columns that chase them.

use chrono::Utc;
use maud::{Markup, html};

use crate::http::pages::parts::{capital, folded, players};
use crate::record::timing::length;
use crate::service::{Board, TournamentView};

pub fn card(event: &TournamentView) -> Markup {
    let is_settled = |board: &&Board| {
        let awaits_result = board.result.is_none() && !board.sides.is_empty();
        board.is_over && !awaits_result && disputes(board) == 0
    };
    let (done, running): (Vec<_>, Vec<_>) = event.boards.iter().partition(is_settled);
    let has_private_games = event.boards.iter().any(|board| !board.sides.is_empty() && board.game.is_none());
    html! {
        section.card #games {
            h2 { "Games" }
            @if running.is_empty() {
                (table(event, &done))
            } @else {
                (table(event, &running))
                @if !done.is_empty() { (folded(&format!("Finished ({})", done.len()), table(event, &done))) }
            }
            @if has_private_games { p.quiet { "A game has a link only if both its players let others watch it." } }
        }
    }
}

fn table(event: &TournamentView, boards: &[&Board]) -> Markup {
    html! { table.stacks {
        tr {
            th { "Round" } th { "Players" } th { "How it stands" }
            @if event.is_staff { th { "Moves" } th { "Needs a look" } }
        }
        @for board in boards { tr {
            td data-label="Round" { (board.round) }
            td.lead { (pairing(board)) }
            td {
                @match board.game.as_ref().zip(board.clock()) {
                    Some((game, clock)) if event.is_staff => { "With " (players(game, &clock.side)) " for " (length(Utc::now() - clock.since)) }
                    _ => (state(board)),
                }
            }
            @if event.is_staff {
                td data-label="Moves:" { @if let Some(game) = &board.game { (game.seq) } }
                td { (flags(board)) }
            }
        } }
    } }
}

/// Its result, or else whether it is still being played.
pub fn state(board: &Board) -> String {
    match &board.result {
        Some(result) => capital(&result.to_string()),
        None if board.sides.is_empty() => String::new(),
        None if board.is_over => "Over, with no result yet".into(),
        None => "Being played".into(),
    }
}

pub fn disputes(board: &Board) -> usize {
    board.game.as_ref().map_or(0, |game| game.requests.disputed.len())
}

/// Who plays whom, as a link if the reader may open their game.
pub fn pairing(board: &Board) -> Markup {
    let words = html! { @for (index, player) in board.players.iter().enumerate() {
        @if index > 0 { " v " }
        (player) " (" (board.sides.get(index).map_or("bye".into(), |side| capital(side))) ")"
    } };
    html! { @if let Some(game) = &board.game { a href={ "/games/" (game.id) } { (words) } } @else { (words) } }
}

/// What needs a look. Empty if nothing does.
pub fn flags(board: &Board) -> Markup {
    html! {
        @if board.is_over && board.result.is_none() && !board.sides.is_empty() { span.badge.mine { "No result" } " " }
        @if disputes(board) > 0 { span.badge.mine { "Disputes: " (disputes(board)) } " " }
        @if board.game.as_ref().is_some_and(|game| game.requests.undo.is_some()) { span.badge.mine { "Undo asked for" } " " }
        @if let Some(clock) = board.clock() {
            @if clock.claim.is_some() { span.badge.late { "Claim" } " " } @else if clock.is_late { span.badge.late { "Late" } " " }
            @if clock.stopped.is_some() { span.badge { "Clock stopped" } " " }
            @if board.game.iter().flat_map(|game| &game.seats).any(|seat| seat.accepted.is_none()) { span.badge { "Not joined" } }
        }
    }
}
