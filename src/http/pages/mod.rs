//! The pages. They only read: each form is sent to the API by `web/pages/site.js`.

mod account;
mod after_action;
mod agreements;
mod assets;
mod audit;
mod battle_time;
mod board;
mod book_chooser;
mod books;
mod briefing;
mod by_letter;
mod chart;
mod clock;
mod club;
mod conversation;
mod game;
mod game_rules;
mod guide;
mod inspect;
mod joining;
mod layout;
mod matters;
mod my_games;
mod needs;
mod new_game;
mod orders;
mod oversight;
mod parts;
mod picture;
mod position_changes;
mod public_games;
mod report;
mod result_form;
mod roster;
mod rule_choices;
mod rules;
mod score;
mod sending;
mod story;
mod story_parts;
mod table;
mod tabs;
mod terms;
mod tournament;
mod trial;
mod trial_summary;
mod umpiring;
mod welcome;

use axum::http::{HeaderMap, StatusCode, Uri};

pub use self::layout::problems_as_pages;
use self::layout::{Page, Visit};
use super::routes::{Cost, Routes};
use super::{Problem, session};

pub fn add_to(routes: Routes) -> Routes {
    use Cost::{Costly, Heavy, Light, Records, SignIn, Trial};
    routes
        .get(Light, "/", home)
        .get(Light, "/watch", public_games::page)
        .get(Light, "/members", club::members::list)
        .get(Light, "/members/{id}", club::member::page)
        .get(Light, "/shelf", club::shelf::page)
        .get(Light, "/challenges", club::challenges::list)
        .get(Light, "/challenges/new", club::challenges::new)
        .get(Light, "/ladder", club::ladder::page)
        .get(Light, "/results", club::results::list)
        .get(Light, "/results/{id}", club::results::page)
        .get(Light, "/new", new_game::page)
        .get(Light, "/table", table::editor)
        .get(Light, "/inspect", inspect::page)
        .get(Light, "/try", trial::page)
        .post(Trial, "/try", trial::judge)
        .get(Trial, "/try/example", trial::example)
        .get(Light, "/guide", guide::page)
        .get(Light, "/guide/files/{name}", guide::file)
        .get(Light, "/account", account::page)
        .get(Light, "/join/{invitation}", joining::invitation)
        .get(Light, "/sign-in", joining::sign_in)
        .get(Light, "/sign-in/{link}", joining::link)
        .post(SignIn, "/session", session::begin)
        .post(Light, "/session/end", session::end)
        .get(Light, "/mail/{token}", account::seat_mail)
        .get(Light, "/confirm/{link}", account::confirm)
        .get(Light, "/tournaments", tournament::list)
        .get(Light, "/tournaments/new", tournament::staff::new)
        .get(Light, "/tournaments/{id}", tournament::page)
        .get(Heavy, "/tournaments/{id}/round", tournament::staff::round)
        .get(Heavy, "/tournaments/{id}/totals", oversight::totals)
        .get(Records, "/tournaments/{id}/audit", oversight::audit)
        .get(Light, "/rules", rules::index)
        .get(Heavy, "/rules/{book}", rules::of_book)
        .get(Light, "/books", books::editor)
        .post(Heavy, "/books/preview", books::preview)
        .post(Heavy, "/books/edit", books::edit)
        .post(Costly, "/books/trials/{example}", books::try_on_example)
        .get(Heavy, "/games/{id}", game::latest)
        .get(Heavy, "/games/{id}/moves/{seq}", game::at_move)
        .get(Light, "/games/{id}/moves/{seq}/report", game::report_only)
        .get(Heavy, "/games/{id}/moves/{seq}/changes", position_changes::of_move)
        .post(Costly, "/games/{id}/check", sending::check)
        .get(Heavy, "/games/{id}/orders", orders::page)
        .get(Heavy, "/games/{id}/rules", game_rules::page)
        .get(Heavy, "/games/{id}/rules/proposed", game_rules::proposed)
        .get(Heavy, "/games/{id}/rules/text", game_rules::text)
        .get(Light, "/games/{id}/time", clock::sheet)
        .get(Light, "/games/{id}/audit", audit::page)
        .get(Heavy, "/games/{id}/story", story::page)
        .get(Heavy, "/games/{id}/after-action", after_action::file)
        .get(Heavy, "/games/{id}/picture.svg", picture::of_game)
        .get(Cost::Free, "/assets/{*name}", assets::serve)
}

async fn home(visit: Visit) -> Page {
    match visit.caller.signed_in() {
        Ok(_) => my_games::page(visit).await,
        Err(_) => welcome::page(visit).await,
    }
}

pub async fn nowhere(uri: Uri, headers: HeaderMap) -> Problem {
    let detail = match uri.path().starts_with("/api/") && !layout::wants_html(&headers) {
        true => "There is nothing here. /api/v1/openapi.json lists the routes.",
        false => "There is no such page.",
    };
    Problem::new(StatusCode::NOT_FOUND, detail)
}
