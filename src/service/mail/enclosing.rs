//! What a letter gives of a move: its notes, its files and its report, as the reader may see them.

use super::links::game_link;
use crate::mail::{Enclosure, LetterPart};
use crate::moves::Seq;
use crate::record;
use crate::ruling::{Evidence, Place, Report};
use crate::service::Result;
use crate::service::access::Access;
use crate::service::turns::file_names::{shared_path, steady_name};
use crate::store::{self, Db};

/// Past this, a letter takes in no more of a move's earlier parts, because mail servers refuse large messages.
const MAX_BYTES_WITH_EARLY_PARTS: usize = 4 << 20;

#[derive(Default)]
pub struct Enclosed {
    pub words: Vec<LetterPart>,
    pub files: Vec<Enclosure>,
    /// This is short, and stands near the top.
    pub verdict: Vec<LetterPart>,
    /// In place of a verdict, where the arbiter is the only map. It may be long, and stands last.
    pub report: Option<LetterPart>,
}

/// The notes, files and report of the move as far as part `last`.
pub async fn enclose_move(
    db: &mut Db,
    access: &Access,
    to: &str,
    last: &record::Part,
    places: &[Place],
) -> Result<Enclosed> {
    let mut enclosed = Enclosed::default();
    let mut parts = access.parts_with(db, last.seq()).await?;
    parts.retain(|part| part.seq() <= last.seq());
    if access.may_read_notes() {
        for part in &parts {
            let Some(text) = part.note.clone() else { continue };
            enclosed.words.push(LetterPart::Words { by: access.name_of_seat(part.seat).into(), text });
        }
    }
    let moves_next = match &last.next {
        Some(side) => access.is_side(side),
        None => !access.is_side(&last.side),
    };
    if moves_next {
        enclose_files(db, access, &parts, last.seq(), &mut enclosed).await?;
    }
    if let Some(report) = Report::joined(access.reports(db, &parts, access.reader).await?) {
        enclosed.verdict.extend(report.in_short(places).map(LetterPart::Text));
        let rules = game_link(access, to, "/rules");
        let game = &access.game;
        let has_own_map =
            game.terms.is_by_saves() || game.rulebook.is_none() || report.evidence == Evidence::Position;
        if has_own_map && report.evidence != Evidence::Actions {
            enclosed.verdict.push(LetterPart::Verdict(report.into(), rules));
        } else {
            enclosed.report = Some(LetterPart::Report(report.into(), rules));
        }
    }
    Ok(enclosed)
}

/// Attaches the files that the parts passed on, the latest first, for as long as there is room.
async fn enclose_files(
    db: &mut Db,
    access: &Access,
    parts: &[record::Part],
    last_seq: Seq,
    enclosed: &mut Enclosed,
) -> Result<()> {
    let game = &access.game;
    let mut bytes_enclosed = 0;
    for part in parts.iter().rev() {
        let is_early = part.seq() < last_seq;
        if is_early && bytes_enclosed > MAX_BYTES_WITH_EARLY_PARTS {
            let text = "The files of this move's earlier parts are on the game's page.";
            enclosed.verdict.push(LetterPart::Text(text.into()));
            break;
        }
        for (index, file) in part.files.iter().enumerate().filter(|(_, file)| file.role.is_forwarded()) {
            let bytes = store::record::blob(db, game.id, &file.sha256).await?;
            bytes_enclosed += bytes.len();
            let name = steady_name(game, &part.files, index);
            // The last part keeps the name that the player's game expects.
            let name = if is_early { format!("part-{}-{name}", part.seq()) } else { name };
            enclosed.files.push(Enclosure { name, bytes, path: shared_path(game, part, index) });
        }
    }
    Ok(())
}
