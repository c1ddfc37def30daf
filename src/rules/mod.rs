//! The checks, one to a file. A check reads [`Facts`] and knows no book, reader or level.

mod deed;
mod facts;
mod terms;
mod verdict;

mod artillery;
mod cavalry;
mod common;
mod darkness;
mod infantry;
mod rear;
mod skirmishers;

use serde::de::DeserializeOwned;

pub use self::common::unexplained_result::suspicions;
pub use self::deed::{Deed, Fight, Journal, Journey, March};
pub use self::facts::{Evidence, Facts, Known, Scene, Witness};
pub use self::terms::Terms;
pub use self::verdict::{Flag, Verdict};
use crate::game::{Assumption, Counter};

pub const ALL: &[&Rule] = &[
    &artillery::field_of_fire::RULE,
    &artillery::in_chateau::RULE,
    &cavalry::attack_cover::RULE,
    &cavalry::charge_without_melee::RULE,
    &cavalry::disordered_standoff::RULE,
    &cavalry::interleaved_melees::RULE,
    &cavalry::squadron_attack::RULE,
    &cavalry::squadron_standoff::RULE,
    &common::fire_arc::RULE,
    &common::fixed_unit_moves::RULE,
    &common::formation_change::RULE,
    &common::impassable_ground::RULE,
    &common::out_of_range::RULE,
    &common::over_allowance::RULE,
    &common::overstacked::RULE,
    &common::unexplained_result::RULE,
    &common::unfit_to_attack::RULE,
    &common::zone_of_control::RULE,
    &darkness::first_light_assault::RULE,
    &darkness::night_combat::RULE,
    &darkness::night_movement::RULE,
    &infantry::disordered_contact::RULE,
    &infantry::disordered_melee::RULE,
    &infantry::weak_battalion_in_front::RULE,
    &rear::officer_away_from_troops::RULE,
    &rear::staff_beyond_lines::RULE,
    &rear::wagon_obstructs::RULE,
    &rear::wagon_standoff::RULE,
    &skirmishers::detach_limit::RULE,
    &skirmishers::disordered_in_front::RULE,
    &skirmishers::melee::RULE,
    &skirmishers::off_tether::RULE,
    &skirmishers::separated_return::RULE,
];

pub struct Rule {
    pub id: &'static str,
    /// How the rule is read. `{name}` stands for one of its settings or of the book's terms.
    pub explanation: &'static str,
    /// While one of these values is a guess, a breach is only a query.
    pub rests_on: &'static [Assumption],
    /// If so, even the rule's name would tell the opponent that something unseen is near.
    pub turns_on_enemy_distance: bool,
    pub load: Loader,
}

type Loader = fn(serde_json::Value) -> Result<Box<dyn Check>, serde_json::Error>;

/// A rule's settings, and its logic. Each hook judges one unit.
pub trait Check: Send + Sync {
    /// As the action happens: once a move is made, but before a result is applied.
    fn on_deed(&self, _facts: Facts, _unit: &Counter, _deed: &Deed) -> Option<Verdict> {
        None
    }

    fn after_movement(&self, _facts: Facts, _unit: &Counter) -> Option<Verdict> {
        None
    }

    fn after_melee(&self, _facts: Facts, _unit: &Counter) -> Option<Verdict> {
        None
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

    pub(super) use super::verdict::{hexes, listed};
    pub(super) use super::{Check, Deed, Facts, Flag, Rule, Verdict, load};
    pub(super) use crate::game::{Arm, Assumption, Attack, Counter, Formation, Light, State, Terrain};
    pub(super) use crate::geometry::Hex;
}
