//! How much of a rule can be judged from the game's own save, which holds a position and no actions.

use crate::hexgame::model::{FlagMeaning, FlagTable};
use crate::rulebook::SaveShows;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InSave {
    /// Wholly, from where units stand.
    Judged,
    /// Wholly, by how the save differs from the position before.
    Compared,
    /// In part, with a sentence on what is left unchecked.
    Partly(Needs, &'static str),
    /// Not at all, with the reason.
    Unchecked(&'static str),
    /// Unchecked until the flags with these meanings are known.
    NeedsFlags(&'static [FlagMeaning]),
}

/// What must be worked out from a save before a rule can be asked about it. Each needs those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Needs {
    /// Where units stand.
    Position,
    /// How each has moved and changed since the position before.
    Changes,
    /// Who attacked whom.
    Attacks,
}

impl InSave {
    pub const NEEDS_FIRE: Self = Self::Unchecked("A saved game does not record who fired, or at what.");
    pub const NEEDS_CHARGES: Self = Self::Unchecked("A saved game does not record charges.");
    pub const NEEDS_MELEES: Self = Self::Unchecked("A saved game does not record the order of melees.");
    pub const NEEDS_ATTACKS: Self = Self::Unchecked("A saved game does not record attacks.");
    pub const NEEDS_ORDER: Self =
        Self::Unchecked("A saved game does not record the order in which units acted.");
    pub const NEEDS_PATHS: Self = Self::Unchecked("A saved game does not record the way that a unit went.");
    pub const NEEDS_ACTIONS: Self =
        Self::Unchecked("A saved game does not record what units did, or in what order.");
    pub const NEEDS_MARKS: Self =
        Self::Unchecked("It turns on piquets, surrender or prisoners, which a saved game does not record.");
    pub const ENDS_ONLY: Self =
        Self::Partly(Needs::Changes, "Only where units began and ended was checked, not the way between.");
    pub const STANDING_ONLY: Self = Self::Partly(
        Needs::Position,
        "Only where units stand was checked, not what they did in the fighting.",
    );
    pub const WON_MELEES: Self = Self::Partly(
        Needs::Attacks,
        "Only melees that took a hex were checked. A saved game shows no others.",
    );
    pub const SOLE_FIRERS: Self =
        Self::Partly(Needs::Attacks, "Fire was checked only where one unit alone could have caused a loss.");
    pub const SHOWN_ATTACKS: Self = Self::Partly(
        Needs::Attacks,
        "An attack was checked only if it took a hex, or one unit alone could have caused a loss.",
    );
    pub const SHOWN_ACTIONS: Self = Self::Partly(
        Needs::Attacks,
        "Only the actions that two positions show were checked. They show a melee that took a hex, and \
         fire that one unit alone could have caused.",
    );
    pub const LIKELY_WAYS: Self = Self::Partly(
        Needs::Changes,
        "Only the likeliest way that each unit went was checked. It is a violation if every other way \
         breaks the rule too.",
    );
    pub const SHOWN_ACTIONS_AND_WAYS: Self = Self::Partly(
        Needs::Attacks,
        "Only the actions that two positions show, and the likeliest way that each unit went, were checked.",
    );
    pub const LONG_CHARGES: Self =
        Self::Partly(Needs::Attacks, "A charge was checked only where nothing else explains the distance.");
    pub const ROAD_MARCHES: Self = Self::Partly(
        Needs::Attacks,
        "A road march was checked only where nothing else explains the distance.",
    );
    pub const CLOSED_RETREATS: Self =
        Self::Partly(Needs::Attacks, "Only melees that destroyed the enemy and took his hex were checked.");
    pub const LIKELY_EXITS: Self = Self::Partly(
        Needs::Changes,
        "A unit that is gone was checked only if the enemy is unlikely to have destroyed it.",
    );
    pub const CLEARED_WAYS: Self = Self::Partly(
        Needs::Attacks,
        "The order of melees was checked only where one must have cleared the way for another.",
    );
    pub const TRACES_ONLY: Self = Self::Partly(
        Needs::Attacks,
        "Only losses and retreats were checked. An attack that did no harm leaves no trace.",
    );
    pub const UNDECODED_TOO: Self = Self::Partly(
        Needs::Attacks,
        "It was judged as if no unit were in square, a piquet or routed, since those marks in a save have \
         not been decoded.",
    );

    /// How much can be judged in a game that knows these flags.
    pub fn given(self, flags: &FlagTable) -> Self {
        match self {
            Self::NeedsFlags(meanings) if meanings.iter().all(|meaning| flags.knows(*meaning)) => {
                Self::Judged
            }
            _ => self,
        }
    }

    /// Whether the rule is asked about a save at all.
    pub fn is_run(self) -> bool {
        matches!(self, Self::Judged | Self::Compared | Self::Partly(..))
    }

    pub fn needs(self) -> Needs {
        match self {
            Self::Compared => Needs::Changes,
            Self::Partly(needs, _) => needs,
            Self::Judged | Self::Unchecked(_) | Self::NeedsFlags(_) => Needs::Position,
        }
    }

    /// What a save leaves unchecked, or why, in words for a report.
    pub fn gap(self) -> Option<&'static str> {
        match self {
            Self::Judged | Self::Compared => None,
            Self::Partly(_, reason) | Self::Unchecked(reason) => Some(reason),
            Self::NeedsFlags(_) => Some(
                "It turns on squares or ammunition, and is checked once the players have agreed which flags mark them.",
            ),
        }
    }
}

impl From<InSave> for SaveShows {
    fn from(in_save: InSave) -> Self {
        match in_save.gap() {
            None => Self::All,
            Some(gap) if in_save.is_run() => Self::Part(gap),
            Some(reason) => Self::Nothing(reason),
        }
    }
}
