//! Says where a hex is, so that a player can find it on his own game's map.

use crate::geometry::Hex;
use crate::hexgame::model::{Place, Scenario};

/// A hex this close to a named place is near it, and needs no bearing.
const NEAR: u32 = 2;

/// "at (22, 7), near Gamarra", or "at (22, 7), 5 hexes west of Gamarra"
pub fn place(scenario: &Scenario, hex: Hex) -> String {
    match landmark(scenario, hex) {
        Some(landmark) => format!("at {hex}, {landmark}"),
        None => format!("at {hex}"),
    }
}

/// By the nearest named place, if the map has any.
pub fn landmark(scenario: &Scenario, hex: Hex) -> Option<String> {
    let nearest = nearest_place(scenario, hex)?;
    Some(match nearest.at.distance(hex) {
        ..=NEAR => format!("near {}", nearest.name),
        distance => format!("{distance} hexes {} of {}", nearest.at.bearing_to(hex), nearest.name),
    })
}

pub fn nearest_name(scenario: &Scenario, hex: Hex) -> Option<&str> {
    nearest_place(scenario, hex).map(|place| place.name.as_str())
}

fn nearest_place(scenario: &Scenario, hex: Hex) -> Option<&Place> {
    scenario.place_index.nearest(hex, |_| true).map(|(number, _)| &scenario.places[number])
}
