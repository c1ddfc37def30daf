//! What a form has made: its sentence for players, and a guilty and an innocent picture.

use std::collections::BTreeMap;

use maud::{Markup, html};

use crate::geometry::Hex;
use crate::hexgame::model::{Arm, Attack, Formation, Terrain};
use crate::http::pages::parts::capital;
use crate::http::pages::picture::{ground_colour, paints};
use crate::rule_form::{Piece, Scene};
use crate::ruling::Finding;
use crate::service::RulePreview;

/// From one column of hexes to the next, and from one row to the next, in the picture's units.
const ACROSS: i32 = 72;
const DOWN: i32 = 84;
const INK: &str = "#22252b";
const RED: &str = "#9b1c1c";

pub fn of(preview: &RulePreview) -> Markup {
    let RulePreview { made, rule, of_guilty, of_innocent } = preview;
    let [guilty, innocent] =
        if rule.ends_game() { ["The game ends", "The game goes on"] } else { ["Guilty", "Innocent"] };
    // Both are drawn to one scale.
    let frame = Crop::round(&made.guilty).and(Crop::round(&made.innocent));
    html! {
        p.eyebrow { "The players will read" }
        p.sentence { (rule.explanation) }
        @if let Some(shows) = rule.save_shows { p.quiet { (shows) } }
        div.scenes {
            figure.guilty { (draw(&made.guilty, frame)) (caption(guilty, &made.guilty, of_guilty.as_ref())) }
            figure.innocent { (draw(&made.innocent, frame)) (caption(innocent, &made.innocent, of_innocent.as_ref())) }
        }
    }
}

fn caption(heading: &str, scene: &Scene, finding: Option<&Finding>) -> Markup {
    html! { figcaption {
        p { strong { (heading) "." } " " (scene.caption) }
        p.quiet { @match finding {
            Some(finding) => { "The arbiter gives a " (finding.level) ": “" (finding.message) "”" },
            None => "The arbiter finds nothing.",
        } }
    } }
}

/// The part of the map that is drawn, in the picture's units.
#[derive(Clone, Copy)]
struct Crop {
    left: i32,
    top: i32,
    right: i32,
    bottom: i32,
}

impl Crop {
    fn round(scene: &Scene) -> Self {
        let hexes = scene.pieces.iter().flat_map(|piece| [piece.at, piece.from.unwrap_or(piece.at)]);
        let round_one = |hex: Hex| {
            let (x, y) = centre(hex);
            Self { left: x - ACROSS, top: y - DOWN * 2 / 3, right: x + ACROSS, bottom: y + DOWN * 2 / 3 }
        };
        let frames = hexes.chain(scene.terrain.keys().copied()).map(round_one);
        frames.reduce(Self::and).unwrap_or(round_one(Hex::new(0, 0)))
    }

