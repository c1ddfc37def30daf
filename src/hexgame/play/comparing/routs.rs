//! Which units may have routed, while no flag is known to say so.

use super::Comparing;
use super::Own;
use super::assaults::Advance;
use crate::geometry::Hex;
use crate::hexgame::model::{Among, Counter, State, Unit, UnitKey};

/// So many units must advance under a flag before it is taken not to mean routed.
const ENOUGH_TO_TELL: usize = 2;
/// A unit that ends this many hexes further from the enemy has run.
const RUN: i64 = 2;

/// One of the sender's units that has a flag whose meaning is not known.
struct Flagged<'a> {
    key: UnitKey,
    was: Option<&'a Counter>,
    now: &'a Unit,
    /// How many hexes nearer to the enemy it has come, if that is known.
    gained: Option<i64>,
}

/// What a flagged unit's move shows.
enum Conduct {
    Steady,
    Ran,
    Unclear,
}

impl Comparing<'_> {
    /// Notes which of the sender's units seem to have routed, and which surely have not.
    pub(super) fn note_routs(&mut self, army: &[Own], advances: &[Advance]) {
        let flagged: Vec<_> = army.iter().filter_map(|own| self.flagged(*own, advances)).collect();
        let mut advancing_under = [0; u8::MAX as usize + 1];
        for unit in flagged.iter().filter(|unit| unit.gained.is_some_and(|gained| gained >= RUN)) {
            for bit in unit.now.undecoded_flags() {
                advancing_under[usize::from(bit)] += 1;
            }
        }
        let may_mean_rout = |bit: &u8| advancing_under[usize::from(*bit)] < ENOUGH_TO_TELL;

        let mut steady = Vec::new();
        let mut runners = Vec::new();
        for unit in flagged {
            let bits: Vec<_> = unit.now.undecoded_flags().filter(may_mean_rout).collect();
            match self.conduct(&unit, &bits) {
                Conduct::Steady => steady.push(unit.key),
                Conduct::Ran => runners.push(unit.key),
                Conduct::Unclear => {}
            }
        }
        self.judging.unsure.steady.extend(steady);
        for own in army {
            self.judging.state.position.edit(own.key).memory.seems_routed = runners.contains(&own.key);
        }
        // Nobody is blamed for where it ran to, or for its absence from where it stood.
        for key in runners {
            self.judging.journal.halted.insert(key, self.judging.start.position[key].clone());
        }
    }

    fn flagged<'s>(&'s self, own: Own<'s>, advances: &[Advance]) -> Option<Flagged<'s>> {
        let now = own.member.now.as_ref().filter(|now| now.undecoded_flags().next().is_some())?;
        let was = self.before(own.member).filter(|was| was.on_map());
        let has_advanced = advances.iter().any(|advance| advance.key == own.key);
        let gained =
            if has_advanced { Some(RUN) } else { was.and_then(|was| self.ground_gained(was.at, now.at)) };
        Some(Flagged { key: own.key, was, now, gained })
    }

    /// A rout needs a flag that can mean it, and a cause, and takes a unit no nearer to the enemy. `bits` are those of
    /// the unit's flags that can mean it.
    fn conduct(&self, unit: &Flagged, bits: &[u8]) -> Conduct {
        let Flagged { was: Some(was), now, gained, .. } = *unit else { return Conduct::Steady };
        if bits.is_empty() || gained.is_some_and(|gained| gained > 0) {
            return Conduct::Steady;
        }
        let is_old = |bit: &u8| was.undecoded_flags().any(|old| old == *bit);
        let has_old_flag = bits.iter().any(is_old);
        let may_have_broken = !bits.iter().all(is_old) && self.had_cause_to_rout(was);
        let has_run = was.at != now.at && gained.is_none_or(|gained| gained <= -RUN);
        let has_just_routed = may_have_broken && has_run && self.book.terms.is_formed(now);
        let is_still_routed = was.memory.seems_routed && has_old_flag;
        if has_just_routed || is_still_routed {
            Conduct::Ran
        } else if may_have_broken || has_old_flag {
            Conduct::Unclear
        } else {
            Conduct::Steady
        }
    }

    /// How many hexes nearer to a known enemy's troops the one hex is than the other.
    fn ground_gained(&self, from: Hex, to: Hex) -> Option<i64> {
        let is_known =
            |enemy: &Counter| enemy.arm.fights() && self.judging.lookout.known.contains(&enemy.key);
        let gap = |hex| {
            let enemy =
                self.judging.state.position.nearest(self.side.enemy(), hex, Among::Everyone, is_known)?;
            Some(i64::from(enemy.at.distance(hex)))
        };
        Some(gap(from)? - gap(to)?)
    }

    /// Whether the unit or a neighbour was hurt in this turn or the last, since panic spreads.
    fn had_cause_to_rout(&self, unit: &Counter) -> bool {
        let half_turn = self.judging.state.in_hand.half_turn();
        let was_hurt = |friend: &Counter| {
            friend.memory.attacked.is_some_and(|fight| half_turn - fight.half_turn <= 2)
                || self.judging.unsure.hit.contains_key(&friend.key)
        };
        !self.is_start_certain()
            || unit.state != State::Good
            || self.judging.start.position.near(self.side, unit.at, 1).any(was_hurt)
    }

    /// `now` is `None` if the enemy has gone. His distance is measured only to those of the sender's units that he
    /// sees.
    pub(super) fn enemy_may_have_routed(&self, was: &Counter, now: Option<&Unit>) -> bool {
        if was.state == State::Routed || now.is_some_and(|now| now.state == State::Routed) {
            return true;
        }
        let is_new = |bit| was.undecoded_flags().all(|old| old != bit);
        let has_moved = now.is_some_and(|now| now.at != was.at);
        let has_new_flag = now.is_some_and(|now| now.undecoded_flags().any(is_new));
        let old_flag_may_mean_rout =
            was.undecoded_flags().next().is_some() && (has_moved || was.memory.seems_routed);
        if !has_new_flag && !old_flag_may_mean_rout {
            return false;
        }
        let is_seen = |own: &Counter| own.arm.fights() && self.judging.lookout.opponent_sees(own.at);
        let gap = |hex| {
            let nearest = self.judging.state.position.nearest(self.side, hex, Among::Everyone, is_seen);
            nearest.map(|own| own.at.distance(hex))
        };
        match now {
            Some(now) if has_moved => gap(now.at) >= gap(was.at),
            _ => true,
        }
    }
}
