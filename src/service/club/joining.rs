//! Asking to join the club, and the organisers' answer.

use uuid::Uuid;

use super::invitations::{InvitedMembers, admit};
use super::requests::{AskToJoin, ClubAnswer, YesOrNo};
use super::{as_organiser, no_such_member, suspended, tell};
use crate::input::{Refusal, is_same_address};
use crate::mail::LetterPart;
use crate::service::{Body, Caller, Error, Result, Said, Service, now};
use crate::store::club::JoinRequest;
use crate::store::members::Membership;
use crate::store::{self, Db};

/// Anyone can ask, so there is a limit to what a stranger can leave for the organisers.
const MOST_WAITING: usize = 100;

async fn read_request(db: &mut Db, caller: &Caller, asked: AskToJoin) -> Result<JoinRequest> {
    let words = asked.words.map(String::from);
    let request = |name, email, account| JoinRequest {
        id: Uuid::new_v4(),
        name,
        email,
        account,
        words,
        asked_at: now(),
    };
    let Some(known) = store::members::get(db, caller.acting().unwrap_or_default()).await? else {
        let missing = |field| Refusal::of("request", field, "this is missing");
        let (name, email) = Refusal::both(
            asked.name.ok_or_else(|| missing("name")),
            asked.email.ok_or_else(|| missing("email")),
        )?;
        return Ok(request(name.into(), Some(email.into()), None));
    };
    match known.membership {
        Membership::Guest => Ok(request(known.name, None, Some(known.id))),
        Membership::Suspended => Err(suspended()),
        Membership::Member | Membership::Organiser => {
            Err(Error::Conflict("member", "You are a member already.".into()))
        }
    }
}

impl Service {
    /// The answer is the same whether or not the address is a member's. To ask again changes nothing.
    pub async fn ask_to_join(&self, caller: &Caller, body: Body<AskToJoin>) -> Result<Said> {
        let mut db = self.pool.begin().await?;
        let request = read_request(&mut db, caller, body.parse()?).await?;
        store::club::lock(&mut db).await?;
        let waiting = store::club::join_requests(&mut db).await?;
        let is_his = |other: &JoinRequest| match request.account {
            Some(_) => other.account == request.account,
            None => is_same_address(other.email.as_deref(), request.email.as_deref()),
        };
        if waiting.len() >= MOST_WAITING {
            let reason = "Too many requests to join are waiting for an answer. Try again in a few days.";
            return Err(Error::Conflict("join-requests", reason.into()));
        }
        if !waiting.iter().any(is_his) {
            store::club::add_join_request(&mut db, &request).await?;
            for organiser in store::members::organisers(&mut db).await? {
                let mut parts = vec![LetterPart::Lead(format!("{} asks to join the club.", request.name))];
                if let Some(text) = request.words.clone() {
                    parts.push(LetterPart::Words { by: request.name.clone(), text });
                }
                parts.push(LetterPart::Link("Answer him".into(), "/".into()));
                tell(&mut db, organiser.id, "A request to join", parts).await?;
            }
        }
        db.commit().await?;
        let next = match request.account {
            Some(_) => "If they agree, this page will show the club's battles and challenges.",
            None => "If they agree, you will be sent a link that signs you in.",
        };
        Ok(Said { message: format!("Your request is with the club's organisers. {next}") })
    }

    pub async fn has_asked_to_join(&self, caller: &Caller) -> Result<bool> {
        let account = caller.acting()?;
        let waiting = store::club::join_requests(&mut *self.pool.acquire().await?).await?;
        Ok(waiting.iter().any(|request| request.account == Some(account)))
    }

    pub async fn join_requests(&self, caller: &Caller) -> Result<Vec<JoinRequest>> {
        let mut db = self.pool.acquire().await?;
        as_organiser(&mut db, caller).await?;
        Ok(store::club::join_requests(&mut db).await?)
    }

    /// One who is declined is not mailed, since anyone could have given that address.
    pub async fn answer_join_request(
        &self,
        caller: &Caller,
        id: Uuid,
        body: Body<ClubAnswer>,
    ) -> Result<InvitedMembers> {
        let mut db = self.pool.begin().await?;
        let organiser = as_organiser(&mut db, caller).await?;
        store::club::lock(&mut db).await?;
        let request = store::club::take_join_request(&mut db, id).await?;
        let request = request.ok_or(Error::NotFound("That request has been answered already.".into()))?;
        let invited = match (body.parse()?.r#do, request.account) {
            (YesOrNo::Decline, _) => {
                let message = format!("You have declined the request of {}.", request.name);
                InvitedMembers { invited: Vec::new(), passed_over: Vec::new(), message }
            }
            (YesOrNo::Accept, Some(account)) => {
                let guest = store::members::get(&mut db, account).await?.ok_or_else(no_such_member)?;
                admit(&mut db, &guest).await?.into()
            }
            (YesOrNo::Accept, None) => {
                let mut members = store::members::all(&mut db).await?;
                let invited =
                    self.invite(&mut db, &organiser, &mut members, &request.name, request.email).await?;
                let reason =
                    "A member has that address already. Decline this, and let him back in on his own page.";
                invited.ok_or(Error::Conflict("member", reason.into()))?.into()
            }
        };
        db.commit().await?;
        Ok(invited)
    }
}
