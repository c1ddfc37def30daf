//! Reads each request's body in full, within limits, before any handler or transaction starts.

use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;
use http_body_util::BodyExt;
use tokio::io::AsyncWriteExt;
use tokio::time::timeout;

use super::Problem;
use super::routes::Cost;
use super::throttle::{Claim, Limits, Throttle};
use crate::mail::imap::MAX_BYTES;
use crate::service::{Error, Service};

/// A client that is cut off while still sending sees a reset, not our answer. So the rest is read for this long.
const DRAIN_TIME: Duration = Duration::from_secs(5);
/// An upload that sends nothing for this long has been abandoned, and its memory is wanted.
const MAX_SILENCE: Duration = Duration::from_secs(20);

fn too_slow(detail: String) -> Problem {
    Problem::new(StatusCode::REQUEST_TIMEOUT, format!("{detail} Nothing was stored."))
}

fn check_size(length: usize, limits: Limits) -> Result<(), Problem> {
    if length > limits.bytes() {
        let detail = format!("The request is over the limit of {} MiB.", limits.mib);
        return Err(Problem::new(StatusCode::PAYLOAD_TOO_LARGE, detail));
    }
    Ok(())
}

async fn next_piece(body: &mut Body) -> Result<Option<Bytes>, Problem> {
    let stalled = |_| too_slow(format!("The request stalled for {} seconds.", MAX_SILENCE.as_secs()));
    let broken = |_| Problem::new(StatusCode::BAD_REQUEST, "The request broke off before its end.");
    let frame = timeout(MAX_SILENCE, body.frame()).await.map_err(stalled)?.transpose().map_err(broken)?;
    Ok(frame.map(|frame| frame.into_data().unwrap_or_default()))
}

/// For a route whose cost is [`Cost::Upload`]. The file is gone once it is closed.
pub async fn into_temporary_file(mut body: Body, most_bytes: u64) -> Result<std::fs::File, Problem> {
    let failed = |error: std::io::Error| {
        Problem::from(Error::Internal(anyhow::Error::from(error).context("cannot write a temporary file")))
    };
    let mut file = tokio::fs::File::from_std(tempfile::tempfile().map_err(failed)?);
    let mut length = 0;
    while let Some(data) = next_piece(&mut body).await? {
        length += data.len() as u64;
        if length + body.size_hint().lower() > most_bytes {
            drain(body).await;
            let detail = format!("The record is over the limit of {} MiB.", most_bytes >> 20);
            return Err(Problem::new(StatusCode::PAYLOAD_TOO_LARGE, detail));
        }
        file.write_all(&data).await.map_err(failed)?;
    }
    file.flush().await.map_err(failed)?;
    Ok(file.into_std().await)
}

async fn drain(mut body: Body) {
    let _ = timeout(DRAIN_TIME, async { while let Some(Ok(_)) = body.frame().await {} }).await;
}

async fn collect(body: &mut Body, claim: &mut Claim<'_>, limits: Limits) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::new();
    while let Some(data) = next_piece(body).await? {
        check_size(bytes.len() + data.len(), limits)?;
        claim.grow_to(bytes.len() + data.len(), limits)?;
        bytes.extend_from_slice(&data);
    }
    Ok(bytes)
}

async fn is_from_operator(service: &Service, headers: &HeaderMap) -> bool {
    let token = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    let Some((_, token)) = token else { return false };
    service.authenticate(token.trim()).await.is_ok_and(|caller| caller.is_operator())
}

/// A mail is a third larger than its files, and one that is too large must still be answered. So the operator may hand
/// over a mail that is over the `usual` limit.
async fn limits_for(path: &str, headers: &HeaderMap, service: &Service, usual: Limits) -> Limits {
    if path != "/api/v1/mail" || !is_from_operator(service, headers).await {
        return usual;
    }
    let largest_mail_mib = (MAX_BYTES >> 20) as u32 + 1;
    Limits { mib: usual.mib.max(largest_mail_mib), ..usual }
}

pub async fn read_body(
    State((throttle, service)): State<(Arc<Throttle>, Service)>,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    let limits = limits_for(request.uri().path(), request.headers(), &service, throttle.limits).await;
    let admitted = throttle.admit(&request);
    if throttle.costs.of(&request) == Cost::Upload && admitted.is_ok() {
        return Ok(next.run(request).await);
    }
    let (parts, mut body) = request.into_parts();
    let declared =
        parts.headers.get(header::CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse().ok());
    let mut claim = match check_size(declared.unwrap_or(0), limits).and(admitted) {
        Ok(Some(claim)) => claim,
        // It is no POST, so no route reads its body.
        Ok(None) => return Ok(next.run(Request::from_parts(parts, Body::empty())).await),
        Err(refusal) => {
            // A client that sent `Expect` is waiting to be told to go on, so it has sent no body.
            if !parts.headers.contains_key(header::EXPECT) {
                drain(body).await;
            }
            return Err(refusal);
        }
    };
    let Ok(collected) = timeout(limits.time, collect(&mut body, &mut claim, limits)).await else {
        return Err(too_slow(format!("The request took over {} seconds to arrive.", limits.time.as_secs())));
    };
    match collected {
        // The claim is held until the handler has finished with the bytes.
        Ok(bytes) => Ok(next.run(Request::from_parts(parts, bytes.into())).await),
        Err(refusal) => {
            drop(claim);
            if refusal.status != StatusCode::REQUEST_TIMEOUT {
                drain(body).await;
            }
            Err(refusal)
        }
    }
}
