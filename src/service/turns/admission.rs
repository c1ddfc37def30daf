//! Refuses a dispatch that is not its sender's to send now. `moves::decide` refuses one for what its files hold.

use uuid::Uuid;

use super::held::check_still_held;
use super::submission::{Opened, Proof};
use crate::input::{Digest, Refusal};
use crate::record::{Key, Part, Receipt};
use crate::ruling::Side;
use crate::service::games::{game_over, not_your_move, to_play};
use crate::service::{Error, Result};
use crate::store::games::Game;
use crate::store::seats::Seat;
use crate::store::{self, Db};

pub enum Admission {
    /// The dispatch is new, and it is this seat's move.
    New {
        seat: Box<Seat>,
        side: Side,
    },
    AcceptedBefore(Receipt),
}

/// The caller holds the game's lock.
pub async fn admit(db: &mut Db, game: &Game, proof: &Proof, opened: &Opened) -> Result<Admission> {
    let dispatch = &opened.dispatch;
    if dispatch.game != game.id {
        let cause = format!("this was signed for game {}, not this one", dispatch.game);
        return Err(Refusal::of("dispatch", "game", cause).into());
    }
    let seat = proof.seat(db, dispatch).await?;
    let previous = match proof {
        Proof::Signature(..) => &dispatch.previous,
        Proof::Reply { head, .. } => head,
        Proof::Held { seat } => {
            check_still_held(db, game, *seat, &opened.dispatch_bytes).await?;
            &game.head
        }
    };
    if let Some(part) = part_with_dispatch(db, game.id, &opened.dispatch_sha256).await? {
        // Only the sender's side is told, or an opponent could test guesses at a dispatch by signing them himself.
        let has_same_key = part.key == proof.key().map(Key::to_string);
        if seat.is_some() || has_same_key {
            return Ok(Admission::AcceptedBefore(part.receipt));
        }
    }
    let (Some(seat), Some(side)) = (seat, game.side_named(&dispatch.side)) else {
        let key = proof.key().map(Key::fingerprint).unwrap_or_default();
        return Err(Error::Forbidden(format!(
            "The key {key} does not sign for \"{}\" in this game.",
            dispatch.side
        )));
    };
    check_move_in_hand(db, game, side, previous).await?;
    Ok(Admission::New { seat: seat.into(), side })
}

async fn part_with_dispatch(db: &mut Db, game: Uuid, dispatch_sha256: &Digest) -> Result<Option<Part>> {
    match store::record::seq_of_dispatch(db, game, dispatch_sha256).await? {
        Some(seq) => Ok(store::record::turn(db, game, seq).await?),
        None => Ok(None),
    }
}

async fn check_move_in_hand(db: &mut Db, game: &Game, side: Side, previous: &Digest) -> Result<()> {
    let to_play = to_play(game)?.ok_or_else(game_over)?;
    if *previous != game.head {
        let last = store::record::turn(db, game.id, game.seq).await?.map(|turn| {
            format!(
                " Move {} came from {} and was accepted at {}.",
                game.seq,
                turn.side,
                turn.receipt.statement.time.format("%H:%M:%S UTC on %-d %B %Y")
            )
        });
        let reason = format!(
            "This was not stored, because the game has moved on since it was signed.{} Now: {to_play}.",
            last.unwrap_or_default(),
        );
        return Err(Error::Conflict("stale", reason));
    }
    if game.name_of(side) != to_play.side {
        return Err(not_your_move(&to_play));
    }
    Ok(())
}
