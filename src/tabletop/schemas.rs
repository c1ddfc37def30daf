//! The JSON Schemas of a table's files. A unit is the fields here and its book's own, in one object.
//!
//! The page that sets up a table builds its forms from these.

use serde::Serialize;
use serde_json::{Map, Value, json};
use utoipa::{PartialSchema, ToSchema};

use super::books::{ddwg::Ddwg, lpe::Lpe, wtga::Wtga};
use super::play::Outcome;
use super::scenario::Terrain;
use super::{Book, State};
use crate::geometry::table::Point;

/// A battle on a measured table, as it starts.
#[derive(Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct TableScenario {
    #[serde(rename = "$schema")]
    schema: Option<String>,
    #[schema(minimum = 1, maximum = 1)]
    format: Option<u32>,
    title: Option<String>,
    about: Option<String>,
    /// `wtga`, `lpe`, `ddwg`, or a book that extends one of them.
    rulebook: String,
    /// The first moves first in each turn.
    #[schema(min_items = 2, max_items = 2)]
    sides: Vec<String>,
    #[schema(minimum = 1)]
    turns: u32,
    /// Lets a game start though the book objects to an army. Each invitation then says why, and joining accepts it.
    accept_illegal_set_up: Option<bool>,
    table: Table,
    #[schema(value_type = Option<Object>)]
    data: Option<()>,
    #[schema(value_type = Vec<Object>)]
    units: Vec<()>,
}

#[derive(Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Table {
    /// Width and depth.
    size: Point,
    terrain: Option<Vec<Feature>>,
}

#[derive(Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Feature {
    kind: Terrain,
    name: Option<String>,
    points: Vec<Point>,
}

#[derive(Serialize, ToSchema)]
struct Unit {
    /// What orders call it for short.
    id: String,
    name: Option<String>,
    side: String,
    /// Figures.
    strength: Option<u32>,
    #[schema(minimum = 1, maximum = 50)]
    stands: Option<u32>,
    /// Stands in its front rank.
    #[schema(minimum = 1)]
    abreast: Option<u32>,
    /// One stand's width and depth.
    stand: Point,
    /// The middle of its front.
    at: Point,
    /// Degrees clockwise from the top of the table.
    facing: f64,
    state: Option<State>,
}

/// One file of a side's turn on a measured table.
#[derive(Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct TableTurn {
    #[serde(rename = "$schema")]
    schema: Option<String>,
    #[schema(minimum = 1, maximum = 1)]
    format: Option<u32>,
    battle: Option<String>,
    turn: u32,
    side: String,
    /// The sender keeps the move, and sends the rest in a further file.
    more: Option<bool>,
    #[schema(value_type = Object)]
    phases: (),
}

/// The named schemas that a file's schema refers to.
#[derive(Default)]
pub struct Definitions(pub Map<String, Value>);

impl Definitions {
    /// A type's schema. Those that it refers to are added.
    fn of<T: ToSchema>(&mut self) -> Value {
        let mut definitions = Vec::new();
        T::schemas(&mut definitions);
        self.0.extend(definitions.into_iter().map(|(name, schema)| (name, json!(schema))));
        json!(T::schema())
    }

    /// Adds a schema, and returns a reference to it.
    fn add(&mut self, name: String, schema: Value) -> Value {
        let reference = json!({"$ref": format!("#/$defs/{name}")});
        self.0.insert(name, schema);
        reference
    }

    fn unit_and_data<B: Book<Traits: ToSchema, Data: ToSchema>>(&mut self, book: &str) -> [Value; 2] {
        let mut unit = self.of::<Unit>();
        for (name, field) in self.of::<B::Traits>()["properties"].as_object().into_iter().flatten() {
            unit["properties"][name] = field.clone();
        }
        unit["additionalProperties"] = false.into();
        let data = self.of::<B::Data>();
        [self.add(format!("{book}_unit"), unit), self.add(format!("{book}_data"), data)]
    }

    fn orders<B: Book<Order: ToSchema>>(&mut self, book: &str) -> Value {
        let mut result = self.of::<Outcome>();
        result["properties"]["do"] = json!({"enum": ["result"]});
        result["required"] = json!(["do", "unit"]);
        let mut orders = self.of::<B::Order>()["oneOf"].as_array().cloned().unwrap_or_default();
        orders.push(result);
        for order in &mut orders {
            order["properties"]["unit"] = json!(String::schema());
        }
        self.add(format!("{book}_order"), json!({"oneOf": orders}))
    }
}

pub fn scenario() -> (Value, Definitions) {
    let mut definitions = Definitions::default();
    let mut schema = definitions.of::<TableScenario>();
    let books = [
        definitions.unit_and_data::<Wtga>("wtga"),
        definitions.unit_and_data::<Lpe>("lpe"),
        definitions.unit_and_data::<Ddwg>("ddwg"),
    ];
    schema["anyOf"] =
        books.map(|[unit, data]| json!({"properties": {"units": {"items": unit}, "data": data}})).into();
    (schema, definitions)
}

pub fn turn() -> (Value, Definitions) {
    let mut definitions = Definitions::default();
    let mut schema = definitions.of::<TableTurn>();
    let orders = [
        definitions.orders::<Wtga>("wtga"),
        definitions.orders::<Lpe>("lpe"),
        definitions.orders::<Ddwg>("ddwg"),
    ];
    schema["properties"]["phases"]["additionalProperties"] =
        json!({"type": "array", "items": {"anyOf": orders}});
    (schema, definitions)
}
