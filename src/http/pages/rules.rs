//! The rule reference.

use maud::{Markup, html};
use uuid::Uuid;

use super::layout::{Page, Visit};
use super::parts::{folded, form};
use crate::engine::built_in_rulebook;
use crate::http::extract::Path;
use crate::rulebook::Rulebook;
use crate::rulebook::reference::{clauses, decided, settings};
use crate::service::Error;

pub fn books() -> impl Iterator<Item = Rulebook> {
    Rulebook::names().filter_map(|name| built_in_rulebook("", name).ok())
}

pub fn reference(book: &Rulebook) -> Markup {
    html! {
        @if !book.clauses.is_empty() {
            (folded("Clause by clause", html! { div.scroll { table {
                tr { th { "Clause" } th { "Subject" } th { "Rules" } }
                @for (clause, subject, rules) in clauses(book) {
                    tr { td { (clause) } td { (subject) } td { @match rules {
                        Ok(rules) => @for rule in rules { a.rule href={ "#" (rule.id) } { (rule.id) } " " },
                        Err(reason) => span.quiet { (reason) },
                    } } }
                }
            } } }))
        }
        @for rule in &book.rules {
            section.clause id=(rule.id) {
                h3 { (super::parts::capital(&rule.id.replace('-', " "))) }
                p.eyebrow { @if rule.is_common() { "In every book" } @else { "Clause " (rule.clause) } " · " (decided(rule)) }
                p { (rule.explanation) }
                @if let Some(gap) = rule.unchecked_in_a_save { p.quiet { "With a save as the turn: " (gap) } }
                p { @for setting in settings(rule) { code { (setting) } " " } }
            }
        }
    }
}

pub async fn index(visit: Visit) -> Page {
    let body = html! {
        h1 { "Rulebooks" }
        p.quiet { "Each restates a club's house rules as the arbiter reads them. A game may change their numbers, or use a book of its own." }
        div.cards { @for book in books() {
            article.card {
                h3 { a href={ "/rules/" (book.name) } { (book.title) } }
                p { code { (book.name) } " " (book.rules.iter().filter(|rule| !rule.is_common()).count()) " rules" }
            }
        } }
    };
    visit.page("Rulebooks", &[], body)
}

pub async fn built_in(visit: Visit, Path(name): Path<String>) -> Page {
    let book =
        built_in_rulebook("", &name).map_err(|_| Error::NotFound("There is no such rulebook.".into()))?;
    visit.page(&book.title, &[], html! { div.narrow { h1 { (book.title) } div.card { (reference(&book)) } } })
}

pub async fn of_game(visit: Visit, Path(id): Path<Uuid>) -> Page {
    let service = &visit.service;
    let caller = &visit.caller;
    let game = service.game(caller, id).await?;
    let book = service.game_rules(caller, id).await?;
    let texts = service.game_book(caller, id).await?;
    let route = format!("games/{id}/rulebook");
    let is_built_in = books().any(|own| own.source == texts.text.as_bytes());
    let draft = if is_built_in { format!("extends = [\"{}\"]\n", book.name) } else { texts.text };
    let body = html! {
        div.narrow {
            p.eyebrow { a href={ "/games/" (id) } { (game.title) } }
            h1 { (book.title) }
            @if let Some(proposal) = &texts.proposal {
                section.card.mine {
                    h2 { "Another book is proposed" }
                    pre { (proposal.text) }
                    @if game.side.as_ref().is_some_and(|side| !proposal.agreed.contains(side)) {
                        (form(&route, html! { button.primary name="agree" value=(proposal.id) { "Agree" } }))
                    }
                }
            }
            div.card {
                @if game.side.is_some() && game.ending.is_none() {
                    (folded("Propose a change", form(&route, html! {
                        label { "The book, in TOML" textarea.code name="text" rows="8" { (draft) } }
                        button { "Propose" }
                    })))
                }
                (reference(&book))
            }
        }
    };
    visit.page(&book.title, &[], body)
}
