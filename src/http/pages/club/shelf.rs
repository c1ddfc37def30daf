//! The shelf of battles. `web/pages/shelf.js` fills it, and narrows the list.

use maud::{Markup, html};
use serde::Deserialize;
use uuid::Uuid;

use super::{is_organiser, menu};
use crate::http::extract::Query;
use crate::http::pages::layout::{Page, Visit};
use crate::http::pages::parts::{folded, form};
use crate::input::{Extension, capital, listed};
use crate::service::{EXAMPLE_BATTLE, Shelf, meaning_in_words};
use crate::store::shelf::{BattleSummary, ShelvedBattle};

#[derive(Deserialize)]
pub struct ShelfQuery {
    /// The member whom the reader has set out to challenge.
    opponent: Option<Uuid>,
}

pub async fn page(visit: Visit, Query(query): Query<ShelfQuery>) -> Page {
    let shelf = visit.service.shelf(&visit.caller).await?;
    let opponent = query.opponent.map(|id| format!("&opponent={id}")).unwrap_or_default();
    let body = html! {
        (menu("/shelf"))
        h1 { "Shelf of battles" }
        @if is_organiser(&visit) { (filling(&shelf)) (faults(&shelf)) }
        @if shelf.battles.is_empty() {
            p { "The shelf is empty. An organiser fills it from his copy of the game. Meanwhile you can " a href="/new" { "start a game from your own files" } "." }
        } @else {
            p { "Pick a battle to post a challenge. Both players need the game that it came with." }
            (filters())
        }
        @for battles in shelf.battles.chunk_by(|first, second| first.collection == second.collection) {
            h2 { (battles[0].collection) }
            div.cards.battles { @for battle in battles {
                @let summary = &battle.summary;
                article.card.shelved data-turns=(summary.turns) data-units=(summary.units[0] + summary.units[1]) data-night=(summary.night_turns > 0) {
                    (picture(battle))
                    h3 { a href={ "/challenges/new?battle=" (battle.id) (opponent) } { (summary.title) } }
                    (facts(battle))
                }
            } }
        }
        (flags(&shelf, is_organiser(&visit)))
    };
    visit.page("Shelf of battles", &["shelf"], body)
}

pub fn picture(battle: &ShelvedBattle) -> Markup {
    // Browsers keep the picture, so its address changes when a missing map arrives.
    let version = battle.summary.lacks.len();
    html! { img.overview loading="lazy" alt={ "The field of " (battle.summary.title) } src={ "/api/v1/shelf/battles/" (battle.id) "/picture.png?v=" (version) }; }
}

fn lacks(summary: &BattleSummary, kind: Extension) -> Option<&String> {
    summary.lacks.iter().find(|name| Extension::of(name) == kind)
}

/// Its size, its length and whether it has a night.
pub fn facts(battle: &ShelvedBattle) -> Markup {
    let summary = &battle.summary;
    let armies =
        summary.sides.iter().zip(summary.units).map(|(side, units)| format!("{units} {}", capital(side)));
    let is_guess = lacks(summary, Extension::Parameters).is_some();
    html! {
        p {
            (summary.turns) " turns from " (summary.start.format("%H:%M, %-d %B %Y")) ". "
            @match (summary.night_turns, is_guess) {
                (0, false) => span.badge { "No night" },
                (0, true) => span.badge { "Probably no night" },
                (turns, _) => span.badge.night { @if is_guess { "About " } (turns) (if turns == 1 { " night turn" } else { " night turns" }) },
            }
        }
        p { (listed(armies)) " units, on " (summary.width) " by " (summary.height) " hexes." }
        p.quiet { (battle.file) }
        @if let Some(map) = lacks(summary, Extension::Map) {
            p.notice { (map) " is not on the shelf, so the map is blank. Reports would show units that your game hides." }
        }
    }
}

/// Each choice's value is the least and the most of what it is named for.
fn filters() -> Markup {
    let choices = |label: &str, name: &str, options: &[(&str, &str)]| {
        html! { label { (label) select name=(name) {
            option value="" { "Any" }
            @for (value, text) in options { option value=(value) { (text) } }
        } } }
    };
    html! {
        search #filters .row {
            label { "Name or date" input type="search" name="words"; }
            (choices("Length", "turns", &[("0 16", "Up to 16 turns"), ("17 48", "17 to 48 turns"), ("49 Infinity", "Longer")]))
            (choices("Size", "units", &[("0 150", "Up to 150 units"), ("151 400", "151 to 400 units"), ("401 Infinity", "Larger")]))
            (choices("Night", "night", &[("true", "With a night"), ("false", "With none")]))
        }
        p #shown .quiet role="status" {}
    }
}

fn filling(shelf: &Shelf) -> Markup {
    let example = EXAMPLE_BATTLE.map(|file| file.name).join(" ");
    html! { details #fill .card open[shelf.battles.is_empty() || shelf.unread > 0] data-unread=(shelf.unread) {
        summary { "Add battles, or take some off" }
        label { "The game's title. Each title's files are kept apart"
            input #collection list="collections" maxlength="200" value=(shelf.collections.first().map_or("Napoleonic Battles", String::as_str));
            datalist #collections { @for name in &shelf.collections { option value=(name) {} } }
        }
        label.drop #shelf-files {
            strong { "Drop its Scenarios, OOBs, Maps and Data folders here" }
            span { "or the game's whole folder. Only .scn, .oob, .map and .pdt files are sent. Loose files, zips and a game's flags file will do too" }
            input type="file" multiple;
        }
        label { "Or choose the game's folder" input #shelf-folder type="file" webkitdirectory; }
        p { button.link #add-example type="button" data-files=(example) { "Add the example battle" } }
        div #progress hidden { label { span {} progress {} } }
        output {}
        p.quiet { "The files are the publisher's, so only members are shown the shelf." }
        @for name in &shelf.collections {
            (form("shelf/removal", html! {
                button.link name="collection" value=(name) data-confirm="Take all of its battles off the shelf, with their challenges? Games that have begun go on." { "Take all of " (name) " off the shelf" }
            }))
        }
    } }
}

pub fn removal(battle: Uuid) -> Markup {
    html! { form method="dialog" data-post="/api/v1/shelf/removal" data-next="/shelf" {
        button.link name="battle" value=(battle) data-confirm="Take it off the shelf, with its challenges?" { "Take it off the shelf" }
        output {}
    } }
}

fn faults(shelf: &Shelf) -> Markup {
    html! { @if !shelf.faulty.is_empty() {
        section #faulty .card {
            h2 { "Scenarios that could not be read" }
            p.quiet { "Members are not offered these. Add a file that is missing, or a mended one, and they are read again." }
            ul.rows { @for battle in &shelf.faulty { li { span.wrapped { (battle.fault) } (removal(battle.id)) } } }
        }
    } }
}

fn flags(shelf: &Shelf, is_organiser: bool) -> Markup {
    let list = html! { ul.rows { @for flag in &shelf.flags { li {
        span { "In " (flag.collection) ", a unit with flag " (flag.bit) " is " (meaning_in_words(flag.means)) "." }
        @if is_organiser {
            (form("shelf/removal", html! {
                input type="hidden" name="flag" data-json value=(flag.bit);
                button.link name="collection" value=(flag.collection) { "Forget it" }
            }))
        }
    } } } };
    html! { @if !shelf.flags.is_empty() { (folded("Flags that members have agreed, which each new game starts with", list)) } }
}
