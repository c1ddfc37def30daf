//! The links by which the operator and the members come in, for the first time or after being locked out.

use chrono::TimeDelta;
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::members::{check_may_manage, set_membership};
use super::requests::{MemberLink, NewMember, NewMembers};
use super::{as_organiser, no_such_member, tell};
use crate::input::{Refusal, is_same_address, is_same_name, listed, sha256};
use crate::mail::{Letter, LetterPart};
use crate::service::mail::outgoing::post;
use crate::service::{Body, Caller, Error, LINK_LIFETIME, Result, Service, now, secret};
use crate::store::accounts::Link;
use crate::store::members::{Member, Membership};
use crate::store::{self, Db};
use crate::tournament::roster::{Entered, MAX_ENTRANTS, Roster};

/// Long enough for someone who is on holiday when it comes.
const INVITATION_LIFETIME: TimeDelta = TimeDelta::days(30);

#[derive(Serialize, ToSchema)]
pub struct InvitedMember {
    pub id: Uuid,
    pub name: String,
    /// A secret, shown only this once. Absent if he has signed in before, or the caller is playing him.
    pub link: Option<String>,
    /// Whether he is being mailed a link of his own.
    pub is_mailed: bool,
    pub message: String,
}

#[derive(Serialize, ToSchema)]
pub struct InvitedMembers {
    pub invited: Vec<InvitedMember>,
    /// The names of those who were in the club already. Nothing was sent to them.
    pub passed_over: Vec<String>,
    pub message: String,
}

impl From<InvitedMember> for InvitedMembers {
    fn from(member: InvitedMember) -> Self {
        Self { message: member.message.clone(), invited: vec![member], passed_over: Vec::new() }
    }
}

/// Makes a sign-in link that one person gives another, and returns its path.
/// Using a link that was `mailed_to` an address confirms that address.
async fn give_link(
    db: &mut Db,
    account_id: Uuid,
    mailed_to: Option<&str>,
    lifetime: TimeDelta,
) -> Result<String> {
    let secret = secret()?;
    let email = mailed_to.map(String::from);
    let link = Link { account_id, expires_at: now() + lifetime, email, signs_in: true, is_given: true };
    store::accounts::add_link(db, &sha256(&secret), &link).await?;
    Ok(format!("/sign-in/{secret}"))
}

/// The account that a person on a list has already, if it is certain to be his. Anyone can give a guest's account
/// any name and any unconfirmed address.
fn known_as<'m>(members: &'m [Member], name: &str, email: Option<&str>) -> Option<&'m Member> {
    let is_him = |member: &&Member| match email {
        Some(_) => is_same_address(member.email.as_deref(), email),
        None => is_same_name(&member.name, name),
    };
    let is_confirmed_guest = |member: &&Member| is_same_address(member.address(), email);
    let in_club = members.iter().filter(|member| member.membership != Membership::Guest).find(is_him);
    in_club.or_else(|| members.iter().find(is_confirmed_guest))
}

impl Service {
    /// Whether nobody has signed in yet, and there is no account but the operator's.
    pub async fn is_unused(&self) -> Result<bool> {
        Ok(store::club::is_unused(&mut *self.pool.acquire().await?).await?)
    }

    /// For whoever starts the server. It cancels the one that the last start gave.
    pub async fn operators_link(&self) -> Result<String> {
        let mut db = self.pool.acquire().await?;
        store::accounts::cancel_given_links(&mut db, self.operator).await?;
        Ok(self.link(&give_link(&mut db, self.operator, None, LINK_LIFETIME).await?))
    }

    pub async fn invite_members(&self, caller: &Caller, body: Body<NewMembers>) -> Result<InvitedMembers> {
        self.check_organiser(caller).await?;
        let NewMembers { people } = body.parse()?;
        if !(1..=MAX_ENTRANTS).contains(&people.len()) {
            return Err(
                Refusal::of("request", "people", format!("name from 1 to {MAX_ENTRANTS} people")).into()
            );
        }
        let entered =
            |NewMember { name, email }| Entered { name: name.into(), email: email.map(String::from) };
        let people = people.into_iter().map(entered).collect();
        self.invite_all(caller, Roster { people, notes: Vec::new() }).await
    }

    /// Invites everyone on a sheet, in CSV or `.xlsx`.
    pub async fn invite_sheet(&self, caller: &Caller, sheet: Vec<u8>) -> Result<InvitedMembers> {
        self.check_organiser(caller).await?;
        let roster = self.check_roster(caller, sheet).await?;
        self.invite_all(caller, roster).await
    }

    /// Those who are in the club already are passed over, so a whole list can be sent again.
    async fn invite_all(&self, caller: &Caller, Roster { people, notes }: Roster) -> Result<InvitedMembers> {
        let mut db = self.pool.begin().await?;
        let organiser = as_organiser(&mut db, caller).await?;
        store::club::lock(&mut db).await?;
        let mut members = store::members::all(&mut db).await?;
        let (mut invited, mut passed_over) = (Vec::new(), Vec::new());
        for Entered { name, email } in people {
            match self.invite(&mut db, &organiser, &mut members, &name, email).await? {
                Some(member) => invited.push(member),
                None => passed_over.push(name),
            }
        }
        db.commit().await?;
        let mut sentences = vec![format!("Invited: {}.", invited.len())];
        if !passed_over.is_empty() {
            sentences.push(format!(
                "Passed over, as the club has that address or name already: {}.",
                listed(&passed_over)
            ));
        }
        sentences.extend(notes);
        Ok(InvitedMembers { invited, passed_over, message: sentences.join(" ") })
    }

