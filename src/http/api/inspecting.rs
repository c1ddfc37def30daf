use axum::Json;

use super::Reply;
use crate::http::forms::Files;
use crate::service::{self, Caller, Inspected};

/// Say what the arbiter understands of some files. Nothing is stored
#[utoipa::path(post, path = "/api/v1/inspections", tag = "games", security(("token" = [])),
    request_body(content = Files, content_type = "multipart/form-data"),
    responses((status = 200, body = Inspected), (status = 422, description = "No file was sent")))]
pub async fn inspect(caller: Caller, form: Files) -> Reply<Json<Inspected>> {
    Ok(Json(service::inspect(&caller, form.file).await?))
}
