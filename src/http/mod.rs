//! HTTP: turns requests into the service's operations, and errors into problem documents.

mod api;
mod extract;
mod intake;
mod pages;
mod problem;
mod session;

use axum::extract::{DefaultBodyLimit, MatchedPath, Request};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Router, middleware};
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::trace::{DefaultOnResponse, TraceLayer};

pub use self::intake::Limits;
pub use self::problem::Problem;
use crate::service::Service;

pub fn router(service: Service, limits: Limits) -> Router {
    // A path may hold an invitation, so only the route's pattern is logged.
    let span = |request: &Request| {
        let route = request.extensions().get::<MatchedPath>().map(MatchedPath::as_str);
        tracing::info_span!("request", method = %request.method(), route)
    };
    api::router()
        .merge(pages::router())
        .fallback(pages::nowhere)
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
