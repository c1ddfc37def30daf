//! Letters and webhooks out, and turns in by mail.

mod answer;
mod briefing;
mod deliver;
mod enclosing;
pub mod hold;
mod inbound;
mod last_letter;
pub mod links;
mod mailbox;
mod needs;
pub mod notices;
pub mod outgoing;
mod replies;
pub mod requests;
mod retries;
mod senders;
mod servers;
mod talk;
mod teams;
pub mod undelivered;
mod unended;
pub mod webhooks;
pub mod wording;
