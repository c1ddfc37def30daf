//! What the two sides have written to each other, on the game's page.

use chrono::{DateTime, Utc};
use maud::{Markup, html};

use super::layout::Visit;
use super::parts::{folded, form, instant};
use crate::moves::Seq;
use crate::service::{Error, GameView, Message};

/// Older messages start folded.
const RECENT: usize = 6;
/// So many of the other side's latest messages head the page.
const LATEST: usize = 2;

fn list(game: &GameView, messages: &[Message]) -> Markup {
    html! { @for message in messages {
        blockquote {
            p { (message.text) }
            footer {
                (message.player) ", " (instant(message.time))
                @if let Some(seq) = message.seq { ", with " a href={ "/games/" (game.id) "/moves/" (seq) } { "move " (seq) } }
            }
        }
    } }
}

/// What the other side has written since the reader's side last moved. Empty for anyone but a player.
pub async fn unanswered(visit: &Visit, game: &GameView, messages: &[Message]) -> Result<Markup, Error> {
    let Some(side) = &game.side else { return Ok(html! {}) };
    let since = last_moved(visit, game).await?;
    let theirs: Vec<_> =
        messages.iter().filter(|message| message.side != *side && message.time > since).collect();
    let latest = &theirs[theirs.len().saturating_sub(LATEST)..];
    Ok(html! { @if !latest.is_empty() {
        div.words {
            @for message in latest { (list(game, std::slice::from_ref(*message))) }
            a href={ "/games/" (game.id) "#conversation" } { @if theirs.len() > LATEST { "Read the rest, and reply" } @else { "Reply" } }
        }
    } })
}

/// When the reader's side last handed the move over, or the game began.
async fn last_moved(visit: &Visit, game: &GameView) -> Result<DateTime<Utc>, Error> {
    let moves = game.moves();
    let last = moves.last_hand_over();
    let first = moves.parts_with(last).first().copied().unwrap_or(Seq::START);
    let before = moves.standing().rfind(|seq| *seq < first).unwrap_or(first);
    let parts = visit.service.turns(&visit.caller, game.id, before, last).await?;
    let own = parts.iter().rfind(|part| game.side.as_ref() == Some(&part.side) && !part.superseded);
    Ok(own.map_or(game.created_at, |part| part.time))
}

pub fn card(game: &GameView, messages: &[Message]) -> Markup {
    let (older, recent) = messages.split_at(messages.len().saturating_sub(RECENT));
    html! {
        section.card #conversation {
            h2 { "Conversation" }
            @if !older.is_empty() { (folded("Earlier", list(game, older))) }
            (list(game, recent))
            p.quiet { "Both sides " @if game.has_umpire { "and the umpire " } "read this. Viewers never do." }
            @if game.side.is_some() {
                (form(format_args!("games/{}/conversation", game.id), html! {
                    label { "Write to the other side" textarea name="text" rows="3" required {} }
                    button { "Say it" }
                }))
            }
        }
    }
}
