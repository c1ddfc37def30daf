//! The order of a save's melees. An attacker is taken to have moved before them all, unless one must have cleared
//! its way.

use rustc_hash::FxHashSet;

use super::Comparing;
use super::assaults::Advance;
use crate::geometry::Hex;
use crate::hexgame::model::{Counter, Mover, Play, UnitKey};

/// One thing that happened once the melees had begun.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Melee(Hex),
    /// An attacker came up.
    Move(UnitKey),
}

impl Comparing<'_> {
    /// Melees on the slightest defenders come first, since players fight those at any time.
    pub(super) fn order_melees(&mut self, advances: &[Advance]) -> Vec<Stage> {
        let attackers: Vec<_> = advances.iter().filter(|advance| advance.melee.is_some()).collect();
        let mut targets: Vec<_> = attackers.iter().map(|advance| advance.into).collect();
        self.judging
            .with_facts(|facts| targets.sort_by_cached_key(|hex| (facts.count_defenders(*hex), *hex)));
        targets.dedup();
        let is_order_free = self.judging.state.in_hand.play == Play::Turns && !self.is_map_guessed();
        if targets.len() < 2 || !is_order_free {
            return targets.into_iter().map(Stage::Melee).collect();
        }

        let driven_off = self.judging.journal.driven_off.clone();
        let mut still_held: FxHashSet<Hex> = targets.iter().copied().collect();
        // Those whose way is open only once some other melee has been won.
        let mut waiting = attackers;
        waiting.retain(|advance| {
            !self.can_come_up(advance, &driven_off, &still_held)
                && self.can_come_up(advance, &driven_off, &FxHashSet::default())
        });
        let mut order = Vec::new();
        while !targets.is_empty() {
            let is_ready = |target: &Hex| waiting.iter().all(|advance| advance.into != *target);
            let target = targets.remove(targets.iter().position(is_ready).unwrap_or(0));
            order.push(Stage::Melee(target));
            still_held.remove(&target);
            for advance in std::mem::take(&mut waiting) {
                let is_near =
                    advance.into.distance(target) <= self.most_points(self.judging.unit(advance.key).arm) + 2;
                if is_near && self.can_come_up(advance, &driven_off, &still_held) {
                    order.push(Stage::Move(advance.key));
                } else if advance.into != target {
                    waiting.push(advance);
                }
            }
        }
        order
    }

    /// Whether an attacker could get beside its target, past the enemies who never gave way and those in `still_held`.
    fn can_come_up(
        &mut self,
        advance: &Advance,
        driven_off: &FxHashSet<UnitKey>,
        still_held: &FxHashSet<Hex>,
    ) -> bool {
        let arm = self.judging.unit(advance.key).arm;
        let points = self.most_points(arm);
        let is_in_the_way =
            |enemy: &Counter| still_held.contains(&enemy.at) || !driven_off.contains(&enemy.key);
        let mut origins = advance.origins.iter();
        origins.any(|from| {
            self.way_round(Mover::quickest(arm), (*from, advance.into), (1, points), &is_in_the_way).is_some()
        })
    }
}
