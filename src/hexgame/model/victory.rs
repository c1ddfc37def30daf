//! A scenario's victory levels.

use super::SaveHeader;
use crate::ruling::Side;

#[derive(Clone, Debug, PartialEq)]
pub struct VictoryLevels {
    /// Whose points are held against the levels.
    pub side: Side,
    /// The least points for a minor defeat, a draw, a minor victory and a major victory.
    pub levels: [i64; 4],
    /// What each side's losses are worth to its enemy.
    pub losses: [LossValues; 2],
    /// They were read from the players' own game, whose arithmetic is only partly known.
    pub are_imported: bool,
}

/// In victory points: for a hundred men, and for one gun.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LossValues {
    pub infantry: u32,
    pub cavalry: u32,
    pub artillery: u32,
}

impl VictoryLevels {
    /// Reads the levels from a save's header. Its first three lines of numbers are taken for the worth of French
    /// losses, the worth of Allied losses, and the levels of the side that moves first. `None` if they do not look
    /// like that.
    pub fn in_header(header: &SaveHeader, sides: &[String; 2]) -> Option<Self> {
        let [french, allied, levels, ..] = &header.options[..] else { return None };
        let levels = four_numbers::<i32>(levels)?.map(i64::from);
        // A scenario whose author set no levels has one number four times.
        if !levels.is_sorted() || levels[0] == levels[3] {
            return None;
        }
        let mut losses = [loss_values(french)?, loss_values(allied)?];
        if Side::named("french", sides)? == Side::Second {
            losses.reverse();
        }
        Some(Self { side: Side::First, levels, losses, are_imported: true })
    }
}

fn loss_values(line: &str) -> Option<LossValues> {
    let [infantry, cavalry, artillery, _supply] = four_numbers::<u16>(line)?.map(u32::from);
    Some(LossValues { infantry, cavalry, artillery })
}

fn four_numbers<T: std::str::FromStr>(line: &str) -> Option<[T; 4]> {
    let numbers: Option<Vec<T>> = line.split_whitespace().map(|word| word.parse().ok()).collect();
    numbers?.try_into().ok()
}
