//! How entries, links and routes name a seat.

use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Tells one of a game's seats from the others. Seats are numbered from 1, in the order in which they were opened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SeatNumber(pub i32);

impl SeatNumber {
    /// 1, 2, 3 and so on, for numbering the seats that a game is created with.
    pub fn in_order() -> impl Iterator<Item = Self> {
        (1..).map(Self)
    }

    /// The number for a new seat in a game that has had `count` seats.
    pub fn after(count: usize) -> Self {
        Self(count as i32 + 1)
    }
}

impl fmt::Display for SeatNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for SeatNumber {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Self)
    }
}
