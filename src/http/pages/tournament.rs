//! A tournament's page: every game in one table, the standings, and the organiser's work.

use crate::record::GameTerms;
use crate::store::tournaments::Entrant;
use chrono::Utc;
use maud::{Markup, html};
use uuid::Uuid;

use super::layout::{Page, Visit};
use super::new_game::{battle_and_rules, terms};
use super::parts::{capital, field, folded, form, players, tick};
use super::roster::roster_form;
use crate::http::extract::Path;
use crate::record::timing::length;
use crate::service::{Board, TournamentView};
use crate::tournament::{Place, Scoring, System, as_forum_text};

pub fn name(event: &TournamentView, number: i32) -> &str {
    event.entrants.iter().find(|entrant| entrant.number == number).map_or("", |entrant| &entrant.name)
}

pub async fn page(visit: Visit, Path(id): Path<Uuid>) -> Page {
    let event = visit.service.tournament(&visit.caller, id).await?;
    let (done, running): (Vec<_>, Vec<_>) = event.boards.iter().partition(|board| {
        board.is_over && (board.result.is_some() || board.sides.is_empty()) && disputes(board) == 0
    });
    let body = html! {
        h1 { (event.title) }
        p.quiet {
            (capital(&event.rules.format.to_string().replace('_', " "))) @if event.rules.mirrored { ", mirrored" } ". "
            (event.entrants.len()) " entrants. Rounds so far: " (event.rounds) "."
        }
        @if !event.boards.is_empty() {
            section.card {
                h2 { "Games" }
                @if !running.is_empty() { (games(&event, &running)) }
                @if !done.is_empty() { (folded(&format!("Finished ({})", done.len()), games(&event, &done))) }
            }
            (standings(&event))
        }
        @if event.is_staff { div.cards { (next_round(&event)) (roster(&event, visit.signed_in()?.id)) (oversight(&event)) } }
    };
    visit.page(&event.title, &["tournament", "roster"], body)
}

pub fn disputes(board: &Board) -> usize {
    board.game.as_ref().map_or(0, |game| game.requests.disputed.len())
}

/// Who plays whom, as a link to their game.
pub fn pairing(event: &TournamentView, board: &Board) -> Markup {
    html! { a href=[board.game.as_ref().map(|game| format!("/games/{}", game.id))] {
        @for (index, entrant) in board.entrants.iter().enumerate() {
            @if index > 0 { " v " }
            (name(event, *entrant)) " (" (board.sides.get(index).map_or("bye", String::as_str)) ")"
        }
    } }
}

/// What needs a look. Empty if nothing does.
pub fn flags(board: &Board) -> Markup {
    html! {
        @if board.is_over && board.result.is_none() && !board.sides.is_empty() { span.badge.mine { "No result" } " " }
        @if disputes(board) > 0 { span.badge.mine { "Disputes: " (disputes(board)) } " " }
        @if board.game.as_ref().is_some_and(|game| game.requests.undo.is_some()) { span.badge.mine { "Undo asked for" } " " }
        @if let Some(clock) = board.clock() {
            @if clock.claim.is_some() { span.badge.late { "Claim" } " " } @else if clock.is_late { span.badge.late { "Late" } " " }
            @if clock.stopped.is_some() { span.badge { "Clock stopped" } " " }
            @if board.game.iter().flat_map(|game| &game.seats).any(|seat| seat.accepted.is_none()) { span.badge { "Not joined" } }
        }
    }
}

fn games(event: &TournamentView, boards: &[&Board]) -> Markup {
    html! { div.scroll { table.stacks {
        tr { th { "Round" } th { "Players" } th { "With" } th { "For" } th { "Moves" } th { "Needs a look" } }
        @for board in boards { tr {
            td data-label="Round" { (board.round) }
            td.lead { (pairing(event, board)) }
            @match (&board.result, board.game.as_ref().zip(board.clock())) {
                (Some(result), _) => td colspan="2" { (capital(&result.to_string())) },
                (None, Some((game, clock))) => { td data-label="With" { (players(game, &clock.side)) } td data-label="for" { (length(Utc::now() - clock.since)) } },
                (None, None) => td colspan="2" { @if !board.is_over { "Being played" } },
            }
            td data-label="Moves:" { @if let Some(game) = &board.game { (game.seq) } }
            td { (flags(board)) }
        } }
    } } }
}

