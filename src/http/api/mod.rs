//! The routes. The OpenAPI file is generated from them.

mod accounts;
mod agreements;
mod briefing;
mod challenges;
mod conversation;
pub mod games;
pub mod inspecting;
mod letters;
mod mail;
mod members;
pub mod results;
mod rulebooks;
mod shelf;
mod tables;
mod tournaments;
mod turns;
mod umpiring;

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use serde::Serialize;

use tokio_util::io::ReaderStream;
use utoipa::openapi::security::{HttpAuthScheme, HttpBuilder, SecurityScheme};
use utoipa::openapi::{self, Content, Ref, ResponseBuilder};
use utoipa::{OpenApi, ToSchema};
use utoipa_axum::routes;

use super::extract::Path;
use super::routes::Cost::{Costly, Free, Heavy, Light, Mailing, Records, SignIn, Trial, Upload};
use super::routes::Routes;
use super::{Problem, problem};
use crate::record::{Format, RECEIPT_NAMESPACE};
use crate::service::{Error, Service};

type Reply<T> = Result<T, Problem>;

#[derive(OpenApi)]
#[openapi(info(title = "arbiter"), components(schemas(Problem)))]
struct Api;

/// Every route of the API, with what it costs.
pub fn routes() -> Routes {
    let groups = [
        server_routes,
        account_routes,
        club_routes,
        game_routes,
        turn_routes,
        umpiring_routes,
        tournament_routes,
        table_and_rulebook_routes,
    ];
    let mut routes = Routes::new(Api::openapi());
    for add_group in groups {
        routes = add_group(routes);
    }
    routes
}

fn server_routes(routes: Routes) -> Routes {
    routes
        .api(Free, routes!(health))
        .api(Light, routes!(server_key))
        .api(Light, routes!(description))
        .api(Light, routes!(schema))
}

fn account_routes(routes: Routes) -> Routes {
    routes
        .api(Light, routes!(accounts::create))
        .api(Light, routes!(accounts::me))
        .api(Light, routes!(accounts::change_keys))
        .api(SignIn, routes!(accounts::accept_invitation))
        .api(Light, routes!(accounts::link_own_account))
        .api(Light, routes!(accounts::spare_link))
        .api(Light, routes!(accounts::link_account))
        .api(Light, routes!(accounts::link_seat))
        .api(SignIn, routes!(accounts::accept_link))
        .api(Light, routes!(accounts::cancel_link))
        .api(Light, routes!(mail::change_account))
        .api(SignIn, routes!(mail::confirm_address))
        .api(Mailing, routes!(mail::mail_link))
        .api(Light, routes!(mail::seat_mail))
        .api(Light, routes!(mail::ingest))
        .api(Light, routes!(mail::undelivered))
        .api(Light, routes!(mail::retry))
        .api(Light, routes!(mail::webhooks))
        .api(Light, routes!(mail::change_webhooks))
}

fn club_routes(routes: Routes) -> Routes {
    routes
        .api(Light, routes!(challenges::challenges))
        .api(Costly, routes!(challenges::post_challenge))
        .api(Heavy, routes!(challenges::answer_challenge))
        .api(Light, routes!(members::club, members::change_club))
        .api(Light, routes!(members::members))
        .api(Heavy, routes!(members::invite))
        .api(Heavy, routes!(members::invite_sheet))
        .api(Light, routes!(members::profile, members::change_member))
        .api(Light, routes!(members::link_member))
        .api(Light, routes!(members::join_requests))
        .api(Mailing, routes!(members::ask_to_join))
        .api(Light, routes!(members::answer_join_request))
        .api(Light, routes!(results::ladder))
        .api(Light, routes!(results::results, results::report_result))
        .api(Heavy, routes!(results::results_csv))
        .api(Light, routes!(results::correct_result))
        .api(Light, routes!(results::withdraw_result))
        .api(Light, routes!(results::result_reports))
        .api(Light, routes!(results::answer_report))
        .api(Light, routes!(shelf::shelf))
        .api(Heavy, routes!(shelf::shelve))
        .api(Heavy, routes!(shelf::read_shelf))
        .api(Light, routes!(shelf::remove_from_shelf))
        .api(Light, routes!(shelf::battle_picture))
        .api(Heavy, routes!(shelf::shelved_scenario))
}

fn game_routes(routes: Routes) -> Routes {
    routes
        .api(Heavy, routes!(agreements::list_agreements))
        .api(Heavy, routes!(agreements::work_agreement))
        .api(Heavy, routes!(agreements::flags))
        .api(Heavy, routes!(conversation::conversation, conversation::say))
        .api(Light, routes!(games::clock))
        .api(Light, routes!(games::work_clock))
        .api(Heavy, routes!(games::create))
        .api(Light, routes!(games::list))
        .api(Light, routes!(games::show))
        .api(Heavy, routes!(games::map))
        .api(Light, routes!(games::history))
        .api(Light, routes!(games::publicity))
        .api(Light, routes!(games::public_games))
        .api(Light, routes!(games::events))
        .api(Costly, routes!(games::import))
        .api(Heavy, routes!(games::story))
        .api(Light, routes!(games::example))
        .api(Heavy, routes!(games::position))
        .api(Light, routes!(games::concede))
        .api(Costly, routes!(inspecting::inspect))
        .api(Trial, routes!(inspecting::trial))
}

