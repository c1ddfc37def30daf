//! The map, which holds no secret, laid out for drawing.

use std::collections::BTreeMap;

use serde::Serialize;
use strum::VariantNames;

use crate::hexgame::model::{Edge, Scenario, Terrain};

#[derive(Serialize, utoipa::ToSchema)]
pub struct Ground {
    pub width: i32,
    pub height: i32,
    pub terrains: Vec<&'static str>,
    /// Row by row, each hex's place in `terrains`.
    pub terrain: Vec<u32>,
    /// Row by row, in metres.
    pub elevation: Vec<i32>,
    /// Each is a column, a row, and a hexside counted clockwise from 0 for north.
    pub edges: BTreeMap<Edge, Vec<[i32; 3]>>,
}

impl Ground {
    pub fn of(Scenario { map, .. }: &Scenario) -> Self {
        let mut edges: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for hex in map.hexes() {
            for (side, edge) in map.edges_listed_at(hex) {
                edges.entry(edge).or_default().push([hex.x, hex.y, side as i32]);
            }
        }
        Self {
            width: map.width(),
            height: map.height(),
            terrains: Terrain::VARIANTS.into(),
            terrain: map.hexes().map(|hex| map.terrain(hex) as u32).collect(),
            elevation: map.hexes().map(|hex| map.elevation(hex)).collect(),
            edges,
        }
    }
}
