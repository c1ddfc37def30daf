//! Rallies, fire and melee. Dice are d6s.

use super::{Arm, D6, Lpe, zones};
use crate::ruling::{Event, Modifier};
use crate::tabletop::play::{Outcome, modifiers};
use crate::tabletop::prelude::*;

const LIGHT_FIRE: &str = "light-troop-fire";
const MELEE_MODIFIER: &str = "melee-modifier";
const FORCED_MELEE: &str = "artillery-forced-melee";

/// An attack of this turn, as far as a follow-up turns on it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Melee {
    enemy: Key,
    /// The enemy's guns that stood within a base of it.
    guns_beside: Vec<Key>,
    /// The published table says who lost, so this is true once the players record harm to the enemy.
    is_won: bool,
}

pub fn set_clock(play: &mut Play<Lpe>, value: u8) {
    let side = play.side();
    play.position.memory.clocks[side] = Some(value);
    let words = format!("The morale clock stands at {value}.");
    play.report.events.push(Event::new("result", &play.scenario.sides[side], Vec::new(), words));
}

pub fn rally(play: &mut Play<Lpe>, key: Key) {
    const RULE: &str = "artillery-rally";
    if play.position.settled.iter().any(|settled| settled.unit == key && settled.rule == RULE) {
        play.breach(RULE, key, "has already tried to rally this turn.", None);
        return;
    }
    play[key].engaged = Some(play.half_turn());
    let Some(roll) = play.roll_die(format!("{} tries to rally", play.label(key)), D6, Vec::new()) else {
        return;
    };
    let is_demoralized_battery =
        play[key].traits.arm == Arm::Artillery && play[key].state == State::Demoralized;
    if is_demoralized_battery && play.is_on(RULE) {
        let need = play.settings.artillery_rally.score;
        let (state, outcome) =
            if roll >= need { (State::Good, "rallies") } else { (State::Demoralized, "stays demoralized") };
        play.tell_outcome(format!("It {outcome}."));
        play.settle(RULE, key, state, &format!("rolled {roll}, needing {need}, and {outcome}."));
    }
}

pub fn fire(play: &mut Play<Lpe>, key: Key, target: Key) {
    let was_unharmed = play.is_unharmed(target);
    play.shoot(key, target, "fired on");
    if play[key].traits.is_pinned {
        play.breach(FORCED_MELEE, key, "has been turned on by the enemy, and may not fire.", None);
    } else {
        play.at_most(Level::Query, |play| zones::check_attack(play, key, target));
    }
    let roll = play.roll_die(format!("{} fires", play.label(key)), D6, Vec::new());
    match play[key].traits.arm {
        Arm::Light => judge_light_fire(play, key, target, roll, was_unharmed),
        Arm::Artillery => {}
        Arm::Infantry | Arm::Cavalry => play.position.memory.is_past_the_guns = true,
    }
}

/// The club's own text gives the range and the effect of light troops' fire.
fn judge_light_fire(play: &mut Play<Lpe>, key: Key, target: Key, roll: Option<i32>, was_unharmed: bool) {
    if play.position.memory.is_past_the_guns {
        play.breach(LIGHT_FIRE, key, "fired after other troops. Light troops fire with the artillery.", None);
    }
    let range = play.settings.light_troop_fire.inches.0;
    if !play.is_within(key, target, range) {
        let words = format!(
            "fired at {}, and its range is {}.",
            play.length(play.gap(key, target)),
            play.length(range)
        );
        play.breach(LIGHT_FIRE, key, &words, Some(play.between(key, target, range)));
        return;
    }
    let Some(roll) = roll else { return };
    if play[target].state != State::Good {
        return;
    }
    let need = play.settings.light_troop_fire.score;
    if play.is_on(LIGHT_FIRE) {
        let effect = if roll >= need { "is demoralized" } else { "is unharmed" };
        play.tell_outcome(format!("{} {effect}.", play.label(target)));
    }
    if roll >= need {
        let words = format!("is demoralized by a roll of {roll}, needing {need}.");
        play.settle(LIGHT_FIRE, target, State::Demoralized, &words);
    } else if was_unharmed {
        let words = format!("is shot at to no effect: a roll of {roll}, needing {need}.");
        play.settle(LIGHT_FIRE, target, State::Good, &words);
        play.spare(target);
    } else {
        play.note(LIGHT_FIRE, key, &format!("rolled {roll}, needing {need}, to no effect."));
    }
}

pub fn melee(play: &mut Play<Lpe>, key: Key, target: Key, claim: Option<i32>) {
    play.fight(key, target, "attacked");
    zones::check_attack(play, key, target);
    let is_beside = |guns: &Key| {
        play[*guns].traits.arm == Arm::Artillery
            && [key, target].iter().any(|each| play.is_within(*each, *guns, play[*each].body.stand_depth))
    };
    let guns_beside = play.enemies(key).into_iter().filter(is_beside).collect();
    play[key].traits.this_turn.melees.push(Melee { enemy: target, guns_beside, is_won: false });

    let attackers = melee_modifiers(play, key, target, claim);
    let attack = play.roll_die(format!("{} in the melee", play.label(key)), D6, attackers);
    let defenders = melee_modifiers(play, target, key, None);
    let defence = play.roll_die(format!("{} in the melee", play.label(target)), D6, defenders);
    play[key].traits.is_pinned = false;
    play[target].traits.is_pinned = false;
    if let (Some(attack), Some(defence)) = (attack, defence) {
        play.tell_winner((key, attack), (target, defence), "has the higher total");
    }
}

