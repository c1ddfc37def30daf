//! The people behind a game's seats. One person may have several seats: see [`is_main_seat`].

use crate::store::seats::Seat;

/// Whether the seat stands for one of the game's present people. The others were given up to a substitute, or are
/// twins: further seats for a player who came back on a new device.
pub fn is_main_seat(seat: &Seat) -> bool {
    seat.twin_of.is_none() && !seat.is_replaced
}

/// A twin has the same person as the seat that it was made for.
pub fn is_same_person(one: &Seat, other: &Seat) -> bool {
    let person = |seat: &Seat| seat.twin_of.unwrap_or(seat.number);
    person(one) == person(other)
}

/// The other players of a seat's side.
pub fn teammates<'s>(seats: &'s [Seat], own: &Seat) -> Vec<&'s Seat> {
    let is_teammate =
        |seat: &&Seat| seat.side == own.side && is_main_seat(seat) && !is_same_person(seat, own);
    seats.iter().filter(is_teammate).collect()
}
