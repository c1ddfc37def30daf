//! The names that look over the ground from a hex.

use super::*;
use crate::geometry::between;

/// The furthest that a search of the ground looks. It is a few hundred hexes.
const GROUND_SEARCH: u32 = 10;

pub const FIELDS: &[Name] = &[
    of_enemy(
        "behind_own_lines",
        Bool,
        "no known formed enemy is nearer to it than the nearest formed friend, not counting the unit being judged",
        Lookup::Hex(|scope, hex, _| Value::Bool(is_behind_own_lines(scope, hex))),
    ),
    of_own(
        "nearest_cover",
        Type::Hex,
        "the nearest hex of the book's covered terrain, within 10",
        Lookup::Hex(|scope, hex, _| nearest(scope, hex, |other| scope.facts.covered(other))),
    ),
    of_own(
        "map_edges",
        Type::List(&Text(&["north", "east", "south", "west"])),
        "those that it lies on",
        Lookup::Hex(|scope, hex, _| {
            let map = &scope.facts.scenario.map;
            let edges = [
                ("north", hex.y == 0),
                ("east", hex.x == map.width() - 1),
                ("south", hex.y == map.height() - 1),
                ("west", hex.x == 0),
            ];
            words(edges.into_iter().filter(|(_, is_on)| *is_on).map(|(edge, _)| edge))
        }),
    ),
    of_own(
        "attacks",
        Type::List(&Text(ACTIONS)),
        "those made on it earlier in this file, in order",
        Lookup::Hex(|scope, hex, _| {
            words(scope.facts.done().on_hex.get(&hex).into_iter().flatten().copied())
        }),
    ),
];

pub const FUNCTIONS: &[Name] = &[
    of_own(
        "nearest_terrain",
        Type::Hex,
        "the nearest hex of that terrain, within 10",
        Function(&[Type::Hex, Text(Terrain::VARIANTS)], |scope, args| {
            let is_wanted = |hex| Value::word(Some(scope.facts.terrain(hex))) == args[1];
            scope.hex(&args[0]).map_or(Value::Nothing, |hex| nearest(scope, hex, is_wanted))
        }),
    ),
    of_own(
        "hexes_near",
        HEXES,
        "those within that many (10 at most), itself included",
        Function(&[Type::Hex, Number], |scope, args| {
            let Some(centre) = scope.hex(&args[0]) else { return Value::List(Vec::new()) };
            let near = scope.facts.scenario.map.within(centre, radius(&args[1]).min(GROUND_SEARCH));
            Value::List(near.map(|hex| Value::Hex(hex, None)).collect())
        }),
    ),
    of_own(
        "between",
        HEXES,
        "those that a straight line passes through, without its ends",
        Function(&[Type::Hex, Type::Hex], hexes_between),
    ),
    of_own(
        "friends_near",
        UNITS,
        "this side's units within that many hexes of it (30 at most), nearest first",
        Function(&[Type::Hex, Number], |scope, args| {
            let Some(hex) = scope.hex(&args[0]) else { return Value::List(Vec::new()) };
            Value::units(scope.facts.own_units_near(hex, radius(&args[1])))
        }),
    ),
    of_enemy(
        "enemies_near",
        UNITS,
        "likewise the known enemies",
        Function(&[Type::Hex, Number], |scope, args| {
            let Some(hex) = scope.hex(&args[0]) else { return Value::List(Vec::new()) };
            scope.look_as_far_as(
                scope.judged().map_or(u32::MAX, |unit| unit.at.distance(hex) + radius(&args[1])),
            );
            enemies(scope, hex, radius(&args[1]))
        }),
    ),
];

fn nearest(scope: &Scope, from: Hex, is_wanted: impl Fn(Hex) -> bool) -> Value {
    let near = scope.facts.scenario.map.within(from, GROUND_SEARCH).filter(|hex| is_wanted(*hex));
    near.min_by_key(|hex| (hex.distance(from), *hex)).map_or(Value::Nothing, |hex| Value::Hex(hex, None))
}

fn is_behind_own_lines(scope: &Scope, hex: Hex) -> bool {
    let is_formed = |unit: &Counter| scope.facts.terms.is_formed(unit);
    let friend = scope.judged().and_then(|unit| scope.facts.nearest_formed_friend(unit, hex));
    let to_friend = friend.map_or(u32::MAX, |(_, distance)| distance);
    let is_beyond =
        scope.facts.nearest_enemy(hex, is_formed).is_some_and(|enemy| enemy.at.distance(hex) < to_friend);
    // An unseen enemy could only put the hex beyond the lines, so only "behind" is in doubt.
    if !is_beyond {
        scope.look_as_far_as(to_friend);
    }
    !is_beyond
}

fn hexes_between(scope: &Scope, args: &[Value]) -> Value {
    let (Some(from), Some(to)) = (scope.hex(&args[0]), scope.hex(&args[1])) else {
        return Value::List(Vec::new());
    };
    let mut hexes: Vec<_> =
        between(from, to).flatten().filter(|hex| scope.facts.scenario.map.contains(*hex)).collect();
    hexes.dedup();
    Value::List(hexes.into_iter().map(|hex| Value::Hex(hex, None)).collect())
}
