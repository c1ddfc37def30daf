//! What the two sides write to each other. It is theirs and the umpire's, and never a viewer's.

use chrono::{DateTime, TimeDelta, Utc};
use serde::Serialize;
use uuid::Uuid;

use super::people::is_same_person;
use super::requests::NewMessage;
use crate::mail::LetterPart;
use crate::moves::Seq;
use crate::service::access::Access;
use crate::service::mail::links::game_link;
use crate::service::mail::outgoing::{about, post};
use crate::service::mail::wording::{how_to_answer, reachable};
use crate::service::{Body, Caller, Error, Result, Service, now};
use crate::store::seats::Seat;
use crate::store::{self, Db};

/// Each is a letter to the other side, who must not be flooded.
const MESSAGES_AN_HOUR: i64 = 30;

#[derive(Serialize, utoipa::ToSchema)]
pub struct Message {
    pub player: String,
    pub side: String,
    pub time: DateTime<Utc>,
    pub text: String,
    /// The move that it came with.
    #[schema(value_type = Option<i32>)]
    pub seq: Option<Seq>,
}

impl Service {
    /// The oldest first. With `new`, the caller first adds to it.
    pub async fn conversation(
        &self,
        caller: &Caller,
        id: Uuid,
        new: Option<Body<NewMessage>>,
    ) -> Result<Vec<Message>> {
        let mut db = self.pool.begin().await?;
        let access = Access::open(&mut db, caller, id).await?;
        access.party("read the conversation")?;
        if let Some(body) = new {
            caller.acting_in(id)?;
            access.player("write in the conversation")?;
            if let Some(seat) = &access.seat {
                say(&mut db, seat, &body.parse()?.text, None).await?;
            }
        }
        let messages = messages_of(&mut db, &access).await?;
        db.commit().await?;
        Ok(messages)
    }
}

/// What was written alone, and the notes that came with moves, the oldest first.
async fn messages_of(db: &mut Db, access: &Access) -> Result<Vec<Message>> {
    let game = &access.game;
    let mut messages = Vec::new();
    for said in store::conversation::of_game(db, game.id).await? {
        let seat = access.seats.iter().find(|seat| seat.number == said.seat);
        messages.push(Message {
            player: access.name_of_seat(said.seat).into(),
            side: seat.and_then(|seat| seat.side.clone()).unwrap_or_default(),
            time: said.written_at,
            text: said.words,
            seq: None,
        });
    }
    for part in store::record::turns(db, game.id, Seq::FIRST..=game.seq).await? {
        let seq = part.seq();
        // A move that was withdrawn takes its words with it.
        if let Some(text) = part.note
            && !game.status.moves.is_undone(seq)
        {
            messages.push(Message {
                player: access.name_of_seat(part.seat).into(),
                side: part.side,
                time: part.receipt.statement.time,
                text,
                seq: Some(seq),
            });
        }
    }
    messages.sort_by_key(|message| message.time);
    Ok(messages)
}

/// Keeps a player's words, and mails them to the other players. False if nobody of the other side gets mail.
///
/// `mail` is the identity of the message that they came in.
pub async fn say(db: &mut Db, seat: &Seat, text: &str, mail: Option<&str>) -> Result<bool> {
    if store::conversation::count_since(db, seat, now() - TimeDelta::hours(1)).await? >= MESSAGES_AN_HOUR {
        let cause = format!("That was not passed on: you have written {MESSAGES_AN_HOUR} times in an hour.");
        return Err(Error::Conflict("too_many_messages", cause));
    }
    let is_new = store::conversation::add(db, seat, text, mail, now()).await?;

    let mut mailed = Vec::new();
    let mut reaches_opponent = false;
    for other in store::seats::of_games(db, &[seat.game_id]).await? {
        if other.side.is_none() || is_same_person(&other, seat) {
            continue;
        }
        let Some((access, address)) = reachable(db, &other).await? else { continue };
        reaches_opponent |= other.side != seat.side;
        if is_new && !mailed.contains(&address) {
            let mut parts = vec![LetterPart::Words { by: seat.name.clone(), text: text.into() }];
            parts.extend(how_to_answer(&access));
            parts.push(LetterPart::Link("Open the game".into(), game_link(&access, &address, "")));
            post(db, Some(&other), &about(&access.game, &address, Some(&other), parts)).await?;
            mailed.push(address);
        }
    }
    Ok(reaches_opponent)
}
