//! Lines and columns, and what may pass through what.

use super::{Arm, Formation, Hand, Lpe, zones};
use crate::geometry::table::turn_between;
use crate::tabletop::prelude::*;

/// The unit and the friends that touch it, without any rank that stands in line before or behind them.
pub fn corps(play: &Play<Lpe>, key: Key) -> Vec<Key> {
    let is_rank_behind = |front: Key, rear: Key| {
        let [ahead, behind] = [front, rear].map(|each| play[each].body);
        [front, rear].iter().all(|each| play[*each].traits.formation == Formation::Line)
            && turn_between(ahead.pose.facing, behind.pose.facing).abs() <= ONE
            && ahead.pose.local(behind.pose.at).1 <= Lpe::TOUCH - ahead.depth()
    };
    play.group(key, |one, two| play.is_old_turn || !(is_rank_behind(one, two) || is_rank_behind(two, one)))
}

/// In line and in column.
pub fn rates(play: &Play<Lpe>, key: Key) -> Option<[Fixed; 2]> {
    let traits = &play[key].traits;
    let book = &play.settings.move_distance;
    let usual = || [book.line_inches, book.column_inches].map(|length| Fixed(length.0));
    traits.rates.or((traits.arm == Arm::Infantry).then(usual))
}

fn allowance(play: &mut Play<Lpe>, key: Key) -> Option<i64> {
    let rate = rates(play, key).map(|rates| rates[play[key].traits.formation as usize].0);
    play.need("move-distance", rate, "the rates of arms other than infantry")
}

fn pay(play: &mut Play<Lpe>, key: Key, trace: &Trace) -> Option<()> {
    let allowance = allowance(play, key)?;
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
    Some(())
}

pub fn march(play: &mut Play<Lpe>, key: Key, steps: &[Step], as_corps: bool) -> Option<()> {
    let movers = if as_corps { corps(play, key) } else { vec![key] };
    let mut steps = steps.to_vec();
    if movers.len() > 1
        && !steps.iter().all(|step| {
            matches!(step, Step::Forward(_) | Step::Back(_) | Step::Left(_) | Step::Right(_) | Step::Contact)
        })
    {
        return play.refuse("a corps moves straight; to turn it, use face or snake");
    }
    for &mover in &movers {
        let trace = play.march(mover, &steps, "moved", Manner::Chosen)?;
        // The rest go as far as the unit that was named.
        steps = trace
            .legs
            .iter()
            .map(|leg| if let Step::Contact = leg.step { Step::Forward(Fixed(leg.length)) } else { leg.step })
            .collect();
        pay(play, mover, &trace);
    }
    Some(())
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
    if std::mem::replace(&mut play.position.memory.is_past_the_moves, true) {
        return;
    }
    for key in play.army(play.side()) {
        zones::judge_visits(play, key);
        check_column(play, key);
    }
}

fn check_passing(play: &mut Play<Lpe>, key: Key, trace: &Trace, with: &[Key]) {
    let arm = play[key].traits.arm;
    let mut others = play.near(key, trace.bounds());
    others.sort_by_key(|other| play[*other].side != play[key].side);
    let straight = trace.travels(Lpe::TOUCH);
    for other in others.into_iter().filter(|other| !with.contains(other) && arm != Arm::Light) {
        let is_friend = play[other].side == play[key].side;
        let other_arm = play[other].traits.arm;
        if !straight.iter().any(|swept| swept.meets(&play[other].body.outline()))
            || (is_friend && other_arm == Arm::Artillery)
        {
            continue;
        }
        let may_pass = if is_friend {
            play.data().passes.as_ref().map(|passes| passes.contains(&[arm, other_arm]))
        } else {
            Some(false)
        };
        if play.need("interpenetration", may_pass, "which other arms may pass through which") == Some(false) {
            play.breach("interpenetration", key, &format!("passed through {}.", play.label(other)), None);
        }
    }
}

/// The facing is paid for at the rate of the formation that is left. The new rate holds only from then on.
pub fn face(play: &mut Play<Lpe>, key: Key, hand: Hand) -> Option<()> {
    for member in corps(play, key) {
        let trace = Trace::of(play[member].body, &[Step::Turn(Fixed(hand as i64 * RIGHT_ANGLE))], &[])?;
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
    Some(())
}

/// All that touch it, in every rank, nearest first. `None`, with a breach, if it is not at the front.
fn followers(play: &mut Play<Lpe>, rule: &str, key: Key) -> Option<Vec<Key>> {
    let mut rest = play.group(key, |_, _| true).split_off(1);
    let lead = play[key].body;
    rest.sort_by_key(|member| -lead.pose.local(play[*member].body.pose.at).1);
    let is_behind =
        rest.first().is_some_and(|first| lead.pose.local(play[*first].body.pose.at).1 > Lpe::TOUCH);
    (!play.breach_if(rule, key, [(is_behind, "is not at the head of its corps.")])).then_some(rest)
}

pub fn snake(play: &mut Play<Lpe>, key: Key, steps: &[Step]) -> Option<()> {
    let is_line = play[key].traits.formation != Formation::Column;
    play.breach_if("column-snake", key, [(is_line, "is in line, and only a column may snake.")]);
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
    Some(())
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

pub fn come_on_line(play: &mut Play<Lpe>, key: Key, hand: Hand, count: Option<usize>) -> Option<()> {
    const RULE: &str = "coming-on-line";
    let (Some(rest), lead) = (followers(play, RULE, key), play[key].body) else { return Some(()) };
    let (abreast, behind): (Vec<_>, Vec<_>) =
        rest.iter().partition(|member| lead.pose.local(play[**member].body.pose.at).1 > -Lpe::TOUCH);
    let most = if play.is_on(RULE) { play.settings.coming_on_line.units as usize } else { behind.len() };
    let count = count.unwrap_or(most).min(behind.len());
    let has_moved = rest.iter().chain([&key]).any(|member| play[*member].traits.spent > 0);
    play.breach_if(
        RULE,
        key,
        [
            (has_moved, "has moved, and coming on line takes a whole move."),
            (count > most, &format!("brings {count} units on line, and a move brings {most}.")),
        ],
    );
    let width = 1 + abreast.len() + count;
    for (slot, member) in (1 + abreast.len()..).zip(&behind) {
        let pose = lead.pose.shifted(
            hand as i64 * (slot % width) as i64 * 2 * lead.half_width(),
            -((slot / width) as i64) * lead.depth(),
        );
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
    play.note(
        RULE,
        key,
        &format!(
            "has {count} units come up beside it, making a front of {width}, with {} behind.",
            behind.len() - count
        ),
    );
    Some(())
}
