//! All the SQL. It decides nothing: who may do what is the service's question.

pub mod accounts;
pub mod backup;
pub mod challenges;
pub mod club;
mod columns;
pub mod conversation;
pub mod drafts;
pub mod fingerprints;
pub mod games;
pub mod held_saves;
pub mod housekeeping;
pub mod mailbox;
pub mod members;
pub mod outbox;
pub mod positions;
#[cfg(unix)]
pub mod private;
mod read_only;
pub mod record;
pub mod results;
pub mod rulebooks;
pub mod seats;
pub mod sent_letters;
pub mod server_faults;
pub mod setups;
pub mod shelf;
pub mod tournaments;
pub mod upgrade;
pub mod verdicts;
pub mod webhooks;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{Connection, PgConnection, PgPool};

use self::read_only::ReadOnly;

/// A connection, or a transaction on one.
pub type Db = PgConnection;

/// Connections for the work that no request waits for, which holds one while it waits on a peer.
const BACKGROUND: u32 = 5;

/// Begins a transaction that sees one moment and changes nothing.
pub const SNAPSHOT: &str = "begin isolation level repeatable read read only";

/// How long a new process waits for a dying one to let go of the port and the data folder.
pub const HANDOVER: Duration = Duration::from_secs(2);

/// A request waits this long for a connection before it is answered with 503.
const TIMEOUT: Duration = Duration::from_secs(5);

/// The pool tests each connection as it is given back. One that has been idle for longer than this is tested again.
const JUST_TESTED: Duration = Duration::from_millis(50);

static MIGRATIONS: sqlx::migrate::Migrator = sqlx::migrate!();

/// Connects, and brings the schema up to date.
pub async fn open(options: PgConnectOptions, connections: u32) -> anyhow::Result<PgPool> {
    // PgBouncer refuses this setting, and no column holds a float.
    let options = options.extra_float_digits(None);
    // A pool would retry in silence, and hide why it cannot connect.
    let mut db = PgConnection::connect_with(&options).await.context("cannot connect to Postgres")?;
    accept_either_line_end(&mut db).await.context("cannot bring the database up to date")?;
    MIGRATIONS.run(&mut db).await.context("cannot bring the database up to date")?;
    db.close().await?;
    let read_only = Arc::new(ReadOnly::new());
    let noted = read_only.clone();
    Ok(PgPoolOptions::new()
        .after_connect(move |db, _| {
            let noted = noted.clone();
            Box::pin(async move { noted.look_at(db).await })
        })
        .test_before_acquire(false)
        .before_acquire(move |db, connection| {
            let is_writable = read_only.was_over_before(connection.age);
            let was_just_tested = connection.idle_for < JUST_TESTED;
            Box::pin(async move { Ok(is_writable && (was_just_tested || db.ping().await.is_ok())) })
        })
        .max_connections(connections + BACKGROUND)
        .acquire_timeout(TIMEOUT)
        // Otherwise each connection would keep room for the largest file that it has carried.
        .after_release(|db, _| {
            db.shrink_buffers();
            Box::pin(async { Ok(true) })
        })
        .connect_lazy_with(options))
}

/// A migration's checksum covers its line ends, so a build from a checkout with the other kind would refuse the database.
async fn accept_either_line_end(db: &mut Db) -> sqlx::Result<()> {
    if !is_begun(db).await? {
        return Ok(());
    }
    let sql = "update _sqlx_migrations set checksum = $2
        where version = $1 and checksum <> $2 and checksum in (sha384($3), sha384($4))";
    for migration in MIGRATIONS.iter() {
        let unix = migration.sql.as_str().replace("\r\n", "\n");
        let windows = unix.replace('\n', "\r\n");
        let update = sqlx::query(sql).bind(migration.version).bind(&*migration.checksum);
        update.bind(unix.as_bytes()).bind(windows.as_bytes()).execute(&mut *db).await?;
    }
    Ok(())
}

/// Whether an arbiter has used this database.
async fn is_begun(db: &mut Db) -> sqlx::Result<bool> {
    sqlx::query_scalar("select to_regclass('_sqlx_migrations') is not null").fetch_one(db).await
}

/// Fails if the database is read-only, and changes nothing.
pub async fn try_writing(db: &mut Db) -> sqlx::Result<()> {
    sqlx::query("delete from links where false").execute(db).await.map(drop)
}

/// Stores `fresh` unless there is a key already, and returns the one that stands.
pub async fn server_key(db: &mut Db, fresh: &str) -> sqlx::Result<String> {
    sqlx::query("insert into server_key (private_key) values ($1) on conflict do nothing")
        .bind(fresh)
        .execute(&mut *db)
        .await?;
    sqlx::query_scalar("select private_key from server_key").fetch_one(db).await
}

/// The counts that `/metrics` shows.
#[derive(sqlx::FromRow)]
pub struct Census {
    pub games_running: i64,
    pub notices_waiting: i64,
    pub notices_failed: i64,
    pub mailboxes_failing: i64,
    pub smtp_failing: i64,
    pub messages_held: i64,
}

pub async fn census(db: &mut Db) -> sqlx::Result<Census> {
    let sql = "select (select count(*) from games where ending is null) as games_running,
        (select count(*) from server_faults where protocol = 'imap') as mailboxes_failing,
        (select count(*) from server_faults where protocol = 'smtp') as smtp_failing,
        (select count(*) from held_messages) as messages_held,
        count(due_at) as notices_waiting, count(*) - count(due_at) as notices_failed from outbox";
    sqlx::query_as(sql).fetch_one(db).await
}
