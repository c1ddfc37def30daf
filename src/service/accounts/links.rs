//! One-use links that sign a new device in.

use chrono::{DateTime, TimeDelta, Utc};
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::keys::{enrol_key, issue_token};
use crate::input::{printable, sha256};
use crate::record::Key;
use crate::service::accounts::requests::AcceptLink;
use crate::service::{AccountView, Body, Caller, Error, LINK_LIFETIME, Result, Service, now, secret};
use crate::store::accounts::Token;
use crate::store::{self, Db};

/// Longer than any game.
const SPARE_LIFETIME: TimeDelta = TimeDelta::days(5 * 365);

#[derive(Serialize, ToSchema)]
pub struct Link {
    /// A secret, shown only this once.
    pub link: String,
    pub expires_at: Option<DateTime<Utc>>,
}

#[derive(Serialize, ToSchema)]
pub struct SignedIn {
    pub token: String,
}

pub fn lapsed() -> Error {
    Error::NotFound("This link has been used, or has lapsed. Ask for another.".into())
}

/// Makes a link, and returns its path.
pub async fn add_link(db: &mut Db, account_id: Uuid, email: Option<&str>, signs_in: bool) -> Result<String> {
    let secret = secret()?;
    let expires_at = now() + LINK_LIFETIME;
    store::accounts::add_link(
        db,
        &sha256(&secret),
        &store::accounts::Link {
            account_id,
            expires_at,
            email: email.map(String::from),
            signs_in,
            is_given: false,
        },
    )
    .await?;
    Ok(format!("/{}/{secret}", if signs_in { "sign-in" } else { "confirm" }))
}

impl Service {
    /// For the caller's own account, or for any if he is the operator.
    pub async fn link_account(&self, caller: &Caller, account: Option<Uuid>) -> Result<Link> {
        let own = caller.acting()?;
        let mut db = self.pool.acquire().await?;
        let account = account.unwrap_or(own);
        if account != own && (!caller.operates || store::seats::share_a_game(&mut db, own, account).await?) {
            return Err(Error::Forbidden("Only the operator makes a link for another's account, and never for someone that he plays with.".into()));
        }
        store::accounts::get(&mut db, account)
            .await?
            .ok_or(Error::NotFound("There is no such account.".into()))?;
        let path = add_link(&mut db, account, None, true).await?;
        Ok(Link { link: self.link(&path), expires_at: Some(now() + LINK_LIFETIME) })
    }

    /// A way back for a player with no address, to keep somewhere other than his one device.
    pub async fn spare_link(&self, caller: &Caller) -> Result<Link> {
        let secret = secret()?;
        let expires_at = now() + SPARE_LIFETIME;
        let link = store::accounts::Link {
            account_id: caller.acting()?,
            expires_at,
            email: None,
            signs_in: true,
            is_given: false,
        };
        store::accounts::add_link(&mut *self.pool.acquire().await?, &sha256(&secret), &link).await?;
        Ok(Link { link: self.link(&format!("/sign-in/{secret}")), expires_at: Some(expires_at) })
    }

    /// Cancelling a link that is gone already is no error.
    pub async fn cancel_link(&self, caller: &Caller, link: &str) -> Result<AccountView> {
        store::accounts::cancel_link(&mut *self.pool.acquire().await?, caller.acting()?, link).await?;
        self.account(caller).await
    }

    /// Gives a browser that has just come in a name, unless it has one.
    pub async fn name_new_device(&self, caller: &Caller, key: &Key, name: &str) -> Result<()> {
        let account = caller.acting()?;
        let mut db = self.pool.acquire().await?;
        let keys = store::accounts::keys(&mut db, account).await?;
        if keys.iter().any(|own| own.fingerprint == key.fingerprint() && own.name.is_none()) {
            store::accounts::name_key(
                &mut db,
                account,
                &key.fingerprint(),
                &printable(&format!("{name:.60}")),
            )
            .await?;
        }
        Ok(())
    }

    /// Whose link it is. Looking uses nothing up.
    pub async fn link_holder(&self, link: &str) -> Result<String> {
        let mut db = self.pool.acquire().await?;
        let account = store::accounts::link(&mut db, &sha256(link), now())
            .await?
            .filter(|link| link.signs_in)
            .ok_or_else(lapsed)?
            .account_id;
        Ok(store::accounts::get(&mut db, account).await?.ok_or_else(lapsed)?.name)
    }

    pub async fn accept_link(&self, body: Body<AcceptLink>) -> Result<SignedIn> {
        let AcceptLink { link, key } = body.parse()?;
        let mut db = self.pool.begin().await?;
        let link = store::accounts::use_link(&mut db, &sha256(&*link), now()).await?;
        let link = link.filter(|link| link.signs_in).ok_or_else(lapsed)?;
        let token = add_device(&mut db, link.account_id, &key.0).await?;
        // Whoever invited him may have kept a copy.
        store::accounts::cancel_given_links(&mut db, link.account_id).await?;
        let is_confirmed =
            store::accounts::get(&mut db, link.account_id).await?.unwrap_or_default().email_confirmed;
        if let Some(address) = link.email.filter(|_| !is_confirmed) {
            store::accounts::confirm_address(&mut db, link.account_id, &address).await?;
        }
        db.commit().await?;
        Ok(SignedIn { token })
    }

    /// Gives a browser a token of its own in exchange for one that was typed in.
    pub async fn sign_in(&self, token: &str, key: &Key) -> Result<SignedIn> {
        let caller = self.authenticate(token.trim()).await.map_err(|error| match error {
            Error::Unauthenticated => Error::Forbidden("That is no token of this server.".into()),
            other => other,
        })?;
        let mut db = self.pool.begin().await?;
        let own = add_device(&mut db, caller.acting()?, key).await?;
        db.commit().await?;
        // The operator's powers go with his token, and end when it is changed.
        Ok(SignedIn { token: if caller.operates { caller.token } else { own } })
    }

    pub async fn sign_out(&self, caller: &Caller) -> Result<()> {
        caller.signed_in()?;
        Ok(store::accounts::drop_token(&mut *self.pool.acquire().await?, &sha256(&caller.token)).await?)
    }
}

async fn add_device(db: &mut Db, account_id: Uuid, key: &Key) -> Result<String> {
    store::accounts::lock(db, account_id).await?;
    let games = store::games::lock_running(db, account_id, &[]).await?;
    enrol_key(db, account_id, key, &games).await?;
    issue_token(db, Token { account_id, key_fingerprint: Some(key.fingerprint()), ..Token::default() }).await
}
