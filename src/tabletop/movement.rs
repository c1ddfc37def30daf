//! The steps of a move, and the ground that they sweep.

use serde::Deserialize;

use super::body::Body;
use crate::geometry::table::{Bounds, Fixed, Point, Pose, RIGHT_ANGLE, Shape, arc, turn_between};

/// A leg is looked at in this many pieces, and then by halves where something changes.
const PIECES: i64 = 24;
const FINEST: i64 = 1 << 20;

/// Angles are clockwise, in degrees.
#[derive(Clone, Copy, Debug, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    Forward(Fixed),
    Back(Fixed),
    Left(Fixed),
    Right(Fixed),
    /// Straight there, with the same facing.
    To(Point),
    /// On the inner front corner.
    Wheel(Fixed),
    /// On its centre.
    Turn(Fixed),
    AboutFace,
    /// Straight ahead until it meets an enemy.
    Contact,
}

#[derive(Clone)]
pub struct Leg {
    pub step: Step,
    pub from: Body,
    /// As far as any part of it travels.
    pub length: i64,
}

#[derive(Clone)]
pub struct Trace {
    pub start: Body,
    pub legs: Vec<Leg>,
    pub end: Body,
}

impl Leg {
    /// So many parts of [`FINEST`] through it.
    fn body(&self, part: i64) -> Body {
        let body = self.from;
        let share = |whole: i64| (whole * part + FINEST / 2).div_euclid(FINEST);
        body.at(match self.step {
            Step::Forward(_) | Step::Contact => body.pose.shifted(0, share(self.length)),
            Step::Back(_) => body.pose.shifted(0, -share(self.length)),
            Step::Left(_) => body.pose.shifted(-share(self.length), 0),
            Step::Right(_) => body.pose.shifted(share(self.length), 0),
            Step::To(point) => {
                Pose { at: body.pose.at.towards(point, part.into(), FINEST.into()), ..body.pose }
            }
            Step::Wheel(angle) => body.pose.pivoted(angle.0.signum() * body.half_width(), 0, share(angle.0)),
            Step::Turn(angle) => body.pose.pivoted(0, -body.depth() / 2, share(angle.0)),
            Step::AboutFace => {
                body.pose.pivoted(0, -body.depth() / 2, if part == FINEST { 2 * RIGHT_ANGLE } else { 0 })
            }
        })
    }

    /// The start and end of each stretch that is as good as straight.
    fn stretches(&self) -> impl DoubleEndedIterator<Item = [i64; 2]> + use<> {
        let pieces = if matches!(self.step, Step::Wheel(_) | Step::Turn(_)) { PIECES } else { 1 };
        (0..pieces).map(move |piece| [piece, piece + 1].map(|end| FINEST * end / pieces))
    }

    fn swept(&self, stretch: [i64; 2], margin: i64) -> Shape {
        Shape::hull(stretch.map(|part| self.body(part).inset(margin).points).concat())
    }

    pub fn sweeps(&self, margin: i64) -> impl Iterator<Item = Shape> {
        self.stretches().map(move |stretch| self.swept(stretch, margin))
    }

    /// Where the unit first meets `shape`, on its way `from` one part `to` another, which may be an earlier one.
    fn meeting(&self, [from, to]: [i64; 2], shape: &Shape, margin: i64) -> Option<Body> {
        let meets_by = |part| self.swept([from, part], margin).meets(shape);
        if !meets_by(to) {
            return None;
        }
        let (mut apart, mut met) = (from, to);
        while (met - apart).abs() > 1 {
            let middle = (apart + met) / 2;
            if meets_by(middle) {
                met = middle;
            } else {
                apart = middle;
            }
        }
        Some(self.body(met))
    }

    fn length_while(&self, holds: &dyn Fn(&Body) -> bool) -> i64 {
        let is_so = |part| holds(&self.body(part));
        let mut at_end = is_so(0);
        let piece = |index: i64| {
            let start = FINEST * index / PIECES;
            let end = FINEST * (index + 1) / PIECES;
            let at_start = std::mem::replace(&mut at_end, is_so(end));
            let mut low = start;
            let mut high = end;
            if at_start == at_end {
                return if at_start { end - start } else { 0 };
            }
            while high - low > 1 {
                *if is_so((low + high) / 2) == at_start { &mut low } else { &mut high } = (low + high) / 2;
            }
            if at_start { low - start } else { end - high }
        };
        (self.length * (0..PIECES).map(piece).sum::<i64>() + FINEST / 2) / FINEST
    }
}

