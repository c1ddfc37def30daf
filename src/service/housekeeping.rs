//! Forgets what is of no more use, so that a server can be left running for years.

use chrono::TimeDelta;

use super::{Result, Service, now};
use crate::mail::Postman;
use crate::store::housekeeping;

/// Far longer than any mail server goes on trying a message.
const KEPT: TimeDelta = TimeDelta::days(90);

impl Service {
    pub async fn forget_what_is_old(&self, postman: &Postman) -> Result<()> {
        let mut db = self.pool.acquire().await?;
        let old = now() - KEPT;
        housekeeping::forget_expired_links(&mut db, now()).await?;
        housekeeping::forget_mail_seen_before(&mut db, old).await?;
        housekeeping::forget_phrases_sent_before(&mut db, old).await?;
        Ok(postman.delete_letters_before(old.into()).await?)
    }
}
