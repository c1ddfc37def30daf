//! Lines and columns, and what may pass through what.

use super::corps::corps;
use super::{Arm, Formation, Hand, Lpe, zones};
use crate::geometry::table::turn_between;
use crate::tabletop::prelude::*;

/// A unit's rates in line and in column. Infantry has the book's, unless the scenario gives others.
pub fn rates(play: &Play<Lpe>, key: Key) -> Option<[Fixed; 2]> {
    let traits = &play[key].traits;
    if traits.rates.is_none() && traits.arm == Arm::Infantry {
        let book = &play.settings.move_distance;
        return Some([Fixed(book.line_inches.0), Fixed(book.column_inches.0)]);
    }
    traits.rates
}

fn allowance(play: &mut Play<Lpe>, key: Key) -> Option<i64> {
    let rate = rates(play, key).map(|[line, column]| match play[key].traits.formation {
        Formation::Line => line.0,
        Formation::Column => column.0,
    });
    play.need("move-distance", rate, "the rates of arms other than infantry")
}

/// Takes a move's cost from the unit's allowance. A facing costs a quarter of it, and any other turn a half.
fn pay(play: &mut Play<Lpe>, key: Key, trace: &Trace) {
    let Some(allowance) = allowance(play, key) else { return };
    let cost = |step: Step, length| match step {
        Step::Turn(angle) if angle.0.abs() == RIGHT_ANGLE => allowance / 4,
        Step::AboutFace => allowance / 4,
        Step::Turn(_) | Step::Wheel(_) => allowance / 2,
        _ => length,
    };
    let cost: i64 = trace.legs.iter().map(|leg| cost(leg.step, leg.length)).sum();
    play[key].traits.spent += cost;
    // A column that has faced into line may rightly have used more than a line's rate.
    if cost > 0 {
        play.check_distance("move-distance", key, trace, play[key].traits.spent, allowance);
    }
}

/// Moves one unit, or a corps with the unit that was named first.
pub fn march(play: &mut Play<Lpe>, movers: &[Key], steps: &[Step]) -> Result<(), OrderFault> {
    if movers.len() > 1 && !steps.iter().all(Step::is_straight) {
        return Err(OrderFault::new("a corps moves straight; to turn it, use face or snake"));
    }
    let mut steps = steps.to_vec();
    for &mover in movers {
        let trace = play.march(mover, &steps, "moved", Manner::Chosen)?;
        // The rest go as far as the unit that was named.
        for (step, leg) in steps.iter_mut().zip(&trace.legs) {
            if matches!(step, Step::Contact) {
                *step = Step::Forward(Fixed(leg.length));
            }
        }
        pay(play, mover, &trace);
    }
    Ok(())
}

pub fn judge_travel(play: &mut Play<Lpe>, Travel { key, trace, manner }: &Travel, with: &[Key]) {
    if play[*key].side != play.side() {
        return;
    }
    // The published rules say where a follow-up goes.
    let gravest = if *manner == Manner::Compelled { Level::Query } else { Level::Violation };
    play.at_most(gravest, |play| check_passing(play, *key, trace, with));
    zones::note_visits(play, *key, trace);
    if *manner == Manner::Recorded {
        zones::judge_visits(play, *key);
    }
}

/// Judges where the moves have left each unit, before any melee shifts it.
pub fn end_moves(play: &mut Play<Lpe>) {
    if play.position.memory.is_past_the_moves {
        return;
    }
    play.position.memory.is_past_the_moves = true;
    for key in play.army(play.side()) {
        zones::judge_visits(play, key);
        check_column(play, key);
    }
}

fn check_passing(play: &mut Play<Lpe>, key: Key, trace: &Trace, with: &[Key]) {
    const RULE: &str = "interpenetration";
    let arm = play[key].traits.arm;
    if arm == Arm::Light {
        return;
    }
    let mut others = play.near(key, trace.bounds());
    others.retain(|other| !with.contains(other));
    // Friends come first.
    others.sort_by_key(|other| play[*other].side != play[key].side);
    let path = trace.travels(Lpe::TOUCH);
    for other in others {
        let outline = play[other].body.outline();
        if !path.iter().any(|swept| swept.meets(&outline)) {
            continue;
        }
        let other_arm = play[other].traits.arm;
        let may_pass = if play[other].side != play[key].side {
            Some(false)
        } else if other_arm == Arm::Artillery {
            Some(true)
        } else {
            play.data().passes.as_ref().map(|passes| passes.contains(&[arm, other_arm]))
        };
        if play.need(RULE, may_pass, "which other arms may pass through which") == Some(false) {
            play.breach(RULE, key, &format!("passed through {}.", play.label(other)), None);
        }
    }
}

/// The facing is paid for at the rate of the formation that is left. The new rate holds only from then on.
pub fn face(play: &mut Play<Lpe>, key: Key, hand: Hand) -> Result<(), OrderFault> {
    for member in corps(play, key) {
        let trace = Trace::of_turn(play[member].body, hand as i64 * RIGHT_ANGLE);
        let spent_before = play[member].traits.spent;
        pay(play, member, &trace);
        play.put(member, trace.end)?;
        let traits = &mut play[member].traits;
        traits.formation =
            if traits.formation == Formation::Line { Formation::Column } else { Formation::Line };
        let (formation, spent) = (traits.formation, traits.spent);
        if member == key
            && let Some(allowance) = allowance(play, key)
        {
            let words = format!(
                "faces into {formation} with its corps. That costs {}, and leaves {}.",
                play.length(spent - spent_before),
                play.length((allowance - spent).max(0))
            );
            play.note("move-distance", key, &words);
        }
    }
    play.tell("form", key, &format!("faced into {} with its corps", play[key].traits.formation), Vec::new());
    Ok(())
}

