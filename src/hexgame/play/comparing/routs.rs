//! Which units may have routed, while no flag is known to say so.

use super::Comparing;
use super::Own;
use super::assaults::Advance;
use crate::geometry::Hex;
use crate::hexgame::model::{Among, Counter, State, Unit};

/// So many units must advance under a flag before it is taken not to mean routed.
const ENOUGH_TO_TELL: usize = 2;
/// A unit that ends this many hexes further from the enemy has run.
const RUN: i64 = 2;

impl Comparing<'_> {
    /// A rout needs a flag that can mean it and a cause, and takes a unit no nearer to the enemy.
    pub(super) fn note_routs(&mut self, army: &[Own], advances: &[Advance]) {
        let flagged = army.iter().filter_map(|own| {
            let now = own.member.now.as_ref().filter(|now| now.undecoded_flags().next().is_some())?;
            let has_advanced = advances.iter().any(|advance| advance.key == own.key);
            let was = self.before(own.member).filter(|was| was.on_map());
            let gained = was.and_then(|was| self.ground_gained(was.at, now.at));
            Some((own.key, was, now, if has_advanced { Some(RUN) } else { gained }))
        });
        let flagged: Vec<_> = flagged.collect();
        let mut advancing = [0; u8::MAX as usize + 1];
        for (.., now, _) in flagged.iter().filter(|(.., gained)| gained.is_some_and(|gained| gained >= RUN)) {
            now.undecoded_flags().for_each(|bit| advancing[usize::from(bit)] += 1);
        }
        let may_mean_rout = |bit: &u8| advancing[usize::from(*bit)] < ENOUGH_TO_TELL;

        let mut steady = Vec::new();
        let mut runners = Vec::new();
        for (key, was, now, gained) in flagged {
            let bits: Vec<_> = now.undecoded_flags().filter(may_mean_rout).collect();
            let Some(was) = was.filter(|_| !bits.is_empty() && gained.is_none_or(|gained| gained <= 0))
            else {
                steady.push(key);
                continue;
            };
            let is_old = |bit: &u8| was.undecoded_flags().any(|old| old == *bit);
            let has_run = was.at != now.at && gained.is_none_or(|gained| gained <= -RUN);
            let breaks = bits.iter().any(|bit| !is_old(bit)) && self.had_cause_to_rout(was);
            if breaks && has_run && self.book.terms.is_formed(now)
                || was.memory.seems_routed && bits.iter().any(is_old)
            {
                runners.push(key);
            } else if !breaks && !bits.iter().any(is_old) {
                steady.push(key);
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

    /// It or a neighbour was hurt in this turn or the last. Panic spreads.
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

    /// `now` is `None` if it has gone. Only the sender's units that its side sees are measured to.
    pub(super) fn enemy_may_have_routed(&self, was: &Counter, now: Option<&Unit>) -> bool {
        let is_seen = |own: &Counter| own.arm.fights() && self.judging.lookout.opponent_sees(own.at);
        let gap = |hex| {
            self.judging
                .state
                .position
                .nearest(self.side, hex, Among::Everyone, is_seen)
                .map(|own| own.at.distance(hex))
        };
        let is_routed = |unit: &Unit| unit.state == State::Routed;
        let is_new = |bit| was.undecoded_flags().all(|old| old != bit);
        let has_moved = now.is_some_and(|now| now.at != was.at);
        let is_flagged = now.is_some_and(|now| now.undecoded_flags().any(is_new))
            || was.undecoded_flags().next().is_some() && (has_moved || was.memory.seems_routed);
        is_routed(was)
            || now.is_some_and(is_routed)
            || is_flagged && now.is_none_or(|now| !has_moved || gap(now.at) >= gap(was.at))
    }
}
