//! Which of a move's files is judged, and what the opponent gets. Sending a move and replaying it both ask here.

use super::{Role, StoredFile};
use crate::hexgame::play::{PassedOn, Unread};
use crate::input::Extension;

/// The place of the file to judge. One that the opponent gets too comes before one that is kept from him.
pub fn judged_place(files: &[StoredFile]) -> Option<usize> {
    let with_role = |role| files.iter().position(|file| file.role == role);
    with_role(Role::Both).or_else(|| with_role(Role::Judge))
}

/// What the opponent gets to play from. If a second save goes on beside the judged one, nobody can say which he will
/// open, so that counts as another file.
pub fn passed_on(files: &[StoredFile]) -> PassedOn {
    let others = || files.iter().filter(|file| file.role == Role::Forward);
    if files.iter().any(|file| file.role == Role::Both) {
        if others().any(is_playable) { PassedOn::Other } else { PassedOn::Judged }
    } else if others().next().is_some() {
        PassedOn::Other
    } else {
        PassedOn::Nothing
    }
}

/// Whether the opponent gets a file from which he might play.
pub fn passes_on_a_save(files: &[StoredFile]) -> bool {
    files.iter().any(|file| file.role.is_forwarded() && is_playable(file))
}

/// What the engine must know of a part that it does not read.
pub fn unread_part(files: &[StoredFile], keeps_move: bool) -> Unread {
    if !keeps_move {
        Unread::HandsOver
    } else if passes_on_a_save(files) {
        Unread::KeptSave
    } else {
        Unread::Kept
    }
}

fn is_playable(file: &StoredFile) -> bool {
    Extension::of(&file.proper_name()).is_playable() && !file.holds_only_documents
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::Digest;

    fn files(listed: &[(&str, Role)]) -> Vec<StoredFile> {
        let file = |&(name, role): &(&str, Role)| StoredFile {
            name: name.into(),
            sha256: Digest::default(),
            role,
            holds_only_documents: false,
            is_misnamed_save: false,
        };
        listed.iter().map(file).collect()
    }

    #[test]
    fn the_judged_file_and_what_is_passed_on_follow_from_the_roles() {
        use Role::*;
        for (listed, place, expected) in [
            (&[("a.btl", Judge), ("a.bte", Both)][..], Some(1), PassedOn::Judged),
            (&[("a.bte", Both), ("map.png", Forward)], Some(0), PassedOn::Judged),
            (&[("a.btl", Both), ("a.BTE", Forward)], Some(0), PassedOn::Other),
            (&[("a.bte", Forward), ("a.btl", Judge)], Some(1), PassedOn::Other),
            (&[("orders.txt", Judge)], Some(0), PassedOn::Nothing),
            (&[("a.bte", Forward)], None, PassedOn::Other),
        ] {
            let files = files(listed);
            assert_eq!((judged_place(&files), passed_on(&files)), (place, expected), "{listed:?}");
        }
    }
}
