//! The briefing above a game's map. Its data attributes tell the map what to draw.

use maud::{Markup, html};
use serde_json::json;

use super::layout::Visit;
use super::parts::{capital, is_my_move};
use crate::ruling::{Briefing, Finding, Row, rows};
use crate::service::{Error, GameView};

/// `None` unless it is the reader's move, and there is something to say.
async fn of(visit: &Visit, game: &GameView) -> Result<Option<Briefing>, Error> {
    if !is_my_move(game) {
        return Ok(None);
    }
    match visit.service.briefing(&visit.caller, game.id, None).await {
        Ok(briefing) if briefing.has_anything_to_say() => Ok(Some(briefing)),
        // The game has none, or the move has passed on since the page was begun.
        Ok(_) | Err(Error::NotFound(_) | Error::Conflict(..)) => Ok(None),
        Err(error) => Err(error),
    }
}

pub async fn card(visit: &Visit, game: &GameView) -> Result<Markup, Error> {
    Ok(html! { @if let Some(briefing) = of(visit, game).await? { (body(game, &briefing)) } })
}

/// For My games, which has no map.
pub async fn in_short(visit: &Visit, game: &GameView) -> Result<Markup, Error> {
    Ok(html! { @if let Some(briefing) = of(visit, game).await? {
        p.briefed {
            strong { "Before you move. " }
            @for reminder in &briefing.reminders { (reminder) " " }
            @if !briefing.duties.is_empty() { "Some units would be flagged if left where they are. " }
            a href={ "/games/" (game.id) "#briefing" } { "See it on the map" }
        }
    } })
}

fn body(game: &GameView, briefing: &Briefing) -> Markup {
    let for_map = json!({
        "may_be_night": briefing.may_be_night,
        "night_zone": briefing.night_zone,
        "night_margin": briefing.night_margin,
    });
    html! {
        section.card.mine #briefing data-briefing=(for_map) {
            h2 { "Before you move" }
            @for reminder in &briefing.reminders { p { (reminder) } }
            @if briefing.zone_to_show().is_some() {
                p { "The map shows your zone. "
                    a href={ "/api/v1/games/" (game.id) "/night-map.png" } target="_blank" { "Open it as a picture" }
                    ", to keep beside your game." }
            }
            @if !briefing.duties.is_empty() { p.to-mend { "If left where they are, these would be flagged:" } }
            div.duties { @for duties in briefing.groups() { (group(game, duties)) } }
        }
    }
}

fn group(game: &GameView, duties: &[Finding]) -> Markup {
    let Finding { level, rule, .. } = &duties[0];
    let units: usize = duties.iter().map(|duty| duty.units.len()).sum();
    html! {
        details class={ "finding " (level) } name="duty" {
            summary {
                strong { (capital(&rule.replace('-', " "))) }
                span.quiet { "a " (level) }
                @if units > 1 { span.badge { (units) " units" } }
            }
            ul {
                @for row in rows(duties) { @match row {
                    Row::Common(text) => li.common { p { (text) } },
                    Row::Brigade(name) => li.brigade { strong { (name) } },
                    Row::Finding { text, finding } => li { p {
                        (text) " "
                        @if !finding.hexes.is_empty() {
                            button.link type="button" data-evidence=(json!(finding)) aria-pressed="false" { "Show on the map" }
                        }
                    } },
                } }
            }
            a href={ "/games/" (game.id) "/rules#" (rule) } { "Read the rule" }
        }
    }
}
