//! All that this layer does only for games that earlier releases stored.
//!
//! - A part is replayed as the engine that judged it would have read its file.
//! - Before 0.2.1, a side's report could have the rule `withheld` in place of the violations that it was not shown,
//!   and steps were taken on that. Such steps are given to the real matters.

use super::disputes::Dispute;
use super::{GameStatus, Part};
use crate::moves::Seq;

use crate::input::Wording;
use crate::ruling::{Level, WITHHELD};

/// How this version of the engine read written orders.
pub(super) fn wording_of(engine: &str) -> Wording {
    if engine.starts_with("0.1.") {
        Wording::Version0_1
    } else if engine.starts_with("0.2.") {
        Wording::Version0_2
    } else {
        Wording::Present
    }
}

/// Whether this version of the engine read a save's heading at all.
pub(super) fn ignored_headings(engine: &str) -> bool {
    engine.starts_with("0.1.") || engine == "0.2.0"
}

/// The rules that a step on `matter` is about.
pub fn real_rules<'a>(part: &'a Part, matter: &'a str) -> Vec<&'a str> {
    if matter != WITHHELD {
        return vec![matter];
    }
    let views: Vec<_> = part.flagged.values().filter(|rules| rules.contains_key(WITHHELD)).collect();
    let is_unnamed = |rule: &&str| views.iter().any(|rules| rules.get(*rule) != Some(&Level::Violation));
    let unnamed: Vec<_> = part.violated().filter(is_unnamed).collect();
    // The side was shown one offender under the rule, and not another.
    if unnamed.is_empty() && !views.is_empty() { part.violated().collect() } else { unnamed }
}

/// The parts that still have a dispute on `withheld`.
pub fn parts_to_mend(status: &GameStatus) -> Vec<Seq> {
    status.disputes.iter().filter(|dispute| dispute.matter == WITHHELD).map(|dispute| dispute.seq).collect()
}

/// Moves a part's dispute on `withheld` to its real matters.
pub fn mend(status: &mut GameStatus, part: &Part) {
    let disputes = &mut status.disputes;
    let place_of = |disputes: &[Dispute], rule: &str| {
        disputes.iter().position(|dispute| dispute.seq == part.seq() && dispute.matter == rule)
    };
    let Some(place) = place_of(disputes, WITHHELD) else { return };
    let old = disputes[place].clone();
    // One ruling covered them all, so its points count once.
    let mut points = old.points;
    for rule in real_rules(part, WITHHELD) {
        let moved = Dispute { matter: rule.into(), points: std::mem::take(&mut points), ..old.clone() };
        match place_of(disputes, rule) {
            None => disputes.push(moved),
            Some(own) => {
                // A ruling prevails over an answer. Otherwise the later does, and disputes are kept in that order.
                let prevails = match (old.status.is_ruled(), disputes[own].status.is_ruled()) {
                    (true, false) => true,
                    (false, true) => false,
                    _ => place > own,
                };
                if prevails {
                    disputes[own] = moved;
                }
            }
        }
    }
    disputes.remove(place);
}
