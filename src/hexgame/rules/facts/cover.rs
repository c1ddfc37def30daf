//! Cover for infantry: the terrain of its hex, or an obstacle between it and every known enemy.

use super::Facts;
use crate::geometry::{Hex, Hexside, exits};
use crate::hexgame::model::{Arm, Counter, Edge, Terrain};

impl Facts<'_> {
    /// Were `unit` in `hex`. Cavalry never is.
    pub fn in_cover(self, unit: &Counter, hex: Hex) -> bool {
        unit.arm == Arm::Infantry
            && (self.covered(hex) || self.terms.linear_cover && self.behind_obstacle(hex))
    }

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

    fn shelters(self, hex: Hex, side: Hexside) -> bool {
        let map = &self.scenario.map;
        let beyond = hex.step(side);
        let edges = map.edges(hex, side);
        let water = edges.has(Edge::Creek) || map.terrain(beyond) == Terrain::Water;
        [Edge::Wall, Edge::HighWall, Edge::Earthwork].into_iter().any(|edge| edges.has(edge))
            || edges.has(Edge::Hedge) && edges.has(Edge::Ditch)
            || edges.has(Edge::Embankment) && map.elevation(hex) >= map.elevation(beyond)
            || water && !edges.has_road() && !edges.has(Edge::Ford)
    }
}
