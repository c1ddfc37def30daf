//! The fields of a hex.

use super::*;

pub const FIELDS: &[Name] = &[
    of_own(
        "exists",
        Bool,
        "false for a hex that is not there, such as a move's target",
        Lookup::Hex(|_, _, _| Value::Bool(true)),
    ),
    of_own("x", Number, "", Lookup::Hex(|_, hex, _| Value::count(hex.x))),
    of_own("y", Number, "", Lookup::Hex(|_, hex, _| Value::count(hex.y))),
    of_own(
        "terrain",
        Text(Terrain::VARIANTS),
        "",
        Lookup::Hex(|s, hex, _| Value::word(Some(s.facts.terrain(hex)))),
    ),
    of_own(
        "elevation",
        Number,
        "metres",
        Lookup::Hex(|s, hex, _| Value::count(s.facts.scenario.map.elevation(hex))),
    ),
    of_own(
        "covered",
        Bool,
        "the book's covered terrain",
        Lookup::Hex(|s, hex, _| Value::Bool(s.facts.covered(hex))),
    ),
    of_own(
        "from_edge",
        Number,
        "hexes to the edge of the map",
        Lookup::Hex(|s, hex, _| {
            let map = &s.facts.scenario.map;
            Value::count(hex.x.min(hex.y).min(map.width() - 1 - hex.x).min(map.height() - 1 - hex.y))
        }),
    ),
    of_own(
        "has_road",
        Bool,
        "a path, road, pike or bridge leaves it",
        Lookup::Hex(|s, hex, _| Value::Bool(s.facts.scenario.map.has_road(hex))),
    ),
    of_own(
        "by_road",
        Bool,
        "for a step of a path or a target next to the attacker, it is entered along one",
        Lookup::Hex(|s, hex, from| Value::Bool(crossed(s, hex, from).any(Edge::is_road))),
    ),
    of_own(
        "crossed",
        Type::List(&Text(Edge::VARIANTS)),
        "likewise, what that hexside carries",
        Lookup::Hex(|s, hex, from| {
            Value::List(crossed(s, hex, from).map(|edge| Value::word(Some(edge))).collect())
        }),
    ),
    of_enemy(
        "in_enemy_zoc",
        Bool,
        "",
        Lookup::Hex(|s, hex, _| {
            Value::Bool(s.facts.enemy_within(hex, 1, |enemy| s.facts.terms.controls(enemy, hex)).is_some())
        }),
    ),
    of_own(
        "neighbours",
        HEXES,
        "",
        Lookup::Hex(|s, hex, _| {
            Value::List(
                hex.neighbours()
                    .into_iter()
                    .filter(|next| s.facts.scenario.map.contains(*next))
                    .map(|next| Value::Hex(next, Some(hex)))
                    .collect(),
            )
        }),
    ),
    of_own(
        "friends",
        UNITS,
        "this side's units in it",
        Lookup::Hex(|s, hex, _| Value::units(s.facts.stack(hex))),
    ),
    of_enemy("enemies", UNITS, "the known enemies in it", Lookup::Hex(|s, hex, _| enemies(s, hex, 0))),
    of_own(
        "objective",
        Number,
        "its victory points, or 0",
        Lookup::Hex(|s, hex, _| {
            Value::count(
                s.facts
                    .scenario
                    .objectives
                    .iter()
                    .find(|objective| objective.at == hex)
                    .map_or(0, |objective| objective.points),
            )
        }),
    ),
    of_own(
        "place",
        TEXT,
        "its name on the map, if it has one",
        Lookup::Hex(|s, hex, _| {
            Value::word(s.facts.scenario.places.iter().find(|place| place.at == hex).map(|place| &place.name))
        }),
    ),
];

fn crossed(scope: &Scope, hex: Hex, from: Option<Hex>) -> impl Iterator<Item = Edge> + use<> {
    from.and_then(|from| hex.side_towards(from))
        .map(|side| scope.facts.scenario.map.edges(hex, side))
        .unwrap_or_default()
        .iter()
}
