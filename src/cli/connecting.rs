//! Opens the database, the service and the mail servers that the settings name.

use std::time::Duration;

use anyhow::{Context, Result};
use sqlx::postgres::PgConnectOptions;

use crate::mail::{Endpoint, Post, Postman, Smtp};
use crate::service::{Policy, Service};
use crate::settings::Settings;
use crate::store;
use crate::worker::Chores;

/// A private Postgres that this process started, and that stops when this is dropped.
pub type Database = Option<Box<dyn Send>>;

/// How a command comes by the private Postgres.
#[derive(Clone, Copy, PartialEq)]
pub enum PostgresUse {
    /// It starts its own.
    Own,
    /// It uses that of a running service, and starts its own only if there is none.
    Shared,
}

pub async fn connect(settings: &Settings, postgres_use: PostgresUse) -> Result<(PgConnectOptions, Database)> {
    match &settings.database_url {
        Some(url) => Ok((url.parse().context("DATABASE_URL is not a Postgres URL")?, None)),
        #[cfg(unix)]
        None => {
            let folder = settings.data_folder()?;
            if postgres_use == PostgresUse::Shared
                && let Some(running) = store::private::running(&folder).await
            {
                return Ok(running);
            }
            let postgres = store::private::PrivatePostgres::start(&folder).await?;
            Ok((postgres.options(), Some(Box::new(postgres))))
        }
        #[cfg(not(unix))]
        None => anyhow::bail!("set DATABASE_URL: a private Postgres needs a Unix system"),
    }
}

/// `url` is the site's address, unless the settings give one.
pub async fn open_service(
    settings: &Settings,
    url: &str,
    postgres_use: PostgresUse,
) -> Result<(Service, Database)> {
    let post = post(settings, url)?;
    let policy = Policy {
        post,
        sends_mail: settings.smtp_url.is_some(),
        exchanges_mail: settings.smtp_url.is_some() && settings.imap_url.is_some(),
        open_sign_up: settings.open_sign_up,
        trials: settings.trials,
        private_webhooks: settings.private_webhooks,
        record_bytes: u64::from(settings.record_mib) << 20,
    };
    let (options, database) = connect(settings, postgres_use).await?;
    let pool = store::open(options, settings.database_connections).await?;
    Ok((Service::new(pool, policy, settings.admin_token.as_deref()).await?, database))
}

/// `url` is the site's address, unless the settings give one.
pub fn post(settings: &Settings, url: &str) -> Result<Post> {
    let from = settings.mail_from.parse().context("the setting mail_from is not an address")?;
    Ok(Post { from, url: settings.url.as_deref().unwrap_or(url).trim_end_matches('/').into() })
}

pub fn chores(settings: &Settings) -> Result<Chores> {
    let mailbox = match &settings.imap_url {
        Some(url) => {
            let server = Endpoint::parse(url, "imap").context("the setting imap_url")?;
            Some((server, Duration::from_secs(settings.imap_seconds.into())))
        }
        None => None,
    };
    let postman = match &settings.smtp_url {
        Some(url) => {
            let server = Endpoint::parse(url, "smtp").context("the setting smtp_url")?;
            Postman::Smtp(Box::new(Smtp::new(server, post(settings, "")?.host_name())?))
        }
        None => Postman::Folder(settings.data_folder()?.join("mail")),
    };
    Ok(Chores { postman, mailbox })
}
