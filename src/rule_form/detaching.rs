//! The form for limits on skirmishers and squadrons that a unit has out.

use serde::Deserialize;

use super::blanks::Number;
use super::scene::{Piece, Scene, along};
use super::troops::Troops::{self, *};
use super::{AskedOf, Draft};
use crate::geometry::Hexside;
use crate::hexgame::model::Arm;
use crate::input::Refusal;

/// Those to the north and south come last, since their arrows cross the numbers in a picture.
const WAYS_OUT: [Hexside; 6] = [Hexside::Se, Hexside::Ne, Hexside::Sw, Hexside::Nw, Hexside::N, Hexside::S];

#[derive(Deserialize)]
pub struct Detaching {
    troops: Troops,
    #[serde(default)]
    limit: Number,
    limit_on: Limited,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Limited {
    /// The most that may be out at once.
    Detachments,
    /// The most in all of them together.
    MenOut,
    /// The fewest that must stay with the parent.
    MenKept,
}

impl Detaching {
    pub const TROOPS: &[Troops] =
        &[Battalions, LineBattalions, LightBattalions, GuardBattalions, Cavalry, HeavyCavalry, LightCavalry];

    fn detachment(&self) -> Troops {
        if self.troops.sample().arm == Arm::Cavalry { Squadrons } else { Skirmishers }
    }

    pub(super) fn draft(&self) -> Result<Draft, Refusal> {
        let troops = self.troops.among("troops", Self::TROOPS)?;
        // Half of an extended line also has a parent, and is no detachment.
        let out = format!("unit.detachments.filter(d, {})", self.detachment().test("d"));
        let what = self.detachment().in_words();
        let (whole, part) = (troops.sample().strength, self.detachment().sample().strength);
        let (limit, duty, breach, message, [guilty, innocent]) = match self.limit_on {
            Limited::Detachments => {
                let limit = self.limit.within("limit", 0..=5)?;
                let duty = match limit {
                    0 => format!("may have no {what} out"),
                    1 => format!("may have at most {{limit}} detachment of {what} out at once"),
                    _ => format!("may have at most {{limit}} detachments of {what} out at once"),
                };
                let message =
                    format!("has too many detachments of {what} out: {{{out}.size()}}. The limit is");
                let scenes = [limit + 1, limit].map(|count| self.scene(whole, &vec![part; count as usize]));
                (limit, duty, format!("{out}.size() > settings.limit"), message, scenes)
            }
            Limited::MenOut => {
                let limit = self.limit.within("limit", 1..=2_000)?;
                let men = format!("{out}.map(d, d.strength).sum()");
                let duty = format!("may have at most {{limit}} men out as {what}");
                let scenes = [limit + 1, limit].map(|men| self.scene(whole, &[men]));
                let message = format!("has {{{men}}} men out as {what}. The limit is");
                (limit, duty, format!("{men} > settings.limit"), message, scenes)
            }
            Limited::MenKept => {
                let limit = self.limit.within("limit", 2..=2_000)?;
                let duty = format!("may have {what} out only while it keeps at least {{limit}} men");
                let scenes = [limit - 1, limit].map(|kept| self.scene(kept, &[part]));
                let message = format!("has {what} out, and keeps {{unit.strength}} men. It must keep");
                (limit, duty, format!("unit.strength < settings.limit && {out}.size() > 0"), message, scenes)
            }
        };
        Ok(Draft {
            id: format!("detaching-by-{}", troops.slug()),
            reading: format!("A unit of {} {duty}.", troops.in_words()),
            setting: Some(("limit", limit)),
            asked_of: AskedOf::Unit,
            conditions: vec![troops.test("unit"), breach],
            message: format!("{{unit}} {message} {{settings.limit}}."),
            guilty,
            innocent,
        })
    }

    /// Detachments of these strengths go out, each to a hex of its own, and leave `kept` men behind.
    fn scene(&self, kept: u32, strengths: &[u32]) -> Scene {
        let parent = Piece::own(self.troops, along(1)).of_strength(kept);
        let mut pieces = vec![parent.clone()];
        for (side, strength) in WAYS_OUT.into_iter().zip(strengths) {
            let hex = parent.at.step(side);
            let piece = Piece::own(self.detachment(), hex).coming_from(parent.at).of_strength(*strength);
            pieces.push(Piece { parent: Some(0), ..piece });
        }
        let sent = match strengths {
            [] => "nobody".to_owned(),
            [men] => format!("one detachment of {men} men"),
            several => format!("{} detachments", several.len()),
        };
        let caption = format!("The {} sends out {sent}, and keeps {kept} men.", parent.unit.name);
        Scene { caption, pieces, ..Scene::default() }
    }
}
