//! Takes up a game from another server's record. Its chain goes on, under this server's key.

use std::collections::BTreeSet;
use std::fs::File;

use anyhow::Context;

use crate::input::{Refusal, sha256};
use crate::moves::Seq;
use crate::record::archive::entry_path;
use crate::record::audit::{AuditOptions, Record, audit};
use crate::record::{Blobs, EntryKind, GameStatus, Room, SeatNumber, Unzipped};
use crate::ruling::{Side, ToPlay};
use crate::service::games::upgrade::{mend_withheld_disputes, read_stored_files};
use crate::service::locked_game::LockedGame;
use crate::service::{Caller, Created, Error, Invitation, Result, Service, now, off_thread, secret};
use crate::store::games::Game;
use crate::store::seats::Seat;
use crate::store::{self, Db};

/// The most that any one file in the record may hold.
const FILE_BYTES: u64 = 64 << 20;

/// Refuses a record that is not sound, or whose game cannot go on here.
fn open(zip: File, most_bytes: u64) -> Result<Record, Refusal> {
    let refuse = |cause: &str| Refusal::of("record", "", cause);
    let files = Unzipped::open(zip, Room { file_bytes: FILE_BYTES, total_bytes: most_bytes });
    let (verdict, record) =
        audit(files.map_err(|error| refuse(&format!("{error:#}")))?, &AuditOptions::default());
    let mut refusal = Refusal::default();
    verdict.faults.iter().for_each(|fault| refusal.add("record", "", fault));
    let record = record.ok_or(refusal)?;
    if record.has_secret_dice() {
        return Err(refuse("the seed of this game's dice stays with its server until the game ends"));
    }
    Ok(record)
}

/// Stores each entry with its files, holding only those in memory. Gives the record back.
async fn store_entries(db: &mut Db, game: &Game, mut record: Record) -> Result<Record> {
    let mut stored = BTreeSet::new();
    for place in 0..record.entries.len() {
        let hashes: Vec<_> = record.entries[place]
            .kind
            .blobs()
            .into_iter()
            .filter(|hash| stored.insert((*hash).clone()))
            .cloned()
            .collect();
        let read = off_thread(move || {
            let blobs =
                hashes.iter().map(|hash| record.files.get(hash)).collect::<anyhow::Result<Vec<_>>>()?;
            Ok((record.files.read(&entry_path(place + 1))?, blobs, record))
        });
        let (body, blobs, given_back) = read.await?;
        record = given_back;
        let entry = &record.entries[place];
        store::record::add_blobs(db, game.id, &blobs.iter().map(Vec::as_slice).collect::<Vec<_>>()).await?;
        store::record::restore(db, entry, &body).await?;
        if let EntryKind::Turn(turn) = &entry.kind {
            let side = game.side_named(&turn.side).context("a move is by neither side")?;
            store::record::index_turn(db, entry.number, turn, game.name_of(side.enemy())).await?;
        }
    }
    Ok(record)
}

impl Service {
    /// Asked before the upload is read, so that a stranger cannot fill the disk.
    pub fn check_may_load(&self, caller: &Caller) -> Result<()> {
        caller.acting().map(drop)
    }

