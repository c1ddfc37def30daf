//! The fields of `action`.

use super::*;

const ACTIONS: [&str; 8] = ["move", "charge", "fire", "melee", "detach", "rejoin", "face", "form"];

pub const FIELDS: &[Name] = &[
    of_own("kind", Text(&ACTIONS), "", Reader::Action(|_, deed| Value::Text(kind(deed).into()))),
    of_own(
        "is_attack",
        Bool,
        "fire, a charge or a melee",
        Reader::Action(|_, deed| Value::Bool(deed.attack().is_some())),
    ),
    of_own(
        "from",
        Type::Hex,
        "where the unit began it",
        Reader::Action(|s, deed| {
            deed.march()
                .map(|march| march.from)
                .or(s.judged().map(|unit| unit.at))
                .map_or(Value::Nothing, |hex| s.seen_hex(hex))
        }),
    ),
    of_own(
        "path",
        HEXES,
        "the hexes entered",
        Reader::Action(|s, deed| {
            steps(s, &deed.march().map(|march| march.hexes().collect::<Vec<_>>()).unwrap_or_default())
        }),
    ),
    of_own(
        "target",
        Type::Hex,
        "",
        Reader::Action(|s, deed| {
            deed.target().map_or(Value::Nothing, |hex| Value::Hex(hex, s.judged().map(|unit| unit.at)))
        }),
    ),
    of_enemy(
        "targets",
        UNITS,
        "the known enemies in the target hex",
        Reader::Action(|s, deed| deed.target().map_or(Value::List(Vec::new()), |hex| enemies(s, hex, 0))),
    ),
    of_own(
        "range",
        Number,
        "hexes to the target",
        Reader::Action(|s, deed| distance(s.judged().map(|unit| unit.at), deed.target())),
    ),
    of_own("units", UNITS, "all that attack together", Reader::Action(together)),
    of_own(
        "strength",
        Number,
        "the men that a `detach` sent out",
        Reader::Action(|_, deed| {
            Value::count(if let Deed::Detach { strength, .. } = deed { *strength } else { 0 })
        }),
    ),
];

fn together(scope: &Scope, deed: &Deed) -> Value {
    let Some((unit, attack)) = scope.judged().zip(deed.attack()) else { return Value::units(scope.judged()) };
    scope.facts.doubt();
    let number = |unit| scope.facts.fights(unit, attack).next_back().map(|fight| fight.number);
    Value::units(scope.facts.army().filter(|other| number(other) == number(unit)))
}

fn kind(deed: &Deed) -> &'static str {
    match deed {
        Deed::Move(_) => "move",
        Deed::Charge { .. } => "charge",
        Deed::Fire { .. } => "fire",
        Deed::Melee { .. } => "melee",
        Deed::Detach { .. } => "detach",
        Deed::Rejoin => "rejoin",
        Deed::Face => "face",
        Deed::Form { .. } => "form",
        Deed::Result(_) | Deed::Shift(_) => "result",
    }
}
