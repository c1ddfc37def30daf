//! An account's keys and tokens. Each running game records every change of key.

use uuid::Uuid;

use super::requests::KeyChange;
use super::{AccountView, view};
use crate::input::{Refusal, sha256};
use crate::record::{EntryKind, Key};
use crate::service::games::seating::shut_out_lost_devices;
use crate::service::locked_game::LockedGame;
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
