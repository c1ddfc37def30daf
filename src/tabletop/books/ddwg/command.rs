//! Generals, tests and hand-to-hand combat.

use super::{Arm, D6, DIFFICULT, Ddwg, Formation, Test, buildings, sight};
use crate::tabletop::body::Body;
use crate::tabletop::prelude::*;

pub fn general_of(play: &Play<Ddwg>, key: Key) -> Option<Key> {
    play.find(play[key].traits.general.as_ref()?)
}

/// How far a general's control reaches, for this unit. `None` if the scenario does not give it.
pub fn zone(play: &Play<Ddwg>, general: Key, key: Key) -> Option<i64> {
    let traits = &play[general].traits;
    let whole = if traits.irregular && play.is_on("general-control") {
        let zones = &play.settings.general_control;
        let is_own_general = general_of(play, key) == Some(general);
        if is_own_general { zones.direct_paces.0 } else { zones.indirect_paces.0 }
    } else {
        traits.zone?.0
    };
    let is_fighting = play.touches_enemy(general);
    Some(if is_fighting { whole / 2 } else { whole })
}

pub fn controls(play: &Play<Ddwg>, general: Key, key: Key) -> Option<bool> {
    let is_hidden = play[general].traits.irregular && sight::hindrance(play, key, general).is_some();
    Some(play.is_within(key, general, zone(play, general, key)?) && !is_hidden)
}

/// Judges a claim that a general controls a unit.
pub fn control(play: &mut Play<Ddwg>, key: Key, general: Key) {
    const RULE: &str = "general-control";
    let overrides = |chief: &Key| {
        play[*chief].traits.arm == Arm::ChiefOfStaff && controls(play, *chief, key) == Some(true)
    };
    if play[general].traits.arm < Arm::ChiefOfStaff
        && let Some(chief) = play.friends(general).into_iter().find(overrides)
    {
        let words =
            format!("is claimed for {}, whom {} overrides here.", play.label(general), play.label(chief));
        play.breach(RULE, key, &words, None);
    } else if play.need(RULE, controls(play, general, key), "each regular general's zone") == Some(false)
        && let Some(limit) = zone(play, general, key)
    {
        let words = format!(
            "is {} from {}, who controls what sees him within {}.",
            play.length(play.gap(key, general)),
            play.label(general),
            play.length(limit)
        );
        play.breach(RULE, key, &words, Some(play.between(key, general, limit)));
    }
}

fn is_with_commander(play: &Play<Ddwg>, key: Key) -> bool {
    play.friends(key)
        .into_iter()
        .any(|other| play[other].traits.arm == Arm::Commander && play.touches(key, other))
}

fn is_regular_column(play: &Play<Ddwg>, key: Key) -> bool {
    let traits = &play[key].traits;
    traits.arm == Arm::Infantry && !traits.irregular && traits.formation == Formation::Column
}

/// What a player claims for a unit that takes a test.
pub struct Claims {
    /// It does not count as disordered.
    pub steady: bool,
    /// The commander lends it his rating.
    pub bold: bool,
}

/// Says what a unit counts as and why, or finds a breach if its player claims that it is steady.
fn counts_as(play: &mut Play<Ddwg>, key: Key, what: &str, why: &str, is_claimed_steady: bool) {
    const RULE: &str = "counts-as-disordered";
    if is_claimed_steady {
        play.breach(RULE, key, &format!("is claimed to be steady, and counts as {what}: {why}."), None);
    } else {
        play.note(RULE, key, &format!("counts as {what}: {why}."));
    }
}

/// Why a unit counts as disordered for a test. Only the last of these reasons applies to a response test.
fn why_disordered(play: &Play<Ddwg>, key: Key, test: Test) -> Option<&'static str> {
    let traits = &play[key].traits;
    let now = play.half_turn();
    let was_manhandled = traits.arm == Arm::Battery
        && traits.lately.manhandled.is_some_and(|when| when < now && now <= when + 2);
    if test != Test::Response && was_manhandled {
        Some("it was manhandled")
    } else if test != Test::Response && is_regular_column(play, key) {
        Some("it is regular infantry in column")
    } else if play.is_recent(traits.lately.charged_from_rough) {
        Some("its charge began in disordering terrain, which it counts as crossing")
    } else {
        None
    }
}

