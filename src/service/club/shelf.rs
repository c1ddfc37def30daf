//! The shelf of battles, as members use it. Its files are the publisher's, so nobody else is shown any of it.

use std::collections::BTreeMap;

use serde::Serialize;
use unicode_normalization::UnicodeNormalization;
use utoipa::ToSchema;
use uuid::Uuid;

use super::as_member;
use crate::engine::AnyBattle;
use crate::hexgame::model::{Agreement, FlagMeaning, FlagTable};
use crate::hexgame::wds::{self, FileSource, Import, Options};
use crate::input::{Extension, Refusal};
use crate::service::{Caller, Error, Result, Service, off_thread_reading};
use crate::store::games::Game;
use crate::store::members::Membership;
use crate::store::shelf::{FaultyBattle, ShelvedBattle};
use crate::store::{self, Db};

/// A scenario is read under some book. Any for the hex game will do until a game's own is chosen.
pub(super) const ANY_BOOK: &str = "battleground";
/// A byte of the game's files becomes about this many of a scenario.
const SCENARIO_BYTES_A_BYTE: usize = 4;

#[derive(Serialize, ToSchema)]
pub struct Shelf {
    pub collections: Vec<String>,
    pub battles: Vec<ShelvedBattle>,
    /// What has been agreed in members' games. Each new game from that collection starts with it.
    pub flags: Vec<ShelfFlag>,
    /// The scenarios that could not be read. Only an organiser is told of them.
    pub faulty: Vec<FaultyBattle>,
    /// How many scenarios have yet to be read.
    pub unread: i64,
}

#[derive(Serialize, ToSchema)]
pub struct ShelfFlag {
    pub collection: String,
    pub bit: u8,
    pub means: FlagMeaning,
}

/// What a file is found by. Windows ignores capitals, and a Mac writes accents in its own way.
pub(super) fn key_of(name: &str) -> String {
    let name = name.rsplit(['/', '\\']).next().unwrap_or(name);
    name.trim().to_lowercase().nfc().collect()
}

pub(super) fn no_such_battle() -> Error {
    Error::NotFound("The shelf has no such battle.".into())
}

/// A scenario, and those of the files that it names which the shelf has.
pub(super) struct BattleFiles {
    name: String,
    scenario: Vec<u8>,
    found: BTreeMap<String, Vec<u8>>,
    /// The files that it names and the shelf does not have.
    pub lacks: Vec<String>,
    flags: FlagTable,
}

impl BattleFiles {
    pub async fn gather(db: &mut Db, collection: &str, name: &str) -> Result<Self> {
        let scenario = store::shelf::file(db, collection, &key_of(name)).await?.ok_or_else(no_such_battle)?;
        let mut table = FlagTable::default();
        let own_flags = flags(db).await?.into_iter().filter(|flag| flag.collection == collection);
        table.0.extend(own_flags.map(|flag| (flag.bit, flag.means)));
        let wanted = wds::named_files(&scenario);
        let mut files =
            Self { name: name.into(), scenario, found: BTreeMap::new(), lacks: Vec::new(), flags: table };
        let mut whole_maps = Vec::new();
        for name in wanted {
            // A .map that is cut from a larger one names that one, which is needed too.
            if let Some(bytes) = files.add(db, collection, &name).await?
                && Extension::of(&name) == Extension::Map
            {
                whole_maps.extend(wds::named_files(bytes).into_iter().next());
            }
        }
        for name in whole_maps {
            files.add(db, collection, &name).await?;
        }
        Ok(files)
    }

    async fn add(&mut self, db: &mut Db, collection: &str, name: &str) -> Result<Option<&Vec<u8>>> {
        let Some(bytes) = store::shelf::file(db, collection, &key_of(name)).await? else {
            self.lacks.push(format!("{name:.200}"));
            return Ok(None);
        };
        Ok(Some(self.found.entry(key_of(name)).or_insert(bytes)))
    }

