//! The fields of a unit.

use super::*;

pub const FIELDS: &[Name] = &[
    name(
        "exists",
        Bool,
        "false for a unit that is not there, whose other fields are blank",
        Reader::Unit(|_, _| Value::Bool(true)),
    ),
    name(
        "id",
        TEXT,
        "",
        Reader::Unit(|s, u| Value::Text(if s.facts.is_nameless(u) { u.description() } else { &u.id }.into())),
    ),
    name(
        "name",
        TEXT,
        "its name, or its id if it has none",
        Reader::Unit(|s, u| Value::Text(s.facts.name(u).into())),
    ),
    name("arm", Text(Arm::VARIANTS), "", Reader::Unit(|_, u| Value::word(Some(u.arm)))),
    name("class", Text(Class::VARIANTS), "", Reader::Unit(|_, u| Value::word(u.class))),
    name("formation", Text(Formation::VARIANTS), "", Reader::Unit(|_, u| Value::word(u.formation))),
    name("state", Text(State::VARIANTS), "", Reader::Unit(|_, u| Value::word(Some(u.state)))),
    name("facing", Text(Facing::VARIANTS), "", Reader::Unit(|_, u| Value::word(Some(u.facing)))),
    name("weapon", Text(Weapon::VARIANTS), "", Reader::Unit(|_, u| Value::word(Some(u.weapon)))),
    name(
        "tags",
        Type::List(&TEXT),
        "the scenario's own words for it",
        Reader::Unit(|_, u| Value::List(u.tags.iter().cloned().map(Value::Text).collect())),
    ),
    name(
        "strength",
        Number,
        "men, guns or wagons",
        Reader::Unit(|s, u| {
            if u.side != s.facts.side {
                s.look_as_far_as(u32::MAX);
            }
            Value::count(s.facts.strength(u))
        }),
    ),
    name("range", Number, "the furthest that it fires", Reader::Unit(|s, u| Value::count(s.facts.range(u)))),
    name("hex", Type::Hex, "where it stands", Reader::Unit(|_, u| Value::Hex(u.at, None))),
    name(
        "front",
        HEXES,
        "its two front hexes",
        Reader::Unit(|_, u| Value::List(u.front_hexes().map(|hex| Value::Hex(hex, None)).into())),
    ),
    name(
        "formed",
        Bool,
        "a battalion, regiment or battery",
        Reader::Unit(|s, u| Value::Bool(s.facts.terms.is_formed(u))),
    ),
    name("fighting", Bool, "not a leader or a wagon", Reader::Unit(|_, u| Value::Bool(u.arm.fights()))),
    name(
        "in_cover",
        Bool,
        "infantry in the book's cover",
        Reader::Unit(|s, u| {
            Value::Bool(if u.side == s.facts.side {
                s.facts.in_cover(u, u.at)
            } else {
                u.arm == Arm::Infantry && s.facts.covered(u.at)
            })
        }),
    ),
    name(
        "distance",
        Number,
        "from the unit being judged; 999 if it is not there",
        Reader::Unit(|s, u| distance(s.judged().map(|judged| judged.at), Some(u.at))),
    ),
    name(
        "retreat_hexes",
        Number,
        "for an enemy, the hexes beside it that this side's units and zones leave open",
        Reader::Unit(retreat_hexes),
    ),
    name("fatigue", Number, "0 to 9", OwnUnit(|_, u| Value::count(u.fatigue))),
    name("ammo", Text(Ammo::VARIANTS), "", OwnUnit(|_, u| Value::word(Some(u.ammo)))),
    name("fixed", Bool, "", OwnUnit(|_, u| Value::Bool(u.fixed))),
    name("isolated", Bool, "", OwnUnit(|s, u| Value::Bool(s.facts.isolated(u)))),
    name("in_front_line", Bool, "", OwnUnit(|s, u| Value::Bool(s.facts.front_line(u, u.at).is_some()))),
    name(
        "closes_retreat",
        Bool,
        "it or its zone takes an enemy's last way out, or last way back",
        OwnUnit(closes_retreat),
    ),
    name(
        "whole_strength",
        Number,
        "with its detachments",
        OwnUnit(|s, u| Value::count(u.strength + strength(&s.facts.detachments_of(&u.id)))),
    ),
    name(
        "start_strength",
        Number,
        "its whole strength as the game began",
        OwnUnit(|s, u| {
            Value::count(s.facts.muster(|other| other.id == u.id || other.parent.as_ref() == Some(&u.id)).0)
        }),
    ),
    name("command", TEXT, "its command path", OwnUnit(|_, u| Value::word(u.command.as_ref()))),
    name(
        "same_brigade",
        Bool,
        "it has the same command path as the unit being judged",
        OwnUnit(|s, u| Value::Bool(s.judged().is_some_and(|judged| judged.command == u.command))),
    ),
    name(
        "brigade",
        UNITS,
        "the others with its command path, nearest first",
        OwnUnit(|s, u| related(s, u, |other| other.command == u.command)),
    ),
    name(
        "commanders",
        UNITS,
        "the leaders who command it, nearest first",
        OwnUnit(|s, u| related(s, u, |other| other.arm == Arm::Leader && other.commands(u))),
    ),
    name(
        "troops",
        UNITS,
        "for a leader, the fighting units that he commands, nearest first",
        OwnUnit(|s, u| related(s, u, |other| other.arm.fights() && u.commands(other))),
    ),
    name(
        "parent",
        Type::Unit,
        "",
        OwnUnit(|s, u| s.facts.parent(u).map_or(Value::Nothing, |parent| Value::Unit(parent.key))),
    ),
    name("detachments", UNITS, "", OwnUnit(|s, u| Value::units(s.facts.detachments_of(&u.id)))),
    name(
        "stack",
        UNITS,
        "its hex from the top down, itself included",
        OwnUnit(|s, u| Value::units(s.facts.stack(u.at))),
    ),
    name(
        "start",
        Type::Hex,
        "where it began the phase",
        OwnUnit(|s, u| s.seen_hex(s.facts.journey(u).start)),
    ),
    name(
        "path",
        HEXES,
        "the hexes that it has entered in this phase",
        OwnUnit(|s, u| steps(s, &s.facts.journey(u).hexes())),
    ),
    name(
        "spent",
        Number,
        "movement points in this phase",
        OwnUnit(|s, u| Value::count(s.facts.journey(u).spent)),
    ),
    name("allowance", Number, "", OwnUnit(|s, u| Value::count(s.facts.allowance(u)))),
    name(
        "moved",
        Bool,
        "in this turn",
        OwnUnit(|s, u| Value::Bool(u.memory.moved == Some(s.facts.half_turn()))),
    ),
    name(
        "shots",
        Number,
        "in this file, the one being judged included",
        OwnUnit(|s, u| Value::count(s.facts.fights(u, Attack::Fire).count())),
    ),
    name(
        "charges",
        Number,
        "likewise",
        OwnUnit(|s, u| Value::count(s.facts.fights(u, Attack::Charge).count())),
    ),
    name(
        "melees",
        Number,
        "likewise",
        OwnUnit(|s, u| Value::count(s.facts.fights(u, Attack::Melee).count())),
    ),
    name(
        "spent_this_turn",
        Number,
        "points in this turn's movement phase, for rules on attacks",
        OwnUnit(|s, u| {
            Value::count(if u.memory.moved == Some(s.facts.half_turn()) { u.memory.points_spent } else { 0 })
        }),
    ),
    name(
        "changed_formation",
        Bool,
        "in this turn",
        OwnUnit(|s, u| Value::Bool(u.memory.changed_formation == Some(s.facts.half_turn()))),
    ),
    name("start_formation", Text(Formation::VARIANTS), "as the phase began", OwnUnit(start_formation)),
    name(
        "turns_since_arrival",
        Number,
        "0 in the turn in which it came on; 999 if it began on the map",
        OwnUnit(|s, u| turns_since(s, u.memory.arrived)),
    ),
    name(
        "turns_since_charge",
        Number,
        "since its last charge of an earlier turn; 999 if there was none",
        OwnUnit(|s, u| turns_since(s, u.memory.charged)),
    ),
];

