//! What one part's files come to. Sending, the check before signing, mail and `LocalGame` all ask here.

use super::repeats::{self, PassedFile, refuse_repeats};
use super::roles::{FilePolicy, OpenFile, assign_roles};
use super::{Earlier, Handling, MoveFile, Role, StoredFile, judged_place, passed_on, remarks, unread_part};
use crate::engine::{AnyBattle, Ruled};
use crate::hexgame::model::PlayedBy;
use crate::hexgame::open_file;
use crate::hexgame::play::{Heading, Rejection, Sending, Unread};
use crate::hexgame::wds::heading_of;
use crate::input::{Contents, Extension, Kind, Refusal, check_size, one_of};
use crate::ruling::{Evidence, Reader, Report, Side, ToPlay};

const ASKED: &str = "The arbiter could not judge this save, and kept it in custody at its sender's request.";
const JUDGED_ANYWAY: &str = "Its sender asked for custody, but this save could be read, so it was judged.";
const NOTHING_READABLE: &str =
    "This move held no file that the arbiter can judge, so it was kept and passed on unread.";
const ENCRYPTED: &str = "This game is played with encryption on, so its turns are passed on and not judged.";
const UNREADABLE: &str = "The arbiter could not read this save, so it was kept unjudged.";

const UNENDED: &str = "This save was made before its turn was ended, so it has not been passed on.";
const END_THE_TURN: &str = "It is kept for your side. End the turn in the game, save it, and send that file. If the turn \
    has been ended, send this one again for custody: it then goes on as your move.";
/// What its sender's report says of a save whose turn was not ended.
pub const UNENDED_REMARKS: [&str; 2] = [UNENDED, END_THE_TURN];

/// One part of a move, and what is known of its game.
pub struct Request {
    pub sides: [String; 2],
    pub sender: Side,
    pub policy: FilePolicy,
    pub purpose: Purpose,
    pub files: Vec<MoveFile>,
    pub handling: Handling,
    /// The latest first.
    pub passed_before: Vec<PassedFile>,
    /// Where the sender can fetch the file that he should play from.
    pub present_file: Option<String>,
}

pub enum Purpose {
    /// The part is played. A tabletop game needs the seed of its dice.
    Play { seed: Option<String> },
    /// A check before signing. It rolls no die, and counts only the enemy that the sender has in view.
    DryRun,
    /// The part is played for this reader alone. Nobody waits for it, so a save that cannot be judged is refused.
    Trial(Reader),
}

/// What a part comes to. Nothing has been stored.
pub struct Decision {
    pub files: Vec<StoredFile>,
    pub evidence: Evidence,
    /// The files went in custody, and the sender goes on.
    pub keeps_move: bool,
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

/// `battle` is absent from a game that is custody only.
pub fn decide(battle: Option<AnyBattle>, request: &Request) -> Result<Decision, Refusal> {
    let contents = request.open_files()?;
    let next = request.next_side()?;
    let files = assign_roles(request.policy, &request.files, &contents)?;
    request.check_holds_a_move(&files, next)?;
    let remarks =
        request.check_freshness(battle.as_ref(), &files).map_err(|stale| request.with_link(stale))?;
    match battle {
        Some(battle) => request.play(battle, files, next, remarks),
        None => Ok(request.keep_in_custody(&files, next, remarks)),
    }
}

impl Request {
    fn open_files(&self) -> Result<Vec<Contents<'_>>, Refusal> {
        let mut refusal = Refusal::default();
        let opened =
            self.files.iter().filter_map(|file| self.open(file).map_err(|faults| refusal.merge(faults)).ok());
        let contents = opened.collect();
        refusal.or(contents)
    }

