//! What a save makes likely and does not prove. Only a club's own rules are told of it.

use super::Journey;
use crate::geometry::Hex;
use crate::hexgame::model::UnitKey;

/// How a unit got to where a save shows it.
pub struct Way {
    /// The cheapest journey that keeps clear of the enemy.
    pub likeliest: Journey,
    /// `None` if it is not even certain where the move began or ended.
    pub leeway: Option<Leeway>,
}

/// What bounds all the ways that a unit can have gone.
pub struct Leeway {
    pub points: u32,
    /// Where the move ended: one hex, or for a unit that won a melee, each hex from which it can have attacked.
    pub ends: Vec<Hex>,
}

/// The melee that is being judged.
pub struct Assault {
    pub target: Hex,
    /// The attackers that now stand in the hex, which proves that they fought.
    pub winners: Vec<UnitKey>,
    /// The units beside the hex that lost men and were disordered, as attackers are.
    pub supporters: Vec<UnitKey>,
    /// If the defenders survived, a retreat was open at the time, whoever stands in its way now.
    pub are_defenders_gone: bool,
}
