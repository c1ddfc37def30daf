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
    let headers = [(header::CONTENT_TYPE, media_type), (header::CACHE_CONTROL, "no-cache")];
    if name.ends_with(".js") {
        (headers, without_jsdoc(&String::from_utf8_lossy(text))).into_response()
    } else {
        (headers, text).into_response()
    }
}

/// JSDoc comments are a fifth of a compressed script. Their line ends stay, so that an error's line is the source's.
fn without_jsdoc(script: &str) -> String {
    let mut kept = String::with_capacity(script.len());
    let mut rest = script;
    while let Some((code, after)) = rest.split_once("/**") {
        kept += code;
        // With no space after it, it is part of a string, such as a pattern of file names.
        match after.split_once("*/") {
            Some((comment, next)) if comment.starts_with(char::is_whitespace) => {
                kept.extend(comment.matches('\n'));
                rest = next;
            }
            _ => {
                kept += "/**";
                rest = after;
            }
        }
    }
    kept + rest
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_jsdoc_goes_and_lines_keep_their_numbers() {
        let script = "/**\n * Adds.\n */\nconst f = (/** @type {number} */ n) => n + \"a/**/b\"; // so\n";
        assert_eq!(super::without_jsdoc(script), "\n\n\nconst f = ( n) => n + \"a/**/b\"; // so\n");
    }
}
