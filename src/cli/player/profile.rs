//! The folder in which the command line keeps a player's key, tokens and receipts.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::cli::client::Client;
use crate::service::GameView;

#[derive(Clone, Default, clap::Args)]
pub struct Home {
    /// Where keys, tokens and receipts are kept [default: pbem-arbiter in the user's settings folder]
    #[arg(long, value_name = "DIR", env = "ARBITER_HOME")]
    pub home: Option<PathBuf>,
}

/// Picks one of the profile's games.
#[derive(Clone, Default, clap::Args)]
pub struct Which {
    #[command(flatten)]
    pub home: Home,
    /// The game's id, or its first characters. Needed when you have several
    #[arg(long, value_name = "ID")]
    pub game: Option<String>,
    /// A side's name, or organiser. Needed when you have several parts in one game
    #[arg(long)]
    pub side: Option<String>,
    /// Only a game on this server
    #[arg(long, value_name = "URL")]
    pub server: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Part {
    pub server: String,
    /// Pinned on joining, to check receipts with.
    pub server_key: String,
    pub game: Uuid,
    /// A side's name, `umpire` or `organiser`.
    pub side: String,
    pub token: String,
    pub key: Option<PathBuf>,
}

impl Part {
    pub fn rules_page(&self) -> String {
        format!("{}/games/{}/rules", self.server.trim_end_matches('/'), self.game)
    }
    pub fn client(&self) -> Result<Client> {
        Client::new(&self.server, Some(&self.token))
    }

    pub fn has_the_move(&self) -> bool {
        self.look().is_ok_and(|game| game.to_play.is_some_and(|next| next.side == self.side))
    }

    pub fn look(&self) -> Result<GameView> {
        self.client()?.get(&format!("games/{}", self.game))
    }
}

pub struct Profile {
    pub folder: PathBuf,
    pub parts: Vec<Part>,
}

impl Profile {
    pub fn open(home: &Home) -> Result<Self> {
        let folder = home.home.clone().or_else(|| Some(dirs::config_dir()?.join("pbem-arbiter")));
        let folder =
            std::path::absolute(folder.context("this user has no settings folder; name one with --home")?)?;
        let path = folder.join("games.json");
        let parts = match std::fs::read(&path) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(Vec::new()),
            bytes => bytes.map_err(anyhow::Error::from).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?)),
        };
        Ok(Self { parts: parts.with_context(|| format!("cannot read {}", path.display()))?, folder })
    }

    pub fn save(&self) -> Result<()> {
        write_private(&self.folder.join("games.json"), &serde_json::to_vec_pretty(&self.parts)?)
    }

    /// A part that is already held keeps its token, which may do more than the new one.
    pub fn add(&mut self, part: Part) -> Result<()> {
        if !self.parts.iter().any(|held| (held.game, &held.side) == (part.game, &part.side)) {
            self.parts.push(part);
        }
        self.save()
    }

    pub fn game_folder(&self, part: &Part) -> PathBuf {
        self.folder.join(part.game.to_string())
    }

    pub fn matching(&self, which: &Which) -> Result<Vec<&Part>> {
        let fits = |part: &&Part| {
            which.game.as_ref().is_none_or(|id| part.game.to_string().starts_with(&id.to_lowercase()))
                && which
                    .server
                    .as_ref()
                    .is_none_or(|url| url.trim_end_matches('/') == part.server.trim_end_matches('/'))
                && which.side.as_ref().is_none_or(|side| *side == part.side)
        };
        match self.parts.iter().filter(fits).collect::<Vec<_>>() {
            _ if self.parts.is_empty() => {
                bail!("you have no game yet; take a seat with: arbiter join INVITATION --server URL")
            }
            parts if parts.is_empty() => bail!("none of your games fits that; arbiter status lists them"),
            parts => Ok(parts),
        }
    }

    /// The one part that fits. Of several, a player's is preferred, and then one that is `wanted`.
    pub fn choose(&self, which: &Which, wanted: impl Fn(&Part) -> bool) -> Result<&Part> {
        let mut parts = self.matching(which)?;
        let plays = |part: &Part| part.key.is_some();
        for preferred in [&plays as &dyn Fn(&Part) -> bool, &wanted] {
            if parts.len() > 1 {
                let (kept, rest): (Vec<_>, _) = parts.into_iter().partition(|part| preferred(part));
                parts = if kept.is_empty() { rest } else { kept };
            }
        }
        if let [part] = parts[..] {
            return Ok(part);
        }
        let choices: Vec<_> = parts
            .iter()
            .map(|part| format!("  --game {:.8} --side {}", part.game.to_string(), part.side))
            .collect();
        bail!("say which you mean:\n{}", choices.join("\n"))
    }
}

/// Readable by this user alone, and never seen half written.
pub fn write_private(path: &Path, bytes: &[u8]) -> Result<()> {
    copy_private(path, bytes)
}

pub fn copy_private(path: &Path, mut source: impl std::io::Read) -> Result<()> {
    let mut write = || {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        std::io::copy(&mut source, &mut file)?;
        file.as_file().sync_all()?;
        file.persist(path).map(drop).map_err(|error| error.error)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
