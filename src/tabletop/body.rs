//! The stands of one unit, in ranks.

use serde::{Deserialize, Serialize};

use crate::geometry::table::{Bounds, Point, Pose, RIGHT_ANGLE, ROUNDING, Shape};

/// Further than any table runs.
pub const FAR: i64 = 50_000_000;

/// Where a unit stands, and the ground that it covers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Body {
    /// The middle of its front edge.
    pub pose: Pose,
    pub stands: i64,
    pub abreast: i64,
    pub stand_width: i64,
    pub stand_depth: i64,
    /// Between the stands of a rank.
    pub gap: i64,
}

/// How far one unit reaches in another's frame, from the middle of that other's front edge.
pub struct Extent {
    /// To the right.
    pub left: i64,
    pub right: i64,
    /// Ahead.
    pub nearest: i64,
    pub furthest: i64,
}

impl Body {
    pub fn half_width(&self) -> i64 {
        (self.abreast * (self.stand_width + self.gap) - self.gap) / 2
    }

    pub fn depth(&self) -> i64 {
        (self.stands + self.abreast - 1) / self.abreast * self.stand_depth
    }

    /// How many stands make a side of its square.
    pub fn square_side(&self) -> i64 {
        (self.stands - 1).isqrt() + 1
    }

    pub fn at(self, pose: Pose) -> Self {
        Self { pose, ..self }
    }

    pub fn centre(&self) -> Point {
        self.pose.point(0, -self.depth() / 2)
    }

    /// A box that holds it whichever way it faces, found with no trigonometry.
    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.pose.at).grown(self.half_width() + self.depth() + 4 * ROUNDING)
    }

    /// Where it stands once it has gone along with a leader, who went `from` one pose `to` another.
    pub fn following(self, from: Pose, to: Pose) -> Self {
        let (right, ahead) = from.local(self.pose.at);
        let facing = (self.pose.facing + to.facing - from.facing).rem_euclid(4 * RIGHT_ANGLE);
        self.at(Pose { at: to.point(right, ahead), facing })
    }

    pub fn outline(&self) -> Shape {
        self.inset(0)
    }

    /// Drawn in on every side, so that what only touches the unit misses this.
    pub fn inset(&self, margin: i64) -> Shape {
        let margin = margin.min(self.half_width()).min(self.depth() / 2);
        self.pose.rectangle(self.half_width() - margin, margin - self.depth(), -margin)
    }

    /// The ground straight ahead, as wide as the unit less `margin` on either side.
    pub fn ahead(&self, margin: i64, length: i64) -> Shape {
        self.pose.rectangle(self.half_width() - margin, margin.max(0), length)
    }

    pub fn each_stand(&self) -> impl Iterator<Item = Shape> {
        (0..self.stands).map(|index| {
            let (rank, file) = (index / self.abreast, index % self.abreast);
            let right = file * (self.stand_width + self.gap) + self.stand_width / 2 - self.half_width();
            let front = self.pose.shifted(right, -rank * self.stand_depth);
            front.rectangle(self.stand_width / 2, -self.stand_depth, 0)
        })
    }

    /// Where `other` lies, as this unit sees it.
    pub fn extent(&self, other: &Self) -> Extent {
        let mut extent = Extent { left: i64::MAX, right: i64::MIN, nearest: i64::MAX, furthest: i64::MIN };
        for corner in other.outline().points {
            let (right, ahead) = self.pose.local(corner);
            extent.left = extent.left.min(right);
            extent.right = extent.right.max(right);
            extent.nearest = extent.nearest.min(ahead);
            extent.furthest = extent.furthest.max(ahead);
        }
        extent
    }

    /// Whether `other` reaches behind the line of the front edge, with no part of it straight ahead.
    pub fn is_flanked_by(&self, other: &Self, touch: i64) -> bool {
        self.extent(other).nearest < -touch && !self.ahead(touch, FAR).meets(&other.inset(touch))
    }

    /// How much of its front edge has `other` before it.
    pub fn overlap(&self, other: &Self) -> i64 {
        let Extent { left, right, .. } = self.extent(other);
        (right.min(self.half_width()) - left.max(-self.half_width())).max(0)
    }

    /// Lines from the middle and ends of this unit's front to all over `other`. It sees along any that is clear.
    pub fn sight_lines(&self, other: &Self) -> Vec<Shape> {
        let [_, nearest_point] = self.outline().nearest(&other.outline());
        let mut lines = Vec::new();
        for end in [other.centre(), nearest_point].into_iter().chain(other.inset(1).points) {
            for right in [0, -self.half_width(), self.half_width()] {
                lines.push(Shape::line(vec![self.pose.point(right, 0), end]));
            }
        }
        lines
    }
}
