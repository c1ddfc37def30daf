//! A game's clock, and each side's time line by line.

use chrono::TimeDelta;
use maud::{Markup, html};
use uuid::Uuid;

use super::layout::{Page, Visit};
use super::parts::{capital, field, folded, form, game_heading, instant, is_my_move};
use crate::hexgame::model::PlayedBy;
use crate::http::extract::Path;
use crate::moves::Seq;
use crate::record::timing::{Stoppage, length};
use crate::service::{ClockView, GameView, Standing};

pub fn card(game: &GameView) -> Markup {
    html! {
        section.card #clock {
            h2 { "Time" }
            p { @match game.terms.clock { Some(terms) => (capital(&terms.to_string())), None => "There is no limit" } ". " }
            @if let Some(clock) = &game.clock { (allowances(clock)) }
            p { a href={ "/games/" (game.id) "/time" } { "Each side's time, line by line" } }
            @if let Some(clock) = &game.clock && (game.directs || game.role == Standing::Player) { (controls(game, clock)) }
        }
    }
}

/// The absences that have not ended, and the extension of the move in hand.
fn allowances(clock: &ClockView) -> Markup {
    html! { ul.rows {
        @if clock.extension_hours > 0 {
            li { (capital(&clock.side)) " has been allowed " (length(TimeDelta::hours(clock.extension_hours.into()))) " more for this move." }
        }
        @for absence in &clock.absences {
            li { span { (capital(&absence.side)) " is away from " (instant(absence.from)) " until " (instant(absence.until)) "." } }
        }
    } }
}

fn controls(game: &GameView, clock: &ClockView) -> Markup {
    let has_declared_absence = clock.absences.iter().any(|absence| game.side.as_ref() == Some(&absence.side));
    let act = |verb: &str, label: &str, fields: Markup| {
        form(
            format_args!("games/{}/clock", game.id),
            html! { (fields) p { button name="do" value=(verb) { (label) } } },
        )
    };
    let note = || field("A word to the other side", "note", "text", "", false);
    let is_held = matches!(clock.stopped, Some(Stoppage::Pause | Stoppage::CannotOpen));
    let is_away = is_my_move(game) && clock.stopped == Some(Stoppage::Absence);
    let has_limit = game.terms.clock.is_some();
    let passes_files = game.terms.played_by != Some(PlayedBy::Orders);
    html! {
        @if has_limit && !is_held && clock.wants_pause.is_none() {
            (folded("Pause the game", act("pause", if game.side.is_some() { "Ask for a pause" } else { "Pause" }, note())))
        }
        @if is_my_move(game) && !is_held && game.seq > Seq::START && passes_files { (folded("This file will not open", act("cannot_open", "Stop my clock and tell them", note()))) }
        @if has_limit && !is_my_move(game) { (folded("Allow more time", act("extend", "Allow it", field("Days", "days", "number", 2, true)))) }
        @if has_limit && game.side.is_some() {
            (folded("I shall be away", html! {
                (act("absence", "Declare it", html! { div.row { label { "From (empty: now) " span.quiet.zone {} input name="from" type="datetime-local"; } (field("Days", "days", "number", 7, true)) } }))
                @if is_away { (act("back", "I am back early", html! {})) }
                @else if has_declared_absence { (act("back", "Cancel any absence I have declared", html! {})) }
            }))
        }
    }
}

pub async fn sheet(visit: Visit, Path(id): Path<Uuid>) -> Page {
    let game = visit.service.game(&visit.caller, id).await?;
    let sheet = visit.service.time_sheet(&visit.caller, id).await?;
    let body = html! {
        (game_heading(&game))
        @if let Some(clock) = &sheet.clock { (allowances(clock)) }
        @for side in &game.sides {
            section.card {
                h2 { (capital(side)) ": " (length(TimeDelta::seconds(sheet.seconds_used[side]))) " used" }
                @if game.terms.clock.is_some() { p.quiet { (length(TimeDelta::hours(sheet.absence_hours_left[side]))) " of absence left." } }
                div.scroll { table.stacks {
                    tr { th { "Move" } th { "From" } th { "Until" } th { "Time" } th { "Counts" } }
                    @for line in sheet.lines.iter().filter(|line| line.side == *side) {
                        tr {
                            td.lead data-label="Move" { (line.seq) }
                            td data-label="From" { (instant(line.from)) }
                            td data-label="Until" { (instant(line.until)) }
                            td data-label="Time" { (length(line.until - line.from)) }
                            td data-label="Counts" { @match line.stopped { Some(why) => { "No: " (why) }, None => "Yes" } }
                        }
                    }
                } }
            }
        }
    };
    visit.page(&format!("Time: {}", game.title), &[], body)
}
