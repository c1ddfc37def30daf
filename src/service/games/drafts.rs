//! Unfinished files that teammates pass among themselves. They are no part of the record.

use uuid::Uuid;

use super::people::teammates;
use crate::input::{Refusal, check_size, listed};
use crate::mail::{Letter, LetterPart};
use crate::moves::MoveFile;
use crate::record::MAX_FILES;
use crate::service::access::Access;
use crate::service::mail::links::game_link;
use crate::service::mail::outgoing::{about, post};
use crate::service::mail::wording::reachable;
use crate::service::turns::file_names::safe_name;
use crate::service::{Caller, Error, Result, Service, Upload, now};
use crate::store::drafts::Draft;
use crate::store::seats::Seat;
use crate::store::{self, Db};

/// Stores the files, and returns their ids.
pub async fn keep(db: &mut Db, seat: &Seat, files: &[MoveFile]) -> Result<Vec<i64>> {
    if files.len() > MAX_FILES || files.iter().any(|file| file.bytes.is_empty()) {
        return Err(wrong_count());
    }
    let side = seat.side.as_deref().unwrap_or_default();
    let mut drafts = Vec::new();
    for file in files {
        check_size(&file.name, &file.bytes)?;
        let draft =
            store::drafts::add(db, seat.game_id, (side, seat.number), (&file.name, &file.bytes), now())
                .await?;
        drafts.push(draft);
    }
    Ok(drafts)
}

fn wrong_count() -> Error {
    Refusal::of("request", "file", format!("send from 1 to {MAX_FILES} files, none of them empty")).into()
}

/// Mails `words` and the files that were kept as `drafts` to the teammates. Returns the names of those who are mailed.
pub async fn tell_team(
    db: &mut Db,
    seat: &Seat,
    files: &[MoveFile],
    drafts: &[i64],
    words: &str,
) -> Result<Vec<String>> {
    let names = listed(files.iter().map(|file| &file.name));
    let mut mailed = Vec::new();
    for teammate in teammates(&store::seats::of_games(db, &[seat.game_id]).await?, seat) {
        let Some((access, address)) = reachable(db, teammate).await? else { continue };
        let game = &access.game;
        let mut parts = Vec::new();
        if !words.is_empty() {
            parts.push(LetterPart::TeamWords { by: seat.name.clone(), text: words.into() });
        }
        if !files.is_empty() {
            parts.push(LetterPart::Lead(format!("{} has left {names} for you to go on with.", seat.name)));
        }
        let mut advice = String::from("Nothing has gone to the other side.");
        if game.terms.plain_replies {
            advice += " A reply goes to your team alone. To send the finished move, attach it and write the one word \"Send\".";
        }
        parts.extend([
            LetterPart::Text(advice),
            LetterPart::Link("Open the game".into(), game_link(&access, &address, "")),
        ]);
        let letter = about(game, &address, Some(teammate), parts);
        post(db, Some(teammate), &Letter { drafts: drafts.into(), is_within_team: true, ..letter }).await?;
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
        if let (Some(uploads), Some(seat)) = (uploads, &access.seat) {
            caller.acting()?;
            let files: Vec<_> = uploads.into_iter().map(MoveFile::from).collect();
            if files.is_empty() {
                return Err(wrong_count());
            }
            let drafts = keep(&mut db, seat, &files).await?;
            tell_team(&mut db, seat, &files, &drafts, "").await?;
        }
        let drafts = store::drafts::of_side(&mut db, id, &side).await?;
        db.commit().await?;
        Ok(drafts)
    }

    /// One unfinished file's name, made safe for a header, and its bytes.
    pub async fn draft(&self, caller: &Caller, id: Uuid, draft: i64) -> Result<(String, Vec<u8>)> {
        let mut db = self.pool.acquire().await?;
        let (side, _) = Access::open(&mut db, caller, id).await?.player("share unfinished files")?;
        let (name, bytes) = store::drafts::get(&mut db, id, &side, draft)
            .await?
            .ok_or(Error::NotFound("Your side has no such file.".into()))?;
        Ok((safe_name(&name), bytes))
    }
}
