//! What only a game on a measured table has to show.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::geometry::table::Point;

/// One throw of the arbiter's dice.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Roll {
    pub what: String,
    pub sides: u8,
    /// Empty in a check before signing.
    pub dice: Vec<u8>,
    pub modifiers: Vec<Modifier>,
    pub total: Option<i32>,
    /// What it came to, as far as the club's text or the scenario fixes that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outcome: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Modifier {
    pub by: i32,
    pub why: String,
}

impl Display for Modifier {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{:+} {}", self.by, self.why)
    }
}

impl Display for Roll {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let dice =
            if self.dice.is_empty() { "not rolled yet".into() } else { crate::input::listed(&self.dice) };
        write!(f, "{}, d{}: {dice}", self.what, self.sides)?;
        self.modifiers.iter().try_for_each(|modifier| write!(f, "\n{modifier}"))?;
        let is_a_sum = self.dice.len() + self.modifiers.len() > 1;
        if is_a_sum && let Some(total) = self.total {
            write!(f, "\n= {total}")?;
        }
        self.outcome.iter().try_for_each(|outcome| write!(f, "\n{outcome}"))
    }
}

/// A unit on the table.
#[derive(Debug, Serialize, ToSchema)]
pub struct Stands {
    pub id: String,
    pub name: Option<String>,
    pub side: String,
    pub arm: &'static str,
    pub formation: String,
    pub strength: u32,
    pub state: String,
    /// Its centre.
    #[schema(value_type = Point)]
    pub at: [f64; 2],
    pub facing: f64,
    /// Each stand's corners, the front two first.
    #[schema(value_type = Vec<Vec<Point>>)]
    pub stands: Vec<Vec<[f64; 2]>>,
    /// The id of the unit that it is attached to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attached_to: Option<String>,
    /// The two ends of the field defences that it has dug.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<Point>>)]
    pub defences: Option<[[f64; 2]; 2]>,
}

/// The table itself, and the orders that its book takes.
#[derive(Serialize, ToSchema)]
pub struct Table {
    #[schema(value_type = Point)]
    pub size: [f64; 2],
    pub lengths: &'static str,
    pub features: Vec<TableFeature>,
    /// Each order's verb, its phase if it has one, and an example of the rest.
    pub verbs: Vec<[&'static str; 3]>,
    /// The words that may be added to an order: each one's verb, the word, and what it means.
    pub options: Vec<[&'static str; 3]>,
    /// For each verb that takes one word out of a few, such as a formation: those words.
    pub choices: BTreeMap<&'static str, Vec<&'static str>>,
}

#[derive(Serialize, ToSchema)]
pub struct TableFeature {
    pub name: Option<String>,
    pub kind: String,
    pub is_line: bool,
    #[schema(value_type = Vec<Point>)]
    pub points: Vec<[f64; 2]>,
}
