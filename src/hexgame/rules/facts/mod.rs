//! All that a check may ask, limited to what the sender knows.
//!
//! A check never reaches the position. That keeps hidden enemies out of its findings. This file has [`Facts`] itself,
//! and the ways to vary it. The questions are in the files beside it, by subject.

mod actions;
mod budget;
mod clock;
mod context;
mod cover;
mod enemies;
mod excuses;
mod fire;
mod friends;
mod isolation;
mod lines;
mod moves;
mod night;
mod reach;
mod ways;

use chrono::NaiveDateTime;

pub use self::context::{Known, RuleContext, Scene, Supposition};
pub use self::isolation::Memo;
use super::Terms;
use crate::geometry::Hex;
use crate::hexgame::model::{Assumption, Counter, Light, Phase, Scenario, Terrain, UnitKey, Watch};
use crate::ruling::Side;

/// What a search for the nearest unit costs of the budget. It is fixed, so that it does not depend on hidden units.
const STEPS_A_SEARCH: usize = 20;

/// A check's view of the game. It is cheap to copy, and methods such as [`Self::with_hindsight`] give a varied copy.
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

    /// With every unit where it stood as the phase began.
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

    pub fn terrain(self, hex: Hex) -> Terrain {
        match self.supposition {
            Some(Supposition::Ground(terrain)) => *terrain,
            _ => self.scenario.map.terrain(hex),
        }
    }

    pub fn covered(self, hex: Hex) -> bool {
        self.terms.covered.contains(&self.terrain(hex))
    }

    /// A unit of either side that a deed names, as any supposition has it.
    pub fn unit(self, key: UnitKey) -> &'a Counter {
        match self.supposition {
            Some(Supposition::Unit(unit)) if unit.key == key => unit,
            Some(Supposition::Enemies(enemies)) => {
                enemies.iter().find(|enemy| enemy.key == key).unwrap_or(&self.scene.position[key])
            }
            _ => &self.scene.position[key],
        }
    }

    /// What the rule's [`super::Check::remember`] gave for the unit as its last turn ended.
    pub fn mark(self, unit: &Counter, rule: &str) -> Option<u32> {
        unit.memory.marks.get(rule).copied()
    }
}
