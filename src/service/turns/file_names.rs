//! What a file is called when it is downloaded or mailed, and the link that fetches it.

use std::collections::BTreeSet;

use unicode_normalization::UnicodeNormalization;

use crate::input::{Extension, sha256};
use crate::moves::{Seq, StoredFile};
use crate::record::Part;
use crate::store::games::Game;

/// The path at which anyone who is given it can fetch a file that was passed on, with no account.
pub fn shared_path(game: &Game, part: &Part, index: usize) -> String {
    let name = steady_name(game, &part.files, index).replace(' ', "%20");
    let key = sharing_key(game, part.seq(), &part.files[index]);
    format!("/api/v1/games/{}/turns/{}/files/{name}?key={key}", game.id, part.seq())
}

/// The secret in that path. Nobody can work it out, since only the umpire knows the salt while the game runs.
pub fn sharing_key(game: &Game, seq: Seq, file: &StoredFile) -> String {
    sha256(format!("share\n{}\n{seq}\n{}", game.salt, file.sha256)).as_str()[..32].into()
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

/// The name to save a file under. It is the same from move to move, so that each download replaces the last in the
/// player's saves folder. It is safe in any header or file system.
pub fn steady_name(game: &Game, files: &[StoredFile], index: usize) -> String {
    let file = &files[index];
    if file.role.is_forwarded() && keep_their_names(files) {
        return safe_name(&file.proper_name());
    }
    let mut name = plain(&format!("{:.40} {:.4}", plain(&game.title), game.id.to_string()));
    if !file.role.is_forwarded() {
        name += "-judged";
    }
    let ending = plain_ending(file);
    let is_alike = |other: &&StoredFile| {
        other.role.is_forwarded() == file.role.is_forwarded() && plain_ending(other) == ending
    };
    let alike_before = files[..index].iter().filter(is_alike).count();
    if alike_before > 0 {
        name += &format!("-{}", alike_before + 1);
    }
    name + &ending
}

/// Such as ".bte". Empty for a file with no ending.
fn plain_ending(file: &StoredFile) -> String {
    let name = file.proper_name();
    let ending = name.rsplit_once('.').map(|(_, ending)| plain(ending).to_lowercase()).unwrap_or_default();
    if ending.is_empty() { String::new() } else { format!(".{ending:.8}") }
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
