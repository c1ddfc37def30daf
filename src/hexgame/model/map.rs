//! The map: each hex's terrain and height, and what lies on its sides.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumCount, EnumString, VariantArray, VariantNames};

use super::Terrain;
use crate::geometry::{Hex, Hexside};

/// The first six cross a hexside. The rest lie along it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[derive(Display, EnumString, VariantNames, VariantArray, EnumCount, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Edge {
    Path,
    Road,
    Pike,
    SunkenRoad,
    Bridge,
    Ford,
    Stream,
    Creek,
    Hedge,
    Ditch,
    Wall,
    HighWall,
    Gate,
    Embankment,
    Earthwork,
}

impl Edge {
    pub fn is_road(self) -> bool {
        matches!(self, Self::Path | Self::Road | Self::Pike | Self::SunkenRoad | Self::Bridge)
    }
}

/// What one hexside carries: a set of [`Edge`], one bit for each.
#[derive(Clone, Copy, Debug, Default)]
pub struct Edges(u16);

impl Edges {
    pub fn has(self, edge: Edge) -> bool {
        self.0 & (1 << edge as u16) != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = Edge> {
        let mut bits = self.0;
        std::iter::from_fn(move || {
            // Takes the lowest bit that is set, and then clears it.
            let edge = <Edge as VariantArray>::VARIANTS.get(bits.trailing_zeros() as usize)?;
            bits &= bits - 1;
            Some(*edge)
        })
    }

    /// A road over a creek counts as a bridge, whether or not the map says so.
    pub fn has_bridge(self) -> bool {
        self.has(Edge::Bridge) || (self.has(Edge::Creek) && self.has_road())
    }

    pub fn has_road(self) -> bool {
        self.iter().any(Edge::is_road)
    }
}

/// Hexes off the map read as clear and level, and writes to them are dropped.
#[derive(Clone, Debug)]
pub struct Map {
    width: i32,
    height: i32,
    terrain: Vec<Terrain>,
    elevation: Vec<i16>,
    edges: Vec<[Edges; 6]>,
    unknown: Vec<bool>,
    /// Worked out when first needed.
    hexes_to_road: OnceLock<Vec<u8>>,
}

/// A road further off than this is counted as this far.
const FAR_FROM_ROAD: u8 = 6;

impl Map {
    pub fn blank(width: u16, height: u16) -> Self {
        let area = usize::from(width) * usize::from(height);
        Self {
            width: width.into(),
            height: height.into(),
            terrain: vec![Terrain::Clear; area],
            elevation: vec![0; area],
            edges: vec![Default::default(); area],
            unknown: vec![false; area],
            hexes_to_road: OnceLock::new(),
        }
    }

    pub fn width(&self) -> i32 {
        self.width
    }

    pub fn height(&self) -> i32 {
        self.height
    }

    pub fn area(&self) -> usize {
        self.terrain.len()
    }

    pub fn is_on_edge(&self, hex: Hex) -> bool {
        [0, self.width() - 1].contains(&hex.x) || [0, self.height() - 1].contains(&hex.y)
    }

    pub fn contains(&self, hex: Hex) -> bool {
        (0..self.width).contains(&hex.x) && (0..self.height).contains(&hex.y)
    }

    /// The hex's place in [`Self::hexes`].
    pub fn index(&self, hex: Hex) -> Option<usize> {
        self.contains(hex).then(|| (hex.y * self.width + hex.x) as usize)
    }

    pub fn hexes(&self) -> impl Iterator<Item = Hex> {
        (0..self.height).flat_map(|y| (0..self.width).map(move |x| Hex::new(x, y)))
    }

    /// The hexes of the map within `radius`, however large that is.
    pub fn within(&self, centre: Hex, radius: u32) -> impl Iterator<Item = Hex> + use<> {
        let span = |middle: i32, length: i32| {
            (middle - radius as i32).max(0)..(middle + radius as i32 + 1).min(length)
        };
        let columns = span(centre.x, self.width);
        let rows = span(centre.y, self.height);
        let square = columns.flat_map(move |x| rows.clone().map(move |y| Hex::new(x, y)));
        square.filter(move |hex| hex.distance(centre) <= radius)
    }

    pub fn terrain(&self, hex: Hex) -> Terrain {
        self.index(hex).map_or(Terrain::Clear, |index| self.terrain[index])
    }

    /// In metres.
    pub fn elevation(&self, hex: Hex) -> i32 {
        self.index(hex).map_or(0, |index| self.elevation[index].into())
    }

    pub fn edges(&self, hex: Hex, side: Hexside) -> Edges {
        self.index(hex).map_or(Edges(0), |index| self.edges[index][side as usize])
    }

    /// This hex's share of the map's edges. Two hexes share each hexside, and only the lesser of them lists
    /// it, so asking every hex lists every edge once.
    pub fn edges_listed_at(&self, hex: Hex) -> impl Iterator<Item = (Hexside, Edge)> {
        let is_listed_here = move |side: &Hexside| {
            let neighbour = hex.step(*side);
            hex < neighbour || !self.contains(neighbour)
        };
        let sides = Hexside::ALL.into_iter().filter(is_listed_here);
        sides.flat_map(move |side| self.edges(hex, side).iter().map(move |edge| (side, edge)))
    }

    pub fn has_road(&self, hex: Hex) -> bool {
        Hexside::ALL.into_iter().any(|side| self.edges(hex, side).has_road())
    }

    /// For each hex, by its index: the distance to the nearest road, up to [`FAR_FROM_ROAD`].
    pub fn hexes_to_road(&self) -> &[u8] {
        self.hexes_to_road.get_or_init(|| {
            let mut distances: Vec<_> =
                self.hexes().map(|hex| if self.has_road(hex) { 0 } else { FAR_FROM_ROAD }).collect();
            let mut ring: Vec<_> = self.hexes().filter(|hex| self.has_road(*hex)).collect();
            for distance in 1..FAR_FROM_ROAD {
                for next in std::mem::take(&mut ring).into_iter().flat_map(Hex::neighbours) {
                    if let Some(index) = self.index(next)
                        && distances[index] > distance
                    {
                        distances[index] = distance;
                        ring.push(next);
                    }
                }
            }
            distances
        })
    }

    /// Whether the game's map has something here that the import could not read.
    pub fn is_unknown(&self, hex: Hex) -> bool {
        self.index(hex).is_some_and(|index| self.unknown[index])
    }

    pub fn set_unknown(&mut self, hex: Hex) {
        if let Some(index) = self.index(hex) {
            self.unknown[index] = true;
        }
    }

    pub fn set_terrain(&mut self, hex: Hex, terrain: Terrain) {
        if let Some(index) = self.index(hex) {
            self.terrain[index] = terrain;
        }
    }

    pub fn set_elevation(&mut self, hex: Hex, metres: i16) {
        if let Some(index) = self.index(hex) {
            self.elevation[index] = metres;
        }
    }

    pub fn add_edge(&mut self, hex: Hex, side: Hexside, edge: Edge) {
        self.hexes_to_road.take();
        for (hex, side) in [(hex, side), (hex.step(side), side.opposite())] {
            if let Some(index) = self.index(hex) {
                self.edges[index][side as usize].0 |= 1 << edge as u16;
            }
        }
    }
}

impl crate::input::HexArea for Map {
    fn last_hex(&self) -> Hex {
        Hex::new(self.width() - 1, self.height() - 1)
    }
}