/// Why a unit counts as shaken in hand-to-hand combat.
fn why_shaken(play: &Play<Ddwg>, key: Key) -> Option<&'static str> {
    if is_regular_column(play, key) {
        Some("it is regular infantry in column")
    } else if play[key].traits.arm == Arm::Cavalry
        && play.clips(&play[key].body, &DIFFICULT, ROUNDING).is_some()
    {
        Some("it is cavalry in difficult terrain")
    } else {
        None
    }
}

pub fn test(play: &mut Play<Ddwg>, key: Key, test: Test, claims: Claims) {
    if play.is_recent(play[key].traits.lately.was_charged_from_rough) {
        let words =
            "tests against chargers who count as crossing disordering terrain, since they began in it.";
        play.note("counts-as-disordered", key, words);
    }
    if let Some(why) = why_disordered(play, key, test) {
        counts_as(play, key, "disordered for this test", why, claims.steady);
    }
    let counts_as_bold = test == Test::Opposition
        && !play[key].traits.lately.has_been_opposed
        && play[key].traits.arm == Arm::Brigadier
        && is_with_commander(play, key);
    if counts_as_bold {
        let words =
            "has the commander with him, so his brigade counts as under a bold general, for reaction only.";
        play.note("commander-influence", key, words);
    } else if claims.bold {
        let words = "counts as bold only in his first opposition test, with the commander touching him.";
        play.breach("commander-influence", key, words, None);
    }
    let now = play.half_turn();
    let unit = &mut play[key];
    match test {
        Test::Opposition => unit.traits.lately.has_been_opposed = true,
        Test::Response => unit.traits.lately.response_tests += 1,
        Test::Reaction => {}
    }
    unit.engaged = Some(now);
    unit.pressed = Some(now);
    play.roll_die(format!("{} takes the {test} test", play.label(key)), D6, Vec::new());
}

/// The published tables say whether a test failed, so the player records it.
pub fn fail(play: &mut Play<Ddwg>, key: Key) {
    let lately = &mut play[key].traits.lately;
    lately.has_failed_first_response = lately.response_tests == 1;
    lately.has_commander_come = false;
    play.tell("result", key, "failed the test", Vec::new());
}

/// Notes each general whom the commander has just come into contact with, by a move `from` somewhere.
pub fn note_arrival(play: &mut Play<Ddwg>, key: Key, from: Body) {
    for general in play.touching(key).collect::<Vec<_>>() {
        if !from.outline().is_within(&play[general].body.outline(), Ddwg::TOUCH) {
            play[general].traits.lately.has_commander_come = true;
        }
    }
}

pub fn overrule(play: &mut Play<Ddwg>, key: Key, general: Key) {
    let has_failed = std::mem::take(&mut play[general].traits.lately.has_failed_first_response);
    let faults = [
        (
            play[key].traits.arm != Arm::Commander || !has_failed,
            "cannot override: only the commander does, after a failed first response test.",
        ),
        (
            !play[general].traits.lately.has_commander_come || !play.touches(key, general),
            "must come into contact with that general after the test has failed.",
        ),
    ];
    play.breach_for_first("commander-influence", key, faults);
    play.tell("override", key, &format!("overrode {}", play.label(general)), Vec::new());
}

pub fn melee(play: &mut Play<Ddwg>, key: Key, target: Key, is_claimed_steady: bool) {
    let now = play.half_turn();
    play.fight(key, target, "fought");
    buildings::note_cover(play, target);
    for unit in [key, target] {
        if let Some(why) = why_shaken(play, unit) {
            counts_as(play, unit, "shaken", why, is_claimed_steady && unit == key);
        }
        // It is the same melee if the unit fought in either of the last two bounds.
        let first = match play[unit].traits.lately.melee {
            Some((first, last)) if last + 2 >= now => first,
            _ => now,
        };
        play[unit].traits.lately.melee = Some((first, now));
        play.roll_die(format!("{} in hand-to-hand", play.label(unit)), D6, Vec::new());
    }
}
