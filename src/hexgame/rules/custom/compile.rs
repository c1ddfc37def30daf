//! Checks a CEL expression against the vocabulary, so that a slip shows when the book is loaded.

use cel::IdedExpr;
use cel::common::ast::{CallExpr, Expr, LiteralValue, operators};
use serde_json::{Map, Value as Json};

use super::RuleSubject;
use super::value::{TEXT, Type, Value};
use super::vocabulary::{self, Lookup, Name, WIDEST};
use crate::hexgame::model::Assumption;
use crate::hexgame::rules::InSave;
use crate::input::slips::{comma_in_number, slips_in};
use crate::input::{nearest, one_of};

const MAX_DEPTH: u16 = 32;
/// At that depth the generated parser overflows an ordinary stack, which would end the process.
const PARSER_STACK: usize = 64 << 20;
const MAX_IN_A_MESSAGE: usize = 12;
const LOOPS: [&str; 5] = ["exists", "all", "exists_one", "filter", "map"];
const BUILT_IN: [&str; 10] =
    ["size", "sum", "min", "max", "first", "int", "double", "startsWith", "endsWith", "contains"];

pub enum Expression {
    Constant(Value),
    /// The loop's variable. Loops do not nest, so there is only one.
    Item,
    Name(&'static Name, Vec<Expression>),
    List(Vec<Expression>),
    /// One of CEL's operators, or of [`BUILT_IN`], with the type that it gives.
    Operation(&'static str, Vec<Expression>, Type),
    Loop(&'static str, Box<[Expression; 2]>),
}

type Typed = (Expression, Type);

pub struct Compiler {
    subject: Option<RuleSubject>,
    settings: Map<String, Json>,
    item: Option<(String, Type)>,
    field: &'static str,
    pub faults: Vec<String>,
    pub rests_on: Vec<Assumption>,
    pub mentions_enemy: bool,
    pub in_save: InSave,
}

impl Compiler {
    pub fn new(subject: Option<RuleSubject>, settings: Map<String, Json>) -> Self {
        Self {
            subject,
            settings,
            item: None,
            field: "",
            faults: Vec::new(),
            rests_on: Vec::new(),
            mentions_enemy: false,
            in_save: if subject == Some(RuleSubject::Action) { InSave::SHOWN_ACTIONS } else { InSave::Judged },
        }
    }

    pub fn condition(&mut self, field: &'static str, source: &str) -> Option<Expression> {
        self.field = field;
        match self.parse(source)? {
            (expression, Type::Bool) => Some(expression),
            (_, other) => self.fault(format!("this must be true or false, and it is a {other}")),
        }
    }

    /// Text with expressions in braces.
    pub fn template(&mut self, template: &str) -> Vec<(String, Option<Expression>)> {
        self.field = "message";
        let decided_by = self.rests_on.clone();
        let mut pieces = Vec::new();
        let mut rest = template;
        if template.matches('{').count() > MAX_IN_A_MESSAGE {
            return self
                .fault(format!("a message may hold {MAX_IN_A_MESSAGE} expressions"))
                .unwrap_or_default();
        }
        while let Some((text, after)) = rest.split_once('{') {
            let Some((source, after)) = after.split_once('}') else {
                self.fault::<()>("a { has no }");
                break;
            };
            let value = self.parse(source).and_then(|(value, of)| match of {
                Type::Action | Type::Army => self.fault(format!("name a field of the {of}")),
                _ => Some(value),
            });
            pieces.push((text.into(), value));
            rest = after;
        }
        pieces.push((rest.into(), None));
        self.rests_on = decided_by;
        pieces
    }

    fn fault<T>(&mut self, cause: impl std::fmt::Display) -> Option<T> {
        self.faults.push(format!("in \"{}\": {cause}", self.field));
        None
    }

    fn parse(&mut self, source: &str) -> Option<Typed> {
        crate::input::stop_if_abandoned();
        let parse = || {
            // With no macros, `exists` and its kin arrive as plain calls.
            let parser = cel::Env::default().with_optional_support(false).parser();
            let tree = parser.max_recursion_depth(MAX_DEPTH).error_recovery_limit(3).parse(source);
            tree.map_err(|errors| errors.errors.first().map(|error| (error.pos.1, error.msg.clone())))
        };
        let parsed = std::thread::scope(|scope| {
            std::thread::Builder::new().stack_size(PARSER_STACK).spawn_scoped(scope, parse).ok()?.join().ok()
        });
        match parsed.unwrap_or(Err(None)) {
            // As an argument, 1,200 is sound CEL for two numbers.
            Ok(tree) => self.check(&tree).or_else(|| self.fault(comma_in_number(source)?)),
            Err(Some((column, cause))) => self.fault(format!(
                "this is not valid CEL at character {column}: {}",
                slips_in(source).or(advice(source).map(String::from)).unwrap_or(format!("{cause:.200}"))
            )),
            Err(None) => self.fault("this is not valid CEL"),
        }
    }

    fn check(&mut self, tree: &IdedExpr) -> Option<Typed> {
        let constant = |value, of| Some((Expression::Constant(value), of));
        match &tree.expr {
            Expr::Literal(LiteralValue::Boolean(value)) => constant(Value::Bool(*value.inner()), Type::Bool),
            Expr::Literal(LiteralValue::Int(value)) => constant(Value::Int(*value.inner()), Type::Number),
            Expr::Literal(LiteralValue::Double(value)) => {
                constant(Value::Double(*value.inner()), Type::Number)
            }
            Expr::Literal(LiteralValue::String(value)) => constant(Value::Text(value.inner().into()), TEXT),
            Expr::Ident(name) => self.global(name),
            Expr::Select(select) if select.operand.expr == Expr::Ident("settings".into()) => {
                match self.settings.get(&select.field).and_then(Json::as_i64) {
                    Some(number) => constant(Value::Int(number), Type::Number),
                    None => {
                        let hint = nearest(&select.field, self.settings.keys().map(String::as_str));
                        self.fault(format!("the rule has no setting \"{}\"{hint}", select.field))
                    }
                }
            }
            Expr::Select(select) => {
                let (owner, of) = self.check(&select.operand)?;
                let of_hex = |name: &Name| name.name == select.field && name.owner() == Some(Type::Hex);
                let of_owner = |name: &Name| name.name == select.field && name.owner() == Some(of);
                if of == Type::Unit && vocabulary::all().any(of_hex) && !vocabulary::all().any(of_owner) {
                    return self
                        .fault(format!("that is a field of the unit's hex: write .hex.{}", select.field));
                }
                let name = self.find(&select.field, format_args!("field of this {of}"), |name| {
                    name.owner() == Some(of)
                })?;
                Some((Expression::Name(name, vec![owner]), name.of))
            }
            Expr::List(list) => {
                let (items, types) = self.check_all(&list.elements)?;
                let of = types
                    .first()
                    .filter(|first| types.iter().all(|other| other.fits(**first)))
                    .and_then(|of| of.list());
                Some((
                    Expression::List(items),
                    of.or_else(|| self.fault("a list holds one or more values of one type"))?,
                ))
            }
            Expr::Call(call) => self.call(call),
            _ => self.fault(
                "rules use only true, false, numbers, text and lists; for a unit that is not there, \
                 ask .exists",
            ),
        }
    }

    fn check_all<'t>(
        &mut self,
        trees: impl IntoIterator<Item = &'t IdedExpr>,
    ) -> Option<(Vec<Expression>, Vec<Type>)> {
        trees.into_iter().map(|tree| self.check(tree)).collect::<Vec<_>>().into_iter().collect()
    }

    fn global(&mut self, word: &str) -> Option<Typed> {
        match (word, self.subject, &self.item) {
            (_, _, Some((item, of))) if item == word => return Some((Expression::Item, *of)),
            ("action", None | Some(RuleSubject::Unit), _) => {
                return self.fault("only a rule with on = \"action\" has an action");
            }
            ("unit", None, _) => return self.fault("a rule that ends the game is about an army, not a unit"),
            _ => {}
        }
        let name = self.find(word, format_args!("name"), |name| matches!(name.read, Lookup::Global(_)))?;
        Some((Expression::Name(name, Vec::new()), name.of))
    }

    fn find(
        &mut self,
        word: &str,
        what: std::fmt::Arguments,
        fits: impl Fn(&Name) -> bool,
    ) -> Option<&'static Name> {
        let Some(name) = vocabulary::all().find(|name| name.name == word && fits(name)) else {
            let built_in = LOOPS.into_iter().chain(BUILT_IN).filter(|_| what.as_str() == Some("function"));
            let hint = nearest(
                word,
                vocabulary::all().filter(|name| fits(name)).map(|name| name.name).chain(built_in),
            );
            return self.fault(format!("\"{word}\" is no {what}{hint}"));
        };
        self.rests_on.extend(name.rests_on());
        self.mentions_enemy |= name.tells_of_the_enemy;
        if self.in_save.is_run() && self.field != "message" {
            self.in_save = name.in_save(self.in_save);
        }
        Some(name)
    }

    /// `a.f(b)` and `f(a, b)` are the same.
    fn call(&mut self, call: &CallExpr) -> Option<Typed> {
        let trees: Vec<_> = call.target.as_deref().into_iter().chain(&call.args).collect();
        if let Some(kind) = LOOPS.into_iter().find(|kind| *kind == call.func_name) {
            return self.repeat(kind, &trees);
        }
        let (arguments, types) = self.check_all(trees)?;
        if let Some(operator) =
            OPERATORS.into_iter().chain(BUILT_IN).find(|operator| *operator == call.func_name)
        {
            let Some(of) = result_of(operator, &types) else {
                let types: Vec<_> = types.iter().map(Type::to_string).collect();
                return self.fault(format!(
                    "{} cannot take {}",
                    operator.trim_matches(['_', '@']),
                    types.join(" and ")
                ));
            };
            if let ([left, right], [left_type, right_type]) = (&arguments[..], &types[..])
                && [operators::EQUALS, operators::NOT_EQUALS, operators::IN].contains(&operator)
            {
                self.check_words(left, *right_type);
                self.check_words(right, *left_type);
            }
            self.check_times(&arguments);
            return Some((Expression::Operation(operator, arguments, of), of));
        }
        let name = self.find(&call.func_name, format_args!("function"), |name| {
            matches!(name.read, Lookup::Function(..))
        })?;
        let Lookup::Function(parameters, _) = name.read else { return None };
        let serves = |(given, wanted): (&Type, &Type)| {
            given.fits(*wanted) || (*given, *wanted) == (Type::Unit, Type::Hex)
        };
        if self.subject.is_none() && parameters.len() == 1 && !matches!(parameters, [Type::Hex]) {
            return self
                .fault(format!("{} looks round from a unit, and this rule is about an army", name.name));
        }
        if types.len() != parameters.len() || !types.iter().zip(parameters).all(serves) {
            let wanted: Vec<_> = parameters.iter().map(Type::to_string).collect();
            return self.fault(format!("{} takes ({})", name.name, wanted.join(", ")));
        }
        if let ("friends" | "enemies", [Expression::Constant(radius)]) = (name.name, &arguments[..])
            && radius.number() > Some(WIDEST as f64)
        {
            return self.fault(format!(
                "{} looks {WIDEST} hexes at most; nearest_friend and nearest_enemy have no limit",
                name.name
            ));
        }
        arguments.iter().zip(parameters).for_each(|(argument, wanted)| self.check_words(argument, *wanted));
        Some((Expression::Name(name, arguments), name.of))
    }

    /// `terrain == 'wood'` would never be true, and nobody would know.
    fn check_words(&mut self, expression: &Expression, compared_with: Type) {
        let (Type::Text(words) | Type::List(&Type::Text(words))) = compared_with else { return };
        match expression {
            Expression::Constant(Value::Text(word))
                if !(words.is_empty() || word.is_empty() || words.contains(&word.as_str())) =>
            {
                self.fault::<()>(format!(
                    "expected {}, found '{word}'{}",
                    one_of(words),
                    nearest(word, words.iter().copied())
                ));
            }
            Expression::List(items) => items.iter().for_each(|item| self.check_words(item, compared_with)),
            _ => {}
        }
    }

    /// Times compare as text, so `time > '9:00'` would be false at noon.
    fn check_times(&mut self, operands: &[Expression]) {
        if !operands.iter().any(|operand| matches!(operand, Expression::Name(name, _) if name.name == "time"))
        {
            return;
        }
        for operand in operands {
            if let Expression::Constant(Value::Text(text)) = operand
                && (text.len() != 5 || chrono::NaiveTime::parse_from_str(text, "%H:%M").is_err())
            {
                self.fault::<()>(format!("expected a whole 24-hour time such as '09:00', found '{text}'"));
            }
        }
    }

    fn repeat(&mut self, kind: &'static str, trees: &[&IdedExpr]) -> Option<Typed> {
        let [list, IdedExpr { expr: Expr::Ident(variable), .. }, body] = trees else {
            return self.fault(format!("write it as list.{kind}(x, ...)"));
        };
        if self.item.is_some() {
            return self.fault(format!(
                "{kind} may not stand inside another loop, which could run long; chain them instead"
            ));
        }
        let (list, of) = self.check(list)?;
        let Type::List(item) = of else {
            return self.fault(format!("{kind} needs a list, and this is a {of}"));
        };
        self.item = Some((variable.clone(), *item));
        let body = self.check(body);
        self.item = None;
        let (body, gives) = body?;
        let result = match kind {
            "map" => gives.list(),
            "filter" => (gives == Type::Bool).then_some(of),
            _ => (gives == Type::Bool).then_some(Type::Bool),
        };
        Some((
            Expression::Loop(kind, [list, body].into()),
            result.or_else(|| self.fault(format!("{kind} cannot use a {gives}")))?,
        ))
    }
}

/// The parser's own words are no help with habits from other languages.
fn advice(source: &str) -> Option<&'static str> {
    let has =
        |words: &[&str]| source.split_whitespace().any(|word| words.contains(&word.to_lowercase().as_str()));
    if has(&["and", "or", "not"]) {
        Some("write && for and, || for or, and ! for not")
    } else if has(&["="]) {
        Some("write == to compare")
    } else {
        None
    }
}

