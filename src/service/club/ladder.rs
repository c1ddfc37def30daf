//! Which results are rated, and the ladder that they give.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashSet;
use serde::Serialize;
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
pub struct RatingsCache(Mutex<Option<(RatingsVersion, Arc<Ratings>)>>);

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

fn rate(results: Vec<ResultToRate>, guests: &FxHashSet<Uuid>) -> Ratings {
    let is_rated = |result: &ResultToRate| {
        why_unrated(&result.score, result.listing, |id| guests.contains(&id)).is_none()
    };
    let game = |ResultToRate { id, score, .. }| RatedGame {
        id,
        day: score.played_on,
        players: score.players,
        winner: score.winner,
    };
    Ratings::of(results.into_iter().filter(is_rated).map(game).collect())
}

impl Service {
    /// `db` must be a snapshot, so that what is kept is true of the version that it is kept under.
    pub(super) async fn ratings(&self, db: &mut Db) -> Result<Arc<Ratings>> {
        let cache = || self.ratings.0.lock().unwrap_or_else(PoisonError::into_inner);
        let version = store::results::ratings_version(db).await?;
        let kept = cache().clone();
        if let Some((_, ratings)) = kept.filter(|(kept, _)| *kept == version) {
            return Ok(ratings);
        }
        let guests = store::members::guests(db).await?.into_iter().collect();
        let results = store::results::all_to_rate(db).await?;
        let ratings = Arc::new(off_thread(move || Ok(rate(results, &guests))).await?);
        *cache() = Some((version, ratings.clone()));
        Ok(ratings)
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
