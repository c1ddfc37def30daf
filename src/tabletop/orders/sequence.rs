//! Puts a move's orders in the order of its book's phases.

use super::{Line, Move};
use crate::input::{Refusal, one_of};
use crate::tabletop::Book;

pub struct Scheduled<'m> {
    /// The place of its phase among the turn's.
    pub phase: usize,
    pub line: &'m Line,
}

/// The orders in the order of play. Phases before `reached` are over.
pub fn in_order<'m, B: Book>(
    file: &str,
    read: &'m Move,
    phases: &[String],
    reached: usize,
) -> Result<Vec<Scheduled<'m>>, Refusal> {
    let mut refusal = Refusal::default();
    let mut orders = Vec::new();
    for line in &read.orders {
        match phase_of::<B>(line, &orders, phases, reached) {
            Ok(phase) => orders.push(Scheduled { phase, line }),
            Err(cause) => refusal.add_at(file, &line.place, cause),
        }
    }
    orders.sort_by_key(|order| order.phase);
    refusal.or(orders)
}

fn phase_of<B: Book>(
    line: &Line,
    above: &[Scheduled],
    phases: &[String],
    reached: usize,
) -> Result<usize, String> {
    let usual = line.verb_in::<B>().and_then(|verb| verb.phase);
    let Some(name) = line.phase.as_deref().or(usual) else {
        return Ok(phase_after(above, line).unwrap_or(reached));
    };
    let Some(phase) = phases.iter().position(|own| own == name) else {
        return Err(format!("the phase must be {}", one_of(phases)));
    };
    if phase < reached {
        return Err(format!("the {name} phase is over"));
    }
    match usual {
        Some(usual) if usual != name => Err(format!("this belongs in the {usual} phase")),
        _ => Ok(phase),
    }
}

/// An order of no phase follows the line above it. A result also follows whatever was done to its unit above.
fn phase_after(above: &[Scheduled], line: &Line) -> Option<usize> {
    let mut phase = above.last()?.phase;
    if line.is_result()
        && let Some(unit) = line.fields.get("unit")
    {
        for order in above {
            if ["unit", "target"].iter().any(|name| order.line.fields.get(*name) == Some(unit)) {
                phase = phase.max(order.phase);
            }
        }
    }
    Some(phase)
}
