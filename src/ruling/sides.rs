//! The two sides, and everyone who may read of their game.

use serde::{Deserialize, Serialize};

/// A side by its place in the scenario. The first moves first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    First,
    Second,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::First, Self::Second];

    pub fn enemy(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }

    pub fn named(name: &str, sides: &[String; 2]) -> Option<Self> {
        Self::BOTH.into_iter().find(|side| sides[*side] == name)
    }
}

impl<T> std::ops::Index<Side> for [T; 2] {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        &self[side as usize]
    }
}

impl<T> std::ops::IndexMut<Side> for [T; 2] {
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self[side as usize]
    }
}

/// Whose view it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reader {
    Side(Side),
    Umpire,
    Public,
}

impl Reader {
    pub const ALL: [Self; 4] =
        [Self::Side(Side::First), Self::Side(Side::Second), Self::Umpire, Self::Public];

    pub fn name(self, sides: &[String; 2]) -> &str {
        match self {
            Self::Side(side) => &sides[side],
            Self::Umpire => "umpire",
            Self::Public => "public",
        }
    }

    pub fn named(name: &str, sides: &[String; 2]) -> Option<Self> {
        Self::ALL.into_iter().find(|reader| reader.name(sides) == name)
    }
}
