//! Looking at an invitation, and taking its seat.

use std::collections::BTreeSet;

use chrono::TimeDelta;
use uuid::Uuid;

use super::game_over;
use super::invitations::{Accepted, Device, Invitee, invitation_used};
use super::people::is_main_seat;
use super::seating::{both_sides, check_one_view, shut_out_lost_devices, take};
use crate::input::sha256;
use crate::mail::LetterPart;
use crate::moves::Seq;
use crate::record::{EntryKind, GameTerms};
use crate::service::access::Access;
use crate::service::accounts::keys::{enrol_key, issue_token};
use crate::service::games::requests::AcceptInvitation;
use crate::service::locked_game::LockedGame;
use crate::service::mail::outgoing::{about, post};
use crate::service::tournaments::{inviting, seating};
use crate::service::{Body, Caller, Error, Result, Service, now};
use crate::store::accounts::Token;
use crate::store::games::Game;
use crate::store::seats::Seat;
use crate::store::tournaments::EntrantId;
use crate::store::{self, Db};

/// An invitation may be sent again with the same key for this long, in case the first answer was lost.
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

fn no_such_invitation() -> Error {
    Error::NotFound("There is no such invitation, or it has lapsed. Check that all of it was copied.".into())
}

/// The seat that an invitation opens.
async fn invited(db: &mut Db, invitation: &str) -> Result<Seat> {
    if let Some(seat) = inviting::seat_for(db, invitation).await? {
        return Ok(seat);
    }
    let seat =
        store::seats::invited_by(db, &sha256(invitation.trim())).await?.ok_or_else(no_such_invitation)?;
    if seat.expires_at.is_some_and(|time| time <= now()) {
        return Err(no_such_invitation());
    }
    if seat.account_id.is_some() || seat.twin_of.is_some() {
        return Ok(seat);
    }
    seat_in_a_running_game(db, seat).await
}

/// If an entrant's game has ended without him, his invitation opens one that is still running.
async fn seat_in_a_running_game(db: &mut Db, seat: Seat) -> Result<Seat> {
    let Some(entrant) = store::tournaments::entrant_of_seat(db, seat.game_id, seat.number).await? else {
        return Ok(seat);
    };
    let running = store::seats::of_entrant(db, entrant).await?;
    if running.iter().any(|other| other.game_id == seat.game_id) {
        return Ok(seat);
    }
    match running.into_iter().find(|other| other.name == seat.name && other.email == seat.email) {
        Some(other) => Ok(Seat { mail_token: seat.mail_token, ..other }),
        None => Ok(seat),
    }
}

