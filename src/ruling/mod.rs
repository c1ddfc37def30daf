//! Findings, events and reports, as both kinds of game give them, and who reads them.

mod briefing;
mod digest;
mod enemy;
mod finding;
mod in_short;
mod report;
mod rows;
mod sides;
mod situation;
mod table;
mod text;
mod words;

pub use self::briefing::Briefing;
pub use self::digest::Section;
pub use self::enemy::EnemyView;
pub use self::finding::{
    Coverage, EarlierMove, Event, Evidence, Finding, Level, Listing, Measurement, NotChecked, Related,
    WITHHELD,
};
pub use self::in_short::{Harm, counted};
pub use self::report::Report;
pub use self::rows::{Row, rows};
pub use self::sides::{Reader, Side};
pub use self::situation::{
    Due, HeldObjective, NightLines, Objective, Place, Prisoners, Situation, Strength, ToCome, ToPlay,
    UnitView,
};
pub use self::table::{Modifier, Roll, Stands, Table, TableFeature};
pub use self::words::{
    Ammo, Arm, Assumption, Class, Formation, Light, Phase, SETTING_WORDS, State, TIME_FORMAT, Terrain,
    brigade_name,
};
