//! The routes for addresses, notices, incoming mail and webhooks.

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;

use super::Reply;
use crate::http::extract::Path;
use crate::http::forms::FileBytes;
use crate::service::requests::{Confirmation, MailedLink, Preferences, SeatMail, WebhookChange};
use crate::service::{AccountView, Body, Caller, Error, MailView, Said, Service, Undelivered};
use crate::store::webhooks::Webhook;

/// Change the caller's name, address, time zone or notices
///
/// A new address is sent a link, and takes effect when that is confirmed.
#[utoipa::path(post, path = "/api/v1/me", tag = "mail", security(("token" = [])),
    request_body = Preferences, responses((status = 200, body = AccountView)))]
pub async fn change_account(
    State(service): State<Service>,
    caller: Caller,
    body: Body<Preferences>,
) -> Reply<Json<AccountView>> {
    Ok(Json(service.change_account(&caller, body).await?))
}

/// Confirm an address with the link that it was sent
#[utoipa::path(post, path = "/api/v1/me/address", tag = "mail", security(("token" = [])),
    request_body = Confirmation, responses((status = 200, body = Said)))]
pub async fn confirm_address(
    State(service): State<Service>,
    caller: Caller,
    body: Body<Confirmation>,
) -> Reply<Json<Said>> {
    Ok(Json(service.confirm_address(&caller, body).await?))
}

/// Have a sign-in link mailed. With a name, sign up
#[utoipa::path(post, path = "/api/v1/links/mail", tag = "mail",
    request_body = MailedLink, responses((status = 200, body = Said)))]
pub async fn mail_link(State(service): State<Service>, body: Body<MailedLink>) -> Reply<Json<Said>> {
    Ok(Json(service.mail_sign_in_link(body).await?))
}

/// Confirm a seat's address or choose its notices, with the token from its mail
#[utoipa::path(post, path = "/api/v1/mail/{token}", tag = "mail", security((), ("token" = [])),
    params(("token" = String, Path)), request_body = SeatMail, responses((status = 200, body = MailView)))]
pub async fn seat_mail(
    State(service): State<Service>,
    caller: Caller,
    Path(token): Path<String>,
    body: Body<SeatMail>,
) -> Reply<Json<MailView>> {
    Ok(Json(service.seat_mail(&caller, &token, Some(body)).await?))
}

/// Hand over a received message, as the operator
#[utoipa::path(post, path = "/api/v1/mail", tag = "mail", security(("token" = [])),
    request_body(content((FileBytes = "message/rfc822"), (FileBytes = "application/octet-stream"))),
    responses((status = 200, body = Said)))]
pub async fn ingest(State(service): State<Service>, caller: Caller, body: Bytes) -> Reply<Json<Said>> {
    caller.signed_in()?;
    if !caller.is_operator() {
        return Err(Error::Forbidden("Only the operator hands over mail.".into()).into());
    }
    Ok(Json(Said { message: service.ingest(body.into(), None).await? }))
}

/// Mail and webhooks that keep failing
#[utoipa::path(get, path = "/api/v1/undelivered", tag = "mail", security(("token" = [])),
    responses((status = 200, body = Vec<Undelivered>)))]
pub async fn undelivered(State(service): State<Service>, caller: Caller) -> Reply<Json<Vec<Undelivered>>> {
    Ok(Json(service.undelivered(&caller, false).await?))
}

/// Try them again now
#[utoipa::path(post, path = "/api/v1/undelivered", tag = "mail", security(("token" = [])),
    responses((status = 200, body = Vec<Undelivered>)))]
pub async fn retry(State(service): State<Service>, caller: Caller) -> Reply<Json<Vec<Undelivered>>> {
    Ok(Json(service.undelivered(&caller, true).await?))
}

/// The caller's webhooks, which hear of every game that he plays in or organises
#[utoipa::path(get, path = "/api/v1/me/webhooks", tag = "mail", security(("token" = [])),
    responses((status = 200, body = Vec<Webhook>)))]
pub async fn webhooks(State(service): State<Service>, caller: Caller) -> Reply<Json<Vec<Webhook>>> {
    Ok(Json(service.webhooks(&caller).await?))
}

/// Add a webhook, or remove one
#[utoipa::path(post, path = "/api/v1/me/webhooks", tag = "mail", security(("token" = [])),
    request_body = WebhookChange, responses((status = 200, body = Vec<Webhook>)))]
pub async fn change_webhooks(
    State(service): State<Service>,
    caller: Caller,
    body: Body<WebhookChange>,
) -> Reply<Json<Vec<Webhook>>> {
    Ok(Json(service.change_webhooks(&caller, body).await?))
}