    /// `None` if he is in the club already. `members` are all the accounts, and are kept up to date.
    pub(super) async fn invite(
        &self,
        db: &mut Db,
        organiser: &Member,
        members: &mut Vec<Member>,
        name: &str,
        email: Option<String>,
    ) -> Result<Option<InvitedMember>> {
        let (member, invited) = match known_as(members, name, email.as_deref()).cloned() {
            Some(member) if member.membership != Membership::Guest => return Ok(None),
            Some(guest) => (guest.clone(), admit(db, &guest).await?),
            None => {
                let id = store::accounts::create(db, name, email.as_deref()).await?;
                store::members::set_membership(db, id, Membership::Member).await?;
                store::club::drop_join_requests(db, id, email.as_deref()).await?;
                let member = store::members::get(db, id).await?.ok_or_else(no_such_member)?;
                (member.clone(), self.send_invitation(db, organiser, &member).await?)
            }
        };
        members.push(Member { membership: Membership::Member, ..member });
        Ok(Some(invited))
    }

    async fn send_invitation(
        &self,
        db: &mut Db,
        organiser: &Member,
        member: &Member,
    ) -> Result<InvitedMember> {
        let club = store::club::get(db).await?.name.unwrap_or_else(|| "the club".into());
        if let Some(address) = &member.email {
            let path = give_link(db, member.id, Some(address), INVITATION_LIFETIME).await?;
            let parts = vec![
                LetterPart::Lead(format!("{}, {} invites you to join {club}.", member.name, organiser.name)),
                LetterPart::Text(
                    "On its site you can find an opponent, send your turns and follow the ladder.".into(),
                ),
                LetterPart::Link("Join".into(), path),
                LetterPart::Aside("There is no password. The link works once, within 30 days.".into()),
            ];
            let subject = format!("An invitation to {club}");
            post(db, None, &Letter { to: address.clone(), subject, parts, ..Letter::default() }).await?;
        }
        let link = self.link(&give_link(db, member.id, None, INVITATION_LIFETIME).await?);
        Ok(self.invited(member, Some(link), member.email.as_deref()))
    }

    fn invited(&self, member: &Member, link: Option<String>, mailed_to: Option<&str>) -> InvitedMember {
        let is_mailed = mailed_to.is_some() && self.policy.sends_mail;
        let message = if is_mailed {
            format!("{} is being mailed a link.", member.name)
        } else {
            format!("{} is not being mailed, so pass the link on yourself.", member.name)
        };
        InvitedMember { id: member.id, name: member.name.clone(), link, is_mailed, message }
    }

    /// Lets a member back in, or invites him again if he has never come.
    pub async fn link_member(
        &self,
        caller: &Caller,
        id: Uuid,
        body: Body<MemberLink>,
    ) -> Result<InvitedMembers> {
        let mut db = self.pool.begin().await?;
        let organiser = as_organiser(&mut db, caller).await?;
        store::club::lock(&mut db).await?;
        let mut member = store::members::get(&mut db, id).await?.ok_or_else(no_such_member)?;
        let MemberLink { email } = body.parse()?;
        check_may_manage(&organiser, &member)?;
        store::accounts::cancel_given_links(&mut db, id).await?;
        if let Some(address) = email.map(String::from) {
            correct_address(&mut db, &member, &address).await?;
            member.email = Some(address);
        }
        let is_opponent = store::members::are_playing(&mut db, organiser.id, id).await?;
        let invited = if member.has_joined || is_opponent {
            self.let_back_in(&mut db, &organiser, &member, is_opponent).await?
        } else {
            self.send_invitation(&mut db, &organiser, &member).await?
        };
        db.commit().await?;
        Ok(invited.into())
    }

    /// A link shows its holder the member's armies. So the member is always told, and an opponent is not given one.
    async fn let_back_in(
        &self,
        db: &mut Db,
        organiser: &Member,
        member: &Member,
        is_opponent: bool,
    ) -> Result<InvitedMember> {
        let can_be_mailed = member.address().is_some() && self.policy.sends_mail;
        if is_opponent && !can_be_mailed {
            return Err(Error::Forbidden(
                "You are playing him, and he cannot be mailed. So another organiser must let him back in."
                    .into(),
            ));
        }
        if let Some(address) = member.address() {
            let parts = vec![
                LetterPart::Lead(format!("{} has made a link to let you back in.", organiser.name)),
                LetterPart::Link("Sign in".into(), give_link(db, member.id, Some(address), LINK_LIFETIME).await?),
                LetterPart::Text(
                    "It works once, within three days. If you did not ask for it, click your name on the site, \
                     cancel the open links and check your devices."
                        .into(),
                ),
            ];
            tell(db, member.id, "Your sign-in link", parts).await?;
        }
        let link = if is_opponent {
            None
        } else {
            Some(self.link(&give_link(db, member.id, None, LINK_LIFETIME).await?))
        };
        Ok(self.invited(member, link, member.address()))
    }
}

/// Makes a member of one who has an account already.
pub(super) async fn admit(db: &mut Db, guest: &Member) -> Result<InvitedMember> {
    set_membership(db, guest, Membership::Member).await?;
    let message = format!("{} already had an account, and is now a member.", guest.name);
    Ok(InvitedMember { id: guest.id, name: guest.name.clone(), link: None, is_mailed: false, message })
}

async fn correct_address(db: &mut Db, member: &Member, address: &str) -> Result<()> {
    if member.has_joined {
        return Err(
            Refusal::of("request", "email", "he has joined, so only he can change his address").into()
        );
    }
    let members = store::members::all(db).await?;
    if let Some(other) = known_as(&members, "", Some(address)).filter(|other| other.id != member.id) {
        return Err(Refusal::of("request", "email", format!("that is the address of {}", other.name)).into());
    }
    Ok(store::members::set_invited_address(db, member.id, address).await?)
}
