//! The briefing in a letter that hands a player the move.

use std::sync::Arc;
use std::time::Duration;

use crate::mail::{Letter, LetterPart, Picture};
use crate::moves::Seq;
use crate::night_map::FILE_NAME;
use crate::service::access::{Access, Standing};
use crate::service::{Error, Result, Service};
use crate::store::Db;
use crate::store::outbox::Item;

/// On a server too busy to draw a map in this time, the letter goes without it.
const LONGEST_DRAWING: Duration = Duration::from_secs(10);

impl Service {
    /// Adds the briefing to the invitation of a player who moves first. If his address was confirmed beforehand, he
    /// gets no other letter before that move.
    pub(super) async fn brief_if_invited_to_open(
        &self,
        db: &mut Db,
        item: &Item,
        letter: &mut Letter,
    ) -> Result<()> {
        if !letter.invites {
            return Ok(());
        }
        let Some(game) = item.game_id else { return Ok(()) };
        if let Some((access, confirmed)) = Access::for_mail(db, game, item.seat, None).await?
            && confirmed == letter.to
            && access.standing() == Standing::Player
            && access.game.seq == Seq::START
        {
            let link = letter.parts.iter().position(|part| matches!(part, LetterPart::Link(..))).unwrap_or(1);
            letter.parts.splice(link..link, self.briefing_parts(db, &access).await?);
        }
        Ok(())
    }

    /// The briefing and the night map. The letter carries the turn, so it goes without them if they fail. Only an
    /// outage, which would stop the letter anyway, is an error.
    pub(super) async fn briefing_parts(&self, db: &mut Db, access: &Access) -> Result<Vec<LetterPart>> {
        let game = access.game.id;
        let briefed = match self.brief(db, access, None).await {
            Ok(briefed) if briefed.briefing.has_anything_to_say() => Arc::new(briefed),
            Err(error) if error.is_outage() => return Err(error),
            Err(Error::Internal(error)) => {
                tracing::error!(%game, ?error, "a letter goes without its briefing");
                return Ok(Vec::new());
            }
            // The game has none, or the move has passed on since.
            Ok(_) | Err(_) => return Ok(Vec::new()),
        };
        let mut parts = vec![LetterPart::Briefing(briefed.briefing.clone().into())];
        match tokio::time::timeout(LONGEST_DRAWING, briefed.night_map()).await {
            Ok(Ok(Some(png))) => {
                let description = "Your night map: the ground that is free, doubtful and barred".into();
                parts.push(LetterPart::Picture(Picture { name: FILE_NAME.into(), description, png }));
            }
            Ok(Ok(None)) => {}
            Ok(Err(error)) => tracing::error!(%game, ?error, "a letter goes without its night map"),
            Err(_) => tracing::warn!(%game, "a letter goes without its night map, which took too long"),
        }
        Ok(parts)
    }
}
