//! `mail ingest`: takes one message from a mail server's pipe.

use std::io::Read;
use std::process::ExitCode;

use anyhow::Result;

use super::client::Client;
use super::serve::open_service;
use crate::mail::imap::MAX_BYTES;
use crate::settings::{Overrides, Settings};

/// Tells a mail server to keep the message and try again.
const TEMPORARY_FAILURE: u8 = 75;

#[derive(clap::Subcommand)]
pub enum Mail {
    /// Take one message from standard input. Exits 0 once it is dealt with, and 75 if it should be tried again
    Ingest(Ingest),
}

#[derive(clap::Args)]
pub struct Ingest {
    /// The address that it was delivered to, if its headers may not say
    #[arg(long, value_name = "ADDRESS", env = "RECIPIENT")]
    recipient: Option<String>,
    /// Hand it to this server, with ARBITER_ADMIN_TOKEN, and not straight to the database
    #[arg(long, value_name = "URL", env = "ARBITER_SERVER")]
    server: Option<String>,
    #[command(flatten)]
    settings: Overrides,
}

impl Mail {
    pub fn run(self) -> Result<ExitCode> {
        let Self::Ingest(ingest) = self;
        ingest.run().and_then(|said| super::say(said + "\n")).or_else(|error| {
            eprintln!("arbiter: {error:#}");
            Ok(TEMPORARY_FAILURE.into())
        })
    }
}

impl Ingest {
    fn run(self) -> Result<String> {
        let settings = Settings::load(self.settings)?;
        let mut message = Vec::new();
        std::io::stdin().take(MAX_BYTES as u64 + 1).read_to_end(&mut message)?;
        // A pipe may start with the separator of an mbox file.
        if message.starts_with(b"From ") {
            message.drain(..message.iter().position(|byte| *byte == b'\n').map_or(0, |end| end + 1));
        }
        if let Some(server) = &self.server {
            let heading = self
                .recipient
                .map(|address| format!("X-Original-To: {}\r\n", crate::input::printable(&address)));
            let client = Client::new(server, settings.admin_token.as_deref())?;
            let said: serde_json::Value =
                client.post_bytes("mail", [heading.unwrap_or_default().into_bytes(), message].concat())?;
            return Ok(said["message"].as_str().unwrap_or_default().into());
        }
        tokio::runtime::Runtime::new()?.block_on(async {
            let (service, _database) = open_service(&settings, "", true).await?;
            let said = service.ingest(message, self.recipient).await;
            service.close().await;
            Ok(said?)
        })
    }
}
