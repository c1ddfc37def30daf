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
    of_own("id", TEXT, "", Lookup::Unit(|s, u| as_known(s, u, &u.id))),
    of_own(
        "name",
        TEXT,
        "its name, or its id if it has none",
        Lookup::Unit(|s, u| as_known(s, u, u.label())),
    ),
    of_own("arm", Text(Arm::VARIANTS), "", Lookup::Unit(|_, u| Value::word(Some(u.arm)))),
    of_own("class", Text(Class::VARIANTS), "", Lookup::Unit(|_, u| Value::word(u.class))),
    of_own("formation", Text(Formation::VARIANTS), "", Lookup::Unit(|_, u| Value::word(u.formation))),
    of_own("state", Text(State::VARIANTS), "", Lookup::Unit(|_, u| Value::word(Some(u.state)))),
    of_own("facing", Text(Facing::VARIANTS), "", Lookup::Unit(|_, u| Value::word(Some(u.facing)))),
    of_own("weapon", Text(Weapon::VARIANTS), "", Lookup::Unit(|_, u| Value::word(Some(u.weapon)))),
    of_own(
        "tags",
        Type::List(&TEXT),
        "the scenario's own words for it",
        Lookup::Unit(|_, u| Value::List(u.tags.iter().cloned().map(Value::Text).collect())),
    ),
    of_own(
        "strength",
        Number,
        "men, guns or wagons",
        Lookup::Unit(|s, u| {
            if u.side != s.facts.side {
                s.look_as_far_as(u32::MAX);
            }
            if s.facts.is_stranger(u) && u.strength >= 10 {
                s.has_rough_figure.set(true);
            }
            Value::count(s.facts.strength(u))
        }),
    ),
    of_own(
        "range",
        Number,
        "the furthest that it fires",
        Lookup::Unit(|s, u| Value::count(s.facts.range(u))),
    ),
    of_own("hex", Type::Hex, "where it stands", Lookup::Unit(|_, u| Value::Hex(u.at, None))),
    of_own(
        "front",
        HEXES,
        "its two front hexes",
        Lookup::Unit(|_, u| Value::List(u.front_hexes().map(|hex| Value::Hex(hex, None)).into())),
    ),
    of_own(
        "formed",
        Bool,
        "a battalion, regiment or battery",
        Lookup::Unit(|s, u| Value::Bool(s.facts.terms.is_formed(u))),
    ),
    of_own("fighting", Bool, "not a leader or a wagon", Lookup::Unit(|_, u| Value::Bool(u.arm.fights()))),
    of_enemy(
        "in_cover",
        Bool,
        "infantry in the book's cover",
        Lookup::Unit(|s, u| {
            Value::Bool(if u.side == s.facts.side {
                s.facts.in_cover(u, u.at)
            } else {
                u.arm == Arm::Infantry && s.facts.covered(u.at)
            })
        }),
    ),
    of_own(
        "distance",
        Number,
        "from the unit being judged; 999 if it is not there",
        Lookup::Unit(|s, u| distance(s.judged().map(|judged| judged.at), Some(u.at))),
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
        Lookup::Unit(|s, u| {
            let last_move = last_move(s, u);
            let is_enemy = u.side != s.facts.side;
            Value::Bool(if is_enemy {
                has_just_moved(s, last_move)
            } else {
                last_move == Some(s.facts.half_turn())
            })
        }),
    ),
    of_own(
        "turns_since_move",
        Number,
        "0 if it moved in its side's latest turn; 999 if it has not moved, or for an enemy was never seen to",
        Lookup::Unit(|s, u| turns_since(s, last_move(s, u))),
    ),
    of_own(
        "on_the_march",
        Bool,
        "it moved in its side's latest turn, and stands on a road in column, mounted or limbered. A leader or a wagon needs no formation",
        Lookup::Unit(on_the_march),
    ),
    of_own("fatigue", Number, "0 to 9", OwnUnit(|_, u| Value::count(u.fatigue))),
    of_own("ammo", Text(Ammo::VARIANTS), "", OwnUnit(|_, u| Value::word(Some(u.ammo)))),
    of_own(
        "gun_weight",
        Text(&["heavy", "light"]),
        "for an imported foot battery, or one with the tag `heavy-guns` or `light-guns`",
        OwnUnit(|_, u| Value::word(u.tags.iter().find_map(|tag| tag.strip_suffix("-guns")))),
    ),
    of_own(
        "extended",
        Bool,
        "it is half of an extended line, or has the tag `extended-line`",
        OwnUnit(|_, u| Value::Bool(u.tags.iter().any(|tag| tag == EXTENDED_TAG))),
    ),
    of_enemy(
        "blocks",
        UNITS,
        "the enemies whose last way out, or last way back, it or its zone takes",
        OwnUnit(|s, u| Value::units(s.facts.enemies_near(u.at, 2).filter(|enemy| blocks(s, u, enemy)))),
    ),
    of_own("fixed", Bool, "", OwnUnit(|_, u| Value::Bool(u.fixed))),
    of_enemy("isolated", Bool, "", OwnUnit(|s, u| Value::Bool(s.facts.isolated(u)))),
    of_enemy("in_front_line", Bool, "", OwnUnit(|s, u| Value::Bool(s.facts.front_line(u, u.at).is_some()))),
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
        OwnUnit(|s, u| Value::count(u.strength + strength(&s.facts.detachments_of(&u.id)))),
    ),
    of_own(
        "start_strength",
        Number,
        "its whole strength as the game began",
        OwnUnit(|s, u| {
            Value::count(s.facts.muster(|other| other.id == u.id || other.parent.as_ref() == Some(&u.id)).0)
        }),
    ),
    of_own("command", TEXT, "its command path", OwnUnit(|_, u| Value::word(u.command.as_ref()))),
    of_own(
        "same_brigade",
        Bool,
        "it has the same command path as the unit being judged",
        OwnUnit(|s, u| Value::Bool(s.judged().is_some_and(|judged| judged.command == u.command))),
    ),
    of_own(
        "brigade",
        UNITS,
        "the others with its command path, nearest first",
        OwnUnit(|s, u| related(s, u, |other| other.command == u.command)),
    ),
    of_own(
        "commanders",
        UNITS,
        "the leaders who command it, nearest first",
        OwnUnit(|s, u| related(s, u, |other| other.arm == Arm::Leader && other.commands(u))),
    ),
    of_own(
        "troops",
        UNITS,
        "for a leader, the fighting units that he commands, nearest first",
        OwnUnit(|s, u| related(s, u, |other| other.arm.fights() && u.commands(other))),
    ),
    of_own(
        "parent",
        Type::Unit,
        "",
        OwnUnit(|s, u| s.facts.parent(u).map_or(Value::Nothing, |parent| Value::Unit(parent.key))),
    ),
    of_own("detachments", UNITS, "", OwnUnit(|s, u| Value::units(s.facts.detachments_of(&u.id)))),
    of_own(
        "stack",
        UNITS,
        "its hex from the top down, itself included",
        OwnUnit(|s, u| Value::units(s.facts.stack(u.at))),
    ),
    of_own(
        "start",
        Type::Hex,
        "where it began the phase",
        OwnUnit(|s, u| Value::Hex(s.facts.journey(u).start, None)),
    ),
    of_own(
        "path",
        HEXES,
        "the hexes that it has entered in this phase",
        OwnUnit(|s, u| steps(&s.facts.likeliest_journey(u).hexes())),
    ),
    of_own(
        "spent",
        Number,
        "movement points in this phase",
        OwnUnit(|s, u| Value::count(s.facts.likeliest_journey(u).spent)),
    ),
    of_own("allowance", Number, "", OwnUnit(|s, u| Value::count(s.facts.allowance(u)))),
    of_own(
        "shots",
        Number,
        "in this file, the one being judged included",
        OwnUnit(|s, u| attacks_made(s, u, Attack::Fire)),
    ),
    of_own("charges", Number, "likewise", OwnUnit(|s, u| attacks_made(s, u, Attack::Charge))),
    of_own("melees", Number, "likewise", OwnUnit(|s, u| attacks_made(s, u, Attack::Melee))),
    of_own(
        "spent_this_turn",
        Number,
        "points in this turn's movement phase, for rules on attacks",
        OwnUnit(|s, u| {
            Value::count(if u.memory.moved == Some(s.facts.half_turn()) { u.memory.points_spent } else { 0 })
        }),
    ),
    of_own(
        "changed_formation",
        Bool,
        "in this turn",
        OwnUnit(|s, u| Value::Bool(u.memory.changed_formation == Some(s.facts.half_turn()))),
    ),
    of_own("start_formation", Text(Formation::VARIANTS), "as the phase began", OwnUnit(start_formation)),
    of_own(
        "turns_since_arrival",
        Number,
        "0 in the turn in which it came on; 999 if it began on the map",
        OwnUnit(|s, u| turns_since(s, u.memory.arrived)),
    ),
    of_own(
        "turns_since_charge",
        Number,
        "since its last charge of an earlier turn; 999 if there was none",
        OwnUnit(|s, u| turns_since(s, u.memory.charged)),
    ),
];

