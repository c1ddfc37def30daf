//! The club's results as a file for a spreadsheet.

use super::ladder::why_unrated;
use super::{People, as_member};
use crate::input::listed;
use crate::input::spreadsheet::{as_text, csv_writer};
use crate::ladder::Ratings;
use crate::ruling::Side;
use crate::service::{Caller, Result, Service, off_thread};
use crate::store;
use crate::store::members::Membership;
use crate::store::results::ClubResult;

const HEADINGS: [&str; 14] = [
    "Date",
    "Battle",
    "First side",
    "First player",
    "Second side",
    "Second player",
    "Winner",
    "Winning side",
    "Level",
    "Turns",
    "First change",
    "Second change",
    "Played",
    "Not rated because",
];

impl Service {
    /// Every result that has not been withdrawn, the oldest first.
    pub async fn results_csv(&self, caller: &Caller) -> Result<Vec<u8>> {
        let mut db = self.pool.begin_with(store::SNAPSHOT).await?;
        as_member(&mut db, caller).await?;
        let ratings = self.ratings(&mut db).await?;
        let results = store::results::list(&mut db, None, 0, None).await?;
        let players: Vec<_> = results.iter().flat_map(|result| result.facts.score.everyone()).collect();
        let people = People::among(&mut db, players).await?;
        db.commit().await?;
        off_thread(move || Ok(write_csv(results, &people, &ratings)?)).await
    }
}

fn write_csv(latest_first: Vec<ClubResult>, people: &People, ratings: &Ratings) -> anyhow::Result<Vec<u8>> {
    let number = |number: Option<i32>| number.map(|number| number.to_string()).unwrap_or_default();
    let mut csv = csv_writer();
    csv.write_record(HEADINGS)?;
    for ClubResult { id, game_id, facts, listing } in latest_first.into_iter().rev() {
        if listing.is_withdrawn {
            continue;
        }
        let score = &facts.score;
        let sides = facts.sides().map(|side| as_text(side.into()));
        let players =
            score.players.each_ref().map(|ids| as_text(listed(ids.iter().map(|id| people.named(*id).name))));
        let changes = ratings.change(id);
        let unrated = why_unrated(score, listing, |id| people.membership(id) == Membership::Guest);
        csv.write_record([
            score.played_on.to_string().as_str(),
            &as_text(facts.battle.clone()),
            &sides[Side::First],
            &players[Side::First],
            &sides[Side::Second],
            &players[Side::Second],
            score.winner.map_or("", |winner| &players[winner]),
            score.winner.map_or("", |winner| &sides[winner]),
            &score.level.to_string(),
            &number(score.turns),
            &number(changes.map(|changes| changes[Side::First].points)),
            &number(changes.map(|changes| changes[Side::Second].points)),
            if game_id.is_some() { "on the site" } else { "off the site" },
            unrated.unwrap_or_default(),
        ])?;
    }
    Ok(csv.into_inner()?)
}
