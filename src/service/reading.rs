//! Reports, files and the position, each as the caller may see it.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::access::Access;
use super::parcels::steady_name;
use super::{Caller, Error, Result, Service, battles};
use crate::engine::Evidence;
use crate::record::{Receipt, Role, StoredFile, Turn};
use crate::report::{Reader, Situation};
use crate::store::{self, Db};

#[derive(Serialize, Deserialize, ToSchema)]
pub struct TurnView {
    pub seq: i32,
    pub side: String,
    pub player: String,
    pub time: DateTime<Utc>,
    pub note: Option<String>,
    #[serde(default)]
    pub evidence: Evidence,
    /// Those that the caller may download.
    pub files: Vec<FileView>,
    /// It names the dispatch's hash, so the opponent sees it only when the game is over.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub receipt: Option<Receipt>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct FileView {
    pub name: String,
    pub role: Role,
    /// The name to save it under, which is the same from move to move.
    pub save_as: String,
}

impl Access {
    fn sees_whole(&self, turn: &Turn) -> bool {
        self.sees_all() || self.is_side(&turn.side)
    }

    /// Those that the caller may have, each with its steady name.
    fn files<'t>(&self, turn: &'t Turn) -> impl Iterator<Item = (&'t StoredFile, String)> {
        let may_fetch = |file: &StoredFile| {
            self.sees_whole(turn) || (file.role.is_forwarded() && self.reader != Reader::Public)
        };
        let files = turn.files.iter().enumerate().filter(move |(_, file)| may_fetch(file));
        files.map(|(index, file)| (file, steady_name(&self.game, &turn.files, index)))
    }
}

impl Service {
    pub async fn turns(&self, caller: &Caller, id: Uuid) -> Result<Vec<TurnView>> {
        let mut db = self.pool.acquire().await?;
        let access = Access::open(&mut db, caller, id).await?;
        let view = |turn: Turn| TurnView {
            seq: turn.receipt.statement.seq,
            player: access
                .seats
                .iter()
                .find(|seat| seat.number == turn.seat)
                .map(|seat| seat.name.clone())
                .unwrap_or_default(),
            time: turn.receipt.statement.time,
            evidence: turn.evidence,
            files: access
                .files(&turn)
                .map(|(file, save_as)| FileView { name: file.name.clone(), role: file.role, save_as })
                .collect(),
            receipt: access.sees_whole(&turn).then(|| turn.receipt.clone()),
            note: turn.note.filter(|_| access.reader != Reader::Public),
            side: turn.side,
        };
        Ok(store::record::turns(&mut db, id, 1..=access.game.seq).await?.into_iter().map(view).collect())
    }

    /// The JSON of a [`crate::report::Report`], as it was issued.
    pub async fn report(&self, caller: &Caller, id: Uuid, seq: i32, view: Option<&str>) -> Result<Vec<u8>> {
        let mut db = self.pool.acquire().await?;
        let access = Access::open(&mut db, caller, id).await?;
        let (reader, turn) = (access.view(view)?, turn(&mut db, id, seq).await?);
        let hash = turn
            .reports
            .get(reader.name(&access.game.sides()))
            .ok_or_else(|| anyhow::anyhow!("a turn lacks a view"))?;
        Ok(store::record::blob(&mut db, id, hash).await?)
    }

    /// A file that the caller may not have is answered as one that does not exist: its name may be a secret.
    pub async fn file(&self, caller: &Caller, id: Uuid, seq: i32, name: &str) -> Result<(String, Vec<u8>)> {
        let mut db = self.pool.acquire().await?;
        let access = Access::open(&mut db, caller, id).await?;
        let turn = turn(&mut db, id, seq).await?;
        let file = access
            .files(&turn)
            .find(|(file, _)| file.name == name)
            .or_else(|| access.files(&turn).find(|(_, steady)| steady == name));
        let reason = "That move has no such file for you. The other side's turn files stay closed until the game ends.";
        let (file, steady) = file.ok_or(Error::NotFound(reason.into()))?;
        Ok((steady, store::record::blob(&mut db, id, &file.sha256).await?))
    }

    pub async fn position(&self, caller: &Caller, id: Uuid, view: Option<&str>) -> Result<Situation> {
        let mut db = self.pool.acquire().await?;
        let access = Access::open(&mut db, caller, id).await?;
        let reader = access.view(view)?;
        let battle = battles::load(&mut db, &access.game).await?;
        let battle =
            battle.ok_or(Error::NotFound("This game is custody only, so it has no position.".into()))?;
        let mut situation = Situation::of(&battle, reader);
        situation.to_play.take_if(|_| access.game.is_over());
        Ok(situation)
    }
}

async fn turn(db: &mut Db, game: Uuid, seq: i32) -> Result<Turn> {
    store::record::turn(db, game, seq)
        .await?
        .ok_or_else(|| Error::NotFound(format!("The game has no move {seq} yet.")))
}
