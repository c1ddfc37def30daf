//! Confirming an address, signing in by it, and choosing what is sent to it.

use chrono::TimeDelta;
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::links::{LinkPurpose, add_link, lapsed};
use crate::input::sha256;
use crate::mail::{Letter, LetterPart};
use crate::moves::Seq;
use crate::service::access::Access;
use crate::service::accounts::requests::{Confirmation, MailedLink, Preferences, SeatMail};
use crate::service::mail::outgoing::post;
use crate::service::{AccountView, Body, Caller, Error, LINK_LIFETIME, Result, Said, Service, now};
use crate::store::seats::Seat;
use crate::store::{self, Db};

/// An address is sent no more unused links than this in an hour.
const LINKS_AN_HOUR: i64 = 10;

/// One seat's mail, for whoever has read some of it.
#[derive(Serialize, ToSchema)]
pub struct MailView {
    pub title: String,
    pub email: Option<String>,
    pub confirmed: bool,
    pub muted: Vec<String>,
    pub time_zone: Option<String>,
}

/// Whether the address has been sent as many links as it may be in an hour.
async fn is_flooded(db: &mut Db, address: &str) -> Result<bool> {
    // A link is stored with its expiry, and not with the time when it was made.
    let expiry_of_one_made_an_hour_ago = now() - TimeDelta::hours(1) + LINK_LIFETIME;
    Ok(store::accounts::links_mailed(db, address, expiry_of_one_made_an_hour_ago).await? >= LINKS_AN_HOUR)
}

async fn mail_links(db: &mut Db, to: &str, subject: &str, mut parts: Vec<LetterPart>) -> Result<()> {
    parts.push(LetterPart::Text(
        "A link works once, within three days. If you did not ask for this, do nothing.".into(),
    ));
    post(db, None, &Letter { to: to.into(), subject: subject.into(), parts, ..Letter::default() }).await
}

/// Confirms the seat's address, in the same entrant's other games too. Each seat is then sent the move that it missed.
pub async fn confirm_seat(db: &mut Db, seat: &mut Seat) -> Result<()> {
    if seat.email_confirmed || seat.email.is_none() {
        return Ok(());
    }
    seat.email_confirmed = true;
    let mut seats = match store::tournaments::entrant_of_seat(db, seat.game_id, seat.number).await? {
        Some(entrant) => store::seats::of_entrant(db, entrant).await?,
        None => Vec::new(),
    };
    seats.retain(|other| {
        other.game_id != seat.game_id
            && !other.email_confirmed
            && (&other.email, other.account_id) == (&seat.email, seat.account_id)
    });
    for other in seats.into_iter().chain([seat.clone()]) {
        let other = Seat { email_confirmed: true, ..other };
        store::seats::save_mail(db, &other).await?;
        let last =
            store::games::get(db, other.game_id).await?.map_or(Seq::START, |game| game.last_standing());
        store::outbox::add_catch_up(db, (other.game_id, other.number), last, now()).await?;
    }
    Ok(())
}

/// Asks the holder of an account to confirm a new address. The link does not sign in, because the address may be mistyped.
pub async fn ask_to_confirm(db: &mut Db, account: Uuid, address: &str) -> Result<()> {
    if is_flooded(db, address).await? {
        return Ok(());
    }
    let path = add_link(db, account, Some(address), LinkPurpose::ConfirmAddress).await?;
    let link = LetterPart::Link("Confirm it, in a browser where you are signed in".into(), path);
    mail_links(db, address, "Confirm your address", vec![link]).await
}

/// One letter, with a link for each account at the address. If there is none, a `name` makes one.
async fn mail_sign_in_links(db: &mut Db, address: &str, name: Option<&str>) -> Result<()> {
    let confirmed = store::accounts::confirmed_at(db, address).await?;
    let mut accounts: Vec<_> = confirmed.iter().map(|account| account.id).collect();
    if accounts.is_empty() {
        let Some(name) = name else { return Ok(()) };
        accounts.push(store::accounts::create(db, name, Some(address)).await?);
    }
    let mut links = Vec::new();
    for account in accounts {
        let label = match store::games::of_account(db, account).await?.first() {
            Some(game) => format!("Sign in to the account that has \"{}\"", game.title),
            None => "Sign in".into(),
        };
        links.push(LetterPart::Link(label, add_link(db, account, Some(address), LinkPurpose::SignIn).await?));
    }
    mail_links(db, address, "Your sign-in link", links).await
}

