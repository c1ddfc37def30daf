//! Whether each entry could have followed the ones before: who signed, for whom, and at which head.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, anyhow, ensure};
use uuid::Uuid;

use super::{AuditResult, Record};
use crate::input::Digest;
use crate::moves::{Seq, StoredFile};
use crate::record::{
    Agreements, Blobs, Creation, DISPATCH_NAMESPACE, Dispatch, Entry, EntryKind, Key, ListedFile, Part,
    SeatNumber, Signature, Stance, Undo, first_head, head_after_agreement, head_after_undo, letter_account,
    next_head,
};

#[derive(Clone, Copy)]
struct OpenSeat<'a> {
    /// `None` for the umpire's.
    side: Option<&'a String>,
    /// The number of the seat that this is a twin of, or else its own.
    original: SeatNumber,
}

/// The game as the entries so far have left it.
struct Conduct<'a> {
    record: &'a Record,
    creation: &'a Creation,
    server_key: &'a str,
    head: Digest,
    seq: Seq,
    /// The parts that have not been undone.
    standing: Vec<Seq>,
    to_play: Option<&'a String>,
    is_over: bool,
    seats: BTreeMap<SeatNumber, OpenSeat<'a>>,
    holders: BTreeMap<SeatNumber, Uuid>,
    keys: BTreeSet<(Uuid, &'a String)>,
    /// Whether someone with no seat may act as the umpire.
    organiser_umpires: bool,
    agreements: Agreements,
    /// The seat that made the entry in hand by letter.
    by_letter: Option<SeatNumber>,
}

pub fn check(record: &Record, verdict: &mut AuditResult) {
    let Some(creation) = record.creation() else { return };
    let book = creation.book.as_ref().map(|book| &book.resolved_sha256);
    let mut conduct = Conduct {
        record,
        creation,
        server_key: &creation.server_key,
        head: first_head(&creation.salt, record.count.game, creation.scenario_sha256.as_ref(), book),
        seq: Seq::START,
        standing: Vec::new(),
        to_play: creation.to_play.as_ref(),
        is_over: false,
        seats: SeatNumber::in_order()
            .zip(&creation.seats)
            .map(|(number, (_, side))| (number, OpenSeat { side: side.as_ref(), original: number }))
            .collect(),
        holders: BTreeMap::new(),
        keys: BTreeSet::new(),
        organiser_umpires: creation.organiser_umpires,
        agreements: Agreements::default(),
        by_letter: None,
    };
    for entry in &record.entries {
        // Whatever follows a fault would fail for the same reason.
        if let Err(error) = conduct.take_letter(entry).and_then(|()| conduct.apply(&entry.kind)) {
            return verdict.fault(entry, format!("{error:#}"));
        }
        conduct.agreements.apply(entry);
    }
    if conduct.server_key != record.count.server_key {
        verdict
            .faults
            .push("record.json: the record is signed by another key than the game's server had".into());
    }
}

impl<'a> Conduct<'a> {
    fn take_letter(&mut self, entry: &Entry) -> Result<()> {
        self.by_letter = entry.by_letter;
        let Some(seat) = entry.by_letter else { return Ok(()) };
        ensure!(self.creation.terms.plain_replies, "it was made by letter, which the terms do not allow");
        ensure!(
            self.seats.get(&seat).is_some_and(|seat| seat.side.is_some()),
            "it was made by the letter of no player's seat"
        );
        Ok(())
    }

    fn apply(&mut self, entry: &'a EntryKind) -> Result<()> {
        let salt = &self.creation.salt;
        match entry {
            EntryKind::Created(creation) => self.move_head(self.head.clone(), &creation.head)?,
            EntryKind::SeatAccepted { seat, account, keys, .. } => {
                ensure!(
                    self.seats.contains_key(seat) && self.holders.insert(*seat, *account).is_none(),
                    "seat {seat} was not free"
                );
                self.keys.extend(keys.iter().map(|key| (*account, key)));
            }
            EntryKind::KeyAdded { account, key } => {
                self.keys.insert((*account, key));
            }
            EntryKind::KeyRetired { account, key } => {
                self.keys.remove(&(*account, key));
            }
            EntryKind::LinkIssued { seat, twin: Some(twin), .. } => {
                let original = *self.seats.get(seat).context("it names no open seat")?;
                self.seats.insert(*twin, original);
            }
            EntryKind::SeatReplaced { seat, substitute, side, .. } => {
                self.seats.retain(|_, open| open.original != *seat);
                self.seats.insert(*substitute, OpenSeat { side: Some(side), original: *substitute });
            }
            EntryKind::Loaded { server_key, previous_key, .. } => {
                ensure!(previous_key == self.server_key, "it names another server than the one before");
                self.server_key = server_key;
                self.holders = BTreeMap::new();
                self.organiser_umpires = true;
            }
            EntryKind::RulebookChanged { book, head, .. } => {
                self.move_head(next_head(salt, &self.head, &book.resolved_sha256), head)?
            }
            EntryKind::AgreementProposed(stance)
            | EntryKind::AgreementDeclined(stance)
            | EntryKind::AgreementWithdrawn(stance) => self.check_party(stance)?,
            EntryKind::AgreementReached { stance, head } => {
                self.check_party(stance)?;
                ensure!(self.agreements.awaits(stance), "no other party had proposed what it agrees to");
                self.move_head(head_after_agreement(salt, &self.head, stance.agreement), head)?;
            }
            EntryKind::TimeCorrected(correction) => {
                ensure!(
                    self.is_seated(correction.account, Some(&correction.side)),
                    "its account did not then play for that side"
                );
                ensure!(!self.is_over, "the game was over");
            }
            EntryKind::Undone(undo) => self.undo(undo)?,
            EntryKind::Turn(part) => self.part(part).with_context(|| format!("move {}", part.seq()))?,
            EntryKind::Ended(_) => {
                ensure!(
                    !self.record.has_secret_dice(),
                    "the game ended, and the seed of its dice was not revealed"
                );
                self.is_over = true;
            }
            EntryKind::DiceRevealed { seed } => ensure!(
                self.creation.dice_sha256 == Some(crate::input::sha256(seed)),
                "this is not the seed that the game committed to"
            ),
            _ => {}
        }
        Ok(())
    }

