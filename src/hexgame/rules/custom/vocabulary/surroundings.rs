//! The names that stand alone, the fields of `army`, and the functions.

use super::*;
use crate::hexgame::model::Unit;

/// The widest that `friends` and `enemies` look.
pub const WIDEST: i64 = 30;

pub const GLOBALS: &[Name] = &[
    of_own(
        "unit",
        Type::Unit,
        "the unit being judged",
        Global(|scope| scope.judged().map_or(Value::Nothing, |unit| Value::Unit(unit.key))),
    ),
    of_own("action", Type::Action, "in a rule on actions, the one being judged", Global(|_| Value::Nothing)),
    of_own("army", Type::Army, "the unit's army", Global(|_| Value::Nothing)),
    of_own(
        "side",
        TEXT,
        "the side's name",
        Global(|scope| Value::Text(scope.facts.scenario.sides[scope.facts.side].clone())),
    ),
    of_own("turn", Number, "the turn's number", Global(|scope| Value::count(scope.facts.turn()))),
    of_own(
        "time",
        TEXT,
        "when the turn starts, as `'04:30'`",
        Global(|scope| Value::Text(scope.facts.hour().to_string())),
    ),
    of_own("light", Text(Light::VARIANTS), "", Global(|scope| Value::word(Some(scope.facts.light)))),
    of_own("phase", Text(Phase::VARIANTS), "", Global(|scope| Value::word(Some(scope.facts.phase)))),
];

pub const ARMY: &[Name] = &[
    of_own(
        "men",
        Number,
        "infantry and cavalry, reinforcements included and prisoners not",
        Army(|scope| Value::count(men_left(scope))),
    ),
    of_own("start_men", Number, "", Army(|scope| Value::count(men_at_start(scope)))),
    of_own(
        "lost_men",
        Number,
        "",
        Army(|scope| Value::count(men_at_start(scope).saturating_sub(men_left(scope)))),
    ),
    of_own(
        "lost_percent",
        Number,
        "of its men, with the fraction",
        Army(|scope| {
            let (start, left) = scope.facts.muster(is_counted_in_men);
            Value::Double(100.0 * start.saturating_sub(left) as f64 / start.max(1) as f64)
        }),
    ),
    of_own(
        "guns",
        Number,
        "",
        Army(|scope| Value::count(scope.facts.muster(|unit| unit.arm == Arm::Artillery).1)),
    ),
    of_own(
        "start_guns",
        Number,
        "",
        Army(|scope| Value::count(scope.facts.muster(|unit| unit.arm == Arm::Artillery).0)),
    ),
    of_own("units", UNITS, "all that are on the map", Army(|scope| Value::units(scope.facts.army()))),
];

