//! Everything that happens to a game is an entry, and each entry names the hash of the one before.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::disputes::DisputeStep;
use super::time_correction::TimeCorrection;
use super::timing::{ClockAct, Reminder};
use super::{GameResult, GameTerms, Part, Publicity, SeatNumber, Stance};
use crate::input::{Digest, capital, listed};
use crate::moves::Seq;

/// One line of a game's record. It is stored as JSON, and its hash is that of those bytes.
#[derive(Debug, Serialize, Deserialize)]
pub struct Entry {
    pub format: u32,
    pub game: Uuid,
    /// From 1.
    pub number: i32,
    /// The hash of the entry before. The first has none.
    pub previous: Option<Digest>,
    pub time: DateTime<Utc>,
    /// The seat that made this entry through the link in a letter, with no account and no signature.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by_letter: Option<SeatNumber>,
    #[serde(flatten)]
    pub kind: EntryKind,
}

/// What stands for the `account` in an entry that a seat made by letter. No real account has such an id.
pub fn letter_account(seat: SeatNumber) -> Uuid {
    Uuid::from_u128(seat.0.unsigned_abs().into())
}

/// What happened.
#[derive(Debug, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum EntryKind {
    Created(Creation),
    /// `keys` are all that may now sign for the seat.
    SeatAccepted {
        seat: SeatNumber,
        account: Uuid,
        signed_in: bool,
        keys: Vec<String>,
        /// The seat that a substitute's account had earlier in the game, if any.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        had_seat: Option<SeatNumber>,
    },
    /// The invitation was used again with the same key, and gave another token.
    InvitationRetried {
        seat: SeatNumber,
    },
    /// The umpire or the operator made a link for a seat: a new invitation, or one for a `twin` seat.
    LinkIssued {
        seat: SeatNumber,
        twin: Option<SeatNumber>,
        account: Uuid,
    },
    /// What one side now lets viewers see.
    Publicity {
        side: String,
        seat: SeatNumber,
        consent: Publicity,
    },
    KeyAdded {
        account: Uuid,
        key: String,
    },
    KeyRetired {
        account: Uuid,
        key: String,
    },
    RulebookProposed {
        account: Uuid,
        book: BookFiles,
        /// The ids of the rules dropped, if the proposal is the game's own book without them.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        drops: Vec<String>,
    },
    RulebookAgreed {
        account: Uuid,
        side: String,
        book: BookFiles,
    },
    /// A player turned the proposal down, or took back his own side's.
    RulebookDeclined {
        account: Uuid,
        side: String,
        is_withdrawal: bool,
    },
    RulebookChanged {
        book: BookFiles,
        /// The rules dropped, as the proposal listed them.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        drops: Vec<String>,
        after_seq: Seq,
        head: Digest,
    },
    AgreementProposed(Stance),
    AgreementDeclined(Stance),
    AgreementWithdrawn(Stance),
    /// The stance is that of the party that agreed to another's proposal.
    AgreementReached {
        #[serde(flatten)]
        stance: Stance,
        head: Digest,
    },
    /// A part was accepted.
    Turn(Box<Part>),
    TimeCorrected(TimeCorrection),
    /// Someone acted on the clock. `side` is absent if it was the umpire.
    Clock {
        account: Uuid,
        side: Option<String>,
        act: ClockAct,
        note: Option<String>,
    },
    Reminded {
        side: String,
        stage: Reminder,
        due: DateTime<Utc>,
    },
    Step(Box<DisputeStep>),
    UndoAsked {
        account: Uuid,
        side: String,
        seq: Seq,
        reason: Option<String>,
    },
    UndoDeclined {
        account: Uuid,
        reason: Option<String>,
        /// The side that had asked took its request back.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        is_withdrawal: bool,
    },
    Undone(Undo),
    /// `seat` and its twins close, and `substitute` opens.
    SeatReplaced {
        account: Uuid,
        seat: SeatNumber,
        substitute: SeatNumber,
        name: String,
        side: String,
        reason: Option<String>,
        /// The substitute's earlier seat, found by his name or address. With one, he gets no fresh clock.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        had_seat: Option<SeatNumber>,
    },
    /// A result that a `side` proposed or agreed to, or with no side, that the umpire ruled. A later one corrects it.
    Result {
        account: Uuid,
        side: Option<String>,
        result: GameResult,
        is_settled: bool,
        reason: Option<String>,
    },
    /// A player turned the proposed result down, or took back his own side's.
    ResultDeclined {
        account: Uuid,
        result: GameResult,
        is_withdrawal: bool,
        reason: Option<String>,
    },
    /// The record was taken up by the server with this key. Every seat has to be accepted afresh.
    Loaded {
        account: Uuid,
        server_key: String,
        previous_key: String,
    },
    Ended(Ending),
    /// Follows the end of a game that had dice.
    DiceRevealed {
        seed: String,
    },
}

