//! The link in a player's letter, which opens his own seat with no account.

use std::fmt;
use std::str::FromStr;

use chrono::TimeDelta;
use hmac::{Hmac, KeyInit, Mac};
use uuid::Uuid;

use super::outgoing::{about, post};
use crate::input::sha256;
use crate::mail::LetterPart;
use crate::moves::Seq;
use crate::record::SeatNumber;
use crate::service::access::{Access, Standing};
use crate::service::{Caller, Error, Result, Said, Service, now};
use crate::store::{self, Db};

/// Until the next move, a seat is mailed no more than one fresh link in this time.
const BETWEEN_RENEWALS: TimeDelta = TimeDelta::hours(1);

/// The secret in such a link. Nothing is stored for it, so opening it has nothing to use up.
#[derive(Clone)]
pub struct LetterToken {
    pub game: Uuid,
    seat: SeatNumber,
    /// The game's count of parts when the letter was written.
    after_seq: Seq,
    signature: [u8; 16],
}

impl fmt::Display for LetterToken {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}-{}-{}", self.game.simple(), self.seat, self.after_seq, hex::encode(self.signature))
    }
}

impl FromStr for LetterToken {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let [game, seat, after_seq, signature] = text.split('-').collect::<Vec<_>>()[..] else {
            anyhow::bail!("this is not a letter's token");
        };
        Ok(Self {
            game: game.parse()?,
            seat: seat.parse()?,
            after_seq: after_seq.parse()?,
            signature: hex::FromHex::from_hex(signature)?,
        })
    }
}

impl LetterToken {
    /// The name of the conflict with which a lapsed token is answered.
    pub const LAPSED: &str = "lapsed-link";

    /// Only a player gets a token, and only where the terms already let his mail speak for him.
    /// It signs his address too, so a change of address shuts out whoever reads the old one.
    fn of(access: &Access, address: &str, after_seq: Seq) -> Option<Self> {
        let game = &access.game;
        let seat = access.seat.as_ref().filter(|seat| seat.side.is_some() && game.terms.plain_replies)?;
        let mac = Hmac::<sha2::Sha256>::new_from_slice(seat.link_key.as_bytes()).ok()?;
        let signed = format!("{after_seq}\n{}\n{address}", seat.mail_token);
        let signature = *mac.chain_update(signed).finalize().into_bytes().first_chunk()?;
        Some(Self { game: game.id, seat: seat.number, after_seq, signature })
    }

    /// The view and address of the token's seat, if the token is genuine, however old it is.
    async fn reader(&self, db: &mut Db) -> Result<Option<(Access, String)>> {
        let reader = match Access::for_mail(db, self.game, Some(self.seat), None).await {
            Err(Error::NotFound(_)) => None,
            reader => reader?,
        };
        // Hashes are compared, so the time taken tells nothing of the signature.
        let is_same = |own: Self| sha256(own.signature) == sha256(self.signature);
        Ok(reader.filter(|(access, address)| Self::of(access, address, self.after_seq).is_some_and(is_same)))
    }

    /// A token lapses when the other side sends anything more. It also lapses while the other side has a part that
    /// this seat has not been sent: opening a link marks nothing as seen, so that part could still be withdrawn.
    async fn has_lapsed(&self, db: &mut Db, access: &Access, sends_mail: bool) -> Result<bool> {
        let game = &access.game;
        // With no mail server nothing counts as sent, so whoever holds a letter was handed it.
        let seen = match &access.seat {
            Some(seat) if sends_mail => seat.seen_seq,
            _ => self.after_seq,
        };
        let parts = store::record::turns(db, game.id, seen.min(self.after_seq).next()..=game.seq).await?;
        let may_be_withdrawn = |seq| !game.is_over() && !game.status.moves.is_undone(seq);
        let mut theirs = parts.iter().filter(|part| !access.is_side(&part.side));
        Ok(theirs.any(|part| part.seq() > self.after_seq || may_be_withdrawn(part.seq())))
    }
}

/// The path of one of the game's pages, for a letter that goes to `address`. `page` is empty, or like `/story`.
pub fn game_link(access: &Access, address: &str, page: &str) -> String {
    let token = LetterToken::of(access, address, access.game.seq);
    let query = token.map(|token| format!("?letter={token}")).unwrap_or_default();
    format!("/games/{}{page}{query}", access.game.id)
}

impl Service {
    pub async fn authenticate_letter(&self, token: &LetterToken) -> Result<Caller> {
        let mut db = self.pool.begin_with(store::SNAPSHOT).await?;
        let (access, _) = token.reader(&mut db).await?.ok_or(Error::Unauthenticated)?;
        if token.has_lapsed(&mut db, &access, self.policy.sends_mail).await? {
            let reason = "The game has moved on since this link was sent. Use the one in your latest letter.";
            return Err(Error::Conflict(LetterToken::LAPSED, reason.into()));
        }
        Ok(Caller::by_letter(token.game, token.seat))
    }

    /// Who a browser is to a game whose letter it has opened. An account that plays or umpires it comes first.
    pub async fn account_or_letter(&self, account: Caller, token: &LetterToken) -> Result<Caller> {
        let own = Access::open(&mut *self.pool.acquire().await?, &account, token.game).await;
        if own.is_ok_and(|access| matches!(access.standing(), Standing::Player | Standing::Umpire)) {
            return Ok(account);
        }
        match self.authenticate_letter(token).await {
            Err(Error::Unauthenticated) => Ok(account),
            caller => caller,
        }
    }

    /// The fresh link goes to the seat's own address, so whoever has found an old one gains nothing.
    pub async fn renew_link(&self, token: &str) -> Result<Said> {
        let void = || Error::NotFound("This link is wrong, or its seat or address has changed hands.".into());
        let token: LetterToken = token.parse().map_err(|_| void())?;
        let mut db = self.pool.begin().await?;
        let (access, address) = token.reader(&mut db).await?.ok_or_else(void)?;
        let (game, seat) = (&access.game, access.seat.as_ref().ok_or_else(void)?);
        if !store::seats::note_renewal(&mut db, seat, game.seq, now(), BETWEEN_RENEWALS).await? {
            let message =
                "A fresh link was mailed to you within the last hour. Look in your spam folder too.";
            return Ok(Said { message: message.into() });
        }
        access.note_seen(&mut db, game.seq).await?;
        let parts = vec![
            LetterPart::Text(
                "Here is the fresh link that was asked for. If you did not ask, do nothing.".into(),
            ),
            LetterPart::Link("Open the game".into(), game_link(&access, &address, "")),
        ];
        post(&mut db, Some(seat), &about(game, &address, Some(seat), parts)).await?;
        db.commit().await?;
        Ok(Said { message: "A fresh link is on its way to the address that this one went to.".into() })
    }
}
