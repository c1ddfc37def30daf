//! The whole database as a zip of tables, which needs no `pg_dump` and suits any version of Postgres.

use std::fs::File;
use std::io::{Read, Write};

use anyhow::{Context, Result, ensure};
use futures_util::TryStreamExt;
use indicatif::ProgressBar;
use serde::{Deserialize, Serialize};
use sqlx::{AssertSqlSafe, Connection, query, query_as, query_scalar};
use zip::write::SimpleFileOptions;

use super::{Db, MIGRATIONS, SNAPSHOT, is_begun};

const HEADING: &str = "backup.json";
const FOREIGN: &str = "this is not a whole backup made by `arbiter backup`";
/// Has dates printed in a form that any other server reads.
const PORTABLE: &str = "select set_config('datestyle', 'ISO', true)";

#[derive(Serialize, Deserialize)]
struct Heading {
    /// The last migration that had been applied.
    migration: i64,
}

/// The tables' names, each after the tables that it refers to.
async fn tables(db: &mut Db) -> sqlx::Result<Vec<String>> {
    let sql = "with recursive ranked (id, depth) as (
            select oid, 0 from pg_class
            where relkind = 'r' and relnamespace = current_schema()::regnamespace and relname <> '_sqlx_migrations'
            union select conrelid, depth + 1 from ranked join pg_constraint on confrelid = id and conrelid <> id
        ) select id::regclass::text from ranked group by id order by max(depth), 1";
    query_scalar(sql).fetch_all(db).await
}

async fn games(db: &mut Db) -> sqlx::Result<i64> {
    query_scalar("select count(*) from games").fetch_one(db).await
}

/// Writes the database as it stood at one moment. Returns the number of games. `bar` counts bytes.
pub async fn write(db: &mut Db, file: &File, bar: &ProgressBar) -> Result<i64> {
    let mut db = db.begin_with(SNAPSHOT).await?;
    let mut zip = zip::ZipWriter::new(file);
    ensure!(is_begun(&mut db).await?, "no arbiter has used this database; check --data or DATABASE_URL");
    query(PORTABLE).execute(&mut *db).await?;
    let migration = query_scalar("select max(version) from _sqlx_migrations").fetch_one(&mut *db).await?;
    zip.start_file(HEADING, SimpleFileOptions::default())?;
    serde_json::to_writer(&mut zip, &Heading { migration })?;
    for table in tables(&mut db).await? {
        zip.start_file(format!("{table}.tsv"), SimpleFileOptions::default().large_file(true))?;
        let mut rows = db.copy_out_raw(&format!("copy {table} to stdout")).await?;
        while let Some(chunk) = rows.try_next().await? {
            zip.write_all(&chunk)?;
            bar.inc(chunk.len() as u64);
        }
    }
    zip.finish()?.sync_all()?;
    Ok(games(&mut db).await?)
}

pub struct Saved {
    zip: zip::ZipArchive<File>,
    migration: i64,
}

pub fn open(file: File) -> Result<Saved> {
    let mut zip = zip::ZipArchive::new(file).context(FOREIGN)?;
    let Heading { migration } =
        serde_json::from_reader(zip.by_name(HEADING).context(FOREIGN)?).context(FOREIGN)?;
    Ok(Saved { zip, migration })
}

/// All or nothing, into a database that no arbiter has used. Returns the number of games.
pub async fn restore(db: &mut Db, Saved { mut zip, migration }: Saved, bar: &ProgressBar) -> Result<i64> {
    bar.set_length(zip.decompressed_size().unwrap_or_default() as u64);
    let mut db = db.begin().await?;
    ensure!(MIGRATIONS.version_exists(migration), "this backup is from a later arbiter; upgrade this one");
    ensure!(
        !is_begun(&mut db).await?,
        "this database already holds an arbiter's data; restore into a new data folder or an empty database"
    );
    let others = tables(&mut db).await?;
    MIGRATIONS.run_to(migration, &mut *db).await?;
    let mut buffer = vec![0; 1 << 16];
    let own: Vec<_> = tables(&mut db).await?.into_iter().filter(|table| !others.contains(table)).collect();
    for table in &own {
        let mut rows = zip.by_name(&format!("{table}.tsv")).context(FOREIGN)?;
        let mut copy = db.copy_in_raw(&format!("copy {table} from stdin")).await?;
        while let length @ 1.. = rows.read(&mut buffer).context("the backup is damaged")? {
            copy.send(&buffer[..length]).await?;
            bar.inc(length as u64);
        }
        copy.finish().await.context("the backup is damaged")?;
    }
    let sql = "select table_name::text, column_name::text from information_schema.columns
        where table_schema = current_schema() and is_identity = 'YES' and table_name = any($1)";
    for (table, column) in query_as::<_, (String, String)>(sql).bind(&own).fetch_all(&mut *db).await? {
        let sql = format!("select setval(pg_get_serial_sequence($1, $2), max({column})) from {table}");
        query(AssertSqlSafe(sql)).bind(table).bind(column).execute(&mut *db).await?;
    }
    MIGRATIONS.run(&mut *db).await?;
    let count = games(&mut db).await?;
    db.commit().await?;
    Ok(count)
}
