//! The score: who leads, and by what.

use maud::{Markup, html};

use super::chart::figure;
use super::parts::{capital, colours};
use crate::moves::Seq;
use crate::record::score::{Balance, Losses, Scale, SideScore};
use crate::record::{GameResult, Victory};
use crate::service::{Extent, GameView, ScoreView};

/// For the top of a game's page, and its story. A game that is custody only has none.
pub fn card(game: &GameView, score: &ScoreView) -> Markup {
    html! { @if game.rulebook.is_some() {
        section.card.score #score aria-label="The score" {
            (who_leads(game, score))
            (figures(game, score))
        }
    } }
}

/// The same in one line, which unfolds.
pub fn line(game: &GameView, score: &ScoreView) -> Markup {
    html! { @if game.rulebook.is_some() {
        details.score.score-line #score {
            summary {
                strong { (verdict(game, score)) } " "
                span.quiet.in-brief { @for side in &score.score.sides { (in_brief(side)) " " } }
            }
            div.card { p.quiet { (limits(game, score)) } (figures(game, score)) }
        }
    } }
}

/// With how far the reader can rely on that.
pub fn who_leads(game: &GameView, score: &ScoreView) -> Markup {
    html! { p.who-leads { strong { (verdict(game, score)) } " " span.quiet { (limits(game, score)) } } }
}

fn figures(game: &GameView, score: &ScoreView) -> Markup {
    let balance = score.score.balance.as_ref();
    html! {
        div.score-figures { @if let Some(balance) = balance { (scale(balance)) } (table(game, score)) }
        @if let Some(balance) = balance { (working(score, balance)) }
    }
}

/// The headline. It is often read alone, so it says itself what the figures leave out.
fn verdict(game: &GameView, score: &ScoreView) -> String {
    let Some(balance) = &score.score.balance else { return "No score to show.".into() };
    let Some(result) = &balance.result else {
        return "Who leads is not known: the fog hides the enemy's losses.".into();
    };
    let by = if balance.scale == Scale::Scenario { "" } else { "By estimate, " };
    let has_penalties = score.score.sides.iter().any(|side| side.penalty.is_some());
    let but = if has_penalties { "" } else { ", before any penalties" };
    let lead = match &result.winner {
        _ if game.ending.is_some() => format!("the score gives {result}"),
        Some(side) => format!("{} leads: a {} victory as it stands", capital(side), result.level),
        None => "neither side leads: a draw as it stands".into(),
    };
    capital(&format!("{by}{lead}{but}."))
}

/// Such as "French: 200 in objectives, 35 lost."
fn in_brief(side: &SideScore) -> String {
    let mut parts = Vec::new();
    parts.extend(side.objectives.map(|held| format!("{} in objectives", figure(held.points as f64))));
    parts.extend(side.losses.map(|losses| format!("{} lost", figure(losses.men as f64))));
    if let Some(penalty) = side.penalty
        && !penalty.is_nothing()
    {
        parts.push(format!("a penalty of {penalty}"));
    }
    if parts.is_empty() { String::new() } else { format!("{}: {}.", capital(&side.side), parts.join(", ")) }
}

/// What the score leaves out, or why there is none.
fn limits(game: &GameView, score: &ScoreView) -> Markup {
    let Some(balance) = &score.score.balance else { return html! { (why_there_is_none(game, score)) } };
    html! {
        @match score.extent {
            Extent::OwnSide => "This is only what your side knows, so it gives no level of victory. ",
            Extent::Delayed if score.seq == Seq::START => "The game is shown late. This is before the first move. ",
            Extent::Delayed => { "The game is shown late. This is after move " (score.seq) ". " }
            _ => {}
        }
        @match balance.scale {
            Scale::Scenario => {}
            Scale::Imported => "The game's own victory screen has the last word.",
            Scale::RuleOfThumb => "The scenario sets no levels, so this is a rule of thumb.",
        }
    }
}

fn why_there_is_none(game: &GameView, score: &ScoreView) -> &'static str {
    match score.extent {
        Extent::Unread => "The arbiter has not read the position, so look at the score in the game itself.",
        _ if !game.publicity.public => "Only the players and their umpire see the armies.",
        _ if game.publicity.delay_moves.is_some() => {
            "The game is shown late, and the first moves are still held back."
        }
        _ => "The players show their armies, and so the score, only once the game is over.",
    }
}

