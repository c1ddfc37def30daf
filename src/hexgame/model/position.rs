//! Where every unit is, with a spatial index.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::army_index::{Among, ArmyIndex};
use super::{Counter, Memory, Presence, Unit, UnitKey};
use crate::geometry::{Hex, HexIndex};
use crate::input::limits;
use crate::ruling::Side;

/// The index files units by squares of this many hexes a side.
const CELL: i32 = 8;
/// A club may set a distance wider than any map. Beyond this radius it is quicker to go through the whole army than
/// through the cells.
const WIDEST_SEARCH: u32 = 48;

/// Each key has its hex beside it, so that a search reads only the counters that it finds.
type Cells = FxHashMap<(i32, i32), Vec<(Hex, UnitKey)>>;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "Vec<Counter>")]
pub struct Position {
    counters: Vec<Counter>,
    /// For each side, the key of each id.
    keys: [FxHashMap<String, UnitKey>; 2],
    cells: [Cells; 2],
    /// Units with a parent.
    detached: [BTreeSet<UnitKey>; 2],
    /// The greatest depth given so far, so that the next unit can go under or over all others.
    deepest: i64,
    indexes: [ArmyIndex; 2],
}

impl Position {
    /// Adds a unit that is not on the map yet. One that takes a departed unit's id takes its key.
    pub fn enlist(&mut self, unit: Unit) -> UnitKey {
        let fresh = UnitKey(self.counters.len() as u32);
        let key = *self.keys[unit.side].entry(unit.id.clone()).or_insert(fresh);
        if unit.parent.is_some() {
            self.detached[unit.side].insert(key);
        }
        let counter = Counter {
            key,
            memory: Memory::of(&unit),
            unit,
            presence: Presence::Expected,
            depth: 0,
            blind: false,
        };
        if key == fresh {
            self.counters.push(counter);
        } else {
            self.remove(key);
            *self.edit(key) = counter;
        }
        key
    }

    /// Puts a unit at the bottom of a hex.
    pub fn place(&mut self, key: UnitKey, hex: Hex) {
        self.remove(key);
        self.deepest += 1;
        let counter = &mut self.counters[key.0 as usize];
        counter.unit.at = hex;
        counter.presence = Presence::OnMap;
        counter.depth = self.deepest;
        self.cells[counter.side].entry(cell(hex)).or_default().push((hex, key));
    }

    pub fn remove(&mut self, key: UnitKey) {
        let counter = &mut self.counters[key.0 as usize];
        if let Some(keys) = self.cells[counter.side].get_mut(&cell(counter.at)) {
            keys.retain(|(_, other)| *other != key);
        }
        counter.presence = Presence::Gone;
        self.indexes[counter.side] = ArmyIndex::default();
    }

    pub fn take_prisoner(&mut self, key: UnitKey) {
        self.remove(key);
        self.edit(key).presence = Presence::Prisoner;
    }

    pub fn prisoners(&self) -> impl Iterator<Item = &Counter> {
        self.counters.iter().filter(|counter| counter.presence == Presence::Prisoner)
    }

    /// The strength that the side began with and the strength that it still has, of the units that are `counted`.
    /// Reinforcements are included.
    pub fn muster(&self, side: Side, counted: impl Fn(&Unit) -> bool) -> (u64, u64) {
        let army = || self.counters.iter().filter(|counter| counter.side == side && counted(counter));
        let present = army().filter(|counter| {
            matches!(counter.presence, Presence::OnMap | Presence::Expected) || counter.memory.has_exited
        });
        (
            army().map(|counter| u64::from(counter.memory.mustered)).sum(),
            present.map(|counter| u64::from(counter.strength)).sum(),
        )
    }

    pub fn bring_to_top(&mut self, key: UnitKey) {
        self.deepest += 1;
        self.edit(key).depth = -self.deepest;
    }

    /// For changing anything but the unit's id, side and hex, which are indexed.
    pub fn edit(&mut self, key: UnitKey) -> &mut Counter {
        let counter = &mut self.counters[key.0 as usize];
        self.indexes[counter.side] = ArmyIndex::default();
        counter
    }

    pub fn get(&self, key: UnitKey) -> Option<&Counter> {
        self.counters.get(key.0 as usize)
    }

    /// The unit with this id, on the map or not.
    pub fn find(&self, side: Side, id: &str) -> Option<&Counter> {
        self.keys[side].get(id).map(|key| &self[*key])
    }

    /// Both sides' units, on the map or not.
    pub fn counters(&self) -> &[Counter] {
        &self.counters
    }

    /// The side's units that are on the map.
    pub fn army(&self, side: Side) -> impl Iterator<Item = &Counter> {
        self.counters.iter().filter(move |counter| counter.side == side && counter.on_map())
    }

    pub fn detached(&self, side: Side) -> impl Iterator<Item = &Counter> {
        self.detached[side].iter().map(|key| &self[*key]).filter(|counter| counter.on_map())
    }

    pub fn keys_of(&self, side: Side) -> Vec<UnitKey> {
        self.army(side).map(|counter| counter.key).collect()
    }

