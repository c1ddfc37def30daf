//! A counter's flags, read by a table of what each bit means.

use super::{Ammo, Arm, Assumption, EXTENDED_TAG, FLAG_TAG, FlagMeaning, FlagTable, Formation, State};

/// One counter's bits, with the table that says what they mean.
#[derive(Clone, Copy)]
pub struct Flags<'a> {
    pub bits: u32,
    pub table: &'a FlagTable,
}

impl Flags<'_> {
    /// The numbers of the bits that are set.
    pub fn set(self) -> impl Iterator<Item = u8> {
        (0..u32::BITS as u8).filter(move |bit| self.bits & (1 << bit) != 0)
    }

    pub fn has(self, meaning: FlagMeaning) -> bool {
        let is_set = |bit: u8| u32::from(bit) < u32::BITS && self.bits & (1 << bit) != 0;
        self.table.0.iter().any(|(bit, known)| *known == meaning && is_set(*bit))
    }

    pub fn is_fixed(self) -> bool {
        self.has(FlagMeaning::Fixed)
    }

    pub fn is_half_a_line(self) -> bool {
        self.has(FlagMeaning::ExtendedLine)
    }

    /// Skirmishers or a squadron.
    pub fn is_loose(self) -> bool {
        self.has(FlagMeaning::Skirmishers) || self.has(FlagMeaning::Squadron)
    }

    /// The numbers of the bits that are set and have no known meaning.
    pub fn undecoded(self) -> impl Iterator<Item = u8> {
        self.set().filter(move |bit| !self.table.0.contains_key(bit))
    }

    /// The tags under which a unit keeps what it has no field for.
    pub fn tags(self) -> impl Iterator<Item = String> {
        self.undecoded()
            .map(|bit| format!("{FLAG_TAG}{bit}"))
            .chain(self.is_half_a_line().then(|| EXTENDED_TAG.into()))
    }

    pub fn state(self) -> State {
        if self.has(FlagMeaning::Routed) {
            State::Routed
        } else if self.has(FlagMeaning::Disordered) || self.has(FlagMeaning::ProbablyDisordered) {
            State::Disordered
        } else {
            State::Good
        }
    }

    /// `None` while no bit is known to tell.
    pub fn ammo(self) -> Option<Ammo> {
        if self.has(FlagMeaning::OutOfAmmo) {
            Some(Ammo::Out)
        } else if self.has(FlagMeaning::LowAmmo) {
            Some(Ammo::Low)
        } else {
            let is_known = self.table.knows(FlagMeaning::LowAmmo) || self.table.knows(FlagMeaning::OutOfAmmo);
            is_known.then_some(Ammo::Normal)
        }
    }

    /// `None` while no bit is known to tell.
    pub fn isolated(self) -> Option<bool> {
        self.table.knows(FlagMeaning::Isolated).then(|| self.has(FlagMeaning::Isolated))
    }

    /// `None` while no bit is known to tell.
    pub fn captured(self) -> Option<bool> {
        self.table.knows(FlagMeaning::Captured).then(|| self.has(FlagMeaning::Captured))
    }

    pub fn formation(self, arm: Arm) -> Option<Formation> {
        match arm {
            Arm::Infantry if self.has(FlagMeaning::Skirmishers) => Some(Formation::Skirmish),
            Arm::Infantry if self.has(FlagMeaning::Square) => Some(Formation::Square),
            Arm::Infantry if self.has(FlagMeaning::Column) => Some(Formation::Column),
            Arm::Infantry => Some(Formation::Line),
            Arm::Cavalry if self.has(FlagMeaning::Squadron) => Some(Formation::Squadron),
            Arm::Cavalry => Some(Formation::Mounted),
            Arm::Artillery if self.has(FlagMeaning::Column) => Some(Formation::Limbered),
            Arm::Artillery => Some(Formation::Unlimbered),
            Arm::Leader | Arm::Wagon => None,
        }
    }

    /// The values of the unit that these flags leave in doubt. A bit with no known meaning may mean a square or a rout.
    pub fn guesses(self, arm: Arm) -> impl Iterator<Item = Assumption> {
        let has_undecoded = self.undecoded().next().is_some();
        let may_be_square = has_undecoded && arm == Arm::Infantry && !self.is_loose();
        let is_dismounted =
            arm == Arm::Cavalry && (self.has(FlagMeaning::Skirmishers) || !self.has(FlagMeaning::Column));
        let is_state_sure = self.has(FlagMeaning::Routed) || self.has(FlagMeaning::Disordered);
        let may_be_disordered = self.has(FlagMeaning::ProbablyDisordered) && !is_state_sure;

        let formation = (may_be_square || is_dismounted).then_some(Assumption::Formation);
        let state = (has_undecoded || may_be_disordered).then_some(Assumption::State);
        [formation, state].into_iter().flatten()
    }
}
