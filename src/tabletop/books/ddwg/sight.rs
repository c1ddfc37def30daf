//! Who can be seen, through the ground that lies between.

use super::{Ddwg, WOODS};
use crate::tabletop::measure::Length;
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
    let reaches_into = |wood: &Shape| own.inset(ROUNDING).meets(wood);
    // One wood may be drawn as several pieces.
    let has_only_woods_between =
        || woods.iter().any(|wood| reaches_into(wood)) && shortest.length_in(&woods) + Ddwg::TOUCH >= gap;
    let is_hiding = !play.is_recent(play[other].traits.lately.shot)
        && play
            .wholly_in(other, &WOODS)
            .is_some_and(|wood| !reaches_into(&wood.shape) && !has_only_woods_between());
    if is_hiding && gap > limits.into_woods_paces.0 + ROUNDING {
        return Some(Hindrance {
            through: "ground, to troops inside woods or corn who have not shot",
            length: gap,
            limit: limits.into_woods_paces.0,
        });
    }
    let hindrance_on = |line: &Shape| {
        let depth_of = |through, areas: &[&Shape], limit: Length| {
            let length = line.length_in(areas);
            if length > limit.0 + ROUNDING {
                Some(Hindrance { through, length, limit: limit.0 })
            } else {
                None
            }
        };
        depth_of("woods or corn", &woods, limits.woods_paces)
            .or_else(|| depth_of("a built-up area", &towns, limits.town_paces))
    };
    let mut hindrances = Vec::new();
    for line in [shortest].into_iter().chain(own.sight_lines(&seen)) {
        // One clear line is enough.
        hindrances.push(hindrance_on(&line)?);
    }
    hindrances.into_iter().min_by_key(|hindrance| hindrance.length)
}

/// Whether `other` is plainly open to a unit's fire: straight ahead, in range, seen, and with nothing between.
pub fn is_target(play: &Play<Ddwg>, key: Key, other: Key) -> bool {
    let Some(Fixed(range)) = play[key].traits.range else { return false };
    let (own, seen) = (play[key].body, play[other].body);
    own.bounds().grown(range.abs()).meets(seen.bounds())
        && own.ahead(Ddwg::TOUCH, range).meets(&seen.outline())
        && hindrance(play, key, other).is_none()
        && !play.is_screened(key, other, &screens_between(play, key, other))
}

/// The troops and terrain that may lie between two units, without any terrain that either stands in.
fn screens_between(play: &Play<Ddwg>, key: Key, other: Key) -> Vec<Shape> {
    const SCREENING: [Terrain; 5] =
        [Terrain::Woods, Terrain::Corn, Terrain::Town, Terrain::Building, Terrain::Hill];
    let between = play[key].body.bounds().with(play[other].body.bounds());
    let mut screens = Vec::new();
    for unit in play.near(key, between) {
        if unit != other && !play[unit].traits.arm.is_staff() {
            screens.push(play[unit].body.outline());
        }
    }
    let ends = [play[key].body.outline(), play[other].body.outline()];
    for feature in play.ground_in(between, &SCREENING) {
        if !ends.iter().any(|end| feature.shape.meets(end)) {
            screens.push(feature.shape.clone());
        }
    }
    screens
}
