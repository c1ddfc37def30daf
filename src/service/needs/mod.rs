//! The one list of what needs a reader in a game, and of what he is waiting for. Pages and letters only set it out.

mod findings;
mod proposals;
mod publicity;
mod refusals;
mod time;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::access::Access;
use super::{Caller, Matter, Result, Service, now};
use crate::hexgame::model::Agreement;
use crate::input::{capital, listed};
use crate::moves::Seq;
use crate::record::{Entry, EntryKind, GameResult, Publicity, SeatNumber, letter_account};
use crate::store::seats::Seat;
use crate::store::{self, Db};

const YES_OR_NO: &[Answer] = &[Answer::Agree, Answer::Decline];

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
        #[schema(value_type = i32)]
        seq: Seq,
    },
    /// A request to go back to before move `seq`.
    Undo {
        #[schema(value_type = i32)]
        seq: Seq,
    },
    /// The caller's last request was declined.
    Declined,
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
    /// One side would let viewers see more. To agree, send this `consent` to `POST /games/{id}/publicity`.
    /// To decline, send your own side's again.
    Publicity {
        consent: Publicity,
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

/// Who made a request.
enum Asker {
    /// The one who reads the list.
    Reader,
    Named(String),
}

impl Asker {
    /// The opening of a sentence: "You have asked" for the reader's `own` request, and else "Anna asks".
    fn opening(&self, own: &str, anothers: &str) -> String {
        match self {
            Self::Reader => format!("You have {own}"),
            Self::Named(name) => format!("{name} {anothers}"),
        }
    }

    fn asks(&self) -> String {
        self.opening("asked", "asks")
    }

    fn proposes(&self) -> String {
        self.opening("proposed", "proposes")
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
    ) -> (Asker, Option<String>) {
        match self.entries.iter().rev().find_map(|entry| find(&entry.kind)) {
            Some((account, words)) => (self.asker_with_account(account), words),
            None => (Asker::Named(capital(side)), None),
        }
    }

    /// The seat for which an entry's `account` acted.
    fn seat_of_account(&self, account: Uuid) -> Option<&Seat> {
        let number = self.access.game.status.seat_of.get(&account);
        let is_his = |seat: &&Seat| Some(&seat.number) == number || letter_account(seat.number) == account;
        self.access.seats.iter().find(is_his)
    }

    fn asker_with_account(&self, account: Uuid) -> Asker {
        let Access { game, organises, .. } = self.access;
        if let Some(seat) = self.seat_of_account(account) {
            return self.asker_in_seat(seat.number);
        }
        // A tournament's game has several organisers, and the reader may be another of them.
        if *organises && account == game.organiser_id && game.tournament_id.is_none() {
            return Asker::Reader;
        }
        Asker::Named(self.access.name_of_account(account).into())
    }

    fn asker_in_seat(&self, number: SeatNumber) -> Asker {
        // A player who signs in on another device gets a twin of his seat.
        let first_seat = |number: SeatNumber| {
            let seat = self.access.seats.iter().find(|seat| seat.number == number);
            seat.and_then(|seat| seat.twin_of).unwrap_or(number)
        };
        match &self.access.seat {
            Some(own) if first_seat(own.number) == first_seat(number) => Asker::Reader,
            _ => Asker::Named(self.access.name_of_seat(number).into()),
        }
    }

    /// Lets the other side answer what `side` proposes, and `side` withdraw it.
    fn offer_answers(&self, need: &mut Need, side: &str) {
        match self.side() {
            Some(own) if own == side => need.answers.push(Answer::Withdraw),
            Some(_) => need.ask_caller(YES_OR_NO),
            None => {}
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

    /// Those that wait for the reader come first, except his move. That is last of all, since it can close the others.
    pub(in crate::service) async fn needs_for(&self, db: &mut Db, access: &Access) -> Result<Vec<Need>> {
        if access.check_belongs().is_err() {
            return Ok(Vec::new());
        }
        let status = &access.game.status;
        let in_force = status.publicity();
        let has_request = status.consents.values().any(|consent| *consent != in_force)
            || status.wants_undo.is_some()
            || status.wants_result.is_some()
            || status.timing.wants_pause.is_some()
            || status.timing.claim.is_some();
        let may_have_findings = findings::may_wait_for(access);
        let entries = if has_request || may_have_findings {
            store::record::entries(db, access.game.id).await?
        } else {
            Vec::new()
        };
        let matters =
            if may_have_findings { self.matters_in(db, access, &entries).await? } else { Vec::new() };
        let asking = Asking { access, entries: &entries };
        let mut needs = asking.findings(matters);
        needs.extend(asking.refusal());
        needs.extend(asking.undo());
        needs.extend(asking.lateness());
        needs.extend(asking.pause());
        needs.extend(asking.result());
        needs.extend(asking.rulebook()?);
        needs.extend(asking.agreements());
        needs.extend(asking.publicity());
        needs.sort_by_key(|need| !need.awaits_caller);
        needs.extend(asking.own_move());
        Ok(needs)
    }
}
