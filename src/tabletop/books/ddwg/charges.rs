//! Charges. To move into contact is to charge, whatever the order calls it.

use super::command::{controls, general_of, zone};
use super::{DIFFICULT, Ddwg, Formation, Grade, distance};
use crate::tabletop::body::Body;
use crate::tabletop::prelude::*;

pub fn charge(
    play: &mut Play<Ddwg>,
    key: Key,
    target: &str,
    steps: &[Step],
    is_on_flank: bool,
) -> Option<()> {
    let target = play.enemy(target)?;
    if is_on_flank {
        check_flank(play, key, target);
    } else {
        check_if_frontal(play, key, target);
    }
    // It may be that the charge really began with its first move of the bound.
    if let Some(began) = play[key].traits.lately.this_bound.began {
        play.at_most(Level::Query, |play| {
            play.with_unit_at(key, began, |play| check_if_frontal(play, key, target))
        });
    }
    begin(play, key, target);
    play.engage("charge", key, target, "charged");
    if !steps.is_empty() {
        let trace = play.march(key, steps, "charged", Manner::Chosen)?;
        check_run(play, key, target, &trace);
    }
    Some(())
}

/// For a unit that has moved by any order. It `began` its bound here.
pub fn check_contacts(play: &mut Play<Ddwg>, key: Key, began: Body) {
    if play.is_leader(key) || play[key].state == State::Routed {
        return;
    }
    let contacts = play.troops_in_contact(key);
    // One that meets its declared target may brush that target's neighbours.
    let has_met_target =
        contacts.iter().any(|enemy| play[key].traits.lately.this_bound.targets.contains(enemy));
    for enemy in contacts {
        let is_declared = play[key].traits.lately.this_bound.targets.contains(&enemy);
        let is_on_flank = play[enemy].body.is_flanked_by(&play[key].body, Ddwg::TOUCH);
        play.with_unit_at(key, began, |play| {
            if play.touches(key, enemy) {
                return;
            }
            if !is_declared && has_met_target {
                play.at_most(Level::Query, |play| check_if_frontal(play, key, enemy));
            } else if !is_declared {
                check_if_frontal(play, key, enemy);
                begin(play, key, enemy);
            }
            if is_on_flank && !play.has_violation("flank-charge", key) {
                play.at_most(Level::Query, |play| check_flank(play, key, enemy));
            }
        });
    }
}

/// How far its centre is in front of the target's flank. Half of a rectangle is behind a line exactly when its centre is.
fn short_of_flank(play: &Play<Ddwg>, key: Key, target: Key) -> i64 {
    play[target].body.pose.local(play[key].body.centre()).1
}

fn check_flank(play: &mut Play<Ddwg>, key: Key, target: Key) {
    let short_by = short_of_flank(play, key, target);
    if short_by > ROUNDING {
        let words = format!(
            "charges a flank with less than half of it behind that flank: its centre is {} short.",
            play.length(short_by)
        );
        let line = vec![play[key].body.centre(), play[target].body.pose.at];
        play.breach("flank-charge", key, &words, Some(Measure(line, short_by, 0)));
    }
}

fn check_if_frontal(play: &mut Play<Ddwg>, key: Key, target: Key) {
    if short_of_flank(play, key, target) > ROUNDING && !play.has_violation("charge-out-of-control", key) {
        check_control(play, key);
    }
}

/// Remembers the charge, for the tests and the shooting that follow it.
fn begin(play: &mut Play<Ddwg>, key: Key, target: Key) {
    let now = play.half_turn();
    play[key].traits.lately.this_bound.targets.push(target);
    play[key].traits.lately.charged = Some((target, now));
    play[target].traits.lately.was_charged = Some(now);
    if play.clips(&play[key].body, &DIFFICULT, ROUNDING).is_some() {
        play[key].traits.lately.charged_from_rough = Some(now);
        play[target].traits.lately.was_charged_from_rough = Some(now);
        let words =
            "begins its charge in disordering terrain, so counts as crossing it in both sides' tests.";
        play.note("counts-as-disordered", key, words);
    }
}

/// The published rules say how far a charge goes, so one that reaches its target is allowed a move and a half.
fn check_run(play: &mut Play<Ddwg>, key: Key, target: Key, trace: &Trace) {
    let cost = distance::rush(play, key, trace);
    let bound = &mut play[key].traits.lately.this_bound;
    bound.charged += trace.length();
    let run = bound.spent + bound.charged;
    if let Some(rate) = Ddwg::best_rate(play, key) {
        let is_within_reason = play.touches(key, target) && run <= rate * 3 / 2 + ROUNDING;
        if !is_within_reason {
            play.check_free_move(key, trace, [cost, rate]);
        } else if cost > rate + ROUNDING {
            play.leave_length_unchecked(key);
        }
    }
    if !play.touches(key, target)
        && let Some(other) = play.troops_in_contact(key).first()
    {
        play.doubt(
            key,
            &format!("charges {}, and ends on {}.", play.label(target), play.label(*other)),
            None,
        );
    }
}

fn check_control(play: &mut Play<Ddwg>, key: Key) -> Option<()> {
    const RULE: &str = "charge-out-of-control";
    let traits = play[key].traits.clone();
    let general = general_of(play, key);
    let outranks = |other: &Key| {
        play[*other].traits.arm.is_staff()
            && general.is_none_or(|general| play[*other].traits.arm as u8 > play[general].traits.arm as u8)
    };
    let is_steady =
        !traits.open_order && traits.formation != Formation::Skirmish && traits.grade != Some(Grade::Other);
    let is_led = play.friends(key).iter().any(|other| outranks(other) && play.touches(key, *other));
    let in_control = traits
        .general
        .as_ref()
        .and_then(|_| general.map_or(Some(false), |general| controls(play, general, key)));
    if is_led
        || (is_steady && traits.grade.is_some())
        || play.need(RULE, in_control, "each unit's general, and his zone")?
    {
        return None;
    }
    play.need(RULE, (!is_steady).then_some(()), "each unit's grade")?;
    let measure = general.and_then(|general| play.between(key, general, zone(play, general, key)?));
    play.breach(RULE, key, "starts a frontal charge outside its general's control. Only close-order elite, veteran or soldier troops may, unless a higher figure joins them.", measure);
    Some(())
}
