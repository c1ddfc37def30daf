//! Ending a game by agreement or by a ruling, and correcting its result.

use uuid::Uuid;

use crate::input::{Fields, Node};
use crate::record::{Ending, EntryKind, GameResult, Victory};
use crate::service::accounts::{request, words};
use crate::service::games::end;
use crate::service::{Caller, Error, GameView, Result, Service};

fn read(fields: &mut Fields, sides: &[String; 2]) -> Option<GameResult> {
    let winner = fields.optional("winner").and_then(|node| match node.name()? {
        side if sides.contains(&side) => Some(side),
        other => node.not_among(&other, sides),
    });
    match (fields.required("level").and_then(Node::word)?, &winner) {
        (Victory::Draw, Some(_)) => fields.node.refuse("a draw has no winner"),
        (Victory::Minor | Victory::Major, None) => fields.node.refuse("a victory needs its \"winner\""),
        (level, _) => Some(GameResult { winner, level }),
    }
}

impl Service {
    /// A player proposes a result, or agrees by sending the one that the other side proposed. An official rules.
    pub async fn settle(&self, caller: &Caller, id: Uuid, body: &[u8]) -> Result<GameView> {
        let mut desk = self.desk(caller, id).await?;
        let side = if desk.access.directs { None } else { desk.access.party("give a result")? };
        let (sides, status) = (desk.access.game.sides(), &desk.access.game.status);
        let (reason, result) = request(body, |fields| {
            let reason = if side.is_none() { fields.required("reason") } else { fields.optional("reason") };
            Some((reason.and_then(words), read(fields, &sides)?))
        })?;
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
        desk.enter(EntryKind::Result {
            account: caller.account,
            side,
            result,
            is_settled: ending.is_some(),
            reason,
        })
        .await?;
        if let Some(ending) = ending.filter(|_| !desk.access.game.is_over()) {
            desk.access.game.moved_at = desk.now;
            end(&mut desk.db, &mut desk.access.game, ending).await?;
        }
        GameView::of(desk.commit().await?)
    }
}
