//! The units of a scenario, and the schedules that name them.

use std::fmt::Display;

use rustc_hash::{FxHashMap, FxHashSet};

use super::time::moment;
use crate::geometry::{Facing, Hex};
use crate::hexgame::model::{Ammo, Arm, Map, Parameters, Reinforcement, Release, State, Unit, Weapon};
use crate::input::{Fields, Node, Word, limits, nearest, one_of};
use crate::ruling::Side;

/// Reads a scenario's units, and remembers what is needed to check the ids that they name.
pub struct Armies<'a, 'm> {
    map: &'m Map,
    sides: Option<&'m [String; 2]>,
    /// A unit's side is `None` if it was at fault.
    ids: FxHashMap<String, Option<Side>>,
    /// The ids of the groups of reinforcements.
    groups: FxHashSet<String>,
    /// Each `parent` field, with its unit.
    parents: Vec<(Node<'a>, Unit)>,
    /// Each `train` field, with its battery's side.
    trains: Vec<(Node<'a>, Side)>,
    wagons: FxHashSet<(Side, String)>,
}

impl<'a, 'm> Armies<'a, 'm> {
    pub fn new(map: &'m Map, sides: Option<&'m [String; 2]>) -> Self {
        Self {
            map,
            sides,
            ids: FxHashMap::default(),
            groups: FxHashSet::default(),
            parents: Vec::new(),
            trains: Vec::new(),
            wagons: FxHashSet::default(),
        }
    }

    pub fn side(&self, node: Node) -> Option<Side> {
        let name = node.text()?;
        let sides = self.sides?;
        Side::named(name, sides).or_else(|| node.not_among(name, sides))
    }

    pub fn side_name(&self, node: Node) -> Option<String> {
        let side = self.side(node)?;
        Some(self.sides?[side].clone())
    }

    /// The units on the map. Only an imported battle may have both sides in one hex, as when cavalry has
    /// overrun skirmishers.
    pub fn deployed(&mut self, list: Node<'a>, is_imported: bool) -> Option<Vec<Unit>> {
        let mut holders = FxHashMap::default();
        list.list(limits::UNITS, |node| {
            let unit = node.object(|fields| {
                let at = fields.required("at").and_then(|node| node.hex(self.map));
                self.unit(fields, at)
            })?;
            if *holders.entry(unit.at).or_insert(unit.side) != unit.side && !is_imported {
                return node.refuse(format!("{} already holds units of the other side", unit.at));
            }
            Some(unit)
        })
    }

    pub fn reinforcement(&mut self, fields: &mut Fields<'a>) -> Option<Reinforcement> {
        let map = self.map;
        let id = fields.required("id").and_then(|node| match node.name()? {
            id if self.groups.insert(id.clone()) => Some(id),
            id => node.refuse(format!("another group already has the id \"{id}\"")),
        });
        let time = fields.required("time").and_then(moment);
        let at = fields.required("at").and_then(|node| node.hex(map));
        let others = fields.optional("or_at").and_then(|node| node.list(limits::PATH, |node| node.hex(map)));
        let list = fields.required("units")?;
        let units = list.list(limits::UNITS, |node| node.object(|fields| self.unit(fields, at)))?;
        let side = match units.first() {
            Some(first) if units.iter().all(|unit| unit.side == first.side) => first.side,
            _ => return list.refuse("a group needs at least one unit, and all of one side"),
        };
        let entries = std::iter::once(at?).chain(others.unwrap_or_default()).collect();
        Some(Reinforcement { id: id?, side, time: time?, entries, units })
    }

    pub fn release(&self, fields: &mut Fields) -> Option<Release> {
        let time = fields.required("time").and_then(moment);
        let chance = fields.optional("chance").and_then(|node| node.number(1..=100_u8)).unwrap_or(100);
        let units = fields.required("units")?.list(limits::UNITS, |node| {
            let id = node.name()?;
            let Some(side) = self.ids.get(&id) else {
                let hint = nearest(&id, self.ids.keys().map(String::as_str));
                return node.refuse(format!("no unit has the id \"{id}\"{hint}"));
            };
            Some(((*side)?, id))
        });
        Some(Release { time: time?, certain: chance == 100, units: units? })
    }

    /// A unit may name one that is listed after it, so this waits until all are read.
    pub fn check_references(self) {
        for (node, side) in &self.trains {
            if node.text().is_some_and(|id| !self.wagons.contains(&(*side, id.into()))) {
                node.fault("no wagon of this side has that id");
            }
        }
        for (node, unit) in &self.parents {
            let Some(parent) = &unit.parent else { continue };
            if *parent == unit.id {
                node.fault("a unit cannot be its own parent");
            } else if self.ids.get(parent) == Some(&Some(unit.side.enemy())) {
                node.fault("this parent is on the other side");
            }
        }
    }

    fn unit(&mut self, fields: &mut Fields<'a>, at: Option<Hex>) -> Option<Unit> {
        let side = fields.required("side").and_then(|node| self.side(node));
        let id = fields.required("id").and_then(|node| self.new_id(node, side));
        let arm = fields.optional("arm").map_or(Some(Arm::Infantry), Node::word);
        let class = of_arm(fields.optional("class"), arm, Arm::classes);
        let formation = of_arm(fields.optional("formation"), arm, Arm::formations);
        let strength = strength(fields, arm);
        let facing = match arm {
            Some(arm) if arm.fights() => fields.required("facing").and_then(Node::word),
            _ => fields.optional("facing").map_or(Some(Facing::Ne), Node::word),
        };
        let name = fields.optional("name").and_then(Node::name);
        let command = fields.optional("command").and_then(command);
        let parent = fields.optional("parent");
        let state = fields.optional("state").and_then(Node::word).unwrap_or(State::Good);
        let fatigue = fields.optional("fatigue").and_then(|node| node.number(0..=9)).unwrap_or(0);
        let ammo = fields.optional("ammo").and_then(Node::word).unwrap_or(Ammo::Normal);
        let weapon = fields.optional("weapon").and_then(Node::word).unwrap_or(Weapon::Musket);
        let range = fields.optional("range").and_then(|node| node.number(1..=Parameters::GREATEST));
        let assumed = fields.optional("assumed").and_then(|node| node.list(limits::NAME, Node::word));
        let factor_one = fields.optional("factor_one").and_then(range_band);
        let tags = fields.optional("tags").and_then(|node| node.list(limits::PATH, Node::name));
        let train = fields.optional("train");
        let supplies = fields.flag("supplies");
        if let (Some(train), Some(side)) = (train, side) {
            self.trains.push((train, side));
        }
        let fixed = fields.flag("fixed");
        let isolated = fields.optional("isolated").and_then(Node::flag);
        let unit = Unit {
            parent: parent.and_then(Node::name),
            id: id?,
            name,
            side: side?,
            arm: arm?,
            class,
            formation,
            strength: strength?,
            at: at?,
            facing: facing?,
            command,
            state,
            fatigue,
            ammo,
            weapon,
            range,
            factor_one,
            train: train.and_then(Node::name),
            supplies,
            tags: tags.unwrap_or_default(),
            assumed: assumed.unwrap_or_default(),
            fixed,
            isolated,
        };
        if unit.arm == Arm::Wagon {
            self.wagons.insert((unit.side, unit.id.clone()));
        }
        if let Some(parent) = parent {
            self.parents.push((parent, unit.clone()));
        }
        Some(unit)
    }

    fn new_id(&mut self, node: Node, side: Option<Side>) -> Option<String> {
        let id = node.name()?;
        if self.ids.insert(id.clone(), side).is_some() {
            return node.refuse(format!("another unit already has the id \"{id}\""));
        }
        if self.ids.len() == limits::UNITS + 1 {
            return node.refuse(format!("this is over the limit of {} units in a scenario", limits::UNITS));
        }
        Some(id)
    }
}

fn strength(fields: &mut Fields, arm: Option<Arm>) -> Option<u32> {
    match arm {
        Some(Arm::Leader) => match fields.optional("strength") {
            Some(node) => node.refuse("a leader has no strength"),
            None => Some(0),
        },
        Some(_) => fields.required("strength")?.number(1..=limits::STRENGTH),
        None => {
            // The arm is at fault. The field is still taken, so that it is not called unknown too.
            fields.optional("strength");
            None
        }
    }
}

/// One of the arm's own classes or formations, or its default.
fn of_arm<T: Word + Copy + PartialEq + Display>(
    node: Option<Node>,
    arm: Option<Arm>,
    choices: fn(Arm) -> &'static [T],
) -> Option<T> {
    let (arm, choices) = (arm?, choices(arm?));
    let Some(node) = node else { return choices.first().copied() };
    let text = node.text()?;
    match text.parse() {
        Ok(word) if choices.contains(&word) => Some(word),
        _ if choices.is_empty() => node.refuse(format!("a {arm} has none")),
        _ => node.refuse(format!("expected {} for {arm}, found \"{text:.60}\"", one_of(choices))),
    }
}

fn range_band(node: Node) -> Option<[u32; 2]> {
    match node.list(limits::NAME, |node| node.number(1..=Parameters::GREATEST))?[..] {
        [nearest, furthest] if nearest <= furthest => Some([nearest, furthest]),
        _ => node.refuse("expected the nearest and furthest range, such as [8, 12]"),
    }
}

fn command(node: Node) -> Option<String> {
    let steps: Vec<_> = node.text()?.split('/').map(str::trim).filter(|step| !step.is_empty()).collect();
    match steps.join("/") {
        path if path.is_empty() || path.len() > 5 * limits::NAME || path.contains(char::is_control) => {
            node.refuse("expected a path such as \"II/6/1\", on one line")
        }
        path => Some(path),
    }
}
