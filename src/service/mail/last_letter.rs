//! The letter that ends a game: what the players need to agree on who won, and where the story and record are.

use std::collections::BTreeMap;

use super::links::game_link;
use super::outgoing::about;
use crate::input::{capital, listed};
use crate::mail::{Letter, LetterPart};
use crate::moves::Seq;
use crate::record::disputes::{Status, title_of};
use crate::record::{Told, penalties_in_words};
use crate::ruling::{Level, Reader, Situation};
use crate::service::access::{Access, Standing};
use crate::service::{Army, Matter, Result, Service, off_thread};
use crate::store::{self, Db};

impl Service {
    /// For a reader who now sees both armies. `ending` says how the game ended.
    pub(super) async fn last_letter(
        &self,
        db: &mut Db,
        access: &Access,
        to: &str,
        ending: String,
    ) -> Result<Letter> {
        let game = &access.game;
        let link = |label: &str, page| LetterPart::Link(label.into(), game_link(access, to, page));
        let mut parts = Vec::new();
        match &game.status.result {
            Some(result) => parts.push(LetterPart::Text(format!("{ending} The result is {result}."))),
            None if access.standing() == Standing::Player => parts.extend([
                LetterPart::Text(format!(
                    "{ending} Who won? One of you proposes a result, and the other agrees."
                )),
                link("Give the result", ""),
            ]),
            None => parts.extend([LetterPart::Text(ending), link("Open the game", "")]),
        }
        if let Some(battle) = self.battle(db, game).await? {
            let end = off_thread(move || Ok(battle.situation(Reader::Umpire))).await?;
            let armies = Army::all_in(&end, &game.sides());
            parts.extend(armies.iter().map(|army| LetterPart::Text(losses_and_objectives(army, &end))));
            let entries = store::record::entries(db, game.id).await?;
            let matters = self.matters_in(db, access, &entries).await?;
            let forfeits = penalties_in_words(game.sides().into_iter().zip(game.penalties(Told::EVERYTHING)));
            parts.push(LetterPart::Text(if forfeits.is_empty() {
                "No penalties.".into()
            } else {
                forfeits.join(" ")
            }));
            parts.extend(game.sides().iter().map(|side| LetterPart::Text(findings_against(side, &matters))));
            parts.push(link("The story of the battle", "/story"));
        }
        parts.push(link("The record", "/audit"));
        Ok(about(game, to, access.seat.as_ref(), parts))
    }
}

fn losses_and_objectives(army: &Army, end: &Situation) -> String {
    let guns = if army.guns_lost > 0 { format!(" Guns lost: {}.", army.guns_lost) } else { String::new() };
    let held = end.objectives.iter().filter(|each| each.held_by.as_ref() == Some(&army.side));
    let points: Vec<_> = held.map(|each| u64::from(each.objective.points)).collect();
    let objectives = match end.objectives.len() {
        0 => String::new(),
        all => format!(" Objectives: {} of {all}, worth {}.", points.len(), points.iter().sum::<u64>()),
    };
    format!(
        "{} lost {} of {}.{guns}{objectives}",
        capital(&army.side),
        army.men_lost,
        army.men + army.men_lost
    )
}

/// A line on the findings that stand. It leaves out what was undone, cleared or dismissed, and never says that a side kept the rules.
fn findings_against(side: &str, matters: &[Matter]) -> String {
    let stands = |matter: &&Matter| {
        matter.against == side
            && !matches!(matter.status, Status::Replayed | Status::Cleared | Status::Dismissed)
    };
    let mut moves: BTreeMap<_, Vec<Seq>> = BTreeMap::new();
    for matter in matters.iter().filter(stands) {
        let kind = match matter.level {
            Some(Level::Violation) => "violation",
            Some(_) => "query",
            None => continue,
        };
        moves.entry((title_of(&matter.rule), kind)).or_default().push(matter.seq);
    }
    let line = |((rule, kind), seqs): ((String, &str), Vec<Seq>)| {
        format!("{rule} ({kind}, {} {})", if seqs.len() == 1 { "move" } else { "moves" }, listed(seqs))
    };
    if moves.is_empty() {
        return format!("No finding stands against {}.", capital(side));
    }
    let lines: Vec<_> = moves.into_iter().map(line).collect();
    format!("Findings against {}: {}.", capital(side), lines.join("; "))
}
