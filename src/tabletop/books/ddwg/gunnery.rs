//! The dice of a shot, and what the club's text makes of those of guns.

use super::{Arm, D6, Ddwg};
use crate::tabletop::play::Rolled;
use crate::tabletop::prelude::*;

const CONSOLATION: &str = "consolation-hit";
const COUNTER_BATTERY: &str = "counter-battery";
/// The arbiter's own margin: a unit further than this from the line of fire is taken to be safe.
const BESIDE_THE_LINE: i64 = 50 * ONE;

#[derive(Clone, Copy, PartialEq)]
pub enum Shot {
    RoundshotOrShell,
    Canister,
}

/// Rolls for a shot. Returns whether the dice are known to have given no hit.
pub fn roll(
    play: &mut Play<Ddwg>,
    shooters: &[Key],
    target: Key,
    shot: Shot,
    claims_consolation: bool,
) -> bool {
    let key = shooters[0];
    let models: usize = shooters.iter().map(|shooter| usize::from(play[*shooter].traits.models)).sum();
    let rolled = play.roll_dice(format!("{} shoots", play.label(key)), models.max(1), D6, Vec::new());
    let is_massed = is_massed(play, shooters, models);
    if claims_consolation && !is_massed {
        play.breach(CONSOLATION, key, "has too few gun models on one target for a consolation hit.", None);
    }
    if !play[key].traits.arm.is_guns() {
        return false;
    }
    note_bystanders(play, shooters, target, is_massed);
    if shot == Shot::Canister {
        note_canister(play, key, target);
    }
    let is_counter_battery = play[target].traits.arm == Arm::Battery && shot == Shot::RoundshotOrShell;
    let hits_on = play[key].traits.hits_on;
    if is_counter_battery {
        play.need(COUNTER_BATTERY, hits_on, "the score with which each battery hits");
    }
    let Some(need) = play.need(CONSOLATION, hits_on, "the score with which each battery hits") else {
        return false;
    };
    let Some(Rolled { dice, total }) = rolled else { return false };
    let hits = dice.iter().filter(|die| **die >= need).count();
    let is_consoled =
        is_massed && hits == 0 && total >= play.settings.consolation_hit.total && play.is_on(CONSOLATION);
    play.tell_outcome(match hits {
        0 if is_consoled => format!("No die is {need} or more, so it scores a consolation hit."),
        0 => format!("No hit, needing {need}."),
        1 => format!("1 hit, needing {need}."),
        _ => format!("{hits} hits, needing {need}."),
    });
    if is_consoled {
        let words = format!(
            "hit nothing, and its dice total {total}, so it gets exactly one hit, unless an overshoot hit. \
             Friends in the danger zone stay at risk."
        );
        play.note(CONSOLATION, key, &words);
    }
    let losses = &play.settings.counter_battery;
    if is_counter_battery && is_consoled {
        kill_gunners(play, target, 1, losses.gunners_by_consolation as u32);
    } else if is_counter_battery && hits > 0 {
        kill_gunners(play, target, hits, losses.gunners as u32);
    }
    hits == 0 && !is_consoled
}

/// Whether the shooters have enough gun models for a consolation hit.
fn is_massed(play: &Play<Ddwg>, shooters: &[Key], models: usize) -> bool {
    let cap = play.data().lists.as_ref().and_then(|lists| lists[play.side()].battery_cap);
    models >= play.settings.consolation_hit.models as usize
        && shooters.iter().all(|each| play[*each].traits.arm == Arm::Battery)
        && (shooters.len() == 1 || cap == Some(2))
}

/// The published rules say who is hit by an overshoot or in the danger zone, so a result may harm any who lie near the shot.
fn note_bystanders(play: &mut Play<Ddwg>, shooters: &[Key], target: Key, is_massed: bool) {
    let key = shooters[0];
    let (muzzle, mark) = (play[key].body.pose.at, play[target].body.centre());
    let distance = muzzle.distance(mark);
    let reach = play[key].traits.range.map_or(2 * distance, |range| range.0.max(distance));
    let line = Shape::line(vec![muzzle, muzzle.towards(mark, reach.into(), distance.into())]);
    for other in play.near(key, line.bounds.grown(BESIDE_THE_LINE)) {
        let body = play[other].body;
        let is_before_the_guns = play[key].body.extent(&body).furthest > Ddwg::TOUCH;
        let is_at_risk = is_before_the_guns && line.is_within(&body.outline(), BESIDE_THE_LINE);
        if other == target || shooters.contains(&other) || !is_at_risk {
            continue;
        }
        play[other].engaged = Some(play.half_turn());
        if is_massed {
            let (name, battery) = (play.label(other), play.label(key));
            let reason = if play[other].side == play.side() {
                format!("{name} may be in the danger zone of {battery}. The published rules give its risk.")
            } else {
                format!(
                    "An overshoot from {battery} may hit {name}, and then no consolation hit is due. The published rules decide it."
                )
            };
            play.leave_unchecked(CONSOLATION, reason);
        }
    }
}

fn note_canister(play: &mut Play<Ddwg>, key: Key, target: Key) {
    if let Some(short) = play[key].traits.short_range
        && !play.is_within(key, target, short.0)
    {
        play.doubt(key, "fires canister beyond its short range.", Some(play.between(key, target, short.0)));
    }
    if play[target].traits.arm == Arm::Battery {
        play[key].traits.lately.canister = Some((target, play.half_turn()));
        let reason = "The club's rule is for roundshot and shell. The published rules say what canister does to a battery.";
        play.leave_unchecked(COUNTER_BATTERY, reason.into());
    }
}

fn kill_gunners(play: &mut Play<Ddwg>, target: Key, hits: usize, for_each_six: u32) {
    if !play.is_on(COUNTER_BATTERY) {
        return;
    }
    let Some(Rolled { dice, .. }) =
        play.roll_dice(format!("The hits on {}", play.label(target)), hits, D6, Vec::new())
    else {
        return;
    };
    let killed = dice.iter().filter(|die| **die == 6).count() as u32 * for_each_six;
    play[target].strength = play[target].strength.saturating_sub(killed);
    let loss = format!("loses {killed} of its gunners to sixes, and no gun.");
    play.tell_outcome(format!("It {loss}"));
    play.note(COUNTER_BATTERY, target, &format!("is hit by roundshot or shell, and {loss}"));
}

pub fn destroy(play: &mut Play<Ddwg>, key: Key, target: Key) {
    let was_by_canister = play[key].traits.lately.canister == Some((target, play.half_turn()));
    if play[target].traits.arm == Arm::Battery && !was_by_canister {
        let words = "claims to have destroyed a battery's gun. A six kills gunners, and never a gun.";
        play.breach(COUNTER_BATTERY, key, words, None);
    }
    play[target].traits.models = play[target].traits.models.saturating_sub(1);
    play.tell("result", target, "lost a gun", Vec::new());
}
