//! Extractors whose rejections are problem documents.

use axum::extract::{self, FromRequest, FromRequestParts, Multipart, Request};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use serde::de::DeserializeOwned;

use super::Problem;
use crate::input::Refusal;
use crate::service::{Caller, Error, Service, Submission, Upload};

/// With no token or cookie he is a stranger, and the service says what that allows.
impl FromRequestParts<Service> for Caller {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, service: &Service) -> Result<Self, Problem> {
        let Some(value) = parts.headers.get(header::AUTHORIZATION) else {
            return super::session::caller(parts, service).await;
        };
        let words = value.to_str().ok().and_then(|text| text.split_once(' '));
        let (_, token) = words
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
            .ok_or(Error::Unauthenticated)?;
        Ok(service.authenticate(token.trim()).await?)
    }
}

pub struct Path<T>(pub T);

impl<T: DeserializeOwned + Send> FromRequestParts<Service> for Path<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, service: &Service) -> Result<Self, Problem> {
        let path = <extract::Path<T> as FromRequestParts<_>>::from_request_parts(parts, service).await;
        path.map(|path| Self(path.0))
            .map_err(|rejection| Problem::new(StatusCode::NOT_FOUND, rejection.body_text()))
    }
}

pub struct Query<T>(pub T);

impl<T: DeserializeOwned> FromRequestParts<Service> for Query<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &Service) -> Result<Self, Problem> {
        let query = extract::Query::try_from_uri(&parts.uri);
        query
            .map(|query| Self(query.0))
            .map_err(|rejection| Problem::new(StatusCode::BAD_REQUEST, rejection.body_text()))
    }
}

/// A move's parts, signed or not.
pub struct MoveForm {
    pub dispatch: Option<Vec<u8>>,
    signature: Option<Vec<u8>>,
    pub uploads: Vec<Upload>,
}

impl FromRequest<Service> for MoveForm {
    type Rejection = Problem;

    async fn from_request(request: Request, service: &Service) -> Result<Self, Problem> {
        let malformed = |why: String| {
            let detail =
                format!("Send multipart/form-data with the parts dispatch, signature and file. {why}");
            Problem::new(StatusCode::BAD_REQUEST, detail)
        };
        let mut form = Multipart::from_request(request, service)
            .await
            .map_err(|rejection| malformed(rejection.body_text()))?;
        let (mut dispatch, mut signature, mut uploads, mut refusal) =
            (None, None, Vec::new(), Refusal::default());
        while let Some(field) = form.next_field().await.map_err(|error| malformed(error.body_text()))? {
            let (part, name) =
                (field.name().unwrap_or_default().to_owned(), field.file_name().map(String::from));
            let bytes = Vec::from(field.bytes().await.map_err(|error| malformed(error.body_text()))?);
            match &*part {
                "file" => uploads.push(Upload { name, bytes }),
                "dispatch" if dispatch.is_none() => dispatch = Some(bytes),
                "signature" if signature.is_none() => signature = Some(bytes),
                _ => refusal.add(
                    "request",
                    format_args!("{part:.60}"),
                    "expected one dispatch, one signature and parts named file",
                ),
            }
        }
        Ok(refusal.or(Self { dispatch, signature, uploads }).map_err(Error::from)?)
    }
}

impl FromRequest<Service> for Submission {
    type Rejection = Problem;

    async fn from_request(request: Request, service: &Service) -> Result<Self, Problem> {
        let MoveForm { dispatch, signature, uploads } = MoveForm::from_request(request, service).await?;
        let required = |part, bytes: Option<_>| {
            bytes.ok_or_else(|| Refusal::of("request", part, "this part is missing"))
        };
        let (dispatch, signature) =
            Refusal::both(required("dispatch", dispatch), required("signature", signature))
                .map_err(Error::from)?;
        Ok(Self { dispatch, signature, uploads })
    }
}
