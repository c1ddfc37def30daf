//! The types of a rule's expressions, and their values.

use std::fmt;

use crate::geometry::Hex;
use crate::hexgame::model::{Counter, UnitKey};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    Bool,
    Number,
    /// With the words that it can be, if they are few.
    Text(&'static [&'static str]),
    Unit,
    Hex,
    Action,
    Army,
    List(&'static Type),
}

pub const TEXT: Type = Type::Text(&[]);

impl Type {
    /// Whether the two can be compared. Any text fits any other.
    pub fn fits(self, other: Self) -> bool {
        match (self, other) {
            (Self::Text(_), Self::Text(_)) => true,
            (Self::List(item), Self::List(other)) => item.fits(*other),
            _ => self == other,
        }
    }

    /// The type of a list of these. `None` if there can be none: lists do not nest.
    pub fn list(self) -> Option<Self> {
        Some(Self::List(match self {
            Self::Bool => &Self::Bool,
            Self::Number => &Self::Number,
            Self::Text(_) => &TEXT,
            Self::Unit => &Self::Unit,
            Self::Hex => &Self::Hex,
            Self::Action | Self::Army | Self::List(_) => return None,
        }))
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => f.write_str("true or false"),
            Self::Number => f.write_str("number"),
            Self::Text(_) => f.write_str("text"),
            Self::Unit => f.write_str("unit"),
            Self::Hex => f.write_str("hex"),
            Self::Action => f.write_str("action"),
            Self::Army => f.write_str("army"),
            Self::List(item) => write!(f, "{item} list"),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Bool(bool),
    Int(i64),
    Double(f64),
    Text(String),
    Unit(UnitKey),
    /// With the hex that it was entered from, if it is a step of a path.
    Hex(Hex, Option<Hex>),
    List(Vec<Value>),
    /// The action, the army, or a unit or hex that is not there.
    Nothing,
}

impl Value {
    /// Text, which is blank for `None`.
    pub fn word(word: Option<impl ToString>) -> Self {
        Self::Text(word.map(|word| word.to_string()).unwrap_or_default())
    }

    pub fn count(number: impl TryInto<i64>) -> Self {
        Self::Int(number.try_into().unwrap_or(i64::MAX))
    }

    pub fn units<'a>(units: impl IntoIterator<Item = &'a Counter>) -> Self {
        Self::List(units.into_iter().map(|unit| Self::Unit(unit.key)).collect())
    }

    /// What a field of a unit or hex that is not there reads as.
    pub fn blank(of: Type) -> Self {
        match of {
            Type::Bool => Self::Bool(false),
            Type::Number => Self::Int(0),
            Type::Text(_) => Self::Text(String::new()),
            Type::List(_) => Self::List(Vec::new()),
            Type::Unit | Type::Hex | Type::Action | Type::Army => Self::Nothing,
        }
    }

    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Int(number) => Some(number as f64),
            Self::Double(number) => Some(number),
            _ => None,
        }
    }

    pub fn equals(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Hex(hex, _), Self::Hex(other, _)) => hex == other,
            _ => self == other || self.number().is_some_and(|number| Some(number) == other.number()),
        }
    }
}
