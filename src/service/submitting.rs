//! Accepts a signed turn. Its entry, files, reports and position commit together or not at all.

use uuid::Uuid;

use super::access::no_such_game;
use super::desk::enter;
use super::games::{end, game_over, not_your_move, to_play};
use super::weighing::weigh;
use super::{Error, Result, Service, now, parcels};
use crate::engine;
use crate::formats::Refusal;
use crate::game::Side;
use crate::record::{
    DISPATCH_NAMESPACE, Dispatch, EntryKind, Key, Receipt, Signature, Statement, StoredFile, Turn, next_head,
    sha256,
};
use crate::store::games::Game;
use crate::store::{self, Db};

pub struct Submission {
    pub dispatch: Vec<u8>,
    pub signature: Vec<u8>,
    pub uploads: Vec<Upload>,
}

pub struct Upload {
    pub name: Option<String>,
    pub bytes: Vec<u8>,
}

pub struct Submitted {
    pub receipt: Receipt,
    /// False if this dispatch had been accepted before.
    pub is_new: bool,
}

impl Service {
    pub async fn submit(&self, id: Uuid, submission: Submission) -> Result<Submitted> {
        let unsigned =
            |cause: String| Error::Forbidden(format!("The dispatch is not validly signed: {cause}."));
        let signature = Signature::parse(&submission.signature).map_err(unsigned)?;
        let key = signature.signer(DISPATCH_NAMESPACE, &submission.dispatch).map_err(unsigned)?;
        let dispatch = Dispatch::read(&submission.dispatch)?;
        let dispatch_sha256 = sha256(&submission.dispatch);

        let mut db = self.pool.begin().await?;
        let mut game = store::games::lock(&mut db, id).await?.ok_or_else(no_such_game)?;
        if dispatch.game != id {
            return Err(Refusal::of(
                "dispatch",
                "game",
                format!("this was signed for game {}, not this one", dispatch.game),
            )
            .into());
        }
        let seat = store::seats::signed_for(&mut db, id, &dispatch.side, &key.fingerprint()).await?;
        if let Some(receipt) = earlier_receipt(&mut db, id, &dispatch_sha256, &key, seat.is_some()).await? {
            return Ok(Submitted { receipt, is_new: false });
        }
        let (seat, side) = seat.zip(Side::named(&dispatch.side, &game.sides())).ok_or_else(|| {
            Error::Forbidden(format!(
                "The key {} does not sign for \"{}\" in this game.",
                key.fingerprint(),
                dispatch.side
            ))
        })?;
        check_move_in_hand(&mut db, &game, &dispatch).await?;

        let mut parcels = parcels::enclose(&dispatch, submission.uploads)?;
        parcels::recall(&mut db, &game, (&dispatch.side, seat.account_id), &mut parcels).await?;
        let battle = self.battle(&mut db, &game).await?;
        let (parcels, outcome) =
            weigh(&mut db, (&game, battle), side, (parcels, dispatch.handling.clone()), false).await?;
        let reports = outcome.reports.iter().map(serde_json::to_vec).collect::<Result<Vec<_>, _>>()?;

        (game.seq, game.moved_at) = (game.seq + 1, now());
        game.head = next_head(&game.salt, &game.head, &dispatch_sha256);
        let statement = Statement {
            game: id,
            seq: game.seq,
            head: game.head.clone(),
            dispatch_sha256,
            time: game.moved_at,
        };
        let receipt = Receipt::issue(statement, &self.key)?;
        let blobs = parcels.iter().map(|parcel| &parcel.bytes).chain(&reports).chain([&submission.dispatch]);
        store::record::add_blobs(&mut db, id, &blobs.map(Vec::as_slice).collect::<Vec<_>>()).await?;
        let turn = Turn {
            side: dispatch.side,
            seat: seat.number,
            key: key.to_string(),
            signature: signature.armour,
            files: parcels
                .into_iter()
                .zip(outcome.roles)
                .map(|(parcel, role)| StoredFile { name: parcel.name, sha256: parcel.sha256, role })
                .collect(),
            note: dispatch.note,
            evidence: outcome.evidence,
            keeps_move: outcome.keeps_move,
            confirm: dispatch.handling.confirm,
            reports: outcome
                .reports
                .into_iter()
                .zip(reports)
                .map(|(report, bytes)| (report.view, sha256(bytes)))
                .collect(),
            engine: engine::VERSION.into(),
            receipt: receipt.clone(),
        };
        let entry = enter(&mut db, &mut game, receipt.statement.time, EntryKind::Turn(turn.into())).await?;
        if let EntryKind::Turn(turn) = &entry.kind {
            store::record::index_turn(&mut db, entry.number, turn, &game.sides()[side.enemy()]).await?;
        }
        match outcome.next {
            Ok(next) => game.to_play = Some(serde_json::to_string(&next)?),
            Err(ending) => end(&mut db, &mut game, ending).await?,
        }
        store::games::save_progress(&mut db, &game, outcome.state.as_deref()).await?;
        db.commit().await?;
        tracing::info!(game = %id, seq = game.seq, "turn accepted");
        Ok(Submitted { receipt, is_new: true })
    }
}

/// Only the sender's side is told, or an opponent could test guesses at a dispatch by signing them himself.
async fn earlier_receipt(
    db: &mut Db,
    game: Uuid,
    dispatch_sha256: &str,
    key: &Key,
    signs_for_side: bool,
) -> Result<Option<Receipt>> {
    let Some(seq) = store::record::seq_of_dispatch(db, game, dispatch_sha256).await? else { return Ok(None) };
    let turn = store::record::turn(db, game, seq).await?;
    Ok(turn.filter(|turn| signs_for_side || turn.key == key.to_string()).map(|turn| turn.receipt))
}

async fn check_move_in_hand(db: &mut Db, game: &Game, dispatch: &Dispatch) -> Result<()> {
    let to_play = to_play(game)?.ok_or_else(game_over)?;
    if dispatch.previous != game.head {
        let last = store::record::turn(db, game.id, game.seq).await?.map(|turn| {
            format!(
                " File {} came from {} and was accepted at {}.",
                game.seq,
                turn.side,
                game.moved_at.format("%H:%M:%S UTC on %-d %B %Y")
            )
        });
        let reason = format!(
            "This was not stored, because \"previous\" is not the game's present head.{} Now: {to_play}.",
            last.unwrap_or_default(),
        );
        return Err(Error::Conflict("stale", reason));
    }
    if dispatch.side != to_play.side {
        return Err(not_your_move(&to_play));
    }
    Ok(())
}
