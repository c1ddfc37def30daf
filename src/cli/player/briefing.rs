//! The briefing, under a game's `status`.

use super::profile::KeptGame;
use crate::cli::client::status_of;
use crate::input::printable;
use crate::ruling::Briefing;
use crate::service::GameView;

/// Empty unless it is the player's move, and there is something to say.
pub fn describe(kept: &KeptGame, game: &GameView) -> String {
    if !kept.is_to_move_in(game) {
        return String::new();
    }
    let route = format!("games/{}/briefing", kept.id);
    let briefing: Briefing = match kept.client().and_then(|client| client.get(&route)) {
        Ok(briefing) => briefing,
        // A game on a table has no briefing.
        Err(error) if status_of(&error) == Some(404) => {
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
        text += &format!("Your night zone is on the map at {}/games/{}\n", kept.server, kept.id);
    }
    text
}
