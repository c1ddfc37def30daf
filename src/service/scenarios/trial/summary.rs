//! What a whole run of saves comes to. It grows by a line a move, and holds no position.

use serde::Serialize;
use utoipa::ToSchema;

use super::run::LeftOut;
use crate::input::Digest;
use crate::ruling::{Finding, Level, Light, Report};

/// Past these, findings are only counted. Each is still in its own move's report.
const MOST_LISTED: usize = 3_000;
const MOST_LISTED_OF_A_RULE_IN_A_MOVE: usize = 10;

#[derive(Default, Serialize, ToSchema)]
pub struct TrialSummary {
    /// The scenario or the save that the first move was judged against.
    pub start: String,
    /// The run starts from a save made at night, so the lines at nightfall are unknown.
    pub begins_at_night: bool,
    /// Every save that was judged, in the order of play.
    pub moves: Vec<MoveLine>,
    /// By side, and then the gravest first.
    pub rules: Vec<RuleFindings>,
    /// The rules that saves cannot show in full, or that some move could not be checked by.
    pub not_checked: Vec<Unchecked>,
    pub left_out: Vec<LeftOut>,
    #[serde(skip)]
    listed: usize,
}

#[derive(Serialize, ToSchema)]
pub struct MoveLine {
    pub number: usize,
    pub file: String,
    #[schema(value_type = String)]
    pub sha256: Digest,
    pub title: String,
    /// Absent if the files leave it in doubt.
    pub light: Option<Light>,
    pub in_short: Option<String>,
    pub remarks: Vec<String>,
    pub violations: usize,
    pub queries: usize,
}

/// One side's violations and queries under one rule.
#[derive(Serialize, ToSchema)]
pub struct RuleFindings {
    pub side: String,
    pub rule: String,
    pub clause: String,
    pub violations: usize,
    pub queries: usize,
    pub findings: Vec<ListedFinding>,
}

#[derive(Serialize, ToSchema)]
pub struct ListedFinding {
    /// Its move's number.
    pub number: usize,
    pub level: Level,
    pub message: String,
}

#[derive(Serialize, ToSchema)]
pub struct Unchecked {
    pub rule: String,
    /// As the first such move gave it.
    pub reason: String,
    /// In how many moves.
    pub moves: usize,
}

impl TrialSummary {
    pub(super) fn add(&mut self, mut line: MoveLine, report: &Report) {
        // What a save shows of an earlier move is counted with that move.
        let is_counted = |group: &&[Finding]| group[0].level > Level::Note && group[0].earlier.is_none();
        for group in report.groups().filter(is_counted) {
            let listed = self.list(line.number, group);
            let rule = self.findings_of(&report.side, &group[0]);
            rule.findings.extend(listed);
            if group[0].level == Level::Violation {
                rule.violations += count(group);
                line.violations += count(group);
            } else {
                rule.queries += count(group);
                line.queries += count(group);
            }
        }
        self.moves.push(line);

        let mut gaps: Vec<_> = report.not_checked.iter().collect();
        gaps.sort_by_key(|gap| &gap.rule);
        gaps.dedup_by_key(|gap| &gap.rule);
        for gap in gaps {
            match self.not_checked.iter_mut().find(|known| known.rule == gap.rule) {
                Some(known) => known.moves += 1,
                None => self.not_checked.push(Unchecked {
                    rule: gap.rule.clone(),
                    reason: gap.reason.clone(),
                    moves: 1,
                }),
            }
        }
    }

    /// `group` is of one rule and level.
    fn list(&mut self, number: usize, group: &[Finding]) -> Vec<ListedFinding> {
        let room = MOST_LISTED.saturating_sub(self.listed).min(MOST_LISTED_OF_A_RULE_IN_A_MOVE);
        let (listed, rest) = group.split_at(room.min(group.len()));
        self.listed += listed.len();
        let mut messages: Vec<_> = listed.iter().map(|finding| finding.message.clone()).collect();
        if !rest.is_empty() {
            messages.push(format!("This move's report has {} more.", count(rest)));
        }
        messages.into_iter().map(|message| ListedFinding { number, level: group[0].level, message }).collect()
    }

    fn findings_of(&mut self, side: &str, finding: &Finding) -> &mut RuleFindings {
        let place = self.rules.iter().position(|known| known.side == side && known.rule == finding.rule);
        let place = place.unwrap_or_else(|| {
            self.rules.push(RuleFindings {
                side: side.into(),
                rule: finding.rule.clone(),
                clause: finding.clause.clone(),
                violations: 0,
                queries: 0,
                findings: Vec::new(),
            });
            self.rules.len() - 1
        });
        &mut self.rules[place]
    }

    pub(super) fn put_in_order(&mut self) {
        self.rules.sort_by(|a, b| {
            a.side.cmp(&b.side).then((b.violations, b.queries).cmp(&(a.violations, a.queries)))
        });
    }

    /// The first move with a violation, or else with a query, or else the first.
    pub fn move_to_open_on(&self) -> usize {
        let violated = self.moves.iter().find(|line| line.violations > 0);
        let queried = self.moves.iter().find(|line| line.queries > 0);
        violated.or(queried).map_or(1, |line| line.number)
    }
}

/// As a report counts them.
fn count(findings: &[Finding]) -> usize {
    findings.iter().map(|finding| finding.count.unwrap_or(1) as usize).sum()
}
