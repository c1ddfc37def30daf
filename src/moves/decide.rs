//! What one part's files come to. Sending, the check before signing, mail and `LocalGame` all ask here.

use super::judge::{Judged, judge_or_keep};
use super::remarks::{self, add_remarks, add_warning};
use super::roles::{FilePolicy, OpenFile, as_stored, assign_roles, check_holds_a_move};
use super::{MoveFile, PartRequest, StoredFile, freshness};
use crate::engine::AnyBattle;
use crate::hexgame::open_file;
use crate::input::{Contents, Refusal, check_size, one_of};
use crate::ruling::{Evidence, Report, Side, ToPlay};

/// What a part comes to. Nothing has been stored.
pub struct Decision {
    pub files: Vec<StoredFile>,
    pub evidence: Evidence,
    /// The files went in custody, and the sender goes on.
    pub keeps_move: bool,
    /// The part is a save whose turn was not ended, so it is kept from the opponent.
    pub is_unended: bool,
    /// It showed its sender an enemy, or rolled dice.
    pub is_irrevocable: bool,
    /// One for each reader. A dry run has only the sender's, and a trial only its reader's.
    pub reports: Vec<Report>,
    pub next: Next,
    /// As the part leaves it. After a dry run it is good only for the sender's view.
    pub battle: Option<AnyBattle>,
}

/// What follows a part.
pub enum Next {
    Play(ToPlay),
    LastTurnPlayed,
    /// A club's rule has ended the game. `sides` are those that met its condition.
    EndedByRule {
        rule: String,
        sides: Vec<String>,
    },
}

/// Refuses a part, or says what it comes to. `battle` is absent from a game that is custody only.
pub fn decide(battle: Option<AnyBattle>, request: &PartRequest) -> Result<Decision, Refusal> {
    let contents = open_files(&request.files, request.policy)?;
    let next = next_side(request)?;
    let files = assign_roles(request.policy, &request.files, &contents)?;
    if next != request.sender && !request.handling.custody {
        check_holds_a_move(request.policy, &files)?;
    }
    let remarks = freshness::check(request, battle.as_ref(), &files)?;
    match battle {
        Some(battle) => play(request, battle, files, next, remarks),
        None => Ok(keep_in_custody(request, &files, next, remarks)),
    }
}

fn open_files(files: &[MoveFile], policy: FilePolicy) -> Result<Vec<Contents<'_>>, Refusal> {
    let mut contents = Vec::new();
    let mut refusal = Refusal::default();
    for file in files {
        match open(file, policy) {
            Ok(inside) => contents.push(inside),
            Err(faults) => refusal.merge(faults),
        }
    }
    refusal.or(contents)
}

/// A zip that is too much to look into can still be passed on, unless it must be searched for orders or a save.
fn open(file: &MoveFile, policy: FilePolicy) -> Result<Contents<'_>, Refusal> {
    let refusal = match open_file(&file.name, &file.bytes) {
        Ok(inside) => return Ok(inside),
        Err(refusal) => refusal,
    };
    check_size(&file.name, &file.bytes)?;
    let is_zip = file.bytes.starts_with(b"PK\x03\x04");
    let must_be_searched = policy.has_scenario || policy.played_by.is_some();
    if !is_zip || must_be_searched {
        return Err(refusal);
    }
    Ok(Contents::unopened(&file.name, (&file.bytes).into()))
}

/// Whose move the sender says is next. It counts only if no file is judged.
fn next_side(request: &PartRequest) -> Result<Side, Refusal> {
    let Some(name) = &request.handling.next else { return Ok(request.sender.enemy()) };
    Side::named(name, &request.sides)
        .ok_or_else(|| Refusal::of("dispatch", "next", format!("expected {}", one_of(&request.sides))))
}

/// For a game that is custody only.
fn keep_in_custody(
    request: &PartRequest,
    files: &[OpenFile],
    next: Side,
    mut remarks: Vec<String>,
) -> Decision {
    let to_play = ToPlay::in_custody(&request.sides[next]);
    let report = |reader| Report::of_custody(reader, &request.sides, request.sender, to_play.clone());
    let mut reports: Vec<_> = request.readers().into_iter().map(report).collect();
    remarks.extend(remarks::on_files(request.policy, files, Evidence::Custody));
    add_warning(request, &mut reports, remarks::warning(request.policy, files));
    add_remarks(request, &mut reports, &remarks);
    Decision {
        files: as_stored(files),
        evidence: Evidence::Custody,
        keeps_move: next == request.sender,
        is_unended: false,
        is_irrevocable: false,
        reports,
        next: Next::Play(to_play),
        battle: None,
    }
}

fn play(
    request: &PartRequest,
    mut battle: AnyBattle,
    mut files: Vec<OpenFile>,
    next: Side,
    mut remarks: Vec<String>,
) -> Result<Decision, Refusal> {
    let orders: Vec<_> = files.iter().filter(|file| file.is_judged_as_orders()).copied().collect();
    let warning = remarks::warning(request.policy, &files);
    let Judged { mut ruled, is_unended } = match judge_or_keep(request, &mut battle, &mut files, next) {
        Ok(judged) => judged,
        Err(refusal) => {
            // If these are old orders, saying so helps more than the faults that follow from it.
            freshness::refuse_repeats(&orders)?;
            return Err(refusal);
        }
    };
    if let Some(turn) = ruled.unnamed_turn {
        freshness::refuse_same_orders(&orders, turn)?;
    }
    let evidence = ruled.evidence;
    let is_still_to_play = battle.to_play().is_some_and(|next| next.side == request.sides[request.sender]);
    let keeps_move = evidence == Evidence::Custody && is_still_to_play;
    if !keeps_move || files.iter().any(|file| file.role.is_forwarded()) {
        remarks.extend(remarks::on_files(request.policy, &files, evidence));
    }
    add_warning(request, &mut ruled.reports, warning);
    add_remarks(request, &mut ruled.reports, &remarks);
    Ok(Decision {
        files: as_stored(&files),
        evidence,
        keeps_move,
        is_unended,
        is_irrevocable: ruled.is_irrevocable,
        reports: ruled.reports,
        next: what_follows(&battle, &request.sides),
        battle: Some(battle),
    })
}

fn what_follows(battle: &AnyBattle, names: &[String; 2]) -> Next {
    if let Some(to_play) = battle.to_play() {
        return Next::Play(to_play);
    }
    match battle.ended_by() {
        None => Next::LastTurnPlayed,
        Some((rule, sides)) => {
            Next::EndedByRule { rule, sides: sides.into_iter().map(|side| names[side].clone()).collect() }
        }
    }
}