impl Trace {
    /// `None` if it is to make contact, and no enemy lies ahead.
    pub fn of(start: Body, steps: &[Step], enemies: &[Shape]) -> Option<Self> {
        let mut trace = Self { start, legs: Vec::new(), end: start };
        for &step in steps {
            let from = trace.end;
            let length = match step {
                Step::Forward(length) | Step::Back(length) | Step::Left(length) | Step::Right(length) => {
                    length.0
                }
                Step::To(point) => from.pose.at.distance(point),
                Step::Wheel(angle) => arc(2 * from.half_width(), angle.0),
                Step::Turn(angle) => {
                    arc(from.centre().distance(from.pose.point(from.half_width(), 0)), angle.0)
                }
                Step::AboutFace => 0,
                Step::Contact => room_ahead(&from, enemies)?,
            };
            let leg = Leg { step, from, length };
            trace.end = leg.body(FINEST);
            trace.legs.push(leg);
        }
        Some(trace)
    }

    /// The plainest way from one place to another: a turn, and then straight there.
    pub fn guessed(start: Body, end: Body) -> Self {
        let mut steps = Vec::new();
        let turn = turn_between(start.pose.facing, end.pose.facing);
        if turn != 0 {
            steps.push(Step::Turn(Fixed(turn)));
        }
        steps.push(Step::To(end.pose.at));
        Self { end, ..Self::of(start, &steps, &[]).expect("only a step to contact can fail") }
    }

    /// Where the unit first meets `shape`, and where it last does. With no path, those are its two ends.
    pub fn entry_and_exit(&self, shape: &Shape, margin: i64) -> Option<[Body; 2]> {
        let [begins_in, ends_in] = [self.start, self.end].map(|body| body.inset(margin).meets(shape));
        if self.legs.is_empty() {
            return match (begins_in, ends_in) {
                (true, _) => Some([self.start, self.end]),
                (false, true) => Some([self.end; 2]),
                (false, false) => None,
            };
        }
        let stretches =
            || self.legs.iter().flat_map(|leg| leg.stretches().map(move |stretch| (leg, stretch)));
        let entry = stretches().find_map(|(leg, stretch)| leg.meeting(stretch, shape, margin))?;
        let exit =
            stretches().rev().find_map(|(leg, [start, end])| leg.meeting([end, start], shape, margin))?;
        Some([if begins_in { self.start } else { entry }, exit])
    }

    pub fn length(&self) -> i64 {
        self.legs.iter().map(|leg| leg.length).sum()
    }

    /// A box that holds all the ground that it covers.
    pub fn bounds(&self) -> Bounds {
        let legs = self.legs.iter().map(|leg| leg.from.bounds().grown(leg.length));
        legs.fold(self.start.bounds().with(self.end.bounds()), Bounds::with)
    }

    /// The ground that it travels over. Turning on the spot covers none.
    pub fn travels(&self, margin: i64) -> Vec<Shape> {
        let legs = self.legs.iter().filter(|leg| !matches!(leg.step, Step::Turn(_)));
        legs.flat_map(|leg| leg.sweeps(margin)).collect()
    }

    /// How far it travels while something is so of it.
    pub fn length_while(&self, holds: impl Fn(&Body) -> bool) -> i64 {
        self.legs.iter().map(|leg| leg.length_while(&holds)).sum()
    }

    /// The ground that it covers, less a `margin` all round.
    pub fn sweeps(&self, margin: i64) -> impl Iterator<Item = Shape> {
        self.legs.iter().flat_map(move |leg| leg.sweeps(margin))
    }

    pub fn passes_through(&self, shape: &Shape, margin: i64) -> bool {
        self.sweeps(margin).any(|swept| swept.meets(shape))
    }

    pub fn has_about_face(&self) -> bool {
        self.legs.iter().any(|leg| matches!(leg.step, Step::AboutFace))
    }

    pub fn way(&self) -> Vec<Point> {
        self.legs.iter().map(|leg| leg.from.centre()).chain([self.end.centre()]).collect()
    }
}

fn room_ahead(body: &Body, enemies: &[Shape]) -> Option<i64> {
    // A neighbour that only brushes the flank does not stop it.
    const BRUSH: i64 = 5;
    let meets = |length| {
        let path = body.pose.rectangle(body.half_width() - BRUSH, 0, length);
        enemies.iter().any(|enemy| path.meets(enemy))
    };
    let mut low = -1;
    let mut high = Some(super::body::FAR).filter(|far| meets(*far))?;
    while high - low > 1 {
        *if meets((low + high) / 2) { &mut high } else { &mut low } = (low + high) / 2;
    }
    Some(high)
}
