//! Reads a turn file. Whether it fits the game is the engine's question.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use strum::{Display, EnumString, VariantNames};

use crate::geometry::Hex;
use crate::hexgame::model::{Action, Change, Map, Order, Phase, Route, Subject, TurnFile};
use crate::input::{Document, Extension, Fields, Node, Refusal, has_too_many_values, limits, one_of};

#[derive(Clone, Copy, PartialEq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Verb {
    Move,
    Face,
    Form,
    Detach,
    Rejoin,
    Restack,
    Fire,
    Charge,
    Melee,
    Result,
    Arrive,
    Surrender,
    Escort,
    Exit,
}

impl Verb {
    /// The phases in which such an action belongs. `None` if it may stand in any.
    pub fn phases(self) -> Option<&'static [Phase]> {
        match self {
            Self::Move | Self::Detach | Self::Rejoin | Self::Arrive | Self::Exit => Some(&[Phase::Movement]),
            Self::Fire => Some(&[Phase::OffensiveFire, Phase::DefensiveFire]),
            Self::Charge => Some(&[Phase::Charge]),
            Self::Melee => Some(&[Phase::Melee]),
            Self::Face | Self::Form | Self::Restack | Self::Result | Self::Surrender | Self::Escort => None,
        }
    }

    /// The phases in which the action belongs, if it may not stand in `phase`. With `goes_back`, any may follow a melee.
    pub fn misplaced_in(self, phase: Phase, goes_back: bool) -> Option<&'static [Phase]> {
        if goes_back && phase == Phase::Melee {
            return None;
        }
        self.phases().filter(|phases| !phases.contains(&phase))
    }
}

/// Errs towards yes: a turn file with a slip in it must not be forwarded to the opponent.
pub fn looks_like_turn_file(name: &str, text: &str) -> bool {
    if text.contains("\"phases\"") {
        return true;
    }
    // Another program's binary file may start with a brace.
    if text.contains(|c: char| c.is_ascii_control() && !c.is_whitespace())
        && Extension::of(name) != Extension::Json
    {
        return false;
    }
    let is_other_json = |fields: BTreeMap<String, IgnoredAny>| {
        !fields.is_empty()
            && ["turn", "side", "phases", "units"].iter().all(|name| !fields.contains_key(*name))
    };
    if !has_too_many_values(text.as_bytes()) && serde_json::from_str(text).is_ok_and(is_other_json) {
        return false;
    }
    Extension::of(name) == Extension::Json || text.trim_start().starts_with('{')
}

/// As much of the file as could be read, with the faults in the rest. With `goes_back`, the melee phase takes any action.
pub fn read_turn(
    file: &str,
    bytes: &[u8],
    map: &Map,
    goes_back: bool,
) -> Result<(TurnFile, Refusal), Refusal> {
    let document = Document::json(file, bytes)?;
    let turn = document.root().object(|fields| {
        if fields.has("map") && fields.has("units") {
            fields.skip_rest();
            return fields.node.refuse("this is a scenario, not a turn file");
        }
        fields.format_1();
        Some(TurnFile {
            passed_over: Vec::new(),
            turn: fields.required("turn").and_then(|node| node.number(1..=limits::TURNS)),
            side: fields.required("side").and_then(Node::name),
            battle: fields.optional("battle").and_then(Node::name),
            confirm: fields
                .optional("confirm")
                .and_then(|node| node.list(limits::NAME, Node::word))
                .unwrap_or_default(),
            phases: fields
                .required("phases")
                .and_then(|node| phases(node, map, goes_back))
                .unwrap_or_default(),
        })
    });
    Ok((turn.unwrap_or_default(), document.refusal()))
}

fn phases(node: Node, map: &Map, goes_back: bool) -> Option<Vec<(Phase, Vec<Order>)>> {
    let mut phases = Vec::new();
    for (name, node) in node.entries()? {
        let (Some(phase), Some(items)) = (node.key_word(name), node.items(limits::ACTIONS)) else { continue };
        let order = |(index, item)| Order {
            place: format!("phases.{name}[{index}]"),
            action: action(item, phase, map, goes_back),
        };
        phases.push((phase, items.enumerate().map(order).collect()));
    }
    phases.sort_by_key(|(phase, _)| *phase);
    Some(phases)
}

fn action(node: Node, phase: Phase, map: &Map, goes_back: bool) -> Action {
    let mut named = Vec::new();
    let action = node.object(|fields| {
        let Some(verb) = fields.required("do").and_then(Node::word::<Verb>) else {
            named.extend(fields.optional("unit").and_then(Node::name));
            fields.skip_rest();
            return None;
        };
        if let Some(phases) = verb.misplaced_in(phase, goes_back) {
            node.fault(format!("\"{verb}\" belongs in the {} phase", one_of(phases)));
        }
        ActionReader { fields, map, named: &mut named }.read(verb)
    });
    action.unwrap_or(Action::Unreadable { units: named })
}

struct ActionReader<'r, 'a> {
    fields: &'r mut Fields<'a>,
    map: &'r Map,
    /// The units that the action names, whether or not the rest can be read.
    named: &'r mut Vec<String>,
}

