use crate::geometry::Hexside;
use crate::hexgame::model::Mover;
use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "retreat-blocked-by-noncombatant",
    explanation: "A wagon or a lone leader may not close the retreat of an enemy who is attacked in melee. It does so \
        if he has no way out, and could have gone into its hex but for it. A hex that troops or their zone of control \
        close as well does not count.",
    rests_on: &[Assumption::Map],
    turns_on_enemy_distance: true,
    in_save: InSave::CLOSED_RETREATS,
    load: load::<RetreatBlocked>,
};

#[derive(Deserialize)]
struct RetreatBlocked {}

impl Check for RetreatBlocked {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        let Deed::StandsBy { target } = *deed else { return None };
        let closes_it_too = |friend: &&Counter| {
            (friend.arm.fights() && friend.at == unit.at) || facts.terms.controls(friend, unit.at)
        };
        let is_excused = facts.is_helpless(unit) || facts.is_misplaced(unit);
        if is_excused || facts.own_units_near(unit.at, 1).iter().any(closes_it_too) {
            return None;
        }
        let side = target.side_towards(unit.at)?;
        let is_trapped = |enemy: &Counter| {
            enemy.arm.fights()
                && facts.scenario.step(Mover::of(enemy), target, side).cost().is_some()
                && facts.ways_out(enemy, &Hexside::ALL, None).is_empty()
        };
        let enemy = facts.enemy_within(target, 0, is_trapped)?;
        let breach = Breach::new("closed the only retreat of")
            .naming(enemy)
            .then(format!(", which was attacked in melee at {target}."));
        // A save does not show from which hex an attacker that had moved went in.
        let has_marched = |friend: &Counter| friend.arm.fights() && !facts.journey(friend).path.is_empty();
        if facts.friend_within(unit, unit.at, 0, has_marched).is_some() {
            return breach
                .at_most(Level::Query)
                .requires("Only troops may close a retreat. Did the attackers go in from its hex?")
                .raise();
        }
        breach.requires("Only troops may close a retreat.").raise()
    }
}
