//! Findings, events and reports, as both kinds of game give them, and who reads them.
//!
//! These are only the results, and how they are set out as text. Start at [`Report`]. For a hex game, a finding's
//! level is decided in `hexgame::play::grade`, and what each reader is told of it in `hexgame::views`.

mod briefing;
mod enemy;
mod event;
mod finding;
mod in_short;
mod report;
mod rows;
mod sections;
mod sides;
mod situation;
mod table;
mod text;
mod words;

pub use self::briefing::Briefing;
pub use self::enemy::EnemyView;
pub use self::event::{Event, Harm};
pub use self::finding::{
    Coverage, EarlierMove, Evidence, Finding, Level, Listing, Measurement, NotChecked, Related, WITHHELD,
};
pub use self::report::Report;
pub use self::rows::{Row, rows};
pub use self::sections::Section;
pub use self::sides::{Reader, Side};
pub use self::situation::{
    Due, HeldObjective, NightLines, Objective, Place, Prisoners, Situation, Strength, ToCome, ToPlay,
    UnitView,
};
pub use self::table::{Modifier, Roll, Stands, Table, TableFeature};
pub use self::words::{
    Ammo, Arm, Assumption, Class, Formation, Light, Phase, SETTING_WORDS, State, TIME_FORMAT, Terrain,
    brigade_name, time_in_words,
};
