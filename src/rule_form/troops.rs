//! The kinds of unit that a form offers. They are only such as can be told apart in a save.

use serde::Deserialize;

use super::blanks::fault;
use crate::hexgame::model::{Arm, Class, Formation};
use crate::input::{Refusal, one_of};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Troops {
    Fighting,
    Formed,
    Infantry,
    Battalions,
    Line,
    Column,
    LineBattalions,
    LightBattalions,
    GuardBattalions,
    Skirmishers,
    Cavalry,
    HeavyCavalry,
    LightCavalry,
    Squadrons,
    InfantryAndCavalry,
    Guns,
    UnlimberedGuns,
    Leaders,
    Wagons,
}

/// One unit of a kind, for a scene.
#[derive(Clone, Copy)]
pub struct Sample {
    pub name: &'static str,
    pub arm: Arm,
    pub class: Option<Class>,
    pub formation: Option<Formation>,
    pub strength: u32,
}

use Troops::*;

impl Troops {
    /// The enemies that a rule may name.
    pub const ENEMIES: &[Self] = &[Cavalry, Infantry, Battalions, Skirmishers, Guns, Formed, Fighting];

    pub fn in_words(self) -> &'static str {
        match self {
            Fighting => "fighting units",
            Formed => "formed units",
            Infantry => "infantry",
            Battalions => "formed infantry",
            Line => "infantry in line",
            Column => "infantry in column",
            LineBattalions => "ordinary (line) infantry",
            LightBattalions => "light infantry",
            GuardBattalions => "guard infantry",
            Skirmishers => "skirmishers",
            Cavalry => "cavalry",
            HeavyCavalry => "heavy cavalry",
            LightCavalry => "light cavalry",
            Squadrons => "squadrons",
            InfantryAndCavalry => "infantry and cavalry",
            Guns => "artillery",
            UnlimberedGuns => "unlimbered artillery",
            Leaders => "leaders",
            Wagons => "wagons",
        }
    }

    /// As part of a rule's id.
    pub(super) fn slug(self) -> String {
        match self {
            Fighting => "troops".into(),
            Formed => "formed-units".into(),
            _ => self.to_string().replace('_', "-"),
        }
    }

    /// Refuses a kind that the form does not offer for this blank.
    pub(super) fn among(self, blank: &str, offered: &[Self]) -> Result<Self, Refusal> {
        if !offered.contains(&self) {
            return Err(fault(
                blank,
                format!("choose {}", one_of(offered.iter().map(|kind| kind.in_words()))),
            ));
        }
        Ok(self)
    }

    /// CEL that is true if the unit with this name, such as `unit` or `e`, is of the kind.
    pub(super) fn test(self, unit: &str) -> String {
        let test = match self {
            Fighting => "$.fighting",
            Formed => "$.formed",
            Infantry => "$.arm == 'infantry'",
            Battalions => "$.is('battalion')",
            Line => "$.formation == 'line'",
            Column => "$.formation == 'column'",
            LineBattalions => "$.is('battalion') && $.class == 'line'",
            LightBattalions => "$.is('battalion') && $.class == 'light'",
            GuardBattalions => "$.is('battalion') && $.class == 'guard'",
            Skirmishers => "$.is('skirmishers')",
            Cavalry => "$.arm == 'cavalry'",
            HeavyCavalry => "$.arm == 'cavalry' && $.class == 'heavy'",
            LightCavalry => "$.arm == 'cavalry' && $.class == 'light'",
            Squadrons => "$.is('squadron')",
            InfantryAndCavalry => "$.arm in ['infantry', 'cavalry']",
            Guns => "$.arm == 'artillery'",
            UnlimberedGuns => "$.formation == 'unlimbered'",
            Leaders => "$.arm == 'leader'",
            Wagons => "$.arm == 'wagon'",
        };
        test.replace('$', unit)
    }

    pub(super) fn sample(self) -> Sample {
        let fighting = |name, arm, class, formation, strength| Sample {
            name,
            arm,
            class: Some(class),
            formation: Some(formation),
            strength,
        };
        let battalion = |class, formation| fighting("battalion", Arm::Infantry, class, formation, 600);
        let regiment = |class| fighting("regiment", Arm::Cavalry, class, Formation::Mounted, 400);
        match self {
            Fighting | Formed | Infantry | Battalions | Column | LineBattalions | InfantryAndCavalry => {
                battalion(Class::Line, Formation::Column)
            }
            Line => battalion(Class::Line, Formation::Line),
            LightBattalions => battalion(Class::Light, Formation::Column),
            GuardBattalions => battalion(Class::Guard, Formation::Column),
            Skirmishers => fighting("company", Arm::Infantry, Class::Light, Formation::Skirmish, 100),
            Cavalry | LightCavalry => regiment(Class::Light),
            HeavyCavalry => regiment(Class::Heavy),
            Squadrons => fighting("squadron", Arm::Cavalry, Class::Light, Formation::Squadron, 80),
            Guns | UnlimberedGuns => {
                fighting("battery", Arm::Artillery, Class::Foot, Formation::Unlimbered, 6)
            }
            Leaders => Sample {
                name: "leader",
                arm: Arm::Leader,
                class: Some(Class::Brigade),
                formation: None,
                strength: 0,
            },
            Wagons => Sample { name: "wagon", arm: Arm::Wagon, class: None, formation: None, strength: 1 },
        }
    }
}
