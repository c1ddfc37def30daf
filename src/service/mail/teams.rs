//! A team player's mail that is for his own side, or may be.

use super::answer::Answer;
use crate::input::listed;
use crate::mail::LetterPart;
use crate::moves::{MoveFile, Reply};
use crate::service::games::drafts;
use crate::service::{Result, Service};
use crate::store;
use crate::store::conversation::UndecidedMail;
use crate::store::games::Game;
use crate::store::seats::Seat;

impl Service {
    /// A reply may only say where its writer's last mail should go. This gives it that mail's files and words.
    pub(super) async fn recall_undecided(&self, game: &Game, seat: &Seat, reply: &mut Reply) -> Result<()> {
        let mut db = self.pool.acquire().await?;
        let kept = store::conversation::undecided(&mut db, seat).await?;
        // Files that were played from an earlier position are no move now.
        let Some(kept) = kept.filter(|kept| kept.head == game.head || kept.drafts.is_empty()) else {
            return Ok(());
        };
        let side = seat.side.as_deref().unwrap_or_default();
        let mut files = Vec::new();
        for draft in kept.drafts {
            files.push(store::drafts::get(&mut db, game.id, side, draft).await?);
        }
        if let Some(files) = files.into_iter().collect() {
            reply.stand_for(files, kept.note, kept.team_words);
        }
        Ok(())
    }

    /// Keeps the mail, and asks whom it is for.
    pub(super) async fn ask_whom(
        &self,
        game: &Game,
        seat: &Seat,
        files: &[MoveFile],
        reply: &Reply,
    ) -> Result<Answer> {
        let mut db = self.pool.begin().await?;
        let drafts = match drafts::keep(&mut db, seat, files).await {
            Ok(drafts) => drafts,
            Err(error) => return Answer::of(Some(seat.clone()), Err(error)),
        };
        let (note, team_words) = (reply.note.clone(), reply.team_words.clone());
        let undecided = UndecidedMail { head: game.head.clone(), drafts, note, team_words };
        store::conversation::keep_undecided(&mut db, seat, &undecided).await?;
        db.commit().await?;
        let mut answer = Answer::leading(Some(seat.clone()), "Is this for your team, or for the other side?");
        answer.parts.push(LetterPart::Text(
            "It is kept, and has been mailed to nobody. Reply with the one word \"Team\" to give it to your team, or \
             \"Send\" to send it to the other side."
                .into(),
        ));
        Ok(Answer { is_within_team: true, ..answer })
    }

    pub(super) async fn leave_for_team(
        &self,
        game: &Game,
        seat: &Seat,
        files: &[MoveFile],
        reply: &Reply,
    ) -> Result<Answer> {
        let own = Some(seat.clone());
        let words = reply.team_words.as_deref().unwrap_or_default();
        if files.is_empty() && words.is_empty() {
            let answer = Answer::plain(own, "Your mail held nothing to give to your team.");
            return Ok(Answer { is_within_team: true, ..answer });
        }
        let mut db = self.pool.begin().await?;
        let drafts = match drafts::keep(&mut db, seat, files).await {
            Ok(drafts) => drafts,
            Err(error) => return Ok(Answer { is_within_team: true, ..Answer::of(own, Err(error))? }),
        };
        let mailed = drafts::tell_team(&mut db, seat, files, &drafts, words).await?;
        // What he wrote for his team is not kept, so "Send" cannot give it to the other side.
        let undecided = UndecidedMail { head: game.head.clone(), drafts, note: None, team_words: None };
        store::conversation::keep_undecided(&mut db, seat, &undecided).await?;
        db.commit().await?;
        let whom = if mailed.is_empty() {
            "No teammate gets the game's mail, so tell them yourself".into()
        } else {
            format!("It is being mailed to {}", listed(mailed))
        };
        let names = listed(files.iter().map(|file| &file.name));
        let text = if names.is_empty() {
            format!("You have written to your team. {whom}. Nothing has gone to the other side.")
        } else {
            format!(
                "You have left {names} for your team. {whom}. Nothing has gone to the other side. If it is your side's finished move, reply with the one word \"Send\"."
            )
        };
        Ok(Answer { is_within_team: true, ..Answer::plain(own, &text) })
    }
}
