//! The routes for what the two sides write to each other.

use axum::Json;
use axum::extract::State;
use uuid::Uuid;

use super::Reply;
use crate::http::extract::Path;
use crate::service::requests::NewMessage;
use crate::service::{Body, Caller, Message, Service};

/// What the two sides have written to each other, oldest first. It is for the players and the umpire
#[utoipa::path(get, path = "/api/v1/games/{id}/conversation", tag = "games", security(("token" = [])),
    params(("id" = Uuid, Path)), responses((status = 200, body = Vec<Message>)))]
pub async fn conversation(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
) -> Reply<Json<Vec<Message>>> {
    Ok(Json(service.conversation(&caller, id, None).await?))
}

/// Write to the other side, which is mailed the words
#[utoipa::path(post, path = "/api/v1/games/{id}/conversation", tag = "games", security(("token" = [])),
    params(("id" = Uuid, Path)), request_body = NewMessage,
    responses((status = 200, body = Vec<Message>), (status = 409, description = "Too many in an hour")))]
pub async fn say(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
    body: Body<NewMessage>,
) -> Reply<Json<Vec<Message>>> {
    Ok(Json(service.conversation(&caller, id, Some(body)).await?))
}
