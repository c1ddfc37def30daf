//! Dispatches, signatures, receipts and the chain of entries. `docs/reference/record.md` gives the formats.

mod agreements;
pub mod archive;
pub mod audit;
mod chain;
mod dispatch;
pub mod disputes;
mod outcome;
mod penalties;
mod proceedings;
mod receipt;
mod replay;
mod schemas;
pub mod score;
mod seal;
pub mod settlements;
mod signature;
mod status;
mod terms;
pub mod time_correction;
pub mod timing;
mod unzipping;
pub mod withheld;

pub use self::agreements::{Agreements, Stance, head_after_agreement};
pub use self::chain::{
    BookFiles, Creation, Ending, Entry, EntryKind, Part, Undo, first_head, head_after_undo, letter_account,
    next_head,
};
pub use self::dispatch::{Dispatch, ListedFile, MAX_FILES};
pub use self::outcome::{GameResult, Victory};
pub use self::penalties::{Ledger, Penalty, Told, penalties_in_words};
pub use self::proceedings::Proceedings;
pub use self::receipt::{Receipt, Statement};
pub use self::replay::{Blobs, Replay, read_book};
pub use self::schemas::Format;
pub use self::seal::Sealed;
pub use self::signature::{DISPATCH_NAMESPACE, Key, RECEIPT_NAMESPACE, SecretKey, Signature};
pub use self::status::GameStatus;
pub use self::terms::{GameTerms, Judging, Publicity, Undoer};
pub use self::unzipping::{Room, Unzipped};
