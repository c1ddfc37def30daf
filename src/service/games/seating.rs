//! The steps that change who holds a seat, which games, accounts and tournaments share.

use uuid::Uuid;

use crate::input::{is_same_address, is_same_name, sha256};
use crate::moves::Seq;
use crate::record::{EntryKind, Publicity, SeatNumber};
use crate::ruling::Reader;
use crate::service::access::Access;
use crate::service::games::requests::Substitute;
use crate::service::locked_game::LockedGame;
use crate::service::{Caller, Error, LINK_LIFETIME, Result, secret};
use crate::store::games::Game;
use crate::store::seats::Seat;
use crate::store::{self, Db};

/// Who is to take a player's place, and why.
pub struct Replacement {
    pub name: String,
    pub email: Option<String>,
    pub reason: Option<String>,
}

impl From<Substitute> for Replacement {
    fn from(Substitute { name, email, reason }: Substitute) -> Self {
        Self { name: name.into(), email: email.map(String::from), reason: reason.map(String::from) }
    }
}

pub fn both_sides() -> Error {
    Error::Conflict(
        "both-sides",
        "This account already has another part in the game, and would see both sides.".into(),
    )
}

/// Refuses an account that has, or has had, another view of the game than the seat gives.
pub async fn check_one_view(db: &mut Db, game: &Game, seat: &Seat, account: Uuid) -> Result<()> {
    let seats = store::seats::of_games(db, &[game.id]).await?;
    let own_seats: Vec<_> = seats.iter().filter(|other| other.account_id == Some(account)).collect();
    let has_had_another_side = own_seats.iter().any(|other| other.side != seat.side);

    let staff = store::tournaments::staff(db, game.tournament_id.unwrap_or_default()).await?;
    let organises = game.organiser_id == account || staff.iter().any(|(id, ..)| *id == account);
    let is_later_seat = seat.twin_of.is_some() || seat.replaces.is_some();
    let has_umpired_so_far = game.organiser_umpires && organises && own_seats.is_empty() && is_later_seat;
    let access = Access::open(db, &Caller::on_behalf_of(account), game.id).await;
    let umpires_now = access.is_ok_and(|access| access.reader == Reader::Umpire);
    // Before the first move there is only the scenario to have seen.
    let has_seen_both_armies = has_umpired_so_far || (umpires_now && game.seq > Seq::START);

    if has_had_another_side || (has_seen_both_armies && seat.side.is_some()) {
        return Err(both_sides());
    }
    Ok(())
}

/// Gives the seat to the account, and records that. `fingerprint` is of the key that he came with.
pub async fn take(
    db: &mut Db,
    game: &mut LockedGame,
    seat: &mut Seat,
    account: Uuid,
    fingerprint: String,
) -> Result<()> {
    seat.account_id = Some(account);
    seat.accepted_at = Some(game.now);
    seat.accepted_key = Some(fingerprint);
    store::seats::save_acceptance(db, seat).await?;
    let keys = store::accounts::keys(db, account).await?;
    let keys_in_use = keys.into_iter().filter(|key| key.retired_at.is_none());
    let entry = EntryKind::SeatAccepted {
        seat: seat.number,
        account,
        signed_in: seat.accepted_signed_in,
        keys: keys_in_use.map(|key| key.key).collect(),
        had_seat: if seat.replaces.is_some() { game.status.seat_of.get(&account).copied() } else { None },
    };
    game.enter(db, entry).await?;
    // By joining, a side's first player consents to the publicity in the terms.
    let consent = game.terms.publicity;
    if let Some(side) = seat.side.clone()
        && consent != Publicity::default()
        && !game.status.consents.contains_key(&side)
    {
        game.enter(db, EntryKind::Publicity { side, seat: seat.number, consent }).await?;
    }
    Ok(())
}

