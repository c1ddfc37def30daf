//! How a book's rules say what they find, and what they could not check.

use crate::geometry::table::Point;
use crate::ruling::{Finding, Measurement, Modifier, NotChecked};
use crate::tabletop::position::SettledState;
use crate::tabletop::prelude::*;

impl<B: Book> Play<'_, B> {
    /// Queries what looks wrong under the published rules, which the arbiter does not have.
    pub fn doubt(&mut self, key: Key, words: &str, measure: Option<Measure>) {
        self.find_that(Level::Query, "doubtful-order", Some(key), words, measure);
    }

    /// Adds a finding, if the book has the rule on. `words` follow the unit's name, if there is a unit.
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
        let message = match key {
            Some(key) => format!("{} {words}", self.label(key)),
            None => words.into(),
        };
        let mut finding = Finding::new(rule, &entry.clause, level, message);
        if level == Level::Violation && entry.penalty > 0 {
            finding.penalty = Some(entry.penalty);
        }
        if let Some(key) = key {
            if self[key].side == self.side() {
                finding.units.push(self[key].id.clone());
            }
            finding.on_table = Some(self.drawing(key, measure));
        }
        if !self.report.findings.contains(&finding) {
            self.report.findings.push(finding);
        }
    }

    /// What the page draws for a finding.
    fn drawing(&self, key: Key, measure: Option<Measure>) -> Measurement {
        let decimals = |points: Vec<Point>| points.into_iter().map(Point::decimal).collect();
        let figure = |length: i64| Some(Fixed(length).tidied().into());
        let outline = decimals(self[key].body.outline().points);
        match measure {
            Some(Measure { line, length, limit }) => {
                Measurement { outline, line: decimals(line), measured: figure(length), limit: figure(limit) }
            }
            None => Measurement { outline, line: Vec::new(), measured: None, limit: None },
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

    /// Finds a breach in the first of these faults that holds. Returns whether any did.
    pub fn breach_for_first<const N: usize>(
        &mut self,
        rule: &str,
        key: Key,
        faults: [(bool, &str); N],
    ) -> bool {
        let Some((_, words)) = faults.into_iter().find(|(holds, _)| *holds) else { return false };
        self.breach(rule, key, words, None);
        true
    }

    pub fn note(&mut self, rule: &str, key: Key, words: &str) {
        self.find_that(Level::Note, rule, Some(key), words, None);
    }

    /// Passes on scenario data that a rule needs. If it is missing, the report lists the rule as not checked.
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
            self.breach(
                rule,
                key,
                &words,
                Some(Measure { line: trace.way(), length: cost, limit: allowance }),
            );
        }
    }

    /// Holds a claimed modifier against the house modifiers.
    pub fn check_claim(&mut self, rule: &str, key: Key, claim: Option<i32>, modifiers: &[Modifier]) {
        let total: i32 = modifiers.iter().map(|modifier| modifier.by).sum();
        let sum = if modifiers.is_empty() { "none applies".into() } else { crate::input::listed(modifiers) };
        match claim {
            Some(claim) if claim != total => {
                let words = format!("claims {claim:+}, and the house modifiers come to {total:+}: {sum}.");
                self.breach(rule, key, &words, None);
            }
            _ if modifiers.is_empty() => {}
            _ => self.note(rule, key, &format!("is at {total:+}: {sum}.")),
        }
    }

    /// The club's text has settled a unit's state, so a result in this turn may not say otherwise.
    pub fn settle(&mut self, rule: &str, key: Key, state: State, words: &str) {
        if self.is_on(rule) {
            self[key].state = state;
            self[key].engaged = Some(self.half_turn());
            self.position.settled.push(SettledState { unit: key, state, rule: rule.into() });
            self.note(rule, key, words);
        }
    }
}
