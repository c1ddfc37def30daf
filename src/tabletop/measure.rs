//! Lengths as a book sets them, and as a finding shows them.

use serde::Deserialize;

use crate::geometry::table::{ONE, Point};

/// A setting in whole inches or paces, held in thousandths.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(from = "u32")]
pub struct Length(pub i64);

impl From<u32> for Length {
    fn from(whole: u32) -> Self {
        Self(i64::from(whole) * ONE)
    }
}

/// What a finding measured.
pub struct Measure {
    /// The line to draw on the table.
    pub line: Vec<Point>,
    /// Its length as the rule counts it, which may include the cost of terrain.
    pub length: i64,
    pub limit: i64,
}
