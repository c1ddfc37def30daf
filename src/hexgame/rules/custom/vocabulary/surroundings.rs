//! The names that stand alone, the fields of `army`, and the functions.

use super::*;

/// The widest that `friends` and `enemies` look.
pub const WIDEST: i64 = 30;

pub const GLOBALS: &[Name] = &[
    of_own(
        "unit",
        Type::Unit,
        "the unit being judged",
        Global(|s| s.judged().map_or(Value::Nothing, |unit| Value::Unit(unit.key))),
    ),
    of_own("action", Type::Action, "in a rule on actions, the one being judged", Global(|_| Value::Nothing)),
    of_own("army", Type::Army, "the unit's army", Global(|_| Value::Nothing)),
    of_own(
        "side",
        TEXT,
        "the side's name",
        Global(|s| Value::Text(s.facts.scenario.sides[s.facts.side].clone())),
    ),
    of_own("turn", Number, "the turn's number", Global(|s| Value::count(s.facts.turn()))),
    of_own(
        "time",
        TEXT,
        "when the turn starts, as `'04:30'`",
        Global(|s| Value::Text(s.facts.hour().to_string())),
    ),
    of_own("light", Text(Light::VARIANTS), "", Global(|s| Value::word(Some(s.facts.light)))),
    of_own("phase", Text(Phase::VARIANTS), "", Global(|s| Value::word(Some(s.facts.phase)))),
];

pub const ARMY: &[Name] = &[
    of_own(
        "men",
        Number,
        "infantry and cavalry, reinforcements included and prisoners not",
        Army(|s| Value::count(men(s).1)),
    ),
    of_own("start_men", Number, "", Army(|s| Value::count(men(s).0))),
    of_own("lost_men", Number, "", Army(|s| Value::count(men(s).0.saturating_sub(men(s).1)))),
    of_own(
        "lost_percent",
        Number,
        "of its men, with the fraction",
        Army(|s| {
            let (start, left) = men(s);
            Value::Double(100.0 * start.saturating_sub(left) as f64 / start.max(1) as f64)
        }),
    ),
    of_own("guns", Number, "", Army(|s| Value::count(s.facts.muster(|unit| unit.arm == Arm::Artillery).1))),
    of_own(
        "start_guns",
        Number,
        "",
        Army(|s| Value::count(s.facts.muster(|unit| unit.arm == Arm::Artillery).0)),
    ),
    of_own("units", UNITS, "all that are on the map", Army(|s| Value::units(s.facts.army()))),
];

pub const FUNCTIONS: &[Name] = &[
    of_own(
        "friends",
        UNITS,
        "the other friendly units within that many hexes (30 at most), nearest first",
        Function(&[Number], |s, args| {
            Value::units(s.judged().into_iter().flat_map(|unit| {
                s.facts
                    .own_units_near(unit.at, radius(&args[0]))
                    .into_iter()
                    .filter(move |other| other.key != unit.key)
            }))
        }),
    ),
    of_enemy(
        "enemies",
        UNITS,
        "likewise the known enemies",
        Function(&[Number], |s, args| {
            s.look_as_far_as(radius(&args[0]));
            s.judged().map_or(Value::List(Vec::new()), |unit| enemies(s, unit.at, radius(&args[0])))
        }),
    ),
    of_own(
        "nearest_friend",
        Type::Unit,
        "the nearest of a kind",
        Function(&[Text(&KINDS)], |s, args| {
            s.judged()
                .and_then(|unit| s.facts.nearest_friend(unit, unit.at, |other| is_kind(s, other, &args[0])))
                .map_or(Value::Nothing, |(friend, _)| Value::Unit(friend.key))
        }),
    ),
    of_enemy(
        "nearest_enemy",
        Type::Unit,
        "the nearest known one of a kind",
        Function(&[Text(&KINDS)], |s, args| {
            let Some(unit) = s.judged() else { return Value::Nothing };
            let nearest = s.facts.nearest_enemy(unit.at, |other| is_kind(s, other, &args[0]));
            s.look_as_far_as(nearest.map_or(u32::MAX, |enemy| enemy.at.distance(unit.at)));
            nearest.map_or(Value::Nothing, |enemy| Value::Unit(enemy.key))
        }),
    ),
    of_own(
        "is",
        Bool,
        "whether the unit is of that kind",
        Function(&[Type::Unit, Text(&KINDS)], |s, args| {
            Value::Bool(s.unit(&args[0]).is_some_and(|unit| is_kind(s, unit, &args[1])))
        }),
    ),
    of_own(
        "distance",
        Number,
        "in hexes. A unit serves for its hex, here and below",
        Function(&[Type::Hex, Type::Hex], |s, args| distance(s.hex(&args[0]), s.hex(&args[1]))),
    ),
    of_own(
        "sees",
        Bool,
        "there is a line of sight",
        Function(&[Type::Hex, Type::Hex], |s, args| {
            Value::Bool(s.hex(&args[0]).zip(s.hex(&args[1])).is_some_and(|(from, to)| s.facts.sees(from, to)))
        }),
    ),
    of_own(
        "faces",
        Bool,
        "the hex is in the unit's front arc",
        Function(&[Type::Unit, Type::Hex], |s, args| {
            Value::Bool(
                s.unit(&args[0])
                    .zip(s.hex(&args[1]))
                    .is_some_and(|(unit, hex)| unit.at.has_in_front_arc(unit.facing, hex)),
            )
        }),
    ),
    of_own(
        "screened_from",
        Bool,
        "a friendly formed unit screens the unit being judged from that enemy",
        Function(&[Type::Unit], |s, args| {
            Value::Bool(s.judged().zip(s.unit(&args[0])).is_some_and(|(unit, enemy)| {
                s.facts.screened(unit, unit.at, enemy, |friend| s.facts.terms.is_formed(friend))
            }))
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
    let (Value::Text(kind), terms) = (kind, scope.facts.terms) else { return false };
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

fn men(scope: &Scope) -> (u64, u64) {
    scope.facts.muster(|unit| matches!(unit.arm, Arm::Infantry | Arm::Cavalry))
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
