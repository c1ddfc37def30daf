//! The charts and tables of a battle's story, for its page, its file and the game's last screen.

use chrono::TimeDelta;
use maud::{Markup, html};

use super::board::why_unshown;
use super::chart::{Chart, figure};
use super::parts::{capital, colours};
use crate::record::penalties_in_words;
use crate::record::timing::length;
use crate::ruling::{HeldObjective, WITHHELD};
use crate::service::{Army, GameView, Moment, Standing, Story};

/// Once the fog has lifted, what each side saw can be laid side by side.
pub fn has_two_views(game: &GameView) -> bool {
    let sees_all = game.role == Standing::Umpire || game.role == Standing::Player;
    game.fog && game.ending.is_some() && sees_all
}

/// What the reader is not told, and why.
pub fn limit_of_view(game: &GameView) -> Option<String> {
    match game.role {
        Standing::Player if game.fog && game.ending.is_none() => Some(
            "This is what your side knows. The other army's figures are added when the game ends.".into(),
        ),
        Standing::Organiser | Standing::Viewer if game.shown_seq < Some(game.moves().last_standing()) => {
            Some(why_unshown(game))
        }
        _ => None,
    }
}

fn army<'m>(moment: &'m Moment, side: &str) -> Option<&'m Army> {
    moment.armies.iter().find(|army| army.side == side)
}

/// On a table there are figures, and no clock.
pub fn men(story: &Story) -> &'static str {
    if story.moments.last().is_some_and(|moment| moment.turn.is_some() && moment.time.is_none()) {
        "Figures"
    } else {
        "Men"
    }
}

pub fn rule_in_words(rule: &str) -> String {
    if rule == WITHHELD {
        "A rule that is not named to your side".into()
    } else {
        capital(&rule.replace('-', " "))
    }
}

/// The charts and tables, for the page and for the file.
pub fn account(game: &GameView, story: &Story) -> Markup {
    let sides = colours(&game.sides);
    let chart = |title: &str, value| Chart { title, sides: &sides, moments: &story.moments, value }.render();
    html! {
        @if story.moments.len() > 1 {
            h2 { "Turn by turn" }
            div.charts {
                (chart(&format!("{} on the field", men(story)), |moment, side| Some(army(moment, side)?.men as f64)))
                (chart(&format!("{} lost", men(story)), |moment, side| Some(army(moment, side)?.men_lost as f64)))
                (chart("Guns", |moment, side| Some(army(moment, side)?.guns as f64)))
                (chart("Mean fatigue, from 0 to 9", |moment, side| Some(army(moment, side)?.fatigue)))
                (chart("Points of the objectives held", |moment, side| Some(*moment.objective_points.get(side)? as f64)))
            }
        }
        div.cards {
            @if let Some(last) = story.moments.last() {
                section.card { h2 { (if game.ending.is_some() { "At the end" } else { "So far" }) } (outcome(game, &last.armies, &story.objectives)) }
            }
            @if game.rulebook.is_some() { section.card { h2 { "Findings by rule" } (findings(game, story)) } }
            section.card {
                h2 { "Time taken" }
                table.figures { @for (side, seconds) in &story.seconds_taken { tr { td { (capital(side)) } td { (length(TimeDelta::seconds(*seconds))) } } } }
                p.quiet { "From getting each move to sending the answer, pauses included." }
            }
        }
    }
}

fn findings(game: &GameView, story: &Story) -> Markup {
    html! {
        @if matches!(game.role, Standing::Organiser | Standing::Viewer) && !game.publicity.findings {
            p { "The players have not published their findings." }
        } @else if story.findings.is_empty() {
            p { "There is no violation or query in these reports." }
        } @else {
            table.figures {
                tr { th { "Rule" } th { "Violations" } th { "Queries" } }
                @for count in &story.findings {
                    tr { td { (rule_in_words(&count.rule)) ", " (capital(&count.side)) } td { (count.violations) } td { (count.queries) } }
                }
            }
            p.quiet { "As they were reported, before any ruling. A query accuses nobody." }
        }
        @for sentence in penalties_in_words(game.penalties.clone()) { p { (sentence) } }
    }
}

/// Each army's strength and losses, and who holds each objective.
pub fn outcome(game: &GameView, armies: &[Army], objectives: &[HeldObjective]) -> Markup {
    let row = |label: &str, value: &dyn Fn(&Army) -> u64| html! { tr { td { (label) } @for army in armies { td { (figure(value(army) as f64)) } } } };
    let points = |army: &Army| {
        let held = objectives.iter().filter(|each| each.held_by.as_ref() == Some(&army.side));
        held.map(|each| u64::from(each.objective.points)).sum()
    };
    html! {
        table.figures {
            tr { td {} @for army in armies { th { (capital(&army.side)) } } }
            (row("Strength", &|army| army.men))
            (row("Losses", &|army| army.men_lost))
            @if armies.iter().any(|army| army.guns + army.guns_lost > 0) { (row("Guns", &|army| army.guns)) (row("Guns lost", &|army| army.guns_lost)) }
            @if !objectives.is_empty() { (row("Points of the objectives held", &points)) }
        }
        @if !objectives.is_empty() {
            details open[objectives.len() <= 6] {
                summary { "The objectives" }
                table.figures {
                    tr { th { "Hex" } th { "Points" } th { "Held by" } }
                    @for each in objectives { tr { td { (each.objective.at) } td { (each.objective.points) } td { (capital(each.held_by.as_deref().unwrap_or("nobody"))) } } }
                }
            }
            @if game.role == Standing::Player && game.fog && game.ending.is_none() { p.quiet { "Each objective is given to the side that you last saw on it." } }
        }
    }
}