/// How far one unit's front is ahead of another's. It is negative if it is behind.
fn ahead_of(play: &Play<Lpe>, leader: Key, other: Key) -> i64 {
    let (_, ahead) = play[leader].body.pose.local(play[other].body.pose.at);
    ahead
}

/// All that touch a leader, in every rank, nearest first. `None`, with a breach, if it is not at the front.
fn followers(play: &mut Play<Lpe>, rule: &str, key: Key) -> Option<Vec<Key>> {
    let mut rest = play.group(key, |_, _| true).split_off(1);
    rest.sort_by_key(|member| -ahead_of(play, key, *member));
    if rest.first().is_some_and(|first| ahead_of(play, key, *first) > Lpe::TOUCH) {
        play.breach(rule, key, "is not at the head of its corps.", None);
        return None;
    }
    Some(rest)
}

pub fn snake(play: &mut Play<Lpe>, key: Key, steps: &[Step]) -> Result<(), OrderFault> {
    if play[key].traits.formation != Formation::Column {
        play.breach("column-snake", key, "is in line, and only a column may snake.", None);
    }
    let rest = followers(play, "column-snake", key).unwrap_or_default();
    let trace = play.march(key, steps, "led its column", Manner::Chosen)?;
    pay(play, key, &trace);
    let mut ahead = key;
    for member in rest {
        let place = play[ahead].body.pose.shifted(0, -play[ahead].body.depth());
        play.put(member, play[member].body.at(place))?;
        play[member].traits.spent = play[member].traits.spent.max(play[key].traits.spent);
        play[member].traits.this_turn.follows = Some(ahead);
        ahead = member;
    }
    Ok(())
}

/// The unit that it snaked behind, or else the one that it touches from behind in a column that has moved.
fn unit_ahead(play: &Play<Lpe>, key: Key) -> Option<Key> {
    let is_column =
        |each: Key| play[each].traits.formation == Formation::Column && play[each].traits.spent > 0;
    let is_ahead = |other: &Key| {
        let body = play[*other].body;
        let (right, ahead) = body.pose.local(play[key].body.pose.at);
        // A neighbour alongside is another column.
        let is_behind = ahead < -body.depth() / 2 && right.abs() < body.half_width();
        is_behind && play[*other].side == play[key].side && is_column(*other)
    };
    match play[key].traits.this_turn.follows {
        Some(leader) => Some(leader),
        None if is_column(key) => play.touching(key).find(is_ahead),
        None => None,
    }
}

fn check_column(play: &mut Play<Lpe>, key: Key) {
    let Some(leader) = unit_ahead(play, key) else { return };
    let [first, second] = [leader, key].map(|each| play[each].body);
    let (right, ahead) = first.pose.local(second.centre());
    // A column that has since faced into line is straight from side to side.
    let offset = match play[key].traits.formation {
        Formation::Column => right,
        Formation::Line => ahead + first.depth() / 2,
    };
    if offset.abs() > Lpe::TOUCH || turn_between(first.pose.facing, second.pose.facing) != 0 {
        let words = format!("ends out of line behind {}. A column must end straight.", play.label(leader));
        play.breach("column-snake", key, &words, None);
    }
}

pub fn come_on_line(
    play: &mut Play<Lpe>,
    key: Key,
    hand: Hand,
    count: Option<usize>,
) -> Result<(), OrderFault> {
    const RULE: &str = "coming-on-line";
    let Some(rest) = followers(play, RULE, key) else { return Ok(()) };
    let lead = play[key].body;
    let (abreast, behind): (Vec<Key>, Vec<Key>) =
        rest.iter().partition(|member| ahead_of(play, key, **member) > -Lpe::TOUCH);
    let most = if play.is_on(RULE) { play.settings.coming_on_line.units as usize } else { behind.len() };
    let count = count.unwrap_or(most).min(behind.len());
    let has_moved = rest.iter().chain([&key]).any(|member| play[*member].traits.spent > 0);
    if has_moved {
        play.breach(RULE, key, "has moved, and coming on line takes a whole move.", None);
    } else if count > most {
        play.breach(RULE, key, &format!("brings {count} units on line, and a move brings {most}."), None);
    }
    let width = 1 + abreast.len() + count;
    for (slot, member) in (1 + abreast.len()..).zip(&behind) {
        let (rank, file) = ((slot / width) as i64, (slot % width) as i64);
        let pose = lead.pose.shifted(hand as i64 * file * 2 * lead.half_width(), -rank * lead.depth());
        let from = play[*member].body.centre();
        play.put(*member, play[*member].body.at(pose))?;
        let deed = format!("came up to {}", play.whereabouts(*member));
        play.tell("move", *member, &deed, vec![from, play[*member].body.centre()]);
    }
    for member in rest.into_iter().chain([key]) {
        play[member].traits.formation = Formation::Line;
        play[member].traits.this_turn.follows = None;
        play[member].traits.spent = allowance(play, member).unwrap_or(ONE);
    }
    let words = format!(
        "has {count} units come up beside it, making a front of {width}, with {} behind.",
        behind.len() - count
    );
    play.note(RULE, key, &words);
    Ok(())
}
