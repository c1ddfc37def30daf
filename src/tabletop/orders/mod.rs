//! A tabletop move, from JSON or written orders, as far as its book need not be known.

mod phrasing;
pub mod sequence;
pub mod written;

use serde_json::{Map, Value};

use super::Book;
use super::vocabulary::Verb;
use crate::input::{Document, Node, Place, Refusal, limits};

pub const MAX_ORDERS: usize = 1000;
pub const RESULT_EXAMPLE: &str = "result UNIT loses 2 disordered";

/// One file of a side's turn.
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

/// One order, whose fields its book has yet to read.
pub struct Line {
    pub place: Place,
    /// The heading that it is under. With none, it goes in its usual phase.
    pub phase: Option<String>,
    pub fields: Map<String, Value>,
}

impl Line {
    pub fn verb(&self) -> Option<&str> {
        self.fields.get("do")?.as_str()
    }

    /// Whether this records what the players' own tables did, and is no order of the book's.
    pub fn is_result(&self) -> bool {
        self.verb() == Some("result")
    }

    /// The book's entry for this order's verb.
    pub fn verb_in<B: Book>(&self) -> Option<&'static Verb> {
        B::VERBS.iter().find(|verb| self.verb() == Some(verb.name))
    }

    /// Whether it takes the unit with this id anywhere.
    pub fn moves(&self, id: &str) -> bool {
        self.fields.get("unit").is_some_and(|unit| unit == id)
            && (self.fields.contains_key("steps") || self.fields.contains_key("at"))
    }
}

pub fn from_json(file: &str, bytes: &[u8]) -> Result<Move, Refusal> {
    let document = Document::json(file, bytes)?;
    let read = document.root().object(|fields| {
        fields.format_1();
        let battle = fields.optional("battle").and_then(Node::name);
        let side = fields.required("side").and_then(Node::name);
        let more = fields.flag("more");
        let turn = fields.required("turn").and_then(|node| node.number(1..=limits::TURNS));
        let mut orders = Vec::new();
        for (phase, list) in fields.required("phases")?.entries()? {
            for (index, node) in list.items(MAX_ORDERS)?.enumerate() {
                let Value::Object(fields) = node.to_json() else {
                    return node.refuse("expected an order, as an object");
                };
                orders.push(Line {
                    place: Place::Path(format!("phases.{phase}[{index}]")),
                    phase: Some(phase.into()),
                    fields,
                });
            }
        }
        Some(Move { battle, turn, side, more, orders, passed_over: Vec::new() })
    });
    document.finish(read)
}

/// Says what is wrong with an order's fields in a player's words, and shows one that is right.
pub fn explain<B: Book>(cause: &str, line: &Line) -> String {
    let cause = in_plain_words(cause);
    let example = match line.verb_in::<B>() {
        Some(verb) => format!("UNIT {} {}", verb.name, verb.example),
        None if line.is_result() => RESULT_EXAMPLE.into(),
        None => return cause,
    };
    format!("{cause}; write it as \"{}\"", example.trim())
}

/// Words of serde's, and what a player is told in their place. The first that fits is used.
const PLAIN_WORDS: [(&str, &str); 11] = [
    ("missing field `steps`", "this needs a step, such as forward 2"),
    ("missing field `target`", "this needs another unit"),
    ("missing field", "this needs its"),
    ("unknown field `as`", "there is a word too many"),
    ("unknown field `steps`", "this takes no steps"),
    ("unknown field `target`", "this takes no other unit"),
    ("unknown field", "this takes no"),
    ("unknown variant", "there is no"),
    ("invalid type: string", "expected a number or a place, not"),
    ("invalid type: floating point", "expected a whole number, not"),
    ("invalid value: integer", "this cannot be"),
];

fn in_plain_words(cause: &str) -> String {
    for (technical, plain) in PLAIN_WORDS {
        let Some((_, mut rest)) = cause.split_once(technical) else { continue };
        // What serde expected helps only when it is a list of words to choose from.
        if technical != "unknown variant" {
            for expectation in [", expected", ", there are"] {
                rest = rest.split_once(expectation).map_or(rest, |(before, _)| before);
            }
        }
        return format!("{plain}{rest}").replace('`', "\"");
    }
    cause.into()
}
