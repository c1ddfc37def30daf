//! What players and umpires do about findings. The machine flags, and people decide.

use std::collections::BTreeMap;

use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::record::disputes::{Status, Step, Verb};
use crate::record::{Entry, EntryKind, Turn, Undoer};
use crate::ruling::{Level, Reader, Report, WITHHELD};
use crate::service::access::Access;
use crate::service::games::history::{Happened, quoted};
use crate::service::locked_game::GameChange;
use crate::service::umpiring::requests::StepRequest;
use crate::service::{Body, Caller, Error, Result, Service};
use crate::store;

const RAISED: &str = "raised-";

/// All of one rule's findings in one move, or one that was raised by hand.
#[derive(Serialize, ToSchema)]
pub struct Matter {
    pub seq: i32,
    /// Send this back as `rule`.
    pub rule: String,
    /// Absent for one raised by hand.
    pub level: Option<Level>,
    pub about: Option<String>,
    pub against: String,
    pub player: String,
    pub status: Status,
    pub points: u32,
    pub steps: Vec<Happened>,
    /// What the caller may do about it.
    pub may: Vec<Verb>,
}

/// How often one player was flagged under one rule, in moves.
#[derive(Default, Serialize, ToSchema)]
pub struct Total {
    pub player: String,
    pub rule: String,
    /// These three leave out what was dismissed.
    pub violations: u32,
    pub queries: u32,
    pub raised: u32,
    pub dismissed: u32,
    pub points: u64,
}

pub fn totals(matters: impl IntoIterator<Item = Matter>) -> Vec<Total> {
    let mut totals: BTreeMap<_, Total> = BTreeMap::new();
    for matter in matters {
        let rule = if matter.level.is_some() { matter.rule } else { "raised by hand".into() };
        let total = totals.entry((matter.player.clone(), rule.clone())).or_insert(Total {
            player: matter.player,
            rule,
            ..Total::default()
        });
        total.points += u64::from(matter.points);
        *match (matter.status, matter.level) {
            (Status::Dismissed, _) => &mut total.dismissed,
            (_, Some(Level::Violation)) => &mut total.violations,
            (_, Some(_)) => &mut total.queries,
            (_, None) => &mut total.raised,
        } += 1;
    }
    totals.into_values().collect()
}

impl Access {
    pub fn tell_step(&self, step: &Step) -> Option<String> {
        let who = self.name_of_account(step.account);
        let seq = step.seq;
        if !self.may_read(step) {
            let is_told = step.verb.is_ruling() && self.reader != Reader::Public;
            return is_told.then(|| {
                format!("{who} ruled on a finding in move {seq} that your side has not been shown.")
            });
        }
        let what = match &*step.matter {
            WITHHELD => format!("the withheld finding in move {seq}"),
            matter if matter.starts_with(RAISED) => {
                format!("objection {} to move {seq}", &matter[RAISED.len()..])
            }
            rule => format!("{rule} in move {seq}"),
        };
        let deed = match step.verb {
            Verb::Explain if step.is_private => format!("explained {what}, for the umpire only"),
            Verb::Explain => format!("explained {what}"),
            Verb::LetStand => format!("let {what} stand"),
            Verb::AskReplay => format!("asked for the turn again, over {what}"),
            Verb::CallUmpire => format!("called the umpire over {what}"),
            Verb::Raise => format!(
                "raised {what}{}",
                step.about
                    .as_ref()
                    .map(|about| format!(", about: {}", about.trim_end_matches('.')))
                    .unwrap_or_default()
            ),
            Verb::Dismiss => format!("dismissed {what}"),
            Verb::Warn => format!("warned {} for {what}", step.against),
            Verb::Penalise => {
                format!("set a penalty of {} victory points on {} for {what}", step.points, step.against)
            }
            Verb::OrderReplay => format!("ordered a replay for {what}"),
        };
        Some(format!("{who} {deed}.{}", quoted(step.text.as_deref())))
    }

