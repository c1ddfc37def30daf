//! A small picture of a battle, which needs no script.

use std::collections::BTreeMap;
use std::fmt::Write;

use axum::http::header;
use axum::response::IntoResponse;
use maud::{Markup, html};
use uuid::Uuid;

use super::layout::{Page, Visit};
use super::parts::colours;
use crate::engine::Field;
use crate::geometry::Hex;
use crate::hexgame::model::Edge;
use crate::hexgame::views::Ground;
use crate::http::extract::Path;
use crate::ruling::{Situation, Table};

/// A wider stretch of map is drawn from every second hex, or third.
const COLUMNS_DRAWN: i32 = 100;
const MARGIN: i32 = 5;
/// A hex's width and height, in the picture's units.
const WIDE: i32 = 13;
const TALL: i32 = 15;

/// As any viewer sees it.
pub async fn of_game(visit: Visit, Path(id): Path<Uuid>) -> Page {
    let game = visit.service.game(&visit.caller, id).await?;
    let field = visit.service.ground(&visit.caller, id).await?;
    let situation = visit.service.position(&visit.caller, id, Some("public"), None).await?;
    let picture = draw(&field, &situation, &colours(&game.sides)[0]);
    Ok(([(header::CONTENT_TYPE, "image/svg+xml")], picture.into_string()).into_response())
}

/// `blue` is the side that is drawn so.
pub fn draw(field: &Field, situation: &Situation, blue: &str) -> Markup {
    let (view, drawing) = match field {
        Field::Hex(ground) => hex_map(ground, situation, blue),
        Field::Table(table) => {
            (format!("0 0 {} {}", table.size[0], table.size[1]), tabletop(table, situation, blue))
        }
    };
    html! { svg.picture xmlns="http://www.w3.org/2000/svg" viewBox=(view) role="img" aria-label="The field" { (drawing) } }
}

pub fn ground_colour(kind: &str) -> &'static str {
    match kind {
        "woods" => "#93b37d",
        "orchard" | "bush" | "marsh" => "#bccfa0",
        "village" | "town" | "building" | "chateau" => "#c79c80",
        "water" | "ford" | "stream" | "river" => "#7fafd2",
        "field" | "corn" => "#e8d9a0",
        "clear" => "#e6e3c3",
        "blocked" | "wall" => "#77746c",
        _ => "#cbbf9f",
    }
}

/// Fill and border.
pub fn paints(is_blue: bool) -> (&'static str, &'static str) {
    if is_blue { ("#24478f", "#101f42") } else { ("#fff6ec", "#9b1c1c") }
}

fn centre(hex: Hex) -> (i32, i32) {
    (hex.x * WIDE + WIDE / 2, hex.y * TALL + if hex.x % 2 == 0 { TALL } else { TALL / 2 })
}

/// The first and last of `size` columns or rows that hold all of `places`, and at least `least` of them.
fn span(places: impl Iterator<Item = i32> + Clone, size: i32, least: i32) -> (i32, i32) {
    let low = places.clone().min().map_or(0, |low| low - MARGIN);
    let high = places.max().map_or(size - 1, |high| high + MARGIN);
    let length = (high - low + 1).max(least).min(size);
    let first = ((low + high + 1 - length) / 2).clamp(0, size - length);
    (first, first + length - 1)
}

fn hex_map(ground: &Ground, situation: &Situation, blue: &str) -> (String, Markup) {
    let own = situation.units.iter().map(|unit| (unit.at, unit.side == blue));
    let seen =
        situation.enemy.iter().filter(|unit| unit.in_view).map(|unit| (unit.at, situation.view != blue));
    let counters: BTreeMap<_, _> = own.chain(seen).collect();
    let rows = |least| span(counters.keys().map(|hex| hex.y), ground.height, least);
    let (top, bottom) = rows(0);
    let (left, right) = span(counters.keys().map(|hex| hex.x), ground.width, (bottom - top) * 2);
    let (top, bottom) = rows((right - left) / 2);
    let stride = (right - left).max(bottom - top) / COLUMNS_DRAWN + 1;

    let mut areas: BTreeMap<&str, String> = BTreeMap::new();
    let mut heights: BTreeMap<i32, String> = BTreeMap::new();
    for x in (left..=right).step_by(stride as usize) {
        for y in (top..=bottom).step_by(stride as usize) {
            let index = (y * ground.width + x) as usize;
            let corner = centre(Hex::new(x, y)).1 - TALL / 2;
            let cell =
                format!("M{} {corner}h{wide}v{}h-{wide}z", x * WIDE, TALL * stride, wide = WIDE * stride);
            match ground.terrains[ground.terrain[index] as usize] {
                "clear" => heights.entry(ground.elevation[index]).or_default().push_str(&cell),
                kind => areas.entry(ground_colour(kind)).or_default().push_str(&cell),
            }
        }
    }
    let roads = [Edge::Road, Edge::Pike].into_iter().filter_map(|kind| ground.edges.get(&kind)).flatten();
    let roads =
        roads.filter(|[x, y, _]| stride < 4 && (left..=right).contains(x) && (top..=bottom).contains(y));
    let roads = roads.fold(String::new(), |mut path, [x, y, side]| {
        let hex = Hex::new(*x, *y);
        let [from, to] = [hex, hex.step(crate::geometry::Hexside::ALL[*side as usize])].map(centre);
        let _ = write!(path, "M{} {}L{} {}", from.0, from.1, to.0, to.1);
        path
    });
    let size = (WIDE - 2).max((right - left) * WIDE / 70);
    let view = [left * WIDE, top * TALL, (right - left + 1) * WIDE, (bottom - top + 1) * TALL];
    let drawing = html! {
        rect x=(view[0]) y=(view[1]) width=(view[2]) height=(view[3]) fill=(ground_colour("clear")) {}
        @for (level, path) in heights.values().enumerate().skip(1) {
            path d=(path) fill="#a88048" fill-opacity=(format!("{:.2}", 0.6 * level as f64 / heights.len() as f64)) {}
        }
        @for (colour, path) in &areas { path d=(path) fill=(colour) {} }
        path d=(roads) stroke="#9a7440" stroke-width="2" stroke-linecap="round" {}
        @for (hex, is_blue) in &counters {
            @let (x, y) = centre(*hex);
            @let (fill, border) = paints(*is_blue);
            rect x=(x - size / 2) y=(y - size / 2) width=(size) height=(size) rx=(if *is_blue { 0 } else { size / 3 }) fill=(fill) stroke=(border) stroke-width=(f64::from(size) / 5.0) {}
        }
    };
    (view.map(|number| number.to_string()).join(" "), drawing)
}

fn tabletop(table: &Table, situation: &Situation, blue: &str) -> Markup {
    let listed =
        |points: &[[f64; 2]]| points.iter().map(|[x, y]| format!("{x},{y}")).collect::<Vec<_>>().join(" ");
    let line = table.size[0].max(table.size[1]) / 400.0;
    html! {
        rect width=(table.size[0]) height=(table.size[1]) fill=(ground_colour("clear")) {}
        @for feature in table.features.iter().filter(|feature| feature.kind != "objective") {
            @if feature.is_line { polyline points=(listed(&feature.points)) fill="none" stroke=(ground_colour(&feature.kind)) stroke-width=(line * 3.0) {} }
            @else { polygon points=(listed(&feature.points)) fill=(ground_colour(&feature.kind)) {} }
        }
        @for unit in &situation.stands {
            @let (fill, border) = paints(unit.side == blue);
            @for corners in &unit.stands { polygon points=(listed(corners)) fill=(fill) stroke=(border) stroke-width=(line) {} }
        }
    }
}
