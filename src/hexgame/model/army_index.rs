//! Lists of one side's units that are slow to make. Each is made when first needed, and dropped when the army changes.

use std::sync::{Arc, OnceLock};

use strum::EnumCount;

use super::{Unit, UnitKey};
use crate::geometry::HexIndex;

/// The kinds of unit that a search looks through. Each has its own index, since those that a rule wants may be a few
/// among thousands.
#[derive(Clone, Copy, EnumCount)]
pub enum Among {
    Everyone,
    Battalions,
    /// Every unit that any book calls formed is one of these.
    CloseOrder,
}

impl Among {
    pub fn includes(self, unit: &Unit) -> bool {
        match self {
            Self::Everyone => true,
            Self::Battalions => unit.is_battalion(),
            Self::CloseOrder => unit.arm.fights() && !unit.is_skirmishers(),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct ArmyIndex {
    /// One for each [`Among`].
    pub by_place: [OnceLock<Arc<HexIndex<UnitKey>>>; Among::COUNT],
    /// In order of their commands' paths.
    pub by_command: OnceLock<Arc<[UnitKey]>>,
}
