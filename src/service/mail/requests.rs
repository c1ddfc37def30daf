//! The request that changes an account's webhooks.

use reqwest::Url;
use utoipa::ToSchema;
use uuid::Uuid;

use super::webhooks::{Form, PRIVATE, host_of, is_public};
use crate::input::{Fields, Node};
use crate::service::Policy;
use crate::service::request::Request;

#[derive(ToSchema)]
pub struct WebhookChange {
    #[schema(value_type = Option<String>)]
    pub url: Option<Url>,
    /// `json`, `discord` or `slack`. The default follows the address.
    #[schema(value_type = Option<String>)]
    pub form: Option<Form>,
    pub remove: Option<Uuid>,
}

impl Request<&Policy> for WebhookChange {
    fn read(fields: &mut Fields, policy: &Policy) -> Option<Self> {
        let remove = fields
            .optional("remove")
            .and_then(|node| node.text()?.parse().ok().or_else(|| node.refuse("expected a webhook's id")));
        let url = fields.optional("url").and_then(|node| webhook_url(node, policy));
        let form = fields.optional("form").and_then(Node::word);
        Some(Self { url, form, remove })
    }
}

fn webhook_url(node: Node, policy: &Policy) -> Option<Url> {
    let url = node
        .text()?
        .trim()
        .parse::<Url>()
        .ok()
        .filter(|url| ["http", "https"].contains(&url.scheme()) && url.as_str().len() < 2000);
    let url = url.or_else(|| node.refuse("expected an address that starts https://"))?;
    let is_private =
        url.host_str() == Some("localhost") || host_of(&url).parse().is_ok_and(|address| !is_public(address));
    if is_private && !policy.private_webhooks { node.refuse(PRIVATE) } else { Some(url) }
}
