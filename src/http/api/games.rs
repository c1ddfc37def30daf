use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::StatusCode;
use uuid::Uuid;

use super::{Reply, bodies};
use crate::http::extract::{Path, Query};
use crate::report::Situation;
use crate::service::{Caller, Created, GameView, Service};

/// Create a game, and an invitation for each seat
#[utoipa::path(post, path = "/api/v1/games", operation_id = "create_game", tag = "games", security(("token" = [])),
    request_body = bodies::NewGame,
    responses((status = 201, body = Created), (status = 422, description = "Refused, with every fault")))]
pub async fn create(
    State(service): State<Service>,
    caller: Caller,
    body: Bytes,
) -> Reply<(StatusCode, Json<Created>)> {
    Ok((StatusCode::CREATED, Json(service.create_game(&caller, body.into()).await?)))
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
    Ok(Json(service.position(&caller, id, query.view.as_deref()).await?))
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
