//! Keeps the site from showing a player the enemy's army in a file that he was sent.

use std::collections::BTreeMap;

use uuid::Uuid;

use super::examples::EXAMPLE_SAVES;
use super::uploads::Uploads;
use crate::hexgame::model::Scenario;
use crate::hexgame::open_file;
use crate::hexgame::wds::{Fingerprint, Marks};
use crate::input::{Refusal, limits};
use crate::moves::Seq;
use crate::ruling::Reader;
use crate::service::access::Access;
use crate::service::{Caller, Error, Result, Service, Upload, off_thread_reading};
use crate::store;

const RUNNING: &str = "this save shows a position from a game that is being played here, so it is not shown until \
    that game ends. Its report is on that game's page. To start the same battle afresh, use its .scn";

/// The armies in one of a move's files, if it is a readable save.
pub fn fingerprints_of(name: &str, bytes: &[u8], scenario: Option<&Scenario>) -> Vec<Fingerprint> {
    match open_file(name, bytes) {
        Ok(save) if save.holds_readable_save => Fingerprint::of_save(&save.bytes, scenario),
        _ => Vec::new(),
    }
}

/// A part of a running game that an upload shows.
struct Recognised {
    seq: Seq,
    file: String,
}

impl Service {
    /// Unpacks uploads, and refuses any that show a running game's army to someone who has not been shown it there.
    pub(super) async fn open_uploads(&self, caller: &Caller, uploads: Vec<Upload>) -> Result<Uploads> {
        self.open_uploads_within(caller, uploads, limits::UNPACKED_BYTES).await
    }

    /// The same, with another limit on what zips may hold.
    pub(super) async fn open_uploads_within(
        &self,
        caller: &Caller,
        uploads: Vec<Upload>,
        most_bytes: usize,
    ) -> Result<Uploads> {
        let known = store::fingerprints::of_running_games(&mut *self.pool.acquire().await?).await?;
        let (games, files) = off_thread_reading(most_bytes, move || {
            let files = Uploads::unpack_within(uploads, most_bytes)?;
            Ok((recognise(&files, &known), files))
        })
        .await?;
        let mut db = self.pool.acquire().await?;
        for (game, Recognised { seq, file }) in games {
            let has_seen = match Access::open(&mut db, caller, game).await {
                // The organiser supplied the start, and may want it again for a mirrored game.
                Ok(access) => access.reader == Reader::Umpire || (access.organises && seq == Seq::START),
                Err(Error::NotFound(_) | Error::Unauthenticated) => false,
                Err(error) => return Err(error),
            };
            if !has_seen {
                return Err(Refusal::of(&file, "", RUNNING).into());
            }
        }
        Ok(files)
    }
}

/// For each game, the latest part that is shown.
fn recognise(files: &Uploads, known: &[(Uuid, Seq, Fingerprint)]) -> BTreeMap<Uuid, Recognised> {
    let mut games = BTreeMap::<_, Recognised>::new();
    // The example's saves are public, though a demo plays them.
    let is_example = |bytes: &[u8]| EXAMPLE_SAVES.iter().any(|save| save.bytes == bytes);
    let opened = files.battles().into_iter().filter_map(|file| open_file(file.name, file.bytes).ok());
    for save in opened.filter(|save| !is_example(&save.bytes)) {
        for position in Marks::of_each_position(&save.bytes) {
            for (game, seq, _) in known.iter().filter(|(.., army)| army.is_in(&position)) {
                if games.get(game).is_none_or(|other| other.seq < *seq) {
                    games.insert(*game, Recognised { seq: *seq, file: save.name.clone() });
                }
            }
        }
    }
    games
}
