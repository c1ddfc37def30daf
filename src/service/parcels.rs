//! A move's files: which were sent, what each is for, and what it is called on arrival.

use unicode_normalization::UnicodeNormalization;
use uuid::Uuid;

use super::{Result, Upload};
use crate::engine::Evidence;
use crate::formats::{Contents, Kind, Refusal};
use crate::record::{Dispatch, Role, StoredFile, sha256};
use crate::store::games::Game;
use crate::store::{self, Db};

pub struct Parcel {
    pub name: String,
    pub sha256: String,
    pub bytes: Vec<u8>,
    /// As the sender asked.
    pub role: Option<Role>,
    pub earlier: Option<Earlier>,
}

/// Where the sender has met these very bytes before.
pub enum Earlier {
    Sent(i32),
    Received(i32),
    OtherGame(String),
}

impl std::fmt::Display for Earlier {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Sent(seq) => {
                write!(f, "this is the same file as was played in move {seq}; send the new one")
            }
            Self::Received(seq) => write!(
                f,
                "this is the file that you received with move {seq}; play your turn, save it, and send that"
            ),
            Self::OtherGame(title) => {
                write!(f, "this is another game's file: it was played in your game \"{title}\"")
            }
        }
    }
}

impl Parcel {
    pub fn unlisted(upload: Upload) -> Self {
        let name = upload.name.as_deref().and_then(|name| name.rsplit(['/', '\\']).next()).unwrap_or("file");
        Self {
            name: crate::formats::printable(&format!("{name:.200}")),
            sha256: sha256(&upload.bytes),
            bytes: upload.bytes,
            role: None,
            earlier: None,
        }
    }
}

/// Files are matched by their hashes, because browsers and mail clients rename them.
pub fn enclose(dispatch: &Dispatch, uploads: Vec<Upload>) -> Result<Vec<Parcel>, Refusal> {
    let mut sent: Vec<_> = uploads.into_iter().map(Parcel::unlisted).collect();
    let (mut parcels, mut refusal) = (Vec::new(), Refusal::default());
    for listed in &dispatch.files {
        if let Some(index) = sent.iter().position(|parcel| parcel.sha256 == listed.sha256) {
            parcels.push(Parcel { name: listed.name.clone(), role: listed.role, ..sent.remove(index) });
            continue;
        }
        let is_stray = |parcel: &Parcel| dispatch.files.iter().all(|file| file.sha256 != parcel.sha256);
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
    (side, account): (&str, Option<Uuid>),
    parcels: &mut [Parcel],
) -> Result<()> {
    let last = store::record::turn(db, game.id, game.last_standing())
        .await?
        .filter(|turn| turn.evidence == Evidence::Position);
    for parcel in parcels {
        // Players also pass saves on by mail. Whoever holds one has nothing left to guess.
        let is_last_save = last.iter().flat_map(|turn| &turn.files).any(|file| file.sha256 == parcel.sha256);
        parcel.earlier = match store::record::seq_of_file(db, game, side, &parcel.sha256)
            .await?
            .or(is_last_save.then_some(game.last_standing()))
        {
            Some(seq) => match store::record::turn(db, game.id, seq).await? {
                Some(turn) if turn.side != side => Some(Earlier::Received(seq)),
                _ => Some(Earlier::Sent(seq)),
            },
            // One opening may well be played against several opponents.
            None if game.last_standing() == 0 => None,
            None => store::record::other_game_of_file(db, account, game.id, &parcel.sha256)
                .await?
                .map(Earlier::OtherGame),
        };
    }
    Ok(())
}

/// What may be done with files in a game.
#[derive(Clone, Copy)]
pub struct Custom {
    pub has_scenario: bool,
    pub forwards_saves: bool,
}

/// A role for each file. At most one is judged.
pub fn assign_roles(custom: Custom, parcels: &[Parcel], contents: &[Contents]) -> Result<Vec<Role>, Refusal> {
    let is_judged = |(parcel, inside): (&Parcel, &Contents)| {
        parcel.role.map_or(inside.kind.holds_orders(), Role::is_judged)
    };
    let wants_a_turn = custom.has_scenario && !parcels.iter().zip(contents).any(is_judged);
    let has_save = contents.iter().any(|inside| inside.kind == Kind::Save);
    let (mut roles, mut refusal) = (Vec::new(), Refusal::default());
    for (parcel, inside) in parcels.iter().zip(contents) {
        let role = parcel.role.unwrap_or(match inside.kind {
            Kind::Save if wants_a_turn && custom.forwards_saves => Role::Both,
            Kind::Save if wants_a_turn => Role::Judge,
            // Orders too odd to be known for orders must still not reach the opponent.
            Kind::Other if wants_a_turn && !has_save && inside.has_extension(&["txt"]) => Role::Judge,
            kind if kind.holds_orders() => Role::Judge,
            _ => Role::Forward,
        });
        roles.push(role);
        let is_orders = inside.kind.holds_orders()
            || role.is_judged() && inside.kind == Kind::Other && !inside.has_extension(&["btl", "scn"]);
        let cause = match (custom.has_scenario, role.is_forwarded()) {
            (false, _) if role.is_judged() => {
                "this game has no scenario to judge it by; to pass it on, give it the role \"forward\""
            }
            (true, true) if is_orders => {
                "a turn file or written orders never go to the opponent; give it the role \"judge\""
            }
            (true, true) if inside.kind == Kind::Save && !custom.forwards_saves => {
                "this save shows both armies, so under fog it is not passed on; send it to be judged, beside an \
                 encrypted .bte for your opponent"
            }
            _ => continue,
        };
        refusal.add(&inside.name, "", cause);
    }
    let judged: Vec<_> = parcels
        .iter()
        .zip(&roles)
        .filter(|(_, role)| role.is_judged())
        .map(|(parcel, _)| &parcel.name)
        .collect();
    if judged.len() > 1 && refusal.count() == 0 {
        refusal.add(
            "dispatch",
            "files",
            format!("only one file of a move is judged, and this has {}", crate::formats::listed(judged)),
        );
    }
    refusal.or(roles)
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
