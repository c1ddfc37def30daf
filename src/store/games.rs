//! Each game's row: what its record adds up to, and its present position.

use chrono::{DateTime, Utc};
use sqlx::{AssertSqlSafe, FromRow, Result, query, query_as};
use uuid::Uuid;

use super::Db;
use crate::engine;
use crate::input::Digest;
use crate::moves::Seq;
use crate::record::{GameStatus, GameTerms};
use crate::ruling::Side;

/// The columns of a [`Game`]. They leave out the position, `state`, which is large.
pub(super) const COLUMNS: &str =
    "id, organiser_id, organiser_umpires, title, first_side, second_side, fog, salt, rulebook,
    scenario_sha256, rulebook_sha256, created_at, head, seq, to_play, ending, moved_at, rulebook_source_sha256, proposal, terms::json, affairs::json, tournament_id, dice_seed";

#[derive(Clone, FromRow)]
pub struct Game {
    pub id: Uuid,
    pub organiser_id: Uuid,
    pub organiser_umpires: bool,
    pub title: String,
    pub first_side: String,
    pub second_side: String,
    pub fog: bool,
    pub salt: String,
    pub rulebook: Option<String>,
    pub scenario_sha256: Option<Digest>,
    pub rulebook_sha256: Option<Digest>,
    pub created_at: DateTime<Utc>,
    pub head: Digest,
    pub seq: Seq,
    /// The JSON of a `ToPlay`, while the game runs.
    pub to_play: Option<String>,
    /// The JSON of an `Ending`, once it is over.
    pub ending: Option<String>,
    pub moved_at: DateTime<Utc>,
    pub rulebook_source_sha256: Option<Digest>,
    /// The JSON of a proposal to change the book.
    pub proposal: Option<String>,
    #[sqlx(json)]
    pub terms: GameTerms,
    #[sqlx(json, rename = "affairs")]
    pub status: GameStatus,
    pub tournament_id: Option<Uuid>,
    pub dice_seed: Option<String>,
}

impl Game {
    pub fn sides(&self) -> [String; 2] {
        [self.first_side.clone(), self.second_side.clone()]
    }

    /// The name by which entries, seats and readers know a side.
    pub fn name_of(&self, side: Side) -> &str {
        match side {
            Side::First => &self.first_side,
            Side::Second => &self.second_side,
        }
    }

    pub fn side_named(&self, name: &str) -> Option<Side> {
        Side::BOTH.into_iter().find(|side| self.name_of(*side) == name)
    }

    /// The last part that has not been undone, or the start.
    pub fn last_standing(&self) -> Seq {
        self.status.moves.last_standing()
    }

    pub fn is_over(&self) -> bool {
        self.ending.is_some()
    }
}

pub async fn create(db: &mut Db, game: &Game) -> Result<()> {
    let values = "$1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21, $22, $23";
    let columns = COLUMNS.replace("::json", "");
    query(AssertSqlSafe(format!("insert into games ({columns}) values ({values})")))
        .bind(game.id)
        .bind(game.organiser_id)
        .bind(game.organiser_umpires)
        .bind(&game.title)
        .bind(&game.first_side)
        .bind(&game.second_side)
        .bind(game.fog)
        .bind(&game.salt)
        .bind(&game.rulebook)
        .bind(&game.scenario_sha256)
        .bind(&game.rulebook_sha256)
        .bind(game.created_at)
        .bind(&game.head)
        .bind(game.seq)
        .bind(&game.to_play)
        .bind(&game.ending)
        .bind(game.moved_at)
        .bind(&game.rulebook_source_sha256)
        .bind(&game.proposal)
        .bind(json_text(&game.terms)?)
        .bind(json_text(&game.status)?)
        .bind(game.tournament_id)
        .bind(&game.dice_seed)
        .execute(db)
        .await
        .map(drop)
}

pub async fn get(db: &mut Db, id: Uuid) -> Result<Option<Game>> {
    query_as(AssertSqlSafe(format!("select {COLUMNS} from games where id = $1")))
        .bind(id)
        .fetch_optional(db)
        .await
}

/// Whoever adds an entry holds this lock, which is what gives a game one history.
pub async fn lock(db: &mut Db, id: Uuid) -> Result<Option<Game>> {
    let sql = format!("select {COLUMNS} from games where id = $1 for no key update");
    query_as(AssertSqlSafe(sql)).bind(id).fetch_optional(db).await
}

