//! A whole field in a small picture, to choose a battle by. It has no units, since some players want a blind game.

use anyhow::{Context, Result};
use resvg::tiny_skia::{FillRule, Paint, PathBuilder, Pixmap, Stroke, Transform};

use super::ground::colour;
use super::raster;
use crate::geometry::{Hex, Hexside};
use crate::hexgame::model::{Edge, Map, Scenario};

/// The picture fits in this many pixels.
const WIDTH: f32 = 560.0;
const HEIGHT: f32 = 320.0;
/// The distance between columns, where that between rows is 1.
const COLUMN: f32 = 0.866;
const OBJECTIVE_RADIUS: f32 = 4.0;

pub fn overview(scenario: &Scenario) -> Result<Vec<u8>> {
    let map = &scenario.map;
    let (across, down) = (map.width() as f32 * COLUMN, map.height() as f32 + 0.5);
    let scale = (WIDTH / across).min(HEIGHT / down);
    let pixels = |length: f32| (length * scale).ceil() as u32;
    let mut pixmap = Pixmap::new(pixels(across), pixels(down)).context("the map has no size")?;
    paint_ground(&mut pixmap, map, scale);
    draw_lines(&mut pixmap, map, scale);
    for objective in &scenario.objectives {
        let (x, y) = centre(objective.at, scale);
        if let Some(dot) = PathBuilder::from_circle(x, y, OBJECTIVE_RADIUS) {
            pixmap.fill_path(&dot, &paint([155, 28, 28]), FillRule::Winding, Transform::identity(), None);
        }
    }
    raster::encode(&pixmap)
}

fn paint([red, green, blue]: [u8; 3]) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, u8::MAX);
    paint
}

/// How far down a column starts.
fn drop_of(column: i32) -> f32 {
    if column % 2 == 0 { 0.5 } else { 0.0 }
}

fn centre(hex: Hex, scale: f32) -> (f32, f32) {
    ((hex.x as f32 + 0.5) * COLUMN * scale, (hex.y as f32 + 0.5 + drop_of(hex.x)) * scale)
}

/// Pixel by pixel, so that the largest map takes no longer than the smallest. Higher ground is darker.
fn paint_ground(pixmap: &mut Pixmap, map: &Map, scale: f32) {
    let heights = || map.hexes().map(|hex| map.elevation(hex));
    let (lowest, highest) = (heights().min().unwrap_or(0), heights().max().unwrap_or(0));
    let shade = |hex: Hex| {
        let height = (map.elevation(hex) - lowest) as f32 / (highest - lowest).max(1) as f32;
        let terrain = map.terrain(hex).to_string();
        let [_, red, green, blue] =
            u32::from_str_radix(&colour(&terrain)[1..], 16).unwrap_or(0).to_be_bytes();
        let darken = |channel: u8, most: f32| (f32::from(channel) * (1.0 - most * height.sqrt())) as u8;
        [darken(red, 0.25), darken(green, 0.35), darken(blue, 0.5), u8::MAX]
    };
    let width = pixmap.width() as usize;
    let pixels: &mut [[u8; 4]] = pixmap.data_mut().as_chunks_mut().0;
    let mut last = None;
    for (y, row) in pixels.chunks_mut(width).enumerate() {
        for (x, pixel) in row.iter_mut().enumerate() {
            let column = ((x as f32 / scale / COLUMN) as i32).min(map.width() - 1);
            let hex = Hex::new(column, ((y as f32 / scale - drop_of(column)) as i32).min(map.height() - 1));
            *pixel = match last {
                Some((same, shaded)) if same == hex => shaded,
                _ => shade(hex),
            };
            last = Some((hex, *pixel));
        }
    }
}

/// Rivers run along a hexside, and roads across it.
fn draw_lines(pixmap: &mut Pixmap, map: &Map, scale: f32) {
    let (mut rivers, mut roads) = (PathBuilder::new(), PathBuilder::new());
    // The other three sides are its neighbours'.
    for (hex, side) in
        map.hexes().flat_map(|hex| [Hexside::N, Hexside::Ne, Hexside::Se].map(|side| (hex, side)))
    {
        let edges = map.edges(hex, side);
        let ((x, y), (next_x, next_y)) = (centre(hex, scale), centre(hex.step(side), scale));
        if edges.has(Edge::Road) || edges.has(Edge::Pike) {
            roads.move_to(x, y);
            roads.line_to(next_x, next_y);
        }
        if edges.has(Edge::Creek) || edges.has(Edge::Stream) {
            let (middle_x, middle_y) = ((x + next_x) / 2.0, (y + next_y) / 2.0);
            let (half_x, half_y) = ((next_y - y) * 0.3, (x - next_x) * 0.3);
            rivers.move_to(middle_x - half_x, middle_y - half_y);
            rivers.line_to(middle_x + half_x, middle_y + half_y);
        }
    }
    for (lines, colour) in [(rivers, [79, 143, 192]), (roads, [109, 61, 25])] {
        if let Some(path) = lines.finish() {
            pixmap.stroke_path(&path, &paint(colour), &Stroke::default(), Transform::identity(), None);
        }
    }
}