/// All that is fixed when a game is created.
#[derive(Debug, Serialize, Deserialize)]
pub struct Creation {
    pub title: String,
    pub organiser: Uuid,
    pub organiser_umpires: bool,
    pub sides: [String; 2],
    /// By their numbers, from 1: a name, and a side or none for the umpire.
    pub seats: Vec<(String, Option<String>)>,
    pub scenario_sha256: Option<Digest>,
    pub book: Option<BookFiles>,
    #[serde(default)]
    pub terms: GameTerms,
    /// The hash of the secret seed of a tabletop game's dice.
    #[serde(default)]
    pub dice_sha256: Option<Digest>,
    /// The side with the first move.
    #[serde(default)]
    pub to_play: Option<String>,
    pub server_key: String,
    pub salt: String,
    pub head: Digest,
}

/// The taking back of the last parts that stood.
#[derive(Debug, Serialize, Deserialize)]
pub struct Undo {
    pub account: Uuid,
    /// The parts that are taken back, in order.
    pub seqs: Vec<Seq>,
    /// The sides that wanted it. None, if the umpire ordered it.
    pub agreed: Vec<String>,
    /// The seats outside the sender's side that had been shown the first of those parts.
    pub seen_by: Vec<SeatNumber>,
    pub reason: Option<String>,
    /// The side whose move it is again.
    pub next: String,
    pub head: Digest,
}

impl Undo {
    /// Whether the move's sender took it back alone.
    pub fn is_withdrawal(&self) -> bool {
        self.agreed.len() == 1
    }
}

impl EntryKind {
    /// The part, if this entry accepted one.
    pub fn part(&self) -> Option<&Part> {
        match self {
            Self::Turn(part) => Some(part),
            _ => None,
        }
    }
}

/// A rulebook as it was written, and with all that it extends written out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BookFiles {
    pub source_sha256: Digest,
    pub resolved_sha256: Digest,
}

/// Why a game ended.
#[derive(Clone, Debug, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(tag = "by", rename_all = "snake_case")]
pub enum Ending {
    LastTurn,
    Agreement,
    Ruling,
    /// The game's round of a tournament was taken back.
    Cancellation,
    /// A rule of the book ended the game. `sides` are those that met its condition.
    Rule {
        rule: String,
        sides: Vec<String>,
        /// The result, if the rule names one.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        result: Option<GameResult>,
    },
    /// `side` left a claim unanswered, and its opponent closed the game as unfinished.
    Abandonment {
        side: String,
    },
    Concession {
        side: String,
        #[schema(value_type = i32)]
        seat: SeatNumber,
    },
}

impl std::fmt::Display for Ending {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Agreement => f.write_str("both sides agreed to end it"),
            Self::Ruling => f.write_str("a ruling ended it"),
            Self::LastTurn => f.write_str("the last turn has been played"),
            Self::Cancellation => f.write_str("its round was taken back"),
            Self::Rule { rule, sides, .. } => {
                write!(f, "{} met the rule {rule}", listed(sides.iter().map(|side| capital(side))))
            }
            Self::Abandonment { side } => write!(f, "{} stopped playing", capital(side)),
            Self::Concession { side, .. } => write!(f, "{} conceded", capital(side)),
        }
    }
}
