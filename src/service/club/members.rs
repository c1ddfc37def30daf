//! The list of members, and changing what one of them is to the club.

use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::requests::MemberChange;
use super::{as_member, as_organiser, no_such_member, tell};
use crate::input::Refusal;
use crate::mail::LetterPart;
use crate::service::{Body, Caller, Error, Result, Service};
use crate::store::members::{Member, Membership};
use crate::store::{self, Db};

#[derive(Serialize, ToSchema)]
pub struct MemberView {
    pub id: Uuid,
    pub name: String,
    pub membership: Membership,
    pub is_operator: bool,
    /// False while his invitation is unused.
    pub has_joined: bool,
    /// Where an unused invitation went, for organisers alone. No other address is ever shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub invited_at: Option<String>,
}

impl MemberView {
    pub(super) fn of(member: Member, reader: &Member) -> Self {
        let Member { id, name, email, membership, is_operator, has_joined, .. } = member;
        let shows_address = reader.membership == Membership::Organiser && !has_joined;
        let invited_at = if shows_address { email } else { None };
        Self { id, name, membership, is_operator, has_joined, invited_at }
    }
}

/// An organiser's account opens the whole club, so only the operator may act on one.
pub(super) fn check_may_manage(organiser: &Member, member: &Member) -> Result<()> {
    if member.is_operator {
        return Err(Error::Forbidden("Nobody can do that to the operator's account.".into()));
    }
    if member.membership == Membership::Organiser && !organiser.is_operator {
        return Err(Error::Forbidden("Only the operator can do that to an organiser.".into()));
    }
    Ok(())
}

/// Changes a member's standing in the club, and tells him so.
pub(super) async fn set_membership(db: &mut Db, member: &Member, membership: Membership) -> Result<()> {
    if member.membership == membership {
        return Ok(());
    }
    store::members::set_membership(db, member.id, membership).await?;
    store::club::drop_join_requests(db, member.id, member.address()).await?;
    let news = match (member.membership, membership) {
        (_, Membership::Suspended) => {
            store::challenges::close_all_of(db, member.id).await?;
            "You have been suspended from the club. You can still finish the games that you have begun."
        }
        (_, Membership::Organiser) => "You are now one of the club's organisers.",
        (Membership::Organiser, _) => "You are no longer one of the club's organisers.",
        _ => "You are now a member of the club.",
    };
    let parts = vec![LetterPart::Lead(news.into()), LetterPart::Link("Open the site".into(), "/".into())];
    tell(db, member.id, "Your membership", parts).await
}

impl Service {
    /// By name. Only an organiser is told of guests and of those who are suspended.
    pub async fn members(&self, caller: &Caller) -> Result<Vec<MemberView>> {
        let mut db = self.pool.acquire().await?;
        let reader = as_member(&mut db, caller).await?;
        let mut members = store::members::all(&mut db).await?;
        if reader.membership != Membership::Organiser {
            members.retain(|member| member.membership.is_active());
        }
        Ok(members.into_iter().map(|member| MemberView::of(member, &reader)).collect())
    }

    /// Admits a guest, suspends a member or ends that, and names an organiser or stands one down.
    pub async fn change_member(
        &self,
        caller: &Caller,
        id: Uuid,
        body: Body<MemberChange>,
    ) -> Result<MemberView> {
        let mut db = self.pool.begin().await?;
        let organiser = as_organiser(&mut db, caller).await?;
        store::club::lock(&mut db).await?;
        let member = store::members::get(&mut db, id).await?.ok_or_else(no_such_member)?;
        let MemberChange { membership } = body.parse()?;
        check_may_manage(&organiser, &member)?;
        if membership == Membership::Organiser && !organiser.is_operator {
            return Err(Error::Forbidden("Only the operator names organisers.".into()));
        }
        if membership == Membership::Guest {
            let cause = "nobody becomes a guest again; suspend him instead";
            return Err(Refusal::of("request", "membership", cause).into());
        }
        if membership == Membership::Suspended && member.membership == Membership::Guest {
            return Err(Refusal::of("request", "membership", "a guest has no membership to suspend").into());
        }
        set_membership(&mut db, &member, membership).await?;
        if membership == Membership::Suspended {
            store::accounts::cancel_given_links(&mut db, id).await?;
        }
        db.commit().await?;
        Ok(MemberView::of(Member { membership, ..member }, &organiser))
    }
}
