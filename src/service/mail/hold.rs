//! A save that comes by reply and draws a violation waits for its sender, who had no check before sending.

use chrono::{DateTime, TimeDelta, Utc};
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::answer::Answer;
use super::links::game_link;
use super::outgoing::{about, post};
use crate::input::Digest;
use crate::mail::{LetterPart, instant};
use crate::moves::Purpose;
use crate::record::{Dispatch, Receipt};
use crate::ruling::{Evidence, Level, Reader, Report};
use crate::service::access::{Access, no_such_game};
use crate::service::games::to_play;
use crate::service::locked_game::LockedGame;
use crate::service::turns::decide::Offered;
use crate::service::turns::files::enclose;
use crate::service::turns::held::{is_in_turn, nothing_held};
use crate::service::turns::submission::Proof;
use crate::service::{Caller, Error, Result, Service, Submission, Upload, now};
use crate::store::games::Game;
use crate::store::held_saves::HeldSave;
use crate::store::seats::Seat;
use crate::store::{self, Db};

const LONGEST_WAIT: TimeDelta = TimeDelta::days(1);
/// A held save goes this long before its sender's deadline, so that a slow server does not make him late.
const MARGIN: TimeDelta = TimeDelta::hours(1);

/// A save that waits for the caller. Nobody else is told of it.
#[derive(Serialize, ToSchema)]
pub struct HeldSaveView {
    /// When it goes by itself.
    pub goes_at: DateTime<Utc>,
    /// The violations that hold it, as the check before signing would give them.
    pub report: Report,
    /// What his opponent would be told of them.
    pub disclosure: &'static str,
}

impl HeldSaveView {
    fn of(held: &HeldSave, game: &Game, report: Report) -> Self {
        let disclosure = if game.fog {
            "Your opponent would learn the rule, and which offenders he can see, and where. Of the others he learns only how many."
        } else {
            "Your opponent would read the same."
        };
        Self { goes_at: goes_at(held.held_at, game), report, disclosure }
    }
}

/// When a held save goes by itself. This is worked out afresh each time, because a deadline can move.
fn goes_at(held_at: DateTime<Utc>, game: &Game) -> DateTime<Utc> {
    let latest = held_at + LONGEST_WAIT;
    game.status.timing.due().map_or(latest, |due| latest.min(due - MARGIN))
}

async fn waiting_for(db: &mut Db, access: &Access) -> Result<Option<HeldSave>> {
    let (_, seat) = access.player("have a save waiting")?;
    let held = store::held_saves::of_seat(db, access.game.id, seat).await?;
    Ok(held.filter(|held| is_in_turn(held, &access.game)))
}

fn held_letter(access: &Access, address: &str, view: &HeldSaveView) -> Vec<LetterPart> {
    vec![
        LetterPart::Text(
            "Your save breaks a rule, so it is waiting for you. Your opponent has been told nothing.".into(),
        ),
        LetterPart::Verbatim(view.report.findings_text().trim().into()),
        LetterPart::Text(view.disclosure.into()),
        LetterPart::Text(format!(
            "To mend it, reply with another save. If you do nothing, this one goes on {}.",
            instant(view.goes_at, access.zone.as_deref())
        )),
        LetterPart::Link("Send it as it is".into(), game_link(access, address, "")),
    ]
}

impl Service {
    /// Holds a reply that answers `head` and draws a violation. `None` if it should be played or refused as usual.
    pub(super) async fn hold_if_in_breach(
        &self,
        seat: &Seat,
        head: &Digest,
        submission: &Submission,
    ) -> Result<Option<Answer>> {
        let mut db = self.pool.begin().await?;
        if !store::games::get(&mut db, seat.game_id).await?.ok_or_else(no_such_game)?.terms.hold_breaches {
            return Ok(None);
        }
        let game = LockedGame::lock(&mut db, seat.game_id).await?;
        let Some((access, address)) = self.reader_of_hold(&mut db, seat).await? else { return Ok(None) };
        let is_his_move = to_play(&game)?.is_some_and(|next| access.is_side(&next.side));
        if !is_his_move || game.head != *head || goes_at(game.now, &game) <= game.now {
            return Ok(None);
        }
        let Some(report) = self.violations_in(&mut db, &access, submission).await? else { return Ok(None) };
        let held = HeldSave {
            game_id: game.id,
            seat: seat.number,
            held_at: game.now,
            after_seq: game.seq,
            last_standing: game.last_standing(),
            dispatch: submission.dispatch.clone(),
        };
        let files: Vec<_> = submission.uploads.iter().map(|upload| upload.bytes.as_slice()).collect();
        store::held_saves::put(&mut db, &held, &files, &serde_json::to_string(&report)?).await?;
        // Whoever answers a move has seen it.
        access.note_seen(&mut db, game.seq).await?;
        db.commit().await?;
        let parts = held_letter(&access, &address, &HeldSaveView::of(&held, &game, report));
        Ok(Some(Answer {
            parts,
            is_held: true,
            ..Answer::plain(Some(seat.clone()), "Your save is safe, and waits for your word.")
        }))
    }

