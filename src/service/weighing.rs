//! What a move's files come to. Sending them and checking them before signing both ask here.

use super::file_remarks;
use super::file_roles::{Custom, File, assign_roles};
use super::parcels::{Earlier, Parcel};
use super::{Result, off_thread};
use crate::contest::{Contest, Ruled};
use crate::engine::{Evidence, Rejection, Sending};
use crate::formats::battles::Clocked;
use crate::formats::orders::same_words;
use crate::formats::{Contents, Kind, Refusal, one_of};
use crate::game::{PlayedBy, Side};
use crate::record::{Ending, Handling, Role, StoredFile, judged_place, passed_on};
use crate::report::{Reader, Report, Situation, ToPlay};
use crate::store::games::Game;
use crate::store::{self, Db};

const ASKED: &str = "The sender asked for this move to go in custody, so it was not judged.";
const NOTHING_READABLE: &str =
    "This move held no file that the arbiter can judge, so it was kept and passed on unread.";
const ENCRYPTED: &str = "This game is played with encryption on, so its turns are passed on and not judged.";
const UNREADABLE: &str = "The arbiter could not read this save, so it was kept unjudged.";

pub struct Outcome {
    pub files: Vec<StoredFile>,
    pub evidence: Evidence,
    /// The sender has the next move too.
    pub keeps_move: bool,
    pub is_irrevocable: bool,
    /// For a check before signing, only the sender's.
    pub reports: Vec<Report>,
    pub next: Result<ToPlay, Ending>,
    pub state: Option<Vec<u8>>,
    /// For a check before signing: how the sender would then stand.
    pub position: Option<Situation>,
}

struct Scales {
    sides: [String; 2],
    sender: Side,
    custom: Custom,
    handling: Handling,
    is_rehearsal: bool,
    seed: Option<String>,
}

pub async fn weigh(
    db: &mut Db,
    (game, battle): (&Game, Option<Contest>),
    sender: Side,
    (parcels, handling): (Vec<Parcel>, Handling),
    is_rehearsal: bool,
) -> Result<(Vec<Parcel>, Outcome)> {
    let last = last_passed_on(db, game).await?;
    let scales = Scales {
        sides: game.sides(),
        sender,
        custom: Custom::of(game),
        handling,
        is_rehearsal,
        seed: game.dice_seed.clone(),
    };
    off_thread(move || {
        let outcome = scales.weigh(battle, &last, &parcels)?;
        Ok((parcels, outcome))
    })
    .await
}

/// What the last move that stands passed on.
#[derive(Default)]
struct LastMove {
    seq: i32,
    side: String,
    files: Vec<(String, Vec<u8>)>,
}

async fn last_passed_on(db: &mut Db, game: &Game) -> Result<LastMove> {
    let Some(turn) = store::record::turn(db, game.id, game.last_standing()).await? else {
        return Ok(LastMove::default());
    };
    let mut files = Vec::new();
    for file in turn.files.iter().filter(|file| file.role.is_forwarded()) {
        files.push((file.name.clone(), store::record::blob(db, game.id, &file.sha256).await?));
    }
    Ok(LastMove { seq: turn.seq(), side: turn.side, files })
}

impl LastMove {
    fn saves(&self) -> Vec<Contents<'_>> {
        let opened = self.files.iter().filter_map(|(name, bytes)| Contents::of(name, bytes).ok());
        opened.filter(|inside| inside.kind.is_save()).collect()
    }

    /// Zipping or unzipping a save changes the file's hash, and does not make it a new turn.
    fn refuse_repacked(&self, saves: &[Contents], files: &[File], sender: &str) -> Result<(), Refusal> {
        let is_repeat = |file: &&File| saves.iter().any(|save| save.bytes == file.inside.bytes);
        let Some(file) = files.iter().find(is_repeat) else { return Ok(()) };
        let earlier = if self.side == sender { Earlier::Sent(self.seq) } else { Earlier::Received(self.seq) };
        Err(Refusal::of(&file.parcel.name, "", earlier))
    }
}

