//! Every name that a club's rule may use. The manual's tables are generated from these.

mod action;
mod ground;
mod hex;
mod history;
mod in_saves;
mod reference;
mod surroundings;
mod unit;

use strum::VariantNames;

pub use self::in_saves::Unproved;
pub use self::reference::reference;
pub use self::surroundings::WIDEST;

use super::scope::{Reading, Scope};
use super::value::{TEXT, Type, Value};
use crate::geometry::{Facing, Hexside};
use crate::hexgame::model::{Edge, Weapon};
use crate::hexgame::rules::ActionKind;
use crate::hexgame::rules::prelude::*;

/// What `distance` gives when there is nothing to measure to.
pub const FAR: i64 = 999;

const UNITS: Type = Type::List(&Type::Unit);
const HEXES: Type = Type::List(&Type::Hex);
const ACTIONS: &[&str] = ActionKind::VARIANTS;
/// What `is`, `nearest_friend` and `nearest_enemy` can ask for.
const KINDS: [&str; 13] = [
    "any",
    "fighting",
    "formed",
    "battalion",
    "regiment",
    "battery",
    "skirmishers",
    "squadron",
    "infantry",
    "cavalry",
    "artillery",
    "leader",
    "wagon",
];

pub struct Name {
    pub name: &'static str,
    /// The type of its value.
    pub value_type: Type,
    /// For the manual. It is empty where the name says it all.
    pub meaning: &'static str,
    pub read: Lookup,
    /// If so, a rule that uses it may turn on how near the enemy is.
    pub tells_of_the_enemy: bool,
}

/// What a name belongs to, with the function that gives its value.
#[derive(Clone, Copy)]
pub enum Lookup {
    Global(fn(&Scope) -> Value),
    Unit(fn(&Scope, &Counter) -> Value),
    /// Blank for an enemy, of whom the side does not know it.
    OwnUnit(fn(&Scope, &Counter) -> Value),
    /// It takes the hex, and the one that it was entered from.
    Hex(fn(&Scope, Hex, Option<Hex>) -> Value),
    Action(fn(&Scope, &Deed) -> Value),
    Army(fn(&Scope) -> Value),
    /// With the types of its parameters.
    Function(&'static [Type], fn(&Scope, &[Value]) -> Value),
}

/// A name whose value does not turn on where the enemy is.
const fn of_own(name: &'static str, value_type: Type, meaning: &'static str, read: Lookup) -> Name {
    Name { name, value_type, meaning, read, tells_of_the_enemy: false }
}

/// A name whose value may turn on where the enemy is.
const fn of_enemy(name: &'static str, value_type: Type, meaning: &'static str, read: Lookup) -> Name {
    Name { name, value_type, meaning, read, tells_of_the_enemy: true }
}

use Lookup::{Army, Function, Global, OwnUnit};
use Type::{Bool, Number, Text};

/// In the order of the manual.
pub fn all() -> impl Iterator<Item = &'static Name> {
    [
        surroundings::GLOBALS,
        unit::FIELDS,
        history::UNIT_FIELDS,
        hex::FIELDS,
        ground::FIELDS,
        action::FIELDS,
        surroundings::ARMY,
        history::ARMY,
        surroundings::FUNCTIONS,
        ground::FUNCTIONS,
        history::FUNCTIONS,
    ]
    .into_iter()
    .flatten()
}

impl Name {
    /// What it is a field of.
    pub fn owner(&self) -> Option<Type> {
        match self.read {
            Lookup::Unit(_) | OwnUnit(_) => Some(Type::Unit),
            Lookup::Hex(_) => Some(Type::Hex),
            Lookup::Action(_) => Some(Type::Action),
            Army(_) => Some(Type::Army),
            Global(_) | Function(..) => None,
        }
    }

    /// Whether working it out may search the army or the map, and so costs more of the budget.
    pub fn searches(&self) -> bool {
        let searching_fields = [
            "behind_own_lines",
            "nearest_cover",
            "commander_status",
            "closes_retreat",
            "in_front_line",
            "isolated",
            "in_cover",
            "retreat_hexes",
            "whole_strength",
            "start_strength",
        ];
        matches!(self.read, Function(..) | Army(_))
            || matches!(self.value_type, Type::List(_))
            || searching_fields.contains(&self.name)
    }

    /// The value that an import may only have guessed, and that this name reads. Most are called as the name is.
    pub fn rests_on(&self) -> Option<Assumption> {
        match self.name {
            "light" | "time" => Some(Assumption::Clock),
            "terrain" | "elevation" | "covered" | "in_cover" | "by_road" | "has_road" | "crossed"
            | "nearest_cover" | "nearest_terrain" | "on_the_march" => Some(Assumption::Map),
            "formed" | "is" | "nearest_friend" | "nearest_enemy" | "behind_own_lines" | "extended" => {
                Some(Assumption::Formation)
            }
            "spent" | "allowance" => Some(Assumption::Movement),
            "sees" => Some(Assumption::Sight),
            "range" if self.owner() == Some(Type::Action) => None,
            name => name.parse().ok(),
        }
    }
}

fn distance(from: Option<Hex>, to: Option<Hex>) -> Value {
    match (from, to) {
        (Some(from), Some(to)) => Value::count(from.distance(to)),
        _ => Value::Int(FAR),
    }
}

/// The known enemies within `radius`, nearest first.
fn enemies(scope: &Scope, hex: Hex, radius: u32) -> Value {
    let mut enemies: Vec<_> = scope.facts.enemies_near(hex, radius).collect();
    enemies.sort_by_key(|enemy| (enemy.at.distance(hex), enemy.key));
    Value::units(enemies)
}

/// The hexes entered on a way, each with the one before it.
fn steps(hexes: &[Hex]) -> Value {
    Value::List(hexes.windows(2).map(|step| Value::Hex(step[1], Some(step[0]))).collect())
}

fn words(words: impl IntoIterator<Item = impl ToString>) -> Value {
    Value::List(words.into_iter().map(|word| Value::Text(word.to_string())).collect())
}

fn turns_since(scope: &Scope, half_turn: Option<u32>) -> Value {
    half_turn.map_or(Value::Int(FAR), |then| Value::count(scope.facts.half_turn().saturating_sub(then) / 2))
}

fn radius(value: &Value) -> u32 {
    (value.number().unwrap_or_default() as i64).clamp(0, WIDEST) as u32
}
