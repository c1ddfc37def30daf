//! Substitutes.

use uuid::Uuid;

use super::game_over;
use crate::input::sha256;
use crate::record::EntryKind;
use crate::service::access::Access;
use crate::service::games::requests::Substitute;
use crate::service::mail::notices;
use crate::service::{Body, Caller, Error, Invitation, Result, Service, secret};
use crate::store;
use crate::store::seats::Seat;

impl Service {
    pub async fn replace(
        &self,
        caller: &Caller,
        id: Uuid,
        number: i32,
        body: Body<Substitute>,
    ) -> Result<Invitation> {
        let mut change = self.begin_change(caller, id).await?;
        // One who plays could put himself in his opponent's seat under another name.
        if !change.access.directs {
            return Err(Error::Forbidden(
                "Only an umpire or organiser who does not play in the game replaces a player.".into(),
            ));
        }
        let Substitute { name, email, reason } = body.read()?;
        let seats = &change.access.seats;
        let old =
            seats.iter().find(|seat| seat.number == number && seat.twin_of.is_none() && !seat.is_replaced);
        let (old, side) = old
            .and_then(|old| Some((old, old.side.clone()?)))
            .ok_or(Error::NotFound("No player has that seat.".into()))?;
        let is_same_address = |seat: &Seat| {
            seat.email.as_ref().zip(email.as_ref()).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b))
        };
        if change.game.is_over() {
            return Err(game_over());
        } else if seats.iter().any(|seat| seat.side != old.side && is_same_address(seat)) {
            return Err(Error::Conflict(
                "both-sides",
                "That address has had another part in this game, and would see both sides.".into(),
            ));
        }
        let invitation = secret()?;
        let substitute = seats.len() as i32 + 1;
        let seat = Seat {
            game_id: id,
            number: substitute,
            side: Some(side.clone()),
            name: name.clone(),
            email,
            invitation_sha256: sha256(&invitation),
            replaces: Some(number),
            entrant: old.entrant,
            ..Seat::default()
        };
        if let Some((access, address)) = Access::for_mail(&mut change.db, id, Some(number), None).await? {
            let told = crate::mail::Part::Text(format!(
                "You have been replaced in this game by {name}.{}",
                super::history::quoted(reason.as_deref())
            ));
            notices::post(&mut change.db, None, &notices::about(&access.game, &address, None, vec![told]))
                .await?;
        }
        store::seats::close(&mut change.db, id, number).await?;
        let seat = store::seats::create(&mut change.db, &seat).await?;
        notices::invite(&mut change.db, &change.game, &seat, &invitation).await?;
        change
            .enter(EntryKind::SeatReplaced {
                account: caller.account,
                seat: number,
                substitute,
                name: name.clone(),
                side,
                reason,
            })
            .await?;
        if change.game.status.timing.holder == seat.side {
            change.game.moved_at = change.game.now;
        }
        change.commit().await?;
        Ok(Invitation { side: seat.side, name, link: self.invitation_link(&invitation), invitation })
    }
}