fn standings(event: &TournamentView) -> Markup {
    html! {
        section.card {
            h2 { "Standings" }
            div.scroll { table {
                tr { @for heading in Place::HEADINGS { th { (heading) } } th { "Arithmetic" } }
                @for place in &event.standings { tr { @for cell in place.cells() { td { (cell) } } td.quiet.sums { (place.arithmetic()) } } }
            } }
            p.quiet {
                @if event.rules.format == System::Knockout { "Whoever went further ranks first. A drawn tie goes to fewer penalties, and then to the better seed. " }
                "Ties are broken from left to right: points against those level with you, your opponents' points, major victories, and fewer victory points lost to rulings."
            }
            p { a href={ "/api/v1/tournaments/" (event.id) "/standings.csv" } { "Download as CSV" } }
            (folded("As forum text", html! { pre { (as_forum_text(&event.title, &event.standings)) } }))
        }
    }
}

fn next_round(event: &TournamentView) -> Markup {
    let round = event.rounds + 1;
    html! {
        section.card {
            h2 { "Round " (round) }
            form #round method="post" data-tournament=(event.id) data-round=(round) {
                (pairings(event))
                p.actions { button.primary data-confirm="Make the games and invite the players?" { "Make round " (round) } a href={ "/tournaments/" (event.id) "/round" } { "with another battle" } }
                output {}
            }
            @if event.rounds > 0 && event.boards.iter().filter(|board| board.round == event.rounds).flat_map(|board| &board.game).all(|game| game.seq == 0) {
                (form(format_args!("tournaments/{}/rounds/{}/cancellation", event.id, event.rounds), html! {
                    button.link data-confirm={ "Take back round " (event.rounds) "? Its games are cancelled, and their players are told." } { "Take back round " (event.rounds) }
                }))
            }
            (folded("Points", form(format_args!("tournaments/{}/scoring", event.id), html! { (scoring_fields("", &event.rules.scoring)) button { "Score every game afresh" } })))
        }
    }
}

/// `prefix` is the path of the fields in the request.
fn scoring_fields(prefix: &str, now: &Scoring) -> Markup {
    let points = |label, name, value: Option<i32>| {
        field(
            label,
            &format!("{prefix}{name}"),
            "number",
            value.map(|value| value.to_string()).unwrap_or_default(),
            false,
        )
    };
    html! {
        div.row {
            (points("Major victory", "major_victory", Some(now.major_victory)))
            (points("Minor victory", "minor_victory", Some(now.minor_victory)))
            (points("Draw", "draw", Some(now.draw)))
            (points("Minor defeat", "minor_defeat", Some(now.minor_defeat)))
            (points("Major defeat", "major_defeat", Some(now.major_defeat)))
        }
        div.row {
            (points("Win by forfeit (empty: as a major victory)", "forfeit_win", now.forfeit_win))
            (points("Loss by forfeit (empty: 0)", "forfeit_loss", now.forfeit_loss))
            (points("Unfinished game (empty: as a draw)", "unfinished", now.unfinished))
        }
    }
}

fn pairings(event: &TournamentView) -> Markup {
    let is_required = event.rules.format == System::Own;
    html! {
        details open[is_required] {
            summary { "My own pairings" }
            label { "Two entrants' numbers a line, the first side's first. One alone has a bye" textarea.code #pairings rows="4" placeholder="1 2" required[is_required] {} }
            p.quiet { @for entrant in event.entrants.iter().filter(|entrant| !entrant.withdrawn) {
                span data-entrant=(entrant.number) { (entrant.number) ". " (entrant.name) } " "
            } }
        }
    }
}

fn roster(event: &TournamentView, me: Uuid) -> Markup {
    html! {
        section.card #entrants {
            h2 { "Entrants" }
            (roster_form(format_args!("tournaments/{}/entrants", event.id), "Add them"))
            @for entrant in &event.entrants {
                @let state = if entrant.withdrawn { " (withdrawn)" } else if entrant.account.is_none() && event.rounds > 0 { " (not joined)" } else { "" };
                (folded(&format!("{}. {}{state}", entrant.number, entrant.name), entrant_forms(event, entrant, me)))
            }
        }
    }
}

