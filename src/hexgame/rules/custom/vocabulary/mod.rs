//! Every name that a club's rule may use. The manual's tables are generated from these.

mod action;
mod ground;
mod hex;
mod history;
mod in_saves;
mod surroundings;
mod unit;

use strum::VariantNames;

pub use self::in_saves::Unproved;
pub use self::surroundings::WIDEST;

use super::evaluate::Scope;
use super::readings::Reading;
use super::value::{TEXT, Type, Value};
use crate::geometry::{Facing, Hexside};
use crate::hexgame::model::{Edge, Weapon};
use crate::hexgame::rules::prelude::*;

/// What `distance` gives when there is nothing to measure to.
pub const FAR: i64 = 999;

const UNITS: Type = Type::List(&Type::Unit);
const HEXES: Type = Type::List(&Type::Hex);
const ACTIONS: [&str; 9] = ["move", "charge", "fire", "melee", "detach", "rejoin", "face", "form", "exit"];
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
    pub of: Type,
    pub meaning: &'static str,
    pub read: Lookup,
    /// If so, a rule that uses it may turn on how near the enemy is.
    pub tells_of_the_enemy: bool,
}

#[derive(Clone, Copy)]
pub enum Lookup {
    Global(fn(&Scope) -> Value),
    Unit(fn(&Scope, &Counter) -> Value),
    /// Blank for an enemy, of whom the side does not know it.
    OwnUnit(fn(&Scope, &Counter) -> Value),
    Hex(fn(&Scope, Hex, Option<Hex>) -> Value),
    Action(fn(&Scope, &Deed) -> Value),
    Army(fn(&Scope) -> Value),
    Function(&'static [Type], fn(&Scope, &[Value]) -> Value),
}

/// A name whose value does not turn on where the enemy is.
const fn of_own(name: &'static str, of: Type, meaning: &'static str, read: Lookup) -> Name {
    Name { name, of, meaning, read, tells_of_the_enemy: false }
}

/// A name whose value does.
const fn of_enemy(name: &'static str, of: Type, meaning: &'static str, read: Lookup) -> Name {
    Name { name, of, meaning, read, tells_of_the_enemy: true }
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

    /// Whether it searches, though it is no function and gives no list.
    pub fn is_dear(&self) -> bool {
        let others = [
            "behind_own_lines",
            "nearest_cover",
            "commander_status",
            "closes_retreat",
            "in_front_line",
            "isolated",
            "in_cover",
            "retreat_hexes",
        ];
        self.name.ends_with("_strength") || others.contains(&self.name)
    }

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
    Value::Int(from.zip(to).map_or(FAR, |(from, to)| from.distance(to).into()))
}

fn enemies(scope: &Scope, hex: Hex, radius: u32) -> Value {
    let mut enemies: Vec<_> = scope.facts.enemies_near(hex, radius).collect();
    enemies.sort_by_key(|enemy| (enemy.at.distance(hex), enemy.key));
    Value::units(enemies)
}

fn steps(hexes: &[Hex]) -> Value {
    Value::List(hexes.windows(2).map(|step| Value::Hex(step[1], Some(step[0]))).collect())
}

/// The vocabulary, as Markdown.
pub fn reference() -> String {
    let section = |name: &Name| match name.read {
        Global(_) => "Names",
        Lookup::Unit(_) => "Fields of any unit",
        OwnUnit(_) => "Fields of a friendly unit, blank for an enemy",
        Lookup::Hex(_) => "Fields of a hex",
        Lookup::Action(_) => "Fields of `action`",
        Army(_) => "Fields of `army`",
        Function(..) => "Functions",
    };
    let mut page =
        String::from("# The vocabulary of a club's rules\n\nGenerated by `arbiter rules vocabulary`.\n");
    for names in all().collect::<Vec<_>>().chunk_by(|a, b| section(a) == section(b)) {
        page += &format!("\n## {}\n\n| name | type | meaning |\n|---|---|---|\n", section(names[0]));
        for name in names {
            let parameters = if let Function(types, _) = name.read { types } else { &[] };
            let list: Vec<_> = parameters.iter().map(Type::to_string).collect();
            let call = if list.is_empty() { String::new() } else { format!("({})", list.join(", ")) };
            let words = match name.of {
                Text(words) | Type::List(&Text(words)) => words,
                _ if name.name == "nearest_friend" => &KINDS,
                _ => &[],
            };
            let words = crate::input::one_of(words.iter().map(|word| format!("`{word}`")));
            let meaning = [name.meaning, &words]
                .into_iter()
                .filter(|part| !part.is_empty())
                .collect::<Vec<_>>()
                .join(": ");
            page += &format!("| `{}{call}` | {} | {meaning} |\n", name.name, name.of);
        }
    }
    page
}

fn words(words: impl IntoIterator<Item = &'static str>) -> Value {
    Value::List(words.into_iter().map(|word| Value::Text(word.into())).collect())
}

fn turns_since(scope: &Scope, half_turn: Option<u32>) -> Value {
    half_turn.map_or(Value::Int(FAR), |then| Value::count(scope.facts.half_turn().saturating_sub(then) / 2))
}

fn radius(value: &Value) -> u32 {
    (value.number().unwrap_or_default() as i64).clamp(0, WIDEST) as u32
}
