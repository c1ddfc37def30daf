//! The routes for sending a turn, and reading its files and reports.

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use uuid::Uuid;

use super::Reply;
use crate::http::extract::{Path, Query};
use crate::http::forms::{FileBytes, SignedTurn, UnsignedTurn};
use crate::moves::Seq;
use crate::record::Receipt;
use crate::ruling::Report;
use crate::service::{Caller, Checked, Error, MoveView, Service, Submission, Submitted, TurnView};

/// Submit a signed turn
///
/// The signature is the proof, so no token is needed.
#[utoipa::path(post, path = "/api/v1/games/{id}/turns", operation_id = "submit_turn", tag = "turns",
    params(("id" = Uuid, Path)),
    request_body(content = SignedTurn, content_type = "multipart/form-data"),
    responses(
        (status = 201, description = "Accepted", body = Receipt),
        (status = 200, description = "This dispatch was accepted before", body = Receipt),
        (status = 403, description = "Not signed by a key of that side"),
        (status = 409, description = "`previous` is stale, it is not that side's move, or the game is over"),
        (status = 413, description = "Too large"),
        (status = 422, description = "Refused, with every fault")))]
pub async fn submit(
    State(service): State<Service>,
    Path(id): Path<Uuid>,
    form: SignedTurn,
) -> Reply<(StatusCode, Json<Receipt>)> {
    let submission = Submission { dispatch: form.dispatch, signature: form.signature, uploads: form.file };
    let Submitted { receipt, is_new } = service.submit(id, submission).await?;
    Ok((if is_new { StatusCode::CREATED } else { StatusCode::OK }, Json(receipt)))
}

/// The accepted moves, with their notes and the files that the caller may have
#[utoipa::path(get, path = "/api/v1/games/{id}/turns", operation_id = "list_turns", tag = "turns",
    security(("token" = [])),
    params(("id" = Uuid, Path)), responses((status = 200, body = Vec<TurnView>)))]
pub async fn list(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
) -> Reply<Json<Vec<TurnView>>> {
    Ok(Json(service.turns(&caller, id, Seq::FIRST, Seq::MAX).await?))
}

#[derive(serde::Deserialize)]
pub struct FileQuery {
    key: Option<String>,
}

/// One file of a move, byte for byte
#[utoipa::path(get, path = "/api/v1/games/{id}/turns/{seq}/files/{name}", tag = "turns", security((), ("token" = [])),
    params(("id" = Uuid, Path), ("seq" = i32, Path), ("name" = String, Path),
        ("key" = Option<String>, Query, description = "From a letter's link. It opens a file that was passed on, with no token")),
    responses(
        (status = 200, body = FileBytes, content_type = "application/octet-stream"),
        (status = 404, description = "There is no such file, or it is the other side's turn file")))]
pub async fn file(
    State(service): State<Service>,
    caller: Caller,
    Path((id, seq, name)): Path<(Uuid, Seq, String)>,
    Query(FileQuery { key }): Query<FileQuery>,
) -> Reply<Response> {
    let (steady_name, bytes) = match key {
        Some(key) => service.shared_file(id, seq, &key).await?,
        None => service.file(&caller, id, seq, &name).await?,
    };
    Ok(super::download(&steady_name, "application/octet-stream", bytes))
}

/// Check a move before signing it
///
/// Nothing is stored. Only the enemy that the side has in view counts, so trying moves reveals nothing.
#[utoipa::path(post, path = "/api/v1/games/{id}/check", tag = "turns", security(("token" = [])),
    params(("id" = Uuid, Path)),
    request_body(content = UnsignedTurn, content_type = "multipart/form-data"),
    responses(
        (status = 200, body = Checked),
        (status = 409, description = "It is not the caller's move"),
        (status = 422, description = "It would be refused, with every fault")))]
pub async fn check(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
    form: UnsignedTurn,
) -> Reply<Json<Checked>> {
    Ok(Json(service.check(&caller, id, form.dispatch.as_deref(), form.file).await?))
}

/// A template for the caller's written orders
#[utoipa::path(get, path = "/api/v1/games/{id}/orders", tag = "turns", security(("token" = [])),
    params(("id" = Uuid, Path)),
    responses(
        (status = 200, body = String, content_type = "text/plain"),
        (status = 409, description = "It is not the caller's move")))]
pub async fn orders(State(service): State<Service>, caller: Caller, Path(id): Path<Uuid>) -> Reply<String> {
    Ok(service.orders_template(&caller, id).await?)
}

#[derive(serde::Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ReportQuery {
    /// A side's name, `umpire` or `public`. The default is the fullest that the caller may read.
    view: Option<String>,
    /// `text` does the same as `Accept: text/plain`.
    #[param(inline)]
    format: Option<Format>,
}

#[derive(PartialEq, serde::Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
enum Format {
    Json,
    Text,
}

/// The caller's view of a move's report
#[utoipa::path(get, path = "/api/v1/games/{id}/reports/{seq}", tag = "turns", security(("token" = [])),
    params(("id" = Uuid, Path), ("seq" = i32, Path), ReportQuery),
    responses(
        (status = 200, content((Report = "application/json"), (String = "text/plain"))),
        (status = 403, description = "That view is not the caller's")))]
pub async fn report(
    State(service): State<Service>,
    caller: Caller,
    Path((id, seq)): Path<(Uuid, Seq)>,
    Query(query): Query<ReportQuery>,
    headers: HeaderMap,
) -> Reply<Response> {
    let json = service.report(&caller, id, seq, query.view.as_deref()).await?;
    let prefers_text =
        headers.get(header::ACCEPT).is_some_and(|accept| accept.as_bytes().starts_with(b"text/plain"));
    if query.format.map_or(prefers_text, |format| format == Format::Text) {
        return Ok(serde_json::from_slice::<Report>(&json).map_err(Error::from)?.to_string().into_response());
    }
    Ok(([(header::CONTENT_TYPE, "application/json")], json).into_response())
}

#[derive(serde::Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct MoveQuery {
    /// A side's name, `umpire` or `public`. The default is the fullest that the caller may read.
    view: Option<String>,
}

/// The whole move that holds this part, with one report for all its parts
#[utoipa::path(get, path = "/api/v1/games/{id}/moves/{seq}", tag = "turns", security(("token" = [])),
    params(("id" = Uuid, Path), ("seq" = i32, Path), MoveQuery),
    responses((status = 200, body = MoveView), (status = 403, description = "That view is not the caller's")))]
pub async fn whole_move(
    State(service): State<Service>,
    caller: Caller,
    Path((id, seq)): Path<(Uuid, Seq)>,
    Query(query): Query<MoveQuery>,
) -> Reply<Json<MoveView>> {
    Ok(Json(service.whole_move(&caller, id, seq, query.view.as_deref()).await?))
}
