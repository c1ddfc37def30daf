use axum::Json;

use super::{Reply, bodies};
use crate::http::extract::MoveForm;
use crate::service::{self, Caller, Inspected};

/// Say what the arbiter understands of some files. Nothing is stored
#[utoipa::path(post, path = "/api/v1/inspections", tag = "games", security(("token" = [])),
    request_body(content = bodies::Files, content_type = "multipart/form-data"),
    responses((status = 200, body = Inspected), (status = 422, description = "No file was sent")))]
pub async fn inspect(caller: Caller, form: MoveForm) -> Reply<Json<Inspected>> {
    Ok(Json(service::inspect(&caller, form.uploads).await?))
}
