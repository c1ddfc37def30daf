//! Finds the enemies that the side knows of, and says how much it knows of them.

use super::{Facts, Known, STEPS_A_SEARCH};
use crate::geometry::Hex;
use crate::hexgame::model::{Among, Counter, Unit, first_digit};
use crate::hexgame::rules::Defenders;

/// With no more enemies known than this, it is quicker to measure to each than to search among the hidden ones.
const FEW_KNOWN: usize = 64;

impl<'a> Facts<'a> {
    /// Whether the rule may be told of this enemy.
    fn counts(self, enemy: &Counter) -> bool {
        self.threats.contains(&enemy.key) || self.possible_sight.is_some_and(|watch| watch.sees(enemy.at))
    }

    /// The known enemies within `radius`, in no useful order.
    pub fn enemies_near(self, hex: Hex, radius: u32) -> impl Iterator<Item = &'a Counter> {
        let near = self.scene.position.near(self.side.enemy(), hex, radius);
        near.filter(move |enemy| self.counts(enemy)).inspect(move |_| self.spend(1))
    }

    /// The nearest enemy within `radius` that is `wanted`.
    pub fn enemy_within(
        self,
        hex: Hex,
        radius: u32,
        wanted: impl Fn(&Counter) -> bool,
    ) -> Option<&'a Counter> {
        self.enemies_near(hex, radius)
            .filter(|enemy| wanted(enemy))
            .min_by_key(|enemy| (enemy.at.distance(hex), enemy.key))
    }

    /// The nearest enemy that is `wanted`, if it is less than `distance` away.
    pub fn enemy_nearer_than(
        self,
        hex: Hex,
        distance: u32,
        wanted: impl Fn(&Counter) -> bool,
    ) -> Option<&'a Counter> {
        self.enemy_within(hex, distance.checked_sub(1)?, wanted)
    }

    /// The nearest enemy that is `wanted`, however far away.
    pub fn nearest_enemy(self, hex: Hex, wanted: impl Fn(&Counter) -> bool) -> Option<&'a Counter> {
        self.spend(STEPS_A_SEARCH);
        let position = self.scene.position;
        let side = self.side.enemy();
        if self.possible_sight.is_none() && self.threats.len() <= FEW_KNOWN {
            let known = self.threats.iter().filter_map(|key| position.get(*key));
            let found = known.filter(|enemy| enemy.side == side && enemy.on_map() && wanted(enemy));
            return found.min_by_key(|enemy| (enemy.at.distance(hex), enemy.key));
        }
        position.nearest(side, hex, Among::Everyone, |enemy| wanted(enemy) && self.counts(enemy))
    }

    pub fn knew_before_file(self, enemy: &Counter) -> bool {
        self.context.known_before_file.contains(&enemy.key)
    }

    /// The known enemy's fighting units in a hex.
    pub fn defenders(self, hex: Hex) -> Vec<&'a Counter> {
        self.with_hindsight().enemies_near(hex, 0).filter(|enemy| enemy.arm.fights()).collect()
    }

    /// The same, added up as the side sees them.
    pub fn count_defenders(self, hex: Hex) -> Defenders {
        let mut defenders = Defenders::default();
        for enemy in self.with_hindsight().enemies_near(hex, 0) {
            if enemy.is_skirmishers() {
                defenders.skirmishers += self.strength(enemy);
            } else if enemy.arm.fights() {
                defenders.has_other_troops = true;
            }
        }
        defenders
    }

    /// The known enemies, less those that a save shows driven off. `None` if it shows none driven off.
    pub fn enemies_left_standing(self) -> Option<Known> {
        let driven_off = &self.context.journal.driven_off;
        if driven_off.is_empty() { None } else { Some(self.enemies_but(driven_off)) }
    }

    /// The known enemies, less these.
    pub fn enemies_but(self, others: &Known) -> Known {
        self.threats - others
    }

    /// Whether the fighting has put an enemy where it now stands, so that nobody chose to stand near it.
    pub fn was_thrown_back(self, enemy: &Counter) -> bool {
        self.context.phase_start.position.get(enemy.key).is_some_and(|began| began.at != enemy.at)
    }

    /// Whether a save shows an enemy gone from the hex in which the rules still see it.
    pub fn is_driven_off(self, enemy: &Counter) -> bool {
        self.context.journal.driven_off.contains(&enemy.key)
    }

    /// If the side's game may show it enemies that are missing here: how far it sees beyond doubt.
    pub fn sure_range(self) -> Option<u32> {
        if self.context.knows_only_sure_sight && self.possible_sight.is_none() {
            Some(self.context.sure_range)
        } else {
            None
        }
    }

    /// Whether the side knows no more of the unit than the game's map shows: no name, and a rough strength.
    pub fn is_stranger(self, unit: &Unit) -> bool {
        unit.side != self.side && self.context.knows_only_sure_sight
    }

    /// The half-turn in which a unit last moved, as far as the side knows.
    pub fn last_move(self, unit: &Counter) -> Option<u32> {
        if unit.side == self.side {
            return unit.memory.moved;
        }
        self.context.state.knowledge[self.side].in_view(unit.key)?.moved
    }

    /// A unit's strength as the side knows it: for a stranger, 621 is 600.
    pub fn strength(self, unit: &Unit) -> u32 {
        if self.is_stranger(unit) { first_digit(unit.strength) } else { unit.strength }
    }
}
