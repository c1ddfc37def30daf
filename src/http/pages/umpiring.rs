//! The part of a game's page for undoing a move.

use maud::{Markup, html};

use super::parts::{field, folded, form};
use crate::moves::Seq;
use crate::record::Undoer;
use crate::service::GameView;

/// `first` is the move's first part.
pub fn undo_from(game: &GameView, first: Seq) -> Markup {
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

fn undo_form(game: &GameView, seq: Seq, fields: Markup) -> Markup {
    form(
        format_args!("games/{}/undo", game.id),
        html! { input type="hidden" name="seq" data-json value=(seq); (fields) },
    )
}
