//! The forms with which a tournament is started and run.

use maud::{Markup, html};
use uuid::Uuid;

use crate::http::extract::Path;
use crate::http::pages::layout::{Page, Visit};
use crate::http::pages::new_game::{battle_and_rules, terms};
use crate::http::pages::parts::{field, folded, form, tick};
use crate::http::pages::roster::roster_form;
use crate::input::listed;
use crate::moves::Seq;
use crate::record::GameTerms;
use crate::service::TournamentView;
use crate::store::tournaments::Entrant;
use crate::tournament::{Scoring, System};

/// `me` is the reader's account.
pub fn cards(event: &TournamentView, me: Uuid) -> Markup {
    html! { div.cards { (rounds(event)) (roster(event, me)) (oversight(event)) } }
}

fn rounds(event: &TournamentView) -> Markup {
    let round = event.rounds + 1;
    let make_round = html! {
        form #round method="dialog" data-tournament=(event.id) data-round=(round) {
            (pairings(event))
            p.actions { button.primary data-confirm="Make the games and invite the players?" { "Make round " (round) } a href={ "/tournaments/" (event.id) "/round" } { "with another battle" } }
            output {}
        }
    };
    html! {
        section.card {
            @if event.has_rounds_left {
                h2 { "Round " (round) }
                (make_round)
            } @else {
                h2 { "Rounds" }
                p { "Every round has been made." }
                @if event.rules.format != System::Knockout { (folded("Add a play-off", make_round)) }
            }
            (take_back(event))
            (folded("Points", form(format_args!("tournaments/{}/scoring", event.id), html! { (scoring_fields("", &event.rules.scoring)) button { "Score every game afresh" } })))
        }
    }
}

/// Offered while no move stands in the last round. Its question names the results that would go.
fn take_back(event: &TournamentView) -> Markup {
    let round = event.rounds;
    let boards = || event.boards.iter().filter(move |board| board.round == round);
    let has_a_move =
        boards().flat_map(|board| &board.game).any(|game| game.moves().last_standing() > Seq::START);
    if round == 0 || has_a_move {
        return html! {};
    }
    let mut results = Vec::new();
    for board in boards() {
        results
            .extend(board.result.as_ref().map(|result| format!("{} ({result})", board.players.join(" v "))));
    }
    let mut question =
        format!("Take back round {round}? Its games are cancelled, and their players are told.");
    if !results.is_empty() {
        question += &format!(" These results are discarded: {}.", listed(&results));
    }
    form(
        format_args!("tournaments/{}/rounds/{round}/cancellation", event.id),
        html! { button.link name="discard_results" data-json value=(!results.is_empty()) data-confirm=(question) { "Take back round " (round) } },
    )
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
        (tick("In a knockout, a drawn tie goes to the side that lost fewer men", &format!("{prefix}ties_on_losses"), now.ties_on_losses))
    }
}

fn pairings(event: &TournamentView) -> Markup {
    let is_required = event.rules.format == System::Own || !event.has_rounds_left;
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
            @if event.rules.format == System::Knockout && event.rounds > 0 {
                p.quiet { "The knockout has been drawn, so a newcomer can come in only as a substitute." }
            } @else {
                (roster_form(format_args!("tournaments/{}/entrants", event.id), "Add them"))
                (folded("Add one entrant", form(format_args!("tournaments/{}/entrants/new", event.id), html! {
                    (field("The entrant's name", "name", "text", "", true))
                    (field("The entrant's email", "email", "email", "", false))
                    button { "Add him" }
                })))
            }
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
    let if_withdrawn = match event.rules.format {
        System::RoundRobin => "Unless he has played everyone, none of his games will count for anybody.",
        _ => "His running games go on.",
    };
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
        @else { (switch("withdrawn", true, "Withdraw him", format!("Leave {name} out of later rounds? {if_withdrawn}"))) }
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
        form #new-game method="dialog" data-makes="tournament" {
            (battle_and_rules(&books, None))
            fieldset.card {
                legend { "3. The tournament" }
                (field("Its name", "tournament.title", "text", "", true))
                label { "Format" select name="tournament.format" {
                    @for (value, text) in [("swiss", "Swiss"), ("round_robin", "Round robin"), ("knockout", "Knockout"), ("own", "My own pairings")] { option value=(value) { (text) } }
                } }
                (tick("Mirrored: each pair plays twice, with the sides swapped", "tournament.mirrored", false))
                (tick("Anyone may see the standings, and it is listed under Tournaments", "tournament.public", false))
                p.quiet { "For anyone to watch its games too, make them public in their terms below." }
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
        form #new-game method="dialog" data-makes="round" data-tournament=(id) data-round=(event.rounds + 1) {
            (battle_and_rules(&books, usual.rulebook.as_deref()))
            (terms("3. The terms of each game", &usual.terms))
            (pairings(&event))
            button.primary { "Make the round" }
            output {}
        }
    } };
    visit.page("A new round", &["new-game"], body)
}
