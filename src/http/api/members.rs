//! The routes for the club, its members and requests to join it.

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use uuid::Uuid;

use super::Reply;
use crate::http::extract::Path;
use crate::service::requests::{AskToJoin, ClubAnswer, ClubChange, MemberChange, MemberLink, NewMembers};
use crate::service::{Body, Caller, InvitedMembers, MemberView, Profile, Said, Service};
use crate::store::club::{Club, JoinRequest};

/// The club's name, and whom to ask about it
#[utoipa::path(get, path = "/api/v1/club", tag = "club", responses((status = 200, body = Club)))]
pub async fn club(State(service): State<Service>) -> Reply<Json<Club>> {
    Ok(Json(service.club().await?))
}

/// Change those, as an organiser
#[utoipa::path(post, path = "/api/v1/club", tag = "club", security(("token" = [])),
    request_body = ClubChange, responses((status = 200, body = Club)))]
pub async fn change_club(
    State(service): State<Service>,
    caller: Caller,
    body: Body<ClubChange>,
) -> Reply<Json<Club>> {
    Ok(Json(service.change_club(&caller, body).await?))
}

/// The club's members. An organiser also gets its guests, and those who are suspended
#[utoipa::path(get, path = "/api/v1/members", tag = "club", security(("token" = [])),
    responses((status = 200, body = Vec<MemberView>)))]
pub async fn members(State(service): State<Service>, caller: Caller) -> Reply<Json<Vec<MemberView>>> {
    Ok(Json(service.members(&caller).await?))
}

/// Invite people to be members, as an organiser
#[utoipa::path(post, path = "/api/v1/members", operation_id = "invite_members", tag = "club", security(("token" = [])),
    request_body = NewMembers, responses((status = 200, body = InvitedMembers)))]
pub async fn invite(
    State(service): State<Service>,
    caller: Caller,
    body: Body<NewMembers>,
) -> Reply<Json<InvitedMembers>> {
    Ok(Json(service.invite_members(&caller, body).await?))
}

/// Invite everyone in a CSV or .xlsx file, as an organiser
#[utoipa::path(post, path = "/api/v1/member-sheets", tag = "club", security(("token" = [])),
    request_body(content = String, content_type = "text/csv"), responses((status = 200, body = InvitedMembers)))]
pub async fn invite_sheet(
    State(service): State<Service>,
    caller: Caller,
    body: Bytes,
) -> Reply<Json<InvitedMembers>> {
    Ok(Json(service.invite_sheet(&caller, body.into()).await?))
}

/// One member's rating, games and usual pace
#[utoipa::path(get, path = "/api/v1/members/{member}", tag = "club", security(("token" = [])),
    params(("member" = Uuid, Path)), responses((status = 200, body = Profile)))]
pub async fn profile(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
) -> Reply<Json<Profile>> {
    Ok(Json(service.profile(&caller, id).await?))
}

/// Admit a guest, suspend a member or end that, or as the operator name an organiser
#[utoipa::path(post, path = "/api/v1/members/{member}", tag = "club", security(("token" = [])),
    params(("member" = Uuid, Path)), request_body = MemberChange, responses((status = 200, body = MemberView)))]
pub async fn change_member(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
    body: Body<MemberChange>,
) -> Reply<Json<MemberView>> {
    Ok(Json(service.change_member(&caller, id, body).await?))
}

/// Let a member back in, or invite him again, as an organiser
#[utoipa::path(post, path = "/api/v1/members/{member}/links", tag = "club", security(("token" = [])),
    params(("member" = Uuid, Path)), request_body = MemberLink, responses((status = 200, body = InvitedMembers)))]
pub async fn link_member(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
    body: Body<MemberLink>,
) -> Reply<Json<InvitedMembers>> {
    Ok(Json(service.link_member(&caller, id, body).await?))
}

/// The requests to join that wait for an organiser
#[utoipa::path(get, path = "/api/v1/join-requests", tag = "club", security(("token" = [])),
    responses((status = 200, body = Vec<JoinRequest>)))]
pub async fn join_requests(State(service): State<Service>, caller: Caller) -> Reply<Json<Vec<JoinRequest>>> {
    Ok(Json(service.join_requests(&caller).await?))
}

/// Ask to join the club
#[utoipa::path(post, path = "/api/v1/join-requests", tag = "club", security((), ("token" = [])),
    request_body = AskToJoin, responses((status = 200, body = Said)))]
pub async fn ask_to_join(
    State(service): State<Service>,
    caller: Caller,
    body: Body<AskToJoin>,
) -> Reply<Json<Said>> {
    Ok(Json(service.ask_to_join(&caller, body).await?))
}

/// Accept or decline a request to join, as an organiser
#[utoipa::path(post, path = "/api/v1/join-requests/{request}", tag = "club", security(("token" = [])),
    params(("request" = Uuid, Path)), request_body = ClubAnswer, responses((status = 200, body = InvitedMembers)))]
pub async fn answer_join_request(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
    body: Body<ClubAnswer>,
) -> Reply<Json<InvitedMembers>> {
    Ok(Json(service.answer_join_request(&caller, id, body).await?))
}
