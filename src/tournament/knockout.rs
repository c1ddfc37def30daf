//! A knockout's ties: who goes on from each, and who wins in the end.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;
use utoipa::ToSchema;

use super::{Meeting, Rules};
use crate::record::{Penalty, Victory};

/// One board of one round: a game, the two of a mirrored event, or a bye.
#[derive(Debug, Serialize, ToSchema)]
pub struct Tie {
    pub round: i32,
    pub board: i32,
    /// One, for a bye.
    pub players: Vec<TiePlayer>,
    /// The entrant who goes on.
    pub winner: Option<i32>,
    /// Absent while a game has no result.
    pub decided_by: Option<Decider>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct TiePlayer {
    pub entrant: i32,
    /// Who the entrant then was.
    pub name: String,
    pub points: i32,
    #[serde(skip)]
    losses: Option<u64>,
    #[serde(skip)]
    penalty: Penalty,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Decider {
    Bye,
    Points,
    Losses,
    Penalties,
    Seed,
    /// Both forfeited every game, so nobody goes on.
    DoubleForfeit,
}

impl Tie {
    fn of(rules: &Rules, games: &[&Meeting]) -> Self {
        let first = games[0];
        let last = games[games.len() - 1];
        let player = |entrant: i32| TiePlayer {
            entrant,
            name: last.name_of(entrant).into(),
            points: games
                .iter()
                .filter_map(|game| game.score(entrant, rules))
                .map(|(points, _)| points)
                .sum(),
            losses: games.iter().map(|game| Some(game.losses?[game.place_of(entrant)])).sum(),
            penalty: games.iter().map(|game| game.penalty_of(entrant)).sum(),
        };
        let players: Vec<_> = first.entrants().map(player).collect();
        let (winner, decided_by) = match &players[..] {
            [alone] => (Some(alone.entrant), Some(Decider::Bye)),
            _ if games.iter().all(|game| game.result == Some((None, Victory::Forfeit))) => {
                (None, Some(Decider::DoubleForfeit))
            }
            [one, other] if games.iter().all(|game| game.result.is_some()) => {
                let (winner, decider) = decide(rules, one, other);
                (Some(winner), Some(decider))
            }
            _ => (None, None),
        };
        Self { round: first.round, board: first.board, players, winner, decided_by }
    }

    pub fn player(&self, entrant: i32) -> Option<&TiePlayer> {
        self.players.iter().find(|player| player.entrant == entrant)
    }

    /// Whether both have the same points, so that something else decides the tie.
    pub fn is_drawn(&self) -> bool {
        matches!(self.decided_by, Some(Decider::Losses | Decider::Penalties | Decider::Seed))
    }

    pub fn is_lost_by(&self, entrant: i32) -> bool {
        self.decided_by.is_some() && self.player(entrant).is_some() && self.winner != Some(entrant)
    }
}

/// The winner of a tie, by the first thing in which the two differ.
fn decide(rules: &Rules, one: &TiePlayer, other: &TiePlayer) -> (i32, Decider) {
    let by_losses = match (one.losses, other.losses) {
        (Some(own), Some(others)) if rules.scoring.ties_on_losses => Reverse(own).cmp(&Reverse(others)),
        _ => std::cmp::Ordering::Equal,
    };
    let comparisons = [
        (one.points.cmp(&other.points), Decider::Points),
        (by_losses, Decider::Losses),
        (Reverse(one.penalty).cmp(&Reverse(other.penalty)), Decider::Penalties),
    ];
    match comparisons.into_iter().find(|(order, _)| order.is_ne()) {
        Some((order, decider)) => (if order.is_gt() { one.entrant } else { other.entrant }, decider),
        None => (one.entrant.min(other.entrant), Decider::Seed),
    }
}

/// Every tie so far, by round and board.
#[derive(Debug, Default, Serialize, ToSchema)]
pub struct Bracket(pub Vec<Tie>);

impl Bracket {
    pub fn of(rules: &Rules, meetings: &[Meeting]) -> Self {
        let mut boards: BTreeMap<_, Vec<&Meeting>> = BTreeMap::new();
        for meeting in meetings {
            boards.entry((meeting.round, meeting.board)).or_default().push(meeting);
        }
        Self(boards.values().map(|games| Tie::of(rules, games)).collect())
    }

    pub fn round(&self, round: i32) -> impl Iterator<Item = &Tie> {
        self.0.iter().filter(move |tie| tie.round == round)
    }

    pub fn last_round(&self) -> Vec<&Tie> {
        self.0.last().map_or(Vec::new(), |last| self.round(last.round).collect())
    }

    /// The ties of the last round that have sent, or may yet send, one of the `active` on.
    fn sending_on(&self, active: &[i32]) -> Vec<&Tie> {
        let mut ties = self.last_round();
        ties.retain(|tie| {
            active.iter().any(|entrant| tie.player(*entrant).is_some() && !tie.is_lost_by(*entrant))
        });
        ties
    }

    pub fn needs_another_round(&self, active: &[i32]) -> bool {
        self.0.is_empty() || self.sending_on(active).len() > 1
    }

    /// The winner of the final, or the only one who is left to play it.
    pub fn champion(&self, active: &[i32]) -> Option<i32> {
        match (&self.last_round()[..], &self.sending_on(active)[..]) {
            ([last], _) | (_, [last]) => last.winner,
            _ => None,
        }
    }

    /// Those of the `active` whom the next round must have: at first all, and then the last round's winners.
    pub fn still_in(&self, active: &[i32]) -> Vec<i32> {
        if self.0.is_empty() {
            return active.to_vec();
        }
        self.sending_on(active).iter().filter_map(|tie| tie.winner).collect()
    }

    /// Whether an entrant is in no tie of the last round, although he has lost none. Nothing would ever pair him.
    pub fn has_no_place_for(&self, entrant: i32) -> bool {
        let is_in_last_round = self.last_round().iter().any(|tie| tie.player(entrant).is_some());
        !self.0.is_empty() && !is_in_last_round && !self.0.iter().any(|tie| tie.is_lost_by(entrant))
    }

    /// A sentence for each tie that has been corrected since its loser was put into the next round.
    pub fn contradictions(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        for tie in &self.0 {
            for loser in tie.players.iter().filter(|player| tie.is_lost_by(player.entrant)) {
                if !self.round(tie.round + 1).any(|next| next.player(loser.entrant).is_some()) {
                    continue;
                }
                let winner =
                    tie.winner.and_then(|winner| tie.player(winner)).map_or("nobody", |player| &player.name);
                sentences.push(format!(
                    "As the results now stand, {winner} goes on from round {} in place of {}, who was put into round {}. \
                     That round stands as it was drawn.",
                    tie.round,
                    loser.name,
                    tie.round + 1
                ));
            }
        }
        sentences
    }
}