/// One form for each thing that can be done to him, so that none does more than it says.
fn entrant_forms(event: &TournamentView, entrant: &Entrant, me: Uuid) -> Markup {
    let act = |fields| form(format_args!("tournaments/{}/entrants/{}", event.id, entrant.number), fields);
    let switch = |name: &str, value: bool, label: &str, question: String| {
        act(html! { button.link name=(name) data-json value=(value) data-confirm=(question) { (label) } })
    };
    let name = &entrant.name;
    html! {
        (act(html! { (field("Name", "name", "text", name, true)) button { "Correct his name" } }))
        (act(html! {
            (field("Email", "email", "email", entrant.email.as_deref().unwrap_or_default(), true))
            p.quiet { (if entrant.account.is_none() { "A new address is invited to his running games." } else { "He has joined, and keeps his games. He is asked to confirm a new address." }) }
            button { "Correct his address" }
        }))
        (folded("Replace him", act(html! {
            p.quiet { "The substitute takes over his running games, his points and his later rounds. " (GameTerms::PASSWORD_REMINDER) }
            (field("The substitute's name", "name", "text", "", true))
            (field("The substitute's email", "email", "email", "", false))
            button name="substitute" data-json value="true" data-confirm={ "Replace " (name) " for the rest of the tournament?" } { "Replace" }
        })))
        (folded("Add or take off points", act(html! {
            div.row { label { "Points" input type="number" name="points" required; } (field("Why", "reason", "text", "", true)) }
            button { "Adjust" }
        })))
        @if entrant.withdrawn { (switch("withdrawn", false, "Bring him back", format!("Pair {name} again from the next round?"))) }
        @else { (switch("withdrawn", true, "Withdraw him", format!("Leave {name} out of later rounds? His running games go on."))) }
        @match entrant.account {
            None => (switch("is_me", true, "This is me", format!("Play as {name}? You will not umpire his games."))),
            Some(account) if account == me => (switch("is_me", false, "This is not me", format!("Give up the seats of {name}?"))),
            Some(account) => @if event.is_organiser {
                (form(format_args!("tournaments/{}/deputies", event.id), html! { button.link name="add" value=(account) { "Make him a deputy" } }))
            },
        }
    }
}

fn oversight(event: &TournamentView) -> Markup {
    let deputies = format!("tournaments/{}/deputies", event.id);
    html! {
        section.card {
            h2 { "Oversight" }
            p { a href={ "/tournaments/" (event.id) "/audit" } { "Audit every game" } ": each verdict, the findings by player and rule, and the open disputes." }
            p.quiet { "Deputies umpire every game that they do not play in. If you play, name one for your own games." }
            ul.rows { @for deputy in &event.deputies {
                li { (deputy.name) @if event.is_organiser { (form(&deputies, html! { button.link name="remove" value=(deputy.id) { "Stand down" } })) } }
            } }
            @if event.is_organiser { (folded("Name a deputy", form(&deputies, html! { (field("The id on his account's page", "add", "text", "", true)) button { "Name him" } }))) }
        }
    }
}

pub async fn new(visit: Visit) -> Page {
    let books = visit.service.kept_books(&visit.caller).await?;
    let body = html! { div.narrow {
        h1 { "Start a tournament" }
        form #new-game method="post" data-makes="tournament" {
            (battle_and_rules(&books, None))
            fieldset.card {
                legend { "3. The tournament" }
                (field("Its name", "tournament.title", "text", "", true))
                label { "Format" select name="tournament.format" {
                    @for (value, text) in [("swiss", "Swiss"), ("round_robin", "Round robin"), ("knockout", "Knockout"), ("own", "My own pairings")] { option value=(value) { (text) } }
                } }
                (tick("Mirrored: each pair plays twice, with the sides swapped", "tournament.mirrored", false))
                (tick("Anyone may see the standings", "tournament.public", false))
                (folded("Points", scoring_fields("tournament.scoring.", &Scoring::USUAL)))
            }
            (terms("4. The terms of each game", &GameTerms::default()))
            button.primary { "Start it, and add the entrants" }
            output {}
        }
    } };
    visit.page("Start a tournament", &["new-game"], body)
}

pub async fn round(visit: Visit, Path(id): Path<Uuid>) -> Page {
    let event = visit.service.tournament(&visit.caller, id).await?;
    let usual = visit.service.usual_terms(&visit.caller, id).await?;
    let books = visit.service.kept_books(&visit.caller).await?;
    let body = html! { div.narrow {
        h1 { (event.title) ", round " (event.rounds + 1) }
        form #new-game method="post" data-makes="round" data-tournament=(id) data-round=(event.rounds + 1) {
            (battle_and_rules(&books, usual.rulebook.as_deref()))
            (terms("3. The terms of each game", &usual.terms))
            (pairings(&event))
            button.primary { "Make the round" }
            output {}
        }
    } };
    visit.page("A new round", &["new-game"], body)
}
