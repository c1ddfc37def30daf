//! What a move is, and what its files come to.
//!
//! A **part** is the files of one dispatch, and its number is `seq`. A **move** is all the parts from one
//! hand-over to the next. Most moves have one part.

mod decide;
mod files;
mod local_game;
mod log;
mod passing_on;
mod remarks;
mod repeats;
mod reply;
mod roles;

pub use self::decide::{Decision, Next, Purpose, Request, UNENDED_REMARKS, decide};
pub use self::files::{Earlier, Handling, MoveFile, Role, StoredFile};
pub use self::local_game::{LocalGame, Reports};
pub use self::log::{MAX_PARTS, MoveLog, StaleReply};
pub use self::passing_on::{judged_place, passed_on, passes_on_a_save, unread_part};
pub use self::repeats::PassedFile;
pub use self::reply::{Audience, Reply, Speech, Team, Words, Writer};
pub use self::roles::FilePolicy;
