//! Taking a seat.

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::accounts::{enrol_key, issue_token, key, request};
use super::games::game_over;
use super::{Caller, Error, Result, Service, now};
use crate::record::{EntryKind, Key, sha256};
use crate::store::seats::Seat;
use crate::store::{self, Db};

/// A retry is for a lost reply. After this, a kept invitation and a public key open nothing.
const RETRY_WINDOW: TimeDelta = TimeDelta::hours(24);

#[derive(Serialize, Deserialize, utoipa::ToSchema)]
pub struct Accepted {
    pub token: String,
    pub game: Uuid,
    /// Absent for the umpire's seat.
    pub side: Option<String>,
}

impl Service {
    pub async fn accept_invitation(&self, caller: Option<&Caller>, body: &[u8]) -> Result<Accepted> {
        let (invitation, key) = request(body, |fields| {
            let key = fields.required("key").and_then(key);
            Some((sha256(fields.required("invitation")?.text()?.trim()), key?))
        })?;
        let signed_in = caller.map(Caller::acting).transpose()?;
        let unknown =
            || Error::NotFound("There is no such invitation. Check that all of it was copied.".into());

        let mut db = self.pool.begin().await?;
        let game = store::seats::invited_by(&mut db, &invitation).await?.ok_or_else(unknown)?.game_id;
        let mut running = Vec::new();
        if let Some(account) = signed_in {
            store::accounts::lock(&mut db, account).await?;
            running = store::games::lock_running(&mut db, account, Some(game)).await?;
        }
        let is_over = store::games::lock(&mut db, game).await?.is_none_or(|game| game.is_over());
        let seats = store::seats::of_games(&mut db, &[game]).await?;
        let mut seat =
            seats.iter().find(|seat| seat.invitation_sha256 == invitation).ok_or_else(unknown)?.clone();

        let token = match (seat.account_id, caller) {
            (Some(holder), Some(caller))
                if holder == caller.account && seat.accepted_key == Some(key.fingerprint()) =>
            {
                caller.token.clone()
            }
            (Some(holder), _) => retry(&mut db, &mut seat, holder, &key).await?,
            (None, _) if is_over => return Err(game_over()),
            (None, Some(caller)) => {
                if seats.iter().any(|other| other.account_id == signed_in && other.side != seat.side) {
                    let reason =
                        "This account already has another part in the game, and would see both sides.";
                    return Err(Error::Conflict("both-sides", reason.into()));
                }
                enrol_key(&mut db, caller.account, &key, &running).await?;
                seat.accepted_signed_in = true;
                take(&mut db, &mut seat, caller.account, &key).await?;
                caller.token.clone()
            }
            (None, None) => {
                let account = store::accounts::create(&mut db, &seat.name, seat.email.as_deref()).await?;
                enrol_key(&mut db, account, &key, &[]).await?;
                take(&mut db, &mut seat, account, &key).await?;
                issue_token(&mut db, account, None).await?
            }
        };
        db.commit().await?;
        Ok(Accepted { token, game, side: seat.side })
    }
}

async fn take(db: &mut Db, seat: &mut Seat, account: Uuid, key: &Key) -> Result<()> {
    let time = now();
    (seat.account_id, seat.accepted_at, seat.accepted_key) =
        (Some(account), Some(time), Some(key.fingerprint()));
    store::seats::save_acceptance(db, seat).await?;
    let keys = store::accounts::keys(db, account)
        .await?
        .into_iter()
        .filter(|key| key.retired_at.is_none())
        .map(|key| key.key);
    let entry = EntryKind::SeatAccepted {
        seat: seat.number,
        account,
        signed_in: seat.accepted_signed_in,
        keys: keys.collect(),
    };
    store::record::append(db, seat.game_id, time, entry).await?;
    Ok(())
}

/// An invitation and a public key are a weak proof, so they never open an account that is in use.
async fn retry(db: &mut Db, seat: &mut Seat, holder: Uuid, key: &Key) -> Result<String> {
    let keys = store::accounts::keys(db, holder).await?;
    let in_use = keys.iter().any(|own| own.fingerprint == key.fingerprint() && own.retired_at.is_none());
    let recent = seat.accepted_at.is_some_and(|time| now() - time <= RETRY_WINDOW);
    if seat.accepted_key != Some(key.fingerprint()) || !in_use || !recent {
        return Err(Error::Conflict("invitation-used", "This invitation has already been used.".into()));
    }
    seat.retries += 1;
    store::seats::save_acceptance(db, seat).await?;
    store::record::append(db, seat.game_id, now(), EntryKind::InvitationRetried { seat: seat.number })
        .await?;
    let established = seat.accepted_signed_in || store::accounts::has_used_a_token(db, holder).await?;
    issue_token(db, holder, established.then_some(seat.game_id)).await
}
