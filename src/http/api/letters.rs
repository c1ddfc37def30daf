//! What only a player by mail needs: a fresh link, and his held save.

use axum::Json;
use axum::extract::State;
use uuid::Uuid;

use super::Reply;
use crate::http::extract::Path;
use crate::record::Receipt;
use crate::service::{Caller, HeldSaveView, Said, Service};

/// Have a fresh link mailed to a seat, with the token of one that has lapsed
#[utoipa::path(post, path = "/api/v1/letters/{token}/renewal", tag = "mail",
    params(("token" = String, Path)), responses((status = 200, body = Said)))]
pub async fn renew_link(State(service): State<Service>, Path(token): Path<String>) -> Reply<Json<Said>> {
    Ok(Json(service.renew_link(&token).await?))
}

/// The caller's save that drew a violation and waits for him, or null
#[utoipa::path(get, path = "/api/v1/games/{id}/held-save", tag = "mail", security(("token" = [])),
    params(("id" = Uuid, Path)), responses((status = 200, body = Option<HeldSaveView>)))]
pub async fn held_save(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
) -> Reply<Json<Option<HeldSaveView>>> {
    Ok(Json(service.held_save(&caller, id).await?))
}

/// Send that save as it is
#[utoipa::path(post, path = "/api/v1/games/{id}/held-save", tag = "mail", security(("token" = [])),
    params(("id" = Uuid, Path)),
    responses((status = 200, body = Receipt), (status = 409, description = "No save is waiting")))]
pub async fn send_held_save(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
) -> Reply<Json<Receipt>> {
    Ok(Json(service.send_held_save(&caller, id).await?))
}
