//! A tabletop move, from JSON or written orders, as far as its book need not be known.

use serde_json::{Map, Value};

use crate::formats::{Document, Node, Refusal, limits};

pub const MOST_ORDERS: usize = 1000;

#[derive(Default)]
pub struct Move {
    pub battle: Option<String>,
    pub turn: Option<u32>,
    pub side: Option<String>,
    /// The sender will send the rest of his turn in a further file.
    pub more: bool,
    pub orders: Vec<Line>,
    /// What was taken for a greeting or a signature.
    pub passed_over: Vec<String>,
}

pub struct Line {
    pub place: String,
    /// With none, it goes in its usual phase.
    pub phase: Option<String>,
    pub fields: Map<String, Value>,
}

pub fn from_json(file: &str, bytes: &[u8]) -> Result<Move, Refusal> {
    let document = Document::json(file, bytes)?;
    let read = document.root().object(|fields| {
        fields.format_1();
        let (battle, side, more) = (
            fields.optional("battle").and_then(Node::name),
            fields.required("side").and_then(Node::name),
            fields.flag("more"),
        );
        let (turn, mut orders) =
            (fields.required("turn").and_then(|node| node.number(1..=limits::TURNS)), Vec::new());
        for (phase, list) in fields.required("phases")?.entries()? {
            for (index, node) in list.items(MOST_ORDERS)?.enumerate() {
                let Value::Object(fields) = node.to_json() else {
                    return node.refuse("expected an order, as an object");
                };
                orders.push(Line {
                    place: format!("phases.{phase}[{index}]"),
                    phase: Some(phase.into()),
                    fields,
                });
            }
        }
        Some(Move { battle, turn, side, more, orders, passed_over: Vec::new() })
    });
    document.finish(read)
}
