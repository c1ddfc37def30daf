//! What a check finds.

use serde::{Deserialize, Serialize};

use super::message::{Mention, Message, Part};
use crate::geometry::Hex;
use crate::hexgame::model::{Assumption, Counter};
use crate::ruling::Level;

pub enum Verdict {
    Breach(Box<Breach>),
    /// The evidence is missing, for this reason.
    NotChecked(String),
}

/// A breach as a check saw it. Grading may still lower its level.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Breach {
    /// The gravest that the finding can be. A query turns on intent, and a note only warns.
    pub level: Level,
    /// What the unit did, or what was done to it.
    pub deed: Message,
    /// For an enemy that the move harmed or moved: what the sender's own units have to do with that.
    pub grounds: Message,
    /// What the rule asks, in words that suit any unit.
    pub requirement: Option<String>,
    /// What this unit could have done.
    pub advice: Option<String>,
    /// A hex in which it would be legal.
    pub legal_place: Option<Hex>,
    /// Where it happened. Empty means where the unit stands.
    pub hexes: Vec<Hex>,
    /// Other units that it turns on, besides those that the sentences name.
    pub cited: Vec<Mention>,
    /// The figure and its limit.
    pub measure: Option<(u32, u32)>,
    pub shared_by: Option<Group>,
    pub basis: Basis,
    pub rests_on: Vec<Assumption>,
    /// Guessed values that cannot excuse this breach, because it is too far over the limit for any true value.
    pub holds_whatever: Vec<Assumption>,
}

/// The units that get one finding between them, if they broke the rule in the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Group {
    Stack,
    Brigade,
    Army,
}

/// What a breach takes for granted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Basis {
    /// Nothing but the move.
    Move,
    /// That the position before the move is the one from which it was played.
    PositionBefore,
    /// The same, for a change that the game never makes, such as a gain in strength. A false position before is then
    /// the likelier cause.
    ImpossibleChange,
    /// That the side's game shows it no more of the enemy than is in sure sight.
    SureSight,
    /// That a unit in a save went the likeliest way, when another might not break the rule.
    LikeliestWay,
    /// That who attacked in a save, and when, is as the saves make likeliest.
    LikeliestActions,
    /// That the lines stood at nightfall as they do in the battle's first position, which was saved later that night.
    FirstPosition,
}

impl Breach {
    /// `deed` follows the unit's name: "stands in square in the woods."
    pub fn new(deed: impl Into<String>) -> Self {
        Self::worded(Message(vec![Part::Subject]).then(" ").then(deed))
    }

    /// The same, for a breach that is at most a query.
    pub fn query(deed: impl Into<String>) -> Self {
        Self::new(deed).at_most(Level::Query)
    }

    /// With a whole message of its own.
    pub fn worded(deed: Message) -> Self {
        Self {
            level: Level::Violation,
            deed,
            grounds: Message::default(),
            requirement: None,
            advice: None,
            legal_place: None,
            hexes: Vec::new(),
            cited: Vec::new(),
            measure: None,
            shared_by: None,
            basis: Basis::Move,
            rests_on: Vec::new(),
            holds_whatever: Vec::new(),
        }
    }

    pub fn at_most(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// Adds words to the sentence about the deed.
    pub fn then(self, words: impl Into<String>) -> Self {
        Self { deed: self.deed.then(words), ..self }
    }

    /// Adds a space and the name of another unit.
    pub fn naming(self, unit: &Counter) -> Self {
        Self { deed: self.deed.naming(unit), ..self }
    }

    /// Adds a space and another hex in which the unit is, or was.
    pub fn place(self, hex: Hex) -> Self {
        Self { deed: self.deed.with_space(Part::Place(hex)), ..self }
    }

    /// Adds a space and one of the unit's own figures. A reader who may not know it gets the `rough` words.
    pub fn figure(self, exact: impl Into<String>, rough: impl Into<String>) -> Self {
        Self { deed: self.deed.with_space(Part::Figure { exact: exact.into(), rough: rough.into() }), ..self }
    }

    pub fn because(self, grounds: Message) -> Self {
        Self { grounds, ..self }
    }

    pub fn requires(self, requirement: impl Into<String>) -> Self {
        Self { requirement: Some(requirement.into()), ..self }
    }

    pub fn advise(self, advice: impl Into<String>) -> Self {
        Self { advice: Some(advice.into()), ..self }
    }

    /// Advises that the unit could have ended its move in `hex`.
    pub fn refuge(self, hex: Hex) -> Self {
        self.advise(format!("It could have ended its move legally at {hex}.")).with_legal_place(hex)
    }

    pub fn with_legal_place(self, hex: Hex) -> Self {
        Self { legal_place: Some(hex), ..self }
    }

    pub fn at(mut self, hex: Hex) -> Self {
        self.hexes.push(hex);
        self
    }

    pub fn citing(mut self, unit: &Counter) -> Self {
        self.cited.push(Mention::of(unit));
        self
    }

    pub fn measured(self, figure: u32, limit: u32) -> Self {
        Self { measure: Some((figure, limit)), ..self }
    }

    pub fn shared_by(self, group: Group) -> Self {
        Self { shared_by: Some(group), ..self }
    }

    pub fn based_on(self, basis: Basis) -> Self {
        Self { basis, ..self }
    }

    pub fn resting_on(mut self, value: Assumption) -> Self {
        self.rests_on.push(value);
        self
    }

    /// The other units that it turns on.
    pub fn related(&self) -> impl Iterator<Item = Mention> {
        self.deed.mentions().chain(self.grounds.mentions()).chain(self.cited.iter().copied())
    }

    /// Ends a check, as what its hook returns.
    pub fn raise(self) -> Option<Verdict> {
        Some(Verdict::Breach(Box::new(self)))
    }
}
