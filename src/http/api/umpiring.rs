//! The routes for findings, undoing, results, drafts and records.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use uuid::Uuid;

use super::{Reply, download};
use crate::http::extract::Path;
use crate::http::forms::{FileBytes, Files};
use crate::record::SeatNumber;
use crate::record::audit::AuditResult;
use crate::service::requests::{OtherBook, ResultGiven, StepRequest, Substitute, TimeRequest, UndoAsked};
use crate::service::{Body, Caller, Created, GameView, Invitation, Matter, Need, ScoreView, Service};
use crate::store::drafts::Draft;

/// The findings that the caller knows of, with what has been done about each
#[utoipa::path(get, path = "/api/v1/games/{id}/findings", tag = "umpiring", security(("token" = [])),
    params(("id" = Uuid, Path)),
    responses((status = 200, body = Vec<Matter>)))]
pub async fn findings(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
) -> Reply<Json<Vec<Matter>>> {
    Ok(Json(service.matters(&caller, id).await?))
}

/// What waits for the caller, and what he is waiting for
#[utoipa::path(get, path = "/api/v1/games/{id}/needs", tag = "umpiring", security(("token" = [])),
    params(("id" = Uuid, Path)),
    responses((status = 200, body = Vec<Need>)))]
pub async fn needs(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
) -> Reply<Json<Vec<Need>>> {
    Ok(Json(service.needs(&caller, id).await?))
}

/// Explain, answer, raise or rule on a finding
#[utoipa::path(post, path = "/api/v1/games/{id}/findings", tag = "umpiring", security(("token" = [])),
    params(("id" = Uuid, Path)), request_body = StepRequest,
    responses((status = 200, body = Vec<Matter>)))]
pub async fn take_step(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
    body: Body<StepRequest>,
) -> Reply<Json<Vec<Matter>>> {
    Ok(Json(service.take_step(&caller, id, body).await?))
}

/// Withdraw a move, or ask for, agree to, decline or order an undo
#[utoipa::path(post, path = "/api/v1/games/{id}/undo", tag = "umpiring", security(("token" = [])),
    params(("id" = Uuid, Path)), request_body = UndoAsked,
    responses((status = 200, body = GameView)))]
pub async fn undo(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
    body: Body<UndoAsked>,
) -> Reply<Json<GameView>> {
    Ok(Json(service.undo(&caller, id, body).await?))
}

/// Correct the turn and time of the move in hand, in a battle whose saves cannot be read
#[utoipa::path(post, path = "/api/v1/games/{id}/time", tag = "umpiring", security(("token" = [])),
    params(("id" = Uuid, Path)), request_body = TimeRequest,
    responses((status = 200, body = GameView)))]
pub async fn correct_time(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
    body: Body<TimeRequest>,
) -> Reply<Json<GameView>> {
    Ok(Json(service.correct_time(&caller, id, body).await?))
}

/// Propose, agree to, decline, withdraw, rule or correct the result
#[utoipa::path(post, path = "/api/v1/games/{id}/result", tag = "umpiring", security(("token" = [])),
    params(("id" = Uuid, Path)), request_body = ResultGiven,
    responses((status = 200, body = GameView)))]
pub async fn settle(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
    body: Body<ResultGiven>,
) -> Reply<Json<GameView>> {
    Ok(Json(service.settle(&caller, id, body).await?))
}

/// Replace a player
#[utoipa::path(post, path = "/api/v1/games/{id}/seats/{seat}/replacement", tag = "umpiring", security(("token" = [])),
    params(("id" = Uuid, Path), ("seat" = i32, Path)), request_body = Substitute,
    responses((status = 200, body = Invitation)))]
pub async fn replace(
    State(service): State<Service>,
    caller: Caller,
    Path((id, seat)): Path<(Uuid, SeatNumber)>,
    body: Body<Substitute>,
) -> Reply<Json<Invitation>> {
    Ok(Json(service.replace(&caller, id, seat, body).await?))
}

/// The unfinished files of the caller's side
#[utoipa::path(get, path = "/api/v1/games/{id}/drafts", tag = "turns", security(("token" = [])),
    params(("id" = Uuid, Path)),
    responses((status = 200, body = Vec<Draft>)))]
pub async fn drafts(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
) -> Reply<Json<Vec<Draft>>> {
    Ok(Json(service.drafts(&caller, id, None).await?))
}

/// Pass unfinished files to teammates
#[utoipa::path(post, path = "/api/v1/games/{id}/drafts", tag = "turns", security(("token" = [])),
    params(("id" = Uuid, Path)), request_body(content = Files, content_type = "multipart/form-data"),
    responses((status = 200, body = Vec<Draft>)))]
pub async fn share_drafts(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
    form: Files,
) -> Reply<Json<Vec<Draft>>> {
    Ok(Json(service.drafts(&caller, id, Some(form.file)).await?))
}

/// One unfinished file
#[utoipa::path(get, path = "/api/v1/games/{id}/drafts/{draft}", tag = "turns", security(("token" = [])),
    params(("id" = Uuid, Path), ("draft" = i64, Path)),
    responses((status = 200, body = FileBytes, content_type = "application/octet-stream")))]
pub async fn draft(
    State(service): State<Service>,
    caller: Caller,
    Path((id, draft)): Path<(Uuid, i64)>,
) -> Reply<Response> {
    let (name, bytes) = service.draft(&caller, id, draft).await?;
    Ok(download(&name, "application/octet-stream", bytes))
}

/// The whole record, for `arbiter verify`
#[utoipa::path(get, path = "/api/v1/games/{id}/record", tag = "audit", security(("token" = [])),
    params(("id" = Uuid, Path)),
    responses((status = 200, body = FileBytes, content_type = "application/zip")))]
pub async fn record(State(service): State<Service>, caller: Caller, Path(id): Path<Uuid>) -> Reply<Response> {
    super::download_zip(&format!("record-{id}.zip"), service.record(&caller, id).await?).await
}

/// Audit the game here, and perhaps try it under another book
#[utoipa::path(post, path = "/api/v1/games/{id}/audit", tag = "audit", security(("token" = [])),
    params(("id" = Uuid, Path)), request_body = OtherBook,
    responses((status = 200, body = AuditResult)))]
pub async fn audit(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
    body: Body<OtherBook>,
) -> Reply<Json<AuditResult>> {
    Ok(Json(service.audit(&caller, id, body).await?))
}

/// Take up a game from another server's record
#[utoipa::path(post, path = "/api/v1/records", tag = "audit", security(("token" = [])),
    request_body(content((FileBytes = "application/zip"), (FileBytes = "application/octet-stream"))),
    responses((status = 201, body = Created)))]
pub async fn load(
    State(service): State<Service>,
    caller: Caller,
    body: axum::body::Body,
) -> Reply<(StatusCode, Json<Created>)> {
    service.check_may_load(&caller)?;
    let zip = crate::http::intake::into_temporary_file(body, service.policy.record_bytes).await?;
    Ok((StatusCode::CREATED, Json(service.load(&caller, zip).await?)))
}

/// Objectives, losses and penalties, and the result that they give, as far as the caller may know
#[utoipa::path(get, path = "/api/v1/games/{id}/score", tag = "games", security((), ("token" = [])),
    params(("id" = Uuid, Path)),
    responses((status = 200, body = ScoreView)))]
pub async fn score(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
) -> Reply<Json<ScoreView>> {
    Ok(Json(service.score(&caller, id).await?))
}