impl Scales {
    fn weigh(&self, battle: Option<Contest>, last: &LastMove, parcels: &[Parcel]) -> Result<Outcome> {
        let mut refusal = Refusal::default();
        let opened = parcels.iter().filter_map(|parcel| {
            Contents::of(&parcel.name, &parcel.bytes).map_err(|faults| refusal.merge(faults)).ok()
        });
        let contents: Vec<_> = opened.collect();
        refusal.or(())?;
        let next = self
            .handling
            .next
            .as_ref()
            .map_or(Some(self.sender.enemy()), |name| Side::named(name, &self.sides));
        let next =
            next.ok_or_else(|| Refusal::of("dispatch", "next", format!("expected {}", one_of(&self.sides))))?;
        let mut files = assign_roles(self.custom, parcels, &contents)?;

        // A spare save is neither judged nor passed on, so nothing about it is a reason to refuse the move.
        let used: Vec<_> = files.iter().filter(|file| !file.is_spare(&files)).copied().collect();
        let may_recur = |file: &&File| file.role.is_judged() && !file.inside.kind.is_save();
        refuse_repeats(used.iter().filter(|file| !may_recur(file)), self.handling.custody)?;
        let last_saves = last.saves();
        last.refuse_repacked(&last_saves, &used, &self.sides[self.sender])?;
        let last_heading = last_saves.iter().find_map(Contents::heading);
        let mut remarks = self.check_headings(&used, |inside| match &battle {
            Some(battle) => battle.hex().map_or(Ok(()), |battle| battle.check_heading(inside)),
            None => follows(last_heading.as_ref(), inside),
        })?;
        let warnings = file_remarks::warnings(self.custom, &files);
        let keeps_move = next == self.sender;
        let Some(battle) = battle else {
            remarks.extend(self.remarks_on(&files, Evidence::Custody));
            let next = ToPlay::in_custody(&self.sides[next]);
            let report = |reader: Reader| {
                Report::of_custody(reader, &self.sides, self.sender, next.clone(), &remarks, &warnings)
            };
            let reports = self.readers().into_iter().map(report).collect();
            return Ok(Outcome {
                files: stored(&files),
                evidence: Evidence::Custody,
                keeps_move,
                reports,
                next: Ok(next),
                state: None,
                position: None,
                is_irrevocable: false,
            });
        };

        let judged = self.judge(battle, &mut files, keeps_move);
        if judged.is_err() {
            refuse_repeats(used.iter().filter(may_recur), false)?;
        }
        let (battle, mut judgement) = judged?;
        if let Some(File { parcel, .. }) = used.iter().filter(may_recur).find(|File { parcel, .. }| {
            matches!(parcel.earlier, Some(Earlier::Sent(_))) && judgement.unnamed_turn().is_some()
        }) {
            let cause = parcel.earlier.iter().map(|earlier| {
                format!(
                    "{earlier}, or head the same orders \"Turn {}\"",
                    judgement.unnamed_turn().unwrap_or(1)
                )
            });
            return Err(Refusal::of(&parcel.name, "", cause.collect::<String>()).into());
        }
        remarks.extend(self.remarks_on(&files, judgement.evidence()));
        judgement.remarks().extend(remarks);
        if let Ruled::Hex(judgement) = &mut judgement {
            judgement.warnings.extend(warnings);
        }
        let ending = battle.ended_by().map_or(Ending::LastTurn, |(rule, sides)| Ending::Rule {
            rule,
            sides: sides.into_iter().map(|side| self.sides[side].clone()).collect(),
        });
        Ok(Outcome {
            files: stored(&files),
            evidence: judgement.evidence(),
            is_irrevocable: judgement.is_irrevocable(),
            keeps_move: keeps_move && judgement.evidence() == Evidence::Custody,
            reports: self.readers().into_iter().map(|reader| battle.report(&judgement, reader)).collect(),
            next: battle.to_play().ok_or(ending),
            position: self.is_rehearsal.then(|| battle.situation(Reader::Side(self.sender))),
            state: (!self.is_rehearsal).then(|| battle.position()).transpose()?,
        })
    }

    fn readers(&self) -> Vec<Reader> {
        if self.is_rehearsal { vec![Reader::Side(self.sender)] } else { Reader::ALL.into() }
    }

    /// A heading may be misread, so a move that is sent for custody gets a remark and not a refusal.
    fn check_headings(
        &self,
        files: &[File],
        check: impl Fn(&Contents) -> Result<(), Refusal>,
    ) -> Result<Vec<String>, Refusal> {
        let mut refusal = Refusal::default();
        files.iter().filter_map(|file| check(file.inside).err()).for_each(|faults| refusal.merge(faults));
        let remarks =
            refusal.faults.iter().map(|fault| format!("A file was sent although {}.", fault.cause)).collect();
        if self.handling.custody { Ok(remarks) } else { refusal.or(remarks) }
    }

