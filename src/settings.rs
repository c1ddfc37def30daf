//! The service's settings: built-in defaults, then a file, the environment and flags.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::formats::{Document, Fields, Node, limits};

const DEFAULTS: &str = include_str!("../config/arbiter.toml");
const USUAL_FILE: &str = "config/arbiter.toml";

#[derive(clap::Args)]
pub struct Overrides {
    /// The address to serve on [default: 127.0.0.1:8080]
    #[arg(long, value_name = "ADDR", env = "ARBITER_LISTEN")]
    listen: Option<String>,
    /// Where the private Postgres keeps its data, when DATABASE_URL is not set
    #[arg(long, value_name = "DIR", env = "ARBITER_DATA")]
    data: Option<PathBuf>,
    /// Where people reach the service, for the links that it makes [default: the address served on]
    #[arg(long, value_name = "URL", env = "ARBITER_URL")]
    url: Option<String>,
    /// A settings file [default: config/arbiter.toml, if there is one]
    #[arg(long, value_name = "FILE", env = "ARBITER_CONFIG")]
    config: Option<PathBuf>,
}

#[derive(Default)]
pub struct Settings {
    pub listen: String,
    pub url: Option<String>,
    data: Option<PathBuf>,
    pub database_url: Option<String>,
    pub database_connections: u32,
    pub request_mib: u32,
    pub request_seconds: u32,
    pub admin_token: Option<String>,
}

impl Settings {
    pub fn load(overrides: Overrides) -> Result<Self> {
        let mut settings = Self::default();
        settings.read(USUAL_FILE, DEFAULTS.as_bytes())?;
        if let Some(path) =
            overrides.config.or_else(|| Path::new(USUAL_FILE).exists().then(|| USUAL_FILE.into()))
        {
            let bytes = std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
            settings.read(&path.to_string_lossy(), &bytes)?;
        }
        // Secrets have no flags, because any user can read another's command line.
        let secret = |name| {
            std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
        };
        Ok(Self {
            listen: overrides.listen.unwrap_or(settings.listen),
            url: overrides.url.filter(|url| !url.is_empty()).or(settings.url),
            data: overrides.data.or(settings.data),
            database_url: secret("DATABASE_URL").or(settings.database_url),
            admin_token: secret("ARBITER_ADMIN_TOKEN"),
            ..settings
        })
    }

    fn read(&mut self, file: &str, bytes: &[u8]) -> Result<()> {
        let document = Document::toml(file, bytes)?;
        let read = document.root().object(|fields| {
            let text =
                |fields: &mut Fields, name| fields.optional(name).and_then(Node::text).map(String::from);
            let number = |fields: &mut Fields, name, most| {
                fields.optional(name).and_then(|node| node.number(1..=most))
            };
            self.listen = text(fields, "listen").unwrap_or(self.listen.clone());
            self.data = text(fields, "data").map(PathBuf::from);
            self.url = text(fields, "url");
            self.database_url = text(fields, "database_url");
            self.database_connections =
                number(fields, "database_connections", 1000).unwrap_or(self.database_connections);
            self.request_mib = number(fields, "request_mib", (limits::FILE_BYTES >> 20) as u32 * 16)
                .unwrap_or(self.request_mib);
            self.request_seconds = number(fields, "request_seconds", 3600).unwrap_or(self.request_seconds);
            Some(())
        });
        Ok(document.finish(read)?)
    }

    pub fn data_folder(&self) -> Result<PathBuf> {
        #[cfg(unix)]
        if self.data.is_none() && nix::unistd::geteuid().is_root() {
            return Ok("/var/lib/pbem-arbiter".into());
        }
        let folder = self.data.clone().or_else(|| Some(dirs::data_local_dir()?.join("pbem-arbiter")));
        Ok(std::path::absolute(folder.context("this user has no data folder; name one with --data")?)?)
    }
}