    /// As this reader knows them, in the order of the moves.
    pub fn matters(&self, entries: &[Entry]) -> Vec<Matter> {
        let sides = self.game.sides();
        let view = if self.sees_all() { Reader::Umpire } else { self.reader }.name(&sides);
        let turns: Vec<_> = entries
            .iter()
            .filter_map(|entry| if let EntryKind::Turn(turn) = &entry.kind { Some(&**turn) } else { None })
            .collect();
        let open = |turn: &Turn, rule: &str, level| {
            let is_undone = self.game.status.moves.is_undone(turn.seq());
            let is_answered = turns.iter().any(|later| {
                later.seq() > turn.seq()
                    && later.side != turn.side
                    && !self.game.status.moves.is_undone(later.seq())
            });
            let untouched = if is_undone {
                Status::Replayed
            } else if is_answered {
                Status::PlayedOn
            } else {
                Status::Open
            };
            let dispute = self.game.status.dispute(turn.seq(), rule);
            let status = dispute.map_or(untouched, |dispute| dispute.status);
            Matter {
                seq: turn.seq(),
                rule: rule.into(),
                level,
                about: None,
                against: turn.side.clone(),
                player: self.name_of_seat(turn.seat).into(),
                status,
                points: dispute.map_or(0, |dispute| dispute.points),
                steps: Vec::new(),
                may: self.choices(
                    turn,
                    dispute.is_some_and(|dispute| dispute.status.is_ruled()),
                    status,
                    untouched == Status::Open && !self.game.is_over(),
                ),
            }
        };
        let flagged = turns.iter().flat_map(|turn| {
            turn.flagged.get(view).into_iter().flatten().map(|(rule, level)| open(turn, rule, Some(*level)))
        });
        let mut matters: Vec<_> = flagged.collect();
        for entry in entries {
            let EntryKind::Step(step) = &entry.kind else { continue };
            let (Some(turn), true) = (turns.iter().find(|turn| turn.seq() == step.seq), self.may_read(step))
            else {
                continue;
            };
            let place = matters
                .iter()
                .position(|matter| (matter.seq, &matter.rule) == (step.seq, &step.matter))
                .unwrap_or_else(|| {
                    matters.push(Matter { about: step.about.clone(), ..open(turn, &step.matter, None) });
                    matters.len() - 1
                });
            matters[place].steps.extend(self.tell(entry));
        }
        matters.sort_by_key(|matter| matter.seq);
        matters
    }

    fn choices(&self, turn: &Turn, is_ruled: bool, status: Status, may_replay: bool) -> Vec<Verb> {
        let undoer = self.game.terms.undo;
        let mut verbs = match self.reader {
            Reader::Public => Vec::new(),
            Reader::Umpire => vec![Verb::Dismiss, Verb::Warn, Verb::Penalise, Verb::OrderReplay],
            _ if self.is_side(&turn.side) => vec![Verb::Explain],
            _ if is_ruled => Vec::new(),
            _ => vec![Verb::LetStand, Verb::AskReplay, Verb::CallUmpire],
        };
        verbs.retain(|verb| match verb {
            Verb::CallUmpire if !self.has_umpire() => false,
            Verb::AskReplay | Verb::OrderReplay if undoer == Undoer::Never => false,
            Verb::AskReplay => may_replay && status != Status::ReplayAsked,
            Verb::OrderReplay => may_replay && undoer != Undoer::BothSides,
            Verb::LetStand | Verb::CallUmpire => verb.leads_to() != Some(status),
            _ => true,
        });
        verbs
    }
}

impl Service {
    pub async fn matters(&self, caller: &Caller, id: Uuid) -> Result<Vec<Matter>> {
        let mut db = self.pool.begin_with(store::SNAPSHOT).await?;
        let access = Access::open(&mut db, caller, id).await?;
        access.party("read the disputes")?;
        Ok(access.matters(&store::record::entries(&mut db, id).await?))
    }

