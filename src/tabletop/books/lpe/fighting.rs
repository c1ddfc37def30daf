//! Rallies, fire and melee. Dice are d6s.

use super::{Arm, Lpe, zones};
use crate::tabletop::findings::modifiers;
use crate::tabletop::prelude::*;
use crate::tabletop::results::Outcome;

/// An attack of this turn, as far as a follow-up turns on it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Melee {
    enemy: Key,
    /// The enemy's guns that stood within a base of it.
    guns_beside: Vec<Key>,
    /// The published table says who lost, so this is true once the players record harm to the enemy.
    is_won: bool,
}

pub fn rally(play: &mut Play<Lpe>, key: Key) -> Option<()> {
    const RULE: &str = "artillery-rally";
    let has_tried = play.position.settled.iter().any(|(unit, _, rule)| *unit == key && rule == RULE);
    if play.breach_if(RULE, key, [(has_tried, "has already tried to rally this turn.")]) {
        return Some(());
    }
    play[key].engaged = Some(play.half_turn());
    let need = play.settings.artillery_rally.score;
    let is_battery = play[key].traits.arm == Arm::Artillery && play[key].state == State::Demoralized;
    let roll = play.roll(format!("{} tries to rally", play.label(key)), (1, 6), Vec::new());
    if is_battery
        && play.is_on(RULE)
        && let Some((_, roll)) = roll
    {
        let (state, outcome) =
            if roll >= need { (State::Good, "rallies") } else { (State::Demoralized, "stays demoralized") };
        play.tell_outcome(format!("It {outcome}."));
        play.settle(RULE, key, state, &format!("rolled {roll}, needing {need}, and {outcome}."));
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
    if !traits.is_pinned {
        play.at_most(Level::Query, |play| zones::check_attack(play, key, target));
    }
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
        if play.is_on(RULE) {
            let effect = if roll >= need { "is demoralized" } else { "is unharmed" };
            play.tell_outcome(format!("{} {effect}.", play.label(target)));
        }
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
    zones::check_attack(play, key, target);
    let is_beside = |guns: &Key| {
        play[*guns].traits.arm == Arm::Artillery
            && [key, target].iter().any(|each| play.is_within(*each, *guns, play[*each].body.stand_depth))
    };
    let guns_beside = play.enemies(key).into_iter().filter(is_beside).collect();
    play[key].traits.this_turn.melees.push(Melee { enemy: target, guns_beside, is_won: false });
    let mut totals = Vec::new();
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
        let roll = play.roll(format!("{} in the melee", play.label(unit)), (1, 6), house);
        totals.extend(roll.map(|(_, total)| (unit, total)));
        play[unit].traits.is_pinned = false;
    }
    if let Ok(totals) = totals.try_into() {
        play.tell_winner(totals, "has the higher total");
    }
    Some(())
}

/// After a result for `key`, whose state `was` this before it.
pub fn note_defeat(play: &mut Play<Lpe>, key: Key, outcome: &Outcome, was: State) {
    let is_shaken = play[key].state != was && play[key].state != State::Good;
    let has_lost_figures = outcome.loses.is_some_and(|loss| loss > 0) || outcome.strength.is_some();
    if is_shaken || has_lost_figures || outcome.at.is_some() {
        for enemy in play.enemies(key) {
            for melee in &mut play[enemy].traits.this_turn.melees {
                melee.is_won |= melee.enemy == key;
            }
        }
    }
}

pub fn follow_up(play: &mut Play<Lpe>, key: Key, steps: &[Step], guns: Option<&str>) -> Option<()> {
    const RULE: &str = "artillery-forced-melee";
    let mut melees = play[key].traits.this_turn.melees.clone();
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
    melees.retain(|melee| melee.guns_beside.contains(&guns));
    if melees.is_empty() {
        play.breach(RULE, key, "turns on guns, and fought no combat beside them.", None);
    } else if !melees.iter().any(|melee| melee.is_won) {
        let words = format!(
            "turns on guns, and no result shows that {} lost the combat beside them.",
            play.label(melees[0].enemy)
        );
        play.query(RULE, key, &words);
    }
    zones::judge_follow_up(play, key);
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
