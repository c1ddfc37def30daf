//! Divides a file's orders into stretches of one phase.
//!
//! Where a book allows it, the melee phase may also hold moves, fire and charges. Each of those is played as part of
//! its own phase, which then ends only after the last of them.

use crate::hexgame::model::{Action, Move, Order, Phase, Play, TurnFile};
use crate::hexgame::rules::HexBook;

/// A run of orders that belong to one phase. Two in a row are never of the same phase.
pub struct Stretch<'a> {
    pub phase: Phase,
    pub orders: &'a [Order],
    /// No later stretch is of this phase.
    pub ends_phase: bool,
}

/// Whether the move may go back to an earlier phase once its melees have begun.
pub fn allows_going_back(book: &HexBook, in_hand: Move) -> bool {
    in_hand.play == Play::Turns && book.allows_moves_after_melees()
}

pub fn of<'a>(turn: &'a TurnFile, phases: &[Phase], goes_back: bool) -> Vec<Stretch<'a>> {
    let mut parts = Vec::new();
    for &phase in phases {
        let listed = turn.phases.iter().find(|(listed, _)| *listed == phase);
        let orders = listed.map_or(&[][..], |(_, orders)| orders);
        if phase == Phase::Melee && goes_back {
            parts.extend(split_melee_phase(orders));
        } else {
            parts.push((phase, orders));
        }
    }
    let mut stretches: Vec<Stretch> = Vec::new();
    let mut later_phases = Vec::new();
    for (phase, orders) in parts.into_iter().rev() {
        let ends_phase = !later_phases.contains(&phase);
        if ends_phase {
            later_phases.push(phase);
        }
        stretches.push(Stretch { phase, orders, ends_phase });
    }
    stretches.reverse();
    stretches
}

/// The first and the last stretch are of the melee phase, though they may be empty.
fn split_melee_phase(orders: &[Order]) -> Vec<(Phase, &[Order])> {
    let mut parts = Vec::new();
    let (mut phase, mut start) = (Phase::Melee, 0);
    for (place, order) in orders.iter().enumerate() {
        let next = own_phase(&order.action).unwrap_or(phase);
        if next != phase {
            parts.push((phase, &orders[start..place]));
            (phase, start) = (next, place);
        }
    }
    parts.push((phase, &orders[start..]));
    if phase != Phase::Melee {
        parts.push((Phase::Melee, &[]));
    }
    parts
}

/// `None` for what belongs with the order before it, such as a result.
fn own_phase(action: &Action) -> Option<Phase> {
    match action {
        Action::Arrive { .. }
        | Action::Move { .. }
        | Action::Face { .. }
        | Action::Form { .. }
        | Action::Detach { .. }
        | Action::Rejoin { .. }
        | Action::Exit { .. } => Some(Phase::Movement),
        Action::Fire { .. } => Some(Phase::OffensiveFire),
        Action::Charge { .. } => Some(Phase::Charge),
        Action::Melee { .. } => Some(Phase::Melee),
        Action::Restack { .. }
        | Action::Surrender { .. }
        | Action::Escort { .. }
        | Action::Result { .. }
        | Action::Unreadable { .. } => None,
    }
}
