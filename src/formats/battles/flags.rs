//! A counter's flags. No source documents them: they are read from real files.

use crate::game::{Arm, Assumption, FLAG_TAG, Formation, State};

const FIXED: u32 = 1 << 9;
/// On weak evidence.
const DISORDERED: u32 = 1 << 12;
/// Column, limbered or mounted.
const ON_THE_MARCH: u32 = 1 << 18;
const EXTENDED_LINE: u32 = 1 << 22;
const SKIRMISHERS: u32 = 1 << 23;
const SQUADRON: u32 = 1 << 25;
const HAS_SKIRMISHERS_OUT: u32 = 1 << 27;

#[derive(Clone, Copy, Debug)]
pub struct Flags(pub u32);

impl Flags {
    pub const MEANINGS: [(u32, &str); 7] = [
        (FIXED, "fixed"),
        (DISORDERED, "disordered, on weak evidence"),
        (ON_THE_MARCH, "in column, limbered or mounted"),
        (EXTENDED_LINE, "half of an extended line"),
        (SKIRMISHERS, "skirmishers"),
        (SQUADRON, "a detached squadron"),
        (HAS_SKIRMISHERS_OUT, "has skirmishers out"),
    ];

    pub fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }

    pub fn is_fixed(self) -> bool {
        self.has(FIXED)
    }

    pub fn is_half_a_line(self) -> bool {
        self.has(EXTENDED_LINE)
    }

    /// Skirmishers or a squadron.
    pub fn is_loose(self) -> bool {
        self.has(SKIRMISHERS | SQUADRON)
    }

    /// The numbers of the bits.
    pub fn undecoded(self) -> impl Iterator<Item = u32> {
        let rest = Self::MEANINGS.iter().fold(self.0, |rest, (flag, _)| rest & !flag);
        (0..u32::BITS).filter(move |bit| rest & (1 << bit) != 0)
    }

    pub fn tags(self) -> impl Iterator<Item = String> {
        self.undecoded().map(|bit| format!("{FLAG_TAG}{bit}"))
    }

    pub fn state(self) -> State {
        if self.has(DISORDERED) { State::Disordered } else { State::Good }
    }

    pub fn formation(self, arm: Arm) -> Option<Formation> {
        match arm {
            Arm::Infantry if self.has(SKIRMISHERS) => Some(Formation::Skirmish),
            Arm::Infantry if self.has(ON_THE_MARCH) => Some(Formation::Column),
            Arm::Infantry => Some(Formation::Line),
            Arm::Cavalry if self.has(SQUADRON) => Some(Formation::Squadron),
            Arm::Cavalry => Some(Formation::Mounted),
            Arm::Artillery if self.has(ON_THE_MARCH) => Some(Formation::Limbered),
            Arm::Artillery => Some(Formation::Unlimbered),
            Arm::Leader | Arm::Wagon => None,
        }
    }

    /// A flag that has not been decoded may mean a square or a rout.
    pub fn guesses(self, arm: Arm) -> impl Iterator<Item = Assumption> {
        let undecoded = self.undecoded().next().is_some();
        let dismounted = arm == Arm::Cavalry && (self.has(SKIRMISHERS) || !self.has(ON_THE_MARCH));
        let formation = (arm.fights() && (undecoded || dismounted)).then_some(Assumption::Formation);
        formation.into_iter().chain((undecoded || self.has(DISORDERED)).then_some(Assumption::State))
    }
}
