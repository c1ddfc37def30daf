//! The roster: adding entrants, and changing one.

use uuid::Uuid;

use super::requests::{EntrantChange, NewEntrant};
use super::{OpenTournament, TournamentView, open_as_staff, seating};
use crate::input::{Refusal, is_same_address, is_same_name, listed};
use crate::service::games::seating::Replacement;
use crate::service::{Body, Caller, Error, Invitation, Result, Service, off_thread};
use crate::store::seats::Seat;
use crate::store::tournaments::{Entrant, EntrantId};
use crate::store::{self, Db};
use crate::tournament::System;
use crate::tournament::roster::{Entered, MAX_ENTRANTS, Roster, read_roster};

/// The names on a sheet, by what was done about them.
#[derive(Default)]
struct Enrolment {
    added: usize,
    corrected: Vec<String>,
    passed_over: Vec<String>,
}

impl Enrolment {
    fn in_words(&self) -> String {
        let mut words = format!("New entrants: {}.", self.added);
        if !self.corrected.is_empty() {
            words += &format!(" Corrected: {}.", listed(&self.corrected));
        }
        if !self.passed_over.is_empty() {
            words += &format!(
                " Passed over, because they have since been replaced or corrected: {}.",
                listed(&self.passed_over)
            );
        }
        words
    }
}

/// Locks the account, and then every game that a change to these entrants could touch.
async fn lock_games(db: &mut Db, account: Uuid, entrants: &[EntrantId]) -> Result<()> {
    let mut games = Vec::new();
    for entrant in entrants {
        games.extend(seating::games_of(db, Some(*entrant)).await?);
    }
    store::accounts::lock(db, account).await?;
    Ok(store::games::lock_running(db, Uuid::nil(), &games).await.map(drop)?)
}

fn is_new_address(entrant: &Entrant, address: &str) -> bool {
    !is_same_address(entrant.email.as_deref(), Some(address))
}

impl Service {
    /// What a sheet of people reads as. Nothing is stored.
    pub async fn check_roster(&self, caller: &Caller, sheet: Vec<u8>) -> Result<Roster> {
        caller.acting()?;
        off_thread(move || Ok(read_roster("roster", &sheet)?)).await
    }

    /// Adds those on the sheet who are new and corrects the others, so the whole sheet can be sent again.
    pub async fn enrol(&self, caller: &Caller, id: Uuid, sheet: Vec<u8>) -> Result<TournamentView> {
        open_as_staff(&mut *self.pool.acquire().await?, caller, id).await?;
        let Roster { people, notes } = self.check_roster(caller, sheet).await?;
        let mut db = self.pool.begin().await?;
        store::tournaments::lock(&mut db, id).await?;
        let opened = open_as_staff(&mut db, caller, id).await?;
        let entrants = &opened.entrants;
        let id_of = |entrant: &Entrant| EntrantId { tournament: id, number: entrant.number };
        lock_games(&mut db, caller.account, &entrants.iter().map(id_of).collect::<Vec<_>>()).await?;
        let former = store::tournaments::former(&mut db, id).await?;
        let mut done = Enrolment::default();
        for Entered { name, email } in people {
            let has_address = |other: &Option<String>| is_same_address(other.as_deref(), email.as_deref());
            let by_name = entrants.iter().find(|old| is_same_name(&old.name, &name));
            let by_address = entrants.iter().find(|old| has_address(&old.email));
            let was_entered = |(old_name, old_email): &(String, Option<String>)| {
                is_same_name(old_name, &name) && (by_name.is_none() || has_address(old_email))
            };
            match (by_name, by_address, &email) {
                // Nothing about him has changed.
                (Some(old), _, _) if email.is_none() || has_address(&old.email) => {}
                _ if former.iter().any(was_entered) => done.passed_over.push(name),
                (Some(old), _, Some(address)) => {
                    self.correct_address(&mut db, id_of(old), address, caller.account).await?;
                    done.corrected.push(name);
                }
                (_, Some(old), _) => {
                    seating::rename(&mut db, id_of(old), &name).await?;
                    done.corrected.push(name);
                }
                _ => {
                    done.added += 1;
                    let number = entrants.len() + done.added;
                    add(&mut db, &opened, number, Entered { name, email }, caller.account).await?;
                }
            }
        }
        db.commit().await?;
        let message = [notes, vec![done.in_words()]].concat().join(" ");
        Ok(TournamentView { message: Some(message), ..self.tournament(caller, id).await? })
    }

    pub async fn add_entrant(
        &self,
        caller: &Caller,
        id: Uuid,
        body: Body<NewEntrant>,
    ) -> Result<TournamentView> {
        let mut db = self.pool.begin().await?;
        store::tournaments::lock(&mut db, id).await?;
        let opened = open_as_staff(&mut db, caller, id).await?;
        let NewEntrant { name, email } = body.parse()?;
        let (name, email) = (name.trim().to_owned(), email.map(String::from));
        let is_same_person = |old: &&Entrant| {
            is_same_name(&old.name, &name) || is_same_address(old.email.as_deref(), email.as_deref())
        };
        if let Some(old) = opened.entrants.iter().find(is_same_person) {
            let reason = format!("{} is already entered, with that name or address.", old.name);
            return Err(Error::Conflict("entrant", reason));
        }
        let message = format!("{name} is entered. He is invited when the next round is made.");
        add(&mut db, &opened, opened.entrants.len() + 1, Entered { name, email }, caller.account).await?;
        db.commit().await?;
        Ok(TournamentView { message: Some(message), ..self.tournament(caller, id).await? })
    }

