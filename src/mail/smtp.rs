//! One connection to an SMTP server, which is kept only while every exchange on it has succeeded.

use std::time::Duration;

use lettre::Message;
use lettre::transport::smtp::authentication::DEFAULT_MECHANISMS;
use lettre::transport::smtp::client::{AsyncSmtpConnection, TlsParameters};
use lettre::transport::smtp::extension::ClientId;
use tokio::sync::Mutex;
use tokio::time::timeout;

use super::{Endpoint, Failure, Remedy, ServerFault};

const CHECK_TIME: Duration = Duration::from_secs(10);
const OPENING_TIME: Duration = Duration::from_secs(60);
/// RFC 5321 allows this for the answer to a message. To give up sooner would send it twice.
const SENDING_TIME: Duration = Duration::from_secs(600);
const SILENT: &str = "the mail server did not answer";

pub struct Smtp {
    server: Endpoint,
    own_name: ClientId,
    tls: TlsParameters,
    /// The connection is taken out for each exchange, and put back only after a success. lettre's pool would keep one whose
    /// exchange was cut short, and then read every answer one late.
    idle: Mutex<Option<AsyncSmtpConnection>>,
}

impl Smtp {
    pub fn new(server: Endpoint, own_host: String) -> anyhow::Result<Self> {
        let tls = TlsParameters::new(server.host.clone())?;
        Ok(Self { server, own_name: ClientId::Domain(own_host), tls, idle: Mutex::default() })
    }

    pub(super) async fn connect(&self) -> Result<(), ServerFault> {
        let mut idle = self.idle.lock().await;
        if let Some(mut kept) = idle.take()
            && timeout(CHECK_TIME, kept.test_connected()).await == Ok(true)
        {
            *idle = Some(kept);
            return Ok(());
        }
        let opened = timeout(OPENING_TIME, self.open()).await.map_err(|_| ServerFault::unusable(SILENT))?;
        let mut connection = opened.map_err(ServerFault::unusable)?;
        if let Some(login) = self.server.login.clone() {
            // A server may answer a wrong password with silence, or by hanging up.
            let answer = timeout(OPENING_TIME, connection.auth(DEFAULT_MECHANISMS, &login.into())).await;
            answer.map_err(|_| ServerFault::sign_in(SILENT))?.map_err(ServerFault::sign_in)?;
        }
        *idle = Some(connection);
        Ok(())
    }

    /// The password never crosses a network in the clear.
    async fn open(&self) -> Result<AsyncSmtpConnection, lettre::transport::smtp::Error> {
        let server = &self.server;
        let may_start_tls = !server.has_implicit_tls && !server.is_local();
        let must_start_tls = may_start_tls && server.login.is_some();
        let usual_port = if server.has_implicit_tls {
            465
        } else if must_start_tls {
            587
        } else {
            25
        };
        let address = (&*server.host, server.port.unwrap_or(usual_port));
        let implicit_tls = server.has_implicit_tls.then(|| self.tls.clone());
        let mut connection = AsyncSmtpConnection::connect_tokio1(
            address,
            Some(CHECK_TIME),
            &self.own_name,
            implicit_tls,
            None,
        )
        .await?;
        if must_start_tls || (may_start_tls && connection.can_starttls()) {
            connection.starttls(self.tls.clone(), &self.own_name).await?;
        }
        Ok(connection)
    }

    pub(super) async fn send(&self, message: Message) -> Result<(), Failure> {
        let mut idle = self.idle.lock().await;
        let mut connection = idle.take().ok_or_else(|| Failure::passing("no connection is open"))?;
        let answer = timeout(SENDING_TIME, connection.send(message.envelope(), &message.formatted())).await;
        if let Err(error) = answer.map_err(|_| Failure::passing(SILENT))? {
            let code = error.status().map(|code| code.to_string()).unwrap_or_default();
            let cause = error.to_string();
            return Err(Failure { remedy: Remedy::for_reply(&code, &cause), cause });
        }
        *idle = Some(connection);
        Ok(())
    }
}