/// Closes a seat with its twins, and opens one that nobody has taken yet.
pub async fn open_in_place_of(
    db: &mut Db,
    game: &mut LockedGame,
    old: &Seat,
    Replacement { name, email, reason }: &Replacement,
    invitation: &str,
    by: Uuid,
) -> Result<Seat> {
    let seats = store::seats::of_games(db, &[game.id]).await?;
    let has_his_address = |seat: &Seat| is_same_address(seat.email.as_deref(), email.as_deref());
    if seats.iter().any(|seat| seat.side != old.side && has_his_address(seat)) {
        let reason =
            format!("That address has had another part in \"{}\", and would see both sides.", game.title);
        return Err(Error::Conflict("both-sides", reason));
    }
    let was_his = |seat: &&Seat| {
        seat.side == old.side
            && seat.twin_of.is_none()
            && (has_his_address(seat) || is_same_name(&seat.name, name))
    };
    let had_seat = seats.iter().rfind(was_his).map(|seat| seat.number);
    let seat = Seat {
        game_id: game.id,
        number: SeatNumber::after(seats.len()),
        side: old.side.clone(),
        name: name.clone(),
        email: email.clone(),
        invitation_sha256: sha256(invitation),
        replaces: Some(old.number),
        entrant: old.entrant,
        ..Seat::default()
    };
    store::seats::close(db, game.id, old.number).await?;
    let seat = store::seats::create(db, &seat).await?;
    let entry = EntryKind::SeatReplaced {
        account: by,
        seat: old.number,
        substitute: seat.number,
        name: name.clone(),
        side: old.side.clone().unwrap_or_default(),
        reason: reason.clone(),
        had_seat,
    };
    game.enter(db, entry).await?;
    // A newcomer's time starts now. One who is put back in his own place gains none.
    if game.status.timing.holder == seat.side && had_seat.is_none() {
        game.moved_at = game.now;
    }
    Ok(seat)
}

/// Opens a second seat for the player of `original`, who has lost his device.
pub async fn open_twin(
    db: &mut Db,
    game: &mut LockedGame,
    original: &Seat,
    invitation: &str,
    by: Uuid,
) -> Result<Seat> {
    let twin = Seat {
        game_id: game.id,
        number: SeatNumber::after(store::seats::of_games(db, &[game.id]).await?.len()),
        side: original.side.clone(),
        name: original.name.clone(),
        invitation_sha256: sha256(invitation),
        twin_of: Some(original.number),
        expires_at: Some(game.now + LINK_LIFETIME),
        ..Seat::default()
    };
    game.enter(db, EntryKind::LinkIssued { seat: original.number, twin: Some(twin.number), account: by })
        .await?;
    Ok(store::seats::create(db, &twin).await?)
}

/// Once `account` has taken a twin, this replaces the player with himself, so that his old account loses the game.
/// The caller holds the lock of `account`.
pub async fn shut_out_lost_devices(db: &mut Db, id: Uuid, account: Uuid) -> Result<()> {
    let mut game = LockedGame::lock(db, id).await?;
    let seats = store::seats::of_games(db, &[id]).await?;
    let Some(twin) = seats.iter().rfind(|seat| seat.account_id == Some(account) && !seat.is_replaced) else {
        return Ok(());
    };
    let Some(old) = seats.iter().find(|seat| Some(seat.number) == twin.twin_of) else { return Ok(()) };
    let reason = Some("His lost devices are shut out.".into());
    let himself = Replacement { name: old.name.clone(), email: old.email.clone(), reason };
    let mut seat = open_in_place_of(db, &mut game, old, &himself, &secret()?, account).await?;
    seat.email_confirmed = old.email_confirmed;
    seat.accepted_signed_in = true;
    store::seats::save_mail(db, &seat).await?;
    store::seats::note_seen(db, &seat, old.seen_seq.max(twin.seen_seq)).await?;
    take(db, &mut game, &mut seat, account, twin.accepted_key.clone().unwrap_or_default()).await?;
    game.save(db).await.map(drop)
}
