//! A measured table. Lengths and angles are whole thousandths, so a ruling is the same on every machine.
//!
//! `geo` works in floating point with the platform's own functions, which is why it is not used.

use serde::{Deserialize, Serialize};

pub use super::point::{Fixed, ONE, Point, ROUNDING};
pub use super::shape::{Bounds, Shape};

pub const RIGHT_ANGLE: i64 = 90 * ONE;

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
    /// Converts (right, ahead) to the table's (x, y), or back. The same sum does both, since it is a turn and a flip.
    fn turned(self, first: i64, second: i64) -> (i64, i64) {
        let (sin, cos) = libm::sincos(f64::from(Fixed(self.facing.rem_euclid(4 * RIGHT_ANGLE))).to_radians());
        let first = first as f64;
        let second = second as f64;
        ((first * cos + second * sin).round() as i64, (first * sin - second * cos).round() as i64)
    }

    /// The point that lies so far to the right and so far ahead.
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

    /// The rectangle that reaches `half` to either side, and from `back` to `front` ahead.
    pub fn rectangle(self, half: i64, back: i64, front: i64) -> Shape {
        Shape::area(vec![
            self.point(-half, front),
            self.point(half, front),
            self.point(half, back),
            self.point(-half, back),
        ])
    }
}
