//! The routes for making a game, reading it, and working its clock.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use uuid::Uuid;

use super::Reply;
use crate::engine::Field;
use crate::http::extract::{Path, Query};
use crate::http::forms::Files;
use crate::moves::Seq;
use crate::ruling::Situation;
use crate::service::requests::{ClockRequest, Consent, NewGame};
use crate::service::{self, Body, Caller, Created, GameView, Happened, Imported, Service, Story, TimeSheet};

/// Create a game, and an invitation for each seat
#[utoipa::path(post, path = "/api/v1/games", operation_id = "create_game", tag = "games", security(("token" = [])),
    request_body = NewGame,
    responses((status = 201, body = Created),
        (status = 422, description = "Refused, with every fault in the scenario and the first in the rest")))]
pub async fn create(
    State(service): State<Service>,
    caller: Caller,
    body: Body<NewGame>,
) -> Reply<(StatusCode, Json<Created>)> {
    Ok((StatusCode::CREATED, Json(service.create_game(&caller, body).await?)))
}

/// The games that the caller plays in, umpires or organises
#[utoipa::path(get, path = "/api/v1/games", operation_id = "list_games", tag = "games", security(("token" = [])),
    responses((status = 200, body = Vec<GameView>)))]
pub async fn list(State(service): State<Service>, caller: Caller) -> Reply<Json<Vec<GameView>>> {
    Ok(Json(service.games(&caller).await?))
}

/// A game's head, seats and move in hand
#[utoipa::path(get, path = "/api/v1/games/{id}", operation_id = "show_game", tag = "games", security(("token" = [])),
    params(("id" = Uuid, Path)), responses((status = 200, body = GameView)))]
pub async fn show(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
) -> Reply<Json<GameView>> {
    Ok(Json(service.game(&caller, id).await?))
}

#[derive(serde::Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct PositionQuery {
    /// A side's name, `umpire` or `public`. The default is the fullest that the caller may read.
    view: Option<String>,
    /// As this move left it. 0 is the deployment.
    #[param(value_type = Option<i32>)]
    seq: Option<Seq>,
}

/// The units, as the caller knows them
#[utoipa::path(get, path = "/api/v1/games/{id}/position", tag = "games", security(("token" = [])),
    params(("id" = Uuid, Path), PositionQuery), responses((status = 200, body = Situation)))]
pub async fn position(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
    Query(query): Query<PositionQuery>,
) -> Reply<Json<Situation>> {
    Ok(Json(service.position(&caller, id, query.view.as_deref(), query.seq).await?))
}

#[derive(serde::Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct StoryQuery {
    /// A side's name, `umpire` or `public`. The default is the fullest that the caller may read.
    view: Option<String>,
}

/// Each army's figures from move to move, as the caller knows them
#[utoipa::path(get, path = "/api/v1/games/{id}/story", tag = "games", security((), ("token" = [])),
    params(("id" = Uuid, Path), StoryQuery), responses((status = 200, body = Story)))]
pub async fn story(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
    Query(query): Query<StoryQuery>,
) -> Reply<Json<Story>> {
    Ok(Json(service.story(&caller, id, query.view.as_deref()).await?))
}

/// Concede the game for the caller's side
#[utoipa::path(post, path = "/api/v1/games/{id}/concession", tag = "games", security(("token" = [])),
    params(("id" = Uuid, Path)),
    responses((status = 200, body = GameView), (status = 409, description = "The game had already ended")))]
pub async fn concede(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
) -> Reply<Json<GameView>> {
    Ok(Json(service.concede(&caller, id).await?))
}

/// The terrain, heights and hexsides
#[utoipa::path(get, path = "/api/v1/games/{id}/map", tag = "games", security((), ("token" = [])),
    params(("id" = Uuid, Path)), responses((status = 200, body = Field)))]
pub async fn map(State(service): State<Service>, caller: Caller, Path(id): Path<Uuid>) -> Reply<Response> {
    Ok(Json(&*service.ground(&caller, id).await?).into_response())
}