impl ActionReader<'_, '_> {
    /// Every field is read before the first `?`, so that all faults are found.
    fn read(&mut self, verb: Verb) -> Option<Action> {
        let map = self.map;
        let hex = |node: Node| node.hex(map);

        Some(match verb {
            Verb::Arrive => {
                let at = self.fields.optional("at").and_then(hex);
                Action::Arrive { group: self.fields.required("group")?.name()?, at }
            }
            Verb::Move => {
                let unit = self.id("unit");
                let facing = self.fields.optional("facing").and_then(Node::word);
                let (path, route) = self.way(verb)?;
                Action::Move { unit: unit?, path, route, facing }
            }
            Verb::Face => {
                let unit = self.id("unit");
                Action::Face { facing: self.fields.required("facing")?.word()?, unit: unit? }
            }
            Verb::Form => {
                let unit = self.id("unit");
                let declared = self.fields.flag("declared");
                Action::Form { formation: self.fields.required("formation")?.word()?, unit: unit?, declared }
            }
            Verb::Detach => {
                let unit = self.id("unit");
                let new_id = self.id("as");
                let formation = self.fields.optional("formation").and_then(Node::word);
                let strength = self.fields.required("strength")?.number(1..=limits::STRENGTH)?;
                Action::Detach { unit: unit?, new_id: new_id?, strength, formation }
            }
            Verb::Rejoin => Action::Rejoin { unit: self.id("unit")? },
            Verb::Exit => Action::Exit { unit: self.id("unit")? },
            Verb::Surrender => Action::Surrender { unit: self.id("unit")? },
            Verb::Escort => {
                let unit = self.fields.required("unit").and_then(Node::name);
                Action::Escort { to: hex(self.fields.required("to")?)?, unit: unit? }
            }
            Verb::Restack => Action::Restack { unit: self.id("unit")? },
            Verb::Fire => {
                let units = self.units();
                Action::Fire { target: hex(self.fields.required("target")?)?, units: units? }
            }
            Verb::Melee => {
                let units = self.units();
                Action::Melee { target: hex(self.fields.required("target")?)?, units: units? }
            }
            Verb::Charge => {
                let unit = self.id("unit");
                let target = self.fields.optional("target").and_then(hex);
                let overrun_failed = self.fields.flag("overrun_failed");
                let (path, route) = self.way(verb)?;
                Action::Charge { unit: unit?, path, route, target, overrun_failed }
            }
            Verb::Result => {
                let subject = self.subject();
                Action::Result { change: self.change()?, subject: subject? }
            }
        })
    }

    /// Each hex entered, or waypoints between which the engine finds the path.
    fn way(&mut self, verb: Verb) -> Option<(Vec<Hex>, Option<Route>)> {
        let hexes = |node: Node| node.list(limits::PATH, |node| node.hex(self.map));
        match (self.fields.optional("path"), self.fields.optional("route")) {
            (Some(path), None) => Some((hexes(path)?, None)),
            (None, Some(route)) => Some((Vec::new(), Some(Route { from: None, waypoints: hexes(route)? }))),
            (Some(_), Some(route)) => route.refuse("give a \"path\" or a \"route\", not both"),
            // A charge may be made from where the unit stands.
            (None, None) if verb == Verb::Charge => Some((Vec::new(), None)),
            (None, None) => self.fields.node.refuse("\"path\" is missing"),
        }
    }

    fn id(&mut self, field: &'static str) -> Option<String> {
        let id = self.fields.required(field)?.name()?;
        self.named.push(id.clone());
        Some(id)
    }

    fn units(&mut self) -> Option<Vec<String>> {
        let node = self.fields.required("units")?;
        match node.list(limits::PATH, Node::name)? {
            units if units.is_empty() => node.refuse("name at least one unit"),
            units => Some(units),
        }
    }

    fn subject(&mut self) -> Option<Subject> {
        let nth = self.fields.optional("nth");
        match (self.fields.optional("unit"), self.fields.optional("hex"), nth) {
            (Some(unit), None, None) => {
                let id = unit.name()?;
                self.named.push(id.clone());
                Some(Subject::Unit(id))
            }
            (None, Some(hex), _) => {
                let nth = nth.and_then(|node| node.number(1..=limits::UNITS as u32));
                Some(Subject::EnemyAt { hex: hex.hex(self.map)?, nth })
            }
            (Some(_), None, Some(nth)) => nth.refuse("\"nth\" goes with \"hex\", not with \"unit\""),
            _ => self.fields.node.refuse("a result names either a \"unit\" or the \"hex\" of an enemy"),
        }
    }

    fn change(&mut self) -> Option<Change> {
        const CHANGES: [&str; 8] =
            ["strength", "loses", "state", "fatigue", "ammo", "isolated", "at", "captured"];
        let fields = &mut *self.fields;
        let stated = CHANGES.iter().any(|name| fields.has(name));
        let change = Change {
            strength: fields.optional("strength").and_then(|node| node.number(0..=limits::STRENGTH)),
            loses: fields.optional("loses").and_then(|node| node.number(1..=limits::STRENGTH)),
            state: fields.optional("state").and_then(Node::word),
            fatigue: fields.optional("fatigue").and_then(|node| node.number(0..=9)),
            ammo: fields.optional("ammo").and_then(Node::word),
            isolated: fields.optional("isolated").and_then(Node::flag),
            at: fields.optional("at").and_then(|node| node.hex(self.map)),
            captured: fields.flag("captured"),
        };
        if change.strength.is_some() && change.loses.is_some() {
            return fields.node.refuse("give \"strength\" or \"loses\", not both");
        }
        if stated { Some(change) } else { fields.node.refuse(format!("a result needs {}", one_of(CHANGES))) }
    }
}
