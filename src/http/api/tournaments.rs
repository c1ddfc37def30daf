//! The routes for tournaments.

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use uuid::Uuid;

use super::games::PageQuery;
use super::{Reply, download};
use crate::http::extract::{Path, Query};
use crate::http::forms::FileBytes;
use crate::record::audit::AuditResult;
use crate::service::requests::{
    DeputyChange, EntrantChange, NewEntrant, NewRound, NewTournament, ScoringChange, TakeBack,
};
use crate::service::{Body, Caller, Error, Listed, Round, Service, Total, TournamentView};
use crate::store::tournaments::PublicTournament;
use crate::tournament::roster::Roster;
use crate::tournament::{Scoring, as_csv, as_forum_text};

/// The tournaments that the caller runs or plays in
#[utoipa::path(get, path = "/api/v1/tournaments", tag = "tournaments", security(("token" = [])),
    responses((status = 200, body = Vec<Listed>)))]
pub async fn list_tournaments(State(service): State<Service>, caller: Caller) -> Reply<Json<Vec<Listed>>> {
    Ok(Json(service.tournaments(&caller).await?))
}

/// The tournaments that anyone may see, 50 to a page, the newest first
#[utoipa::path(get, path = "/api/v1/public-tournaments", tag = "tournaments", params(PageQuery),
    responses((status = 200, body = Vec<PublicTournament>)))]
pub async fn public_tournaments(
    State(service): State<Service>,
    Query(query): Query<PageQuery>,
) -> Reply<Json<Vec<PublicTournament>>> {
    Ok(Json(service.public_tournaments(query.page.unwrap_or(0)).await?))
}

/// Start a tournament
#[utoipa::path(post, path = "/api/v1/tournaments", tag = "tournaments", security(("token" = [])),
    request_body = NewTournament,
    responses((status = 201, body = TournamentView)))]
pub async fn create_tournament(
    State(service): State<Service>,
    caller: Caller,
    body: Body<NewTournament>,
) -> Reply<(StatusCode, Json<TournamentView>)> {
    Ok((StatusCode::CREATED, Json(service.create_tournament(&caller, body).await?)))
}

/// Its entrants, every game, and the standings
#[utoipa::path(get, path = "/api/v1/tournaments/{id}", tag = "tournaments", security(("token" = [])),
    params(("id" = Uuid, Path)),
    responses((status = 200, body = TournamentView)))]
pub async fn show_tournament(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
) -> Reply<Json<TournamentView>> {
    Ok(Json(service.tournament(&caller, id).await?))
}

/// Read a sheet of people, as CSV or .xlsx, and store nothing
#[utoipa::path(post, path = "/api/v1/roster-checks", tag = "tournaments", security(("token" = [])),
    request_body(content = String, content_type = "text/csv"),
    responses((status = 200, body = Roster)))]
pub async fn check_roster(
    State(service): State<Service>,
    caller: Caller,
    body: Bytes,
) -> Reply<Json<Roster>> {
    Ok(Json(service.check_roster(&caller, body.into()).await?))
}

/// Add the entrants in a CSV or .xlsx file, and correct those that are there
#[utoipa::path(post, path = "/api/v1/tournaments/{id}/entrants", tag = "tournaments", security(("token" = [])),
    params(("id" = Uuid, Path)), request_body(content = String, content_type = "text/csv"),
    responses((status = 200, body = TournamentView)))]
pub async fn enrol(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
    body: Bytes,
) -> Reply<Json<TournamentView>> {
    Ok(Json(service.enrol(&caller, id, body.into()).await?))
}

/// Add one entrant
#[utoipa::path(post, path = "/api/v1/tournaments/{id}/entrants/new", tag = "tournaments", security(("token" = [])),
    params(("id" = Uuid, Path)), request_body = NewEntrant,
    responses((status = 200, body = TournamentView)))]
pub async fn add_entrant(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
    body: Body<NewEntrant>,
) -> Reply<Json<TournamentView>> {
    Ok(Json(service.add_entrant(&caller, id, body).await?))
}

/// Correct, replace or withdraw an entrant, or adjust his points
#[utoipa::path(post, path = "/api/v1/tournaments/{id}/entrants/{entrant}", tag = "tournaments", security(("token" = [])),
    params(("id" = Uuid, Path), ("entrant" = i32, Path)), request_body = EntrantChange,
    responses((status = 200, body = TournamentView)))]
pub async fn change_entrant(
    State(service): State<Service>,
    caller: Caller,
    Path((id, entrant)): Path<(Uuid, i32)>,
    body: Body<EntrantChange>,
) -> Reply<Json<TournamentView>> {
    Ok(Json(service.change_entrant(&caller, id, entrant, body).await?))
}

