//! Cover for infantry: the terrain of its hex, or an obstacle between it and every known enemy.

use super::Facts;
use crate::geometry::{Hex, Hexside, exits};
use crate::hexgame::model::{Arm, Counter, Edge, Terrain};

impl Facts<'_> {
    /// Whether `unit` would be in cover in `hex`. Only infantry can be.
    pub fn in_cover(self, unit: &Counter, hex: Hex) -> bool {
        if unit.arm != Arm::Infantry {
            return false;
        }
        self.covered(hex) || (self.terms.linear_cover && self.behind_obstacle(hex))
    }

    /// Whether there is a known enemy, and an obstacle on the hex's own sides faces every one.
    fn behind_obstacle(self, hex: Hex) -> bool {
        if !Hexside::ALL.into_iter().any(|side| self.shelters(hex, side)) {
            return false;
        }
        let exposed_to =
            |enemy: &Counter| !exits(hex, enemy.at).into_iter().any(|side| self.shelters(hex, side));
        let sheltered = |facts: Self| {
            facts.nearest_enemy(hex, |_| true).is_some() && facts.nearest_enemy(hex, exposed_to).is_none()
        };
        sheltered(self) || sheltered(self.with_hindsight())
    }

    /// Whether this side of the hex has an obstacle that gives cover.
    fn shelters(self, hex: Hex, side: Hexside) -> bool {
        let map = &self.scenario.map;
        let beyond = hex.step(side);
        let edges = map.edges(hex, side);
        let has_wall = edges.has(Edge::Wall) || edges.has(Edge::HighWall) || edges.has(Edge::Earthwork);
        let has_hedge_and_ditch = edges.has(Edge::Hedge) && edges.has(Edge::Ditch);
        let is_atop_embankment = edges.has(Edge::Embankment) && map.elevation(hex) >= map.elevation(beyond);
        let has_water = edges.has(Edge::Creek) || map.terrain(beyond) == Terrain::Water;
        let has_crossing = edges.has_road() || edges.has(Edge::Ford);
        has_wall || has_hedge_and_ditch || is_atop_embankment || (has_water && !has_crossing)
    }
}
