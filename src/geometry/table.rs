//! A measured table. Lengths and angles are whole thousandths, so a ruling is the same on every machine.
//!
//! `geo` works in floating point with the platform's own functions, which is why it is not used.

use serde::{Deserialize, Serialize};
use utoipa::openapi::{ArrayBuilder, RefOr, Schema};

pub use super::shape::{Bounds, Shape};

/// What rounding to thousandths can add to a length.
pub const ROUNDING: i64 = 3;
pub const ONE: i64 = 1000;
pub const RIGHT_ANGLE: i64 = 90 * ONE;

/// Thousandths, written in files as a decimal.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(try_from = "f64", into = "f64")]
#[schema(value_type = f64, description = "Kept to a thousandth.")]
pub struct Fixed(pub i64);

impl Fixed {
    /// For showing: the whole hundredth that only rounding has kept it from, so 11.997 is 12.
    pub fn tidied(self) -> Self {
        let hundredth = (self.0 + 5).div_euclid(10) * 10;
        if (hundredth - self.0).abs() <= ROUNDING { Self(hundredth) } else { self }
    }
}

impl TryFrom<f64> for Fixed {
    type Error = &'static str;

    fn try_from(value: f64) -> Result<Self, Self::Error> {
        if value.abs() <= 100_000.0 {
            Ok(Self((value * 1000.0).round() as i64))
        } else {
            Err("expected a number of at most 100000")
        }
    }
}

impl From<Fixed> for f64 {
    fn from(value: Fixed) -> Self {
        value.0 as Self / 1000.0
    }
}

impl std::fmt::Display for Fixed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f64::from(*self).fmt(f)
    }
}

/// From the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "[Fixed; 2]", into = "[Fixed; 2]")]
pub struct Point {
    pub x: i64,
    pub y: i64,
}

impl utoipa::PartialSchema for Point {
    fn schema() -> RefOr<Schema> {
        ArrayBuilder::new().items(f64::schema()).min_items(Some(2)).max_items(Some(2)).into()
    }
}

impl utoipa::ToSchema for Point {}

impl From<[Fixed; 2]> for Point {
    fn from([x, y]: [Fixed; 2]) -> Self {
        Self { x: x.0, y: y.0 }
    }
}

impl From<Point> for [Fixed; 2] {
    fn from(point: Point) -> Self {
        [Fixed(point.x), Fixed(point.y)]
    }
}

impl Point {
    pub fn decimal(self) -> [f64; 2] {
        <[Fixed; 2]>::from(self).map(f64::from)
    }

    pub fn distance(self, other: Self) -> i64 {
        ((4 * dot(self, other, other)).isqrt() as i64 + 1) / 2
    }

    /// `part` of `whole` of the way to `other`.
    pub fn towards(self, other: Self, part: i128, whole: i128) -> Self {
        let along = |from: i64, to: i64| {
            from + ((2 * i128::from(to - from) * part + whole).div_euclid(2 * whole.max(1))) as i64
        };
        Self { x: along(self.x, other.x), y: along(self.y, other.y) }
    }
}

pub(super) fn dot(origin: Point, a: Point, b: Point) -> i128 {
    i128::from(a.x - origin.x) * i128::from(b.x - origin.x)
        + i128::from(a.y - origin.y) * i128::from(b.y - origin.y)
}

pub(super) fn cross(origin: Point, a: Point, b: Point) -> i128 {
    i128::from(a.x - origin.x) * i128::from(b.y - origin.y)
        - i128::from(a.y - origin.y) * i128::from(b.x - origin.x)
}

/// The length of an arc.
pub fn arc(radius: i64, angle: i64) -> i64 {
    (radius as f64 * f64::from(Fixed(angle.abs())).to_radians()).round() as i64
}

/// The shorter way round from one facing to another. Clockwise is positive.
pub fn turn_between(from: i64, to: i64) -> i64 {
    (to - from + 2 * RIGHT_ANGLE).rem_euclid(4 * RIGHT_ANGLE) - 2 * RIGHT_ANGLE
}

/// A place, and a facing in degrees clockwise from the top of the table.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    pub at: Point,
    pub facing: i64,
}

impl Pose {
    /// A turn and a flip, which is its own inverse.
    fn turned(self, first: i64, second: i64) -> (i64, i64) {
        let (sin, cos) = libm::sincos(f64::from(Fixed(self.facing.rem_euclid(4 * RIGHT_ANGLE))).to_radians());
        let first = first as f64;
        let second = second as f64;
        ((first * cos + second * sin).round() as i64, (first * sin - second * cos).round() as i64)
    }

    pub fn point(self, right: i64, ahead: i64) -> Point {
        let (x, y) = self.turned(right, ahead);
        Point { x: self.at.x + x, y: self.at.y + y }
    }

    /// How far to the right and ahead a point lies.
    pub fn local(self, point: Point) -> (i64, i64) {
        self.turned(point.x - self.at.x, point.y - self.at.y)
    }

    pub fn shifted(self, right: i64, ahead: i64) -> Self {
        Self { at: self.point(right, ahead), ..self }
    }

    /// Turned about the point that is so far to its right and ahead.
    pub fn pivoted(self, right: i64, ahead: i64, angle: i64) -> Self {
        Self { at: self.point(right, ahead), facing: (self.facing + angle).rem_euclid(4 * RIGHT_ANGLE) }
            .shifted(-right, -ahead)
    }

    /// `half` to either side, from `back` to `front` ahead.
    pub fn rectangle(self, half: i64, back: i64, front: i64) -> Shape {
        Shape::area(vec![
            self.point(-half, front),
            self.point(half, front),
            self.point(half, back),
            self.point(-half, back),
        ])
    }
}
