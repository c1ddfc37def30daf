//! How a game's parts are numbered.

use std::fmt;
use std::num::{ParseIntError, TryFromIntError};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A part's number. Parts are numbered from 1, and one that is undone keeps its number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Seq(pub i32);

impl Seq {
    /// Before any part: the deployment.
    pub const START: Self = Self(0);
    pub const FIRST: Self = Self(1);
    /// Later than any part, for a range that has no end.
    pub const MAX: Self = Self(i32::MAX);

    /// 1, 2, 3 and so on, for numbering parts that are in order.
    pub fn in_order() -> impl Iterator<Item = Self> {
        (1..).map(Self)
    }

    /// The number of the last part of a game that has `count` of them.
    pub fn last_of(count: usize) -> Self {
        Self(count as i32)
    }

    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }

    pub fn previous(self) -> Self {
        self.back(1)
    }

    /// The number so many parts earlier. It may be before the start.
    pub fn back(self, parts: i32) -> Self {
        Self(self.0 - parts)
    }

    /// Each number from this one to `last`, both included.
    pub fn through(self, last: Self) -> impl DoubleEndedIterator<Item = Self> {
        (self.0..=last.0).map(Self)
    }
}

impl fmt::Display for Seq {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Seq {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Self)
    }
}

impl TryFrom<i64> for Seq {
    type Error = TryFromIntError;

    fn try_from(number: i64) -> Result<Self, Self::Error> {
        number.try_into().map(Self)
    }
}
