//! What the bits of a counter's flags mean. No source documents them, so they are scenario data.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray, VariantNames};

use super::{Ammo, Arm, Assumption, Formation, State, Unit};

/// The tag that keeps a flag with no known meaning on its unit. The bit's number follows.
pub const FLAG_TAG: &str = "flag-";

/// What one bit says of a counter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[derive(Display, EnumString, VariantNames, VariantArray, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum FlagMeaning {
    Square,
    Routed,
    Disordered,
    /// The evidence is weak, so the unit's state stays a guess.
    ProbablyDisordered,
    LowAmmo,
    OutOfAmmo,
    Isolated,
    Captured,
    Charging,
    HasFired,
    HasMeleed,
    Fixed,
    /// In column, limbered or mounted.
    Column,
    ExtendedLine,
    Skirmishers,
    Squadron,
    SkirmishersOut,
    /// Nothing that a house rule turns on.
    Nothing,
}

/// The meaning of each bit that has one, by the bit's number from 0 to 31.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, utoipa::ToSchema)]
pub struct FlagTable(pub BTreeMap<u8, FlagMeaning>);

impl Default for FlagTable {
    /// As read from the real scenarios of one title. Stored games rely on these.
    fn default() -> Self {
        use FlagMeaning::*;
        Self(BTreeMap::from([
            (9, Fixed),
            (12, ProbablyDisordered),
            (18, Column),
            (22, ExtendedLine),
            (23, Skirmishers),
            (25, Squadron),
            (27, SkirmishersOut),
        ]))
    }
}

impl FlagTable {
    pub fn knows(&self, meaning: FlagMeaning) -> bool {
        self.0.values().any(|known| *known == meaning)
    }
}

impl Unit {
    /// The bits that its counter carries and that have no known meaning.
    pub fn undecoded_flags(&self) -> impl Iterator<Item = u8> {
        self.tags.iter().filter_map(|tag| tag.strip_prefix(FLAG_TAG)?.parse().ok())
    }

    /// Reads a bit that was undecoded until now. The next save is read by the whole table.
    pub fn decode_flag(&mut self, bit: u8, meaning: FlagMeaning) {
        if !self.undecoded_flags().any(|own| own == bit) {
            return;
        }
        self.tags.retain(|tag| *tag != format!("{FLAG_TAG}{bit}"));
        if self.undecoded_flags().next().is_none() {
            let is_state_doubtful = self.state == State::Disordered;
            self.assumed.retain(|value| match value {
                Assumption::Formation => false,
                Assumption::State => is_state_doubtful,
                _ => true,
            });
        }
        match meaning {
            FlagMeaning::Square if self.arm == Arm::Infantry => self.formation = Some(Formation::Square),
            FlagMeaning::Routed => self.state = State::Routed,
            FlagMeaning::Disordered => self.state = self.state.max(State::Disordered),
            FlagMeaning::LowAmmo => self.ammo = self.ammo.max(Ammo::Low),
            FlagMeaning::OutOfAmmo => self.ammo = Ammo::Out,
            FlagMeaning::Isolated => self.isolated = Some(true),
            FlagMeaning::Fixed => self.fixed = true,
            _ => {}
        }
    }
}
