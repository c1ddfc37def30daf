//! Optional rules, generals, and who commands the guns.

use super::{Arm, OptionalRule, Wtga};
use crate::tabletop::body::Body;
use crate::tabletop::prelude::*;

/// A general who is further than this from his unit is not with it.
const WITH_UNIT: i64 = ONE;

pub fn use_option(play: &mut Play<Wtga>, option: OptionalRule) -> Option<()> {
    let fault = match option {
        OptionalRule::Wagons | OptionalRule::Observation => "which the club leaves out",
        _ if !play.data().agreed.contains(&option) => "which both sides did not agree to before the start",
        _ => return Some(()),
    };
    play.find_that(
        Level::Violation,
        "unagreed-option",
        None,
        &format!("The move uses the rule {option}, {fault}."),
        None,
    );
    Some(())
}

/// `None` if his span is not given.
fn in_span(play: &Play<Wtga>, key: Key, general: Key) -> Option<bool> {
    Some(play.is_within(key, general, play[general].traits.span?.0))
}

fn under_own_general(play: &Play<Wtga>, key: Key) -> Option<bool> {
    play.find(play[key].traits.general.as_ref()?).map_or(Some(false), |general| in_span(play, key, general))
}

fn army_commander(play: &Play<Wtga>) -> Option<Key> {
    play.army(play.side()).into_iter().find(|key| play[*key].traits.commands_army)
}

fn is_massed(play: &Play<Wtga>, key: Key) -> bool {
    play[key].traits.in_grand_battery
        && play.group(key, |_, other| play[other].traits.in_grand_battery).len() > 1
}

pub fn is_in_command(play: &mut Play<Wtga>, key: Key) -> Option<bool> {
    let traits = &play[key].traits;
    let host = traits
        .attached_to
        .as_ref()
        .and_then(|id| play.find(id))
        .filter(|host| play[*host].traits.corps == traits.corps && play.touches(key, *host));
    let chief = army_commander(play).filter(|_| is_massed(play, key));
    let ways: Vec<_> = [under_own_general(play, key)]
        .into_iter()
        .chain(host.map(|host| under_own_general(play, host)))
        .chain(chief.map(|chief| in_span(play, key, chief)))
        .collect();
    let verdict =
        if ways.contains(&Some(true)) { Some(true) } else { (!ways.contains(&None)).then_some(false) };
    play.need("artillery-command", verdict, "each battery's general, and his span")
}

pub fn claim(play: &mut Play<Wtga>, key: Key, through: Option<&str>) -> Option<()> {
    if play[key].traits.arm != Arm::Artillery {
        return play.refuse("the house rules decide command only for artillery");
    }
    let own = play[key].traits.general.as_ref().and_then(|id| play.find(id));
    let through = through.map_or(Some(own), |id| play.friend(id).map(Some))?;
    if through != own && through == army_commander(play) {
        if !is_massed(play, key) {
            play.breach("grand-battery", key, "is claimed for the army commander, and is in no declared grand battery. Until then its own general commands it.", None);
            return Some(());
        }
    } else if through != own {
        play.breach("artillery-command", key, "is claimed for a general that it is not listed under.", None);
        return Some(());
    }
    if is_in_command(play, key) == Some(false) {
        let measure = through.and_then(|general| play.between(key, general, play[general].traits.span?.0));
        play.breach("artillery-command", key, "is claimed to be in command. It is beyond its general's span, and attached to no unit of its corps that is in command.", measure);
    }
    Some(())
}

/// The battery and all the guns that touch it.
pub fn declare(play: &mut Play<Wtga>, key: Key) -> Option<()> {
    let guns = play.group(key, |_, other| play[other].traits.arm == Arm::Artillery);
    if play.breach_if(
        "grand-battery",
        key,
        [(
            guns.len() < 2 || play[key].traits.arm != Arm::Artillery,
            "is declared a grand battery, which needs batteries whose stands touch.",
        )],
    ) {
        return Some(());
    }
    let chief = army_commander(play).and_then(|chief| Some((chief, play[chief].traits.span?.0)));
    let chief = play.need("grand-battery", chief, "the army commander's span");
    for gun in guns {
        match chief.filter(|(chief, span)| !play.is_within(gun, *chief, *span)) {
            Some((chief, span)) => play.breach(
                "grand-battery",
                gun,
                "is declared part of a grand battery beyond the army commander's span.",
                play.between(gun, chief, span),
            ),
            None => play[gun].traits.in_grand_battery = true,
        }
    }
    play.tell("declare", key, "was declared a grand battery, with the guns that touch it", Vec::new());
    Some(())
}

