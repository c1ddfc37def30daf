//! Filling the shelf. Files are stored as they come, in any order, and scenarios are then read a few at a time.
//! So a page can show its progress, memory holds one battle at most, and a faulty one costs only itself.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use serde::Serialize;
use utoipa::ToSchema;

use super::as_organiser;
use super::requests::{ShelfRemoval, ShortText};
use super::shelf::{ANY_BOOK, BattleFiles, Shelf, key_of};
use crate::hexgame::files::read_flags;
use crate::hexgame::model::{FlagTable, Hours, Scenario};
use crate::input::{Extension, Refusal, check_size, is_same_name, limits, printable};
use crate::night_map::overview;
use crate::ruling::{Light, Side};
use crate::service::scenarios::uploads::Uploads;
use crate::service::{Body, Caller, Error, Result, Service, Upload, off_thread_reading};
use crate::store::shelf::{BattleSummary, Reading};
use crate::store::{self, Db};

/// One request stops reading after this long, so that its page can show progress.
const READING_TIME: Duration = Duration::from_millis(700);
/// A scenario with the wrong order of battle has a fault for every unit.
const FAULTS_KEPT: usize = 3;

#[derive(Serialize, ToSchema)]
pub struct Shelved {
    /// How many files were kept.
    pub kept: usize,
    /// Each of the others, with the reason.
    pub passed_over: Vec<String>,
    /// How many scenarios have yet to be read.
    pub unread: i64,
}

#[derive(Serialize, ToSchema)]
pub struct ShelfProgress {
    /// How many scenarios have yet to be read. Ask again until there are none.
    pub unread: i64,
}

/// `lacks` are the files that it names and the shelf does not have.
fn summarise(file: &str, scenario: &Scenario, lacks: Vec<String>) -> BattleSummary {
    let hours = Hours::of(scenario);
    let clock = &scenario.clock;
    let starts = std::iter::successors(Some(clock.start), |time| Some(hours.after(*time)));
    let nights = starts.take(clock.turns as usize).filter(|time| hours.light_at(*time) == Light::Night);
    let arriving = || scenario.reinforcements.iter().flat_map(|group| &group.units);
    let count = |side| scenario.units.iter().chain(arriving()).filter(|unit| unit.side == side).count();
    let is_untitled = scenario.source.as_ref().is_none_or(|source| source.title.is_empty());
    BattleSummary {
        title: if is_untitled { file.into() } else { scenario.title.clone() },
        start: clock.start,
        turns: clock.turns,
        night_turns: nights.count() as u32,
        width: scenario.map.width(),
        height: scenario.map.height(),
        sides: scenario.sides.clone(),
        units: Side::BOTH.map(count),
        lacks,
    }
}

fn in_brief(refusal: &Refusal) -> String {
    let faults = refusal.faults.iter().take(FAULTS_KEPT);
    let in_words = faults.map(|fault| match &*fault.place {
        "" => format!("{}: {}", fault.file, fault.cause),
        place => format!("{}, {place}: {}", fault.file, fault.cause),
    });
    let mut words = in_words.collect::<Vec<_>>().join("; ");
    if refusal.count() > FAULTS_KEPT {
        words += &format!("; and {} more", refusal.count() - FAULTS_KEPT);
    }
    printable(&words)
}

/// Stores one file, or says why not.
async fn store_file(db: &mut Db, collection: &str, name: &str, bytes: &[u8]) -> Result<()> {
    check_size(name, bytes)?;
    let key = key_of(name);
    match Extension::of(name) {
        Extension::Scenario => {
            store::shelf::put_file(db, collection, &key, bytes).await?;
            store::shelf::add_battle(db, collection, &key, name).await?;
        }
        Extension::OrderOfBattle | Extension::Map | Extension::Parameters => {
            store::shelf::put_file(db, collection, &key, bytes).await?;
        }
        Extension::Json => {
            let usual = FlagTable::default();
            for (bit, means) in read_flags(name, bytes)?.0 {
                if usual.0.get(&bit) != Some(&means) {
                    store::shelf::set_flag(db, collection, bit, &means.to_string()).await?;
                }
            }
        }
        _ => return Err(Refusal::of(name, "", "it is not a .scn, .oob, .map, .pdt or flags file").into()),
    }
    Ok(())
}

