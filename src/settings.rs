//! The service's settings: built-in defaults, then a file, the environment and flags.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use figment::Figment;
use figment::providers::{Env, Serialized};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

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

/// The `ARBITER_` variables that a settings file cannot hold.
const OTHER_VARIABLES: [&str; 6] = ["admin_token", "config", "log", "home", "server", "token"];
const SHORTEST_SAFE_TOKEN: usize = 16;

/// Secrets have no flags, because any user can read another's command line.
#[derive(Default, clap::Args)]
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

impl Overrides {
    /// The settings file to read, if there is one.
    fn file(&self) -> Option<&Path> {
        match &self.config {
            Some(path) => Some(path),
            None if Path::new(USUAL_FILE).exists() => Some(Path::new(USUAL_FILE)),
            None => None,
        }
    }
}

/// `config/arbiter.toml` says what each setting means.
#[derive(Deserialize)]
pub struct Settings {
    pub listen: String,
    pub url: Option<String>,
    data: Option<PathBuf>,
    pub database_url: Option<String>,
    #[serde(deserialize_with = "number::<_, 1, 1000>")]
    pub database_connections: u32,
    #[serde(deserialize_with = "number::<_, 1, 256>")]
    pub request_mib: u32,
    #[serde(deserialize_with = "number::<_, 1, 3600>")]
    pub request_seconds: u32,
    #[serde(deserialize_with = "number::<_, 1, 1_048_576>")]
    pub record_mib: u32,
    #[serde(deserialize_with = "number::<_, 1, 1_000_000>")]
    pub rate_per_minute: u32,
    #[serde(deserialize_with = "number::<_, 0, 9>")]
    pub proxies: u32,
    #[serde(deserialize_with = "switch")]
    pub json_logs: bool,
    pub admin_token: Option<String>,
    pub smtp_url: Option<String>,
    pub mail_from: String,
    pub imap_url: Option<String>,
    #[serde(deserialize_with = "number::<_, 1, 3600>")]
    pub imap_seconds: u32,
    #[serde(deserialize_with = "switch")]
    pub open_sign_up: bool,
    #[serde(deserialize_with = "switch")]
    pub trials: bool,
    #[serde(deserialize_with = "switch")]
    pub private_webhooks: bool,
}

fn number<'de, D: Deserializer<'de>, const LEAST: u32, const MOST: u32>(value: D) -> Result<u32, D::Error> {
    let text = String::deserialize(value)?;
    match text.parse() {
        Ok(number) if (LEAST..=MOST).contains(&number) => Ok(number),
        _ => Err(D::Error::custom(format!("must be a whole number from {LEAST} to {MOST}, not \"{text}\""))),
    }
}

fn switch<'de, D: Deserializer<'de>>(value: D) -> Result<bool, D::Error> {
    let text = String::deserialize(value)?;
    text.parse().map_err(|_| D::Error::custom(format!("must be true or false, not \"{text}\"")))
}

/// The settings from one source, by name.
///
/// Every value stays text until its field reads it. Left to itself, figment would guess a variable's type, and take
/// a token of digits for a number or `[::1]` for a list.
type Layer = BTreeMap<String, String>;

/// Refuses a file that has any name which is no setting.
fn file_layer(file: &str, bytes: &[u8]) -> Result<Layer> {
    let document = Document::toml(file, bytes)?;
    let layer = document.root().object(|fields| {
        let mut layer = Layer::new();
        for name in NAMES {
            let Some(node) = fields.optional(name) else { continue };
            let text = match node.to_json() {
                serde_json::Value::String(text) => text,
                other => other.to_string(),
            };
            layer.insert(name.into(), text);
        }
        Some(layer)
    });
    Ok(document.finish(layer)?)
}

/// An empty variable counts as not set, because Docker Compose passes on every variable that it lists.
fn environment_layer(variables: &Env) -> Layer {
    let trimmed = variables.iter().map(|(name, value)| (name.into_string(), value.trim().to_owned()));
    trimmed.filter(|(_, value)| !value.is_empty()).collect()
}

impl Settings {
    pub fn load(overrides: Overrides) -> Result<Self> {
        let mut layers = vec![file_layer(USUAL_FILE, DEFAULTS.as_bytes())?];
        if let Some(path) = overrides.file() {
            let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
            layers.push(file_layer(&path.to_string_lossy(), &bytes)?);
        }
        layers.push(environment_layer(&Env::prefixed("ARBITER_")));
        layers.push(environment_layer(&Env::raw().only(&["DATABASE_URL"])));
        Self::from_layers(layers, overrides)
    }

