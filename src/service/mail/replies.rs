//! Plain replies: unsigned turns and talk that come to a seat's private address.

use super::answer::Answer;
use super::talk::missed_words;
use super::unended::{END_IT, NOT_ENDED, is_unended, unended_save};
use super::wording::passes_on_words;
use crate::input::{Digest, Refusal, listed};
use crate::mail::{Incoming, LetterPart, ReplyText, instant};
use crate::moves::{Audience, Handling, MoveFile, Reply, Seq, StaleReply, Team, UNENDED_REMARKS, Writer};
use crate::record::{self, Dispatch, EntryKind, ListedFile, Receipt};
use crate::service::access::{Access, no_such_game};
use crate::service::games::people;
use crate::service::turns::submission::Proof;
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
    pub(super) async fn take_reply(&self, seat: Seat, mail: &mut Incoming) -> Result<Answer> {
        let mut db = self.pool.acquire().await?;
        let game = store::games::get(&mut db, seat.game_id).await?.ok_or_else(no_such_game)?;
        let confirmed =
            Access::for_mail(&mut db, game.id, Some(seat.number), None).await?.map(|(_, address)| address);
        let account = store::accounts::get(&mut db, seat.account_id.unwrap_or_default()).await?;
        let invited = if seat.is_held_from_elsewhere(account.as_ref()) { None } else { seat.email.as_ref() };
        let own_address = confirmed.as_ref().or(invited);
        let is_from_own_address = match (own_address, &mail.from) {
            (Some(own), Some(from)) => crate::mail::is_same_mailbox(own, from),
            _ => false,
        };
        if seat.side.is_none() || !game.terms.plain_replies {
            return Ok(Answer::plain(Some(seat), ONLY_SIGNED));
        }
        // The opponent may have been shown the private address, by a slip.
        if !is_from_own_address {
            let refusal = super::senders::other_address(own_address, mail.from.as_ref());
            return Ok(Answer::plain(Some(seat), &refusal));
        }
        let stale = why_stale(&mut db, &game, &seat, mail.answers_move).await?;
        drop(db);

        let is_first_reply = confirmed.is_none();
        let reply = self.sort_reply(&game, &seat, mail).await?;
        let mut answer = match reply {
            None => Answer::plain(Some(seat.clone()), stale.as_deref().unwrap_or(TOO_MUCH_MARKUP)),
            Some(reply) => self.act_on(reply, stale, &game, &seat, mail, is_first_reply).await?,
        };
        if is_first_reply {
            self.confirm_by_reply(&game, &seat, &mut answer).await?;
        }
        if let Some(seq) = answer.about_part {
            // The receipt stays last.
            let place = answer.parts.len() - 1;
            answer.parts.splice(place..place, self.own_notice(&seat, seq).await?);
        }
        Ok(answer)
    }

    /// A player's first reply confirms his address. The answer says so, and gives him the words that he has missed.
    async fn confirm_by_reply(&self, game: &Game, seat: &Seat, answer: &mut Answer) -> Result<()> {
        let mut db = self.pool.begin().await?;
        store::seats::save_mail(&mut db, &Seat { email_confirmed: true, ..seat.clone() }).await?;
        // He is sent the move that he has missed. If he has just opened the game, there is none.
        if game.last_standing() > Seq::START || answer.about_part.is_none() {
            store::outbox::add_catch_up(&mut db, (game.id, seat.number), game.last_standing(), now()).await?;
        }
        let mut opening = missed_words(&mut db, seat).await?;
        db.commit().await?;
        opening.push(LetterPart::Text("Your address is confirmed.".into()));
        answer.parts.splice(..0, opening);
        answer.bare.insert_str(0, "Your address is confirmed. ");
        Ok(())
    }

    /// Sorts a message into its turn, its words and whom they are for. `None` if its text is too much to read.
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

    /// Does what a sorted reply asks. `stale` is the reason why it can play no turn, if there is one.
    async fn act_on(
        &self,
        mut reply: Reply,
        stale: Option<String>,
        game: &Game,
        seat: &Seat,
        mail: &Incoming,
        is_first_reply: bool,
    ) -> Result<Answer> {
        if reply.directs_last_mail {
            self.recall_undecided(game, seat, &mut reply).await?;
        } else if reply.asks_for_custody && reply.files.is_empty() {
            reply.files = unended_save(&mut *self.pool.acquire().await?, game, seat).await?;
        }
        let own = Some(seat.clone());
        let files = std::mem::take(&mut reply.files).into_iter();
        let files: Vec<_> = files.map(|(name, bytes)| MoveFile::unlisted(Some(&name), bytes)).collect();
        // Words need not answer the latest move.
        let is_only_words = files.is_empty() && (reply.is_talk || reply.audience == Audience::Team);
        let is_sound = is_only_words || (stale.is_none() && reply.faults.count() == 0);
        let talk = if reply.is_talk { reply.note.as_ref() } else { None };
        let has_anything = !files.is_empty() || talk.is_some();
        let may_be_for_team = reply.audience != Audience::Opponent;

        let mut answer = if !is_sound {
            match stale {
                Some(reason) => Answer::plain(own, &reason),
                None => refusal(seat, &reply, reply.faults.clone())?,
            }
        } else if reply.audience == Audience::Team {
            self.leave_for_team(game, seat, &files, &reply).await?
        } else if reply.audience == Audience::Unsure && has_anything {
            self.ask_whom(game, seat, &files, &reply).await?
        } else if !files.is_empty() {
            match self.play_reply(seat, &game.head, files, &reply, mail).await {
                Ok(answer) => answer,
                Err(Error::Refused(faults)) => refusal(seat, &reply, faults)?,
                Err(error) => Answer::of(own, Err(error))?,
            }
        } else if let Some(words) = talk {
            self.pass_on_words(game, seat, words, mail).await?
        } else {
            nothing_taken(game, seat, &reply, is_first_reply)
        };
        // What he writes next must not stray from his team because this mail went wrong.
        answer.is_within_team |= may_be_for_team && !is_sound;

        let mut db = self.pool.acquire().await?;
        if reply.directs_last_mail && reply.audience == Audience::Opponent {
            store::conversation::forget_undecided(&mut db, seat).await?;
        }
        let played = match answer.about_part {
            Some(seq) => store::record::turn(&mut db, game.id, seq).await?,
            None => None,
        };
        let is_kept_for_team = is_sound && may_be_for_team && has_anything;
        let is_note_settled = played.is_some() || answer.is_held || is_only_words || is_kept_for_team;
        add_remarks(&mut answer, played.as_ref(), reply.remarks(is_note_settled));
        Ok(answer)
    }

    async fn play_reply(
        &self,
        seat: &Seat,
        head: &Digest,
        files: Vec<MoveFile>,
        reply: &Reply,
        mail: &Incoming,
    ) -> Result<Answer> {
        let list =
            |file: &MoveFile| ListedFile { name: file.name.clone(), sha256: file.sha256.clone(), role: None };
        let dispatch = Dispatch {
            game: seat.game_id,
            side: seat.side.clone().unwrap_or_default(),
            previous: Digest(ANY_HEAD.into()),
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
        let proof = Proof::Reply { seat: seat.number, head: head.clone() };
        Answer::of(Some(seat.clone()), Ok(self.accept(seat.game_id, proof, submission).await?))
    }

    /// What a notice of his own part would have told its sender, so that he gets one letter and not two.
    async fn own_notice(&self, seat: &Seat, seq: Seq) -> Result<Vec<LetterPart>> {
        let mut db = self.pool.acquire().await?;
        let Some((access, address)) =
            Access::for_mail(&mut db, seat.game_id, Some(seat.number), None).await?
        else {
            return Ok(Vec::new());
        };
        let entry = store::record::entry_of_part(&mut db, seat.game_id, seq).await?;
        let letter = self.notice(&mut db, &access, &address, &entry).await?;
        let mut parts = letter.map(|letter| letter.parts).unwrap_or_default();
        // The answer has said already that the turn was not ended, in words that suit a player by mail.
        if matches!(&entry.kind, EntryKind::Turn(turn) if is_unended(turn)) {
            parts.retain(|part| !matches!(part, LetterPart::Lead(_)));
        }
        for part in &mut parts {
            match part {
                LetterPart::Verdict(report, _) | LetterPart::Report(report, _) => {
                    report.remarks.retain(|remark| !UNENDED_REMARKS.contains(&remark.as_str()))
                }
                LetterPart::Words { by, .. } if *by == seat.name => *by = "You".into(),
                _ => {}
            }
        }
        Ok(parts)
    }
}

