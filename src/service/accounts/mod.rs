//! Making an account, and reading it. Accounts own seats and keys, so a key can be replaced without losing a seat.

pub mod addresses;
pub mod caller;
pub mod keys;
pub mod links;
pub mod requests;
pub mod topics;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use self::keys::issue_token;
use super::{Caller, Error, LINK_LIFETIME, Result, Service, now, secret};
use crate::input::sha256;
use crate::service::Body;
use crate::service::accounts::requests::Person;
use crate::store::accounts::{AccountKey, OpenLink, Token};
use crate::store::members::Membership;
use crate::store::seats::LostKey;
use crate::store::{self, Db};

#[derive(Serialize, ToSchema)]
pub struct AccountView {
    pub id: Uuid,
    pub name: String,
    pub membership: Membership,
    pub email: Option<String>,
    pub email_confirmed: bool,
    pub time_zone: Option<String>,
    /// The topics of which no mail is wanted.
    pub muted: Vec<String>,
    pub keys: Vec<AccountKey>,
    pub links: Vec<OpenLink>,
    /// Keys of the account that he had before an umpire's link let him back in. He may retire them too.
    pub lost_keys: Vec<LostKey>,
}

impl AccountView {
    /// Whether he could sign in again if this device forgot him.
    pub fn has_way_back(&self) -> bool {
        let is_spare = |link: &OpenLink| link.signs_in && link.expires_at > now() + LINK_LIFETIME;
        let keys_in_use = self.keys.iter().filter(|key| key.retired_at.is_none()).count();
        self.email_confirmed || self.links.iter().any(is_spare) || keys_in_use > 1
    }
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct NewAccount {
    pub id: Uuid,
    pub token: String,
}

impl Service {
    /// A token for the operator, once only, and only if none is configured.
    pub async fn first_operator_token(&self) -> Result<Option<String>> {
        if self.admin_token_sha256.is_some() {
            return Ok(None);
        }
        let token = secret()?;
        let rights = Token { account_id: self.operator, operates: true, ..Token::default() };
        let mut db = self.pool.acquire().await?;
        let is_first = store::accounts::add_token(&mut db, &sha256(&token), &rights).await?;
        if !is_first {
            return Ok(None);
        }
        store::club::note_operator_token(&mut db, self.operator, &sha256(&token)).await?;
        Ok(Some(token))
    }

    pub async fn create_account(&self, caller: &Caller, body: Body<Person>) -> Result<NewAccount> {
        caller.signed_in()?;
        if !caller.operates {
            return Err(Error::Forbidden(
                "Only the operator makes accounts. Accepting an invitation makes one too.".into(),
            ));
        }
        let Person { name, email } = body.parse()?;
        self.open_account(&name, email.as_deref(), Membership::Member).await
    }

    /// For callers in this process, which need no token to be trusted.
    pub async fn open_account(
        &self,
        name: &str,
        email: Option<&str>,
        membership: Membership,
    ) -> Result<NewAccount> {
        let mut db = self.pool.begin().await?;
        let id = store::accounts::create(&mut db, name, email).await?;
        store::members::set_membership(&mut db, id, membership).await?;
        let token = issue_token(&mut db, Token { account_id: id, ..Token::default() }).await?;
        db.commit().await?;
        Ok(NewAccount { id, token })
    }

    pub async fn account(&self, caller: &Caller) -> Result<AccountView> {
        view(&mut *self.pool.acquire().await?, caller.acting()?).await
    }
}

async fn view(db: &mut Db, id: Uuid) -> Result<AccountView> {
    let account = store::accounts::get(db, id).await?.ok_or(Error::Unauthenticated)?;
    Ok(AccountView {
        id: account.id,
        name: account.name,
        membership: account.membership,
        email: account.email,
        email_confirmed: account.email_confirmed,
        time_zone: account.time_zone,
        muted: account.muted,
        keys: store::accounts::keys(db, id).await?,
        links: store::accounts::open_links(db, id, now()).await?,
        lost_keys: store::seats::lost_keys(db, id).await?,
    })
}
