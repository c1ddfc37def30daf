//! The steps that players and umpires take on a matter. The machine flags, and people decide.

use uuid::Uuid;

use super::matters::Matter;
use crate::input::capital;
use crate::record::disputes::{DisputeStep, RAISED, Verb, title_of};
use crate::record::old_games::real_rules;
use crate::record::{Entry, EntryKind, Part};
use crate::ruling::{Reader, WITHHELD};
use crate::service::access::Access;
use crate::service::games::history::quoted;
use crate::service::umpiring::requests::StepRequest;
use crate::service::{Body, Caller, Error, Result, Service};
use crate::store;

impl Access {
    /// The sentence that this reader is told of a step, if any.
    pub fn tell_step(&self, step: &DisputeStep) -> Option<String> {
        let who = self.name_of_account(step.account);
        let seq = step.seq;
        if !self.may_read(step) {
            if !step.verb.is_ruling() || self.reader == Reader::Public {
                return None;
            }
            return Some(format!(
                "{who} ruled on a finding in move {seq} that your side has not been shown."
            ));
        }
        let what = match &*step.matter {
            WITHHELD => format!("a violation in move {seq}"),
            matter if matter.starts_with(RAISED) => format!("{} to move {seq}", title_of(matter)),
            rule => format!("\"{}\" in move {seq}", title_of(rule)),
        };
        let offender = capital(&step.against);
        let deed = match step.verb {
            Verb::Explain if step.is_private => format!("explained {what}, for the umpire only"),
            Verb::Explain => format!("explained {what}"),
            Verb::LetStand if step.is_waiver => format!("let {what} stand, with no penalty"),
            Verb::AcceptPenalty => format!("accepted the book's penalty on {offender} for {what}"),
            Verb::LetStand => format!("let {what} stand"),
            Verb::AskReplay => format!("asked for the turn again, over {what}"),
            Verb::CallUmpire => format!("called the umpire over {what}"),
            Verb::Raise => match &step.about {
                Some(about) => format!("raised {what}, about: {}", about.trim_end_matches('.')),
                None => format!("raised {what}"),
            },
            Verb::Dismiss => format!("dismissed {what}"),
            Verb::Warn => format!("warned {offender} for {what}"),
            Verb::Penalise => {
                format!("set a penalty of {} victory points on {offender} for {what}", step.points)
            }
            Verb::OrderReplay => format!("ordered a replay for {what}"),
        };
        Some(format!("{who} {deed}.{}", quoted(step.text.as_deref())))
    }

    /// The sides that will read a step on `matter`, unless it is private.
    fn sides_to_tell(&self, part: &Part, matter: &str, entries: &[Entry]) -> Vec<String> {
        // With no umpire, nobody but the other side could answer it.
        if !self.has_umpire() || matter.starts_with(RAISED) {
            return self.game.sides().into();
        }
        let was_told = |side: &String| {
            entries.iter().any(|entry| match &entry.kind {
                EntryKind::Step(step) => {
                    step.seq == part.seq() && step.matter == matter && step.told.contains(side)
                }
                _ => false,
            })
        };
        let settled = self.game.status.settlements.applied_to(part);
        let knows = |side: &String| settled.matters_of(Some(side)).contains(matter) || was_told(side);
        self.game.sides().into_iter().filter(knows).collect()
    }

