//! What one party has proposed and another must answer: an undo, a result, a rulebook or an agreement.

use super::{Answer, Asker, Asking, Need, Subject, YES_OR_NO};
use crate::hexgame::model::Agreement;
use crate::record::disputes::{Verb, title_of};
use crate::record::{Ending, EntryKind, Stance, Undoer};
use crate::ruling::Reader;
use crate::service::games::book_proposal::BookProposal;
use crate::service::{Result, agreement_in_words, rules_in_words};

impl Asking<'_> {
    pub(super) fn undo(&self) -> Option<Need> {
        let (side, seq) = self.access.game.status.wants_undo.as_ref()?;
        let (who, words) = self.asker(side, |entry| match entry {
            EntryKind::UndoAsked { account, reason, .. } => Some((*account, reason.clone())),
            EntryKind::Step(step) if step.verb == Verb::AskReplay => {
                Some((step.account, if self.access.may_read(step) { step.text.clone() } else { None }))
            }
            _ => None,
        });
        let is_last_move =
            self.access.game.status.moves.parts_with(*seq).contains(&self.access.game.last_standing());
        let later = if is_last_move { "" } else { ", with all that followed it" };
        let text = format!("{} for move {seq} to be undone and played again{later}.", who.asks());
        let mut need = Need { words, ..Need::new(Subject::Undo { seq: *seq }, text) };
        need.notes.extend(self.reason_for_replay());
        let is_own = self.access.is_side(side);
        match (self.access.reader, self.access.undoer()) {
            (Reader::Umpire, Undoer::Umpire) => need.ask_caller(YES_OR_NO),
            (Reader::Umpire, Undoer::Either) => need.answers = YES_OR_NO.into(),
            (Reader::Side(_), Undoer::Umpire) if !is_own => need.notes.push("The umpire decides.".into()),
            _ => self.offer_answers(&mut need, side),
        }
        let whose = if is_own { "Your" } else { "The" };
        need.lost_by_moving = Some(format!("{whose} request to play move {seq} again lapses."));
        Some(need)
    }

    /// The finding over which the open request was made, if there is one that the reader may know of.
    fn reason_for_replay(&self) -> Option<String> {
        for entry in self.entries.iter().rev() {
            match &entry.kind {
                EntryKind::UndoAsked { .. } => return None,
                EntryKind::Step(step) if step.verb == Verb::AskReplay => {
                    let reason = format!("The reason is “{}”.", title_of(&step.matter));
                    return self.access.may_read(step).then_some(reason);
                }
                _ => {}
            }
        }
        None
    }

    pub(super) fn result(&self) -> Option<Need> {
        let game = &self.access.game;
        let Some((side, result)) = &game.status.wants_result else { return self.missing_result() };
        let (who, words) = self.asker(side, |entry| match entry {
            EntryKind::Result { account, reason, .. } => Some((*account, reason.clone())),
            _ => None,
        });
        let about = Subject::Result { result: result.clone() };
        let mut need = Need { words, ..Need::new(about, format!("{} {result}.", who.proposes())) };
        self.offer_answers(&mut need, side);
        if need.awaits_caller && !game.is_over() {
            need.notes.push("Agreeing ends the game. Sending your next move declines it.".into());
            need.lost_by_moving = Some(format!("The proposal of {result} is declined."));
        }
        Some(need)
    }

    fn missing_result(&self) -> Option<Need> {
        let game = &self.access.game;
        let ending: Ending = serde_json::from_str(game.ending.as_deref()?).ok()?;
        if game.status.result.is_some() || matches!(ending, Ending::Cancellation) {
            return None;
        }
        let mut need = Need::new(Subject::NoResult, "The game is over, and has no result yet.".into());
        need.awaits_caller = self.side().is_some();
        Some(need)
    }

    pub(super) fn rulebook(&self) -> Result<Option<Need>> {
        let Some(BookProposal { files, agreed, drops, proposer, .. }) = BookProposal::of(&self.access.game)?
        else {
            return Ok(None);
        };
        let what = if drops.is_empty() {
            "another rulebook".into()
        } else {
            format!("to drop {} for both sides, for the rest of the game", rules_in_words(&drops))
        };
        let who = match (proposer, agreed.first()) {
            (Some(account), _) => self.asker_with_account(account),
            (None, Some(side)) => Asker::Named(self.players_of(side)),
            (None, None) => Asker::Named("The organiser".into()),
        };
        let text = format!("{} {what}.", who.proposes());
        let mut need =
            Need::new(Subject::Rulebook { id: files.source_sha256.to_string(), drops: drops.clone() }, text);
        match self.side() {
            Some(own) if agreed.iter().any(|side| side == own) => need.answers.push(Answer::Withdraw),
            Some(_) => need.ask_caller(YES_OR_NO),
            None => {}
        }
        if need.awaits_caller && !drops.is_empty() {
            need.notes
                .push("Findings already made stay as they are. Sending your next move declines it.".into());
            need.lost_by_moving =
                Some(format!("The proposal to drop {} is declined.", rules_in_words(&drops)));
        }
        Ok(Some(need))
    }

    pub(super) fn agreements(&self) -> Vec<Need> {
        let Ok(own_side) = self.access.party("agree") else { return Vec::new() };
        let need = |proposal: &Stance| {
            let agreement = proposal.agreement;
            let who = self.asker_with_account(proposal.account);
            let text = format!("{} that {}.", who.proposes(), agreement_in_words(agreement));
            let mut need = Need::new(Subject::Agreement { agreement }, text);
            need.notes.extend(effect_of(agreement).map(String::from));
            let own = Stance { side: own_side.clone(), ..proposal.clone() };
            if own.answers(proposal) {
                need.ask_caller(YES_OR_NO);
            } else if own.repeats(proposal) {
                need.answers.push(Answer::Withdraw);
            }
            if agreement == Agreement::Position {
                need.lost_by_moving =
                    Some(format!("The proposal that {} lapses.", agreement_in_words(agreement)));
            }
            need
        };
        self.access.game.status.agreements.proposals.iter().map(need).collect()
    }
}

fn effect_of(agreement: Agreement) -> Option<&'static str> {
    match agreement {
        Agreement::FullView => Some(
            "That is every enemy that the arbiter reckons a side sees, with names and exact strengths. It cannot be switched back.",
        ),
        Agreement::Position => Some("Breaches are then ruled violations again, as before the unread move."),
        Agreement::Flag { .. } => None,
    }
}
