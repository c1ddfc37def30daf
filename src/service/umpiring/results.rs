//! Ending a game by agreement or by a ruling, and correcting its result.

use uuid::Uuid;

use crate::record::{Ending, EntryKind, GameResult};
use crate::service::request::Asker;
use crate::service::umpiring::requests::ResultGiven;
use crate::service::{Body, Caller, Error, GameView, Result, Service};

impl Service {
    /// A player proposes a result, or agrees by sending the one that the other side proposed. An official rules.
    pub async fn settle(&self, caller: &Caller, id: Uuid, body: Body<ResultGiven>) -> Result<GameView> {
        let mut change = self.begin_change(caller, id).await?;
        let side = if change.access.directs { None } else { change.access.party("give a result")? };
        let status = &change.game.status;
        let ResultGiven { winner, level, reason } =
            body.read_with((Asker::of(side.as_ref()), &change.game.sides()))?;
        let result = GameResult { winner, level };
        if side.is_some() && status.is_result_ruled {
            return Err(Error::Conflict(
                "ruled",
                "The result was ruled, so only a ruling can change it.".into(),
            ));
        }
        let is_agreed = status
            .wants_result
            .as_ref()
            .is_some_and(|(other, wanted)| Some(other) != side.as_ref() && *wanted == result);
        let ending =
            if side.is_none() { Some(Ending::Ruling) } else { is_agreed.then_some(Ending::Agreement) };
        change
            .enter(EntryKind::Result {
                account: caller.account,
                side,
                result,
                is_settled: ending.is_some(),
                reason,
            })
            .await?;
        if let Some(ending) = ending.filter(|_| !change.game.is_over()) {
            change.game.end(&mut change.db, ending).await?;
        }
        GameView::of(change.commit().await?)
    }
}
