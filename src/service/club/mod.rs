//! The club that lives on this server: its members, its shelf of battles, challenges, results and the ladder.

pub mod challenges;
pub mod game_results;
pub mod invitations;
mod joining;
pub mod ladder;
pub mod members;
pub mod profile;
pub mod reports;
pub mod requests;
pub mod results;
mod results_csv;
pub mod shelf;
pub mod shelving;

use std::collections::BTreeMap;

use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use self::requests::ClubChange;
use crate::mail::{Letter, LetterPart};
use crate::service::mail::outgoing::post;
use crate::service::{Body, Caller, Error, Result, Service};
use crate::store::club::Club;
use crate::store::members::{Member, Membership};
use crate::store::{self, Db};

/// A member's id and name, which is all that other members are told.
#[derive(Clone, Serialize, ToSchema)]
pub struct Named {
    pub id: Uuid,
    pub name: String,
}

/// The accounts that a page of results or challenges mentions.
struct People(BTreeMap<Uuid, Member>);

impl People {
    async fn among(db: &mut Db, ids: impl IntoIterator<Item = Uuid>) -> Result<Self> {
        let mut ids: Vec<_> = ids.into_iter().collect();
        ids.sort_unstable();
        ids.dedup();
        let members = store::members::among(db, &ids).await?;
        Ok(Self(members.into_iter().map(|member| (member.id, member)).collect()))
    }

    fn named(&self, id: Uuid) -> Named {
        Named { id, name: self.0.get(&id).map(|member| member.name.clone()).unwrap_or_default() }
    }

    fn membership(&self, id: Uuid) -> Membership {
        self.0.get(&id).map(|member| member.membership).unwrap_or_default()
    }
}

fn suspended() -> Error {
    Error::Forbidden(
        "You are suspended from the club. You can still finish the games that you have begun.".into(),
    )
}

fn no_such_member() -> Error {
    Error::NotFound("There is no such member.".into())
}

/// The caller, if he is a member and not suspended.
pub(super) async fn as_member(db: &mut Db, caller: &Caller) -> Result<Member> {
    let member = store::members::get(db, caller.acting()?).await?.ok_or(Error::Unauthenticated)?;
    match member.membership {
        Membership::Member | Membership::Organiser => Ok(member),
        Membership::Suspended => Err(suspended()),
        Membership::Guest => Err(Error::Forbidden(
            "This is for the club's members only. You can ask to join on the front page.".into(),
        )),
    }
}

pub(super) async fn as_organiser(db: &mut Db, caller: &Caller) -> Result<Member> {
    let member = as_member(db, caller).await?;
    if member.membership != Membership::Organiser {
        return Err(Error::Forbidden("Only the club's organisers can do that.".into()));
    }
    Ok(member)
}

/// Mails a member, if he has confirmed an address.
async fn tell(db: &mut Db, member: Uuid, subject: &str, parts: Vec<LetterPart>) -> Result<()> {
    let member = store::members::get(db, member).await?;
    let Some(address) = member.as_ref().and_then(Member::address) else { return Ok(()) };
    post(db, None, &Letter { to: address.into(), subject: subject.into(), parts, ..Letter::default() }).await
}

impl Service {
    pub async fn club(&self) -> Result<Club> {
        Ok(store::club::get(&mut *self.pool.acquire().await?).await?)
    }

    pub async fn change_club(&self, caller: &Caller, body: Body<ClubChange>) -> Result<Club> {
        let mut db = self.pool.acquire().await?;
        as_organiser(&mut db, caller).await?;
        let ClubChange { name, contact } = body.parse()?;
        let club = Club { name: name.map(String::from), contact: contact.map(String::from) };
        store::club::save(&mut db, &club).await?;
        Ok(club)
    }

    pub async fn check_organiser(&self, caller: &Caller) -> Result<()> {
        as_organiser(&mut *self.pool.acquire().await?, caller).await.map(drop)
    }

    /// The caller's account, for starting a game or a tournament. A guest may do that too.
    pub(in crate::service) async fn not_suspended(&self, caller: &Caller) -> Result<Uuid> {
        let account = caller.acting()?;
        match store::members::membership(&mut *self.pool.acquire().await?, account).await? {
            Membership::Suspended => Err(suspended()),
            _ => Ok(account),
        }
    }
}
