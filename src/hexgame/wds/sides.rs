//! The names that an import gives the two sides.

use crate::hexgame::model::SaveHeading;

pub const FRENCH: &str = "french";
pub const ALLIED: &str = "allied";

impl SaveHeading {
    pub(super) fn allies_to_move(&self) -> bool {
        self.side_to_move == ALLIED
    }
}
