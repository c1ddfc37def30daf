//! Compresses answers, and spares a client one that it already has.
//!
//! Both go by the hash of the very bytes that a handler has just made for this caller. The handler always runs and
//! decides who may read, so neither can give one reader another's view.

use std::io::Write;
use std::sync::Arc;

use axum::body::{Body, Bytes, HttpBody, to_bytes};
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use flate2::Compression;
use flate2::write::GzEncoder;
use quick_cache::Weighter;
use quick_cache::sync::Cache;

use super::Problem;
use crate::input::{Digest, sha256};

/// A shorter answer fits in one packet as it is.
const SHORTEST_COMPRESSED: usize = 1000;
/// A longer one is compressed less tightly, which is much quicker.
const LONGEST_COMPRESSED_TIGHTLY: usize = 256 << 10;
const CACHE_BYTES: u64 = 8 << 20;
const ANSWERS_EXPECTED: usize = 200;
/// A browser may keep it, and must ask each time whether it still holds. No proxy may keep it.
const KEPT_BY_THE_READER: &str = "private, no-cache";

/// Compressed answers by the hashes of their bytes, so that a map or a script is compressed once.
pub struct Compressed(Cache<Digest, Bytes, Length>);

impl Default for Compressed {
    fn default() -> Self {
        Self(Cache::with_weighter(ANSWERS_EXPECTED, CACHE_BYTES, Length))
    }
}

#[derive(Clone)]
struct Length;

impl Weighter<Digest, Bytes> for Length {
    fn weight(&self, hash: &Digest, bytes: &Bytes) -> u64 {
        (hash.as_str().len() + bytes.len()) as u64
    }
}

pub async fn deliver(State(cache): State<Arc<Compressed>>, request: Request, next: Next) -> Response {
    let is_reading = request.method().is_safe();
    let is_of_a_game = request.uri().path().trim_start_matches("/api/v1").starts_with("/games/");
    let asked = request.headers().clone();
    let response = next.run(request).await;
    let is_streamed = response.body().size_hint().exact().is_none();
    if is_streamed || !is_text(response.headers()) {
        return response;
    }
    let (mut parts, body) = response.into_parts();
    let Ok(bytes) = to_bytes(body, usize::MAX).await else { return Problem::internal().into_response() };
    let headers = &mut parts.headers;
    headers.append(header::VARY, HeaderValue::from_static("accept-encoding"));
    let should_compress = bytes.len() >= SHORTEST_COMPRESSED && accepts_gzip(&asked);
    let should_tag = is_reading && parts.status == StatusCode::OK;
    if !should_compress && !should_tag {
        return Response::from_parts(parts, bytes.into());
    }
    let hash = sha256(&bytes);
    if should_tag {
        // Weak, because the compressed form has the same tag.
        let tag = format!("\"{hash:.32}\"");
        headers.extend(HeaderValue::try_from(format!("W/{tag}")).map(|value| (header::ETAG, value)));
        if is_of_a_game && may_be_kept(headers) {
            headers.insert(header::CACHE_CONTROL, HeaderValue::from_static(KEPT_BY_THE_READER));
            headers.append(header::VARY, HeaderValue::from_static("authorization, cookie"));
        }
        let is_this_answer = |held: &str| held == "*" || held.trim_start_matches("W/") == tag;
        if items(&asked, header::IF_NONE_MATCH).any(is_this_answer) {
            parts.status = StatusCode::NOT_MODIFIED;
            return Response::from_parts(parts, Body::empty());
        }
    }
    if should_compress && let Ok(compressed) = cache.0.get_or_insert_async(&hash, gzip(bytes.clone())).await {
        headers.insert(header::CONTENT_ENCODING, HeaderValue::from_static("gzip"));
        headers.remove(header::CONTENT_LENGTH);
        return Response::from_parts(parts, compressed.into());
    }
    Response::from_parts(parts, bytes.into())
}

fn media_type(answer: &HeaderMap) -> &str {
    answer.get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

fn is_text(answer: &HeaderMap) -> bool {
    ["text", "json", "xml"].iter().any(|kind| media_type(answer).contains(kind))
}

/// A page is never kept, since Back would show it to whoever next used the browser. Nor is a download.
fn may_be_kept(answer: &HeaderMap) -> bool {
    !media_type(answer).starts_with("text/html") && !answer.contains_key(header::CONTENT_DISPOSITION)
}

/// The items of a header that is a list.
fn items(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &str> {
    let lines = headers.get_all(name).into_iter().filter_map(|line| line.to_str().ok());
    lines.flat_map(|line| line.split(',')).map(str::trim)
}

fn accepts_gzip(asked: &HeaderMap) -> bool {
    items(asked, header::ACCEPT_ENCODING).any(|item| {
        let (coding, weight) = item.split_once(';').unwrap_or((item, ""));
        let is_refused = weight.split_once('=').is_some_and(|(_, weight)| weight.trim().parse() == Ok(0.0));
        coding.trim().eq_ignore_ascii_case("gzip") && !is_refused
    })
}

async fn gzip(bytes: Bytes) -> std::io::Result<Bytes> {
    let compress = move || {
        let level =
            if bytes.len() <= LONGEST_COMPRESSED_TIGHTLY { Compression::best() } else { Compression::new(3) };
        let mut encoder = GzEncoder::new(Vec::new(), level);
        encoder.write_all(&bytes)?;
        Ok(encoder.finish()?.into_boxed_slice().into())
    };
    tokio::task::spawn_blocking(compress).await?
}
