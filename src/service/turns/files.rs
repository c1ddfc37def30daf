//! A part's files: which were sent, and whether their sender has met them before.

use uuid::Uuid;

use crate::input::{Digest, Refusal};
use crate::moves::{Earlier, MoveFile, Seq, passes_on_a_save};
use crate::record::{Dispatch, Part};
use crate::ruling::Evidence;
use crate::ruling::Side;
use crate::service::{Result, Upload};
use crate::store::games::Game;
use crate::store::{self, Db};

impl From<Upload> for MoveFile {
    fn from(upload: Upload) -> Self {
        Self::unlisted(upload.name.as_deref(), upload.bytes)
    }
}

/// Pairs each file that the dispatch lists with its upload. They are matched by their hashes, because browsers and mail
/// programs rename files.
pub fn enclose(dispatch: &Dispatch, uploads: Vec<Upload>) -> Result<Vec<MoveFile>, Refusal> {
    let mut unmatched: Vec<_> = uploads.into_iter().map(MoveFile::from).collect();
    let mut files = Vec::new();
    let mut refusal = Refusal::default();
    for listed in &dispatch.files {
        if let Some(index) = unmatched.iter().position(|file| file.sha256 == listed.sha256) {
            files.push(MoveFile { name: listed.name.clone(), role: listed.role, ..unmatched.remove(index) });
            continue;
        }
        // An upload with the same name, or one that the dispatch does not list, is probably this file changed.
        let is_unlisted = |file: &MoveFile| dispatch.files.iter().all(|other| other.sha256 != file.sha256);
        let with_same_name = unmatched.iter().position(|file| file.name == listed.name);
        if let Some(index) = with_same_name.or_else(|| unmatched.iter().position(is_unlisted)) {
            unmatched.remove(index);
            refusal.add(
                &listed.name,
                "",
                "this file has changed since the dispatch was signed; sign it again",
            );
        } else {
            refusal.add(&listed.name, "", "the dispatch lists this file, but no file with its hash was sent");
        }
    }
    for file in unmatched {
        refusal.add(&file.name, "", "this file was sent, but the dispatch does not list it");
    }
    refusal.or(files)
}

/// Where `side` has met the file with this hash before. `hand_over` is the part that ended the last whole move.
///
/// Only files that the sender has held count, so the answer cannot confirm a guess at the enemy's.
pub async fn met_before(
    db: &mut Db,
    game: &Game,
    side: Side,
    account: Option<Uuid>,
    hand_over: Option<&Part>,
    sha256: &Digest,
) -> Result<Option<Earlier>> {
    let mut seq = store::record::seq_of_file(db, game, side, sha256).await?;
    // Players also pass saves on by mail. Whoever holds the last one has nothing left to guess.
    if seq.is_none()
        && let Some(part) = hand_over
        && part.evidence == Evidence::Position
        && part.files.iter().any(|file| file.sha256 == *sha256)
    {
        seq = Some(part.seq());
    }
    let Some(seq) = seq else {
        return Ok(other_game(db, game, account, sha256).await?.map(Earlier::OtherGame));
    };
    let is_in_hand = game.status.moves.parts_in_hand().contains(&seq);
    Ok(Some(match store::record::turn(db, game.id, seq).await? {
        Some(part) if part.side != game.name_of(side) => Earlier::Received(seq),
        Some(part) if is_in_hand && !passes_on_a_save(&part.files) => Earlier::Kept(seq),
        _ => Earlier::Sent(seq),
    }))
}

/// The title of another game in which the sender has held this file.
async fn other_game(
    db: &mut Db,
    game: &Game,
    account: Option<Uuid>,
    sha256: &Digest,
) -> Result<Option<String>> {
    if game.tournament_id.is_some()
        && let Some(title) = store::record::twin_game_of_file(db, game.id, sha256).await?
    {
        return Ok(Some(title));
    }
    // One opening may well be played against several opponents.
    if game.status.moves.last_hand_over() == Seq::START {
        return Ok(None);
    }
    Ok(store::record::other_game_of_file(db, account, game.id, sha256).await?)
}