fn turn_routes(routes: Routes) -> Routes {
    routes
        .api(Heavy, routes!(briefing::briefing))
        .api(Costly, routes!(briefing::night_map))
        .api(Mailing, routes!(letters::renew_link))
        .api(Light, routes!(letters::held_save))
        .api(Light, routes!(letters::send_held_save))
        .api(Light, routes!(turns::submit))
        .api(Light, routes!(turns::list))
        .api(Costly, routes!(turns::check))
        .api(Heavy, routes!(turns::orders))
        .api(Light, routes!(turns::file))
        .api(Light, routes!(turns::report))
        .api(Light, routes!(turns::whole_move))
}

fn umpiring_routes(routes: Routes) -> Routes {
    routes
        .api(Heavy, routes!(umpiring::score))
        .api(Light, routes!(umpiring::findings))
        .api(Light, routes!(umpiring::needs))
        .api(Heavy, routes!(umpiring::take_step))
        .api(Light, routes!(umpiring::drafts))
        .api(Heavy, routes!(umpiring::share_drafts))
        .api(Heavy, routes!(umpiring::undo))
        .api(Heavy, routes!(umpiring::correct_time))
        .api(Light, routes!(umpiring::settle))
        .api(Light, routes!(umpiring::replace))
        .api(Light, routes!(umpiring::draft))
        .api(Records, routes!(umpiring::record))
        .api(Records, routes!(umpiring::audit))
        .api(Upload, routes!(umpiring::load))
}

fn tournament_routes(routes: Routes) -> Routes {
    routes
        .api(Light, routes!(tournaments::list_tournaments))
        .api(Light, routes!(tournaments::public_tournaments))
        .api(Heavy, routes!(tournaments::create_tournament))
        .api(Light, routes!(tournaments::show_tournament))
        .api(Heavy, routes!(tournaments::check_roster))
        .api(Heavy, routes!(tournaments::enrol))
        .api(Light, routes!(tournaments::add_entrant))
        .api(Light, routes!(tournaments::change_entrant))
        .api(Light, routes!(tournaments::change_deputies))
        .api(Heavy, routes!(tournaments::make_round))
        .api(Light, routes!(tournaments::take_back_round))
        .api(Light, routes!(tournaments::change_scoring))
        .api(Heavy, routes!(tournaments::totals))
        .api(Light, routes!(tournaments::standings_csv))
        .api(Light, routes!(tournaments::standings_text))
        .api(Records, routes!(tournaments::tournament_record))
        .api(Records, routes!(tournaments::audit_tournament))
}

fn table_and_rulebook_routes(routes: Routes) -> Routes {
    routes
        .api(Costly, routes!(rulebooks::upload))
        .api(Light, routes!(rulebooks::kept))
        .api(Costly, routes!(rulebooks::check))
        .api(Light, routes!(rulebooks::unlist))
        .api(Light, routes!(rulebooks::versions))
        .api(Light, routes!(rulebooks::share))
        .api(Light, routes!(rulebooks::unshare))
        .api(Light, routes!(rulebooks::show))
        .api(Light, routes!(rulebooks::of_game))
        .api(Heavy, routes!(rulebooks::amend))
        .api(Heavy, routes!(tables::check))
        .api(Heavy, routes!(tables::army_sheet))
        .api(Costly, routes!(tables::share))
        .api(Light, routes!(tables::show))
        .api(Heavy, routes!(tables::change))
}

/// Says once what holds for every route: the token, and that any error is a problem document.
pub fn complete(api: &mut openapi::OpenApi) {
    api.info.license = None;
    let bearer = SecurityScheme::Http(HttpBuilder::new().scheme(HttpAuthScheme::Bearer).build());
    api.components.get_or_insert_default().add_security_scheme("token", bearer);
    let operations = api.paths.paths.values_mut().flat_map(|path| [&mut path.get, &mut path.post]).flatten();
    for responses in operations.map(|operation| &mut operation.responses.responses) {
        responses.insert("default".into(), ResponseBuilder::new().description("Any other error").into());
        for (status, response) in responses.iter_mut() {
            let openapi::RefOr::T(response) = response else { continue };
            if response.description.is_empty() {
                let reason = status.parse::<StatusCode>().ok().and_then(|status| status.canonical_reason());
                response.description = reason.unwrap_or_default().into();
            }
            if !status.starts_with('2') {
                let problem = Content::new(Some(Ref::from_schema_name("Problem")));
                response.content.insert(problem::MEDIA_TYPE.into(), problem.into());
            }
        }
    }
}

#[derive(Serialize, ToSchema)]
struct Health {
    status: &'static str,
}

/// Whether the service answers, and its database can store a turn
#[utoipa::path(get, path = "/healthz", tag = "server",
    responses((status = 200, body = Health), (status = 503, description = "The database is away or read-only")))]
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
pub fn download(name: &str, media_type: &str, bytes: Vec<u8>) -> Response {
    (attachment(name, media_type), bytes).into_response()
}

fn attachment(name: &str, media_type: &str) -> [(&'static str, String); 2] {
    [("content-type", media_type.into()), ("content-disposition", format!("attachment; filename=\"{name}\""))]
}

/// Streams the file, so that it is never whole in memory.
async fn download_zip(name: &str, zip: std::fs::File) -> Reply<Response> {
    let zip = tokio::fs::File::from_std(zip);
    let length = zip.metadata().await.map_err(|error| Error::Internal(error.into()))?.len();
    let body = axum::body::Body::from_stream(ReaderStream::with_capacity(zip, 64 << 10));
    Ok((attachment(name, "application/zip"), [("content-length", length)], body).into_response())
}
