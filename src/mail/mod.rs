//! Writes, sends, fetches and reads messages. It knows no game, and decides nobody's rights.

mod address;
mod bounce;
mod briefing;
mod enclosed;
mod html;
pub mod imap;
mod incoming;
mod layout;
mod letter;
mod parts;
mod phrases;
mod postman;
mod quotes;
mod report;
mod smtp;
mod speech;
mod zones;

use anyhow::{Context, Result};

pub use self::address::{domains_of, is_same_mailbox};
pub use self::bounce::Bounce;
pub use self::enclosed::doubt_enclosed;
pub use self::incoming::{Incoming, Origin};
pub use self::letter::{Enclosure, Letter, Part, Picture, Post};
pub use self::postman::{Failure, Postman, Remedy};
pub use self::smtp::Smtp;
pub use self::speech::Reading;
pub use self::zones::{in_zone, instant, is_zone};

/// Why a mail server cannot be used at all, whatever the message.
#[derive(Debug, thiserror::Error)]
pub enum ServerFault {
    #[error("signing in failed: {0}")]
    SignIn(String),
    #[error("{0}")]
    Unusable(String),
}

impl ServerFault {
    fn sign_in(cause: impl std::fmt::Display) -> Self {
        Self::SignIn(cause.to_string())
    }

    pub fn unusable(cause: impl std::fmt::Display) -> Self {
        Self::Unusable(format!("{cause:#}"))
    }
}

/// A mail server, as a URL such as `smtps://user:password@host:465` names it.
pub struct Endpoint {
    host: String,
    port: Option<u16>,
    /// TLS from the first byte.
    is_wrapped: bool,
    login: Option<(String, String)>,
    path: String,
}

impl Endpoint {
    /// The error never repeats the URL, which may hold a password.
    pub fn parse(url: &str, scheme: &str) -> Result<Self> {
        let expected = || format!("expected {scheme}://host:port or {scheme}s://user:password@host:port");
        let url = reqwest::Url::parse(url).ok().filter(|url| url.query().is_none()).with_context(expected)?;
        let suffix = url
            .scheme()
            .strip_prefix(scheme)
            .filter(|suffix| ["", "s"].contains(suffix))
            .with_context(expected)?;
        let plain = |text| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
        Ok(Self {
            host: url.host_str().with_context(expected)?.trim_matches(['[', ']']).into(),
            port: url.port(),
            is_wrapped: suffix == "s",
            login: url.password().map(|password| (plain(url.username()), plain(password))),
            path: plain(url.path().trim_start_matches('/')),
        })
    }

    fn is_local(&self) -> bool {
        self.host == "localhost"
            || self.host.parse::<std::net::IpAddr>().is_ok_and(|address| address.is_loopback())
    }
}
