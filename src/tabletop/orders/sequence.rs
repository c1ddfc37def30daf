//! Puts a move's orders in the order of its book's phases.

use super::{Line, Move};
use crate::input::{Refusal, one_of};
use crate::tabletop::Book;

/// Each order with its phase's place, in the order of play. Phases before `reached` are over.
pub fn in_order<'m, B: Book>(
    file: &str,
    read: &'m Move,
    phases: &[String],
    reached: usize,
) -> Result<Vec<(usize, &'m Line)>, Refusal> {
    let mut refusal = Refusal::default();
    let mut orders: Vec<(usize, &Line)> = Vec::new();
    for line in &read.orders {
        let usual = B::VERBS
            .iter()
            .find(|(verb, ..)| line.verb() == Some(verb))
            .map(|(_, phase, _)| *phase)
            .filter(|phase| !phase.is_empty());
        let phase = line.phase.as_deref().or(usual).map_or_else(
            || Some(phase_after(&orders, line).unwrap_or(reached)),
            |name| phases.iter().position(|own| own == name),
        );
        match (phase, usual) {
            (None, _) => refusal.add_at(file, &line.place, format!("the phase must be {}", one_of(phases))),
            (Some(phase), _) if phase < reached => {
                refusal.add_at(file, &line.place, format!("the {} phase is over", phases[phase]))
            }
            (Some(phase), Some(usual)) if phases[phase] != usual => {
                refusal.add_at(file, &line.place, format!("this belongs in the {usual} phase"))
            }
            (Some(phase), _) => orders.push((phase, line)),
        }
    }
    orders.sort_by_key(|(phase, _)| *phase);
    refusal.or(orders)
}

/// An order of no phase follows the line above it. A result also follows whatever was done to its unit above.
fn phase_after(above: &[(usize, &Line)], line: &Line) -> Option<usize> {
    let unit = line.fields.get("unit").filter(|_| line.verb() == Some("result"));
    let names_unit = |other: &Line| {
        unit.is_some() && ["unit", "target"].iter().any(|name| other.fields.get(*name) == unit)
    };
    above.iter().filter(|(_, other)| names_unit(other)).chain(above.last()).map(|(phase, _)| *phase).max()
}