    /// The name of the matter that the caller means, if he may do that about it.
    fn name_matter(&self, part: &Part, matters: Vec<Matter>, asked: &StepRequest) -> Result<String> {
        let verb = asked.r#do;
        let mut of_move = matters.into_iter().filter(|matter| matter.seq == asked.seq.get());
        if verb == Verb::Raise {
            if self.is_side(&part.side) {
                return Err(Error::Forbidden("That is your own side's move.".into()));
            }
            let raised = of_move.filter(|matter| matter.rule.starts_with(RAISED)).count();
            return Ok(format!("{RAISED}{}", raised + 1));
        }
        let rules = real_rules(part, asked.rule.as_deref().unwrap_or_default());
        let matter = of_move.find(|matter| rules.contains(&matter.rule.as_str()));
        let matter = matter.ok_or(Error::NotFound("Your report of that move has no such finding.".into()))?;
        if matter.may.contains(&verb) {
            return Ok(matter.rule);
        }
        let is_his_part = if self.reader == Reader::Umpire {
            verb.is_ruling()
        } else if self.is_side(&part.side) {
            verb == Verb::Explain
        } else {
            !verb.is_ruling() && verb != Verb::Explain
        };
        if !is_his_part {
            let parts = if self.has_umpire() {
                "The offender explains a finding, his opponent answers it, and the umpire rules."
            } else {
                "The offender explains a finding, and his opponent answers it."
            };
            return Err(Error::Forbidden(parts.into()));
        }
        Err(Error::Conflict("finding", self.why_not_now(verb, &matter)))
    }

    /// For a step that is the caller's to take, but that the matter does not allow as it stands.
    fn why_not_now(&self, verb: Verb, matter: &Matter) -> String {
        if self.game.status.moves.is_undone(matter.seq) {
            return "That move has been undone.".into();
        }
        let reason = match verb {
            Verb::AskReplay | Verb::OrderReplay if !matter.may.is_empty() => {
                "That move cannot be played again: play has gone on, it has been asked for or undone already, or the \
                 terms forbid it."
            }
            Verb::AcceptPenalty if self.has_umpire() => {
                "The book's penalty stands unless the umpire rules otherwise."
            }
            Verb::AcceptPenalty if matter.book_penalty.is_none() => {
                "That finding has no penalty in the book."
            }
            _ => return format!("That finding is already marked \"{}\".", matter.status),
        };
        reason.into()
    }
}

impl Service {
    pub async fn take_step(&self, caller: &Caller, id: Uuid, body: Body<StepRequest>) -> Result<Vec<Matter>> {
        let mut change = self.begin_change(caller, id).await?;
        let access = &change.access;
        access.party("act on a finding")?;
        let asked = body.parse()?.checked()?;
        let is_private = asked.private && asked.r#do == Verb::Explain;
        if (is_private || asked.r#do == Verb::CallUmpire) && !access.has_umpire() {
            let reason = "In this game the players settle findings between themselves.";
            return Err(Error::Conflict("no-umpire", reason.into()));
        }
        let part = crate::service::turns::read::turn(&mut change.db, id, asked.seq.get()).await?;
        let entries = store::record::entries(&mut change.db, id).await?;
        let book = self.present_book(&mut change.db, &access.game).await?;
        let defensive_fire = access.defensive_fire(&mut change.db, &entries).await?;
        let matter =
            access.name_matter(&part, access.matters(&entries, book.as_deref(), &defensive_fire), &asked)?;
        let told =
            if is_private { vec![part.side.clone()] } else { access.sides_to_tell(&part, &matter, &entries) };
        let (verb, seq, points) = (asked.r#do, asked.seq.get(), asked.penalty_points());
        let text = asked.text.map(String::from);
        let about = asked.about.map(String::from).or(asked.rule.map(String::from));
        let is_waiver = verb == Verb::LetStand && !access.has_umpire();
        let sets_book_penalty_aside = is_waiver || matches!(verb, Verb::Dismiss | Verb::Penalise);
        let automatic = match access.game.status.book_penalty(seq, &matter) {
            Some(penalty) if sets_book_penalty_aside => penalty.points,
            _ => 0,
        };
        let step = DisputeStep {
            account: caller.account,
            seq,
            matter,
            verb,
            against: part.side,
            text: if is_private { None } else { text.clone() },
            about: if verb == Verb::Raise { about } else { None },
            points,
            automatic,
            is_waiver,
            told,
            is_private,
        };
        let entry = change.enter(EntryKind::Step(step.into())).await?;
        if is_private && let Some(words) = text {
            store::record::add_private_words(&mut change.db, &entry, &words).await?;
        }
        if verb == Verb::OrderReplay {
            self.go_back(&mut change, caller, seq, Vec::new(), None).await?;
        }
        change.commit().await?;
        self.matters(caller, id).await
    }
}
