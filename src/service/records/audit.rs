//! Handing out records, and auditing them here for those with no terminal.

use uuid::Uuid;

use super::requests::OtherBook;
use crate::engine::built_in_rulebook;
use crate::record::archive::{self, Files};
use crate::record::audit::{AuditOptions, AuditResult, audit};
use crate::record::read_book;
use crate::service::access::Access;
use crate::service::games::{open_all, rulebooks};
use crate::service::{Body, Caller, Error, Result, Service, now, off_thread};
use crate::store::{self, Db};

impl Service {
    async fn record_files(&self, db: &mut Db, access: &Access) -> Result<Files> {
        if !access.sees_all() {
            return Err(Error::Forbidden("The record shows both armies, so it is the umpire's until the game ends, and then the players' too.".into()));
        }
        let entries = store::record::entries(db, access.game.id).await?;
        let named: Vec<_> = entries.iter().flat_map(|entry| entry.kind.blobs()).map(String::as_str).collect();
        let bodies = store::record::bodies(db, access.game.id).await?;
        let blobs = store::record::blobs(db, access.game.id, &named).await?;
        let key = self.key.clone();
        off_thread(move || Ok(archive::lay_out(bodies, blobs, &key, now())?)).await
    }

    pub async fn record(&self, caller: &Caller, id: Uuid) -> Result<Vec<u8>> {
        let mut db = self.pool.begin_with(store::SNAPSHOT).await?;
        let access = Access::open(&mut db, caller, id).await?;
        let files = self.record_files(&mut db, &access).await?;
        off_thread(move || Ok(archive::zip(&files)?)).await
    }

    /// A `body` may name another `rulebook` to try the game under, or give its `text`.
    pub async fn audit(&self, caller: &Caller, id: Uuid, body: Body<OtherBook>) -> Result<AuditResult> {
        let mut db = self.pool.begin_with(store::SNAPSHOT).await?;
        let access = Access::open(&mut db, caller, id).await?;
        let files = self.record_files(&mut db, &access).await?;
        let OtherBook { rulebook: name, text } = body.read()?;
        let text =
            text.map(Vec::from).or(rulebooks::uploaded(&mut db, name.as_deref().unwrap_or_default()).await?);
        off_thread(move || {
            let book = text
                .map(|text| read_book(&text))
                .or_else(|| Some(built_in_rulebook("request", &name?)))
                .transpose()?;
            Ok(audit(&files, &AuditOptions { book: book.map(Into::into), ..AuditOptions::default() }).0)
        })
        .await
    }

    /// The tournament's games whose records the caller may have.
    async fn auditable(&self, db: &mut Db, caller: &Caller, id: Uuid) -> Result<Vec<Access>> {
        crate::service::tournaments::open_as_staff(db, caller, id).await?;
        let games = store::games::of_tournament(db, id).await?;
        let mut games: Vec<_> =
            open_all(db, caller, games).await?.into_iter().filter(Access::sees_all).collect();
        games.sort_by_key(|access| (access.game.created_at, access.game.id));
        Ok(games)
    }

    /// A zip of records, and a name for it that tells if any are left out.
    pub async fn tournament_record(&self, caller: &Caller, id: Uuid) -> Result<(String, Vec<u8>)> {
        let mut db = self.pool.begin_with(store::SNAPSHOT).await?;
        let mut records = Files::new();
        for access in self.auditable(&mut db, caller, id).await? {
            let files = self.record_files(&mut db, &access).await?;
            records.insert(
                format!("{}.zip", access.game.id),
                off_thread(move || Ok(archive::zip(&files)?)).await?,
            );
        }
        let name = match store::games::of_tournament(&mut db, id).await?.len() {
            all if all == records.len() => format!("tournament-{id}.zip"),
            all => format!("tournament-{id}-{}-of-{all}-games.zip", records.len()),
        };
        off_thread(move || Ok((name, archive::zip(&records)?))).await
    }

    pub async fn audit_tournament(&self, caller: &Caller, id: Uuid) -> Result<Vec<AuditResult>> {
        let mut db = self.pool.begin_with(store::SNAPSHOT).await?;
        let mut verdicts = Vec::new();
        for access in self.auditable(&mut db, caller, id).await? {
            let files = self.record_files(&mut db, &access).await?;
            verdicts.push(off_thread(move || Ok(audit(&files, &AuditOptions::default()).0)).await?);
        }
        Ok(verdicts)
    }
}
