//! How earlier releases played a table. A turn that one of them stored must leave the units as it did then,
//! or the next turn might not replay.

use crate::input::Wording;

/// Each way in which an earlier release moved or removed other units than today's does. Today's has none.
#[derive(Clone, Copy, Default)]
pub struct Quirks {
    /// No general went along with his unit.
    pub generals_stay_behind: bool,
    /// WTGA: cavalry was disordered at a town only by a move of the player's choosing.
    pub only_chosen_moves_disorder: bool,
    /// WTGA: a routed unit that a `result` moved did not join the general whom it reached.
    pub recorded_routs_join_nobody: bool,
    /// LPE: ranks that stood one behind another were one corps.
    pub ranks_are_one_corps: bool,
    /// DDWG: battalion guns stayed on the table when their battalion lost its last figure.
    pub guns_outlive_their_battalion: bool,
}

impl Quirks {
    pub fn of(wording: Wording) -> Self {
        let version_0_2 = Self {
            generals_stay_behind: false,
            only_chosen_moves_disorder: true,
            recorded_routs_join_nobody: true,
            ranks_are_one_corps: true,
            guns_outlive_their_battalion: true,
        };
        match wording {
            Wording::Present => Self::default(),
            Wording::Version0_2 => version_0_2,
            Wording::Version0_1 => Self { generals_stay_behind: true, ..version_0_2 },
        }
    }
}