pub fn attach(play: &mut Play<Wtga>, key: Key, host: &str) -> Option<()> {
    let host = play.friend(host)?;
    for each in [key, host] {
        if play[each].traits.this_turn.was_displaced {
            play.breach(
                "leader-attachment",
                each,
                "was displaced by a moving combat, and so may not attach.",
                None,
            );
        }
    }
    if play[key].state == State::Routed && play.position.carried.contains_key(&key) {
        play[key].traits.this_turn.joined_in_rout = true;
    }
    if !play.is_within(key, host, WITH_UNIT) {
        let words =
            format!("attaches to {} from {} away.", play.label(host), play.length(play.gap(key, host)));
        play.doubt(key, &words, play.between(key, host, WITH_UNIT));
    }
    play[key].traits.attached_to = Some(play[host].id.clone());
    play.tell("attach", key, &format!("attached to {}", play.label(host)), Vec::new());
    Some(())
}

fn is_general_of(play: &Play<Wtga>, general: Key, key: Key) -> bool {
    let traits = &play[general].traits;
    traits.arm == Arm::General && traits.attached_to.as_ref() == Some(&play[key].id)
}

pub fn take_generals_along(play: &mut Play<Wtga>, key: Key, before: Body) {
    for general in play.near(key, before.bounds().grown(WITH_UNIT)) {
        let body = play[general].body;
        let goes_along = is_general_of(play, general, key)
            && !play.moved_apart.contains(&general)
            && body.outline().is_within(&before.outline(), WITH_UNIT + ROUNDING);
        let moved = body.following(before.pose, play[key].body.pose);
        if goes_along && play.put(general, moved).is_some() {
            play.tell(
                "move",
                general,
                &format!("went with {}", play.label(key)),
                vec![body.centre(), moved.centre()],
            );
        }
    }
}

pub fn displace(play: &mut Play<Wtga>, key: Key, steps: &[Step]) -> Option<()> {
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
        play.check_free_move(key, &trace, [cost, rate]);
    }
    Some(())
}

/// For a unit that has just moved in rout.
pub fn join_general(play: &mut Play<Wtga>, key: Key) {
    if let Some(general) = play
        .friends(key)
        .into_iter()
        .find(|other| play[*other].traits.arm == Arm::General && play.touches(key, *other))
    {
        play[general].traits.attached_to = Some(play[key].id.clone());
        play[key].traits.this_turn.joined_in_rout = true;
        play.note(
            "leader-attachment",
            key,
            &format!("has reached {} in its rout, and may rally next turn.", play.label(general)),
        );
    }
}

pub fn check_time_to_rally(play: &mut Play<Wtga>, key: Key) {
    let is_too_soon = play[key].traits.this_turn.joined_in_rout && play[key].side == play.side();
    play.breach_if(
        "leader-attachment",
        key,
        [(is_too_soon, "reached its general only this turn, so may not rally until the next.")],
    );
}

pub fn rally(play: &mut Play<Wtga>, key: Key) -> Option<()> {
    check_time_to_rally(play, key);
    play[key].engaged = Some(play.half_turn());
    play.roll(format!("{} tries to rally", play.label(key)), (1, 10), Vec::new());
    Some(())
}

/// What an attached general adds to a combat.
pub fn generals_help(play: &mut Play<Wtga>, key: Key) -> Option<i32> {
    let attached: Vec<_> =
        play.friends(key).into_iter().filter(|other| is_general_of(play, *other, key)).collect();
    let Some(general) = attached.iter().copied().find(|general| play.is_within(key, *general, WITH_UNIT))
    else {
        let words = format!("is not with {}, and adds nothing to its combat.", play.label(key));
        play.note("leader-attachment", *attached.first()?, &words);
        return None;
    };
    let traits = play[general].traits.clone();
    if !traits.french && play.is_on("non-french-general") {
        let response = play.need("non-french-general", traits.response, "each general's response number")?;
        let (_, roll) = play.roll(
            format!("{} must roll {response} or less to modify the combat", play.label(general)),
            (1, 10),
            Vec::new(),
        )?;
        let helps = roll <= response.into();
        let verdict = if helps { "modifies the combat" } else { "does not modify the combat" };
        play.tell_outcome(format!("He {verdict}."));
        play.note(
            "non-french-general",
            general,
            &format!("rolled {roll} against {response}, so he {verdict}."),
        );
        if !helps {
            return None;
        }
    }
    Some(traits.rating.into())
}
