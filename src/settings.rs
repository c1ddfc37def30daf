//! The service's settings: built-in defaults, then a file, the environment and flags.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result};

use crate::input::{Document, nearest};

const DEFAULTS: &str = include_str!("../config/arbiter.toml");
const USUAL_FILE: &str = "config/arbiter.toml";

/// Each is also read from the environment, as `ARBITER_` and its name in capitals.
const NAMES: [&str; 18] = [
    "listen",
    "url",
    "data",
    "database_url",
    "database_connections",
    "request_mib",
    "request_seconds",
    "record_mib",
    "rate_per_minute",
    "proxies",
    "json_logs",
    "smtp_url",
    "mail_from",
    "imap_url",
    "imap_seconds",
    "open_sign_up",
    "trials",
    "private_webhooks",
];

/// The variables that are no setting.
const OTHER_VARIABLES: [&str; 6] = ["admin_token", "config", "log", "home", "server", "token"];
const SHORTEST_SAFE_TOKEN: usize = 16;

/// Secrets have no flags, because any user can read another's command line.
#[derive(clap::Args)]
pub struct Overrides {
    /// The address to serve on [default: 127.0.0.1:8080]
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
    /// Where the private Postgres keeps its data, when DATABASE_URL is not set
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Where people reach the service, for the links that it makes [default: the address served on]
    #[arg(long, value_name = "URL")]
    url: Option<String>,
    /// A settings file [default: config/arbiter.toml, if there is one]
    #[arg(long, value_name = "FILE", env = "ARBITER_CONFIG")]
    config: Option<PathBuf>,
}

pub struct Settings {
    pub listen: String,
    pub url: Option<String>,
    data: Option<PathBuf>,
    pub database_url: Option<String>,
    pub database_connections: u32,
    pub request_mib: u32,
    pub request_seconds: u32,
    pub record_mib: u32,
    pub rate_per_minute: u32,
    pub proxies: u32,
    pub json_logs: bool,
    pub admin_token: Option<String>,
    pub smtp_url: Option<String>,
    pub mail_from: String,
    pub imap_url: Option<String>,
    pub imap_seconds: u32,
    pub open_sign_up: bool,
    pub trials: bool,
    pub private_webhooks: bool,
}

#[derive(Default)]
struct Values(BTreeMap<&'static str, String>);

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

impl Values {
    fn read(&mut self, file: &str, bytes: &[u8]) -> Result<()> {
        let document = Document::toml(file, bytes)?;
        let read = document.root().object(|fields| {
            for (name, value) in
                NAMES.into_iter().filter_map(|name| Some((name, fields.optional(name)?.to_json())))
            {
                self.0.insert(name, value.as_str().map_or_else(|| value.to_string(), String::from));
            }
            Some(())
        });
        Ok(document.finish(read)?)
    }

    fn text(&self, name: &str) -> Option<String> {
        variable(&format!("ARBITER_{}", name.to_uppercase())).or_else(|| self.0.get(name).cloned())
    }

    fn parsed<T: FromStr>(&self, name: &str, expected: &str, is_sound: impl Fn(&T) -> bool) -> Result<T> {
        let text = self.text(name).unwrap_or_default();
        text.parse()
            .ok()
            .filter(is_sound)
            .with_context(|| format!("the setting {name} must be {expected}, not \"{text}\""))
    }

    fn number(&self, name: &str, least: u32, most: u32) -> Result<u32> {
        self.parsed(name, &format!("a whole number from {least} to {most}"), |number| {
            (least..=most).contains(number)
        })
    }

    fn flag(&self, name: &str) -> Result<bool> {
        self.parsed(name, "true or false", |_| true)
    }
}

impl Settings {
    pub fn load(overrides: Overrides) -> Result<Self> {
        let mut values = Values::default();
        values.read(USUAL_FILE, DEFAULTS.as_bytes())?;
        if let Some(path) =
            overrides.config.or_else(|| Path::new(USUAL_FILE).exists().then(|| USUAL_FILE.into()))
        {
            let bytes = std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
            values.read(&path.to_string_lossy(), &bytes)?;
        }
        let url = overrides.url.or(values.text("url"));
        let is_web_address = |url: &String| url.starts_with("https://") || url.starts_with("http://");
        anyhow::ensure!(
            url.as_ref().is_none_or(is_web_address),
            "the setting url must start with https:// or http://"
        );
        Ok(Self {
            listen: overrides.listen.or(values.text("listen")).unwrap_or_default(),
            url,
            data: overrides.data.or(values.text("data").map(PathBuf::from)),
            database_url: variable("DATABASE_URL").or(values.text("database_url")),
            database_connections: values.number("database_connections", 1, 1000)?,
            request_mib: values.number("request_mib", 1, 256)?,
            request_seconds: values.number("request_seconds", 1, 3600)?,
            record_mib: values.number("record_mib", 1, 1 << 20)?,
            rate_per_minute: values.number("rate_per_minute", 1, 1_000_000)?,
            proxies: values.number("proxies", 0, 9)?,
            json_logs: values.flag("json_logs")?,
            admin_token: variable("ARBITER_ADMIN_TOKEN"),
            smtp_url: values.text("smtp_url"),
            mail_from: values.text("mail_from").unwrap_or_default(),
            imap_url: values.text("imap_url"),
            imap_seconds: values.number("imap_seconds", 1, 3600)?,
            open_sign_up: values.flag("open_sign_up")?,
            trials: values.flag("trials")?,
            private_webhooks: values.flag("private_webhooks")?,
        })
    }

    /// What is allowed, but is probably a mistake.
    pub fn warnings(&self) -> Vec<String> {
        let known = || NAMES.into_iter().chain(OTHER_VARIABLES);
        let unknown = |name: &str| {
            let setting = name.strip_prefix("ARBITER_")?.to_lowercase();
            known()
                .all(|own| own != setting)
                .then(|| format!("{name} is no setting{}", nearest(&setting, known())))
        };
        let mut warnings: Vec<_> =
            std::env::vars_os().filter_map(|(name, _)| unknown(name.to_str()?)).collect();
        if self.admin_token.as_ref().is_some_and(|token| token.len() < SHORTEST_SAFE_TOKEN) {
            warnings.push(
                "ARBITER_ADMIN_TOKEN is short enough to guess; `openssl rand -hex 32` makes a good one"
                    .into(),
            );
        }
        if self.smtp_url.is_none() {
            warnings.push("the setting smtp_url is not set, so nobody is sent mail: letters are only written to the data folder".into());
        }
        if self.smtp_url.is_some() && self.mail_from.contains("@localhost") {
            warnings.push("the setting mail_from is not set, so mail servers will refuse the arbiter's mail, and nobody can reply to it".into());
        }
        if self.url.as_ref().is_some_and(|url| url.trim_end_matches('/').matches('/').count() > 2) {
            warnings.push("the setting url has a path, and the pages work only at the root of a host".into());
        }
        warnings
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

#[cfg(test)]
mod tests {
    #[test]
    fn the_compose_file_passes_on_every_setting_that_it_does_not_fix() {
        let compose = std::fs::read_to_string("docker-compose.yml").unwrap();
        let mut left_out = super::NAMES.to_vec();
        left_out.retain(|name| !compose.contains(&format!("${{ARBITER_{}:", name.to_uppercase())));
        assert_eq!(left_out, ["listen", "data", "database_url"]);
    }
}
