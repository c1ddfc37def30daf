use serde::{Deserialize, Serialize};

use super::timing::ClockTerms;
use crate::formats::Fields;

/// What the players agree to by taking their seats, besides the rules.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(default)]
pub struct GameTerms {
    /// Whether a readable save, which shows both armies, may go to the opponent under fog.
    pub forward_saves: bool,
    /// What each side consents to by joining. Either may change its mind.
    pub publicity: Publicity,
    /// Whether a player may send his turn unsigned, by replying to the arbiter's mail.
    pub plain_replies: bool,
    /// With none, time is shown and nobody is late.
    pub clock: Option<ClockTerms>,
    pub undo: Undoer,
}

/// Who may undo a move that its sender cannot withdraw alone.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Serialize,
    Deserialize,
    strum::EnumString,
    strum::VariantNames,
    utoipa::ToSchema
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Undoer {
    #[default]
    Either,
    BothSides,
    Umpire,
}

impl Undoer {
    pub fn who(self) -> &'static str {
        match self {
            Self::Either => "both sides together, or the umpire",
            Self::BothSides => "both sides together",
            Self::Umpire => "the umpire",
        }
    }
}

/// What viewers see of a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(default)]
pub struct Publicity {
    /// Its progress, and both armies once it is over.
    pub public: bool,
    /// Both armies while it runs, as they stood this many moves ago.
    pub delay_moves: Option<u16>,
    /// The findings of the moves whose armies are shown.
    pub findings: bool,
}

impl Publicity {
    pub fn read(fields: &mut Fields) -> Option<Self> {
        Some(Self {
            public: fields.flag("public"),
            delay_moves: fields.optional("delay_moves").and_then(|node| node.number(0..=10_000)),
            findings: fields.flag("findings"),
        })
    }
}

impl std::fmt::Display for Publicity {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let armies = match self.delay_moves {
            _ if !self.public => return f.write_str("private"),
            None => "once it is over".into(),
            Some(0) => "as they stand".into(),
            Some(1) => "one move late".into(),
            Some(moves) => format!("{moves} moves late"),
        };
        write!(
            f,
            "public, showing both armies {armies}, {} findings",
            if self.findings { "with" } else { "without" }
        )
    }
}

impl GameTerms {
    pub fn read(fields: &mut Fields) -> Option<Self> {
        Some(Self {
            forward_saves: fields.flag("forward_saves"),
            plain_replies: fields.flag("plain_replies"),
            undo: fields.optional("undo").and_then(crate::formats::Node::word).unwrap_or_default(),
            clock: fields.optional("clock").and_then(|node| node.object(ClockTerms::read)),
            publicity: fields
                .optional("publicity")
                .and_then(|node| node.object(Publicity::read))
                .unwrap_or_default(),
        })
    }

    /// What a player should know before he agrees.
    pub fn warnings(&self, has_fog: bool) -> Vec<String> {
        let open_saves = "Readable saves go to the opponent in this game. They show both armies to anyone who opens \
                          them, so the fog of war rests on honour. A judged .btl beside an encrypted .bte is safer.";
        let watched = "Viewers will see both armies while the game runs, and a player can be a viewer too.";
        let is_watched = self.publicity.public && self.publicity.delay_moves.is_some();
        let unsigned = "Turns may be sent unsigned, by replying to mail. Whoever reads a player's mail can move for him.";
        let risks = [
            (self.forward_saves && has_fog, open_saves),
            (is_watched && has_fog, watched),
            (self.plain_replies, unsigned),
        ];
        risks.into_iter().filter(|(applies, _)| *applies).map(|(_, risk)| risk.into()).collect()
    }
}
