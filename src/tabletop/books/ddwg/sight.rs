//! Who can be seen, through the ground that lies between.

use super::{Ddwg, WOODS};
use crate::tabletop::prelude::*;

/// Why one unit cannot see another.
pub struct Hindrance {
    /// What the length is of, such as "woods or corn".
    pub through: &'static str,
    pub length: i64,
    pub limit: i64,
}

/// `None` if `key` sees `other` along any line.
pub fn hindrance(play: &Play<Ddwg>, key: Key, other: Key) -> Option<Hindrance> {
    if !play.is_on("visibility") {
        return None;
    }
    let limits = &play.settings.visibility;
    let [own, seen] = [key, other].map(|end| play[end].body);
    let between = own.bounds().with(seen.bounds());
    let shapes = |kinds: &[Terrain]| -> Vec<&Shape> {
        play.ground_in(between, kinds).into_iter().map(|feature| &feature.shape).collect()
    };
    let (woods, towns) = (shapes(&WOODS), shapes(&[Terrain::Town]));
    if woods.is_empty() && towns.is_empty() {
        return None;
    }
    let shortest = Shape::line(own.outline().nearest(&seen.outline()).into());
    let gap = play.gap(key, other);
    let is_in_same_wood = |wood: &Shape| {
        let reaches_in = |wood: &&Shape| own.inset(ROUNDING).meets(wood);
        // One wood may be drawn as several pieces.
        reaches_in(&wood) || (woods.iter().any(reaches_in) && shortest.length_in(&woods) + Ddwg::TOUCH >= gap)
    };
    let is_hiding = !play.is_recent(play[other].traits.lately.shot)
        && play.wholly_in(other, &WOODS).is_some_and(|wood| !is_in_same_wood(&wood.shape));
    if is_hiding && gap > limits.into_woods_paces.0 + ROUNDING {
        return Some(Hindrance {
            through: "ground, to troops inside woods or corn who have not shot",
            length: gap,
            limit: limits.into_woods_paces.0,
        });
    }
    let screens =
        [("woods or corn", &woods, limits.woods_paces.0), ("a built-up area", &towns, limits.town_paces.0)];
    let hindrance_on = |line: &Shape| {
        let mut depths = screens.iter().map(|(through, areas, limit)| Hindrance {
            through,
            length: line.length_in(areas),
            limit: *limit,
        });
        depths.find(|depth| depth.length > depth.limit + ROUNDING)
    };
    let lines = [shortest].into_iter().chain(own.sight_lines(&seen));
    let hindrances: Option<Vec<_>> = lines.map(|line| hindrance_on(&line)).collect();
    hindrances?.into_iter().min_by_key(|hindrance| hindrance.length)
}

/// Only what is plainly open to it counts: straight ahead, in range, seen, and with nothing between.
pub fn is_target(play: &Play<Ddwg>, key: Key, other: Key) -> bool {
    let Some(range) = play[key].traits.range else { return false };
    let [own_bounds, other_bounds] = [key, other].map(|end| play[end].body.bounds());
    let screens = || {
        let between = own_bounds.with(other_bounds);
        let ends = [key, other].map(|end| play[end].body.outline());
        let troops = play
            .near(key, between)
            .into_iter()
            .filter(|each| *each != other && !play[*each].traits.arm.is_staff());
        let ground = play
            .ground_in(
                between,
                &[Terrain::Woods, Terrain::Corn, Terrain::Town, Terrain::Building, Terrain::Hill],
            )
            .into_iter()
            .filter(|feature| ends.iter().all(|end| !feature.shape.meets(end)));
        troops
            .map(|each| play[each].body.outline())
            .chain(ground.map(|feature| feature.shape.clone()))
            .collect::<Vec<_>>()
    };
    own_bounds.grown(range.0.abs()).meets(other_bounds)
        && play[key].body.ahead(Ddwg::TOUCH, range.0).meets(&play[other].body.outline())
        && hindrance(play, key, other).is_none()
        && !play.is_screened(key, other, &screens())
}
