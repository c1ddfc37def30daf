//! One reader's view of one part of a move.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    Briefing, Coverage, Due, EnemyView, Event, Evidence, Finding, Level, Light, NotChecked, Reader, Roll,
    Side, ToPlay,
};

/// One reader's view of one file.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Report {
    pub format: u32,
    /// A side's name, `umpire` or `public`.
    pub view: String,
    /// Whether this reader may have been told less than there is. Then silence is not a pass.
    pub partial: bool,
    #[serde(default)]
    pub evidence: Evidence,
    /// True for a check before signing, of which nothing was stored.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unsent: bool,
    /// About the move's files as a whole.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<String>,
    /// Absent, like `time` and `light`, in a game that is custody only.
    pub turn: Option<u32>,
    /// The sender.
    pub side: String,
    pub phases: Vec<String>,
    pub time: Option<String>,
    pub light: Option<Light>,
    pub findings: Vec<Finding>,
    /// In a hex game, for a move that was judged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checked: Option<Coverage>,
    pub not_checked: Vec<NotChecked>,
    /// In a hex game: the rules in `not_checked` that are worth pointing out. The others go unchecked in every move
    /// of this kind, or did in this side's last move too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub newly_unchecked: Option<Vec<String>>,
    pub events: Vec<Event>,
    /// The arbiter's dice, in a tabletop game.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rolls: Vec<Roll>,
    /// For a side: the enemy in view after this file, and last known positions.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub enemy: Vec<EnemyView>,
    /// In a side's narrow view: it is shown only enemies within this many hexes, on a clear line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sure_sight: Option<u32>,
    /// For a side: its reinforcements that may now come on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub due: Vec<Due>,
    /// Absent after the last file of the game.
    pub next: Option<ToPlay>,
    /// In a hex game, for the side that moves next and no other reader.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub briefing: Option<Briefing>,
}

impl Report {
    /// For a file that was kept and passed on unread.
    pub fn of_custody(reader: Reader, sides: &[String; 2], sender: Side, next: ToPlay) -> Self {
        let reason = "This game is custody only: its files are kept and passed on unread.";
        Self {
            format: 1,
            view: reader.name(sides).into(),
            partial: false,
            evidence: Evidence::Custody,
            unsent: false,
            remarks: Vec::new(),
            turn: None,
            side: sides[sender].clone(),
            phases: Vec::new(),
            time: None,
            light: None,
            findings: Vec::new(),
            checked: None,
            not_checked: vec![NotChecked { rule: "all".into(), reason: reason.into() }],
            newly_unchecked: None,
            events: Vec::new(),
            rolls: Vec::new(),
            enemy: Vec::new(),
            sure_sight: None,
            due: Vec::new(),
            next: Some(next),
            briefing: None,
        }
    }

    /// The reports of a move's parts as one, which ends where the last does.
    pub fn joined(parts: Vec<Self>) -> Option<Self> {
        parts.into_iter().reduce(|earlier, mut later| {
            // What is judged later covers the whole move, whatever was kept unread before it.
            if earlier.evidence == later.evidence {
                later.not_checked = union(earlier.not_checked, later.not_checked);
                later.newly_unchecked = match (earlier.newly_unchecked, later.newly_unchecked) {
                    (Some(first), Some(second)) => Some(union(first, second)),
                    _ => None,
                };
            }
            later.partial |= earlier.partial;
            later.phases = union(earlier.phases, later.phases);
            later.remarks = union(earlier.remarks, later.remarks);
            later.events.splice(..0, earlier.events);
            later.rolls.splice(..0, earlier.rolls);
            later.findings.splice(..0, earlier.findings);
            regroup(&mut later.findings);
            later
        })
    }

    pub fn add_findings(&mut self, findings: impl IntoIterator<Item = Finding>) {
        self.findings.extend(findings);
        regroup(&mut self.findings);
    }

