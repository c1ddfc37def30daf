//! How each matter stands, for a game's pages and for its audit alike.

use super::disputes::{Dispute, Status};
use super::{GameStatus, Part};

/// All that decides how a game's matters stand.
pub struct Proceedings<'a> {
    pub status: &'a GameStatus,
    pub has_umpire: bool,
    pub is_over: bool,
}

impl Proceedings<'_> {
    /// `untouched` is what [`Self::untouched`] gives for it.
    pub fn status_of(&self, seq: i32, rule: &str, untouched: Status) -> Status {
        self.status.dispute(seq, rule).and_then(|dispute| self.after_steps(dispute)).unwrap_or(untouched)
    }

    /// What the steps on a matter have made of it. `None` if they have lapsed, and it stands as if untouched.
    pub fn after_steps(&self, dispute: &Dispute) -> Option<Status> {
        match dispute.status {
            status if status.is_ruled() => Some(status),
            _ if self.status.moves.is_undone(dispute.seq) => None,
            Status::PlayedOn => None,
            // Nobody will rule, so playing on must end it.
            Status::WithUmpire if !self.has_umpire => {
                (!dispute.is_played_past && !self.is_over).then_some(Status::InDispute)
            }
            status => Some(status),
        }
    }

    /// How a matter stands until someone answers it. `turns` are the parts that count as playing on.
    pub fn untouched(&self, turn: &Part, rule: &str, turns: &[&Part]) -> Status {
        let moves = &self.status.moves;
        let settled = self.status.settlements.of_matter(turn.seq(), rule);
        // The opponent did not play past it by sending the save that brought it to light.
        let known_since = settled.map_or(turn.seq(), |settled| settled.by);
        let answers = |later: &&Part| {
            later.seq() > known_since && later.side != turn.side && !moves.is_undone(later.seq())
        };
        if settled.is_some_and(|settled| !settled.settlement.raises(rule)) {
            Status::Cleared
        } else if moves.is_undone(turn.seq()) {
            Status::Replayed
        } else if turns.iter().any(answers) {
            Status::PlayedOn
        } else {
            Status::Open
        }
    }
}
