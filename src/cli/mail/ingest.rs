//! `mail ingest`: takes one message from a mail server's pipe.

use std::io::Read;

use anyhow::Result;

use crate::cli::client::Client;
use crate::cli::connecting::{PostgresUse, open_service};
use crate::input::printable;
use crate::mail::imap::MAX_BYTES;
use crate::settings::{Overrides, Settings};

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

impl Ingest {
    pub fn run(self) -> Result<String> {
        let settings = Settings::load(self.settings)?;
        let mut message = Vec::new();
        std::io::stdin().take(MAX_BYTES as u64 + 1).read_to_end(&mut message)?;
        // A pipe may start with the separator of an mbox file.
        if message.starts_with(b"From ") {
            message.drain(..message.iter().position(|byte| *byte == b'\n').map_or(0, |end| end + 1));
        }
        if let Some(server) = &self.server {
            let client = Client::new(server, settings.admin_token.as_deref())?;
            return hand_to_server(&client, message, self.recipient.as_deref());
        }
        tokio::runtime::Runtime::new()?.block_on(async {
            let (service, _database) = open_service(&settings, "", PostgresUse::Shared).await?;
            let said = service.ingest(message, self.recipient).await;
            service.close().await;
            Ok(said?)
        })
    }
}

/// Returns what the server said of the message.
fn hand_to_server(client: &Client, mut message: Vec<u8>, recipient: Option<&str>) -> Result<String> {
    if let Some(address) = recipient {
        let header = format!("X-Original-To: {}\r\n", printable(address));
        message.splice(..0, header.into_bytes());
    }
    // This much is enough for the server to refuse it, and to tell its sender.
    message.truncate(MAX_BYTES + 1);
    let said: serde_json::Value = client.post_bytes("mail", message)?;
    Ok(said["message"].as_str().unwrap_or_default().into())
}
