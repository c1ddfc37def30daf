//! The routes for setting up a table.

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::StatusCode;

use super::Reply;
use crate::http::extract::{Path, Query};
use crate::input::spreadsheet::SheetRow;
use crate::service::{Body, Caller, CheckedTable, Service, Setup, SetupLinks, SetupParts, army_sheet_rows};

/// A table's scenario's faults, and what its built-in book says of each army. Nothing is stored
#[utoipa::path(post, path = "/api/v1/table-checks", operation_id = "check_table", tag = "tables",
    request_body = Object, responses((status = 200, body = CheckedTable)))]
pub async fn check(State(service): State<Service>, body: Bytes) -> Reply<Json<CheckedTable>> {
    Ok(Json(service.check_table(body.into()).await?))
}

#[derive(serde::Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct SheetQuery {
    /// The headings that the sheet may have, with commas between them. They show how its cells are divided.
    headings: Option<String>,
}

/// Split an army from a spreadsheet into rows and cells. Nothing is stored
#[utoipa::path(post, path = "/api/v1/army-sheets", operation_id = "read_army_sheet", tag = "tables", params(SheetQuery),
    request_body(content = String, content_type = "text/csv"),
    responses((status = 200, body = Vec<SheetRow>), (status = 422, description = "The sheet is too large")))]
pub async fn army_sheet(Query(query): Query<SheetQuery>, body: Bytes) -> Reply<Json<Vec<SheetRow>>> {
    Ok(Json(army_sheet_rows(body.into(), query.headings.unwrap_or_default()).await?))
}

/// Keep an unfinished table, with a link for each side to set up its own army
#[utoipa::path(post, path = "/api/v1/setups", operation_id = "share_setup", tag = "tables", security(("token" = [])),
    request_body = SetupParts, responses((status = 201, body = SetupLinks)))]
pub async fn share(
    State(service): State<Service>,
    caller: Caller,
    body: Body<SetupParts>,
) -> Reply<(StatusCode, Json<SetupLinks>)> {
    Ok((StatusCode::CREATED, Json(service.share_setup(&caller, body).await?)))
}

/// An unfinished table
#[utoipa::path(get, path = "/api/v1/setups/{key}", operation_id = "show_setup", tag = "tables",
    params(("key" = String, Path)), responses((status = 200, body = Setup)))]
pub async fn show(State(service): State<Service>, Path(key): Path<String>) -> Reply<Json<Setup>> {
    Ok(Json(service.setup(&key, None).await?))
}

/// Replace parts of an unfinished table
#[utoipa::path(post, path = "/api/v1/setups/{key}", operation_id = "change_setup", tag = "tables",
    params(("key" = String, Path)), request_body = SetupParts,
    responses((status = 200, body = Setup), (status = 403, description = "A side's key changes only that side"),
        (status = 409, description = "It has changed since the `revision` that was sent")))]
pub async fn change(
    State(service): State<Service>,
    Path(key): Path<String>,
    body: Body<SetupParts>,
) -> Reply<Json<Setup>> {
    Ok(Json(service.setup(&key, Some(body)).await?))
}
