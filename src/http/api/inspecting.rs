//! The routes for judging or describing files that belong to no game.

use axum::Json;
use axum::extract::State;

use super::Reply;
use crate::http::extract::Query;
use crate::http::forms::Files;
use crate::input::{Refusal, decode};
use crate::service::{
    self, Caller, Error, Inspected, Service, Trial, TrialBook, TrialFiles, TrialRequest, Upload,
};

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
    /// A built-in book for a hex map, or an uploaded book's id. The default is `battleground`. A `.toml` among the
    /// files is used in its place, for a caller with an account.
    rulebook: Option<String>,
    /// `french` or `allied` for a game that is still being played, and `umpire` for both armies. The default is the
    /// side that made the last save.
    view: Option<String>,
    /// Give the moves from this one on, and no summary.
    #[param(minimum = 1)]
    from: Option<usize>,
}

impl TrialQuery {
    pub fn with(self, files: TrialFiles) -> TrialRequest {
        let book = TrialBook::Named(self.rulebook.unwrap_or_else(|| "battleground".into()));
        TrialRequest { files, book, view: self.view, from: self.from }
    }

    pub fn with_uploads(self, uploads: Vec<Upload>) -> Result<TrialRequest, Error> {
        let is_book =
            |upload: &Upload| upload.name.as_ref().is_some_and(|name| name.to_lowercase().ends_with(".toml"));
        let (books, uploads): (Vec<_>, Vec<_>) = uploads.into_iter().partition(is_book);
        let request = self.with(TrialFiles::Uploaded(uploads));
        match &books[..] {
            [] => Ok(request),
            [book] => Ok(TrialRequest { book: TrialBook::Text(decode(&book.bytes).into()), ..request }),
            _ => Err(Refusal::of("request", "file", "send only one rulebook").into()),
        }
    }
}

/// Judge the saves of a game that was played elsewhere. Nothing is stored
#[utoipa::path(post, path = "/api/v1/trials", tag = "games", security((), ("token" = [])), params(TrialQuery),
    request_body(content = Files, content_type = "multipart/form-data"),
    responses((status = 200, body = Trial), (status = 403, description = "The operator has switched this off for visitors"),
        (status = 422, description = "Refused, with every fault")))]
pub async fn trial(
    State(service): State<Service>,
    caller: Caller,
    Query(query): Query<TrialQuery>,
    form: Files,
) -> Reply<Json<Trial>> {
    Ok(Json(service.trial(&caller, query.with_uploads(form.file)?).await?))
}
