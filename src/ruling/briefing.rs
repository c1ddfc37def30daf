//! What the side to play should know before it moves.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Finding, Light, ToPlay};
use crate::geometry::Hex;

/// What the side to play should know before it moves. It shows no enemy that the side's report would not.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Briefing {
    /// The move that it is for.
    pub to_play: ToPlay,
    /// What the light forbids, and whether the lines are about to freeze.
    pub reminders: Vec<String>,
    /// Whether night is likely enough for the zone to be worth drawing.
    pub may_be_night: bool,
    /// Whenever the turn is or may be night, and the book keeps units to their lines: the hexes that are free
    /// whatever is hidden.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub night_zone: Option<Vec<Hex>>,
    /// The hexes just outside the zone, where a move draws a query at worst. All others are barred, except to fall
    /// back.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub night_margin: Vec<Hex>,
    /// The findings that the side would draw if it moved nothing.
    pub duties: Vec<Finding>,
}

impl Briefing {
    pub fn has_anything_to_say(&self) -> bool {
        !self.reminders.is_empty() || !self.duties.is_empty()
    }

    /// The night zone, if night is likely enough for it to be drawn.
    pub fn zone_to_show(&self) -> Option<&[Hex]> {
        if self.may_be_night { self.night_zone.as_deref() } else { None }
    }

    /// The light to draw the map in.
    pub fn light(&self) -> Light {
        if self.may_be_night { Light::Night } else { self.to_play.light.unwrap_or(Light::Day) }
    }

    /// The duties under each rule.
    pub fn groups(&self) -> impl Iterator<Item = &[Finding]> {
        self.duties.chunk_by(|a, b| (a.level, &a.rule) == (b.level, &b.rule))
    }
}
