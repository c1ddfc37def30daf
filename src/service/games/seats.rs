//! Seats that are opened once a game has begun: for a substitute, and for a player who has lost his device.

use uuid::Uuid;

use super::game_over;
use super::history::quoted;
use super::invitations::take;
use crate::input::{is_same_address, is_same_name, sha256};
use crate::mail::Part;
use crate::record::{EntryKind, GameTerms};
use crate::service::access::Access;
use crate::service::accounts::links::LIFETIME;
use crate::service::games::requests::Substitute;
use crate::service::locked_game::LockedGame;
use crate::service::mail::notices;
use crate::service::tournaments::seating;
use crate::service::{Body, Caller, Error, Invitation, Result, Service, secret};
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

impl Service {
    /// In a tournament the substitute takes over the entrant, with every running game.
    pub async fn replace(
        &self,
        caller: &Caller,
        id: Uuid,
        number: i32,
        body: Body<Substitute>,
    ) -> Result<Invitation> {
        let account = caller.acting()?;
        let mut db = self.pool.begin().await?;
        let entrant = seating::lock_entrant_of(&mut db, id, number).await?;
        let game = LockedGame::lock(&mut db, id).await?;
        let access = Access::open(&mut db, caller, id).await?;
        // One who plays could put himself in his opponent's seat under another name.
        if !access.directs {
            let who = if access.has_umpire() { "an umpire or organiser" } else { "an organiser" };
            return Err(Error::Forbidden(format!(
                "Only {who} who does not play in the game replaces a player."
            )));
        }
        let substitute = Replacement::from(body.parse()?);
        let is_wanted = |seat: &Seat| {
            seat.number == number && seat.side.is_some() && seat.twin_of.is_none() && !seat.is_replaced
        };
        let old = access
            .seats
            .into_iter()
            .find(is_wanted)
            .ok_or(Error::NotFound("No player has that seat.".into()))?;
        if game.is_over() {
            return Err(game_over());
        }
        let mut seats = vec![old];
        if let Some(entrant) = entrant {
            let others = seating::hand_over(&mut db, entrant, &substitute, account).await?;
            seats.extend(others.into_iter().filter(|seat| seat.game_id != id));
        }
        let invitation = self.seat_substitute(&mut db, &seats, &substitute, account).await?;
        db.commit().await?;
        Ok(invitation.expect("there is a seat"))
    }

    /// Puts him in place of each of one player's `seats`. The invitation is to the first.
    pub(in crate::service) async fn seat_substitute(
        &self,
        db: &mut Db,
        seats: &[Seat],
        substitute: &Replacement,
        by: Uuid,
    ) -> Result<Option<Invitation>> {
        let mut first = None;
        for old in seats {
            let mut game = LockedGame::lock(db, old.game_id).await?;
            tell_replaced(db, old, substitute).await?;
            let invitation = secret()?;
            let seat = open_in_place_of(db, &mut game, old, substitute, &invitation, by).await?;
            if first.is_none() {
                let book = self.present_book(db, &game).await?;
                notices::invite(db, &game, book.as_deref(), &seat, &invitation).await?;
                let link = self.invitation_link(&invitation);
                first = Some(Invitation { side: seat.side, name: seat.name, link, invitation });
            }
            game.save(db).await?;
        }
        Ok(first)
    }
}

async fn tell_replaced(db: &mut Db, old: &Seat, substitute: &Replacement) -> Result<()> {
    let Some((access, address)) = Access::for_mail(db, old.game_id, Some(old.number), None).await? else {
        return Ok(());
    };
    let news = format!(
        "You have been replaced in this game by {}.{}",
        substitute.name,
        quoted(substitute.reason.as_deref())
    );
    let mut parts = vec![Part::Text(news)];
    parts.extend(
        access.game.terms.may_have_password().then(|| Part::Text(GameTerms::PASSWORD_REMINDER.into())),
    );
    notices::post(db, None, &notices::about(&access.game, &address, None, parts)).await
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
        number: seats.len() as i32 + 1,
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
    if game.status.timing.holder == seat.side && had_seat.is_none() {
        game.moved_at = game.now;
    }
    Ok(seat)
}

/// Opens a second seat for the player of `original`.
pub async fn open_twin(
    db: &mut Db,
    game: &mut LockedGame,
    original: &Seat,
    invitation: &str,
    by: Uuid,
) -> Result<Seat> {
    let twin = Seat {
        game_id: game.id,
        number: store::seats::of_games(db, &[game.id]).await?.len() as i32 + 1,
        side: original.side.clone(),
        name: original.name.clone(),
        invitation_sha256: sha256(invitation),
        twin_of: Some(original.number),
        expires_at: Some(game.now + LIFETIME),
        ..Seat::default()
    };
    game.enter(db, EntryKind::LinkIssued { seat: original.number, twin: Some(twin.number), account: by })
        .await?;
    Ok(store::seats::create(db, &twin).await?)
}

/// Leaves the account that holds a twin as the only one with the player's place. The caller holds its lock.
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
