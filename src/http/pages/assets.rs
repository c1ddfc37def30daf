//! The files of `web/`, built into the binary.

use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};

use crate::http::extract::Path;
use crate::input::sha256;

static FILES: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/web");

pub async fn serve(Path(name): Path<String>, headers: HeaderMap) -> Response {
    let Some(text) = FILES.get_file(&name).map(include_dir::File::contents) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let media_type = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    let tag = format!("\"{:.16}\"", sha256(text));
    let sent =
        [(header::CONTENT_TYPE, media_type), (header::CACHE_CONTROL, "no-cache"), (header::ETAG, &tag)];
    match headers.get(header::IF_NONE_MATCH).is_some_and(|held| held.as_bytes().ends_with(tag.as_bytes())) {
        true => (StatusCode::NOT_MODIFIED, sent).into_response(),
        false => (sent, text).into_response(),
    }
}
