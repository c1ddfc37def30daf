//! My games, and the public ones.

use maud::{Markup, html};

use super::layout::{Page, Visit};
use super::parts::{form, instant, is_my_move, opponents, standing};
use super::sending;
use crate::http::api::games::PageQuery;
use crate::http::extract::Query;
use crate::service::{GameView, Service, Undelivered};

fn card(game: &GameView, more: Markup) -> Markup {
    html! {
        article.card.mine[is_my_move(game)] {
            h3 { a href={ "/games/" (game.id) } { (game.title) } }
            (opponents(game))
            (standing(game))
            @if !game.requests.disputed.is_empty() || !game.requests.agreements.is_empty() || game.requests.undo.is_some() || game.requests.result.is_some() || game.requests.drop_rules.is_some() { p.notice { "A dispute or a request is open." } }
            (more)
        }
    }
}

fn shelf(heading: &str, games: &[GameView]) -> Markup {
    shelf_with(heading, games, |_| html! {})
}

fn shelf_with(heading: &str, games: &[GameView], more: fn(&GameView) -> Markup) -> Markup {
    html! { @if !games.is_empty() { h2 { (heading) } div.cards { @for game in games { (card(game, more(game))) } } } }
}

/// As any viewer sees the game.
fn picture(game: &GameView) -> Markup {
    html! { @if game.rulebook.is_some() {
        a href={ "/games/" (game.id) } { img.picture loading="lazy" src={ "/games/" (game.id) "/picture.svg" } alt={ "The field of " (game.title) }; }
    } }
}

pub async fn home(mut visit: Visit) -> Page {
    if visit.caller.signed_in().is_err() {
        return super::welcome::page(visit).await;
    }
    visit.watch(None).await?;
    let (mut mine, rest): (Vec<_>, Vec<_>) =
        visit.service.games(&visit.caller).await?.into_iter().partition(is_my_move);
    let (over, running): (Vec<_>, Vec<_>) = rest.into_iter().partition(|game| game.ending.is_some());
    let (waiting, overseen): (Vec<_>, Vec<_>) = running.into_iter().partition(|game| game.side.is_some());
    mine.sort_by_key(|game| game.moved_at);
    let tournaments =
        if visit.account.is_some() { visit.service.tournaments(&visit.caller).await? } else { Vec::new() };
    let mut overseen_events = Vec::new();
    for listed in &tournaments {
        let event = visit.service.tournament(&visit.caller, listed.id).await?;
        overseen_events.extend(event.is_staff.then(|| super::oversight::needing_a_look(&event)));
    }
    let mut cards = Vec::new();
    for game in &mine {
        cards.push(card(game, sending::panel(&visit, game).await?));
    }
    let body = html! {
        h1 { "My games" }
        @if visit.caller.is_operator() && !visit.service.policy.sends_mail {
            p.notice { "Nobody is sent mail, because " code { "smtp_url" } " is not set. Letters are only written to the data folder." }
        }
        @if visit.account.is_some() { (failures(&visit.service.undelivered(&visit.caller, false).await?)) }
        @if !tournaments.is_empty() { p.actions { "Tournaments: " @for event in &tournaments { a.button.plain href={ "/tournaments/" (event.id) } { (event.name) } } } }
        @for item in super::club::home::needs(&visit).await? { article.card.mine { (item) } }
        @if !cards.is_empty() { h2 { "Your move" } div.cards { @for card in &cards { (card) } } }
        @if cards.is_empty() { p.quiet { "No game is waiting for you. " a href="/new" { "Start one" } "." } }
        @for event in &overseen_events { (event) }
        (shelf("Waiting for the other side", &waiting))
        (super::club::home::section(&visit).await?)
        (shelf("As umpire or organiser", &overseen))
        (shelf("Over", &over))
    };
    visit.page("My games", &["my-games"], body)
}

fn failures(undelivered: &[Undelivered]) -> Markup {
    html! { @if !undelivered.is_empty() {
        section.card {
            h2 { "Not delivered" }
            p { "The games are safe, but this mail has not got through." }
            ul.rows { @for item in undelivered {
                li {
                    span {
                        "To " (item.to) ", since " (instant(item.since)) ". " (if item.next_try.is_some() { "Still trying. " } else { "Given up. " })
                        @if let Some(game) = item.game { a href={ "/games/" (game) } { "The game" } }
                    }
                    @if let Some(error) = &item.error { small.quiet { (error) } }
                }
            } }
            (form("undelivered", html! { button { "Try again now" } }))
        }
    } }
}

/// For the front page.
pub fn battles_to_watch(games: &[GameView]) -> Markup {
    shelf_with("Battles to watch", &games[..games.len().min(6)], picture)
}

pub async fn watch(visit: Visit, Query(query): Query<PageQuery>) -> Page {
    let page = query.page.unwrap_or(0);
    let games = visit.service.public_games(page).await?;
    let has_more = games.len() == Service::PAGE;
    let (over, running): (Vec<_>, Vec<_>) = games.into_iter().partition(|game| game.ending.is_some());
    let body = html! {
        h1 { "Public games" }
        p.quiet { "A game is shown here only if both sides wish it." }
        (shelf_with("Being played", &running, picture))
        (shelf_with("Over", &over, picture))
        @if running.is_empty() && over.is_empty() { p { "There are none yet." } }
        @if has_more { p { a href={ "/watch?page=" (page.saturating_add(1)) } { "Older games" } } }
    };
    visit.page("Public games", &[], body)
}
