//! Fetches new messages from an IMAP mailbox.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use async_imap::error::Error;
use async_imap::imap_proto::{AttributeValue, MailboxDatum, Response, Status};
use futures_util::TryStreamExt;
use rustls_platform_verifier::ConfigVerifierExt;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::ClientConfig;

use super::{Endpoint, ServerFault};

/// Of a longer message only this much is fetched, which is enough to refuse it by.
pub const MAX_BYTES: usize = 40 << 20;

/// A connection, with or without TLS.
trait Stream: AsyncRead + AsyncWrite + Unpin + Send + std::fmt::Debug {}
impl<T: AsyncRead + AsyncWrite + Unpin + Send + std::fmt::Debug> Stream for T {}

pub struct Inbox {
    session: async_imap::Session<Box<dyn Stream>>,
    /// When this changes, the messages have been numbered afresh.
    pub validity: u32,
    pub last_uid: u32,
}

impl Inbox {
    /// The password never crosses a network in the clear. If it is refused, the error is a [`ServerFault`].
    pub async fn open(server: &Endpoint) -> Result<Self> {
        let (user, password) = server.login.as_ref().context("the IMAP URL has no user and password")?;
        let port = server.port.unwrap_or(if server.has_implicit_tls { 993 } else { 143 });
        let mut stream: Box<dyn Stream> = Box::new(TcpStream::connect((&*server.host, port)).await?);
        if !server.has_implicit_tls && !server.is_local() {
            let mut client = async_imap::Client::new(stream);
            client.run_command_and_check_ok("STARTTLS", None).await?;
            stream = client.into_inner();
        }
        if server.has_implicit_tls || !server.is_local() {
            let connector = TlsConnector::from(Arc::new(ClientConfig::with_platform_verifier()?));
            stream = Box::new(connector.connect(server.host.clone().try_into()?, stream).await?);
        }
        let mut session = match async_imap::Client::new(stream).login(user, password).await {
            Ok(session) => session,
            Err((error @ (Error::No(_) | Error::Bad(_)), _)) => bail!(ServerFault::sign_in(error)),
            Err((error, _)) => bail!(error),
        };
        let mailbox = session.select(if server.path.is_empty() { "INBOX" } else { &server.path }).await?;
        Ok(Self {
            session,
            validity: mailbox.uid_validity.context("the server did not open the mailbox")?,
            last_uid: mailbox.uid_next.unwrap_or(1).saturating_sub(1),
        })
    }

    /// The UIDs of the messages after `last`, in order. With no `last`, those of the unread messages.
    pub async fn after(&mut self, last: Option<u32>) -> Result<Vec<u32>> {
        let query = last.map_or("UNSEEN".into(), |last| format!("UID {}:*", last.saturating_add(1)));
        // A range that ends in * always holds the newest message.
        let mut found = self.search(&query).await?;
        found.retain(|uid| Some(*uid) > last);
        found.sort_unstable();
        Ok(found)
    }

    /// `None` only if the server says that the message has been deleted meanwhile.
    pub async fn fetch(&mut self, uid: u32) -> Result<Option<Vec<u8>>> {
        let cause = match self.fetch_item(uid, &format!("BODY.PEEK[]<0.{}>", MAX_BYTES + 1)).await {
            Ok(Some(bytes)) => return Ok(Some(bytes)),
            Ok(None) => "it sent nothing".into(),
            Err(error) => error.to_string(),
        };
        let is_gone = self.search(&format!("UID {uid}")).await.is_ok_and(|found| !found.contains(&uid));
        ensure!(is_gone, "the server has the message, and would not hand it over: {cause}");
        Ok(None)
    }

    /// The headers are enough to tell who sent a message.
    pub async fn fetch_headers(&mut self, uid: u32) -> Result<Option<Vec<u8>>> {
        self.fetch_item(uid, "BODY.PEEK[HEADER]").await
    }

    async fn fetch_item(&mut self, uid: u32, item: &str) -> Result<Option<Vec<u8>>> {
        let mut bytes = None;
        self.ask(&format!("UID FETCH {uid} {item}"), |response| {
            let Response::Fetch(_, attributes) = response else { return };
            for attribute in attributes {
                if let AttributeValue::BodySection { data: Some(data), .. } = attribute {
                    bytes = Some(data.to_vec());
                }
            }
        })
        .await?;
        Ok(bytes.filter(|bytes| !bytes.is_empty()))
    }

    async fn search(&mut self, query: &str) -> Result<Vec<u32>> {
        let mut found = Vec::new();
        self.ask(&format!("UID SEARCH {query}"), |response| {
            if let Response::MailboxData(MailboxDatum::Search(uids)) = response {
                found.extend(uids);
            }
        })
        .await?;
        Ok(found)
    }

    /// Succeeds only on the server's OK. The library's own search and fetch take a NO, or a lost connection, for
    /// an empty answer.
    async fn ask(&mut self, command: &str, mut on_response: impl FnMut(&Response)) -> Result<()> {
        let id = self.session.run_command(command).await?;
        loop {
            let response = self.session.read_response().await?.context("the server hung up")?;
            match response.parsed() {
                Response::Done { tag, status, outcome } if *tag == id => {
                    let words = outcome.information.as_deref().unwrap_or_default();
                    ensure!(*status == Status::Ok, "the server refused: {words}");
                    return Ok(());
                }
                other => on_response(other),
            }
        }
    }

    /// Fails if the server no longer answers.
    pub async fn check(&mut self) -> Result<()> {
        self.ask("NOOP", |_| {}).await
    }

    /// The UID of a message with this subject, if one has come. `subject` holds only letters, digits and spaces.
    pub async fn find(&mut self, subject: &str) -> Result<Option<u32>> {
        self.check().await?;
        Ok(self.search(&format!("SUBJECT \"{subject}\"")).await?.pop())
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
