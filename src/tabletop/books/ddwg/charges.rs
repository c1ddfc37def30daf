//! Charges. To move into contact is to charge, whatever the order calls it.

use super::command::{controls, general_of, zone};
use super::{DIFFICULT, Ddwg, Formation, Grade, distance};
use crate::tabletop::body::Body;
use crate::tabletop::prelude::*;

pub fn charge(
    play: &mut Play<Ddwg>,
    key: Key,
    target: Key,
    steps: &[Step],
    is_on_flank: bool,
) -> Result<(), OrderFault> {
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
    note_charge(play, key, target);
    play.engage("charge", key, target, "charged");
    if !steps.is_empty() {
        let trace = play.march(key, steps, "charged", Manner::Chosen)?;
        check_run(play, key, target, &trace);
    }
    Ok(())
}

/// Judges as a charge each contact that a unit has made, by whatever order. `began` is where it began its bound.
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
                note_charge(play, key, enemy);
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
        play.breach("flank-charge", key, &words, Some(Measure { line, length: short_by, limit: 0 }));
    }
}

fn check_if_frontal(play: &mut Play<Ddwg>, key: Key, target: Key) {
    if short_of_flank(play, key, target) > ROUNDING && !play.has_violation("charge-out-of-control", key) {
        check_control(play, key);
    }
}

/// Remembers the charge, for the tests and the shooting that follow it.
fn note_charge(play: &mut Play<Ddwg>, key: Key, target: Key) {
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
            play.check_free_move(key, trace, cost, rate);
        } else if cost > rate + ROUNDING {
            play.leave_length_unchecked(key);
        }
    }
    if !play.touches(key, target)
        && let Some(other) = play.troops_in_contact(key).first()
    {
        let words = format!("charges {}, and ends on {}.", play.label(target), play.label(*other));
        play.doubt(key, &words, None);
    }
}

/// A frontal charge needs steady troops, or a higher figure to lead it, or its general's control.
fn check_control(play: &mut Play<Ddwg>, key: Key) {
    const RULE: &str = "charge-out-of-control";
    let traits = &play[key].traits;
    let general = general_of(play, key);
    let is_higher_figure = |other: Key| {
        let arm = play[other].traits.arm;
        arm.is_staff() && general.is_none_or(|general| arm > play[general].traits.arm)
    };
    if play.friends(key).into_iter().any(|other| is_higher_figure(other) && play.touches(key, other)) {
        return;
    }
    let is_close_order = !traits.open_order && traits.formation != Formation::Skirmish;
    // `None` if that turns on a grade which the scenario does not give.
    let is_steady =
        if is_close_order { traits.grade.map(|grade| grade != Grade::Other) } else { Some(false) };
    if is_steady == Some(true) {
        return;
    }
    let is_in_control = match (&traits.general, general) {
        (None, _) => None,
        (Some(_), None) => Some(false),
        (Some(_), Some(general)) => controls(play, general, key),
    };
    if play.need(RULE, is_in_control, "each unit's general, and his zone") != Some(false) {
        return;
    }
    if play.need(RULE, is_steady, "each unit's grade").is_none() {
        return;
    }
    let measure = general.and_then(|general| Some(play.between(key, general, zone(play, general, key)?)));
    let words = "starts a frontal charge outside its general's control. \
                 Only close-order elite, veteran or soldier troops may, unless a higher figure joins them.";
    play.breach(RULE, key, words, measure);
}
