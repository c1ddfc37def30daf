//! One file in play: all that a book's rules may ask of the table, or do to it.
//!
//! This file finds units and measures between them. The others add to [`Play`], each for one job.

mod attacks;
mod findings;
mod results;
mod rolls;
mod sense;
mod travel;

pub use self::results::Outcome;
pub use self::rolls::{Rolled, modifiers};
use super::body::Body;
use super::fault::OrderFault;
use super::measure::Measure;
use super::movement::Travel;
use super::old_games::Quirks;
use super::position::Position;
use super::scenario::{Feature, Scenario, Terrain, Unit};
use super::{Book, Key, State};
use crate::geometry::table::{Bounds, Fixed, ONE, Point, ROUNDING, Shape};
use crate::input::nearest;
use crate::rulebook::Rulebook;
use crate::ruling::{Event, Level, Report, Side};

pub struct Play<'a, B: Book> {
    pub scenario: &'a Scenario<B>,
    pub book: &'a Rulebook,
    pub settings: &'a B::Settings,
    pub position: &'a mut Position<B>,
    /// `None` in a check before signing, when no roll is made.
    pub dice: Option<&'a mut dyn FnMut(u8) -> u8>,
    pub report: Report,
    pub has_rolled: bool,
    /// The generals who stay where they are when their unit moves, since the file moves them itself.
    pub moved_apart: Vec<Key>,
    /// Where each unit stood before this file.
    pub before_file: Vec<Body>,
    /// What the order in hand has moved.
    pub travels: Vec<Travel>,
    /// No finding is graver than this.
    pub gravest: Level,
    pub quirks: Quirks,
}

impl<B: Book> std::ops::Index<Key> for Play<'_, B> {
    type Output = Unit<B>;

    fn index(&self, key: Key) -> &Unit<B> {
        &self.position.units[key]
    }
}

impl<B: Book> std::ops::IndexMut<Key> for Play<'_, B> {
    fn index_mut(&mut self, key: Key) -> &mut Unit<B> {
        &mut self.position.units[key]
    }
}

