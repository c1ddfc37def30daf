//! What the two sides have written to each other, on the game's page.

use maud::{Markup, html};

use super::parts::{folded, form, instant};
use crate::service::{GameView, Message};

/// Older messages start folded.
const RECENT: usize = 6;

pub fn card(game: &GameView, messages: &[Message]) -> Markup {
    let list = |messages: &[Message]| {
        html! { @for message in messages {
            blockquote {
                p { (message.text) }
                footer {
                    (message.player) ", " (instant(message.time))
                    @if let Some(seq) = message.seq { ", with " a href={ "/games/" (game.id) "/moves/" (seq) } { "move " (seq) } }
                }
            }
        } }
    };
    let (older, recent) = messages.split_at(messages.len().saturating_sub(RECENT));
    html! {
        section.card #conversation {
            h2 { "Conversation" }
            @if !older.is_empty() { (folded("Earlier", list(older))) }
            (list(recent))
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
