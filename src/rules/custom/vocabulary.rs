//! Every name that a club's rule may use. The manual's tables are generated from these.

use strum::VariantNames;

use super::evaluate::Scope;
use super::value::{TEXT, Type, Value};
use crate::game::{Edge, Weapon};
use crate::geometry::{Facing, Hexside};
use crate::rules::prelude::*;

/// What `distance` gives when there is nothing to measure to.
pub const FAR: i64 = 999;
/// The widest that `friends` and `enemies` look.
const WIDEST: i64 = 30;

const UNITS: Type = Type::List(&Type::Unit);
const HEXES: Type = Type::List(&Type::Hex);
const KINDS: [&str; 13] = [
    "any",
    "fighting",
    "formed",
    "battalion",
    "regiment",
    "battery",
    "skirmishers",
    "squadron",
    "infantry",
    "cavalry",
    "artillery",
    "leader",
    "wagon",
];
const ACTIONS: [&str; 7] = ["move", "charge", "fire", "melee", "detach", "face", "form"];

pub struct Name {
    pub name: &'static str,
    pub of: Type,
    pub meaning: &'static str,
    pub read: Reader,
}

#[derive(Clone, Copy)]
pub enum Reader {
    Global(fn(&Scope) -> Value),
    Unit(fn(&Scope, &Counter) -> Value),
    /// Blank for an enemy, of whom the side does not know it.
    OwnUnit(fn(&Scope, &Counter) -> Value),
    Hex(fn(&Scope, Hex, Option<Hex>) -> Value),
    Action(fn(&Scope, &Deed) -> Value),
    Army(fn(&Scope) -> Value),
    Function(&'static [Type], fn(&Scope, &[Value]) -> Value),
}

const fn name(name: &'static str, of: Type, meaning: &'static str, read: Reader) -> Name {
    Name { name, of, meaning, read }
}

use Reader::{Army, Function, Global, OwnUnit};
use Type::{Bool, Number, Text};

#[rustfmt::skip]
pub const NAMES: &[Name] = &[
    name("unit", Type::Unit, "the unit being judged", Global(|s| s.subject.map_or(Value::Nothing, Value::Unit))),
    name("action", Type::Action, "in a rule on actions, the one being judged", Global(|_| Value::Nothing)),
    name("army", Type::Army, "the unit's army", Global(|_| Value::Nothing)),
    name("side", TEXT, "the side's name", Global(|s| Value::Text(s.facts.scenario.sides[s.facts.side].clone()))),
    name("turn", Number, "the turn's number", Global(|s| Value::count(s.facts.turn()))),
    name("time", TEXT, "when the turn starts, as `'04:30'`", Global(|s| Value::Text(s.facts.hour().to_string()))),
    name("light", Text(Light::VARIANTS), "", Global(|s| Value::word(Some(s.facts.light)))),
    name("phase", Text(Phase::VARIANTS), "", Global(|s| Value::word(Some(s.facts.phase)))),

    name("exists", Bool, "false for a unit that is not there, whose other fields are blank", Reader::Unit(|_, _| Value::Bool(true))),
    name("id", TEXT, "", Reader::Unit(|_, u| Value::Text(u.id.clone()))),
    name("name", TEXT, "its name, or its id if it has none", Reader::Unit(|_, u| Value::Text(u.label().into()))),
    name("arm", Text(Arm::VARIANTS), "", Reader::Unit(|_, u| Value::word(Some(u.arm)))),
    name("class", Text(Class::VARIANTS), "", Reader::Unit(|_, u| Value::word(u.class))),
    name("formation", Text(Formation::VARIANTS), "", Reader::Unit(|_, u| Value::word(u.formation))),
    name("state", Text(State::VARIANTS), "", Reader::Unit(|_, u| Value::word(Some(u.state)))),
    name("facing", Text(Facing::VARIANTS), "", Reader::Unit(|_, u| Value::word(Some(u.facing)))),
    name("weapon", Text(Weapon::VARIANTS), "", Reader::Unit(|_, u| Value::word(Some(u.weapon)))),
    name("strength", Number, "men, guns or wagons", Reader::Unit(|_, u| Value::count(u.strength))),
    name("range", Number, "the furthest that it fires", Reader::Unit(|s, u| Value::count(s.facts.range(u)))),
    name("hex", Type::Hex, "where it stands", Reader::Unit(|_, u| Value::Hex(u.at, None))),
    name("front", HEXES, "its two front hexes", Reader::Unit(|_, u| Value::List(u.front_hexes().map(|hex| Value::Hex(hex, None)).into()))),
    name("formed", Bool, "a battalion, regiment or battery", Reader::Unit(|s, u| Value::Bool(s.facts.terms.is_formed(u)))),
    name("fighting", Bool, "not a leader or a wagon", Reader::Unit(|_, u| Value::Bool(u.arm.fights()))),
    name("in_cover", Bool, "infantry in the book's cover", Reader::Unit(|s, u| Value::Bool(if u.side == s.facts.side { s.facts.in_cover(u, u.at) } else { u.arm == Arm::Infantry && s.facts.covered(u.at) }))),
    name("distance", Number, "from the unit being judged; 999 if it is not there", Reader::Unit(|s, u| distance(s.judged().map(|judged| judged.at), Some(u.at)))),
    name("retreat_hexes", Number, "for an enemy, the hexes beside it that this side's units and zones leave open", Reader::Unit(retreat_hexes)),
    name("fatigue", Number, "0 to 9", OwnUnit(|_, u| Value::count(u.fatigue))),
    name("ammo", Text(Ammo::VARIANTS), "", OwnUnit(|_, u| Value::word(Some(u.ammo)))),
    name("fixed", Bool, "", OwnUnit(|_, u| Value::Bool(u.fixed))),
    name("isolated", Bool, "", OwnUnit(|s, u| Value::Bool(s.facts.isolated(u)))),
    name("in_front_line", Bool, "", OwnUnit(|s, u| Value::Bool(s.facts.front_line(u, u.at).is_some()))),
    name("closes_retreat", Bool, "it or its zone takes an enemy's last way out, or last way back", OwnUnit(closes_retreat)),
    name("whole_strength", Number, "with its detachments", OwnUnit(|s, u| Value::count(u.strength + strength(&s.facts.detachments_of(&u.id))))),
    name("start_strength", Number, "its whole strength as the game began", OwnUnit(|s, u| Value::count(s.facts.muster(|other| other.id == u.id || other.parent.as_ref() == Some(&u.id)).0))),
    name("command", TEXT, "its command path", OwnUnit(|_, u| Value::word(u.command.as_ref()))),
    name("same_brigade", Bool, "it has the same command path as the unit being judged", OwnUnit(|s, u| Value::Bool(s.judged().is_some_and(|judged| judged.command == u.command)))),
    name("brigade", UNITS, "the others with its command path, nearest first", OwnUnit(|s, u| related(s, u, |other| other.command == u.command))),
    name("commanders", UNITS, "the leaders who command it, nearest first", OwnUnit(|s, u| related(s, u, |other| other.arm == Arm::Leader && other.commands(u)))),
    name("troops", UNITS, "for a leader, the fighting units that he commands, nearest first", OwnUnit(|s, u| related(s, u, |other| other.arm.fights() && u.commands(other)))),
    name("parent", Type::Unit, "", OwnUnit(|s, u| s.facts.parent(u).map_or(Value::Nothing, |parent| Value::Unit(parent.key)))),
    name("detachments", UNITS, "", OwnUnit(|s, u| Value::units(s.facts.detachments_of(&u.id)))),
    name("stack", UNITS, "its hex from the top down, itself included", OwnUnit(|s, u| Value::units(s.facts.stack(u.at)))),
    name("start", Type::Hex, "where it began the phase", OwnUnit(|s, u| s.seen_hex(s.facts.journey(u).start))),
    name("path", HEXES, "the hexes that it has entered in this phase", OwnUnit(|s, u| steps(s, &s.facts.journey(u).hexes()))),
    name("spent", Number, "movement points in this phase", OwnUnit(|s, u| Value::count(s.facts.journey(u).spent))),
    name("allowance", Number, "", OwnUnit(|s, u| Value::count(s.facts.allowance(u)))),
    name("moved", Bool, "in this turn", OwnUnit(|s, u| Value::Bool(u.memory.moved == Some(s.facts.half_turn())))),
    name("shots", Number, "in this file, the one being judged included", OwnUnit(|s, u| Value::count(s.facts.fights(u, Attack::Fire).count()))),
    name("charges", Number, "likewise", OwnUnit(|s, u| Value::count(s.facts.fights(u, Attack::Charge).count()))),
    name("melees", Number, "likewise", OwnUnit(|s, u| Value::count(s.facts.fights(u, Attack::Melee).count()))),

    name("exists", Bool, "false for a hex that is not there, such as a move's target", Reader::Hex(|_, _, _| Value::Bool(true))),
    name("x", Number, "", Reader::Hex(|_, hex, _| Value::count(hex.x))),
    name("y", Number, "", Reader::Hex(|_, hex, _| Value::count(hex.y))),
    name("terrain", Text(Terrain::VARIANTS), "", Reader::Hex(|s, hex, _| Value::word(Some(s.facts.terrain(hex))))),
    name("elevation", Number, "metres", Reader::Hex(|s, hex, _| Value::count(s.facts.scenario.map.elevation(hex)))),
    name("covered", Bool, "the book's covered terrain", Reader::Hex(|s, hex, _| Value::Bool(s.facts.covered(hex)))),
    name("from_edge", Number, "hexes to the edge of the map", Reader::Hex(|s, hex, _| { let map = &s.facts.scenario.map; Value::count(hex.x.min(hex.y).min(map.width() - 1 - hex.x).min(map.height() - 1 - hex.y)) })),
    name("has_road", Bool, "a path, road, pike or bridge leaves it", Reader::Hex(|s, hex, _| Value::Bool(Hexside::ALL.into_iter().any(|side| s.facts.scenario.map.edges(hex, side).has_road())))),
    name("by_road", Bool, "for a step of a path or a target next to the attacker, it is entered along one", Reader::Hex(|s, hex, from| Value::Bool(crossed(s, hex, from).any(Edge::is_road)))),
    name("crossed", Type::List(&Text(Edge::VARIANTS)), "likewise, what that hexside carries", Reader::Hex(|s, hex, from| Value::List(crossed(s, hex, from).map(|edge| Value::word(Some(edge))).collect()))),
    name("in_enemy_zoc", Bool, "", Reader::Hex(|s, hex, _| Value::Bool(s.facts.enemy_within(hex, 1, |enemy| s.facts.terms.controls(enemy, hex)).is_some()))),
    name("neighbours", HEXES, "", Reader::Hex(|s, hex, _| Value::List(hex.neighbours().into_iter().filter(|next| s.facts.scenario.map.contains(*next)).map(|next| Value::Hex(next, Some(hex))).collect()))),
    name("friends", UNITS, "this side's units in it", Reader::Hex(|s, hex, _| Value::units(s.facts.stack(hex)))),
    name("enemies", UNITS, "the known enemies in it", Reader::Hex(|s, hex, _| enemies(s, hex, 0))),

    name("kind", Text(&ACTIONS), "", Reader::Action(|_, deed| Value::Text(kind(deed).into()))),
    name("is_attack", Bool, "fire, a charge or a melee", Reader::Action(|_, deed| Value::Bool(deed.attack().is_some()))),
    name("from", Type::Hex, "where the unit began it", Reader::Action(|s, deed| deed.march().map(|march| march.from).or(s.judged().map(|unit| unit.at)).map_or(Value::Nothing, |hex| s.seen_hex(hex)))),
    name("path", HEXES, "the hexes entered", Reader::Action(|s, deed| steps(s, &deed.march().map(|march| march.hexes().collect::<Vec<_>>()).unwrap_or_default()))),
    name("target", Type::Hex, "", Reader::Action(|s, deed| deed.target().map_or(Value::Nothing, |hex| Value::Hex(hex, s.judged().map(|unit| unit.at))))),
    name("targets", UNITS, "the known enemies in the target hex", Reader::Action(|s, deed| deed.target().map_or(Value::List(Vec::new()), |hex| enemies(s, hex, 0)))),
    name("range", Number, "hexes to the target", Reader::Action(|s, deed| distance(s.judged().map(|unit| unit.at), deed.target()))),
    name("units", UNITS, "all that attack together", Reader::Action(together)),
    name("strength", Number, "the men that a `detach` sent out", Reader::Action(|_, deed| Value::count(if let Deed::Detach { strength, .. } = deed { *strength } else { 0 }))),

    name("men", Number, "infantry and cavalry, reinforcements included and prisoners not", Army(|s| Value::count(men(s).1))),
    name("start_men", Number, "", Army(|s| Value::count(men(s).0))),
    name("lost_men", Number, "", Army(|s| Value::count(men(s).0.saturating_sub(men(s).1)))),
    name("lost_percent", Number, "of its men, with the fraction", Army(|s| { let (start, left) = men(s); Value::Double(100.0 * start.saturating_sub(left) as f64 / start.max(1) as f64) })),
    name("guns", Number, "", Army(|s| Value::count(s.facts.muster(|unit| unit.arm == Arm::Artillery).1))),
    name("start_guns", Number, "", Army(|s| Value::count(s.facts.muster(|unit| unit.arm == Arm::Artillery).0))),
    name("units", UNITS, "all that are on the map", Army(|s| { s.facts.doubt(); Value::units(s.facts.army()) })),

    name("friends", UNITS, "the other friendly units within that many hexes (30 at most), nearest first", Function(&[Number], |s, args| Value::units(s.judged().into_iter().flat_map(|unit| s.facts.own_units_near(unit.at, radius(&args[0])).into_iter().filter(move |other| other.key != unit.key))))),
    name("enemies", UNITS, "likewise the known enemies", Function(&[Number], |s, args| s.judged().map_or(Value::List(Vec::new()), |unit| enemies(s, unit.at, radius(&args[0]))))),
    name("nearest_friend", Type::Unit, "the nearest of a kind", Function(&[Text(&KINDS)], |s, args| s.judged().and_then(|unit| s.facts.nearest_friend(unit, unit.at, |other| is_kind(s, other, &args[0]))).map_or(Value::Nothing, |(friend, _)| Value::Unit(friend.key)))),
    name("nearest_enemy", Type::Unit, "the nearest known one of a kind", Function(&[Text(&KINDS)], |s, args| s.judged().and_then(|unit| s.facts.nearest_enemy(unit.at, |other| is_kind(s, other, &args[0]))).map_or(Value::Nothing, |enemy| Value::Unit(enemy.key)))),
    name("is", Bool, "whether the unit is of that kind", Function(&[Type::Unit, Text(&KINDS)], |s, args| Value::Bool(s.unit(&args[0]).is_some_and(|unit| is_kind(s, unit, &args[1]))))),
    name("distance", Number, "in hexes. A unit serves for its hex, here and below", Function(&[Type::Hex, Type::Hex], |s, args| distance(s.hex(&args[0]), s.hex(&args[1])))),
    name("sees", Bool, "there is a line of sight", Function(&[Type::Hex, Type::Hex], |s, args| Value::Bool(s.hex(&args[0]).zip(s.hex(&args[1])).is_some_and(|(from, to)| s.facts.sees(from, to))))),
    name("faces", Bool, "the hex is in the unit's front arc", Function(&[Type::Unit, Type::Hex], |s, args| Value::Bool(s.unit(&args[0]).zip(s.hex(&args[1])).is_some_and(|(unit, hex)| unit.at.has_in_front_arc(unit.facing, hex))))),
    name("screened_from", Bool, "a friendly formed unit screens the unit being judged from that enemy", Function(&[Type::Unit], |s, args| Value::Bool(s.judged().zip(s.unit(&args[0])).is_some_and(|(unit, enemy)| s.facts.screened(unit, unit.at, enemy, |friend| s.facts.terms.is_formed(friend)))))),
];

impl Name {
    /// What it is a field of.
    pub fn owner(&self) -> Option<Type> {
        match self.read {
            Reader::Unit(_) | OwnUnit(_) => Some(Type::Unit),
            Reader::Hex(_) => Some(Type::Hex),
            Reader::Action(_) => Some(Type::Action),
            Army(_) => Some(Type::Army),
            Global(_) | Function(..) => None,
        }
    }

