//! The routes for the club's shelf of battles.

use axum::Json;
use axum::extract::State;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::IntoResponse;
use serde::Deserialize;
use utoipa::IntoParams;
use uuid::Uuid;

use super::Reply;
use crate::http::extract::{Path, Query};
use crate::http::forms::{FileBytes, Files};
use crate::service::requests::ShelfRemoval;
use crate::service::{Body, Caller, Service, Shelf, ShelfProgress, Shelved};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct CollectionQuery {
    /// The title of the game that the files came with.
    #[serde(default)]
    #[param(required = true)]
    collection: String,
}

/// The battles on the club's shelf
#[utoipa::path(get, path = "/api/v1/shelf", tag = "club", security(("token" = [])),
    responses((status = 200, body = Shelf)))]
pub async fn shelf(State(service): State<Service>, caller: Caller) -> Reply<Json<Shelf>> {
    Ok(Json(service.shelf(&caller).await?))
}

/// Put a title's .scn, .oob, .map and .pdt files on the shelf, loose or zipped, as an organiser
///
/// They may come in any order, over any number of requests. `POST /shelf/readings` then reads the scenarios.
#[utoipa::path(post, path = "/api/v1/shelf/files", tag = "club", security(("token" = [])), params(CollectionQuery),
    request_body(content = Files, content_type = "multipart/form-data"), responses((status = 200, body = Shelved)))]
pub async fn shelve(
    State(service): State<Service>,
    caller: Caller,
    Query(query): Query<CollectionQuery>,
    files: Reply<Files>,
) -> Reply<Json<Shelved>> {
    service.check_organiser(&caller).await?;
    Ok(Json(service.shelve(&caller, query.collection, files?.file).await?))
}

/// Read some of the scenarios that are waiting, as an organiser
#[utoipa::path(post, path = "/api/v1/shelf/readings", tag = "club", security(("token" = [])),
    responses((status = 200, body = ShelfProgress)))]
pub async fn read_shelf(State(service): State<Service>, caller: Caller) -> Reply<Json<ShelfProgress>> {
    Ok(Json(service.read_shelf(&caller).await?))
}

/// Take a battle, a collection or a flag off the shelf, as an organiser
#[utoipa::path(post, path = "/api/v1/shelf/removal", tag = "club", security(("token" = [])),
    request_body = ShelfRemoval, responses((status = 200, body = Shelf)))]
pub async fn remove_from_shelf(
    State(service): State<Service>,
    caller: Caller,
    body: Body<ShelfRemoval>,
) -> Reply<Json<Shelf>> {
    Ok(Json(service.remove_from_shelf(&caller, body).await?))
}

/// A picture of a battle's ground and objectives
#[utoipa::path(get, path = "/api/v1/shelf/battles/{battle}/picture.png", tag = "club", security(("token" = [])),
    params(("battle" = Uuid, Path)), responses((status = 200, body = FileBytes, content_type = "image/png")))]
pub async fn battle_picture(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
) -> Reply<impl IntoResponse> {
    let picture = service.battle_picture(&caller, id).await?;
    Ok(([(CONTENT_TYPE, "image/png"), (CACHE_CONTROL, "private, max-age=3600")], picture))
}

/// A battle as a scenario, with the flags that the club has agreed
#[utoipa::path(get, path = "/api/v1/shelf/battles/{battle}/scenario", tag = "club", security(("token" = [])),
    params(("battle" = Uuid, Path)), responses((status = 200, body = Object)))]
pub async fn shelved_scenario(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
) -> Reply<impl IntoResponse> {
    Ok(([(CONTENT_TYPE, "application/json")], service.shelved_scenario(&caller, id).await?))
}
