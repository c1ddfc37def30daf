//! Keeps the site from showing a player the enemy's army in a file that he was sent.

use std::collections::BTreeMap;

use uuid::Uuid;

use super::examples::EXAMPLE_SAVES;
use super::uploads::{Uploads, is_battle_file};
use crate::hexgame::model::Scenario;
use crate::hexgame::open_file;
use crate::hexgame::wds::{Fingerprint, Marks};
use crate::input::{Refusal, limits};
use crate::moves::Seq;
use crate::ruling::Reader;
use crate::service::access::Access;
use crate::service::{Caller, Error, Result, Service, Upload, off_thread_reading};
use crate::store::{self, Db};

pub(super) const RUNNING: &str = "an army in this save stands much as it does in a game that is being played here, so the save is \
    not shown until that game ends. If that game is yours, its report is on the game's page. To start the same battle \
    afresh, use its .scn";

/// The armies in one of a move's files, if it is a readable save.
pub fn fingerprints_of(name: &str, bytes: &[u8], scenario: Option<&Scenario>) -> Vec<Fingerprint> {
    match open_file(name, bytes) {
        Ok(save) if save.holds_readable_save => Fingerprint::of_save(&save.bytes, scenario),
        _ => Vec::new(),
    }
}

/// The uploads that may be shown, and the names of the others.
pub(super) struct Screened {
    pub files: Uploads,
    pub withheld: Vec<String>,
}

impl Service {
    /// Unpacks uploads, and refuses them if any shows a running game's army to someone who has not been shown it there.
    pub(super) async fn open_uploads(&self, caller: &Caller, uploads: Vec<Upload>) -> Result<Uploads> {
        let Screened { files, withheld } =
            self.screen_uploads(caller, uploads, limits::UNPACKED_BYTES).await?;
        let mut refusal = Refusal::default();
        for name in &withheld {
            refusal.add(name, "", RUNNING);
        }
        if withheld.is_empty() { Ok(files) } else { Err(refusal.into()) }
    }

    /// Unpacks uploads to at most `most_bytes`, and takes out those that [`Self::open_uploads`] would refuse.
    pub(super) async fn screen_uploads(
        &self,
        caller: &Caller,
        uploads: Vec<Upload>,
        most_bytes: usize,
    ) -> Result<Screened> {
        let known = store::fingerprints::of_running_games(&mut *self.pool.acquire().await?).await?;
        let (shown_by_each, Uploads(unpacked)) = off_thread_reading(most_bytes, move || {
            let files = Uploads::unpack_within(uploads, most_bytes)?;
            let shown_by_each: Vec<_> =
                files.0.iter().map(|(name, bytes)| games_shown(name, bytes, &known)).collect();
            Ok((shown_by_each, files))
        })
        .await?;
        let mut db = self.pool.acquire().await?;
        let mut screened = Screened { files: Uploads(Vec::new()), withheld: Vec::new() };
        for ((name, bytes), shown) in unpacked.into_iter().zip(shown_by_each) {
            if has_seen_all(&mut db, caller, shown).await? {
                screened.files.0.push((name, bytes));
            } else {
                screened.withheld.push(name);
            }
        }
        Ok(screened)
    }
}

async fn has_seen_all(db: &mut Db, caller: &Caller, parts: BTreeMap<Uuid, Seq>) -> Result<bool> {
    for (game, seq) in parts {
        let has_seen = match Access::open(db, caller, game).await {
            // The organiser supplied the start, and may want it again for a mirrored game.
            Ok(access) => access.reader == Reader::Umpire || (access.organises && seq == Seq::START),
            Err(Error::NotFound(_) | Error::Unauthenticated) => false,
            Err(error) => return Err(error),
        };
        if !has_seen {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Each running game that a file shows, with the latest part that it shows of it.
fn games_shown(name: &str, bytes: &[u8], known: &[(Uuid, Seq, Fingerprint)]) -> BTreeMap<Uuid, Seq> {
    let mut games = BTreeMap::new();
    let Some(save) = open_file(name, bytes).ok().filter(is_battle_file) else { return games };
    // The example's saves are public, though a demo plays them.
    if EXAMPLE_SAVES.iter().any(|example| *example.bytes == *save.bytes) {
        return games;
    }
    for position in Marks::of_each_position(&save.bytes) {
        for (game, seq, _) in known.iter().filter(|(.., army)| army.is_in(&position)) {
            let latest = games.entry(*game).or_insert(*seq);
            *latest = (*latest).max(*seq);
        }
    }
    games
}
