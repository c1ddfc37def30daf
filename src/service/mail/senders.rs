//! Whom a message is from, as far as that can be told.

use crate::mail::{Incoming, domains_of, is_same_mailbox};
use crate::service::Result;
use crate::store::seats::Seat;
use crate::store::{self, Db};

/// The seat whose private address the message went to, or else whose letter it replies to. A letter's id is as secret as
/// that address. The From line alone is never enough, because the opponent could write it.
pub(super) async fn seat_of(db: &mut Db, mail: &Incoming) -> Result<Option<Seat>> {
    if let Some(token) = &mail.mail_token {
        return Ok(store::seats::by_mail_token(db, token).await?);
    }
    let from = mail.from.as_deref().unwrap_or_default();
    let readers = store::sent_letters::readers(db, &mail.answered_ids).await?.into_iter();
    let mut seats = readers.filter(|(_, address)| is_same_mailbox(address, from)).map(|(seat, _)| seat);
    let Some(first) = seats.next() else { return Ok(None) };
    let is_certain = seats.all(|seat| (seat.game_id, seat.number) == (first.game_id, first.number));
    Ok(is_certain.then_some(first))
}

/// Whether the From line is any player's address. A stranger is not answered, because his From line may be anyone's.
pub(super) async fn is_known(db: &mut Db, mail: &Incoming) -> Result<bool> {
    let from = mail.from.as_deref().unwrap_or_default().replace('\0', "");
    let known = store::seats::addresses_at(db, &domains_of(&from)).await?;
    Ok(known.iter().any(|address| is_same_mailbox(address, &from)))
}

/// The refusal of a reply that came to a seat's private address, but not from that seat's own address.
pub(super) fn other_address(own: Option<&String>, from: Option<&String>) -> String {
    let own = own.map_or(String::new(), |own| format!(", which is {own}"));
    let from = from.map_or("no address".into(), |from| crate::input::printable(&format!("{from:.254}")));
    format!(
        "No turn was taken: a reply must come from the address that the game's mail goes to{own}. This one came from {from}."
    )
}