    /// A tournament's staff are not in the record, so the most that is known of them is that they hold no seat.
    fn check_party(&self, stance: &Stance) -> Result<()> {
        let has_seat = self.holders.values().any(|account| *account == stance.account);
        let is_official =
            stance.side.is_none() && self.organiser_umpires && !has_seat && self.by_letter.is_none();
        let is_seated = self.is_seated(stance.account, stance.side.as_ref());
        ensure!(is_official || is_seated, "its account did not then speak for that party");
        ensure!(stance.has_a_say(), "only the two sides can agree to that");
        ensure!(!self.is_over, "the game was over");
        Ok(())
    }

    /// Whether the account has a seat on `side`, or with `None` the umpire's seat.
    fn is_seated(&self, account: Uuid, side: Option<&String>) -> bool {
        let held = self.holders.iter().filter(|(_, holder)| **holder == account).map(|(seat, _)| *seat);
        let by_letter = self.by_letter.filter(|seat| letter_account(*seat) == account);
        held.chain(by_letter).any(|seat| self.seats.get(&seat).is_some_and(|seat| seat.side == side))
    }

    /// Moves on to `head`, which the entry must have `stated`.
    fn move_head(&mut self, head: Digest, stated: &Digest) -> Result<()> {
        ensure!(head == *stated, "its head does not follow from what came before");
        self.head = head;
        Ok(())
    }

    fn undo(&mut self, undo: &'a Undo) -> Result<()> {
        ensure!(
            !undo.seqs.is_empty() && self.standing.ends_with(&undo.seqs),
            "it does not undo the last moves that stood"
        );
        self.standing.truncate(self.standing.len() - undo.seqs.len());
        self.to_play = Some(&undo.next);
        self.move_head(head_after_undo(&self.creation.salt, &self.head, undo.seqs[0]), &undo.head)
    }

    fn part(&mut self, part: &'a Part) -> Result<()> {
        let statement = &part.receipt.statement;
        let game = self.record.count.game;
        ensure!(
            !self.is_over && self.to_play.is_none_or(|side| *side == part.side),
            "it was not that side's move"
        );
        ensure!(
            (statement.seq, statement.game) == (self.seq.next(), game),
            "it should be move {} of this game",
            self.seq.next()
        );
        ensure!(
            Key::parse(self.server_key).is_ok_and(|key| part.receipt.is_from(&key)),
            "its receipt is not the server's"
        );
        ensure!(
            self.seats.get(&part.seat).is_some_and(|seat| seat.side == Some(&part.side)),
            "its seat was not one of that side's"
        );
        let bytes = &self.record.files.get(&statement.dispatch_sha256).context("its dispatch is missing")?;
        let dispatch = Dispatch::read(bytes)?;
        self.check_signature(part, &dispatch, bytes)?;
        ensure!(
            dispatch.game == game && is_as_dispatched(part, &dispatch),
            "it is not what its dispatch says"
        );
        self.seq = statement.seq;
        self.to_play = part.next.as_ref();
        self.standing.push(statement.seq);
        self.move_head(
            next_head(&self.creation.salt, &self.head, &statement.dispatch_sha256),
            &statement.head,
        )
    }

    /// `bytes` are those of the dispatch.
    fn check_signature(&self, part: &'a Part, dispatch: &Dispatch, bytes: &[u8]) -> Result<()> {
        let (Some(key), Some(armour)) = (&part.key, &part.signature) else {
            ensure!(self.creation.terms.plain_replies, "it is unsigned, which the terms do not allow");
            return Ok(());
        };
        let signer = Signature::parse(armour.as_bytes())
            .and_then(|signature| signature.signer(DISPATCH_NAMESPACE, bytes))
            .map_err(|cause| anyhow!(cause))?;
        ensure!(signer.to_string() == *key, "it was signed by another key than it names");
        let is_seats_key =
            self.holders.get(&part.seat).is_some_and(|account| self.keys.contains(&(*account, key)));
        ensure!(is_seats_key, "its key did not then sign for that seat");
        ensure!(dispatch.previous == self.head, "it was signed at another head");
        Ok(())
    }
}

/// Whether the entry holds just what its dispatch said.
fn is_as_dispatched(part: &Part, dispatch: &Dispatch) -> bool {
    let is_as_listed = |(kept, listed): (&StoredFile, &ListedFile)| {
        kept.name == listed.name
            && kept.sha256 == listed.sha256
            && listed.role.is_none_or(|role| role == kept.role)
    };
    dispatch.side == part.side
        && dispatch.note == part.note
        && dispatch.handling.confirm == part.confirm
        && part.files.len() == dispatch.files.len()
        && part.files.iter().zip(&dispatch.files).all(is_as_listed)
}
