//! Lengths and points on a measured table, in whole thousandths.

use serde::{Deserialize, Serialize};
use utoipa::openapi::{ArrayBuilder, RefOr, Schema};

/// What rounding to thousandths can add to a length.
pub const ROUNDING: i64 = 3;
/// One inch, centimetre or degree, in thousandths.
pub const ONE: i64 = 1000;

/// Thousandths, written in files as a decimal.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(try_from = "f64", into = "f64")]
#[schema(value_type = f64, description = "Kept to a thousandth.")]
pub struct Fixed(pub i64);

impl Fixed {
    /// For showing. A value within rounding of a whole hundredth becomes that hundredth, so 11.997 is 12.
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

/// A place on the table, measured from its top left corner.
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

    /// Rounded to the nearest thousandth.
    pub fn distance(self, other: Self) -> i64 {
        ((4 * dot(self, other, other)).isqrt() as i64 + 1) / 2
    }

    /// The point that lies `part / whole` of the way to `other`.
    pub fn towards(self, other: Self, part: i128, whole: i128) -> Self {
        let along = |from: i64, to: i64| {
            from + ((2 * i128::from(to - from) * part + whole).div_euclid(2 * whole.max(1))) as i64
        };
        Self { x: along(self.x, other.x), y: along(self.y, other.y) }
    }
}

/// The dot product of the ways from `origin` to `a` and to `b`.
pub(super) fn dot(origin: Point, a: Point, b: Point) -> i128 {
    i128::from(a.x - origin.x) * i128::from(b.x - origin.x)
        + i128::from(a.y - origin.y) * i128::from(b.y - origin.y)
}

/// The cross product of the ways from `origin` to `a` and to `b`. Its sign says on which side of the line to `a` the
/// point `b` lies.
pub(super) fn cross(origin: Point, a: Point, b: Point) -> i128 {
    i128::from(a.x - origin.x) * i128::from(b.y - origin.y)
        - i128::from(a.y - origin.y) * i128::from(b.x - origin.x)
}
