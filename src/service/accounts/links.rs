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

#[derive(Clone, Copy, PartialEq)]
pub enum LinkPurpose {
    SignIn,
    ConfirmAddress,
}

/// Makes a link, and returns its path. Using it confirms the address that it is `mailed_to`.
pub async fn add_link(
    db: &mut Db,
    account_id: Uuid,
    mailed_to: Option<&str>,
    purpose: LinkPurpose,
) -> Result<String> {
    let secret = secret()?;
    let link = store::accounts::Link {
        account_id,
        expires_at: now() + LINK_LIFETIME,
        email: mailed_to.map(String::from),
        signs_in: purpose == LinkPurpose::SignIn,
        is_given: false,
    };
    store::accounts::add_link(db, &sha256(&secret), &link).await?;
    Ok(match purpose {
        LinkPurpose::SignIn => format!("/sign-in/{secret}"),
        LinkPurpose::ConfirmAddress => format!("/confirm/{secret}"),
    })
}

impl Service {
    /// For the caller's own account, or for any if he is the operator.
    pub async fn link_account(&self, caller: &Caller, account: Option<Uuid>) -> Result<Link> {
        let own = caller.acting()?;
        let mut db = self.pool.acquire().await?;
        let account = account.unwrap_or(own);
        if account != own && (!caller.operates || store::seats::share_a_game(&mut db, own, account).await?) {
            let reason = "Only the operator makes a link for another's account, and never for someone that he plays with.";
            return Err(Error::Forbidden(reason.into()));
        }
        if store::accounts::get(&mut db, account).await?.is_none() {
            return Err(Error::NotFound("There is no such account.".into()));
        }
        let path = add_link(&mut db, account, None, LinkPurpose::SignIn).await?;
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
        let fingerprint = key.fingerprint();
        if keys.iter().any(|own| own.fingerprint == fingerprint && own.name.is_none()) {
            let name = printable(&format!("{name:.60}"));
            store::accounts::name_key(&mut db, account, &fingerprint, &name).await?;
        }
        Ok(())
    }

    /// Whose link it is. Looking uses nothing up.
    pub async fn link_holder(&self, link: &str) -> Result<String> {
        let mut db = self.pool.acquire().await?;
        let link = store::accounts::link(&mut db, &sha256(link), now()).await?;
        let link = link.filter(|link| link.signs_in).ok_or_else(lapsed)?;
        let account = store::accounts::get(&mut db, link.account_id).await?.ok_or_else(lapsed)?;
        Ok(account.name)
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
        if let Some(address) = link.email
            && !is_confirmed
        {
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

/// Adds the device's key to the account, and returns a token that lasts as long as that key.
async fn add_device(db: &mut Db, account_id: Uuid, key: &Key) -> Result<String> {
    store::accounts::lock(db, account_id).await?;
    let games = store::games::lock_running(db, account_id, &[]).await?;
    enrol_key(db, account_id, key, &games).await?;
    issue_token(db, Token { account_id, key_fingerprint: Some(key.fingerprint()), ..Token::default() }).await
}