const OPERATORS: [&str; 18] = {
    use operators::*;
    [
        CONDITIONAL,
        LOGICAL_AND,
        LOGICAL_OR,
        LOGICAL_NOT,
        SUBSTRACT,
        ADD,
        MULTIPLY,
        DIVIDE,
        MODULO,
        EQUALS,
        NOT_EQUALS,
        GREATER_EQUALS,
        LESS_EQUALS,
        GREATER,
        LESS,
        NEGATE,
        INDEX,
        IN,
    ]
};

fn result_of(operator: &str, types: &[Type]) -> Option<Type> {
    use Type::{Bool, List, Number, Text};
    use operators::*;
    Some(match (operator, types) {
        (CONDITIONAL, [Bool, Text(_), Text(_)]) => TEXT,
        (CONDITIONAL, [Bool, yes, no]) if yes.fits(*no) => *yes,
        (LOGICAL_AND | LOGICAL_OR, [Bool, Bool]) | (LOGICAL_NOT, [Bool]) => Bool,
        (SUBSTRACT | ADD | MULTIPLY | DIVIDE | MODULO | "min" | "max", [Number, Number]) => Number,
        (NEGATE | "int" | "double", [Number])
        | ("size", [List(_)])
        | ("sum" | "min" | "max", [List(Number)]) => Number,
        (GREATER_EQUALS | LESS_EQUALS | GREATER | LESS, [Number, Number] | [Text(_), Text(_)]) => Bool,
        ("startsWith" | "endsWith" | "contains", [Text(_), Text(_)]) => Bool,
        (EQUALS | NOT_EQUALS, [left, right]) if left.fits(*right) => Bool,
        (IN, [item, List(of)]) if item.fits(**of) => Bool,
        (INDEX, [List(of), Number]) | ("first", [List(of)]) => **of,
        _ => return None,
    })
}
