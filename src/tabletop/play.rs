//! What a book's rules may ask of the table.

use serde::Deserialize;

use super::body::Body;
use super::findings::Measure;
use super::game::Position;
use super::scenario::{Feature, Scenario, Terrain, Unit};
use super::travel::Travel;
use super::{Book, Key, State};
use crate::geometry::table::{Bounds, Fixed, ONE, Point, ROUNDING, Shape};
use crate::input::nearest;
use crate::rulebook::Rulebook;
use crate::ruling::{Event, Level, Report, Side};

/// A setting in whole inches or paces, held in thousandths.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(from = "u32")]
pub struct Length(pub i64);

impl From<u32> for Length {
    fn from(whole: u32) -> Self {
        Self(i64::from(whole) * ONE)
    }
}

pub struct Play<'a, B: Book> {
    pub scenario: &'a Scenario<B>,
    pub book: &'a Rulebook,
    pub settings: &'a B::Settings,
    pub position: &'a mut Position<B>,
    /// `None` in a check before signing, when no roll is made.
    pub dice: Option<&'a mut dyn FnMut(u8) -> u8>,
    pub report: Report,
    /// Why the order in hand makes no sense.
    pub fault: Option<String>,
    pub has_rolled: bool,
    /// Those that stay where they are when their unit moves, since the file moves them itself.
    pub moved_apart: Vec<Key>,
    /// Where each unit stood before this file.
    pub before_file: Vec<Body>,
    /// What the order in hand has moved.
    pub travels: Vec<Travel>,
    /// No finding is graver than this.
    pub gravest: Level,
    /// A turn stored before version 0.3 must leave the units as it did then, or the next might not replay.
    pub is_old_turn: bool,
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

    pub fn half_turn(&self) -> u32 {
        2 * self.position.turn + self.side() as u32
    }

    pub fn label(&self, key: Key) -> &'a str {
        let unit = &self.scenario.units[key];
        unit.name.as_deref().unwrap_or(&unit.id)
    }

    pub fn length(&self, length: i64) -> String {
        let length = Fixed(length).tidied();
        format!("{length} {}", if length.0 == ONE { B::LENGTH } else { B::LENGTHS })
    }

    pub fn refuse<T>(&mut self, cause: impl Into<String>) -> Option<T> {
        self.fault = Some(cause.into());
        None
    }

    /// Those that are still on the table.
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

    /// It began with figures, and has none left.
    pub fn is_wiped_out(&self, key: Key) -> bool {
        self[key].strength == 0 && self.scenario.units[key].strength > 0
    }

    pub fn find(&self, id: &str) -> Option<Key> {
        self.position.units.iter().position(|unit| unit.id == id && unit.state != State::Lost)
    }

    /// The unit that an order names. With a `side`, it must be of that side.
    pub fn named(&mut self, id: &str, side: Option<Side>) -> Option<Key> {
        match self.find(id) {
            Some(key) if side.is_none_or(|side| self[key].side == side) => Some(key),
            Some(_) => self.refuse(format!("\"{id}\" is on the wrong side for this order")),
            None => self.refuse(format!(
                "there is no unit \"{id:.60}\" on the table{}",
                nearest(id, self.scenario.units.iter().map(|unit| &*unit.id).filter(|own| *own != id))
            )),
        }
    }

    pub fn enemy(&mut self, id: &str) -> Option<Key> {
        self.named(id, Some(self.side().enemy()))
    }

    pub fn friend(&mut self, id: &str) -> Option<Key> {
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

    pub fn between(&self, first: Key, second: Key, limit: i64) -> Option<Measure> {
        Some(Measure(
            self[first].body.outline().nearest(&self[second].body.outline()).into(),
            self.gap(first, second),
            limit,
        ))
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

    pub fn is_on(&self, rule: &str) -> bool {
        self.book.rules.iter().any(|entry| entry.id == rule)
    }

    pub fn whereabouts(&self, key: Key) -> String {
        let pose = self[key].body.pose;
        let [x, y] = <[Fixed; 2]>::from(pose.at).map(Fixed::tidied);
        format!("({x}, {y}), facing {}", Fixed(pose.facing))
    }

    /// `deed` follows the unit's name.
    pub fn tell(&mut self, kind: &str, key: Key, deed: &str, way: Vec<Point>) {
        let event = Event::new(
            kind,
            &self.scenario.sides[self[key].side],
            vec![self[key].id.clone()],
            format!("{} {deed}.", self.label(key)),
        );
        self.report.events.push(Event { way: way.into_iter().map(Point::decimal).collect(), ..event });
    }

    /// An attack, which explains the results recorded for both.
    pub fn engage(&mut self, kind: &str, key: Key, target: Key, verb: &str) {
        // A unit that a roll left in good order may still be harmed by this.
        self.position.settled.retain(|(own, state, _)| *state != State::Good || ![key, target].contains(own));
        self.check_fit_to_attack(key);
        let now = Some(self.half_turn());
        for each in [key, target] {
            self[each].engaged = now;
            if kind != "fire" {
                self[each].fought = now;
                self[each].pressed = now;
            }
        }
        self[target].pressed = now;
        self[target].spared = None;
        self.tell(
            kind,
            key,
            &format!("{verb} {}", self.label(target)),
            vec![self[key].body.centre(), self[target].body.centre()],
        );
    }

    pub fn shoot(&mut self, key: Key, target: Key, verb: &str) {
        self.spend_shot(key);
        self[target].melee_margin = None;
        self.engage("fire", key, target, verb);
    }

    /// For a shot at anything.
    pub fn spend_shot(&mut self, key: Key) {
        if self.position.fired.contains(&key) {
            self.doubt(
                key,
                "has already fired this turn. Do the published rules give it a second shot?",
                None,
            );
        }
        self.check_fit_to_shoot(key);
        self.position.fired.push(key);
    }

    pub fn fight(&mut self, key: Key, target: Key, verb: &str) {
        if !self.touches(key, target) {
            let words = format!(
                "fights {} from {} away. Should it have moved to contact first?",
                self.label(target),
                self.length(self.gap(key, target))
            );
            self.doubt(key, &words, self.between(key, target, B::TOUCH));
        }
        self.engage("melee", key, target, verb);
    }
}

/// Whether a unit, less a `margin` all round, reaches into any of this ground.
pub fn stands_on(body: &Body, ground: &[&Feature], margin: i64) -> bool {
    !ground.is_empty() && {
        let outline = body.inset(margin);
        ground.iter().any(|feature| outline.meets(&feature.shape))
    }
}
