//! The night map in SVG: the zone, the armies, the names, the hex numbers and the legend.

use std::collections::BTreeSet;

use maud::{Markup, html};

use super::frame::{Frame, Point, path};
use super::ground::{self, CLEAR};
use super::raster::{Panel, Picture};
use crate::geometry::Hex;
use crate::hexgame::views::Ground;
use crate::input::{capital, printable};
use crate::ruling::{Briefing, Situation};

const INK: &str = "#1c1f26";
const BORDER: &str = "#08663f";
const ALARM: &str = "#c4001d";
/// A colour and its opacity. The three kinds of ground differ in brightness too, for those who cannot tell colours.
const DOUBTFUL: (&str, f32) = ("#ffab00", 0.55);
const BARRED: (&str, f32) = ("#3564e6", 0.38);

/// In pixels. The legend needs this much.
const LEAST_WIDTH: f32 = 850.0;
/// Room for the title and the legend.
const HEAD: f32 = 92.0;
/// Room for the numbers along each edge.
const RIM: f32 = 34.0;
const CAPTION: f32 = 24.0;
const LETTER: f32 = 13.0;
/// A letter's mean width, for keeping names apart.
const LETTER_WIDTH: f32 = 0.66 * LETTER;
const LONGEST_NAME: usize = 30;
/// Hex numbers are at least so many pixels apart.
const NUMBER_GAP: f32 = 28.0;

pub fn picture(briefing: &Briefing, zone: &[Hex], ground: &Ground, situation: &Situation) -> Picture {
    let own: Vec<_> = situation.units.iter().map(|unit| unit.at).collect();
    let enemy: Vec<_> = situation.enemy.iter().map(|unit| unit.at).collect();
    let whole = Frame::around(&[&own, zone].concat(), ground);
    let close_up = whole.close_up(&own, &enemy, ground);
    let frames = || [&whole].into_iter().chain(&close_up);
    let width = frames().map(|frame| frame.size().0 + 2.0 * RIM).fold(LEAST_WIDTH, f32::max);
    let foot = HEAD + whole.size().1 + 2.0 * RIM;
    let height = foot + close_up.as_ref().map_or(0.0, |frame| CAPTION + frame.size().1 + 2.0 * RIM);
    let mut panels = Vec::new();
    // Adds a panel, and returns its rim for the sheet.
    let mut add_panel = |frame: &Frame, top: f32, marks: Markup| {
        let (left, top) = (((width - frame.size().0) / 2.0) as usize, (top + RIM) as usize);
        let drawn = html! {
            rect width="100%" height="100%" fill=(CLEAR) {}
            (ground::terrain(frame, ground))
            (shading(frame, zone, &briefing.night_margin))
            (ground::lines(frame, ground))
            (border(frame, zone))
            (marks)
            (armies(frame, situation))
            (duties(frame, briefing))
            (names(frame, situation))
        };
        panels.push(Panel { left, top, svg: svg(frame.size(), drawn) });
        html! {
            g transform={ "translate(" (left) " " (top) ")" } {
                (numbers(frame))
                path d=(box_of((0.0, 0.0), frame.size())) stroke=(INK) {}
            }
        }
    };
    let sheet = html! {
        text x=(RIM) y="28" font-size="18" fill=(INK) { (capital(&legible(&briefing.to_play.to_string()))) }
        (legend(briefing))
        (add_panel(&whole, HEAD, html! { @if let Some(part) = &close_up { (extent(&whole, part)) } }))
        @if let Some(part) = &close_up {
            text x=(RIM) y=(foot + CAPTION - 2.0) font-size="18" fill=(INK) { "The ground in the black box, closer" }
            (add_panel(part, foot + CAPTION, html! {}))
        }
    };
    Picture { sheet: svg((width, height), sheet), panels }
}

fn svg((width, height): Point, drawn: Markup) -> String {
    let svg = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(width.floor()) height=(height.floor()) font-size=(LETTER) fill="none" { (drawn) }
    };
    svg.into_string()
}

/// A box on `whole` round what `part` shows.
fn extent(whole: &Frame, part: &Frame) -> Markup {
    let (left, top) = whole.centre(Hex::new(*part.columns.start(), *part.rows.start()));
    let (right, bottom) = whole.centre(Hex::new(*part.columns.end(), *part.rows.end()));
    html! { path d=(box_of((left, top), (right - left, bottom - top))) stroke=(INK) stroke-width="2" {} }
}

