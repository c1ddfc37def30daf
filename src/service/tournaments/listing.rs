//! The ways to a tournament: the list of public ones, and the link from one of its games.

use uuid::Uuid;

use super::{Listed, OpenTournament, open};
use crate::service::{Caller, Error, GameView, Result, Service};
use crate::store;
use crate::store::tournaments::PublicTournament;
use crate::tournament::System;

/// A game's tournament.
pub struct PartOf {
    pub tournament: Listed,
    /// A later round of a knockout was drawn from this game's result.
    pub has_decided_a_draw: bool,
}

impl Service {
    /// The newest first. `page` counts from 0.
    pub async fn public_tournaments(&self, page: u16) -> Result<Vec<PublicTournament>> {
        let mut db = self.pool.acquire().await?;
        Ok(store::tournaments::public(&mut db, i64::from(page) * Self::PAGE as i64, Self::PAGE as i64)
            .await?)
    }

    /// `None` too if the caller may not see it.
    pub async fn tournament_of(&self, caller: &Caller, game: &GameView) -> Result<Option<PartOf>> {
        let Some(id) = game.tournament else { return Ok(None) };
        let mut db = self.pool.acquire().await?;
        let tournament = match open(&mut db, caller, id).await {
            Ok(opened) => opened.tournament,
            Err(Error::Internal(error)) => return Err(Error::Internal(error)),
            Err(_) => return Ok(None),
        };
        let round = store::tournaments::round_of_game(&mut db, id, game.id).await?;
        Ok(Some(PartOf {
            has_decided_a_draw: tournament.rules.format == System::Knockout
                && round.is_some_and(|round| round < tournament.rounds),
            tournament: Listed { id, name: tournament.title },
        }))
    }

    /// What no longer fits in a knockout's later rounds, for whoever has just given a result in it.
    pub(in crate::service) async fn contradictions_in(
        &self,
        tournament: Option<Uuid>,
    ) -> Result<Vec<String>> {
        let Some(id) = tournament else { return Ok(Vec::new()) };
        let mut db = self.pool.begin_with(store::SNAPSHOT).await?;
        let tournament = store::tournaments::get(&mut db, id).await?;
        let Some(tournament) = tournament.filter(|tournament| tournament.rules.format == System::Knockout)
        else {
            return Ok(Vec::new());
        };
        let entrants = store::tournaments::entrants(&mut db, id).await?;
        let opened = OpenTournament { tournament, entrants, is_staff: false };
        Ok(self.tally(&mut db, &opened).await?.standings.bracket.contradictions())
    }
}
