//! Every reason for which a breach may be less than a violation.

use std::fmt::{self, Display, Formatter};

use serde::{Deserialize, Serialize};

use crate::hexgame::model::{Assumption, Light};
use crate::input::listed;
use crate::ruling::Level;

/// A reason for which a breach may be less than a violation. Its `Display` is the sentence that the offender reads.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Doubt {
    /// It turns on an enemy who was beyond sure sight as the move began.
    EnemyUnseen,
    /// It would not hold if the side's game showed more than is in sure sight.
    MoreMayBeShown,
    /// The unit may have rallied or rested as the turn opened, before it was hit again.
    HadRecovered,
    /// A friend may have stood with it, and then charged away or been destroyed.
    LeftByFriend,
    /// It may have come up only after the enemy was driven off.
    CameAfterFight,
    /// It may have had no points left to do better.
    PointsSpent,
    /// It may have fired before the units that the breach turns on had moved.
    FiredBeforeMoving,
    /// Fire may have hurt its target before the assault.
    TargetShakenFirst,
    /// It holds only from the likeliest of the hexes from which the unit can have attacked, or left the map.
    OtherHex,
    /// It holds only if the unit acted at the likeliest point of its move.
    OtherMoment,
    /// It holds only if the unit went the likeliest way.
    OtherWay,
    /// It holds only if the side did what the save makes likeliest.
    OtherActions,
    /// The unit that seems to have left the map may have been destroyed.
    ExitOnlyLikely,
    /// Another way of playing gives the same two positions.
    AttackOnlyLikely,
    /// The position before was typed, or saved while its player could still go on.
    LastMoveUnfinished,
    /// The last move was judged from one file, and another was passed on.
    OtherFile,
    /// The same, and the game cannot have made the change. So the judged file was the false one.
    FalseFile,
    /// An earlier move went unread, so the position before this one is not certain.
    MoveUnread,
    /// The arbiter began from a save made at night, so it never saw the lines at nightfall.
    NightfallUnseen,
    /// It holds only in some of the lights that the turn may have, such as this one.
    LightUnknown(Light),
    /// It turns on these values, which an import had to guess.
    Guessed(Vec<Assumption>),
}

impl Doubt {
    /// The most that a breach can be while this stands.
    pub fn allows(&self) -> Level {
        if *self == Self::FalseFile { Level::Note } else { Level::Query }
    }
}

impl Display for Doubt {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::EnemyUnseen => "That enemy was beyond sure sight as the move began. Did the game show him?",
            Self::MoreMayBeShown => "This counts only what the side sees beyond doubt. Did its game show more?",
            Self::HadRecovered => "It was hit in this move. Had it recovered as the turn opened?",
            Self::LeftByFriend => "Was it left there by a unit that then charged, or was destroyed?",
            Self::CameAfterFight => "That enemy was driven off in this move. Did it come up only afterwards?",
            Self::PointsSpent => {
                "That counts the cheapest way, since a save does not show what a move cost. Had it points left?"
            }
            Self::FiredBeforeMoving => "Units moved there in this turn. Did they stand so when it fired?",
            Self::TargetShakenFirst => "That enemy was hurt in this move. Had fire done so before the assault?",
            Self::OtherHex => "A save does not show from which hex it did that, and this counts the likeliest. Was it another?",
            Self::OtherMoment => "A save does not show at what point of its move it did that. Was it earlier or later?",
            Self::OtherWay => "A save does not show how it went, and this counts the likeliest way. Did it take another?",
            Self::OtherActions => "Saves do not record who did what, or when, and this counts what they make likely. Was it so?",
            Self::ExitOnlyLikely => "Was it destroyed instead?",
            Self::AttackOnlyLikely => "The save makes that attack likely, and does not prove it.",
            Self::LastMoveUnfinished => "The last file may not have shown the end of its move. Did it?",
            Self::OtherFile => {
                "This is only a query, because the last move was judged from one file and played on from another."
            }
            Self::FalseFile => {
                "The last move was judged from one file and played on from another, so nobody is blamed."
            }
            Self::MoveUnread => {
                "This is only a query, because an earlier move went unread, so the position before this one is \
                 not certain."
            }
            Self::NightfallUnseen => {
                "This is only a query, because the arbiter's first save was made at night. The lines may have \
                 stood elsewhere at nightfall."
            }
            Self::LightUnknown(light) => {
                return write!(f, "This is only a query until a save shows whether this turn is {}.", light.in_words());
            }
            Self::Guessed(values) => {
                let guessed = listed(values.iter().map(|value| value.in_words()));
                return write!(f, "This is only a query, because the arbiter had to guess {guessed}.");
            }
        })
    }
}
