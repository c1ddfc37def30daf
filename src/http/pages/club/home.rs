//! What the front page says of the club, to one who is signed in.

use maud::{Markup, html};

use super::{challenges, is_organiser, members, menu, results};
use crate::http::pages::layout::Visit;
use crate::http::pages::parts::{field, form};
use crate::http::pages::welcome::whom_to_ask;
use crate::service::{AccountView, Result};
use crate::store::accounts::OPERATORS_FIRST_NAME;
use crate::store::members::Membership;

const CHALLENGES_SHOWN: usize = 6;

/// Each thing in the club that waits for the reader's answer: who asks what, with its buttons.
pub async fn needs(visit: &Visit) -> Result<Vec<Markup>> {
    let Some(account) = visit.account.as_ref().filter(|account| account.membership.is_active()) else {
        return Ok(Vec::new());
    };
    let (service, caller) = (&visit.service, &visit.caller);
    let mut items = Vec::new();
    for report in service.result_reports(caller).await? {
        if report.confirmer.id == account.id {
            items.push(results::report(&report, account.id));
        }
    }
    for challenge in service.challenges(caller).await? {
        if challenge.opponent.as_ref().is_some_and(|opponent| opponent.id == account.id) {
            items.push(challenges::to_answer(&challenge));
        }
    }
    if is_organiser(visit) {
        items.extend(service.join_requests(caller).await?.iter().map(members::join_request));
    }
    Ok(items)
}

pub async fn section(visit: &Visit) -> Result<Markup> {
    let Some(account) = &visit.account else { return Ok(html! {}) };
    let club = visit.service.club().await?;
    Ok(html! { section #club {
        h2 { (club.name.as_deref().unwrap_or("The club")) }
        @match account.membership {
            Membership::Member | Membership::Organiser => (for_member(visit, account).await?),
            Membership::Guest => div.card {
                p { "You are a guest here. Members can also challenge one another, pick a battle from the club's shelf and climb its ladder." }
                @if visit.service.has_asked_to_join(&visit.caller).await? {
                    p { "You have asked to join. An organiser will answer." }
                } @else {
                    (form("join-requests", html! { button { "Ask to become a member" } }))
                }
                (whom_to_ask(&club))
            },
            Membership::Suspended => div.card {
                p { "You are suspended from the club. You can finish the games that you have begun, but start no others." }
                (whom_to_ask(&club))
            },
        }
    } })
}

async fn for_member(visit: &Visit, account: &AccountView) -> Result<Markup> {
    let mut open = visit.service.challenges(&visit.caller).await?;
    // Those to him alone are among the things that need him.
    open.retain(|challenge| challenge.opponent.is_none() || challenge.challenger.id == account.id);
    Ok(html! {
        (menu("/"))
        @if account.name == OPERATORS_FIRST_NAME && visit.caller.is_operator() { (first_steps()) }
        @if visit.service.policy.sends_mail && !account.email_confirmed {
            p.notice { "You are sent no mail of challenges or of their games until you " a href="/account" { "confirm an address" } "." }
        }
        p.actions {
            a.button href="/shelf" { "Post a challenge" }
            a.button.plain href="/results#report" { "Report a result" }
            a.button.plain href="/table" { "Set up a table" }
            a.button.plain href="/tournaments" { "Follow a tournament" }
        }
        @if open.is_empty() { p { "Nobody is looking for an opponent just now. To get a game, post a challenge." } }
        div.cards { @for challenge in open.iter().take(CHALLENGES_SHOWN) { (challenges::card(challenge, account.id)) } }
        @if open.len() > CHALLENGES_SHOWN { p { a href="/challenges" { "See every open challenge" } } }
    })
}

/// For the operator, until he has given his name.
fn first_steps() -> Markup {
    html! { div.card.mine {
        h3 { "Setting up your club" }
        p {
            "Give your name here. Then " a href="/members" { "invite your members" } ", and "
            a href="/shelf" { "put your game's battles on the shelf" } "."
        }
        (form("me", html! {
            div.row {
                (field("What the members will call you", "name", "text", "", true))
                (field("Your address, to sign in by if this browser forgets you", "email", "email", "", false))
            }
            button { "Save my name" }
        }))
    } }
}
