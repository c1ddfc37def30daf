//! Before 0.2.1, a side's report could have the rule `withheld` in place of the violations that it was not shown,
//! and steps were taken on that. This gives such steps to the real matters.

use super::disputes::Dispute;
use super::{GameStatus, Part};
use crate::ruling::{Level, WITHHELD};

/// The rules that a step on `matter` is about.
pub fn real_rules<'a>(turn: &'a Part, matter: &'a str) -> Vec<&'a str> {
    if matter != WITHHELD {
        return vec![matter];
    }
    let views: Vec<_> = turn.flagged.values().filter(|rules| rules.contains_key(WITHHELD)).collect();
    let is_unnamed = |rule: &&str| views.iter().any(|rules| rules.get(*rule) != Some(&Level::Violation));
    let unnamed: Vec<_> = turn.violated().filter(is_unnamed).collect();
    // The side was shown one offender under the rule, and not another.
    if unnamed.is_empty() && !views.is_empty() { turn.violated().collect() } else { unnamed }
}

/// The parts that still have a dispute on `withheld`.
pub fn parts_to_mend(status: &GameStatus) -> Vec<i32> {
    status.disputes.iter().filter(|dispute| dispute.matter == WITHHELD).map(|dispute| dispute.seq).collect()
}

/// Moves a turn's dispute on `withheld` to its real matters.
pub fn mend(status: &mut GameStatus, turn: &Part) {
    let disputes = &mut status.disputes;
    let place_of = |disputes: &[Dispute], rule: &str| {
        disputes.iter().position(|dispute| dispute.seq == turn.seq() && dispute.matter == rule)
    };
    let Some(place) = place_of(disputes, WITHHELD) else { return };
    let old = disputes[place].clone();
    // One ruling covered them all, so its points count once.
    let mut points = old.points;
    for rule in real_rules(turn, WITHHELD) {
        let moved = Dispute { matter: rule.into(), points: std::mem::take(&mut points), ..old.clone() };
        match place_of(disputes, rule) {
            None => disputes.push(moved),
            // A ruling prevails over an answer. Otherwise the later does, and disputes are kept in that order.
            Some(own) if (old.status.is_ruled(), place) > (disputes[own].status.is_ruled(), own) => {
                disputes[own] = moved;
            }
            Some(_) => {}
        }
    }
    disputes.remove(place);
}