    pub fn tells_of_the_enemy(&self) -> bool {
        self.name.contains("enem")
            || ["targets", "in_front_line", "closes_retreat", "isolated", "in_cover"].contains(&self.name)
    }

    pub fn rests_on(&self) -> Option<Assumption> {
        match self.name {
            "light" | "time" => Some(Assumption::Clock),
            "terrain" | "elevation" | "covered" | "in_cover" | "by_road" | "has_road" | "crossed" => {
                Some(Assumption::Map)
            }
            "formed" | "is" | "nearest_friend" | "nearest_enemy" => Some(Assumption::Formation),
            "spent" | "allowance" => Some(Assumption::Movement),
            "sees" => Some(Assumption::Sight),
            "range" if self.owner() == Some(Type::Action) => None,
            name => name.parse().ok(),
        }
    }
}

fn distance(from: Option<Hex>, to: Option<Hex>) -> Value {
    Value::Int(from.zip(to).map_or(FAR, |(from, to)| from.distance(to).into()))
}

fn radius(value: &Value) -> u32 {
    (value.number().unwrap_or_default() as i64).clamp(0, WIDEST) as u32
}

fn enemies(scope: &Scope, hex: Hex, radius: u32) -> Value {
    let mut enemies: Vec<_> = scope.facts.enemies_near(hex, radius).collect();
    enemies.sort_by_key(|enemy| (enemy.at.distance(hex), enemy.key));
    Value::units(enemies)
}

fn related(scope: &Scope, unit: &Counter, wanted: impl Fn(&Counter) -> bool) -> Value {
    scope.facts.doubt();
    let mut friends: Vec<_> =
        scope.facts.army().filter(|other| other.key != unit.key && wanted(other)).collect();
    friends.sort_by_key(|friend| friend.at.distance(unit.at));
    Value::units(friends)
}

fn steps(scope: &Scope, hexes: &[Hex]) -> Value {
    scope.facts.rely_on(hexes.iter().copied());
    Value::List(hexes.windows(2).map(|step| Value::Hex(step[1], Some(step[0]))).collect())
}

fn crossed(scope: &Scope, hex: Hex, from: Option<Hex>) -> impl Iterator<Item = Edge> + use<> {
    from.and_then(|from| hex.side_towards(from))
        .map(|side| scope.facts.scenario.map.edges(hex, side))
        .unwrap_or_default()
        .iter()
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
        Deed::Face => "face",
        Deed::Form { .. } => "form",
        Deed::Result(_) => "result",
    }
}

