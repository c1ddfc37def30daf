//! Looking at an invitation, and taking its seat.

use std::collections::BTreeSet;

use chrono::TimeDelta;
use uuid::Uuid;

use super::game_over;
use super::invitations::{Accepted, Device, Invitee};
use super::seating::{both_sides, check_one_view, shut_out_lost_devices, take};
use crate::input::sha256;
use crate::mail::Part;
use crate::record::{EntryKind, GameTerms, Key};
use crate::service::accounts::keys::{enrol_key, issue_token};
use crate::service::games::requests::AcceptInvitation;
use crate::service::locked_game::LockedGame;
use crate::service::mail::outgoing::{about, post};
use crate::service::tournaments::{inviting, seating};
use crate::service::{Body, Caller, Error, Result, Service, now};
use crate::store::accounts::Token;
use crate::store::games::Game;
use crate::store::seats::Seat;
use crate::store::{self, Db};

/// A retry is for a lost reply. After this, a kept invitation and a public key open nothing.
const RETRY_WINDOW: TimeDelta = TimeDelta::hours(24);

/// What an invitation is to, for whoever holds it.
pub struct Offer {
    pub game: Uuid,
    pub title: String,
    pub name: String,
    pub side: Option<String>,
    /// Each seat's name and side.
    pub people: Vec<(String, Option<String>)>,
    /// The organiser's name, if he is the umpire.
    pub umpire: Option<String>,
    pub book: Option<std::sync::Arc<crate::rulebook::Rulebook>>,
    pub email: Option<String>,
    pub fog: bool,
    pub terms: GameTerms,
    pub is_new_device: bool,
    pub is_substitute: bool,
    pub is_in_tournament: bool,
    pub taken_by: Option<Uuid>,
}

fn unknown() -> Error {
    Error::NotFound("There is no such invitation, or it has lapsed. Check that all of it was copied.".into())
}

/// If an entrant's game has ended without him, his invitation opens one that is still running.
async fn invited(db: &mut Db, invitation: &str) -> Result<Seat> {
    if let Some(seat) = inviting::seat_for(db, invitation).await? {
        return Ok(seat);
    }
    let seat = store::seats::invited_by(db, &sha256(invitation.trim())).await?;
    let seat = seat.filter(|seat| seat.expires_at.is_none_or(|time| time > now())).ok_or_else(unknown)?;
    let entrant = store::tournaments::entrant_of_seat(db, seat.game_id, seat.number).await?;
    let Some(entrant) = entrant.filter(|_| seat.account_id.is_none() && seat.twin_of.is_none()) else {
        return Ok(seat);
    };
    let running = store::seats::of_entrant(db, entrant).await?;
    if running.iter().any(|other| other.game_id == seat.game_id) {
        return Ok(seat);
    }
    let his = running.into_iter().find(|other| (&other.name, &other.email) == (&seat.name, &seat.email));
    Ok(his.map_or(seat.clone(), |other| Seat { mail_token: seat.mail_token, ..other }))
}

impl Service {
    /// Looking uses nothing up, since mail scanners follow links too.
    pub async fn offer(&self, invitation: &str) -> Result<Offer> {
        let mut db = self.pool.acquire().await?;
        let seat = invited(&mut db, invitation).await?;
        let game = store::games::get(&mut db, seat.game_id).await?.ok_or_else(unknown)?;
        let seats = store::seats::of_games(&mut db, &[game.id]).await?;
        let organiser = store::accounts::get(&mut db, game.organiser_id).await?.unwrap_or_default();
        let plays = seats.iter().any(|seat| seat.account_id == Some(organiser.id));
        Ok(Offer {
            book: self.present_book(&mut db, &game).await?,
            people: seats
                .into_iter()
                .filter(|seat| seat.twin_of.is_none() && !seat.is_replaced)
                .map(|seat| (seat.name, seat.side))
                .collect(),
            umpire: (game.organiser_umpires && !plays).then_some(organiser.name),
            game: game.id,
            title: game.title,
            name: seat.name,
            side: seat.side,
            fog: game.fog,
            email: seat.email,
            terms: game.terms,
            is_new_device: seat.twin_of.is_some(),
            is_substitute: seat.replaces.is_some(),
            is_in_tournament: game.tournament_id.is_some(),
            taken_by: seat.account_id,
        })
    }

    pub async fn accept_invitation(&self, caller: &Caller, body: Body<AcceptInvitation>) -> Result<Accepted> {
        let AcceptInvitation { invitation, mail, key } = body.parse()?;
        let request =
            Invitee { invitation, mail_token: mail.map(String::from), key: key.0, device: Device::Program };
        self.join(caller, request).await
    }

