//! The pages. They only read: each form is sent to the API by `web/pages/site.js`.

mod account;
mod after_action;
mod agreements;
mod assets;
mod board;
mod chart;
mod clock;
mod game;
mod guide;
mod inspect;
mod joining;
mod layout;
mod lists;
mod new_game;
mod orders;
mod parts;
mod picture;
mod report;
mod rules;
mod sending;
mod story;
mod tournament;
mod trial;
mod umpiring;

use axum::Router;
use axum::http::{StatusCode, Uri};
use axum::routing::{get, post};

pub use self::layout::problems_as_pages;
use super::{Problem, session};
use crate::service::Service;

pub fn router() -> Router<Service> {
    Router::new()
        .route("/", get(lists::home))
        .route("/watch", get(lists::watch))
        .route("/new", get(new_game::page))
        .route("/inspect", get(inspect::page))
        .route("/try", get(trial::page).post(trial::judge))
        .route("/try/example", get(trial::example))
        .route("/games/{id}/story", get(story::page))
        .route("/games/{id}/after-action", get(after_action::file))
        .route("/games/{id}/picture.svg", get(picture::of_game))
        .route("/guide", get(guide::page))
        .route("/guide/files/{name}", get(guide::file))
        .route("/account", get(account::page))
        .route("/join/{invitation}", get(joining::invitation))
        .route("/sign-in", get(joining::sign_in))
        .route("/sign-in/{link}", get(joining::link))
        .route("/session", post(session::begin))
        .route("/session/end", post(session::end))
        .route("/mail/{token}", get(account::seat_mail))
        .route("/confirm/{link}", get(account::confirm))
        .route("/games/{id}/time", get(clock::sheet))
        .route("/games/{id}/audit", get(umpiring::audit))
        .route("/tournaments/new", get(tournament::new))
        .route("/tournaments/{id}", get(tournament::page))
        .route("/tournaments/{id}/round", get(tournament::round))
        .route("/tournaments/{id}/totals", get(tournament::totals))
        .route("/tournaments/{id}/audit", get(tournament::audit))
        .route("/rules", get(rules::index))
        .route("/rules/{book}", get(rules::built_in))
        .route("/games/{id}", get(game::latest))
        .route("/games/{id}/moves/{seq}", get(game::at_move))
        .route("/games/{id}/moves/{seq}/report", get(game::report_only))
        .route("/games/{id}/check", post(sending::check))
        .route("/games/{id}/orders", get(orders::page))
        .route("/games/{id}/rules", get(rules::of_game))
        .route("/assets/{*name}", get(assets::serve))
}

pub async fn nowhere(uri: Uri) -> Problem {
    let detail = match uri.path().starts_with("/api/") {
        true => "There is nothing here. /api/v1/openapi.json lists the routes.",
        false => "There is no such page.",
    };
    Problem::new(StatusCode::NOT_FOUND, detail)
}
