//! Fetches new messages from an IMAP mailbox.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use futures_util::TryStreamExt;
use rustls_platform_verifier::ConfigVerifierExt;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::ClientConfig;

use super::Endpoint;

/// Of a longer message only this much is fetched, which is enough to refuse it by.
pub const MAX_BYTES: usize = 40 << 20;

trait Wire: AsyncRead + AsyncWrite + Unpin + Send + std::fmt::Debug {}
impl<T: AsyncRead + AsyncWrite + Unpin + Send + std::fmt::Debug> Wire for T {}

pub struct Inbox {
    session: async_imap::Session<Box<dyn Wire>>,
    /// When this changes, the messages have been numbered afresh.
    pub validity: u32,
    pub last_uid: u32,
}

impl Endpoint {
    pub fn mailbox_name(&self) -> String {
        format!("{}@{}/{}", self.login.as_ref().map_or("", |(user, _)| user), self.host, self.path)
    }
}

impl Inbox {
    /// The password never crosses a network in the clear.
    pub async fn open(server: &Endpoint) -> Result<Self> {
        let (user, password) = server.login.as_ref().context("the IMAP URL has no user and password")?;
        let port = server.port.unwrap_or(if server.is_wrapped { 993 } else { 143 });
        let mut wire: Box<dyn Wire> = Box::new(TcpStream::connect((&*server.host, port)).await?);
        if !server.is_wrapped && !server.is_local() {
            let mut client = async_imap::Client::new(wire);
            client.run_command_and_check_ok("STARTTLS", None).await?;
            wire = client.into_inner();
        }
        if server.is_wrapped || !server.is_local() {
            let connector = TlsConnector::from(Arc::new(ClientConfig::with_platform_verifier()?));
            wire = Box::new(connector.connect(server.host.clone().try_into()?, wire).await?);
        }
        let mut session =
            async_imap::Client::new(wire).login(user, password).await.map_err(|(error, _)| error)?;
        let mailbox = session.select(if server.path.is_empty() { "INBOX" } else { &server.path }).await?;
        ensure!(mailbox.uid_validity.is_some(), "the server did not open the mailbox");
        Ok(Self {
            session,
            validity: mailbox.uid_validity.unwrap_or(0),
            last_uid: mailbox.uid_next.unwrap_or(1).saturating_sub(1),
        })
    }

    /// In order. With no `last`, those that nobody has read.
    pub async fn after(&mut self, last: Option<u32>) -> Result<Vec<u32>> {
        let query = last.map_or("UNSEEN".into(), |last| format!("UID {}:*", last.saturating_add(1)));
        // A range that ends in * always holds the newest message.
        let mut found: Vec<_> =
            self.session.uid_search(query).await?.into_iter().filter(|uid| Some(*uid) > last).collect();
        found.sort_unstable();
        Ok(found)
    }

    /// `None` if it has been deleted meanwhile.
    pub async fn fetch(&mut self, uid: u32) -> Result<Option<Vec<u8>>> {
        let bytes = self.fetch_item(uid, &format!("BODY.PEEK[]<0.{}>", MAX_BYTES + 1)).await?;
        // The library reads a server's NO as an empty answer.
        ensure!(
            bytes.is_some() || !self.session.uid_search(format!("UID {uid}")).await?.contains(&uid),
            "the server has the message, and would not hand it over"
        );
        Ok(bytes)
    }

    /// Enough to tell whom it is from.
    pub async fn fetch_headers(&mut self, uid: u32) -> Result<Option<Vec<u8>>> {
        self.fetch_item(uid, "BODY.PEEK[HEADER]").await
    }

    async fn fetch_item(&mut self, uid: u32, item: &str) -> Result<Option<Vec<u8>>> {
        let replies: Vec<_> = self.session.uid_fetch(uid.to_string(), item).await?.try_collect().await?;
        let bytes = replies.iter().find_map(|reply| reply.body().or(reply.header()));
        Ok(bytes.filter(|bytes| !bytes.is_empty()).map(Vec::from))
    }

    /// Whether a message with this subject has come. `subject` holds only letters, digits and spaces.
    pub async fn find(&mut self, subject: &str) -> Result<Option<u32>> {
        self.session.noop().await?;
        Ok(self.session.uid_search(format!("SUBJECT \"{subject}\"")).await?.into_iter().next())
    }

    pub async fn mark_read(&mut self, uid: u32) -> Result<()> {
        self.session
            .uid_store(uid.to_string(), "+FLAGS.SILENT (\\Seen)")
            .await?
            .try_collect::<Vec<_>>()
            .await?;
        Ok(())
    }

    pub async fn close(mut self) -> Result<()> {
        Ok(self.session.logout().await?)
    }
}
