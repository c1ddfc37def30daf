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
        Ok(self.watched(caller, game).await?.0)
    }

    async fn watched(&self, caller: &Caller, game: Option<Uuid>) -> Result<(String, Vec<Uuid>)> {
        let mut db = self.pool.begin_with(store::SNAPSHOT).await?;
        let games = match game {
            Some(id) => match Access::open(&mut db, caller, id).await? {
                // A count of entries would tell viewers of disputes.
                access if access.standing() == Standing::Viewer => {
                    return Ok((format!("{:.12}-{}", access.game.head, access.game.is_over()), vec![id]));
                }
                access => vec![access],
            },
            None => {
                let games = store::games::of_account(&mut db, caller.signed_in()?).await?;
                open_all(&mut db, caller, games).await?
            }
        };
        let hidden: i64 = games.iter().map(Access::hidden_entries).sum();
        let ids: Vec<_> = games.iter().map(|access| access.game.id).collect();
        let entries = store::record::count(&mut db, &ids).await?;
        db.commit().await?;
        Ok(((entries - hidden).to_string(), ids))
    }

    /// The version now, and then each new one. It ends when the caller may no longer look.
    pub async fn versions(self, caller: Caller, game: Option<Uuid>) -> Result<impl Stream<Item = String>> {
        let announced = self.changes.games.subscribe();
        self.version(&caller, game).await?;
        let start = (self, caller, announced, String::new());
        Ok(futures_util::stream::unfold(start, move |(service, caller, mut announced, last)| async move {
            loop {
                let (version, games) = service.watched(&caller, game).await.ok()?;
                if version != last {
                    return Some((version.clone(), (service, caller, announced, version)));
                }
                let changed = async { while announced.recv().await.is_ok_and(|id| !games.contains(&id)) {} };
                tokio::select! {
                    _ = tokio::time::timeout(LOOK_AGAIN, changed) => {}
                    () = service.stopped() => return None,
                }
            }
        }))
    }
}
