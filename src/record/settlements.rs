//! Whose move a finding is against. A save can settle the light of an earlier part, and so raise or clear findings there.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Part;
use super::disputes::Dispute;
use crate::moves::MoveLog;
use crate::ruling::{Finding, Level, Report};

/// By view: the gravest level of each rule under which it blames a part.
pub type Flagged = BTreeMap<String, BTreeMap<String, Level>>;

/// What one part's save showed of an earlier part.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settlement {
    /// The earlier part.
    pub seq: i32,
    /// Its place among the parts that then stood, by which findings name it.
    pub part: u32,
    pub raised: Flagged,
    /// Rules that it did not break after all.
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

fn raise(flagged: &mut Flagged, view: &str, rule: &str, level: Level) {
    let gravest = flagged.entry(view.into()).or_default().entry(rule.into()).or_insert(level);
    *gravest = level.max(*gravest);
}

/// Whether any part broke a rule, given one view's reports on the parts of a game from its first.
pub fn any_violation_stands(reports: &[Report]) -> bool {
    let of_parts = || {
        (1..).zip(reports).flat_map(|(own, report)| {
            report.findings.iter().map(move |finding| (part_of(finding).unwrap_or(own), finding))
        })
    };
    let is_cleared = |part: u32, rule: &str| {
        let later = of_parts().filter(|(of, new)| *of == part && new.earlier.is_some() && new.rule == rule);
        later.map(|(_, new)| new.level).max() == Some(Level::Note)
    };
    of_parts().any(|(part, finding)| finding.level == Level::Violation && !is_cleared(part, &finding.rule))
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

    fn is_about(&self, seq: i32, rule: &str) -> bool {
        self.seq == seq && (self.raises(rule) || self.cleared.contains(rule))
    }
}

impl Part {
    /// The part that a finding in one of this part's reports is about.
    pub fn seq_of(&self, finding: &Finding) -> i32 {
        let settled = self.settles.iter().find(|settlement| Some(settlement.part) == part_of(finding));
        settled.map_or(self.seq(), |settlement| settlement.seq)
    }
}

/// A settlement that holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Settled {
    /// The part whose save showed it.
    pub by: i32,
    pub settlement: Settlement,
    /// The answers given while it was in doubt. They count again if part `by` is undone.
    set_aside: Vec<Dispute>,
}

/// The settlements that hold in a game. The entries rebuild it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Settlements(Vec<Settled>);

impl Settlements {
    /// Each matter that part `by` settles starts afresh, since it was answered on other facts.
    pub fn add(&mut self, by: i32, settlements: &[Settlement], disputes: &mut Vec<Dispute>) {
        for settlement in settlements.iter().cloned() {
            let set_aside = disputes
                .extract_if(.., |dispute| settlement.is_about(dispute.seq, &dispute.matter))
                .collect();
            self.0.push(Settled { by, settlement, set_aside });
        }
    }

    /// One that is undone together with its earlier part stays, since it says why that part was played again.
    pub fn undo(&mut self, seqs: &[i32], disputes: &mut Vec<Dispute>) {
        let lapses = |each: &mut Settled| seqs.contains(&each.by) && !seqs.contains(&each.settlement.seq);
        for Settled { settlement, set_aside, .. } in self.0.extract_if(.., lapses) {
            disputes.retain(|dispute| !settlement.is_about(dispute.seq, &dispute.matter));
            disputes.extend(set_aside);
        }
    }

    /// Those about part `seq`.
    pub fn of(&self, seq: i32) -> impl Iterator<Item = &Settled> {
        self.0.iter().filter(move |each| each.settlement.seq == seq)
    }

    /// Those that part `by` made.
    pub fn made_by(&self, by: i32) -> impl Iterator<Item = &Settlement> {
        self.0.iter().filter(move |each| each.by == by).map(|each| &each.settlement)
    }

    pub fn of_matter(&self, seq: i32, rule: &str) -> Option<&Settled> {
        self.0.iter().rfind(|each| each.settlement.is_about(seq, rule))
    }

    /// What stands against part `seq`, given what its own reports had.
    fn standing(&self, seq: i32, mut flagged: Flagged) -> Flagged {
        for Settlement { raised, cleared, .. } in self.of(seq).map(|each| &each.settlement) {
            flagged.values_mut().for_each(|rules| rules.retain(|rule, _| !cleared.contains(rule)));
            for (view, rules) in raised {
                rules.iter().for_each(|(rule, level)| raise(&mut flagged, view, rule, *level));
            }
        }
        flagged
    }

    /// The part, flagged with what now stands against it.
    pub fn applied_to<'t>(&self, turn: &'t Part) -> Cow<'t, Part> {
        match self.of(turn.seq()).next() {
            None => Cow::Borrowed(turn),
            Some(_) => {
                Cow::Owned(Part { flagged: self.standing(turn.seq(), turn.flagged.clone()), ..turn.clone() })
            }
        }
    }
}