    /// A zip that is too much to look into can still be passed on, unless it must be searched for orders or a save.
    fn open<'f>(&self, file: &'f MoveFile) -> Result<Contents<'f>, Refusal> {
        let needs_opening = self.policy.has_scenario || self.policy.played_by.is_some();
        open_file(&file.name, &file.bytes).or_else(|refusal| {
            check_size(&file.name, &file.bytes)?;
            let is_zip = file.bytes.starts_with(b"PK\x03\x04");
            if is_zip && !needs_opening {
                Ok(Contents::unopened(&file.name, (&file.bytes).into()))
            } else {
                Err(refusal)
            }
        })
    }

    /// Whose move the sender says is next. It counts only if no file is judged.
    fn next_side(&self) -> Result<Side, Refusal> {
        let Some(name) = &self.handling.next else { return Ok(self.sender.enemy()) };
        Side::named(name, &self.sides)
            .ok_or_else(|| Refusal::of("dispatch", "next", format!("expected {}", one_of(&self.sides))))
    }

    /// A picture or an order of battle that was sent in place of the save must not use up the move.
    fn check_holds_a_move(&self, files: &[OpenFile], next: Side) -> Result<(), Refusal> {
        let is_by_saves = matches!(self.policy.played_by, Some(PlayedBy::Saves | PlayedBy::EncryptedSaves));
        let is_no_move = |file: &OpenFile| {
            use Extension::{Document, Map, OrderOfBattle, Parameters};
            let is_named_so = matches!(file.inside.extension(), Document | Map | OrderOfBattle | Parameters);
            file.role == Role::Forward
                && file.inside.kind == Kind::Other
                && (is_named_so || file.inside.holds_only_documents)
        };
        match files.first() {
            Some(first)
                if is_by_saves
                    && next != self.sender
                    && !self.handling.custody
                    && files.iter().all(is_no_move) =>
            {
                Err(Refusal::of(
                    &first.sent.name,
                    "",
                    "this is not a save; send the .bte that your game made, with this beside it if you like",
                ))
            }
            _ => Ok(()),
        }
    }

    fn with_link(&self, mut stale: Refusal) -> Refusal {
        if let Some((link, fault)) = self.present_file.as_ref().zip(stale.faults.last_mut()) {
            fault.cause += &format!(". The file to play from is at {link}");
        }
        stale
    }

    /// Refuses an old file, or another game's. A heading may be misread, so for custody it only gives remarks.
    fn check_freshness(
        &self,
        battle: Option<&AnyBattle>,
        files: &[OpenFile],
    ) -> Result<Vec<String>, Refusal> {
        let is_excused = |file: &OpenFile| {
            self.handling.custody
                && matches!(file.sent.earlier, Some(Earlier::OtherGame(_) | Earlier::Kept(_)))
        };
        // What travels with a save, such as its campaign, need not have changed.
        let has_state = files.iter().any(|file| file.inside.is_game_state());
        let must_be_new = |file: &OpenFile| !may_recur(file) && (file.inside.is_game_state() || !has_state);
        refuse_repeats(files.iter().filter(|file| must_be_new(file) && !is_excused(file)))?;
        let last_saves = repeats::saves_among(&self.passed_before);
        repeats::refuse_repacked(&last_saves, files)?;

        let last_heading = last_saves.iter().find_map(|(_, save)| heading_of(save));
        let check_heading = |file: &OpenFile| match battle {
            Some(battle) => battle.check_heading(file.inside),
            None => repeats::follows(last_heading.as_ref(), file.inside),
        };
        let mut refusal = Refusal::default();
        files.iter().filter_map(|file| check_heading(file).err()).for_each(|faults| refusal.merge(faults));
        if refusal.count() > 0 {
            // The right save may be in the same zip.
            files
                .iter()
                .filter_map(|file| file.inside.check_alone().err())
                .for_each(|faults| refusal.merge(faults));
        }
        let last_module = last_saves.iter().find_map(|(_, save)| save.program.as_ref()?.module());
        files.iter().for_each(|file| refusal.merge(repeats::other_module(last_module, file.inside)));
        let remarks = refusal
            .faults
            .iter()
            .map(|fault| format!("A file was sent although {}.", fault.cause.replace(repeats::IF_AGREED, "")))
            .collect();
        if self.handling.custody { Ok(remarks) } else { refusal.or(remarks) }
    }

    fn keep_in_custody(&self, files: &[OpenFile], next: Side, mut remarks: Vec<String>) -> Decision {
        remarks.extend(self.remarks_on(files, Evidence::Custody));
        let warnings = self.warnings_on(files);
        let to_play = ToPlay::in_custody(&self.sides[next]);
        let report = |reader| Report::of_custody(reader, &self.sides, self.sender, to_play.clone());
        let mut reports: Vec<_> = self.readers().into_iter().map(report).collect();
        self.add_remarks(&mut reports, &remarks, &warnings);
        Decision {
            files: stored(files),
            evidence: Evidence::Custody,
            keeps_move: next == self.sender,
            is_irrevocable: false,
            reports,
            next: Next::Play(to_play),
            battle: None,
        }
    }

    fn play(
        &self,
        mut battle: AnyBattle,
        mut files: Vec<OpenFile>,
        next: Side,
        mut remarks: Vec<String>,
    ) -> Result<Decision, Refusal> {
        let orders: Vec<_> = files.iter().filter(|file| may_recur(file)).copied().collect();
        let warnings = self.warnings_on(&files);
        let mut ruled = match self.judge(&mut battle, &mut files, next) {
            Ok(ruled) => ruled,
            // That it is an old file says more than the faults that follow from it.
            Err(refusal) => return refuse_repeats(&orders).and(Err(refusal)),
        };
        if let Some(turn) = ruled.unnamed_turn {
            repeats::refuse_same_orders(&orders, turn)?;
        }
        let evidence = ruled.evidence;
        let keeps_move = evidence == Evidence::Custody && self.is_to_play(&battle);
        if !keeps_move || files.iter().any(|file| file.role.is_forwarded()) {
            remarks.extend(self.remarks_on(&files, evidence));
        }
        self.add_remarks(&mut ruled.reports, &remarks, &warnings);
        Ok(Decision {
            files: stored(&files),
            evidence,
            keeps_move,
            is_irrevocable: ruled.is_irrevocable,
            reports: ruled.reports,
            next: self.what_follows(&battle),
            battle: Some(battle),
        })
    }

    fn is_to_play(&self, battle: &AnyBattle) -> bool {
        battle.to_play().is_some_and(|next| next.side == self.sides[self.sender])
    }

    fn what_follows(&self, battle: &AnyBattle) -> Next {
        match (battle.to_play(), battle.ended_by()) {
            (Some(to_play), _) => Next::Play(to_play),
            (None, None) => Next::LastTurnPlayed,
            (None, Some((rule, sides))) => Next::EndedByRule {
                rule,
                sides: sides.into_iter().map(|side| self.sides[side].clone()).collect(),
            },
        }
    }

    fn readers(&self) -> Vec<Reader> {
        match self.purpose {
            Purpose::Play { .. } => Reader::ALL.into(),
            Purpose::DryRun => vec![Reader::Side(self.sender)],
            Purpose::Trial(reader) => vec![reader],
        }
    }

    fn judge(&self, battle: &mut AnyBattle, files: &mut [OpenFile], next: Side) -> Result<Ruled, Refusal> {
        let (reason, gap) = match judged_place(&stored(files)).map(|place| files[place]) {
            None if self.policy.is_played_by(PlayedBy::EncryptedSaves) => (ENCRYPTED, None),
            None => (NOTHING_READABLE, None),
            Some(OpenFile { inside, .. }) if self.handling.custody && inside.kind.holds_orders() => {
                let cause = "a turn file or written orders are always judged, and cannot go in custody";
                return Err(Refusal::of(&inside.name, "", cause));
            }
            // Custody only averts a refusal. Otherwise it would be a way round every rule.
            Some(file) if self.handling.custody => {
                if let Ok(mut ruled) = self.judge_file(battle, file.inside, files) {
                    self.add_remarks(&mut ruled.reports, &[JUDGED_ANYWAY.into()], &[]);
                    return Ok(ruled);
                }
                (ASKED, None)
            }
            Some(file) => match self.judge_file(battle, file.inside, files) {
                Ok(ruled) => return Ok(ruled),
                Err(Rejection::Refused(refusal)) => return Err(refusal),
                Err(rejection) if matches!(self.purpose, Purpose::Trial(_)) => return Err(rejection.into()),
                // A role that the sender signed must stand.
                Err(unended @ Rejection::Unended) if file.sent.role == Some(Role::Both) => {
                    return Err(unended.into());
                }
                Err(Rejection::Unended) => return self.keep_unended(battle, file.inside, files),
                Err(Rejection::Unreadable(gap)) if may_go_unjudged(&file) => (UNREADABLE, Some(gap)),
                Err(Rejection::Unreadable(mut gap)) => {
                    gap.add(&file.inside.name, "", "if the game opens this save, send it again for custody: it is then kept unjudged, and play goes on");
                    return Err(gap);
                }
            },
        };
        let unread = unread_part(&stored(files), next == self.sender);
        let mut ruled = battle.pass_unread(reason, gap.as_ref(), unread, &self.readers())?;
        self.add_remarks(&mut ruled.reports, gap.as_ref().map(remarks::why_unread).as_slice(), &[]);
        Ok(ruled)
    }

    /// Nothing is judged, and the sender's own report is a check of the save so far.
    fn keep_unended(
        &self,
        battle: &mut AnyBattle,
        save: &Contents,
        files: &mut [OpenFile],
    ) -> Result<Ruled, Refusal> {
        let sending = Sending { heading: Heading::Overruled, ..Sending::default() };
        let check = battle.clone().dry_run(save, sending, &[Reader::Side(self.sender)]);
        for file in files.iter_mut().filter(|file| file.role == Role::Both) {
            file.role = Role::Judge;
        }
        let mut ruled = battle.pass_unread(UNENDED, None, Unread::Kept, &self.readers())?;
        self.add_remarks(&mut ruled.reports, &[UNENDED.into()], &[]);
        let mut own = self.readers().into_iter().zip(&mut ruled.reports);
        if let Some((_, report)) = own.find(|(reader, _)| *reader == Reader::Side(self.sender)) {
            if let Ok(mut check) = check {
                let Report { remarks, next, .. } = report.clone();
                *report = Report { remarks, next, ..check.reports.remove(0).before_signing() };
            }
            report.remarks.push(END_THE_TURN.into());
        }
        Ok(ruled)
    }

    fn judge_file(
        &self,
        battle: &mut AnyBattle,
        inside: &Contents,
        files: &[OpenFile],
    ) -> Result<Ruled, Rejection> {
        let sending = Sending {
            confirm: &self.handling.confirm,
            passed_on: passed_on(&stored(files)),
            heading: if self.handling.custody { Heading::Overruled } else { Heading::Decides },
            ..Sending::default()
        };
        match &self.purpose {
            Purpose::Play { seed } => battle.judge(inside, sending, seed.as_deref(), &self.readers()),
            Purpose::Trial(_) => battle.judge(inside, sending, None, &self.readers()),
            Purpose::DryRun => battle.dry_run(inside, sending, &self.readers()),
        }
    }

    /// `remarks` are for both sides, and `warnings` are the sender's own business. The public reads neither.
    fn add_remarks(&self, reports: &mut [Report], remarks: &[String], warnings: &[String]) {
        for (reader, report) in
            self.readers().into_iter().zip(reports).filter(|(reader, _)| *reader != Reader::Public)
        {
            if reader != Reader::Side(self.sender.enemy()) {
                report.remarks.splice(..0, warnings.iter().cloned());
            }
            report.remarks.extend_from_slice(remarks);
        }
    }

    fn remarks_on(&self, files: &[OpenFile], evidence: Evidence) -> Vec<String> {
        match self.policy.has_opponent {
            true => remarks::remarks(self.policy, files, evidence, passed_on(&stored(files))),
            false => Vec::new(),
        }
    }

    fn warnings_on(&self, files: &[OpenFile]) -> Vec<String> {
        if self.policy.has_opponent { remarks::warnings(self.policy, files) } else { Vec::new() }
    }
}

/// Whether it holds orders, which may rightly be the same as an earlier move's.
fn may_recur(file: &OpenFile) -> bool {
    file.role.is_judged() && !file.inside.kind.is_save()
}

/// Whoever asked for a file to be judged is told if it cannot be, unless the opponent is waiting to play from it.
fn may_go_unjudged(file: &OpenFile) -> bool {
    file.sent.role.is_none()
        || file.role == Role::Both && matches!(file.inside.kind, Kind::MailedSave | Kind::EncryptedSave)
}

fn stored(files: &[OpenFile]) -> Vec<StoredFile> {
    let listed = |file: &OpenFile| StoredFile {
        name: file.sent.name.clone(),
        sha256: file.sent.sha256.clone(),
        role: file.role,
        holds_only_documents: file.inside.holds_only_documents,
        is_misnamed_save: file.is_misnamed_save(),
    };
    files.iter().map(listed).collect()
}
