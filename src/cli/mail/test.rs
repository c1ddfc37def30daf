//! `mail test`: sends one mail to the arbiter's own mailbox, and fetches it again.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use uuid::Uuid;

use crate::cli::connecting::{chores, post};
use crate::mail::imap::Inbox;
use crate::mail::{Endpoint, Failure, Incoming, Letter, LetterPart, compose};
use crate::settings::{Overrides, Settings};

const LOGIN_TIME: Duration = Duration::from_secs(30);

#[derive(clap::Args)]
pub struct Test {
    /// Send a copy to this address, to see how it arrives there
    #[arg(long, value_name = "ADDRESS")]
    to: Option<String>,
    /// How long to wait for the mail to reach the mailbox
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    wait: u64,
    #[command(flatten)]
    settings: Overrides,
}

impl Test {
    pub fn run(self) -> Result<ExitCode> {
        let settings = Settings::load(self.settings)?;
        for warning in settings.warnings() {
            println!("Warning: {warning}.");
        }
        let wait = Duration::from_secs(self.wait);
        match tokio::runtime::Runtime::new()?.block_on(send_and_fetch(&settings, self.to, wait)) {
            Ok(()) => Ok(ExitCode::SUCCESS),
            Err(error) => {
                println!("Failed: {error:#}");
                Ok(ExitCode::FAILURE)
            }
        }
    }
}

async fn send_and_fetch(settings: &Settings, copy_to: Option<String>, wait: Duration) -> Result<()> {
    ensure!(settings.smtp_url.is_some(), "smtp_url is not set, so mail is only written to a folder");
    let chores = chores(settings)?;
    let post = post(settings, "")?;
    // The mail goes to an address shaped like a seat's private one, to show whether replies will arrive.
    let token = Uuid::new_v4().simple().to_string().split_off(4);
    let subject = format!("Arbiter mail test {token}");
    for to in [Some(post.tagged_address(&token)), copy_to].into_iter().flatten() {
        let id = Uuid::new_v4();
        let parts = vec![LetterPart::Text("This is a test of the arbiter's mail.".into())];
        let letter = Letter { to: to.clone(), subject: subject.clone(), parts, ..Letter::default() };
        let sent = match chores.postman.connect().await {
            Ok(()) => chores.postman.send(id, compose(&post, id, letter)?).await,
            Err(fault) => Err(Failure::passing(fault)),
        };
        sent.map_err(|failure| anyhow!(failure.cause)).with_context(|| {
            format!("the server at smtp_url did not take a mail from {} to {to}", post.from.email)
        })?;
        println!("Sent a mail to {to}.");
    }
    let Some((server, _)) = &chores.mailbox else {
        println!(
            "imap_url is not set, so nothing was fetched. Your mail server must pipe replies to `arbiter mail ingest`."
        );
        return Ok(());
    };
    let mail = fetch(server, &subject, wait).await?.with_context(|| {
        format!(
            "the mail had not reached the mailbox after {} seconds. Check that mail to {} is delivered to it, and is not taken for spam",
            wait.as_secs(),
            post.tagged_address("anything")
        )
    })?;
    ensure!(
        mail.mail_token == Some(token),
        "the mail arrived without the address that it was sent to, so replies will not find their game"
    );
    println!("Fetched it from the mailbox. Mail works.");
    Ok(())
}

/// Waits for the mail with this subject. `None` if it has not come in time.
async fn fetch(server: &Endpoint, subject: &str, wait: Duration) -> Result<Option<Incoming>> {
    let opened = tokio::time::timeout(LOGIN_TIME, Inbox::open(server)).await;
    let opened = opened.unwrap_or_else(|_| Err(anyhow!("it did not answer")));
    let mut inbox = opened.context("the mailbox at imap_url cannot be opened")?;
    let began = Instant::now();
    loop {
        if let Some(uid) = inbox.find(subject).await? {
            let bytes = inbox.fetch(uid).await?.unwrap_or_default();
            inbox.mark_read(uid).await?;
            return Ok(Incoming::read(&bytes, None));
        }
        if began.elapsed() >= wait {
            return Ok(None);
        }
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
}
