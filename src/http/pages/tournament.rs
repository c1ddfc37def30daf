//! A tournament's page: every game in one table, the standings, and the organiser's work.

use chrono::Utc;
use maud::{Markup, html};
use uuid::Uuid;

use super::layout::{Page, Visit};
use super::new_game::{battle_and_rules, terms};
use super::parts::{capital, field, folded, form, players, tick, upload};
use crate::http::extract::Path;
use crate::record::timing::length;
use crate::service::{Board, TournamentView};
use crate::tournament::{Place, System, as_forum_text};

fn name(event: &TournamentView, number: i32) -> &str {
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
        @if event.is_staff { div.cards { (next_round(&event)) (roster(&event)) (oversight(&event)) } }
    };
    visit.page(&event.title, &["tournament"], body)
}

fn disputes(board: &Board) -> usize {
    board.game.as_ref().map_or(0, |game| game.requests.disputed.len())
}

fn games(event: &TournamentView, boards: &[&Board]) -> Markup {
    html! { div.scroll { table.stacks {
        tr { th { "Round" } th { "Players" } th { "With" } th { "For" } th { "Moves" } th { "Needs a look" } }
        @for board in boards { tr {
            td data-label="Round" { (board.round) }
            td.lead { a href=[board.game.as_ref().map(|game| format!("/games/{}", game.id))] {
                @for (index, entrant) in board.entrants.iter().enumerate() {
                    @if index > 0 { " v " }
                    (name(event, *entrant)) " (" (board.sides.get(index).map_or("bye", String::as_str)) ")"
                }
            } }
            @match (&board.result, board.game.as_ref().zip(board.clock())) {
                (Some(result), _) => td colspan="2" { (capital(&result.to_string())) },
                (None, Some((game, clock))) => { td data-label="With" { (players(game, &clock.side)) } td data-label="for" { (length(Utc::now() - clock.since)) } },
                (None, None) => td colspan="2" { @if !board.is_over { "Being played" } },
            }
            td data-label="Moves:" { @if let Some(game) = &board.game { (game.seq) } }
            td {
                @if board.is_over && board.result.is_none() && !board.sides.is_empty() { span.badge.mine { "No result" } " " }
                @if disputes(board) > 0 { span.badge.mine { "Disputes: " (disputes(board)) } " " }
                @if let Some(clock) = board.clock() {
                    @if clock.claim.is_some() { span.badge.late { "Claim" } " " } @else if clock.is_late { span.badge.late { "Late" } " " }
                    @if clock.stopped.is_some() { span.badge { "Clock stopped" } " " }
                    @if board.game.iter().flat_map(|game| &game.seats).any(|seat| seat.accepted.is_none()) { span.badge { "Not joined" } }
                }
            }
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
                @if event.rules.format == System::Knockout { "Whoever went further ranks first. " }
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
                (pairings(event.rules.format == System::Own))
                p.actions { button.primary data-confirm="Make the games and invite the players?" { "Make round " (round) } a href={ "/tournaments/" (event.id) "/round" } { "with another battle" } }
                output {}
            }
        }
    }
}

fn pairings(is_required: bool) -> Markup {
    html! {
        details open[is_required] {
            summary { "My own pairings" }
            label { "Two entrants' numbers a line, the first side's first. One alone has a bye" textarea.code #pairings rows="4" placeholder="1 2" required[is_required] {} }
        }
    }
}

fn roster(event: &TournamentView) -> Markup {
    html! {
        section.card {
            h2 { "Entrants" }
            (upload(format_args!("tournaments/{}/entrants", event.id), "A CSV file with columns for name and email", "Add them", false))
            @for entrant in &event.entrants {
                @let route = format!("tournaments/{}/entrants/{}", event.id, entrant.number);
                (folded(&format!("{}. {}{}", entrant.number, entrant.name, if entrant.withdrawn { " (withdrawn)" } else { "" }), html! {
                    (form(&route, html! {
                        (field("Name", "name", "text", &entrant.name, true))
                        (field("Email. A new one is invited afresh", "email", "email", entrant.email.as_deref().unwrap_or_default(), false))
                        (tick("Withdrawn from later rounds", "withdrawn", entrant.withdrawn))
                        @if entrant.account.is_none() { (tick("This is me", "is_me", false)) }
                        div.row { label { "Add or take off points" input type="number" name="points"; } (field("Why", "reason", "text", "", false)) }
                        button { "Save" }
                    }))
                    @if let Some(account) = entrant.account.filter(|_| event.is_organiser) {
                        (form(format_args!("tournaments/{}/deputies", event.id), html! { button.link name="add" value=(account) { "Make him a deputy" } }))
                    }
                }))
            }
        }
    }
}

fn oversight(event: &TournamentView) -> Markup {
    let deputies = format!("tournaments/{}/deputies", event.id);
    html! {
        section.card {
            h2 { "Oversight" }
            p { a href={ "/tournaments/" (event.id) "/totals" } { "Findings by player and rule" } }
            p { a href={ "/tournaments/" (event.id) "/audit" } { "Audit every game" } }
            p.quiet { "Deputies umpire every game that they do not play in. If you play, name one for your own games." }
            ul.rows { @for deputy in &event.deputies {
                li { (deputy.name) @if event.is_organiser { (form(&deputies, html! { button.link name="remove" value=(deputy.id) { "Stand down" } })) } }
            } }
            @if event.is_organiser { (folded("Name a deputy", form(&deputies, html! { (field("The id on his account's page", "add", "text", "", true)) button { "Name him" } }))) }
        }
    }
}

pub async fn totals(visit: Visit, Path(id): Path<Uuid>) -> Page {
    let totals = visit.service.totals(&visit.caller, id).await?;
    let body = html! {
        p.eyebrow { a href={ "/tournaments/" (id) } { "The tournament" } }
        h1 { "Findings by player and rule" }
        p.quiet { "Each counts once a move. Of a running game that you play in, only what your own reports show is counted." }
        div.card.scroll { table {
            tr { @for heading in ["Player", "Rule", "Violations", "Queries", "Raised", "Dismissed", "Penalty points"] { th { (heading) } } }
            @for row in totals { tr { td { (row.player) } td { (row.rule) } td { (row.violations) } td { (row.queries) } td { (row.raised) } td { (row.dismissed) } td { (row.points) } } }
        } }
    };
    visit.page("Findings", &[], body)
}

pub async fn audit(visit: Visit, Path(id): Path<Uuid>) -> Page {
    let verdicts = visit.service.audit_tournament(&visit.caller, id).await?;
    let body = html! { div.narrow {
        p.eyebrow { a href={ "/tournaments/" (id) } { "The tournament" } }
        h1 { (verdicts.iter().filter(|verdict| verdict.sound).count()) " of " (verdicts.len()) " records are sound" }
        p.quiet { "A game that you do not umpire is left out, unless it is over and you had joined it." }
        p { a.button href={ "/api/v1/tournaments/" (id) "/record" } { "Download them all" } }
        div.card { @for verdict in &verdicts {
            details open[!verdict.sound] { summary { (verdict.summary.first().unwrap_or(&verdict.title)) } pre.wrapped { (verdict) } }
        } }
    } };
    visit.page("Audit", &[], body)
}

pub async fn new(visit: Visit) -> Page {
    visit.signed_in()?;
    let body = html! { div.narrow {
        h1 { "Start a tournament" }
        form #new-game method="post" data-makes="tournament" {
            (battle_and_rules())
            fieldset.card {
                legend { "3. The tournament" }
                (field("Its name", "tournament.title", "text", "", true))
                label { "Format" select name="tournament.format" {
                    @for (value, text) in [("swiss", "Swiss"), ("round_robin", "Round robin"), ("knockout", "Knockout"), ("own", "My own pairings")] { option value=(value) { (text) } }
                } }
                (tick("Mirrored: each pair plays twice, with the sides swapped", "tournament.mirrored", false))
                (tick("Anyone may see the standings", "tournament.public", false))
                (folded("Points", html! { div.row {
                    @for (name, points) in [("major_victory", 4), ("minor_victory", 3), ("draw", 2), ("minor_defeat", 1), ("major_defeat", 0)] {
                        (field(&capital(&name.replace('_', " ")), &format!("tournament.scoring.{name}"), "number", points, true))
                    }
                } }))
            }
            (terms("4. The terms of each game"))
            button.primary { "Start it, and add the entrants" }
            output {}
        }
    } };
    visit.page("Start a tournament", &["new-game"], body)
}

pub async fn round(visit: Visit, Path(id): Path<Uuid>) -> Page {
    let event = visit.service.tournament(&visit.caller, id).await?;
    let body = html! { div.narrow {
        h1 { (event.title) ", round " (event.rounds + 1) }
        form #new-game method="post" data-makes="round" data-tournament=(id) data-round=(event.rounds + 1) {
            (battle_and_rules())
            (terms("3. The terms of each game"))
            (pairings(event.rules.format == System::Own))
            button.primary { "Make the round" }
            output {}
        }
    } };
    visit.page("A new round", &["new-game"], body)
}
