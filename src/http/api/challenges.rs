//! The routes for the club's challenges.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use uuid::Uuid;

use super::Reply;
use crate::http::extract::Path;
use crate::service::requests::{ClubAnswer, NewChallenge};
use crate::service::{Body, Caller, ChallengeAnswered, ChallengeView, Service};

/// The open challenges that the caller has posted or may accept
#[utoipa::path(get, path = "/api/v1/challenges", tag = "club", security(("token" = [])),
    responses((status = 200, body = Vec<ChallengeView>)))]
pub async fn challenges(State(service): State<Service>, caller: Caller) -> Reply<Json<Vec<ChallengeView>>> {
    Ok(Json(service.challenges(&caller).await?))
}

/// Post a challenge, to every member or to one
#[utoipa::path(post, path = "/api/v1/challenges", tag = "club", security(("token" = [])),
    request_body = NewChallenge, responses((status = 201, body = ChallengeView)))]
pub async fn post_challenge(
    State(service): State<Service>,
    caller: Caller,
    body: Body<NewChallenge>,
) -> Reply<(StatusCode, Json<ChallengeView>)> {
    Ok((StatusCode::CREATED, Json(service.post_challenge(&caller, body).await?)))
}

/// Accept a challenge, which starts its game, or decline or withdraw it
#[utoipa::path(post, path = "/api/v1/challenges/{challenge}", tag = "club", security(("token" = [])),
    params(("challenge" = Uuid, Path)), request_body = ClubAnswer,
    responses((status = 200, body = ChallengeAnswered), (status = 409, description = "It is no longer open")))]
pub async fn answer_challenge(
    State(service): State<Service>,
    caller: Caller,
    Path(id): Path<Uuid>,
    body: Body<ClubAnswer>,
) -> Reply<Json<ChallengeAnswered>> {
    Ok(Json(service.answer_challenge(&caller, id, body).await?))
}
