//! The briefing of the side to play, and its night map. They are worked out afresh, so they follow an undo or a new book.

use std::sync::Arc;

use uuid::Uuid;

use super::{game_over, not_your_move};
use crate::engine::{AnyBattle, Field};
use crate::moves::Seq;
use crate::night_map;
use crate::ruling::{Briefing, Reader, Side};
use crate::service::access::Access;
use crate::service::turns::read::no_such_move;
use crate::service::{Caller, Error, Result, Service, off_thread};
use crate::store::{self, Db};

/// A briefing, with the battle that it was made from.
pub(in crate::service) struct Briefed {
    pub briefing: Briefing,
    battle: AnyBattle,
    side: Side,
}

impl Briefed {
    /// A PNG, if there is a zone to show.
    pub async fn night_map(self: Arc<Self>) -> Result<Option<Vec<u8>>> {
        if self.briefing.zone_to_show().is_none() {
            return Ok(None);
        }
        off_thread(move || {
            let Field::Hex(ground) = self.battle.field() else { return Ok(None) };
            let situation = self.battle.situation(Reader::Side(self.side));
            Ok(night_map::draw(&self.briefing, &ground, &situation).transpose()?)
        })
        .await
    }
}

impl Service {
    /// For the move in hand, or for the one that followed move `seq`.
    pub async fn briefing(&self, caller: &Caller, id: Uuid, seq: Option<Seq>) -> Result<Briefing> {
        Ok(self.open_briefing(caller, id, seq).await?.briefing)
    }

    pub async fn night_map(&self, caller: &Caller, id: Uuid) -> Result<Vec<u8>> {
        let map = Arc::new(self.open_briefing(caller, id, None).await?).night_map().await?;
        map.ok_or_else(|| Error::NotFound("This move has no night zone, so it has no night map.".into()))
    }

    async fn open_briefing(&self, caller: &Caller, id: Uuid, seq: Option<Seq>) -> Result<Briefed> {
        let mut db = self.pool.begin_with(store::SNAPSHOT).await?;
        let access = Access::open(&mut db, caller, id).await?;
        let briefed = self.brief(&mut db, &access, seq).await?;
        db.commit().await?;
        // Reminders need only the clock. The rest tells of the last move, which then cannot be withdrawn.
        if briefed.briefing.night_zone.is_some() || !briefed.briefing.duties.is_empty() {
            access.note_seen(&mut *self.pool.acquire().await?, seq.unwrap_or(access.game.seq)).await?;
        }
        Ok(briefed)
    }

    /// Only for one who may read the view of the side to play.
    pub(in crate::service) async fn brief(
        &self,
        db: &mut Db,
        access: &Access,
        seq: Option<Seq>,
    ) -> Result<Briefed> {
        access.party("read a briefing")?;
        let game = &access.game;
        let battle = match seq {
            None if game.is_over() => return Err(game_over()),
            None => self.battle(db, game).await?,
            Some(seq) if (Seq::START..=game.seq).contains(&seq) => self.battle_after(db, game, seq).await?,
            Some(seq) => return Err(no_such_move(seq)),
        };
        let has_none = || Error::NotFound("Only a game that is judged on hexes has briefings.".into());
        let battle = battle.filter(|battle| battle.hex().is_some()).ok_or_else(has_none)?;
        let to_play = battle.to_play().ok_or_else(game_over)?;
        let side = match game.side_named(&to_play.side) {
            Some(side) if access.sees_all() || access.reader == Reader::Side(side) => side,
            _ => return Err(not_your_move(&to_play)),
        };
        off_thread(move || Ok(Briefed { briefing: battle.briefing().ok_or_else(has_none)?, battle, side }))
            .await
    }
}
