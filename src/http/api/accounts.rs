use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::StatusCode;

use super::{Reply, bodies};
use crate::service::{Accepted, AccountView, Caller, NewAccount, Service};

/// Make an account for an organiser
#[utoipa::path(post, path = "/api/v1/accounts", operation_id = "create_account", tag = "accounts",
    security(("token" = [])),
    request_body = bodies::Person,
    responses((status = 201, body = NewAccount), (status = 403, description = "The caller is not the operator")))]
pub async fn create(
    State(service): State<Service>,
    caller: Caller,
    body: Bytes,
) -> Reply<(StatusCode, Json<NewAccount>)> {
    Ok((StatusCode::CREATED, Json(service.create_account(&caller, &body).await?)))
}

/// The caller's account and keys
#[utoipa::path(get, path = "/api/v1/me", tag = "accounts",
    security(("token" = [])), responses((status = 200, body = AccountView)))]
pub async fn me(State(service): State<Service>, caller: Caller) -> Reply<Json<AccountView>> {
    Ok(Json(service.account(&caller).await?))
}

/// Add a key, retire one, or both
#[utoipa::path(post, path = "/api/v1/me/keys", tag = "accounts",
    security(("token" = [])), request_body = bodies::KeyChange,
    responses((status = 200, body = AccountView), (status = 409, description = "The account would have no key")))]
pub async fn change_keys(
    State(service): State<Service>,
    caller: Caller,
    body: Bytes,
) -> Reply<Json<AccountView>> {
    Ok(Json(service.change_keys(&caller, &body).await?))
}

/// Take a seat
///
/// With a token, the seat joins that account. Without, it makes a new one.
#[utoipa::path(post, path = "/api/v1/invitations/accept", tag = "accounts", security((), ("token" = [])),
    request_body = bodies::AcceptInvitation,
    responses(
        (status = 200, body = Accepted),
        (status = 404, description = "There is no such invitation"),
        (status = 409, description = "It was used with another key, or the account would see both sides")))]
pub async fn accept_invitation(
    State(service): State<Service>,
    caller: Option<Caller>,
    body: Bytes,
) -> Reply<Json<Accepted>> {
    Ok(Json(service.accept_invitation(caller.as_ref(), &body).await?))
}