pub const FUNCTIONS: &[Name] = &[
    of_own(
        "friends",
        UNITS,
        "the other friendly units within that many hexes (30 at most), nearest first",
        Function(&[Number], |scope, args| {
            let Some(unit) = scope.judged() else { return Value::List(Vec::new()) };
            let near = scope.facts.own_units_near(unit.at, radius(&args[0]));
            Value::units(near.into_iter().filter(|other| other.key != unit.key))
        }),
    ),
    of_enemy(
        "enemies",
        UNITS,
        "likewise the known enemies",
        Function(&[Number], |scope, args| {
            scope.look_as_far_as(radius(&args[0]));
            scope.judged().map_or(Value::List(Vec::new()), |unit| enemies(scope, unit.at, radius(&args[0])))
        }),
    ),
    of_own(
        "nearest_friend",
        Type::Unit,
        "the nearest of a kind",
        Function(&[Text(&KINDS)], |scope, args| {
            let Some(unit) = scope.judged() else { return Value::Nothing };
            let nearest = scope.facts.nearest_friend(unit, unit.at, |other| is_kind(scope, other, &args[0]));
            nearest.map_or(Value::Nothing, |(friend, _)| Value::Unit(friend.key))
        }),
    ),
    of_enemy(
        "nearest_enemy",
        Type::Unit,
        "the nearest known one of a kind",
        Function(&[Text(&KINDS)], |scope, args| {
            let Some(unit) = scope.judged() else { return Value::Nothing };
            let nearest = scope.facts.nearest_enemy(unit.at, |other| is_kind(scope, other, &args[0]));
            scope.look_as_far_as(nearest.map_or(u32::MAX, |enemy| enemy.at.distance(unit.at)));
            nearest.map_or(Value::Nothing, |enemy| Value::Unit(enemy.key))
        }),
    ),
    of_own(
        "is",
        Bool,
        "whether the unit is of that kind",
        Function(&[Type::Unit, Text(&KINDS)], |scope, args| {
            Value::Bool(scope.unit(&args[0]).is_some_and(|unit| is_kind(scope, unit, &args[1])))
        }),
    ),
    of_own(
        "distance",
        Number,
        "in hexes. A unit serves for its hex, here and below",
        Function(&[Type::Hex, Type::Hex], |scope, args| distance(scope.hex(&args[0]), scope.hex(&args[1]))),
    ),
    of_own(
        "sees",
        Bool,
        "there is a line of sight",
        Function(&[Type::Hex, Type::Hex], |scope, args| {
            let (Some(from), Some(to)) = (scope.hex(&args[0]), scope.hex(&args[1])) else {
                return Value::Bool(false);
            };
            Value::Bool(scope.facts.sees(from, to))
        }),
    ),
    of_own(
        "faces",
        Bool,
        "the hex is in the unit's front arc",
        Function(&[Type::Unit, Type::Hex], |scope, args| {
            let (Some(unit), Some(hex)) = (scope.unit(&args[0]), scope.hex(&args[1])) else {
                return Value::Bool(false);
            };
            Value::Bool(unit.at.has_in_front_arc(unit.facing, hex))
        }),
    ),
    of_own(
        "screened_from",
        Bool,
        "a friendly formed unit screens the unit being judged from that enemy",
        Function(&[Type::Unit], |scope, args| {
            let (Some(unit), Some(enemy)) = (scope.judged(), scope.unit(&args[0])) else {
                return Value::Bool(false);
            };
            Value::Bool(
                scope.facts.screened(unit, unit.at, enemy, |friend| scope.facts.terms.is_formed(friend)),
            )
        }),
    ),
    of_own("hex", Type::Hex, "the one at that column and row", Function(&[Number, Number], hex_at)),
    of_own(
        "same_command",
        Bool,
        "two friends' command paths agree in that many steps from the top",
        Function(&[Type::Unit, Type::Unit, Number], same_command),
    ),
];

fn is_kind(scope: &Scope, unit: &Counter, kind: &Value) -> bool {
    let Value::Text(kind) = kind else { return false };
    let terms = scope.facts.terms;
    match kind.as_str() {
        "any" => true,
        "fighting" => unit.arm.fights(),
        "formed" => terms.is_formed(unit),
        "battalion" => unit.is_battalion(),
        "regiment" => terms.is_regiment(unit),
        "battery" => unit.arm == Arm::Artillery,
        "skirmishers" => unit.is_skirmishers(),
        "squadron" => terms.is_squadron(unit) || unit.is_in(Formation::Squadron),
        arm => arm.parse() == Ok(unit.arm),
    }
}

fn is_counted_in_men(unit: &Unit) -> bool {
    matches!(unit.arm, Arm::Infantry | Arm::Cavalry)
}

fn men_at_start(scope: &Scope) -> u64 {
    scope.facts.muster(is_counted_in_men).0
}

fn men_left(scope: &Scope) -> u64 {
    scope.facts.muster(is_counted_in_men).1
}

fn hex_at(scope: &Scope, args: &[Value]) -> Value {
    let coordinate = |index: usize| args[index].number().unwrap_or_default() as i32;
    let hex = Hex::new(coordinate(0), coordinate(1));
    if scope.facts.scenario.map.contains(hex) { Value::Hex(hex, None) } else { Value::Nothing }
}

fn same_command(scope: &Scope, args: &[Value]) -> Value {
    let depth = args[2].number().unwrap_or_default() as usize;
    let steps = |index: usize| {
        let friend = scope.unit(&args[index]).filter(|unit| unit.side == scope.facts.side)?;
        Some(friend.command.as_ref()?.split('/').take(depth).collect::<Vec<_>>())
    };
    Value::Bool(steps(0).is_some() && steps(0) == steps(1))
}
