//! What the bits of a counter's flags mean. No source documents them, so they are scenario data.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray, VariantNames};

use super::{Ammo, Arm, Assumption, Formation, State, Unit};

/// The tag that keeps a flag with no known meaning on its unit. The bit's number follows.
pub const FLAG_TAG: &str = "flag-";

/// The tag of a wagon that has changed sides.
pub const CAPTURED_TAG: &str = "captured";

/// Marks half of an extended line.
pub const EXTENDED_TAG: &str = "extended-line";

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
#[schema(value_type = BTreeMap<String, FlagMeaning>)]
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

    /// Applies a bit's newly agreed meaning, so that the unit is as the next save will show it. `table` already has
    /// that meaning. A capture changes the armies, so it waits for the next save.
    pub fn decode_flag(&mut self, bit: u8, table: &FlagTable) {
        let Some(&meaning) = table.0.get(&bit) else { return };
        let was_disorder = self.seems_disordered_by(bit, table);
        let was_undecoded = self.undecoded_flags().any(|own| own == bit);
        if !was_undecoded && !was_disorder {
            if meaning == FlagMeaning::Isolated {
                self.isolated.get_or_insert(false);
            }
            return;
        }
        self.tags.retain(|tag| *tag != format!("{FLAG_TAG}{bit}"));
        if !was_undecoded {
            self.state = State::Good;
        }
        self.apply_flag(meaning);
        if self.undecoded_flags().next().is_none() {
            let is_state_sure = self.state != State::Disordered
                || meaning == FlagMeaning::Disordered
                || !table.knows(FlagMeaning::ProbablyDisordered);
            self.assumed.retain(|value| match value {
                Assumption::Formation => !was_undecoded,
                Assumption::State => !is_state_sure,
                _ => true,
            });
        }
    }

    /// Whether the unit is taken for disordered only because this bit was thought to mean that.
    fn seems_disordered_by(&self, bit: u8, table: &FlagTable) -> bool {
        let is_disorder_a_guess =
            self.state == State::Disordered && self.assumed.contains(&Assumption::State);
        // If another bit means disorder too, there is no telling which of them the unit carries.
        let other_means_disorder = table.0.iter().any(|(other, meaning)| {
            *other != bit && matches!(meaning, FlagMeaning::Disordered | FlagMeaning::ProbablyDisordered)
        });
        is_disorder_a_guess
            && !other_means_disorder
            && FlagTable::default().0.get(&bit) == Some(&FlagMeaning::ProbablyDisordered)
    }

    fn apply_flag(&mut self, meaning: FlagMeaning) {
        use FlagMeaning::*;
        // An import takes a ship for guns, and marks its arm as a guess. Ships do not limber.
        let is_ship = self.arm == Arm::Artillery && self.assumed.contains(&Assumption::Arm);
        match meaning {
            Skirmishers if self.arm == Arm::Infantry => self.formation = Some(Formation::Skirmish),
            Square if self.is_battalion() => self.formation = Some(Formation::Square),
            Column if self.is_in(Formation::Line) => self.formation = Some(Formation::Column),
            Column if self.arm == Arm::Artillery && !is_ship => self.formation = Some(Formation::Limbered),
            Squadron if self.is_in(Formation::Mounted) => self.formation = Some(Formation::Squadron),
            Routed => self.state = State::Routed,
            Disordered | ProbablyDisordered => self.state = self.state.max(State::Disordered),
            LowAmmo => self.ammo = self.ammo.max(Ammo::Low),
            OutOfAmmo => self.ammo = Ammo::Out,
            Isolated => self.isolated = Some(true),
            Fixed => self.fixed = true,
            ExtendedLine if !self.tags.iter().any(|tag| tag == EXTENDED_TAG) => {
                self.tags.push(EXTENDED_TAG.into())
            }
            _ => {}
        }
    }
}
