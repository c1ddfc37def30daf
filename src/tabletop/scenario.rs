//! A tabletop scenario: `table` in place of `map`.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::body::Body;
use super::{Book, State};
use crate::geometry::table::{Fixed, ONE, Point, Pose, Shape};
use crate::input::{Document, Fields, Node, Refusal, check_side_names, limits};
use crate::ruling::Side;

const MAX_UNITS: usize = 500;
const MAX_FEATURES: usize = 200;
const MAX_POINTS: usize = 100;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
    utoipa::ToSchema
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Terrain {
    Town,
    Building,
    Entrenchment,
    Woods,
    Corn,
    Ploughed,
    Bush,
    Rough,
    Hill,
    Ford,
    Bridge,
    Objective,
    Wall,
    Hedge,
    Stream,
    River,
}

impl Terrain {
    pub fn is_line(self) -> bool {
        matches!(self, Self::Wall | Self::Hedge | Self::Stream | Self::River)
    }
}

pub struct Feature {
    pub name: Option<String>,
    pub kind: Terrain,
    pub shape: Shape,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Unit<B: Book> {
    pub id: String,
    pub name: Option<String>,
    pub side: Side,
    pub body: Body,
    /// Figures.
    pub strength: u32,
    pub state: State,
    pub traits: B::Traits,
    /// The last half-turn in which something befell it that explains a result.
    pub engaged: Option<u32>,
    /// The last half-turn in which it charged or fought hand to hand, or was so attacked.
    pub fought: Option<u32>,
    /// The last half-turn in which the dice gave no hit on it.
    pub spared: Option<u32>,
    /// The last half-turn in which it fought, was shot at or took a test. Only those can make it give ground.
    #[serde(default)]
    pub pressed: Option<u32>,
    /// If the dice decide a melee: the half-turn of its last, and its worst margin in that half-turn.
    #[serde(default)]
    pub melee_margin: Option<(u32, i32)>,
    /// Whether the scenario gave its figures.
    #[serde(skip)]
    pub is_counted: bool,
}

pub struct Scenario<B: Book> {
    pub title: String,
    pub sides: [String; 2],
    pub turns: u32,
    pub size: [Fixed; 2],
    pub features: Vec<Feature>,
    pub data: B::Data,
    pub units: Vec<Unit<B>>,
    /// It is played as it stands, though the book objects to it. Each player accepts that by joining.
    pub accept_illegal_set_up: bool,
}

/// Reads a value whose shape is its book's own. A fault opens with the path to the field.
pub fn typed<T: DeserializeOwned>(value: Value) -> Result<T, String> {
    serde_path_to_error::deserialize(value).map_err(|error| match error.path().to_string() {
        path if path == "." => error.inner().to_string(),
        path => format!("{path}: {}", error.inner()),
    })
}

fn read<T: DeserializeOwned>(node: Node) -> Option<T> {
    typed(node.to_json()).map_err(|cause| node.fault(cause)).ok()
}

fn size(node: Node) -> Option<[Fixed; 2]> {
    match read::<[Fixed; 2]>(node) {
        Some(size) if size.iter().all(|side| side.0 >= ONE / 10) => Some(size),
        _ => node.refuse("expected a width and a depth of at least 0.1"),
    }
}

fn side(node: Node, sides: &[String; 2]) -> Option<Side> {
    let name = node.text()?;
    Side::named(name, sides).or_else(|| node.not_among(name, sides))
}

fn place_on_table(node: Node, [width, depth]: [Fixed; 2]) -> Option<Point> {
    let at: Point = read(node)?;
    if !(0..=width.0).contains(&at.x) || !(0..=depth.0).contains(&at.y) {
        return node.refuse("this is off the table");
    }
    Some(at)
}

/// A unit's fields that are not common to every book.
fn traits<B: Book>(unit: Node) -> Option<B::Traits> {
    const COMMON: [&str; 10] =
        ["id", "name", "side", "at", "facing", "stand", "stands", "abreast", "strength", "state"];
    let Value::Object(mut fields) = unit.to_json() else { return None };
    fields.retain(|name, _| !COMMON.contains(&name.as_str()));
    typed(fields.into()).map_err(|cause| unit.fault(cause)).ok()
}

/// Faults a unit whose id an earlier one has, or that names a unit which its side does not have.
fn check_ids<B: Book>(units: &[Unit<B>], place: usize, node: Node) {
    let unit = &units[place];
    if units[..place].iter().any(|other| other.id == unit.id) {
        node.fault(format!("two units have the id \"{}\"", unit.id));
    }
    for id in B::references(&unit.traits) {
        if !units.iter().any(|other| other.id == *id && other.side == unit.side) {
            node.fault(format!("\"{}\" names \"{id}\", which is no unit of its side", unit.id));
        }
    }
}

impl<B: Book> Scenario<B> {
    pub fn read(file: &str, bytes: &[u8]) -> Result<Self, Refusal> {
        let document = Document::json(file, bytes)?;
        document.finish(document.root().object(Self::fields))
    }

