//! A game's terms and seats, and the ways to end it.

use maud::{Markup, html};

use super::layout::Visit;
use super::parts::{capital, field, folded, form, instant, publicity_fields};
use crate::record::{Judging, penalties_in_words};
use crate::service::{GameView, SeatView, Standing};

pub fn seats(visit: &Visit, game: &GameView) -> Markup {
    let may_link = |seat: &SeatView| match game.role {
        Standing::Umpire => true,
        Standing::Organiser => game.directs && seat.accepted.is_none() || visit.caller.is_operator(),
        _ => false,
    };
    html! {
        section.card #seats {
            h2 { "Seats" }
            ul.rows { @for seat in &game.seats {
                li {
                    span { strong { (seat.name) } ", " (seat.side.as_deref().map_or("umpire".into(), capital)) }
                    small.quiet { @match &seat.accepted {
                        None if game.terms.plain_replies && seat.side.is_some() => "Has not joined, and may play by mail alone.",
                        None if game.side.is_some() => { "Has not joined yet. If his invitation is lost, " @if game.has_umpire { "the umpire or " } "the operator can make another." }
                        None => "Has not joined yet.",
                        Some(taken) => {
                            "Joined " (instant(taken.at))
                            (match (taken.by_organiser, taken.signed_in) {
                                (true, _) => ", from the organiser's account.",
                                (_, true) => ", from an existing account.",
                                _ => ", with a new account.",
                            })
                        }
                    } }
                    @if game.directs && seat.side.is_some() && game.ending.is_none() {
                    (folded("Replace him", form(format_args!("games/{}/seats/{}/replacement", game.id, seat.number), html! {
                        @if game.tournament.is_some() { p.quiet { "The substitute takes his place in every running game of the tournament, and in later rounds." } }
                        (field("The substitute's name", "name", "text", "", true))
                        (field("His email", "email", "email", "", false))
                        (field("Why", "reason", "text", "", false))
                        button data-confirm="He will lose the seat for good. Replace him?" { "Replace" }
                    })))
                }
                @if may_link(seat) {
                        (form(format_args!("games/{}/seats/{}/links", game.id, seat.number), html! {
                            button.link { (if seat.accepted.is_some() { "Make a link for a new device" } else { "Make a new invitation" }) }
                        }))
                    }
                }
            } }
        }
    }
}

pub fn card(visit: &Visit, game: &GameView, address: Option<String>) -> Markup {
    let is_kept_for_him = game.side.is_some() || game.role == Standing::Organiser && game.terms.plain_replies;
    html! {
        section.card #terms {
            h2 { "Terms" }
            @if game.rulebook.is_some() { p { a href={ "/games/" (game.id) "/rules" } { "The rules of this game" } } }
            @if let Some(way) = game.terms.way_of_playing(Judging::of(game.rulebook.as_ref())) { p { (way) } }
            p { "The game is " (game.publicity) "." }
            @for (side, consent) in game.consents.iter().filter(|(_, consent)| **consent != game.publicity) {
                p.quiet { (capital(side)) " would have it " (consent) "." }
            }
            @for warning in game.terms.warnings(game.fog) { p.quiet { (warning) } }
            @if game.role == Standing::Umpire || (is_kept_for_him && game.ending.is_some()) { p { a href={ "/games/" (game.id) "/audit" } { "The record and its audit" } } }
            @if let Some(side) = &game.side {
                @if visit.caller.is_by_letter() {
                    p { "You came by the link in your letter. What you do here is recorded as unsigned." }
                } @else {
                    p { @match &address { Some(address) => { "Your mail goes to " (address) ". " }, None => "You get no mail about it. " } a href="/account" { "Change that" } }
                }
                (folded("What viewers see", form(format_args!("games/{}/publicity", game.id), html! {
                    p.quiet { "They see only what both sides allow." }
                    (publicity_fields("", game.consents.get(side).copied().unwrap_or_default()))
                    button { "Save" }
                })))
            }
        }
    }
}

pub fn drafts(game: &GameView, drafts: &[crate::store::drafts::Draft]) -> Markup {
    html! {
        section.card {
            h2 { "Among teammates" }
            ul.rows { @for draft in drafts {
                li { a download href={ "/api/v1/games/" (game.id) "/drafts/" (draft.id) } { (draft.name) } small.quiet { (draft.player) ", " (instant(draft.saved_at)) } }
            } }
            (super::parts::upload(format_args!("games/{}/drafts", game.id), "An unfinished file, which only your side sees", "Pass it on", true))
        }
    }
}

/// `result` is the form that proposes or rules one.
pub fn ending(game: &GameView, result: Markup) -> Markup {
    let forfeits = penalties_in_words(game.penalties.clone());
    html! {
        section.card #ending {
            h2 { "Result" }
            @match &game.result {
                Some(result) => p { "It is " (result) "." },
                None => p { "There is none yet. It takes both sides, or a ruling." },
            }
            @if !forfeits.is_empty() { p.notice #forfeits { (forfeits.join(" ")) " Any score that is shown here allows for that." } }
            (result)
            @if game.side.is_some() && game.ending.is_none() {
                (folded("Concede", form(format_args!("games/{}/concession", game.id), html! {
                    button data-confirm="End the game for good, as a loss for your side?" { "Concede the game" }
                })))
            }
        }
    }
}
