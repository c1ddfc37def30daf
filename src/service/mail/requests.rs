//! The request that changes an account's webhooks.

use reqwest::Url;
use serde::Deserialize;
use utoipa::ToSchema;
use uuid::Uuid;

const MAX_URL_BYTES: usize = 2000;

#[derive(Deserialize, ToSchema)]
pub struct WebhookChange {
    #[schema(value_type = Option<String>)]
    pub url: Option<WebhookUrl>,
    /// `json`, `discord` or `slack`. The default follows the address.
    #[schema(value_type = Option<String>)]
    pub form: Option<Form>,
    pub remove: Option<Uuid>,
}

/// The shape of a webhook's calls.
#[derive(Deserialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Form {
    Json,
    Discord,
    Slack,
}

/// An HTTP or HTTPS address. Whether it is a public one is checked later.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct WebhookUrl(pub Url);

impl TryFrom<String> for WebhookUrl {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        match text.trim().parse::<Url>() {
            Ok(url) if matches!(url.scheme(), "http" | "https") && url.as_str().len() < MAX_URL_BYTES => {
                Ok(Self(url))
            }
            _ => Err("expected an address that starts https://"),
        }
    }
}
