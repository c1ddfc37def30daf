//! Keeps the club's list of results in step with the games that are played here.

use sqlx::Connection;
use uuid::Uuid;

use super::People;
use crate::input::is_same_name;
use crate::record::Ending;
use crate::service::Result;
use crate::service::games::people::is_main_seat;
use crate::store::games::Game;
use crate::store::members::Membership;
use crate::store::results::{ClubResult, Facts, Listing, Score};
use crate::store::seats::Seat;
use crate::store::{self, Db};

/// Enters the game's result as it now stands, or takes it off the list if it has none. The caller holds its lock.
pub async fn enter_result(db: &mut Db, game: &Game) -> Result<()> {
    let Some(facts) = facts_of(db, game).await? else {
        return Ok(store::results::remove_of_game(db, game.id).await?);
    };
    let result = match store::results::lock_of_game(db, game.id).await? {
        Some(old) if old.facts == facts => return Ok(()),
        Some(old) => ClubResult { facts, ..old },
        None => {
            let is_official =
                store::members::membership(db, game.organiser_id).await? == Membership::Organiser;
            let listing = Listing { is_official, is_withdrawn: false };
            ClubResult { id: Uuid::new_v4(), game_id: Some(game.id), facts, listing }
        }
    };
    Ok(store::results::save(db, &result).await?)
}

/// Enters, once, the results of the games that ended under an earlier release.
pub async fn enter_old_results(db: &mut Db) -> Result<()> {
    let mut db = db.begin().await?;
    for id in store::upgrade::claim_old_games(&mut db).await? {
        if let Some(game) = store::games::get(&mut db, id).await? {
            enter_result(&mut db, &game).await?;
        }
    }
    Ok(db.commit().await?)
}

/// `None` unless it is over, has a result, and each side has a player with an account.
async fn facts_of(db: &mut Db, game: &Game) -> Result<Option<Facts>> {
    let (Some(ending), Some(result)) = (&game.ending, &game.status.result) else { return Ok(None) };
    if matches!(serde_json::from_str(ending)?, Ending::Cancellation) {
        return Ok(None);
    }

    let seats = store::seats::of_games(db, &[game.id]).await?;
    let mut players: [Vec<Uuid>; 2] = Default::default();
    for seat in seats.iter().filter(|seat| is_main_seat(seat)) {
        let Some(side) = seat.side.as_deref().and_then(|side| game.side_named(side)) else { continue };
        let account = account_of(db, seat, &seats).await?;
        if let Some(account) = account
            && !players[side].contains(&account)
        {
            players[side].push(account);
        }
    }
    let [first, second] = &players;
    if first.is_empty() || second.is_empty() || first.iter().any(|player| second.contains(player)) {
        return Ok(None);
    }
    let score = Score {
        players,
        winner: result.winner.as_deref().and_then(|side| game.side_named(side)),
        level: result.level,
        turns: Some(game.status.moves.whole_moves().div_ceil(2) as i32),
        played_on: game.moved_at.date_naive(),
    };
    let [first_side, second_side] = game.sides();
    Ok(Some(Facts { battle: game.title.clone(), first_side, second_side, score }))
}

/// The account that a seat's result counts for. A member's comes first, so he keeps the result if he played by mail
/// alone, or as a guest after losing his device.
async fn account_of(db: &mut Db, seat: &Seat, seats: &[Seat]) -> Result<Option<Uuid>> {
    let was_his = |earlier: &&Seat| {
        earlier.is_replaced && earlier.side == seat.side && is_same_name(&earlier.name, &seat.name)
    };
    let earlier = seats.iter().rev().filter(was_his).filter_map(|earlier| earlier.account_id);
    let mut accounts: Vec<_> = seat.account_id.into_iter().chain(earlier).collect();
    if let Some(address) = &seat.email
        && seat.email_confirmed
    {
        accounts.extend(store::accounts::confirmed_at(db, address).await?.iter().map(|account| account.id));
    }
    let people = People::among(db, accounts.clone()).await?;
    let member = accounts.iter().find(|id| people.membership(**id) != Membership::Guest);
    Ok(member.or(accounts.first()).copied())
}
