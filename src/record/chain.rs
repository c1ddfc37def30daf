//! Everything that happens to a game is an entry, and each entry names the hash of the one before.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::disputes::Step;
use super::settlements::{Flagged, Settlement};
use super::time_correction::TimeCorrection;
use super::timing::{ClockAct, Reminder};
use super::{GameResult, GameTerms, Publicity, Receipt, Stance};
use crate::hexgame::model::Assumption;
use crate::input::sha256;
use crate::moves::StoredFile;
use crate::ruling::Evidence;

/// Stored as JSON. Its hash is that of those bytes.
#[derive(Debug, Serialize, Deserialize)]
pub struct Entry {
    pub format: u32,
    pub game: Uuid,
    /// From 1.
    pub number: i32,
    pub previous: Option<String>,
    pub time: DateTime<Utc>,
    /// The seat that did it through the link in a letter, with no account and no signature.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by_letter: Option<i32>,
    #[serde(flatten)]
    pub kind: EntryKind,
}

/// What stands for the `account` in an entry that a seat made by letter. No real account has such an id.
pub fn letter_account(seat: i32) -> Uuid {
    Uuid::from_u128(seat.unsigned_abs().into())
}

#[derive(Debug, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum EntryKind {
    Created(Creation),
    /// `keys` are all that may now sign for the seat.
    SeatAccepted {
        seat: i32,
        account: Uuid,
        signed_in: bool,
        keys: Vec<String>,
        /// For a substitute: the seat that his account has already had in the game.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        had_seat: Option<i32>,
    },
    /// The invitation was used again with the same key, and gave another token.
    InvitationRetried {
        seat: i32,
    },
    /// The umpire or the operator made a link for a seat: a new invitation, or one for a `twin` seat.
    LinkIssued {
        seat: i32,
        twin: Option<i32>,
        account: Uuid,
    },
    /// What one side now lets viewers see.
    Publicity {
        side: String,
        seat: i32,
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
        /// If it is the game's own book with some rules off: their ids.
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
        /// As it was proposed.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        drops: Vec<String>,
        after_seq: i32,
        head: String,
    },
    AgreementProposed(Stance),
    AgreementDeclined(Stance),
    AgreementWithdrawn(Stance),
    /// The stance is that of the party that agreed to another's proposal.
    AgreementReached {
        #[serde(flatten)]
        stance: Stance,
        head: String,
    },
    Turn(Box<Part>),
    TimeCorrected(TimeCorrection),
    /// `side` is absent if the umpire did it.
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
    Step(Box<Step>),
    UndoAsked {
        account: Uuid,
        side: String,
        seq: i32,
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
        seat: i32,
        substitute: i32,
        name: String,
        side: String,
        reason: Option<String>,
        /// The seat that he has already had, by his name or address. He then gets no fresh clock.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        had_seat: Option<i32>,
    },
    /// Proposed by a `side`, agreed by the other, or with no side, ruled. A later one corrects it.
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

#[derive(Debug, Serialize, Deserialize)]
pub struct Creation {
    pub title: String,
    pub organiser: Uuid,
    pub organiser_umpires: bool,
    pub sides: [String; 2],
    /// By their numbers, from 1: a name, and a side or none for the umpire.
    pub seats: Vec<(String, Option<String>)>,
    pub scenario_sha256: Option<String>,
    pub book: Option<BookFiles>,
    #[serde(default)]
    pub terms: GameTerms,
    /// The hash of the secret seed of a tabletop game's dice.
    #[serde(default)]
    pub dice_sha256: Option<String>,
    /// The side with the first move.
    #[serde(default)]
    pub to_play: Option<String>,
    pub server_key: String,
    pub salt: String,
    pub head: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Undo {
    pub account: Uuid,
    /// The moves that it supersedes, in order.
    pub seqs: Vec<i32>,
    /// The sides that wanted it. None, if the umpire ordered it.
    pub agreed: Vec<String>,
    /// The seats that had been shown the first of them, besides its own side's.
    pub seen_by: Vec<i32>,
    pub reason: Option<String>,
    /// The side whose move it is again.
    pub next: String,
    pub head: String,
}

impl Undo {
    /// Whether its sender took the move back alone.
    pub fn is_withdrawal(&self) -> bool {
        self.agreed.len() == 1
    }
}

/// A rulebook as it was written, and with all that it extends written out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BookFiles {
    pub source_sha256: String,
    pub resolved_sha256: String,
}

/// One dispatch and its files, as they were accepted. The API and the stored entry call it a turn.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    pub side: String,
    pub seat: i32,
    /// Both are absent from a plain reply, whose dispatch the server wrote.
    pub key: Option<String>,
    pub signature: Option<String>,
    /// The side whose move follows.
    #[serde(default)]
    pub next: Option<String>,
    pub files: Vec<StoredFile>,
    pub note: Option<String>,
    #[serde(default)]
    pub evidence: Evidence,
    /// The files went in custody, and the sender has the next move too.
    #[serde(default)]
    pub keeps_move: bool,
    /// What the dispatch confirmed.
    #[serde(default)]
    pub confirm: Vec<Assumption>,
    /// The hash of each view's report, as it was issued.
    pub reports: BTreeMap<String, String>,
    /// By view: the rules under which its report blames this part.
    #[serde(default)]
    pub flagged: Flagged,
    /// What its reports raise against earlier parts, or clear them of.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub settles: Vec<Settlement>,
    /// It showed its sender an enemy or rolled dice, so he cannot withdraw it alone.
    #[serde(default)]
    pub is_irrevocable: bool,
    pub engine: String,
    pub receipt: Receipt,
}

#[derive(Clone, Debug, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(tag = "by", rename_all = "snake_case")]
pub enum Ending {
    LastTurn,
    Agreement,
    Ruling,
    /// Its tournament's round was taken back.
    Cancellation,
    /// `sides` are those that met its condition.
    Rule {
        rule: String,
        sides: Vec<String>,
        /// If the rule names one.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        result: Option<GameResult>,
    },
    /// `side` left a claim unanswered, and its opponent closed the game as unfinished.
    Abandonment {
        side: String,
    },
    Concession {
        side: String,
        seat: i32,
    },
}

/// The salt keeps an opponent from testing guesses at a turn against the head that it produced.
pub fn first_head(salt: &str, game: Uuid, scenario: Option<&str>, rulebook: Option<&str>) -> String {
    sha256(format!("{salt}\n{game}\n{}\n{}\n", scenario.unwrap_or_default(), rulebook.unwrap_or_default()))
}

pub fn head_after_undo(salt: &str, head: &str, first_undone: i32) -> String {
    next_head(salt, head, &sha256(format!("undo {first_undone}")))
}

/// `change_sha256` is that of a dispatch, or of a new rulebook as resolved.
pub fn next_head(salt: &str, head: &str, change_sha256: &str) -> String {
    sha256(format!("{salt}\n{head}\n{change_sha256}\n"))
}

impl std::fmt::Display for Ending {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Agreement => f.write_str("both sides agreed to end it"),
            Self::Ruling => f.write_str("a ruling ended it"),
            Self::LastTurn => f.write_str("the last turn has been played"),
            Self::Cancellation => f.write_str("its round was taken back"),
            Self::Rule { rule, sides, .. } => write!(f, "{} met the rule {rule}", sides.join(" and ")),
            Self::Abandonment { side } => write!(f, "{side} stopped playing"),
            Self::Concession { side, .. } => write!(f, "{side} conceded"),
        }
    }
}