fn is_kind(scope: &Scope, unit: &Counter, kind: &Value) -> bool {
    let (Value::Text(kind), terms) = (kind, scope.facts.terms) else { return false };
    match kind.as_str() {
        "any" => true,
        "fighting" => unit.arm.fights(),
        "formed" => terms.is_formed(unit),
        "battalion" => unit.is_battalion(),
        "regiment" => terms.is_regiment(unit),
        "battery" => unit.arm == Arm::Artillery,
        "skirmishers" => unit.is_skirmishers(),
        "squadron" => terms.is_squadron(unit) || unit.is_in(Formation::Squadron),
        arm => arm.parse() == Ok(unit.arm),
    }
}

fn men(scope: &Scope) -> (u64, u64) {
    scope.facts.muster(|unit| matches!(unit.arm, Arm::Infantry | Arm::Cavalry))
}

/// The vocabulary, as Markdown.
pub fn reference() -> String {
    let section = |name: &Name| match name.read {
        Global(_) => "Names",
        Reader::Unit(_) => "Fields of any unit",
        OwnUnit(_) => "Fields of a friendly unit, blank for an enemy",
        Reader::Hex(_) => "Fields of a hex",
        Reader::Action(_) => "Fields of `action`",
        Army(_) => "Fields of `army`",
        Function(..) => "Functions",
    };
    let mut page =
        String::from("# The vocabulary of a club's rules\n\nGenerated by `arbiter rules vocabulary`.\n");
    for names in NAMES.chunk_by(|a, b| section(a) == section(b)) {
        page += &format!("\n## {}\n\n| name | type | meaning |\n|---|---|---|\n", section(&names[0]));
        for name in names {
            let parameters = if let Function(types, _) = name.read { types } else { &[] };
            let list: Vec<_> = parameters.iter().map(Type::to_string).collect();
            let call = if list.is_empty() { String::new() } else { format!("({})", list.join(", ")) };
            let words = match name.of {
                Text(words) | Type::List(&Text(words)) => words,
                _ if name.name == "nearest_friend" => &KINDS,
                _ => &[],
            };
            let words = crate::formats::one_of(words.iter().map(|word| format!("`{word}`")));
            let meaning = [name.meaning, &words]
                .into_iter()
                .filter(|part| !part.is_empty())
                .collect::<Vec<_>>()
                .join(": ");
            page += &format!("| `{}{call}` | {} | {meaning} |\n", name.name, name.of);
        }
    }
    page
}
