//! Far above real use: the largest real battle has 750 counters on some 100,000 hexes.

pub const FILE_BYTES: usize = 16 << 20;
/// Its parser takes a hundred times that in memory.
pub const TOML_BYTES: usize = 1 << 20;
/// In any JSON but a hex scenario. Two bytes can make a value, which takes dozens in memory.
pub const VALUES: usize = 500_000;
/// All that one zip holds.
pub const UNPACKED_BYTES: usize = 32 << 20;
pub const ZIP_ENTRIES: usize = 1_000;
pub const ZIP_DEPTH: usize = 3;
/// In written orders.
pub const LINES: usize = 100_000;
/// Of a mail's own words.
pub const MAIL_TEXT_BYTES: usize = 256 << 10;
/// Characters in a line of written orders.
pub const LINE: usize = 2_000;
/// Hexes tried in finding all the paths of one file of orders.
pub const ROUTE_SEARCH: usize = 2_000_000;
/// Counters that are parts of one unit, in a save.
pub const FAMILY: usize = 64;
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
/// For all the judging of one file.
pub const STEPS_A_FILE: usize = 200_000_000;
/// Of those, for a club's own rules together, and as many for finding a save's routes.
pub const STEPS_A_SHARE: usize = 20_000_000;
/// A book's rules are not asked of the units in a hex that holds more of one side's.
pub const STACK: usize = 100;
/// What a player writes to another, in characters.
pub const WORDS: usize = 4000;
