//! A measured table. Lengths and angles are whole thousandths, so a ruling is the same on every machine.
//!
//! `geo` works in floating point with the platform's own functions, which is why it is not used.

use serde::{Deserialize, Serialize};

pub const ONE: i64 = 1000;
pub const RIGHT_ANGLE: i64 = 90 * ONE;

/// Thousandths, written in files as a decimal.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(try_from = "f64", into = "f64")]
pub struct Fixed(pub i64);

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

fn dot(origin: Point, a: Point, b: Point) -> i128 {
    i128::from(a.x - origin.x) * i128::from(b.x - origin.x)
        + i128::from(a.y - origin.y) * i128::from(b.y - origin.y)
}

fn cross(origin: Point, a: Point, b: Point) -> i128 {
    i128::from(a.x - origin.x) * i128::from(b.y - origin.y)
        - i128::from(a.y - origin.y) * i128::from(b.x - origin.x)
}

/// The length of an arc.
pub fn arc(radius: i64, angle: i64) -> i64 {
    (radius as f64 * f64::from(Fixed(angle.abs())).to_radians()).round() as i64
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

/// A polygon or a line, of at least one point.
#[derive(Clone, Debug)]
pub struct Shape {
    pub points: Vec<Point>,
    is_area: bool,
}

impl Shape {
    pub fn area(points: Vec<Point>) -> Self {
        Self { points, is_area: true }
    }

    pub fn line(points: Vec<Point>) -> Self {
        Self { points, is_area: false }
    }

    /// The least convex area that holds them.
    pub fn hull(mut points: Vec<Point>) -> Self {
        points.sort();
        let mut hull = Vec::new();
        for _ in 0..2 {
            let start = hull.len();
            for &point in &points {
                while hull.len() >= start + 2 && cross(hull[hull.len() - 2], hull[hull.len() - 1], point) <= 0
                {
                    hull.pop();
                }
                hull.push(point);
            }
            points.reverse();
        }
        Self::area(hull)
    }

    fn edges(&self) -> impl Iterator<Item = (Point, Point)> {
        let count = self.points.len() - usize::from(!self.is_area && self.points.len() > 1);
        self.points.iter().copied().zip(self.points.iter().copied().cycle().skip(1)).take(count)
    }

    pub fn holds(&self, point: Point) -> bool {
        let crosses = |(a, b): &(Point, Point)| {
            (a.y > point.y) != (b.y > point.y) && (cross(*a, *b, point) > 0) == (b.y > a.y)
        };
        self.is_area && self.edges().filter(crosses).count() % 2 == 1
    }

    /// Where their outlines cross.
    pub fn crossings(&self, other: &Self) -> impl Iterator<Item = Point> {
        self.edges().flat_map(move |(a, b)| {
            other.edges().filter_map(move |(c, d)| {
                let from = cross(c, d, a);
                let to = cross(c, d, b);
                let is_crossing =
                    from.signum() * to.signum() < 0 && cross(a, b, c).signum() * cross(a, b, d).signum() <= 0;
                is_crossing.then(|| a.towards(b, from.abs(), from.abs() + to.abs()))
            })
        })
    }

    /// The nearest points, its own first.
    pub fn nearest(&self, other: &Self) -> [Point; 2] {
        let inside = |one: &Self, two: &Self| one.points.iter().copied().find(|point| two.holds(*point));
        if let Some(shared) = inside(self, other).or(inside(other, self)).or(self.crossings(other).next()) {
            return [shared; 2];
        }
        let foot =
            |point, (a, b)| Point::towards(a, b, dot(a, point, b).clamp(0, dot(a, b, b)), dot(a, b, b));
        let outward =
            self.points.iter().flat_map(|point| other.edges().map(|edge| [*point, foot(*point, edge)]));
        let inward =
            other.points.iter().flat_map(|point| self.edges().map(|edge| [foot(*point, edge), *point]));
        outward.chain(inward).min_by_key(|[a, b]| dot(*a, *b, *b)).unwrap_or_default()
    }

    pub fn distance(&self, other: &Self) -> i64 {
        let [from, to] = self.nearest(other);
        from.distance(to)
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.distance(other) == 0
    }

    pub fn is_inside(&self, other: &Self) -> bool {
        self.points.iter().all(|point| other.holds(*point)) && self.crossings(other).next().is_none()
    }
}
