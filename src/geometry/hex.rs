//! Flat-topped hexes, their sides, and the corners that units face.
//!
//! Files give a hex as a column and a row. Sums are done in axial coordinates (`q`, `r`), in which a step
//! through a given side is the same offset from every hex.

use std::fmt;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

/// Column and row from the top left. Even columns sit half a hex lower.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "[i32; 2]", into = "[i32; 2]")]
pub struct Hex {
    pub x: i32,
    pub y: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Hexside {
    N,
    Ne,
    Se,
    S,
    Sw,
    Nw,
}

/// The corner that a unit faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[derive(Display, EnumString, VariantNames, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Facing {
    Ne,
    E,
    Se,
    Sw,
    W,
    Nw,
}

impl Hexside {
    /// Clockwise from north.
    pub const ALL: [Self; 6] = [Self::N, Self::Ne, Self::Se, Self::S, Self::Sw, Self::Nw];

    /// Clockwise.
    pub fn turned(self, sixths: usize) -> Self {
        Self::ALL[(self as usize + sixths) % 6]
    }

    pub fn opposite(self) -> Self {
        self.turned(3)
    }

    pub(super) fn axial(self) -> (i32, i32) {
        [(0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0)][self as usize]
    }
}

impl Facing {
    /// Clockwise from north-east.
    pub const ALL: [Self; 6] = [Self::Ne, Self::E, Self::Se, Self::Sw, Self::W, Self::Nw];

    /// The two hexsides beside the corner, the left one first.
    pub fn front(self) -> [Hexside; 2] {
        let left = Hexside::ALL[self as usize];
        [left, left.turned(1)]
    }

    pub fn rear(self) -> [Hexside; 2] {
        self.front().map(Hexside::opposite)
    }

    pub fn opposite(self) -> Self {
        Self::ALL[(self as usize + 3) % 6]
    }

    /// The rear and the flanks.
    pub fn behind(self) -> [Hexside; 4] {
        [2, 3, 4, 5].map(|sixths| self.front()[0].turned(sixths))
    }

    /// This facing if it already has `side` in front, otherwise the nearer one that does.
    pub fn turned_to(self, side: Hexside) -> Self {
        [0, 1, 5, 2, 4, 3]
            .into_iter()
            .map(|sixths| Self::ALL[(self as usize + sixths) % 6])
            .find(|facing| facing.front().contains(&side))
            .unwrap_or(self)
    }
}

impl Hex {
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    pub(super) fn axial(self) -> (i32, i32) {
        (self.x, self.y - ((self.x + 1) >> 1))
    }

    pub(super) fn from_axial(q: i32, r: i32) -> Self {
        Self::new(q, r + ((q + 1) >> 1))
    }

    pub(super) fn axial_offset_to(self, other: Self) -> (i32, i32) {
        let (q, r) = self.axial();
        let (other_q, other_r) = other.axial();
        (other_q - q, other_r - r)
    }

    pub fn step(self, side: Hexside) -> Self {
        let (q, r) = self.axial();
        let (dq, dr) = side.axial();
        Self::from_axial(q + dq, r + dr)
    }

    pub fn neighbours(self) -> [Self; 6] {
        Hexside::ALL.map(|side| self.step(side))
    }

    /// The hexside shared with `other`, if it is a neighbour.
    pub fn side_towards(self, other: Self) -> Option<Hexside> {
        let offset = self.axial_offset_to(other);
        Hexside::ALL.into_iter().find(|side| side.axial() == offset)
    }

    pub fn distance(self, other: Self) -> u32 {
        let (dq, dr) = self.axial_offset_to(other);
        (dq.unsigned_abs() + dr.unsigned_abs() + (dq + dr).unsigned_abs()) / 2
    }

    /// Every hex within `radius`, this one included.
    pub fn disc(self, radius: u32) -> impl Iterator<Item = Self> {
        let (q, r) = self.axial();
        let n = radius as i32;
        (-n..=n).flat_map(move |dq| {
            ((-n).max(-dq - n)..=n.min(n - dq)).map(move |dr| Self::from_axial(q + dq, r + dr))
        })
    }

