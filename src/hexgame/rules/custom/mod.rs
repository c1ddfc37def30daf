//! Rules that a club writes in CEL. `docs/reference/rulebooks.md` is their manual.
//!
//! The `cel` crate parses them. It has no type check and no cost limit, and its functions cannot
//! borrow the facts, so its syntax tree is checked and run here.

mod compile;
mod doubts;
mod evaluate;
mod every_way;
mod in_words;
mod readings;
mod value;
mod vocabulary;

use serde_json::{Map, Value as Json};

use self::compile::{Compiler, Expression};
use self::evaluate::{Scope, Trouble};
pub use self::vocabulary::reference as vocabulary;
use super::Part;
use super::prelude::*;
use crate::rulebook::{RuleWarnings, RuleSubject};

/// What a finding is charged, since grading asks the rule again, and it is then stored.
const STEPS_A_FINDING: usize = 2_000;

pub struct CelRule {
    /// `None` for a rule that ends the game, which is asked about each army.
    subject: Option<RuleSubject>,
    when: Expression,
    /// Text, each piece followed by a value.
    message: Vec<(String, Option<Expression>)>,
    excuses: bool,
    rests_on: Vec<Assumption>,
    mentions_enemy: bool,
    pub in_save: InSave,
}

impl CelRule {
    /// A note blames nobody, so it needs no excuses. Returns every fault.
    pub fn compile(entry: &Map<String, Json>, is_note: bool) -> Result<Self, Vec<String>> {
        let text = |name| entry.get(name).and_then(Json::as_str);
        let (field, subject) = match text("when") {
            Some(_) => ("when", Some(text("on").and_then(|on| on.parse().ok()).unwrap_or(RuleSubject::Unit))),
            None => ("ends_game_when", None),
        };
        let settings = entry.get("settings").and_then(Json::as_object).cloned().unwrap_or_default();
        let mut compiler = Compiler::new(subject, settings);
        let source = text(field).unwrap_or_default().to_owned();
        let when = compiler.condition(field, &source);
        let asks_undecoded = ["square", "piquet", "routed"].iter().any(|word| source.contains(word));
        let message = match text("message") {
            Some(template) => compiler.template(template),
            None => return Err([compiler.faults, vec!["\"message\" is missing".into()]].concat()),
        };
        match when {
            Some(when) if compiler.faults.is_empty() => Ok(Self {
                in_save: if compiler.in_save.is_run() && asks_undecoded {
                    InSave::UNDECODED_TOO
                } else {
                    compiler.in_save
                },
                subject,
                when,
                message,
                excuses: entry.get("excuses").and_then(Json::as_bool).unwrap_or(!is_note),
                rests_on: compiler.rests_on,
                mentions_enemy: compiler.mentions_enemy,
            }),
            _ => Err(compiler.faults),
        }
    }

    /// What it checks, in a sentence with no code.
    pub fn describe(&self) -> String {
        let occasion = match self.subject {
            Some(RuleSubject::Unit) => "It applies to a unit if, as its movement ends,",
            Some(RuleSubject::Action) => "It applies to a unit's action if",
            None => "The game ends when, for either army,",
        };
        format!("{occasion} {}.", in_words::condition(&self.when))
    }

    pub fn doubts(&self) -> RuleWarnings {
        doubts::about(&self.when, self.subject)
    }

    /// The guessed values that it may rest on, and whether it may turn on distance to the enemy.
    pub fn dependencies(&self) -> (Vec<Assumption>, bool) {
        (self.rests_on.clone(), self.mentions_enemy)
    }

    /// What is found, if the rule applies.
    fn ask(
        &self,
        facts: Facts,
        unit: Option<&Counter>,
        deed: Option<&Deed>,
    ) -> Result<Option<Breach>, Trouble> {
        let mut scope = Scope::new(facts, unit, deed);
        // An enemy first seen in this phase may excuse, but never convict.
        let excused_in_hindsight = || Scope::new(facts.with_hindsight(), unit, deed).holds(&self.when);
        if !scope.holds(&self.when)? || self.mentions_enemy && !excused_in_hindsight()? {
            return Ok(None);
        }
        let Some(basis) = scope.basis(&self.when)? else { return Ok(None) };
        let mut message = Message::default();
        for (text, value) in &self.message {
            message = message.then(text);
            if let Some(value) = value {
                message = scope.write(message, value)?;
            }
        }
        if unit.is_some() {
            message.0.push(Part::Whereabouts);
        }
        Ok(Some(Breach::worded(message).based_on(basis)))
    }

    fn verdict(&self, facts: Facts, unit: Option<&Counter>, deed: Option<&Deed>) -> Option<Verdict> {
        // A rule that ends the game is asked only twice a move, so it is outside the move's budget.
        if unit.is_some() && facts.is_out_of_steps() {
            return Some(Verdict::NotChecked("The move has used up its steps.".into()));
        }
        let answer = self.ask(facts, unit, deed);
        facts.spend_steps(if matches!(answer, Ok(None)) { 0 } else { STEPS_A_FINDING });
        match answer {
            Ok(breach) => breach?.raise(),
            Err(trouble) => {
                let reason =
                    format!("For {}, the rule {trouble}.", unit.map_or("the army", |unit| unit.label()));
                Some(Verdict::NotChecked(reason))
            }
        }
    }
}

impl Check for CelRule {
    fn after_movement(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        if self.subject != Some(RuleSubject::Unit) || self.excuses && facts.is_helpless(unit) {
            return None;
        }
        self.verdict(facts, Some(unit), None)
    }

    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        if self.subject != Some(RuleSubject::Action) || !deed.is_action() {
            return None;
        }
        self.verdict(facts, Some(unit), Some(deed))
    }

    fn ends_game(&self, facts: Facts) -> Option<Verdict> {
        self.subject.is_none().then(|| self.verdict(facts, None, None))?
    }
}
