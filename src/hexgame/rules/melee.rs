//! The melees of a file, for the rules that ask about their order.

use super::Facts;
use crate::geometry::Hex;

pub struct Melee {
    /// Its place among the file's actions.
    pub number: usize,
    pub defenders: Defenders,
}

/// The troops in a hex, as their enemy knows them. The slighter sort first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Defenders {
    /// Any fighting unit but skirmishers.
    pub has_other_troops: bool,
    /// Their men.
    pub skirmishers: u32,
}

impl Defenders {
    pub fn of(facts: Facts, hex: Hex) -> Self {
        let mut defenders = Self::default();
        for enemy in facts.with_hindsight().enemies_near(hex, 0) {
            if enemy.is_skirmishers() {
                defenders.skirmishers += facts.strength(enemy);
            } else if enemy.arm.fights() {
                defenders.has_other_troops = true;
            }
        }
        defenders
    }
}
