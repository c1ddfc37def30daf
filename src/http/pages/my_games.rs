//! My games: first those that need the reader, each with its list, and then the rest.

use maud::{Markup, html};

use super::layout::{Page, Visit};
use super::parts::{form, instant, is_my_move, opponents, standing};
use super::{briefing, by_letter, club, needs, oversight, report, sending};
use crate::moves::Seq;
use crate::service::{Error, GameView, Need, Undelivered};

pub async fn page(mut visit: Visit) -> Page {
    visit.watch(None).await?;
    let mut needing = Vec::new();
    let mut waiting = Vec::new();
    let mut overseen = Vec::new();
    let mut over = Vec::new();
    for game in visit.service.games(&visit.caller).await? {
        let needs = if is_settled(&game) { Vec::new() } else { needs::of(&visit, &game).await? };
        let shelf = match &game {
            _ if needs::any_awaits(&needs) => &mut needing,
            GameView { ending: Some(_), .. } => &mut over,
            GameView { side: Some(_), .. } => &mut waiting,
            _ => &mut overseen,
        };
        shelf.push(card(&visit, &game, &needs).await?);
    }
    // The game that has waited longest comes first.
    needing.reverse();
    let of_club = club::home::needs(&visit).await?;
    needing.extend(of_club.into_iter().map(|item| html! { article.card.mine { (item) } }));
    let tournaments =
        if visit.account.is_some() { visit.service.tournaments(&visit.caller).await? } else { Vec::new() };
    let mut overseen_events = Vec::new();
    for listed in &tournaments {
        let event = visit.service.tournament(&visit.caller, listed.id).await?;
        overseen_events.extend(event.is_staff.then(|| oversight::needing_a_look(&event)));
    }
    overseen_events.retain(|event| !event.0.is_empty());
    let body = html! {
        h1 { "My games" }
        @if visit.caller.is_operator() && !visit.service.policy.sends_mail {
            p.notice { "Nobody is sent mail, because " code { "smtp_url" } " is not set. Letters are only written to the data folder." }
        }
        @if visit.account.is_some() { (failures(&visit.service.undelivered(&visit.caller, false).await?)) }
        @if !tournaments.is_empty() { p.actions { "Tournaments: " @for event in &tournaments { a.button.plain href={ "/tournaments/" (event.id) } { (event.name) } } } }
        (shelf("What needs you", &needing))
        @if needing.is_empty() { p.quiet { "No game is waiting for you. " a href="/new" { "Start one" } "." } }
        (shelf("Your tournaments", &overseen_events))
        (shelf("Waiting for the other side", &waiting))
        (club::home::section(&visit).await?)
        (shelf("As umpire or organiser", &overseen))
        (shelf("Over", &over))
    };
    visit.page("My games", &["my-games"], body)
}

/// True if nothing in a game can wait for anyone, which saves working out its list.
fn is_settled(game: &GameView) -> bool {
    let is_publicity_agreed = game.consents.values().all(|consent| *consent == game.publicity);
    let has_request = game.requests.result.is_some() || !game.requests.disputed.is_empty();
    game.result.is_some() && !has_request && is_publicity_agreed
}

fn shelf(heading: &str, cards: &[Markup]) -> Markup {
    html! { @if !cards.is_empty() { h2 { (heading) } div.cards.shelf { @for card in cards { (card) } } } }
}

async fn card(visit: &Visit, game: &GameView, needs: &[Need]) -> Result<Markup, Error> {
    let is_needed = needs::any_awaits(needs);
    let own_move = html! { @if is_my_move(game) {
        (briefing::in_short(visit, game).await?)
        div.actions { (sending::received(visit, game).await?) }
        (by_letter::held_card(visit, game).await?)
        (sending::panel(visit, game).await?)
    } };
    Ok(html! {
        article.card.mine[is_needed].spread[is_needed] {
            div {
                h3 { a href={ "/games/" (game.id) } { (game.title) } }
                (opponents(game))
                (standing(game))
                @if is_needed { (needs::latest_words(visit, game).await?) }
                @if is_my_move(game) { (verdict(visit, game).await?) }
            }
            (needs::list(game, needs, own_move))
        }
    })
}

/// What the arbiter made of the move that the reader must answer.
async fn verdict(visit: &Visit, game: &GameView) -> Result<Markup, Error> {
    let seq = game.moves().last_hand_over();
    if seq == Seq::START {
        return Ok(html! {});
    }
    let whole = visit.service.whole_move(&visit.caller, game.id, seq, None).await?;
    Ok(html! {
        p.verdict { a href={ "/games/" (game.id) "#move" } { "Their move " (seq) } ": " (whole.report.summary()) }
        (report::in_short(whole.in_short.as_deref()))
    })
}

fn failures(undelivered: &[Undelivered]) -> Markup {
    html! { @if !undelivered.is_empty() {
        section.card {
            h2 { "Not delivered" }
            p { "The games are safe, but this mail has not got through." }
            ul.rows { @for item in undelivered {
                li {
                    span {
                        "To " (item.to) ", since " (instant(item.since)) ". " (if item.next_try.is_some() { "Still trying. " } else { "Given up. " })
                        @if let Some(game) = item.game { a href={ "/games/" (game) } { "The game" } }
                    }
                    @if let Some(error) = &item.error { small.quiet { (error) } }
                }
            } }
            (form("undelivered", html! { button { "Try again now" } }))
        }
    } }
}
