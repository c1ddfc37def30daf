//! Plain replies: unsigned turns that come to a seat's private address.

use super::answer::Answer;
use crate::input::{Refusal, listed};
use crate::mail::{Incoming, Part, instant, words_of};
use crate::moves::{Handling, MoveFile, Reply, StaleReply, Writer};
use crate::record::{Dispatch, ListedFile, Turn};
use crate::service::access::{Access, no_such_game};
use crate::service::games::drafts;
use crate::service::turns::submit::Proof;
use crate::service::{Error, Result, Service, Submission, Submitted, Upload, now, off_thread};
use crate::store::games::Game;
use crate::store::seats::Seat;
use crate::store::{self, Db};

/// A plain reply does not say which head it follows.
const ANY_HEAD: &str = "unsigned";
const ONLY_SIGNED: &str = "No turn was taken: this game takes only signed turns. Send it from the game's page, or attach it sealed.";
const TOO_MUCH_MARKUP: &str = "No turn was taken: the message has too much formatting to read. Delete what it quotes, or write in plain text.";

impl Service {
    pub(super) async fn take_reply(&self, mut seat: Seat, mail: &mut Incoming) -> Result<Answer> {
        let mut db = self.pool.acquire().await?;
        let game = store::games::get(&mut db, seat.game_id).await?.ok_or_else(no_such_game)?;
        let confirmed =
            Access::for_mail(&mut db, game.id, Some(seat.number), None).await?.map(|(_, address)| address);
        let account = store::accounts::get(&mut db, seat.account_id.unwrap_or_default()).await?;
        let invited = seat.email.as_ref().filter(|_| !seat.is_held_from_elsewhere(account.as_ref()));
        let is_his = confirmed
            .as_ref()
            .or(invited)
            .zip(mail.from.as_ref())
            .is_some_and(|(own, from)| crate::mail::is_same_mailbox(own, from));
        if seat.side.is_none() || !game.terms.plain_replies {
            return Ok(Answer::plain(Some(seat), ONLY_SIGNED));
        }
        // The opponent may have been shown the private address, by a slip.
        if !is_his {
            let refusal = super::senders::other_address(confirmed.as_ref().or(invited), mail.from.as_ref());
            return Ok(Answer::plain(Some(seat), &refusal));
        }
        let stale = why_stale(&mut db, &game, &seat, mail.answers_move).await?;
        drop(db);

        let is_first_word = confirmed.is_none();
        let reply = self.sort_reply(&game, &seat, mail).await?;
        let mut answer = match (stale, reply) {
            (Some(reason), _) => Answer::plain(Some(seat.clone()), &reason),
            (None, None) => Answer::plain(Some(seat.clone()), TOO_MUCH_MARKUP),
            (None, Some(reply)) => self.act_on(reply, &game, &seat, mail, is_first_word).await?,
        };
        if is_first_word {
            let mut db = self.pool.begin().await?;
            seat.email_confirmed = true;
            store::seats::save_mail(&mut db, &seat).await?;
            // He is sent the move that he has missed. If he has just opened the game, there is none.
            if game.last_standing() > 0 || answer.about_part.is_none() {
                store::outbox::add_catch_up(&mut db, (game.id, seat.number), game.last_standing(), now())
                    .await?;
            }
            db.commit().await?;
            answer.parts.insert(0, Part::Text("Your address is confirmed.".into()));
            answer.bare.insert_str(0, "Your address is confirmed. ");
        }
        if let Some(seq) = answer.about_part {
            // The long receipt and its heading stay last.
            let place = answer.parts.len() - 2;
            answer.parts.splice(place..place, self.own_notice(&seat, seq).await?);
        }
        Ok(answer)
    }

    /// `None` if its text is too much to read.
    async fn sort_reply(&self, game: &Game, seat: &Seat, mail: &mut Incoming) -> Result<Option<Reply>> {
        let mut db = self.pool.acquire().await?;
        let battle = self.battle(&mut db, game).await?;
        let seats = store::seats::of_games(&mut db, &[game.id]).await?;
        drop(db);
        let teammates: Vec<_> =
            drafts::teammates(&seats, seat).iter().map(|seat| seat.name.clone()).collect();
        let side = seat.side.clone().unwrap_or_default();
        let played_by = game.terms.played_by;
        let us = self.policy.post.from.clone();
        let texts = std::mem::take(&mut mail.texts);
        let files = std::mem::take(&mut mail.files);
        off_thread(move || {
            let writer = Writer { battle: battle.as_deref(), side: &side, played_by, teammates: &teammates };
            Ok(words_of(&texts, &us)
                .map(|words| Reply::sort(crate::mail::doubt_enclosed(words, &texts), files, &writer)))
        })
        .await
    }

