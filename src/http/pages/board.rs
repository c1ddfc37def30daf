//! The map and what stands beside it. The scripts in `web/map/` bring them to life.

use maud::{Markup, html};
use serde_json::json;

use super::parts::colours;
use crate::input::counted;
use crate::moves::Seq;
use crate::record::Publicity;
use crate::service::{GameView, Standing};

/// The canvas and its controls, for any battle.
pub fn frame(controls: Markup, hint: Markup) -> Markup {
    html! {
        div.frame {
            canvas tabindex="0" role="application" aria-label="The map. Arrow keys move from place to place, and further with Shift. Enter picks one, and plus and minus zoom." {}
            span.light.badge hidden {}
            p.gesture.badge hidden {}
            div.zoom {
                button type="button" data-zoom="1.5" aria-label="Zoom in" { "+" }
                button type="button" data-zoom="0.667" aria-label="Zoom out" { "−" }
                button type="button" data-zoom="0" aria-label="Fit the armies" { "Fit" }
                button type="button" data-zoom="move" aria-label="Move: go to where this move happened" hidden { "Move" }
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
            data-view=[side] data-side=[side.or(game.side.as_deref())]
            data-shown=(game.shown_seq.unwrap_or(Seq::START.previous())) {
            @if is_behind(game) { p.delay { (why_unshown(game)) } }
            (frame(controls, hint))
        }
    }
}

/// Whether the reader is shown less than the game has come to.
fn is_behind(game: &GameView) -> bool {
    let is_onlooker = matches!(game.role, Standing::Organiser | Standing::Viewer);
    is_onlooker && game.shown_seq < Some(game.moves().last_standing())
}

/// For a viewer who may not see the present position.
pub fn why_unshown(game: &GameView) -> String {
    match game.publicity.delay_moves {
        Some(delay) if game.publicity.public => {
            let late = counted(delay, "move", "moves");
            let so_far = match game.shown_seq {
                None => "so the armies are not shown yet".into(),
                Some(Seq::START) => "so only the deployment is shown so far".into(),
                Some(seq) => format!("so it is shown as far as move {seq} of {}", game.seq),
            };
            format!("Viewers see this game {late} late, {so_far}.")
        }
        _ if game.publicity.public => {
            "The players will show their armies to viewers once the game is over.".into()
        }
        _ => "This game is private, so its armies are not shown to onlookers.".into(),
    }
}

/// In place of the report on a move that a viewer may not see.
pub fn why_move_is_unshown(game: &GameView) -> String {
    let Publicity { public, delay_moves, findings } = game.publicity;
    let what = if findings { "What happened in it and its findings" } else { "What happened in it" };
    match delay_moves {
        _ if !public => "This game is private, so its moves are not shown to onlookers.".into(),
        Some(_) => format!(
            "This move is not shown yet, because viewers see the game late. {what} will be shown as play goes on."
        ),
        None => format!("This move is not shown yet. {what} will be shown once the game is over."),
    }
}

/// The slider of a game's page. It ends at the last move that the reader may see.
pub fn game_slider(game: &GameView, seq: Seq) -> Markup {
    let mut stops = game.moves().stops();
    stops.retain(|stop| Some(*stop) <= game.shown_seq);
    slider(&stops, seq.min(stops.last().copied().unwrap_or(Seq::START)))
}

/// Goes through the parts in `stops`, by hand or by itself.
pub fn slider(stops: &[Seq], seq: Seq) -> Markup {
    let stop = stops.iter().position(|stop| *stop == seq).unwrap_or(0);
    html! {
        div.slider hidden[stops.len() < 2] {
            button #play type="button" { "Play" }
            input #slider type="range" aria-label="Move" min="0" max=(stops.len().saturating_sub(1)) value=(stop) data-stops=(json!(stops));
            output #slider-at { "Move " (seq) " of " (stops.last().unwrap_or(&Seq::START)) }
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
