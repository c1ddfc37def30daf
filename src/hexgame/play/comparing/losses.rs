//! What the fighting cost each counter of a save.

use super::Comparing;
use crate::hexgame::model::{Attacked, Change, State, UnitKey};
use crate::hexgame::play::judging::effects;
use crate::hexgame::play::saves::{Family, Member};
use crate::ruling::Harm;

impl Comparing<'_> {
    /// Whether its family's loss is put down to this counter. Men pass between the counters of one unit, so the
    /// whole loss goes to the first that has shrunk.
    pub(super) fn bears_loss(&self, family: &Family, member: &Member) -> bool {
        let is_reduced = |member: &&Member| {
            self.before(member)
                .is_some_and(|was| member.now.as_ref().is_none_or(|now| now.strength < was.strength))
        };
        family.members.iter().find(is_reduced).is_some_and(|first| first.was == member.was)
    }

    pub(super) fn harm(&self, family: &Family, member: &Member) -> Option<Harm> {
        let was = self.before(member)?;
        let may_have_marched_off = was.side == self.side && family.is_gone();
        let lost = if family.lost > 0 && self.bears_loss(family, member) && !may_have_marched_off {
            family.lost
        } else {
            0
        };
        let is_routed = member.now.as_ref().is_some_and(|now| now.state == State::Routed);
        Harm::of(was.arm, lost, is_routed && was.state != State::Routed)
    }

    /// Notes that a unit was hurt, since it may rout for that as its next turn opens.
    pub(super) fn remember_harm(&mut self, key: UnitKey) {
        let half_turn = self.judging.state.in_hand.half_turn();
        let counter = self.judging.state.position.edit(key);
        counter.memory.attacked = Some(Attacked { half_turn, at: counter.at, felt: true, in_melee: false });
    }

    /// What became of a counter, in words that anyone who sees it could read. `None` if nothing shows.
    pub(super) fn describe_change(&self, member: &Member) -> Option<String> {
        let was = self.before(member)?;
        let Some(now) = &member.now else {
            return Some(
                if was.parent.is_some() { "rejoined, or gone from the map" } else { "no longer on the map" }
                    .into(),
            );
        };
        let change = Change {
            strength: Some(now.strength).filter(|strength| *strength != was.strength),
            state: Some(now.state).filter(|state| *state != was.state),
            ..Change::default()
        };
        (change != Change::default()).then(|| effects(was, &change, None))
    }
}
