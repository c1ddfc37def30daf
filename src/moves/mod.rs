//! What a move is, and what its files come to.
//!
//! A **part** is the files of one dispatch, and its number is a [`Seq`]. A **move** is all the parts from one
//! hand-over to the next. Most moves have one part.
//!
//! Every part goes through [`decide()`], which may refuse it at each of these steps:
//!
//! 1. `roles.rs` says which file is judged and which are passed on. It refuses a file that the game does not take.
//! 2. `freshness.rs` refuses a file that was played before, or is of another game or turn.
//! 3. `judge.rs` gives the judged file to the engine, which refuses one that makes no sense. For a hex game, see
//!    `hexgame::play`. A move that only breaks a rule is never refused: it draws a finding.

mod decide;
mod files;
mod freshness;
mod judge;
mod local_game;
mod log;
mod passing_on;
mod remarks;
mod reply;
mod request;
mod roles;
mod seq;

pub use self::decide::{Decision, Next, decide};
pub use self::files::{Earlier, Handling, MoveFile, PassedFile, Role, StoredFile};
pub use self::judge::UNENDED_REMARKS;
pub use self::local_game::{LocalGame, Reports};
pub use self::log::{MAX_PARTS, MoveLog, StaleReply};
pub use self::passing_on::{judged_place, passed_on, passes_on_a_save, unread_part};
pub use self::reply::{Audience, Reply, Speech, Team, Words, Writer};
pub use self::request::{PartRequest, Purpose};
pub use self::roles::FilePolicy;
pub use self::seq::Seq;
