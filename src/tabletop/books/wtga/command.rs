//! Optional rules, generals, and who commands the guns.

use super::{Arm, D10, OptionalRule, Wtga};
use crate::tabletop::body::Body;
use crate::tabletop::prelude::*;

/// A general who is further than this from his unit is not with it.
const WITH_UNIT: i64 = ONE;

pub fn use_option(play: &mut Play<Wtga>, option: OptionalRule) {
    let fault = if matches!(option, OptionalRule::Wagons | OptionalRule::Observation) {
        "which the club leaves out"
    } else if !play.data().agreed.contains(&option) {
        "which both sides did not agree to before the start"
    } else {
        return;
    };
    let words = format!("The move uses the rule {option}, {fault}.");
    play.find_that(Level::Violation, "unagreed-option", None, &words, None);
}

/// Whether a unit is within a general's span. `None` if the scenario does not give the span.
fn in_span(play: &Play<Wtga>, key: Key, general: Key) -> Option<bool> {
    Some(play.is_within(key, general, play[general].traits.span?.0))
}

/// `None` if the scenario does not give the unit's general, or his span.
fn under_own_general(play: &Play<Wtga>, key: Key) -> Option<bool> {
    match play.find(play[key].traits.general.as_ref()?) {
        Some(general) => in_span(play, key, general),
        None => Some(false),
    }
}

fn army_commander(play: &Play<Wtga>) -> Option<Key> {
    play.army(play.side()).into_iter().find(|key| play[*key].traits.commands_army)
}

fn is_massed(play: &Play<Wtga>, key: Key) -> bool {
    play[key].traits.in_grand_battery
        && play.group(key, |_, other| play[other].traits.in_grand_battery).len() > 1
}

/// Whether guns are in command by any of the three ways. `None` if the scenario lacks what would tell.
pub fn is_in_command(play: &mut Play<Wtga>, key: Key) -> Option<bool> {
    let traits = &play[key].traits;
    let mut ways = vec![under_own_general(play, key)];
    if let Some(host) = traits.attached_to.as_ref().and_then(|id| play.find(id))
        && play[host].traits.corps == traits.corps
        && play.touches(key, host)
    {
        ways.push(under_own_general(play, host));
    }
    if let Some(commander) = army_commander(play)
        && is_massed(play, key)
    {
        ways.push(in_span(play, key, commander));
    }
    let verdict = if ways.contains(&Some(true)) {
        Some(true)
    } else if ways.contains(&None) {
        None
    } else {
        Some(false)
    };
    play.need("artillery-command", verdict, "each battery's general, and his span")
}

/// Judges a claim that guns are in command, `through` a general who is named, or else their own.
pub fn claim(play: &mut Play<Wtga>, key: Key, through: Option<&str>) -> Result<(), OrderFault> {
    const RULE: &str = "artillery-command";
    if play[key].traits.arm != Arm::Artillery {
        return Err(OrderFault::new("the house rules decide command only for artillery"));
    }
    let own = play[key].traits.general.as_ref().and_then(|id| play.find(id));
    let general = match through {
        Some(id) => Some(play.friend(id)?),
        None => own,
    };
    if general != own && general != army_commander(play) {
        play.breach(RULE, key, "is claimed for a general that it is not listed under.", None);
    } else if general != own && !is_massed(play, key) {
        let words = "is claimed for the army commander, and is in no declared grand battery. \
                     Until then its own general commands it.";
        play.breach("grand-battery", key, words, None);
    } else if is_in_command(play, key) == Some(false) {
        let measure =
            general.and_then(|general| Some(play.between(key, general, play[general].traits.span?.0)));
        let words = "is claimed to be in command. It is beyond its general's span, \
                     and attached to no unit of its corps that is in command.";
        play.breach(RULE, key, words, measure);
    }
    Ok(())
}

/// Makes a grand battery of a battery and all the guns that touch it.
pub fn declare(play: &mut Play<Wtga>, key: Key) {
    const RULE: &str = "grand-battery";
    let guns = play.group(key, |_, other| play[other].traits.arm == Arm::Artillery);
    if guns.len() < 2 || play[key].traits.arm != Arm::Artillery {
        play.breach(
            RULE,
            key,
            "is declared a grand battery, which needs batteries whose stands touch.",
            None,
        );
        return;
    }
    let commander =
        army_commander(play).and_then(|commander| Some((commander, play[commander].traits.span?.0)));
    let commander = play.need(RULE, commander, "the army commander's span");
    for gun in guns {
        if let Some((commander, span)) = commander
            && !play.is_within(gun, commander, span)
        {
            let words = "is declared part of a grand battery beyond the army commander's span.";
            play.breach(RULE, gun, words, Some(play.between(gun, commander, span)));
        } else {
            play[gun].traits.in_grand_battery = true;
        }
    }
    play.tell("declare", key, "was declared a grand battery, with the guns that touch it", Vec::new());
}

