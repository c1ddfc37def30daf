//! The check that a player asks for before he signs. His files are not stored, and nobody else learns of them.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::decide::Offered;
use super::files;
use crate::hexgame::model::PlayedBy;
use crate::input::{Digest, Refusal};
use crate::moves::{Handling, MoveFile, Purpose, Role};
use crate::record::{Dispatch, MAX_FILES};
use crate::ruling::{Evidence, Finding, Reader, Report, Side, Situation};
use crate::service::access::Access;
use crate::service::games::{game_over, not_your_move, to_play};
use crate::service::{Caller, Error, Result, Service, Upload, off_thread};
use crate::store;

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Checked {
    /// The head that the check was made at, to sign as `previous`.
    #[schema(value_type = String)]
    pub head: Digest,
    /// The game's term, which says whether a move is expected to be judged.
    #[serde(default)]
    pub played_by: Option<PlayedBy>,
    pub files: Vec<CheckedFile>,
    /// It is a save that would be kept from the opponent, because its turn has not been ended.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_unended: bool,
    /// The sender's view, worked out from only the enemy that he has in view before the move.
    pub report: Report,
    /// How his units would then stand.
    #[serde(skip_deserializing)]
    pub position: Option<Situation>,
}

impl Checked {
    /// Why a save that was only found in a folder should not be offered. `is_answer` if it has the name of the
    /// file that this game sent, so that it cannot be another game's.
    pub fn reason_to_pass_over(&self, is_answer: bool) -> Option<&'static str> {
        let shows_another_enemy =
            |finding: &Finding| ["enemy-moved", "save-start-differs"].contains(&&*finding.rule);
        let is_unjudged =
            self.played_by == Some(PlayedBy::Saves) && self.report.evidence == Evidence::Custody;
        if self.is_unended {
            Some("its turn has not been ended")
        } else if !is_answer && (is_unjudged || self.report.findings.iter().any(shows_another_enemy)) {
            Some("it does not follow from this game's last move, so it may be another game's")
        } else {
            None
        }
    }
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct CheckedFile {
    pub name: String,
    /// What would be done with it.
    pub role: Role,
}

impl Service {
    /// `dispatch` is the one that will be signed, if it says more than which files there are.
    pub async fn check(
        &self,
        caller: &Caller,
        id: Uuid,
        dispatch: Option<&[u8]>,
        uploads: Vec<Upload>,
    ) -> Result<Checked> {
        let mut db = self.pool.begin_with(store::SNAPSHOT).await?;
        let access = Access::open(&mut db, caller, id).await?;
        let side = access.side_to_play()?;
        let game = &access.game;
        let (files, handling) = match dispatch.map(Dispatch::read).transpose()? {
            Some(dispatch) => (files::enclose(&dispatch, uploads)?, dispatch.handling),
            None if (1..=MAX_FILES).contains(&uploads.len()) => {
                (uploads.into_iter().map(MoveFile::from).collect(), Handling::default())
            }
            None => {
                return Err(
                    Refusal::of("request", "file", format!("send from 1 to {MAX_FILES} files")).into()
                );
            }
        };
        let offered = Offered {
            sender: side,
            account: Some(caller.account),
            files,
            handling,
            purpose: Purpose::DryRun,
        };
        let mut decision = self.decide(&mut db, game, offered).await?;
        db.commit().await?;
        access.note_seen(&mut *self.pool.acquire().await?, game.last_standing()).await?;
        let position =
            off_thread(move || Ok(decision.battle.map(|battle| battle.situation(Reader::Side(side)))))
                .await?;
        let files = decision.files.into_iter().map(|file| CheckedFile { name: file.name, role: file.role });
        Ok(Checked {
            head: game.head.clone(),
            played_by: game.terms.played_by,
            files: files.collect(),
            is_unended: decision.is_unended,
            position,
            report: decision.reports.remove(0).before_signing(),
        })
    }

    pub async fn orders_template(&self, caller: &Caller, id: Uuid) -> Result<String> {
        let mut db = self.pool.begin_with(store::SNAPSHOT).await?;
        let access = Access::open(&mut db, caller, id).await?;
        access.side_to_play()?;
        let battle = self.battle(&mut db, &access.game).await?;
        db.commit().await?;
        access.note_seen(&mut *self.pool.acquire().await?, access.game.last_standing()).await?;
        Ok(battle
            .ok_or(Error::NotFound("This game is custody only, so it takes no orders.".into()))?
            .template())
    }
}

impl Access {
    fn side_to_play(&self) -> Result<Side> {
        let Reader::Side(side) = self.reader else {
            return Err(Error::Forbidden("Only a player has a move to prepare.".into()));
        };
        match to_play(&self.game)?.ok_or_else(game_over)? {
            next if self.is_side(&next.side) => Ok(side),
            next => Err(not_your_move(&next)),
        }
    }
}
