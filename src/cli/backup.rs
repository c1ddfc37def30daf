//! `backup` and `restore`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sqlx::{Connection, PgConnection};

use super::serve::connect;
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

fn on_database<T>(settings: &Settings, work: impl AsyncFnOnce(&mut PgConnection) -> Result<T>) -> Result<T> {
    tokio::runtime::Runtime::new()?.block_on(async {
        let (options, _private) = connect(settings, true).await?;
        work(&mut PgConnection::connect_with(&options).await.context("cannot connect to Postgres")?).await
    })
}

fn open(file: &Path) -> Result<store::backup::Saved> {
    let opened = std::fs::File::open(file).map_err(Into::into).and_then(store::backup::open);
    opened.with_context(|| format!("cannot read {}", file.display()))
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
        ensure!(
            self.file.metadata().map_or(true, |there| there.len() == 0 && there.is_file())
                || open(&self.file).is_ok(),
            "{name} is there already and is no backup; name a new file, such as arbiter.zip"
        );
        // Only its owner can read it, and an older backup stands until this one is whole.
        let draft = tempfile::NamedTempFile::new_in(self.file.parent().unwrap_or(Path::new(".")))
            .with_context(|| format!("cannot write {name}"))?;
        let games = on_database(&settings, async |db| store::backup::write(db, draft.as_file()).await)?;
        draft.persist(&self.file).with_context(|| format!("cannot write {name}"))?;
        Ok(format!(
            "Games saved in {name}: {games}. Keep it secret: it holds the server's key and every hidden unit.\n"
        ))
    }

    pub fn restore(self) -> Result<String> {
        let saved = open(&self.file)?;
        let games =
            on_database(&Settings::load(self.settings)?, async |db| store::backup::restore(db, saved).await)?;
        Ok(format!("Games restored, with the server's key: {games}.\n"))
    }
}