impl Service {
    /// Looking uses nothing up, since mail scanners follow links too.
    pub async fn offer(&self, invitation: &str) -> Result<Offer> {
        let mut db = self.pool.acquire().await?;
        let seat = invited(&mut db, invitation).await?;
        let game = store::games::get(&mut db, seat.game_id).await?.ok_or_else(no_such_invitation)?;
        let seats = store::seats::of_games(&mut db, &[game.id]).await?;
        let organiser = store::accounts::get(&mut db, game.organiser_id).await?.unwrap_or_default();
        let organiser_plays = seats.iter().any(|seat| seat.account_id == Some(organiser.id));
        Ok(Offer {
            book: self.present_book(&mut db, &game).await?,
            people: seats.into_iter().filter(is_main_seat).map(|seat| (seat.name, seat.side)).collect(),
            umpire: (game.organiser_umpires && !organiser_plays).then_some(organiser.name),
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
        let invitee =
            Invitee { invitation, mail_token: mail.map(String::from), key: key.0, device: Device::Program };
        self.join(caller, invitee).await
    }

    pub async fn join(&self, caller: &Caller, invitee: Invitee) -> Result<Accepted> {
        if let Some(accepted) = self.join_tournament(caller, &invitee).await? {
            return Ok(accepted);
        }
        let signed_in = caller.acting_if_signed_in()?;
        let mut db = self.pool.begin().await?;
        let mut joining = Joining::lock(&mut db, &invitee, signed_in).await?;
        let was_open = joining.seat.account_id.is_none();
        if was_open {
            joining.prepare_open_seat(&mut db).await?;
        }
        let new_token = joining.let_in(&mut db).await?;

        let Joining { game, seat, entrant, .. } = joining;
        let id = game.save(&mut db).await?.id;
        if was_open {
            follow_up(&mut db, &seat, entrant).await?;
        }
        let mail_to = match Access::for_mail(&mut db, id, Some(seat.number), None).await? {
            // An invitation is too weak a proof to be told an account's own address.
            Some((_, address)) if self.policy.sends_mail && seat.email.as_ref() == Some(&address) => {
                Some(address)
            }
            _ => None,
        };
        db.commit().await?;
        let token = new_token.unwrap_or_else(|| caller.token.clone());
        Ok(Accepted { token, game: Some(id), tournament: None, side: seat.side, mail_to })
    }
}

/// An invitee and his seat, with every lock that seating him needs.
struct Joining<'a> {
    invitee: &'a Invitee,
    /// His account, if he came with one.
    signed_in: Option<Uuid>,
    seat: Seat,
    game: LockedGame,
    /// Whose seat it is, in a tournament.
    entrant: Option<EntrantId>,
    /// The running games of his account. Each records a new key.
    running_games: Vec<Uuid>,
}

impl<'a> Joining<'a> {
    /// Locks the tournament, the account and the games, in that order. While it waits for a lock the invitation may come
    /// to open another seat, so that is looked up afresh each time.
    async fn lock(db: &mut Db, invitee: &'a Invitee, signed_in: Option<Uuid>) -> Result<Self> {
        let seat = invited(db, &invitee.invitation).await?;
        let entrant = seating::lock_entrant_only(db, seat.game_id, seat.number).await?;

        let seat = invited(db, &invitee.invitation).await?;
        let mut games = seating::games_of(db, entrant).await?;
        games.push(seat.game_id);
        let account = signed_in.unwrap_or_default();
        store::accounts::lock(db, account).await?;
        let running_games = store::games::lock_running(db, account, &games).await?;

        let seat = invited(db, &invitee.invitation).await?;
        let game = LockedGame::lock(db, seat.game_id).await?;
        Ok(Self { invitee, signed_in, seat, game, entrant, running_games })
    }

    fn came_by_mailed_link(&self) -> bool {
        self.invitee.mail_token.as_ref() == Some(&self.seat.mail_token)
    }

    /// Whether the invited address is known to be his.
    fn has_proved_address(&self) -> bool {
        self.seat.email.is_some() && (self.seat.email_vouched || self.came_by_mailed_link())
    }

    /// For a seat that nobody holds: checks that he may have it, and settles whether its mail goes on.
    async fn prepare_open_seat(&mut self, db: &mut Db) -> Result<()> {
        if !self.came_by_mailed_link() {
            guard_seat_played_by_mail(db, &self.game, &self.seat).await?;
        }
        if self.seat.replaces.is_some()
            && store::seats::key_has_other_part(db, &self.seat, &self.invitee.key.fingerprint()).await?
        {
            return Err(both_sides());
        }
        // Whoever confirmed the address before need not be whoever now takes the seat. But a player by
        // plain replies depends on his mail. So unless he has another address it goes on, and he is told where to.
        let account = store::accounts::get(db, self.signed_in.unwrap_or_default()).await?;
        let has_another_address = self.seat.is_held_from_elsewhere(account.as_ref());
        let mail_goes_on = self.seat.email_confirmed && self.game.terms.plain_replies && !has_another_address;
        self.seat.email_confirmed = self.has_proved_address() || mail_goes_on;
        Ok(store::seats::save_mail(db, &self.seat).await?)
    }

    /// Returns his token, or `None` if the one that he came with will do.
    async fn let_in(&mut self, db: &mut Db) -> Result<Option<String>> {
        if let Some(holder) = self.seat.account_id {
            return self.let_in_again(db, holder).await;
        }
        if self.is_too_late() {
            return Err(game_over());
        }
        let key = &self.invitee.key;
        if let Some(account) = self.signed_in {
            check_one_view(db, &self.game, &self.seat, account).await?;
            enrol_key(db, account, key, &self.running_games).await?;
            self.seat.accepted_signed_in = true;
            take(db, &mut self.game, &mut self.seat, account, key.fingerprint()).await?;
            return Ok(None);
        }
        let account = store::accounts::create(db, &self.seat.name, self.seat.email.as_deref()).await?;
        // An account's address can sign in to it, so it needs a stronger proof than a seat's.
        if let Some(address) = &self.seat.email
            && self.has_proved_address()
        {
            store::accounts::confirm_address(db, account, address).await?;
        }
        enrol_key(db, account, key, &[]).await?;
        take(db, &mut self.game, &mut self.seat, account, key.fingerprint()).await?;
        Ok(Some(issue_token(db, self.invitee.rights_in(account)).await?))
    }

