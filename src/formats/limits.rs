//! Far above real use: the largest real battle has 750 counters on some 100,000 hexes.

pub const FILE_BYTES: usize = 16 << 20;
pub const MAP_SIDE: u32 = 1_000;
pub const UNITS: usize = 10_000;
pub const ACTIONS: usize = 20_000;
pub const PATH: usize = 100;
pub const STRENGTH: u32 = 100_000;
pub const TURNS: u32 = 10_000;
/// Characters in an id or a name.
pub const NAME: usize = 200;
/// Any number in a scenario's parameters or a rule's settings.
pub const SETTING: u32 = 100_000;
/// A refusal counts the faults past this many.
pub const FAULTS: usize = 500;