/// Locks the account's running games and the games in `also`, in the order of their ids. Returns the running games.
pub async fn lock_running(db: &mut Db, account: Uuid, also: &[Uuid]) -> Result<Vec<Uuid>> {
    let sql =
        "select id, ending is null and id in (select game_id from seats where account_id = $1 and not is_replaced) from games
               where id in (select game_id from seats where account_id = $1 and not is_replaced union select unnest($2::uuid[]))
                 and (ending is null or id = any($2))
               order by id for no key update";
    let locked: Vec<(Uuid, bool)> = query_as(sql).bind(account).bind(also).fetch_all(db).await?;
    Ok(locked.into_iter().filter(|(_, seated)| *seated).map(|(id, _)| id).collect())
}

/// The games that the account sits in, or organises outside any tournament, the latest moved first.
/// The operator also gets those that may have an open claim.
pub async fn of_account(db: &mut Db, account: Uuid) -> Result<Vec<Game>> {
    let sql = format!(
        r#"select {COLUMNS} from games
         where id in (select id from games where organiser_id = $1 and tournament_id is null union select game_id from seats where account_id = $1 and not is_replaced
             union select id from games where ending is null and affairs like '%"claim":{{%' and (select is_operator from accounts where id = $1))
         order by moved_at desc, id"#
    );
    query_as(AssertSqlSafe(sql)).bind(account).fetch_all(db).await
}

/// A game's position, as the last engine to work it out left it.
#[derive(FromRow)]
pub struct CachedPosition {
    pub state: Option<Vec<u8>>,
    /// Absent before 0.2.1.
    pub state_engine: Option<String>,
}

pub async fn cached_position(db: &mut Db, id: Uuid) -> Result<CachedPosition> {
    query_as("select state, state_engine from games where id = $1").bind(id).fetch_one(db).await
}

/// Keeps a position that was rebuilt at `head`, unless the game has moved on since.
pub async fn cache_position(db: &mut Db, game: &Game, state: &[u8]) -> Result<()> {
    // A correction of the time changes what is to be played, and not the head.
    let update = query(
        "update games set state = $3, state_engine = $4 where id = $1 and head = $2 and to_play is not distinct from $5",
    );
    let update = update.bind(game.id).bind(&game.head).bind(state).bind(engine::VERSION).bind(&game.to_play);
    update.execute(db).await.map(drop)
}

/// With no `state`, the stored position stays as it is.
pub async fn save(db: &mut Db, game: &Game, state: Option<&[u8]>) -> Result<()> {
    let sql = "update games set head = $2, seq = $3, to_play = $4, ending = $5, moved_at = $6, state = coalesce($7, state), affairs = $8, is_public = $9, wake_at = $10,
        rulebook = $11, rulebook_sha256 = $12, rulebook_source_sha256 = $13, proposal = $14, fog = $15, has_move_log = true,
        state_engine = case when $7 is null then state_engine else $16 end where id = $1";
    query(sql)
        .bind(game.id)
        .bind(&game.head)
        .bind(game.seq)
        .bind(&game.to_play)
        .bind(&game.ending)
        .bind(game.moved_at)
        .bind(state)
        .bind(json_text(&game.status)?)
        .bind(game.status.publicity().public)
        .bind(game.status.timing.reminders().first().map(|(_, time)| *time))
        .bind(&game.rulebook)
        .bind(&game.rulebook_sha256)
        .bind(&game.rulebook_source_sha256)
        .bind(&game.proposal)
        .bind(game.fog)
        .bind(engine::VERSION)
        .execute(db)
        .await
        .map(drop)
}

/// The public games, the latest moved first.
pub async fn public(db: &mut Db, skip: i64, most: i64) -> Result<Vec<Game>> {
    let sql =
        format!("select {COLUMNS} from games where is_public order by moved_at desc offset $1 limit $2");
    query_as(AssertSqlSafe(sql)).bind(skip).bind(most).fetch_all(db).await
}

pub(super) fn json_text(value: &impl serde::Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(|error| sqlx::Error::Encode(error.into()))
}

/// Locks one game whose next reminder is due.
pub async fn claim_waking(db: &mut Db, now: DateTime<Utc>) -> Result<Option<Game>> {
    let sql =
        format!("select {COLUMNS} from games where wake_at <= $1 limit 1 for no key update skip locked");
    query_as(AssertSqlSafe(sql)).bind(now).fetch_optional(db).await
}

pub async fn of_tournament(db: &mut Db, id: Uuid) -> Result<Vec<Game>> {
    query_as(AssertSqlSafe(format!("select {COLUMNS} from games where tournament_id = $1")))
        .bind(id)
        .fetch_all(db)
        .await
}

pub async fn save_terms(db: &mut Db, game: &Game) -> Result<()> {
    let update =
        query("update games set terms = $2 where id = $1").bind(game.id).bind(json_text(&game.terms)?);
    update.execute(db).await.map(drop)
}
