//! The list of members, where organisers also invite them.

use maud::{Markup, html};

use super::{answers, is_organiser, menu};
use crate::http::pages::layout::{Page, Visit};
use crate::http::pages::parts::{field, folded, form, instant};
use crate::http::pages::roster::roster_form;
use crate::service::MemberView;
use crate::store::club::{Club, JoinRequest};
use crate::store::members::Membership;

pub async fn list(visit: Visit) -> Page {
    let (guests, members): (Vec<_>, Vec<_>) = visit
        .service
        .members(&visit.caller)
        .await?
        .into_iter()
        .partition(|member| member.membership == Membership::Guest);
    let body = html! {
        (menu("/members"))
        h1 { "Members" }
        @if is_organiser(&visit) {
            @let requests = visit.service.join_requests(&visit.caller).await?;
            @if !requests.is_empty() {
                section.card.mine { h2 { "Asking to join" } ul.rows.club-items { @for request in &requests { li { (join_request(request)) } } } }
            }
            div.cards { (inviting()) (front_page(&visit.service.club().await?)) }
        }
        section.card {
            h2 { (members.len()) @if members.len() == 1 { " member" } @else { " members" } }
            @if is_organiser(&visit) { p.quiet { "Click a name to let that member back in, or to change the membership." } }
            (names(&members))
        }
        @if !guests.is_empty() {
            section.card {
                h2 { "Guests" }
                p.quiet { "They came by a game's invitation, and see nothing of the club. Click a name to admit one." }
                (names(&guests))
            }
        }
    };
    visit.page("Members", &["roster"], body)
}

fn names(members: &[MemberView]) -> Markup {
    html! { ul.names { @for member in members {
        li { a href={ "/members/" (member.id) } { (member.name) } " " (badges(member)) }
    } } }
}

pub fn badges(member: &MemberView) -> Markup {
    html! {
        @match member.membership {
            Membership::Organiser => span.badge.mine { (if member.is_operator { "Operator" } else { "Organiser" }) },
            Membership::Suspended => span.badge.late { "Suspended" },
            Membership::Guest => span.badge { "Guest" },
            Membership::Member => {},
        }
        @if !member.has_joined && !member.is_operator { " " span.badge { "Invited" } }
    }
}

pub fn join_request(request: &JoinRequest) -> Markup {
    html! {
        p {
            strong { (request.name) " asks to join the club." } " "
            @match &request.email {
                Some(address) => { "The request came from " (address) ", on " },
                None => "The request came from a guest's account, on ",
            }
            (instant(request.asked_at)) "."
        }
        @if let Some(words) = &request.words { blockquote { p { (words) } } }
        (answers(format_args!("join-requests/{}", request.id), Some("Admit"), Some("Decline")))
    }
}

fn inviting() -> Markup {
    html! {
        section.card {
            h2 { "Invite a member" }
            (form("members", html! {
                (field("Name", "people.0.name", "text", "", true))
                (field("Email address (optional)", "people.0.email", "email", "", false))
                button.primary { "Invite" }
            }))
            (folded("Or invite a whole sheet of them", roster_form("member-sheets", "Invite them")))
        }
    }
}

fn front_page(club: &Club) -> Markup {
    html! {
        section.card {
            h2 { "What visitors are told" }
            form method="dialog" data-post="/api/v1/club" data-done="Saved. The front page now says so." {
                (field("The club's name", "name", "text", club.name.as_deref().unwrap_or_default(), false))
                label { "Whom to ask, and how. Anyone can read this" textarea name="contact" rows="2" { (club.contact.as_deref().unwrap_or_default()) } }
                button { "Save" }
                output {}
            }
        }
    }
}
