//! Seats that are opened once a game has begun: for a substitute, and for a player who has lost his device.

use uuid::Uuid;

use super::game_over;
use super::history::quoted;
use super::people::is_main_seat;
use super::seating::{Replacement, open_in_place_of, open_twin};
use crate::input::sha256;
use crate::mail::LetterPart;
use crate::record::{EntryKind, GameTerms, SeatNumber};
use crate::ruling::Reader;
use crate::service::access::Access;
use crate::service::games::requests::Substitute;
use crate::service::locked_game::LockedGame;
use crate::service::mail::notices;
use crate::service::mail::outgoing::{about, post};
use crate::service::tournaments::seating;
use crate::service::{Body, Caller, Error, Invitation, Link, Result, Service, secret};
use crate::store::seats::Seat;
use crate::store::{self, Db};

impl Service {
    /// In a tournament the substitute takes over the entrant, with every running game.
    pub async fn replace(
        &self,
        caller: &Caller,
        id: Uuid,
        number: SeatNumber,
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
        let is_wanted = |seat: &Seat| seat.number == number && seat.side.is_some() && is_main_seat(seat);
        let Some(old) = access.seats.into_iter().find(is_wanted) else {
            return Err(Error::NotFound("No player has that seat.".into()));
        };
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

    /// Anyone can make himself an umpire by starting a game, so his link opens a seat and never an account.
    pub async fn link_seat(&self, caller: &Caller, id: Uuid, number: SeatNumber) -> Result<Link> {
        let account = caller.acting()?;
        let mut db = self.pool.begin().await?;
        let entrant = seating::lock_entrant_of(&mut db, id, number).await?;
        let mut game = LockedGame::lock(&mut db, id).await?;
        let access = if caller.operates { None } else { Some(Access::open(&mut db, caller, id).await?) };
        let seats = store::seats::of_games(&mut db, &[id]).await?;
        let Some(seat) = seats.iter().find(|seat| seat.number == number && is_main_seat(seat)) else {
            return Err(Error::NotFound("The game has no such seat.".into()));
        };
        let plays = seats.iter().any(|own| own.account_id == Some(account) && own.side.is_some());
        let has_the_right = match &access {
            // The operator.
            None => true,
            Some(access) => access.reader == Reader::Umpire || (access.directs && seat.account_id.is_none()),
        };
        if plays || !has_the_right {
            let has_umpire = access.is_some_and(|access| access.has_umpire());
            let who = if has_umpire { "the umpire or the operator" } else { "the operator" };
            return Err(Error::Forbidden(format!(
                "Only {who} makes a link for a seat, and never one who plays in the game."
            )));
        }
        if let Some(entrant) = entrant {
            seating::check_is_no_opponent(&mut db, entrant, account).await?;
        }
        let invitation = secret()?;
        let mut expires_at = None;
        if seat.account_id.is_some() {
            expires_at = open_twin(&mut db, &mut game, seat, &invitation, account).await?.expires_at;
        } else {
            if let Some(entrant) = entrant {
                store::seats::void_invitations(&mut db, entrant).await?;
            }
            store::seats::reissue(&mut db, seat, &sha256(&invitation)).await?;
            let book = self.present_book(&mut db, &game).await?;
            notices::invite(&mut db, &game, book.as_deref(), seat, &invitation).await?;
            game.enter(&mut db, EntryKind::LinkIssued { seat: number, twin: None, account }).await?;
        }
        game.save(&mut db).await?;
        db.commit().await?;
        Ok(Link { link: self.invitation_link(&invitation), expires_at })
    }

    /// Puts the substitute in place of each of one player's `seats`. The invitation is to the first.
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
    let mut parts = vec![LetterPart::Text(news)];
    if access.game.terms.may_have_password() {
        parts.push(LetterPart::Text(GameTerms::PASSWORD_REMINDER.into()));
    }
    post(db, None, &about(&access.game, &address, None, parts)).await
}
