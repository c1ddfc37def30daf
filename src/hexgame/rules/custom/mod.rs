//! Rules that a club writes in CEL. `docs/reference/rulebooks.md` is their manual.
//!
//! The `cel` crate parses them. It has no type check and no cost limit, and its functions cannot
//! borrow the facts, so its syntax tree is checked and run here.

mod basis;
mod compile;
mod evaluate;
mod every_way;
mod expression;
mod in_words;
mod message;
mod operations;
mod readings;
mod scope;
mod syntax;
mod value;
mod vocabulary;
mod warnings;

use serde_json::{Map, Value as Json};

use self::compile::{Compiler, Template};
use self::expression::Expression;
use self::operations::RunError;
use self::scope::Scope;
pub use self::vocabulary::reference as vocabulary;
use super::Part;
use super::prelude::*;
use crate::rulebook::{RuleSubject, RuleWarnings};

/// The steps that a finding costs, since grading asks the rule again, and the finding is then stored.
const STEPS_A_FINDING: usize = 2_000;

pub struct CelRule {
    /// `None` for a rule that ends the game, which is asked about each army.
    subject: Option<RuleSubject>,
    when: Expression,
    message: Template,
    /// Whether a unit that is fixed, routed or halted is let off.
    excuses: bool,
    /// The guessed values that its answer may rest on.
    pub rests_on: Vec<Assumption>,
    /// Whether its answer may turn on where the enemy is.
    pub mentions_enemy: bool,
    pub in_save: InSave,
}

impl CelRule {
    /// Returns every fault.
    pub fn compile(entry: &Map<String, Json>, level: Level) -> Result<Self, Vec<String>> {
        let text = |name| entry.get(name).and_then(Json::as_str);
        let (field, subject) = match text("when") {
            Some(_) => ("when", Some(text("on").and_then(|on| on.parse().ok()).unwrap_or(RuleSubject::Unit))),
            None => ("ends_game_when", None),
        };
        let settings = entry.get("settings").and_then(Json::as_object).cloned().unwrap_or_default();
        let mut compiler = Compiler::new(subject, settings);
        let source = text(field).unwrap_or_default();
        let when = compiler.condition(field, source);
        let Some(template) = text("message") else {
            compiler.faults.push("\"message\" is missing".into());
            return Err(compiler.faults);
        };
        let message = compiler.template(template);
        let Compiler { faults, rests_on, mentions_enemy, mut in_save, .. } = compiler;
        let Some(when) = when else { return Err(faults) };
        if !faults.is_empty() {
            return Err(faults);
        }
        let asks_undecoded = ["square", "piquet", "routed"].iter().any(|word| source.contains(word));
        if in_save.is_run() && asks_undecoded {
            in_save = InSave::UNDECODED_TOO;
        }
        // A note blames nobody, so it needs no excuses.
        let excuses = entry.get("excuses").and_then(Json::as_bool).unwrap_or(level != Level::Note);
        Ok(Self { subject, when, message, excuses, rests_on, mentions_enemy, in_save })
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

    pub fn warnings(&self) -> RuleWarnings {
        warnings::about(&self.when, self.subject)
    }

    /// What is found, if the rule applies.
    fn ask(
        &self,
        facts: Facts,
        unit: Option<&Counter>,
        deed: Option<&Deed>,
    ) -> Result<Option<Breach>, RunError> {
        let mut scope = Scope::new(facts, unit, deed);
        if !scope.holds(&self.when)? {
            return Ok(None);
        }
        // An enemy first seen in this phase may excuse, but never convict.
        if self.mentions_enemy && !Scope::new(facts.with_hindsight(), unit, deed).holds(&self.when)? {
            return Ok(None);
        }
        let Some(basis) = basis::basis(&scope, &self.when)? else { return Ok(None) };
        let mut message = message::fill_in(&mut scope, &self.message)?;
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
        let answer = self.ask(facts, unit, deed).transpose()?;
        facts.spend_for_club_rule(STEPS_A_FINDING);
        match answer {
            Ok(breach) => breach.raise(),
            Err(error) => {
                let reason =
                    format!("For {}, the rule {error}.", unit.map_or("the army", |unit| unit.label()));
                Some(Verdict::NotChecked(reason))
            }
        }
    }
}

impl Check for CelRule {
    fn after_movement(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        if self.subject != Some(RuleSubject::Unit) || (self.excuses && facts.is_helpless(unit)) {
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
        if self.subject.is_some() {
            return None;
        }
        self.verdict(facts, None, None)
    }
}
