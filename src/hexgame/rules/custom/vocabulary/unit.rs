//! The fields of a unit.

use super::*;
use crate::hexgame::model::EXTENDED_TAG;

pub const FIELDS: &[Name] = &[
    of_own(
        "exists",
        Bool,
        "false for a unit that is not there, whose other fields are blank",
        Lookup::Unit(|_, _| Value::Bool(true)),
    ),
    of_own("id", TEXT, "", Lookup::Unit(|scope, unit| as_known(scope, unit, &unit.id))),
    of_own(
        "name",
        TEXT,
        "its name, or its id if it has none",
        Lookup::Unit(|scope, unit| as_known(scope, unit, unit.label())),
    ),
    of_own("arm", Text(Arm::VARIANTS), "", Lookup::Unit(|_, unit| Value::word(Some(unit.arm)))),
    of_own("class", Text(Class::VARIANTS), "", Lookup::Unit(|_, unit| Value::word(unit.class))),
    of_own("formation", Text(Formation::VARIANTS), "", Lookup::Unit(|_, unit| Value::word(unit.formation))),
    of_own("state", Text(State::VARIANTS), "", Lookup::Unit(|_, unit| Value::word(Some(unit.state)))),
    of_own("facing", Text(Facing::VARIANTS), "", Lookup::Unit(|_, unit| Value::word(Some(unit.facing)))),
    of_own("weapon", Text(Weapon::VARIANTS), "", Lookup::Unit(|_, unit| Value::word(Some(unit.weapon)))),
    of_own(
        "tags",
        Type::List(&TEXT),
        "the scenario's own words for it",
        Lookup::Unit(|_, unit| Value::List(unit.tags.iter().cloned().map(Value::Text).collect())),
    ),
    of_own(
        "strength",
        Number,
        "men, guns or wagons",
        Lookup::Unit(|scope, unit| {
            // Sure sight, however near, gives only the first digit of an enemy's strength.
            if unit.side != scope.facts.side {
                scope.look_as_far_as(u32::MAX);
            }
            if scope.facts.is_stranger(unit) && unit.strength >= 10 {
                scope.has_rough_figure.set(true);
            }
            Value::count(scope.facts.strength(unit))
        }),
    ),
    of_own(
        "range",
        Number,
        "the furthest that it fires",
        Lookup::Unit(|scope, unit| Value::count(scope.facts.range(unit))),
    ),
    of_own("hex", Type::Hex, "where it stands", Lookup::Unit(|_, unit| Value::Hex(unit.at, None))),
    of_own(
        "front",
        HEXES,
        "its two front hexes",
        Lookup::Unit(|_, unit| Value::List(unit.front_hexes().map(|hex| Value::Hex(hex, None)).into())),
    ),
    of_own(
        "formed",
        Bool,
        "a battalion, regiment or battery",
        Lookup::Unit(|scope, unit| Value::Bool(scope.facts.terms.is_formed(unit))),
    ),
    of_own(
        "fighting",
        Bool,
        "not a leader or a wagon",
        Lookup::Unit(|_, unit| Value::Bool(unit.arm.fights())),
    ),
    of_enemy(
        "in_cover",
        Bool,
        "infantry in the book's cover",
        Lookup::Unit(|scope, unit| {
            Value::Bool(if unit.side == scope.facts.side {
                scope.facts.in_cover(unit, unit.at)
            } else {
                unit.arm == Arm::Infantry && scope.facts.covered(unit.at)
            })
        }),
    ),
    of_own(
        "distance",
        Number,
        "from the unit being judged; 999 if it is not there",
        Lookup::Unit(|scope, unit| distance(scope.judged().map(|judged| judged.at), Some(unit.at))),
    ),
    of_own(
        "retreat_hexes",
        Number,
        "for an enemy, the hexes beside it that this side's units and zones leave open",
        Lookup::Unit(retreat_hexes),
    ),
    of_own(
        "moved",
        Bool,
        "in this turn. For an enemy, it was seen to move in its last turn",
        Lookup::Unit(|scope, unit| {
            let last_move = last_move(scope, unit);
            let is_enemy = unit.side != scope.facts.side;
            Value::Bool(if is_enemy {
                has_just_moved(scope, last_move)
            } else {
                last_move == Some(scope.facts.half_turn())
            })
        }),
    ),
    of_own(
        "turns_since_move",
        Number,
        "0 if it moved in its side's latest turn; 999 if it has not moved, or for an enemy was never seen to",
        Lookup::Unit(|scope, unit| turns_since(scope, last_move(scope, unit))),
    ),
    of_own(
        "on_the_march",
        Bool,
        "it moved in its side's latest turn, and stands on a road in column, mounted or limbered. A leader \
         or a wagon needs no formation",
        Lookup::Unit(on_the_march),
    ),
    of_own("fatigue", Number, "0 to 9", OwnUnit(|_, unit| Value::count(unit.fatigue))),
    of_own("ammo", Text(Ammo::VARIANTS), "", OwnUnit(|_, unit| Value::word(Some(unit.ammo)))),
    of_own(
        "gun_weight",
        Text(&["heavy", "light"]),
        "for an imported foot battery, or one with the tag `heavy-guns` or `light-guns`",
        OwnUnit(|_, unit| Value::word(unit.tags.iter().find_map(|tag| tag.strip_suffix("-guns")))),
    ),
    of_own(
        "extended",
        Bool,
        "it is half of an extended line, or has the tag `extended-line`",
        OwnUnit(|_, unit| Value::Bool(unit.tags.iter().any(|tag| tag == EXTENDED_TAG))),
    ),
    of_enemy(
        "blocks",
        UNITS,
        "the enemies whose last way out, or last way back, it or its zone takes",
        OwnUnit(|scope, unit| {
            Value::units(scope.facts.enemies_near(unit.at, 2).filter(|enemy| blocks(scope, unit, enemy)))
        }),
    ),
    of_own("fixed", Bool, "", OwnUnit(|_, unit| Value::Bool(unit.fixed))),
    of_enemy("isolated", Bool, "", OwnUnit(|scope, unit| Value::Bool(scope.facts.isolated(unit)))),
    of_enemy(
        "in_front_line",
        Bool,
        "",
        OwnUnit(|scope, unit| Value::Bool(scope.facts.front_line(unit, unit.at).is_some())),
    ),
    of_enemy(
        "closes_retreat",
        Bool,
        "it or its zone takes an enemy's last way out, or last way back",
        OwnUnit(closes_retreat),
    ),
    of_own(
        "whole_strength",
        Number,
        "with its detachments",
        OwnUnit(|scope, unit| Value::count(unit.strength + strength(&scope.facts.detachments_of(&unit.id)))),
    ),
    of_own(
        "start_strength",
        Number,
        "its whole strength as the game began",
        OwnUnit(|scope, unit| {
            Value::count(
                scope.facts.muster(|other| other.id == unit.id || other.parent.as_ref() == Some(&unit.id)).0,
            )
        }),
    ),
    of_own("command", TEXT, "its command path", OwnUnit(|_, unit| Value::word(unit.command.as_ref()))),
    of_own(
        "same_brigade",
        Bool,
        "it has the same command path as the unit being judged",
        OwnUnit(|scope, unit| {
            Value::Bool(scope.judged().is_some_and(|judged| judged.command == unit.command))
        }),
    ),
    of_own(
        "brigade",
        UNITS,
        "the others with its command path, nearest first",
        OwnUnit(|scope, unit| related(scope, unit, |other| other.command == unit.command)),
    ),
    of_own(
        "commanders",
        UNITS,
        "the leaders who command it, nearest first",
        OwnUnit(|scope, unit| related(scope, unit, |other| other.arm == Arm::Leader && other.commands(unit))),
    ),
    of_own(
        "troops",
        UNITS,
        "for a leader, the fighting units that he commands, nearest first",
        OwnUnit(|scope, unit| related(scope, unit, |other| other.arm.fights() && unit.commands(other))),
    ),
    of_own(
        "parent",
        Type::Unit,
        "",
        OwnUnit(|scope, unit| {
            scope.facts.parent(unit).map_or(Value::Nothing, |parent| Value::Unit(parent.key))
        }),
    ),
    of_own(
        "detachments",
        UNITS,
        "",
        OwnUnit(|scope, unit| Value::units(scope.facts.detachments_of(&unit.id))),
    ),
    of_own(
        "stack",
        UNITS,
        "its hex from the top down, itself included",
        OwnUnit(|scope, unit| Value::units(scope.facts.stack(unit.at))),
    ),
    of_own(
        "start",
        Type::Hex,
        "where it began the phase",
        OwnUnit(|scope, unit| Value::Hex(scope.facts.journey(unit).start, None)),
    ),
    of_own(
        "path",
        HEXES,
        "the hexes that it has entered in this phase",
        OwnUnit(|scope, unit| steps(&scope.facts.likeliest_journey(unit).hexes())),
    ),
    of_own(
        "spent",
        Number,
        "movement points in this phase",
        OwnUnit(|scope, unit| Value::count(scope.facts.likeliest_journey(unit).spent)),
    ),
    of_own("allowance", Number, "", OwnUnit(|scope, unit| Value::count(scope.facts.allowance(unit)))),
    of_own(
        "shots",
        Number,
        "in this file, the one being judged included",
        OwnUnit(|scope, unit| attacks_made(scope, unit, Attack::Fire)),
    ),
    of_own("charges", Number, "likewise", OwnUnit(|scope, unit| attacks_made(scope, unit, Attack::Charge))),
    of_own("melees", Number, "likewise", OwnUnit(|scope, unit| attacks_made(scope, unit, Attack::Melee))),
    of_own(
        "spent_this_turn",
        Number,
        "points in this turn's movement phase, for rules on attacks",
        OwnUnit(|scope, unit| {
            Value::count(if unit.memory.moved == Some(scope.facts.half_turn()) {
                unit.memory.points_spent
            } else {
                0
            })
        }),
    ),
    of_own(
        "changed_formation",
        Bool,
        "in this turn",
        OwnUnit(|scope, unit| Value::Bool(unit.memory.changed_formation == Some(scope.facts.half_turn()))),
    ),
    of_own("start_formation", Text(Formation::VARIANTS), "as the phase began", OwnUnit(start_formation)),
    of_own(
        "turns_since_arrival",
        Number,
        "0 in the turn in which it came on; 999 if it began on the map",
        OwnUnit(|scope, unit| turns_since(scope, unit.memory.arrived)),
    ),
    of_own(
        "turns_since_charge",
        Number,
        "since its last charge of an earlier turn; 999 if there was none",
        OwnUnit(|scope, unit| turns_since(scope, unit.memory.charged)),
    ),
];

