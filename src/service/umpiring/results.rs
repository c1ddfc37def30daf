//! Ending a game by agreement or by a ruling, and correcting its result.

use crate::record::disputes::Status;
use crate::ruling::Level;
use std::collections::BTreeMap;
use uuid::Uuid;

use crate::record::{Ending, EntryKind, GameResult};
use crate::service::request::Asker;
use crate::service::umpiring::requests::ResultGiven;
use crate::service::{Body, Caller, Error, GameView, Result, Service};

impl Service {
    /// By side: the levels of victory that its violations have cost, of those that the caller has been shown.
    pub async fn levels_forfeited(&self, caller: &Caller, id: Uuid) -> Result<BTreeMap<String, u32>> {
        let book = self.game_rules(caller, id).await?;
        let mut forfeited = BTreeMap::new();
        if book.rules.iter().all(|rule| rule.penalty_levels == 0) {
            return Ok(forfeited);
        }
        for matter in self.matters(caller, id).await? {
            let stands = matter.level == Some(Level::Violation)
                && !matches!(matter.status, Status::Dismissed | Status::Replayed);
            let rule = book.rules.iter().find(|rule| rule.id == matter.rule && rule.penalty_levels > 0);
            if let Some(rule) = rule.filter(|_| stands) {
                *forfeited.entry(matter.against).or_default() += rule.penalty_levels;
            }
        }
        Ok(forfeited)
    }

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
