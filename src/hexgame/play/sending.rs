//! What a caller says when it hands a file to a [`Battle`](super::Battle), and why the file may come back unjudged.

use crate::hexgame::model::Assumption;
use crate::input::Refusal;
use crate::input::Wording;

/// What a move says besides its judged file.
#[derive(Clone, Copy, Default)]
pub struct Sending<'a> {
    /// Guessed values that the sender confirms, besides any that the file itself does.
    pub confirm: &'a [Assumption],
    pub passed_on: PassedOn,
    /// Which release's grammar written orders are read by. Only a stored turn has an older one.
    pub wording: Wording,
    pub heading: Heading,
}

/// How far a save's heading is believed about which move the save is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Heading {
    /// A save is refused or kept back if its heading says that it is not the move in hand.
    #[default]
    Decides,
    /// The sender insists that the save is his move, even if the heading has him still to move or is turns ahead.
    Overruled,
    /// For a stored turn of version 0.2.0 or earlier, when the arbiter went by its own count of moves.
    Ignored,
}

/// What the opponent gets to play from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PassedOn {
    /// The file that is judged.
    Judged,
    /// Another file, which may show another position.
    Other,
    #[default]
    Nothing,
}

/// What becomes of the move when a part goes unread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unread {
    /// The other side is to move.
    HandsOver,
    /// Its sender goes on, so a later part may still show the whole move.
    Kept,
    /// The same, but the opponent gets a save from which he might play.
    KeptSave,
}

/// Why a file was not judged. It has changed nothing.
#[derive(Debug)]
pub enum Rejection {
    /// The file is at fault, and its sender must mend it.
    Refused(Refusal),
    /// A save that may be sound, but that the arbiter cannot read. It can still go in custody.
    Unreadable(Refusal),
    /// A save whose heading has its sender still to move. His opponent must not get it.
    Unended,
}

impl From<Refusal> for Rejection {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<Rejection> for Refusal {
    fn from(rejection: Rejection) -> Self {
        match rejection {
            Rejection::Refused(refusal) | Rejection::Unreadable(refusal) => refusal,
            Rejection::Unended => {
                Self::of("save", "", "its turn has not been ended; end it in the game, and save again")
            }
        }
    }
}
