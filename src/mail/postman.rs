//! Hands a message to an SMTP server, or with none, writes it to a folder.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use lettre::transport::smtp::client::{Tls, TlsParameters};
use lettre::{AsyncSmtpTransport, AsyncTransport, Message, Tokio1Executor};
use uuid::Uuid;

use super::Endpoint;

const TIMEOUT: Duration = Duration::from_secs(60);

pub enum Postman {
    Smtp(AsyncSmtpTransport<Tokio1Executor>),
    Folder(PathBuf),
}

pub struct Failure {
    pub cause: String,
    /// Trying again would not help.
    pub is_final: bool,
}

impl Failure {
    pub fn passing(cause: impl std::fmt::Display) -> Self {
        Self { cause: format!("{cause:#}"), is_final: false }
    }

    pub fn lasting(cause: impl std::fmt::Display) -> Self {
        Self { is_final: true, ..Self::passing(cause) }
    }
}

impl Postman {
    /// TLS is set here and not read from the URL by lettre, where a slip in it would drop TLS.
    pub fn smtp(server: Endpoint) -> anyhow::Result<Self> {
        let secured = || TlsParameters::new(server.host.clone());
        let (tls, port) = match (server.is_wrapped, server.is_local(), &server.login) {
            (true, ..) => (Tls::Wrapper(secured()?), 465),
            (_, true, _) => (Tls::None, 25),
            (_, _, Some(_)) => (Tls::Required(secured()?), 587),
            (_, _, None) => (Tls::Opportunistic(secured()?), 25),
        };
        let mut transport = AsyncSmtpTransport::<Tokio1Executor>::builder_dangerous(&server.host)
            .port(server.port.unwrap_or(port))
            .tls(tls);
        if let Some(login) = server.login {
            transport = transport.credentials(login.into());
        }
        Ok(Self::Smtp(transport.timeout(Some(TIMEOUT / 6)).build()))
    }

    pub async fn send(&self, id: Uuid, message: Message) -> Result<(), Failure> {
        match self {
            Self::Folder(folder) => write(folder, id, &message.formatted())
                .map_err(|error| Failure::passing(format!("{}: {error}", folder.display()))),
            Self::Smtp(transport) => match tokio::time::timeout(TIMEOUT, transport.send(message)).await {
                Ok(Ok(_)) => Ok(()),
                // Codes of 53x are about our login, which the operator can mend.
                Ok(Err(error))
                    if error.is_permanent()
                        && error.status().is_some_and(|code| code.to_string().starts_with("55")) =>
                {
                    Err(Failure::lasting(error))
                }
                Ok(Err(error)) => Err(Failure::passing(error)),
                Err(_) => Err(Failure::passing("the mail server did not answer")),
            },
        }
    }
}

/// Only this user can read it, and a repeat replaces the first.
fn write(folder: &Path, id: Uuid, bytes: &[u8]) -> std::io::Result<()> {
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(folder.join(format!("{id}.eml"))).map(drop).map_err(|error| error.error)
}