    /// A finished game can be joined only by someone who may have played in it.
    fn is_too_late(&self) -> bool {
        let has_been_held = self.game.status.seat_of.values().any(|number| *number == self.seat.number);
        let may_have_played = self.game.terms.plain_replies || self.seat.twin_of.is_some() || has_been_held;
        self.game.is_over() && !may_have_played
    }

    /// For a seat that has a `holder` already.
    async fn let_in_again(&mut self, db: &mut Db, holder: Uuid) -> Result<Option<String>> {
        let key = &self.invitee.key;
        if self.signed_in == Some(holder) {
            if self.seat.accepted_key == Some(key.fingerprint()) {
                return Ok(None);
            }
            if self.entrant.is_some() {
                // Another of his invitations has given him this seat.
                enrol_key(db, holder, key, &self.running_games).await?;
                return Ok(None);
            }
        }
        self.note_retry(db, holder).await?;
        // An invitation and a public key are a weak proof, so of an account that is in use they open only this game.
        let is_account_in_use =
            self.seat.accepted_signed_in || store::accounts::has_used_a_token(db, holder).await?;
        let only_game = is_account_in_use.then_some(self.game.id);
        Ok(Some(issue_token(db, Token { only_game, ..self.invitee.rights_in(holder) }).await?))
    }

    /// Refuses a used invitation, unless it comes again soon with the key that took the seat.
    async fn note_retry(&mut self, db: &mut Db, holder: Uuid) -> Result<()> {
        let fingerprint = self.invitee.key.fingerprint();
        let keys = store::accounts::keys(db, holder).await?;
        let is_key_in_use = keys.iter().any(|own| own.fingerprint == fingerprint && own.retired_at.is_none());
        let is_recent = self.seat.accepted_at.is_some_and(|time| now() - time <= RETRY_WINDOW);
        if self.seat.accepted_key != Some(fingerprint) || !is_key_in_use || !is_recent {
            return Err(invitation_used());
        }
        self.seat.retries += 1;
        store::seats::save_acceptance(db, &self.seat).await?;
        self.game.enter(db, EntryKind::InvitationRetried { seat: self.seat.number }).await?;
        Ok(())
    }
}

/// Once a seat is `taken`, an entrant gets his other games, and a player on a new device loses his old ones.
async fn follow_up(db: &mut Db, taken: &Seat, entrant: Option<EntrantId>) -> Result<()> {
    if let Some(entrant) = entrant {
        seating::follow_invitation(db, entrant, taken).await?;
    }
    if taken.twin_of.is_some() {
        let account = taken.account_id.unwrap_or_default();
        let lost_keys = store::seats::lost_keys(db, account).await?;
        let games: BTreeSet<_> = lost_keys.into_iter().flat_map(|key| key.games).collect();
        for game in games {
            shut_out_lost_devices(db, game, account).await?;
        }
    }
    Ok(())
}

/// For an invitation that did not come by the mailed link. The organiser has a copy of each, and may be the opponent
/// of a player by mail, who never uses his own. So the seat is refused once it has played, and until then he is warned.
async fn guard_seat_played_by_mail(db: &mut Db, game: &Game, seat: &Seat) -> Result<()> {
    let Some(address) = &seat.email else { return Ok(()) };
    if !seat.email_confirmed || !game.terms.plain_replies {
        return Ok(());
    }
    let turns = store::record::turns(db, game.id, Seq::FIRST..=game.seq).await?;
    if turns.iter().any(|turn| turn.seat == seat.number) {
        let reason = "This seat is being played by mail, so only the link in its mailed invitation joins it.";
        return Err(Error::Conflict("played-by-mail", reason.into()));
    }
    let news = "Your seat in this game has been joined with the organiser's copy of your invitation. If that was not you, \
        somebody else can now see your units: tell whoever runs this server.";
    post(db, None, &about(game, address, None, vec![LetterPart::Text(news.into())])).await
}
