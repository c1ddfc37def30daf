//! The melees and charges that two positions show. `melees.rs` has them judged.

use super::Comparing;
use super::tracks::Track;
use super::{EnemyMembers, Own};
use crate::geometry::{Hex, Hexside};
use crate::hexgame::model::{Arm, Counter, Mover, Phase, Play, Terrain, UnitKey, first_digit};
use crate::hexgame::play::grade::Deduction;

/// One of the sender's units that stands where enemy troops stood.
pub struct Advance {
    pub key: UnitKey,
    pub into: Hex,
    /// Where it can have begun the move.
    pub origins: Vec<Hex>,
    /// The hexes that it can have come from, the likeliest first. There is at least one.
    pub from: Vec<Hex>,
    /// `None` if it did not attack, or need not have.
    pub melee: Option<Deduction>,
}

/// Cavalry that went further than its movement phase allows.
pub struct Charge {
    pub key: UnitKey,
    /// The least that it spent in the charge phase.
    pub spent: u32,
}

/// A hex from which a unit may have attacked. They sort by these fields in turn, the likeliest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct WayIn {
    is_too_far: bool,
    /// An enemy stood there as the move began.
    was_held: bool,
    cost: Option<u32>,
    distance: Option<u32>,
    hex: Hex,
}

const DROVE_OUT: &str = "The save shows it in the hex from which the enemy was driven with losses.";
const DESTROYED: &str =
    "The save shows it in the hex of an enemy who is gone, and whom fire alone could not have destroyed.";
const TOOK_HEX: &str = "The save shows it in a hex that the enemy held.";

