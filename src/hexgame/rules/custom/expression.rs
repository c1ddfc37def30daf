//! A CEL expression once its names and types have been checked.

use cel::common::ast::operators;

use super::value::{TEXT, Type, Value};
use super::vocabulary::Name;

pub enum Expression {
    Constant(Value),
    /// The loop's variable. Loops do not nest, so there is only one.
    Item,
    /// A name of the vocabulary. A field has its owner as its one argument.
    Name(&'static Name, Vec<Expression>),
    List(Vec<Expression>),
    /// With its operands, and the type that it gives.
    Operation(Operator, Vec<Expression>, Type),
    Loop(LoopKind, Box<Loop>),
}

/// The parts of `list.exists(x, body)`.
pub struct Loop {
    pub list: Expression,
    pub body: Expression,
}

#[derive(Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum LoopKind {
    Exists,
    All,
    ExistsOne,
    Filter,
    Map,
}

/// CEL's operators, and those of its functions that a rule may use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Conditional,
    And,
    Or,
    Not,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Negate,
    Equals,
    NotEquals,
    Greater,
    GreaterEquals,
    Less,
    LessEquals,
    Index,
    In,
    Size,
    Sum,
    Min,
    Max,
    First,
    ToInt,
    ToDouble,
    StartsWith,
    EndsWith,
    Contains,
}

/// Under the names that the parser gives them, such as `_&&_`.
const SYMBOLS: [(&str, Operator); 18] = [
    (operators::CONDITIONAL, Operator::Conditional),
    (operators::LOGICAL_AND, Operator::And),
    (operators::LOGICAL_OR, Operator::Or),
    (operators::LOGICAL_NOT, Operator::Not),
    (operators::ADD, Operator::Add),
    (operators::SUBSTRACT, Operator::Subtract),
    (operators::MULTIPLY, Operator::Multiply),
    (operators::DIVIDE, Operator::Divide),
    (operators::MODULO, Operator::Remainder),
    (operators::NEGATE, Operator::Negate),
    (operators::EQUALS, Operator::Equals),
    (operators::NOT_EQUALS, Operator::NotEquals),
    (operators::GREATER, Operator::Greater),
    (operators::GREATER_EQUALS, Operator::GreaterEquals),
    (operators::LESS, Operator::Less),
    (operators::LESS_EQUALS, Operator::LessEquals),
    (operators::INDEX, Operator::Index),
    (operators::IN, Operator::In),
];

pub const FUNCTIONS: [(&str, Operator); 10] = [
    ("size", Operator::Size),
    ("sum", Operator::Sum),
    ("min", Operator::Min),
    ("max", Operator::Max),
    ("first", Operator::First),
    ("int", Operator::ToInt),
    ("double", Operator::ToDouble),
    ("startsWith", Operator::StartsWith),
    ("endsWith", Operator::EndsWith),
    ("contains", Operator::Contains),
];

impl Operator {
    pub fn named(name: &str) -> Option<Self> {
        SYMBOLS.iter().chain(&FUNCTIONS).find(|(known, _)| *known == name).map(|(_, operator)| *operator)
    }

    /// Whether it asks if values are the same: `==`, `!=` or `in`.
    pub fn tests_equality(self) -> bool {
        matches!(self, Self::Equals | Self::NotEquals | Self::In)
    }

    /// The type that it gives. `None` if it cannot take operands of these types.
    pub fn result(self, operands: &[Type]) -> Option<Type> {
        use Operator::*;
        use Type::{Bool, List, Number, Text};
        Some(match (self, operands) {
            (Conditional, [Bool, Text(_), Text(_)]) => TEXT,
            (Conditional, [Bool, yes, no]) if yes.fits(*no) => *yes,
            (And | Or, [Bool, Bool]) => Bool,
            (Not, [Bool]) => Bool,
            (Add | Subtract | Multiply | Divide | Remainder | Min | Max, [Number, Number]) => Number,
            (Negate | ToInt | ToDouble, [Number]) => Number,
            (Size, [List(_)]) => Number,
            (Sum | Min | Max, [List(Number)]) => Number,
            (Greater | GreaterEquals | Less | LessEquals, [Number, Number] | [Text(_), Text(_)]) => Bool,
            (StartsWith | EndsWith | Contains, [Text(_), Text(_)]) => Bool,
            (Equals | NotEquals, [left, right]) if left.fits(*right) => Bool,
            (In, [item, List(of)]) if item.fits(**of) => Bool,
            (Index, [List(of), Number]) | (First, [List(of)]) => **of,
            _ => return None,
        })
    }
}
