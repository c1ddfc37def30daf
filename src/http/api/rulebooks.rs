//! The routes for a club's own books, and a game's book.

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::StatusCode;
use uuid::Uuid;

use super::Reply;
use crate::http::extract::{Path, Query};
use crate::service::requests::Amendment;
use crate::service::{Body, Caller, CheckedBook, GameBook, Service, Sharing, UploadedBook};
use crate::store::rulebooks::KeptBook;

#[derive(serde::Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Naming {
    /// Lists it among the caller's books. If he has one of this name, this is its next version.
    name: Option<String>,
}

/// A club's book's faults and warnings. Nothing is stored
#[utoipa::path(post, path = "/api/v1/rulebook-checks", operation_id = "check_rulebook", tag = "rulebooks",
    security(("token" = [])),
    request_body(content((String = "application/toml"), (String = "text/plain"))),
    responses((status = 200, body = CheckedBook)))]
pub async fn check(State(service): State<Service>, caller: Caller, body: Bytes) -> Reply<Json<CheckedBook>> {
    Ok(Json(service.check_book(&caller, body.into()).await?))
}

/// The books that the caller keeps under a name, and those shared with the club
#[utoipa::path(get, path = "/api/v1/rulebooks", operation_id = "list_rulebooks", tag = "rulebooks",
    security(("token" = [])), responses((status = 200, body = Vec<KeptBook>)))]
pub async fn kept(State(service): State<Service>, caller: Caller) -> Reply<Json<Vec<KeptBook>>> {
    Ok(Json(service.kept_books(&caller).await?))
}

/// Every version of a book that is the caller's or is shared, the latest first
#[utoipa::path(get, path = "/api/v1/rulebooks/{id}/versions", operation_id = "list_rulebook_versions",
    tag = "rulebooks", security(("token" = [])), params(("id" = Uuid, Path)),
    responses((status = 200, body = Vec<KeptBook>)))]
pub async fn versions(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
) -> Reply<Json<Vec<KeptBook>>> {
    Ok(Json(service.book_versions(&caller, id).await?))
}

/// Share a book that the caller keeps with the club's members
#[utoipa::path(post, path = "/api/v1/rulebooks/{id}/sharing", operation_id = "share_rulebook", tag = "rulebooks",
    security(("token" = [])), params(("id" = Uuid, Path)), responses((status = 200, body = Vec<KeptBook>)))]
pub async fn share(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
) -> Reply<Json<Vec<KeptBook>>> {
    Ok(Json(service.share_book(&caller, id, Sharing::WithClub).await?))
}

/// Stop sharing a book. The club's organisers may do this too
#[utoipa::path(post, path = "/api/v1/rulebooks/{id}/sharing/removal", operation_id = "unshare_rulebook",
    tag = "rulebooks", security(("token" = [])), params(("id" = Uuid, Path)),
    responses((status = 200, body = Vec<KeptBook>)))]
pub async fn unshare(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
) -> Reply<Json<Vec<KeptBook>>> {
    Ok(Json(service.share_book(&caller, id, Sharing::OwnerOnly).await?))
}

/// Take a book off the caller's list
#[utoipa::path(post, path = "/api/v1/rulebooks/{id}/removal", operation_id = "unlist_rulebook", tag = "rulebooks",
    security(("token" = [])), params(("id" = Uuid, Path)), responses((status = 200, body = Vec<KeptBook>)))]
pub async fn unlist(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
) -> Reply<Json<Vec<KeptBook>>> {
    Ok(Json(service.unlist_book(&caller, id).await?))
}

/// Upload a club's book
#[utoipa::path(post, path = "/api/v1/rulebooks", operation_id = "upload_rulebook", tag = "rulebooks",
    security(("token" = [])), params(Naming),
    request_body(content((String = "application/toml"), (String = "text/plain"))),
    responses((status = 201, body = UploadedBook), (status = 422, description = "Refused, with every fault")))]
pub async fn upload(
    State(service): State<Service>,
    caller: Caller,
    Query(naming): Query<Naming>,
    body: Bytes,
) -> Reply<(StatusCode, Json<UploadedBook>)> {
    Ok((StatusCode::CREATED, Json(service.upload_book(&caller, body.into(), naming.name.as_deref()).await?)))
}

/// An uploaded book's text
#[utoipa::path(get, path = "/api/v1/rulebooks/{id}", operation_id = "show_rulebook", tag = "rulebooks",
    params(("id" = Uuid, Path)),
    responses((status = 200, body = String, content_type = "text/plain")))]
pub async fn show(
    State(service): State<Service>,
    Path(id): Path<Uuid>,
) -> Reply<impl axum::response::IntoResponse> {
    Ok((
        [("content-disposition", "attachment; filename=\"rulebook.toml\"")],
        service.uploaded_book(id).await?,
    ))
}

/// A game's book, and any proposal to change it
#[utoipa::path(get, path = "/api/v1/games/{id}/rulebook", operation_id = "game_rulebook",
    tag = "rulebooks", security(("token" = [])),
    params(("id" = Uuid, Path)), responses((status = 200, body = GameBook)))]
pub async fn of_game(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
) -> Reply<Json<GameBook>> {
    Ok(Json(service.game_book(&caller, id).await?))
}

/// Propose another book or to drop a rule, or answer a proposal
///
/// The book and the head change once both sides have agreed.
#[utoipa::path(post, path = "/api/v1/games/{id}/rulebook", operation_id = "amend_rulebook",
    tag = "rulebooks", security(("token" = [])),
    params(("id" = Uuid, Path)), request_body = Amendment,
    responses(
        (status = 200, body = GameBook),
        (status = 409, description = "Another book has been proposed since, or the game is over")))]
pub async fn amend(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
    body: Body<Amendment>,
) -> Reply<Json<GameBook>> {
    Ok(Json(service.amend_book(&caller, id, body).await?))
}
