//! The checks, one to a file. A check reads [`Facts`]. It knows neither which book it is in nor who reads its findings.

mod book;
mod breach;
mod budget;
mod deed;
mod facts;
mod in_save;
mod journal;
mod journey;
mod likely;
mod melee;
mod message;
mod question;
mod terms;

mod artillery;
mod cavalry;
mod common;
mod conduct;
mod custom;
mod darkness;
mod fatigue;
mod fire;
mod infantry;
mod prisoners;
mod rear;
mod roads;
mod skirmishers;

use serde::de::DeserializeOwned;

pub use self::book::{Catalogue, HexBook, HexRule};
pub use self::breach::{Basis, Breach, Group, Verdict};
pub use self::budget::{Budget, STEPS_A_HEX, Share};
pub use self::common::suspicions::suspicions;
pub use self::custom::vocabulary;
pub use self::darkness::zone::Zone;
pub use self::deed::{ActionKind, Deed, Leap, March, Shift};
pub use self::facts::{Facts, Known, Memo, RuleContext, Scene, Supposition};
pub use self::in_save::{InSave, Needs};
pub use self::journal::{Done, Fight, Hit, Journal, NumberedAction};
pub use self::journey::Journey;
pub use self::likely::{Assault, Leeway, Way};
pub use self::melee::{Defenders, Melee};
pub use self::message::{Mention, Message, Part};
pub use self::question::{Occasion, Question};
pub use self::terms::Terms;
use super::model::{Assumption, Counter};

pub const ALL: &[&Rule] = &[
    &artillery::field_of_fire::RULE,
    &artillery::gun_stacking::RULE,
    &artillery::in_chateau::RULE,
    &artillery::without_train::RULE,
    &cavalry::attack_cover::RULE,
    &cavalry::charge_phase_movement::RULE,
    &cavalry::charge_without_melee::RULE,
    &cavalry::disordered_standoff::RULE,
    &cavalry::hopeless_charge::RULE,
    &cavalry::interleaved_melees::RULE,
    &cavalry::overrun_declined::RULE,
    &cavalry::piquet_limit::RULE,
    &cavalry::piquet_spacing::RULE,
    &cavalry::squadron_attack::RULE,
    &cavalry::squadron_stacking::RULE,
    &cavalry::squadron_standoff::RULE,
    &cavalry::squadron_tether::RULE,
    &cavalry::through_friends::RULE,
    &cavalry::unseen_target::RULE,
    &common::enemy_moved::RULE,
    &common::fire_arc::RULE,
    &common::fixed_unit_moves::RULE,
    &common::formation_change::RULE,
    &common::impassable_ground::RULE,
    &common::out_of_range::RULE,
    &common::over_allowance::RULE,
    &common::overstacked::RULE,
    &common::strength_grew::RULE,
    &common::early_arrival::RULE,
    &common::unexplained_result::RULE,
    &common::unfit_to_attack::RULE,
    &common::zone_of_control::RULE,
    &conduct::embedded_melee::RULE,
    &conduct::leaves_the_map::RULE,
    &darkness::first_light_assault::RULE,
    &darkness::night_combat::RULE,
    &darkness::night_movement::RULE,
    &fatigue::blown_cavalry::RULE,
    &fatigue::exhausted::RULE,
    &fatigue::offensive::RULE,
    &fire::column_limit::RULE,
    &fire::defensive_range::RULE,
    &fire::over_troops::RULE,
    &fire::overhead::RULE,
    &fire::stack_fire::RULE,
    &fire::target_priority::RULE,
    &infantry::approaches_cavalry::RULE,
    &infantry::cuts_off_cavalry::RULE,
    &infantry::disordered_contact::RULE,
    &infantry::disordered_melee::RULE,
    &infantry::illegal_unit_fights::RULE,
    &infantry::melees_cavalry::RULE,
    &infantry::square_in_cover::RULE,
    &infantry::square_without_threat::RULE,
    &infantry::weak_battalion_in_front::RULE,
    &prisoners::escort::RULE,
    &prisoners::surrender_due::RULE,
    &rear::lone_leader_scouts::RULE,
    &rear::officer_away_from_troops::RULE,
    &rear::retreat_blocked::RULE,
    &rear::staff_beyond_lines::RULE,
    &rear::wagon_obstructs::RULE,
    &rear::wagon_standoff::RULE,
    &roads::bonus_combat::RULE,
    &roads::column_spacing::RULE,
    &roads::crossing::RULE,
    &roads::deploy::RULE,
    &skirmishers::detach_limit::RULE,
    &skirmishers::disordered_in_front::RULE,
    &skirmishers::fire_per_hexside::RULE,
    &skirmishers::idle::RULE,
    &skirmishers::isolated_attacks::RULE,
    &skirmishers::melee::RULE,
    &skirmishers::off_tether::RULE,
    &skirmishers::out_of_ammo::RULE,
    &skirmishers::separated_return::RULE,
    &skirmishers::stacking::RULE,
    &skirmishers::standoff::RULE,
    &skirmishers::threatened::RULE,
];

