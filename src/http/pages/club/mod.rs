//! The club's pages, which only its members can open.

pub mod challenges;
pub mod home;
pub mod ladder;
pub mod member;
pub mod members;
pub mod results;
pub mod shelf;

use chrono::NaiveDate;
use maud::{Markup, html};
use uuid::Uuid;

use super::layout::Visit;
use super::parts::form;
use crate::service::{MemberView, Named};
use crate::store::members::Membership;

const PAGES: [(&str, &str); 5] = [
    ("/challenges", "Challenges"),
    ("/shelf", "Shelf of battles"),
    ("/ladder", "Ladder"),
    ("/results", "Results"),
    ("/members", "Members"),
];

/// `here` is the path of the page that has it.
fn menu(here: &str) -> Markup {
    html! { nav.club-menu aria-label="Club" {
        @for (path, name) in PAGES { a href=(path) aria-current=[(path == here).then_some("page")] { (name) } }
    } }
}

fn is_organiser(visit: &Visit) -> bool {
    visit.account.as_ref().is_some_and(|account| account.membership == Membership::Organiser)
}

fn member_link(member: &Named) -> Markup {
    html! { a href={ "/members/" (member.id) } { (member.name) } }
}

fn day(date: NaiveDate) -> String {
    date.format("%-d %b %Y").to_string()
}

fn member_options<'m>(members: impl IntoIterator<Item = &'m MemberView>, chosen: Option<Uuid>) -> Markup {
    html! { @for member in members { option value=(member.id) selected[chosen == Some(member.id)] { (member.name) } } }
}

/// The buttons that answer a request to join, a challenge or a report.
fn answers(route: impl std::fmt::Display, accept: Option<&str>, decline: Option<&str>) -> Markup {
    form(
        route,
        html! { p.actions {
            @if let Some(label) = accept { button.primary name="do" value="accept" { (label) } }
            @if let Some(label) = decline { button name="do" value="decline" { (label) } }
        } },
    )
}
