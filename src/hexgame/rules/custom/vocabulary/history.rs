//! The names for what has already happened: in this file, in earlier turns, and to units that are off the map.

use super::*;
use crate::hexgame::model::{Encounter, Presence};

const STATUSES: [&str; 6] = ["on_map", "due", "lost", "prisoner", "exited", "none"];
const ATTACKS: [&str; 4] = ["fire", "charge", "melee", "any"];

pub const UNIT_FIELDS: &[Name] = &[
    of_own(
        "status",
        Text(&STATUSES),
        "in a save, one that is gone has exited if it could reach the edge and is unlikely to have been destroyed",
        OwnUnit(|_, unit| Value::Text(status(unit).into())),
    ),
    of_own(
        "commander_status",
        Text(&STATUSES),
        "that of the leader next above it in the chain of command",
        OwnUnit(|scope, unit| {
            let leaders = scope
                .facts
                .all_own_units()
                .filter(|other| other.key != unit.key && other.arm == Arm::Leader && other.commands(unit));
            // Of two with one command, a successor who is on the map counts.
            let own =
                leaders.max_by_key(|leader| (leader.command.as_ref().map(String::len), leader.on_map()));
            Value::Text(own.map_or("none", status).into())
        }),
    ),
    of_own(
        "done",
        Type::List(&Text(ACTIONS)),
        "its earlier actions in this file, in order",
        OwnUnit(|scope, unit| words(scope.facts.actions_of(unit).iter().map(|action| action.kind))),
    ),
    of_own(
        "first_action",
        Number,
        "the `number` of the first of them, or 0",
        OwnUnit(|scope, unit| {
            Value::count(scope.facts.actions_of(unit).first().map_or(0, |action| action.number))
        }),
    ),
    of_own(
        "attacked",
        HEXES,
        "those that it has fired on, charged or meleed in this file, the one being judged included",
        OwnUnit(|scope, unit| {
            let fights = [Attack::Fire, Attack::Charge, Attack::Melee]
                .into_iter()
                .flat_map(|attack| scope.facts.fights(unit, attack));
            Value::List(fights.filter_map(|fight| Some(Value::Hex(fight.target?, None))).collect())
        }),
    ),
    of_own(
        "turns_since_fire",
        Number,
        "since it last fired on a known enemy in an earlier turn; 999 if it has not",
        OwnUnit(|scope, unit| {
            since_last(scope, earlier(scope, unit).filter(|encounter| encounter.attack == Attack::Fire))
        }),
    ),
    of_own(
        "turns_since_melee",
        Number,
        "likewise since it made a melee",
        OwnUnit(|scope, unit| {
            since_last(scope, earlier(scope, unit).filter(|encounter| encounter.attack == Attack::Melee))
        }),
    ),
    of_own(
        "turns_since_lost_melee",
        Number,
        "likewise since it lost one, attacking or attacked",
        OwnUnit(|scope, unit| turns_since(scope, unit.memory.lost_melee.max(unit.memory.driven_back))),
    ),
];

pub const ARMY: &[Name] = &[
    of_own(
        "due",
        UNITS,
        "those still to come on",
        Army(|scope| Value::units(scope.facts.all_own_units().filter(|unit| status(unit) == "due"))),
    ),
    of_own(
        "gone",
        UNITS,
        "those that are lost, prisoners or have left the map, each at its last hex. Detachments are left out",
        Army(|scope| {
            Value::units(
                scope
                    .facts
                    .all_own_units()
                    .filter(|unit| unit.parent.is_none() && !["due", "on_map"].contains(&status(unit))),
            )
        }),
    ),
    of_own(
        "done",
        Type::List(&Text(ACTIONS)),
        "the kinds of action made earlier in this file, each once",
        Army(done_by_army),
    ),
];

pub const FUNCTIONS: &[Name] = &[
    of_enemy(
        "turns_since",
        Number,
        "since the first unit last made that attack (`fire`, `charge`, `melee` or `any`) on the second, \
         before this side's turn; 999 if it has not. An enemy's counts only if it was seen",
        Function(&[Type::Unit, Text(&ATTACKS), Type::Unit], |scope, args| {
            since_last(scope, attacks_between(scope, args).into_iter())
        }),
    ),
    of_enemy(
        "times",
        Number,
        "how often it has, of its last 40 attacks",
        Function(&[Type::Unit, Text(&ATTACKS), Type::Unit], |scope, args| {
            Value::count(attacks_between(scope, args).len())
        }),
    ),
    of_enemy(
        "moved_since",
        Bool,
        "the enemy has moved or retreated since the second unit last attacked it, before this side's turn; \
         false if it never did",
        Function(&[Type::Unit, Type::Unit], moved_since),
    ),
];

fn moved_since(scope: &Scope, args: &[Value]) -> Value {
    let (Some(enemy), Some(attacker)) = (scope.unit(&args[0]), scope.unit(&args[1])) else {
        return Value::Bool(false);
    };
    let last_attack = earlier(scope, attacker).filter(|encounter| encounter.enemy == enemy.key).last();
    Value::Bool(last_attack.is_some_and(|encounter| {
        encounter.at.is_some_and(|at| at != enemy.at)
            || scope.facts.last_move(enemy) > Some(encounter.half_turn)
    }))
}

fn done_by_army(scope: &Scope) -> Value {
    let mut kinds = scope.facts.done().kinds.clone();
    if scope.reading == Reading::FewestActions {
        // A save puts a melee before another action only where it must have come first.
        let own = scope.judged().map_or(&[][..], |unit| scope.facts.actions_of(unit));
        kinds.retain(|kind| *kind == ActionKind::Melee || own.iter().any(|action| action.kind == *kind));
    }
    words(kinds)
}

fn status(unit: &Counter) -> &'static str {
    match unit.presence() {
        Presence::OnMap => "on_map",
        Presence::Expected => "due",
        Presence::Prisoner => "prisoner",
        Presence::Gone if unit.memory.has_exited => "exited",
        Presence::Gone => "lost",
    }
}

/// The unit's attacks before this half of the turn, as far as the side knows of them.
fn earlier<'a: 'u, 'u>(
    scope: &Scope<'a>,
    unit: &'u Counter,
) -> impl Iterator<Item = &'u Encounter> + use<'a, 'u> {
    let facts = scope.facts;
    let is_own = unit.side == facts.side;
    if !is_own {
        scope.look_as_far_as(u32::MAX);
    }
    // A side that knows only what is in sure sight knows nothing of what its enemy did.
    let is_known =
        move |encounter: &Encounter| is_own || (encounter.was_seen && facts.sure_range().is_none());
    unit.memory
        .encounters
        .iter()
        .filter(move |encounter| encounter.half_turn < facts.half_turn() && is_known(encounter))
}

/// For `(attacker, kind, target)`: the earlier attacks of that kind.
fn attacks_between<'a>(scope: &Scope<'a>, args: &[Value]) -> Vec<&'a Encounter> {
    let (Some(attacker), Value::Text(kind), Some(target)) =
        (scope.unit(&args[0]), &args[1], scope.unit(&args[2]))
    else {
        return Vec::new();
    };
    let is_of_kind = |encounter: &Encounter| kind == "any" || kind.parse() == Ok(encounter.attack);
    earlier(scope, attacker)
        .filter(|encounter| encounter.enemy == target.key && is_of_kind(encounter))
        .collect()
}

fn since_last<'a>(scope: &Scope, attacks: impl Iterator<Item = &'a Encounter>) -> Value {
    turns_since(scope, attacks.map(|encounter| encounter.half_turn).max())
}
