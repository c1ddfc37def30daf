//! Unfinished files that teammates pass among themselves. They are no part of the record.

use uuid::Uuid;

use crate::input::{Refusal, check_size, listed};
use crate::mail::{Letter, Part};
use crate::moves::MoveFile;
use crate::record::MAX_FILES;
use crate::service::access::Access;
use crate::service::mail::notices::{about, post};
use crate::service::turns::files::safe_name;
use crate::service::{Caller, Error, Result, Service, Topic, Upload, now};
use crate::store::drafts::Draft;
use crate::store::seats::Seat;
use crate::store::{self, Db};

/// The other players of a seat's side. A further device of one player has a seat too, and is not among them.
pub fn teammates<'s>(seats: &'s [Seat], own: &Seat) -> Vec<&'s Seat> {
    let person = |seat: &Seat| seat.twin_of.unwrap_or(seat.number);
    let is_teammate = |seat: &&Seat| seat.side == own.side && !seat.is_replaced && seat.twin_of.is_none();
    seats.iter().filter(is_teammate).filter(|seat| person(seat) != person(own)).collect()
}

/// Stores the files, and mails them to the teammates with `words`. Returns the names of those who are mailed.
pub async fn leave(db: &mut Db, seat: &Seat, files: Vec<MoveFile>, words: &str) -> Result<Vec<String>> {
    if !(1..=MAX_FILES).contains(&files.len()) || files.iter().any(|file| file.bytes.is_empty()) {
        let cause = format!("send from 1 to {MAX_FILES} files, none of them empty");
        return Err(Refusal::of("request", "file", cause).into());
    }
    let side = seat.side.as_deref().unwrap_or_default();
    let mut drafts = Vec::new();
    for file in &files {
        check_size(&file.name, &file.bytes)?;
        drafts.push(
            store::drafts::add(db, seat.game_id, (side, seat.number), (&file.name, &file.bytes), now())
                .await?,
        );
    }
    let names = listed(files.iter().map(|file| &file.name));
    let mut mailed = Vec::new();
    for teammate in teammates(&store::seats::of_games(db, &[seat.game_id]).await?, seat) {
        let Some((access, address)) = Access::for_mail(db, seat.game_id, Some(teammate.number), None).await?
        else {
            continue;
        };
        let account =
            store::accounts::get(db, teammate.account_id.unwrap_or_default()).await?.unwrap_or_default();
        if account.muted.iter().chain(&teammate.muted).any(|topic| topic == <&str>::from(Topic::Moves)) {
            continue;
        }
        let game = &access.game;
        let mut parts = vec![
            Part::Text(format!(
                "{} has left {names} for you to go on with. Nothing has gone to the other side.",
                seat.name
            )),
            Part::Link("Open the game".into(), format!("/games/{}", game.id)),
        ];
        parts.extend(
            (!words.is_empty()).then(|| Part::Verbatim(format!("{} wrote:\n{words:.2000}", seat.name))),
        );
        parts.extend(game.terms.plain_replies.then(|| {
            Part::Text("To send the move, reply with the finished file attached. To hand it on unfinished, add a line that says \"For my team\".".into())
        }));
        let letter = Letter { drafts: drafts.clone(), ..about(game, &address, Some(teammate), parts) };
        post(db, Some(teammate), &letter).await?;
        mailed.push(teammate.name.clone());
    }
    Ok(mailed)
}

impl Service {
    /// Adds any `uploads` to the side's unfinished files, and lists them.
    pub async fn drafts(
        &self,
        caller: &Caller,
        id: Uuid,
        uploads: Option<Vec<Upload>>,
    ) -> Result<Vec<Draft>> {
        let mut db = self.pool.begin().await?;
        let access = Access::open(&mut db, caller, id).await?;
        let (side, _) = access.player("share unfinished files")?;
        if let Some((uploads, seat)) = uploads.zip(access.seat.as_ref()) {
            caller.acting()?;
            leave(&mut db, seat, uploads.into_iter().map(MoveFile::from).collect(), "").await?;
        }
        let drafts = store::drafts::of_side(&mut db, id, &side).await?;
        db.commit().await?;
        Ok(drafts)
    }

    /// With a name that is safe in a header.
    pub async fn draft(&self, caller: &Caller, id: Uuid, draft: i64) -> Result<(String, Vec<u8>)> {
        let mut db = self.pool.acquire().await?;
        let (side, _) = Access::open(&mut db, caller, id).await?.player("share unfinished files")?;
        let (name, bytes) = store::drafts::get(&mut db, id, &side, draft)
            .await?
            .ok_or(Error::NotFound("Your side has no such file.".into()))?;
        Ok((safe_name(&name), bytes))
    }
}
