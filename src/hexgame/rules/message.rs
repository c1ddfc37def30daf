//! A sentence in parts. Its units are given names only when a report is written.

use serde::{Deserialize, Serialize};

use crate::geometry::Hex;
use crate::hexgame::model::{Counter, UnitKey, UnitKind};
use crate::ruling::Side;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Message(pub Vec<Part>);

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Part {
    Words(String),
    /// The unit being judged, with its brigade and where it stands.
    Subject,
    /// A sentence with the subject's brigade and where it stands, for a message that has no `Subject`.
    Whereabouts,
    Unit(Mention),
    /// Another hex in which the subject is, or was.
    Place(Hex),
    /// A figure of the subject's that the map does not show, such as "30 men", and the same without it: "men".
    Figure {
        exact: String,
        rough: String,
    },
}

/// A unit as it stood when it was judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Mention {
    pub key: UnitKey,
    pub side: Side,
    pub at: Hex,
    pub kind: UnitKind,
}

impl Mention {
    pub fn of(unit: &Counter) -> Self {
        Self { key: unit.key, side: unit.side, at: unit.at, kind: unit.kind() }
    }
}

impl Message {
    pub fn new(words: impl Into<String>) -> Self {
        Self(vec![Part::Words(words.into())])
    }

    pub fn then(mut self, words: impl Into<String>) -> Self {
        self.0.push(Part::Words(words.into()));
        self
    }

    /// Adds a space and the unit.
    pub fn naming(self, unit: &Counter) -> Self {
        self.with_space(Part::Unit(Mention::of(unit)))
    }

    pub(super) fn with_space(self, part: Part) -> Self {
        let mut message = self.then(" ");
        message.0.push(part);
        message
    }

    pub fn mentions(&self) -> impl Iterator<Item = Mention> {
        self.0.iter().filter_map(|part| match part {
            Part::Unit(mention) => Some(*mention),
            _ => None,
        })
    }
}

/// "1 hex", "3 hexes"
pub fn hexes(count: u32) -> String {
    format!("{count} {}", if count == 1 { "hex" } else { "hexes" })
}

/// "3 hexes from", or "in the same hex as"
pub fn hexes_from(count: u32) -> String {
    if count == 0 { "in the same hex as".into() } else { format!("{} from", hexes(count)) }
}
