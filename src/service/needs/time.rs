//! Pauses, passed deadlines and claims.

use super::{Answer, Asker, Asking, Need, Subject, YES_OR_NO};
use crate::mail::instant;
use crate::record::EntryKind;
use crate::record::timing::{Claim, ClockAct, Stoppage, length};
use crate::service::now;

impl Asking<'_> {
    /// A request for one, or a clock that waits to be set running.
    pub(super) fn pause(&self) -> Option<Need> {
        let timing = &self.access.game.status.timing;
        let holder = timing.holder.as_deref()?;
        if timing.is_held() {
            return Some(self.stoppage(holder));
        }
        let side = timing.wants_pause.as_deref()?;
        let (who, words) = self.asker(side, |entry| match entry {
            EntryKind::Clock { account, act: ClockAct::Pause { .. }, note, .. } => {
                Some((*account, note.clone()))
            }
            _ => None,
        });
        let mut need = Need { words, ..Need::new(Subject::Pause, format!("{} for a pause.", who.asks())) };
        self.offer_answers(&mut need, side);
        if self.access.directs {
            need.answers = YES_OR_NO.into();
        }
        if need.awaits_caller {
            need.notes.push("It stops the clock until either side sets it running.".into());
        }
        let whose = if self.access.is_side(side) { "Your" } else { "The" };
        need.lost_by_moving = Some(format!("{whose} request for a pause lapses."));
        Some(need)
    }

    fn stoppage(&self, holder: &str) -> Need {
        let is_for_file = self.access.game.status.timing.stopped_at(now()) == Some(Stoppage::CannotOpen);
        let text = if is_for_file {
            let who = if self.has_move() { "You".into() } else { self.players_of(holder) };
            format!("{who} cannot open the last file, so the clock is stopped.")
        } else {
            "The game is paused.".into()
        };
        let mut need = Need::new(Subject::Stoppage, text);
        if self.side().is_some() || self.access.directs {
            need.answers.push(Answer::Resume);
        }
        if is_for_file && self.side().is_some() && !self.has_move() {
            need.awaits_caller = true;
            need.notes.push("To send it again, ask to undo your move.".into());
        }
        need
    }

    /// A claim, or a deadline that the other side has passed.
    pub(super) fn lateness(&self) -> Option<Need> {
        let timing = &self.access.game.status.timing;
        if let Some(claim) = &timing.claim {
            return Some(self.claim(claim));
        }
        let may_be_claimed = timing.grounds(now()).is_some();
        let is_overdue = may_be_claimed || timing.due().is_some_and(|due| due <= now());
        if !is_overdue || self.has_move() {
            return None;
        }
        let who = self.players_of(timing.holder.as_deref()?);
        let text = format!("The move has been with {who} for {}.", length(now() - timing.began));
        let mut need = Need::new(Subject::Overdue, text);
        need.notes.extend(self.access.deadline_in_words());
        if may_be_claimed && self.side().is_some() {
            need.ask_caller(&[Answer::Claim]);
            need.notes.push("A claim sends the dates to both sides, and asks for a ruling.".into());
        }
        if timing.terms.is_some() && (self.side().is_some() || self.access.directs) {
            need.answers.push(Answer::AllowTime);
        }
        Some(need)
    }

    fn claim(&self, claim: &Claim) -> Need {
        let access = self.access;
        let timing = &access.game.status.timing;
        let at = |time| instant(time, access.zone.as_deref());
        let (who, words) = self.asker("the other side", |entry| match entry {
            EntryKind::Clock { account, act: ClockAct::Claim(_), note, .. } => Some((*account, note.clone())),
            _ => None,
        });
        let late = if self.has_move() {
            "your move".into()
        } else {
            format!("the move of {}", self.players_of(&claim.against))
        };
        let about = Subject::Claim { against: claim.against.clone() };
        let text = format!("{} that {late} is late.", who.opening("claimed", "claims"));
        let mut need = Need { words, ..Need::new(about, text) };
        let closing = access.may_be_closed_from();
        let ruler = if access.has_umpire() { "The umpire" } else { "The organiser or the operator" };
        if access.directs {
            need.ask_caller(&[Answer::RuleForfeit, Answer::RuleUnfinished, Answer::AllowTime]);
            need.notes.push(format!(
                "That side has had the move since {}. Reminders sent: {}.",
                at(claim.began),
                claim.reminded.len()
            ));
        } else if self.has_move() {
            let may_ask = !timing.is_held() && timing.wants_pause.is_none();
            need.ask_caller(if may_ask { &[Answer::AskPause] } else { &[] });
            need.notes.push(format!("Sending your move ends the claim. {ruler} may rule on it."));
            if let (Some(from), Asker::Named(claimant)) = (closing, &who) {
                need.notes.push(format!("From {}, {claimant} may close the game as unfinished.", at(from)));
            }
        } else if self.side().is_some() {
            need.notes.push(format!("{ruler} may rule on it."));
            match closing {
                Some(from) if from <= now() && !timing.is_held() => need.ask_caller(&[Answer::Close]),
                Some(from) => need.notes.push(format!(
                    "If no move has come by {}, you may close the game as unfinished.",
                    at(from)
                )),
                None => {}
            }
            need.answers.push(Answer::AllowTime);
        }
        need
    }
}
