//! Accounts own seats and keys, so a key can be replaced without losing a seat.

pub mod addresses;
pub mod caller;
pub mod links;
pub mod requests;
pub mod topics;

use crate::service::games::seats::shut_out_lost_devices;
use crate::store::seats::LostKey;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::{Caller, Error, Result, Service, now, secret};
use crate::input::{Refusal, sha256};
use crate::record::{EntryKind, Key};
use crate::service::Body;
use crate::service::accounts::requests::{KeyChange, Person};
use crate::service::locked_game::LockedGame;
use crate::store::accounts::{AccountKey, OpenLink, Token};
use crate::store::members::Membership;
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
        let is_spare = |link: &OpenLink| link.signs_in && link.expires_at > now() + links::LIFETIME;
        self.email_confirmed
            || self.links.iter().any(is_spare)
            || self.keys.iter().filter(|key| key.retired_at.is_none()).count() > 1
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
        if is_first {
            store::club::note_operator_token(&mut db, self.operator, &sha256(&token)).await?;
        }
        Ok(is_first.then_some(token))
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

    /// Adds a key, retires one, names one, or several of those at once.
    pub async fn change_keys(&self, caller: &Caller, body: Body<KeyChange>) -> Result<AccountView> {
        let account = caller.acting()?;
        let KeyChange { add, retire, rename, name } = body.parse()?.checked()?;
        let add = add.map(|key| key.0);
        let mut db = self.pool.begin().await?;
        store::accounts::lock(&mut db, account).await?;
        let games = store::games::lock_running(&mut db, account, &[]).await?;
        if let Some(key) = &add {
            enrol_key(&mut db, account, key, &games).await?;
            // A browser has one key. If it has made another it is still one device, which one click must sign out.
            if let Some(lost) = caller.browsers_key().filter(|lost| *lost != key.fingerprint()) {
                store::accounts::move_device(&mut db, account, lost, &key.fingerprint()).await?;
                retire_key(&mut db, account, lost, &games).await?;
            }
        }
        let fingerprint =
            |named: String| Key::parse(named.trim()).map_or(named.trim().to_owned(), |key| key.fingerprint());
        if let Some(named) = retire {
            retire_key(&mut db, account, &fingerprint(named), &games).await?;
        }
        if let Some((key, name)) = rename.map(fingerprint).or(add.map(|key| key.fingerprint())).zip(name)
            && !store::accounts::name_key(&mut db, account, &key, &name).await?
        {
            return Err(Refusal::of("request", "rename", "this account has no such key").into());
        }
        let view = view(&mut db, account).await?;
        db.commit().await?;
        Ok(view)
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

pub async fn issue_token(db: &mut Db, rights: Token) -> Result<String> {
    let token = secret()?;
    store::accounts::add_token(db, &sha256(&token), &rights).await?;
    Ok(token)
}

/// `games` are the account's running games, locked. Each records the change.
pub async fn enrol_key(db: &mut Db, account: Uuid, key: &Key, games: &[Uuid]) -> Result<()> {
    if store::accounts::add_key(db, account, &key.fingerprint(), &key.to_string()).await? {
        enter_in_each(db, games, || EntryKind::KeyAdded { account, key: key.to_string() }).await?;
    }
    Ok(())
}

async fn retire_key(db: &mut Db, account: Uuid, fingerprint: &str, games: &[Uuid]) -> Result<()> {
    let keys = store::accounts::keys(db, account).await?;
    let Some(old) = keys.iter().find(|key| key.fingerprint == fingerprint) else {
        let lost = store::seats::lost_keys(db, account)
            .await?
            .into_iter()
            .find(|key| key.fingerprint == fingerprint);
        for game in lost.ok_or(Refusal::of("request", "retire", "this account has no such key"))?.games {
            shut_out_lost_devices(db, game, account).await?;
        }
        return Ok(());
    };
    if old.retired_at.is_some() {
        return Ok(());
    }
    if keys.iter().filter(|key| key.retired_at.is_none()).count() == 1 {
        return Err(Error::Conflict(
            "last-key",
            "That is the account's only key. Add another in the same request.".into(),
        ));
    }
    store::accounts::retire_key(db, account, fingerprint).await?;
    enter_in_each(db, games, || EntryKind::KeyRetired { account, key: old.key.clone() }).await
}

async fn enter_in_each(db: &mut Db, games: &[Uuid], kind: impl Fn() -> EntryKind) -> Result<()> {
    for id in games {
        let mut game = LockedGame::lock(db, *id).await?;
        game.enter(db, kind()).await?;
        game.save(db).await?;
    }
    Ok(())
}
