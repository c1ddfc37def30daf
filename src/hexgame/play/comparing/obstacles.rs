//! Searches for the cheapest way between two hexes, with or without heed to the enemy.

use super::Comparing;
use crate::geometry::Hex;
use crate::hexgame::model::{Counter, Estimate, Hindrance, Mover, Search};
use crate::hexgame::play::judging::Judging;
use crate::hexgame::rules::{STEPS_A_HEX, Share};

/// Which of the known enemies stand in the way.
pub type IsInTheWay<'s> = &'s dyn Fn(&Counter) -> bool;

impl Comparing<'_> {
    /// The cheapest way to within `short_by` of a hex that enters no enemy's hex and goes on from no zone of control,
    /// with its cost. `None` if it costs over `points`.
    pub(super) fn way_round(
        &mut self,
        mover: Mover,
        (from, to): (Hex, Hex),
        (short_by, points): (u32, u32),
        is_in_the_way: IsInTheWay,
    ) -> Option<(Vec<Hex>, u32)> {
        let (path, cost) = self.search(mover, (from, to), (short_by, points), Some(is_in_the_way))?;
        let is_affordable = cost <= points || path.len() == 1;
        if is_affordable && is_clear(&self.judging, &path, is_in_the_way) { Some((path, cost)) } else { None }
    }

    /// The cheapest way, charged to the file's budget. With no `is_in_the_way`, it pays no heed to the enemy.
    pub(super) fn search(
        &mut self,
        mover: Mover,
        (from, to): (Hex, Hex),
        (short_by, most_hexes): (u32, u32),
        is_in_the_way: Option<IsInTheWay>,
    ) -> Option<(Vec<Hex>, u32)> {
        let allowed = self.hexes_left_to_try();
        self.router.hexes_left = allowed;
        let judging = &self.judging;
        let mut search = Search {
            scenario: self.scenario,
            mover,
            hindrance: &|hex| {
                is_in_the_way.map_or(Hindrance::Free, |is_in_the_way| hindrance(judging, hex, is_in_the_way))
            },
            most_hexes,
            estimate: Estimate::ByGround,
            router: &mut self.router,
        };
        let way = search.cheapest(from, to, short_by);
        let tried = allowed - self.router.hexes_left;
        self.judging.journal.budget.spend_from(Share::Routes, tried * STEPS_A_HEX);
        way
    }
}

/// Whether a unit could go along a path to its end.
pub fn is_clear(judging: &Judging, path: &[Hex], is_in_the_way: IsInTheWay) -> bool {
    path.iter().rev().skip(1).all(|hex| hindrance(judging, *hex, is_in_the_way) == Hindrance::Free)
}

fn hindrance(judging: &Judging, hex: Hex, is_in_the_way: IsInTheWay) -> Hindrance {
    let mut worst = Hindrance::Free;
    for enemy in judging.known_enemies(hex, 1).filter(|enemy| enemy.arm.fights() && is_in_the_way(enemy)) {
        if enemy.at == hex {
            return Hindrance::Held;
        }
        let has_zone = judging.scenario.parameters.movement.zoc_ends_move && !enemy.memory.seems_routed;
        if has_zone && judging.book.terms.controls(enemy, hex) {
            worst = Hindrance::Zone;
        }
    }
    worst
}
