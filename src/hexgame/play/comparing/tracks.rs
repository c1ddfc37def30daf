//! Where each of the sender's fighting units may have been during the move, and so whom it could have harmed.

use super::{Comparing, Own};
use crate::geometry::Hex;
use crate::hexgame::model::{Arm, Assumption, Formation, Unit, UnitKey};

/// Where one of the sender's fighting units may have been in this move.
pub struct Track {
    pub key: UnitKey,
    pub arm: Arm,
    pub from: Hex,
    pub to: Hex,
    /// The most points, and so the most hexes, that it can have covered. 0 if it ends where it began.
    pub points: u32,
    /// The furthest that it may fire. 0 for guns that stayed limbered.
    pub range: u32,
    /// Its strength, in men.
    pub weight: u32,
}

impl Track {
    /// The fewest hexes that it would have gone, had it passed through `hex`.
    pub fn length_by(&self, hex: Hex) -> u32 {
        self.from.distance(hex) + self.to.distance(hex)
    }

    pub fn has_moved(&self) -> bool {
        self.from != self.to
    }

    /// Whether it could have come within `reach` of a hex, going by distance alone.
    pub fn came_within(&self, reach: u32, hex: Hex) -> bool {
        self.length_by(hex) <= self.points + 2 * reach
    }

    pub fn could_harm(&self, hex: Hex) -> bool {
        self.range > 0 && self.came_within(self.range, hex)
    }

    /// The most men that its fire is likely to kill in a turn. It is our own generous figure.
    pub fn most_killed(&self) -> u32 {
        const LEAST: u32 = 60;
        const MUSKETS_TO_A_KILL: u32 = 6;
        let killed = if self.arm == Arm::Artillery { self.weight } else { self.weight / MUSKETS_TO_A_KILL };
        killed.max(LEAST)
    }
}

impl Comparing<'_> {
    /// `None` for a leader or a wagon.
    pub(super) fn track(&self, Own { member, key, .. }: Own) -> Option<Track> {
        let was = self.before(member).map(|counter| &counter.unit);
        let now = member.now.as_ref();
        let first = was.or(now).filter(|unit| unit.arm.fights())?;
        let last = now.or(was)?;
        let stayed = was.zip(now).is_some_and(|(was, now)| was.at == now.at);
        let is_limbered = now.is_some() && [first, last].iter().all(|unit| unit.is_in(Formation::Limbered));
        Some(Track {
            key,
            arm: first.arm,
            from: first.at,
            to: last.at,
            points: if stayed { 0 } else { self.most_points(first.arm).max(first.at.distance(last.at)) },
            range: if is_limbered { 0 } else { self.longest_shot(first).max(1) },
            weight: first.weight(),
        })
    }

    /// The furthest that a unit may fire. A range that is only a guess may be half as long again.
    pub(super) fn longest_shot(&self, unit: &Unit) -> u32 {
        let range = self.scenario.parameters.fire_range(unit);
        let guess = if unit.arm == Arm::Artillery { Assumption::Range } else { Assumption::Weapon };
        if self.judging.state.is_guess(self.scenario, guess, &[unit]) { range + range / 2 } else { range }
    }
}