    fn and(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    /// All that show in it, in whole or in part.
    fn hexes(self) -> impl Iterator<Item = Hex> {
        let rows = move |x| (self.top / DOWN - 1..=self.bottom / DOWN + 1).map(move |y| Hex::new(x, y));
        (self.left / ACROSS - 1..=self.right / ACROSS + 1).flat_map(rows)
    }
}

/// Even columns sit half a hex lower.
fn centre(hex: Hex) -> (i32, i32) {
    (hex.x * ACROSS, hex.y * DOWN + if hex.x % 2 == 0 { DOWN / 2 } else { 0 })
}

fn moved_to(hex: Hex) -> String {
    let (x, y) = centre(hex);
    format!("translate({x} {y})")
}

fn draw(scene: &Scene, frame: Crop) -> Markup {
    let Crop { left, top, right, bottom } = frame;
    let mut stacks = BTreeMap::<Hex, Vec<&Piece>>::new();
    for piece in &scene.pieces {
        stacks.entry(piece.at).or_default().push(piece);
    }
    html! {
        svg viewBox=(format!("{left} {top} {} {}", right - left, bottom - top)) role="img" aria-label=(scene.caption) font-size="12" text-anchor="middle" fill=(INK) {
            @for hex in frame.hexes() { (ground(hex, scene.terrain.get(&hex).copied().unwrap_or_default())) }
            @if let Some([from, to]) = scene.road { (line(from, to, "#9a7440", 9, None)) }
            @if let Some([from, to]) = scene.measured { (line(from, to, INK, 2, Some("2 6"))) }
            @for piece in &scene.pieces {
                @if let Some(from) = piece.from { (arrow(from, piece.at, paints(true).0, None)) }
            }
            @for (hex, pieces) in &stacks { g transform=(moved_to(*hex)) { (stack(pieces)) } }
            @if let Some((attack, target)) = scene.attack {
                (arrow(scene.pieces[0].at, target, RED, (attack == Attack::Fire).then_some("5 3")))
            }
        }
    }
}

fn ground(hex: Hex, terrain: Terrain) -> Markup {
    let name = terrain.to_string();
    html! { g transform=(moved_to(hex)) {
        path d="M-48 0L-24 -42H24L48 0L24 42H-24Z" fill=(ground_colour(&name)) stroke="#b9b391" {}
        @if terrain != Terrain::Clear { text y="-27" font-style="italic" { (capital(&name)) } }
    } }
}

fn line(from: Hex, to: Hex, colour: &str, width: u32, dashes: Option<&str>) -> Markup {
    let ((x1, y1), (x2, y2)) = (centre(from), centre(to));
    html! { line x1=(x1) y1=(y1) x2=(x2) y2=(y2) stroke=(colour) stroke-width=(width) stroke-dasharray=[dashes] stroke-linecap="round" {} }
}

/// Between two neighbours. It stops short of a counter in either.
fn arrow(from: Hex, to: Hex, colour: &str, dashes: Option<&str>) -> Markup {
    let ((x1, y1), (x2, y2)) = (centre(from), centre(to));
    let degrees = f64::from(y2 - y1).atan2(f64::from(x2 - x1)).to_degrees().round();
    html! { g transform=(format!("{} rotate({degrees})", moved_to(from))) {
        path d="M24 0H50" stroke=(colour) stroke-width="4" stroke-dasharray=[dashes] {}
        path d="M48 -7L60 0L48 7Z" fill=(colour) {}
    } }
}

/// The counters of one hex, each a little above the one below, and their strengths.
fn stack(pieces: &[&Piece]) -> Markup {
    let words = match pieces {
        [.., top] if top.unit.arm == Arm::Leader => label(top),
        [_] | [_, _] => pieces.iter().map(|piece| label(piece)).collect::<Vec<_>>().join(" + "),
        many => format!("{} units", many.len()),
    };
    let step = 10 / pieces.len().max(2) as i32 + 1;
    html! {
        @for (place, piece) in (0..).zip(pieces) {
            g transform=(format!("translate({} {})", place * step, -place * step)) { (counter(piece)) }
        }
        text y="29" font-weight="600" stroke="#fffdf8" stroke-width="3" paint-order="stroke" { (words) }
    }
}

fn label(piece: &Piece) -> String {
    match (piece.unit.arm, piece.left) {
        (Arm::Leader, _) => piece.unit.class.map_or("leader".into(), |class| format!("{class} leader")),
        (Arm::Wagon, _) => piece.unit.name.into(),
        (_, Some(left)) => format!("{}→{left}", piece.unit.strength),
        (_, None) => piece.unit.strength.to_string(),
    }
}

/// The usual map symbols. A line is drawn wide and shallow, and a detachment small.
fn counter(piece: &Piece) -> Markup {
    let (fill, border) = paints(!piece.is_enemy);
    let mark = if piece.is_enemy { border } else { "#fff" };
    let (across, down) = match piece.unit.formation {
        Some(Formation::Line) => (25, 7),
        Some(Formation::Column) => (11, 14),
        Some(Formation::Skirmish | Formation::Squadron) => (11, 8),
        _ => (17, 12),
    };
    let rising = format!("M-{across} {down}L{across} -{down}");
    html! {
        rect x=(-across) y=(-down) width=(2 * across) height=(2 * down) fill=(fill) stroke=(border) stroke-width="2" {}
        @match piece.unit.arm {
            Arm::Infantry => { path d={ (rising) "M-" (across) " -" (down) "L" (across) " " (down) } stroke=(mark) stroke-width="1.5" {} },
            Arm::Cavalry => { path d=(rising) stroke=(mark) stroke-width="1.5" {} },
            Arm::Artillery => { circle r="4" fill=(mark) {} },
            Arm::Leader => { text y="5" font-size="16" fill=(mark) { (if piece.left == Some(0) { "†" } else { "★" }) } },
            Arm::Wagon => { circle r="6" fill="none" stroke=(mark) stroke-width="1.5" {} },
        }
    }
}
