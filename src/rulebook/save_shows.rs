//! Whether the game's own save can show a breach of a rule, for a book's writer and its players.

use std::fmt::{self, Display, Formatter};

/// Its `Display` is one or two whole sentences.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SaveShows {
    All,
    /// With what is left unchecked.
    Part(&'static str),
    /// With the reason.
    Nothing(&'static str),
}

impl SaveShows {
    /// What a save leaves unchecked, or why.
    pub fn gap(self) -> Option<&'static str> {
        match self {
            Self::All => None,
            Self::Part(reason) | Self::Nothing(reason) => Some(reason),
        }
    }
}

impl Display for SaveShows {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::All => f.write_str("A save can show this rule."),
            Self::Part(gap) => write!(f, "A save can show this rule in part. {gap}"),
            Self::Nothing(reason) => write!(f, "A save cannot show this rule. {reason}"),
        }
    }
}
