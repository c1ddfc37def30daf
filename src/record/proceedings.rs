//! How each matter stands, for a game's pages and for its audit alike.

use super::disputes::{Dispute, Status};
use super::{GameStatus, Part};
use crate::moves::Seq;

/// All that decides how a game's matters stand.
pub struct Proceedings<'a> {
    pub status: &'a GameStatus,
    pub has_umpire: bool,
    pub is_over: bool,
}

impl Proceedings<'_> {
    /// How a matter stands. `untouched` is what [`Self::untouched`] gives for the same matter.
    pub fn status_of(&self, seq: Seq, rule: &str, untouched: Status) -> Status {
        self.status.dispute(seq, rule).and_then(|dispute| self.after_steps(dispute)).unwrap_or(untouched)
    }

    /// What the steps on a matter have made of it. `None` if they have lapsed, and it stands as if untouched.
    pub fn after_steps(&self, dispute: &Dispute) -> Option<Status> {
        match dispute.status {
            status if status.is_ruled() => Some(status),
            _ if self.status.moves.is_undone(dispute.seq) => None,
            Status::PlayedOn => None,
            Status::WithUmpire if self.has_umpire => Some(Status::WithUmpire),
            // Nobody will rule, so playing on must end the dispute.
            Status::WithUmpire if dispute.is_played_past || self.is_over => None,
            Status::WithUmpire => Some(Status::InDispute),
            status => Some(status),
        }
    }

    /// How a matter stands until someone answers it. `parts` are the parts that count as playing on.
    pub fn untouched(&self, part: &Part, rule: &str, parts: &[&Part]) -> Status {
        let moves = &self.status.moves;
        let settled = self.status.settlements.of_matter(part.seq(), rule);
        // The opponent did not play past a matter by sending the save that brought it to light.
        let known_since = settled.map_or(part.seq(), |settled| settled.by);
        let plays_on = |later: &&Part| {
            later.seq() > known_since && later.side != part.side && !moves.is_undone(later.seq())
        };
        if self.status.settlements.has_cleared(part.seq(), rule) {
            Status::Cleared
        } else if moves.is_undone(part.seq()) {
            Status::Replayed
        } else if parts.iter().any(plays_on) {
            Status::PlayedOn
        } else {
            Status::Open
        }
    }
}
