//! The findings that wait for an answer or a ruling.

use std::cmp::Reverse;

use super::{Asking, Need, Subject};
use crate::moves::Seq;
use crate::record::disputes::{Status, Verb, title_of};
use crate::ruling::{Level, Reader};
use crate::service::access::Access;
use crate::service::{Matter, Result};
use crate::store::{self, Db};

/// False where none can wait for the reader, which saves reading the game's matters.
pub(super) fn may_wait_for(access: &Access) -> bool {
    match access.reader {
        Reader::Side(_) => !access.game.is_over(),
        Reader::Umpire => !access.disputed_parts().is_empty(),
        Reader::Public => false,
    }
}

impl Asking<'_> {
    /// The gravest first, and then the disputes that others must settle.
    pub(super) fn findings(&self, mut matters: Vec<Matter>) -> Vec<Need> {
        matters.retain(|matter| matter.awaits_caller);
        matters.sort_by_key(|matter| Reverse(matter.level));
        let replay_asked = self.access.game.status.wants_undo.as_ref().map(|(_, seq)| *seq);
        let mut disputed = self.access.disputed_parts();
        disputed.retain(|seq| Some(*seq) != replay_asked && matters.iter().all(|matter| matter.seq != *seq));
        let own = matters.into_iter().map(finding);
        own.chain(disputed.into_iter().map(|seq| self.dispute(seq))).collect()
    }

    fn dispute(&self, seq: Seq) -> Need {
        let next = if self.access.has_umpire() {
            "It waits for the umpire."
        } else {
            "It waits for the side that objected, and lapses when that side plays on."
        };
        let mut need = Need::new(Subject::Dispute { seq }, format!("A finding in move {seq} is in dispute."));
        need.notes.push(next.into());
        need
    }
}

fn finding(matter: Matter) -> Need {
    let Matter { player, seq, .. } = &matter;
    let rule = title_of(&matter.rule);
    let text = match (matter.status, matter.level) {
        (Status::WithUmpire, _) => format!("“{rule}” in move {seq}, by {player}, waits for your ruling."),
        (Status::InDispute, _) => format!("“{rule}” in move {seq}, by {player}, is in dispute."),
        (_, Some(Level::Violation)) => format!("{player} broke the rule “{rule}” in move {seq}."),
        _ => format!("Move {seq}, by {player}, drew a query under “{rule}”."),
    };
    let lost_by_moving = if matter.may.contains(&Verb::AskReplay) {
        Some(format!("You can no longer ask for move {seq} to be played again."))
    } else if matter.status == Status::InDispute {
        Some(format!("Your objection to move {seq} lapses."))
    } else {
        None
    };
    let notes = matter.steps.last().map(|step| step.text.clone()).into_iter().collect();
    let need = Need::new(Subject::Finding { matter: matter.into() }, text);
    Need { awaits_caller: true, notes, lost_by_moving, ..need }
}

/// Adds to each finding what the reader's own report says of it. Returns the last move that this shows him.
pub(super) async fn quote_reports(db: &mut Db, access: &Access, needs: &mut [Need]) -> Result<Option<Seq>> {
    let mut seqs: Vec<_> = needs.iter().filter_map(matter_of).map(|matter| matter.seq).collect();
    seqs.sort();
    seqs.dedup();
    let mut last_shown = None;
    for part in store::record::parts(db, access.game.id, &seqs).await? {
        let reports = access.reports(db, std::slice::from_ref(&part), access.reader).await?;
        for need in needs.iter_mut() {
            let Some(matter) = matter_of(need).filter(|matter| matter.seq == part.seq()) else { continue };
            last_shown = last_shown.max(Some(matter.settled_by.unwrap_or(matter.seq)));
            let findings = reports.iter().flat_map(|report| &report.findings);
            let messages: Vec<_> = findings
                .filter(|found| {
                    found.rule == matter.rule && found.level > Level::Note && found.earlier.is_none()
                })
                .map(|found| &found.message)
                .collect();
            match messages[..] {
                [] => {}
                [only] => need.notes.insert(0, only.clone()),
                [first, ..] => {
                    need.notes.insert(0, format!("{first} The report has {} more.", messages.len() - 1))
                }
            }
        }
    }
    Ok(last_shown)
}

fn matter_of(need: &Need) -> Option<&Matter> {
    match &need.about {
        Subject::Finding { matter } => Some(matter),
        _ => None,
    }
}
