//! The files of `web/`, built into the binary.

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

use crate::http::extract::Path;

static FILES: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/web");

/// Anyone may keep one. He asks each time whether it still holds, so an upgrade never mixes old scripts with new.
pub async fn serve(Path(name): Path<String>) -> Response {
    let Some(text) = FILES.get_file(&name).map(include_dir::File::contents) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let media_type = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    ([(header::CONTENT_TYPE, media_type), (header::CACHE_CONTROL, "no-cache")], text).into_response()
}
