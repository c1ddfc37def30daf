//! Ending a game by agreement or by a ruling, and correcting its result.

use uuid::Uuid;

use crate::record::{Ending, EntryKind, GameResult};
use crate::service::locked_game::GameChange;

use crate::service::umpiring::requests::{Asker, ResultGiven, ResultVerb};
use crate::service::{Body, Caller, Error, GameView, Result, Service};

impl Service {
    /// A player proposes a result, or answers a proposal. An official rules.
    pub async fn settle(&self, caller: &Caller, id: Uuid, body: Body<ResultGiven>) -> Result<GameView> {
        let mut change = self.begin_change(caller, id).await?;
        let side = if change.access.directs { None } else { change.access.party("give a result")? };
        let status = &change.game.status;
        let ResultGiven { r#do: verb, winner, level, reason } =
            body.parse()?.checked(Asker::of(side.as_deref()), &change.game.sides())?;
        let (verb, reason) = (verb.unwrap_or_default(), reason.map(String::from));
        let result = GameResult { winner: winner.map(String::from), level };
        let account = caller.account;
        if side.is_some() && status.is_result_ruled {
            return Err(Error::Conflict(
                "ruled",
                "The result was ruled, so only a ruling can change it.".into(),
            ));
        }
        let proposer = match &status.wants_result {
            Some((proposer, wanted)) if *wanted == result => Some(proposer),
            _ => None,
        };
        let is_own = proposer.is_some() && proposer == side.as_ref();
        let is_theirs = proposer.is_some() && !is_own;
        let ending = match verb {
            ResultVerb::Propose if side.is_none() => Some(Ending::Ruling),
            _ if side.is_none() => {
                return Err(Error::Forbidden("Only a player can answer a proposed result.".into()));
            }
            ResultVerb::Propose | ResultVerb::Agree if is_theirs => Some(Ending::Agreement),
            ResultVerb::Propose => None,
            ResultVerb::Decline if is_theirs => return decline(change, account, result, false, reason).await,
            ResultVerb::Withdraw if is_own => return decline(change, account, result, true, reason).await,
            ResultVerb::Agree | ResultVerb::Decline => {
                return Err(Error::Conflict(
                    "result",
                    "The other side does not now propose that result.".into(),
                ));
            }
            ResultVerb::Withdraw => {
                return Err(Error::Conflict("result", "Your side does not now propose that result.".into()));
            }
        };
        change
            .enter(EntryKind::Result { account, side, result, is_settled: ending.is_some(), reason })
            .await?;
        if let Some(ending) = ending
            && !change.game.is_over()
        {
            change.game.end(&mut change.db, ending).await?;
        }
        let mut game = GameView::of(change.commit().await?)?;
        let contradictions = self.contradictions_in(game.tournament).await?;
        if !contradictions.is_empty() {
            game.message = Some(contradictions.join(" "));
        }
        Ok(game)
    }
}

async fn decline(
    mut change: GameChange,
    account: Uuid,
    result: GameResult,
    is_withdrawal: bool,
    reason: Option<String>,
) -> Result<GameView> {
    change.enter(EntryKind::ResultDeclined { account, result, is_withdrawal, reason }).await?;
    GameView::of(change.commit().await?)
}
