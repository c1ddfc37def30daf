//! Handing out records, and auditing them here for those with no terminal. Each is put together in a temporary file.

use std::fs::File;
use std::io::Seek;

use anyhow::Context;
use uuid::Uuid;

use super::requests::OtherBook;
use crate::record::archive::{self, Bundle, Seal};
use crate::record::audit::{AuditOptions, AuditResult, audit};
use crate::record::{Room, Unzipped};
use crate::service::access::Access;
use crate::service::games::open_all;
use crate::service::{Body, Caller, Error, Result, Service, now, off_thread};
use crate::store::games::Game;
use crate::store::{self, Db};

/// The server made the zip itself.
const OWN_RECORD: Room = Room { file_bytes: u32::MAX as u64, total_bytes: u64::MAX };

fn temporary_file() -> anyhow::Result<File> {
    tempfile::tempfile().context("cannot make a temporary file")
}

fn rewound(mut file: File) -> Result<File> {
    file.rewind().context("cannot read a temporary file")?;
    Ok(file)
}

/// What is known of a game's record without judging its moves again.
struct LastAudit {
    record_version: String,
    /// `None` if this engine has not audited this version of the record.
    verdict: Option<AuditResult>,
}

impl LastAudit {
    async fn of(db: &mut Db, game: Uuid) -> Result<Self> {
        let record_version = store::verdicts::record_version(db, game).await?;
        let json = store::verdicts::get(db, game, &record_version).await?;
        Ok(Self { record_version, verdict: json.and_then(|json| serde_json::from_str(&json).ok()) })
    }
}

impl Service {
    async fn check_may_have_record(&self, caller: &Caller, id: Uuid) -> Result<()> {
        let mut db = self.pool.acquire().await?;
        // Players by mail may have no account, and only the operator to ask.
        let was_by_mail = |game: Game| game.is_over() && game.terms.plain_replies;
        if caller.is_operator() && store::games::get(&mut db, id).await?.is_some_and(was_by_mail) {
            return Ok(());
        }
        if !Access::open(&mut db, caller, id).await?.may_have_record() {
            let reason = "The record shows both armies, so the players get it when the game ends.";
            return Err(Error::Forbidden(reason.into()));
        }
        Ok(())
    }

    async fn write_record(&self, id: Uuid) -> Result<File> {
        let time = now();
        let bodies = store::record::bodies(&mut *self.pool.acquire().await?, id).await?;
        let blobs = self.stored_blobs(id);
        let key = self.key.clone();
        off_thread(move || {
            let file = temporary_file()?;
            archive::write(&file, &bodies, &blobs, Seal { key: &key, time })?;
            rewound(file)
        })
        .await
    }

    /// Its verdict is kept. A sound one serves until the record or the engine changes.
    async fn audit_game(&self, id: Uuid) -> Result<AuditResult> {
        let last = LastAudit::of(&mut *self.pool.acquire().await?, id).await?;
        if let Some(verdict) = last.verdict
            && verdict.sound
        {
            return Ok(verdict);
        }
        let verdict = self.audit_afresh(id, AuditOptions::default()).await?;
        let json = serde_json::to_string(&verdict)?;
        store::verdicts::put(&mut *self.pool.acquire().await?, id, &last.record_version, &json).await?;
        Ok(verdict)
    }

    async fn audit_afresh(&self, id: Uuid, options: AuditOptions) -> Result<AuditResult> {
        let record = self.write_record(id).await?;
        off_thread(move || Ok(audit(Unzipped::open(record, OWN_RECORD)?, &options).0)).await
    }

    pub async fn record(&self, caller: &Caller, id: Uuid) -> Result<File> {
        self.check_may_have_record(caller, id).await?;
        self.write_record(id).await
    }

    /// A `body` may name another `rulebook` to try the game under, or give its `text`.
    pub async fn audit(&self, caller: &Caller, id: Uuid, body: Body<OtherBook>) -> Result<AuditResult> {
        self.check_may_have_record(caller, id).await?;
        let OtherBook { rulebook: name, text } = body.parse()?;
        match self.book_given(text, name.map(String::from)).await? {
            Some(book) => {
                self.audit_afresh(id, AuditOptions { book: Some(book.into()), ..AuditOptions::default() })
                    .await
            }
            None => self.audit_game(id).await,
        }
    }

    /// The last audit's verdict, unless the record has changed since.
    pub async fn last_audit(&self, caller: &Caller, id: Uuid) -> Result<Option<AuditResult>> {
        self.check_may_have_record(caller, id).await?;
        Ok(LastAudit::of(&mut *self.pool.acquire().await?, id).await?.verdict)
    }

    /// Every game of the tournament, the oldest first, with whether the caller may have its record.
    async fn games_to_audit(&self, caller: &Caller, id: Uuid) -> Result<Vec<(Uuid, bool)>> {
        let mut db = self.pool.begin_with(store::SNAPSHOT).await?;
        crate::service::tournaments::open_as_staff(&mut db, caller, id).await?;
        let mut games = store::games::of_tournament(&mut db, id).await?;
        games.sort_by_key(|game| (game.created_at, game.id));
        Ok(open_all(&mut db, caller, games)
            .await?
            .iter()
            .map(|access| (access.game.id, access.may_have_record()))
            .collect())
    }

    /// A zip of records, and a name for it that tells if any are left out.
    pub async fn tournament_record(&self, caller: &Caller, id: Uuid) -> Result<(String, File)> {
        let games = self.games_to_audit(caller, id).await?;
        let given: Vec<_> = games.iter().filter(|(_, may_have)| *may_have).map(|(game, _)| *game).collect();
        if given.is_empty() {
            let reason = "There is no record to download yet. You get a game's record once you umpire it or it is over.";
            return Err(Error::Conflict("no-record", reason.into()));
        }
        let name = match games.len() {
            all if all == given.len() => format!("tournament-{id}.zip"),
            all => format!("tournament-{id}-{}-of-{all}-games.zip", given.len()),
        };
        let mut bundle = off_thread(|| Ok(Bundle::new(temporary_file()?))).await?;
        for game in given {
            let record = self.write_record(game).await?;
            bundle = off_thread(move || Ok(bundle.add(game, record).map(|()| bundle)?)).await?;
        }
        off_thread(move || Ok((name, rewound(bundle.finish()?)?))).await
    }

    /// One verdict for every game.
    pub async fn audit_tournament(&self, caller: &Caller, id: Uuid) -> Result<Vec<AuditResult>> {
        const WITHHELD: &str = "You do not umpire this game, because you play in it or one of its seats might be \
            yours. Until it is over you are told only whether its record is sound.";
        let mut verdicts = Vec::new();
        for (game, may_have_record) in self.games_to_audit(caller, id).await? {
            let verdict = AuditResult { game: Some(game), ..self.audit_game(game).await? };
            verdicts.push(if may_have_record { verdict } else { verdict.only_its_verdict(WITHHELD) });
        }
        Ok(verdicts)
    }
}
