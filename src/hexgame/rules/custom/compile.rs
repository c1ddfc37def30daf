//! Checks a CEL expression against the vocabulary, so that a slip shows when the book is loaded.

use cel::IdedExpr;
use cel::common::ast::{CallExpr, Expr, LiteralValue, SelectExpr};
use serde_json::{Map, Value as Json};
use strum::VariantNames;

use super::expression::{Expression, FUNCTIONS, Loop, LoopKind, Operator};
use super::syntax;
use super::value::{TEXT, Type, Value};
use super::vocabulary::{self, Lookup, Name, WIDEST};
use crate::hexgame::model::Assumption;
use crate::hexgame::rules::InSave;
use crate::input::slips::comma_in_number;
use crate::input::{nearest, one_of};
use crate::rulebook::RuleSubject;

const MAX_IN_A_MESSAGE: usize = 12;

type Typed = (Expression, Type);

/// A rule's message, as pieces of text. Each but the last is followed by the value of an expression.
pub type Template = Vec<(String, Option<Expression>)>;

/// Checks one rule's expressions, and notes what they turn on. A method that gives `None` has added to `faults`.
pub struct Compiler {
    /// `None` for a rule that ends the game.
    subject: Option<RuleSubject>,
    settings: Map<String, Json>,
    /// Inside a loop: the name and the type of its variable.
    item: Option<(String, Type)>,
    /// The field of the rule that is being checked, for naming it in a fault.
    field: &'static str,
    pub faults: Vec<String>,
    pub rests_on: Vec<Assumption>,
    pub mentions_enemy: bool,
    pub in_save: InSave,
}

/// What a word is looked up as.
#[derive(Clone, Copy)]
enum Role {
    Global,
    FieldOf(Type),
    Function,
}

impl Role {
    fn fits(self, name: &Name) -> bool {
        match self {
            Self::Global => matches!(name.read, Lookup::Global(_)),
            Self::FieldOf(owner) => name.owner() == Some(owner),
            Self::Function => matches!(name.read, Lookup::Function(..)),
        }
    }