/// The five results side by side, with the one that stands marked.
fn scale(balance: &Balance) -> Markup {
    let name = |result: &GameResult| match (&result.winner, result.level) {
        (Some(side), Victory::Major) => format!("{} major", capital(side)),
        (Some(side), _) => format!("{} minor", capital(side)),
        (None, _) => "Draw".into(),
    };
    html! {
        ol.score-levels aria-label={ "The levels, in points for " (capital(&balance.side)) } {
            @for (step, result) in balance.steps.iter().enumerate() {
                li aria-current=[(Some(result) == balance.result.as_ref()).then_some("true")] {
                    span { (name(result)) }
                    small { @if step == 0 { "under " (signed(balance.levels[0])) } @else { "from " (signed(balance.levels[step - 1])) } }
                }
            }
        }
    }
}

/// With a true minus sign, after which a line does not break.
fn signed(points: i64) -> String {
    points.to_string().replace('-', "−")
}

/// Each side's objectives, losses and penalties. A column that the reader is told nothing of is left out.
pub fn table(game: &GameView, score: &ScoreView) -> Markup {
    let sides = &score.score.sides;
    let has_objectives = sides.iter().any(|side| side.objectives.is_some());
    let has_losses = sides.iter().any(|side| side.losses.is_some());
    let has_penalties = sides.iter().any(|side| side.penalty.is_some());
    html! {
        @if has_losses || has_penalties { table {
            tr { th { "Side" } @if has_objectives { th { "Objectives" } } @if has_losses { th { "Losses" } } @if has_penalties { th { "Penalties" } } }
            @for side in sides { tr {
                th scope="row" { span.side.second[side.side != colours(&game.sides)[0]] { (capital(&side.side)) } }
                @if let Some(held) = side.objectives { td { (figure(held.points as f64)) " " small { "(" (held.held) " of " (held.of) ")" } } }
                @if has_losses { td { @match side.losses { Some(losses) => (losses_in_words(losses)), None => small { "not known" } } } }
                @if let Some(penalty) = side.penalty { td { @if penalty.is_nothing() { "None" } @else { (penalty) } } }
            } }
        } }
    }
}

fn losses_in_words(losses: Losses) -> Markup {
    html! {
        (figure(losses.men as f64))
        @if losses.guns > 0 { " " small { "and " (losses.guns) (if losses.guns == 1 { " gun" } else { " guns" }) } }
    }
}

/// The sum, line by line.
fn working(score: &ScoreView, balance: &Balance) -> Markup {
    let sides = &score.score.sides;
    let is_own = |side: &SideScore| side.side == balance.side;
    let mut lines = Vec::new();
    for side in sides {
        let (name, sign) = (capital(&side.side), if is_own(side) { 1 } else { -1 });
        let objectives_count = is_own(side) || balance.scale == Scale::RuleOfThumb;
        if objectives_count && let Some(held) = side.objectives {
            lines.push((format!("Objectives that {name} holds"), sign * held.points as i64));
        }
        lines.extend(side.losses.map(|losses| (format!("Losses of {name}"), -sign * losses.points as i64)));
        lines.extend(
            side.penalty.map(|penalty| (format!("Penalties on {name}"), -sign * penalty.points as i64)),
        );
    }
    html! {
        details {
            summary { "Points for " (capital(&balance.side)) @if score.extent == Extent::OwnSide { ", without the enemy's losses" } ": " (balance.points) ". How that is worked out" }
            dl { @for (what, points) in lines { dt { (what) } dd { @if points > 0 { "+" } (points) } } }
            p.quiet {
                @match balance.scale {
                    Scale::Scenario => "The levels, and what losses are worth, are the scenario's.",
                    Scale::Imported => "The levels are the scenario's. The points for losses are the arbiter's reading of its file, and leave out leaders, supplies and units that left the map. Your game's own victory screen has the last word, less any penalties.",
                    Scale::RuleOfThumb => "Each hundredth of an army that is lost counts as a point. A lead of a tenth of all that is at stake is a minor victory, and of a third a major one.",
                }
                @if sides.iter().any(|side| side.penalty.is_some_and(|penalty| penalty.levels > 0)) { " Each level that a penalty costs then moves the result one step." }
                @if sides.iter().all(|side| side.penalty.is_none()) { " The players have not published their findings, so any penalties are left out." }
            }
        }
    }
}