/// A name or an id, unless the side knows the unit only by its kind.
fn as_known(scope: &Scope, unit: &Counter, name: &str) -> Value {
    Value::Text(if scope.facts.is_stranger(unit) { format!("an enemy {}", unit.kind()) } else { name.into() })
}

fn related(scope: &Scope, unit: &Counter, wanted: impl Fn(&Counter) -> bool) -> Value {
    let mut friends: Vec<_> =
        scope.facts.army().filter(|other| other.key != unit.key && wanted(other)).collect();
    friends.sort_by_key(|friend| friend.at.distance(unit.at));
    Value::units(friends)
}

/// The half-turn, as far as the side knows. Its game may have shown it a move beyond sure sight.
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
    let road_formations = &scenario.parameters.movement.road_formations;
    let is_in_marching_order = unit.formation.is_none_or(|formation| road_formations.contains(&formation));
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
        && facts.fights(unit, Attack::Melee).next().is_some();
    Value::count(facts.fights(unit, attack).count().max(usize::from(is_being_judged || is_likely_charge)))
}

fn retreat_hexes(scope: &Scope, unit: &Counter) -> Value {
    if unit.side == scope.facts.side {
        return Value::Int(0);
    }
    let open = scope.facts.ways_out(unit, &Hexside::ALL, None).len();
    Value::count(open.max(usize::from(action::may_have_closed_in_later(scope))))
}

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
