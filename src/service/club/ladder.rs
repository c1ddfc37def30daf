//! Which results are rated, and the ladder that they give.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use tokio::sync::Mutex;
use utoipa::ToSchema;
use uuid::Uuid;

use super::{Named, as_member};
use crate::ladder::{Form, RatedGame, Ratings};
use crate::record::Victory;
use crate::service::{Caller, Result, Service, off_thread};
use crate::store::results::{Listing, RatingsVersion, ResultToRate, Score};
use crate::store::{self, Db};

/// One line of the ladder.
#[derive(Serialize, ToSchema)]
pub struct Rung {
    pub place: usize,
    pub member: Named,
    #[serde(flatten)]
    pub form: Form,
}

/// The ratings as this instance last worked them out.
#[derive(Default)]
pub struct RatingsCache(Mutex<Option<Rated>>);

struct Rated {
    version: RatingsVersion,
    /// Kept because fetching them all takes much longer than rating them.
    results: ResultsById,
    ratings: Arc<Ratings>,
}

type ResultsById = FxHashMap<Uuid, ResultToRate>;

/// Why a result is not rated, if it is not.
pub(super) fn why_unrated(
    score: &Score,
    listing: Listing,
    is_guest: impl Fn(Uuid) -> bool,
) -> Option<&'static str> {
    let is_forfeit = score.level == Victory::Forfeit;
    if listing.is_withdrawn {
        Some("it has been withdrawn")
    } else if score.level == Victory::Unfinished {
        Some("it was not finished")
    } else if is_forfeit && score.winner.is_none() {
        Some("both sides forfeited")
    } else if is_forfeit && score.turns == Some(0) {
        Some("it was forfeited before the first move")
    } else if !listing.is_official && score.everyone().any(is_guest) {
        // Otherwise a member could invite a made-up guest, and beat him.
        Some("one of its players is not a member")
    } else {
        None
    }
}

fn rate(results: &ResultsById, guests: &FxHashSet<Uuid>) -> Ratings {
    let mut games = Vec::with_capacity(results.len());
    for ResultToRate { id, score, listing, .. } in results.values() {
        if why_unrated(score, *listing, |id| guests.contains(&id)).is_none() {
            let players = score.players.each_ref().map(Vec::as_slice);
            games.push(RatedGame { id: *id, day: score.played_on, players, winner: score.winner });
        }
    }
    Ratings::of(games)
}

/// Fetches what has changed since `results` were read.
async fn bring_up_to_date(db: &mut Db, results: &mut ResultsById, version: RatingsVersion) -> Result<()> {
    let by_id = |result: ResultToRate| (result.id, result);
    let latest = results.values().map(|result| result.revision).max().unwrap_or(0);
    results.extend(store::results::to_rate(db, latest).await?.into_iter().map(by_id));
    let revisions: i64 = results.values().map(|result| result.revision).sum();
    // One has been deleted, or two changes were committed out of order.
    if (results.len() as i64, revisions) != (version.results, version.revisions) {
        *results = store::results::to_rate(db, 0).await?.into_iter().map(by_id).collect();
    }
    Ok(())
}

impl Service {
    /// `db` must be a snapshot, so that what is kept is true of the version that it is kept under.
    pub(super) async fn ratings(&self, db: &mut Db) -> Result<Arc<Ratings>> {
        let version = store::results::ratings_version(db).await?;
        let mut cache = self.ratings.0.lock().await;
        if let Some(kept) = cache.as_ref()
            && kept.version == version
        {
            return Ok(kept.ratings.clone());
        }
        let mut results = cache.take().map(|kept| kept.results).unwrap_or_default();
        bring_up_to_date(db, &mut results, version).await?;
        let guests = store::members::guests(db).await?.into_iter().collect();
        let rated =
            off_thread(move || Ok(Rated { version, ratings: rate(&results, &guests).into(), results }));
        Ok(cache.insert(rated.await?).ratings.clone())
    }

    pub async fn ladder(&self, caller: &Caller) -> Result<Vec<Rung>> {
        let mut db = self.pool.begin_with(store::SNAPSHOT).await?;
        as_member(&mut db, caller).await?;
        let ratings = self.ratings(&mut db).await?;
        rungs(&mut db, &ratings).await
    }
}

/// Everyone who has a rated result and is not suspended, the best first.
pub(super) async fn rungs(db: &mut Db, ratings: &Ratings) -> Result<Vec<Rung>> {
    let ranked = ratings.rank(store::members::not_suspended(db).await?, |(id, _)| *id);
    Ok(ranked
        .into_iter()
        .map(|(place, (id, name), form)| Rung { place, member: Named { id, name }, form })
        .collect())
}
