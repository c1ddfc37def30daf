//! The page on which a club writes its book. `web/pages/books.js` checks it, tries it and keeps it.

use maud::{Markup, PreEscaped, html};
use serde::Deserialize;
use uuid::Uuid;

use super::layout::{Page, Visit};
use super::parts::{field, folded, form, instant};
use crate::http::extract::Query;
use crate::service::{GameView, Standing};

const FIRST_DRAFT: &str = r#"title = "Our rules"
extends = ["battleground"]

# A rule of the built-in book, with a penalty.
[rules.night-combat]
penalty = 25

# A rule of our own.
[rules.no-line-in-village]
when = "unit.formation == 'line' && unit.hex.terrain == 'village'"
message = "{unit} stands in line in the village at {unit.hex}."
"#;

#[derive(Deserialize)]
pub struct Opening {
    /// An uploaded book to start from.
    book: Option<Uuid>,
    /// The game to try it on.
    game: Option<Uuid>,
}

/// Our own docs, which hold no user's text.
fn manual(markdown: &str) -> Markup {
    let mut page = String::new();
    let body = markdown.split_once("\n## ").map_or(markdown.into(), |(_, rest)| format!("## {rest}"));
    let is_link = |event: &pulldown_cmark::Event| {
        use pulldown_cmark::{Event, Tag, TagEnd};
        matches!(event, Event::Start(Tag::Link { .. }) | Event::End(TagEnd::Link))
    };
    let events = pulldown_cmark::Parser::new_ext(&body, pulldown_cmark::Options::ENABLE_TABLES);
    pulldown_cmark::html::push_html(&mut page, events.filter(|event| !is_link(event)));
    html! { div.scroll.manual { (PreEscaped(page)) } }
}

fn trial(games: &[GameView], chosen: Option<Uuid>) -> Markup {
    html! { section.card {
        h2 { "Try it on a game" }
        @if games.is_empty() { p.quiet { "Once you have finished or umpired a judged game, you can see here what this book would have flagged in it." } }
        @else { form #trial method="post" {
            label { "A game that you have finished, or umpire" select name="game" {
                @for game in games { option value=(game.id) selected[chosen == Some(game.id)] { (game.title) } }
            } }
            button { "Show what it would have flagged" }
            output {}
        } }
    } }
}

pub async fn editor(visit: Visit, Query(opening): Query<Opening>) -> Page {
    let mut kept = visit.service.kept_books(&visit.caller).await?;
    kept.retain(|book| book.is_mine);
    let text = match opening.book {
        Some(id) => visit.service.uploaded_book(id).await?,
        None => FIRST_DRAFT.into(),
    };
    let name = kept.iter().find(|book| Some(book.id) == opening.book).map_or("", |book| &book.name);
    let mut games = visit.service.games(&visit.caller).await?;
    if let Some(id) = opening.game.filter(|id| games.iter().all(|game| game.id != *id)) {
        games.push(visit.service.game(&visit.caller, id).await?);
    }
    let has_record =
        |game: &GameView| game.role == Standing::Umpire || game.side.is_some() && game.ending.is_some();
    games.retain(|game| game.rulebook.is_some() && game.seq > 0 && has_record(game));
    let body = html! {
        h1 { "Write your club's book" }
        div.writing {
            div {
                section.card { form #book method="post" {
                    label { "The book" textarea.code #text rows="22" spellcheck="false" autocapitalize="off" { (text) } }
                    div #faults role="status" {}
                    (field("Keep it under this name", "name", "text", name, true))
                    p.actions { button.primary { "Keep it" } span.quiet { "Games that have started keep the text that they have." } }
                    output {}
                } }
                (trial(&games, opening.game))
                @if !kept.is_empty() { section.card {
                    h2 { "My books" }
                    p.quiet { "To share one with your club, pass on its link." }
                    ul.rows { @for book in &kept { li {
                        span { a href={ "/books?book=" (book.id) } { (book.name) } " " small.quiet { (instant(book.kept_at)) } }
                        a href={ "/api/v1/rulebooks/" (book.id) } { "Download" }
                        (form(format_args!("rulebooks/{}/removal", book.id), html! { button.link data-confirm={ "Take " (book.name) " off your list?" } { "Remove" } }))
                    } } }
                } }
            }
            section.card #vocabulary {
                h2 { "The vocabulary" }
                (folded("How to write a rule", manual(include_str!("../../../docs/rulebooks.md"))))
                label { "Find a name" input #find type="search"; }
                div #names { (manual(&crate::hexgame::rules::vocabulary())) }
            }
        }
    };
    visit.page("Write your club's book", &["books"], body)
}
