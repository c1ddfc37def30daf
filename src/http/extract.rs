//! Extractors whose rejections are problem documents.

use axum::extract::{self, FromRequest, FromRequestParts, Request};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use serde::de::DeserializeOwned;

use super::Problem;
use crate::service::{Body, Caller, Error, Service};

/// A caller with no token or cookie is a stranger, and the service says what that allows.
impl FromRequestParts<Service> for Caller {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, service: &Service) -> Result<Self, Problem> {
        // The queue has already asked who he is.
        if let Some(known) = parts.extensions.get::<Self>() {
            return Ok(known.clone());
        }
        let Some(value) = parts.headers.get(header::AUTHORIZATION) else {
            return super::session::caller(parts, service).await;
        };

        match value.to_str().unwrap_or_default().split_once(' ') {
            Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => {
                Ok(service.authenticate(token.trim()).await?)
            }
            _ => Err(Error::Unauthenticated.into()),
        }
    }
}

pub struct Path<T>(pub T);

impl<T: DeserializeOwned + Send> FromRequestParts<Service> for Path<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, service: &Service) -> Result<Self, Problem> {
        let path = <extract::Path<T> as FromRequestParts<_>>::from_request_parts(parts, service).await;
        path.map(|path| Self(path.0)).map_err(|_| {
            Problem::new(StatusCode::NOT_FOUND, "A part of this address is mistyped or cut short.")
        })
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

impl<R> FromRequest<Service> for Body<R> {
    type Rejection = extract::rejection::BytesRejection;

    async fn from_request(request: Request, service: &Service) -> Result<Self, Self::Rejection> {
        axum::body::Bytes::from_request(request, service).await.map(Self::new)
    }
}
