//! Rolls the dice, and puts each roll in the report.

use std::cmp::Ordering;

use crate::ruling::{Modifier, Roll};
use crate::tabletop::prelude::*;

pub struct Rolled {
    pub dice: Vec<u8>,
    /// With the modifiers.
    pub total: i32,
}

impl<B: Book> Play<'_, B> {
    /// `None` in a check before signing, which shows the modifiers and rolls nothing.
    pub fn roll_dice(
        &mut self,
        what: String,
        count: usize,
        sides: u8,
        modifiers: Vec<Modifier>,
    ) -> Option<Rolled> {
        self.has_rolled = true;
        let mut shown = Roll { what, sides, dice: Vec::new(), modifiers, total: None, outcome: None };
        let mut rolled = None;
        if let Some(roll_one) = &mut self.dice {
            let dice: Vec<u8> = (0..count).map(|_| roll_one(sides)).collect();
            let modifier: i32 = shown.modifiers.iter().map(|modifier| modifier.by).sum();
            let total = dice.iter().copied().map(i32::from).sum::<i32>() + modifier;
            shown.dice = dice.clone();
            shown.total = Some(total);
            rolled = Some(Rolled { dice, total });
        }
        self.report.rolls.push(shown);
        rolled
    }

    /// One die's score with its modifiers, or `None` in a check before signing.
    pub fn roll_die(&mut self, what: String, sides: u8, modifiers: Vec<Modifier>) -> Option<i32> {
        self.roll_dice(what, 1, sides, modifiers).map(|rolled| rolled.total)
    }

    /// Says what the last roll came to.
    pub fn tell_outcome(&mut self, outcome: String) {
        if let Some(roll) = self.report.rolls.last_mut() {
            roll.outcome = Some(outcome);
        }
    }

    /// Says which of two units' opposed totals is the higher, as in "Dragons wins by 2, 7 to 5".
    pub fn tell_winner(&mut self, first: (Key, i32), second: (Key, i32), wins: &str) {
        let ((winner, high), (_, low)) = match first.1.cmp(&second.1) {
            Ordering::Equal => return self.tell_outcome(format!("A tie, at {} each.", first.1)),
            Ordering::Greater => (first, second),
            Ordering::Less => (second, first),
        };
        self.tell_outcome(format!("{} {wins} by {}, {high} to {low}.", self.label(winner), high - low));
    }
}

/// The modifiers that apply, out of a table of whether each does, what it adds, and why.
pub fn modifiers<const N: usize>(table: [(bool, i32, &str); N]) -> Vec<Modifier> {
    let mut modifiers = Vec::new();
    for (applies, by, why) in table {
        if applies && by != 0 {
            modifiers.push(Modifier { by, why: why.into() });
        }
    }
    modifiers
}