    fn find(self, word: &str) -> Option<&'static Name> {
        vocabulary::all().find(|name| name.name == word && self.fits(name))
    }

    /// The fault for a word that is not in the vocabulary, with the nearest that is.
    fn unknown(self, word: &str) -> String {
        let mut known: Vec<_> =
            vocabulary::all().filter(|name| self.fits(name)).map(|name| name.name).collect();
        let what = match self {
            Self::Global => "name".to_owned(),
            Self::FieldOf(owner) => format!("field of this {owner}"),
            Self::Function => {
                known.extend(LoopKind::VARIANTS);
                known.extend(FUNCTIONS.map(|(name, _)| name));
                "function".to_owned()
            }
        };
        format!("\"{word}\" is no {what}{}", nearest(word, known.into_iter()))
    }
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
            in_save: if subject == Some(RuleSubject::Action) {
                InSave::SHOWN_ACTIONS
            } else {
                InSave::Judged
            },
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
    pub fn template(&mut self, template: &str) -> Template {
        self.field = "message";
        if template.matches('{').count() > MAX_IN_A_MESSAGE {
            self.add_fault(format!("a message may hold {MAX_IN_A_MESSAGE} expressions"));
            return Vec::new();
        }
        // A guess that is only quoted in the message does not decide the breach.
        let condition_rests_on = self.rests_on.clone();
        let mut pieces = Vec::new();
        let mut rest = template;
        while let Some((text, after)) = rest.split_once('{') {
            let Some((source, after)) = after.split_once('}') else {
                self.add_fault("a { has no }");
                break;
            };
            let value = match self.parse(source) {
                Some((_, of @ (Type::Action | Type::Army))) => {
                    self.fault(format!("name a field of the {of}"))
                }
                Some((value, _)) => Some(value),
                None => None,
            };
            pieces.push((text.into(), value));
            rest = after;
        }
        pieces.push((rest.into(), None));
        self.rests_on = condition_rests_on;
        pieces
    }

    fn add_fault(&mut self, cause: impl std::fmt::Display) {
        self.faults.push(format!("in \"{}\": {cause}", self.field));
    }

    /// Adds a fault, and gives up on the expression.
    fn fault<T>(&mut self, cause: impl std::fmt::Display) -> Option<T> {
        self.add_fault(cause);
        None
    }

    fn parse(&mut self, source: &str) -> Option<Typed> {
        crate::input::stop_if_abandoned();
        let tree = match syntax::parse(source) {
            Ok(tree) => tree,
            Err(cause) => return self.fault(cause),
        };
        let checked = self.check(&tree);
        // `friends(1,200)` parses, as two arguments, so the comma may be what went wrong.
        if checked.is_none()
            && let Some(slip) = comma_in_number(source)
        {
            self.add_fault(slip);
        }
        checked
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
                self.setting(&select.field)
            }
            Expr::Select(select) => self.select(select),
            Expr::List(list) => self.list(&list.elements),
            Expr::Call(call) => self.call(call),
            _ => self.fault(
                "rules use only true, false, numbers, text and lists; for a unit that is not there, \
                 ask .exists",
            ),
        }
    }

    /// Checks every one, even after a fault, so that all the faults are listed.
    fn check_all<'t>(
        &mut self,
        trees: impl IntoIterator<Item = &'t IdedExpr>,
    ) -> Option<(Vec<Expression>, Vec<Type>)> {
        let checked: Vec<_> = trees.into_iter().map(|tree| self.check(tree)).collect();
        checked.into_iter().collect()
    }

    /// `settings.hexes` becomes the number that the rule's settings give.
    fn setting(&mut self, name: &str) -> Option<Typed> {
        let Some(number) = self.settings.get(name).and_then(Json::as_i64) else {
            let hint = nearest(name, self.settings.keys().map(String::as_str));
            return self.fault(format!("the rule has no setting \"{name}\"{hint}"));
        };
        Some((Expression::Constant(Value::Int(number)), Type::Number))
    }

    /// A field, such as `unit.strength`.
    fn select(&mut self, select: &SelectExpr) -> Option<Typed> {
        let (owner, of) = self.check(&select.operand)?;
        let is_field_of = |owner| Role::FieldOf(owner).find(&select.field).is_some();
        if of == Type::Unit && is_field_of(Type::Hex) && !is_field_of(Type::Unit) {
            return self.fault(format!("that is a field of the unit's hex: write .hex.{}", select.field));
        }
        let name = self.use_name(&select.field, Role::FieldOf(of))?;
        Some((Expression::Name(name, vec![owner]), name.value_type))
    }

    fn list(&mut self, elements: &[IdedExpr]) -> Option<Typed> {
        let (items, types) = self.check_all(elements)?;
        if let Some(first) = types.first()
            && types.iter().all(|other| other.fits(*first))
            && let Some(of) = first.list()
        {
            return Some((Expression::List(items), of));
        }
        self.fault("a list holds one or more values of one type")
    }

    /// A word that stands alone, such as `unit` or the loop's variable.
    fn global(&mut self, word: &str) -> Option<Typed> {
        if let Some((item, of)) = &self.item
            && item == word
        {
            return Some((Expression::Item, *of));
        }
        if word == "action" && self.subject != Some(RuleSubject::Action) {
            return self.fault("only a rule with on = \"action\" has an action");
        }
        if word == "unit" && self.subject.is_none() {
            return self.fault("a rule that ends the game is about an army, not a unit");
        }
        let name = self.use_name(word, Role::Global)?;
        Some((Expression::Name(name, Vec::new()), name.value_type))
    }

    /// Looks a word up in the vocabulary, and notes what the rule now turns on.
    fn use_name(&mut self, word: &str, role: Role) -> Option<&'static Name> {
        let Some(name) = role.find(word) else { return self.fault(role.unknown(word)) };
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
        if let Ok(kind) = call.func_name.parse() {
            return self.repeat(kind, &trees);
        }
        let (arguments, types) = self.check_all(trees)?;
        match Operator::named(&call.func_name) {
            Some(operator) => self.operation(operator, &call.func_name, arguments, &types),
            None => self.function(&call.func_name, arguments, &types),
        }
    }

    /// `written` is the parser's name for the operator.
    fn operation(
        &mut self,
        operator: Operator,
        written: &str,
        operands: Vec<Expression>,
        types: &[Type],
    ) -> Option<Typed> {
        let Some(of) = operator.result(types) else {
            let symbol = written.trim_matches(['_', '@']);
            let types: Vec<_> = types.iter().map(Type::to_string).collect();
            return self.fault(format!("{symbol} cannot take {}", types.join(" and ")));
        };
        if operator.tests_equality() {
            self.check_words(&operands[0], types[1]);
            self.check_words(&operands[1], types[0]);
        }
        self.check_times(&operands);
        Some((Expression::Operation(operator, operands, of), of))
    }

    /// A call of one of the vocabulary's functions.
    fn function(&mut self, word: &str, arguments: Vec<Expression>, types: &[Type]) -> Option<Typed> {
        let name = self.use_name(word, Role::Function)?;
        let Lookup::Function(parameters, _) = name.read else { return None };
        let needs_judged_unit = parameters.len() == 1 && parameters[0] != Type::Hex;
        if needs_judged_unit && self.subject.is_none() {
            return self.fault(format!("{word} looks round from a unit, and this rule is about an army"));
        }
        // A unit may stand for its hex.
        let serves = |(given, wanted): (&Type, &Type)| {
            given.fits(*wanted) || (*given, *wanted) == (Type::Unit, Type::Hex)
        };
        if types.len() != parameters.len() || !types.iter().zip(parameters).all(serves) {
            let wanted: Vec<_> = parameters.iter().map(Type::to_string).collect();
            return self.fault(format!("{word} takes ({})", wanted.join(", ")));
        }
        if let ("friends" | "enemies", [Expression::Constant(radius)]) = (word, &arguments[..])
            && radius.number() > Some(WIDEST as f64)
        {
            return self.fault(format!(
                "{word} looks {WIDEST} hexes at most; nearest_friend and nearest_enemy have no limit"
            ));
        }
        for (argument, wanted) in arguments.iter().zip(parameters) {
            self.check_words(argument, *wanted);
        }
        Some((Expression::Name(name, arguments), name.value_type))
    }

    /// Refuses a word that a name can never be. `terrain == 'wood'` would never be true, and nobody would know.
    fn check_words(&mut self, expression: &Expression, compared_with: Type) {
        let (Type::Text(words) | Type::List(&Type::Text(words))) = compared_with else { return };
        match expression {
            Expression::Constant(Value::Text(word)) => {
                let is_possible = words.is_empty() || word.is_empty() || words.contains(&word.as_str());
                if !is_possible {
                    let hint = nearest(word, words.iter().copied());
                    self.add_fault(format!("expected {}, found '{word}'{hint}", one_of(words)));
                }
            }
            Expression::List(items) => {
                for item in items {
                    self.check_words(item, compared_with);
                }
            }
            _ => {}
        }
    }

    /// Times compare as text, so `time > '9:00'` would be false at noon.
    fn check_times(&mut self, operands: &[Expression]) {
        let is_time =
            |operand: &Expression| matches!(operand, Expression::Name(name, _) if name.name == "time");
        if !operands.iter().any(is_time) {
            return;
        }
        for operand in operands {
            if let Expression::Constant(Value::Text(text)) = operand
                && (text.len() != 5 || chrono::NaiveTime::parse_from_str(text, "%H:%M").is_err())
            {
                self.add_fault(format!("expected a whole 24-hour time such as '09:00', found '{text}'"));
            }
        }
    }

    /// A loop, such as `list.exists(x, body)`.
    fn repeat(&mut self, kind: LoopKind, trees: &[&IdedExpr]) -> Option<Typed> {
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
            LoopKind::Map => gives.list(),
            _ if gives != Type::Bool => None,
            LoopKind::Filter => Some(of),
            LoopKind::Exists | LoopKind::All | LoopKind::ExistsOne => Some(Type::Bool),
        };
        let Some(result) = result else { return self.fault(format!("{kind} cannot use a {gives}")) };
        Some((Expression::Loop(kind, Box::new(Loop { list, body })), result))
    }
}
