//! Writes, sends, fetches and reads messages. It knows no game, and decides nobody's rights.

mod address;
mod bounce;
mod briefing;
mod compose;
mod contents;
mod enclosed;
mod endpoint;
mod failure;
mod html;
pub mod imap;
mod incoming;
mod layout;
mod letter;
mod phrases;
mod post;
mod postman;
mod quotes;
mod report;
mod smtp;
mod speech;
mod style;
mod zones;

pub use self::address::{domains_of, is_same_mailbox};
pub use self::bounce::Bounce;
pub use self::compose::{compose, phrases_of};
pub use self::contents::Seal;
pub use self::endpoint::Endpoint;
pub use self::failure::{Failure, Remedy, ServerFault};
pub use self::incoming::{Incoming, Origin};
pub use self::letter::{Enclosure, Letter, LetterPart, Picture};
pub use self::post::Post;
pub use self::postman::Postman;
pub use self::smtp::Smtp;
pub use self::speech::ReplyText;
pub use self::zones::{in_zone, instant, is_zone};
