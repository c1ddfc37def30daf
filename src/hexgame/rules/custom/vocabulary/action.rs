//! The fields of `action`.

use super::*;

pub const FIELDS: &[Name] = &[
    of_own("kind", Text(&ACTIONS), "", Lookup::Action(|_, deed| Value::Text(deed.kind().into()))),
    of_own(
        "is_attack",
        Bool,
        "fire, a charge or a melee",
        Lookup::Action(|_, deed| Value::Bool(deed.attack().is_some())),
    ),
    of_own(
        "from",
        Type::Hex,
        "where the unit began it",
        Lookup::Action(|s, deed| {
            deed.march()
                .map(|march| march.from)
                .or(s.judged().map(|unit| unit.at))
                .map_or(Value::Nothing, |hex| Value::Hex(hex, None))
        }),
    ),
    of_own(
        "path",
        HEXES,
        "the hexes entered",
        Lookup::Action(|_, deed| {
            steps(&deed.march().map(|march| march.hexes().collect::<Vec<_>>()).unwrap_or_default())
        }),
    ),
    of_own(
        "target",
        Type::Hex,
        "",
        Lookup::Action(|s, deed| {
            deed.target().map_or(Value::Nothing, |hex| Value::Hex(hex, s.judged().map(|unit| unit.at)))
        }),
    ),
    of_enemy(
        "targets",
        UNITS,
        "the known enemies in the target hex",
        Lookup::Action(|s, deed| deed.target().map_or(Value::List(Vec::new()), |hex| enemies(s, hex, 0))),
    ),
    of_own(
        "range",
        Number,
        "hexes to the target",
        Lookup::Action(|s, deed| distance(s.judged().map(|unit| unit.at), deed.target())),
    ),
    of_own("units", UNITS, "all that attack together", Lookup::Action(together)),
    of_own(
        "strength",
        Number,
        "the men that a `detach` sent out",
        Lookup::Action(|_, deed| {
            Value::count(if let Deed::Detach { strength, .. } = deed { *strength } else { 0 })
        }),
    ),
    of_enemy(
        "blockers",
        UNITS,
        "the friends, attackers or not, that take the target's last way out or last way back",
        Lookup::Action(blockers),
    ),
    of_own(
        "number",
        Number,
        "its place among this file's actions, from 1",
        Lookup::Action(|s, _| Value::count(s.facts.done().count + 1)),
    ),
    of_own(
        "previous_unit",
        Type::Unit,
        "the one that made the action before it",
        Lookup::Action(|s, _| s.facts.done().last_unit.map_or(Value::Nothing, Value::Unit)),
    ),
];

fn together(scope: &Scope, deed: &Deed) -> Value {
    let Some((unit, attack)) = scope.judged().zip(deed.attack()) else { return Value::units(scope.judged()) };
    let number = |unit| scope.facts.fights(unit, attack).next_back().map(|fight| fight.number);
    Value::units(scope.facts.army().filter(|other| number(other) == number(unit)))
}

fn blockers(scope: &Scope, deed: &Deed) -> Value {
    let Some(target) = deed.target() else { return Value::List(Vec::new()) };
    let blocks = |friend: &&Counter| {
        scope.facts.enemies_near(target, 0).any(|enemy| unit::blocks(scope, friend, enemy))
    };
    Value::units(scope.facts.own_units_near(target, 2).into_iter().filter(blocks))
}