    async fn act_on(
        &self,
        mut reply: Reply,
        game: &Game,
        seat: &Seat,
        mail: &Incoming,
        is_first_word: bool,
    ) -> Result<Answer> {
        let own = Some(seat.clone());
        let files = std::mem::take(&mut reply.files).into_iter();
        let files: Vec<_> = files.map(|(name, bytes)| MoveFile::unlisted(Some(&name), bytes)).collect();
        let refuse = |mut faults: Refusal| {
            reply.place_faults(&mut faults);
            Answer::of(own.clone(), Err(faults.into()))
        };
        let mut answer = if reply.faults.count() > 0 {
            refuse(reply.faults.clone())?
        } else if files.is_empty() {
            Answer::plain(own, nothing_taken(game, is_first_word && reply.left_out.is_empty()))
        } else if reply.is_for_team {
            self.leave_for_team(seat, files, reply.own_words()).await?
        } else {
            match self.play_reply(seat, &game.head, files, &reply, mail).await {
                Err(Error::Refused(faults)) => refuse(faults)?,
                outcome => Answer::of(own, outcome)?,
            }
        };
        let mut remarks = reply.remarks(answer.about_part.is_some());
        if let Some(seq) = answer.about_part {
            let turn = store::record::turn(&mut *self.pool.acquire().await?, game.id, seq).await?;
            remarks.splice(..0, turn.as_ref().map(passed_on));
        }
        let place = if answer.about_part.is_some() { 1 } else { answer.parts.len() };
        answer.parts.splice(place..place, remarks.into_iter().map(Part::Text));
        Ok(answer)
    }

    async fn leave_for_team(&self, seat: &Seat, files: Vec<MoveFile>, words: &str) -> Result<Answer> {
        let names = listed(files.iter().map(|file| &file.name));
        let mut db = self.pool.begin().await?;
        let mailed = match drafts::leave(&mut db, seat, files, words).await {
            Ok(mailed) => mailed,
            Err(error) => return Answer::of(Some(seat.clone()), Err(error)),
        };
        db.commit().await?;
        let whom = match mailed.is_empty() {
            true => "No teammate gets the game's mail, so tell them to look on its page".into(),
            false => format!("It is being mailed to {}", listed(mailed)),
        };
        let text = format!(
            "You have left {names} for your team. {whom}. Nothing has gone to the other side, and it is still your side's move."
        );
        Ok(Answer::plain(Some(seat.clone()), &text))
    }

    async fn play_reply(
        &self,
        seat: &Seat,
        head: &str,
        files: Vec<MoveFile>,
        reply: &Reply,
        mail: &Incoming,
    ) -> Result<Submitted> {
        let list =
            |file: &MoveFile| ListedFile { name: file.name.clone(), sha256: file.sha256.clone(), role: None };
        let dispatch = Dispatch {
            game: seat.game_id,
            side: seat.side.clone().unwrap_or_default(),
            previous: ANY_HEAD.into(),
            files: files.iter().map(list).collect(),
            note: reply.note.clone(),
            // The same message makes the same dispatch, which is never played twice.
            nonce: Some(mail.identity.clone()),
            handling: Handling { custody: reply.asks_for_custody, ..Handling::default() },
        };
        let uploads =
            files.into_iter().map(|file| Upload { name: Some(file.name), bytes: file.bytes }).collect();
        let submission =
            Submission { dispatch: serde_json::to_vec(&dispatch)?, signature: Vec::new(), uploads };
        self.accept(seat.game_id, Proof::Reply { seat: seat.number, head: head.into() }, submission).await
    }

    /// What a notice of his own part would have told its sender, so that he gets one letter and not two.
    async fn own_notice(&self, seat: &Seat, seq: i32) -> Result<Vec<Part>> {
        let mut db = self.pool.acquire().await?;
        let Some((access, address)) =
            Access::for_mail(&mut db, seat.game_id, Some(seat.number), None).await?
        else {
            return Ok(Vec::new());
        };
        let entry = store::record::entry_of_part(&mut db, seat.game_id, seq).await?;
        Ok(self
            .notice(&mut db, &access, &address, &entry)
            .await?
            .map(|letter| letter.parts)
            .unwrap_or_default())
    }
}

fn nothing_taken(game: &Game, only_confirms: bool) -> &'static str {
    match game.rulebook {
        _ if only_confirms => "Each move will now come to you by mail.",
        Some(_) => {
            "Your reply held no orders and no game file, so no turn was taken. Write orders above anything that you quote."
        }
        None => {
            "Your reply held no game file, so no turn was taken. If a document is your move, send it from the game's page."
        }
    }
}

/// Why a reply to the mail of part `answered` is no answer to the move that stands, if it is none.
async fn why_stale(db: &mut Db, game: &Game, seat: &Seat, answered: Option<i32>) -> Result<Option<String>> {
    // A message that names no mail is taken to answer the last that he was shown.
    let known = answered.unwrap_or(seat.seen_seq);
    let parts = store::record::turns(db, game.id, known..=game.seq).await?;
    let part = |seq| parts.iter().find(|part| part.seq() == seq);
    let is_own = |seq| part(seq).is_some_and(|part| seat.side.as_ref() == Some(&part.side));
    let stale = match answered {
        Some(_) => game.status.moves.stale_reply(known, is_own),
        None => game.status.moves.undone_since(known, is_own).map(StaleReply::AnswersUndone),
    };
    Ok(match stale {
        Some(StaleReply::AlreadyPlayed(seq)) => part(seq).map(|part| {
            format!(
                "You replied to an earlier move's mail, so nothing more was played. Your last turn was accepted as move {seq} on {}. To play a new turn, reply to the game's latest mail.",
                instant(part.receipt.statement.time, None)
            )
        }),
        Some(StaleReply::AnswersUndone(seq)) => Some(format!(
            "No turn was taken: move {seq} was undone after the mail that you answered. Play from the move that now stands, and reply to its mail."
        )),
        None => None,
    })
}

fn passed_on(turn: &Turn) -> String {
    match listed(turn.files.iter().filter(|file| file.role.is_forwarded()).map(|file| &file.name)) {
        names if names.is_empty() => "No file was passed on to your opponent.".into(),
        names => format!("Passed on to your opponent: {names}."),
    }
}
