//! Forms for rules that end the game: on an army's losses, or on the fall of a leader.

use serde::Deserialize;

use super::blanks::Number;
use super::scene::{Piece, Scene, along};
use super::troops::Troops;
use super::{AskedOf, Draft};
use crate::hexgame::model::{Attack, Class};
use crate::input::Refusal;
use crate::rulebook::Outcome;

/// The enemy's whole army, in a scene.
const MEN: u32 = 1_000;

fn result_in_words(outcome: Outcome) -> String {
    match outcome {
        Outcome::Draw => "in a draw".into(),
        other => format!("in a {} for that army", other.in_words()),
    }
}

/// A battalion fires on the enemy's army, which loses so many men.
fn volley(caption: String, lost: u32) -> Scene {
    let target = Piece::enemy(Troops::Line, along(1)).of_strength(MEN);
    Scene {
        caption,
        pieces: vec![
            Piece::own(Troops::Line, along(0)).of_strength(MEN),
            Piece { left: Some(MEN - lost), ..target },
        ],
        attack: Some((Attack::Fire, along(1))),
        ..Scene::default()
    }
}

#[derive(Deserialize)]
pub struct Losses {
    #[serde(default)]
    percentage: Number,
    ends_in: Outcome,
}

impl Losses {
    pub(super) fn draft(&self) -> Result<Draft, Refusal> {
        let percent = self.percentage.within("percentage", 1..=99)?;
        let scene = |lost| volley(format!("The enemy's army has lost {lost} of its {MEN} men."), lost);
        let fatal = MEN * percent / 100;
        Ok(Draft {
            id: "ending-on-losses".into(),
            reading: format!(
                "When an army has lost {{percent}}% of its infantry and cavalry, the game ends {}.",
                result_in_words(self.ends_in)
            ),
            setting: Some(("percent", percent)),
            asked_of: AskedOf::Army(self.ends_in),
            conditions: vec!["army.lost_percent >= settings.percent".into()],
            message:
                "The {side} army has lost {army.lost_men} of its {army.start_men} men, and the game is over."
                    .into(),
            guilty: scene(fatal),
            innocent: scene(fatal - 1),
        })
    }
}

#[derive(Deserialize)]
pub struct LeadersFall {
    /// The lowest whose fall counts.
    rank: Rank,
    ends_in: Outcome,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Rank {
    Army,
    Corps,
    Division,
}

impl LeadersFall {
    pub(super) fn draft(&self) -> Result<Draft, Refusal> {
        let (class, classes, whom) = match self.rank {
            Rank::Army => (Class::Army, "['army']", "its commander"),
            Rank::Corps => (Class::Corps, "['army', 'corps']", "its commander or a corps leader"),
            Rank::Division => (
                Class::Division,
                "['army', 'corps', 'division']",
                "its commander, or a corps or division leader",
            ),
        };
        let has_fallen = format!("u.arm == 'leader' && u.class in {classes} && u.status != 'exited'");
        let scene = |class: Class| {
            let mut scene = volley(format!("The enemy's {class} leader falls."), 20);
            let mut leader = Piece { left: Some(0), ..Piece::enemy(Troops::Leaders, along(1)) };
            leader.unit.class = Some(class);
            scene.pieces.push(leader);
            scene
        };
        Ok(Draft {
            id: "ending-on-a-fallen-leader".into(),
            reading: format!("When an army loses {whom}, the game ends {}.", result_in_words(self.ends_in)),
            setting: None,
            asked_of: AskedOf::Army(self.ends_in),
            conditions: vec![format!("army.gone.exists(u, {has_fallen})")],
            message: "A senior leader of the {side} army has fallen, and the game is over.".into(),
            guilty: scene(class),
            innocent: scene(Class::Brigade),
        })
    }
}