/// XML has no way to write control characters, or these two.
fn legible(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], " ")
}

fn shade(area: &str, (colour, opacity): (&str, f32)) -> Markup {
    html! { path d=(area) fill=(colour) fill-opacity=(opacity) fill-rule="evenodd" {} }
}

fn box_of((x, y): Point, (width, height): Point) -> String {
    format!("M{x} {y}h{width}v{height}h-{width}z")
}

/// Free ground is left as bright as day.
fn shading(frame: &Frame, zone: &[Hex], margin: &[Hex]) -> Markup {
    let [free, doubtful] = [zone, margin].map(|hexes| frame.area(hexes.iter().copied()));
    html! { (shade(&(box_of((0.0, 0.0), frame.size()) + &free + &doubtful), BARRED)) (shade(&doubtful, DOUBTFUL)) }
}

fn border(frame: &Frame, zone: &[Hex]) -> Markup {
    let outline = frame.area(zone.iter().copied());
    html! { path d=(outline) stroke=(BORDER) stroke-width=((0.22 * frame.radius).max(2.0)) {} }
}

fn own_counter((x, y): Point, half: f32) -> Markup {
    html! { path d=(box_of((x - half, y - half), (2.0 * half, 2.0 * half))) fill="#16295c" stroke="#fff" stroke-width="0.8" {} }
}

fn enemy_counter((x, y): Point, half: f32, is_in_view: bool) -> Markup {
    let (fill, stroke) = if is_in_view { (ALARM, "#fff") } else { ("#fff", ALARM) };
    html! { circle cx=(x) cy=(y) r=(1.15 * half) fill=(fill) stroke=(stroke) stroke-width="1.3" {} }
}

fn armies(frame: &Frame, situation: &Situation) -> Markup {
    let half = (0.48 * frame.radius).max(2.0);
    let own: BTreeSet<_> = situation.units.iter().map(|unit| unit.at).collect();
    let enemy: BTreeSet<_> = situation.enemy.iter().map(|unit| (unit.in_view, unit.at)).collect();
    html! {
        @for (is_in_view, hex) in enemy { (enemy_counter(frame.centre(hex), half, is_in_view)) }
        @for hex in own { (own_counter(frame.centre(hex), half)) }
    }
}

/// A ring round the unit, and a line to a dot on its legal place.
fn duty_mark(from: Point, to: Option<Point>, radius: f32) -> Markup {
    html! {
        circle cx=(from.0) cy=(from.1) r=(radius) stroke=(ALARM) stroke-width="2" {}
        @if let Some(to) = to {
            path d=(path([[from, to]])) stroke=(ALARM) stroke-width="2" {}
            circle cx=(to.0) cy=(to.1) r="3" fill=(ALARM) {}
        }
    }
}

fn duties(frame: &Frame, briefing: &Briefing) -> Markup {
    html! {
        @for duty in &briefing.duties { @if let Some(hex) = duty.hexes.last() {
            @let place = duty.legal_place.filter(|place| place != hex);
            (duty_mark(frame.centre(*hex), place.map(|place| frame.centre(place)), frame.radius.max(5.0)))
        } }
    }
}

