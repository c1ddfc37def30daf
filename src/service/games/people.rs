//! Who shares a side with a player.

use crate::store::seats::Seat;

/// The other players of a seat's side. A further device of one player has a seat too, and is not among them.
pub fn teammates<'s>(seats: &'s [Seat], own: &Seat) -> Vec<&'s Seat> {
    let person = |seat: &Seat| seat.twin_of.unwrap_or(seat.number);
    let is_teammate = |seat: &&Seat| seat.side == own.side && !seat.is_replaced && seat.twin_of.is_none();
    seats.iter().filter(is_teammate).filter(|seat| person(seat) != person(own)).collect()
}
