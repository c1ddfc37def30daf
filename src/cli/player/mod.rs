//! What a player or organiser does from a terminal.

mod agree;
mod amend;
mod briefing;
mod keys;
mod profile;
mod reading;
mod seating;
mod submit;
mod watch;

pub use self::agree::Agree;
pub use self::amend::Amend;
pub use self::profile::{Home, Which};
pub use self::reading::{ReadReport, fetch_template, link, save_record, status};
pub use self::seating::{Concede, Join, New, ReplaceKey};
pub use self::submit::{Seal, Submit};
pub use self::watch::Watch;
