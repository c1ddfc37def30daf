//! Accepts a signed turn. Its entry, files, reports and position commit together or not at all.

use std::sync::Arc;

use uuid::Uuid;

use super::admission::{Admission, admit};
use super::decide::{Decided, Offered};
use super::submission::{Opened, Proof, Submission};
use crate::hexgame::wds::Fingerprint;
use crate::input::{Digest, sha256};
use crate::moves::{Decision, MoveFile, Next, Purpose};
use crate::record::settlements::{Settlement, flagged};
use crate::record::{Dispatch, Ending, EntryKind, GameResult, Part, Receipt, Statement, next_head};
use crate::rulebook::Rulebook;
use crate::ruling::Side;
use crate::service::access::no_such_game;
use crate::service::games::book_proposal;
use crate::service::games::positions::figures::Figures;
use crate::service::locked_game::LockedGame;
use crate::service::scenarios::secrecy::fingerprints_of;
use crate::service::{Queue, Result, Service, now, off_thread, off_thread_unless_slight};
use crate::store::seats::{Seat, Sender};
use crate::store::{self, Db};

pub struct Submitted {
    pub receipt: Receipt,
    /// False if this dispatch had been accepted before.
    pub is_new: bool,
}

impl Service {
    /// Takes a signed dispatch.
    pub async fn submit(&self, id: Uuid, submission: Submission) -> Result<Submitted> {
        let read = off_thread_unless_slight(submission.bytes(), move || {
            Ok((submission.proof()?, Opened::of(submission)?))
        });
        let (proof, opened) = read.await?;
        self.queue_part(id, proof, opened).await
    }

    /// Takes a dispatch that the server wrote for a reply by mail.
    pub(in crate::service) async fn accept(
        &self,
        id: Uuid,
        proof: Proof,
        submission: Submission,
    ) -> Result<Submitted> {
        let opened = off_thread(move || Opened::of(submission)).await?;
        self.queue_part(id, proof, opened).await
    }

    /// Waits behind the sender's other heavy requests, holding no connection or lock.
    async fn queue_part(&self, id: Uuid, proof: Proof, opened: Opened) -> Result<Submitted> {
        let key = proof.key().map(|key| key.fingerprint());
        let side = &opened.dispatch.side;
        let sender = store::seats::sender(&mut *self.pool.acquire().await?, id, side, key.as_deref()).await?;
        let Sender { account_id, scenario_sha256, rulebook_sha256 } = sender.ok_or_else(no_such_game)?;
        // A stranger's key will be refused, so no scenario is read for it.
        let is_stranger = key.is_some() && account_id.is_none();
        let work = async {
            if !is_stranger && let (Some(scenario), Some(book)) = (scenario_sha256, rulebook_sha256) {
                self.prepare_start(id, (scenario, book)).await?;
            }
            self.take_part(id, proof, opened).await
        };
        self.in_turn(account_id.map_or(Queue::Game(id), Queue::Account), work).await?
    }

    /// The one transaction: admit the dispatch, decide on its files, and store what came of them.
    async fn take_part(&self, id: Uuid, proof: Proof, opened: Opened) -> Result<Submitted> {
        let mut db = self.pool.begin().await?;
        let mut game = LockedGame::lock(&mut db, id).await?;
        let (seat, side) = match admit(&mut db, &game, &proof, &opened).await? {
            Admission::New { seat, side } => (seat, side),
            Admission::AcceptedBefore(receipt) => return Ok(Submitted { receipt, is_new: false }),
        };
        let Opened { dispatch, dispatch_bytes, dispatch_sha256, files } = opened;
        let offered = Offered {
            sender: side,
            account: seat.account_id,
            files: files?,
            handling: dispatch.handling.clone(),
            purpose: Purpose::Play { seed: game.dice_seed.clone() },
        };
        let undecided = self.prepare_decision(&mut db, &game, offered).await?;
        let ready = off_thread(move || ReadyToStore::of(undecided.decide()?)).await?;

        let receipt = Receipt::issue(advance(&mut game, dispatch_sha256), &self.key)?;
        let sent = Sent { dispatch, dispatch_bytes, proof, seat: &seat, side, receipt: receipt.clone() };
        store_part(&mut db, &mut game, sent, ready).await?;
        let game = game.save(&mut db).await?;
        db.commit().await?;
        tracing::info!(game = %id, seq = game.seq.0, "turn accepted");
        Ok(Submitted { receipt, is_new: true })
    }
}

/// A decision, with all that is slow to write out or hash done already.
struct ReadyToStore {
    files: Vec<MoveFile>,
    decision: Decision,
    /// The JSON of each of the decision's reports, and its hash.
    reports: Vec<Vec<u8>>,
    report_hashes: Vec<Digest>,
    armies: Vec<Fingerprint>,
    /// These three are absent from a game that is custody only.
    book: Option<Arc<Rulebook>>,
    position: Option<Vec<u8>>,
    figures: Option<String>,
}

