//! Units that may have attacked, though the save does not prove it. Only a club's own rules are asked of them.

use rustc_hash::FxHashSet;

use super::assaults::Advance;
use super::tracks::Track;
use super::{Comparing, Own};
use crate::geometry::Hex;
use crate::hexgame::model::{Arm, Attack, UnitKey};
use crate::hexgame::play::grade::Deduction;
use crate::hexgame::play::judging::Asking;
use crate::hexgame::rules::Deed;

const STOOD_BESIDE: Deduction = Deduction {
    how: "The save shows it disordered, with losses, beside a hex that was taken.",
    is_likely: true,
};
const TOOK_UNDEFENDED_HEX: Deduction =
    Deduction { how: "The save shows it in a hex that only leaders or wagons held.", is_likely: true };
const THROWN_BACK: Deduction = Deduction {
    how: "The save shows it disordered, with losses, facing an enemy who also lost men.",
    is_likely: true,
};
const ONE_OF_SEVERAL: Deduction = Deduction {
    how: "The enemy there lost men, and every unit that could have caused that would break the rule.",
    is_likely: true,
};

/// Where more could have fired, they are not all tried.
const MOST_FIRERS: usize = 12;

impl Comparing<'_> {
    /// The units that took no hex, but bear the marks of a melee: they lost men and fell into disorder.
    pub(super) fn find_marked(&self, army: &[Own], advances: &[Advance]) -> FxHashSet<UnitKey> {
        let bears_marks = |own: &&Own| {
            let (Some(was), Some(now)) = (self.before(own.member), &own.member.now) else { return false };
            matches!(now.arm, Arm::Infantry | Arm::Cavalry)
                && now.state > was.state
                && own.family.lost > 0
                && advances.iter().all(|advance| advance.key != own.key)
        };
        army.iter().filter(bears_marks).map(|own| own.key).collect()
    }

    /// Whether a fight with another enemy explains a unit's marks. `hurt` are the hexes of enemies who lost men
    /// where they stood, sorted.
    pub(super) fn has_another_opponent(&self, key: UnitKey, hurt: &[Hex]) -> bool {
        self.judging.unit(key).at.neighbours().iter().any(|hex| hurt.binary_search(hex).is_ok())
    }

    /// Takes out of `marked` those beside a hex, since each can have joined only one melee.
    pub(super) fn take_supporters(&self, marked: &mut FxHashSet<UnitKey>, target: Hex) -> Vec<UnitKey> {
        let near = self.judging.state.position.near(self.side, target, 1);
        let mut keys: Vec<_> = near.map(|unit| unit.key).filter(|key| marked.remove(key)).collect();
        keys.sort_unstable();
        keys
    }

    pub(super) fn judge_supporter(&mut self, key: UnitKey, target: Hex) {
        let unit = self.judging.unit(key).clone();
        self.judge_deduced_as(&unit, &Deed::Melee { target }, STOOD_BESIDE, Asking::ClubsOwn);
    }

    /// `marked` bear the marks of a melee, and stand beside one of the `hurt`.
    pub(super) fn judge_failed_melees(&mut self, marked: FxHashSet<UnitKey>, hurt: &[Hex]) {
        let mut keys = Vec::from_iter(marked);
        keys.sort_unstable();
        for key in keys {
            let unit = self.judging.unit(key).clone();
            if let Some(target) = unit.front_hexes().into_iter().find(|hex| hurt.binary_search(hex).is_ok()) {
                self.judge_deduced_as(&unit, &Deed::Melee { target }, THROWN_BACK, Asking::ClubsOwn);
            }
        }
    }

    /// For a loss that several units could have caused. If every one of them would have broken a rule by firing,
    /// then one did, and the nearest draws the query.
    pub(super) fn judge_possible_firers(&mut self, target: Hex, tracks: &[Track]) {
        let mut near: Vec<_> = tracks.iter().filter(|track| track.could_harm(target)).collect();
        if near.len() > MOST_FIRERS {
            return;
        }
        near.sort_by_key(|track| (track.length_by(target), track.key));
        let earlier = self.judging.judgement().rulings.len();
        let mut on_nearest: Option<Vec<_>> = None;
        for track in near {
            if !self.could_reach(track, target) {
                continue;
            }
            let unit = self.judging.unit(track.key).clone();
            self.enter_phase_of(Attack::Fire);
            self.judging.unsure.deductions.insert((unit.key, Attack::Fire), ONE_OF_SEVERAL);
            self.judging.ask(&unit, &Deed::Fire { target }, Asking::ClubsOwn);
            let found = self.judging.judgement().rulings.split_off(earlier);
            let shared = on_nearest.get_or_insert_with(|| found.clone());
            shared.retain(|ruling| found.iter().any(|other| other.rule == ruling.rule));
            if shared.is_empty() {
                return;
            }
        }
        self.judging.judgement().rulings.extend(on_nearest.unwrap_or_default());
    }

    /// For hexes that only leaders or wagons held. Some titles need a melee to take such a hex, and in others
    /// troops walk in.
    pub(super) fn judge_undefended_hexes(&mut self, army: &[Own]) {
        for own in army {
            let Some(way) = self.judging.journal.ways.get(&own.key) else { continue };
            let unit = self.judging.unit(own.key);
            let holders: Vec<_> = self.judging.known_enemies(unit.at, 0).collect();
            let is_undefended = !holders.is_empty() && holders.iter().all(|enemy| !enemy.arm.fights());
            if is_undefended && let [.., from, target] = way.likeliest.hexes()[..] {
                let attacker = unit.standing_at(from);
                self.judge_deduced_as(
                    &attacker,
                    &Deed::Melee { target },
                    TOOK_UNDEFENDED_HEX,
                    Asking::ClubsOwn,
                );
            }
        }
    }
}
