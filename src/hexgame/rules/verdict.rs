use crate::geometry::Hex;
use crate::hexgame::model::{Assumption, Counter, UnitKey};
use crate::input::listed;

pub enum Verdict {
    Flag(Flag),
    /// The side lacks the evidence. The umpire, who sees everything, may still have a question.
    NotChecked {
        reason: String,
        for_umpire: Option<Flag>,
    },
}

/// A breach as a check saw it. The book decides its level, and the engine who may read it.
#[derive(Clone, Debug, Default)]
pub struct Flag {
    /// It turns on intent, so it is a query at most.
    pub doubtful: bool,
    /// It only warns, so it is a note.
    pub blameless: bool,
    /// What happened, what was measured, and the limit.
    pub message: String,
    /// What would be legal. The opponent is never shown this.
    pub advice: Option<String>,
    /// Every hex at which the message places the unit. Empty means where it stands.
    pub hexes: Vec<Hex>,
    pub related: Vec<UnitKey>,
    /// The figure and its limit.
    pub measure: Option<(u32, u32)>,
    pub rests_on: Vec<Assumption>,
    /// Guessed values that the breach is so far beyond that no true value would undo it.
    pub holds_whatever: Vec<Assumption>,
    /// Under fog the opponent is told this, and nothing else.
    pub notice: Option<&'static str>,
}

impl Flag {
    pub fn breach(message: String) -> Self {
        Self { message, ..Self::default() }
    }

    pub fn query(message: String) -> Self {
        Self { doubtful: true, ..Self::breach(message) }
    }

    pub fn note(message: String) -> Self {
        Self { blameless: true, ..Self::breach(message) }
    }

    /// For a question that only the umpire can ask, since the side lacks the evidence.
    pub fn for_umpire(self) -> Self {
        Self { doubtful: true, advice: None, ..self }
    }

    pub fn advise(self, advice: impl Into<String>) -> Self {
        Self { advice: Some(advice.into()), ..self }
    }

    pub fn refuge(self, hex: Hex) -> Self {
        self.advise(format!("It could have ended its move legally at {hex}."))
    }

    /// The evidence for a unit that is only `distance` from `other`.
    pub fn too_near(self, other: &Counter, (distance, limit): (u32, u32), refuge: Hex) -> Self {
        self.measured(distance, limit).citing(other).refuge(refuge)
    }

    pub fn at(mut self, hex: Hex) -> Self {
        self.hexes.push(hex);
        self
    }

    pub fn citing(mut self, unit: &Counter) -> Self {
        self.related.push(unit.key);
        self
    }

    pub fn measured(self, figure: u32, limit: u32) -> Self {
        Self { measure: Some((figure, limit)), ..self }
    }

    pub fn resting_on(mut self, value: Assumption) -> Self {
        self.rests_on.push(value);
        self
    }

    pub fn raise(self) -> Option<Verdict> {
        Some(Verdict::Flag(self))
    }
}

/// "1 hex", "3 hexes"
pub fn hexes(count: u32) -> String {
    format!("{count} {}", if count == 1 { "hex" } else { "hexes" })
}

pub fn names(units: &[&Counter]) -> String {
    listed(units.iter().map(|unit| unit.label()))
}

pub fn strength(units: &[&Counter]) -> u32 {
    units.iter().map(|unit| unit.strength).sum()
}

/// "3 hexes from", or "in the same hex as"
pub fn hexes_from(count: u32) -> String {
    if count == 0 { "in the same hex as".into() } else { format!("{} from", hexes(count)) }
}
