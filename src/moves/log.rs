//! Groups a game's parts into moves. The viewers' delay, undo, mail and pages all count by it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Seq;

/// A move may have this many parts, so that its page and its letter stay readable.
pub const MAX_PARTS: usize = 100;

/// Which of a game's parts stand, and which of them handed the move over. Parts are numbered from 1, and a part
/// stands unless it has been undone.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct MoveLog {
    last: Seq,
    /// The parts after which the sender still had the move.
    kept: BTreeSet<Seq>,
    undone: BTreeSet<Seq>,
}

/// Why a reply by mail is not an answer to the move that stands.
#[derive(Debug, PartialEq)]
pub enum StaleReply {
    /// Its sender's side has since sent this part.
    AlreadyPlayed(Seq),
    /// It was written with this part in mind, which has been undone.
    AnswersUndone(Seq),
}

impl MoveLog {
    pub fn new(last: Seq, kept: &[Seq], undone: &[Seq]) -> Self {
        Self { last, kept: kept.iter().copied().collect(), undone: undone.iter().copied().collect() }
    }

    /// Adds a part that ends its move.
    pub fn hand_over(&mut self) {
        self.last = self.last.next();
    }

    /// Adds a part after which its sender goes on.
    pub fn keep(&mut self) {
        self.last = self.last.next();
        self.kept.insert(self.last);
    }

    pub fn undo(&mut self, seqs: &[Seq]) {
        self.undone.extend(seqs);
    }

    pub fn is_undone(&self, seq: Seq) -> bool {
        self.undone.contains(&seq)
    }

    pub fn is_kept(&self, seq: Seq) -> bool {
        self.kept.contains(&seq)
    }

    pub fn undone(&self) -> Vec<Seq> {
        self.undone.iter().copied().collect()
    }

    pub fn kept(&self) -> Vec<Seq> {
        self.kept.iter().copied().collect()
    }

    /// The parts that have not been undone, in order.
    pub fn standing(&self) -> impl DoubleEndedIterator<Item = Seq> {
        Seq::FIRST.through(self.last).filter(|seq| !self.is_undone(*seq))
    }

    /// The last part that has not been undone, or the start.
    pub fn last_standing(&self) -> Seq {
        self.standing().next_back().unwrap_or(Seq::START)
    }

    /// The last part of each whole move that stands, in order.
    fn hand_overs(&self) -> impl DoubleEndedIterator<Item = Seq> {
        self.standing().filter(|seq| !self.is_kept(*seq))
    }

    /// The part that ended the last whole move, or the start.
    pub fn last_hand_over(&self) -> Seq {
        self.hand_overs().next_back().unwrap_or(Seq::START)
    }

    pub fn whole_moves(&self) -> usize {
        self.hand_overs().count()
    }

    /// The parts of the move that part `seq` belongs to, so far. An undone part stands alone.
    pub fn parts_with(&self, seq: Seq) -> Vec<Seq> {
        if self.is_undone(seq) {
            return vec![seq];
        }
        if !(Seq::FIRST..=self.last).contains(&seq) {
            return Vec::new();
        }
        let after = self.hand_overs().rfind(|end| *end < seq).unwrap_or(Seq::START);
        let end = self.hand_overs().find(|end| *end >= seq).unwrap_or(self.last);
        self.standing().filter(|part| *part > after && *part <= end).collect()
    }

    /// What the side to move has sent of its move so far.
    pub fn parts_in_hand(&self) -> Vec<Seq> {
        let after = self.last_hand_over();
        self.standing().filter(|seq| *seq > after).collect()
    }

    /// The parts at which a reader may stop: the start, the end of each move so far, and each undone part.
    pub fn stops(&self) -> Vec<Seq> {
        let last_standing = self.last_standing();
        Seq::START
            .through(self.last)
            .filter(|seq| !self.is_kept(*seq) || self.is_undone(*seq) || *seq == last_standing)
            .collect()
    }

    /// The last part that viewers may see, `delay` whole moves late. The start is the deployment.
    ///
    /// Neither kept nor undone parts count, or a player could lift the fog by himself.
    pub fn shown_after(&self, delay: u16) -> Option<Seq> {
        match delay {
            0 => Some(self.last_standing()),
            _ => self.hand_overs().rev().chain([Seq::START]).nth(delay.into()),
        }
    }

    /// Whether a reply is out of date. `answered` is the last part that its writer is known to have been told of,
    /// and `is_own` says whether a part from then on is his own side's.
    pub fn stale_reply(&self, answered: Seq, is_own: impl Fn(Seq) -> bool) -> Option<StaleReply> {
        let was_played_since = |seq: &Seq| {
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
    pub fn undone_since(&self, known: Seq, is_own: impl Fn(Seq) -> bool) -> Option<Seq> {
        if self.is_undone(known) && !is_own(known) {
            return Some(known);
        }
        known.through(self.last_hand_over().previous()).find(|seq| self.is_undone(*seq))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One side sent 1. The other sent 2 and 3, withdrew 3, and finished with 4. The first has begun with 5.
    fn log() -> MoveLog {
        MoveLog::new(Seq(5), &[Seq(2), Seq(5)], &[Seq(3)])
    }

    fn numbers(seqs: Vec<Seq>) -> Vec<i32> {
        seqs.iter().map(|seq| seq.0).collect()
    }

    #[test]
    fn a_move_is_the_standing_parts_from_one_hand_over_to_the_next() {
        let moves: Vec<_> = (0..=6).map(|seq| numbers(log().parts_with(Seq(seq)))).collect();
        assert_eq!(moves, [&[][..], &[1], &[2, 4], &[3], &[2, 4], &[5], &[]]);
        assert_eq!(
            (log().whole_moves(), numbers(log().parts_in_hand()), numbers(log().stops())),
            (2, vec![5], vec![0, 1, 3, 4, 5])
        );
    }

    #[test]
    fn viewers_wait_for_whole_moves() {
        assert_eq!(
            [0, 1, 2, 3].map(|delay| log().shown_after(delay)),
            [Some(Seq(5)), Some(Seq(1)), Some(Seq::START), None]
        );
    }

    #[test]
    fn a_reply_must_answer_the_move_that_stands() {
        let log = MoveLog::new(Seq(3), &[], &[Seq(2)]);
        let first = |answered| log.stale_reply(Seq(answered), |seq| seq == Seq(1));
        assert_eq!(first(0), Some(StaleReply::AlreadyPlayed(Seq(1))));
        assert_eq!(first(2), Some(StaleReply::AnswersUndone(Seq(2))));
        assert_eq!(first(3), None);

        // After his own move is withdrawn, he may answer its receipt, or the move before it.
        let log = MoveLog::new(Seq(2), &[], &[Seq(2)]);
        assert_eq!([1, 2].map(|answered| log.stale_reply(Seq(answered), |seq| seq == Seq(2))), [None, None]);
    }
}
