//! Correcting the turn and time of the move in hand, where no save tells them.

use chrono::NaiveDateTime;
use uuid::Uuid;

use super::requests::TimeRequest;
use super::{GameView, game_over};
use crate::hexgame::play::Battle;
use crate::record::EntryKind;
use crate::record::time_correction::{TimeCorrection, needing_the_time};
use crate::ruling::Reader;
use crate::ruling::time_in_words;
use crate::service::access::Access;
use crate::service::{Body, Caller, Error, Result, Service};
use crate::store;

/// What the arbiter reckons that the players' game shows for the move in hand.
#[derive(PartialEq)]
pub struct ReckonedTime {
    pub turn: u32,
    pub time: NaiveDateTime,
}

impl ReckonedTime {
    fn of(battle: &Battle) -> Self {
        Self { turn: battle.scenario.games_count(battle.state.in_hand.turn), time: battle.state.time }
    }
}

impl Service {
    /// `None` unless the caller may correct it.
    pub async fn reckoned_time(&self, caller: &Caller, id: Uuid) -> Result<Option<ReckonedTime>> {
        let mut db = self.pool.begin_with(store::SNAPSHOT).await?;
        let access = Access::open(&mut db, caller, id).await?;
        if !matches!(access.reader, Reader::Side(_)) || access.game.is_over() {
            return Ok(None);
        }
        let battle = self.battle(&mut db, &access.game).await?;
        Ok(battle.as_ref().and_then(needing_the_time).map(ReckonedTime::of))
    }

    /// The head does not change, since no ruling turns on the correction and a move that is already sealed must stay good.
    pub async fn correct_time(&self, caller: &Caller, id: Uuid, body: Body<TimeRequest>) -> Result<GameView> {
        let mut change = self.begin_change(caller, id).await?;
        let Reader::Side(side) = change.access.reader else {
            return Err(Error::Forbidden("Only a player can correct the turn and time.".into()));
        };
        let TimeRequest { turn, time } = body.parse()?;
        let (turn, time) = (turn.get(), time.0);
        if change.game.is_over() {
            return Err(game_over());
        }
        let battle = self.battle(&mut change.db, &change.game).await?;
        let battle = battle.as_ref().and_then(needing_the_time).ok_or_else(|| {
            let reason = "The turn and time can be corrected only in a battle whose saves cannot be read.";
            Error::Conflict("time", reason.into())
        })?;
        if ReckonedTime::of(battle) != (ReckonedTime { turn, time }) {
            let side = change.game.name_of(side).to_owned();
            let correction = TimeCorrection { account: caller.account, side, turn, time };
            let corrected = correction.applied_to(battle)?;
            change.game.to_play = corrected.to_play().as_ref().map(serde_json::to_string).transpose()?;
            change.game.position = Some(corrected.position()?);
            change.enter(EntryKind::TimeCorrected(correction)).await?;
        }
        GameView::of(change.commit().await?)
    }
}

impl Access {
    pub fn tell_correction(&self, correction: &TimeCorrection) -> String {
        let TimeCorrection { account, turn, time, .. } = correction;
        let who = self.name_of_account(*account);
        format!("{who} corrected the time: his game shows turn {turn}, {}.", time_in_words(*time))
    }
}