impl Comparing<'_> {
    pub(super) fn find_advances(
        &mut self,
        army: &[Own],
        enemies: &EnemyMembers,
        tracks: &[Track],
    ) -> Vec<Advance> {
        let is_in_enemy_hex = |own: &&Own| {
            own.member.now.as_ref().is_some_and(|now| {
                self.before(own.member).is_none_or(|was| was.at != now.at)
                    && self.judging.known_enemies(now.at, 0).any(|enemy| enemy.arm.fights())
            })
        };
        let entered: Vec<_> = army.iter().filter(is_in_enemy_hex).copied().collect();
        let advance = |own: Own| {
            let into = self.judging.unit(own.key).at;
            let from = self.ways_in(own, into);
            let melee = self.deduce_melee(own, enemies, tracks);
            let origins = own.family.origins.clone();
            (!from.is_empty()).then_some(Advance { key: own.key, into, origins, from, melee })
        };
        entered.into_iter().filter_map(advance).collect()
    }

    /// The hexes beside `target` that the unit could reach, cheapest first. Failing any, the nearest.
    fn ways_in(&mut self, Own { family, key, .. }: Own, target: Hex) -> Vec<Hex> {
        let arm = self.judging.unit(key).arm;
        let points = self.most_points(arm);
        let mut ways = Vec::new();
        for hex in Hexside::ALL.map(|side| target.step(side)) {
            let holds =
                |enemy: &Counter| enemy.arm.fights() && !self.judging.journal.driven_off.contains(&enemy.key);
            if !self.scenario.map.contains(hex) || self.judging.known_enemies(hex, 0).any(holds) {
                continue;
            }
            let was_held = self.judging.known_enemies(hex, 0).next().is_some();
            let origins = family.origins.iter();
            let cost = origins
                .filter_map(|from| self.cost_between(Mover::quickest(arm), (*from, hex), 0, points))
                .min();
            let distance = family.origins.iter().map(|from| from.distance(hex)).min();
            let is_too_far = cost.is_none_or(|cost| cost > points);
            ways.push(WayIn { is_too_far, was_held, cost, distance, hex });
        }
        ways.sort_unstable();
        let reachable = ways.iter().filter(|way| !way.is_too_far).count();
        ways.into_iter().take(reachable.max(1)).map(|way| way.hex).collect()
    }

    /// How the save shows that a unit won its hex in a melee. `None` if it need not have fought for it.
    fn deduce_melee(
        &self,
        Own { key, .. }: Own,
        enemies: &EnemyMembers,
        tracks: &[Track],
    ) -> Option<Deduction> {
        let unit = self.judging.unit(key);
        let can_melee = |unit: &Counter| matches!(unit.arm, Arm::Infantry | Arm::Cavalry);
        let defenders: Vec<_> =
            self.judging.known_enemies(unit.at, 0).filter(|enemy| enemy.arm.fights()).collect();
        let fate = |enemy: &Counter| enemies.iter().find(|(_, member)| member.was == Some(enemy.key));
        let has_lost = |enemy: &&Counter| fate(enemy).is_some_and(|(family, _)| family.lost > 0);
        let has_retreated = |enemy: &&Counter| {
            fate(enemy).and_then(|(_, member)| member.now.as_ref()).is_some_and(|now| now.at != enemy.at)
        };
        let stack = self.judging.state.position.stack(self.side, unit.at);
        // Formed troops may push skirmishers out of open ground as they move, and cavalry ride over them.
        let is_open = matches!(self.scenario.map.terrain(unit.at), Terrain::Clear | Terrain::Field);
        let may_be_pushed = is_open
            && defenders.iter().all(|enemy| enemy.is_skirmishers())
            && stack.iter().any(|friend| friend.is_battalion());
        let is_battalion_that_did_harm = unit.is_battalion() && defenders.iter().any(has_lost);
        if !can_melee(unit) || (may_be_pushed && !is_battalion_that_did_harm) {
            return None;
        }
        // In play by turns, others may walk in behind the winner. A unit that really fought is usually hurt.
        let has_fought = self.judging.state.in_hand.play == Play::Phases
            || self.judging.unsure.hit.contains_key(&key)
            || stack.iter().filter(|friend| can_melee(friend)).count() == 1;
        if !has_fought && stack.iter().any(|friend| self.judging.unsure.hit.contains_key(&friend.key)) {
            return None;
        }
        let is_destroyed = |enemy: &&Counter| {
            fate(enemy).is_some_and(|(family, member)| member.now.is_none() && family.lost >= enemy.strength)
                && self.was_beyond_fire(enemy, tracks)
        };
        let how = if !has_fought || may_be_pushed {
            TOOK_HEX
        } else if defenders.iter().any(|enemy| has_lost(enemy) && has_retreated(enemy)) {
            DROVE_OUT
        } else if defenders.iter().any(is_destroyed) && !self.may_have_walked_in(unit) {
            DESTROYED
        } else {
            TOOK_HEX
        };
        Some(Deduction { how, is_likely: how == TOOK_HEX || !self.is_start_certain() })
    }

    /// Notes the enemies who may have been gone before any melee.
    pub(super) fn note_shot_down(&mut self, enemies: &EnemyMembers, tracks: &[Track]) {
        let gone = enemies.iter().filter(|(_, member)| member.now.is_none());
        let gone = gone.filter_map(|(_, member)| self.before(member)).filter(|was| was.arm.fights());
        self.judging.unsure.shot_down =
            gone.filter(|was| !self.was_beyond_fire(was, tracks)).map(|was| was.key).collect();
    }

    /// Whether an enemy who is gone can have been neither shot to the last man nor routed off the map.
    fn was_beyond_fire(&self, enemy: &Counter, tracks: &[Track]) -> bool {
        let firers = tracks.iter().filter(|track| track.could_harm(enemy.at));
        let most_killed = firers.map(Track::most_killed).fold(0, u32::saturating_add);
        let strength = if self.judging.is_narrow() { first_digit(enemy.strength) } else { enemy.strength };
        enemy.arm.weight(strength) > most_killed && !self.enemy_may_have_routed(enemy, None)
    }

    /// Whether it is unhurt, and stands beside a friend who may have done the fighting.
    fn may_have_walked_in(&self, unit: &Counter) -> bool {
        let is_hurt = |unit: &Counter| self.judging.unsure.hit.contains_key(&unit.key);
        self.judging.state.in_hand.play == Play::Turns
            && !is_hurt(unit)
            && self.judging.state.position.near(self.side, unit.at, 1).any(is_hurt)
    }

    /// Puts each unit that advanced back where its movement ended. Any other hex that it may have held still counts in
    /// its friends' favour.
    pub(super) fn step_back(&mut self, advances: &[Advance], charges: &[Charge]) {
        for Advance { key, into, from, .. } in advances {
            let elsewhere =
                from[1..].iter().chain([into]).map(|hex| self.judging.unit(*key).standing_at(*hex));
            let elsewhere: Vec<_> = elsewhere.collect();
            self.judging.journal.elsewhere.extend(elsewhere);
            self.judging.state.position.place(*key, from[0]);
            self.judging.unsure.ways_in.insert(*key, from.clone());
        }
        let moved = self.judging.journal.journeys.iter().filter(|(_, journey)| !journey.path.is_empty());
        let may_have_charged = |key: &UnitKey| {
            let unit = self.judging.unit(*key);
            self.judging.phases().contains(&Phase::Charge)
                && unit.arm == Arm::Cavalry
                && (charges.iter().any(|charge| charge.key == *key)
                    || self.judging.known_enemies(unit.at, 1).next().is_some())
        };
        self.judging.unsure.chargers = moved.map(|(key, _)| *key).filter(may_have_charged).collect();
        self.judging.unsure.chargers.sort_unstable();
        self.judging.forget_regions();
    }

    /// A melee may also have drawn a unit into a hex where no enemy troops began the move: one that a lone
    /// leader or a wagon held, or one to which an earlier melee had driven the enemy. Nothing shows that it
    /// attacked, but its friends may count on any hex beside it.
    pub(super) fn note_followers(&mut self, army: &[Own], enemies: &EnemyMembers, advances: &[Advance]) {
        let retreats: Vec<_> = enemies
            .iter()
            .filter(|(_, member)| {
                member.was.is_some_and(|key| self.judging.journal.driven_off.contains(&key))
            })
            .filter_map(|(_, member)| Some((self.before(member)?.at, member.now.as_ref().map(|now| now.at))))
            .collect();
        let is_on_a_retreat = |hex: Hex| {
            retreats.iter().any(|(from, to)| match to {
                Some(to) => from.distance(hex) + hex.distance(*to) <= from.distance(*to) + 1,
                None => from.distance(hex) <= self.book.terms.retreat_hexes,
            })
        };
        let may_have_followed = |key: &UnitKey| {
            let unit = self.judging.unit(*key);
            let has_fought_there = self.judging.unsure.hit.contains_key(key) && is_on_a_retreat(unit.at);
            matches!(unit.arm, Arm::Infantry | Arm::Cavalry)
                && unit.on_map()
                && (has_fought_there || self.judging.known_enemies(unit.at, 0).next().is_some())
                && advances.iter().all(|advance| advance.key != *key)
        };
        let followers: Vec<_> = army.iter().map(|own| own.key).filter(may_have_followed).collect();
        for key in followers {
            let unit = self.judging.unit(key).clone();
            let beside = unit.at.neighbours().into_iter().filter(|hex| self.scenario.map.contains(*hex));
            let ways_in: Vec<_> = [unit.at].into_iter().chain(beside).collect();
            self.judging.journal.elsewhere.extend(ways_in[1..].iter().map(|hex| unit.standing_at(*hex)));
            self.judging.unsure.ways_in.insert(key, ways_in);
        }
    }

    /// Undoes [`Self::step_back`].
    pub(super) fn step_forward(&mut self, advances: &[Advance]) {
        self.judging.journal.elsewhere.clear();
        for advance in advances {
            self.judging.state.position.place(advance.key, advance.into);
        }
    }
}
