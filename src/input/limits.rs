//! The limits on what is read. Each is far above real use: the largest real battle has 750 counters on some 100,000 hexes.

pub const FILE_BYTES: usize = 16 << 20;
/// The TOML parser takes a hundred times a file's size in memory.
pub const TOML_BYTES: usize = 1 << 20;
/// Values in any JSON but a hex scenario. Two bytes of JSON can make a value that takes dozens in memory.
pub const VALUES: usize = 500_000;
/// All that one zip holds.
pub const UNPACKED_BYTES: usize = 32 << 20;
pub const ZIP_ENTRIES: usize = 1_000;
pub const ZIP_DEPTH: usize = 3;
/// Lines in written orders.
pub const LINES: usize = 100_000;
/// The words that a mail's writer typed, without what he quotes.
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
/// A refusal lists this many faults, and only counts the rest.
pub const FAULTS: usize = 500;
/// Steps of work in all the judging of one file.
pub const STEPS_A_FILE: usize = 200_000_000;
/// How many of those steps a club's own rules may take together. Finding a save's routes may take as many again.
pub const STEPS_A_SHARE: usize = 20_000_000;
/// One side's units in a hex. A book's rules are not asked of a larger stack.
pub const STACK: usize = 100;
/// What a player writes to another, in characters.
pub const WORDS: usize = 4000;
