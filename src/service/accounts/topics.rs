//! The topics of mail, each of which a reader may turn off.

use serde::Deserialize;
use strum::VariantArray;

#[derive(Clone, Copy, strum::IntoStaticStr, strum::EnumString, strum::VariantNames, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Topic {
    Moves,
    OwnMoves,
    Clocks,
    Rulings,
    Game,
}

impl Topic {
    pub fn label(self) -> &'static str {
        match self {
            Self::Moves => "The other side's moves",
            Self::OwnMoves => "My own side's moves",
            Self::Clocks => "Reminders, pauses and claims",
            Self::Rulings => "Disputes, rulings and undone moves",
            Self::Game => "New devices, changed terms and the game's end",
        }
    }
}

/// Whether each topic is wanted. One that is left out stays as it is.
#[derive(Deserialize)]
pub struct WantedTopics {
    moves: Option<bool>,
    own_moves: Option<bool>,
    clocks: Option<bool>,
    rulings: Option<bool>,
    game: Option<bool>,
}

impl WantedTopics {
    fn is_wanted(&self, topic: Topic) -> Option<bool> {
        match topic {
            Topic::Moves => self.moves,
            Topic::OwnMoves => self.own_moves,
            Topic::Clocks => self.clocks,
            Topic::Rulings => self.rulings,
            Topic::Game => self.game,
        }
    }

    /// Changes `muted`, the names of the topics that are turned off.
    pub fn apply_to(&self, muted: &mut Vec<String>) {
        let mut turned_off = Vec::new();
        for &topic in Topic::VARIANTS {
            let Some(is_wanted) = self.is_wanted(topic) else { continue };
            let name: &str = topic.into();
            muted.retain(|other| other != name);
            if !is_wanted {
                turned_off.push(name.to_owned());
            }
        }
        turned_off.sort();
        muted.extend(turned_off);
    }
}