    pub async fn join(&self, caller: &Caller, request: Invitee) -> Result<Accepted> {
        if let Some(accepted) = self.join_tournament(caller, &request).await? {
            return Ok(accepted);
        }
        let Invitee { invitation, mail_token: mail, key, device } = &request;
        let signed_in = caller.signed_in().ok().map(|_| caller.acting()).transpose()?;
        let mut db = self.pool.begin().await?;
        let found = invited(&mut db, invitation).await?;
        let entrant = seating::lock_entrant_only(&mut db, found.game_id, found.number).await?;
        let id = invited(&mut db, invitation).await?.game_id;
        let mut games = seating::games_of(&mut db, entrant).await?;
        games.push(id);
        let account = signed_in.unwrap_or_default();
        store::accounts::lock(&mut db, account).await?;
        let running = store::games::lock_running(&mut db, account, &games).await?;
        let mut seat = invited(&mut db, invitation).await?;
        let mut game = LockedGame::lock(&mut db, seat.game_id).await?;
        let id = game.id;
        let was_open = seat.account_id.is_none();
        let is_own_address =
            seat.email.is_some() && (seat.email_vouched || mail.as_ref() == Some(&seat.mail_token));
        if seat.account_id.is_none() {
            if mail.as_ref() != Some(&seat.mail_token) {
                guard_seat_played_by_mail(&mut db, &game, &seat).await?;
            }
            if seat.replaces.is_some()
                && store::seats::key_has_other_part(&mut db, &seat, &key.fingerprint()).await?
            {
                return Err(both_sides());
            }
            // Whoever confirmed the address before need not be whoever now takes the seat. But a player by
            // plain replies depends on his mail. So unless he has another address it goes on, and he is told where to.
            let account = store::accounts::get(&mut db, signed_in.unwrap_or_default()).await?;
            let has_another = seat.is_held_from_elsewhere(account.as_ref());
            seat.email_confirmed =
                is_own_address || seat.email_confirmed && game.terms.plain_replies && !has_another;
            store::seats::save_mail(&mut db, &seat).await?;
        }
        let rights = |account_id, only_game| Token {
            account_id,
            only_game,
            key_fingerprint: (*device == Device::Browser).then(|| key.fingerprint()),
            ..Token::default()
        };
        let token = match (seat.account_id, signed_in) {
            (Some(holder), Some(account))
                if holder == account && seat.accepted_key == Some(key.fingerprint()) =>
            {
                caller.token.clone()
            }
            // Another of his invitations has given him this seat.
            (Some(holder), Some(account)) if holder == account && entrant.is_some() => {
                enrol_key(&mut db, account, key, &running).await?;
                caller.token.clone()
            }
            (Some(holder), _) => {
                let is_established = retry(&mut db, &mut game, &mut seat, holder, key).await?;
                issue_token(&mut db, rights(holder, is_established.then_some(id))).await?
            }
            (None, _)
                if game.is_over()
                    && !game.terms.plain_replies
                    && seat.twin_of.is_none()
                    && game.status.seat_of.values().all(|number| *number != seat.number) =>
            {
                return Err(game_over());
            }
            (None, Some(account)) => {
                check_one_view(&mut db, &game, &seat, account).await?;
                enrol_key(&mut db, account, key, &running).await?;
                seat.accepted_signed_in = true;
                take(&mut db, &mut game, &mut seat, account, key.fingerprint()).await?;
                caller.token.clone()
            }
            (None, None) => {
                let account = store::accounts::create(&mut db, &seat.name, seat.email.as_deref()).await?;
                // An account's address can sign in to it, so it needs the stronger proof.
                if let Some(address) = seat.email.as_ref().filter(|_| is_own_address) {
                    store::accounts::confirm_address(&mut db, account, address).await?;
                }
                enrol_key(&mut db, account, key, &[]).await?;
                take(&mut db, &mut game, &mut seat, account, key.fingerprint()).await?;
                issue_token(&mut db, rights(account, None)).await?
            }
        };
        game.save(&mut db).await?;
        if let Some(entrant) = entrant.filter(|_| was_open) {
            seating::follow_invitation(&mut db, entrant, &seat).await?;
        }
        if was_open && seat.twin_of.is_some() {
            let account = seat.account_id.unwrap_or_default();
            let lost = store::seats::lost_keys(&mut db, account).await?;
            for game in lost.into_iter().flat_map(|key| key.games).collect::<BTreeSet<_>>() {
                shut_out_lost_devices(&mut db, game, account).await?;
            }
        }
        let reached = crate::service::access::Access::for_mail(&mut db, id, Some(seat.number), None).await?;
        db.commit().await?;
        // An invitation is too weak a proof to be told an account's own address.
        let mail_to =
            reached.map(|(_, address)| address).filter(|address| seat.email.as_ref() == Some(address));
        Ok(Accepted {
            token,
            game: Some(id),
            tournament: None,
            side: seat.side,
            mail_to: mail_to.filter(|_| self.policy.sends_mail),
        })
    }
}

/// The organiser has a copy of each invitation, and may be this player's opponent. A player by mail never uses his own.
async fn guard_seat_played_by_mail(db: &mut Db, game: &Game, seat: &Seat) -> Result<()> {
    let Some(address) = seat.email.as_ref().filter(|_| seat.email_confirmed && game.terms.plain_replies)
    else {
        return Ok(());
    };
    let turns = store::record::turns(db, game.id, 1..=game.seq).await?;
    if turns.iter().any(|turn| turn.seat == seat.number) {
        let reason = "This seat is being played by mail, so only the link in its mailed invitation joins it.";
        return Err(Error::Conflict("played-by-mail", reason.into()));
    }
    let news = "Your seat in this game has been joined with the organiser's copy of your invitation. If that was not you, \
        somebody else can now see your units: tell whoever runs this server.";
    post(db, None, &about(game, address, None, vec![Part::Text(news.into())])).await
}

/// An invitation and a public key are a weak proof, so they never open an account that is in use.
/// Returns whether this one is.
async fn retry(db: &mut Db, game: &mut LockedGame, seat: &mut Seat, holder: Uuid, key: &Key) -> Result<bool> {
    let keys = store::accounts::keys(db, holder).await?;
    let in_use = keys.iter().any(|own| own.fingerprint == key.fingerprint() && own.retired_at.is_none());
    let recent = seat.accepted_at.is_some_and(|time| now() - time <= RETRY_WINDOW);
    if seat.accepted_key != Some(key.fingerprint()) || !in_use || !recent {
        return Err(Error::Conflict("invitation-used", "This invitation has already been used.".into()));
    }
    seat.retries += 1;
    store::seats::save_acceptance(db, seat).await?;
    game.enter(db, EntryKind::InvitationRetried { seat: seat.number }).await?;
    Ok(seat.accepted_signed_in || store::accounts::has_used_a_token(db, holder).await?)
}
