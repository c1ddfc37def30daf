//! Accepts a signed turn. Its entry, files, reports and position commit together or not at all.

use crate::service::access::no_such_game;
use crate::service::games::book_proposal;
use uuid::Uuid;

use super::decide::Offered;
use super::files;
use super::held::check_still_held;
use crate::input::{Refusal, sha256};
use crate::moves::{MoveFile, Next, Purpose};
use crate::record::settlements::{Settlement, flagged};
use crate::record::{
    DISPATCH_NAMESPACE, Dispatch, Ending, EntryKind, GameResult, Key, Part, Receipt, Signature, Statement,
    next_head,
};
use crate::ruling::Side;
use crate::service::games::positions::figures::Figures;
use crate::service::games::{game_over, not_your_move, to_play};
use crate::service::locked_game::LockedGame;

use crate::service::scenarios::secrecy::fingerprints_of;
use crate::service::{Error, Queue, Result, Service, Upload, now, off_thread, off_thread_unless_slight};
use crate::store::games::Game;
use crate::store::seats::{Seat, Sender};
use crate::store::{self, Db};

pub struct Submission {
    pub dispatch: Vec<u8>,
    pub signature: Vec<u8>,
    pub uploads: Vec<Upload>,
}

pub struct Submitted {
    pub receipt: Receipt,
    /// False if this dispatch had been accepted before.
    pub is_new: bool,
}

/// What shows who sent a dispatch.
pub enum Proof {
    Signature(Key, String),
    /// It came to this seat's private address, and the server wrote the dispatch. It was found fresh at `head`.
    Reply {
        seat: i32,
        head: String,
    },
    /// It came as a reply, and has been waiting for this seat's word.
    Held {
        seat: i32,
    },
}

/// A submission with its dispatch read and its files hashed.
struct Opened {
    dispatch: Dispatch,
    dispatch_bytes: Vec<u8>,
    dispatch_sha256: String,
    /// A fault in them matters only once the dispatch has been found new and in turn.
    files: Result<Vec<MoveFile>>,
}

impl Opened {
    fn of(Submission { dispatch: dispatch_bytes, uploads, .. }: Submission) -> Result<Self> {
        let dispatch = Dispatch::read(&dispatch_bytes)?;
        let files = files::enclose(&dispatch, uploads).map_err(Error::from);
        Ok(Self { dispatch, dispatch_sha256: sha256(&dispatch_bytes), dispatch_bytes, files })
    }
}

impl Submission {
    fn bytes(&self) -> usize {
        let files: usize = self.uploads.iter().map(|upload| upload.bytes.len()).sum();
        self.dispatch.len() + self.signature.len() + files
    }

    pub fn proof(&self) -> Result<Proof> {
        let unsigned =
            |cause: String| Error::Forbidden(format!("The dispatch is not validly signed: {cause}."));
        let signature = Signature::parse(&self.signature).map_err(unsigned)?;
        Ok(Proof::Signature(
            signature.signer(DISPATCH_NAMESPACE, &self.dispatch).map_err(unsigned)?,
            signature.armour,
        ))
    }
}

impl Proof {
    pub async fn seat(&self, db: &mut Db, dispatch: &Dispatch) -> Result<Option<Seat>> {
        Ok(match self {
            Self::Signature(key, _) => {
                store::seats::signed_for(db, dispatch.game, &dispatch.side, &key.fingerprint()).await?
            }
            Self::Reply { seat: number, .. } | Self::Held { seat: number } => {
                store::seats::of_games(db, &[dispatch.game])
                    .await?
                    .into_iter()
                    .find(|seat| seat.number == *number && !seat.is_replaced)
            }
        })
    }
}

impl Service {
    pub async fn submit(&self, id: Uuid, submission: Submission) -> Result<Submitted> {
        let read = off_thread_unless_slight(submission.bytes(), move || {
            Ok((submission.proof()?, Opened::of(submission)?))
        });
        let (proof, opened) = read.await?;
        self.queue_turn(id, proof, opened).await
    }

