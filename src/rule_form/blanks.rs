//! The blanks that several forms have. A fault's place is the blank's name.

use std::fmt::Display;
use std::ops::RangeInclusive;

use serde::Deserialize;

use crate::hexgame::model::Terrain;
use crate::input::slips::typed_number;
use crate::input::{Refusal, one_of};

/// The terrains in which a unit can stand.
pub const TERRAINS: [Terrain; 9] = {
    use Terrain::*;
    [Village, Building, Chateau, Woods, Orchard, Marsh, Rough, Field, Clear]
};

pub fn fault(blank: &str, cause: impl Display) -> Refusal {
    Refusal::of("request", blank, cause)
}

/// A number as it was typed, so that "1,200" is accepted.
#[derive(Default, Deserialize)]
pub struct Number(String);

impl Number {
    pub fn within(&self, blank: &str, range: RangeInclusive<u32>) -> Result<u32, Refusal> {
        match typed_number(&self.0) {
            Some(number) if range.contains(&number) => Ok(number),
            _ => Err(fault(
                blank,
                format!("the {blank} must be a whole number from {} to {}", range.start(), range.end()),
            )),
        }
    }
}

/// The terrains that were ticked.
#[derive(Default, Deserialize)]
pub struct Terrains(Vec<Terrain>);

impl Terrains {
    pub fn first(&self) -> Option<Terrain> {
        self.0.first().copied()
    }

    /// A terrain that was not ticked: clear, or failing that the most open.
    pub fn other(&self) -> Result<Terrain, Refusal> {
        let other = TERRAINS.into_iter().rev().find(|terrain| !self.0.contains(terrain));
        other.ok_or_else(|| fault("", "leave at least one terrain unticked"))
    }

    /// CEL that is true if `hex` is of one of them. `None` if none is ticked.
    pub fn test(&self, hex: &str) -> Option<String> {
        let quoted: Vec<_> = self.0.iter().map(|terrain| format!("'{terrain}'")).collect();
        match &quoted[..] {
            [] => None,
            [only] => Some(format!("{hex}.terrain == {only}")),
            several => Some(format!("{hex}.terrain in [{}]", several.join(", "))),
        }
    }

    /// Such as "a village or woods".
    pub fn in_words(&self) -> String {
        one_of(self.0.iter().map(|terrain| terrain_in_words(*terrain)))
    }
}

/// A terrain as it follows "in": "woods", "an orchard".
pub fn terrain_in_words(terrain: Terrain) -> String {
    match terrain {
        Terrain::Woods | Terrain::Water => terrain.to_string(),
        Terrain::Orchard => "an orchard".into(),
        Terrain::Clear | Terrain::Rough | Terrain::Blocked => format!("{terrain} ground"),
        _ => format!("a {terrain}"),
    }
}

/// The noun that follows a number of hexes.
pub fn hexes(count: u32) -> &'static str {
    if count == 1 { "hex" } else { "hexes" }
}