impl Service {
    pub async fn change_account(&self, caller: &Caller, body: Body<Preferences>) -> Result<AccountView> {
        let id = caller.acting()?;
        let mut db = self.pool.begin().await?;
        let Preferences { name, email: address, time_zone, notices } = body.parse()?;
        store::accounts::lock(&mut db, id).await?;
        let mut account = store::accounts::get(&mut db, id).await?.ok_or(Error::Unauthenticated)?;
        account.name = name.map_or(account.name, String::from);
        account.time_zone = time_zone.map(String::from).or(account.time_zone);
        if let Some(wanted) = notices {
            wanted.apply_to(&mut account.muted);
        }
        store::accounts::save_preferences(&mut db, &account).await?;
        if let Some(address) = address.as_deref() {
            let is_confirmed_already = account.email_confirmed && account.email.as_deref() == Some(address);
            if !is_confirmed_already {
                ask_to_confirm(&mut db, id, address).await?;
            }
        }
        db.commit().await?;
        self.account(caller).await
    }

    pub async fn confirm_address(&self, caller: &Caller, body: Body<Confirmation>) -> Result<Said> {
        let id = caller.acting()?;
        let mut db = self.pool.begin().await?;
        let Confirmation { link: secret } = body.parse()?;
        let link = store::accounts::use_link(&mut db, &sha256(&*secret), now()).await?;
        let address =
            link.filter(|link| link.account_id == id).and_then(|link| link.email).ok_or_else(lapsed)?;
        store::accounts::confirm_address(&mut db, id, &address).await?;
        db.commit().await?;
        Ok(Said { message: format!("Your mail now goes to {address}.") })
    }

    /// The answer is the same whether or not the address is known. A `name` signs up, where that is open.
    pub async fn mail_sign_in_link(&self, body: Body<MailedLink>) -> Result<Said> {
        let MailedLink { email, name } = body.parse()?;
        let address = String::from(email);
        if name.is_some() && !self.policy.open_sign_up {
            return Err(Error::Forbidden("This server is by invitation only.".into()));
        }
        let mut db = self.pool.begin().await?;
        if !is_flooded(&mut db, &address).await? {
            mail_sign_in_links(&mut db, &address, name.as_deref()).await?;
        }
        db.commit().await?;
        if !self.policy.sends_mail {
            return Ok(Said {
                message: "This server sends no mail, so no link was sent. Ask its operator for one.".into(),
            });
        }
        Ok(Said {
            message: format!(
                "If {address} is the confirmed address of an account, or has just signed up, a link is on its way there."
            ),
        })
    }

    /// With a `body`, it changes the seat's wishes and confirms its address.
    pub async fn seat_mail(
        &self,
        caller: &Caller,
        token: &str,
        body: Option<Body<SeatMail>>,
    ) -> Result<MailView> {
        let mut db = self.pool.begin().await?;
        let mut seat = store::seats::by_mail_token(&mut db, token).await?.ok_or_else(lapsed)?;
        if let Some(body) = body {
            let SeatMail { confirm: confirms, time_zone, notices } = body.parse()?;
            seat.time_zone = time_zone.map(String::from).or(seat.time_zone);
            if let Some(wanted) = notices {
                wanted.apply_to(&mut seat.muted);
            }
            store::seats::save_mail(&mut db, &seat).await?;
            // The organiser typed the address, and could have typed his own.
            if confirms && seat.account_id.is_some_and(|holder| holder != caller.account) {
                return Err(Error::Forbidden(
                    "Confirm it in a browser where you are signed in to this game.".into(),
                ));
            }
            if confirms {
                confirm_seat(&mut db, &mut seat).await?;
            }
        }
        let game = store::games::get(&mut db, seat.game_id).await?.ok_or_else(lapsed)?;
        db.commit().await?;
        Ok(MailView {
            title: game.title,
            email: seat.email,
            confirmed: seat.email_confirmed,
            muted: seat.muted,
            time_zone: seat.time_zone,
        })
    }

    /// Where the caller's mail about a game goes.
    pub async fn address_in(&self, caller: &Caller, id: Uuid) -> Result<Option<String>> {
        if !self.policy.sends_mail {
            return Ok(None);
        }
        let mut db = self.pool.acquire().await?;
        let seat = Access::open(&mut db, caller, id).await?.seat.map(|seat| seat.number);
        let reader = Access::for_mail(&mut db, id, seat, Some(caller.account)).await?;
        Ok(reader.map(|(_, address)| address))
    }
}
