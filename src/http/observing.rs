//! Request ids, the log of requests, and Prometheus metrics.

use std::sync::Arc;
use std::time::Instant;

use axum::Extension;
use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderValue, Method, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use tracing::Instrument;

use super::Problem;
use crate::service::{Caller, Service};

pub struct Metrics {
    requests: Family<[(&'static str, String); 3], Histogram>,
}

impl Metrics {
    pub fn new() -> Self {
        Self { requests: Family::new_with_constructor(|| Histogram::new(exponential_buckets(0.001, 4.0, 8))) }
    }
}

pub async fn observe(State(metrics): State<Arc<Metrics>>, request: Request, next: Next) -> Response {
    // A path may hold an invitation, so only the route's pattern is kept.
    let route = request.extensions().get::<MatchedPath>().map_or("none", MatchedPath::as_str).to_owned();
    let method = match *request.method() {
        Method::GET => "GET",
        Method::POST => "POST",
        _ => "other",
    };
    let id = uuid::Uuid::new_v4().simple().to_string();
    let began = Instant::now();
    let span = tracing::info_span!("request", id, method, route);
    let mut response = next.run(request).instrument(span.clone()).await;
    let status = response.status().as_u16();
    let seconds = began.elapsed().as_secs_f64();
    span.in_scope(|| tracing::info!(status, seconds, "answered"));
    let labels = [("method", method.into()), ("route", route), ("status", status.to_string())];
    metrics.requests.get_or_create(&labels).observe(seconds);
    if let Ok(id) = HeaderValue::try_from(id) {
        response.headers_mut().insert("x-request-id", id);
    }
    response
}

pub async fn metrics(
    State(service): State<Service>,
    Extension(metrics): Extension<Arc<Metrics>>,
    caller: Caller,
) -> Result<Response, Problem> {
    let census = service.census(&caller).await?;
    let mut registry = Registry::with_prefix("arbiter");
    let mut text = String::new();
    registry.register("request_seconds", "Time to answer a request", metrics.requests.clone());
    let gauges = [
        ("games_running", "Games that have not ended", census.games_running),
        ("notices_waiting", "Mail and webhooks still to go", census.notices_waiting),
        ("notices_failed", "Mail and webhooks given up", census.notices_failed),
        ("mailboxes_failing", "Mailboxes that cannot be read", census.mailboxes_failing),
        ("smtp_failing", "1 while no mail can be sent", census.smtp_failing),
        ("messages_held", "Mail that came and could not be dealt with", census.messages_held),
    ];
    for (name, help, value) in gauges {
        registry.register(name, help, ConstGauge::new(value));
    }
    encode(&mut text, &registry).map_err(|_| Problem::internal())?;
    Ok(([(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text)
        .into_response())
}
