//! The routes for accounts, their keys and their sign-in links.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;

use super::Reply;
use crate::http::extract::Path;
use crate::record::SeatNumber;
use crate::service::requests::{AcceptInvitation, AcceptLink, KeyChange, Person};
use crate::service::{Accepted, AccountView, Body, Caller, Link, NewAccount, Service, SignedIn};

/// Make an account for an organiser
#[utoipa::path(post, path = "/api/v1/accounts", operation_id = "create_account", tag = "accounts",
    security(("token" = [])),
    request_body = Person,
    responses((status = 201, body = NewAccount), (status = 403, description = "The caller is not the operator")))]
pub async fn create(
    State(service): State<Service>,
    caller: Caller,
    body: Body<Person>,
) -> Reply<(StatusCode, Json<NewAccount>)> {
    Ok((StatusCode::CREATED, Json(service.create_account(&caller, body).await?)))
}

/// The caller's account and keys
#[utoipa::path(get, path = "/api/v1/me", tag = "accounts",
    security(("token" = [])), responses((status = 200, body = AccountView)))]
pub async fn me(State(service): State<Service>, caller: Caller) -> Reply<Json<AccountView>> {
    Ok(Json(service.account(&caller).await?))
}

/// Add, retire or name a key. Retiring one cancels the account's open links
#[utoipa::path(post, path = "/api/v1/me/keys", tag = "accounts",
    security(("token" = [])), request_body = KeyChange,
    responses((status = 200, body = AccountView), (status = 409, description = "The account would have no key")))]
pub async fn change_keys(
    State(service): State<Service>,
    caller: Caller,
    body: Body<KeyChange>,
) -> Reply<Json<AccountView>> {
    Ok(Json(service.change_keys(&caller, body).await?))
}

/// Take a seat
///
/// With a token, the seat joins that account. Without, it makes a new one.
#[utoipa::path(post, path = "/api/v1/invitations/accept", tag = "accounts", security((), ("token" = [])),
    request_body = AcceptInvitation,
    responses(
        (status = 200, body = Accepted),
        (status = 404, description = "There is no such invitation"),
        (status = 409, description = "It was used with another key, or the account would see both sides")))]
pub async fn accept_invitation(
    State(service): State<Service>,
    caller: Caller,
    body: Body<AcceptInvitation>,
) -> Reply<Json<Accepted>> {
    Ok(Json(service.accept_invitation(&caller, body).await?))
}

/// Make a one-use link that signs another device in to the caller's account
#[utoipa::path(post, path = "/api/v1/me/links", tag = "accounts", security(("token" = [])),
    responses((status = 200, body = Link)))]
pub async fn link_own_account(State(service): State<Service>, caller: Caller) -> Reply<Json<Link>> {
    Ok(Json(service.link_account(&caller, None).await?))
}

/// Make a one-use sign-in link that lasts five years, to keep in case the caller's device is lost
#[utoipa::path(post, path = "/api/v1/me/spare-link", tag = "accounts", security(("token" = [])),
    responses((status = 200, body = Link)))]
pub async fn spare_link(State(service): State<Service>, caller: Caller) -> Reply<Json<Link>> {
    Ok(Json(service.spare_link(&caller).await?))
}

/// Make a sign-in link for any account, as the operator
#[utoipa::path(post, path = "/api/v1/accounts/{id}/links", tag = "accounts", security(("token" = [])),
    params(("id" = uuid::Uuid, Path)), responses((status = 200, body = Link)))]
pub async fn link_account(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<uuid::Uuid>,
) -> Reply<Json<Link>> {
    Ok(Json(service.link_account(&caller, Some(id)).await?))
}

/// Make a new invitation for one seat, as the umpire or the operator
#[utoipa::path(post, path = "/api/v1/games/{id}/seats/{seat}/links", tag = "accounts", security(("token" = [])),
    params(("id" = uuid::Uuid, Path), ("seat" = i32, Path)), responses((status = 200, body = Link)))]
pub async fn link_seat(
    State(service): State<Service>,
    caller: Caller,
    Path((id, seat)): Path<(uuid::Uuid, SeatNumber)>,
) -> Reply<Json<Link>> {
    Ok(Json(service.link_seat(&caller, id, seat).await?))
}

/// Use a sign-in link, adding a key to its account
#[utoipa::path(post, path = "/api/v1/links/accept", tag = "accounts", request_body = AcceptLink,
    responses((status = 200, body = SignedIn), (status = 404, description = "It has been used, or has lapsed")))]
pub async fn accept_link(State(service): State<Service>, body: Body<AcceptLink>) -> Reply<Json<SignedIn>> {
    Ok(Json(service.accept_link(body).await?))
}

/// Cancel one of the open links that `GET /me` lists
#[utoipa::path(post, path = "/api/v1/me/links/{link}/cancellation", tag = "accounts", security(("token" = [])),
    params(("link" = String, Path)), responses((status = 200, body = AccountView)))]
pub async fn cancel_link(
    State(service): State<Service>,
    caller: Caller,
    Path(link): Path<String>,
) -> Reply<Json<AccountView>> {
    Ok(Json(service.cancel_link(&caller, &crate::input::printable(&link)).await?))
}
