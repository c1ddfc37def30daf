//! Which hexes the map shows, and where each lies in the picture.

use std::cmp::Reverse;
use std::fmt::Write;
use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;

use crate::geometry::{Hex, Hexside};
use crate::hexgame::views::Ground;

pub type Point = (f32, f32);

/// A hex's height, in radii.
const TALL: f32 = 1.732_050_8;
/// Hexes shown beyond the army on each side.
const SURROUND: i32 = 5;
const FEWEST_COLUMNS: i32 = 26;
const FEWEST_ROWS: i32 = 14;
/// In pixels, as are the rest.
const LONGEST_SIDE: f32 = 1300.0;
const LARGEST_RADIUS: f32 = 20.0;
/// Smaller hexes than this are hard to count.
const COUNTABLE_RADIUS: f32 = 9.0;
/// How many columns and rows a close-up reaches from its middle.
const CLOSE_UP_REACH: (i32, i32) = (22, 10);

pub struct Frame {
    pub columns: RangeInclusive<i32>,
    pub rows: RangeInclusive<i32>,
    /// From a hex's centre to a corner.
    pub radius: f32,
}

impl Frame {
    pub fn around(hexes: &[Hex], ground: &Ground) -> Self {
        let columns = span(hexes.iter().map(|hex| hex.x), ground.width, FEWEST_COLUMNS);
        let rows = span(hexes.iter().map(|hex| hex.y), ground.height, FEWEST_ROWS);
        Self::of(columns, rows)
    }

    /// If this frame's hexes are too small to count: the part where most enemies are known, or else most of `own` stand.
    pub fn close_up(&self, own: &[Hex], enemy: &[Hex], ground: &Ground) -> Option<Self> {
        if self.has_countable_hexes() {
            return None;
        }
        let (across, down) = CLOSE_UP_REACH;
        let near = |middle: &Hex, hexes: &[Hex]| {
            hexes
                .iter()
                .filter(|hex| {
                    (hex.x - middle.x).abs() <= across - SURROUND
                        && (hex.y - middle.y).abs() <= down - SURROUND
                })
                .count()
        };
        let gap = |hex: &Hex| enemy.iter().map(|other| other.distance(*hex)).min();
        let middle = own.iter().max_by_key(|hex| (near(hex, enemy), Reverse(gap(hex)), near(hex, own)))?;
        Some(Self::of(
            span([middle.x].into_iter(), ground.width, 2 * across + 1),
            span([middle.y].into_iter(), ground.height, 2 * down + 1),
        ))
    }

    fn of(columns: RangeInclusive<i32>, rows: RangeInclusive<i32>) -> Self {
        let unscaled = Self { columns, rows, radius: 1.0 };
        let (width, height) = unscaled.size();
        Self { radius: (LONGEST_SIDE / width.max(height)).min(LARGEST_RADIUS), ..unscaled }
    }

    pub fn has_countable_hexes(&self) -> bool {
        self.radius >= COUNTABLE_RADIUS
    }

    /// Of the ground alone.
    pub fn size(&self) -> Point {
        let count = |range: &RangeInclusive<i32>| (range.end() - range.start() + 1) as f32;
        ((1.5 * count(&self.columns) + 0.5) * self.radius, TALL * (count(&self.rows) + 0.5) * self.radius)
    }

    pub fn contains(&self, hex: Hex) -> bool {
        self.columns.contains(&hex.x) && self.rows.contains(&hex.y)
    }

    pub fn hexes(&self) -> impl Iterator<Item = Hex> {
        self.columns.clone().flat_map(|x| self.rows.clone().map(move |y| Hex::new(x, y)))
    }

    /// From the ground's top left corner.
    pub fn centre(&self, hex: Hex) -> Point {
        let (column, row) = ((hex.x - self.columns.start()) as f32, (hex.y - self.rows.start()) as f32);
        let drop = if hex.x % 2 == 0 { 1.0 } else { 0.5 };
        ((1.0 + 1.5 * column) * self.radius, TALL * (row + drop) * self.radius)
    }

    /// Clockwise, from the west end of the north side.
    fn corners(&self, hex: Hex) -> [Point; 6] {
        let ((x, y), half) = (self.centre(hex), TALL / 2.0);
        [(-0.5, -half), (0.5, -half), (1.0, 0.0), (0.5, half), (-0.5, half), (-1.0, 0.0)]
            .map(|(across, down)| (x + across * self.radius, y + down * self.radius))
    }

    pub fn hexside(&self, hex: Hex, side: Hexside) -> [Point; 2] {
        let corners = self.corners(hex);
        [corners[side as usize], corners[(side as usize + 1) % 6]]
    }

    /// An SVG path round these hexes. It leaves out the sides between them, which would be most of the work of filling it.
    pub fn area(&self, hexes: impl IntoIterator<Item = Hex>) -> String {
        let hexes: Vec<_> = hexes.into_iter().collect();
        let inside: FxHashSet<_> = hexes.iter().copied().collect();
        let is_outer = |hex: Hex, side| !inside.contains(&hex.step(side));
        let (mut path, mut traced) = (String::new(), FxHashSet::default());
        for (mut hex, mut side) in hexes.iter().flat_map(|hex| Hexside::ALL.map(|side| (*hex, side))) {
            let mut corners = Vec::new();
            while is_outer(hex, side) && traced.insert((hex, side as usize)) {
                corners.push(self.corners(hex)[side as usize]);
                let next = side.turned(1);
                (hex, side) =
                    if is_outer(hex, next) { (hex, next) } else { (hex.step(next), side.turned(5)) };
            }
            if !corners.is_empty() {
                add_line(&mut path, corners);
                path.push('z');
            }
        }
        path
    }
}

/// An SVG path of separate lines.
pub fn path(lines: impl IntoIterator<Item = [Point; 2]>) -> String {
    let mut path = String::new();
    for line in lines {
        add_line(&mut path, line);
    }
    path
}

fn add_line(path: &mut String, points: impl IntoIterator<Item = Point>) {
    // Whole numbers are written several times as fast as fractions.
    let tenths = |length: f32| (length * 10.0).round() as i32;
    for (index, (x, y)) in points.into_iter().enumerate() {
        let _ = write!(path, "{}{}e-1 {}e-1", if index == 0 { 'M' } else { 'L' }, tenths(x), tenths(y));
    }
}

/// Those of `size` columns or rows that hold all of `places`, and at least `fewest` if there are so many.
fn span(places: impl Iterator<Item = i32> + Clone, size: i32, fewest: i32) -> RangeInclusive<i32> {
    let low = places.clone().min().map_or(0, |low| (low - SURROUND).max(0));
    let high = places.max().map_or(size, |high| high + SURROUND).min(size - 1);
    let length = (high - low + 1).max(fewest).min(size);
    let first = ((low + high + 1 - length) / 2).clamp(0, size - length);
    first..=first + length - 1
}
