//! How a book's rules say what they find, and roll their dice.

use super::movement::Trace;
use super::play::Play;
use super::{Book, Key, State};
use crate::geometry::table::{Fixed, Point, ROUNDING};
use crate::ruling::{Finding, Level, Measurement, Modifier, NotChecked, Roll};

/// A line on the table, its length as the rule counts it, and the limit.
pub struct Measure(pub Vec<Point>, pub i64, pub i64);

impl<B: Book> Play<'_, B> {
    /// What looks wrong under the published rules, which the arbiter does not have.
    pub fn doubt(&mut self, key: Key, words: &str, measure: Option<Measure>) {
        self.find_that(Level::Query, "doubtful-order", Some(key), words, measure);
    }

    /// `words` follow the unit's name, if there is a unit.
    pub fn find_that(
        &mut self,
        level: Level,
        rule: &str,
        key: Option<Key>,
        words: &str,
        measure: Option<Measure>,
    ) {
        let Some(entry) = self.book.rules.iter().find(|entry| entry.id == rule) else { return };
        let level = level.min(entry.level).min(self.gravest);
        let message = key.map_or(words.into(), |key| format!("{} {words}", self.label(key)));
        let mut finding = Finding::new(rule, &entry.clause, level, message);
        finding
            .units
            .extend(key.filter(|key| self[*key].side == self.side()).map(|key| self[key].id.clone()));
        finding.penalty = Some(entry.penalty).filter(|points| *points > 0 && level == Level::Violation);
        finding.on_table = key.map(|key| {
            let figures = measure.as_ref().map(|Measure(_, length, limit)| {
                [*length, *limit].map(|length| Fixed(length).tidied().into())
            });
            let line = measure.into_iter().flat_map(|Measure(line, ..)| line).map(Point::decimal).collect();
            Measurement {
                outline: self[key].body.outline().points.into_iter().map(Point::decimal).collect(),
                line,
                measured: figures.map(|[length, _]| length),
                limit: figures.map(|[_, limit]| limit),
            }
        });
        if !self.report.findings.contains(&finding) {
            self.report.findings.push(finding);
        }
    }

    /// Nothing that `judge` finds is graver than `level`.
    pub fn at_most(&mut self, level: Level, judge: impl FnOnce(&mut Self)) {
        let usual = self.gravest;
        self.gravest = level.min(usual);
        judge(self);
        self.gravest = usual;
    }

    /// Whether this file has already put the unit in breach of a rule.
    pub fn has_violation(&self, rule: &str, key: Key) -> bool {
        let is_that = |finding: &Finding| finding.rule == rule && finding.units.contains(&self[key].id);
        self.report.findings.iter().any(|finding| finding.level == Level::Violation && is_that(finding))
    }

    pub fn query(&mut self, rule: &str, key: Key, words: &str) {
        self.find_that(Level::Query, rule, Some(key), words, None);
    }

    pub fn breach(&mut self, rule: &str, key: Key, words: &str, measure: Option<Measure>) {
        self.find_that(Level::Violation, rule, Some(key), words, measure);
    }

    /// A breach for the first of these faults that holds.
    pub fn breach_if<const N: usize>(&mut self, rule: &str, key: Key, faults: [(bool, &str); N]) -> bool {
        let fault = faults.into_iter().find(|(holds, _)| *holds);
        fault.iter().for_each(|(_, words)| self.breach(rule, key, words, None));
        fault.is_some()
    }

    pub fn note(&mut self, rule: &str, key: Key, words: &str) {
        self.find_that(Level::Note, rule, Some(key), words, None);
    }

    /// Scenario data that a rule needs. Without it the rule is not checked.
    pub fn need<T>(&mut self, rule: &str, value: Option<T>, what: &str) -> Option<T> {
        if value.is_none() {
            self.leave_unchecked(rule, format!("The scenario does not give {what}."));
        }
        value
    }

    pub fn leave_unchecked(&mut self, rule: &str, reason: String) {
        let gap = NotChecked { rule: rule.into(), reason };
        if self.is_on(rule) && !self.report.not_checked.contains(&gap) {
            self.report.not_checked.push(gap);
        }
    }

    pub fn check_distance(&mut self, rule: &str, key: Key, trace: &Trace, cost: i64, allowance: i64) {
        if cost > allowance + ROUNDING {
            let words =
                format!("used {} of movement, and has {}.", self.length(cost), self.length(allowance));
            self.breach(rule, key, &words, Some(Measure(trace.way(), cost, allowance)));
        }
    }

    /// Holds a claimed modifier against the house modifiers.
    pub fn check_claim(&mut self, rule: &str, key: Key, claim: Option<i32>, modifiers: &[Modifier]) {
        let total: i32 = modifiers.iter().map(|modifier| modifier.by).sum();
        let sum = if modifiers.is_empty() { "none applies".into() } else { crate::input::listed(modifiers) };
        match claim.filter(|claim| *claim != total) {
            Some(claim) => self.breach(
                rule,
                key,
                &format!("claims {claim:+}, and the house modifiers come to {total:+}: {sum}."),
                None,
            ),
            None if !modifiers.is_empty() => self.note(rule, key, &format!("is at {total:+}: {sum}.")),
            None => {}
        }
    }

    /// The dice, and their total with the modifiers. `None` in a check before signing.
    pub fn roll(
        &mut self,
        what: String,
        (count, sides): (usize, u8),
        modifiers: Vec<Modifier>,
    ) -> Option<(Vec<u8>, i32)> {
        self.has_rolled = true;
        let dice: Option<Vec<_>> = self.dice.as_mut().map(|dice| (0..count).map(|_| dice(sides)).collect());
        let total = dice.as_ref().map(|dice| {
            dice.iter().copied().map(i32::from).chain(modifiers.iter().map(|modifier| modifier.by)).sum()
        });
        self.report.rolls.push(Roll {
            what,
            sides,
            dice: dice.clone().unwrap_or_default(),
            modifiers,
            total,
            outcome: None,
        });
        dice.zip(total)
    }

    /// Says what the last roll came to.
    pub fn tell_outcome(&mut self, outcome: String) {
        if let Some(roll) = self.report.rolls.last_mut() {
            roll.outcome = Some(outcome);
        }
    }

    /// Says which of two opposed totals is the higher, as in "Dragons wins by 2, 7 to 5".
    pub fn tell_winner(&mut self, mut totals: [(Key, i32); 2], wins: &str) {
        totals.sort_by_key(|(_, total)| *total);
        let [(_, low), (winner, high)] = totals;
        self.tell_outcome(if low == high {
            format!("A tie, at {high} each.")
        } else {
            format!("{} {wins} by {}, {high} to {low}.", self.label(winner), high - low)
        });
    }

    /// The club's text has settled a unit's state, so a result in this turn may not say otherwise.
    pub fn settle(&mut self, rule: &str, key: Key, state: State, words: &str) {
        if self.is_on(rule) {
            (self[key].state, self[key].engaged) = (state, Some(self.half_turn()));
            self.position.settled.push((key, state, rule.into()));
            self.note(rule, key, words);
        }
    }
}

/// Those that apply.
pub fn modifiers<const N: usize>(all: [(bool, i32, &str); N]) -> Vec<Modifier> {
    all.into_iter()
        .filter(|(applies, by, _)| *applies && *by != 0)
        .map(|(_, by, why)| Modifier { by, why: why.into() })
        .collect()
}
