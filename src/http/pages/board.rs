//! The map and what stands beside it. The scripts in `web/map/` bring them to life.

use maud::{Markup, html};
use serde_json::json;

use super::parts::colours;
use crate::service::GameView;

/// The canvas and its controls, for any battle.
pub fn frame(controls: Markup, hint: Markup) -> Markup {
    html! {
        div.frame {
            canvas tabindex="0" role="application" aria-label="The map. Arrow keys move from place to place, Enter picks one, and plus and minus zoom." {}
            span.light.badge hidden {}
            p.unshown.notice hidden {}
            div.zoom {
                button type="button" data-zoom="1.5" aria-label="Zoom in" { "+" }
                button type="button" data-zoom="0.667" aria-label="Zoom out" { "−" }
                button type="button" data-zoom="0" aria-label="Fit the armies" { "Fit" }
            }
        }
        (controls)
        div.spot aria-live="polite" { (hint) }
    }
}

/// In the fullest view that the reader has, or in one `side`'s.
pub fn board(game: &GameView, side: Option<&str>, controls: Markup) -> Markup {
    let hint = html! { "Pick a place to see what is there." @if game.fog && !game.terms.is_by_saves() { " Dashed counters are last known positions." } };
    html! {
        section.board id=[side.is_none().then_some("board")] aria-label="The map" data-game=(game.id) data-sides=(json!(colours(&game.sides)))
            data-view=[side] data-side=[side.or(game.side.as_deref())] data-last=(game.seq)
            data-shown=(game.shown_seq.unwrap_or(-1)) data-unshown=(why_unshown(game)) {
            (frame(controls, hint))
        }
    }
}

/// For a viewer who has gone past the last move that he may see.
pub fn why_unshown(game: &GameView) -> String {
    match game.publicity.delay_moves {
        Some(delay) if game.publicity.public => {
            let moves = if delay == 1 { "move" } else { "moves" };
            format!(
                "The players show their armies to viewers {delay} {moves} late, so this position is not shown yet."
            )
        }
        _ if game.publicity.public => {
            "The players will show their armies to viewers once the game is over.".into()
        }
        _ => "This game is private, so its armies are not shown to onlookers.".into(),
    }
}

/// Goes through the parts in `stops`, by hand or by itself.
pub fn slider(stops: &[i32], seq: i32) -> Markup {
    let stop = stops.iter().position(|stop| *stop == seq).unwrap_or(0);
    html! {
        div.slider hidden[stops.len() < 2] {
            button #play type="button" { "Play" }
            input #slider type="range" aria-label="Move" min="0" max=(stops.len().saturating_sub(1)) value=(stop) data-stops=(json!(stops));
            output #slider-at { "Move " (seq) " of " (stops.last().unwrap_or(&0)) }
        }
    }
}

pub fn order_of_battle() -> Markup {
    html! {
        section.card #order-of-battle hidden {
            h2 { "Order of battle" }
            input type="search" aria-label="Find a command or a unit" placeholder="Find a brigade or a unit";
            div.tree {}
        }
    }
}
