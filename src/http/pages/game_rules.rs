//! The rules of one game, and proposals to change them.

use maud::{Markup, html};
use uuid::Uuid;

use super::book_chooser::book_options;
use super::layout::{Page, Visit};
use super::parts::{capital, folded, form};
use super::rules::{answer_form, books, changes, drop_request, reference};
use crate::http::extract::Path;
use crate::rulebook::Rulebook;
use crate::service::{Error, GameView, ProposalView, Standing};
use crate::store::rulebooks::KeptBook;

/// The text from which to write a change to a game's book. A built-in book is extended, and not copied.
pub fn draft_of(text: String) -> String {
    match books().find(|book| book.source == text.as_bytes()) {
        Some(book) => format!("extends = [\"{}\"]\n", book.name),
        None => text,
    }
}

fn may_propose(game: &GameView) -> bool {
    game.role != Standing::Viewer && game.ending.is_none()
}

fn route(game: &GameView) -> String {
    format!("games/{}/rulebook", game.id)
}

fn framed(game: &GameView, heading: &str, body: Markup) -> Markup {
    html! { div.narrow {
        p.eyebrow { a href={ "/games/" (game.id) } { (game.title) } }
        h1 { (heading) }
        (body)
    } }
}

pub async fn page(visit: Visit, Path(id): Path<Uuid>) -> Page {
    let (service, caller) = (&visit.service, &visit.caller);
    let game = service.game(caller, id).await?;
    let book = service.game_rules(caller, id).await?;
    let proposal = service.game_book(caller, id).await?.proposal;
    let hours = service.battle_hours(caller, id).await?;
    // The link in a letter opens no account, and so neither kept books nor the editor.
    let kept = match visit.account {
        Some(_) => Some(service.kept_books(caller).await?),
        None => None,
    };
    let body = html! {
        (changes(&book))
        (drop_request(&game))
        @if let Some(proposal) = &proposal && proposal.drops.is_empty() { (open_proposal(&game, proposal)) }
        div.card {
            @if may_propose(&game) { (folded("Propose a change", ways_to_propose(&game, &book, kept.as_deref()))) }
            (reference(&book, hours.as_ref()))
        }
    };
    visit.page(&book.title, &[], framed(&game, &book.title, body))
}

fn open_proposal(game: &GameView, proposal: &ProposalView) -> Markup {
    html! { section.card.mine #proposal {
        h2 { "Another book is proposed" }
        @if proposal.changes.is_empty() { p { "It changes no rule." } }
        ul.changes { @for change in &proposal.changes { li { (change) } } }
        p {
            a href={ "/games/" (game.id) "/rules/proposed" } { "Read the whole book" } ". It judges the later turns once both sides have agreed. "
            @match proposal.agreed.first() { Some(side) => { (capital(side)) " has agreed." }, None => "Neither has yet." }
        }
        @if let Some(side) = &game.side { (answer_form(game, &proposal.id, proposal.agreed.contains(side))) }
    } }
}

/// `kept` is `None` for a reader with no account.
fn ways_to_propose(game: &GameView, book: &Rulebook, kept: Option<&[KeptBook]>) -> Markup {
    let another_book = html! {
        label { "Another book" select name="rulebook" {
            (book_options(kept.unwrap_or_default(), None, |other| other.table == book.table))
        } }
        button { "Propose" }
    };
    let drop_a_rule = html! {
        label { "Or a rule to drop" select name="drop" {
            @for rule in book.rules.iter().filter(|rule| !rule.is_common()) { option value=(rule.id) { (rule.title()) } }
        } }
        button { "Propose to drop it" }
    };
    let has_rules_to_drop = book.rules.iter().any(|rule| !rule.is_common());
    let editor = match kept {
        Some(_) => format!("/books?amend={}", game.id),
        None => format!("/games/{}/rules/text", game.id),
    };
    html! {
        p.quiet { "Nothing changes until both sides have agreed. Findings already made stay as they are." }
        (form(route(game), another_book))
        @if game.side.is_some() && has_rules_to_drop { (form(route(game), drop_a_rule)) }
        p { "Or " a href=(editor) { "edit this game's book" } ", and propose that." }
    }
}

pub async fn proposed(visit: Visit, Path(id): Path<Uuid>) -> Page {
    let game = visit.service.game(&visit.caller, id).await?;
    let book = visit.service.proposed_rules(&visit.caller, id).await?;
    let book = book.ok_or(Error::NotFound("No other book is proposed for this game now.".into()))?;
    let body = html! {
        p.notice { "This book is only proposed. " a href={ "/games/" (id) "/rules" } { "See what it changes, and answer" } }
        div.card { (reference(&book, None)) }
    };
    visit.page(&book.title, &[], framed(&game, &book.title, body))
}

/// For a player with no account, who cannot open the editor.
pub async fn text(visit: Visit, Path(id): Path<Uuid>) -> Page {
    let game = visit.service.game(&visit.caller, id).await?;
    let draft = draft_of(visit.service.game_book(&visit.caller, id).await?.text);
    let body = html! {
        form.card method="dialog" data-post={ "/api/v1/" (route(&game)) } data-next={ "/games/" (id) "/rules" } {
            label { "The book, in TOML" textarea.code name="text" rows="16" { (draft) } }
            @if may_propose(&game) { button { "Propose" } }
            output {}
        }
    };
    visit.page("Propose a change", &[], framed(&game, "Propose a change", body))
}
