//! The rule reference.

use chrono::NaiveTime;
use maud::{Markup, html};
use uuid::Uuid;

use super::layout::{Page, Visit};
use super::parts::{capital, folded, form};
use crate::engine::built_in_rulebook;
use crate::hexgame::model::Hours;
use crate::http::extract::Path;
use crate::rulebook::reference::{clauses, decided};
use crate::rulebook::{BookRule, Rulebook};
use crate::service::{Error, GameView, rules_in_words};

pub fn books() -> impl Iterator<Item = Rulebook> {
    Rulebook::names().filter_map(|name| built_in_rulebook("", name).ok())
}

/// What a reader must know before the rules make sense. `hours` are those of a game.
fn terms_used(book: &Rulebook, hours: Option<&Hours>) -> Markup {
    let hour = |time: NaiveTime| time.format("%H:%M").to_string();
    html! {
        dl {
            dt { "Violation" } dd { "The arbiter is sure that a rule was broken." }
            dt { "Query" } dd { "It may have been. That turns on a player's intent, or on something that the arbiter cannot see, so people decide. A query accuses nobody." }
            dt { "Note" } dd { "Something to know. It blames nobody." }
            @if book.table.is_none() { @match hours {
                Some(hours) => {
                    dt { "Night" } dd { "In this game, as far as the arbiter knows, every turn that starts from " (hour(hours.nightfall())) " until first light. Saves correct these hours." }
                    dt { "First light" } dd { "The turns that start in the hour from " (hour(hours.first_light())) "." }
                }
                None => {
                    dt { "Night" } dd { "Every turn that starts from nightfall until first light. Night turns are longer, so the saves show which they are." }
                    dt { "First light" } dd { "The turns that start in the first hour after the night." }
                }
            } }
        }
    }
}

fn title(rule: &BookRule) -> String {
    capital(&rule.id.replace('-', " "))
}

fn index_of(book: &Rulebook) -> Markup {
    let link = |rule: &BookRule| html! { a.rule href={ "#" (rule.id) } { (title(rule)) } " " };
    let is_listed = |rule: &&BookRule| {
        clauses(book).any(|(.., rules)| rules.is_ok_and(|rules| rules.iter().any(|own| own.id == rule.id)))
    };
    let others: Vec<_> = book.rules.iter().filter(|rule| !is_listed(rule)).collect();
    html! {
        nav aria-label="Index of the rules" {
            h2 { "Index" }
            @if !book.clauses.is_empty() { table.stacks {
                tr { th { "Clause" } th { "Subject" } th { "Rules" } }
                @for (clause, subject, rules) in clauses(book) {
                    tr { td { (clause) } td { (subject) } td { @match rules {
                        Ok(rules) => @for rule in rules { (link(rule)) },
                        Err(reason) => span.quiet { (capital(reason)) },
                    } } }
                }
            } }
            p { @for rule in others { (link(rule)) } }
        }
    }
}

/// How a club's book differs from the built-in one that it extends.
pub fn changes(book: &Rulebook) -> Markup {
    html! { ul.changes { @for change in book.changes() { li { (change) } } } }
}

/// An open proposal to drop a rule, for the top of a page.
pub fn drop_request(game: &GameView) -> Markup {
    let Some(request) = &game.requests.drop_rules else { return html! {} };
    let is_own = game.side.as_ref() == Some(&request.side);
    html! {
        div.notice #drop {
            p {
                (capital(&request.side)) " proposes to drop " (rules_in_words(&request.rules)) " for both sides, for the rest of the game. "
                a href={ "/games/" (game.id) "/rules#" (request.rules[0]) } { "Read it" }
            }
            p.quiet { "Findings already made stay as they are. If " (if game.side.is_some() && !is_own { "you play" } else { "the other side plays" }) " on, that declines it." }
            @if game.side.is_some() { (answer_form(game, &request.id, is_own)) }
        }
    }
}

/// It names the proposal, so that a click cannot agree to a later one.
fn answer_form(game: &GameView, proposal: &str, has_agreed: bool) -> Markup {
    let buttons = html! {
        p.actions {
            @if !has_agreed { button.primary name="agree" value=(proposal) { "Agree" } }
            button name="decline" value=(proposal) { @if has_agreed { "Withdraw" } @else { "Decline" } }
        }
    };
    form(format_args!("games/{}/rulebook", game.id), buttons)
}

pub fn reference(book: &Rulebook, hours: Option<&Hours>) -> Markup {
    html! {
        (terms_used(book, hours))
        (index_of(book))
        @for rule in &book.rules {
            section.clause id=(rule.id) {
                h3 { (title(rule)) }
                p.eyebrow { @if rule.is_common() { "In every book" } @else { "Clause " (rule.clause) } " · " (decided(rule)) }
                p { (rule.explanation) }
                @if let Some(gap) = rule.unchecked_in_a_save { p.quiet { "With a save as the turn: " (gap) } }
                ul.settings { @for (label, value) in rule.settings_in_words() { li { (label) ": " strong { (value) } } } }
            }
        }
    }
}

pub async fn index(visit: Visit) -> Page {
    let body = html! {
        h1 { "Rulebooks" }
        p.quiet { "Each restates a club's house rules as the arbiter reads them. A game may change their numbers, or use a book of its own." }
        @if visit.account.is_some() { p { a.button href="/books" { "Write your club's book" } } }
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
    visit.page(
        &book.title,
        &[],
        html! { div.narrow { h1 { (book.title) } div.card { (reference(&book, None)) } } },
    )
}

pub async fn of_game(visit: Visit, Path(id): Path<Uuid>) -> Page {
    let service = &visit.service;
    let caller = &visit.caller;
    let game = service.game(caller, id).await?;
    let book = service.game_rules(caller, id).await?;
    let texts = service.game_book(caller, id).await?;
    let hours = service.battle_hours(caller, id).await?;
    let route = format!("games/{id}/rulebook");
    let is_built_in = books().any(|own| own.source == texts.text.as_bytes());
    let draft = if is_built_in { format!("extends = [\"{}\"]\n", book.name) } else { texts.text };
    let body = html! {
        div.narrow {
            p.eyebrow { a href={ "/games/" (id) } { (game.title) } }
            h1 { (book.title) }
            (changes(&book))
            (drop_request(&game))
            @if let Some(proposal) = &texts.proposal && proposal.drops.is_empty() {
                section.card.mine {
                    h2 { "Another book is proposed" }
                    pre { (proposal.text) }
                    @if let Some(side) = &game.side { (answer_form(&game, &proposal.id, proposal.agreed.contains(side))) }
                }
            }
            div.card {
                @if game.side.is_some() && game.ending.is_none() {
                    (folded("Propose a change", form(&route, html! {
                        label { "The book, in TOML" textarea.code name="text" rows="8" { (draft) } }
                        button { "Propose" }
                    })))
                }
                (reference(&book, hours.as_ref()))
            }
        }
    };
    visit.page(&book.title, &[], body)
}
