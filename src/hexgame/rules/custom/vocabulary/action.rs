//! The fields of `action`.

use super::*;
use crate::hexgame::rules::Assault;

pub const FIELDS: &[Name] = &[
    of_own("kind", Text(ACTIONS), "", Lookup::Action(|_, deed| Value::word(deed.kind()))),
    of_own(
        "is_attack",
        Bool,
        "fire, a charge or a melee",
        Lookup::Action(|_, deed| Value::Bool(deed.is_attack())),
    ),
    of_own(
        "from",
        Type::Hex,
        "where the unit began it",
        Lookup::Action(|scope, deed| {
            hexes(scope, deed).first().map_or(Value::Nothing, |hex| Value::Hex(*hex, None))
        }),
    ),
    of_own("path", HEXES, "the hexes entered", Lookup::Action(|scope, deed| steps(&hexes(scope, deed)))),
    of_own(
        "target",
        Type::Hex,
        "",
        Lookup::Action(|scope, deed| {
            deed.target().map_or(Value::Nothing, |hex| Value::Hex(hex, scope.judged().map(|unit| unit.at)))
        }),
    ),
    of_enemy(
        "targets",
        UNITS,
        "the known enemies in the target hex",
        Lookup::Action(|scope, deed| {
            deed.target().map_or(Value::List(Vec::new()), |hex| enemies(scope, hex, 0))
        }),
    ),
    of_own(
        "range",
        Number,
        "hexes to the target",
        Lookup::Action(|scope, deed| distance(scope.judged().map(|unit| unit.at), deed.target())),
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
        Lookup::Action(|scope, _| Value::count(scope.facts.done().count + 1)),
    ),
    of_own(
        "previous_unit",
        Type::Unit,
        "the one that made the action before it",
        Lookup::Action(|scope, _| scope.facts.done().last_unit.map_or(Value::Nothing, Value::Unit)),
    ),
];

/// Where the action began, and then the hexes entered. A save does not show where a move ended and a charge began,
/// so the whole way counts as the charge.
fn hexes(scope: &Scope, deed: &Deed) -> Vec<Hex> {
    let Some(unit) = scope.judged() else { return Vec::new() };
    match deed {
        Deed::Charge { .. } if scope.facts.is_save() => scope.facts.likeliest_journey(unit).hexes(),
        Deed::Move(march) | Deed::Charge { march, .. } => march.hexes().collect(),
        _ => vec![unit.at],
    }
}

/// The units that make the attack with the one being judged, itself included.
fn together(scope: &Scope, deed: &Deed) -> Value {
    let facts = scope.facts;
    let (Some(unit), Some(attack)) = (scope.judged(), deed.attack()) else {
        return Value::units(scope.judged());
    };
    if !facts.is_save() {
        let number = |unit| facts.fights(unit, attack).next_back().map(|fight| fight.number);
        return Value::units(facts.army().filter(|other| number(other) == number(unit)));
    }
    // Each regiment charges by itself, and a save shows fire only where there was one firer.
    let (Attack::Melee, Some(assault)) = (attack, assault(scope)) else { return Value::units([unit]) };
    let took_part = |friend: &&Counter| {
        if friend.key == unit.key || assault.winners.contains(&friend.key) {
            return true;
        }
        match scope.reading {
            Reading::FewestAttackers => false,
            Reading::MostAttackers => matches!(friend.arm, Arm::Infantry | Arm::Cavalry),
            _ => assault.supporters.contains(&friend.key),
        }
    };
    Value::units(facts.own_units_near(assault.target, 1).into_iter().filter(took_part))
}

/// The melee being judged, as a save shows it.
fn assault<'a>(scope: &Scope<'a>) -> Option<&'a Assault> {
    scope.facts.assault_on(scope.deed?.target()?)
}

/// Whether to take it that friends who moved came up only after the melee. A defender who got away suggests so.
pub(super) fn may_have_closed_in_later(scope: &Scope) -> bool {
    scope.reading == Reading::FewestAttackers
        && assault(scope).is_some_and(|assault| !assault.are_defenders_gone)
}

fn blockers(scope: &Scope, deed: &Deed) -> Value {
    let Some(target) = deed.target() else { return Value::List(Vec::new()) };
    let facts = scope.facts;
    let mut friends = facts.own_units_near(target, 2);
    friends.retain(|friend| facts.enemies_near(target, 0).any(|enemy| unit::blocks(scope, friend, enemy)));
    if may_have_closed_in_later(scope) {
        friends.retain(|friend| facts.journey(friend).path.is_empty());
    }
    Value::units(friends)
}
