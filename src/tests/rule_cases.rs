//! Runs the model-labelled cases in `cases/`, each turned, mirrored and with the sides swapped.
//!
//! `# RULE` opens a rule's cases, and the [`Sketch`] lines under it are common to them. A case opens
//! with `guilty:`, `innocent:` or `boundary:`. `= violation IDS`, `= query IDS`, `= note IDS` and
//! `= not checked` are what the rule must find in the last report, and it must find nothing else.
//! `= says TEXT` must be in a message.

use std::collections::BTreeSet;

use super::sketch::{Sketch, Symmetry};
use crate::engine::built_in_rulebook;

const FILES: [(&str, &str); 11] = [
    ("ladder", include_str!("cases/ladder.txt")),
    ("nhwc", include_str!("cases/readings.txt")),
    ("battleground", include_str!("cases/saves.txt")),
    ("nhwc", include_str!("cases/nhwc-skirmishers.txt")),
    ("nhwc", include_str!("cases/nhwc-formed.txt")),
    ("nhwc", include_str!("cases/nhwc-fire.txt")),
    ("battleground", include_str!("cases/infantry.txt")),
    ("battleground", include_str!("cases/cavalry.txt")),
    ("battleground", include_str!("cases/guns-officers-wagons.txt")),
    ("battleground", include_str!("cases/darkness.txt")),
    ("battleground", include_str!("cases/common.txt")),
];

#[derive(Clone, Default)]
struct Case {
    book: &'static str,
    rule: &'static str,
    kind: &'static str,
    about: &'static str,
    sketch: String,
    expected: BTreeSet<String>,
    says: Vec<&'static str>,
}

fn cases() -> Vec<Case> {
    let mut cases: Vec<Case> = Vec::new();
    for (book, text) in FILES {
        let (mut common, mut in_case) = (Case::default(), false);
        for line in text.lines().map(str::trim) {
            if let Some(rule) = line.strip_prefix("# ") {
                (common, in_case) =
                    (Case { book, rule, sketch: format!("book {book}"), ..Case::default() }, false);
            } else if let Some((kind @ ("guilty" | "innocent" | "boundary"), about)) = line.split_once(": ") {
                cases.push(Case { kind, about, ..common.clone() });
                in_case = true;
            } else {
                cases.last_mut().filter(|_| in_case).unwrap_or(&mut common).add(line);
            }
        }
    }
    cases
}

impl Case {
    fn add(&mut self, line: &'static str) {
        match line.strip_prefix("= ").map(|verdict| verdict.split_once(' ').unwrap_or((verdict, "-"))) {
            None => self.sketch += &format!("\n{line}"),
            Some(("says", text)) => self.says.push(text),
            Some((level, ids)) => self.expected.extend(ids.split(' ').map(|id| format!("{level} {id}"))),
        }
    }

    fn fault(&self, symmetry: Symmetry) -> Option<String> {
        let mut sketch = Sketch::turned(&self.sketch, symmetry);
        if sketch.turns.is_empty() {
            sketch = Sketch::turned(&format!("{}\n> french", self.sketch), symmetry);
        }
        let report = match sketch.try_reports("umpire") {
            Ok(mut reports) => reports.pop()?,
            Err(refusal) => return Some(format!("refused: {refusal}")),
        };
        let findings: Vec<_> = report.findings.iter().filter(|finding| finding.rule == self.rule).collect();
        let mut found = BTreeSet::new();
        for finding in &findings {
            let nobody = finding.units.is_empty().then_some("-");
            found.extend(
                finding
                    .units
                    .iter()
                    .map(String::as_str)
                    .chain(nobody)
                    .map(|id| format!("{} {id}", finding.level)),
            );
        }
        found.extend(
            report
                .not_checked
                .iter()
                .filter(|entry| entry.rule == self.rule)
                .map(|_| "not checked".to_owned()),
        );
        let messages: Vec<_> = findings.iter().map(|finding| &finding.message).collect();
        // Messages name hexes and facings, so they are read on the unturned board only.
        let unturned = symmetry.sixths == 0 && !symmetry.mirrored;
        let unsaid =
            self.says.iter().any(|text| unturned && !messages.iter().any(|message| message.contains(text)));
        (found != self.expected || unsaid)
            .then(|| format!("expected {:?} {:?}, found {found:?} {messages:?}", self.expected, self.says))
    }
}

#[test]
fn every_case_holds_however_the_board_is_turned() {
    let fault = |case: &Case| {
        let (symmetry, fault) =
            Symmetry::all().find_map(|symmetry| Some((symmetry, case.fault(symmetry)?)))?;
        Some(format!("{} {}, {}: {fault} ({symmetry:?})", case.book, case.rule, case.about))
    };
    let faults: Vec<_> = cases().iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn every_rule_is_explained_and_has_guilty_innocent_and_boundary_cases() {
    let cases = cases();
    for case in &cases {
        assert!(
            case.kind != "guilty" || !case.expected.is_empty(),
            "{}: guilty, yet nothing is expected",
            case.about
        );
        assert!(
            case.kind != "innocent" || case.expected.is_empty(),
            "{}: innocent, yet a finding is expected",
            case.about
        );
    }
    let mut unused: BTreeSet<_> = crate::hexgame::rules::ALL.iter().map(|rule| rule.id).collect();
    for name in ["battleground", "nhwc", "ladder"] {
        let book = built_in_rulebook("", name).unwrap();
        for entry in &book.rules {
            let (id, explanation) = (entry.id.as_str(), &entry.explanation);
            unused.remove(id);
            assert!(explanation.ends_with('.') && !explanation.contains('{'), "{id}: {explanation}");
            for kind in ["guilty", "innocent", "boundary"] {
                let covers = |case: &Case| {
                    (case.rule, case.kind) == (id, kind) && (case.book == name || entry.is_common())
                };
                assert!(cases.iter().any(covers), "{name} {id} has no {kind} case");
            }
        }
    }
    assert_eq!(unused, BTreeSet::new(), "checks that are in no book");
}
