//! The choice of a rulebook, for any form: the built-in books, the reader's own, and those shared with the club.

use maud::{Markup, html};

use super::rules::books;
use crate::rulebook::Rulebook;
use crate::store::rulebooks::KeptBook;

/// The `option`s of a `select`. Each one's value is a built-in book's name or an uploaded one's id, as is `chosen`.
/// `kept` is from `Service::kept_books`, and `fits` picks the built-in books to offer.
pub fn book_options(kept: &[KeptBook], chosen: Option<&str>, fits: impl Fn(&Rulebook) -> bool) -> Markup {
    let option = |book: &KeptBook, label: String| {
        let id = book.id.to_string();
        html! { option value=(id) selected[chosen == Some(&id)] { (label) } }
    };
    let (own, shared): (Vec<_>, Vec<_>) = kept.iter().partition(|book| book.is_mine);
    let is_listed =
        |name: &str| Rulebook::is_built_in(name) || kept.iter().any(|book| book.id.to_string() == name);
    html! {
        optgroup label="Built in" {
            @for book in books().filter(fits) {
                option value=(book.name) data-built-in data-table=[book.table] selected[chosen == Some(&book.name)] { (book.title) }
            }
        }
        @if !shared.is_empty() { optgroup label="Shared with the club" {
            @for book in shared { (option(book, format!("{}, by {}", book.name, book.owner))) }
        } }
        @if !own.is_empty() { optgroup label="My books" {
            @for book in own { (option(book, format!("My book: {}", book.name))) }
        } }
        @if let Some(id) = chosen && !is_listed(id) { option value=(id) selected { "The book already chosen" } }
    }
}
