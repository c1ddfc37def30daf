//! Polygons and lines on a table. Each has a box round it, which settles most questions about two that lie apart.

use super::point::{Point, cross, dot};

/// An upright box.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    low: Point,
    high: Point,
}

impl Bounds {
    pub fn of(point: Point) -> Self {
        Self { low: point, high: point }
    }

    fn between((from, to): (Point, Point)) -> Self {
        Self::of(from).with(Self::of(to))
    }

    /// The least box that holds both.
    pub fn with(self, other: Self) -> Self {
        Self {
            low: Point { x: self.low.x.min(other.low.x), y: self.low.y.min(other.low.y) },
            high: Point { x: self.high.x.max(other.high.x), y: self.high.y.max(other.high.y) },
        }
    }

    pub fn grown(self, by: i64) -> Self {
        Self {
            low: Point { x: self.low.x - by, y: self.low.y - by },
            high: Point { x: self.high.x + by, y: self.high.y + by },
        }
    }

    pub fn meets(self, other: Self) -> bool {
        self.low.x <= other.high.x
            && other.low.x <= self.high.x
            && self.low.y <= other.high.y
            && other.low.y <= self.high.y
    }
}

/// A polygon or a line, of at least one point.
#[derive(Clone, Debug)]
pub struct Shape {
    pub points: Vec<Point>,
    is_area: bool,
    pub bounds: Bounds,
}

impl Shape {
    fn new(points: Vec<Point>, is_area: bool) -> Self {
        let bounds = points.iter().copied().map(Bounds::of).reduce(Bounds::with);
        Self { bounds: bounds.unwrap_or(Bounds::of(Point::default())), points, is_area }
    }

    pub fn area(points: Vec<Point>) -> Self {
        Self::new(points, true)
    }

    pub fn line(points: Vec<Point>) -> Self {
        Self::new(points, false)
    }

    /// The least convex area that holds all the points, by Andrew's monotone chain.
    pub fn hull(mut points: Vec<Point>) -> Self {
        points.sort();
        let mut hull = Vec::new();
        // One pass builds the lower half, and the other comes back along the upper.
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
        // An area has an edge back to its first point. So does a lone point, which is then an edge of no length.
        let is_closed = self.is_area || self.points.len() <= 1;
        let count = if is_closed { self.points.len() } else { self.points.len() - 1 };
        let starts = self.points.iter().copied();
        let ends = self.points.iter().copied().cycle().skip(1);
        starts.zip(ends).take(count)
    }

    fn edges_in(&self, bounds: Bounds) -> impl Iterator<Item = (Point, Point)> {
        self.edges().filter(move |edge| Bounds::between(*edge).meets(bounds))
    }

    /// Whether the point is inside this area: a level ray from it then crosses an odd number of edges.
    pub fn holds(&self, point: Point) -> bool {
        if !self.is_area || !self.bounds.meets(Bounds::of(point)) {
            return false;
        }
        let crosses_ray = |(a, b): &(Point, Point)| {
            let spans_its_level = (a.y > point.y) != (b.y > point.y);
            spans_its_level && (cross(*a, *b, point) > 0) == (b.y > a.y)
        };
        self.edges().filter(crosses_ray).count() % 2 == 1
    }

    /// Where their outlines cross.
    pub fn crossings(&self, other: &Self) -> impl Iterator<Item = Point> {
        self.edges_in(other.bounds)
            .flat_map(move |edge| other.edges().filter_map(move |other_edge| crossing(edge, other_edge)))
    }

    /// A point of both, unless they lie apart or only touch.
    fn shared_point(&self, other: &Self) -> Option<Point> {
        let inside = |one: &Self, two: &Self| one.points.iter().copied().find(|point| two.holds(*point));
        inside(self, other).or_else(|| inside(other, self)).or_else(|| self.crossings(other).next())
    }

    /// The point of this shape and the point of `other` that lie nearest to each other, in that order.
    pub fn nearest(&self, other: &Self) -> [Point; 2] {
        if let Some(shared) = self.shared_point(other) {
            return [shared; 2];
        }
        let outward = self
            .points
            .iter()
            .flat_map(|point| other.edges().map(|edge| [*point, nearest_on_edge(*point, edge)]));
        let inward = other
            .points
            .iter()
            .flat_map(|point| self.edges().map(|edge| [nearest_on_edge(*point, edge), *point]));
        outward.chain(inward).min_by_key(|[a, b]| dot(*a, *b, *b)).unwrap_or_default()
    }

    pub fn distance(&self, other: &Self) -> i64 {
        let [from, to] = self.nearest(other);
        from.distance(to)
    }

    /// The same as measuring the distance, and much quicker.
    pub fn is_within(&self, other: &Self, limit: i64) -> bool {
        let has_near_corner = |one: &Self, two: &Self| {
            two.edges_in(one.bounds.grown(limit)).any(|edge| {
                one.points.iter().any(|point| point.distance(nearest_on_edge(*point, edge)) <= limit)
            })
        };
        self.bounds.grown(limit).meets(other.bounds)
            && (self.shared_point(other).is_some()
                || has_near_corner(self, other)
                || has_near_corner(other, self))
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.is_within(other, 0)
    }

    pub fn is_inside(&self, other: &Self) -> bool {
        self.points.iter().all(|point| other.holds(*point)) && self.crossings(other).next().is_none()
    }

    /// How much of its outline lies in any of these areas. Where they overlap it counts once.
    pub fn length_in(&self, areas: &[&Self]) -> i64 {
        let mut length = 0;
        for (from, to) in self.edges() {
            let edge = Self::line(vec![from, to]);
            let near: Vec<_> = areas.iter().filter(|area| area.bounds.meets(edge.bounds)).collect();
            let mut cuts: Vec<_> =
                near.iter().flat_map(|area| edge.crossings(area)).chain([from, to]).collect();
            cuts.sort_by_key(|cut| dot(from, *cut, *cut));
            for piece in cuts.windows(2) {
                let middle = piece[0].towards(piece[1], 1, 2);
                if near.iter().any(|area| area.holds(middle)) {
                    length += piece[0].distance(piece[1]);
                }
            }
        }
        length
    }
}

/// The point of an edge that is nearest to `point`.
fn nearest_on_edge(point: Point, (a, b): (Point, Point)) -> Point {
    a.towards(b, dot(a, point, b).clamp(0, dot(a, b, b)), dot(a, b, b))
}

/// Where the edge from `a` to `b` passes from one side of the edge from `c` to `d` to its other side.
fn crossing((a, b): (Point, Point), (c, d): (Point, Point)) -> Option<Point> {
    let side_of_a = cross(c, d, a);
    let side_of_b = cross(c, d, b);
    let changes_sides = side_of_a.signum() * side_of_b.signum() < 0;
    if changes_sides && cross(a, b, c).signum() * cross(a, b, d).signum() <= 0 {
        Some(a.towards(b, side_of_a.abs(), side_of_a.abs() + side_of_b.abs()))
    } else {
        None
    }
}
