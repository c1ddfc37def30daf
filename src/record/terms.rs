use serde::{Deserialize, Serialize};

use crate::formats::{Fields, Node};

/// What the players agree to by taking their seats, besides the rules.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(default)]
pub struct GameTerms {
    /// Whether a readable save, which shows both armies, may go to the opponent under fog.
    pub forward_saves: bool,
}

impl GameTerms {
    pub fn read(fields: &mut Fields) -> Option<Self> {
        Some(Self { forward_saves: fields.optional("forward_saves").and_then(Node::flag).unwrap_or(false) })
    }

    /// What a player should know before he agrees.
    pub fn warnings(&self, has_fog: bool) -> Vec<String> {
        let open_saves = "Readable saves go to the opponent in this game. They show both armies to anyone who opens \
                          them, so the fog of war rests on honour. A judged .btl beside an encrypted .bte is safer.";
        (self.forward_saves && has_fog).then(|| open_saves.into()).into_iter().collect()
    }
}
