//! The form for limits on skirmishers and squadrons that a unit has out.

use serde::Deserialize;

use super::blanks::Number;
use super::scene::{Piece, Scene, along};
use super::troops::Troops::{self, *};
use super::{AskedOf, Draft};
use crate::geometry::Hexside;
use crate::hexgame::model::Arm;
use crate::input::Refusal;

/// The sides by which a scene's detachments go out. North and south come last, since their arrows cross the numbers
/// in a picture.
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

/// The parts of the rule that turn on what is limited.
struct Limit {
    number: u32,
    /// It follows "A unit of cavalry".
    duty: String,
    /// CEL that is true if the limit is broken.
    is_broken: String,
    /// It goes between the unit's name and the number.
    message: String,
    guilty: Scene,
    innocent: Scene,
}

impl Detaching {
    pub const TROOPS: &[Troops] =
        &[Battalions, LineBattalions, LightBattalions, GuardBattalions, Cavalry, HeavyCavalry, LightCavalry];

    fn detachment(&self) -> Troops {
        if self.troops.sample().arm == Arm::Cavalry { Squadrons } else { Skirmishers }
    }

    pub(super) fn draft(&self) -> Result<Draft, Refusal> {
        let troops = self.troops.among("troops", Self::TROOPS)?;
        let limit = self.limit()?;
        Ok(Draft {
            id: format!("detaching-by-{}", troops.slug()),
            reading: format!("A unit of {} {}.", troops.in_words(), limit.duty),
            setting: Some(("limit", limit.number)),
            asked_of: AskedOf::Unit,
            conditions: vec![troops.test("unit"), limit.is_broken],
            message: format!("{{unit}} {} {{settings.limit}}.", limit.message),
            guilty: limit.guilty,
            innocent: limit.innocent,
        })
    }

    fn limit(&self) -> Result<Limit, Refusal> {
        // Half of an extended line also has a parent, and is no detachment.
        let out = format!("unit.detachments.filter(d, {})", self.detachment().test("d"));
        let what = self.detachment().in_words();
        let parent_men = self.troops.sample().strength;
        let detachment_men = self.detachment().sample().strength;
        Ok(match self.limit_on {
            Limited::Detachments => {
                let number = self.limit.within("limit", 0..=5)?;
                let scene = |count: u32| self.scene(parent_men, &vec![detachment_men; count as usize]);
                Limit {
                    number,
                    duty: match number {
                        0 => format!("may have no {what} out"),
                        1 => format!("may have at most {{limit}} detachment of {what} out at once"),
                        _ => format!("may have at most {{limit}} detachments of {what} out at once"),
                    },
                    is_broken: format!("{out}.size() > settings.limit"),
                    message: format!(
                        "has too many detachments of {what} out: {{{out}.size()}}. The limit is"
                    ),
                    guilty: scene(number + 1),
                    innocent: scene(number),
                }
            }
            Limited::MenOut => {
                let number = self.limit.within("limit", 1..=2_000)?;
                let men = format!("{out}.map(d, d.strength).sum()");
                Limit {
                    number,
                    duty: format!("may have at most {{limit}} men out as {what}"),
                    is_broken: format!("{men} > settings.limit"),
                    message: format!("has {{{men}}} men out as {what}. The limit is"),
                    guilty: self.scene(parent_men, &[number + 1]),
                    innocent: self.scene(parent_men, &[number]),
                }
            }
            Limited::MenKept => {
                let number = self.limit.within("limit", 2..=2_000)?;
                Limit {
                    number,
                    duty: format!("may have {what} out only while it keeps at least {{limit}} men"),
                    is_broken: format!("unit.strength < settings.limit && {out}.size() > 0"),
                    message: format!("has {what} out, and keeps {{unit.strength}} men. It must keep"),
                    guilty: self.scene(number - 1, &[detachment_men]),
                    innocent: self.scene(number, &[detachment_men]),
                }
            }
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
