//! Keeps an entrant, his account and his seats in step. Every change to who he is goes through here.
//!
//! Locks are taken in one order: the tournament, an account, and then games by their ids.

use uuid::Uuid;

use crate::input::{is_same_address, sha256};
use crate::record::{EntryKind, SeatNumber};
use crate::service::accounts::addresses::ask_to_confirm;
use crate::service::games::seating::{Replacement, both_sides, check_one_view, open_twin, take};
use crate::service::locked_game::LockedGame;
use crate::service::mail::notices;
use crate::service::{Error, Result, Service, secret};
use crate::store::seats::Seat;
use crate::store::tournaments::{Entrant, EntrantId};
use crate::store::{self, Db};

/// The entrant whose seat it is, if the game is in a tournament. This locks the tournament, and none of its games.
pub async fn lock_entrant_only(db: &mut Db, game: Uuid, seat: SeatNumber) -> Result<Option<EntrantId>> {
    let Some(entrant) = store::tournaments::entrant_of_seat(db, game, seat).await? else { return Ok(None) };
    store::tournaments::lock(db, entrant.tournament).await?;
    // His round may have been taken back meanwhile.
    Ok(store::tournaments::entrant_of_seat(db, game, seat).await?)
}

/// The same, with his running games locked too.
pub async fn lock_entrant_of(db: &mut Db, game: Uuid, seat: SeatNumber) -> Result<Option<EntrantId>> {
    let entrant = lock_entrant_only(db, game, seat).await?;
    let games = games_of(db, entrant).await?;
    store::games::lock_running(db, Uuid::nil(), &games).await?;
    Ok(entrant)
}

/// The entrant's running games.
pub async fn games_of(db: &mut Db, entrant: Option<EntrantId>) -> Result<Vec<Uuid>> {
    let Some(entrant) = entrant else { return Ok(Vec::new()) };
    Ok(store::seats::of_entrant(db, entrant).await?.iter().map(|seat| seat.game_id).collect())
}

/// Whether the account has a seat against the entrant in a running game.
pub async fn is_opponent(db: &mut Db, entrant: EntrantId, account: Uuid) -> Result<bool> {
    let his = store::seats::of_entrant(db, entrant).await?;
    let seats = store::seats::of_games(db, &his.iter().map(|seat| seat.game_id).collect::<Vec<_>>()).await?;
    let opposes = |seat: &Seat| his.iter().any(|own| own.game_id == seat.game_id && own.side != seat.side);
    Ok(seats.iter().any(|seat| seat.account_id == Some(account) && opposes(seat)))
}

/// A link to one of his games opens them all, so his opponent in any must not be handed one.
pub async fn check_is_no_opponent(db: &mut Db, entrant: EntrantId, account: Uuid) -> Result<()> {
    if is_opponent(db, entrant, account).await? {
        let reason = "You are playing him in this tournament, so another of its staff must do that.";
        return Err(Error::Forbidden(reason.into()));
    }
    Ok(())
}

/// Whoever has `taken` one of the entrant's seats is the entrant, and gets the others.
pub async fn follow_invitation(db: &mut Db, id: EntrantId, taken: &Seat) -> Result<()> {
    let entrant = store::tournaments::entrant(db, id).await?;
    // Version 0.1 let a seat and its entrant be different people.
    if entrant.name != taken.name || (entrant.account.is_some() && taken.twin_of.is_none()) {
        return Ok(());
    }
    store::tournaments::save_entrant(db, id.tournament, &Entrant { account: taken.account_id, ..entrant })
        .await?;
    give_seats(db, id, taken).await
}

/// Gives the entrant's running games to the account that has `taken` a seat, on the proof that it gave then.
pub async fn give_seats(db: &mut Db, entrant: EntrantId, taken: &Seat) -> Result<()> {
    let account = taken.account_id.unwrap_or_default();
    let key = taken.accepted_key.clone().unwrap_or_default();
    for mut seat in store::seats::of_entrant(db, entrant).await? {
        let mut game = LockedGame::lock(db, seat.game_id).await?;
        let seats = store::seats::of_games(db, &[game.id]).await?;
        let has_it = seats
            .iter()
            .any(|own| own.account_id == Some(account) && own.side == seat.side && !own.is_replaced);
        // A seat that another account holds is opened only for its own player, back on a new device.
        let is_anothers = seat.account_id.is_some() && taken.twin_of.is_none();
        if has_it || is_anothers {
            continue;
        }
        if seat.account_id.is_some() {
            seat = open_twin(db, &mut game, &seat, &secret()?, account).await?;
        }
        check_one_view(db, &game, &seat, account).await?;
        if seat.replaces.is_some() && store::seats::key_has_other_part(db, &seat, &key).await? {
            return Err(both_sides());
        }
        seat.accepted_signed_in = taken.accepted_signed_in;
        seat.email_confirmed = taken.email_confirmed && seat.email == taken.email;
        store::seats::save_mail(db, &seat).await?;
        take(db, &mut game, &mut seat, account, key.clone()).await?;
        store::outbox::add_catch_up(db, (game.id, seat.number), game.last_standing(), game.now).await?;
        game.save(db).await?;
    }
    Ok(())
}

