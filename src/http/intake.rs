//! Reads each request's body in full, within limits, before any handler or transaction starts.

use std::time::Duration;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;
use http_body_util::BodyExt;

use super::Problem;

/// A client that is cut off while still sending sees a reset, not our answer. So we listen a while.
const DRAIN_PATIENCE: Duration = Duration::from_secs(5);

#[derive(Clone, Copy)]
pub struct Limits {
    pub mib: u32,
    pub time: Duration,
}

pub async fn read_body(
    State(limits): State<Limits>,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    let (parts, mut body) = request.into_parts();
    let most = (limits.mib as usize) << 20;
    let too_large = || {
        Problem::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("The request is over the limit of {} MiB.", limits.mib),
        )
    };
    let declared = parts
        .headers
        .get(header::CONTENT_LENGTH)
        .and_then(|length| length.to_str().ok()?.parse::<usize>().ok());
    if declared.is_some_and(|length| length > most) && parts.headers.contains_key(header::EXPECT) {
        return Err(too_large());
    }
    let read =
        tokio::time::timeout(limits.time, http_body_util::Limited::new(&mut body, most).collect()).await;
    match read {
        Ok(Ok(bytes)) => Ok(next.run(Request::from_parts(parts, Body::from(bytes.to_bytes()))).await),
        Ok(Err(error)) if error.is::<http_body_util::LengthLimitError>() => {
            let _ =
                tokio::time::timeout(DRAIN_PATIENCE, async { while let Some(Ok(_)) = body.frame().await {} })
                    .await;
            Err(too_large())
        }
        Ok(Err(_)) => Err(Problem::new(StatusCode::BAD_REQUEST, "The request broke off before its end.")),
        Err(_) => Err(Problem::new(
            StatusCode::REQUEST_TIMEOUT,
            format!("The request took over {} seconds to arrive.", limits.time.as_secs()),
        )),
    }
}
