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
pub mod undelivered;
pub mod webhooks;