/// Name a deputy, or stand one down
#[utoipa::path(post, path = "/api/v1/tournaments/{id}/deputies", tag = "tournaments", security(("token" = [])),
    params(("id" = Uuid, Path)), request_body = DeputyChange,
    responses((status = 200, body = TournamentView)))]
pub async fn change_deputies(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
    body: Body<DeputyChange>,
) -> Reply<Json<TournamentView>> {
    Ok(Json(service.change_deputies(&caller, id, body).await?))
}

/// Pair the next round and make its games
#[utoipa::path(post, path = "/api/v1/tournaments/{id}/rounds", tag = "tournaments", security(("token" = [])),
    params(("id" = Uuid, Path)), request_body = NewRound,
    responses((status = 201, body = Round)))]
pub async fn make_round(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
    body: Body<NewRound>,
) -> Reply<(StatusCode, Json<Round>)> {
    Ok((StatusCode::CREATED, Json(service.make_round(&caller, id, body).await?)))
}

/// Take back the last round, if no move stands in it
#[utoipa::path(post, path = "/api/v1/tournaments/{id}/rounds/{round}/cancellation", tag = "tournaments", security(("token" = [])),
    params(("id" = Uuid, Path), ("round" = i32, Path)), request_body = Option<TakeBack>,
    responses((status = 200, body = TournamentView)))]
pub async fn take_back_round(
    State(service): State<Service>,
    caller: Caller,
    Path((id, round)): Path<(Uuid, i32)>,
    body: Body<TakeBack>,
) -> Reply<Json<TournamentView>> {
    Ok(Json(service.take_back_round(&caller, id, round, body).await?))
}

/// Change what each result scores
#[utoipa::path(post, path = "/api/v1/tournaments/{id}/scoring", tag = "tournaments", security(("token" = [])),
    params(("id" = Uuid, Path)), request_body = Scoring,
    responses((status = 200, body = TournamentView)))]
pub async fn change_scoring(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
    body: Body<ScoringChange>,
) -> Reply<Json<TournamentView>> {
    Ok(Json(service.change_scoring(&caller, id, body).await?))
}

/// Findings by player and rule
#[utoipa::path(get, path = "/api/v1/tournaments/{id}/totals", tag = "tournaments", security(("token" = [])),
    params(("id" = Uuid, Path)),
    responses((status = 200, body = Vec<Total>)))]
pub async fn totals(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
) -> Reply<Json<Vec<Total>>> {
    Ok(Json(service.totals(&caller, id).await?))
}

/// The standings as CSV
#[utoipa::path(get, path = "/api/v1/tournaments/{id}/standings.csv", tag = "tournaments", security(("token" = [])),
    params(("id" = Uuid, Path)),
    responses((status = 200, body = String, content_type = "text/csv")))]
pub async fn standings_csv(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
) -> Reply<Response> {
    let csv = as_csv(&service.tournament(&caller, id).await?.standings).map_err(Error::from)?;
    Ok(download("standings.csv", "text/csv; charset=utf-8", csv))
}

/// The standings as forum text
#[utoipa::path(get, path = "/api/v1/tournaments/{id}/standings.txt", tag = "tournaments", security(("token" = [])),
    params(("id" = Uuid, Path)),
    responses((status = 200, body = String, content_type = "text/plain")))]
pub async fn standings_text(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
) -> Reply<Response> {
    let view = service.tournament(&caller, id).await?;
    Ok(download(
        "standings.txt",
        "text/plain; charset=utf-8",
        as_forum_text(&view.title, &view.standings).into(),
    ))
}

/// A zip of every record that the caller may have
#[utoipa::path(get, path = "/api/v1/tournaments/{id}/record", tag = "audit", security(("token" = [])),
    params(("id" = Uuid, Path)),
    responses((status = 200, body = FileBytes, content_type = "application/zip")))]
pub async fn tournament_record(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
) -> Reply<Response> {
    let (name, zip) = service.tournament_record(&caller, id).await?;
    super::download_zip(&name, zip).await
}

/// Audit every game here
#[utoipa::path(get, path = "/api/v1/tournaments/{id}/audit", tag = "audit", security(("token" = [])),
    params(("id" = Uuid, Path)),
    responses((status = 200, body = Vec<AuditResult>)))]
pub async fn audit_tournament(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
) -> Reply<Json<Vec<AuditResult>>> {
    Ok(Json(service.audit_tournament(&caller, id).await?))
}
