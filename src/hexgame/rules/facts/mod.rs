//! All that a check may ask, limited to what the sender knows.
//!
//! A check never reaches the position. That keeps hidden enemies out of its findings.

mod actions;
mod budget;
mod cover;
mod excuses;
mod fire;
mod isolation;
mod lines;
mod night;
mod sightings;
mod ways;

use std::cell::OnceCell;

use chrono::NaiveDateTime;
use rustc_hash::FxHashSet;

pub use self::isolation::Memo;
use super::{Done, Fight, Journal, Journey, Terms, Zone};
use crate::geometry::{Hex, HexIndex};
use crate::hexgame::model::{
    Among, Assumption, Attack, Counter, GameState, Light, Phase, Position, Scenario, Terrain, UnitKey,
    Visibility, Watch,
};
use crate::ruling::Side;

pub type Known = FxHashSet<UnitKey>;

/// What a search for the nearest unit is charged, whoever is hidden.
const STEPS_A_SEARCH: usize = 20;
/// With no more enemies known than this, it is quicker to measure to each than to search among the hidden ones.
const FEW_KNOWN: usize = 64;

/// A position, with what has been worked out about it.
pub struct Scene<'a> {
    position: &'a Position,
    regions: &'a Memo,
}

impl<'a> Scene<'a> {
    pub fn new(position: &'a Position, regions: &'a Memo) -> Self {
        Self { position, regions }
    }
}

/// What the engine holds at one moment of a file.
pub struct RuleContext<'a> {
    pub scenario: &'a Scenario,
    pub terms: &'a Terms,
    pub state: &'a GameState,
    pub phase: Phase,
    pub light: Light,
    pub is_save: bool,
    pub journal: &'a Journal,
    pub now: Scene<'a>,
    pub phase_start: Scene<'a>,
    pub known_before_file: &'a Known,
    /// In a save, also those that the game may have shown then, and that are in sure sight by the end.
    pub known_at_phase_start: &'a Known,
    pub known: &'a Known,
    /// The side's game may show it more enemies than these, and shows no name or exact strength.
    pub knows_only_sure_sight: bool,
    /// False in a check that must reveal nothing of the hidden enemy.
    pub has_whole_enemy: bool,
    pub sure_range: u32,
    pub widest_visibility: Visibility,
    pub night_zone: &'a OnceCell<Zone>,
    pub true_enemy_line: &'a OnceCell<HexIndex<u32>>,
}

impl<'a> RuleContext<'a> {
    pub fn unit(&self, key: UnitKey) -> &'a Counter {
        &self.now.position[key]
    }
}

/// Something that the evidence leaves open. A rule is asked again as if it were so.
pub enum Supposition {
    /// The unit being judged was like this.
    Unit(Counter),
    /// Fire had left these enemies like this before they were assaulted.
    Enemies(Vec<Counter>),
    /// A friend stood here as well.
    Friend(Counter),
    /// The whole map is of this terrain, and allows no step.
    Ground(Terrain),
    /// A save does not show what a move cost, so it may have cost everything.
    PointsSpent,
    /// The same, in making for friends where the save shows them, and not where they may have stood.
    SpentOnWhatIsShown,
    /// The game showed no enemy beyond sure sight as the move began.
    EnemyUnseen,
    /// The rest had already been driven off.
    OnlyEnemies(Known),
}

#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub scenario: &'a Scenario,
    pub terms: &'a Terms,
    pub phase: Phase,
    pub light: Light,
    pub time: NaiveDateTime,
    pub side: Side,
    context: &'a RuleContext<'a>,
    scene: &'a Scene<'a>,
    /// The enemies that can make a unit guilty.
    threats: &'a Known,
    /// If given, the enemies on the ground that it sees count too.
    possible_sight: Option<&'a Watch<'a>>,
    /// Set to count only what a unit could do once defensive fire had hit it.
    since_hit: bool,
    supposition: Option<&'a Supposition>,
}

impl<'a> Facts<'a> {
    pub fn new(context: &'a RuleContext<'a>) -> Self {
        let scenario = context.scenario;
        let state = context.state;
        Self {
            scenario,
            terms: context.terms,
            phase: context.phase,
            light: context.light,
            time: state.time,
            side: state.in_hand.sender(),
            context,
            scene: &context.now,
            threats: context.known_at_phase_start,
            possible_sight: None,
            since_hit: false,
            supposition: None,
        }
    }

    /// A rule borrowed from another book is read in that book's terms.
    pub fn in_terms(self, terms: &'a Terms) -> Self {
        Self { terms, ..self }
    }

    pub fn in_light(self, light: Light) -> Self {
        Self { light, ..self }
    }

    /// For judging an army as a whole, which may be the other side's.
    pub fn for_side(self, side: Side) -> Self {
        Self { side, ..self }
    }

