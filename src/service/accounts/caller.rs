//! Who is asking.

use uuid::Uuid;

use crate::input::sha256;
use crate::record::{SeatNumber, letter_account};
use crate::service::{Error, Queue, Result, Service};
use crate::store;

#[derive(Clone)]
pub struct Caller {
    /// Nil for a stranger.
    pub(in crate::service) account: Uuid,
    pub(in crate::service) token: String,
    /// He has the operator's powers.
    pub(in crate::service) operates: bool,
    /// The one game that his token opens, if it came from a letter or a repeated invitation.
    only_game: Option<Uuid>,
    /// The fingerprint of the key that its token lasts as long as.
    device: Option<String>,
    is_browser: bool,
    /// The seat in `only_game` whose letter he has. He then has no account, and `account` only names him in entries.
    pub(in crate::service) letter_seat: Option<SeatNumber>,
}

impl Caller {
    /// For when the server reads a game as an account would, such as to write it a letter.
    pub(in crate::service) fn on_behalf_of(account: Uuid) -> Self {
        Self { account, ..Self::stranger() }
    }

    /// Someone with no account.
    pub fn stranger() -> Self {
        Self {
            account: Uuid::nil(),
            token: String::new(),
            operates: false,
            only_game: None,
            device: None,
            is_browser: false,
            letter_seat: None,
        }
    }

    pub(in crate::service) fn by_letter(game: Uuid, seat: SeatNumber) -> Self {
        Self {
            account: letter_account(seat),
            only_game: Some(game),
            letter_seat: Some(seat),
            ..Self::stranger()
        }
    }

    pub fn is_by_letter(&self) -> bool {
        self.letter_seat.is_some()
    }

    /// His account. A stranger has none, nor has one who came by a letter's link.
    pub fn signed_in(&self) -> Result<Uuid> {
        if self.account.is_nil() || self.is_by_letter() {
            return Err(Error::Unauthenticated);
        }
        Ok(self.account)
    }

    /// Where his heavy requests wait. A stranger has no queue of his own.
    pub fn queue(&self) -> Option<Queue> {
        if let (Some(game), Some(seat)) = (self.only_game, self.letter_seat) {
            return Some(Queue::Seat(game, seat));
        }
        self.signed_in().ok().map(Queue::Account)
    }

    /// For one who came with a cookie.
    pub fn in_browser(self) -> Self {
        Self { is_browser: true, ..self }
    }

    /// The fingerprint of the one key that the caller's browser is known to have had.
    pub(in crate::service) fn browsers_key(&self) -> Option<&str> {
        if self.is_browser { self.device.as_deref() } else { None }
    }

    pub fn is_operator(&self) -> bool {
        self.operates
    }

    /// The account, for anything beyond reading one game.
    pub(in crate::service) fn acting(&self) -> Result<Uuid> {
        if self.is_by_letter() {
            return Err(Error::Forbidden(
                "A letter's link opens only your seat in that game. This needs an account.".into(),
            ));
        }
        if self.only_game.is_some() {
            let reason = "This token came from a repeated invitation, so it only reads that game. Use the first token.";
            return Err(Error::Forbidden(reason.into()));
        }
        self.signed_in()
    }

    /// As [`Self::acting`], where a stranger may come too. `None` for him.
    pub(in crate::service) fn acting_if_signed_in(&self) -> Result<Option<Uuid>> {
        if self.signed_in().is_err() {
            return Ok(None);
        }
        self.acting().map(Some)
    }

    /// Whom to name in an entry of one game. A letter's link will do for that.
    pub(in crate::service) fn acting_in(&self, game: Uuid) -> Result<Uuid> {
        if self.is_by_letter() && self.may_open(game) { Ok(self.account) } else { self.acting() }
    }

    pub(in crate::service) fn may_open(&self, game: Uuid) -> bool {
        self.only_game.is_none_or(|only| only == game)
    }
}

impl Service {
    pub async fn authenticate(&self, token: &str) -> Result<Caller> {
        if let Ok(letter) = token.parse() {
            return self.authenticate_letter(&letter).await;
        }
        // Hashes are compared, so the time taken tells nothing of the token.
        let hash = sha256(token);
        if self.admin_token_sha256.as_ref() == Some(&hash) {
            return Ok(Caller {
                account: self.operator,
                token: token.into(),
                operates: true,
                ..Caller::stranger()
            });
        }
        let found = store::accounts::use_token(&mut *self.pool.acquire().await?, &hash)
            .await?
            .ok_or(Error::Unauthenticated)?;
        Ok(Caller {
            account: found.account_id,
            token: token.into(),
            operates: found.account_id == self.operator && found.only_game.is_none(),
            only_game: found.only_game,
            device: found.key_fingerprint,
            ..Caller::stranger()
        })
    }
}
