//! Screens, the front line, roads towards the enemy, and the enemy's ways of retreat.

use rustc_hash::FxHashSet;

use super::Facts;
use crate::geometry::{Hex, Hexside, between};
use crate::hexgame::model::{Counter, Mover};
use crate::hexgame::rules::Breach;

impl<'a> Facts<'a> {
    /// Whether a friend that `screens` would stand between `unit`, were it in `hex`, and `enemy`.
    pub fn screened(
        self,
        unit: &Counter,
        hex: Hex,
        enemy: &Counter,
        screens: impl Fn(&Counter) -> bool,
    ) -> bool {
        let line: Vec<Hex> = between(hex, enemy.at).flatten().collect();
        let interposed = |friend: &Counter| {
            friend.at == hex || line.iter().any(|hex| friend.at == *hex || self.terms.controls(friend, *hex))
        };
        self.friend_within(unit, hex, hex.distance(enemy.at), |friend| screens(friend) && interposed(friend))
            .is_some()
    }

    /// Were `unit` in `hex`: the nearest enemy within `radius` that `threatens`, and from which no friend that
    /// `screens` hides it.
    pub fn exposed_to(
        self,
        unit: &Counter,
        hex: Hex,
        radius: u32,
        threatens: impl Fn(&Counter) -> bool,
        screens: impl Fn(&Counter) -> bool,
    ) -> Option<&'a Counter> {
        let mut enemies: Vec<_> = self.enemies_near(hex, radius).filter(|enemy| threatens(enemy)).collect();
        enemies.sort_by_key(|enemy| (enemy.at.distance(hex), enemy.key));
        // Whoever screens it from one enemy of a stack screens it from all.
        let mut tried = FxHashSet::default();
        enemies.into_iter().find(|enemy| tried.insert(enemy.at) && !self.screened(unit, hex, enemy, &screens))
    }

    /// The enemy that would put `unit` in the front line, were it in `hex`.
    pub fn front_line(self, unit: &Counter, hex: Hex) -> Option<&'a Counter> {
        let formed = |other: &Counter| self.terms.is_formed(other);
        self.exposed_to(unit, hex, self.terms.front_line, formed, formed)
    }

    /// The nearest enemy troops, if the unit's move has left it nearer to the enemy than it began.
    pub fn advanced_on(self, unit: &Counter) -> Option<&'a Counter> {
        let start = self.journey(unit).start;
        if start == unit.at {
            return None;
        }
        let nearest = |hex| self.nearest_enemy(hex, |enemy| enemy.arm.fights());
        let before = nearest(start)?.at.distance(start);
        nearest(unit.at).filter(|enemy| enemy.at.distance(unit.at) < before)
    }

    /// For a unit that may not stand in the front line: a query, if it has moved into a stack next to an enemy
    /// formed unit.
    pub fn joined_front_stack(self, unit: &Counter, what: &str) -> Option<Breach> {
        if self.journey(unit).start == unit.at || self.is_helpless(unit) {
            return None;
        }
        let enemy = self.enemy_within(unit.at, 1, |enemy| self.terms.is_formed(enemy))?;
        if !self.with_formed_friend(unit, unit.at) {
            return None;
        }
        let breach = Breach::query("moved into a stack next to").naming(enemy).then(".").requires(format!(
            "The stack screens it, but {what} must keep out of the front line. Why is it there?"
        ));
        Some(breach)
    }

    /// An enemy on or beside the road that `unit` stands on, with no friendly formed unit in the way.
    pub fn enemy_up_the_road(self, unit: &Counter, reach: u32) -> Option<&'a Counter> {
        let onward = |hex: Hex| {
            let roads =
                Hexside::ALL.into_iter().filter(move |side| self.scenario.map.edges(hex, *side).has_road());
            roads.map(move |side| hex.step(side))
        };
        let mut visited = FxHashSet::from_iter([unit.at]);
        let mut frontier = vec![unit.at];
        for _ in 0..reach {
            frontier = frontier.into_iter().flat_map(onward).filter(|hex| visited.insert(*hex)).collect();
            frontier.retain(|hex| !self.with_formed_friend(unit, *hex));
            let enemy =
                frontier.iter().find_map(|hex| self.enemy_within(*hex, 1, |enemy| enemy.arm.fights()));
            if enemy.is_some() {
                return enemy;
            }
        }
        None
    }

    /// Whether friendly formed units and their zones bar every way of `steps` or fewer from `enemy` to `hex`.
    pub fn every_way_barred(self, unit: &Counter, hex: Hex, enemy: &Counter, steps: u32) -> bool {
        let near = self.friends_near(hex, steps + 1).chain(self.friends_elsewhere());
        let mut closed = FxHashSet::default();
        for friend in near.filter(|friend| self.terms.is_formed(friend) && friend.key != unit.key) {
            closed.extend(self.terms.hexes_held(friend));
        }
        // The enemy spreads out a step at a time, into hexes from which `hex` is still within reach.
        let mut reached = vec![enemy.at];
        for left in (0..steps).rev() {
            if reached.iter().any(|end| end.distance(hex) == 1) {
                return false;
            }
            let is_open = |next: &Hex| next.distance(hex) <= left && self.scenario.map.contains(*next);
            reached = reached
                .into_iter()
                .flat_map(Hex::neighbours)
                .filter(|next| is_open(next) && closed.insert(*next))
                .collect();
        }
        true
    }

    /// The hexes through `sides` that `enemy` could fall back into. `absent` is left out of account.
    pub fn ways_out(self, enemy: &Counter, sides: &[Hexside], absent: Option<&Counter>) -> Vec<Hex> {
        let mut friends = self.own_units_near(enemy.at, 2);
        friends.retain(|friend| absent.is_none_or(|absent| absent.key != friend.key));
        let passable =
            |side: &&Hexside| self.scenario.step(Mover::of(enemy), enemy.at, **side).cost().is_some();
        let open = |hex: &Hex| !friends.iter().any(|friend| self.closes(friend, *hex));
        sides.iter().filter(passable).map(|side| enemy.at.step(*side)).filter(open).collect()
    }

    /// Whether `unit` or its zone of control takes the last of `enemy`'s ways out through `sides`.
    pub fn closes_last_way(self, unit: &Counter, enemy: &Counter, sides: &[Hexside]) -> bool {
        if !sides.iter().any(|side| self.closes(unit, enemy.at.step(*side))) {
            return false;
        }
        let ways = self.ways_out(enemy, sides, Some(unit));
        !ways.is_empty() && ways.into_iter().all(|hex| self.closes(unit, hex))
    }

    /// Whether a friend bars `hex` to a retreating enemy. The enemy's own troops keep a hex open in a zone of control.
    fn closes(self, friend: &Counter, hex: Hex) -> bool {
        if friend.at == hex {
            return true;
        }
        self.terms.controls(friend, hex) && self.with_hindsight().enemies_near(hex, 0).next().is_none()
    }

    /// A known enemy whose zone of control holds `hex`.
    pub(super) fn controller(self, hex: Hex) -> Option<&'a Counter> {
        self.with_hindsight().enemy_within(hex, 1, |enemy| self.terms.controls(enemy, hex))
    }
}
