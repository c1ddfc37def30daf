//! The night map of a briefing, as a picture that a mail program can show.

mod drawing;
mod frame;
mod ground;
mod overview;
mod raster;

use anyhow::Result;

pub use self::overview::overview;
use crate::hexgame::views::Ground;
use crate::ruling::{Briefing, Situation};

pub const FILE_NAME: &str = "night-map.png";

/// `None` unless the briefing has a zone to show. `situation` must be the briefed side's own view.
pub fn draw(briefing: &Briefing, ground: &Ground, situation: &Situation) -> Option<Result<Vec<u8>>> {
    let zone = briefing.zone_to_show()?;
    Some(raster::png(&drawing::picture(briefing, zone, ground, situation)))
}