/// A name or an id, unless the side knows the unit only by its kind.
fn as_known(scope: &Scope, unit: &Counter, name: &str) -> Value {
    Value::Text(if scope.facts.is_stranger(unit) { format!("an enemy {}", unit.kind()) } else { name.into() })
}

/// The unit's friends that are `wanted`, nearest first.
fn related(scope: &Scope, unit: &Counter, wanted: impl Fn(&Counter) -> bool) -> Value {
    let mut friends: Vec<_> =
        scope.facts.army().filter(|other| other.key != unit.key && wanted(other)).collect();
    friends.sort_by_key(|friend| friend.at.distance(unit.at));
    Value::units(friends)
}

/// The half-turn in which a unit last moved, as far as the side knows. The side's own game may have shown it a later
/// move, beyond sure sight.
fn last_move(scope: &Scope, unit: &Counter) -> Option<u32> {
    let last_move = scope.facts.last_move(unit);
    if unit.side != scope.facts.side && !has_just_moved(scope, last_move) {
        scope.look_as_far_as(u32::MAX);
    }
    last_move
}

fn has_just_moved(scope: &Scope, last_move: Option<u32>) -> bool {
    last_move.is_some_and(|half_turn| half_turn + 1 >= scope.facts.half_turn())
}

fn on_the_march(scope: &Scope, unit: &Counter) -> Value {
    let scenario = scope.facts.scenario;
    let is_in_marching_order = scenario.parameters.movement.is_road_formation(unit.formation);
    Value::Bool(
        is_in_marching_order
            && scenario.map.has_road(unit.at)
            && has_just_moved(scope, last_move(scope, unit)),
    )
}

