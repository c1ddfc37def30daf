//! Generals, tests and hand-to-hand combat.

use super::{Arm, DIFFICULT, Ddwg, Formation, Test, army, sight};
use crate::tabletop::body::Body;
use crate::tabletop::prelude::*;

pub fn general_of(play: &Play<Ddwg>, key: Key) -> Option<Key> {
    play.find(play[key].traits.general.as_ref()?)
}

/// `None` if the scenario does not give it.
pub fn zone(play: &Play<Ddwg>, general: Key, key: Key) -> Option<i64> {
    let zones = &play.settings.general_control;
    let irregular =
        if general_of(play, key) == Some(general) { zones.direct_paces } else { zones.indirect_paces };
    let traits = &play[general].traits;
    let whole = if traits.irregular && play.is_on("general-control") { irregular.0 } else { traits.zone?.0 };
    let is_fighting = play.touches_enemy(general);
    Some(if is_fighting { whole / 2 } else { whole })
}

pub fn controls(play: &Play<Ddwg>, general: Key, key: Key) -> Option<bool> {
    let is_hidden = play[general].traits.irregular && sight::hindrance(play, key, general).is_some();
    Some(play.is_within(key, general, zone(play, general, key)?) && !is_hidden)
}

pub fn control(play: &mut Play<Ddwg>, key: Key, general: &str) -> Option<()> {
    const RULE: &str = "general-control";
    let general = play.friend(general)?;
    let is_subordinate = (play[general].traits.arm as u8) < Arm::ChiefOfStaff as u8;
    let chief = play.friends(general).into_iter().find(|chief| {
        is_subordinate
            && play[*chief].traits.arm == Arm::ChiefOfStaff
            && controls(play, *chief, key) == Some(true)
    });
    if let Some(chief) = chief {
        play.breach(
            RULE,
            key,
            &format!("is claimed for {}, whom {} overrides here.", play.label(general), play.label(chief)),
            None,
        );
    } else if play.need(RULE, controls(play, general, key), "each regular general's zone") == Some(false) {
        let limit = zone(play, general, key)?;
        let words = format!(
            "is {} from {}, who controls what sees him within {}.",
            play.length(play.gap(key, general)),
            play.label(general),
            play.length(limit)
        );
        play.breach(RULE, key, &words, play.between(key, general, limit));
    }
    Some(())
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

/// States what a unit counts as, or flags the claim that it does not.
fn counts_as(play: &mut Play<Ddwg>, key: Key, what: &str, reasons: &[(bool, &str)], is_denied: bool) {
    match reasons.iter().find(|(holds, _)| *holds) {
        Some((_, why)) if is_denied => play.breach(
            "counts-as-disordered",
            key,
            &format!("is claimed to be steady, and counts as {what}: {why}."),
            None,
        ),
        Some((_, why)) => play.note("counts-as-disordered", key, &format!("counts as {what}: {why}.")),
        None => {}
    }
}

pub fn test(play: &mut Play<Ddwg>, key: Key, test: Test, is_steady: bool, is_bold: bool) -> Option<()> {
    let now = play.half_turn();
    let lately = play[key].traits.lately.clone();
    let reasons = [
        (
            lately.manhandled.is_some_and(|when| when < now && now <= when + 2)
                && play[key].traits.arm == Arm::Battery,
            "it was manhandled",
        ),
        (is_regular_column(play, key), "it is regular infantry in column"),
        (
            play.is_recent(lately.charged_from_rough),
            "its charge began in disordering terrain, which it counts as crossing",
        ),
    ];
    if play.is_recent(lately.was_charged_from_rough) {
        let words =
            "tests against chargers who count as crossing disordering terrain, since they began in it.";
        play.note("counts-as-disordered", key, words);
    }
    counts_as(
        play,
        key,
        "disordered for this test",
        if test == Test::Response { &reasons[2..] } else { &reasons },
        is_steady,
    );
    let may_borrow = test == Test::Opposition
        && !lately.has_been_opposed
        && play[key].traits.arm == Arm::Brigadier
        && is_with_commander(play, key);
    play.breach_if(
        "commander-influence",
        key,
        [(
            is_bold && !may_borrow,
            "counts as bold only in his first opposition test, with the commander touching him.",
        )],
    );
    if may_borrow {
        play.note(
            "commander-influence",
            key,
            "has the commander with him, so his brigade counts as under a bold general, for reaction only.",
        );
    }
    let unit = &mut play[key];
    unit.traits.lately.has_been_opposed |= test == Test::Opposition;
    unit.traits.lately.response_tests += u32::from(test == Test::Response);
    unit.engaged = Some(now);
    unit.pressed = Some(now);
    play.roll(format!("{} takes the {test} test", play.label(key)), (1, 6), Vec::new());
    Some(())
}

/// The published tables say whether a test failed, so the player records it.
pub fn fail(play: &mut Play<Ddwg>, key: Key) -> Option<()> {
    let lately = &mut play[key].traits.lately;
    lately.has_failed_first_response = lately.response_tests == 1;
    lately.has_commander_come = false;
    play.tell("result", key, "failed the test", Vec::new());
    Some(())
}

/// For the commander, who has just moved `from` somewhere.
pub fn note_arrival(play: &mut Play<Ddwg>, key: Key, from: Body) {
    for general in play.touching(key).collect::<Vec<_>>() {
        if !from.outline().is_within(&play[general].body.outline(), Ddwg::TOUCH) {
            play[general].traits.lately.has_commander_come = true;
        }
    }
}

pub fn overrule(play: &mut Play<Ddwg>, key: Key, general: &str) -> Option<()> {
    let general = play.friend(general)?;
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
    play.breach_if("commander-influence", key, faults);
    play.tell("override", key, &format!("overrode {}", play.label(general)), Vec::new());
    Some(())
}

pub fn melee(play: &mut Play<Ddwg>, key: Key, target: &str, is_steady: bool) -> Option<()> {
    let target = play.enemy(target)?;
    let now = play.half_turn();
    play.fight(key, target, "fought");
    army::note_cover(play, target);
    for unit in [key, target] {
        let is_mired = play[unit].traits.arm == Arm::Cavalry
            && play.clips(&play[unit].body, &DIFFICULT, ROUNDING).is_some();
        let reasons = [
            (is_regular_column(play, unit), "it is regular infantry in column"),
            (is_mired, "it is cavalry in difficult terrain"),
        ];
        counts_as(play, unit, "shaken", &reasons, is_steady && unit == key);
        let melee = &mut play[unit].traits.lately.melee;
        *melee = Some((melee.filter(|(_, last)| last + 2 >= now).map_or(now, |(first, _)| first), now));
        play.roll(format!("{} in hand-to-hand", play.label(unit)), (1, 6), Vec::new());
    }
    Some(())
}
