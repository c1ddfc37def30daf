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
        Lookup::Hex(|scope, hex, _| Value::word(Some(scope.facts.terrain(hex)))),
    ),
    of_own(
        "elevation",
        Number,
        "metres",
        Lookup::Hex(|scope, hex, _| Value::count(scope.facts.scenario.map.elevation(hex))),
    ),
    of_own(
        "covered",
        Bool,
        "the book's covered terrain",
        Lookup::Hex(|scope, hex, _| Value::Bool(scope.facts.covered(hex))),
    ),
    of_own(
        "from_edge",
        Number,
        "hexes to the edge of the map",
        Lookup::Hex(|scope, hex, _| {
            let map = &scope.facts.scenario.map;
            Value::count(hex.x.min(hex.y).min(map.width() - 1 - hex.x).min(map.height() - 1 - hex.y))
        }),
    ),
    of_own(
        "has_road",
        Bool,
        "a path, road, pike or bridge leaves it",
        Lookup::Hex(|scope, hex, _| Value::Bool(scope.facts.scenario.map.has_road(hex))),
    ),
    of_own(
        "by_road",
        Bool,
        "for a step of a path or a target next to the attacker, it is entered along one",
        Lookup::Hex(|scope, hex, from| Value::Bool(crossed(scope, hex, from).any(Edge::is_road))),
    ),
    of_own(
        "crossed",
        Type::List(&Text(Edge::VARIANTS)),
        "likewise, what that hexside carries",
        Lookup::Hex(|scope, hex, from| words(crossed(scope, hex, from))),
    ),
    of_enemy(
        "in_enemy_zoc",
        Bool,
        "",
        Lookup::Hex(|scope, hex, _| {
            Value::Bool(
                scope.facts.enemy_within(hex, 1, |enemy| scope.facts.terms.controls(enemy, hex)).is_some(),
            )
        }),
    ),
    of_own(
        "neighbours",
        HEXES,
        "",
        Lookup::Hex(|scope, hex, _| {
            let on_map = hex.neighbours().into_iter().filter(|next| scope.facts.scenario.map.contains(*next));
            Value::List(on_map.map(|next| Value::Hex(next, Some(hex))).collect())
        }),
    ),
    of_own(
        "friends",
        UNITS,
        "this side's units in it",
        Lookup::Hex(|scope, hex, _| Value::units(scope.facts.stack(hex))),
    ),
    of_enemy(
        "enemies",
        UNITS,
        "the known enemies in it",
        Lookup::Hex(|scope, hex, _| enemies(scope, hex, 0)),
    ),
    of_own(
        "objective",
        Number,
        "its victory points, or 0",
        Lookup::Hex(|scope, hex, _| {
            let objective = scope.facts.scenario.objectives.iter().find(|objective| objective.at == hex);
            Value::count(objective.map_or(0, |objective| objective.points))
        }),
    ),
    of_own(
        "place",
        TEXT,
        "its name on the map, if it has one",
        Lookup::Hex(|scope, hex, _| {
            Value::word(
                scope.facts.scenario.places.iter().find(|place| place.at == hex).map(|place| &place.name),
            )
        }),
    ),
];

/// What lies on the hexside between `from` and `hex`. Nothing, unless they are neighbours.
fn crossed(scope: &Scope, hex: Hex, from: Option<Hex>) -> impl Iterator<Item = Edge> + use<> {
    from.and_then(|from| hex.side_towards(from))
        .map(|side| scope.facts.scenario.map.edges(hex, side))
        .unwrap_or_default()
        .iter()
}
