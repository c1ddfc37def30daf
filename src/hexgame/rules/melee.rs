//! The melees of a file, for the rules that ask about their order.

pub struct Melee {
    /// Its place among the file's actions.
    pub number: usize,
    pub defenders: Defenders,
}

/// The troops in a hex, as their enemy knows them. A hex of only skirmishers sorts before one with other troops.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Defenders {
    /// Any fighting unit but skirmishers.
    pub has_other_troops: bool,
    /// The number of men in skirmish order.
    pub skirmishers: u32,
}
