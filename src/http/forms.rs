//! The requests that carry files, as `multipart/form-data`.

use axum::extract::{FromRequest, Multipart, Request};
use axum::http::StatusCode;
use utoipa::ToSchema;

use super::Problem;
use crate::input::Refusal;
use crate::service::{Error, Service, Upload};

#[derive(ToSchema)]
pub struct SignedTurn {
    /// See docs/reference/record.md.
    #[schema(content_media_type = "application/json", value_type = String)]
    pub dispatch: Vec<u8>,
    /// An armoured SSHSIG of the dispatch, in the namespace `pbem-arbiter`.
    #[schema(value_type = String)]
    pub signature: Vec<u8>,
    /// One part for each file that the dispatch lists.
    #[schema(value_type = Vec<FileBytes>)]
    pub file: Vec<Upload>,
}

#[derive(ToSchema)]
pub struct UnsignedTurn {
    /// The dispatch that will be signed. Without it, each file takes its usual role.
    #[schema(content_media_type = "application/json", value_type = Option<String>)]
    pub dispatch: Option<Vec<u8>>,
    #[schema(value_type = Vec<FileBytes>)]
    pub file: Vec<Upload>,
}

#[derive(ToSchema)]
pub struct Files {
    #[schema(value_type = Vec<FileBytes>)]
    pub file: Vec<Upload>,
}

#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
#[expect(dead_code, reason = "it names a file's bytes in the OpenAPI file")]
pub struct FileBytes(Vec<u8>);

/// The parts of any of those forms, as far as they were sent.
#[derive(Default)]
struct FormParts {
    dispatch: Option<Vec<u8>>,
    signature: Option<Vec<u8>>,
    file: Vec<Upload>,
}

impl FormParts {
    async fn read(request: Request, service: &Service) -> Result<Self, Problem> {
        let malformed = |why: String| {
            let detail =
                format!("Send multipart/form-data with the parts dispatch, signature and file. {why}");
            Problem::new(StatusCode::BAD_REQUEST, detail)
        };
        let mut form = Multipart::from_request(request, service)
            .await
            .map_err(|rejection| malformed(rejection.body_text()))?;
        let mut parts = Self::default();
        let mut refusal = Refusal::default();
        while let Some(field) = form.next_field().await.map_err(|error| malformed(error.body_text()))? {
            let part = field.name().unwrap_or_default().to_owned();
            let name = field.file_name().map(String::from);
            let bytes = Vec::from(field.bytes().await.map_err(|error| malformed(error.body_text()))?);
            match &*part {
                "file" => parts.file.push(Upload { name, bytes }),
                "dispatch" if parts.dispatch.is_none() => parts.dispatch = Some(bytes),
                "signature" if parts.signature.is_none() => parts.signature = Some(bytes),
                _ => refusal.add(
                    "request",
                    format_args!("{part:.60}"),
                    "expected one dispatch, one signature and parts named file",
                ),
            }
        }
        Ok(refusal.or(parts).map_err(Error::from)?)
    }
}

impl FromRequest<Service> for SignedTurn {
    type Rejection = Problem;

    async fn from_request(request: Request, service: &Service) -> Result<Self, Problem> {
        let FormParts { dispatch, signature, file } = FormParts::read(request, service).await?;
        let required = |part, bytes: Option<_>| {
            bytes.ok_or_else(|| Refusal::of("request", part, "this part is missing"))
        };
        let both = Refusal::both(required("dispatch", dispatch), required("signature", signature));
        let (dispatch, signature) = both.map_err(Error::from)?;
        Ok(Self { dispatch, signature, file })
    }
}

impl FromRequest<Service> for UnsignedTurn {
    type Rejection = Problem;

    async fn from_request(request: Request, service: &Service) -> Result<Self, Problem> {
        FormParts::read(request, service)
            .await
            .map(|parts| Self { dispatch: parts.dispatch, file: parts.file })
    }
}

impl FromRequest<Service> for Files {
    type Rejection = Problem;

    async fn from_request(request: Request, service: &Service) -> Result<Self, Problem> {
        FormParts::read(request, service).await.map(|parts| Self { file: parts.file })
    }
}