pub fn attach(play: &mut Play<Wtga>, key: Key, host: Key) {
    for each in [key, host] {
        if play[each].traits.this_turn.was_displaced {
            let words = "was displaced by a moving combat, and so may not attach.";
            play.breach("leader-attachment", each, words, None);
        }
    }
    if play[key].state == State::Routed && play.position.carried.contains_key(&key) {
        play[key].traits.this_turn.joined_in_rout = true;
    }
    if !play.is_within(key, host, WITH_UNIT) {
        let words =
            format!("attaches to {} from {} away.", play.label(host), play.length(play.gap(key, host)));
        play.doubt(key, &words, Some(play.between(key, host, WITH_UNIT)));
    }
    play[key].traits.attached_to = Some(play[host].id.clone());
    play.tell("attach", key, &format!("attached to {}", play.label(host)), Vec::new());
}

fn is_general_of(play: &Play<Wtga>, general: Key, key: Key) -> bool {
    let traits = &play[general].traits;
    traits.arm == Arm::General && traits.attached_to.as_ref() == Some(&play[key].id)
}

pub fn take_generals_along(play: &mut Play<Wtga>, key: Key, before: Body) -> Result<(), OrderFault> {
    if play.quirks.generals_stay_behind {
        return Ok(());
    }
    for general in play.near(key, before.bounds().grown(WITH_UNIT)) {
        let body = play[general].body;
        let goes_along = is_general_of(play, general, key)
            && !play.moved_apart.contains(&general)
            && body.outline().is_within(&before.outline(), WITH_UNIT + ROUNDING);
        if goes_along {
            let moved = body.following(before.pose, play[key].body.pose);
            play.put(general, moved)?;
            let deed = format!("went with {}", play.label(key));
            play.tell("move", general, &deed, vec![body.centre(), moved.centre()]);
        }
    }
    Ok(())
}

pub fn displace(play: &mut Play<Wtga>, key: Key, steps: &[Step]) -> Result<(), OrderFault> {
    if play[key].traits.arm != Arm::General {
        play.doubt(key, "is displaced, as only a general can be.", None);
    }
    play[key].traits.this_turn.was_displaced = true;
    play[key].traits.attached_to = None;
    let trace = play.march_unmeasured(key, steps, "was displaced")?;
    let deeds = &mut play[key].traits.this_turn;
    deeds.displaced += trace.length();
    let cost = deeds.spent + deeds.displaced;
    if let Some(rate) = Wtga::best_rate(play, key) {
        play.check_free_move(key, &trace, cost, rate);
    }
    Ok(())
}

/// A unit that has just moved in rout joins any general whom it touches.
pub fn join_general(play: &mut Play<Wtga>, key: Key) {
    let is_reached = |other: &Key| play[*other].traits.arm == Arm::General && play.touches(key, *other);
    let Some(general) = play.friends(key).into_iter().find(is_reached) else { return };
    play[general].traits.attached_to = Some(play[key].id.clone());
    play[key].traits.this_turn.joined_in_rout = true;
    let words = format!("has reached {} in its rout, and may rally next turn.", play.label(general));
    play.note("leader-attachment", key, &words);
}

pub fn check_time_to_rally(play: &mut Play<Wtga>, key: Key) {
    if play[key].traits.this_turn.joined_in_rout && play[key].side == play.side() {
        let words = "reached its general only this turn, so may not rally until the next.";
        play.breach("leader-attachment", key, words, None);
    }
}

pub fn rally(play: &mut Play<Wtga>, key: Key) {
    check_time_to_rally(play, key);
    play[key].engaged = Some(play.half_turn());
    play.roll_die(format!("{} tries to rally", play.label(key)), D10, Vec::new());
}

/// What an attached general adds to a combat.
pub fn generals_help(play: &mut Play<Wtga>, key: Key) -> i32 {
    let attached: Vec<_> =
        play.friends(key).into_iter().filter(|other| is_general_of(play, *other, key)).collect();
    let Some(&general) = attached.iter().find(|general| play.is_within(key, **general, WITH_UNIT)) else {
        if let Some(&absent) = attached.first() {
            let words = format!("is not with {}, and adds nothing to its combat.", play.label(key));
            play.note("leader-attachment", absent, &words);
        }
        return 0;
    };
    if responds(play, general) { play[general].traits.rating.into() } else { 0 }
}

/// Whether a general helps in a combat. One who is not French must roll for it.
fn responds(play: &mut Play<Wtga>, general: Key) -> bool {
    const RULE: &str = "non-french-general";
    if play[general].traits.french || !play.is_on(RULE) {
        return true;
    }
    let Some(response) = play.need(RULE, play[general].traits.response, "each general's response number")
    else {
        return false;
    };
    let what = format!("{} must roll {response} or less to modify the combat", play.label(general));
    let Some(roll) = play.roll_die(what, D10, Vec::new()) else { return false };
    let helps = roll <= response.into();
    let verdict = if helps { "modifies the combat" } else { "does not modify the combat" };
    play.tell_outcome(format!("He {verdict}."));
    play.note(RULE, general, &format!("rolled {roll} against {response}, so he {verdict}."));
    helps
}
