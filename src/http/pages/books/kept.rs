//! Keeping a book under a name, its versions, and the books that are kept already.

use maud::{Markup, html};
use uuid::Uuid;

use crate::http::pages::parts::{field, form, instant};
use crate::store::members::Membership;
use crate::store::rulebooks::KeptBook;

/// `versions` are those of the book that is open, and `opened` is the one of them on the page.
pub fn cards(
    offered: &[KeptBook],
    versions: &[KeptBook],
    opened: Option<Uuid>,
    reader: Membership,
) -> Markup {
    let (own, shared): (Vec<_>, Vec<_>) = offered.iter().partition(|book| book.is_mine);
    let name = versions.first().map_or("", |book| &book.name);
    html! {
        section.card {
            h2 { "4. Keep it" }
            form #book method="dialog" {
                @if let Some(book) = versions.first() && !book.is_mine {
                    p.quiet { "This book is " (book.owner) "'s. You keep a copy of your own, and his stays as it is." }
                }
                (field("Keep it under this name", "name", "text", name, true))
                p.actions { button.primary { "Keep it" } span.quiet { "Games that have started keep the rules that they have." } }
                output {}
            }
            @if versions.len() > 1 {
                h3 { "Versions of " (name) }
                p.quiet { "To go back to an earlier one, open it and keep it again." }
                ul.rows #versions { @for book in versions { li {
                    @if opened == Some(book.id) { strong { "Version " (book.version) ", open here" } }
                    @else { a href={ "/books?book=" (book.id) } { "Version " (book.version) } }
                    small.quiet { (instant(book.kept_at)) }
                } } }
            }
        }
        @if !own.is_empty() { section.card #my-books {
            h2 { "My books" }
            p.quiet { (if reader.is_active() { "Every member of the club can read and choose a book that you share." } else { "Only the club's members can share a book with it." }) }
            ul.rows { @for book in own { (own_book(book, reader)) } }
        } }
        @if !shared.is_empty() { section.card #shared-books {
            h2 { "Shared with the club" }
            ul.rows { @for book in shared { li {
                span { a href={ "/rules/" (book.id) } { (book.name) } ", by " (book.owner) }
                a href={ "/books?book=" (book.id) } { "Start from it" }
                @if reader == Membership::Organiser {
                    (form(format_args!("rulebooks/{}/sharing/removal", book.id), html! { button.link { "Take off this list" } }))
                }
            } } }
        } }
    }
}

fn own_book(book: &KeptBook, reader: Membership) -> Markup {
    let (route, words) =
        if book.shared { ("sharing/removal", "Stop sharing") } else { ("sharing", "Share with the club") };
    let question =
        format!("Take {} and all its versions off your list? Games that use it keep it.", book.name);
    html! { li {
        span.book-name {
            a href={ "/books?book=" (book.id) } { (book.name) }
            @if book.shared { " " span.badge { "Shared" } }
            " " small.quiet { "version " (book.version) ", " (instant(book.kept_at)) }
        }
        a href={ "/rules/" (book.id) } { "Read" }
        a href={ "/api/v1/rulebooks/" (book.id) } { "Download" }
        @if book.shared || reader.is_active() { (form(format_args!("rulebooks/{}/{route}", book.id), html! { button.link { (words) } })) }
        (form(format_args!("rulebooks/{}/removal", book.id), html! { button.link data-confirm=(question) { "Remove" } }))
    } }
}
