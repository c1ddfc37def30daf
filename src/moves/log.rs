//! Groups a game's parts into moves. The viewers' delay, undo, mail and pages all count by it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// A move may have this many parts, so that its page and its letter stay readable.
pub const MAX_PARTS: usize = 100;

/// Which of a game's parts stand, and which of them handed the move over. Parts are numbered from 1, and a part
/// stands unless it has been undone.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct MoveLog {
    last: i32,
    /// The parts after which the sender still had the move.
    kept: BTreeSet<i32>,
    undone: BTreeSet<i32>,
}

/// Why a reply by mail is not an answer to the move that stands.
#[derive(Debug, PartialEq)]
pub enum StaleReply {
    /// Its sender's side has since sent this part.
    AlreadyPlayed(i32),
    /// It was written with this part in mind, which has been undone.
    AnswersUndone(i32),
}

impl MoveLog {
    pub fn new(last: i32, kept: &[i32], undone: &[i32]) -> Self {
        Self { last, kept: kept.iter().copied().collect(), undone: undone.iter().copied().collect() }
    }

    /// Adds a part that ends its move.
    pub fn hand_over(&mut self) {
        self.last += 1;
    }

    /// Adds a part after which its sender goes on.
    pub fn keep(&mut self) {
        self.last += 1;
        self.kept.insert(self.last);
    }

    pub fn undo(&mut self, seqs: &[i32]) {
        self.undone.extend(seqs);
    }

    pub fn is_undone(&self, seq: i32) -> bool {
        self.undone.contains(&seq)
    }

    pub fn is_kept(&self, seq: i32) -> bool {
        self.kept.contains(&seq)
    }

    pub fn undone(&self) -> Vec<i32> {
        self.undone.iter().copied().collect()
    }

    pub fn kept(&self) -> Vec<i32> {
        self.kept.iter().copied().collect()
    }

    /// The parts that have not been undone, in order.
    pub fn standing(&self) -> impl DoubleEndedIterator<Item = i32> {
        (1..=self.last).filter(|seq| !self.is_undone(*seq))
    }

    /// The last part that has not been undone, or 0.
    pub fn last_standing(&self) -> i32 {
        self.standing().next_back().unwrap_or(0)
    }

    /// The last part of each whole move that stands, in order.
    fn hand_overs(&self) -> impl DoubleEndedIterator<Item = i32> {
        self.standing().filter(|seq| !self.is_kept(*seq))
    }

    /// The part that ended the last whole move, or 0.
    pub fn last_hand_over(&self) -> i32 {
        self.hand_overs().next_back().unwrap_or(0)
    }

    pub fn whole_moves(&self) -> usize {
        self.hand_overs().count()
    }

    /// The parts of the move that part `seq` belongs to, so far. An undone part stands alone.
    pub fn parts_with(&self, seq: i32) -> Vec<i32> {
        if self.is_undone(seq) {
            return vec![seq];
        }
        if !(1..=self.last).contains(&seq) {
            return Vec::new();
        }
        let after = self.hand_overs().rfind(|end| *end < seq).unwrap_or(0);
        let end = self.hand_overs().find(|end| *end >= seq).unwrap_or(self.last);
        self.standing().filter(|part| *part > after && *part <= end).collect()
    }

    /// What the side to move has sent of its move so far.
    pub fn parts_in_hand(&self) -> Vec<i32> {
        let after = self.last_hand_over();
        self.standing().filter(|seq| *seq > after).collect()
    }

    /// The parts at which a reader may stop: the start, the end of each move so far, and each undone part.
    pub fn stops(&self) -> Vec<i32> {
        let last_standing = self.last_standing();
        (0..=self.last)
            .filter(|seq| !self.is_kept(*seq) || self.is_undone(*seq) || *seq == last_standing)
            .collect()
    }

    /// The last part that viewers may see, `delay` whole moves late. 0 is the deployment.
    ///
    /// Neither kept nor undone parts count, or a player could lift the fog by himself.
    pub fn shown_after(&self, delay: u16) -> Option<i32> {
        match delay {
            0 => Some(self.last_standing()),
            _ => self.hand_overs().rev().chain([0]).nth(delay.into()),
        }
    }

    /// Whether a reply is out of date. `answered` is the last part that its writer is known to have been told of,
    /// and `is_own` says whether a part from then on is his own side's.
    pub fn stale_reply(&self, answered: i32, is_own: impl Fn(i32) -> bool) -> Option<StaleReply> {
        let was_played_since = |seq: &i32| {
            let ended_the_move = *seq == answered && !self.is_kept(*seq);
            is_own(*seq) && (*seq > answered || ended_the_move)
        };
        if answered < self.last_standing()
            && let Some(seq) = self.standing().rfind(was_played_since)
        {
            return Some(StaleReply::AlreadyPlayed(seq));
        }
        self.undone_since(answered, is_own).map(StaleReply::AnswersUndone)
    }

    /// For a player who was last told of part `known`: an undone part that he may think he is answering.
    pub fn undone_since(&self, known: i32, is_own: impl Fn(i32) -> bool) -> Option<i32> {
        if self.is_undone(known) && !is_own(known) {
            return Some(known);
        }
        (known..self.last_hand_over()).find(|seq| self.is_undone(*seq))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One side sent 1. The other sent 2 and 3, withdrew 3, and finished with 4. The first has begun with 5.
    fn log() -> MoveLog {
        MoveLog::new(5, &[2, 5], &[3])
    }

    #[test]
    fn a_move_is_the_standing_parts_from_one_hand_over_to_the_next() {
        let moves: Vec<_> = (0..=6).map(|seq| log().parts_with(seq)).collect();
        assert_eq!(moves, [&[][..], &[1], &[2, 4], &[3], &[2, 4], &[5], &[]]);
        assert_eq!(
            (log().whole_moves(), log().parts_in_hand(), log().stops()),
            (2, vec![5], vec![0, 1, 3, 4, 5])
        );
    }

    #[test]
    fn viewers_wait_for_whole_moves() {
        assert_eq!([0, 1, 2, 3].map(|delay| log().shown_after(delay)), [Some(5), Some(1), Some(0), None]);
    }

    #[test]
    fn a_reply_must_answer_the_move_that_stands() {
        let log = MoveLog::new(3, &[], &[2]);
        let first = |answered| log.stale_reply(answered, |seq| seq == 1);
        assert_eq!(first(0), Some(StaleReply::AlreadyPlayed(1)));
        assert_eq!(first(2), Some(StaleReply::AnswersUndone(2)));
        assert_eq!(first(3), None);

        // After his own move is withdrawn, he may answer its receipt, or the move before it.
        let log = MoveLog::new(2, &[], &[2]);
        assert_eq!([1, 2].map(|answered| log.stale_reply(answered, |seq| seq == 2)), [None, None]);
    }
}
