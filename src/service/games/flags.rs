//! The flags on a player's own counters that nobody has decoded, and the table of those that are.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::hexgame::model::{Assumption, Counter, FlagMeaning, FlagTable, State};
use crate::hexgame::play::Battle;
use crate::ruling::Reader;
use crate::service::access::Access;
use crate::service::{Caller, Error, Result, Service};
use crate::store;

/// A bit whose meaning is unknown, or only a guess.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct UnsettledFlag {
    pub bit: u8,
    /// What it is taken to mean meanwhile.
    pub guess: Option<FlagMeaning>,
    pub units: Vec<Carrier>,
}

/// A unit that carries a flag.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct Carrier {
    pub id: String,
    pub name: String,
    pub side: String,
    pub at: [i32; 2],
}

/// The file that an import takes.
#[derive(Serialize, ToSchema)]
pub struct FlagsFile {
    pub flags: FlagTable,
}

impl Service {
    pub async fn flags(&self, caller: &Caller, id: Uuid) -> Result<FlagsFile> {
        let mut db = self.pool.begin_with(store::SNAPSHOT).await?;
        let access = Access::open(&mut db, caller, id).await?;
        access.check_belongs()?;
        let imported = self.imported_battle(&mut db, &access).await?;
        let battle = imported.as_ref().and_then(|battle| battle.hex()).ok_or_else(|| {
            Error::NotFound("This battle was not imported from the game's files, so it has no flags.".into())
        })?;
        Ok(FlagsFile { flags: battle.state.flags(&battle.scenario) })
    }
}

/// A side's own units on the map. The umpire has both sides'.
fn own_units(battle: &Battle, reader: Reader) -> impl Iterator<Item = &Counter> {
    let is_own = move |unit: &&Counter| reader == Reader::Umpire || reader == Reader::Side(unit.side);
    battle.state.position.counters().iter().filter(|unit| unit.on_map()).filter(is_own)
}

/// The reader's own units that are known to carry `bit`. A unit does not keep a bit that is decoded for sure.
pub fn carriers(battle: &Battle, reader: Reader, bit: u8) -> Vec<Carrier> {
    let is_guess = battle.state.flags(&battle.scenario).0.get(&bit) == Some(&FlagMeaning::ProbablyDisordered);
    let carries = |unit: &&Counter| {
        let is_guessed_disordered =
            unit.state == State::Disordered && unit.assumed.contains(&Assumption::State);
        unit.undecoded_flags().any(|own| own == bit) || (is_guess && is_guessed_disordered)
    };
    let carrier = |unit: &Counter| Carrier {
        id: unit.id.clone(),
        name: unit.label().into(),
        side: battle.scenario.sides[unit.side].clone(),
        at: [unit.at.x, unit.at.y].map(Into::into),
    };
    own_units(battle, reader).filter(carries).map(carrier).collect()
}

/// The bits whose meaning is not sure, of those that the reader's own units carry.
pub fn unsettled(battle: &Battle, reader: Reader) -> Vec<UnsettledFlag> {
    let FlagTable(table) = battle.state.flags(&battle.scenario);
    let undecoded = own_units(battle, reader).flat_map(|unit| unit.undecoded_flags());
    let guessed = table.iter().filter(|(_, means)| **means == FlagMeaning::ProbablyDisordered);
    let bits: BTreeSet<u8> =
        undecoded.filter(|bit| !table.contains_key(bit)).chain(guessed.map(|(bit, _)| *bit)).collect();
    let flag =
        |bit| UnsettledFlag { bit, guess: table.get(&bit).copied(), units: carriers(battle, reader, bit) };
    bits.into_iter().map(flag).filter(|flag| !flag.units.is_empty()).collect()
}

/// As it follows "a unit is" or "these units are".
pub fn meaning_in_words(meaning: FlagMeaning) -> &'static str {
    match meaning {
        FlagMeaning::Square => "in square",
        FlagMeaning::Routed => "routed",
        FlagMeaning::Disordered => "disordered",
        FlagMeaning::ProbablyDisordered => "probably disordered",
        FlagMeaning::LowAmmo => "low on ammunition",
        FlagMeaning::OutOfAmmo => "out of ammunition",
        FlagMeaning::Isolated => "isolated",
        FlagMeaning::Captured => "captured",
        FlagMeaning::Charging => "charging",
        FlagMeaning::HasFired => "marked as having fired",
        FlagMeaning::HasMeleed => "marked as having meleed",
        FlagMeaning::Fixed => "fixed",
        FlagMeaning::Column => "in column, limbered or mounted",
        FlagMeaning::ExtendedLine => "in extended line",
        FlagMeaning::Skirmishers => "detached as skirmishers",
        FlagMeaning::Squadron => "detached as a squadron",
        FlagMeaning::SkirmishersOut => "marked as having skirmishers out",
        FlagMeaning::Nothing => "in no state that a house rule turns on",
    }
}
