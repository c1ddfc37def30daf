//! Gathers what `moves::decide` needs from the store, and has it decide off the async threads.

use uuid::Uuid;

use super::file_names::shared_path;
use super::files;
use crate::engine::AnyBattle;
use crate::input::Extension;
use crate::moves::{
    self, Decision, Earlier, FilePolicy, Handling, MAX_PARTS, MoveFile, Next, PartRequest, PassedFile,
    Purpose,
};
use crate::record::Part;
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

/// All that is needed to decide on a part, with no more reading from the store.
pub struct Undecided {
    battle: Option<AnyBattle>,
    request: PartRequest,
    /// How many parts the move has already.
    parts_so_far: usize,
}

/// The files come back with the decision, to be stored.
pub struct Decided {
    pub files: Vec<MoveFile>,
    pub decision: Decision,
}

impl Undecided {
    /// This judges the part, so call it off the async threads.
    pub fn decide(self) -> Result<Decided> {
        let Self { mut battle, request, parts_so_far } = self;
        if let Some(battle) = &mut battle {
            battle.play_on();
        }
        let decision = moves::decide(battle, &request)?;
        let goes_on =
            matches!(&decision.next, Next::Play(next) if next.side == request.sides[request.sender]);
        if goes_on && parts_so_far + 1 >= MAX_PARTS {
            let reason = format!("A move may have {MAX_PARTS} parts, so this one must end it.");
            return Err(Error::Conflict("too-many", reason));
        }
        Ok(Decided { files: request.files, decision })
    }
}

impl Service {
    pub(in crate::service) async fn prepare_decision(
        &self,
        db: &mut Db,
        game: &Game,
        offered: Offered,
    ) -> Result<Undecided> {
        let Offered { sender, account, mut files, handling, purpose } = offered;
        let log = &game.status.moves;
        let in_hand = store::record::parts(db, game.id, &log.parts_in_hand()).await?;
        let last_move = store::record::parts(db, game.id, &log.parts_with(log.last_hand_over())).await?;
        for file in &mut files {
            file.earlier =
                files::met_before(db, game, sender, account, last_move.last(), &file.sha256).await?;
        }
        let passing_on: Vec<_> =
            [&in_hand, &last_move].into_iter().filter_map(|parts| chief_part(parts)).collect();
        let present_path = passing_on.iter().find_map(|part| path_to_play_from(game, part));
        let request = PartRequest {
            passed_before: passed_files(db, game, sender, &passing_on).await?,
            present_file: present_path.map(|path| self.link(&path)),
            sides: game.sides(),
            sender,
            policy: policy_of(game),
            purpose,
            files,
            handling,
        };
        Ok(Undecided { battle: self.battle(db, game).await?, request, parts_so_far: in_hand.len() })
    }

    pub(in crate::service) async fn decide(
        &self,
        db: &mut Db,
        game: &Game,
        offered: Offered,
    ) -> Result<Decision> {
        let undecided = self.prepare_decision(db, game, offered).await?;
        off_thread(move || Ok(undecided.decide()?.decision)).await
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

/// Of one move's parts, the last that passed on a save, or else the last of all.
fn chief_part(parts: &[Part]) -> Option<&Part> {
    parts.iter().rfind(|part| moves::passes_on_a_save(&part.files)).or(parts.last())
}

/// Where to fetch the file of this part that the next player opens in his game.
fn path_to_play_from(game: &Game, part: &Part) -> Option<String> {
    let forwarded = || part.files.iter().enumerate().filter(|(_, file)| file.role.is_forwarded());
    let playable = forwarded().find(|(_, file)| Extension::of(&file.proper_name()).is_playable());
    let (index, _) = playable.or_else(|| forwarded().next())?;
    Some(shared_path(game, part, index))
}

/// The files that these parts passed on, as `side` met them.
async fn passed_files(db: &mut Db, game: &Game, side: Side, parts: &[&Part]) -> Result<Vec<PassedFile>> {
    let mut passed = Vec::new();
    for part in parts {
        let met = if part.side == game.name_of(side) { Earlier::Sent } else { Earlier::Received };
        for file in part.files.iter().filter(|file| file.role.is_forwarded()) {
            let bytes = store::record::blob(db, game.id, &file.sha256).await?;
            passed.push(PassedFile { name: file.name.clone(), bytes, met: met(part.seq()) });
        }
    }
    Ok(passed)
}
