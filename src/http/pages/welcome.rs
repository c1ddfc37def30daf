//! The front page, for one who is not signed in.

use maud::{Markup, html};

use super::layout::{Page, Visit};
use super::parts::{field, form};
use super::public_games::battles_to_watch;
use crate::store::club::Club;

const POINTS: [(&str, &str); 3] = [
    (
        "Send the file you have",
        "Drop in your game's save, or type your orders. Each move is signed, timed and kept.",
    ),
    (
        "No awkward accusations",
        "The club's rules are checked for both sides alike, and each finding cites its clause.",
    ),
    ("The fog stays down", "Each side gets its own report, which shows no unit that it has not seen."),
];

pub async fn page(visit: Visit) -> Page {
    let club = visit.service.club().await?;
    let games = visit.service.public_games(0).await?;
    let body = html! {
        section.hero {
            @if let Some(name) = &club.name { p.club-name { (name) } }
            h1 { "A neutral umpire for battles fought by email" }
            p { "It checks a club's house rules in John Tiller's Napoleonic Battles, and in games with miniatures. There is nothing to install." }
            p.actions {
                a.button href="#join" { "Get a game" }
                @if visit.service.policy.trials { a.button.plain href="/try#example" { "See a worked example" } a.button.plain href="/try" { "Try it on your own saves" } }
            }
            p.actions.more {
                a href="/watch" { "Watch a battle" }
                a href="/tournaments" { "Follow a tournament" }
                a href="/table" { "Set up a table" }
                a href="/rules" { "Read the rules" }
            }
        }
        @if visit.service.is_unused().await? {
            p.notice.narrow { "This site is new. Its operator gets in by the link that the server printed as it started." }
        }
        (getting_a_game(&club, visit.service.policy.open_sign_up))
        div.cards.points { @for (heading, text) in POINTS { section.card { h3 { (heading) } p { (text) } } } }
        (battles_to_watch(&games))
    };
    visit.page(club.name.as_deref().unwrap_or("A neutral umpire"), &[], body)
}

fn getting_a_game(club: &Club, has_open_sign_up: bool) -> Markup {
    html! {
        section #join .card.two-columns.points {
            div {
                h2 { "How to get a game here" }
                ul {
                    li { strong { "Were you sent a link?" } " Open it. That is all there is to joining." }
                    li { strong { "Are you a member?" } " " a href="/sign-in" { "Sign in" } ", and accept a challenge or post your own." }
                    li { strong { "Are you new?" } " Ask to join " (club.name.as_deref().unwrap_or("the club")) ". An organiser will answer, and you can then play any member." }
                    @if has_open_sign_up {
                        li { strong { "Do you have an opponent already?" } " " a href="/sign-in" { "Sign up" } ", start a game and send him his link." }
                    }
                }
                (whom_to_ask(club))
            }
            (form("join-requests", html! {
                (field("Your name", "name", "text", "", true))
                (field("Your email address, which only the organisers see", "email", "email", "", true))
                label { "A word about yourself (optional)" textarea name="words" rows="2" {} }
                button.primary { "Ask to join" }
            }))
        }
    }
}

pub fn whom_to_ask(club: &Club) -> Markup {
    html! { @if let Some(contact) = &club.contact { h3 { "Whom to ask" } p.wrapped { (contact) } } }
}
