//! The only way to write to a game. Its lock gives the game one history, and every entry gets its notices.

use std::ops::{Deref, DerefMut};

use chrono::{DateTime, Utc};
use sqlx::{Postgres, Transaction};
use uuid::Uuid;

use super::access::{Access, no_such_game};
use super::games::positions::packing::Unpacked;
use super::{Caller, Result, Service, now, off_thread_unless_slight};
use crate::record::{Ending, Entry, EntryKind, SeatNumber};
use crate::store::games::Game;
use crate::store::{self, Db};

/// A game whose row this transaction holds. Changes to it are kept only by [`Self::save`].
pub struct LockedGame {
    game: Game,
    /// The time that its new entries will carry.
    pub now: DateTime<Utc>,
    /// The position, if it has changed.
    pub position: Option<Vec<u8>>,
    /// The story's figures for that position, if a part or the deployment left it.
    pub figures: Option<String>,
    /// The number of the new entry that changed the position.
    changed_by: Option<i32>,
    /// The seat that makes its new entries by the link in a letter.
    by_letter: Option<SeatNumber>,
    /// Whether it was over when it was locked.
    was_over: bool,
}

impl LockedGame {
    fn of(game: Game) -> Self {
        Self {
            was_over: game.is_over(),
            game,
            now: now(),
            position: None,
            figures: None,
            changed_by: None,
            by_letter: None,
        }
    }

    pub async fn lock(db: &mut Db, id: Uuid) -> Result<Self> {
        store::games::lock(db, id).await?.map(Self::of).ok_or_else(no_such_game)
    }

    /// A new game, which no other transaction can see yet.
    pub async fn insert(db: &mut Db, game: Game) -> Result<Self> {
        store::games::create(db, &game).await?;
        Ok(Self::of(game))
    }

    /// Locks a game whose next reminder is due, if there is one.
    pub async fn due_for_a_reminder(db: &mut Db) -> Result<Option<Self>> {
        Ok(store::games::claim_waking(db, now()).await?.map(Self::of))
    }

    /// Locks a game that was last saved by version 0.1, if there is one.
    pub async fn without_move_log(db: &mut Db) -> Result<Option<Self>> {
        Ok(store::upgrade::lock_without_move_log(db).await?.map(Self::of))
    }

    /// Appends an entry to the record, folds it into the status, and queues its notices.
    pub async fn enter(&mut self, db: &mut Db, kind: EntryKind) -> Result<Entry> {
        let entry = store::record::append(db, self.id, self.now, self.by_letter, kind).await?;
        self.status.apply(&entry);
        if entry.kind.changes_the_position() {
            self.changed_by = Some(entry.number);
        }
        if let Some(audience) = super::mail::notices::audience(self, &entry.kind) {
            store::outbox::add_notices(db, &entry, audience).await?;
        }
        Ok(entry)
    }

    pub async fn end(&mut self, db: &mut Db, ending: Ending) -> Result<()> {
        self.moved_at = self.now;
        self.to_play = None;
        self.ending = Some(serde_json::to_string(&ending)?);
        self.enter(db, EntryKind::Ended(ending)).await?;
        if let Some(seed) = self.dice_seed.clone() {
            self.enter(db, EntryKind::DiceRevealed { seed }).await?;
        }
        Ok(())
    }

    pub async fn save(self, db: &mut Db) -> Result<Game> {
        store::games::save(db, &self.game, self.position.as_deref()).await?;
        if let Some((bytes, entry)) = self.position.zip(self.changed_by) {
            let base = store::positions::latest_base(db, self.game.id).await?;
            let (seq, figures) = (self.game.seq, self.figures);
            let packed = off_thread_unless_slight(bytes.len(), move || {
                let position = Unpacked { entry, seq, bytes: &bytes, figures };
                Ok(position.pack(base.as_ref()).map_err(anyhow::Error::from)?)
            });
            store::positions::put(db, self.game.id, &packed.await?).await?;
        }
        if self.was_over || self.game.is_over() {
            super::club::game_results::enter_result(db, &self.game).await?;
        }
        Ok(self.game)
    }
}

impl Deref for LockedGame {
    type Target = Game;

    fn deref(&self) -> &Game {
        &self.game
    }
}

impl DerefMut for LockedGame {
    fn deref_mut(&mut self) -> &mut Game {
        &mut self.game
    }
}

/// One caller's change to one game, in a transaction of its own.
pub struct GameChange {
    pub db: Transaction<'static, Postgres>,
    /// What he is to the game, as it stood before the change.
    pub access: Access,
    pub game: LockedGame,
}

impl Service {
    pub(super) async fn begin_change(&self, caller: &Caller, id: Uuid) -> Result<GameChange> {
        caller.acting_in(id)?;
        let mut db = self.pool.begin().await?;
        let game = LockedGame { by_letter: caller.letter_seat, ..LockedGame::lock(&mut db, id).await? };
        let access = Access::open(&mut db, caller, id).await?;
        Ok(GameChange { db, access, game })
    }
}

impl GameChange {
    pub async fn enter(&mut self, kind: EntryKind) -> Result<Entry> {
        self.game.enter(&mut self.db, kind).await
    }

    /// Returns the caller's access to the game as it now stands.
    pub async fn commit(mut self) -> Result<Access> {
        let game = self.game.save(&mut self.db).await?;
        self.db.commit().await?;
        Ok(Access { game, ..self.access })
    }
}
