//! A part as the record keeps it, and the matters that its reports raise.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::settlements::{Flagged, Settlement, UMPIRES_VIEW, part_of, violated};
use super::{Receipt, SeatNumber};
use crate::hexgame::model::Assumption;
use crate::input::Digest;
use crate::moves::{Seq, StoredFile, judged_place};
use crate::ruling::{Evidence, Finding, Level, WITHHELD};

/// One dispatch and its files, as they were accepted. The API and the stored entry call it a turn.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    pub side: String,
    pub seat: SeatNumber,
    /// The key and the signature are absent from a plain reply, whose dispatch the server wrote.
    pub key: Option<String>,
    pub signature: Option<String>,
    /// The side whose move follows.
    #[serde(default)]
    pub next: Option<String>,
    pub files: Vec<StoredFile>,
    pub note: Option<String>,
    #[serde(default)]
    pub evidence: Evidence,
    /// The files went in custody, and the sender has the next move too.
    #[serde(default)]
    pub keeps_move: bool,
    /// What the dispatch confirmed.
    #[serde(default)]
    pub confirm: Vec<Assumption>,
    /// The hash of each view's report, as it was issued.
    pub reports: BTreeMap<String, Digest>,
    /// By view: the rules under which its report blames this part.
    #[serde(default)]
    pub flagged: Flagged,
    /// What its reports raise against earlier parts, or clear them of.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub settles: Vec<Settlement>,
    /// The part showed its sender an enemy or rolled dice, so he cannot withdraw it alone.
    #[serde(default)]
    pub is_irrevocable: bool,
    pub engine: String,
    pub receipt: Receipt,
}

impl Part {
    pub fn seq(&self) -> Seq {
        self.receipt.statement.seq
    }

    /// Whether this part ends its sender's move.
    pub fn hands_over(&self) -> bool {
        !self.keeps_move && self.next.as_ref() != Some(&self.side)
    }

    /// The one file that was judged. A part in custody has none.
    pub(super) fn judged_file(&self) -> Option<&StoredFile> {
        if self.evidence == Evidence::Custody {
            return None;
        }
        judged_place(&self.files).map(|place| &self.files[place])
    }

    /// The hash of the report that has every finding.
    pub(super) fn umpires_report(&self) -> Option<&Digest> {
        self.reports.get(UMPIRES_VIEW)
    }

    /// The part that a finding in one of this part's reports is about.
    pub fn seq_of(&self, finding: &Finding) -> Seq {
        let settled = self.settles.iter().find(|settlement| Some(settlement.part) == part_of(finding));
        settled.map_or(self.seq(), |settlement| settlement.seq)
    }

    /// The rules of the matters that this part's reports give a side, or with `None` the umpire.
    ///
    /// A side has every violation, even one that an engine before 0.2.1 did not name to it.
    pub fn matters_of(&self, side: Option<&str>) -> BTreeSet<&str> {
        let mut rules: BTreeSet<_> = self.violated().collect();
        if let Some(in_view) = self.flagged.get(side.unwrap_or(UMPIRES_VIEW)) {
            rules.extend(in_view.keys().map(String::as_str));
        }
        rules.remove(WITHHELD);
        rules
    }

    /// A matter's level, which is the same for every reader. A matter that was raised by hand has none.
    pub fn level_of(&self, rule: &str) -> Option<Level> {
        let mut views = self.flagged.get(UMPIRES_VIEW).into_iter().chain(self.flagged.values());
        views.find_map(|rules| rules.get(rule).copied())
    }

    /// The rules that were broken beyond doubt.
    pub fn violated(&self) -> impl Iterator<Item = &str> {
        violated(&self.flagged)
    }
}