    pub async fn take_step(&self, caller: &Caller, id: Uuid, body: Body<StepRequest>) -> Result<Vec<Matter>> {
        let mut change = self.begin_change(caller, id).await?;
        change.access.party("act on a finding")?;
        let asked = body.read()?;
        let is_private = asked.private && asked.r#do == Verb::Explain;
        if (is_private || asked.r#do == Verb::CallUmpire) && !change.access.has_umpire() {
            return Err(Error::Conflict("no-umpire", "This game has no umpire.".into()));
        }
        let turn = crate::service::turns::read::turn(&mut change.db, id, asked.seq).await?;
        let matter = name_matter(&mut change, &turn, &asked).await?;
        // A step tells a side no more than its own report did.
        let is_common = matter == WITHHELD || matter.starts_with(RAISED);
        let knows = |side: &String| {
            is_common || turn.flagged.get(side).is_some_and(|rules| rules.contains_key(&matter))
        };
        let is_told = |side: &String| knows(side) && !(is_private && *side != turn.side);
        let told = change.game.sides().into_iter().filter(is_told).collect();
        let report: Report = serde_json::from_slice(
            &change.access.issued_report(&mut change.db, &turn, Reader::Umpire).await?,
        )?;
        let set_aside = report
            .findings
            .iter()
            .filter(|finding| finding.rule == matter && matches!(asked.r#do, Verb::Dismiss | Verb::Penalise));
        let automatic = set_aside
            .map(|finding| u64::from(finding.penalty.unwrap_or(0)) * finding.units.len().max(1) as u64)
            .sum();
        let StepRequest { r#do: verb, seq, text, points, about, rule, .. } = asked;
        let about = about.or(rule).filter(|_| verb == Verb::Raise);
        let step = Step {
            account: caller.account,
            seq,
            matter,
            verb,
            against: turn.side,
            text: text.clone().filter(|_| !is_private),
            about,
            points,
            automatic,
            told,
            is_private,
        };
        let entry = change.enter(EntryKind::Step(step.into())).await?;
        if let Some(words) = text.filter(|_| is_private) {
            store::record::add_private_words(&mut change.db, &entry, &words).await?;
        }
        if verb == Verb::OrderReplay {
            self.go_back(&mut change, caller, seq, Vec::new(), None).await?;
        }
        change.commit().await?;
        self.matters(caller, id).await
    }
}

/// The matter that the caller means, if he may do that about it.
async fn name_matter(change: &mut GameChange, turn: &Turn, asked: &StepRequest) -> Result<String> {
    let matters = change.access.matters(&store::record::entries(&mut change.db, change.game.id).await?);
    let mut of_move = matters.into_iter().filter(|matter| matter.seq == asked.seq);
    if asked.r#do == Verb::Raise {
        return match change.access.is_side(&turn.side) {
            true => Err(Error::Forbidden("That is your own side's move.".into())),
            false => Ok(format!(
                "{RAISED}{}",
                1 + of_move.filter(|matter| matter.rule.starts_with(RAISED)).count()
            )),
        };
    }
    let matter = of_move.find(|matter| Some(&matter.rule) == asked.rule.as_ref());
    let matter = matter.ok_or(Error::NotFound("Your report of that move has no such finding.".into()))?;
    let is_his_part = match change.access.reader {
        Reader::Umpire => asked.r#do.is_ruling(),
        _ => !asked.r#do.is_ruling() && (asked.r#do == Verb::Explain) == change.access.is_side(&turn.side),
    };
    match (is_his_part, matter.may.contains(&asked.r#do), asked.r#do) {
        (_, true, _) => Ok(matter.rule),
        (false, ..) => Err(Error::Forbidden("The offender explains a finding, his opponent answers it, and the umpire rules.".into())),
        (.., Verb::AskReplay | Verb::OrderReplay) => Err(Error::Conflict(
            "finding",
            "That move cannot be played again: play has gone on, it has been asked for or undone already, or the terms forbid it.".into(),
        )),
        _ => Err(Error::Conflict("finding", format!("That finding is already marked \"{}\".", matter.status))),
    }
}