    pub fn enemy_has_had_a_turn(self) -> bool {
        let in_hand = self.context.state.in_hand;
        in_hand.turn > self.scenario.clock.first_turn || in_hand.phasing != self.scenario.opener
    }

    pub fn is_turn_in_one_piece(self) -> bool {
        self.context.state.in_hand.play == crate::hexgame::model::Play::Turns
    }

    pub fn turn(self) -> u32 {
        self.context.state.in_hand.turn
    }

    pub fn at_phase_start(self) -> Self {
        Self { scene: &self.context.phase_start, ..self }
    }

    /// Counts enemies first seen in this phase too. They may excuse a unit, but never convict it.
    pub fn with_hindsight(self) -> Self {
        Self { threats: self.context.known, ..self }
    }

    /// Counts too the enemies that the side's game may show it: those that `watch` sees.
    pub fn with_possible_sight(self, watch: &'a Watch<'a>) -> Self {
        Self { possible_sight: Some(watch), ..self }
    }

    pub fn supposing(self, supposition: &'a Supposition) -> Self {
        let threats = match supposition {
            Supposition::EnemyUnseen => self.context.known_before_file,
            Supposition::OnlyEnemies(enemies) => enemies,
            _ => self.threats,
        };
        Self { supposition: Some(supposition), threats, ..self }
    }

    /// Whether the rule is being asked again, to grade what it found.
    pub fn is_supposed(self) -> bool {
        self.supposition.is_some()
    }

    /// Whether the actions are deduced from two positions.
    pub fn is_save(self) -> bool {
        self.context.is_save
    }

    pub fn is_guess(self, value: Assumption) -> bool {
        self.context.state.is_guess(self.scenario, value, &[])
    }

    pub fn hour(self) -> impl std::fmt::Display {
        self.time.format("%H:%M")
    }

    pub fn half_turn(self) -> u32 {
        self.context.state.in_hand.half_turn()
    }

    pub fn terrain(self, hex: Hex) -> Terrain {
        match self.supposition {
            Some(Supposition::Ground(terrain)) => *terrain,
            _ => self.scenario.map.terrain(hex),
        }
    }

    pub fn covered(self, hex: Hex) -> bool {
        self.terms.covered.contains(&self.terrain(hex))
    }

