//! The routes. The OpenAPI file is generated from them.

mod accounts;
mod agreements;

pub mod games;
pub mod inspecting;
mod mail;
mod rulebooks;
mod tournaments;
mod turns;
mod umpiring;

use axum::extract::State;
use axum::{Extension, Json, Router};
use serde::Serialize;
use std::sync::Arc;
use utoipa::openapi::security::{HttpAuthScheme, HttpBuilder, SecurityScheme};
use utoipa::openapi::{self, Content, Ref, ResponseBuilder};
use utoipa::{OpenApi, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::extract::Path;
use super::{Problem, problem};
use crate::record::{Format, RECEIPT_NAMESPACE};
use crate::service::Service;

type Reply<T> = Result<T, Problem>;

#[derive(OpenApi)]
#[openapi(info(title = "arbiter"), components(schemas(Problem)))]
struct Api;

pub fn router() -> Router<Service> {
    let (router, mut api) = OpenApiRouter::with_openapi(Api::openapi())
        .routes(routes!(health))
        .routes(routes!(server_key))
        .routes(routes!(description))
        .routes(routes!(schema))
        .routes(routes!(accounts::create))
        .routes(routes!(accounts::me, mail::change_account))
        .routes(routes!(mail::confirm_address))
        .routes(routes!(mail::mail_link))
        .routes(routes!(mail::seat_mail))
        .routes(routes!(mail::ingest))
        .routes(routes!(mail::undelivered, mail::retry))
        .routes(routes!(mail::webhooks, mail::change_webhooks))
        .routes(routes!(games::clock, games::work_clock))
        .routes(routes!(accounts::change_keys))
        .routes(routes!(accounts::accept_invitation))
        .routes(routes!(games::create, games::list))
        .routes(routes!(accounts::link_own_account))
        .routes(routes!(accounts::link_account))
        .routes(routes!(accounts::link_seat))
        .routes(routes!(accounts::accept_link))
        .routes(routes!(games::show))
        .routes(routes!(games::map))
        .routes(routes!(games::history))
        .routes(routes!(games::publicity))
        .routes(routes!(games::public_games))
        .routes(routes!(games::events))
        .routes(routes!(games::import))
        .routes(routes!(inspecting::inspect))
        .routes(routes!(inspecting::trial))
        .routes(routes!(games::story))
        .routes(routes!(accounts::cancel_link))
        .routes(routes!(games::example))
        .routes(routes!(games::position))
        .routes(routes!(games::concede))
        .routes(routes!(turns::submit, turns::list))
        .routes(routes!(turns::check))
        .routes(routes!(umpiring::findings, umpiring::take_step))
        .routes(routes!(umpiring::drafts, umpiring::share_drafts))
        .routes(routes!(tournaments::list_tournaments, tournaments::create_tournament))
        .routes(routes!(agreements::list_agreements, agreements::work_agreement))
        .routes(routes!(agreements::flags))
        .routes(routes!(umpiring::undo))
        .routes(routes!(umpiring::settle))
        .routes(routes!(umpiring::replace))
        .routes(routes!(umpiring::draft))
        .routes(routes!(umpiring::record))
        .routes(routes!(umpiring::audit))
        .routes(routes!(umpiring::load))
        .routes(routes!(tournaments::show_tournament))
        .routes(routes!(tournaments::enrol))
        .routes(routes!(tournaments::change_entrant))
        .routes(routes!(tournaments::change_deputies))
        .routes(routes!(tournaments::make_round))
        .routes(routes!(tournaments::totals))
        .routes(routes!(tournaments::standings_csv))
        .routes(routes!(tournaments::standings_text))
        .routes(routes!(tournaments::tournament_record))
        .routes(routes!(tournaments::audit_tournament))
        .routes(routes!(turns::orders))
        .routes(routes!(turns::file))
        .routes(routes!(turns::report))
        .routes(routes!(turns::whole_move))
        .routes(routes!(rulebooks::upload))
        .routes(routes!(rulebooks::show))
        .routes(routes!(rulebooks::of_game, rulebooks::amend))
        .split_for_parts();
    complete(&mut api);
    router.layer(Extension(Arc::new(api)))
}

/// Says once what holds for every route: the token, and that any error is a problem document.
fn complete(api: &mut openapi::OpenApi) {
    api.info.license = None;
    let bearer = SecurityScheme::Http(HttpBuilder::new().scheme(HttpAuthScheme::Bearer).build());
    api.components.get_or_insert_default().add_security_scheme("token", bearer);
    let operations = api.paths.paths.values_mut().flat_map(|path| [&mut path.get, &mut path.post]).flatten();
    for responses in operations.map(|operation| &mut operation.responses.responses) {
        responses.insert("default".into(), ResponseBuilder::new().description("Any other error").into());
        for (_, response) in responses.iter_mut().filter(|(status, _)| !status.starts_with('2')) {
            if let openapi::RefOr::T(response) = response {
                response.content.insert(
                    problem::MEDIA_TYPE.into(),
                    Content::new(Some(Ref::from_schema_name("Problem"))).into(),
                );
            }
        }
    }
}

#[derive(Serialize, ToSchema)]
struct Health {
    status: &'static str,
}

/// Whether the service and its database answer
#[utoipa::path(get, path = "/healthz", tag = "server",
    responses((status = 200, body = Health), (status = 503, description = "The database is away")))]
async fn health(State(service): State<Service>) -> Reply<Json<Health>> {
    service.check_health().await?;
    Ok(Json(Health { status: "ok" }))
}

#[derive(Serialize, ToSchema)]
struct ServerKey {
    /// As in an OpenSSH `.pub` file.
    key: String,
    fingerprint: String,
    namespace: &'static str,
}

/// The key that signs receipts
#[utoipa::path(get, path = "/api/v1/server-key", tag = "server", responses((status = 200, body = ServerKey)))]
async fn server_key(State(service): State<Service>) -> Json<ServerKey> {
    let key = service.server_key();
    Json(ServerKey { key: key.to_string(), fingerprint: key.fingerprint(), namespace: RECEIPT_NAMESPACE })
}

/// This description
#[utoipa::path(get, path = "/api/v1/openapi.json", tag = "server", responses((status = 200, body = Object)))]
async fn description(Extension(api): Extension<Arc<openapi::OpenApi>>) -> Json<openapi::OpenApi> {
    Json((*api).clone())
}

/// The JSON Schema of a file format
#[utoipa::path(get, path = "/api/v1/schemas/{format}", tag = "server",
    params(("format" = inline(Format), Path)), responses((status = 200, body = Object)))]
async fn schema(Path(format): Path<Format>) -> Json<serde_json::Value> {
    Json(format.schema())
}

/// `name` must be safe in a header.
pub fn download(name: &str, media_type: &str, bytes: Vec<u8>) -> axum::response::Response {
    let headers =
        [("content-type", media_type), ("content-disposition", &format!("attachment; filename=\"{name}\""))];
    axum::response::IntoResponse::into_response((headers, bytes))
}
