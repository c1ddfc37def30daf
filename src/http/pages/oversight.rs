//! What a tournament's staff see of all its games at once.

use maud::{Markup, html};
use uuid::Uuid;

use super::layout::{Page, Visit};
use super::parts::folded;
use super::tournament::games::{disputes, flags, pairing, state};
use crate::http::extract::Path;
use crate::record::audit::AuditResult;
use crate::service::{Board, Total, TournamentView};

fn findings(totals: &[Total]) -> Markup {
    html! {
        p.quiet { "Each counts once a move. Of a running game that you do not umpire, only what your own reports show is counted." }
        @if totals.is_empty() { p { "There are none." } } @else { div.scroll tabindex="0" { table {
            tr { @for heading in ["Player", "Rule", "Violations", "Queries", "Raised", "Dismissed", "Penalty points"] { th { (heading) } } }
            @for row in totals { tr { td { (row.player) } td { (row.rule) } td { (row.violations) } td { (row.queries) } td { (row.raised) } td { (row.dismissed) } td { (row.points) } } }
        } } }
    }
}

pub async fn totals(visit: Visit, Path(id): Path<Uuid>) -> Page {
    let totals = visit.service.totals(&visit.caller, id).await?;
    let body = html! {
        p.eyebrow { a href={ "/tournaments/" (id) } { "The tournament" } }
        h1 { "Findings by player and rule" }
        div.card { (findings(&totals)) }
    };
    visit.page("Findings", &[], body)
}

fn game_row(board: &Board, verdict: &AuditResult) -> Markup {
    html! { tr {
        td data-label="Round" { (board.round) }
        td.lead { (pairing(board)) }
        td { (state(board)) " " (flags(board)) }
        td data-label="Its record:" { (folded(if verdict.sound { "Sound" } else { "NOT SOUND" }, html! { pre.wrapped { (verdict) } })) }
        td data-label="The play:" { @match verdict.reliable_play() {
            Some(play) => { (play.summary()) " " (play.penalties_in_words()) }
            None if verdict.sound => "Not shown to you until the game is over.",
            None => "Nothing in the record can be relied on.",
        } }
    } }
}

fn open_disputes(event: &TournamentView) -> Markup {
    let boards: Vec<_> = event.boards.iter().filter(|board| disputes(board) > 0).collect();
    html! {
        @if boards.is_empty() { p { "There are none." } }
        ul.rows { @for board in boards { @if let Some(game) = &board.game { li {
            (pairing(board))
            span { @for seq in &game.requests.disputed { a href={ "/games/" (game.id) "/moves/" (seq) } { "move " (seq) } " " } }
        } } } }
    }
}

pub async fn audit(visit: Visit, Path(id): Path<Uuid>) -> Page {
    let verdicts = visit.service.audit_tournament(&visit.caller, id).await?;
    let event = visit.service.tournament(&visit.caller, id).await?;
    let totals = visit.service.totals(&visit.caller, id).await?;
    let verdict_of = |board: &Board| {
        verdicts.iter().find(|verdict| board.game.as_ref().is_some_and(|game| verdict.game == Some(game.id)))
    };
    let withheld = verdicts.iter().filter(|verdict| verdict.withheld.is_some()).count();
    let body = html! {
        p.eyebrow { a href={ "/tournaments/" (id) } { (event.title) } }
        @if verdicts.is_empty() {
            h1 { "There is no game to audit yet" }
        } @else {
            h1 { (verdicts.iter().filter(|verdict| verdict.sound).count()) " of " (verdicts.len()) " records are sound" }
            p { "A sound record is one that nobody has changed. That says nothing of how its game was played." }
        }
        p.actions {
            @if verdicts.len() > withheld { a.button href={ "/api/v1/tournaments/" (id) "/record" } { "Download the records" } }
            @if withheld > 0 { span.quiet { "Running games that you do not umpire are left out of the download. There are " (withheld) "." } }
        }
        section.card {
            h2 { "Every game" }
            div.scroll { table.stacks {
                tr { th { "Round" } th { "Players" } th { "Result" } th { "Its record" } th { "The play" } }
                @for board in &event.boards { @if let Some(verdict) = verdict_of(board) { (game_row(board, verdict)) } }
            } }
        }
        section.card { h2 { "Open disputes" } (open_disputes(&event)) }
        section.card { h2 { "Findings by player and rule" } (findings(&totals)) }
    };
    visit.page("Audit", &[], body)
}

/// For the home page: the games of a tournament that need its staff.
pub fn needing_a_look(event: &TournamentView) -> Markup {
    let is_his = |board: &&Board| board.game.as_ref().is_some_and(|game| game.directs);
    let running = event.boards.iter().filter(is_his).filter(|board| !board.is_over).count();
    let flagged: Vec<_> =
        event.boards.iter().filter(is_his).filter(|board| !flags(board).0.is_empty()).collect();
    html! { @if running > 0 || !flagged.is_empty() || !event.warnings.is_empty() && !event.is_over {
        section.card.mine[!flagged.is_empty()] {
            h3 { a href={ "/tournaments/" (event.id) } { (event.title) } }
            p.quiet { "Running games that you oversee: " (running) "." }
            @for warning in &event.warnings { p.notice { (warning) } }
            ul.rows { @for board in flagged { li { (pairing(board)) span { (flags(board)) } } } }
        }
    } }
}
