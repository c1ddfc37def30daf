//! A move's files: which were sent, whether they were met before, and what each is called on arrival.

use std::collections::BTreeSet;

use unicode_normalization::UnicodeNormalization;
use uuid::Uuid;

use crate::input::{Extension, Refusal, sha256};
use crate::moves::{Earlier, MoveFile, StoredFile, passes_on_a_save};
use crate::record::{Dispatch, Part};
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
                Some(turn)
                    if game.status.moves.parts_in_hand().contains(&seq) && !passes_on_a_save(&turn.files) =>
                {
                    Some(Earlier::Kept(seq))
                }
                _ => Some(Earlier::Sent(seq)),
            },
            None => other_game(db, game, account, &parcel.sha256).await?.map(Earlier::OtherGame),
        };
    }
    Ok(())
}

async fn other_game(db: &mut Db, game: &Game, account: Option<Uuid>, sha256: &str) -> Result<Option<String>> {
    if game.tournament_id.is_some()
        && let Some(title) = store::record::twin_game_of_file(db, game.id, sha256).await?
    {
        return Ok(Some(title));
    }
    // One opening may well be played against several opponents.
    if game.status.moves.last_hand_over() == 0 {
        return Ok(None);
    }
    Ok(store::record::other_game_of_file(db, account, game.id, sha256).await?)
}

/// The path at which anyone who is given it can fetch a file that was passed on, with no account.
pub fn shared_path(game: &Game, turn: &Part, index: usize) -> String {
    let name = steady_name(game, &turn.files, index).replace(' ', "%20");
    let key = sharing_key(game, turn.seq(), &turn.files[index]);
    format!("/api/v1/games/{}/turns/{}/files/{name}?key={key}", game.id, turn.seq())
}

/// Only the umpire knows the salt while the game runs.
pub fn sharing_key(game: &Game, seq: i32, file: &StoredFile) -> String {
    sha256(format!("share\n{}\n{seq}\n{}", game.salt, file.sha256))[..32].into()
}

/// Whether the files that a part passes on are told apart, or tied together, by the names that their sender gave them.
fn keep_their_names(files: &[StoredFile]) -> bool {
    let forwarded = || files.iter().filter(|file| file.role.is_forwarded());
    let ending = |file: &StoredFile| file.proper_name().rsplit('.').next().unwrap_or_default().to_lowercase();
    let endings: BTreeSet<_> = forwarded().map(ending).collect();
    let names: BTreeSet<_> = forwarded().map(|file| safe_name(&file.proper_name()).to_lowercase()).collect();
    let has_campaign = forwarded().any(|file| Extension::of(&file.name) == Extension::Campaign);
    names.len() == forwarded().count() && (has_campaign || endings.len() < names.len())
}

/// As near to `name` as is safe in any header or file system.
pub fn safe_name(name: &str) -> String {
    let letters = name.nfkd().filter(char::is_ascii);
    let safe: String =
        letters.map(|c| if c.is_ascii_alphanumeric() || " ._-".contains(c) { c } else { '_' }).collect();
    match safe.trim_end_matches([' ', '.']).trim_start_matches(' ') {
        safe if safe.is_empty() || safe.starts_with('.') => format!("file{safe}"),
        safe => safe.into(),
    }
}

/// The same from move to move, so that each download replaces the last in the player's saves folder.
/// It is safe in any header or file system.
pub fn steady_name(game: &Game, files: &[StoredFile], index: usize) -> String {
    let extension = |file: &StoredFile| {
        file.proper_name()
            .rsplit_once('.')
            .map(|(_, end)| format!(".{:.8}", plain(end).to_lowercase()))
            .filter(|end| end != ".")
    };
    let file = &files[index];
    if file.role.is_forwarded() && keep_their_names(files) {
        return safe_name(&file.proper_name());
    }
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
