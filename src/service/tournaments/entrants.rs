//! The roster: adding entrants, and changing one.

use uuid::Uuid;

use super::requests::EntrantChange;
use super::{TournamentView, open_as_staff, seating};
use crate::input::{Refusal, is_same_address, is_same_name, listed};
use crate::service::games::requests::Substitute;
use crate::service::{Body, Caller, Error, Invitation, Result, Service, off_thread};
use crate::store::seats::Seat;
use crate::store::tournaments::{Entrant, EntrantId};
use crate::store::{self, Db};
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
        let entrants = open_as_staff(&mut db, caller, id).await?.entrants;
        let id_of = |entrant: &Entrant| EntrantId { tournament: id, number: entrant.number };
        lock_games(&mut db, caller.account, &entrants.iter().map(id_of).collect::<Vec<_>>()).await?;
        let own = store::accounts::get(&mut db, caller.account).await?.unwrap_or_default();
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
                _ if entrants.len() + done.added == MAX_ENTRANTS => {
                    let cause = format!("this is over the limit of {MAX_ENTRANTS} entrants");
                    return Err(Refusal::of("roster", "", cause).into());
                }
                _ => {
                    done.added += 1;
                    let number = (entrants.len() + done.added) as i32;
                    let account = has_address(&own.email).then_some(own.id);
                    store::tournaments::save_entrant(
                        &mut db,
                        id,
                        &Entrant { number, name, email, account, withdrawn: false },
                    )
                    .await?;
                }
            }
        }
        db.commit().await?;
        let message = [vec![done.in_words()], notes].concat().join(" ");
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
        let entrants = open_as_staff(&mut db, caller, id).await?.entrants;
        let old = entrants.into_iter().find(|entrant| entrant.number == number);
        let old = old.ok_or(Error::NotFound("There is no such entrant.".into()))?;
        let change = body.read()?;
        let entrant = EntrantId { tournament: id, number };
        lock_games(&mut db, caller.account, &[entrant]).await?;
        let invitation = self.change_person(&mut db, entrant, &old, &change, caller.account).await?;
        if let Some(withdrawn) = change.withdrawn {
            let present = store::tournaments::entrant(&mut db, entrant).await?;
            store::tournaments::save_entrant(&mut db, id, &Entrant { withdrawn, ..present }).await?;
        }
        if let Some((points, reason)) = change.points.zip(change.reason) {
            store::tournaments::adjust(&mut db, id, (number, points, reason), caller.account).await?;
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
        let new_name = change.name.as_ref().filter(|name| **name != old.name);
        let new_address = change.email.as_ref().filter(|address| is_new_address(old, address));
        let is_another_person =
            new_address.is_some() && new_name.is_some_and(|name| !is_same_name(name, &old.name));
        let is_disowned = change.is_me == Some(false) && old.account == Some(by);
        let mut invitation = None;
        if change.substitute || is_another_person || is_disowned {
            let substitute = Substitute {
                name: new_name.unwrap_or(&old.name).clone(),
                email: change.email.clone().or(old.email.clone().filter(|_| !change.substitute)),
                reason: change.reason.clone().filter(|_| change.points.is_none()),
            };
            let seats = seating::hand_over(db, id, &substitute, by).await?;
            invitation = self.seat_substitute(db, &seats, &substitute, by).await?;
            for seat in seats.iter().filter(|_| is_disowned) {
                store::seats::release_if_unplayed(db, seat).await?;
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

/// "This is me."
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
