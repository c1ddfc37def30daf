//! HTTP: turns requests into the service's operations, and errors into problem documents.

mod api;
mod extract;
mod intake;
mod problem;

use axum::extract::{DefaultBodyLimit, Request};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Router, middleware};
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::trace::{DefaultOnResponse, TraceLayer};

pub use self::intake::Limits;
pub use self::problem::Problem;
use crate::service::Service;

pub fn router(service: Service, limits: Limits) -> Router {
    let span = |request: &Request| tracing::info_span!("request", method = %request.method(), path = request.uri().path());
    api::router()
        .fallback(async || {
            Problem::new(
                StatusCode::NOT_FOUND,
                "There is nothing here. /api/v1/openapi.json lists the routes.",
            )
        })
        .method_not_allowed_fallback(async || {
            Problem::new(StatusCode::METHOD_NOT_ALLOWED, "This route does not take that method.")
        })
        .with_state(service)
        .layer(DefaultBodyLimit::disable())
        .layer(middleware::from_fn_with_state(limits, intake::read_body))
        .layer(CatchPanicLayer::custom(|_| Problem::internal().into_response()))
        .layer(middleware::map_response(keep_private))
        .layer(
            TraceLayer::new_for_http()
                .make_span_with(span)
                .on_response(DefaultOnResponse::new().level(tracing::Level::INFO)),
        )
}

/// Every reply is one reader's view, so no cache may keep it.
async fn keep_private(mut response: Response) -> Response {
    response.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response.headers_mut().insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}
