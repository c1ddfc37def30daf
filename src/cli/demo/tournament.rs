//! A public knockout, so that a stranger finds a tournament and games to watch.

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};
use uuid::Uuid;

use super::people::{People, Person};
use crate::cli::client::Client;
use crate::cli::print;
use crate::service::{Created, EXAMPLE_SAVES, example};

const TITLE: &str = "The example cup";
const ENTRANTS: usize = 4;
/// How many saves each semi-final is played for. Viewers see the first as far as the night attack.
const MOVES_PLAYED: [usize; 2] = [8, 3];

#[derive(Deserialize)]
struct Tournament {
    id: Uuid,
}

#[derive(Deserialize)]
struct Round {
    games: Vec<Created>,
}

/// Draws the semi-finals, and leaves both in play.
pub fn play(people: &People) -> Result<()> {
    let organiser = Client::new(&people.server, Some(&people.token))?;
    let scenario: Value = example("nirgendorf")?.scenario()?.parse()?;
    let terms = json!({
        "played_by": "saves",
        "clock": {"days": 7},
        "publicity": {"public": true, "delay_moves": 1, "findings": true},
    });
    let template = json!({"scenario": scenario, "terms": terms});
    let request = json!({"title": TITLE, "format": "knockout", "public": true, "template": template});
    let Tournament { id } = organiser.post("tournaments", &request)?;
    for number in 1..=ENTRANTS {
        organiser
            .post::<Value>(&format!("tournaments/{id}/entrants/new"), &json!({"name": name_of(number)}))?;
    }
    let round: Round = organiser.post(&format!("tournaments/{id}/rounds"), &json!({"round": 1}))?;
    for (game, moves) in round.games.into_iter().zip(MOVES_PLAYED) {
        play_game(people, game, moves)?;
    }
    Ok(print(format_args!(
        "Began \"{TITLE}\", which anyone may watch, at {}/tournaments/{id}\n",
        people.server
    ))?)
}

fn name_of(entrant: usize) -> String {
    format!("Example entrant {entrant}")
}

fn play_game(people: &People, game: Created, moves: usize) -> Result<()> {
    let mut players = Vec::new();
    for seat in game.seats {
        let number = (1..=ENTRANTS).find(|number| name_of(*number) == seat.name);
        let player = Person::Entrant(number.context("a seat is no entrant's")?);
        people.join(player, seat.invitation)?;
        players.push(player);
    }
    for (save, sender) in EXAMPLE_SAVES[..moves].iter().zip(players.into_iter().cycle()) {
        people.send(sender, game.id, save.name, save.bytes)?;
    }
    Ok(())
}
