//! Army lists, field defences, objectives, and the fate of battalion guns.

use super::{Arm, Ddwg};
use crate::ruling::{Level, Side};
use crate::tabletop::prelude::*;
use crate::tabletop::scenario::Feature;

pub fn check_list(play: &mut Play<Ddwg>) {
    const RULE: &str = "army-list";
    let army = play.army(play.side());
    let most = i64::from(play.settings.army_list.points);
    let price = |key: &Key| {
        Some(
            i64::from(play[*key].traits.points?)
                * if play[*key].traits.arm == Arm::BattalionGun { ONE / 2 } else { ONE },
        )
    };
    let total = army.iter().map(price).sum::<Option<i64>>();
    if let Some(total) = play.need(RULE, total, "every unit's points").filter(|total| *total > most * ONE) {
        play.find_that(
            Level::Violation,
            RULE,
            None,
            &format!(
                "The army costs {} points, with battalion guns at half. The limit is {most}.",
                Fixed(total)
            ),
            None,
        );
    }
    let figures = play.settings.army_list.squadron_figures as u32;
    let squadrons: Vec<_> = army.into_iter().filter(|key| play[*key].traits.arm == Arm::Cavalry).collect();
    // A stand is a squadron. The list is the army as it began, before any loss.
    let size = |key: &Key| play.scenario.units[*key].strength.div_ceil(play[*key].body.stands as u32);
    if let Some(short) = squadrons
        .iter()
        .find(|key| (1..figures).contains(&size(key)))
        .filter(|_| squadrons.iter().any(|key| size(key) == figures))
    {
        play.breach(
            RULE,
            *short,
            &format!(
                "has squadrons of under {figures} figures, while others have {figures}. If one has, all must."
            ),
            None,
        );
    }
    let Some(list) = play.data().lists.as_ref().map(|lists| &lists[play.side()]) else { return };
    let name = list.name.to_lowercase().replace(['_', '-'], " ");
    let void = [("prince henry", 4), ("prussian", 2)]
        .into_iter()
        .find(|(own, _)| name.contains(own))
        .filter(|(_, note)| list.notes.contains(note));
    if let Some((_, note)) = void {
        play.find_that(
            Level::Violation,
            RULE,
            None,
            &format!("The army relies on note {note} of its list, which does not apply."),
            None,
        );
    }
}

pub fn entrench(play: &mut Play<Ddwg>, key: Key) -> Option<()> {
    const RULE: &str = "field-defences";
    let body = play[key].body;
    play[key].traits.lately.defences = Some([-1, 1].map(|side| body.pose.point(side * body.half_width(), 0)));
    play.tell("entrench", key, "has field defences along its front", Vec::new());
    let Some(list) =
        play.need(RULE, play.data().lists.as_ref().map(|lists| &lists[play.side()]), "the army lists")
    else {
        return Some(());
    };
    if !play.breach_if(RULE, key, [(!list.defences, "has field defences, which its list does not allow.")])
        && let Some(area) = play.need(
            RULE,
            Some(list.deployment.clone()).filter(|points| points.len() > 2),
            "the deployment areas",
        )
    {
        let front = Shape::line(play[key].body.inset(ROUNDING).points[..2].into());
        play.breach_if(
            RULE,
            key,
            [(
                !front.is_inside(&Shape::area(area)),
                "has field defences outside its side's deployment area.",
            )],
        );
    }
    Some(())
}

/// Why it is contested, if it is.
fn contest(play: &Play<Ddwg>, objective: &Feature) -> Option<&'static str> {
    let present = |side| {
        play.army(side).into_iter().filter(|key| {
            play[*key].body.bounds().meets(objective.shape.bounds)
                && !play[*key].traits.arm.is_staff()
                && play[*key].body.inset(Ddwg::TOUCH).meets(&objective.shape)
        })
    };
    let melee = |key: Key| play[key].traits.lately.melee.filter(|(_, last)| last + 1 >= play.half_turn());
    let has_just_attacked = |key: Key| {
        play[key].traits.lately.charged.is_some_and(|(_, when)| when == play.half_turn())
            || melee(key).is_some_and(|(first, last)| first == last)
    };
    if Side::BOTH
        .into_iter()
        .flat_map(present)
        .any(|key| melee(key).is_some_and(|(first, last)| last > first))
    {
        return Some("a melee over it has gone into a second bound");
    }
    Side::BOTH
        .into_iter()
        .all(|side| present(side).any(|key| !has_just_attacked(key)))
        .then_some("both sides occupy it")
}

pub fn hold(play: &mut Play<Ddwg>, key: Key, is_said_contested: bool) -> Option<()> {
    let nearest = play
        .features(&[Terrain::Objective])
        .min_by_key(|objective| objective.shape.distance(&play[key].body.outline()));
    let objective = nearest.or_else(|| play.refuse("the table has no objective"))?;
    let fault = match (contest(play, objective), is_said_contested) {
        (Some(why), false) => format!("claims an objective that is contested: {why}."),
        (None, true) => {
            "says that an objective is contested. An attack contests it only from its second bound.".into()
        }
        (None, false) if !play[key].body.outline().meets(&objective.shape) => {
            "claims an objective that it does not occupy.".into()
        }
        _ => return Some(()),
    };
    play.breach("objective-contested", key, &fault, None);
    Some(())
}

pub fn note_objectives(play: &mut Play<Ddwg>) {
    for objective in play.features(&[Terrain::Objective]) {
        if let Some(why) = contest(play, objective) {
            let words =
                format!("{} is contested: {why}.", objective.name.as_deref().unwrap_or("An objective"));
            play.find_that(Level::Note, "objective-contested", None, &words, None);
        }
    }
}

pub fn guns_of(play: &Play<Ddwg>, key: Key) -> Vec<Key> {
    play.friends(key)
        .into_iter()
        .filter(|gun| {
            play[*gun].traits.arm == Arm::BattalionGun
                && play[*gun].traits.parent.as_ref() == Some(&play[key].id)
        })
        .collect()
}

pub fn settle_guns(play: &mut Play<Ddwg>, key: Key) {
    if matches!(play[key].state, State::Routed | State::Lost) {
        for gun in guns_of(play, key) {
            play.settle(
                "battalion-gun-fate",
                gun,
                State::Lost,
                &format!("is lost with {}.", play.label(key)),
            );
        }
    }
}
