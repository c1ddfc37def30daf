//! What a player or organiser does from a terminal.

mod agree;
mod amend;
mod briefing;
mod concede;
mod join;
mod keys;
mod new;
mod profile;
mod reading;
mod replace_key;
mod submit;
mod watch;

pub use self::agree::Agree;
pub use self::amend::Amend;
pub use self::concede::Concede;
pub use self::join::Join;
pub use self::new::New;
pub use self::profile::{Home, Which};
pub use self::reading::{ReadReport, fetch_template, link, save_record, status};
pub use self::replace_key::ReplaceKey;
pub use self::submit::{Seal, Submit};
pub use self::watch::Watch;
