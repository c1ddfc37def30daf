//! Requests that ended with no answer. No entry says so, and so they are worked out by going through the record.

use crate::hexgame::model::Agreement;
use crate::record::{Entry, EntryKind, GameStatus};
use crate::service::games::agreements::agreement_in_words;
use crate::service::games::book_proposal::rules_in_words;

/// Follows a game's entries from the first, and says which requests each one ends.
#[derive(Default)]
pub struct Lapses {
    status: GameStatus,
    /// The status does not hold this one.
    drop_proposal: Option<DropProposal>,
}

struct DropProposal {
    rules: Vec<String>,
    /// The first side that agreed to it, which is its proposer's.
    side: Option<String>,
}

impl Lapses {
    /// Takes in the next entry, and gives a sentence for each request that lapsed with it.
    pub fn after(&mut self, entry: &Entry) -> Vec<String> {
        let Some(cause) = cause_of_lapses(&entry.kind) else {
            self.apply(entry);
            return Vec::new();
        };
        if let EntryKind::Undone(_) = entry.kind {
            // An undo is the answer to a request for one.
            self.status.wants_undo = None;
        }
        let mut lapsed = self.open_requests();
        self.apply(entry);
        let still_open = self.open_requests();
        lapsed.retain(|request| !still_open.contains(request));
        lapsed.into_iter().map(|request| format!("{request} lapsed unanswered, {cause}.")).collect()
    }

    fn apply(&mut self, entry: &Entry) {
        self.status.apply(entry);
        match &entry.kind {
            EntryKind::RulebookProposed { drops, .. } if !drops.is_empty() => {
                self.drop_proposal = Some(DropProposal { rules: drops.clone(), side: None });
            }
            EntryKind::RulebookAgreed { side, .. } => {
                if let Some(proposal) = &mut self.drop_proposal {
                    proposal.side.get_or_insert_with(|| side.clone());
                }
            }
            EntryKind::Turn(turn) if turn.hands_over() => {
                self.drop_proposal
                    .take_if(|proposal| proposal.side.as_ref().is_some_and(|side| *side != turn.side));
            }
            EntryKind::RulebookProposed { .. }
            | EntryKind::RulebookDeclined { .. }
            | EntryKind::RulebookChanged { .. }
            | EntryKind::Ended(_) => self.drop_proposal = None,
            _ => {}
        }
    }

    /// Each as it opens a sentence.
    fn open_requests(&self) -> Vec<String> {
        let GameStatus { wants_result, wants_undo, timing, agreements, .. } = &self.status;
        let mut open = Vec::new();
        if let Some((_, result)) = wants_result {
            open.push(format!("The proposal of {result}"));
        }
        if timing.wants_pause.is_some() {
            open.push("The request for a pause".into());
        }
        if let Some((_, seq)) = wants_undo {
            open.push(format!("The request to go back to before move {seq}"));
        }
        if agreements.proposals.iter().any(|stance| stance.agreement == Agreement::Position) {
            open.push(format!("The proposal that {}", agreement_in_words(Agreement::Position)));
        }
        if let Some(proposal) = &self.drop_proposal {
            open.push(format!("The proposal to drop {}", rules_in_words(&proposal.rules)));
        }
        open
    }
}

/// `None` for an entry that can end a request only by answering it.
fn cause_of_lapses(kind: &EntryKind) -> Option<String> {
    match kind {
        EntryKind::Turn(turn) => Some(format!("when move {} was sent", turn.seq())),
        EntryKind::Undone(_) => Some("when the game went back".into()),
        EntryKind::SeatReplaced { .. } => Some("when the player was replaced".into()),
        EntryKind::Loaded { .. } => Some("when the game came to this server".into()),
        EntryKind::Ended(_) => Some("when the game ended".into()),
        _ => None,
    }
}
