//! What a book needs to know of the checks for a hex map. They are code in a later layer, which implements this.

use serde_json::{Map, Value};

use super::SaveShows;
use crate::ruling::Level;

/// The checks that a book may name, and the compiler of a club's own.
pub trait HexChecks {
    fn ids(&self) -> Vec<&'static str>;
    /// Rules whose settings other rules read too, and the name that those go by in the terms.
    fn shared_settings(&self) -> &[(&str, &str)];
    fn check_terms(&self, terms: &Value) -> Result<(), String>;
    /// `None` if no check has this id.
    fn built_in(&self, id: &str, settings: &Map<String, Value>) -> Option<Result<Described, String>>;
    /// A club's own rule, or every fault in it.
    fn cel(&self, rule: &Map<String, Value>, level: Level) -> Result<Described, Vec<String>>;
}

/// What a check says of itself.
pub struct Described {
    pub explanation: String,
    pub save_shows: SaveShows,
    pub warnings: RuleWarnings,
}

/// Why a club's rule may never apply. It is still loaded, since a stored game may have it.
#[derive(Clone, Default)]
pub struct RuleWarnings {
    pub causes: Vec<String>,
    /// The words that it compares with the side's name.
    pub sides_named: Vec<String>,
}

/// What a club's rule is asked about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum RuleSubject {
    /// Each unit, as its side's movement phase ends.
    Unit,
    /// Each unit's part in each action.
    Action,
}