/// Makes the substitute the entrant, and returns the seats that he is to be put in.
pub async fn hand_over(db: &mut Db, id: EntrantId, substitute: &Replacement, by: Uuid) -> Result<Vec<Seat>> {
    check_is_no_opponent(db, id, by).await?;
    check_address_is_free(db, id, substitute.email.as_deref()).await?;
    let old = store::tournaments::entrant(db, id).await?;
    store::tournaments::add_former(db, id.tournament, &old).await?;
    if old.name != substitute.name {
        store::tournaments::name_byes(db, id, &old.name).await?;
    }
    store::seats::void_invitations(db, id).await?;
    let new =
        Entrant { name: substitute.name.clone(), email: substitute.email.clone(), account: None, ..old };
    store::tournaments::save_entrant(db, id.tournament, &new).await?;
    Ok(store::seats::of_entrant(db, id).await?)
}

async fn check_address_is_free(db: &mut Db, id: EntrantId, address: Option<&str>) -> Result<()> {
    let has_it = |other: &Entrant| {
        other.number != id.number && !other.withdrawn && is_same_address(other.email.as_deref(), address)
    };
    match store::tournaments::entrants(db, id.tournament).await?.into_iter().find(has_it) {
        Some(other) => Err(Error::Conflict(
            "entrant",
            format!("That is the address of {}, who is still in the tournament.", other.name),
        )),
        None => Ok(()),
    }
}

/// Corrects the spelling of an entrant's name. He is still the same person.
pub async fn rename(db: &mut Db, id: EntrantId, name: &str) -> Result<()> {
    let old = store::tournaments::entrant(db, id).await?;
    store::tournaments::add_former(db, id.tournament, &old).await?;
    store::seats::rename(db, id, &old.name, name).await?;
    Ok(store::tournaments::save_entrant(db, id.tournament, &Entrant { name: name.into(), ..old }).await?)
}

impl Service {
    /// One who has joined keeps his account, and is asked to confirm the address. Any other is invited afresh.
    pub(super) async fn correct_address(
        &self,
        db: &mut Db,
        id: EntrantId,
        address: &str,
        by: Uuid,
    ) -> Result<()> {
        check_address_is_free(db, id, Some(address)).await?;
        let old = store::tournaments::entrant(db, id).await?;
        store::tournaments::add_former(db, id.tournament, &old).await?;
        let entrant = Entrant { email: Some(address.into()), ..old };
        store::tournaments::save_entrant(db, id.tournament, &entrant).await?;
        if let Some(account) = entrant.account {
            return ask_to_confirm(db, account, address).await;
        }
        store::seats::void_invitations(db, id).await?;
        let mut is_invited = self.invite_if_waiting(db, id).await?.is_some();
        for seat in store::seats::of_entrant(db, id).await?.iter().filter(|seat| seat.account_id.is_none()) {
            let mut game = LockedGame::lock(db, seat.game_id).await?;
            // Plain replies have brought that side's reports to the old address, so this would hand them to another.
            if seat.email_confirmed {
                check_is_no_opponent(db, id, by).await?;
            }
            let seat = store::seats::change_address(db, seat, Some(address)).await?;
            // One invitation gives him all his games.
            if !is_invited {
                is_invited = true;
                let invitation = secret()?;
                store::seats::reissue(db, &seat, &sha256(&invitation)).await?;
                let book = self.present_book(db, &game).await?;
                notices::invite(db, &game, book.as_deref(), &seat, &invitation).await?;
            }
            game.enter(db, EntryKind::LinkIssued { seat: seat.number, twin: None, account: by }).await?;
            game.save(db).await?;
        }
        Ok(())
    }
}
