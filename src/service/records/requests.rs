//! The request for an audit.

use serde::Deserialize;
use utoipa::ToSchema;

use crate::service::request::values::Name;

#[derive(Deserialize, ToSchema)]
pub struct OtherBook {
    #[schema(value_type = Option<String>)]
    pub rulebook: Option<Name>,
    pub text: Option<String>,
}
