//! HTTP: turns requests into the service's operations, and errors into problem documents.

mod api;
mod delivery;
mod extract;
mod forms;
mod intake;
mod observing;
mod pages;
mod problem;
mod routes;
mod session;
mod throttle;

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Router, middleware};
use tower_http::catch_panic::CatchPanicLayer;

use self::observing::Metrics;
pub use self::problem::Problem;
use self::routes::{Cost, Routes};
pub use self::throttle::Limits;
use self::throttle::Throttle;
use crate::service::Service;

fn all_routes() -> Routes {
    pages::add_to(api::routes()).get(Cost::Light, "/metrics", observing::metrics)
}

/// Every route, as in "GET /games/{id}".
pub fn route_list() -> Vec<String> {
    let (_, _, costs) = all_routes().finish();
    costs.routes()
}

pub fn router(service: Service, limits: Limits) -> Router {
    let (router, mut description, costs) = all_routes().finish();
    api::complete(&mut description);
    let throttle = Arc::new(Throttle::new(limits, costs));
    let metrics = Arc::new(Metrics::new());
    // A request passes through the layers from the last to the first.
    router
        .layer(Extension(Arc::new(description)))
        .layer(Extension(metrics.clone()))
        .fallback(pages::nowhere)
        .method_not_allowed_fallback(async || {
            Problem::new(StatusCode::METHOD_NOT_ALLOWED, "This route does not take that method.")
        })
        .with_state(service.clone())
        .layer(DefaultBodyLimit::disable())
        .layer(middleware::from_fn_with_state((throttle.clone(), service.clone()), throttle::queue))
        .layer(middleware::from_fn_with_state(throttle.clone(), throttle::count_failures))
        .layer(middleware::from_fn_with_state((throttle, service.clone()), intake::read_body))
        .layer(middleware::from_fn_with_state(service, give_up_if_frozen))
        .layer(CatchPanicLayer::custom(|_| Problem::internal().into_response()))
        .layer(middleware::from_fn(pages::problems_as_pages))
        .layer(middleware::from_fn_with_state(Arc::default(), delivery::deliver))
        .layer(middleware::map_response(keep_private))
        .layer(middleware::from_fn_with_state(metrics, observing::observe))
}

/// A request that is cut off has stored everything or nothing, so its client can send it again.
async fn give_up_if_frozen(
    State(service): State<Service>,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    tokio::select! {
        response = next.run(request) => Ok(response),
        error = service.database_frozen() => Err(error.into()),
    }
}

/// Nearly every reply is one reader's view, so no cache may keep it unless it says so itself.
async fn keep_private(mut response: Response) -> Response {
    let policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
                  form-action 'self'; base-uri 'none'; frame-ancestors 'none'";
    let headers = [
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CONTENT_SECURITY_POLICY, policy),
    ];
    for (name, value) in headers {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
