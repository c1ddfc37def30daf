//! What a book's rules may ask of the table, and how they say what they find.

use serde::Deserialize;

use super::body::Body;
use super::game::Position;
use super::movement::{Step, Trace};
use super::scenario::{Feature, Scenario, Terrain, Unit};
use super::{Book, Key, State};
use crate::geometry::table::{Bounds, Fixed, ONE, Point, ROUNDING, Shape};
use crate::input::nearest;
use crate::rulebook::Rulebook;
use crate::ruling::{Event, Finding, Level, Measurement, Modifier, NotChecked, Report, Roll, Side};

const MAX_STEPS: usize = 20;
/// No coordinate goes beyond this, so every position can be stored.
const EDGE_OF_THE_WORLD: i64 = 100_000 * ONE;

/// A setting in whole inches or paces, held in thousandths.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(from = "u32")]
pub struct Length(pub i64);

impl From<u32> for Length {
    fn from(whole: u32) -> Self {
        Self(i64::from(whole) * ONE)
    }
}

/// A line on the table, its length as the rule counts it, and the limit.
pub struct Measure(pub Vec<Point>, pub i64, pub i64);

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

    /// The unit and all the friends that are joined to it by contact and are `wanted`.
    pub fn group(&self, key: Key, wanted: impl Fn(Key) -> bool) -> Vec<Key> {
        let mut group = vec![key];
        let mut done = 0;
        while let Some(&member) = group.get(done) {
            let joined: Vec<_> = self
                .touching(member)
                .filter(|other| {
                    self[*other].side == self[key].side && !group.contains(other) && wanted(*other)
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

    /// Moves a unit, and tells of it.
    pub fn march(&mut self, key: Key, steps: &[Step], verb: &str) -> Option<Trace> {
        let is_odd = |step: &Step| match step {
            Step::Forward(length) | Step::Back(length) | Step::Left(length) | Step::Right(length) => {
                length.0 < 0
            }
            Step::Wheel(angle) | Step::Turn(angle) => angle.0.abs() > 360 * ONE,
            _ => false,
        };
        if steps.len() > MAX_STEPS || steps.iter().any(is_odd) {
            return self.refuse(format!(
                "a move has at most {MAX_STEPS} steps, no negative length, and no turn of over 360 degrees"
            ));
        }
        let seeks_contact = steps.iter().any(|step| matches!(step, Step::Contact));
        let enemies = if seeks_contact { self.enemies(key) } else { Vec::new() };
        let enemies: Vec<_> = enemies.into_iter().map(|enemy| self[enemy].body.outline()).collect();
        let trace = Trace::of(self[key].body, steps, &enemies)
            .or_else(|| self.refuse("no enemy lies straight ahead to make contact with"))?;
        self.place(key, trace.end)?;
        let deed = format!("{verb} {} to {}", self.length(trace.length()), self.whereabouts(key));
        self.tell("move", key, &deed, trace.way());
        self.check_path(key, &trace);
        Some(trace)
    }

    pub fn whereabouts(&self, key: Key) -> String {
        let pose = self[key].body.pose;
        let [x, y] = <[Fixed; 2]>::from(pose.at).map(Fixed::tidied);
        format!("({x}, {y}), facing {}", Fixed(pose.facing))
    }

    pub fn place(&mut self, key: Key, body: Body) -> Option<()> {
        if body.pose.at.x.abs().max(body.pose.at.y.abs()) > EDGE_OF_THE_WORLD {
            return self.refuse("this ends far off the table");
        }
        self[key].body = body;
        Some(())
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
            }
        }
        self[target].spared = None;
        self.tell(
            kind,
            key,
            &format!("{verb} {}", self.label(target)),
            vec![self[key].body.centre(), self[target].body.centre()],
        );
    }

    pub fn shoot(&mut self, key: Key, target: Key, verb: &str) {
        if self.position.fired.contains(&key) {
            self.doubt(
                key,
                "has already fired this turn. Do the published rules give it a second shot?",
                None,
            );
        }
        self.check_fit_to_shoot(key);
        self.position.fired.push(key);
        self.engage("fire", key, target, verb);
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

    /// What looks wrong under the published rules, which the arbiter does not have.
    pub fn doubt(&mut self, key: Key, words: &str, measure: Option<Measure>) {
        self.find_that(Level::Query, "doubtful-order", Some(key), words, measure);
    }

    /// `words` follow the unit's name, if there is a unit.
    pub fn find_that(
        &mut self,
        level: Level,
        rule: &str,
        key: Option<Key>,
        words: &str,
        measure: Option<Measure>,
    ) {
        let Some(entry) = self.book.rules.iter().find(|entry| entry.id == rule) else { return };
        let level = level.min(entry.level);
        let message = key.map_or(words.into(), |key| format!("{} {words}", self.label(key)));
        let mut finding = Finding::new(rule, &entry.clause, level, message);
        finding
            .units
            .extend(key.filter(|key| self[*key].side == self.side()).map(|key| self[key].id.clone()));
        finding.penalty = Some(entry.penalty).filter(|points| *points > 0 && level == Level::Violation);
        finding.on_table = key.map(|key| {
            let figures = measure.as_ref().map(|Measure(_, length, limit)| {
                [*length, *limit].map(|length| Fixed(length).tidied().into())
            });
            let line = measure.into_iter().flat_map(|Measure(line, ..)| line).map(Point::decimal).collect();
            Measurement {
                outline: self[key].body.outline().points.into_iter().map(Point::decimal).collect(),
                line,
                measured: figures.map(|[length, _]| length),
                limit: figures.map(|[_, limit]| limit),
            }
        });
        if !self.report.findings.contains(&finding) {
            self.report.findings.push(finding);
        }
    }

    pub fn breach(&mut self, rule: &str, key: Key, words: &str, measure: Option<Measure>) {
        self.find_that(Level::Violation, rule, Some(key), words, measure);
    }

    /// A breach for the first of these faults that holds.
    pub fn breach_if<const N: usize>(&mut self, rule: &str, key: Key, faults: [(bool, &str); N]) -> bool {
        let fault = faults.into_iter().find(|(holds, _)| *holds);
        fault.iter().for_each(|(_, words)| self.breach(rule, key, words, None));
        fault.is_some()
    }

    pub fn note(&mut self, rule: &str, key: Key, words: &str) {
        self.find_that(Level::Note, rule, Some(key), words, None);
    }

    /// Scenario data that a rule needs. Without it the rule is not checked.
    pub fn need<T>(&mut self, rule: &str, value: Option<T>, what: &str) -> Option<T> {
        let gap = NotChecked { rule: rule.into(), reason: format!("The scenario does not give {what}.") };
        if value.is_none() && self.is_on(rule) && !self.report.not_checked.contains(&gap) {
            self.report.not_checked.push(gap);
        }
        value
    }

    pub fn check_distance(&mut self, rule: &str, key: Key, trace: &Trace, cost: i64, allowance: i64) {
        if cost > allowance + ROUNDING {
            let words =
                format!("used {} of movement, and has {}.", self.length(cost), self.length(allowance));
            self.breach(rule, key, &words, Some(Measure(trace.way(), cost, allowance)));
        }
    }

    /// Holds a claimed modifier against the house modifiers.
    pub fn check_claim(&mut self, rule: &str, key: Key, claim: Option<i32>, modifiers: &[Modifier]) {
        let total: i32 = modifiers.iter().map(|modifier| modifier.by).sum();
        let sum = if modifiers.is_empty() { "none applies".into() } else { crate::input::listed(modifiers) };
        match claim.filter(|claim| *claim != total) {
            Some(claim) => self.breach(
                rule,
                key,
                &format!("claims {claim:+}, and the house modifiers come to {total:+}: {sum}."),
                None,
            ),
            None if !modifiers.is_empty() => self.note(rule, key, &format!("is at {total:+}: {sum}.")),
            None => {}
        }
    }

    /// The dice, and their total with the modifiers. `None` in a check before signing.
    pub fn roll(
        &mut self,
        what: String,
        (count, sides): (usize, u8),
        modifiers: Vec<Modifier>,
    ) -> Option<(Vec<u8>, i32)> {
        self.has_rolled = true;
        let dice: Option<Vec<_>> = self.dice.as_mut().map(|dice| (0..count).map(|_| dice(sides)).collect());
        let total = dice.as_ref().map(|dice| {
            dice.iter().copied().map(i32::from).chain(modifiers.iter().map(|modifier| modifier.by)).sum()
        });
        self.report.rolls.push(Roll {
            what,
            sides,
            dice: dice.clone().unwrap_or_default(),
            modifiers,
            total,
        });
        dice.zip(total)
    }

    /// The club's text has settled a unit's state, so a result in this turn may not say otherwise.
    pub fn settle(&mut self, rule: &str, key: Key, state: State, words: &str) {
        if self.is_on(rule) {
            (self[key].state, self[key].engaged) = (state, Some(self.half_turn()));
            self.position.settled.push((key, state, rule.into()));
            self.note(rule, key, words);
        }
    }
}

/// Those that apply.
pub fn modifiers<const N: usize>(all: [(bool, i32, &str); N]) -> Vec<Modifier> {
    all.into_iter()
        .filter(|(applies, by, _)| *applies && *by != 0)
        .map(|(_, by, why)| Modifier { by, why: why.into() })
        .collect()
}

/// Whether a unit, less a `margin` all round, reaches into any of this ground.
pub fn stands_on(body: &Body, ground: &[&Feature], margin: i64) -> bool {
    !ground.is_empty() && {
        let outline = body.inset(margin);
        ground.iter().any(|feature| outline.meets(&feature.shape))
    }
}
