//! What a move's files come to. Sending them and checking them before signing both ask here.

use super::parcels::{Custom, Earlier, Parcel, assign_roles};
use super::{Result, off_thread};
use crate::contest::{Contest, Ruled};
use crate::engine::{Evidence, Rejection};
use crate::formats::battles::Clocked;
use crate::formats::orders::same_words;
use crate::formats::{Contents, Kind, Refusal, one_of};
use crate::game::Side;
use crate::record::{Ending, Handling, Role};
use crate::report::{Reader, Report, Situation, ToPlay};
use crate::store::games::Game;
use crate::store::{self, Db};

const ASKED: &str = "The sender asked for this move to go in custody, so it was not judged.";
const NOTHING_READABLE: &str =
    "This move held no file that the arbiter can judge, so it was kept and passed on unread.";
const UNREADABLE: &str = "The arbiter could not read this save, so it was kept unjudged.";

pub struct Outcome {
    pub roles: Vec<Role>,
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
    has_fog: bool,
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
    let last = if battle.is_none() { last_files(db, game).await? } else { Vec::new() };
    let custom =
        Custom { has_scenario: battle.is_some(), forwards_saves: !game.fog || game.terms.forward_saves };
    let scales = Scales {
        sides: game.sides(),
        sender,
        has_fog: game.fog,
        custom,
        handling,
        is_rehearsal,
        seed: game.dice_seed.clone(),
    };
    off_thread(move || {
        let last = last.iter().find_map(|(name, bytes)| Contents::of(name, bytes).ok()?.heading());
        let outcome = scales.weigh(battle, last, &parcels)?;
        Ok((parcels, outcome))
    })
    .await
}

async fn last_files(db: &mut Db, game: &Game) -> Result<Vec<(String, Vec<u8>)>> {
    let mut files = Vec::new();
    for file in
        store::record::turn(db, game.id, game.last_standing()).await?.into_iter().flat_map(|turn| turn.files)
    {
        files.push((file.name, store::record::blob(db, game.id, &file.sha256).await?));
    }
    Ok(files)
}

impl Scales {
    fn weigh(&self, battle: Option<Contest>, last: Option<Clocked>, parcels: &[Parcel]) -> Result<Outcome> {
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
        let roles = assign_roles(self.custom, parcels, &contents)?;

        let files: Vec<_> = parcels
            .iter()
            .zip(&contents)
            .zip(&roles)
            .map(|((parcel, inside), role)| (parcel, inside, *role))
            .collect();
        let may_recur = |(_, inside, role): &&File| role.is_judged() && inside.kind != Kind::Save;
        refuse_repeats(files.iter().filter(|file| !may_recur(file)), self.handling.custody)?;
        let remarks = self.check_headings(&files, |inside| match &battle {
            Some(battle) => battle.hex().map_or(Ok(()), |battle| battle.check_heading(inside)),
            None => follows(last.as_ref(), inside),
        })?;
        let keeps_move = next == self.sender;
        let Some(battle) = battle else {
            let next = ToPlay::in_custody(&self.sides[next]);
            let report = |reader: Reader| {
                Report::of_custody(reader, &self.sides, self.sender, next.clone(), &remarks, &[])
            };
            let reports = self.readers().into_iter().map(report).collect();
            return Ok(Outcome {
                roles,
                evidence: Evidence::Custody,
                keeps_move,
                reports,
                next: Ok(next),
                state: None,
                position: None,
                is_irrevocable: false,
            });
        };

        let judged = self.judge(battle, &files, keeps_move);
        if judged.is_err() {
            refuse_repeats(files.iter().filter(may_recur), false)?;
        }
        let (battle, mut judgement) = judged?;
        if let Some((parcel, ..)) = files.iter().filter(may_recur).find(|(parcel, ..)| {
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
        judgement.remarks().extend(remarks.into_iter().chain(self.delivery_remark(&files)));
        let ending = battle.ended_by().map_or(Ending::LastTurn, |(rule, sides)| Ending::Rule {
            rule,
            sides: sides.into_iter().map(|side| self.sides[side].clone()).collect(),
        });
        Ok(Outcome {
            roles,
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
        files
            .iter()
            .filter_map(|(_, inside, _)| check(inside).err())
            .for_each(|faults| refusal.merge(faults));
        let remarks =
            refusal.faults.iter().map(|fault| format!("A file was sent although {}.", fault.cause)).collect();
        if self.handling.custody { Ok(remarks) } else { refusal.or(remarks) }
    }

    fn judge(
        &self,
        mut battle: Contest,
        files: &[File],
        keeps_move: bool,
    ) -> Result<(Contest, Ruled), Refusal> {
        battle.play_on();
        let (reason, gap) = match files.iter().find(|(.., role)| role.is_judged()) {
            None => (NOTHING_READABLE, None),
            Some((_, inside, _)) if self.handling.custody && inside.kind.holds_orders() => {
                return Err(Refusal::of(
                    &inside.name,
                    "",
                    "a turn file or written orders are always judged, and cannot go in custody",
                ));
            }
            Some(_) if self.handling.custody => (ASKED, None),
            Some((parcel, inside, _)) => {
                let judged = match self.is_rehearsal {
                    true => battle.rehearse(
                        inside,
                        crate::engine::Sending { confirm: &self.handling.confirm, ..Default::default() },
                    ),
                    false => battle.judge(
                        inside,
                        crate::engine::Sending { confirm: &self.handling.confirm, ..Default::default() },
                        self.seed.as_deref(),
                    ),
                };
                match judged {
                    Ok(judgement) => return Ok((battle, judgement)),
                    Err(Rejection::Refused(refusal)) => return Err(refusal),
                    Err(Rejection::Unreadable(gap)) if parcel.role.is_none() => (UNREADABLE, Some(gap)),
                    Err(Rejection::Unreadable(mut gap)) => {
                        gap.add(&inside.name, "", "if the game opens this save, send it again for custody: it is then kept unjudged, and play goes on");
                        return Err(gap);
                    }
                }
            }
        };
        let judgement = battle.pass_unread(reason, gap.as_ref(), keeps_move)?;
        Ok((battle, judgement))
    }

    fn delivery_remark(&self, files: &[File]) -> Option<String> {
        let (_, _, role) =
            files.iter().find(|(_, inside, _)| inside.kind == Kind::Save).filter(|_| self.has_fog)?;
        let remark = match role.is_forwarded() {
            true => {
                "A readable save went to the opponent, as the terms allow. It shows both armies to anyone who opens it."
            }
            false if files.len() == 1 => {
                "The save shows both armies, so it was not passed on, and no other file came with it."
            }
            false => return None,
        };
        Some(remark.into())
    }
}

type File<'a> = (&'a Parcel, &'a Contents<'a>, Role);

fn refuse_repeats<'a>(
    files: impl Iterator<Item = &'a File<'a>>,
    allow_other_games: bool,
) -> Result<(), Refusal> {
    let mut refusal = Refusal::default();
    for (parcel, ..) in files {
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
