//! Lines, columns and zones of control.

use super::{Arm, Formation, Hand, Lpe, Traits};
use crate::tabletop::prelude::*;

fn corps(play: &Play<Lpe>, key: Key) -> Vec<Key> {
    play.group(key, |_| true)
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
    play[key].traits.spent += trace.legs.iter().map(|leg| cost(leg.step, leg.length)).sum::<i64>();
    play.check_distance("move-distance", key, trace, play[key].traits.spent, allowance);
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
        let trace = play.march(mover, &steps, "moved")?;
        // The rest go as far as the unit that was named.
        steps = trace
            .legs
            .iter()
            .map(|leg| if let Step::Contact = leg.step { Step::Forward(Fixed(leg.length)) } else { leg.step })
            .collect();
        judge(play, mover, &trace, &movers);
    }
    Some(())
}

fn judge(play: &mut Play<Lpe>, key: Key, trace: &Trace, with: &[Key]) {
    pay(play, key, trace);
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
    play.enemies_near(key, trace.bounds()).into_iter().for_each(|enemy| check_zone(play, key, trace, enemy));
}

fn check_zone(play: &mut Play<Lpe>, key: Key, trace: &Trace, enemy: Key) {
    let body = play[enemy].body;
    let zone = body.ahead(0, body.stand_depth);
    let [(right, ahead), (end_right, end_ahead)] =
        [trace.start, trace.end].map(|mover| body.pose.local(mover.centre()));
    let [began_in, ends_in] = [trace.start, trace.end].map(|mover| mover.inset(Lpe::TOUCH).meets(&zone));
    let sideways = (end_right - right).abs();
    let attacks = || corps(play, enemy).into_iter().any(|member| play.touches(key, member));
    let stays = ends_in && (!began_in || sideways <= Lpe::TOUCH);
    if trace.passes_through(&zone, Lpe::TOUCH) && !stays && end_ahead - ahead < sideways && !attacks() {
        play.breach("zone-of-control", key, &format!("moved across the front of {}. In its zone a unit may only attack its corps, stay, or retreat.", play.label(enemy)), None);
    }
}

pub fn face(play: &mut Play<Lpe>, key: Key, hand: Hand) -> Option<()> {
    for member in corps(play, key) {
        let cost = allowance(play, member).map(|allowance| allowance / 4);
        let trace = Trace::of(play[member].body, &[Step::Turn(Fixed(hand as i64 * RIGHT_ANGLE))], &[])?;
        let traits = &mut play[member].traits;
        traits.formation =
            if traits.formation == Formation::Line { Formation::Column } else { Formation::Line };
        traits.spent += cost.unwrap_or(0);
        play[member].body = trace.end;
        let (Traits { formation, spent, .. }, Some(cost), Some(allowance)) =
            (play[member].traits.clone(), cost, allowance(play, member))
        else {
            continue;
        };
        play.check_distance("move-distance", member, &trace, spent, allowance);
        if member == key {
            play.note(
                "move-distance",
                key,
                &format!(
                    "faces into {formation} with its corps. That costs {}, and leaves {}.",
                    play.length(cost),
                    play.length((allowance - spent).max(0))
                ),
            );
        }
    }
    play.tell("form", key, &format!("faced into {} with its corps", play[key].traits.formation), Vec::new());
    Some(())
}

/// The rest of its corps, nearest first. `None`, with a breach, if it is not at the front.
fn followers(play: &mut Play<Lpe>, rule: &str, key: Key) -> Option<Vec<Key>> {
    let mut rest = corps(play, key).split_off(1);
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
    let trace = play.march(key, steps, "led its column")?;
    judge(play, key, &trace, &rest);
    let mut ahead = trace.end;
    for member in rest {
        ahead = play[member].body.at(ahead.pose.shifted(0, -ahead.depth()));
        play.place(member, ahead)?;
        play[member].traits.spent = play[key].traits.spent;
    }
    Some(())
}

pub fn check_columns(play: &mut Play<Lpe>) {
    let is_column = |play: &Play<Lpe>, key: Key| {
        play[key].traits.formation == Formation::Column && play[key].traits.spent > 0
    };
    let columns: Vec<_> = play.army(play.side()).into_iter().filter(|key| is_column(play, *key)).collect();
    for key in columns {
        let body = play[key].body;
        // A neighbour alongside is another column. One that is behind must be dead behind.
        let is_askew = |other: &Key| {
            let pose = play[*other].body.pose;
            let (right, ahead) = body.pose.local(play[*other].body.pose.at);
            let is_behind = ahead < -body.depth() / 2
                && right.abs() < body.half_width()
                && play[*other].side == play[key].side;
            is_behind
                && is_column(play, *other)
                && (right.abs() > Lpe::TOUCH || (pose.facing - body.pose.facing) % (4 * RIGHT_ANGLE) != 0)
        };
        let askew = play.touching(key).find(is_askew);
        if let Some(other) = askew {
            play.breach(
                "column-snake",
                other,
                &format!("ends out of line behind {}. A column must end straight.", play.label(key)),
                None,
            );
        }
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
        play.place(*member, play[*member].body.at(pose))?;
        let deed = format!("came up to {}", play.whereabouts(*member));
        play.tell("move", *member, &deed, vec![from, play[*member].body.centre()]);
    }
    for member in rest.into_iter().chain([key]) {
        play[member].traits.formation = Formation::Line;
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