    /// The seat's view and address. A first reply may be the one that is held, so this confirms the address early.
    async fn reader_of_hold(&self, db: &mut Db, seat: &Seat) -> Result<Option<(Access, String)>> {
        if let Some(reader) = Access::for_mail(db, seat.game_id, Some(seat.number), None).await? {
            return Ok(Some(reader));
        }
        store::seats::save_mail(db, &Seat { email_confirmed: true, ..seat.clone() }).await?;
        Access::for_mail(db, seat.game_id, Some(seat.number), None).await
    }

    /// A report of the violations, if there are any. It is the check before signing, so that a save which is never sent cannot scout for hidden units.
    async fn violations_in(&self, db: &mut Db, access: &Access, sent: &Submission) -> Result<Option<Report>> {
        let Reader::Side(sender) = access.reader else { return Ok(None) };
        let Ok(dispatch) = Dispatch::read(&sent.dispatch) else { return Ok(None) };
        let Ok(files) = enclose(&dispatch, sent.uploads.clone()) else { return Ok(None) };
        let account = access.seat.as_ref().and_then(|seat| seat.account_id);
        let offered =
            Offered { sender, account, files, handling: dispatch.handling, purpose: Purpose::DryRun };
        let mut report = match self.decide(db, &access.game, offered).await {
            // A save whose turn was not ended stays with its side in any case.
            Ok(decision) if decision.keeps_move => return Ok(None),
            Ok(mut decision) => decision.reports.remove(0).before_signing(),
            Err(error @ Error::Internal(_)) => return Err(error),
            Err(_) => return Ok(None),
        };
        report.findings.retain(|finding| finding.level == Level::Violation);
        let is_save_in_breach = report.evidence == Evidence::Position && report.has_violation();
        Ok(if is_save_in_breach { Some(report) } else { None })
    }

    pub async fn held_save(&self, caller: &Caller, id: Uuid) -> Result<Option<HeldSaveView>> {
        let mut db = self.pool.begin_with(store::SNAPSHOT).await?;
        let access = Access::open(&mut db, caller, id).await?;
        let Some(held) = waiting_for(&mut db, &access).await? else { return Ok(None) };
        let report = serde_json::from_str(&store::held_saves::report(&mut db, &held).await?)?;
        Ok(Some(HeldSaveView::of(&held, &access.game, report)))
    }

    pub async fn send_held_save(&self, caller: &Caller, id: Uuid) -> Result<Receipt> {
        caller.acting_in(id)?;
        let mut db = self.pool.acquire().await?;
        let access = Access::open(&mut db, caller, id).await?;
        let held = waiting_for(&mut db, &access).await?.ok_or_else(nothing_held)?;
        drop(db);
        self.play_held(&held).await
    }

    async fn play_held(&self, held: &HeldSave) -> Result<Receipt> {
        let files = store::held_saves::files(&mut *self.pool.acquire().await?, held).await?;
        let uploads = files.ok_or_else(nothing_held)?.into_iter().map(|bytes| Upload { name: None, bytes });
        let submission =
            Submission { dispatch: held.dispatch.clone(), signature: Vec::new(), uploads: uploads.collect() };
        Ok(self.accept(held.game_id, Proof::Held { seat: held.seat }, submission).await?.receipt)
    }

    /// Sends each held save whose time has come, and drops each that the game has left behind.
    pub async fn tend_held_saves(&self) -> Result<()> {
        let waiting = store::held_saves::all(&mut *self.pool.acquire().await?).await?;
        // One that fails is tried again, and holds up no other.
        let mut outcome = Ok(());
        for held in waiting {
            outcome = outcome.and(self.tend(&held).await);
        }
        outcome
    }

    async fn tend(&self, held: &HeldSave) -> Result<()> {
        let mut db = self.pool.acquire().await?;
        let game = store::games::get(&mut db, held.game_id).await?.ok_or_else(no_such_game)?;
        let seats = store::seats::of_games(&mut db, &[game.id]).await?;
        drop(db);
        let is_replaced = seats.iter().any(|seat| seat.number == held.seat && seat.is_replaced);
        if is_replaced || !is_in_turn(held, &game) {
            return self.drop_held(held, "The game has moved on without it.").await;
        }
        if now() < goes_at(held.held_at, &game) {
            return Ok(());
        }
        match self.play_held(held).await {
            Ok(_) => Ok(()),
            Err(error @ (Error::Internal(_) | Error::Busy)) => Err(error),
            Err(refusal) => self.drop_held(held, &refusal.to_string()).await,
        }
    }

    async fn drop_held(&self, held: &HeldSave, why: &str) -> Result<()> {
        let mut db = self.pool.begin().await?;
        if store::held_saves::remove(&mut db, held).await?
            && let Some((access, address)) =
                Access::for_mail(&mut db, held.game_id, Some(held.seat), None).await?
        {
            let parts = vec![
                LetterPart::Text(format!("The save that was waiting for you has not been sent. {why}")),
                LetterPart::Link("Open the game".into(), game_link(&access, &address, "")),
            ];
            let seat = access.seat.as_ref();
            post(&mut db, seat, &about(&access.game, &address, seat, parts)).await?;
        }
        Ok(db.commit().await?)
    }
}
