//! What a save has done to the enemy's units.

use super::Comparing;
use super::firing::Track;
use crate::geometry::Hex;
use crate::hexgame::model::{Arm, Attack, Counter, UnitKey};
use crate::hexgame::play::judgement::Sight;
use crate::hexgame::play::saves::{Family, Member};
use crate::hexgame::rules::{Deed, Shift};
use crate::ruling::Event;

/// How far disorder spreads from a unit that routs.
const PANIC_HEXES: u32 = 2;

impl Comparing<'_> {
    /// `assaulted` are the hexes where a melee was deduced, and whether each is proved.
    pub(super) fn judge_enemy(
        &mut self,
        family: &Family,
        member: &Member,
        tracks: &[Track],
        assaulted: &[(Hex, bool)],
    ) -> Option<()> {
        let was = self.before(member).filter(|was| was.on_map())?;
        let now = member.now.as_ref();
        let moved_to = now.map(|now| now.at).filter(|to| *to != was.at);
        let grew = family.grew.filter(|_| family.members.iter().find_map(|member| member.was) == member.was);
        // With the hidden enemy, the fatigue of the rest was taken away too.
        let fatigue = now
            .filter(|_| self.has_whole_enemy() && family.is_as_it_was())
            .map(|now| (was.fatigue, now.fatigue));
        let tired = fatigue.filter(|(was, now)| was < now);
        let text = self.describe_change(member);
        if moved_to.is_none() && text.is_none() && grew.is_none() && tired.is_none() {
            return None;
        }
        let was = was.clone();
        let (bears_loss, harm) = (self.bears_loss(family, member), self.harm(family, member));
        let is_seen = self.judging.lookout.known.contains(&was.key)
            && moved_to.is_none_or(|to| self.judging.lookout.sender_sees(self.judging.state, to));
        let melee = assaulted.iter().filter(|(hex, _)| *hex == was.at).map(|(_, is_proved)| *is_proved).max();
        let shift = Shift {
            moved_to,
            // Supplies are drawn without a fight.
            lost: if bears_loss && was.arm.fights() { family.lost } else { 0 },
            grew,
            tired,
            is_shaken: now.is_some_and(|now| now.state > was.state),
            is_gone: family.members.iter().all(|member| member.now.is_none()) && was.arm.fights(),
            may_be_routed: self.enemy_may_have_routed(&was, now),
            sole_firer: self.judging.journal.fights.iter().find_map(|(key, fights)| {
                fights
                    .iter()
                    .any(|fight| fight.attack == Attack::Fire && fight.target == Some(was.at))
                    .then_some(*key)
            }),
            is_melee_proved: melee == Some(true),
            is_melee_deduced: melee.is_some(),
            ..self.threats_to(&was, tracks)
        };
        if shift.lost > 0 || shift.is_shaken || moved_to.is_some() || tired.is_some() {
            self.remember_harm(was.key);
        }
        self.judging.judge_deed(was.key, &Deed::Shift(shift));

        let effects: Vec<_> = text.into_iter().chain(moved_to.map(|to| format!("moved to {to}"))).collect();
        let event = self.judging.event("result", was.key, &format!("at {}: {}", was.at, effects.join(", ")));
        let event = Event { hexes: [was.at].into_iter().chain(moved_to).collect(), harm, ..event };
        if !effects.is_empty() {
            // Of a unit that has come into view he reads what it is, among his sightings, and not what it was.
            let was_in_view = is_seen && self.judging.lookout.known_before_file.contains(&was.key);
            self.judging.record(was.side, event, Sight::seen_if(was_in_view));
        }
        Some(())
    }

    /// What the sender's units could have done to an enemy.
    fn threats_to(&self, enemy: &Counter, tracks: &[Track]) -> Shift {
        let retreat = self.book.terms.retreat_hexes;
        let firers = || tracks.iter().filter(|track| track.could_harm(enemy.at));
        let storms = |track: &Track| track.arm != Arm::Artillery && track.came_within(retreat, enemy.at);
        let is_stormed = tracks.iter().any(storms);
        // The game puts a fallen leader's successor with any of his troops.
        let is_replaced = enemy.arm == Arm::Leader && firers().next().is_some();
        // A man kills at most one by fire, and one more in a melee.
        let attackers = firers().chain(tracks.iter().filter(|track| storms(track)));
        let most_lost = attackers.map(|track| track.weight).fold(0, u32::saturating_add);
        Shift {
            was_assailable: is_stormed,
            may_be_replaced: is_replaced,
            was_in_range: is_stormed || firers().next().is_some(),
            was_near_fighting: tracks
                .iter()
                .any(|track| track.came_within(track.range + PANIC_HEXES, enemy.at)),
            most_lost,
            ..Shift::default()
        }
    }

    pub(super) fn adopt_enemy(&mut self, member: &Member) {
        let is_seen_to_go = |key: &UnitKey| member.now.is_none() && self.judging.lookout.known.contains(key);
        if let Some(key) = member.adopt(self.judging.state).filter(is_seen_to_go) {
            self.judging.state.knowledge[self.side].forget(key);
        }
    }
}