impl<'a, B: Book> Play<'a, B> {
    pub fn data(&self) -> &'a B::Data {
        &self.scenario.data
    }

    pub fn side(&self) -> Side {
        self.position.side
    }

    /// A count that goes up by one at each hand-over.
    pub fn half_turn(&self) -> u32 {
        2 * self.position.turn + self.side() as u32
    }

    /// A unit's name, or else its id.
    pub fn label(&self, key: Key) -> &'a str {
        let unit = &self.scenario.units[key];
        unit.name.as_deref().unwrap_or(&unit.id)
    }

    /// A length in words, such as "4.5 inches".
    pub fn length(&self, length: i64) -> String {
        let length = Fixed(length).tidied();
        format!("{length} {}", if length.0 == ONE { B::LENGTH } else { B::LENGTHS })
    }

    /// A side's units that are still on the table.
    pub fn army(&self, side: Side) -> Vec<Key> {
        (0..self.position.units.len())
            .filter(|key| self[*key].side == side && self[*key].state != State::Lost)
            .collect()
    }

    pub fn friends(&self, key: Key) -> Vec<Key> {
        self.army(self[key].side).into_iter().filter(|other| *other != key).collect()
    }

    pub fn enemies(&self, key: Key) -> Vec<Key> {
        self.army(self[key].side.enemy())
    }

    /// The others on the table, of either side, that may reach into `bounds`.
    pub fn near(&self, key: Key, bounds: Bounds) -> Vec<Key> {
        let is_near = |unit: &Unit<B>| unit.body.bounds().meets(bounds) && unit.state != State::Lost;
        let units = self.position.units.iter().enumerate();
        units.filter(|(other, unit)| is_near(unit) && *other != key).map(|(other, _)| other).collect()
    }

    pub fn enemies_near(&self, key: Key, bounds: Bounds) -> Vec<Key> {
        self.near(key, bounds).into_iter().filter(|other| self[*other].side != self[key].side).collect()
    }

    /// The others that it is in contact with, of either side.
    pub fn touching(&self, key: Key) -> impl Iterator<Item = Key> {
        let near = self.near(key, self[key].body.bounds().grown(B::TOUCH));
        near.into_iter().filter(move |other| self.touches(key, *other))
    }

    pub fn touches_enemy(&self, key: Key) -> bool {
        self.touching(key).any(|other| self[other].side != self[key].side)
    }

    /// The enemies that it is in contact with, other than generals.
    pub fn troops_in_contact(&self, key: Key) -> Vec<Key> {
        self.touching(key)
            .filter(|other| self[*other].side != self[key].side && !self.is_leader(*other))
            .collect()
    }

    /// Whether a unit began with figures, and has none left.
    pub fn is_wiped_out(&self, key: Key) -> bool {
        self[key].strength == 0 && self.scenario.units[key].strength > 0
    }

    pub fn find(&self, id: &str) -> Option<Key> {
        self.position.units.iter().position(|unit| unit.id == id && unit.state != State::Lost)
    }

    /// The unit that an order names. With a `side`, it must be of that side.
    pub fn named(&self, id: &str, side: Option<Side>) -> Result<Key, OrderFault> {
        let Some(key) = self.find(id) else {
            let others = self.scenario.units.iter().map(|unit| &*unit.id).filter(|other| *other != id);
            return Err(OrderFault(format!(
                "there is no unit \"{id:.60}\" on the table{}",
                nearest(id, others)
            )));
        };
        if side.is_some_and(|side| self[key].side != side) {
            return Err(OrderFault(format!("\"{id}\" is on the wrong side for this order")));
        }
        Ok(key)
    }

    pub fn enemy(&self, id: &str) -> Result<Key, OrderFault> {
        self.named(id, Some(self.side().enemy()))
    }

    pub fn friend(&self, id: &str) -> Result<Key, OrderFault> {
        self.named(id, Some(self.side()))
    }

    /// Between nearest points.
    pub fn gap(&self, first: Key, second: Key) -> i64 {
        self[first].body.outline().distance(&self[second].body.outline())
    }

    pub fn is_within(&self, first: Key, second: Key, limit: i64) -> bool {
        self[first].body.outline().is_within(&self[second].body.outline(), limit + ROUNDING)
    }

    pub fn touches(&self, first: Key, second: Key) -> bool {
        self.is_within(first, second, B::TOUCH - ROUNDING)
    }

    /// The gap between two units, to be shown against a `limit`.
    pub fn between(&self, first: Key, second: Key, limit: i64) -> Measure {
        Measure { line: self.shortest_line(first, second), length: self.gap(first, second), limit }
    }

    pub fn shortest_line(&self, first: Key, second: Key) -> Vec<Point> {
        self[first].body.outline().nearest(&self[second].body.outline()).into()
    }

    pub fn is_leader(&self, key: Key) -> bool {
        B::look(&self[key].traits).arm == "leader"
    }

    /// Whether a half-turn is this one or the one before.
    pub fn is_recent(&self, when: Option<u32>) -> bool {
        when.is_some_and(|when| when + 1 >= self.half_turn())
    }

    /// The unit and all the friends that are joined to it by contact. `joins` is asked of a member and one that it touches.
    pub fn group(&self, key: Key, joins: impl Fn(Key, Key) -> bool) -> Vec<Key> {
        let mut group = vec![key];
        let mut done = 0;
        while let Some(&member) = group.get(done) {
            let joined: Vec<_> = self
                .touching(member)
                .filter(|other| {
                    self[*other].side == self[key].side && !group.contains(other) && joins(member, *other)
                })
                .collect();
            group.extend(joined);
            done += 1;
        }
        group
    }

    pub fn features<'k>(&self, kinds: &'k [Terrain]) -> impl Iterator<Item = &'a Feature> + use<'a, 'k, B> {
        self.scenario.features.iter().filter(|feature| kinds.contains(&feature.kind))
    }

    /// The terrain that may reach into `bounds`.
    pub fn ground_in(&self, bounds: Bounds, kinds: &[Terrain]) -> Vec<&'a Feature> {
        let near = self.scenario.features.iter().filter(|feature| feature.shape.bounds.meets(bounds));
        near.filter(|feature| kinds.contains(&feature.kind)).collect()
    }

    /// The first ground of these kinds that a unit, less a `margin` all round, reaches into.
    pub fn clips(&self, body: &Body, kinds: &[Terrain], margin: i64) -> Option<&'a Feature> {
        let outline = body.inset(margin);
        self.features(kinds).find(|feature| outline.meets(&feature.shape))
    }

    pub fn wholly_in(&self, key: Key, kinds: &[Terrain]) -> Option<&'a Feature> {
        let outline = self[key].body.inset(ROUNDING);
        self.features(kinds).find(|feature| outline.is_inside(&feature.shape))
    }

    /// Whether every line of sight meets one of these.
    pub fn is_screened(&self, key: Key, target: Key, screens: &[Shape]) -> bool {
        self[key]
            .body
            .sight_lines(&self[target].body)
            .iter()
            .all(|line| screens.iter().any(|screen| line.meets(screen)))
    }

    /// Whether the game's book has this rule switched on.
    pub fn is_on(&self, rule: &str) -> bool {
        self.book.rules.iter().any(|entry| entry.id == rule)
    }

    pub fn whereabouts(&self, key: Key) -> String {
        let pose = self[key].body.pose;
        let [x, y] = <[Fixed; 2]>::from(pose.at).map(Fixed::tidied);
        format!("({x}, {y}), facing {}", Fixed(pose.facing))
    }

    /// Adds an event to the report. `deed` follows the unit's name, and `way` is drawn on the table.
    pub fn tell(&mut self, kind: &str, key: Key, deed: &str, way: Vec<Point>) {
        let event = Event::new(
            kind,
            &self.scenario.sides[self[key].side],
            vec![self[key].id.clone()],
            format!("{} {deed}.", self.label(key)),
        );
        self.report.events.push(Event { way: way.into_iter().map(Point::decimal).collect(), ..event });
    }
}

/// Whether a unit, less a `margin` all round, reaches into any of this ground.
pub fn stands_on(body: &Body, ground: &[&Feature], margin: i64) -> bool {
    if ground.is_empty() {
        return false;
    }
    let outline = body.inset(margin);
    ground.iter().any(|feature| outline.meets(&feature.shape))
}