    /// A side's units within `radius`, in no useful order.
    pub fn near(&self, side: Side, hex: Hex, radius: u32) -> impl Iterator<Item = &Counter> {
        let reach = radius as i32;
        let (left, top) = cell(Hex::new(hex.x - reach, hex.y - reach));
        let (right, bottom) = cell(Hex::new(hex.x + reach, hex.y + reach));
        // One of the two sources is left empty: the cells for a wide search, and the counters for a narrow one.
        let (columns, counters) =
            if radius > WIDEST_SEARCH { (0..0, &self.counters[..]) } else { (left..right + 1, &[][..]) };
        let is_near = move |at: Hex| at.distance(hex) <= radius;
        let from_cells = columns
            .flat_map(move |x| (top..=bottom).map(move |y| (x, y)))
            .filter_map(move |cell| self.cells[side].get(&cell))
            .flatten()
            .filter(move |(at, _)| is_near(*at))
            .map(|(_, key)| &self[*key]);
        let from_army = counters
            .iter()
            .filter(move |counter| counter.side == side && counter.on_map() && is_near(counter.at));
        from_cells.chain(from_army)
    }

    /// The side's nearest unit that is `wanted`. Ties go to the unit listed first.
    pub fn nearest(
        &self,
        side: Side,
        hex: Hex,
        among: Among,
        wanted: impl Fn(&Counter) -> bool,
    ) -> Option<&Counter> {
        let index = &self.indexes[side].by_place[among as usize];
        // Most searches end close by, and then no index is needed.
        if index.get().is_none() {
            for radius in [4, 16] {
                let near = self.near(side, hex, radius).filter(|unit| among.includes(unit) && wanted(unit));
                if let Some(nearest) = near.min_by_key(|unit| (unit.at.distance(hex), unit.key)) {
                    return Some(nearest);
                }
            }
        }
        let index = index.get_or_init(|| {
            let units = self.army(side).filter(|unit| among.includes(unit));
            HexIndex::new(units.map(|unit| (unit.key, unit.at))).into()
        });
        index.nearest(hex, |key| wanted(&self[key])).map(|(key, _)| &self[key])
    }

    /// The side's units on the map that are in this command or in one below it, in the order in which they are listed.
    pub fn under(&self, side: Side, command: &str) -> Vec<&Counter> {
        // Sorted by path, a command's units lie together, and so do all those below it.
        let path = |key: &UnitKey| self[*key].command.as_deref().unwrap_or_default();
        let sorted = self.indexes[side].by_command.get_or_init(|| {
            let mut keys = self.keys_of(side);
            keys.sort_by_key(path);
            keys.into()
        });
        let starting_with = |start: &str| {
            let rest = &sorted[sorted.partition_point(|key| path(key) < start)..];
            &rest[..rest.partition_point(|key| path(key).starts_with(start))]
        };
        let same = starting_with(command).iter().take_while(|key| path(key) == command);
        let below = starting_with(&format!("{command}/"));
        let mut units: Vec<_> = same.chain(below).map(|key| &self[*key]).collect();
        units.sort_by_key(|unit| unit.key);
        units
    }

    /// Whether the unit's hex holds more than [`limits::STACK`] of its side. The rules are not asked about such a
    /// stack.
    pub fn is_past_stack_limit(&self, unit: &Unit) -> bool {
        let Some(filed) = self.cells[unit.side].get(&cell(unit.at)) else { return false };
        filed.len() > limits::STACK
            && filed.iter().filter(|(at, _)| *at == unit.at).nth(limits::STACK).is_some()
    }

    /// A side's units in one hex, from the top down.
    pub fn stack(&self, side: Side, hex: Hex) -> Vec<&Counter> {
        let mut stack: Vec<_> = self.near(side, hex, 0).collect();
        stack.sort_by_key(|counter| counter.depth);
        stack
    }

    /// A side's units hex by hex, each stack from the top down.
    pub fn stacked(&self, side: Side) -> Vec<&Counter> {
        let mut army: Vec<_> = self.army(side).collect();
        army.sort_by_key(|counter| (counter.at, counter.depth));
        army
    }
}

fn cell(hex: Hex) -> (i32, i32) {
    (hex.x.div_euclid(CELL), hex.y.div_euclid(CELL))
}

impl std::ops::Index<UnitKey> for Position {
    type Output = Counter;

    fn index(&self, key: UnitKey) -> &Counter {
        &self.counters[key.0 as usize]
    }
}

impl From<Vec<Counter>> for Position {
    fn from(counters: Vec<Counter>) -> Self {
        let mut position = Self::default();
        for counter in &counters {
            position.keys[counter.side].insert(counter.id.clone(), counter.key);
            if counter.parent.is_some() {
                position.detached[counter.side].insert(counter.key);
            }
            position.deepest = position.deepest.max(counter.depth.abs());
            if counter.on_map() {
                position.cells[counter.side]
                    .entry(cell(counter.at))
                    .or_default()
                    .push((counter.at, counter.key));
            }
        }
        Self { counters, ..position }
    }
}

impl Serialize for Position {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.counters.serialize(serializer)
    }
}