    /// Corrects an entrant, replaces or withdraws him, or adjusts his points.
    pub async fn change_entrant(
        &self,
        caller: &Caller,
        id: Uuid,
        number: i32,
        body: Body<EntrantChange>,
    ) -> Result<TournamentView> {
        let mut db = self.pool.begin().await?;
        store::tournaments::lock(&mut db, id).await?;
        let opened = open_as_staff(&mut db, caller, id).await?;
        let old = opened.entrants.iter().find(|entrant| entrant.number == number);
        let old = old.ok_or(Error::NotFound("There is no such entrant.".into()))?;
        let change = body.parse()?.checked()?;
        let comes_back = old.withdrawn && change.withdrawn == Some(false);
        if comes_back && self.tally(&mut db, &opened).await?.standings.bracket.has_no_place_for(number) {
            return Err(too_late(&old.name));
        }
        let entrant = EntrantId { tournament: id, number };
        lock_games(&mut db, caller.account, &[entrant]).await?;
        let invitation = self.change_person(&mut db, entrant, old, &change, caller.account).await?;
        if let Some(withdrawn) = change.withdrawn {
            let present = store::tournaments::entrant(&mut db, entrant).await?;
            store::tournaments::save_entrant(&mut db, id, &Entrant { withdrawn, ..present }).await?;
        }
        if let (Some(points), Some(reason)) = (change.points, change.reason) {
            store::tournaments::adjust(&mut db, id, (number, points.get(), reason.into()), caller.account)
                .await?;
        }
        db.commit().await?;
        Ok(TournamentView {
            link: invitation.map(|invitation| invitation.link),
            ..self.tournament(caller, id).await?
        })
    }

    /// Returns the invitation, if his seats have been opened afresh.
    async fn change_person(
        &self,
        db: &mut Db,
        id: EntrantId,
        old: &Entrant,
        change: &EntrantChange,
        by: Uuid,
    ) -> Result<Option<Invitation>> {
        let new_name = change.name.as_deref().filter(|name| *name != old.name);
        let new_address = change.email.as_deref().filter(|address| is_new_address(old, address));
        let is_another_person =
            new_address.is_some() && new_name.is_some_and(|name| !is_same_name(name, &old.name));
        // The caller said "This is me" by mistake, so the entrant's seats are opened afresh.
        let is_disowned = change.is_me == Some(false) && old.account == Some(by);
        let mut invitation = None;
        if change.substitute || is_another_person || is_disowned {
            let substitute = Replacement {
                name: new_name.unwrap_or(&old.name).into(),
                email: match change.email.as_deref() {
                    Some(address) => Some(address.into()),
                    None if change.substitute => None,
                    None => old.email.clone(),
                },
                // With points, the reason is for those.
                reason: if change.points.is_some() { None } else { change.reason.clone().map(String::from) },
            };
            let seats = seating::hand_over(db, id, &substitute, by).await?;
            invitation = self.seat_substitute(db, &seats, &substitute, by).await?;
            if invitation.is_none() {
                invitation = self.invite_if_waiting(db, id).await?;
            }
            if is_disowned {
                for seat in &seats {
                    store::seats::release_if_unplayed(db, seat).await?;
                }
            }
        } else {
            if let Some(name) = new_name {
                seating::rename(db, id, name).await?;
            }
            if let Some(address) = new_address {
                self.correct_address(db, id, address, by).await?;
            }
        }
        if change.is_me == Some(true) {
            claim(db, id, by).await?;
            return Ok(None);
        }
        Ok(invitation)
    }
}

/// If the new entrant has the address of the account that adds him, he is taken to be that account.
async fn add(db: &mut Db, opened: &OpenTournament, number: usize, person: Entered, by: Uuid) -> Result<()> {
    let Entered { name, email } = person;
    let tournament = &opened.tournament;
    if tournament.rules.format == System::Knockout && tournament.rounds > 0 {
        return Err(too_late(&name));
    }
    if number > MAX_ENTRANTS {
        let cause = format!("this is over the limit of {MAX_ENTRANTS} entrants");
        return Err(Refusal::of("roster", "", cause).into());
    }
    let own = store::accounts::get(db, by).await?.unwrap_or_default();
    let account = is_same_address(own.email.as_deref(), email.as_deref()).then_some(by);
    let entrant = Entrant { number: number as i32, name, email, account, withdrawn: false };
    Ok(store::tournaments::save_entrant(db, tournament.id, &entrant).await?)
}

fn too_late(name: &str) -> Error {
    let reason = format!(
        "The knockout has been drawn without {name}, so he would never be paired. Nothing was changed. Take back its \
         rounds to draw it again, or bring him in as another entrant's substitute."
    );
    Error::Conflict("drawn", reason)
}

/// Makes the account the entrant, and gives it his seats. The page calls this "This is me".
async fn claim(db: &mut Db, id: EntrantId, account: Uuid) -> Result<()> {
    let entrant = store::tournaments::entrant(db, id).await?;
    if entrant.account.is_some_and(|holder| holder != account) {
        return Err(Error::Conflict(
            "entrant",
            "He has joined with another account. Replace him instead.".into(),
        ));
    }
    store::tournaments::save_entrant(db, id.tournament, &Entrant { account: Some(account), ..entrant })
        .await?;
    let proof = Seat { account_id: Some(account), accepted_signed_in: true, ..Seat::default() };
    seating::give_seats(db, id, &proof).await
}
