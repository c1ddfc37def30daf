//! What needs a letter's reader, in the letter.

use super::links::game_link;
use crate::mail::LetterPart;
use crate::moves::Seq;
use crate::record::disputes::Verb;
use crate::record::{Entry, EntryKind};
use crate::service::access::Access;
use crate::service::{Matter, Need, Result, Service, Subject};
use crate::store::Db;

impl Service {
    /// Those that wait for the reader of the letter about `entry`. With `has_move`, its first line gives him the move.
    pub(super) async fn needs_to_mail(
        &self,
        db: &mut Db,
        access: &Access,
        entry: &Entry,
        has_move: bool,
    ) -> Result<Vec<Need>> {
        let enclosed = if let EntryKind::Turn(turn) = &entry.kind { Some(turn.seq()) } else { None };
        // A move that he has not been shown may yet be withdrawn, so its findings wait for its own letter.
        let shown = match &access.seat {
            Some(seat) if seat.side.is_some() => seat.seen_seq.max(enclosed.unwrap_or(Seq::START)),
            _ => access.game.seq,
        };
        let mut needs = self.needs_for(db, access).await?;
        needs.retain(|need| match &need.about {
            Subject::Move => !has_move && enclosed.is_none(),
            Subject::Finding { matter } => matter.settled_by.unwrap_or(matter.seq) <= shown,
            _ => need.awaits_caller,
        });
        Ok(needs)
    }
}

pub fn needs_in_words(access: &Access, to: &str, needs: &[Need]) -> Vec<LetterPart> {
    let mut parts = Vec::new();
    let mut matters = Vec::new();
    for need in needs {
        match &need.about {
            // A player's findings share their choices, so those are given once.
            Subject::Finding { matter } => {
                matters.push(&**matter);
                parts.push(LetterPart::Text(need.text.clone()));
            }
            _ => parts.push(LetterPart::Text(paragraph(need))),
        }
    }
    parts.extend(choices(&matters).map(LetterPart::Text));
    let mut seqs: Vec<_> = matters.iter().map(|matter| matter.seq).collect();
    seqs.sort();
    seqs.dedup();
    for seq in seqs {
        let page = game_link(access, to, &format!("/moves/{seq}"));
        parts.push(LetterPart::Link(format!("Answer the findings in move {seq}"), page));
    }
    if !parts.is_empty() {
        parts.insert(0, LetterPart::Lead("What needs you".into()));
    }
    parts
}

fn paragraph(need: &Need) -> String {
    let mut sentences = vec![need.text.clone()];
    sentences.extend(need.notes.iter().cloned());
    if !need.answers.is_empty() {
        let answers: Vec<_> = need.answers.iter().map(|answer| answer.to_string().to_lowercase()).collect();
        sentences.push(format!("On the game's page you may {}.", answers.join(", or ")));
    }
    sentences.join(" ")
}

/// What a player can do about the findings that wait for him.
fn choices(matters: &[&Matter]) -> Option<String> {
    let may = |verb| matters.iter().any(|matter| matter.may.contains(&verb));
    let choices = [
        (may(Verb::LetStand), "let it stand"),
        (may(Verb::AskReplay), "ask for the turn again"),
        (may(Verb::AcceptPenalty), "accept the book's penalty"),
        (may(Verb::CallUmpire), "call the umpire"),
        (matters.iter().any(|matter| matter.may_drop_rule), "propose to drop the rule"),
    ];
    let offered: Vec<_> = choices.into_iter().filter_map(|(may, words)| may.then_some(words)).collect();
    if offered.is_empty() {
        return None;
    }
    let text = format!("You may answer each finding against the other side: {}.", offered.join(", or "));
    Some(if may(Verb::AskReplay) { format!("{text} {}", Matter::LAST_CHANCE) } else { text })
}
