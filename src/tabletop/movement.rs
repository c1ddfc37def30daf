//! The steps of a move, and the ground that they sweep.

use serde::Deserialize;

use super::Key;
use super::body::{Body, FAR};
use crate::geometry::table::{Bounds, Fixed, ONE, Point, Pose, RIGHT_ANGLE, Shape, arc, turn_between};

/// A leg is looked at in this many pieces, and then by halves where something changes.
const PIECES: i64 = 24;
/// Progress along a leg is counted from 0 to this.
const WHOLE_LEG: i64 = 1 << 20;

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

impl Step {
    /// False for a negative length, or more than a full turn.
    pub fn is_possible(&self) -> bool {
        match self {
            Self::Forward(length) | Self::Back(length) | Self::Left(length) | Self::Right(length) => {
                length.0 >= 0
            }
            Self::Wheel(angle) | Self::Turn(angle) => angle.0.abs() <= 360 * ONE,
            Self::To(_) | Self::AboutFace | Self::Contact => true,
        }
    }

    /// Whether the step goes straight ahead, back or sideways, so that units side by side can all take it.
    pub fn is_straight(&self) -> bool {
        matches!(self, Self::Forward(_) | Self::Back(_) | Self::Left(_) | Self::Right(_) | Self::Contact)
    }
}

/// Why a unit changed its place.
#[derive(Clone, Copy, PartialEq)]
pub enum Manner {
    /// A move or a charge, of the player's choosing.
    Chosen,
    /// A rout, an evade, a bounce or a follow-up, which the published rules bring about.
    Compelled,
    /// Put in its place by no path: in a change of formation, or behind a leader.
    Placed,
    /// A `result`. Its path is a guess, so it draws no more than a query.
    Recorded,
}

/// One change of a unit's place.
pub struct Travel {
    pub key: Key,
    pub trace: Trace,
    pub manner: Manner,
}

/// One step, as a unit takes it.
#[derive(Clone)]
pub struct Leg {
    pub step: Step,
    pub from: Body,
    /// As far as any part of it travels.
    pub length: i64,
}

/// The path of a move.
#[derive(Clone)]
pub struct Trace {
    pub start: Body,
    pub legs: Vec<Leg>,
    pub end: Body,
}

impl Leg {
    /// Where the unit stands at this much `progress` along the leg.
    fn body(&self, progress: i64) -> Body {
        let body = self.from;
        let share = |whole: i64| (whole * progress + WHOLE_LEG / 2).div_euclid(WHOLE_LEG);
        body.at(match self.step {
            Step::Forward(_) | Step::Contact => body.pose.shifted(0, share(self.length)),
            Step::Back(_) => body.pose.shifted(0, -share(self.length)),
            Step::Left(_) => body.pose.shifted(-share(self.length), 0),
            Step::Right(_) => body.pose.shifted(share(self.length), 0),
            Step::To(point) => {
                Pose { at: body.pose.at.towards(point, progress.into(), WHOLE_LEG.into()), ..body.pose }
            }
            Step::Wheel(angle) => body.pose.pivoted(angle.0.signum() * body.half_width(), 0, share(angle.0)),
            Step::Turn(angle) => body.pose.pivoted(0, -body.depth() / 2, share(angle.0)),
            Step::AboutFace => body.pose.pivoted(
                0,
                -body.depth() / 2,
                if progress == WHOLE_LEG { 2 * RIGHT_ANGLE } else { 0 },
            ),
        })
    }

    /// The start and end of each stretch that is as good as straight.
    fn stretches(&self) -> impl DoubleEndedIterator<Item = [i64; 2]> + use<> {
        let pieces = if matches!(self.step, Step::Wheel(_) | Step::Turn(_)) { PIECES } else { 1 };
        (0..pieces).map(move |piece| [piece, piece + 1].map(|end| WHOLE_LEG * end / pieces))
    }

    fn swept(&self, stretch: [i64; 2], margin: i64) -> Shape {
        Shape::hull(stretch.map(|progress| self.body(progress).inset(margin).points).concat())
    }

    pub fn sweeps(&self, margin: i64) -> impl Iterator<Item = Shape> {
        self.stretches().map(move |stretch| self.swept(stretch, margin))
    }

    /// Where the unit first meets `shape`, going `from` one point of progress `to` another, which may be an earlier one.
    fn meeting(&self, [from, to]: [i64; 2], shape: &Shape, margin: i64) -> Option<Body> {
        let meets_by = |progress| self.swept([from, progress], margin).meets(shape);
        if !meets_by(to) {
            return None;
        }
        let (_, met) = bisect(from, to, meets_by);
        Some(self.body(met))
    }

    fn length_while(&self, holds: &dyn Fn(&Body) -> bool) -> i64 {
        let holds_at = |progress| holds(&self.body(progress));
        let mut held = 0;
        let mut at_start = holds_at(0);
        for piece in 0..PIECES {
            let start = WHOLE_LEG * piece / PIECES;
            let end = WHOLE_LEG * (piece + 1) / PIECES;
            let at_end = holds_at(end);
            held += match (at_start, at_end) {
                (true, true) => end - start,
                (false, false) => 0,
                (true, false) => {
                    let (last_held, _) = bisect(start, end, |progress| !holds_at(progress));
                    last_held - start
                }
                (false, true) => {
                    let (_, first_held) = bisect(start, end, holds_at);
                    end - first_held
                }
            };
            at_start = at_end;
        }
        (self.length * held + WHOLE_LEG / 2) / WHOLE_LEG
    }
}

impl Trace {
    /// `None` if a step is to make contact, and no enemy lies ahead.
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
            trace.end = leg.body(WHOLE_LEG);
            trace.legs.push(leg);
        }
        Some(trace)
    }

    /// A turn on the spot.
    pub fn of_turn(start: Body, angle: i64) -> Self {
        Self::of(start, &[Step::Turn(Fixed(angle))], &[]).expect("only a step to contact can fail")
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

    /// How far the unit travels while something `holds` of it, such as that it is in a wood.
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

    /// The line that the unit's centre takes, for drawing.
    pub fn way(&self) -> Vec<Point> {
        self.legs.iter().map(|leg| leg.from.centre()).chain([self.end.centre()]).collect()
    }
}

/// Closes in by halves on where `test` changes, from a value that fails it and one that passes. Returns the two
/// neighbours at the change, in that order.
fn bisect(mut failing: i64, mut passing: i64, test: impl Fn(i64) -> bool) -> (i64, i64) {
    while (passing - failing).abs() > 1 {
        let middle = (failing + passing) / 2;
        if test(middle) {
            passing = middle;
        } else {
            failing = middle;
        }
    }
    (failing, passing)
}

/// How far a unit can go straight ahead before it meets an enemy. `None` if it never does.
fn room_ahead(body: &Body, enemies: &[Shape]) -> Option<i64> {
    // A neighbour that only brushes the flank does not stop it.
    const BRUSH: i64 = 5;
    let meets = |length| {
        let path = body.pose.rectangle(body.half_width() - BRUSH, 0, length);
        enemies.iter().any(|enemy| path.meets(enemy))
    };
    if !meets(FAR) {
        return None;
    }
    let (_, room) = bisect(-1, FAR, meets);
    Some(room)
}
