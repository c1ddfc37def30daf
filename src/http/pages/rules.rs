//! The rule reference.

use chrono::NaiveTime;
use maud::{Markup, html};

use super::layout::{Page, Visit};
use super::parts::{capital, folded, form};
use crate::engine::{built_in_rulebook, with_every_rule_on};
use crate::hexgame::model::Hours;
use crate::http::extract::Path;
use crate::rulebook::reference::{Clause, clauses, decided};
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

fn index_of(book: &Rulebook) -> Markup {
    let link = |rule: &BookRule| html! { a.rule href={ "#" (rule.id) } { (rule.title()) } " " };
    let is_listed = |rule: &&BookRule| {
        clauses(book).any(|clause| clause.rules.is_ok_and(|rules| rules.iter().any(|own| own.id == rule.id)))
    };
    let (common, own): (Vec<_>, Vec<_>) =
        book.rules.iter().filter(|rule| !is_listed(rule)).partition(|rule| rule.is_common());
    html! {
        nav.rule-index aria-label="Index of the rules" {
            h2 { "Index" }
            p { @for rule in own { (link(rule)) } }
            @if !book.clauses.is_empty() { table.stacks {
                tr { th { "Clause" } th { "Subject" } th { "Rules" } }
                @for Clause { number: clause, subject, rules } in clauses(book) {
                    tr { td { (clause) } td { (subject) } td { @match rules {
                        Ok(rules) => @for rule in rules { (link(rule)) },
                        Err(reason) => span.quiet { (capital(reason)) },
                    } } }
                }
            } }
            @if !common.is_empty() { p { "In every book: " @for rule in common { (link(rule)) } } }
        }
    }
}

/// How a club's book differs from the built-in one that it extends.
pub fn changes(book: &Rulebook) -> Markup {
    let changes = book.changes();
    html! {
        @if let Some(base) = book.base_title() && !Rulebook::is_built_in(&book.name) {
            p.quiet { "It has the rules of “" (base) "”" (if changes.is_empty() { "." } else { ", with these changes:" }) }
        }
        ul.changes { @for change in changes { li { (change) } } }
    }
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
pub fn answer_form(game: &GameView, proposal: &str, has_agreed: bool) -> Markup {
    let buttons = html! {
        p.actions {
            @if !has_agreed { button.primary name="agree" value=(proposal) { "Agree" } }
            button name="decline" value=(proposal) { @if has_agreed { "Withdraw" } @else { "Decline" } }
        }
    };
    form(format_args!("games/{}/rulebook", game.id), buttons)
}

pub fn reference(book: &Rulebook, hours: Option<&Hours>) -> Markup {
    let (own, others): (Vec<_>, Vec<_>) = book.rules.iter().partition(|rule| rule.from.is_none());
    let (common, borrowed): (Vec<_>, Vec<_>) = others.into_iter().partition(|rule| rule.is_common());
    html! {
        (terms_used(book, hours))
        (index_of(book))
        @for rule in own.into_iter().chain(borrowed).chain(common) { (one_rule(rule, decided(rule))) }
    }
}

/// `standing` is how it is decided, or that it is off.
fn one_rule(rule: &BookRule, standing: &str) -> Markup {
    let source = match rule.clause.as_str() {
        _ if rule.is_common() => "In every book".into(),
        "house" => "The club's own".into(),
        clause => format!("Clause {clause}"),
    };
    html! { section.clause id=(rule.id) {
        h3 { (rule.title()) }
        p.eyebrow { (source) " · " (standing) }
        p { (rule.explanation) }
        @if let Some(check) = &rule.checked_as { (folded("Exactly what is checked", html! { p.quiet { (check) } })) }
        @if let Some(gap) = rule.unchecked_in_a_save() { p.quiet { "With a save as the turn: " (gap) } }
        ul.settings { @for (label, value) in rule.settings_in_words() { li { (label) ": " strong { (value) } } } }
    } }
}

pub async fn index(visit: Visit) -> Page {
    let kept = match visit.account {
        Some(_) => visit.service.kept_books(&visit.caller).await?,
        None => Vec::new(),
    };
    let (for_tables, for_hexes): (Vec<_>, Vec<_>) = books().partition(|book| book.table.is_some());
    let cards = |books: &[Rulebook]| {
        html! { div.cards { @for book in books {
            article.card {
                h3 { a href={ "/rules/" (book.name) } { (book.title) } }
                p { (book.about) }
                p.quiet { (book.rules.iter().filter(|rule| !rule.is_common()).count()) " rules. Its short name is " code { (book.name) } }
            }
        } } }
    };
    let body = html! {
        h1 { "Rulebooks" }
        p.quiet { "A book holds the house rules that the arbiter checks. A game may switch them off, change their numbers, or use a book of its own." }
        @if visit.account.is_some() { p { a.button href="/books" { "Write your club's book" } } }
        @if !kept.is_empty() {
            h2 { "Your club's books" }
            div.cards { @for book in &kept { article.card {
                h3 { a href={ "/rules/" (book.id) } { (book.name) } }
                p { "By " (book.owner) ". " (if book.shared { "It is shared with the club." } else { "It is not shared with the club." }) }
            } } }
        }
        h2 { "For computer games on a hex map" }
        (cards(&for_hexes))
        h2 { "For miniatures on a table" }
        (cards(&for_tables))
    };
    visit.page("Rulebooks", &[], body)
}

/// `name` is a built-in book's, or the id of an uploaded one.
pub async fn of_book(visit: Visit, Path(name): Path<String>) -> Page {
    let book = visit.service.book_named(&name).await?;
    let is_built_in = Rulebook::is_built_in(&name);
    let mut off =
        if is_built_in { with_every_rule_on(&book).map_err(Error::from)?.rules } else { Vec::new() };
    off.retain(|rule| book.rule(&rule.id).is_none());
    let body = html! { div.narrow {
        h1 { (book.title) }
        p { (book.about) }
        (changes(&book))
        @if !is_built_in { p.actions {
            @if visit.account.is_some() { a href={ "/books?book=" (name) } { "Open it in the editor" } }
            a href={ "/api/v1/rulebooks/" (name) } { "Download it" }
        } }
        div.card {
            (reference(&book, None))
            @if !off.is_empty() { h2 { "Rules that a game may switch on" } }
            @for rule in &off { (one_rule(rule, "off, unless it is ticked")) }
        }
    } };
    visit.page(&book.title, &[], body)
}