/// All that has happened to the game, in sentences
#[utoipa::path(get, path = "/api/v1/games/{id}/history", tag = "games", security((), ("token" = [])),
    params(("id" = Uuid, Path)), responses((status = 200, body = Vec<Happened>)))]
pub async fn history(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
) -> Reply<Json<Vec<Happened>>> {
    Ok(Json(service.history(&caller, id).await?))
}

/// Say what the caller's side lets viewers see
#[utoipa::path(post, path = "/api/v1/games/{id}/publicity", tag = "games", security(("token" = [])),
    params(("id" = Uuid, Path)), request_body = Consent, responses((status = 200, body = GameView)))]
pub async fn publicity(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
    body: Body<Consent>,
) -> Reply<Json<GameView>> {
    Ok(Json(service.set_publicity(&caller, id, body).await?))
}

#[derive(serde::Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct PageQuery {
    /// Pages of 50, from 0.
    #[param(maximum = 65535)]
    pub page: Option<u16>,
}

/// The public games, the latest moved first
#[utoipa::path(get, path = "/api/v1/public-games", tag = "games", params(PageQuery),
    responses((status = 200, body = Vec<GameView>)))]
pub async fn public_games(
    State(service): State<Service>,
    Query(query): Query<PageQuery>,
) -> Reply<Json<Vec<GameView>>> {
    Ok(Json(service.public_games(query.page.unwrap_or(0)).await?))
}

#[derive(serde::Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct EventsQuery {
    /// The default is all the caller's games.
    game: Option<Uuid>,
}

/// Server-sent events, each a word that changes when a game does
#[utoipa::path(get, path = "/api/v1/events", tag = "games", security((), ("token" = [])), params(EventsQuery),
    responses((status = 200, body = String, content_type = "text/event-stream")))]
pub async fn events(
    State(service): State<Service>,
    caller: Caller,
    Query(query): Query<EventsQuery>,
) -> Reply<Response> {
    let versions = service.versions(caller, query.game).await?;
    let events = versions.map(|version| Ok::<_, std::convert::Infallible>(Event::default().data(version)));
    // nginx would hold the events back.
    Ok(([("x-accel-buffering", "no")], Sse::new(events).keep_alive(KeepAlive::default())).into_response())
}

/// Make a scenario of the game's own files, or check one in JSON. Nothing is stored
#[utoipa::path(post, path = "/api/v1/imports", tag = "games", security(("token" = [])),
    request_body(content = Files, content_type = "multipart/form-data"),
    responses((status = 200, body = Imported), (status = 422, description = "Refused, with every fault")))]
pub async fn import(State(service): State<Service>, caller: Caller, form: Files) -> Reply<Json<Imported>> {
    Ok(Json(service.import(&caller, form.file).await?))
}

/// An example scenario
#[utoipa::path(get, path = "/api/v1/examples/{name}", tag = "games",
    params(("name" = String, Path, example = "the-mill-at-dusk")), responses((status = 200, body = Object)))]
pub async fn example(Path(name): Path<String>) -> Reply<Response> {
    Ok(([("content-type", "application/json")], service::example(&name)?.scenario()?).into_response())
}

/// The clock, and each side's time line by line
#[utoipa::path(get, path = "/api/v1/games/{id}/clock", tag = "games", security(("token" = [])),
    params(("id" = Uuid, Path)), responses((status = 200, body = TimeSheet)))]
pub async fn clock(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
) -> Reply<Json<TimeSheet>> {
    Ok(Json(service.time_sheet(&caller, id).await?))
}

/// Declare an absence, pause, resume, extend, say that a file will not open, or make a claim
#[utoipa::path(post, path = "/api/v1/games/{id}/clock", tag = "games", security(("token" = [])),
    params(("id" = Uuid, Path)), request_body = ClockRequest, responses((status = 200, body = GameView)))]
pub async fn work_clock(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
    body: Body<ClockRequest>,
) -> Reply<Json<GameView>> {
    Ok(Json(service.work_clock(&caller, id, body).await?))
}
