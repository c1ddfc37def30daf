//! Where a mail server is, and how to sign in to it.

use anyhow::{Context, Result, ensure};

/// A mail server, as a URL such as `smtps://user:password@host:465` names it.
pub struct Endpoint {
    pub(super) host: String,
    pub(super) port: Option<u16>,
    /// Whether it speaks TLS from the first byte, as `smtps` and `imaps` do.
    pub(super) has_implicit_tls: bool,
    /// A user name and a password.
    pub(super) login: Option<(String, String)>,
    /// For IMAP, the folder to read.
    pub(super) path: String,
}

impl Endpoint {
    /// `scheme` is `smtp` or `imap`. The error never repeats the URL, which may hold a password.
    pub fn parse(url: &str, scheme: &str) -> Result<Self> {
        let expected = || format!("expected {scheme}://host:port or {scheme}s://user:password@host:port");
        let url = reqwest::Url::parse(url).ok().with_context(expected)?;
        let has_implicit_tls = url.scheme() == format!("{scheme}s");
        ensure!(url.query().is_none() && (has_implicit_tls || url.scheme() == scheme), expected());
        let decoded = |text| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
        Ok(Self {
            host: url.host_str().with_context(expected)?.trim_matches(['[', ']']).into(),
            port: url.port(),
            has_implicit_tls,
            login: url.password().map(|password| (decoded(url.username()), decoded(password))),
            path: decoded(url.path().trim_start_matches('/')),
        })
    }

    /// The name under which the database keeps how far an IMAP mailbox has been read.
    pub fn mailbox_name(&self) -> String {
        let user = self.login.as_ref().map_or("", |(user, _)| user);
        format!("{user}@{}/{}", self.host, self.path)
    }

    pub(super) fn is_local(&self) -> bool {
        self.host == "localhost"
            || self.host.parse::<std::net::IpAddr>().is_ok_and(|address| address.is_loopback())
    }
}
