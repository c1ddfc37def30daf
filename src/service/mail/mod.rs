//! Letters and webhooks out, and turns in by mail.

mod answer;
mod briefing;
mod deliver;
mod inbound;
mod mailbox;
pub mod notices;
mod replies;
pub mod requests;
mod senders;
mod servers;
mod talk;
mod teams;
pub mod undelivered;
mod unended;
pub mod webhooks;
pub mod wording;
