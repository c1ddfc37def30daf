//! An account's keys and tokens. Each running game records every change of key.

use uuid::Uuid;

use super::requests::KeyChange;
use super::{AccountView, view};
use crate::input::sha256;
use crate::record::{EntryKind, Key};
use crate::service::games::seating::shut_out_lost_devices;
use crate::service::locked_game::LockedGame;
use crate::service::request::fault;
use crate::service::{Body, Caller, Error, Result, Service, secret};
use crate::store::accounts::Token;
use crate::store::{self, Db};

impl Service {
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
            if let Some(lost) = caller.browsers_key()
                && lost != key.fingerprint()
            {
                store::accounts::move_device(&mut db, account, lost, &key.fingerprint()).await?;
                retire_key(&mut db, account, lost, &games).await?;
            }
        }
        if let Some(named) = retire {
            retire_key(&mut db, account, &fingerprint_of(&named), &games).await?;
        }
        let to_name = rename.as_deref().map(fingerprint_of).or(add.map(|key| key.fingerprint()));
        if let (Some(fingerprint), Some(name)) = (to_name, name) {
            let was_found = store::accounts::name_key(&mut db, account, &fingerprint, &name).await?;
            if !was_found {
                return Err(no_such_key("rename"));
            }
        }
        let view = view(&mut db, account).await?;
        db.commit().await?;
        Ok(view)
    }
}

/// A request names a key by its fingerprint, or gives it whole.
fn fingerprint_of(named: &str) -> String {
    let named = named.trim();
    match Key::parse(named) {
        Ok(key) => key.fingerprint(),
        Err(_) => named.into(),
    }
}

fn no_such_key(field: &str) -> Error {
    fault(field, "this account has no such key").into()
}

/// Only the token's hash is stored.
pub async fn issue_token(db: &mut Db, rights: Token) -> Result<String> {
    let token = secret()?;
    store::accounts::add_token(db, &sha256(&token), &rights).await?;
    Ok(token)
}

/// `games` are the account's running games, locked. Each records the change.
pub async fn enrol_key(db: &mut Db, account: Uuid, key: &Key, games: &[Uuid]) -> Result<()> {
    let is_new = store::accounts::add_key(db, account, &key.fingerprint(), &key.to_string()).await?;
    if is_new {
        enter_in_each(db, games, || EntryKind::KeyAdded { account, key: key.to_string() }).await?;
    }
    Ok(())
}

async fn retire_key(db: &mut Db, account: Uuid, fingerprint: &str, games: &[Uuid]) -> Result<()> {
    let keys = store::accounts::keys(db, account).await?;
    let Some(old) = keys.iter().find(|key| key.fingerprint == fingerprint) else {
        return retire_lost_key(db, account, fingerprint).await;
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

/// A key of the account that the player had before an umpire's link let him back in.
async fn retire_lost_key(db: &mut Db, account: Uuid, fingerprint: &str) -> Result<()> {
    let lost_keys = store::seats::lost_keys(db, account).await?;
    let Some(lost) = lost_keys.into_iter().find(|key| key.fingerprint == fingerprint) else {
        return Err(no_such_key("retire"));
    };
    for game in lost.games {
        shut_out_lost_devices(db, game, account).await?;
    }
    Ok(())
}

async fn enter_in_each(db: &mut Db, games: &[Uuid], kind: impl Fn() -> EntryKind) -> Result<()> {
    for id in games {
        let mut game = LockedGame::lock(db, *id).await?;
        game.enter(db, kind()).await?;
        game.save(db).await?;
    }
    Ok(())
}
