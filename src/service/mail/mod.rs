//! Letters and webhooks out, and turns in by mail.

pub mod deliver;
pub mod inbound;
pub mod notices;
pub mod requests;
pub mod webhooks;
