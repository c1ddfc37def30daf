//! What a save makes likely and does not prove. Only a club's own rules are told of it.

use super::Journey;
use crate::geometry::Hex;
use crate::hexgame::model::UnitKey;

/// How a unit got to where a save shows it.
pub struct Way {
    /// The cheapest that keeps clear of the enemy.
    pub likeliest: Journey,
    /// `None` if it is not even certain where the move began or ended.
    pub leeway: Option<Leeway>,
}

/// What bounds all the ways that a unit can have gone.
pub struct Leeway {
    pub points: u32,
    /// One hex, or for a unit that won a melee each from which it can have attacked.
    pub ends: Vec<Hex>,
}

/// The melee that is being judged.
pub struct Assault {
    pub target: Hex,
    /// Those that stand in the hex, and show that they fought.
    pub winners: Vec<UnitKey>,
    /// Those beside it that lost men and were disordered, as attackers are.
    pub supporters: Vec<UnitKey>,
    /// If not, a retreat was open at the time, whoever stands there now.
    pub are_defenders_gone: bool,
}
