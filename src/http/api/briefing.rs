//! The routes for what a side is told before it moves.

use axum::Json;
use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use uuid::Uuid;

use super::Reply;
use crate::http::extract::{Path, Query};
use crate::moves::Seq;
use crate::ruling::Briefing;
use crate::service::{Caller, Service};

#[derive(serde::Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct BriefingQuery {
    /// For the move that followed this one. The default is the move in hand.
    #[param(value_type = Option<i32>)]
    seq: Option<Seq>,
}

/// What the side to play should know before it moves. It is for that side and the umpire
#[utoipa::path(get, path = "/api/v1/games/{id}/briefing", tag = "turns", security(("token" = [])),
    params(("id" = Uuid, Path), BriefingQuery),
    responses((status = 200, body = Briefing),
        (status = 404, description = "The game is on a table, or is custody only"),
        (status = 409, description = "It is the other side's move, or the game is over")))]
pub async fn briefing(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
    Query(query): Query<BriefingQuery>,
) -> Reply<Json<Briefing>> {
    Ok(Json(service.briefing(&caller, id, query.seq).await?))
}

/// The briefing's night zone, as a picture
#[utoipa::path(get, path = "/api/v1/games/{id}/night-map.png", tag = "turns", security(("token" = [])),
    params(("id" = Uuid, Path)),
    responses((status = 200, content_type = "image/png"),
        (status = 404, description = "The move has no night zone"),
        (status = 409, description = "It is the other side's move, or the game is over")))]
pub async fn night_map(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
) -> Reply<Response> {
    Ok(([(header::CONTENT_TYPE, "image/png")], service.night_map(&caller, id).await?).into_response())
}
