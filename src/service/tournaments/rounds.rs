//! Makes a whole round from one template, in one transaction.

use serde::Serialize;
use uuid::Uuid;

use super::open_as_staff;
use crate::service::games::create::{Plan, Purpose};
use crate::service::parted::Parted;
use crate::service::tournaments::requests::NewRound;
use crate::service::{Body, Caller, Created, Error, Result, Service};
use crate::store;
use crate::store::seats::Seat;
use crate::store::tournaments::{Entrant, Pairing};
use crate::tournament::{check_own, pair};

#[derive(Serialize, utoipa::ToSchema)]
pub struct Round {
    pub round: i32,
    /// Each with the invitations that are still needed. Those with an address have been mailed too.
    pub games: Vec<Created>,
}

impl Service {
    /// The request names its `round`, so that sending it twice cannot make two.
    pub async fn make_round(&self, caller: &Caller, id: Uuid, body: Body<NewRound>) -> Result<Round> {
        let mut db = self.pool.begin().await?;
        store::tournaments::lock(&mut db, id).await?;
        let event = open_as_staff(&mut db, caller, id).await?;
        let Parted { part, rest } = Parted::at_template(&body.json);
        let NewRound { round, pairings: own, template } = Body::new(rest).read_with(part)?;
        let tournament = &event.tournament;
        let refuse = |reason| Error::Conflict("round", reason);
        if round != tournament.rounds + 1 {
            return Err(refuse(format!("The next round is round {}.", tournament.rounds + 1)));
        }
        let pairings = store::tournaments::pairings(&mut db, id).await?;
        let games = store::games::of_tournament(&mut db, id).await?;
        let (earlier, places) = event.tally(&mut db, &pairings, &games).await?;
        let entrant = |number: i32| &event.entrants[number as usize - 1];
        let ranked: Vec<_> =
            places.iter().map(|place| place.entrant).filter(|number| !entrant(*number).withdrawn).collect();
        let pairs = match own {
            Some(pairs) => check_own(&pairs, &ranked).map(|()| pairs),
            None => pair(&tournament.rules, round, event.entrants.len() as i32, &ranked, &earlier),
        };
        let pairs = pairs.map_err(refuse)?;
        let usual = store::tournaments::template(&mut db, id).await?;
        let plan = Plan::read(&mut db, template.unwrap_or(usual).into(), Purpose::Template).await?;
        for account in event
            .entrants
            .iter()
            .filter_map(|entrant| entrant.account)
            .collect::<std::collections::BTreeSet<_>>()
        {
            store::accounts::lock(&mut db, account).await?;
        }
        let mut games = Vec::new();
        for (board, (first, second)) in (1..).zip(pairs) {
            let Some(second) = second else {
                store::tournaments::add_pairing(
                    &mut db,
                    id,
                    &Pairing { round, board, leg: 1, first, second, game_id: None },
                )
                .await?;
                continue;
            };
            if entrant(first).account.is_some() && entrant(first).account == entrant(second).account {
                return Err(refuse(format!(
                    "Entrants {first} and {second} are one account. Give one of them his own address."
                )));
            }
            for (leg, [first, second]) in
                (1..).zip([[first, second], [second, first]]).take(1 + usize::from(tournament.rules.mirrored))
            {
                let mut plan = plan.clone();
                let players = [entrant(first), entrant(second)];
                plan.title = format!("{:.100}, round {round}: {:.80}", tournament.title, plan.title);
                plan.seats =
                    plan.sides.iter().zip(players).map(|(side, entrant)| seat(side, entrant)).collect();
                let mut created = self.insert_game(&mut db, plan, tournament.organiser_id, Some(id)).await?;
                // An organiser who plays is not handed his opponent's seat, if mail can carry it.
                let plays = players.iter().any(|entrant| entrant.account == Some(caller.account));
                let mut is_needed = players
                    .iter()
                    .map(|entrant| entrant.account.is_none() && !(plays && entrant.email.is_some()));
                created.seats.retain(|_| is_needed.next() == Some(true));
                store::tournaments::add_pairing(
                    &mut db,
                    id,
                    &Pairing { round, board, leg, first, second: Some(second), game_id: Some(created.id) },
                )
                .await?;
                games.push(created);
            }
        }
        db.commit().await?;
        Ok(Round { round, games })
    }
}

fn seat(side: &str, entrant: &Entrant) -> Seat {
    let Entrant { number, name, email, account, .. } = entrant.clone();
    Seat {
        side: Some(side.into()),
        name,
        email,
        account_id: account,
        entrant: Some(number),
        ..Seat::default()
    }
}