impl Service {
    /// A file takes the place of any that the collection has under its name.
    pub async fn shelve(&self, caller: &Caller, collection: String, uploads: Vec<Upload>) -> Result<Shelved> {
        self.check_organiser(caller).await?;
        let typed =
            ShortText::try_from(collection).map_err(|cause| Refusal::of("request", "collection", cause))?;
        let typed = String::from(typed);
        let Uploads(files) =
            off_thread_reading(limits::UNPACKED_BYTES, || Ok(Uploads::unpack(uploads)?)).await?;
        let mut db = self.pool.begin().await?;
        store::club::lock(&mut db).await?;
        let known = store::shelf::collections(&mut db).await?;
        let collection = known.into_iter().find(|known| is_same_name(known, &typed)).unwrap_or(typed);
        let mut kept = BTreeMap::new();
        let mut passed_over = Vec::new();
        for (name, bytes) in &files {
            let name = printable(&format!("{name:.200}"));
            match kept.get(&key_of(&name)) {
                Some(same) if *same == bytes => continue,
                Some(_) => {
                    passed_over.push(format!("{name}: another file has that name, so rename this one"));
                    continue;
                }
                None => {}
            }
            match store_file(&mut db, &collection, &name, bytes).await {
                Ok(()) => {
                    kept.insert(key_of(&name), bytes);
                }
                Err(Error::Refused(refusal)) => passed_over.push(in_brief(&refusal)),
                Err(error) => return Err(error),
            }
        }
        let unread = store::shelf::count_unread(&mut db).await?;
        db.commit().await?;
        Ok(Shelved { kept: kept.len(), passed_over, unread })
    }

    /// Reads some of the scenarios that are new, or whose files have changed.
    pub async fn read_shelf(&self, caller: &Caller) -> Result<ShelfProgress> {
        self.check_organiser(caller).await?;
        let began = Instant::now();
        while began.elapsed() < READING_TIME {
            if !self.read_next_battle().await? {
                break;
            }
        }
        Ok(ShelfProgress { unread: store::shelf::count_unread(&mut *self.pool.acquire().await?).await? })
    }

    /// False if there was none to read.
    async fn read_next_battle(&self) -> Result<bool> {
        let mut db = self.pool.acquire().await?;
        let Some(battle) = store::shelf::next_unread(&mut db).await? else { return Ok(false) };
        let files = BattleFiles::gather(&mut db, &battle.collection, &battle.file).await?;
        drop(db);
        let (uses, lacks, file) = (files.uses(), files.lacks.clone(), battle.file.clone());
        let read = files.import(ANY_BOOK, move |import| {
            Ok(Reading::Sound {
                summary: summarise(&file, &import.read, lacks),
                picture: overview(&import.read)?,
            })
        });
        let reading = match read.await {
            Ok(reading) => reading,
            Err(Error::Refused(refusal)) => Reading::Faulty(in_brief(&refusal)),
            // Even a failure of our own must not hold up the scenarios behind it.
            Err(error) => {
                tracing::error!("a scenario on the shelf could not be read: {error:#}");
                Reading::Faulty(format!("{}: the arbiter failed to read it", battle.file))
            }
        };
        store::shelf::save_reading(&mut *self.pool.acquire().await?, &battle, &uses, reading).await?;
        Ok(true)
    }

    /// Games that have begun keep their own copy. The challenges to a battle go with it.
    pub async fn remove_from_shelf(&self, caller: &Caller, body: Body<ShelfRemoval>) -> Result<Shelf> {
        let mut db = self.pool.acquire().await?;
        as_organiser(&mut db, caller).await?;
        let ShelfRemoval { battle, collection, flag } = body.parse()?;
        match (battle, collection.map(String::from), flag) {
            (Some(battle), None, None) => store::shelf::remove_battle(&mut db, battle).await?,
            (None, Some(collection), None) => store::shelf::remove_collection(&mut db, &collection).await?,
            (None, Some(collection), Some(bit)) => {
                store::shelf::remove_flag(&mut db, &collection, bit).await?
            }
            _ => {
                let cause = "name a \"battle\", a \"collection\", or a \"collection\" and one \"flag\"";
                return Err(Refusal::of("request", "", cause).into());
            }
        }
        drop(db);
        self.shelf(caller).await
    }
}
