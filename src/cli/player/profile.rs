//! The folder in which the command line keeps a player's key, tokens and receipts.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::cli::client::{Client, is_same_server};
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

impl Which {
    fn fits(&self, kept: &KeptGame) -> bool {
        let fits_id =
            self.game.as_ref().is_none_or(|start| kept.id.to_string().starts_with(&start.to_lowercase()));
        let fits_server = self.server.as_ref().is_none_or(|url| is_same_server(url, &kept.server));
        let fits_side = self.side.as_ref().is_none_or(|side| *side == kept.side);
        fits_id && fits_server && fits_side
    }
}

/// What the profile keeps of a game that its user plays, umpires or organises. He has one for each of those roles.
#[derive(Clone, Serialize, Deserialize)]
pub struct KeptGame {
    pub server: String,
    /// Pinned on joining, to check receipts with.
    pub server_key: String,
    #[serde(rename = "game")]
    pub id: Uuid,
    /// A side's name, `umpire` or `organiser`.
    pub side: String,
    pub token: String,
    /// The private key to sign with. An organiser has none.
    pub key: Option<PathBuf>,
}

impl KeptGame {
    pub fn rules_page(&self) -> String {
        format!("{}/games/{}/rules", self.server.trim_end_matches('/'), self.id)
    }

    pub fn client(&self) -> Result<Client> {
        Client::new(&self.server, Some(&self.token))
    }

    /// Asks the server. False if it does not answer.
    pub fn has_the_move(&self) -> bool {
        self.fetch().is_ok_and(|game| self.is_to_move_in(&game))
    }

    pub fn is_to_move_in(&self, game: &GameView) -> bool {
        game.to_play.as_ref().is_some_and(|next| next.side == self.side)
    }

    pub fn fetch(&self) -> Result<GameView> {
        self.client()?.get(&format!("games/{}", self.id))
    }
}

pub struct Profile {
    pub folder: PathBuf,
    pub games: Vec<KeptGame>,
}

impl Profile {
    pub fn open(home: &Home) -> Result<Self> {
        let folder = match &home.home {
            Some(folder) => folder.clone(),
            None => dirs::config_dir()
                .context("this user has no settings folder; name one with --home")?
                .join("pbem-arbiter"),
        };
        let folder = std::path::absolute(folder)?;
        let path = folder.join("games.json");
        let games = read_games(&path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self { folder, games })
    }

    pub fn save(&self) -> Result<()> {
        write_private(&self.folder.join("games.json"), &serde_json::to_vec_pretty(&self.games)?)
    }

    /// A game that is kept already keeps its token, which may do more than the new one.
    pub fn add(&mut self, kept: KeptGame) -> Result<()> {
        if !self.games.iter().any(|held| (held.id, &held.side) == (kept.id, &kept.side)) {
            self.games.push(kept);
        }
        self.save()
    }

    pub fn game_folder(&self, kept: &KeptGame) -> PathBuf {
        self.folder.join(kept.id.to_string())
    }

    /// The token of any game that is kept on this server.
    pub fn token_for(&self, server: &str) -> Option<String> {
        let there = self.games.iter().find(|kept| is_same_server(&kept.server, server))?;
        Some(there.token.clone())
    }

    /// The games that fit, of which there must be at least one.
    pub fn matching(&self, which: &Which) -> Result<Vec<&KeptGame>> {
        if self.games.is_empty() {
            bail!("you have no game yet; take a seat with: arbiter join INVITATION --server URL");
        }
        let games: Vec<_> = self.games.iter().filter(|kept| which.fits(kept)).collect();
        if games.is_empty() {
            bail!("none of your games fits that; arbiter status lists them");
        }
        Ok(games)
    }

    /// The one game that fits. Of several, one in which he has a seat is preferred.
    pub fn choose(&self, which: &Which) -> Result<&KeptGame> {
        self.choose_preferring(which, |_| true)
    }

    /// As `choose`. If several are still left, one that is `wanted` is preferred.
    pub fn choose_preferring(&self, which: &Which, wanted: impl Fn(&KeptGame) -> bool) -> Result<&KeptGame> {
        let games = prefer(self.matching(which)?, |kept| kept.key.is_some());
        let games = prefer(games, wanted);
        if let [only] = games[..] {
            return Ok(only);
        }
        let flags = |kept: &KeptGame| format!("  --game {:.8} --side {}", kept.id.to_string(), kept.side);
        let choices: Vec<_> = games.into_iter().map(flags).collect();
        bail!("say which you mean:\n{}", choices.join("\n"))
    }
}

fn read_games(path: &Path) -> Result<Vec<KeptGame>> {
    match std::fs::read(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(Vec::new()),
        bytes => Ok(serde_json::from_slice(&bytes?)?),
    }
}

/// The preferred games, or all of them if none is. The test may ask a server, so it is skipped for a single game.
fn prefer(games: Vec<&KeptGame>, is_preferred: impl Fn(&KeptGame) -> bool) -> Vec<&KeptGame> {
    if games.len() < 2 {
        return games;
    }
    let (preferred, others): (Vec<_>, Vec<_>) = games.into_iter().partition(|kept| is_preferred(kept));
    if preferred.is_empty() { others } else { preferred }
}

/// Refuses a name from a server that would lead out of the folder that it is saved in.
pub fn check_file_name(name: &str) -> Result<()> {
    ensure!(!name.contains(['/', '\\', ':']), "the file \"{name}\" has a name that cannot be saved");
    Ok(())
}

/// Writes a file that only this user can read, and that is never seen half written.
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
