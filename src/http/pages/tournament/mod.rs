//! A tournament's page, and the list that leads to it.

mod bracket;
pub mod games;
pub mod staff;
mod standings;

use maud::{Markup, html};
use uuid::Uuid;

use super::layout::{Page, Visit};
use super::parts::capital;
use crate::http::api::games::PageQuery;
use crate::http::extract::{Path, Query};
use crate::input::listed;
use crate::service::{PartOf, Service, TournamentView};
use crate::tournament::{Rules, System};

fn name(event: &TournamentView, number: i32) -> &str {
    event.entrants.iter().find(|entrant| entrant.number == number).map_or("", |entrant| &entrant.name)
}

fn in_brief(rules: &Rules, entrants: usize, rounds: i32) -> Markup {
    html! {
        (capital(&rules.format.to_string().replace('_', " "))) @if rules.mirrored { ", mirrored" } ". "
        (entrants) (if entrants == 1 { " entrant. " } else { " entrants. " })
        @if rounds == 0 { "Not begun." } @else { "Rounds made: " (rounds) "." }
    }
}

pub async fn page(visit: Visit, Path(id): Path<Uuid>) -> Page {
    let event = visit.service.tournament(&visit.caller, id).await?;
    let body = html! {
        p.eyebrow { a href="/tournaments" { "Tournaments" } }
        h1 { (event.title) }
        p.quiet { (in_brief(&event.rules, event.entrants.len(), event.rounds)) }
        @if event.is_over { (outcome(&event)) }
        @for warning in &event.warnings { p.notice { (warning) } }
        @if !event.boards.is_empty() {
            @if event.rules.format == System::Knockout { (bracket::card(&event)) }
            (games::card(&event))
            (standings::card(&event))
        } @else if !event.is_staff {
            section.card { h2 { "Entrants" } ol { @for entrant in &event.entrants { li { (entrant.name) } } } }
        }
        @if event.is_staff { (staff::cards(&event, visit.signed_in()?.id)) }
    };
    visit.page(&event.title, &["tournament", "roster"], body)
}

fn outcome(event: &TournamentView) -> Markup {
    let names = listed(event.winners.iter().map(|winner| name(event, *winner)));
    html! {
        p.champion {
            @match event.winners.len() {
                0 => "The tournament is over, with no winner.",
                1 => { strong { (names) } " has won the tournament." }
                _ => { strong { (names) } " share the first place." }
            }
        }
    }
}

pub async fn list(visit: Visit, Query(query): Query<PageQuery>) -> Page {
    let page = query.page.unwrap_or(0);
    let public = visit.service.public_tournaments(page).await?;
    let own =
        if visit.account.is_some() { visit.service.tournaments(&visit.caller).await? } else { Vec::new() };
    let body = html! {
        h1 { "Tournaments" }
        @if visit.account.is_some() { p { a.button href="/tournaments/new" { "Start a tournament" } } }
        @if !own.is_empty() {
            h2 { "Yours" }
            p.actions { @for event in &own { a.button.plain href={ "/tournaments/" (event.id) } { (event.name) } } }
        }
        h2 { "Public tournaments" }
        @if public.is_empty() { p { "There are none yet." } }
        div.cards { @for event in &public {
            article.card {
                h3 { a href={ "/tournaments/" (event.id) } { (event.title) } }
                p.quiet { (in_brief(&event.rules, event.entrants as usize, event.rounds)) }
            }
        } }
        @if public.len() == Service::PAGE { p { a href={ "/tournaments?page=" (page.saturating_add(1)) } { "Older tournaments" } } }
    };
    visit.page("Tournaments", &[], body)
}

/// From one of its games.
pub fn link(part_of: Option<&PartOf>) -> Markup {
    html! { @if let Some(PartOf { tournament, .. }) = part_of {
        p.eyebrow { a href={ "/tournaments/" (tournament.id) } { "The tournament: " (tournament.name) } }
    } }
}
