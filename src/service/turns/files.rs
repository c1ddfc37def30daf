//! A move's files: which were sent, whether they were met before, and what each is called on arrival.

use unicode_normalization::UnicodeNormalization;
use uuid::Uuid;

use crate::input::Refusal;
use crate::moves::{Earlier, MoveFile, StoredFile};
use crate::record::Dispatch;
use crate::ruling::Evidence;
use crate::service::{Result, Upload};
use crate::store::games::Game;
use crate::store::{self, Db};

impl From<Upload> for MoveFile {
    fn from(upload: Upload) -> Self {
        Self::unlisted(upload.name.as_deref(), upload.bytes)
    }
}

/// Files are matched by their hashes, because browsers and mail clients rename them.
pub fn enclose(dispatch: &Dispatch, uploads: Vec<Upload>) -> Result<Vec<MoveFile>, Refusal> {
    let mut sent: Vec<_> = uploads.into_iter().map(MoveFile::from).collect();
    let mut parcels = Vec::new();
    let mut refusal = Refusal::default();
    for listed in &dispatch.files {
        if let Some(index) = sent.iter().position(|parcel| parcel.sha256 == listed.sha256) {
            parcels.push(MoveFile { name: listed.name.clone(), role: listed.role, ..sent.remove(index) });
            continue;
        }
        let is_stray = |parcel: &MoveFile| dispatch.files.iter().all(|file| file.sha256 != parcel.sha256);
        let namesake = sent
            .iter()
            .position(|parcel| parcel.name == listed.name)
            .or_else(|| sent.iter().position(is_stray));
        let cause = match namesake.map(|index| sent.remove(index)) {
            Some(_) => "this file has changed since the dispatch was signed; sign it again",
            None => "the dispatch lists this file, but no file with its hash was sent",
        };
        refusal.add(&listed.name, "", cause);
    }
    for parcel in sent {
        refusal.add(&parcel.name, "", "this file was sent, but the dispatch does not list it");
    }
    refusal.or(parcels)
}

/// Only files that the sender has held count, so the answer cannot confirm a guess at the enemy's.
pub async fn recall(
    db: &mut Db,
    game: &Game,
    side: &str,
    account: Option<Uuid>,
    parcels: &mut [MoveFile],
) -> Result<()> {
    let last_move = game.status.moves.last_hand_over();
    let last =
        store::record::turn(db, game.id, last_move).await?.filter(|turn| turn.evidence == Evidence::Position);
    for parcel in parcels {
        // Players also pass saves on by mail. Whoever holds one has nothing left to guess.
        let is_last_save = last.iter().flat_map(|turn| &turn.files).any(|file| file.sha256 == parcel.sha256);
        parcel.earlier = match store::record::seq_of_file(db, game, side, &parcel.sha256)
            .await?
            .or(is_last_save.then_some(last_move))
        {
            Some(seq) => match store::record::turn(db, game.id, seq).await? {
                Some(turn) if turn.side != side => Some(Earlier::Received(seq)),
                _ => Some(Earlier::Sent(seq)),
            },
            // One opening may well be played against several opponents.
            None if last_move == 0 => None,
            None => store::record::other_game_of_file(db, account, game.id, &parcel.sha256)
                .await?
                .map(Earlier::OtherGame),
        };
    }
    Ok(())
}

/// The same from move to move, so that each download replaces the last in the player's saves folder.
/// It holds only letters, digits and hyphens, so it is safe in any header or file system.
pub fn steady_name(game: &Game, files: &[StoredFile], index: usize) -> String {
    let extension = |file: &StoredFile| {
        file.name
            .rsplit_once('.')
            .map(|(_, end)| format!(".{:.8}", plain(end).to_lowercase()))
            .filter(|end| end != ".")
    };
    let file = &files[index];
    let alike = files[..index].iter().filter(|other| {
        other.role.is_forwarded() == file.role.is_forwarded() && extension(other) == extension(file)
    });
    let number = Some(alike.count()).filter(|count| *count > 0).map(|count| format!("-{}", count + 1));
    let stem = plain(&format!("{:.40} {:.4}", plain(&game.title), game.id.to_string()));
    let own = if file.role.is_forwarded() { "" } else { "-judged" };
    format!("{stem}{own}{}{}", number.unwrap_or_default(), extension(file).unwrap_or_default())
}

/// Only letters, digits and hyphens.
pub fn plain(text: &str) -> String {
    let letters: String = text.nfkd().filter(char::is_ascii).collect();
    letters
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("-")
}
