//! A knockout drawn as a bracket, with the rounds that are still to come.

use maud::{Markup, html};

use super::name;
use crate::service::TournamentView;
use crate::tournament::{Decider, Tie};

pub fn card(event: &TournamentView) -> Markup {
    let made: Vec<Vec<_>> = (1..=event.rounds).map(|round| event.bracket.round(round).collect()).collect();
    let to_come = if event.has_rounds_left { rounds_to_come(event) } else { Vec::new() };
    let heading = |round: usize, ties: usize| match made.len() + to_come.len() - round {
        0 if ties == 1 => "Final".into(),
        1 if ties == 2 => "Semi-finals".into(),
        2 if ties == 4 => "Quarter-finals".into(),
        _ => format!("Round {round}"),
    };
    html! {
        section.card {
            h2 #bracket { "The bracket" }
            div.bracket role="group" aria-labelledby="bracket" tabindex="0" {
                @for (round, ties) in (1..).zip(&made) {
                    div { h3 { (heading(round, ties.len())) } ol { @for each in ties { li { (tie(event, each)) } } } }
                }
                @for (round, ties) in (made.len() + 1..).zip(&to_come) {
                    div { h3 { (heading(round, ties.len())) } ol { @for each in ties { li {
                        div.tie.to-come { @for player in each { p { span { (player.unwrap_or("To be decided")) } } } }
                    } } } }
                }
            }
        }
    }
}

/// Each round's ties, with the names that are already known.
fn rounds_to_come(event: &TournamentView) -> Vec<Vec<Vec<Option<&str>>>> {
    let last_round = event.bracket.last_round();
    let mut line: Vec<_> =
        last_round.iter().map(|tie| tie.winner.map(|winner| name(event, winner))).collect();
    let mut rounds = Vec::new();
    while line.len() > 1 {
        let ties: Vec<_> = line.chunks(2).map(<[_]>::to_vec).collect();
        line = vec![None; ties.len()];
        rounds.push(ties);
    }
    rounds
}

fn tie(event: &TournamentView, tie: &Tie) -> Markup {
    let boards = event.boards.iter().filter(|board| (board.round, board.board) == (tie.round, tie.board));
    let games: Vec<_> = boards.filter_map(|board| board.game.as_ref()).collect();
    let note = match tie.decided_by {
        None => "Being played",
        Some(Decider::Bye) => "A bye",
        Some(Decider::Points) => "",
        Some(Decider::Losses) => "Drawn: fewer losses",
        Some(Decider::Penalties) => "Drawn: fewer penalties",
        Some(Decider::Seed) => "Drawn: the better seed",
        Some(Decider::DoubleForfeit) => "Both forfeited",
    };
    let has_points = !matches!(tie.decided_by, None | Some(Decider::Bye));
    html! {
        div.tie {
            @for player in &tie.players {
                @let has_won = tie.winner == Some(player.entrant);
                p.won[has_won] {
                    span { small { (player.entrant) } " " (player.name) @if has_won { " " span role="img" aria-label="wins" { "✓" } } }
                    @if has_points { span { (player.points) } }
                }
            }
            footer hidden[note.is_empty() && games.is_empty()] {
                span { (note) }
                @for (leg, game) in (1..).zip(&games) { a href={ "/games/" (game.id) } { @if games.len() == 1 { "The game" } @else { "Game " (leg) } } }
            }
        }
    }
}
