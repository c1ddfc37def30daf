//! The public games.

use maud::{Markup, html};

use super::layout::{Page, Visit};
use super::parts::{opponents, standing};
use crate::http::api::games::PageQuery;
use crate::http::extract::Query;
use crate::service::{GameView, Service};

fn card(game: &GameView, more: Markup) -> Markup {
    html! {
        article.card {
            h3 { a href={ "/games/" (game.id) } { (game.title) } }
            (opponents(game))
            (standing(game))
            (more)
        }
    }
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

/// For the front page.
pub fn battles_to_watch(games: &[GameView]) -> Markup {
    shelf_with("Battles to watch", &games[..games.len().min(6)], picture)
}

pub async fn page(visit: Visit, Query(query): Query<PageQuery>) -> Page {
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