/// Places and objectives. Each goes where it hides no other name and the fewest units, or is left out.
fn names(frame: &Frame, situation: &Situation) -> Markup {
    let places =
        situation.places.iter().map(|place| (place.at, format!("{:.LONGEST_NAME$}", legible(&place.name))));
    let objectives =
        situation.objectives.iter().map(|held| (held.objective.at, format!("★{}", held.objective.points)));
    let hexes = situation.units.iter().map(|unit| unit.at).chain(situation.enemy.iter().map(|unit| unit.at));
    let counters: Vec<_> = hexes.map(|hex| frame.centre(hex)).collect();
    let (width, height) = frame.size();
    let mut written: Vec<(Point, f32, String)> = Vec::new();
    for (hex, name) in places.chain(objectives).filter(|(hex, _)| frame.contains(*hex)) {
        let ((x, y), half) = (frame.centre(hex), name.chars().count() as f32 * LETTER_WIDTH / 2.0);
        let (across, down) = (half + frame.radius, 0.6 * (frame.radius + LETTER));
        let meets = |a: Point, b: Point, reach: f32| (a.0 - b.0).abs() < reach && (a.1 - b.1).abs() < LETTER;
        let spot = [(x, y + down), (x, y - down), (x + across, y), (x - across, y)]
            .map(|(x, y)| (x.min(width - half).max(half), y.min(height - LETTER).max(LETTER)))
            .into_iter()
            .filter(|spot| !written.iter().any(|(other, reach, _)| meets(*spot, *other, half + reach)))
            .min_by_key(|spot| counters.iter().filter(|counter| meets(*spot, **counter, half)).count());
        written.extend(spot.map(|spot| (spot, half, name)));
    }
    html! {
        g text-anchor="middle" fill=(INK) stroke="#fff" stroke-opacity="0.85" stroke-width="3" stroke-linejoin="round" paint-order="stroke" {
            @for ((x, y), _, name) in written { text x=(x) y=(y + 0.35 * LETTER) { (name) } }
        }
    }
}

/// Columns above and below, and rows on both sides, with a faint line at every tenth.
fn numbers(frame: &Frame) -> Markup {
    let (width, height) = frame.size();
    let step = [1, 2, 5, 10, 20].into_iter().find(|step| *step as f32 * 1.5 * frame.radius >= NUMBER_GAP);
    let is_numbered = |number: &i32| number % step.unwrap_or(50) == 0;
    let guide = |number: i32, line: [Point; 2]| {
        html! { @if number % 10 == 0 { path d=(path([line])) stroke=(INK) stroke-opacity="0.3" stroke-dasharray="3 4" {} } }
    };
    html! {
        g text-anchor="middle" font-size="12" fill=(INK) {
            @for column in frame.columns.clone().filter(is_numbered) {
                @let (x, _) = frame.centre(Hex::new(column, 0));
                @for y in [-8.0, height + 18.0] { text x=(x) y=(y) { (column) } }
                (guide(column, [(x, 0.0), (x, height)]))
            }
            @for row in frame.rows.clone().filter(is_numbered) {
                // A row zigzags, so this is half way between its odd and even hexes.
                @let y = (frame.centre(Hex::new(0, row)).1 + frame.centre(Hex::new(1, row)).1) / 2.0;
                @for x in [-RIM / 2.0, width + RIM / 2.0] { text x=(x) y=(y + 4.0) { (row) } }
                (guide(row, [(0.0, y), (width, y)]))
            }
        }
    }
}

fn legend(briefing: &Briefing) -> Markup {
    let swatch = box_of((-11.0, -8.0), (22.0, 16.0));
    let shaded = |tint| html! { (shade(&swatch, (CLEAR, 1.0))) (shade(&swatch, tint)) };
    let grounds = vec![
        (html! { path d=(swatch) fill=(CLEAR) stroke=(BORDER) stroke-width="2.5" {} }, "Free"),
        (shaded(DOUBTFUL), "Doubtful: a query at worst"),
        (shaded(BARRED), "Barred, except to fall back"),
        (html! { text y="5" text-anchor="middle" fill=(INK) { "★" } }, "Objective"),
    ];
    let mut units = vec![
        (own_counter((0.0, 0.0), 6.0), "Your units"),
        (enemy_counter((0.0, 0.0), 6.0, true), "Enemy in view"),
        (enemy_counter((0.0, 0.0), 6.0, false), "Enemy last seen"),
    ];
    if !briefing.duties.is_empty() {
        units.push((duty_mark((-6.0, 0.0), Some((10.0, 0.0)), 6.0), "Must move, and where to"));
    }
    html! { (legend_row(grounds, 54.0)) (legend_row(units, 80.0)) }
}

fn legend_row(keys: Vec<(Markup, &str)>, y: f32) -> Markup {
    let placed = keys.into_iter().scan(RIM + 11.0, |next, (sign, meaning)| {
        let x = *next;
        *next += 46.0 + meaning.len() as f32 * 0.6 * LETTER;
        Some((x, sign, meaning))
    });
    html! {
        @for (x, sign, meaning) in placed {
            g transform={ "translate(" (x) " " (y) ")" } { (sign) text x="18" y="5" fill=(INK) { (meaning) } }
        }
    }
}
