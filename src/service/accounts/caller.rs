//! Who is asking.

use uuid::Uuid;

use crate::input::sha256;
use crate::service::{Error, Result, Service};
use crate::store;

#[derive(Clone)]
pub struct Caller {
    pub(in crate::service) account: Uuid,
    pub(in crate::service) token: String,
    pub(in crate::service) operates: bool,
    only_game: Option<Uuid>,
    /// The fingerprint of the key that its token lasts as long as.
    device: Option<String>,
    is_browser: bool,
}

impl Caller {
    /// An account for which the server itself reads, to write to it.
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
        }
    }

    pub fn signed_in(&self) -> Result<Uuid> {
        Some(self.account).filter(|account| !account.is_nil()).ok_or(Error::Unauthenticated)
    }

    /// For one who came with a cookie.
    pub fn in_browser(self) -> Self {
        Self { is_browser: true, ..self }
    }

    /// The fingerprint of the one key that the caller's browser is known to have had.
    pub(in crate::service) fn browsers_key(&self) -> Option<&str> {
        self.device.as_deref().filter(|_| self.is_browser)
    }

    pub fn is_operator(&self) -> bool {
        self.operates
    }

    /// The account, for anything beyond reading one game.
    pub(in crate::service) fn acting(&self) -> Result<Uuid> {
        if self.only_game.is_some() {
            let reason = "This token came from a repeated invitation, so it only reads that game. Use the first token.";
            return Err(Error::Forbidden(reason.into()));
        }
        self.signed_in()
    }

    pub(in crate::service) fn may_open(&self, game: Uuid) -> bool {
        self.only_game.is_none_or(|only| only == game)
    }
}

impl Service {
    pub async fn authenticate(&self, token: &str) -> Result<Caller> {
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
            operates: found.operates,
            only_game: found.only_game,
            device: found.key_fingerprint,
            ..Caller::stranger()
        })
    }
}