    /// Puts what a `later` save has shown of this move in place of the findings that it settles.
    pub fn settle(&mut self, later: Vec<Finding>) {
        if later.is_empty() {
            return;
        }
        self.findings.retain(|finding| !is_replaced(finding, &later));
        self.add_findings(later.into_iter().map(|new| Finding { earlier: None, ..new }));
    }

    /// Turns the sender's report into a check before signing. It leaves out what he may learn only by sending the
    /// move: the enemy that it brings into view, and what it settles of an earlier move.
    pub fn before_signing(mut self) -> Self {
        self.findings.retain(|finding| finding.earlier.is_none());
        Self { unsent: true, next: None, briefing: None, enemy: Vec::new(), due: Vec::new(), ..self }
    }

    /// Turns the umpire's view into a viewer's, once both armies may be shown.
    pub fn for_viewers(self) -> Self {
        Self { view: "public".into(), partial: false, remarks: Vec::new(), ..self }
    }

    /// For a reader who may see what happened, but not what the rules said of it.
    pub fn without_findings(self) -> Self {
        Self {
            partial: true,
            findings: Vec::new(),
            checked: None,
            not_checked: Vec::new(),
            newly_unchecked: None,
            ..self
        }
    }

    /// The findings of one level and rule together, gravest first.
    pub fn groups(&self) -> impl Iterator<Item = &[Finding]> {
        self.findings.chunk_by(|a, b| (a.level, &a.rule, &a.earlier) == (b.level, &b.rule, &b.earlier))
    }

    /// Whether this move broke a rule. One that its save shows of an earlier move does not count.
    pub fn has_violation(&self) -> bool {
        self.findings.iter().any(|finding| finding.level == Level::Violation && finding.earlier.is_none())
    }
}

/// Whether the `later` findings, from a save that settled the light, take the place of an `old` one.
///
/// A note clears the whole rule. A graver finding replaces only what was said of the same units, since a query on
/// any other unit had another reason.
fn is_replaced(old: &Finding, later: &[Finding]) -> bool {
    if old.earlier.is_some() {
        return false;
    }
    let of_rule = || later.iter().filter(|new| new.rule == old.rule);
    let is_blamed = |unit: &String| of_rule().any(|new| new.units.contains(unit));
    match of_rule().map(|new| new.level).max() {
        None => false,
        Some(Level::Note) => true,
        Some(level) => old.level < level && old.units.iter().all(is_blamed),
    }
}

/// Both lists, with nothing twice.
fn union<T: PartialEq>(mut first: Vec<T>, mut second: Vec<T>) -> Vec<T> {
    second.retain(|item| !first.contains(item));
    first.append(&mut second);
    first
}

/// Brings together the findings of one level and rule, gravest first, and otherwise keeps their order.
fn regroup(findings: &mut [Finding]) {
    let rules: Vec<_> = findings.iter().map(|finding| finding.rule.clone()).collect();
    findings.sort_by_cached_key(|finding| {
        let rule = rules.iter().position(|rule| *rule == finding.rule);
        (finding.earlier.as_ref().map(|earlier| earlier.part), std::cmp::Reverse(finding.level), rule)
    });
}

// Reports of a game on a table.
impl Report {
    /// The umpire's report, with nothing in it yet.
    pub fn of_table(now: &ToPlay) -> Self {
        let blank =
            Self::of_custody(Reader::Umpire, &[now.side.clone(), String::new()], Side::First, now.clone());
        Self {
            evidence: Evidence::Actions,
            turn: now.turn,
            phases: now.phases.clone(),
            not_checked: Vec::new(),
            ..blank
        }
    }

    /// Only a table has turns and no clock.
    pub fn is_of_table(&self) -> bool {
        self.turn.is_some() && self.time.is_none()
    }

    /// A table has no fog, so only the public is told less than the umpire.
    pub fn table_view(&self, reader: Reader, sides: &[String; 2]) -> Self {
        match reader {
            Reader::Public => Self {
                events: Vec::new(),
                rolls: Vec::new(),
                ..self.clone().for_viewers().without_findings()
            },
            _ => Self { view: reader.name(sides).into(), ..self.clone() },
        }
    }
}
