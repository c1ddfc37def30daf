//! The form by which a player corrects the turn and time, where no save tells them.

use maud::{Markup, html};

use super::parts::{field, form};
use crate::ruling::TIME_FORMAT;
use crate::service::{GameView, ReckonedTime};

pub fn card(game: &GameView, reckoned: &ReckonedTime) -> Markup {
    html! {
        section.card #battle-time {
            h2 { "Turn and time" }
            p.quiet { "The arbiter cannot read your saves, so it reckons these, and reminds you of dusk and dawn by them. If your game shows otherwise for the move in hand, correct them. The other side is told." }
            (form(format_args!("games/{}/time", game.id), html! {
                (field("Turn, as your game counts it", "turn", "number", reckoned.turn, true))
                label { "Date and time in the battle"
                    input name="time" type="datetime-local" data-in-battle value=(reckoned.time.format(TIME_FORMAT)) required;
                }
                button { "Correct" }
            }))
        }
    }
}