    /// The nearest of the eight points of the compass to the way from here to `other`.
    pub fn bearing_to(self, other: Self) -> &'static str {
        let (dq, dr) = self.axial_offset_to(other);
        // In thousandths of half a hex. Columns are the square root of 3 halves apart.
        let east = i64::from(dq) * 1732;
        let south = i64::from(2 * dr + dq) * 1000;
        // One part of the way is too small to name within 22.5 degrees of the other. That tangent is about 0.414.
        let sign =
            |part: i64, other: i64| if part.abs() * 1000 > other.abs() * 414 { part.signum() } else { 0 };
        match (sign(south, east), sign(east, south)) {
            (-1, -1) => "north-west",
            (-1, 1) => "north-east",
            (1, -1) => "south-west",
            (1, 1) => "south-east",
            (1, _) => "south",
            (_, -1) => "west",
            (_, 1) => "east",
            _ => "north",
        }
    }

    /// Whether `target` lies within 60° either side of `facing`.
    pub fn has_in_front_arc(self, facing: Facing, target: Self) -> bool {
        // Written in steps through the two front hexsides, the arc's edges are (2, -1) and (-1, 2).
        let (left, right) = in_steps(self.axial_offset_to(target), facing.front()[0]);
        target != self && left + 2 * right >= 0 && 2 * left + right >= 0
    }
}

/// Splits an axial offset into steps through `side` and through the next side clockwise.
pub(super) fn in_steps((dq, dr): (i32, i32), side: Hexside) -> (i32, i32) {
    let (aq, ar) = side.axial();
    let (bq, br) = side.turned(1).axial();
    (dq * br - dr * bq, aq * dr - ar * dq)
}

impl From<[i32; 2]> for Hex {
    fn from([x, y]: [i32; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Hex> for [i32; 2] {
    fn from(hex: Hex) -> Self {
        [hex.x, hex.y]
    }
}

impl fmt::Display for Hex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

impl utoipa::ToSchema for Hex {}

impl utoipa::PartialSchema for Hex {
    fn schema() -> utoipa::openapi::RefOr<utoipa::openapi::Schema> {
        utoipa::openapi::ArrayBuilder::new()
            .description(Some("Column and row, from the top left"))
            .items(i32::schema())
            .min_items(Some(2))
            .max_items(Some(2))
            .into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn even_columns_sit_lower() {
        let steps = |from: Hex| from.neighbours().map(|to| (to.x - from.x, to.y - from.y));
        let even = [(0, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0)];
        let odd = [(0, -1), (1, -1), (1, 0), (0, 1), (-1, 0), (-1, -1)];
        assert_eq!(steps(Hex::new(4, 4)), even);
        assert_eq!(steps(Hex::new(0, 0)), even);
        assert_eq!(steps(Hex::new(5, 4)), odd);
    }

    #[test]
    fn a_disc_holds_exactly_the_hexes_in_range() {
        let centre = Hex::new(1, 2);
        assert_eq!(centre.disc(3).count(), 37);
        assert!(centre.disc(3).all(|hex| centre.distance(hex) <= 3));
    }

    #[test]
    fn the_front_arc_includes_its_edges() {
        let centre = Hex::new(10, 10);
        for facing in Facing::ALL {
            let in_arc = |range| {
                let ring = centre.disc(range).filter(|hex| centre.distance(*hex) == range);
                ring.filter(|hex| centre.has_in_front_arc(facing, *hex)).count()
            };
            assert_eq!([in_arc(1), in_arc(2), in_arc(3)], [2, 5, 6]);
            assert!(centre.has_in_front_arc(facing, centre.step(facing.front()[1])));
        }
    }

    #[test]
    fn a_unit_turns_no_further_than_it_must() {
        assert_eq!(Facing::E.turned_to(Hexside::Se), Facing::E);
        assert_eq!(Facing::E.turned_to(Hexside::S), Facing::Se);
        assert_eq!(Facing::E.turned_to(Hexside::Nw), Facing::Nw);
    }
}
