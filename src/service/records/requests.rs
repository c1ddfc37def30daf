//! The request for an audit.

use utoipa::ToSchema;

use crate::input::{Fields, Node};
use crate::service::request::Request;

#[derive(ToSchema)]
pub struct OtherBook {
    pub rulebook: Option<String>,
    pub text: Option<String>,
}

impl Request for OtherBook {
    fn read(fields: &mut Fields, (): ()) -> Option<Self> {
        let rulebook = fields.optional("rulebook").and_then(Node::name);
        let text = fields.optional("text").and_then(Node::text).map(String::from);
        Some(Self { rulebook, text })
    }
}