    fn fields(fields: &mut Fields) -> Option<Self> {
        if fields.has("map") {
            fields.skip_rest();
            return fields
                .node
                .refuse("this rulebook is for a measured table, and the scenario has a hex \"map\"");
        }
        fields.format_1();
        fields.required("rulebook").and_then(Node::name);
        let title = fields.optional("title").and_then(Node::name).unwrap_or_else(|| "Untitled battle".into());
        fields.optional("about").and_then(Node::text);
        let accept_illegal_set_up = fields.flag("accept_illegal_set_up");
        let sides = fields.required("sides").and_then(check_side_names);
        let turns = fields.required("turns").and_then(|node| node.number(1..=limits::TURNS));
        let table = fields.required("table").and_then(|node| node.object(table));
        let data = fields.optional("data").map_or(Some(B::Data::default()), read);
        let list = fields.required("units")?;
        let units = list.list(MAX_UNITS, |node| Self::unit(node, sides.as_ref()?, table.as_ref()?.0))?;
        for (place, node) in (0..units.len()).zip(list.items(MAX_UNITS)?) {
            check_ids(&units, place, node);
        }
        let (size, features) = table?;
        let mut phases = B::phases(data.as_ref()?);
        phases.sort_by_key(|phase| B::PHASES.iter().position(|own| own == phase));
        if phases != B::PHASES {
            return fields
                .node
                .refuse(format!("the sequence must have each of {} once", crate::input::listed(B::PHASES)));
        }
        Some(Self {
            title,
            sides: sides?,
            turns: turns?,
            size,
            features,
            data: data?,
            units,
            accept_illegal_set_up,
        })
    }

    fn unit(node: Node, sides: &[String; 2], table: [Fixed; 2]) -> Option<Unit<B>> {
        node.object(|fields| {
            let id = fields.required("id").and_then(Node::name);
            let name = fields.optional("name").and_then(Node::name);
            let side = fields.required("side").and_then(|node| side(node, sides));
            let at = fields.required("at").and_then(|node| place_on_table(node, table));
            let facing = fields.required("facing").and_then(read::<Fixed>);
            let stand = fields.required("stand").and_then(size);
            let stands = fields.optional("stands").and_then(|node| node.number(1..=50)).unwrap_or(1);
            let abreast = fields.optional("abreast").and_then(|node| node.number(1..=stands));
            let strength = fields.optional("strength").and_then(|node| node.number(0..=limits::STRENGTH));
            let state = fields.optional("state").and_then(read).unwrap_or_default();
            fields.skip_rest();
            let traits = traits::<B>(node)?;
            let [width, depth] = stand?;
            let abreast = abreast.unwrap_or(if B::look(&traits).formation == "column" { 1 } else { stands });
            let body = Body {
                pose: Pose { at: at?, facing: facing?.0 },
                stands,
                abreast,
                stand_width: width.0,
                stand_depth: depth.0,
                gap: 0,
            };
            Some(Unit {
                id: id?,
                name,
                side: side?,
                body,
                strength: strength.unwrap_or(0),
                state,
                traits,
                engaged: None,
                fought: None,
                spared: None,
                pressed: None,
                melee_margin: None,
                is_counted: strength.is_some(),
            })
        })
    }
}

/// The table's width and depth, and its terrain.
fn table(fields: &mut Fields) -> Option<([Fixed; 2], Vec<Feature>)> {
    let features =
        fields.optional("terrain").and_then(|list| list.list(MAX_FEATURES, |node| node.object(feature)));
    Some((fields.required("size").and_then(size)?, features.unwrap_or_default()))
}

fn feature(fields: &mut Fields) -> Option<Feature> {
    let name = fields.optional("name").and_then(Node::name);
    let kind = fields.required("kind").and_then(Node::word::<Terrain>);
    let node = fields.required("points")?;
    let points = node.list(MAX_POINTS, read)?;
    let kind = kind?;
    match (kind.is_line(), points.len()) {
        (true, 2..) => Some(Feature { name, kind, shape: Shape::line(points) }),
        (false, 3..) => Some(Feature { name, kind, shape: Shape::area(points) }),
        _ => node.refuse("a line needs two points, and an area three"),
    }
}
