//! The one list of what needs a reader in a game, and of what he is waiting for. Pages and letters only set it out.

mod findings;
mod proposals;
mod time;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::access::Access;
use super::{Caller, Matter, Result, Service, now};
use crate::hexgame::model::Agreement;
use crate::input::{capital, listed};
use crate::record::{Entry, EntryKind, GameResult};
use crate::store::{self, Db};

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Need {
    pub about: Subject,
    /// Who asks what, in a sentence.
    pub text: String,
    /// What he wrote with it.
    pub words: Option<String>,
    /// What else the caller should know before he answers.
    pub notes: Vec<String>,
    /// False if it waits for someone else.
    pub awaits_caller: bool,
    /// What the caller may do about it. For a finding, see its matter's `may`.
    pub answers: Vec<Answer>,
    /// What the caller gives up if he sends his move first.
    pub lost_by_moving: Option<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Subject {
    Move,
    Finding {
        matter: Box<Matter>,
    },
    /// A finding in move `seq` that someone else must settle.
    Dispute {
        seq: i32,
    },
    /// A request to go back to before move `seq`.
    Undo {
        seq: i32,
    },
    Pause,
    /// The clock waits to be set running.
    Stoppage,
    /// The other side's deadline has passed.
    Overdue,
    Claim {
        against: String,
    },
    Result {
        result: GameResult,
    },
    /// The game is over, and nobody has said who won.
    NoResult,
    Agreement {
        agreement: Agreement,
    },
    /// Another rulebook, or the same one without the rules in `drops`.
    Rulebook {
        id: String,
        drops: Vec<String>,
    },
}

/// Each displays as its button reads.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    Agree,
    Decline,
    Withdraw,
    #[strum(to_string = "Ask for a pause")]
    AskPause,
    #[strum(to_string = "Set the clock running")]
    Resume,
    #[strum(to_string = "Make a claim")]
    Claim,
    /// By [`Answer::MORE_DAYS`].
    #[strum(to_string = "Allow a week more")]
    AllowTime,
    #[strum(to_string = "Close the game as unfinished")]
    Close,
    #[strum(to_string = "Rule a forfeit")]
    RuleForfeit,
    #[strum(to_string = "Rule the game unfinished")]
    RuleUnfinished,
}

impl Answer {
    pub const MORE_DAYS: u16 = 7;
}

impl Need {
    /// One that waits for someone else, and offers nothing yet.
    fn new(about: Subject, text: String) -> Self {
        Self {
            about,
            text,
            words: None,
            notes: Vec::new(),
            awaits_caller: false,
            answers: Vec::new(),
            lost_by_moving: None,
        }
    }

    fn ask_caller(&mut self, answers: &[Answer]) {
        self.awaits_caller = true;
        self.answers = answers.into();
    }
}

/// A game as one reader has it, with its entries, which say who made each request and in what words.
struct Asking<'a> {
    access: &'a Access,
    entries: &'a [Entry],
}

impl Asking<'_> {
    /// The reader's, if he plays.
    fn side(&self) -> Option<&str> {
        self.access.seat.as_ref().and_then(|seat| seat.side.as_deref())
    }

    fn has_move(&self) -> bool {
        self.access.game.status.timing.holder.as_deref().is_some_and(|side| self.access.is_side(side))
    }

    fn players_of(&self, side: &str) -> String {
        let seats = self.access.seats.iter().filter(|seat| !seat.is_replaced && seat.twin_of.is_none());
        listed(seats.filter(|seat| seat.side.as_deref() == Some(side)).map(|seat| &seat.name))
    }

    /// Who made a side's open request, and what he wrote. `find` gives that for the kind of entry that makes one.
    fn asker(
        &self,
        side: &str,
        find: impl Fn(&EntryKind) -> Option<(Uuid, Option<String>)>,
    ) -> (String, Option<String>) {
        match self.entries.iter().rev().find_map(|entry| find(&entry.kind)) {
            Some((account, words)) => (self.access.name_of_account(account).into(), words),
            None => (capital(side), None),
        }
    }

    fn own_move(&self) -> Option<Need> {
        if !self.has_move() {
            return None;
        }
        let mut need = Need::new(Subject::Move, "The game waits for your move.".into());
        need.awaits_caller = true;
        let game = &self.access.game;
        if game.status.moves.is_undone(game.seq) {
            need.notes.push(format!("Move {} was undone. Play from the position on the map.", game.seq));
        }
        if game.status.timing.due().is_some_and(|due| due <= now()) {
            need.notes.extend(self.access.deadline_in_words());
        }
        Some(need)
    }
}

impl Service {
    pub async fn needs(&self, caller: &Caller, id: Uuid) -> Result<Vec<Need>> {
        let mut db = self.pool.begin_with(store::SNAPSHOT).await?;
        let access = Access::open(&mut db, caller, id).await?;
        access.check_belongs()?;
        let mut needs = self.needs_for(&mut db, &access).await?;
        let last_quoted = findings::quote_reports(&mut db, &access, &mut needs).await?;
        db.commit().await?;
        if let Some(seq) = last_quoted {
            access.note_seen(&mut *self.pool.acquire().await?, seq).await?;
        }
        Ok(needs)
    }

    /// Those that wait for the reader come first. His move is the last of them, since sending it can close the others.
    pub(in crate::service) async fn needs_for(&self, db: &mut Db, access: &Access) -> Result<Vec<Need>> {
        if access.check_belongs().is_err() {
            return Ok(Vec::new());
        }
        let status = &access.game.status;
        let has_request = status.wants_undo.is_some()
            || status.wants_result.is_some()
            || status.timing.wants_pause.is_some()
            || status.timing.claim.is_some();
        let entries =
            if has_request { store::record::entries(db, access.game.id).await? } else { Vec::new() };
        let asking = Asking { access, entries: &entries };
        let matters =
            if asking.may_have_findings() { self.matters_for(db, access).await? } else { Vec::new() };
        let mut needs = asking.findings(matters);
        needs.extend(asking.undo());
        needs.extend(asking.lateness());
        needs.extend(asking.pause());
        needs.extend(asking.result());
        needs.extend(asking.rulebook()?);
        needs.extend(asking.agreements());
        needs.extend(asking.own_move());
        needs.sort_by_key(|need| !need.awaits_caller);
        Ok(needs)
    }
}