/// Rules whose settings other rules read too, and the name that those go by in the terms.
pub const SHARED_SETTINGS: [(&str, &str); 3] = [
    ("skirmisher-tether", "tether"),
    ("skirmisher-standoff", "standoff"),
    ("road-column-spacing", "road_column"),
];

/// One built-in rule. Each rule's file has one, called `RULE`.
pub struct Rule {
    pub id: &'static str,
    /// How the rule is read. The first sentence must stand alone, as the rule in brief. `{name}`
    /// stands for one of its settings or of the book's terms.
    pub explanation: &'static str,
    /// While one of these values is a guess, a breach is only a query.
    pub rests_on: &'static [Assumption],
    /// If so, a breach in a scenario's set-up may show only once the enemy has been seen.
    pub turns_on_enemy_distance: bool,
    pub in_save: InSave,
    /// Reads the book's settings for the rule, and gives its check.
    pub load: Loader,
}

type Loader = fn(serde_json::Value) -> Result<Box<dyn Check>, serde_json::Error>;

/// A rule's settings, and its logic. Each hook judges one unit.
pub trait Check: Send + Sync {
    /// As each deed happens: just after a move is made, and just before a result is applied.
    fn on_deed(&self, _facts: Facts, _unit: &Counter, _deed: &Deed) -> Option<Verdict> {
        None
    }

    /// As the movement phase ends, for each unit where it then stands.
    fn after_movement(&self, _facts: Facts, _unit: &Counter) -> Option<Verdict> {
        None
    }

    /// As a fire or charge phase ends, for each unit that attacked in it.
    fn after_attacks(&self, _facts: Facts, _unit: &Counter) -> Option<Verdict> {
        None
    }

    /// As the side's half of the turn ends.
    fn after_melee(&self, _facts: Facts, _unit: &Counter) -> Option<Verdict> {
        None
    }

    /// As either side's movement phase ends, for each party of prisoners.
    fn on_prisoners(&self, _facts: Facts, _party: &Counter) -> Option<Verdict> {
        None
    }

    /// What [`Facts::mark`] should give for the unit in its next turn.
    fn remember(&self, _facts: Facts, _unit: &Counter) -> Option<u32> {
        None
    }

    /// After each file, for each side's army: why the game ends, if it does.
    fn ends_game(&self, _facts: Facts) -> Option<Verdict> {
        None
    }

    /// The ground that the rule leaves free at night.
    fn night_zone<'a>(&self, _facts: Facts<'a>) -> Option<&'a Zone> {
        None
    }

    /// Whether an enemy beyond sure sight can excuse a unit, if the unit's own game may show that enemy.
    fn counts_possible_sightings(&self) -> bool {
        false
    }
}

fn load<C: Check + DeserializeOwned + 'static>(
    settings: serde_json::Value,
) -> Result<Box<dyn Check>, serde_json::Error> {
    Ok(Box::new(serde_json::from_value::<C>(settings)?))
}

/// What every check imports.
mod prelude {
    pub(super) use serde::Deserialize;

    pub(super) use super::message::{Message, hexes, hexes_from};
    pub(super) use super::{Basis, Breach, Check, Deed, Facts, Group, InSave, Rule, Verdict, load};
    pub(super) use crate::geometry::Hex;
    pub(super) use crate::hexgame::model::{
        Ammo, Arm, Assumption, Attack, Class, Counter, FlagMeaning, Formation, Light, Phase, State, Terrain,
    };
    pub(super) use crate::input::listed;
    pub(super) use crate::ruling::Level;

    pub(super) fn strength(units: &[&Counter]) -> u32 {
        units.iter().map(|unit| unit.strength).sum()
    }
}
