//! As much of the ground as a player needs to find the place in his own game.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::frame::{Frame, Point, path};
use crate::geometry::{Hex, Hexside};
use crate::hexgame::model::Edge;
use crate::hexgame::views::Ground;

pub const CLEAR: &str = "#f7f4dc";
/// In pixels. On smaller hexes, lines are drawn as wide as on these.
const LEAST_RADIUS: f32 = 8.0;

/// Each has a colour, and a width in radii.
const WATERS: [(Edge, &str, f32); 2] = [(Edge::Stream, "#4f8fc0", 0.13), (Edge::Creek, "#1f62a6", 0.32)];
const WAYS: [(Edge, &str, f32); 6] = [
    (Edge::Path, "#86693f", 0.09),
    (Edge::Road, "#8f6631", 0.18),
    (Edge::SunkenRoad, "#8f6631", 0.18),
    (Edge::Pike, "#6d3d19", 0.28),
    (Edge::Ford, "#f4f0e0", 0.2),
    (Edge::Bridge, "#2c2c2c", 0.34),
];

pub fn colour(terrain: &str) -> &'static str {
    match terrain {
        "woods" => "#93b97d",
        "orchard" | "marsh" => "#c6d9aa",
        "village" | "building" | "chateau" => "#cf9f80",
        "water" => "#6fa8d6",
        "rough" => "#ddd3b4",
        "blocked" => "#8b887f",
        _ => CLEAR,
    }
}

pub fn terrain(frame: &Frame, ground: &Ground) -> Markup {
    let mut areas: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for hex in frame.hexes() {
        let terrain = ground.terrains[ground.terrain[(hex.y * ground.width + hex.x) as usize] as usize];
        areas.entry(colour(terrain)).or_default().push(hex);
    }
    areas.remove(CLEAR);
    // The other three sides are its neighbours'.
    let grid = frame
        .hexes()
        .flat_map(|hex| [Hexside::N, Hexside::Ne, Hexside::Se].map(|side| frame.hexside(hex, side)));
    html! {
        @for (colour, hexes) in areas { path d=(frame.area(hexes)) fill=(colour) {} }
        @if frame.has_countable_hexes() { path d=(path(grid)) stroke="#5c5538" stroke-opacity="0.32" stroke-width="0.7" {} }
    }
}

/// Rivers, roads and crossings.
pub fn lines(frame: &Frame, ground: &Ground) -> Markup {
    let stroke = |(kind, colour, width): (Edge, &str, f32), line: &dyn Fn(Hex, Hexside) -> [Point; 2]| {
        let edges = ground.edges.get(&kind).into_iter().flatten();
        let shown = edges
            .map(|[x, y, side]| (Hex::new(*x, *y), Hexside::ALL[*side as usize]))
            .filter(|(hex, side)| frame.contains(*hex) || frame.contains(hex.step(*side)));
        html! {
            path d=(path(shown.map(|(hex, side)| line(hex, side)))) stroke=(colour) stroke-width=(width * frame.radius.max(LEAST_RADIUS)) stroke-linecap="round" {}
        }
    };
    html! {
        @for water in WATERS { (stroke(water, &|hex, side| frame.hexside(hex, side))) }
        @for way in WAYS { (stroke(way, &|hex, side| [frame.centre(hex), frame.centre(hex.step(side))])) }
    }
}
