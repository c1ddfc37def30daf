//! Where every unit is, with a spatial index.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::army_index::ArmyIndex;
use super::{Memory, Unit};
use crate::geometry::Hex;
use crate::input::limits;
use crate::ruling::Side;

/// The index files units by squares of this many hexes a side.
const CELL: i32 = 8;
const WIDEST_SEARCH: u32 = 48;

/// A unit for the whole game. Keys count hidden units too, so no reader is ever shown one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct UnitKey(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Presence {
    Expected,
    OnMap,
    /// It has surrendered. It stays in sight of both sides, and counts for nothing.
    Prisoner,
    Gone,
}

/// A unit, and what the arbiter remembers about it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Counter {
    pub key: UnitKey,
    pub unit: Unit,
    presence: Presence,
    /// Lower is nearer the top of the hex.
    depth: i64,
    /// An unexplained result moved it, so it sees nothing new until the next file.
    pub blind: bool,
    pub memory: Memory,
}

impl std::ops::Deref for Counter {
    type Target = Unit;

    fn deref(&self) -> &Unit {
        &self.unit
    }
}

impl Counter {
    pub fn presence(&self) -> Presence {
        self.presence
    }

    /// A copy in another hex, for asking what would hold if it stood there.
    pub fn standing_at(&self, hex: Hex) -> Self {
        let mut copy = self.clone();
        copy.unit.at = hex;
        copy
    }

    pub fn on_map(&self) -> bool {
        self.presence == Presence::OnMap
    }
}

/// Each key has its hex beside it, so that a search reads only the counters that it finds.
type Cells = FxHashMap<(i32, i32), Vec<(Hex, UnitKey)>>;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "Vec<Counter>")]
pub struct Position {
    counters: Vec<Counter>,
    keys: [FxHashMap<String, UnitKey>; 2],
    cells: [Cells; 2],
    /// Units with a parent.
    detached: [BTreeSet<UnitKey>; 2],
    deepest: i64,
    pub(super) indexes: [ArmyIndex; 2],
}

impl Position {
    /// Adds a unit that is not on the map yet. One that takes a departed unit's id takes its key.
    pub fn enlist(&mut self, unit: Unit) -> UnitKey {
        let fresh = UnitKey(self.counters.len() as u32);
        let key = *self.keys[unit.side].entry(unit.id.clone()).or_insert(fresh);
        self.detached[unit.side].extend(unit.parent.is_some().then_some(key));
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

    /// What the side began with and what it still has, reinforcements included.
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

    /// For anything but the unit's id, side and hex, which are indexed.
    pub fn edit(&mut self, key: UnitKey) -> &mut Counter {
        let counter = &mut self.counters[key.0 as usize];
        self.indexes[counter.side] = ArmyIndex::default();
        counter
    }

    pub fn get(&self, key: UnitKey) -> Option<&Counter> {
        self.counters.get(key.0 as usize)
    }

    /// On the map or not.
    pub fn find(&self, side: Side, id: &str) -> Option<&Counter> {
        self.keys[side].get(id).map(|key| &self[*key])
    }

    /// On the map or not.
    pub fn counters(&self) -> &[Counter] {
        &self.counters
    }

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
        // A club may set a distance wider than any map. Then the army is quicker to go through.
        let is_wide = radius > WIDEST_SEARCH;
        let cells = (left..=right)
            .take_while(move |_| !is_wide)
            .flat_map(move |x| (top..=bottom).map(move |y| (x, y)));
        let is_near = move |at: Hex| at.distance(hex) <= radius;
        let filed = cells.filter_map(move |cell| self.cells[side].get(&cell)).flatten();
        let listed = is_wide.then(|| self.army(side)).into_iter().flatten();
        (filed.filter(move |(at, _)| is_near(*at)).map(|(_, key)| &self[*key]))
            .chain(listed.filter(move |counter| is_near(counter.at)))
    }

    /// Whether the unit's hex holds more of its side than the rules are asked about.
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
            position.detached[counter.side].extend(counter.parent.is_some().then_some(counter.key));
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
