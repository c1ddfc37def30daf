//! `concede`: gives up a game.

use anyhow::{Result, bail};
use serde_json::json;

use super::profile::{Profile, Which};
use crate::service::GameView;

#[derive(clap::Args)]
pub struct Concede {
    #[command(flatten)]
    which: Which,
    /// Confirm that you mean it
    #[arg(long)]
    yes: bool,
}

impl Concede {
    pub fn run(self) -> Result<String> {
        let profile = Profile::open(&self.which.home)?;
        let kept = profile.choose(&self.which)?;
        if !self.yes {
            bail!(
                "this ends \"{}\" for good, as a loss for {}; add --yes if you mean it",
                kept.fetch()?.title,
                kept.side
            );
        }
        let game: GameView = kept.client()?.post(&format!("games/{}/concession", kept.id), &json!({}))?;
        Ok(super::reading::describe(kept, &game))
    }
}