    /// It changes the roles if it has to judge a spare `.btl` in place of the `.bte`.
    fn judge(
        &self,
        mut battle: Contest,
        files: &mut Vec<File>,
        keeps_move: bool,
    ) -> Result<(Contest, Ruled), Refusal> {
        battle.play_on();
        let (reason, gap) = match judged_place(&stored(files)).map(|place| files[place]) {
            None if self.custom.is_played_by(PlayedBy::EncryptedSaves) => (ENCRYPTED, None),
            None => (NOTHING_READABLE, None),
            Some(File { inside, .. }) if self.handling.custody && inside.kind.holds_orders() => {
                return Err(Refusal::of(
                    &inside.name,
                    "",
                    "a turn file or written orders are always judged, and cannot go in custody",
                ));
            }
            Some(_) if self.handling.custody => (ASKED, None),
            Some(file) => match self.judge_file(&mut battle, file.inside, files) {
                Ok(judgement) => return Ok((battle, judgement)),
                Err(Rejection::Refused(refusal)) => return Err(refusal),
                Err(Rejection::Unreadable(gap)) if may_go_unjudged(&file) => {
                    if let Some(judgement) = self.judge_spare(&mut battle, files) {
                        return Ok((battle, judgement));
                    }
                    (UNREADABLE, Some(gap))
                }
                Err(Rejection::Unreadable(mut gap)) => {
                    gap.add(&file.inside.name, "", "if the game opens this save, send it again for custody: it is then kept unjudged, and play goes on");
                    return Err(gap);
                }
            },
        };
        let mut judgement = battle.pass_unread(reason, gap.as_ref(), keeps_move)?;
        judgement.remarks().extend(gap.as_ref().map(file_remarks::why_unread));
        Ok((battle, judgement))
    }

    fn judge_file(
        &self,
        battle: &mut Contest,
        inside: &Contents,
        files: &[File],
    ) -> Result<Ruled, Rejection> {
        let sending = Sending {
            confirm: &self.handling.confirm,
            passed_on: passed_on(&stored(files)),
            ..Sending::default()
        };
        match self.is_rehearsal {
            true => battle.rehearse(inside, sending),
            false => battle.judge(inside, sending, self.seed.as_deref()),
        }
    }

    /// Judges the `.btl` beside a `.bte` that cannot be read, which is then only passed on.
    fn judge_spare(&self, battle: &mut Contest, files: &mut Vec<File>) -> Option<Ruled> {
        let spare = *files.iter().find(|file| file.is_spare(files))?;
        let mut changed = files.clone();
        // A role that the sender signed must stand.
        changed.iter_mut().find(|file| file.role == Role::Both && file.parcel.role.is_none())?.role =
            Role::Forward;
        refuse_repeats([&spare].into_iter(), false).ok()?;
        let judgement = self.judge_file(battle, spare.inside, &changed).ok()?;
        *files = changed;
        Some(judgement)
    }

    fn remarks_on(&self, files: &[File], evidence: Evidence) -> Vec<String> {
        file_remarks::remarks(self.custom, files, evidence, passed_on(&stored(files)))
    }
}

/// Whoever asked for a file to be judged is told if it cannot be, unless the opponent is waiting to play from it.
fn may_go_unjudged(file: &File) -> bool {
    file.parcel.role.is_none()
        || file.role == Role::Both && matches!(file.inside.kind, Kind::MailedSave | Kind::EncryptedSave)
}

fn stored(files: &[File]) -> Vec<StoredFile> {
    let kept = |File { parcel, role, .. }: &File| StoredFile {
        name: parcel.name.clone(),
        sha256: parcel.sha256.clone(),
        role: *role,
    };
    files.iter().map(kept).collect()
}

fn refuse_repeats<'a>(
    files: impl Iterator<Item = &'a File<'a>>,
    allow_other_games: bool,
) -> Result<(), Refusal> {
    let mut refusal = Refusal::default();
    for File { parcel, .. } in files {
        let earlier = parcel
            .earlier
            .iter()
            .filter(|earlier| !(allow_other_games && matches!(earlier, Earlier::OtherGame(_))));
        earlier.for_each(|earlier| refusal.add(&parcel.name, "", earlier));
    }
    refusal.or(())
}

/// With no scenario, a file is held against the one before it.
fn follows(last: Option<&Clocked>, contents: &Contents) -> Result<(), Refusal> {
    let Some((last, this)) = last.zip(contents.heading()) else { return Ok(()) };
    let (was, is) = (last.turn, this.turn);
    let cause = match is.checked_sub(was) {
        _ if !same_words(&last.title, &this.title) => {
            format!(
                "this is another game's file: it is of \"{}\", and the last was of \"{}\"",
                this.title, last.title
            )
        }
        None => {
            format!("this is an earlier turn's file: it was saved in turn {is}, and the last in turn {was}")
        }
        Some(2..) => format!("this file was saved in turn {is}, but the last in turn {was}"),
        Some(_) => return Ok(()),
    };
    Err(Refusal::of(&contents.name, "", cause))
}
