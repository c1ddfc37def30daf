//! Tells open pages that a game has changed, on whichever instance it did.

use std::time::Duration;

use futures_util::Stream;
use sqlx::postgres::PgListener;
use tokio::sync::{broadcast, watch};
use uuid::Uuid;

use super::open_all;
use crate::service::access::{Access, Standing};
use crate::service::{Caller, Result, Service};
use crate::store;

/// An announcement is lost while the database is away, so a watcher also looks for himself.
const LOOK_AGAIN: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub struct Changes {
    games: broadcast::Sender<Uuid>,
    stopping: watch::Sender<bool>,
}

impl Default for Changes {
    fn default() -> Self {
        Self { games: broadcast::Sender::new(1024), stopping: watch::Sender::new(false) }
    }
}

/// The games that a page shows, and a word that changes whenever one of them does.
struct Watched {
    version: String,
    games: Vec<Uuid>,
}

/// One open page.
struct Watcher {
    service: Service,
    caller: Caller,
    /// `None` for all the caller's games.
    game: Option<Uuid>,
    /// The id of each game that changes.
    announced: broadcast::Receiver<Uuid>,
    last_version: String,
}

impl Watcher {
    /// Waits for a version that differs from the last. `None` if the caller may no longer look, or the service stops.
    async fn next_version(&mut self) -> Option<String> {
        loop {
            let Watched { version, games } = self.service.watched(&self.caller, self.game).await.ok()?;
            if version != self.last_version {
                self.last_version = version.clone();
                return Some(version);
            }
            tokio::select! {
                _ = tokio::time::timeout(LOOK_AGAIN, wait_for_any(&mut self.announced, &games)) => {}
                () = self.service.stopped() => return None,
            }
        }
    }
}

/// It also returns if announcements were missed, since one of those could have been of `games`.
async fn wait_for_any(announced: &mut broadcast::Receiver<Uuid>, games: &[Uuid]) {
    while let Ok(game) = announced.recv().await {
        if games.contains(&game) {
            return;
        }
    }
}

impl Service {
    /// Runs until [`Self::stop`].
    pub async fn relay_changes(self) {
        let relay = async || -> sqlx::Result<()> {
            let mut listener = PgListener::connect_with(&self.pool).await?;
            listener.listen(store::record::CHANNEL).await?;
            loop {
                if let Ok(game) = listener.recv().await?.payload().parse() {
                    let _ = self.changes.games.send(game);
                }
            }
        };
        let forever = async {
            while relay().await.is_err() {
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
        };
        tokio::select! { () = forever => {}, () = self.stopped() => {} }
    }

    /// Ends the background work and the streams, which would otherwise hold up a stop.
    pub fn stop(&self) {
        self.changes.stopping.send_replace(true);
    }

    pub async fn stopped(&self) {
        let _ = self.changes.stopping.subscribe().wait_for(|stopping| *stopping).await;
    }

    /// A word that changes whenever one game's page does, or with no `game`, the caller's list.
    pub async fn version(&self, caller: &Caller, game: Option<Uuid>) -> Result<String> {
        Ok(self.watched(caller, game).await?.version)
    }

    async fn watched(&self, caller: &Caller, game: Option<Uuid>) -> Result<Watched> {
        let mut db = self.pool.begin_with(store::SNAPSHOT).await?;
        let games = match game {
            Some(id) => {
                let access = Access::open(&mut db, caller, id).await?;
                // A count of entries would tell viewers of disputes.
                if access.standing() == Standing::Viewer {
                    let version = format!("{:.12}-{}", access.game.head, access.game.is_over());
                    return Ok(Watched { version, games: vec![id] });
                }
                vec![access]
            }
            None => {
                let games = store::games::of_account(&mut db, caller.signed_in()?).await?;
                open_all(&mut db, caller, games).await?
            }
        };
        let hidden: i64 = games.iter().map(Access::hidden_entries).sum();
        let ids: Vec<_> = games.iter().map(|access| access.game.id).collect();
        let entries = store::record::count(&mut db, &ids).await?;
        db.commit().await?;
        Ok(Watched { version: (entries - hidden).to_string(), games: ids })
    }

    /// The version now, and then each new one. It ends when the caller may no longer look.
    pub async fn versions(self, caller: Caller, game: Option<Uuid>) -> Result<impl Stream<Item = String>> {
        let announced = self.changes.games.subscribe();
        self.version(&caller, game).await?;
        let watcher = Watcher { service: self, caller, game, announced, last_version: String::new() };
        Ok(futures_util::stream::unfold(watcher, |mut watcher| async move {
            let version = watcher.next_version().await?;
            Some((version, watcher))
        }))
    }
}