    /// Each layer overrides those before it, and the flags override them all.
    fn from_layers(layers: Vec<Layer>, flags: Overrides) -> Result<Self> {
        let merged = layers.into_iter().map(Serialized::defaults).fold(Figment::new(), Figment::merge);
        let mut settings: Self = merged
            .extract()
            .map_err(|error| anyhow!("the setting {} {}", error.path.join("."), error.kind))?;
        settings.listen = flags.listen.unwrap_or(settings.listen);
        settings.url = flags.url.or(settings.url);
        settings.data = flags.data.or(settings.data);
        if let Some(url) = &settings.url {
            let is_web_address = url.starts_with("https://") || url.starts_with("http://");
            ensure!(is_web_address, "the setting url must start with https:// or http://");
        }
        Ok(settings)
    }

    /// What is allowed, but is probably a mistake.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = unknown_variables();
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
        let has_path = |url: &String| url.trim_end_matches('/').matches('/').count() > 2;
        if self.url.as_ref().is_some_and(has_path) {
            warnings.push("the setting url has a path, and the pages work only at the root of a host".into());
        }
        warnings
    }

    pub fn data_folder(&self) -> Result<PathBuf> {
        #[cfg(unix)]
        if self.data.is_none() && nix::unistd::geteuid().is_root() {
            return Ok("/var/lib/pbem-arbiter".into());
        }
        let folder = match &self.data {
            Some(folder) => folder.clone(),
            None => dirs::data_local_dir()
                .context("this user has no data folder; name one with --data")?
                .join("pbem-arbiter"),
        };
        Ok(std::path::absolute(folder)?)
    }
}

/// A warning for each `ARBITER_` variable that nothing reads.
fn unknown_variables() -> Vec<String> {
    let known = [&NAMES[..], &OTHER_VARIABLES].concat();
    let mut warnings = Vec::new();
    for (name, _) in Env::prefixed("ARBITER_").iter() {
        let name = name.as_str();
        if !known.contains(&name) {
            let hint = nearest(name, known.iter().copied());
            warnings.push(format!("ARBITER_{} is no setting{hint}", name.to_uppercase()));
        }
    }
    warnings
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(file: &str, variables: &[(&str, &str)], flags: Overrides) -> Result<Settings> {
        let variables = variables.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
        let defaults = file_layer(USUAL_FILE, DEFAULTS.as_bytes())?;
        Settings::from_layers(vec![defaults, file_layer("own.toml", file.as_bytes())?, variables], flags)
    }

    #[test]
    fn a_flag_overrides_a_variable_which_overrides_the_file() {
        let file = "proxies = 1\nrequest_mib = 2\nlisten = \"file:1\"";
        let flags = Overrides { listen: Some("flag:1".into()), ..Overrides::default() };
        let settings = load(file, &[("request_mib", "3"), ("listen", "variable:1")], flags).unwrap();
        assert_eq!((settings.imap_seconds, settings.proxies, settings.request_mib), (15, 1, 3));
        assert_eq!(settings.listen, "flag:1");
    }

    #[test]
    fn text_is_kept_as_it_was_typed() {
        for text in ["0012345", "[::1]", "\"quoted\"", "true", "Club <a@example.org>"] {
            let settings = load("proxies = 0", &[("admin_token", text)], Overrides::default()).unwrap();
            assert_eq!(settings.admin_token.as_deref(), Some(text));
        }
    }

    #[test]
    fn a_wrong_value_is_refused_with_its_name_and_what_is_allowed() {
        for (file, error) in [
            ("proxies = 10", "the setting proxies must be a whole number from 0 to 9, not \"10\""),
            ("trials = \"yes\"", "the setting trials must be true or false, not \"yes\""),
            ("url = \"example.org\"", "the setting url must start with https:// or http://"),
            ("proxys = 1", "own.toml: proxys: unknown field; did you mean \"proxies\"?"),
        ] {
            assert_eq!(load(file, &[], Overrides::default()).err().unwrap().to_string(), error);
        }
    }

    #[test]
    fn the_compose_file_passes_on_every_setting_that_it_does_not_fix() {
        let compose = std::fs::read_to_string("docker-compose.yml").unwrap();
        let mut left_out = NAMES.to_vec();
        left_out.retain(|name| !compose.contains(&format!("${{ARBITER_{}:", name.to_uppercase())));
        assert_eq!(left_out, ["listen", "data", "database_url"]);
    }
}
