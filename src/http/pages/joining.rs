//! Invitations and signing in. Only a button uses a link up, because mail scanners open them too.

use maud::{Markup, html};

use super::layout::{Page, Visit};
use super::parts::{capital, field, folded, form};
use super::rules::reference;
use crate::http::extract::Path;
use crate::record::{GameTerms, Judging};
use crate::service::{Offer, TournamentOffer};

fn session_form(fields: Markup, button: &str) -> Markup {
    html! { form.session method="dialog" { (fields) button.primary { (button) } output {} } }
}

pub async fn invitation(visit: Visit, Path(invitation): Path<String>) -> Page {
    if let Some(offer) = visit.service.tournament_offer(&invitation).await? {
        return to_tournament(&visit, &offer, &invitation);
    }
    let offer = visit.service.offer(&invitation).await?;
    let is_mine =
        offer.taken_by.is_some() && offer.taken_by == visit.account.as_ref().map(|account| account.id);
    let body = html! {
        section.card.narrow {
            p.eyebrow { @if offer.is_new_device { "A new device for " } @else { "An invitation for " } (offer.name) }
            h1 { (offer.title) }
            (terms(&offer))
            @if offer.terms.is_by_saves() { (super::guide::pointer()) }
            @if is_mine {
                p.actions { "You have joined. " a.button href={ "/games/" (offer.game) } { "Open the game" } }
            } @else if offer.taken_by.is_some() {
                p.notice { "This invitation has been used. If that was you on another device, " a href="/sign-in" { "sign in here too" } "." }
            } @else {
                @if let Some(account) = &visit.account {
                    p.quiet { "The game will be added to those of " (account.name) ". If that is not you, open this link in your own browser." }
                }
                (session_form(html! { input type="hidden" name="invitation" value=(invitation); }, "Join"))
                p.quiet { "There is no password. This browser will remember you, and will sign your turns." }
            }
            @if let Some(book) = &offer.book { (folded("Read the rules", reference(book, None))) }
        }
    };
    visit.page("Invitation", &["session"], body)
}

/// For an entrant who has no game yet.
fn to_tournament(visit: &Visit, offer: &TournamentOffer, invitation: &str) -> Page {
    let entrant = &offer.entrant;
    let body = html! {
        section.card.narrow {
            p.eyebrow { "An invitation for " (entrant.name) }
            h1 { (offer.title) }
            p { "You have no game to play in this round. Once you have joined, each of your games comes to you as its round is made, on the terms that the organiser sets." }
            @if entrant.account.is_none() {
                @if let Some(address) = &entrant.email { p.quiet { "Your mail goes to " (address) ". If that is not your address, do not join." } }
                @if let Some(account) = &visit.account { p.quiet { "You would play as " (account.name) ". If that is not you, open this link in your own browser." } }
                (session_form(html! { input type="hidden" name="invitation" value=(invitation); }, "Join"))
            } @else if entrant.account == visit.account.as_ref().map(|account| account.id) {
                p.actions { "You have joined. " a.button href={ "/tournaments/" (offer.tournament) } { "Open the tournament" } }
            } @else {
                p.notice { "This invitation has been used. If that was you on another device, " a href="/sign-in" { "sign in here too" } "." }
            }
        }
    };
    visit.page("Invitation", &["session"], body)
}

fn terms(offer: &Offer) -> Markup {
    let has_umpire = offer.umpire.is_some() || offer.people.iter().any(|(_, side)| side.is_none());
    let undoer = if has_umpire { offer.terms.undo } else { offer.terms.undo.without_umpire() };
    html! {
        dl {
            dt { "You are" } dd { @match &offer.side { Some(side) => { "playing " (capital(side)) }, None => "the umpire" } }
            @for (name, side) in &offer.people { dt { (capital(side.as_deref().unwrap_or("umpire"))) } dd { (name) } }
            @if let Some(name) = &offer.umpire { dt { "Umpire" } dd { (name) ", who sees both armies unless he takes a seat" } }
            @if !has_umpire { dt { "Disputes" } dd { "settled between the players" } }
            dt { "Rules" }
            dd { @match &offer.book { Some(book) => { (book.title) (super::rules::changes(book)) }, None => "none: files are kept and passed on unread" } }
            @if let Some(way) = offer.terms.played_by {
                dt { "Played" } dd { strong { (Judging::name_of(way)) "." } " " (Judging::of(offer.book.as_ref()).gives(way)) }
            }
            @if offer.book.is_some() { dt { "Fog of war" } dd { (if offer.fog { "on" } else { "off" }) } }
            dt { "Time" } dd { @match offer.terms.clock { Some(clock) => (clock), None => "no limit" } }
            @if let Some(address) = &offer.email { dt { "Your mail" } dd { (address) ". If that is not your address, do not join: it could be sent your reports." } }
            dt { "Undo" } dd { "by " (undoer.who()) }
            dt { "Viewers" } dd { "the game is " (offer.terms.publicity) }
        }
        @if offer.is_in_tournament { p { "Joining gives you every game that you have in this tournament." } }
        @if offer.is_substitute && offer.terms.may_have_password() { p.notice { (GameTerms::PASSWORD_REMINDER) } }
        @for warning in offer.terms.warnings(offer.fog) { p.notice { (warning) } }
    }
}

pub async fn link(visit: Visit, Path(link): Path<String>) -> Page {
    let name = visit.service.link_holder(&link).await?;
    let body = html! {
        section.card.narrow {
            h1 { "Sign in as " (name) }
            p { "There is no password. This browser will remember you, and will sign your turns. Any opponents are told that you have a new device." }
            @if let Some(account) = &visit.account { p.notice { "This signs " (account.name) " out of this browser." } }
            (session_form(html! { input type="hidden" name="link" value=(link); }, "Sign in"))
        }
    };
    visit.page("Sign in", &["session"], body)
}

pub async fn sign_in(visit: Visit) -> Page {
    let body = html! {
        section.card.narrow {
            h1 { "Sign in" }
            p { "There are no passwords here. A one-use link signs this browser in." }
            @if !visit.service.policy.sends_mail { p.notice { "This server sends no mail. A link that you ask for reaches only its operator." } }
            (form("links/mail", html! { (field("Your email address", "email", "email", "", true)) button.primary { "Mail me a link" } }))
            p.quiet { "If you kept a spare link, open it. You can also make one where you are already signed in, by clicking your name, or ask one of the club's organisers." }
            @if visit.service.policy.open_sign_up {
                (folded("I am new here", form("links/mail", html! {
                    (field("Your name", "name", "text", "", true))
                    (field("Your address", "email", "email", "", true))
                    button { "Sign up" }
                })))
            }
            (folded("I have a token", session_form(field("The operator's token, or an account's", "token", "password", "", true), "Sign in")))
        }
    };
    visit.page("Sign in", &["session"], body)
}
