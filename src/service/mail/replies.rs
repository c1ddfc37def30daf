//! Plain replies: unsigned turns and talk that come to a seat's private address.

use super::answer::Answer;
use super::talk::missed_words;
use super::unended::{END_IT, NOT_ENDED, is_unended, unended_save};
use super::wording::passes_on_words;
use crate::input::{Refusal, listed};
use crate::mail::{Incoming, Part, ReplyText, instant};
use crate::moves::{Audience, Handling, MoveFile, Reply, StaleReply, Team, UNENDED_REMARKS, Writer};
use crate::record::{self, Dispatch, EntryKind, ListedFile, Receipt};
use crate::service::access::{Access, no_such_game};
use crate::service::games::people;
use crate::service::turns::submit::Proof;
use crate::service::{Error, Result, Service, Submission, Upload, now, off_thread};
use crate::store::games::Game;
use crate::store::seats::Seat;
use crate::store::{self, Db};

/// A plain reply does not say which head it follows.
const ANY_HEAD: &str = "unsigned";
const ONLY_SIGNED: &str = "No turn was taken: this game takes only signed turns. Send it from the game's page, or attach it sealed. Your words were not passed on either.";
const TOO_MUCH_MARKUP: &str = "No turn was taken: the message has too much formatting to read. Delete what it quotes, or write in plain text. Your words were not passed on either.";
const FOR_CUSTODY: &str =
    "To send it for custody, reply with it attached, and write the one word \"Custody\".";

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
        let mut answer = match reply {
            None => Answer::plain(Some(seat.clone()), stale.as_deref().unwrap_or(TOO_MUCH_MARKUP)),
            Some(reply) => self.act_on(reply, stale, &game, &seat, mail, is_first_word).await?,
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
            let missed = missed_words(&mut db, &seat).await?;
            db.commit().await?;
            answer
                .parts
                .splice(..0, missed.into_iter().chain([Part::Text("Your address is confirmed.".into())]));
            answer.bare.insert_str(0, "Your address is confirmed. ");
        }
        if let Some(seq) = answer.about_part {
            // The receipt stays last.
            let place = answer.parts.len() - 1;
            answer.parts.splice(place..place, self.own_notice(&seat, seq).await?);
        }
        Ok(answer)
    }

    /// `None` if its text is too much to read.
    async fn sort_reply(&self, game: &Game, seat: &Seat, mail: &mut Incoming) -> Result<Option<Reply>> {
        let mut db = self.pool.acquire().await?;
        let battle = self.battle(&mut db, game).await?;
        let seats = store::seats::of_games(&mut db, &[game.id]).await?;
        // His letters may go to another spelling than the one that he writes from.
        let written_to = Access::for_mail(&mut db, game.id, Some(seat.number), None).await?.map(|(_, to)| to);
        drop(db);
        let teammates = people::teammates(&seats, seat);
        let is_teammate = |other: &&Seat| teammates.iter().any(|mate| mate.name == other.name);
        let team = Team {
            teammates: teammates.iter().map(|seat| seat.name.clone()).collect(),
            others: seats
                .iter()
                .filter(|other| !is_teammate(other))
                .map(|other| other.name.clone())
                .collect(),
            is_addressed: mail.is_to_team,
            subject: mail.subject.replace(&game.title, ""),
        };
        let side = seat.side.clone().unwrap_or_default();
        let (played_by, talks) = (game.terms.played_by, passes_on_words(game));
        let mut addresses: Vec<_> =
            mail.from.iter().chain(&written_to).chain(&seat.email).map(|own| own.to_lowercase()).collect();
        addresses.dedup();
        let post = self.policy.post.clone();
        let texts = std::mem::take(&mut mail.texts);
        let text = off_thread(move || Ok(ReplyText::of(&texts, &post, &addresses))).await?;
        let Some(text) = text else { return Ok(None) };
        let sent = store::conversation::sent_among(&mut *self.pool.acquire().await?, &text.phrases()).await?;
        let mut files = std::mem::take(&mut mail.files);
        off_thread(move || {
            // Some mail programs attach again what was attached to our letter.
            files.retain(|(_, bytes)| serde_json::from_slice::<Receipt>(bytes).is_err());
            let writer = Writer { battle: battle.as_deref(), side: &side, played_by, talks, team };
            Ok(Some(Reply::sort(text.words(&sent), files, &writer)))
        })
        .await
    }

    /// `stale` is why it can play no turn.
    async fn act_on(
        &self,
        mut reply: Reply,
        stale: Option<String>,
        game: &Game,
        seat: &Seat,
        mail: &Incoming,
        is_first_word: bool,
    ) -> Result<Answer> {
        if reply.directs_last_mail {
            self.recall_undecided(game, seat, &mut reply).await?;
        } else if reply.asks_for_custody && reply.files.is_empty() {
            reply.files = unended_save(&mut *self.pool.acquire().await?, game, seat).await?;
        }
        let own = Some(seat.clone());
        let files = std::mem::take(&mut reply.files).into_iter();
        let files: Vec<_> = files.map(|(name, bytes)| MoveFile::unlisted(Some(&name), bytes)).collect();
        let refuse = |mut faults: Refusal| {
            reply.place_faults(&mut faults);
            let offers_custody = faults.faults.iter().any(|fault| fault.cause.contains("custody"));
            let mut answer = Answer::of(own.clone(), Err(faults.into()))?;
            answer.parts.extend(offers_custody.then(|| Part::Text(FOR_CUSTODY.into())));
            Ok::<_, Error>(answer)
        };
        // Words need not answer the latest move.
        let is_only_words = files.is_empty() && (reply.is_talk || reply.audience == Audience::Team);
        let is_sound = stale.is_none() && reply.faults.count() == 0 || is_only_words;
        let has_anything = !files.is_empty() || reply.note.is_some() && reply.is_talk;
        let mut is_note_settled =
            is_sound && (is_only_words || reply.audience != Audience::Opponent && has_anything);
        let mut answer = match (stale, reply.audience) {
            (Some(reason), _) if !is_sound => Answer::plain(own.clone(), &reason),
            _ if !is_sound => refuse(reply.faults.clone())?,
            (_, Audience::Team) => self.leave_for_team(game, seat, &files, &reply).await?,
            (_, Audience::Unsure) if has_anything => self.ask_whom(game, seat, &files, &reply).await?,
            _ if files.is_empty() => match reply.note.as_ref().filter(|_| reply.is_talk) {
                Some(words) => self.pass_on_words(game, seat, words, mail).await?,
                None if reply.is_talk && reply.left_out.is_empty() && !is_first_word => {
                    Answer::leading(own.clone(), "Nothing has gone to your opponent, and no turn was taken.")
                }
                None => Answer::plain(
                    own.clone(),
                    nothing_taken(game, is_first_word && reply.left_out.is_empty()),
                ),
            },
            _ => match self.play_reply(seat, &game.head, files, &reply, mail).await {
                Err(Error::Refused(faults)) => refuse(faults)?,
                Ok(answer) => answer,
                Err(error) => Answer::of(own.clone(), Err(error))?,
            },
        };
        // What he writes next must not stray from his team because this mail went wrong.
        answer.is_within_team |= reply.audience != Audience::Opponent && !is_sound;
        let mut db = self.pool.acquire().await?;
        if reply.directs_last_mail && reply.audience == Audience::Opponent {
            store::conversation::forget_undecided(&mut db, seat).await?;
        }
        let mut remarks = Vec::new();
        if let Some(seq) = answer.about_part
            && let Some(turn) = store::record::turn(&mut db, game.id, seq).await?
        {
            is_note_settled = true;
            if is_unended(&turn) {
                (answer.parts[0], answer.bare) = (Part::Lead(NOT_ENDED.into()), NOT_ENDED.into());
                remarks.push(END_IT.into());
            } else {
                remarks.push(passed_on(&turn));
            }
        }
        remarks.extend(reply.remarks(is_note_settled || answer.is_held));
        if answer.parts.is_empty() && !remarks.is_empty() {
            remarks.insert(0, answer.bare.clone());
        }
        let place = if answer.about_part.is_some() { 1 } else { answer.parts.len() };
        answer.parts.splice(place..place, remarks.into_iter().map(Part::Text));
        Ok(answer)
    }

    async fn play_reply(
        &self,
        seat: &Seat,
        head: &str,
        files: Vec<MoveFile>,
        reply: &Reply,
        mail: &Incoming,
    ) -> Result<Answer> {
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
        if let Some(held) = self.hold_if_in_breach(seat, head, &submission).await? {
            return Ok(held);
        }
        let proof = Proof::Reply { seat: seat.number, head: head.into() };
        Answer::of(Some(seat.clone()), Ok(self.accept(seat.game_id, proof, submission).await?))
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
        let letter = self.notice(&mut db, &access, &address, &entry).await?;
        let mut parts = letter.map(|letter| letter.parts).unwrap_or_default();
        // The answer has said these already, as he can act on them by mail.
        parts.retain(|part| {
            !matches!(part, Part::Lead(_))
                || !matches!(&entry.kind, EntryKind::Turn(turn) if is_unended(turn))
        });
        for part in &mut parts {
            match part {
                Part::Verdict(report, _) | Part::Report(report, _) => {
                    report.remarks.retain(|remark| !UNENDED_REMARKS.contains(&remark.as_str()))
                }
                Part::Words { by, .. } if *by == seat.name => *by = "You".into(),
                _ => {}
            }
        }
        Ok(parts)
    }
}

fn nothing_taken(game: &Game, only_confirms: bool) -> &'static str {
    match game.rulebook {
        _ if only_confirms => "Each move will now come to you by mail.",
        Some(_) if !game.terms.is_by_saves() => {
            "Your reply held no orders and no game file, so no turn was taken. Write orders above anything that you quote."
        }
        _ => {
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

fn passed_on(turn: &record::Part) -> String {
    match listed(turn.files.iter().filter(|file| file.role.is_forwarded()).map(|file| &file.name)) {
        names if names.is_empty() => "No file was passed on to your opponent.".into(),
        names => format!("Passed on to your opponent: {names}."),
    }
}
