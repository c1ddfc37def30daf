//! A game's score, as far as one reader may know it.

use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::hexgame::model::PlayedBy;
use crate::moves::Seq;
use crate::record::score::Score;
use crate::record::{Penalty, Told};
use crate::ruling::Reader;
use crate::service::access::Access;
use crate::service::{Caller, Result, Service, off_thread};
use crate::store::games::Game;
use crate::store::{self, Db};

#[derive(Serialize, ToSchema)]
pub struct ScoreView {
    #[serde(flatten)]
    pub score: Score,
    pub extent: Extent,
    /// The last part that it takes in.
    #[schema(value_type = i32)]
    pub seq: Seq,
}

/// How much of the battle a score takes in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Extent {
    Whole,
    /// The reader's own losses, and the objectives as he last saw them. It gives no level of victory.
    OwnSide,
    /// Both armies, as they were some moves ago.
    Delayed,
    /// The reader is shown neither army.
    Hidden,
    /// The arbiter has not read the last move, or reads none.
    Unread,
}

impl Access {
    /// What he has been told of matters, when he reads the game in this `view`.
    pub fn told(&self, view: Reader) -> Option<Told<'_>> {
        match view {
            Reader::Umpire => Some(Told::EVERYTHING),
            Reader::Side(side) => Some(Told { side: Some(self.game.name_of(side)), ..Told::EVERYTHING }),
            Reader::Public if !self.game.status.publicity().findings => None,
            Reader::Public if self.game.is_over() => Some(Told::EVERYTHING),
            Reader::Public => self.shown_to_viewers().map(|last_part| Told { side: None, last_part }),
        }
    }

    /// Each side's total, in the fullest view that he may read. Viewers may be told of none.
    pub fn penalties(&self) -> Option<[Penalty; 2]> {
        self.told(self.fullest_view()).map(|told| self.game.penalties(told))
    }
}

impl Game {
    /// Each side's total.
    pub fn penalties(&self, told: Told) -> [Penalty; 2] {
        self.sides().map(|side| self.status.total_penalty(&side, told))
    }
}

impl Service {
    pub async fn score(&self, caller: &Caller, id: Uuid) -> Result<ScoreView> {
        let mut db = self.pool.begin_with(store::SNAPSHOT).await?;
        let access = Access::open(&mut db, caller, id).await?;
        let score = self.score_for(&mut db, &access).await?;
        db.commit().await?;
        access.note_seen(&mut *self.pool.acquire().await?, score.seq).await?;
        Ok(score)
    }

    pub(in crate::service) async fn score_for(&self, db: &mut Db, access: &Access) -> Result<ScoreView> {
        let game = &access.game;
        let view = access.fullest_view();
        let penalties = access.penalties();
        let last = game.last_standing();
        let without_armies =
            |extent, seq| ScoreView { score: Score::of_penalties(&game.sides(), penalties), extent, seq };
        let (extent, seq) = match (view, access.shown_to_viewers()) {
            (Reader::Public, None) => return Ok(without_armies(Extent::Hidden, Seq::START)),
            (Reader::Public, Some(shown)) if shown < last => (Extent::Delayed, shown),
            (Reader::Side(_), _) if game.fog => (Extent::OwnSide, last),
            _ => (Extent::Whole, last),
        };
        let reader = if extent == Extent::OwnSide { view } else { Reader::Umpire };
        Ok(match self.score_after(db, game, seq, reader, penalties).await? {
            Some(score) if extent == Extent::OwnSide => {
                ScoreView { score: score.without_level(), extent, seq }
            }
            Some(score) => ScoreView { score, extent, seq },
            None => without_armies(Extent::Unread, seq),
        })
    }

    /// `None` if the arbiter does not know the position.
    pub(in crate::service) async fn score_after(
        &self,
        db: &mut Db,
        game: &Game,
        seq: Seq,
        reader: Reader,
        penalties: Option<[Penalty; 2]>,
    ) -> Result<Option<Score>> {
        let battle = if game.terms.played_by == Some(PlayedBy::EncryptedSaves) {
            None
        } else if seq == game.last_standing() {
            self.battle(db, game).await?
        } else {
            self.battle_after(db, game, seq).await?
        };
        off_thread(move || Ok(battle.and_then(|battle| Score::of(&battle, reader, penalties)))).await
    }
}
