//! Whose move a finding is against. A save can settle the light of an earlier part, and so raise or clear findings there.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::moves::{MoveLog, Seq};
use crate::ruling::{Finding, Level, Report};

/// The name of the view that has every finding.
pub(super) const UMPIRES_VIEW: &str = "umpire";

/// By view: the gravest level of each rule under which it blames a part.
pub type Flagged = BTreeMap<String, BTreeMap<String, Level>>;

/// What one part's save showed of an earlier part.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settlement {
    /// The earlier part.
    pub seq: Seq,
    /// The earlier part's place among those that then stood. Findings name it by this.
    pub part: u32,
    pub raised: Flagged,
    /// Rules that the earlier part did not break after all.
    pub cleared: BTreeSet<String>,
}

/// The place of the earlier part that a finding is about. `None` if it is about its own report's.
pub fn part_of(finding: &Finding) -> Option<u32> {
    finding.earlier.as_ref().map(|earlier| earlier.part)
}

/// What a part's reports hold against that part itself.
pub fn flagged(reports: &[Report]) -> Flagged {
    flagged_against(reports, None)
}

fn flagged_against(reports: &[Report], part: Option<u32>) -> Flagged {
    let mut flagged = Flagged::new();
    // The check of a save whose turn was not ended holds nothing against anyone.
    for report in reports.iter().filter(|report| !report.unsent) {
        let blames = |finding: &&Finding| finding.level > Level::Note && part_of(finding) == part;
        for finding in report.findings.iter().filter(blames) {
            raise(&mut flagged, &report.view, &finding.rule, finding.level);
        }
    }
    flagged
}

/// Flags a rule in a view, unless it is already flagged at a graver level.
pub(super) fn raise(flagged: &mut Flagged, view: &str, rule: &str, level: Level) {
    let gravest = flagged.entry(view.into()).or_default().entry(rule.into()).or_insert(level);
    *gravest = level.max(*gravest);
}

/// The rules that were broken beyond doubt.
pub(super) fn violated(flagged: &Flagged) -> impl Iterator<Item = &str> {
    let rules = flagged.get(UMPIRES_VIEW).into_iter().flatten();
    rules.filter(|(_, level)| **level == Level::Violation).map(|(rule, _)| rule.as_str())
}

/// Whether any part broke a rule, given one view's reports on the parts of a game from its first.
pub fn any_violation_stands(reports: &[Report]) -> bool {
    // Each finding, with the place of the part that it is about.
    let mut findings = Vec::new();
    for (own_part, report) in (1..).zip(reports) {
        findings
            .extend(report.findings.iter().map(|finding| (part_of(finding).unwrap_or(own_part), finding)));
    }
    // A later save clears a rule by giving nothing graver than a note under it.
    let is_cleared = |part: u32, rule: &str| {
        let later = findings
            .iter()
            .filter(|(about, new)| *about == part && new.earlier.is_some() && new.rule == rule);
        later.map(|(_, new)| new.level).max() == Some(Level::Note)
    };
    findings
        .iter()
        .any(|(part, finding)| finding.level == Level::Violation && !is_cleared(*part, &finding.rule))
}

impl Settlement {
    /// All that a part's reports say of the parts in `moves`.
    pub fn all_in(reports: &[Report], moves: &MoveLog) -> Vec<Self> {
        let findings = || reports.iter().flat_map(|report| &report.findings);
        let parts: BTreeSet<_> = findings().filter_map(part_of).collect();
        let settle = |(part, seq)| {
            let raised = flagged_against(reports, Some(part));
            let cleared = findings()
                .filter(|finding| part_of(finding) == Some(part))
                .filter(|finding| raised.values().all(|rules| !rules.contains_key(&finding.rule)))
                .map(|finding| finding.rule.clone())
                .collect();
            Self { seq, part, raised, cleared }
        };
        (1..).zip(moves.standing()).filter(|(part, _)| parts.contains(part)).map(settle).collect()
    }

    pub fn raises(&self, rule: &str) -> bool {
        self.raised.values().any(|rules| rules.contains_key(rule))
    }

    pub(super) fn is_about(&self, seq: Seq, rule: &str) -> bool {
        self.seq == seq && (self.raises(rule) || self.cleared.contains(rule))
    }
}
