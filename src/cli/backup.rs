//! `backup` and `restore`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use atomic_write_file::AtomicWriteFile;
use sqlx::{Connection, PgConnection};

use super::connecting::{PostgresUse, connect};
use super::progress;
use super::serve::stop_signal;
use crate::settings::{Overrides, Settings};
use crate::store;

#[derive(clap::Args)]
#[command(mut_arg("listen", |flag| flag.hide(true)), mut_arg("url", |flag| flag.hide(true)))]
pub struct Backup {
    /// The backup, a zip
    file: PathBuf,
    #[command(flatten)]
    settings: Overrides,
}

/// Does the work on one connection, unless a signal stops it first.
fn on_database<T>(settings: &Settings, work: impl AsyncFnOnce(&mut PgConnection) -> Result<T>) -> Result<T> {
    tokio::runtime::Runtime::new()?.block_on(async {
        let stop = stop_signal()?;
        let (options, _private) = connect(settings, PostgresUse::Shared).await?;
        let working = async {
            work(&mut PgConnection::connect_with(&options).await.context("cannot connect to Postgres")?).await
        };
        tokio::select! {
            outcome = working => outcome,
            () = stop => bail!("stopped before the end"),
        }
    })
}

fn open(file: &Path) -> Result<store::backup::Saved> {
    let opened = std::fs::File::open(file).map_err(Into::into).and_then(store::backup::open);
    opened.with_context(|| format!("cannot read {}", file.display()))
}

/// The file that a backup is written to. Only its owner can read it, and it replaces an older backup only once it
/// is whole. On Linux it has no name until then, so not even a kill leaves part of it behind.
fn draft_of(file: &Path) -> std::io::Result<AtomicWriteFile> {
    let mut options = AtomicWriteFile::options();
    #[cfg(unix)]
    {
        use std::os::unix::fs::OpenOptionsExt as _;

        use atomic_write_file::unix::OpenOptionsExt as _;
        options.preserve_mode(false).preserve_owner(false).mode(0o600);
    }
    options.open(file)
}

impl Backup {
    pub fn write(self) -> Result<String> {
        let settings = Settings::load(self.settings)?;
        let name = self.file.display();
        if settings.database_url.is_none() {
            let data = settings.data_folder()?;
            ensure!(
                data.join("postgres").exists(),
                "{} holds no games; check --data or DATABASE_URL",
                data.display()
            );
        }
        let is_free = match self.file.metadata() {
            Ok(there) => there.is_file() && there.len() == 0,
            Err(_) => true,
        };
        ensure!(
            is_free || open(&self.file).is_ok(),
            "{name} is there already and is no backup; name a new file, such as arbiter.zip"
        );
        let draft = draft_of(&self.file).with_context(|| format!("cannot write {name}"))?;
        let bar = progress::bar(0, "Backing up: {bytes}")?;
        let games = on_database(&settings, async |db| store::backup::write(db, draft.as_file(), &bar).await)?;
        draft.commit().with_context(|| format!("cannot write {name}"))?;
        Ok(format!(
            "Games saved in {name}: {games}. Keep it secret: it holds the server's key and every hidden unit.\n"
        ))
    }

    pub fn restore(self) -> Result<String> {
        let saved = open(&self.file)?;
        let settings = Settings::load(self.settings)?;
        let bar = progress::bar(0, "Restoring {wide_bar} {bytes}/{total_bytes}")?;
        let games = on_database(&settings, async |db| store::backup::restore(db, saved, &bar).await)?;
        Ok(format!("Games restored, with the server's key: {games}.\n"))
    }
}
