//! What a step from one hex to the next costs, and what bars it.

use super::map::Edges;
use super::parameters::Costs;
use super::{Arm, Edge, Formation, Scenario, Terrain, Unit};
use crate::geometry::{Hex, Hexside};

/// A cost of this or more bars the way.
const BARRED: u32 = 99;

/// As much of a unit as decides what its steps cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mover {
    arm: Arm,
    formation: Option<Formation>,
    /// Set by [`Self::across_country`].
    shuns_roads: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Costs(u32),
    BarredBy(Terrain),
    BarredAt(Edge),
}

impl Step {
    pub fn cost(self) -> Option<u32> {
        match self {
            Self::Costs(points) => Some(points),
            Self::BarredBy(_) | Self::BarredAt(_) => None,
        }
    }
}

impl Mover {
    pub fn of(unit: &Unit) -> Self {
        Self::new(unit.arm, unit.formation)
    }

    pub fn new(arm: Arm, formation: Option<Formation>) -> Self {
        Self { arm, formation, shuns_roads: false }
    }

    /// In the formation in which the arm marches furthest. A save does not show in which one a unit marched.
    pub fn quickest(arm: Arm) -> Self {
        let formation = match arm {
            Arm::Infantry => Some(Formation::Column),
            arm => arm.formations().first().copied(),
        };
        Self::new(arm, formation)
    }

    /// The same mover, paying as if off the road. A road still opens the way, but saves no points.
    pub fn across_country(self) -> Self {
        Self { shuns_roads: true, ..self }
    }

    fn pays(self, costs: Costs) -> u32 {
        match (self.arm, self.formation) {
            (Arm::Infantry, Some(Formation::Column | Formation::Skirmish)) => costs.column,
            (Arm::Infantry, _) => costs.line,
            (Arm::Cavalry, _) => costs.cavalry,
            // A leader dismounts where only foot can go.
            (Arm::Leader, _) if costs.cavalry >= BARRED => costs.column,
            (Arm::Leader, _) => costs.cavalry,
            (Arm::Artillery, _) => costs.artillery,
            (Arm::Wagon, _) => costs.wagon,
        }
    }
}

impl Scenario {
    pub fn cost_of(&self, mover: Mover, terrain: Terrain) -> u32 {
        mover.pays(self.parameters.movement.terrain[terrain as usize])
    }

    /// The points that a whole allowance spent on a road is worth, beyond the allowance itself.
    pub fn full_road_bonus(&self, mover: Mover) -> u32 {
        let road =
            self.parameters.movement.edges.get(&Edge::Road).map_or(1, |costs| mover.pays(*costs).max(1));
        let allowance = self.parameters.allowance(mover.arm);
        (allowance * self.cost_of(mover, Terrain::Clear) / road).saturating_sub(allowance)
    }

    /// No step costs this mover less.
    pub fn least_step(&self, mover: Mover) -> u32 {
        if self.has_road_rate(mover) {
            return 1;
        }
        let on_terrain = self.parameters.movement.terrain.iter().map(|costs| mover.pays(*costs));
        on_terrain.min().unwrap_or(1).max(1)
    }

    fn has_road_rate(&self, mover: Mover) -> bool {
        !mover.shuns_roads && self.parameters.movement.is_road_formation(mover.formation)
    }

    pub fn step(&self, mover: Mover, from: Hex, side: Hexside) -> Step {
        let to = from.step(side);
        if !self.map.contains(to) {
            return Step::BarredBy(Terrain::Blocked);
        }
        let terrain = self.map.terrain(to);
        let edges = self.map.edges(from, side);
        let mut cost = self.cost_of(mover, terrain);
        if cost >= BARRED || !edges.is_empty() {
            match self.step_on_the_level(mover, terrain, edges) {
                Step::Costs(points) => cost = points,
                barred => return barred,
            }
        }
        let climbs = self.map.elevation(to) > self.map.elevation(from);
        if climbs && !self.map.is_unknown(from) && !self.map.is_unknown(to) {
            cost += mover.pays(self.parameters.movement.uphill);
        }
        // Free steps would let a search for reachable hexes cover the whole map.
        Step::Costs(cost.max(1))
    }

    /// The step into `terrain` over a hexside that has `edges`, leaving out any climb.
    fn step_on_the_level(&self, mover: Mover, terrain: Terrain, edges: Edges) -> Step {
        let table = &self.parameters.movement;
        let toll = |edge| table.edges.get(&edge).map_or(0, |costs| mover.pays(*costs));
        let road = edges.iter().filter(|edge| edge.is_road()).map(toll).filter(|toll| *toll < BARRED).min();
        let forded = edges.has(Edge::Ford) && toll(Edge::Ford) < BARRED;

        let mut cost = self.cost_of(mover, terrain);
        if cost >= BARRED {
            let has_way_in = road.is_some() || (forded && terrain == Terrain::Water);
            if !has_way_in {
                return Step::BarredBy(terrain);
            }
            cost = self.cost_of(mover, Terrain::Clear);
        }
        for edge in edges.iter().filter(|edge| !edge.is_road()) {
            let opened = road.is_some()
                || (edge == Edge::Creek && forded)
                || (edge == Edge::HighWall && edges.has(Edge::Gate));
            match toll(edge) {
                BARRED.. if opened => {}
                BARRED.. => return Step::BarredAt(edge),
                toll => cost += toll,
            }
        }
        if let Some(road) = road
            && self.has_road_rate(mover)
        {
            cost = cost.min(road);
        }
        Step::Costs(cost)
    }
}