fn attacks_made(scope: &Scope, unit: &Counter, attack: Attack) -> Value {
    let facts = scope.facts;
    let is_being_judged = scope.judged().is_some_and(|judged| judged.key == unit.key)
        && scope.deed.and_then(Deed::attack) == Some(attack);
    // Cavalry that a save shows to have won a melee is likely to have charged first.
    let is_likely_charge = facts.is_save()
        && (attack, unit.arm) == (Attack::Charge, Arm::Cavalry)
        && facts.has_made(unit, Attack::Melee);
    let least = if is_being_judged || is_likely_charge { 1 } else { 0 };
    Value::count(facts.fights(unit, attack).count().max(least))
}

fn retreat_hexes(scope: &Scope, unit: &Counter) -> Value {
    if unit.side == scope.facts.side {
        return Value::Int(0);
    }
    let open = scope.facts.ways_out(unit, &Hexside::ALL, None).len();
    let least = if action::may_have_closed_in_later(scope) { 1 } else { 0 };
    Value::count(open.max(least))
}

/// Whether the unit takes an enemy's last way out, or its last way back.
pub(super) fn blocks(scope: &Scope, unit: &Counter, enemy: &Counter) -> bool {
    let closes = |sides: &[Hexside]| scope.facts.closes_last_way(unit, enemy, sides);
    enemy.arm.fights() && (closes(&Hexside::ALL) || closes(&enemy.facing.behind()))
}

fn closes_retreat(scope: &Scope, unit: &Counter) -> Value {
    Value::Bool(scope.facts.enemy_within(unit.at, 2, |enemy| blocks(scope, unit, enemy)).is_some())
}

fn start_formation(scope: &Scope, unit: &Counter) -> Value {
    Value::word(scope.facts.as_it_began(unit).map_or(unit.formation, |began| began.formation))
}
