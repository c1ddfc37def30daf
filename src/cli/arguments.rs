//! Reads the flags that take one of the hex game's fixed words.

use crate::hexgame::model::{Assumption, PlayedBy};
use crate::input::one_of;

pub fn way_of_playing(text: &str) -> Result<PlayedBy, String> {
    let ways = <PlayedBy as strum::VariantNames>::VARIANTS;
    text.replace('-', "_").parse().map_err(|_| format!("expected {}", one_of(ways)))
}

pub fn guessed_value(text: &str) -> Result<Assumption, String> {
    text.parse().map_err(|_| format!("expected {}", one_of(<Assumption as strum::VariantNames>::VARIANTS)))
}
