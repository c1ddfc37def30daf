//! How an error is sent: its status, and a problem document.

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};

use crate::input::Fault;
use crate::service::Error;

pub const MEDIA_TYPE: &str = "application/problem+json";
pub const RETRY_AFTER: std::time::Duration = std::time::Duration::from_secs(5);

/// An error, as RFC 9457 lays it out.
#[derive(Clone, Debug, Serialize, Deserialize, utoipa::ToSchema, thiserror::Error)]
#[error("{detail}")]
pub struct Problem {
    /// `about:blank`, or for a conflict `urn:pbem-arbiter:` and which one it is.
    #[serde(rename = "type")]
    pub kind: String,
    pub title: String,
    pub status: u16,
    pub detail: String,
    /// For a refusal: each fault that was found, with its file and place.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub faults: Vec<Fault>,
}

impl Problem {
    pub fn new(status: StatusCode, detail: impl Into<String>) -> Self {
        let title = status.canonical_reason().unwrap_or_default().into();
        Self {
            kind: "about:blank".into(),
            title,
            status: status.as_u16(),
            detail: detail.into(),
            faults: Vec::new(),
        }
    }

    pub fn internal() -> Self {
        Self::new(
            StatusCode::INTERNAL_SERVER_ERROR,
            "The arbiter failed. Sending the same request again is safe.",
        )
    }

    pub fn is_conflict(&self, which: &str) -> bool {
        self.kind == conflict_type(which)
    }
}

fn conflict_type(which: &str) -> String {
    format!("urn:pbem-arbiter:{which}")
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        if error.is_outage() {
            tracing::warn!("the database is away: {error:#}");
            return Self::new(
                StatusCode::SERVICE_UNAVAILABLE,
                "The database is not answering, or cannot store anything just now. Send the same request again shortly.",
            );
        }
        match error {
            Error::Unauthenticated => Self::new(StatusCode::UNAUTHORIZED, error.to_string()),
            Error::Busy => Self::new(StatusCode::TOO_MANY_REQUESTS, error.to_string()),
            Error::Forbidden(detail) => Self::new(StatusCode::FORBIDDEN, detail),
            Error::NotFound(detail) => Self::new(StatusCode::NOT_FOUND, detail),
            Error::Conflict(which, detail) => {
                Self { kind: conflict_type(which), ..Self::new(StatusCode::CONFLICT, detail) }
            }
            Error::Refused(refusal) => {
                let detail = format!("Refused, and nothing was stored:\n{refusal}");
                Self { faults: refusal.faults, ..Self::new(StatusCode::UNPROCESSABLE_ENTITY, detail) }
            }
            Error::Internal(error) => {
                tracing::error!("{error:#}");
                Self::internal()
            }
        }
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let mut response = (status, [(header::CONTENT_TYPE, MEDIA_TYPE)], axum::Json(&self)).into_response();
        response.extensions_mut().insert(self);
        let extra = match status {
            StatusCode::UNAUTHORIZED => Some((header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))),
            StatusCode::SERVICE_UNAVAILABLE | StatusCode::TOO_MANY_REQUESTS => {
                Some((header::RETRY_AFTER, RETRY_AFTER.as_secs().into()))
            }
            _ => None,
        };
        response.headers_mut().extend(extra);
        response
    }
}
