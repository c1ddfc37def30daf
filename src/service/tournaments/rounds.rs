//! Makes a whole round from one template in one transaction.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::tally::Tally;
use super::{OpenTournament, open_as_staff, seating};
use crate::input::listed;
use crate::record::GameTerms;
use crate::service::games::new_game::{AskedTerms, Purpose};
use crate::service::games::plan::{Plan, rulebook_in};
use crate::service::request::parted::Parted;
use crate::service::tournaments::requests::NewRound;
use crate::service::{Body, Caller, Created, Error, Invitation, Result, Service, off_thread};
use crate::store::seats::Seat;
use crate::store::tournaments::{Entrant, EntrantId, Pairing};
use crate::store::{self, Db};
use crate::tournament::{Pair, System, check_own, pair};

#[derive(Serialize, utoipa::ToSchema)]
pub struct Round {
    pub round: i32,
    /// Each with the invitations that are still needed. Any one of an entrant's gives him all his games.
    /// Those with an address have been mailed one.
    pub games: Vec<Created>,
    /// The names of those who are still in the tournament, and whom the caller's own pairings left out.
    pub left_out: Vec<String>,
    /// The names of those who have a bye.
    pub byes: Vec<String>,
    /// For those of them who have had no invitation yet. Those with an address have been mailed theirs.
    pub invitations: Vec<Invitation>,
}

/// What a round with another battle keeps of the tournament's template.
pub struct UsualTerms {
    pub terms: GameTerms,
    /// A built-in book's name, or an uploaded one's id.
    pub rulebook: Option<String>,
}

/// The one field that is read back from a stored template.
#[derive(Deserialize)]
struct TemplateTerms {
    terms: Option<AskedTerms>,
}

fn refuse(reason: String) -> Error {
    Error::Conflict("round", reason)
}

impl Service {
    pub async fn usual_terms(&self, caller: &Caller, id: Uuid) -> Result<UsualTerms> {
        let template = self.template(caller, id).await?;
        off_thread(move || {
            let Parted { part, rest } = Parted::at_scenario(template.as_bytes());
            let TemplateTerms { terms } = serde_json::from_str(&rest)?;
            Ok(UsualTerms {
                terms: terms.map(GameTerms::from).unwrap_or_default(),
                rulebook: part.as_deref().and_then(rulebook_in),
            })
        })
        .await
    }

    async fn template(&self, caller: &Caller, id: Uuid) -> Result<String> {
        let mut db = self.pool.acquire().await?;
        open_as_staff(&mut db, caller, id).await?;
        Ok(store::tournaments::template(&mut db, id).await?)
    }

    /// The request names its `round`, so that sending it twice cannot make two.
    pub async fn make_round(&self, caller: &Caller, id: Uuid, body: Body<NewRound>) -> Result<Round> {
        let usual = self.usual_terms(caller, id).await?;
        let (request, template) = off_thread(move || {
            let Parted { part: template, rest } = Parted::at_template(&body.json);
            Ok((Body::<NewRound>::new(rest).parse()?, template))
        })
        .await?;
        let (round, own) = (request.round.get(), request.own_pairs()?);
        let template = match template {
            Some(template) => template,
            None => self.template(caller, id).await?,
        };
        let plan = self.plan(template.into(), Purpose::Template, Some(usual.terms)).await?;

        let mut db = self.pool.begin().await?;
        store::tournaments::lock(&mut db, id).await?;
        let opened = open_as_staff(&mut db, caller, id).await?;
        if round != opened.tournament.rounds + 1 {
            return Err(refuse(format!("The next round is round {}.", opened.tournament.rounds + 1)));
        }
        let is_own = own.is_some();
        let tally = self.tally(&mut db, &opened).await?;
        let pairs = opened.pair(&tally, own).map_err(refuse)?;
        let left_out = if is_own { opened.left_out_of(&pairs) } else { Vec::new() };
        let accounts: BTreeSet<_> = opened.entrants.iter().filter_map(|entrant| entrant.account).collect();
        for account in accounts {
            store::accounts::lock(&mut db, account).await?;
        }

        let mut made =
            Round { round, games: Vec::new(), left_out, byes: Vec::new(), invitations: Vec::new() };
        for (board, (first, second)) in (1..).zip(pairs) {
            let mut pairing =
                Pairing { round, board, leg: 1, first, second, game_id: None, former_name: None };
            let Some(second) = second else {
                store::tournaments::add_pairing(&mut db, id, &pairing).await?;
                made.byes.push(opened.entrant(first).name.clone());
                if !tally.has_paired(first) {
                    let entrant = EntrantId { tournament: id, number: first };
                    made.invitations.extend(self.invite_if_waiting(&mut db, entrant).await?);
                }
                continue;
            };
            made.games.push(self.make_game(&mut db, caller, &opened, &plan, &mut pairing).await?);
            if opened.tournament.rules.mirrored {
                let mut second_leg = Pairing { leg: 2, first: second, second: Some(first), ..pairing };
                made.games.push(self.make_game(&mut db, caller, &opened, &plan, &mut second_leg).await?);
            }
        }
        db.commit().await?;
        Ok(made)
    }

