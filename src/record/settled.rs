//! The settlements that hold in a game, and what they leave standing against each part.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::Part;
use super::disputes::Dispute;
use super::settlements::{Settlement, raise};
use crate::moves::Seq;

/// A settlement that holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Settled {
    /// The part whose save showed it.
    pub by: Seq,
    pub settlement: Settlement,
    /// The answers given to the matter before it was settled. They count again if part `by` is undone.
    set_aside: Vec<Dispute>,
}

/// The settlements that hold in a game. The entries rebuild it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Settlements(Vec<Settled>);

impl Settlements {
    /// Each matter that part `by` settles starts afresh, since it was answered on other facts.
    pub fn add(&mut self, by: Seq, settlements: &[Settlement], disputes: &mut Vec<Dispute>) {
        for settlement in settlements.iter().cloned() {
            let set_aside = disputes
                .extract_if(.., |dispute| settlement.is_about(dispute.seq, &dispute.matter))
                .collect();
            self.0.push(Settled { by, settlement, set_aside });
        }
    }

    /// Drops the settlements that the undone parts made. One stays if its earlier part is undone too, since it says
    /// why that part was played again.
    pub fn undo(&mut self, seqs: &[Seq], disputes: &mut Vec<Dispute>) {
        let lapses = |each: &mut Settled| seqs.contains(&each.by) && !seqs.contains(&each.settlement.seq);
        for Settled { settlement, set_aside, .. } in self.0.extract_if(.., lapses) {
            disputes.retain(|dispute| !settlement.is_about(dispute.seq, &dispute.matter));
            disputes.extend(set_aside);
        }
    }

    /// The settlements about part `seq`.
    pub fn of(&self, seq: Seq) -> impl Iterator<Item = &Settled> {
        self.0.iter().filter(move |each| each.settlement.seq == seq)
    }

    /// The settlements that part `by` made.
    pub fn made_by(&self, by: Seq) -> impl Iterator<Item = &Settlement> {
        self.0.iter().filter(move |each| each.by == by).map(|each| &each.settlement)
    }

    /// The latest settlement that raises or clears this matter.
    pub fn of_matter(&self, seq: Seq, rule: &str) -> Option<&Settled> {
        self.0.iter().rfind(|each| each.settlement.is_about(seq, rule))
    }

    /// Whether a later save showed that the rule was not broken.
    pub(super) fn has_cleared(&self, seq: Seq, rule: &str) -> bool {
        self.of_matter(seq, rule).is_some_and(|settled| !settled.settlement.raises(rule))
    }

    /// The part, flagged with what now stands against it.
    pub fn applied_to<'p>(&self, part: &'p Part) -> Cow<'p, Part> {
        let mut settled_part = Cow::Borrowed(part);
        for Settled { settlement, .. } in self.of(part.seq()) {
            let flagged = &mut settled_part.to_mut().flagged;
            for rules in flagged.values_mut() {
                rules.retain(|rule, _| !settlement.cleared.contains(rule));
            }
            for (view, rules) in &settlement.raised {
                for (rule, level) in rules {
                    raise(flagged, view, rule, *level);
                }
            }
        }
        settled_part
    }
}