    pub(in crate::service) async fn accept(
        &self,
        id: Uuid,
        proof: Proof,
        submission: Submission,
    ) -> Result<Submitted> {
        self.queue_turn(id, proof, off_thread(move || Opened::of(submission)).await?).await
    }

    async fn queue_turn(&self, id: Uuid, proof: Proof, opened: Opened) -> Result<Submitted> {
        let key = if let Proof::Signature(key, _) = &proof { Some(key.fingerprint()) } else { None };
        let sender =
            store::seats::sender(&mut *self.pool.acquire().await?, id, &opened.dispatch.side, key.as_deref())
                .await?;
        let Sender { account_id, scenario_sha256, rulebook_sha256 } = sender.ok_or_else(no_such_game)?;
        let work = async {
            if let Some(start) =
                scenario_sha256.zip(rulebook_sha256).filter(|_| account_id.is_some() || key.is_none())
            {
                self.prepare_start(id, start).await?;
            }
            self.store_turn(id, proof, opened).await
        };
        self.in_turn(account_id.map_or(Queue::Game(id), Queue::Account), work).await?
    }

    async fn store_turn(&self, id: Uuid, proof: Proof, opened: Opened) -> Result<Submitted> {
        let Opened { dispatch, dispatch_bytes, dispatch_sha256, files } = opened;
        let mut db = self.pool.begin().await?;
        let mut game = LockedGame::lock(&mut db, id).await?;
        if dispatch.game != id {
            return Err(Refusal::of(
                "dispatch",
                "game",
                format!("this was signed for game {}, not this one", dispatch.game),
            )
            .into());
        }
        let seat = proof.seat(&mut db, &dispatch).await?;
        let was_held = matches!(proof, Proof::Held { .. });
        let (key, signature, previous) = match proof {
            Proof::Signature(key, armour) => (Some(key), Some(armour), dispatch.previous.clone()),
            Proof::Reply { head, .. } => (None, None, head),
            Proof::Held { seat } => {
                check_still_held(&mut db, &game, seat, &dispatch_bytes).await?;
                (None, None, game.head.clone())
            }
        };
        if let Some(receipt) =
            earlier_receipt(&mut db, id, &dispatch_sha256, key.as_ref(), seat.is_some()).await?
        {
            return Ok(Submitted { receipt, is_new: false });
        }
        let (seat, side) = seat.zip(Side::named(&dispatch.side, &game.sides())).ok_or_else(|| {
            let key = key.as_ref().map(Key::fingerprint).unwrap_or_default();
            Error::Forbidden(format!("The key {key} does not sign for \"{}\" in this game.", dispatch.side))
        })?;
        check_move_in_hand(&mut db, &game, &dispatch.side, &previous).await?;
        let offered = Offered {
            sender: side,
            account: seat.account_id,
            files: files?,
            handling: dispatch.handling.clone(),
            purpose: Purpose::Play { seed: game.dice_seed.clone() },
        };
        let (parcels, mut outcome) = self.decide(&mut db, &game, offered).await?;
        let book = outcome.battle.as_ref().map(|battle| battle.book().clone());
        let stored = off_thread(move || {
            let scenario = outcome.battle.as_ref().and_then(|battle| Some(&*battle.hex()?.scenario));
            let armies: Vec<_> =
                parcels.iter().flat_map(|file| fingerprints_of(&file.name, &file.bytes, scenario)).collect();
            let battle = outcome.battle.take();
            let state = battle.as_ref().map(|battle| battle.position()).transpose()?;
            let figures = battle.map(|battle| Figures::json(&battle, &outcome.reports)).transpose()?;
            let reports = outcome.reports.iter().map(serde_json::to_vec).collect::<Result<Vec<_>, _>>()?;
            let hashes: Vec<_> = reports.iter().map(sha256).collect();
            Ok((state, figures, reports, hashes, outcome, parcels, armies))
        });
        let (state, figures, reports, report_hashes, outcome, parcels, armies) = stored.await?;

        game.now = now();
        game.moved_at = game.now;
        game.seq += 1;
        game.head = next_head(&game.salt, &game.head, &dispatch_sha256);
        let statement = Statement {
            game: id,
            seq: game.seq,
            head: game.head.clone(),
            dispatch_sha256,
            time: game.moved_at,
        };
        let receipt = Receipt::issue(statement, &self.key)?;
        let blobs = parcels.iter().map(|parcel| &parcel.bytes).chain(&reports).chain([&dispatch_bytes]);
        store::record::add_blobs(&mut db, id, &blobs.map(Vec::as_slice).collect::<Vec<_>>()).await?;
        store::fingerprints::add(&mut db, id, game.seq, &armies).await?;
        let turn = Part {
            side: dispatch.side,
            seat: seat.number,
            key: key.as_ref().map(Key::to_string),
            signature,
            next: if let Next::Play(next) = &outcome.next { Some(next.side.clone()) } else { None },
            files: outcome.files,
            note: dispatch.note,
            evidence: outcome.evidence,
            keeps_move: outcome.keeps_move,
            is_irrevocable: outcome.is_irrevocable,
            flagged: flagged(&outcome.reports),
            settles: Settlement::all_in(&outcome.reports, &game.status.moves),
            confirm: dispatch.handling.confirm,
            reports: outcome.reports.iter().map(|report| report.view.clone()).zip(report_hashes).collect(),
            engine: crate::engine::VERSION.into(),
            receipt: receipt.clone(),
        };
        if let Some(book) = &book
            && let Some(report) = outcome.reports.iter().find(|report| report.view == "umpire")
        {
            game.status.ledger.charge(&turn, book, report);
        }
        let entry = game.enter(&mut db, EntryKind::Turn(turn.into())).await?;
        if let EntryKind::Turn(turn) = &entry.kind {
            store::record::index_turn(&mut db, entry.number, turn, &game.sides()[side.enemy()]).await?;
            book_proposal::lapse_after(turn, &mut game)?;
        }
        // Whoever answers a move has seen it.
        store::seats::note_seen(&mut db, &seat, game.seq).await?;
        store::held_saves::remove_of_seat(&mut db, id, seat.number).await?;
        if was_held {
            // No answer to a reply will tell him that it has gone.
            store::outbox::add_catch_up(&mut db, (id, seat.number), game.seq, game.now).await?;
        }
        match outcome.next {
            Next::Play(next) => game.to_play = Some(serde_json::to_string(&next)?),
            Next::LastTurnPlayed => game.end(&mut db, Ending::LastTurn).await?,
            Next::EndedByRule { rule, sides } => {
                let ends_in = book.and_then(|book| book.rules.iter().find(|entry| entry.id == rule)?.ends_in);
                let result = ends_in.map(|outcome| GameResult::by_rule(outcome, &sides, &game.sides()));
                game.end(&mut db, Ending::Rule { rule, sides, result }).await?
            }
        }
        game.position = state;
        game.figures = figures;
        let game = game.save(&mut db).await?;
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
    key: Option<&Key>,
    signs_for_side: bool,
) -> Result<Option<Receipt>> {
    let Some(seq) = store::record::seq_of_dispatch(db, game, dispatch_sha256).await? else { return Ok(None) };
    let turn = store::record::turn(db, game, seq).await?;
    Ok(turn.filter(|turn| signs_for_side || turn.key == key.map(Key::to_string)).map(|turn| turn.receipt))
}

async fn check_move_in_hand(db: &mut Db, game: &Game, side: &str, previous: &str) -> Result<()> {
    let to_play = to_play(game)?.ok_or_else(game_over)?;
    if previous != game.head {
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
    if side != to_play.side {
        return Err(not_your_move(&to_play));
    }
    Ok(())
}
