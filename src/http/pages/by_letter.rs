//! What a player sees who comes by the link in a letter.

use maud::{Markup, html};

use super::layout::Visit;
use super::parts::{instant, is_my_move};
use crate::service::{Error, GameView};

/// Empty unless a save of his is waiting.
pub async fn held_card(visit: &Visit, game: &GameView) -> Result<Markup, Error> {
    if !game.terms.hold_breaches || !is_my_move(game) {
        return Ok(html! {});
    }
    let Some(held) = visit.service.held_save(&visit.caller, game.id).await? else { return Ok(html! {}) };
    Ok(html! {
        section.card.mine #held {
            h2 { "Your save is waiting for you" }
            @for finding in &held.report.findings {
                p { (finding.message) " " a href={ "/games/" (game.id) "/rules#" (finding.rule) } { "The rule" } }
            }
            p { "Nothing has gone yet. " (held.disclosure) }
            p { "To mend it, reply to the letter with another save. If you do nothing, this one goes on " (instant(held.goes_at)) "." }
            form method="dialog" data-post={ "/api/v1/games/" (game.id) "/held-save" } data-done="Your save has been sent." {
                button.primary { "Send it as it is" }
                output {}
            }
        }
    })
}