    /// A unit that a deed names.
    pub fn unit(self, key: UnitKey) -> &'a Counter {
        match self.supposition {
            Some(Supposition::Unit(unit)) if unit.key == key => unit,
            Some(Supposition::Enemies(enemies)) => {
                enemies.iter().find(|enemy| enemy.key == key).unwrap_or(&self.scene.position[key])
            }
            _ => &self.scene.position[key],
        }
    }

    pub fn enemies_near(self, hex: Hex, radius: u32) -> impl Iterator<Item = &'a Counter> {
        let near = self.scene.position.near(self.side.enemy(), hex, radius);
        near.filter(move |enemy| self.counts(enemy)).inspect(move |_| self.charge(1))
    }

    /// The sender's units within `radius`, in no useful order.
    fn friends_near(self, hex: Hex, radius: u32) -> impl Iterator<Item = &'a Counter> {
        self.scene.position.near(self.side, hex, radius).inspect(move |_| self.charge(1))
    }

    /// The nearest enemy within `radius` that is `wanted`.
    pub fn enemy_within(
        self,
        hex: Hex,
        radius: u32,
        wanted: impl Fn(&Counter) -> bool,
    ) -> Option<&'a Counter> {
        self.enemies_near(hex, radius)
            .filter(|enemy| wanted(enemy))
            .min_by_key(|enemy| (enemy.at.distance(hex), enemy.key))
    }

    pub fn nearest_enemy(self, hex: Hex, wanted: impl Fn(&Counter) -> bool) -> Option<&'a Counter> {
        self.charge(STEPS_A_SEARCH);
        let position = self.scene.position;
        let side = self.side.enemy();
        if self.possible_sight.is_none() && self.threats.len() <= FEW_KNOWN {
            let known = self.threats.iter().filter_map(|key| position.get(*key));
            let found = known.filter(|enemy| enemy.side == side && enemy.on_map() && wanted(enemy));
            return found.min_by_key(|enemy| (enemy.at.distance(hex), enemy.key));
        }
        position.nearest(side, hex, Among::Everyone, |enemy| wanted(enemy) && self.counts(enemy))
    }

    pub fn knew_before_file(self, enemy: &Counter) -> bool {
        self.context.known_before_file.contains(&enemy.key)
    }

    /// The sender's units in a hex, from the top down.
    pub fn stack(self, hex: Hex) -> Vec<&'a Counter> {
        let stack = self.scene.position.stack(self.side, hex);
        self.charge(stack.len());
        stack
    }

    /// The nearest of `unit`'s friends to `hex` that is `wanted`, and its distance.
    pub fn nearest_friend(
        self,
        unit: &Counter,
        hex: Hex,
        wanted: impl Fn(&Counter) -> bool,
    ) -> Option<(&'a Counter, u32)> {
        self.nearest_among(Among::Everyone, unit, hex, wanted)
    }

    pub fn nearest_formed_friend(self, unit: &Counter, hex: Hex) -> Option<(&'a Counter, u32)> {
        self.nearest_among(Among::CloseOrder, unit, hex, |friend| self.terms.is_formed(friend))
    }

    /// [`Self::nearest_friend`] for a rule that wants only some kinds of unit.
    pub fn nearest_among(
        self,
        among: Among,
        unit: &Counter,
        hex: Hex,
        wanted: impl Fn(&Counter) -> bool,
    ) -> Option<(&'a Counter, u32)> {
        self.charge(STEPS_A_SEARCH);
        let wanted = |friend: &Counter| {
            self.charge(1);
            among.includes(friend) && self.is_friend_of(unit, friend) && wanted(friend)
        };
        let placed = self.scene.position.nearest(self.side, hex, among, wanted);
        self.nearest_of(placed.into_iter().chain(self.as_ordered().filter(|friend| wanted(friend))), hex)
    }

    /// Those of `unit`'s friends in its command, or in one below it, that are `wanted`.
    pub fn friends_in_command(self, unit: &Counter, wanted: impl Fn(&Counter) -> bool) -> Vec<&'a Counter> {
        let Some(command) = &unit.command else { return Vec::new() };
        let mut friends = self.scene.position.under(self.side, command);
        friends.extend(self.as_ordered().filter(|friend| unit.commands(friend)));
        self.charge(friends.len());
        friends.retain(|friend| wanted(friend) && self.is_friend_of(unit, friend));
        friends
    }

    /// The nearest of these friends, and its distance.
    pub fn nearest_of(
        self,
        friends: impl Iterator<Item = &'a Counter>,
        hex: Hex,
    ) -> Option<(&'a Counter, u32)> {
        let friends = friends.inspect(|_| self.charge(1));
        let nearest =
            friends.map(|friend| (friend.key, friend.at.distance(hex))).min_by_key(|(_, distance)| *distance);
        nearest.map(|(key, distance)| (self.unit(key), distance))
    }

    /// The nearest of `unit`'s friends within `radius` of `hex` that is `wanted`.
    pub fn friend_within(
        self,
        unit: &Counter,
        hex: Hex,
        radius: u32,
        wanted: impl Fn(&Counter) -> bool,
    ) -> Option<&'a Counter> {
        let found = self
            .friends_near(hex, radius)
            .chain(self.as_ordered().filter(|friend| friend.at.distance(hex) <= radius))
            .filter(|friend| wanted(friend) && self.is_friend_of(unit, friend))
            .min_by_key(|friend| (friend.at.distance(hex), friend.key));
        found.map(|friend| self.unit(friend.key))
    }

    /// Whether `unit` would share `hex` with a friendly formed unit.
    pub fn with_formed_friend(self, unit: &Counter, hex: Hex) -> bool {
        self.friend_within(unit, hex, 0, |friend| self.terms.is_formed(friend)).is_some()
    }

    /// Every one of the sender's units within `radius`, nearest first.
    pub fn own_units_near(self, hex: Hex, radius: u32) -> Vec<&'a Counter> {
        let mut near: Vec<_> = self.friends_near(hex, radius).collect();
        near.sort_by_key(|unit| (unit.at.distance(hex), unit.key));
        near
    }

    /// If it is on the map.
    pub fn parent(self, unit: &Counter) -> Option<&'a Counter> {
        self.friend_named(unit.parent.as_ref()?)
    }

    pub fn friend_named(self, id: &str) -> Option<&'a Counter> {
        self.scene.position.find(self.side, id).filter(|friend| friend.on_map())
    }

    /// All that are on the map.
    pub fn detachments_of(self, id: &str) -> Vec<&'a Counter> {
        let parted = |unit: &&Counter| unit.parent.as_deref() == Some(id);
        self.scene.position.detached(self.side).inspect(|_| self.charge(1)).filter(parted).collect()
    }

    /// Those on the map.
    pub fn army(self) -> impl Iterator<Item = &'a Counter> {
        self.scene.position.army(self.side).inspect(move |_| self.charge(1))
    }

    /// All the side's units, on the map or not.
    pub fn roll(self) -> impl Iterator<Item = &'a Counter> {
        self.scene.position.counters().iter().filter(move |unit| unit.side == self.side)
    }

    /// The side's actions so far in this file.
    pub fn done(self) -> &'a Done {
        &self.context.journal.done
    }

    /// What the side began with and what it has left.
    pub fn muster(self, counted: impl Fn(&crate::hexgame::model::Unit) -> bool) -> (u64, u64) {
        self.scene.position.muster(self.side, counted)
    }

    /// What the rule's `remember` gave for the unit as its last turn ended.
    pub fn mark(self, unit: &Counter, rule: &str) -> Option<u32> {
        unit.memory.marks.get(rule).copied()
    }

    /// To where a friend stands, or would but for a hidden enemy, whichever is nearer.
    pub fn distance_to(self, friend: &Counter, hex: Hex) -> u32 {
        let ordered = self.as_ordered().filter(|other| other.key == friend.key);
        ordered.chain([friend]).map(|friend| friend.at.distance(hex)).min().unwrap_or_default()
    }

    fn is_friend_of(self, unit: &Counter, friend: &Counter) -> bool {
        friend.key != unit.key
    }

    /// Where friends would stand but for the enemy, or may have stood before the fighting. Nobody is blamed for their absence.
    fn as_ordered(self) -> impl Iterator<Item = &'a Counter> {
        let at_end = std::ptr::eq(self.scene, &self.context.now);
        let counts = at_end && !matches!(self.supposition, Some(Supposition::SpentOnWhatIsShown));
        let journal = self.context.journal;
        let supposed =
            if let Some(Supposition::Friend(friend)) = self.supposition { Some(friend) } else { None };
        let known = journal.halted.values().chain(&journal.elsewhere).inspect(move |_| self.charge(1));
        known.filter(move |ghost| counts && self.unit(ghost.key).on_map()).chain(supposed.filter(|_| at_end))
    }

    /// Whether it may not have meant to end its move in this hex, or may not have done so. It crowds nobody there.
    pub fn is_misplaced(self, unit: &Counter) -> bool {
        self.was_halted(unit) || self.context.journal.elsewhere.iter().any(|other| other.key == unit.key)
    }

    pub fn was_halted(self, unit: &Counter) -> bool {
        let journal = self.context.journal;
        let was_surprised = || {
            matches!(self.supposition, Some(Supposition::EnemyUnseen))
                && journal.may_be_halted.contains(&unit.key)
        };
        journal.halted.contains_key(&unit.key) || was_surprised()
    }

    /// The unit as the phase found it, if it was on the map.
    pub fn as_it_began(self, unit: &Counter) -> Option<&'a Counter> {
        let detached = self.context.journal.journeys.get(&unit.key).is_some_and(|journey| journey.detached);
        self.context.phase_start.position.get(unit.key).filter(|counter| counter.on_map() && !detached)
    }

    pub fn journey(self, unit: &Counter) -> Journey {
        let journey = self.context.journal.journeys.get(&unit.key);
        let mut journey = journey.cloned().unwrap_or_else(|| Journey::from(unit.at));
        if let Some(hit) = self.context.journal.hits.get(&unit.key).filter(|_| self.since_hit) {
            journey.start = hit.before.at;
            journey.inherited = hit.spent;
            journey.path.drain(..hit.steps.min(journey.path.len()));
        }
        journey
    }

    /// If fire hit the unit on the move: the unit as it was until then, but where it now stands, and
    /// the facts as they were from then on.
    pub fn hit_on_the_move(self, unit: &Counter) -> Option<(Counter, Self)> {
        let before = &self.context.journal.hits.get(&unit.key)?.before;
        let mut unhurt = unit.clone();
        unhurt.unit.state = before.state;
        unhurt.unit.strength = before.strength;
        unhurt.unit.fatigue = before.fatigue;
        unhurt.memory.fatigue_peaks = before.memory.fatigue_peaks;
        Some((unhurt, Self { since_hit: true, ..self }))
    }

    /// Those already recorded for the unit in this file.
    pub fn results_so_far(
        self,
        unit: &Counter,
    ) -> impl Iterator<Item = &'a crate::hexgame::model::Change> + Clone {
        self.context.journal.results.get(&unit.key).into_iter().flatten()
    }

    pub fn allowance(self, unit: &Counter) -> u32 {
        self.scenario.parameters.allowance(unit.arm)
    }

    /// The top of the range, while the allowance is a guess.
    pub fn most_allowance(self, unit: &Counter) -> u32 {
        self.context.state.most_allowance(self.scenario, unit.arm)
    }

    /// The unit's attacks of one kind in this file, the one being judged included.
    pub fn fights(self, unit: &Counter, attack: Attack) -> impl DoubleEndedIterator<Item = &'a Fight> {
        let fights = self.context.journal.fights.get(&unit.key);
        fights.into_iter().flatten().filter(move |fight| fight.attack == attack)
    }
}