fn related(scope: &Scope, unit: &Counter, wanted: impl Fn(&Counter) -> bool) -> Value {
    scope.facts.doubt();
    let mut friends: Vec<_> =
        scope.facts.army().filter(|other| other.key != unit.key && wanted(other)).collect();
    friends.sort_by_key(|friend| friend.at.distance(unit.at));
    Value::units(friends)
}

fn retreat_hexes(scope: &Scope, unit: &Counter) -> Value {
    Value::count(if unit.side == scope.facts.side {
        0
    } else {
        scope.facts.ways_out(unit, &Hexside::ALL, None).len()
    })
}

fn closes_retreat(scope: &Scope, unit: &Counter) -> Value {
    let closes = |enemy: &Counter, sides: &[Hexside]| scope.facts.closes_last_way(unit, enemy, sides);
    let trapped = |enemy: &Counter| {
        enemy.arm.fights() && (closes(enemy, &Hexside::ALL) || closes(enemy, &enemy.facing.behind()))
    };
    Value::Bool(scope.facts.enemy_within(unit.at, 2, trapped).is_some())
}

fn start_formation(scope: &Scope, unit: &Counter) -> Value {
    Value::word(scope.facts.as_it_began(unit).map_or(unit.formation, |began| began.formation))
}

fn turns_since(scope: &Scope, half_turn: Option<u32>) -> Value {
    half_turn.map_or(Value::Int(FAR), |then| Value::count((scope.facts.half_turn() - then) / 2))
}