    async fn make_game(
        &self,
        db: &mut Db,
        caller: &Caller,
        opened: &OpenTournament,
        plan: &Plan,
        pairing: &mut Pairing,
    ) -> Result<Created> {
        let tournament = &opened.tournament;
        let players =
            [pairing.first, pairing.second.unwrap_or_default()].map(|number| opened.entrant(number));
        if players[0].account.is_some() && players[0].account == players[1].account {
            let [first, second] = players.map(|entrant| entrant.number);
            return Err(refuse(format!(
                "Entrants {first} and {second} are one account. Replace one of them."
            )));
        }
        let mut plan = plan.clone();
        plan.title = format!("{:.100}, round {}: {:.80}", tournament.title, pairing.round, plan.title);
        plan.seats = plan.sides.iter().zip(players).map(|(side, entrant)| seat(side, entrant)).collect();
        plan.mails_invitations = pairing.leg == 1;
        let mut created = self.insert_game(db, plan, tournament.organiser_id, Some(tournament.id)).await?;
        pairing.game_id = Some(created.id);
        store::tournaments::add_pairing(db, tournament.id, pairing).await?;
        for (invitation, entrant) in std::mem::take(&mut created.seats).into_iter().zip(players) {
            let id = EntrantId { tournament: tournament.id, number: entrant.number };
            if entrant.account.is_some() {
                continue;
            }
            // One who plays is not handed his opponent's seat, if mail can carry it.
            if entrant.email.is_some() && seating::is_opponent(db, id, caller.account).await? {
                continue;
            }
            created.seats.push(invitation);
        }
        Ok(created)
    }
}

fn is_paired(pairs: &[Pair], entrant: i32) -> bool {
    pairs.iter().any(|(first, second)| *first == entrant || *second == Some(entrant))
}

impl OpenTournament {
    /// The names of those who have not withdrawn, and are in no pair.
    fn left_out_of(&self, pairs: &[Pair]) -> Vec<String> {
        let is_left_out = |entrant: &&Entrant| !entrant.withdrawn && !is_paired(pairs, entrant.number);
        self.entrants.iter().filter(is_left_out).map(|entrant| entrant.name.clone()).collect()
    }

    /// For the next round: the caller's `own` pairings once they are checked, or else the format's.
    fn pair(&self, tally: &Tally, own: Option<Vec<Pair>>) -> Result<Vec<Pair>, String> {
        let (rules, standings) = (&self.tournament.rules, &tally.standings);
        let is_knockout = rules.format == System::Knockout;
        let name = |number: i32| &self.entrant(number).name;
        // Once it is over, only a play-off can be paired: by hand, and not in a knockout.
        if standings.is_over && (is_knockout || own.is_none()) {
            return Err(match &standings.winners[..] {
                [] => "The tournament is over.".into(),
                winners => format!(
                    "The tournament is over. It was won by {}.",
                    listed(winners.iter().copied().map(name))
                ),
            });
        }
        let mut ranked: Vec<_> = standings.places.iter().map(|place| place.entrant).collect();
        ranked.retain(|number| !self.entrant(*number).withdrawn);
        let Some(pairs) = own else {
            return pair(
                rules,
                self.tournament.rounds + 1,
                self.entrants.len() as i32,
                &ranked,
                &tally.meetings(),
            );
        };
        check_own(&pairs, &ranked)?;

        let stranded =
            standings.bracket.still_in(&ranked).into_iter().find(|number| !is_paired(&pairs, *number));
        match stranded {
            Some(number) if is_knockout => Err(format!(
                "{} is still in the knockout, and would never be paired again. Give him a game or a bye, or withdraw him.",
                name(number)
            )),
            _ => Ok(pairs),
        }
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
