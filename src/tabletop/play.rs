//! What a book's rules may ask of the table, and how they say what they find.

use serde::Deserialize;

use super::body::Body;
use super::game::Position;
use super::movement::{Step, Trace};
use super::scenario::{Feature, Scenario, Terrain, Unit};
use super::{Book, Key, State};
use crate::geometry::table::{Fixed, ONE, Point, Shape};
use crate::input::nearest;
use crate::rulebook::Rulebook;
use crate::ruling::{Event, Finding, Level, Measurement, Modifier, NotChecked, Report, Roll, Side};

/// What rounding to thousandths can add to a length.
pub const ROUNDING: i64 = 3;
const MAX_STEPS: usize = 20;
/// No coordinate goes beyond this, so every position can be stored.
const EDGE_OF_THE_WORLD: i64 = 100_000 * ONE;

/// A `result`: what the players' own tables did to a unit of either side.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Outcome {
    #[serde(alias = "as")]
    pub state: Option<State>,
    pub strength: Option<u32>,
    pub loses: Option<u32>,
    pub at: Option<Point>,
    pub facing: Option<Fixed>,
    #[serde(default)]
    pub captured: bool,
}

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
        format!("{} {}", Fixed(length), if length == ONE { B::LENGTH } else { B::LENGTHS })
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
        self.gap(first, second) <= limit + ROUNDING
    }

    pub fn touches(&self, first: Key, second: Key) -> bool {
        self.gap(first, second) <= B::TOUCH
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
                .friends(key)
                .into_iter()
                .filter(|other| !group.contains(other) && wanted(*other) && self.touches(member, *other))
                .collect();
            group.extend(joined);
            done += 1;
        }
        group
    }

    pub fn features<'k>(&self, kinds: &'k [Terrain]) -> impl Iterator<Item = &'a Feature> + use<'a, 'k, B> {
        self.scenario.features.iter().filter(|feature| kinds.contains(&feature.kind))
    }

    pub fn clips(&self, body: &Body, kinds: &[Terrain], margin: i64) -> Option<&'a Feature> {
        self.features(kinds).find(|feature| body.inset(margin).meets(&feature.shape))
    }

    pub fn wholly_in(&self, key: Key, kinds: &[Terrain]) -> Option<&'a Feature> {
        self.features(kinds).find(|feature| self[key].body.inset(ROUNDING).is_inside(&feature.shape))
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
        let enemies: Vec<_> = self.enemies(key).into_iter().map(|enemy| self[enemy].body.outline()).collect();
        let trace = Trace::of(self[key].body, steps, &enemies)
            .or_else(|| self.refuse("no enemy lies straight ahead to make contact with"))?;
        self.place(key, trace.end)?;
        let deed = format!("{verb} {} to {}", self.length(trace.length()), self.whereabouts(key));
        self.tell("move", key, &deed, trace.way());
        let centre = trace.end.centre();
        let [width, depth] = self.scenario.size;
        if !(0..=width.0).contains(&centre.x) || !(0..=depth.0).contains(&centre.y) {
            self.doubt(key, "ends off the table. If it has left the field, record it as lost.", None);
        }
        Some(trace)
    }

    pub fn whereabouts(&self, key: Key) -> String {
        let pose = self[key].body.pose;
        let [x, y] = pose.at.decimal();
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
        (self[key].engaged, self[target].engaged) = (Some(self.half_turn()), Some(self.half_turn()));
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
            let figures = measure
                .as_ref()
                .map(|Measure(_, length, limit)| [*length, *limit].map(|length| Fixed(length).into()));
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

    pub fn apply(&mut self, key: Key, outcome: &Outcome) -> Option<()> {
        let before = self[key].clone();
        let strength = outcome.strength.unwrap_or(before.strength).saturating_sub(outcome.loses.unwrap_or(0));
        let state = if outcome.captured { State::Lost } else { outcome.state.unwrap_or(before.state) };
        let mut body = before.body;
        (body.pose.at, body.pose.facing) =
            (outcome.at.unwrap_or(body.pose.at), outcome.facing.map_or(body.pose.facing, |facing| facing.0));
        let settled = self.position.settled.iter().rfind(|(own, ..)| *own == key).cloned();
        // Worse may yet befall a unit that was shaken, but it cannot be well again at once.
        let is_denied = |(_, settled, _): &(Key, State, String)| {
            outcome.state.is_some() && state != *settled && [state, *settled].contains(&State::Good)
        };
        if let Some((_, settled, rule)) = settled.filter(is_denied) {
            self.breach(
                &rule,
                key,
                &format!("is recorded as {state}, and the rule made it {settled}."),
                None,
            );
        } else if strength > before.strength
            || before.engaged.is_none_or(|when| when + 1 < self.half_turn())
                && (body.pose != before.body.pose || before.side != self.side())
        {
            self.find_that(
                Level::Query,
                "unexplained-result",
                Some(key),
                "has a result that no fire, combat or test explains. Is that what the rules did?",
                None,
            );
        }
        self[key].strength = strength;
        self[key].state = state;
        self[key].body = body;
        let (way, place) = if body.pose == before.body.pose {
            Default::default()
        } else {
            (vec![before.body.centre(), body.centre()], format!(". It is now at {}", self.whereabouts(key)))
        };
        let figures = if strength == 1 { "figure" } else { "figures" };
        self.tell(
            "result",
            key,
            &format!("is left with {strength} {figures}, and its state is {state}{place}"),
            way,
        );
        B::after_result(self, key, outcome);
        Some(())
    }
}

/// Those that apply.
pub fn modifiers<const N: usize>(all: [(bool, i32, &str); N]) -> Vec<Modifier> {
    all.into_iter()
        .filter(|(applies, by, _)| *applies && *by != 0)
        .map(|(_, by, why)| Modifier { by, why: why.into() })
        .collect()
}
