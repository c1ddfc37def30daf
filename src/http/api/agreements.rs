//! The routes for what the sides agree in mid-game.

use axum::Json;
use axum::extract::State;
use axum::response::Response;
use uuid::Uuid;

use super::{Reply, download};
use crate::http::extract::Path;
use crate::service::requests::AgreementRequest;
use crate::service::{AgreementsView, Body, Caller, FlagsFile, Service};

/// What is proposed and agreed, and the undecoded flags on the caller's own units
#[utoipa::path(get, path = "/api/v1/games/{id}/agreements", tag = "games", security(("token" = [])),
    params(("id" = Uuid, Path)),
    responses((status = 200, body = AgreementsView)))]
pub async fn list_agreements(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
) -> Reply<Json<AgreementsView>> {
    Ok(Json(service.agreements(&caller, id).await?))
}

/// Propose a flag's meaning or the full view, or agree to, decline or withdraw a proposal
#[utoipa::path(post, path = "/api/v1/games/{id}/agreements", tag = "games", security(("token" = [])),
    params(("id" = Uuid, Path)), request_body = AgreementRequest,
    responses((status = 200, body = AgreementsView)))]
pub async fn work_agreement(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
    body: Body<AgreementRequest>,
) -> Reply<Json<AgreementsView>> {
    Ok(Json(service.work_agreement(&caller, id, body).await?))
}

/// The meaning of each flag, as a file for the next game's import
#[utoipa::path(get, path = "/api/v1/games/{id}/flags", tag = "games", security(("token" = [])),
    params(("id" = Uuid, Path)),
    responses((status = 200, body = FlagsFile)))]
pub async fn flags(State(service): State<Service>, caller: Caller, Path(id): Path<Uuid>) -> Reply<Response> {
    let file = serde_json::json!(service.flags(&caller, id).await?);
    Ok(download("flags.json", "application/json", format!("{file:#}\n").into()))
}
