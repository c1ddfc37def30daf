//! Gathers what `moves::decide` needs from the store, and has it decide off the async threads.

use uuid::Uuid;

use super::files;
use crate::input::Extension;
use crate::moves::{
    self, Decision, Earlier, FilePolicy, Handling, MAX_PARTS, MoveFile, Next, PartRequest, PassedFile,
    Purpose,
};
use crate::ruling::Side;
use crate::service::{Error, Result, Service, off_thread};
use crate::store::games::Game;
use crate::store::{self, Db};

/// One part of a move, as a player offers it.
pub struct Offered {
    pub sender: Side,
    pub account: Option<Uuid>,
    pub files: Vec<MoveFile>,
    pub handling: Handling,
    pub purpose: Purpose,
}

impl Service {
    /// The files come back with the decision, to be stored.
    pub(in crate::service) async fn decide(
        &self,
        db: &mut Db,
        game: &Game,
        offered: Offered,
    ) -> Result<(Vec<MoveFile>, Decision)> {
        let Offered { sender, account, mut files, handling, purpose } = offered;
        let sides = game.sides();
        let side = sides[sender].clone();
        files::recall(db, game, &side, account, &mut files).await?;
        let (passed_before, present_path) = passed_before(db, game, &side).await?;
        let present_file = present_path.map(|path| self.link(&path));
        let request = PartRequest {
            sides,
            sender,
            policy: policy_of(game),
            purpose,
            files,
            handling,
            passed_before,
            present_file,
        };
        let mut battle = self.battle(db, game).await?;
        let (files, decision) = off_thread(move || {
            battle.iter_mut().for_each(|battle| battle.play_on());
            let decision = moves::decide(battle, &request)?;
            Ok((request.files, decision))
        })
        .await?;
        let goes_on = matches!(&decision.next, Next::Play(next) if next.side == side);
        if goes_on && game.status.moves.parts_in_hand().len() + 1 >= MAX_PARTS {
            let reason = format!("A move may have {MAX_PARTS} parts, so this one must end it.");
            return Err(Error::Conflict("too-many", reason));
        }
        Ok((files, decision))
    }
}

fn policy_of(game: &Game) -> FilePolicy {
    FilePolicy {
        has_scenario: game.scenario_sha256.is_some(),
        has_fog: game.fog,
        played_by: game.terms.played_by,
        has_opponent: true,
    }
}

/// What the move in hand and the last whole move have passed on: of each, the last part with a save.
/// With it comes the path of the latest file to play from.
async fn passed_before(db: &mut Db, game: &Game, side: &str) -> Result<(Vec<PassedFile>, Option<String>)> {
    let log = &game.status.moves;
    let mut passed = Vec::new();
    let mut present = None;
    for seqs in [log.parts_in_hand(), log.parts_with(log.last_hand_over())] {
        let parts = store::record::parts(db, game.id, &seqs).await?;
        let with_save = parts.iter().rfind(|part| moves::passes_on_a_save(&part.files));
        let Some(part) = with_save.or(parts.last()) else { continue };
        let met = if part.side == side { Earlier::Sent } else { Earlier::Received };
        let forwarded = || part.files.iter().enumerate().filter(|(_, file)| file.role.is_forwarded());
        let chief = forwarded().min_by_key(|(_, file)| !Extension::of(&file.proper_name()).is_playable());
        present = present.or_else(|| chief.map(|(index, _)| files::shared_path(game, part, index)));
        for (_, file) in forwarded() {
            let bytes = store::record::blob(db, game.id, &file.sha256).await?;
            passed.push(PassedFile { name: file.name.clone(), bytes, met: met(part.seq()) });
        }
    }
    Ok((passed, present))
}
