//! One part of a move as it is offered, with all that [`decide`](super::decide()) must know of its game.

use super::roles::FilePolicy;
use super::{Handling, MoveFile, PassedFile};
use crate::ruling::{Reader, Side};

/// One part of a move, and what is known of its game.
pub struct PartRequest {
    pub sides: [String; 2],
    pub sender: Side,
    pub policy: FilePolicy,
    pub purpose: Purpose,
    pub files: Vec<MoveFile>,
    pub handling: Handling,
    /// What the move in hand and the last move have passed on, the latest first.
    pub passed_before: Vec<PassedFile>,
    /// Where the sender can fetch the file that he should play from.
    pub present_file: Option<String>,
}

/// Why the part is offered.
pub enum Purpose {
    /// The part is played. A tabletop game needs the seed of its dice.
    Play { seed: Option<String> },
    /// A check before signing. It rolls no die, and counts only the enemy that the sender has in view.
    DryRun,
    /// The part is played for this reader alone. Nobody waits for it, so a save that cannot be judged is refused.
    Trial(Reader),
}

impl PartRequest {
    /// Those who get a report, in the order of the reports.
    pub(super) fn readers(&self) -> Vec<Reader> {
        match self.purpose {
            Purpose::Play { .. } => Reader::ALL.into(),
            Purpose::DryRun => vec![Reader::Side(self.sender)],
            Purpose::Trial(reader) => vec![reader],
        }
    }
}
