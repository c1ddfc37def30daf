//! What the fighting cost each counter of a save.

use super::Comparing;
use crate::hexgame::model::State;
use crate::hexgame::play::saves::{Family, Member};
use crate::ruling::Harm;

impl Comparing<'_> {
    /// Men pass between the counters of one unit, so its whole loss is put down to the first that has shrunk.
    pub(super) fn bears_loss(&self, family: &Family, member: &Member) -> bool {
        let is_reduced = |member: &&Member| {
            self.before(member)
                .is_some_and(|was| member.now.as_ref().is_none_or(|now| now.strength < was.strength))
        };
        family.members.iter().find(is_reduced).is_some_and(|first| first.was == member.was)
    }

    pub(super) fn harm(&self, family: &Family, member: &Member) -> Option<Harm> {
        let was = self.before(member)?;
        let may_have_marched_off =
            was.side == self.side && family.members.iter().all(|each| each.now.is_none());
        let lost = if family.lost > 0 && self.bears_loss(family, member) && !may_have_marched_off {
            family.lost
        } else {
            0
        };
        let is_routed = member.now.as_ref().is_some_and(|now| now.state == State::Routed);
        Harm::of(was.arm, lost, is_routed && was.state != State::Routed)
    }
}
