//! What an expression is asked about, and what its answer has turned on so far.

use std::cell::Cell;

use super::value::Value;
use crate::hexgame::rules::prelude::*;

/// Steps for one unit. A loop over a whole real army takes a few thousand.
const BUDGET: usize = 20_000;

pub struct Scope<'a> {
    pub facts: Facts<'a>,
    /// The unit being judged. It may be a copy, as the unit was at the time.
    subject: Option<&'a Counter>,
    pub deed: Option<&'a Deed>,
    /// The value of the loop's variable.
    pub item: Value,
    /// The steps that are left.
    pub budget: usize,
    pub reading: Reading,
    pub guesses: Guesses,
    /// The answer may turn on what the side does not surely know: a distant enemy, or an exact strength.
    pub turns_on_unseen: Cell<bool>,
    /// A strength was read of which the side knows only the first digit.
    pub has_rough_figure: Cell<bool>,
}

/// What is taken to have happened, where a save does not prove it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    Likeliest,
    /// Other units acted later, wherever they can have.
    FewestActions,
    /// There were attacks besides, which left no trace.
    MostActions,
    FewestAttackers,
    MostAttackers,
}

/// The things that a save does not prove, and that an answer has turned on so far.
#[derive(Clone, Copy, Default)]
pub struct Guesses {
    pub way: bool,
    pub actions: bool,
    pub attackers: bool,
}

impl<'a> Scope<'a> {
    pub fn new(facts: Facts<'a>, subject: Option<&'a Counter>, deed: Option<&'a Deed>) -> Self {
        Self {
            facts,
            subject,
            deed,
            item: Value::Nothing,
            budget: BUDGET,
            reading: Reading::Likeliest,
            guesses: Guesses::default(),
            turns_on_unseen: Cell::new(false),
            has_rough_figure: Cell::new(false),
        }
    }

    /// A fresh scope for the same question.
    pub fn again(&self, reading: Reading) -> Self {
        Self { reading, ..Self::new(self.facts, self.subject, self.deed) }
    }

    /// Notes that the answer turns on enemies up to this far away, who may be beyond sure sight.
    pub fn look_as_far_as(&self, hexes: u32) {
        if self.facts.sure_range().is_some_and(|range| range < hexes) {
            self.turns_on_unseen.set(true);
        }
    }

    /// The unit being judged. `None` for a rule about an army.
    pub fn judged(&self) -> Option<&'a Counter> {
        self.subject
    }

    pub fn unit(&self, value: &Value) -> Option<&'a Counter> {
        let Value::Unit(key) = *value else { return None };
        match self.subject {
            Some(subject) if subject.key == key => Some(subject),
            _ => Some(self.facts.unit(key)),
        }
    }

    /// The hex that a value is, or in which it stands if it is a unit.
    pub fn hex(&self, value: &Value) -> Option<Hex> {
        if let Value::Hex(hex, _) = value { Some(*hex) } else { self.unit(value).map(|unit| unit.at) }
    }
}
