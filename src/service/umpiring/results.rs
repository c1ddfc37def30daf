//! Ending a game by agreement or by a ruling, and correcting its result.

use uuid::Uuid;

use crate::record::{Ending, EntryKind, GameResult, GameStatus};
use crate::service::umpiring::requests::{Capacity, ResultGiven, ResultVerb};
use crate::service::{Body, Caller, Error, GameView, Result, Service};

impl Service {
    /// A player proposes a result, or answers a proposal. An official rules.
    pub async fn settle(&self, caller: &Caller, id: Uuid, body: Body<ResultGiven>) -> Result<GameView> {
        let mut change = self.begin_change(caller, id).await?;
        let side = if change.access.directs { None } else { change.access.party("give a result")? };
        let status = &change.game.status;
        let ResultGiven { r#do: verb, winner, level, reason } =
            body.parse()?.checked(Capacity::of(side.as_deref()), &change.game.sides())?;
        let (verb, reason) = (verb.unwrap_or_default(), reason.map(String::from));
        let result = GameResult { winner: winner.map(String::from), level };
        let account = caller.account;
        if side.is_some() && status.is_result_ruled {
            return Err(Error::Conflict(
                "ruled",
                "The result was ruled, so only a ruling can change it.".into(),
            ));
        }
        let outcome = match &side {
            Some(side) => answer_of_player(verb, side, &result, status)?,
            None if verb == ResultVerb::Propose => ResultStep::Settle(Ending::Ruling),
            None => return Err(Error::Forbidden("Only a player can answer a proposed result.".into())),
        };
        match outcome {
            ResultStep::Propose => {
                change.enter(EntryKind::Result { account, side, result, is_settled: false, reason }).await?;
            }
            ResultStep::Settle(ending) => {
                change.enter(EntryKind::Result { account, side, result, is_settled: true, reason }).await?;
                // The result of a finished game can still be corrected.
                if !change.game.is_over() {
                    change.game.end(&mut change.db, ending).await?;
                }
            }
            ResultStep::Decline { is_withdrawal } => {
                change.enter(EntryKind::ResultDeclined { account, result, is_withdrawal, reason }).await?;
                return GameView::of(change.commit().await?);
            }
        }
        let mut game = GameView::of(change.commit().await?)?;
        let contradictions = self.contradictions_in(game.tournament).await?;
        if !contradictions.is_empty() {
            game.message = Some(contradictions.join(" "));
        }
        Ok(game)
    }
}

enum ResultStep {
    Propose,
    Settle(Ending),
    /// It is a withdrawal if the proposal was the caller's own side's.
    Decline {
        is_withdrawal: bool,
    },
}

fn answer_of_player(
    verb: ResultVerb,
    side: &str,
    result: &GameResult,
    status: &GameStatus,
) -> Result<ResultStep> {
    let proposer = match &status.wants_result {
        Some((proposer, wanted)) if wanted == result => Some(proposer.as_str()),
        _ => None,
    };
    let is_own = proposer == Some(side);
    let is_theirs = proposer.is_some() && !is_own;
    let conflict = |reason: &str| Err(Error::Conflict("result", reason.into()));
    match verb {
        ResultVerb::Propose | ResultVerb::Agree if is_theirs => Ok(ResultStep::Settle(Ending::Agreement)),
        ResultVerb::Propose => Ok(ResultStep::Propose),
        ResultVerb::Decline if is_theirs => Ok(ResultStep::Decline { is_withdrawal: false }),
        ResultVerb::Withdraw if is_own => Ok(ResultStep::Decline { is_withdrawal: true }),
        ResultVerb::Agree | ResultVerb::Decline => {
            conflict("The other side does not now propose that result.")
        }
        ResultVerb::Withdraw => conflict("Your side does not now propose that result."),
    }
}
