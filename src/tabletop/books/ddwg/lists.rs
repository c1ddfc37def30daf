//! Army lists: points, squadrons, deployment areas and field defences.

use super::{Arm, Ddwg, List};
use crate::ruling::Side;
use crate::tabletop::prelude::*;

const RULE: &str = "army-list";
const DEFENCES: &str = "field-defences";

fn list_of<'a>(play: &Play<'a, Ddwg>, side: Side) -> Option<&'a List> {
    play.data().lists.as_ref().map(|lists| &lists[side])
}

impl List {
    fn is_called(&self, name: &str) -> bool {
        self.name.to_lowercase().replace(['_', '-'], " ").contains(name)
    }

    fn area(&self) -> Option<Shape> {
        if self.deployment.len() > 2 { Some(Shape::area(self.deployment.clone())) } else { None }
    }
}

/// Whether a unit is Prussian, by its own mark or by its list. Prince Henry's is a Prussian list too.
pub fn is_prussian(play: &Play<Ddwg>, key: Key) -> bool {
    let is_prussian_list = |list: &List| list.is_called("prussia") || list.is_called("prince henry");
    play[key].traits.prussian || list_of(play, play[key].side).is_some_and(is_prussian_list)
}

pub fn check_list(play: &mut Play<Ddwg>) {
    check_points(play);
    check_squadrons(play);
    let Some(list) = list_of(play, play.side()) else { return };
    let void_note = if list.is_called("prince henry") {
        4
    } else if list.is_called("prussia") {
        2
    } else {
        return;
    };
    if list.notes.contains(&void_note) {
        let words = format!("The army relies on note {void_note} of its list, which does not apply.");
        play.find_that(Level::Violation, RULE, None, &words, None);
    }
}

/// The army as it began, with any unit that the first side's first bound has since removed.
fn as_listed(play: &Play<Ddwg>) -> Vec<Key> {
    let units = play.scenario.units.iter().enumerate();
    units
        .filter(|(_, unit)| unit.side == play.side() && unit.state != State::Lost)
        .map(|(key, _)| key)
        .collect()
}

/// Units without points do not lift the limit from the rest.
fn check_points(play: &mut Play<Ddwg>) {
    let price = |key: Key| {
        let share = if play[key].traits.arm == Arm::BattalionGun { ONE / 2 } else { ONE };
        Some(i64::from(play[key].traits.points?) * share)
    };
    let prices: Vec<_> = as_listed(play).into_iter().map(price).collect();
    let total: i64 = prices.iter().flatten().sum();
    let is_whole = !prices.contains(&None);
    let most = i64::from(play.settings.army_list.points);
    if total > most * ONE {
        let words = format!(
            "The army costs {}{} points, with battalion guns at half. The limit is {most}.",
            if is_whole { "" } else { "at least " },
            Fixed(total)
        );
        play.find_that(Level::Violation, RULE, None, &words, None);
    } else if !is_whole {
        play.leave_unchecked(RULE, "The scenario does not give every unit's points.".into());
    }
}

/// The fewest and the most figures on any stand of one cavalry unit. A stand is a squadron.
struct Squadrons {
    unit: Key,
    fewest: u32,
    most: u32,
}

fn squadrons(play: &Play<Ddwg>) -> Vec<Squadrons> {
    let mut sizes = Vec::new();
    for key in as_listed(play) {
        let unit = &play.scenario.units[key];
        let stands = unit.body.stands as u32;
        if unit.traits.arm == Arm::Cavalry && unit.strength > 0 {
            sizes.push(Squadrons {
                unit: key,
                fewest: unit.strength / stands,
                most: unit.strength.div_ceil(stands),
            });
        }
    }
    sizes
}

fn check_squadrons(play: &mut Play<Ddwg>) {
    let full = play.settings.army_list.squadron_figures as u32;
    let squadrons = squadrons(play);
    if !squadrons.iter().any(|each| each.fewest == full || each.most == full) {
        return;
    }
    for Squadrons { unit: key, fewest, most } in squadrons {
        if let Some(odd) = [fewest, most].into_iter().find(|size| *size != full) {
            let words =
                format!("has a squadron of {odd} figures, while others have {full}. If one has, all must.");
            play.breach(RULE, key, &words, None);
        }
    }
}

/// A table on which no unit has points is not played by points, and its lists are left unchecked.
pub fn check_deployment(play: &mut Play<Ddwg>) {
    let is_by_points = play.scenario.units.iter().any(|unit| unit.traits.points.is_some());
    let area = list_of(play, play.side()).and_then(List::area);
    for key in play.army(play.side()) {
        if is_by_points && play[key].traits.points.is_none() {
            let words = "has no points, so its army cannot be held to the limit. Give 0 if it is free.";
            play.breach(RULE, key, words, None);
        }
        if area.as_ref().is_some_and(|area| !play[key].body.inset(Ddwg::TOUCH).is_inside(area)) {
            play.breach(RULE, key, "is not wholly inside its side's deployment area.", None);
        }
    }
    let full = play.settings.army_list.squadron_figures as u32;
    for Squadrons { unit: key, most, .. } in squadrons(play).into_iter().filter(|each| each.fewest > full) {
        let words = format!(
            "has {most} figures on a stand. A stand is taken for a squadron, which has {full} at most."
        );
        play.query(RULE, key, &words);
    }
}

pub fn entrench(play: &mut Play<Ddwg>, key: Key) {
    let body = play[key].body;
    play[key].traits.lately.defences = Some([-1, 1].map(|side| body.pose.point(side * body.half_width(), 0)));
    play.tell("entrench", key, "has field defences along its front", Vec::new());
    check_defences(play, key, &Shape::line(body.inset(ROUNDING).points[..2].into()));
}

/// An entrenchment that is drawn on the table belongs to the side in whose area it lies, or else to the nearest unit's.
pub fn check_entrenchments(play: &mut Play<Ddwg>) {
    for work in play.features(&[Terrain::Entrenchment]) {
        // Drawn in a little, since it may run along the very edge of the area.
        let middle = work.shape.points[0].towards(work.shape.points[work.shape.points.len() / 2], 1, 2);
        let core =
            Shape::area(work.shape.points.iter().map(|point| point.towards(middle, 1, 1000)).collect());
        let holds_it =
            |side: &Side| list_of(play, *side).and_then(List::area).is_some_and(|area| area.meets(&core));
        let owner = Side::BOTH.into_iter().find(holds_it);
        let units = play.scenario.units.iter().enumerate();
        let nearest = units
            .filter(|(_, unit)| owner.is_none_or(|side| unit.side == side))
            .min_by_key(|(_, unit)| unit.body.outline().distance(&work.shape));
        if let Some((key, unit)) = nearest
            && unit.side == play.side()
        {
            check_defences(play, key, &core);
        }
    }
}

fn check_defences(play: &mut Play<Ddwg>, key: Key, works: &Shape) {
    let Some(list) = play.need(DEFENCES, list_of(play, play.side()), "the army lists") else { return };
    if !list.defences {
        play.breach(DEFENCES, key, "has field defences, which its list does not allow.", None);
    } else if let Some(area) = play.need(DEFENCES, list.area(), "the deployment areas")
        && !works.is_inside(&area)
    {
        play.breach(DEFENCES, key, "has field defences outside its side's deployment area.", None);
    }
}
