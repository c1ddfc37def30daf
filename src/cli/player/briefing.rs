//! The briefing, under a game's `status`.

use super::profile::Part;
use crate::http::Problem;
use crate::input::printable;
use crate::ruling::Briefing;
use crate::service::GameView;

/// Empty unless it is the player's move, and there is something to say.
pub fn describe(part: &Part, game: &GameView) -> String {
    if game.to_play.as_ref().is_none_or(|next| next.side != part.side) {
        return String::new();
    }
    let route = format!("games/{}/briefing", part.game);
    let briefing: Briefing = match part.client().and_then(|client| client.get(&route)) {
        Ok(briefing) => briefing,
        // A table has none.
        Err(error) if error.downcast_ref::<Problem>().is_some_and(|problem| problem.status == 404) => {
            return String::new();
        }
        Err(error) => return format!("  The briefing could not be fetched: {error}\n"),
    };
    if !briefing.has_anything_to_say() {
        return String::new();
    }
    let mut text = String::from("\nBefore you move:\n");
    text.extend(briefing.to_string().lines().map(|line| printable(line) + "\n"));
    if briefing.zone_to_show().is_some() {
        text += &format!("Your night zone is on the map at {}/games/{}\n", part.server, part.game);
    }
    text
}
