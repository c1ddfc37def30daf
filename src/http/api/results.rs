//! The routes for the club's results and its ladder.

use axum::Json;
use axum::extract::State;
use axum::response::Response;
use serde::Deserialize;
use utoipa::IntoParams;
use uuid::Uuid;

use super::{Reply, download};
use crate::http::extract::{Path, Query};
use crate::service::requests::{ClubAnswer, ResultReport, ResultWithdrawal};
use crate::service::{Body, Caller, ReportView, Reported, ResultsPage, Rung, Service};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ResultsQuery {
    /// Only this member's.
    pub member: Option<Uuid>,
    /// From 0. Each has 50.
    #[param(format = Int64, maximum = 4_294_967_295u32)]
    pub page: Option<u32>,
}

/// Everyone who has a rating, the best first
#[utoipa::path(get, path = "/api/v1/ladder", tag = "club", security(("token" = [])),
    responses((status = 200, body = Vec<Rung>)))]
pub async fn ladder(State(service): State<Service>, caller: Caller) -> Reply<Json<Vec<Rung>>> {
    Ok(Json(service.ladder(&caller).await?))
}

/// The club's results, the latest first, each with what it did to the ratings
#[utoipa::path(get, path = "/api/v1/results", tag = "club", security(("token" = [])), params(ResultsQuery),
    responses((status = 200, body = ResultsPage)))]
pub async fn results(
    State(service): State<Service>,
    caller: Caller,
    Query(query): Query<ResultsQuery>,
) -> Reply<Json<ResultsPage>> {
    Ok(Json(service.results(&caller, query.member, query.page.unwrap_or(0)).await?))
}

/// All of the club's results, for a spreadsheet
#[utoipa::path(get, path = "/api/v1/results.csv", tag = "club", security(("token" = [])),
    responses((status = 200, body = String, content_type = "text/csv")))]
pub async fn results_csv(State(service): State<Service>, caller: Caller) -> Reply<Response> {
    Ok(download("results.csv", "text/csv; charset=utf-8", service.results_csv(&caller).await?))
}

/// Report the result of a game that was played off the site
///
/// A player's report waits for his opponent. That of an organiser who did not play stands at once.
#[utoipa::path(post, path = "/api/v1/results", tag = "club", security(("token" = [])),
    request_body = ResultReport, responses((status = 200, body = Reported)))]
pub async fn report_result(
    State(service): State<Service>,
    caller: Caller,
    body: Body<ResultReport>,
) -> Reply<Json<Reported>> {
    Ok(Json(service.report_result(&caller, None, body).await?))
}

/// Correct such a result, in the same way
#[utoipa::path(post, path = "/api/v1/results/{result}", tag = "club", security(("token" = [])),
    params(("result" = Uuid, Path)), request_body = ResultReport, responses((status = 200, body = Reported)))]
pub async fn correct_result(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
    body: Body<ResultReport>,
) -> Reply<Json<Reported>> {
    Ok(Json(service.report_result(&caller, Some(id), body).await?))
}

/// Take a result off the ladder or put it back, in the same way
#[utoipa::path(post, path = "/api/v1/results/{result}/withdrawal", tag = "club", security(("token" = [])),
    params(("result" = Uuid, Path)), request_body = ResultWithdrawal, responses((status = 200, body = Reported)))]
pub async fn withdraw_result(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
    body: Body<ResultWithdrawal>,
) -> Reply<Json<Reported>> {
    Ok(Json(service.withdraw_result(&caller, id, body).await?))
}

/// The reports that the caller has made or must answer
#[utoipa::path(get, path = "/api/v1/result-reports", tag = "club", security(("token" = [])),
    responses((status = 200, body = Vec<ReportView>)))]
pub async fn result_reports(State(service): State<Service>, caller: Caller) -> Reply<Json<Vec<ReportView>>> {
    Ok(Json(service.result_reports(&caller).await?))
}

/// Confirm a report, or decline it or take it back
#[utoipa::path(post, path = "/api/v1/result-reports/{report}", tag = "club", security(("token" = [])),
    params(("report" = Uuid, Path)), request_body = ClubAnswer, responses((status = 200, body = Reported)))]
pub async fn answer_report(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
    body: Body<ClubAnswer>,
) -> Reply<Json<Reported>> {
    Ok(Json(service.answer_report(&caller, id, body).await?))
}