/// The club's own modifiers to one unit's die, which are held against any `claim`.
fn melee_modifiers(play: &mut Play<Lpe>, key: Key, enemy: Key, claim: Option<i32>) -> Vec<Modifier> {
    let settings = &play.settings.melee_modifier;
    let is_cavalry = play[key].traits.arm == Arm::Cavalry;
    let enemy_arm = play[enemy].traits.arm;
    let is_attacker = play[key].side == play.side();

    let is_in_cover =
        |each: Key| play.clips(&play[each].body, &[Terrain::Town, Terrain::Woods], ROUNDING).is_some();
    let meets_foot_in_cover = is_cavalry
        && matches!(enemy_arm, Arm::Infantry | Arm::Light)
        && (is_in_cover(key) || is_in_cover(enemy));
    let meets_infantrys_front = is_cavalry
        && enemy_arm == Arm::Infantry
        && !play[enemy].body.is_flanked_by(&play[key].body, Lpe::TOUCH)
        && (is_attacker || settings.kept_when_charged);

    let mut claim = claim;
    let mut meets_steady_front = false;
    if meets_infantrys_front {
        let side = play[enemy].side;
        let clock = play.position.memory.clocks[side].or(play.data().clocks.map(|clocks| clocks[side]));
        match play.need(MELEE_MODIFIER, clock, "the morale clocks") {
            Some(clock) => meets_steady_front = i32::from(clock) >= settings.clock,
            // Without the clock, the right total is not known.
            None => claim = None,
        }
    }
    let house = modifiers([
        (meets_steady_front, -settings.cavalry, "against the front of steady infantry"),
        (meets_foot_in_cover, -settings.cavalry, "against infantry in a town or wood"),
    ]);
    play.check_claim(MELEE_MODIFIER, key, claim, &house);
    house
}

/// Takes a result that harms a unit as a win for whoever attacked it. Its state `was` this before the result.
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

pub fn follow_up(
    play: &mut Play<Lpe>,
    key: Key,
    steps: &[Step],
    guns: Option<&str>,
) -> Result<(), OrderFault> {
    play.march_unmeasured(key, steps, "followed up")?;
    match guns {
        Some(id) => turn_on_guns(play, key, play.enemy(id)?),
        None => play.check_has_fought(key, "follows up"),
    }
    Ok(())
}

/// A unit that has followed up beside guns may turn on them, and they must then fight it.
fn turn_on_guns(play: &mut Play<Lpe>, key: Key, guns: Key) {
    let has_fought = play[key].engaged == Some(play.half_turn());
    let is_beside = play[guns].traits.arm == Arm::Artillery && play.touches(key, guns);
    let faults = [
        (!has_fought, "fought no melee to follow up."),
        (!is_beside, "can turn only on guns that it has followed up beside."),
    ];
    if play.breach_for_first(FORCED_MELEE, key, faults) || !play.is_on(FORCED_MELEE) {
        return;
    }
    let mut melees = play[key].traits.this_turn.melees.clone();
    melees.retain(|melee| melee.guns_beside.contains(&guns));
    if melees.is_empty() {
        play.breach(FORCED_MELEE, key, "turns on guns, and fought no combat beside them.", None);
    } else if !melees.iter().any(|melee| melee.is_won) {
        let words = format!(
            "turns on guns, and no result shows that {} lost the combat beside them.",
            play.label(melees[0].enemy)
        );
        play.query(FORCED_MELEE, key, &words);
    }
    zones::judge_follow_up(play, key);
    turn_towards(play, key, guns);
    turn_towards(play, guns, key);
    play[guns].traits.is_pinned = true;
    play.note(
        FORCED_MELEE,
        guns,
        &format!("turns to face {}. It may not fire, and must melee.", play.label(key)),
    );
}

/// Turns a unit on its centre, by whole right angles, to face another as nearly as it can.
fn turn_towards(play: &mut Play<Lpe>, key: Key, other: Key) {
    let body = play[key].body;
    let towards = play[other].body.centre();
    let turned = (0..4).map(|quarter| body.pose.pivoted(0, -body.depth() / 2, quarter * RIGHT_ANGLE));
    if let Some(pose) = turned.max_by_key(|pose| pose.local(towards).1) {
        play[key].body.pose = pose;
    }
}

pub fn check_pinned_guns(play: &mut Play<Lpe>) {
    for key in play.army(play.side()) {
        if play[key].traits.is_pinned {
            play[key].traits.is_pinned = false;
            play.breach(FORCED_MELEE, key, "was turned on by the enemy, and did not melee.", None);
        }
    }
}
