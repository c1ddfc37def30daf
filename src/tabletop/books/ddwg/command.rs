//! Generals, tests, charges and hand-to-hand combat.

use super::manoeuvre::{DIFFICULT, note_approach};
use super::{Arm, Ddwg, Formation, Grade, Test};
use crate::tabletop::prelude::*;

fn general_of(play: &Play<Ddwg>, key: Key) -> Option<Key> {
    play.find(play[key].traits.general.as_ref()?)
}

/// `None` if the scenario does not give it.
fn zone(play: &Play<Ddwg>, general: Key, key: Key) -> Option<i64> {
    let zones = &play.settings.general_control;
    let irregular =
        if general_of(play, key) == Some(general) { zones.direct_paces } else { zones.indirect_paces };
    let traits = &play[general].traits;
    let whole = if traits.irregular && play.is_on("general-control") { irregular.0 } else { traits.zone?.0 };
    let is_fighting = play.touches_enemy(general);
    Some(if is_fighting { whole / 2 } else { whole })
}

fn controls(play: &Play<Ddwg>, general: Key, key: Key) -> Option<bool> {
    let is_hidden = play[general].traits.irregular
        && super::shooting::sight(play, key, general)
            .is_some_and(|limit| !play.is_within(key, general, limit));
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
            lately.charged_from_rough.is_some_and(|when| now <= when + 1),
            "the charge began in disordering terrain",
        ),
    ];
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
    play.roll(format!("{} takes the {test} test", play.label(key)), (1, 6), Vec::new());
    Some(())
}

/// The published tables say whether a test failed, so the player records it.
pub fn fail(play: &mut Play<Ddwg>, key: Key) -> Option<()> {
    play[key].traits.lately.failed =
        (play[key].traits.lately.response_tests == 1).then_some(is_with_commander(play, key));
    play.tell("result", key, "failed the test", Vec::new());
    Some(())
}

pub fn overrule(play: &mut Play<Ddwg>, key: Key, general: &str) -> Option<()> {
    let general = play.friend(general)?;
    let failed = play[general].traits.lately.failed.take();
    let faults = [
        (
            play[key].traits.arm != Arm::Commander || failed.is_none(),
            "cannot override: only the commander does, after a failed first response test.",
        ),
        (
            failed == Some(true) || !play.touches(key, general),
            "must come into contact with that general after the test has failed.",
        ),
    ];
    play.breach_if("commander-influence", key, faults);
    play.tell("override", key, &format!("overrode {}", play.label(general)), Vec::new());
    Some(())
}

pub fn charge(
    play: &mut Play<Ddwg>,
    key: Key,
    target: &str,
    steps: &[Step],
    is_on_flank: bool,
) -> Option<()> {
    let target = play.enemy(target)?;
    let now = play.half_turn();
    // Half of a rectangle is behind a line exactly when its centre is.
    let short_by = play[target].body.pose.local(play[key].body.centre()).1;
    if is_on_flank && short_by > ROUNDING {
        let words = format!(
            "charges a flank with less than half of it behind that flank: its centre is {} short.",
            play.length(short_by)
        );
        play.breach(
            "flank-charge",
            key,
            &words,
            Some(Measure(vec![play[key].body.centre(), play[target].body.pose.at], short_by, 0)),
        );
    } else if short_by > ROUNDING {
        check_control(play, key);
    }
    if play.clips(&play[key].body, &DIFFICULT, ROUNDING).is_some() {
        [key, target].into_iter().for_each(|each| play[each].traits.lately.charged_from_rough = Some(now));
        play.note(
            "counts-as-disordered",
            key,
            "begins its charge in disordering terrain, which counts in both sides' tests.",
        );
    }
    play[key].traits.lately.charged = Some((target, now));
    play.engage("charge", key, target, "charged");
    if !steps.is_empty() {
        let trace = note_approach(play, key, steps, "charged")?;
        check_run(play, key, target, &trace);
    }
    Some(())
}

/// The published rules say how far a charge goes, so only one of over a move and a half is doubted.
fn check_run(play: &mut Play<Ddwg>, key: Key, target: Key, trace: &Trace) {
    let length = trace.length();
    if let Some(rate) = Ddwg::best_rate(play, key).filter(|rate| length > rate * 3 / 2 + ROUNDING) {
        let words = format!(
            "charges {}, and its rate is {}. Do the published rules take it so far?",
            play.length(length),
            play.length(rate)
        );
        play.doubt(key, &words, Some(Measure(trace.way(), length, rate)));
    }
    let struck = play.touching(key).find(|other| play[*other].side != play[key].side);
    if let Some(other) = struck.filter(|_| !play.touches(key, target)) {
        play.doubt(key, &format!("charges {}, and ends on {}.", play.label(target), play.label(other)), None);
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

pub fn melee(play: &mut Play<Ddwg>, key: Key, target: &str, is_steady: bool) -> Option<()> {
    let target = play.enemy(target)?;
    let now = play.half_turn();
    play.fight(key, target, "fought");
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