impl ReadyToStore {
    fn of(Decided { files, mut decision }: Decided) -> Result<Self> {
        let battle = decision.battle.take();
        let scenario = battle.as_ref().and_then(|battle| Some(&*battle.hex()?.scenario));
        let reports = decision.reports.iter().map(serde_json::to_vec).collect::<Result<Vec<_>, _>>()?;
        Ok(Self {
            report_hashes: reports.iter().map(sha256).collect(),
            reports,
            armies: files
                .iter()
                .flat_map(|file| fingerprints_of(&file.name, &file.bytes, scenario))
                .collect(),
            book: battle.as_ref().map(|battle| battle.book().clone()),
            position: battle.as_ref().map(|battle| battle.position()).transpose()?,
            figures: battle.as_ref().map(|battle| Figures::json(battle, &decision.reports)).transpose()?,
            files,
            decision,
        })
    }
}

/// Who sent what, and the receipt that he is given.
struct Sent<'s> {
    dispatch: Dispatch,
    dispatch_bytes: Vec<u8>,
    proof: Proof,
    seat: &'s Seat,
    side: Side,
    receipt: Receipt,
}

/// Moves the game's head past a dispatch, and returns what its receipt will state.
fn advance(game: &mut LockedGame, dispatch_sha256: Digest) -> Statement {
    game.now = now();
    game.moved_at = game.now;
    game.seq = game.seq.next();
    game.head = next_head(&game.salt, &game.head, &dispatch_sha256);
    Statement { game: game.id, seq: game.seq, head: game.head.clone(), dispatch_sha256, time: game.now }
}

async fn store_part(db: &mut Db, game: &mut LockedGame, sent: Sent<'_>, ready: ReadyToStore) -> Result<()> {
    let ReadyToStore { files, decision, reports, report_hashes, armies, book, position, figures } = ready;
    let Sent { dispatch, dispatch_bytes, proof, seat, side, receipt } = sent;
    let blobs = files.iter().map(|file| &file.bytes).chain(&reports).chain([&dispatch_bytes]);
    store::record::add_blobs(db, game.id, &blobs.map(Vec::as_slice).collect::<Vec<_>>()).await?;
    store::fingerprints::add(db, game.id, game.seq, &armies).await?;

    let was_held = matches!(proof, Proof::Held { .. });
    let (key, signature) = match proof {
        Proof::Signature(key, signature) => (Some(key.to_string()), Some(signature)),
        Proof::Reply { .. } | Proof::Held { .. } => (None, None),
    };
    let part = Part {
        side: dispatch.side,
        seat: seat.number,
        key,
        signature,
        next: if let Next::Play(next) = &decision.next { Some(next.side.clone()) } else { None },
        files: decision.files,
        note: dispatch.note,
        evidence: decision.evidence,
        keeps_move: decision.keeps_move,
        is_irrevocable: decision.is_irrevocable,
        flagged: flagged(&decision.reports),
        settles: Settlement::all_in(&decision.reports, &game.status.moves),
        confirm: dispatch.handling.confirm,
        reports: decision.reports.iter().map(|report| report.view.clone()).zip(report_hashes).collect(),
        engine: crate::engine::VERSION.into(),
        receipt,
    };
    if let Some(book) = &book
        && let Some(report) = decision.reports.iter().find(|report| report.view == "umpire")
    {
        game.status.ledger.charge(&part, book, report);
    }
    let entry = game.enter(db, EntryKind::Turn(part.into())).await?;
    if let EntryKind::Turn(part) = &entry.kind {
        store::record::index_turn(db, entry.number, part, game.name_of(side.enemy())).await?;
        book_proposal::lapse_after(part, game)?;
    }

    // Whoever answers a move has seen it.
    store::seats::note_seen(db, seat, game.seq).await?;
    store::held_saves::remove_of_seat(db, game.id, seat.number).await?;
    if was_held {
        // He sent no reply that could be answered, so a notice tells him that the save has gone.
        store::outbox::add_catch_up(db, (game.id, seat.number), game.seq, game.now).await?;
    }
    game.position = position;
    game.figures = figures;
    go_on(db, game, decision.next, book.as_deref()).await
}

/// Hands the move to whoever is next, or ends the game.
async fn go_on(db: &mut Db, game: &mut LockedGame, next: Next, book: Option<&Rulebook>) -> Result<()> {
    match next {
        Next::Play(next) => {
            game.to_play = Some(serde_json::to_string(&next)?);
            Ok(())
        }
        Next::LastTurnPlayed => game.end(db, Ending::LastTurn).await,
        Next::EndedByRule { rule, sides } => {
            let ends_in = book.and_then(|book| book.rules.iter().find(|entry| entry.id == rule)?.ends_in);
            let result = ends_in.map(|outcome| GameResult::by_rule(outcome, &sides, &game.sides()));
            game.end(db, Ending::Rule { rule, sides, result }).await
        }
    }
}
