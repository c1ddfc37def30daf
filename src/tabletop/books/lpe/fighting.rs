//! Rallies, fire and melee. Dice are d6s.

use super::{Arm, Lpe};
use crate::tabletop::play::modifiers;
use crate::tabletop::prelude::*;

pub fn rally(play: &mut Play<Lpe>, key: Key) -> Option<()> {
    const RULE: &str = "artillery-rally";
    let has_tried = play.position.settled.iter().any(|(unit, _, rule)| *unit == key && rule == RULE);
    if play.breach_if(RULE, key, [(has_tried, "has already tried to rally this turn.")]) {
        return Some(());
    }
    play[key].engaged = Some(play.half_turn());
    let need = play.settings.artillery_rally.score;
    let is_battery = play[key].traits.arm == Arm::Artillery && play[key].state == State::Demoralized;
    match play.roll(format!("{} tries to rally", play.label(key)), (1, 6), Vec::new()).filter(|_| is_battery)
    {
        Some((_, roll)) if roll >= need => {
            play.settle(RULE, key, State::Good, &format!("rolled {roll}, needing {need}, and rallies."))
        }
        Some((_, roll)) => play.settle(
            RULE,
            key,
            State::Demoralized,
            &format!("rolled {roll}, needing {need}, and stays demoralized."),
        ),
        None => {}
    }
    Some(())
}

pub fn fire(play: &mut Play<Lpe>, key: Key, target: &str) -> Option<()> {
    const RULE: &str = "light-troop-fire";
    let target = play.enemy(target)?;
    let traits = play[key].traits.clone();
    let was_unharmed = play.is_unharmed(target);
    play.shoot(key, target, "fired on");
    play.breach_if(
        "artillery-forced-melee",
        key,
        [(traits.is_pinned, "has been turned on by the enemy, and may not fire.")],
    );
    let roll = play.roll(format!("{} fires", play.label(key)), (1, 6), Vec::new());
    play.position.memory.is_past_the_guns |= !matches!(traits.arm, Arm::Artillery | Arm::Light);
    if traits.arm != Arm::Light {
        return Some(());
    }
    let range = play.settings.light_troop_fire.inches.0;
    let need = play.settings.light_troop_fire.score;
    let is_late = play.position.memory.is_past_the_guns;
    play.breach_if(RULE, key, [(is_late, "fired after other troops. Light troops fire with the artillery.")]);
    if !play.is_within(key, target, range) {
        play.breach(
            RULE,
            key,
            &format!(
                "fired at {}, and its range is {}.",
                play.length(play.gap(key, target)),
                play.length(range)
            ),
            play.between(key, target, range),
        );
    } else if let Some((_, roll)) = roll.filter(|_| play[target].state == State::Good) {
        match roll >= need {
            true => play.settle(
                RULE,
                target,
                State::Demoralized,
                &format!("is demoralized by a roll of {roll}, needing {need}."),
            ),
            false if was_unharmed => {
                let words = format!("is shot at to no effect: a roll of {roll}, needing {need}.");
                play.settle(RULE, target, State::Good, &words);
                play.spare(target);
            }
            false => play.note(RULE, key, &format!("rolled {roll}, needing {need}, to no effect.")),
        }
    }
    Some(())
}

pub fn melee(play: &mut Play<Lpe>, key: Key, target: &str, claim: Option<i32>) -> Option<()> {
    const RULE: &str = "melee-modifier";
    let target = play.enemy(target)?;
    play.fight(key, target, "attacked");
    for (unit, enemy) in [(key, target), (target, key)] {
        let arms = [unit, enemy].map(|each| play[each].traits.arm);
        let side = play[enemy].side;
        let by = -play.settings.melee_modifier.cavalry;
        let in_cover = [unit, enemy]
            .into_iter()
            .any(|each| play.clips(&play[each].body, &[Terrain::Town, Terrain::Woods], ROUNDING).is_some());
        let meets_square = arms == [Arm::Cavalry, Arm::Infantry]
            && !play[enemy].body.is_flanked_by(&play[unit].body, Lpe::TOUCH)
            && (unit == key || play.settings.melee_modifier.kept_when_charged);
        let is_mired = in_cover && arms[0] == Arm::Cavalry && matches!(arms[1], Arm::Infantry | Arm::Light);
        let clock = play.position.memory.clocks[side].or(play.data().clocks.map(|clocks| clocks[side]));
        let is_steady = if meets_square {
            play.need(RULE, clock, "the morale clocks")
                .map(|clock| i32::from(clock) >= play.settings.melee_modifier.clock)
        } else {
            Some(false)
        };
        let house = modifiers([
            (is_steady == Some(true), by, "against the front of steady infantry"),
            (is_mired, by, "against infantry in a town or wood"),
        ]);
        play.check_claim(RULE, unit, claim.filter(|_| unit == key && is_steady.is_some()), &house);
        play.roll(format!("{} in the melee", play.label(unit)), (1, 6), house);
        play[unit].traits.is_pinned = false;
    }
    Some(())
}

pub fn follow_up(play: &mut Play<Lpe>, key: Key, steps: &[Step], guns: Option<&str>) -> Option<()> {
    const RULE: &str = "artillery-forced-melee";
    let has_fought = play[key].engaged == Some(play.half_turn());
    play.march_unmeasured(key, steps, "followed up")?;
    let Some(guns) = guns else {
        play.check_has_fought(key, "follows up");
        return Some(());
    };
    let guns = play.enemy(guns)?;
    let is_beside = play[guns].traits.arm == Arm::Artillery && play.touches(key, guns);
    if play.breach_if(
        RULE,
        key,
        [
            (!has_fought, "fought no melee to follow up."),
            (!is_beside, "can turn only on guns that it has followed up beside."),
        ],
    ) || !play.is_on(RULE)
    {
        return Some(());
    }
    for (unit, other) in [(key, guns), (guns, key)] {
        let body = play[unit].body;
        let towards = play[other].body.centre();
        let turned = (0..4).map(|quarter| body.pose.pivoted(0, -body.depth() / 2, quarter * RIGHT_ANGLE));
        play[unit].body.pose = turned.max_by_key(|pose| pose.local(towards).1)?;
    }
    play[guns].traits.is_pinned = true;
    play.note(RULE, guns, &format!("turns to face {}. It may not fire, and must melee.", play.label(key)));
    Some(())
}

pub fn check_pinned_guns(play: &mut Play<Lpe>) {
    for key in play.army(play.side()) {
        let is_pinned = std::mem::take(&mut play[key].traits.is_pinned);
        play.breach_if(
            "artillery-forced-melee",
            key,
            [(is_pinned, "was turned on by the enemy, and did not melee.")],
        );
    }
}
