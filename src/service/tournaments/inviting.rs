//! The invitation of an entrant who has no game yet, as after a bye in the first round.
//!
//! Once he has a game, the same link opens his seat in it.

use uuid::Uuid;

use crate::input::sha256;
use crate::mail::{Letter, LetterPart};
use crate::service::accounts::keys::{enrol_key, issue_token};
use crate::service::games::invitations::{Invitee, invitation_used};
use crate::service::mail::outgoing::post;
use crate::service::{Accepted, Caller, Error, Invitation, Result, Service, secret};
use crate::store::seats::Seat;
use crate::store::tournaments::{Entrant, EntrantId};
use crate::store::{self, Db};

/// What such an invitation is to, for whoever holds it.
pub struct TournamentOffer {
    pub tournament: Uuid,
    pub title: String,
    pub entrant: Entrant,
}

/// The seat that an entrant's own invitation opens, if he now has a game.
pub async fn seat_for(db: &mut Db, invitation: &str) -> Result<Option<Seat>> {
    let Some(invited) = store::tournaments::invited_by(db, &sha256(invitation.trim())).await? else {
        return Ok(None);
    };
    let first = store::seats::of_entrant(db, invited.entrant).await?.into_iter().next();
    Ok(first.map(|seat| Seat { mail_token: invited.mail_token, ..seat }))
}

/// Whose invitation it is, and its mail token, if he still has no game.
async fn waiting(db: &mut Db, invitation: &str) -> Result<Option<store::tournaments::Invited>> {
    let Some(invited) = store::tournaments::invited_by(db, &sha256(invitation.trim())).await? else {
        return Ok(None);
    };
    let has_a_game = !store::seats::of_entrant(db, invited.entrant).await?.is_empty();
    Ok(if has_a_game { None } else { Some(invited) })
}

impl Service {
    /// Invites an entrant who has no game. `None` if he has joined, has withdrawn or has a game, or if no round has been made.
    pub(super) async fn invite_if_waiting(&self, db: &mut Db, id: EntrantId) -> Result<Option<Invitation>> {
        let entrant = store::tournaments::entrant(db, id).await?;
        let tournament = store::tournaments::get(db, id.tournament).await?;
        let Some(tournament) = tournament.filter(|tournament| tournament.rounds > 0) else { return Ok(None) };
        if entrant.account.is_some()
            || entrant.withdrawn
            || !store::seats::of_entrant(db, id).await?.is_empty()
        {
            return Ok(None);
        }
        let (invitation, mail_token) = (secret()?, secret()?);
        store::tournaments::invite(db, id, &sha256(&invitation), &mail_token).await?;
        if let Some(to) = entrant.email {
            let parts = vec![
                LetterPart::Lead(format!("{}, you are entered in \"{}\".", entrant.name, tournament.title)),
                LetterPart::Text(format!(
                    "You have no game to play in round {}. Join now, and each of your games comes to you as its round is made.",
                    tournament.rounds
                )),
                LetterPart::Link(
                    "Join the tournament".into(),
                    format!("/join/{invitation}?mail={mail_token}"),
                ),
            ];
            post(db, None, &Letter { to, subject: tournament.title, parts, ..Letter::default() }).await?;
        }
        Ok(Some(Invitation {
            side: None,
            name: entrant.name,
            link: self.invitation_link(&invitation),
            invitation,
        }))
    }

    /// `None` unless the invitation is that of an entrant with no game.
    pub async fn tournament_offer(&self, invitation: &str) -> Result<Option<TournamentOffer>> {
        let mut db = self.pool.acquire().await?;
        let Some(invited) = waiting(&mut db, invitation).await? else { return Ok(None) };
        let id = invited.entrant;
        let title = store::tournaments::get(&mut db, id.tournament).await?.map(|tournament| tournament.title);
        let entrant = store::tournaments::entrant(&mut db, id).await?;
        Ok(title.map(|title| TournamentOffer { tournament: id.tournament, title, entrant }))
    }

    /// `None` unless the invitation is that of an entrant with no game.
    pub(in crate::service) async fn join_tournament(
        &self,
        caller: &Caller,
        invitee: &Invitee,
    ) -> Result<Option<Accepted>> {
        let Invitee { invitation, mail_token, key, .. } = invitee;
        let mut db = self.pool.begin().await?;
        let Some(found) = waiting(&mut db, invitation).await? else { return Ok(None) };
        store::tournaments::lock(&mut db, found.entrant.tournament).await?;
        // A round may have been made meanwhile.
        let Some(invited) = waiting(&mut db, invitation).await? else { return Ok(None) };
        let tournament = invited.entrant.tournament;
        let entrant = store::tournaments::entrant(&mut db, invited.entrant).await?;
        let signed_in = caller.acting_if_signed_in()?;
        if entrant.account.is_some() && entrant.account != signed_in {
            return Err(invitation_used());
        }
        let (account, token) = match signed_in {
            Some(account) => {
                let entrants = store::tournaments::entrants(&mut db, tournament).await?;
                let is_his_too =
                    |other: &Entrant| other.account == Some(account) && other.number != entrant.number;
                if entrants.iter().any(is_his_too) {
                    let reason = "This account is already another entrant in the tournament.";
                    return Err(Error::Conflict("both-sides", reason.into()));
                }
                (account, caller.token.clone())
            }
            None => {
                let account =
                    store::accounts::create(&mut db, &entrant.name, entrant.email.as_deref()).await?;
                if let Some(address) = &entrant.email
                    && mail_token.as_ref() == Some(&invited.mail_token)
                {
                    store::accounts::confirm_address(&mut db, account, address).await?;
                }
                (account, issue_token(&mut db, invitee.rights_in(account)).await?)
            }
        };
        store::accounts::lock(&mut db, account).await?;
        let running = store::games::lock_running(&mut db, account, &[]).await?;
        enrol_key(&mut db, account, key, &running).await?;
        store::tournaments::save_entrant(&mut db, tournament, &Entrant { account: Some(account), ..entrant })
            .await?;
        db.commit().await?;
        Ok(Some(Accepted { token, game: None, tournament: Some(tournament), side: None, mail_to: None }))
    }
}