    /// Whoever holds a record has seen both armies, so he becomes the umpire.
    pub async fn load(&self, caller: &Caller, zip: File) -> Result<Created> {
        let account = self.not_suspended(caller).await?;
        let most_bytes = self.policy.record_bytes;
        let record = off_thread(move || Ok(open(zip, most_bytes)?)).await?;
        let (game, seats) = game_and_seats(&record, account)?;
        let mut db = self.pool.begin().await?;
        if store::games::get(&mut db, game.id).await?.is_some() {
            return Err(Error::Conflict("already-here", "This server already has that game.".into()));
        }
        let mut game = LockedGame::insert(&mut db, game).await?;
        let Record { count, battle, .. } = store_entries(&mut db, &game, record).await?;
        mend_withheld_disputes(&mut db, &mut game).await?;
        let mut invitations = Vec::new();
        for seat in seats {
            let invitation = secret()?;
            store::seats::create(&mut db, &Seat { invitation_sha256: sha256(&invitation), ..seat.clone() })
                .await?;
            if seat.is_replaced || seat.twin_of.is_some() {
                store::seats::close(&mut db, game.id, seat.number).await?;
            } else {
                let link = self.invitation_link(&invitation);
                invitations.push(Invitation { side: seat.side, name: seat.name, link, invitation });
            }
        }
        // The record does not say who has been shown what.
        store::seats::note_seen_by_all(&mut db, game.id, game.seq).await?;
        let loaded = EntryKind::Loaded {
            account,
            server_key: self.server_key().to_string(),
            previous_key: count.server_key,
        };
        game.enter(&mut db, loaded).await?;
        let holder = game.status.timing.holder.as_deref();
        let to_play = battle.as_ref().and_then(|battle| battle.to_play()).or(holder.map(ToPlay::in_custody));
        if !game.is_over() {
            game.to_play = to_play.map(|next| serde_json::to_string(&next)).transpose()?;
        }
        game.fog = battle.as_ref().is_none_or(|battle| battle.has_fog());
        game.rulebook = battle.as_ref().map(|battle| battle.book().name.clone());
        game.position = off_thread(move || Ok(battle.map(|battle| battle.position()).transpose()?)).await?;
        read_stored_files(&mut db, &mut game).await?;
        let game = game.save(&mut db).await?;
        db.commit().await?;
        let (service, id) = (self.clone(), game.id);
        // If this fails, the first request for a past position tries again.
        tokio::spawn(async move { service.rebuild_if_old(id).await });
        let umpire = invitations.extract_if(.., |invitation| invitation.side.is_none()).next();
        Ok(Created { id: game.id, head: game.head, seats: invitations, umpire, warnings: Vec::new() })
    }
}

/// The rows that the record's entries add up to.
fn game_and_seats(record: &Record, organiser_id: uuid::Uuid) -> Result<(Game, Vec<Seat>)> {
    let creation = record.creation().context("a sound record has a first entry")?;
    let id = record.count.game;
    let seat = |number, name: &str, side: Option<String>| Seat {
        game_id: id,
        number,
        name: name.into(),
        side,
        ..Seat::default()
    };
    let mut seats: Vec<_> = SeatNumber::in_order()
        .zip(&creation.seats)
        .map(|(number, (name, side))| seat(number, name, side.clone()))
        .collect();
    let mut status = GameStatus::default();
    let mut book = creation.book.as_ref();
    let mut head = &creation.head;
    let mut ending = None;
    for entry in &record.entries {
        status.apply(entry);
        match &entry.kind {
            EntryKind::Turn(turn) => head = &turn.receipt.statement.head,
            EntryKind::Undone(undo) => head = &undo.head,
            EntryKind::RulebookChanged { book: new, head: after, .. } => (book, head) = (Some(new), after),
            EntryKind::AgreementReached { head: after, .. } => head = after,
            EntryKind::Ended(how) => ending = Some(serde_json::to_string(how)?),
            EntryKind::LinkIssued { seat: number, twin: Some(twin), .. } => {
                let original = seats.iter().find(|seat| seat.number == *number).cloned();
                seats.extend(original.map(|original| Seat {
                    number: *twin,
                    twin_of: Some(*number),
                    ..original
                }));
            }
            EntryKind::SeatReplaced { seat: old, substitute, name, side, .. } => {
                seats.iter_mut().for_each(|seat| seat.is_replaced |= seat.number == *old);
                seats.push(Seat { replaces: Some(*old), ..seat(*substitute, name, Some(side.clone())) });
            }
            _ => {}
        }
    }
    let game = Game {
        id,
        organiser_id,
        organiser_umpires: true,
        title: creation.title.clone(),
        first_side: creation.sides[Side::First].clone(),
        second_side: creation.sides[Side::Second].clone(),
        fog: true,
        salt: creation.salt.clone(),
        rulebook: None,
        scenario_sha256: creation.scenario_sha256.clone(),
        rulebook_sha256: book.map(|book| book.resolved_sha256.clone()),
        rulebook_source_sha256: book.map(|book| book.source_sha256.clone()),
        created_at: record.entries[0].time,
        head: head.clone(),
        seq: Seq::last_of(record.parts().count()),
        to_play: None,
        ending,
        moved_at: now(),
        proposal: None,
        terms: creation.terms.clone(),
        status,
        tournament_id: None,
        dice_seed: record.seed().cloned(),
    };
    Ok((game, seats))
}