fn refusal(seat: &Seat, reply: &Reply, mut faults: Refusal) -> Result<Answer> {
    reply.place_faults(&mut faults);
    let offers_custody = faults.faults.iter().any(|fault| fault.cause.contains("custody"));
    let mut answer = Answer::of(Some(seat.clone()), Err(faults.into()))?;
    if offers_custody {
        answer.parts.push(LetterPart::Text(FOR_CUSTODY.into()));
    }
    Ok(answer)
}

/// The answer to a reply that holds no turn, and no words to pass on.
fn nothing_taken(game: &Game, seat: &Seat, reply: &Reply, is_first_reply: bool) -> Answer {
    let own = Some(seat.clone());
    if reply.left_out.is_empty() && is_first_reply {
        return Answer::plain(own, "Each move will now come to you by mail.");
    }
    if reply.left_out.is_empty() && reply.is_talk {
        return Answer::leading(own, "Nothing has gone to your opponent, and no turn was taken.");
    }
    let takes_orders = game.rulebook.is_some() && !game.terms.is_by_saves();
    let text = if takes_orders {
        "Your reply held no orders and no game file, so no turn was taken. Write orders above anything that you quote."
    } else {
        "Your reply held no game file, so no turn was taken. If a document is your move, send it from the game's page."
    };
    Answer::plain(own, text)
}

/// Adds what became of the part that was `played`, if one was, and then the remarks on the reply.
fn add_remarks(answer: &mut Answer, played: Option<&record::Part>, mut remarks: Vec<String>) {
    match played {
        Some(part) if is_unended(part) => {
            answer.parts[0] = LetterPart::Lead(NOT_ENDED.into());
            answer.bare = NOT_ENDED.into();
            remarks.insert(0, END_IT.into());
        }
        Some(part) => remarks.insert(0, passed_on(part)),
        None => {}
    }
    // An answer that would have been silent now needs its opening line.
    if answer.parts.is_empty() && !remarks.is_empty() {
        remarks.insert(0, answer.bare.clone());
    }
    // In a receipt they follow the first line.
    let place = if answer.about_part.is_some() { 1 } else { answer.parts.len() };
    answer.parts.splice(place..place, remarks.into_iter().map(LetterPart::Text));
}

/// Why a reply to the mail of part `answered` can play no turn. `None` if it answers the move that stands.
async fn why_stale(db: &mut Db, game: &Game, seat: &Seat, answered: Option<Seq>) -> Result<Option<String>> {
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
    let names = listed(turn.files.iter().filter(|file| file.role.is_forwarded()).map(|file| &file.name));
    if names.is_empty() {
        return "No file was passed on to your opponent.".into();
    }
    format!("Passed on to your opponent: {names}.")
}
