//! A game's position, map and hours, each as the caller may see it.

use std::sync::Arc;

use uuid::Uuid;

use super::read::no_such_move;
use crate::engine::{AnyBattle, Field};
use crate::hexgame::model::Hours;
use crate::moves::Seq;
use crate::record::Told;
use crate::ruling::{Reader, Situation};
use crate::service::access::Access;
use crate::service::{Caller, Error, Result, Service};
use crate::store;

impl Service {
    /// As move `seq` left it, or by default as lately as the caller may see.
    pub async fn position(
        &self,
        caller: &Caller,
        id: Uuid,
        view: Option<&str>,
        seq: Option<Seq>,
    ) -> Result<Situation> {
        let mut db = self.pool.begin_with(store::SNAPSHOT).await?;
        let access = Access::open(&mut db, caller, id).await?;
        let reader = access.view(view)?;
        let game = &access.game;
        let seq = match (seq, reader, access.shown_to_viewers()) {
            // The public is shown a delayed game as it stood some moves ago.
            (None, Reader::Public, Some(shown)) if shown < game.seq => Some(shown),
            _ => seq,
        };
        let battle = match seq {
            None => self.battle(&mut db, game).await?,
            Some(seq) if (Seq::START..=game.seq).contains(&seq) => {
                self.battle_after(&mut db, game, seq).await?
            }
            Some(seq) => return Err(no_such_move(seq)),
        };
        let battle = battle.ok_or_else(custody_only)?;
        let mut situation = if access.shows_both_armies(reader, seq.unwrap_or(game.seq)) {
            battle.for_viewers()
        } else {
            battle.situation(reader)
        };
        if game.is_over() && seq.is_none() {
            situation.to_play = None;
        }
        situation.penalties.clear();
        if let Some(told) = access.told(reader) {
            let totals =
                game.penalties(Told { last_part: told.last_part.min(seq.unwrap_or(Seq::MAX)), ..told });
            situation.penalties.extend(game.sides().into_iter().zip(totals.map(|total| total.points)));
        }
        db.commit().await?;
        access.note_seen(&mut *self.pool.acquire().await?, seq.unwrap_or(game.seq)).await?;
        Ok(situation)
    }

    /// The battle's hours of night and day. A table has none.
    pub async fn battle_hours(&self, caller: &Caller, id: Uuid) -> Result<Option<Hours>> {
        let mut db = self.pool.acquire().await?;
        let access = Access::open(&mut db, caller, id).await?;
        let battle = self.battle(&mut db, &access.game).await?;
        Ok(battle.and_then(|battle| Some(battle.hex()?.state.hours.clone())))
    }

    /// The title that the game's own saves carry.
    pub async fn title_in_saves(&self, caller: &Caller, id: Uuid) -> Result<Option<String>> {
        let start = self.opening(caller, id).await?;
        Ok(start.and_then(|start| Some(start.hex()?.scenario.source.as_ref()?.title.clone())))
    }

    async fn opening(&self, caller: &Caller, id: Uuid) -> Result<Option<Arc<AnyBattle>>> {
        let mut db = self.pool.acquire().await?;
        let access = Access::open(&mut db, caller, id).await?;
        self.start(&mut db, &access.game, access.game.rulebook_sha256.as_ref()).await
    }

    pub async fn ground(&self, caller: &Caller, id: Uuid) -> Result<Arc<Field>> {
        let mut db = self.pool.acquire().await?;
        let access = Access::open(&mut db, caller, id).await?;
        self.field(&mut db, &access.game).await?.ok_or_else(custody_only)
    }
}

fn custody_only() -> Error {
    Error::NotFound("This game is custody only, so it has no map or position.".into())
}
