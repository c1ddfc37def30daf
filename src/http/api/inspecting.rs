use axum::Json;
use axum::extract::State;

use super::Reply;
use crate::http::extract::Query;
use crate::http::forms::Files;
use crate::service::{self, Caller, Inspected, Service, Trial, TrialFiles};

/// Say what the arbiter understands of some files. Nothing is stored
#[utoipa::path(post, path = "/api/v1/inspections", tag = "games", security(("token" = [])),
    request_body(content = Files, content_type = "multipart/form-data"),
    responses((status = 200, body = Inspected), (status = 422, description = "No file was sent")))]
pub async fn inspect(caller: Caller, form: Files) -> Reply<Json<Inspected>> {
    Ok(Json(service::inspect(&caller, form.file).await?))
}

#[derive(serde::Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct TrialQuery {
    /// A built-in book for a hex map. The default is `battleground`.
    rulebook: Option<String>,
}

impl TrialQuery {
    pub fn book(self) -> String {
        self.rulebook.unwrap_or_else(|| "battleground".into())
    }
}

/// Judge saves with no account or game. Nothing is stored
#[utoipa::path(post, path = "/api/v1/trials", tag = "games", params(TrialQuery),
    request_body(content = Files, content_type = "multipart/form-data"),
    responses((status = 200, body = Trial), (status = 403, description = "The operator has switched this off"),
        (status = 422, description = "Refused, with every fault")))]
pub async fn trial(
    State(service): State<Service>,
    Query(query): Query<TrialQuery>,
    form: Files,
) -> Reply<Json<Trial>> {
    Ok(Json(service.trial(query.book(), TrialFiles::Uploaded(form.file)).await?))
}
