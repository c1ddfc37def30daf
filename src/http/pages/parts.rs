//! Small pieces that several pages share.

use chrono::{DateTime, Utc};
use maud::{Markup, html};

pub use crate::input::capital;
use crate::moves::Seq;
use crate::record::Publicity;
use crate::ruling::ToPlay;
use crate::service::{GameView, TurnView};

/// `site.js` adds the reader's own zone.
pub fn instant(time: DateTime<Utc>) -> Markup {
    html! { time datetime=(time.to_rfc3339_opts(chrono::SecondsFormat::Secs, true)) { (time.format("%-d %b %Y, %H:%M UTC")) } }
}

/// The names of a side's players, as a list in words.
pub fn players(game: &GameView, side: &str) -> String {
    let seats = game.seats.iter().filter(|seat| seat.side.as_deref() == Some(side));
    crate::input::listed(seats.map(|seat| &seat.name))
}

pub fn is_my_move(game: &GameView) -> bool {
    game.to_play.as_ref().is_some_and(|next| Some(&next.side) == game.side.as_ref())
}

/// Whether a game on a table ends with the move in hand.
pub fn is_last_move(game: &GameView) -> bool {
    let is_last =
        |next: &ToPlay| next.last_turn.is_some() && next.turn == next.last_turn && next.side == game.sides[1];
    game.to_play.as_ref().is_some_and(is_last)
}

/// The side that is drawn in blue, and the other.
pub fn colours(sides: &[String]) -> Vec<String> {
    let mut sides = sides.to_vec();
    sides.sort_by_key(|side| !side.eq_ignore_ascii_case("french"));
    sides
}

pub fn opponents(game: &GameView) -> Markup {
    html! {
        p.sides {
            @for (index, side) in game.sides.iter().enumerate() {
                @if index > 0 { span.quiet { " against " } }
                span.side.second[*side != colours(&game.sides)[0]] { (players(game, side)) " (" (capital(side)) ")" }
            }
        }
    }
}

/// Who holds the game, and since when.
pub fn standing(game: &GameView) -> Markup {
    html! {
        p.standing {
            @if let Some(next) = &game.to_play {
                @if is_my_move(game) { span.badge.mine { "Your move" } } @else { span.badge { "With " (players(game, &next.side)) } }
                " since " (instant(game.moved_at)) ". " (capital(&next.to_string())) "."
                @if let Some(clock) = &game.clock {
                    @if let Some(why) = clock.stopped { " " span.badge { "Clock stopped" } " for " (why) "." }
                    @if clock.is_late { " " span.badge.late { "Late" } }
                    @if let Some(due) = clock.due { (if due < Utc::now() { " It was due by " } else { " Due by " }) (instant(due)) "." }
                }
            }
            @if let Some(ending) = &game.ending { span.badge { "Over" } " " (capital(&ending.to_string())) "." }
            @if let Some(result) = &game.result { " The result is " (result) "." }
        }
    }
}

/// For the top of each of a game's pages.
pub fn game_heading(game: &GameView) -> Markup {
    html! {
        header.heading.of-game {
            h1 { a href={ "/games/" (game.id) } { (game.title) } }
            (opponents(game))
            (standing(game))
            @if game.seq > Seq::START && game.rulebook.is_some() { p.story { a href={ "/games/" (game.id) "/story" } { "The story of the battle" } } }
        }
    }
}

/// A part's note, and the files that the reader may have.
pub fn note_and_files(game: &GameView, turn: &TurnView) -> Markup {
    html! {
        @if let Some(note) = &turn.note { blockquote { p { (note) } footer { (turn.player) } } }
        @if !turn.files.is_empty() {
            p.actions { @for file in &turn.files {
                a.download download href=(file_path(game, turn, &file.save_as)) {
                    @if turn.superseded { "The undone file " } @else { "Download " }
                    (if file.role.is_forwarded() { &file.save_as } else { &file.name })
                    (early_part(game, turn))
                }
            } }
        }
    }
}

pub fn file_path(game: &GameView, turn: &TurnView, name: &str) -> String {
    format!("/api/v1/games/{}/turns/{}/files/{name}", game.id, turn.seq)
}

/// Tells a file of a move's earlier part from the one that ends the move.
pub fn early_part(game: &GameView, turn: &TurnView) -> Markup {
    html! { @if game.kept.contains(&turn.seq) { " (an early part, " (turn.seq) ")" } }
}

/// A form that `site.js` sends to the API as JSON. `route` follows `/api/v1/`.
///
/// Every form that a script sends has the method `dialog`, so that a click before the script has loaded goes nowhere.
pub fn form(route: impl std::fmt::Display, fields: Markup) -> Markup {
    html! { form method="dialog" data-post={ "/api/v1/" (route) } { (fields) output {} } }
}

/// The same, folded away under a heading.
pub fn folded(summary: &str, content: Markup) -> Markup {
    html! { details { summary { (summary) } (content) } }
}

pub fn field(label: &str, name: &str, kind: &str, value: impl maud::Render, is_required: bool) -> Markup {
    let is_number = kind == "number";
    html! { label { (label) input name=(name) type=(kind) value=(value) required[is_required] min=[is_number.then_some(0)]; } }
}

pub fn tick(label: &str, name: &str, is_on: bool) -> Markup {
    html! { label.tick { input type="checkbox" name=(name) checked[is_on]; span { (label) } } }
}

/// `prefix` is the path of the fields in the request.
pub fn publicity_fields(prefix: &str, now: Publicity) -> Markup {
    let delay = now.delay_moves.map(|moves| moves.to_string()).unwrap_or_default();
    html! {
        (tick("Public: anyone sees its progress, and both armies once it is over", &format!("{prefix}public"), now.public))
        (field("Show both armies while it runs, this many moves late (players can look too)", &format!("{prefix}delay_moves"), "number", delay, false))
        (tick("Publish the findings as well", &format!("{prefix}findings"), now.findings))
    }
}

/// A form that sends one file as the body, or several as parts.
pub fn upload(route: impl std::fmt::Display, label: &str, button: &str, is_multipart: bool) -> Markup {
    form(
        route,
        html! { label { (label) input type="file" required multiple[is_multipart]; } button { (button) } },
    )
}

/// Where the browser can read a folder, `web/lib/battle-files.js` shows this under the drop zone for a battle.
pub fn battle_folder() -> Markup {
    html! {
        div #battle-folder hidden {
            p { button type="button" { "Find it in my game's folder" } " " span.quiet { "The files that it needs are then found for you." } }
            label hidden { "Its saves and scenarios" select {} }
            output {}
        }
    }
}
