//! The terms of a game, and the words in which players are told of them.

use serde::{Deserialize, Serialize};

use super::timing::ClockTerms;
use crate::hexgame::model::PlayedBy;

/// What the players agree to by taking their seats, besides the rules.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(default)]
pub struct GameTerms {
    /// The way of playing. An imported battle must have one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub played_by: Option<PlayedBy>,
    /// What each side consents to by joining. Either may change its mind.
    pub publicity: Publicity,
    /// Whether a player may send his turn unsigned, by replying to the arbiter's mail.
    #[schema(nullable)]
    pub plain_replies: bool,
    /// Whether, in a game played by files, the words of a plain reply go to the opponent. Every new game has it.
    /// The players of an older one were promised that they would not.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schema(read_only)]
    pub talk_by_mail: bool,
    /// Whether a save that comes by reply and draws a violation waits for its sender. A new game by saves has it
    /// unless it says otherwise.
    #[schema(nullable)]
    pub hold_breaches: bool,
    /// With none, time is shown and nobody is late.
    pub clock: Option<ClockTerms>,
    #[schema(nullable)]
    pub undo: Undoer,
    /// What the book forbids in a table's armies, and each player accepts by joining.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(read_only)]
    pub illegal_set_up: Vec<String>,
}

/// Whether a game has a battle to judge its turns by.
#[derive(Clone, Copy, PartialEq)]
pub enum Judging {
    ByRulebook,
    CustodyOnly,
}

impl Judging {
    pub fn of<Book>(rulebook: Option<Book>) -> Self {
        if rulebook.is_some() { Self::ByRulebook } else { Self::CustodyOnly }
    }

    /// A way of playing, in words that can follow "played".
    pub fn name_of(way: PlayedBy) -> &'static str {
        match way {
            PlayedBy::Saves => "by saves, with encryption off",
            PlayedBy::EncryptedSaves => "by saves, with encryption on",
            PlayedBy::Orders => "by orders",
        }
    }

    /// What the players get from a way of playing, and what they give up.
    pub fn gives(self, way: PlayedBy) -> &'static str {
        match (way, self) {
            (PlayedBy::Saves, Self::ByRulebook) => {
                "Turns are judged. The file shows both armies to anyone who opens it in an editor, and the game \
                 itself may well open the other side with no password, so the fog of war rests on honour. In the \
                 game, leave Settings, PBEM Encryption off."
            }
            (PlayedBy::Saves, Self::CustodyOnly) => {
                "Turns are signed, timed and passed on. The arbiter has no battle to judge them by. The file shows \
                 both armies to anyone who opens it in an editor, and the game itself may well open the other side \
                 with no password, so the fog of war rests on honour."
            }
            (PlayedBy::EncryptedSaves, _) => {
                "Turns are signed, timed and passed on, and not judged. A readable save is refused. In the game, \
                 turn Settings, PBEM Encryption on."
            }
            (PlayedBy::Orders, _) => {
                "Turns are written orders or turn files, and are judged. The arbiter is the only map, and your \
                 orders never go to your opponent. Under fog you are shown all the enemies in sight, however far \
                 off, with names and strengths."
            }
        }
    }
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
    /// No move is undone, or even withdrawn.
    Never,
}

impl Undoer {
    /// What the term comes to in a game with no umpire, such as one whose organiser has taken a seat.
    pub fn without_umpire(self) -> Self {
        if self == Self::Never { self } else { Self::BothSides }
    }

    pub fn who(self) -> &'static str {
        match self {
            Self::Either => "both sides together, or the umpire",
            Self::BothSides => "both sides together",
            Self::Umpire => "the umpire",
            Self::Never => "nobody, not even its sender",
        }
    }
}

/// What viewers see of a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(default)]
pub struct Publicity {
    /// Its progress, and both armies once it is over.
    #[schema(nullable)]
    pub public: bool,
    /// Both armies while it runs, as they stood this many moves ago.
    pub delay_moves: Option<u16>,
    /// The findings of the moves whose armies are shown.
    #[schema(nullable)]
    pub findings: bool,
}

impl std::fmt::Display for Publicity {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if !self.public {
            return f.write_str("private");
        }
        let armies = match self.delay_moves {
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
    pub const PASSWORD_REMINDER: &str = "If the game itself asks for a password, the substitute needs it from the \
        player whom he replaces. The arbiter does not hold it.";

    /// Whether the game is played in the players' own program, which may ask for a password.
    pub fn may_have_password(&self) -> bool {
        self.played_by != Some(PlayedBy::Orders)
    }

    /// Whether the game's own file is the turn, encrypted or not.
    pub fn is_by_saves(&self) -> bool {
        self.played_by.is_some_and(|way| way != PlayedBy::Orders)
    }

    /// The way of playing and what it gives, if the terms name one.
    pub fn way_of_playing(&self, judging: Judging) -> Option<String> {
        self.played_by.map(|way| format!("Played {}. {}", Judging::name_of(way), judging.gives(way)))
    }

    /// What a player should know before he agrees.
    pub fn warnings(&self, has_fog: bool) -> Vec<String> {
        let mut warnings = Vec::from_iter(self.set_up_warning());
        let mut warn = |risk: &str| warnings.push(risk.into());
        if has_fog && self.publicity.public && self.publicity.delay_moves.is_some() {
            warn("Viewers will see both armies while the game runs, and a player can be a viewer too.");
        }
        if self.plain_replies {
            warn(
                "Turns may be sent unsigned, by replying to mail. Whoever reads a player's mail can move for him.",
            );
        }
        if self.plain_replies && self.hold_breaches {
            warn(
                "A save that is sent by reply and breaks a rule waits up to a day, so that its sender may mend it.",
            );
        }
        warnings
    }

    pub fn set_up_warning(&self) -> Option<String> {
        let opening = "The armies break the rules as they are set up. Whoever joins this game, or plays in it, accepts that.";
        if self.illegal_set_up.is_empty() {
            return None;
        }
        Some(format!("{opening} {}", self.illegal_set_up.join(" ")))
    }
}