    /// The keys of all the files that it names.
    pub fn uses(&self) -> Vec<String> {
        self.found.keys().cloned().chain(self.lacks.iter().map(|name| key_of(name))).collect()
    }

    /// Makes the arbiter's own scenario of them, and gives it to `then` on the same thread.
    pub async fn import<T: Send + 'static>(
        self,
        rulebook: &str,
        then: impl FnOnce(Import) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let options = Options { rulebook: rulebook.into(), flags: self.flags.clone(), ..Options::default() };
        let bytes = self.scenario.len() + self.found.values().map(Vec::len).sum::<usize>();
        off_thread_reading(bytes * SCENARIO_BYTES_A_BYTE, move || {
            then(wds::import((&self.name, &self.scenario), &self, &options, &mut Vec::new())?)
        })
        .await
    }
}

impl FileSource for BattleFiles {
    fn fetch(&self, name: &str, _: &str) -> Option<Result<Vec<u8>, Refusal>> {
        self.found.get(&key_of(name)).cloned().map(Ok)
    }

    fn lacks(&self, folder: &str) -> String {
        format!("is not on the shelf; the game keeps it in its {folder} folder")
    }
}

async fn flags(db: &mut Db) -> Result<Vec<ShelfFlag>> {
    let flag = |(collection, bit, means): (String, i16, String)| {
        Some(ShelfFlag { collection, bit: bit.try_into().ok()?, means: means.parse().ok()? })
    };
    Ok(store::shelf::flags(db).await?.into_iter().filter_map(flag).collect())
}

/// A flag that is agreed in a member's game carries over to each collection that has the game's order of battle.
pub async fn keep_agreement(
    db: &mut Db,
    game: &Game,
    battle: &AnyBattle,
    agreement: Agreement,
) -> Result<()> {
    let Agreement::Flag { bit, means } = agreement else { return Ok(()) };
    let Some(source) = battle.hex().and_then(|battle| battle.scenario.source.as_ref()) else { return Ok(()) };
    if store::members::membership(db, game.organiser_id).await?.is_active() {
        for collection in store::shelf::collections_with(db, &key_of(&source.oob)).await? {
            store::shelf::set_flag(db, &collection, bit, &means.to_string()).await?;
        }
    }
    Ok(())
}

impl Service {
    pub async fn shelf(&self, caller: &Caller) -> Result<Shelf> {
        let mut db = self.pool.acquire().await?;
        let faulty = match as_member(&mut db, caller).await?.membership {
            Membership::Organiser => store::shelf::faulty(&mut db).await?,
            _ => Vec::new(),
        };
        Ok(Shelf {
            collections: store::shelf::collections(&mut db).await?,
            battles: store::shelf::battles(&mut db).await?,
            flags: flags(&mut db).await?,
            faulty,
            unread: store::shelf::count_unread(&mut db).await?,
        })
    }

    pub async fn shelved_battle(&self, caller: &Caller, id: Uuid) -> Result<ShelvedBattle> {
        let mut db = self.pool.acquire().await?;
        as_member(&mut db, caller).await?;
        store::shelf::battle(&mut db, id).await?.ok_or_else(no_such_battle)
    }

    /// A PNG of its ground.
    pub async fn battle_picture(&self, caller: &Caller, id: Uuid) -> Result<Vec<u8>> {
        let mut db = self.pool.acquire().await?;
        as_member(&mut db, caller).await?;
        store::shelf::picture(&mut db, id).await?.ok_or_else(no_such_battle)
    }

    /// As JSON, to start a game or a tournament from.
    pub async fn shelved_scenario(&self, caller: &Caller, id: Uuid) -> Result<String> {
        let battle = self.shelved_battle(caller, id).await?;
        self.scenario_under(&battle, ANY_BOOK).await
    }

    pub(super) async fn scenario_under(&self, battle: &ShelvedBattle, rulebook: &str) -> Result<String> {
        let files =
            BattleFiles::gather(&mut *self.pool.acquire().await?, &battle.collection, &battle.file).await?;
        files.import(rulebook, |import| Ok(import.scenario)).await
    }
}
