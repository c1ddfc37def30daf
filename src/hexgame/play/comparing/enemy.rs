//! What a save has done to the enemy's units.

use super::tracks::Track;
use super::{Assaulted, Comparing};
use crate::geometry::Hex;
use crate::hexgame::model::{Arm, Attack, Counter, UnitKey};
use crate::hexgame::play::judgement::Sight;
use crate::hexgame::play::saves::{Family, Member};
use crate::hexgame::rules::{Deed, Fight, Shift};
use crate::ruling::Event;

/// How far disorder spreads from a unit that routs.
const PANIC_HEXES: u32 = 2;

impl Comparing<'_> {
    /// Judges whether the sender's move can explain a change in one enemy counter, and lists the change.
    pub(super) fn judge_enemy(
        &mut self,
        family: &Family,
        member: &Member,
        tracks: &[Track],
        assaulted: &[Assaulted],
    ) {
        let Some(was) = self.before(member).filter(|was| was.on_map()) else { return };
        let now = member.now.as_ref();
        let moved_to = now.map(|now| now.at).filter(|to| *to != was.at);
        let grew = if family.first_before() == member.was { family.grew } else { None };
        // When the hidden enemy is taken off the map, the fatigue of the rest is blanked too.
        let is_fatigue_known = self.has_whole_enemy() && family.is_as_it_was();
        let tired = match now {
            Some(now) if is_fatigue_known && was.fatigue < now.fatigue => Some((was.fatigue, now.fatigue)),
            _ => None,
        };
        let text = self.describe_change(member);
        if moved_to.is_none() && text.is_none() && grew.is_none() && tired.is_none() {
            return;
        }
        let was = was.clone();
        let (bears_loss, harm) = (self.bears_loss(family, member), self.harm(family, member));
        let melees = || assaulted.iter().filter(|melee| melee.hex == was.at);
        let shift = Shift {
            moved_to,
            // Supplies are drawn without a fight.
            lost: if bears_loss && was.arm.fights() { family.lost } else { 0 },
            grew,
            tired,
            is_shaken: now.is_some_and(|now| now.state > was.state),
            is_gone: family.is_gone() && was.arm.fights(),
            may_be_routed: self.enemy_may_have_routed(&was, now),
            sole_firer: self.deduced_firer(was.at),
            is_melee_proved: melees().any(|melee| melee.is_proved),
            is_melee_deduced: melees().next().is_some(),
            ..self.threats_to(&was, tracks)
        };
        if shift.lost > 0 || shift.is_shaken || moved_to.is_some() || tired.is_some() {
            self.remember_harm(was.key);
        }
        self.judging.judge_deed(was.key, &Deed::Shift(shift));

        let effects: Vec<_> = text.into_iter().chain(moved_to.map(|to| format!("moved to {to}"))).collect();
        if effects.is_empty() {
            return;
        }
        let event = self.judging.event("result", was.key, &format!("at {}: {}", was.at, effects.join(", ")));
        let event = Event { hexes: [was.at].into_iter().chain(moved_to).collect(), harm, ..event };
        self.judging.record(was.side, event, Sight::seen_if(self.saw_it_change(was.key, moved_to)));
    }

    /// Whether the sender had an enemy in view both before the move and after it. Of one that has only now come into
    /// view he reads what it is, among his sightings, and not what it was.
    fn saw_it_change(&self, enemy: UnitKey, moved_to: Option<Hex>) -> bool {
        let lookout = &self.judging.lookout;
        lookout.known.contains(&enemy)
            && lookout.known_before_file.contains(&enemy)
            && moved_to.is_none_or(|to| lookout.sender_sees(self.judging.state, to))
    }

    /// The unit that has been found to have fired at a hex.
    fn deduced_firer(&self, target: Hex) -> Option<UnitKey> {
        let is_the_shot = |fight: &Fight| fight.attack == Attack::Fire && fight.target == Some(target);
        let (key, _) =
            self.judging.journal.fights.iter().find(|(_, fights)| fights.iter().any(is_the_shot))?;
        Some(*key)
    }

    /// What the sender's units could have done to an enemy.
    fn threats_to(&self, enemy: &Counter, tracks: &[Track]) -> Shift {
        let retreat = self.book.terms.retreat_hexes;
        let firers = || tracks.iter().filter(|track| track.could_harm(enemy.at));
        let could_assault =
            |track: &Track| track.arm != Arm::Artillery && track.came_within(retreat, enemy.at);
        let was_assailable = tracks.iter().any(could_assault);
        // The game puts a fallen leader's successor with any of his troops.
        let is_replaced = enemy.arm == Arm::Leader && firers().next().is_some();
        // A man kills at most one by fire, and one more in a melee.
        let attackers = firers().chain(tracks.iter().filter(|track| could_assault(track)));
        let most_lost = attackers.map(|track| track.weight).fold(0, u32::saturating_add);
        Shift {
            was_assailable,
            may_be_replaced: is_replaced,
            was_in_range: was_assailable || firers().next().is_some(),
            was_near_fighting: tracks
                .iter()
                .any(|track| track.came_within(track.range + PANIC_HEXES, enemy.at)),
            most_lost,
            ..Shift::default()
        }
    }

    /// Makes the position agree with the save. The sender forgets an enemy whom he has seen go.
    pub(super) fn adopt_enemy(&mut self, member: &Member) {
        let Some(key) = member.adopt(self.judging.state) else { return };
        if member.now.is_none() && self.judging.lookout.known.contains(&key) {
            self.judging.state.knowledge[self.side].forget(key);
        }
    }
}
