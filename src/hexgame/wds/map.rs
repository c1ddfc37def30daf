//! `.map`: terrain, height, hexsides and labels.

use std::collections::BTreeSet;

use super::lines::{Lines, name_after, name_after_numbers};
use crate::geometry::{Hex, Hexside};
use crate::hexgame::model::{Edge, Map, Place, Terrain};
use crate::input::{Refusal, limits, printable};

/// In the file's order. The fourth is rail, which carries troops as a path does.
pub(super) const LAYERS: [Edge; 12] = [
    Edge::Path,
    Edge::Road,
    Edge::Pike,
    Edge::Path,
    Edge::Stream,
    Edge::Creek,
    Edge::Hedge,
    Edge::Wall,
    Edge::Embankment,
    Edge::HighWall,
    Edge::Gate,
    Edge::Earthwork,
];

/// As in version 1. Fewer mean that the file is damaged, and roads or streams may be lost.
const FEWEST_LAYERS: usize = 10;

pub enum MapFile {
    Whole(Ground),
    /// A window on another map.
    Part {
        parent: String,
        corner: Hex,
        width: u16,
        height: u16,
    },
}

pub struct Ground {
    pub map: Map,
    pub places: Vec<Place>,
    /// What the reader passed over.
    pub gaps: Vec<String>,
}

impl Ground {
    pub fn window(&self, corner: Hex, width: u16, height: u16) -> Self {
        let mut map = Map::blank(width, height);
        for hex in Map::blank(width, height).hexes() {
            let source = Hex::new(hex.x + corner.x, hex.y + corner.y);
            map.set_terrain(hex, self.map.terrain(source));
            map.set_elevation(hex, self.map.elevation(source) as i16);
            if self.map.is_unknown(source) {
                map.set_unknown(hex);
            }
            for side in Hexside::ALL {
                self.map.edges(source, side).iter().for_each(|edge| map.add_edge(hex, side, edge));
            }
        }
        let moved = |place: &Place| Place {
            at: Hex::new(place.at.x - corner.x, place.at.y - corner.y),
            name: place.name.clone(),
        };
        let places = self.places.iter().map(moved).filter(|place| map.contains(place.at)).collect();
        Self { map, places, gaps: self.gaps.clone() }
    }
}

pub fn read_map(file: &str, bytes: &[u8]) -> Result<MapFile, Refusal> {
    let mut lines = Lines::new(file, bytes)?;
    let read = match lines.numbers("the version of a map") {
        Some([0_u32]) => part(&mut lines),
        Some(_) => whole(&mut lines).map(MapFile::Whole),
        None => None,
    };
    lines.finish(read)
}

fn part(lines: &mut Lines) -> Option<MapFile> {
    let parent = lines.expect("the name of the parent map")?.trim().into();
    let [x, y, width, height] = lines.numbers::<u16, 4>("x, y, width and height")?;
    check_size(lines, width, height)?;
    // An odd column would swap the high and low columns.
    Some(MapFile::Part { parent, corner: Hex::new(i32::from(x) + i32::from(x % 2), y.into()), width, height })
}

fn check_size(lines: &mut Lines, width: u16, height: u16) -> Option<()> {
    if [width, height].iter().all(|length| (1..=limits::MAP_SIDE).contains(&u32::from(*length))) {
        return Some(());
    }
    lines.fault(format!("a map is from 1 to {} hexes each way, not {width} by {height}", limits::MAP_SIDE))
}

fn whole(lines: &mut Lines) -> Option<Ground> {
    let [width, height] = lines.numbers("the map's width and height")?;
    check_size(lines, width, height)?;
    let [base, rise] = lines.numbers::<i16, 2>("the base height and the height of a level")?;
    let mut gaps = Vec::new();
    // No terrain is written with a digit.
    let is_numeric = |line: &&str| {
        !line.trim().is_empty()
            && line.split_whitespace().all(|word| word.parse::<f64>().is_ok())
            && line.contains(|c: char| c.is_ascii_digit())
    };
    let extra = lines.remaining().take_while(is_numeric).count();
    gaps.extend((extra > 0).then(|| format!("{extra} more of the header's lines than usual")));
    lines.skip(extra);

    let mut map = Map::blank(width, height);
    let mut letters = BTreeSet::new();
    grid(lines, &mut map, "terrain", |map, hex, cell| {
        letters.extend(terrain(cell).is_none().then_some(cell));
        terrain(cell).map(|terrain| map.set_terrain(hex, terrain))
    })?;
    grid(lines, &mut map, "elevation", |map, hex, cell| {
        // Nobody knows what follows z.
        let level = cell.to_digit(36).filter(|_| !cell.is_ascii_uppercase());
        let metres = level.and_then(|level| base.checked_add(rise.checked_mul(level as i16)?));
        map.set_elevation(hex, metres.unwrap_or(base));
        metres.map(drop)
    })?;
    gaps.extend(layers(lines, &mut map)?);
    let unknown = map.hexes().filter(|hex| map.is_unknown(*hex)).count();
    if unknown > 0 {
        let letters = String::from_iter(letters.into_iter().take(20));
        let letters = if letters.is_empty() { letters } else { format!(" (terrain letters: {letters})") };
        gaps.push(printable(&format!(
            "the terrain, height or hexsides of {unknown} of the hexes{letters}, taken as clear and level"
        )));
    }

    let rest: Vec<_> = lines.remaining().filter(|line| !line.trim().is_empty()).collect();
    let places: Vec<_> = rest.iter().filter_map(|line| label(line, &map)).take(limits::UNITS).collect();
    let others = rest.len() - places.len();
    gaps.extend((others > 0).then(|| format!("{others} of the lines among the place names")));
    Some(Ground { map, places, gaps })
}

/// Reads as many layers of hexsides as there are, and says so if they are not the usual twelve.
fn layers(lines: &mut Lines, map: &mut Map) -> Option<Option<String>> {
    let mut count = 0;
    while let Some(marker @ ("0" | "1")) = lines.peek(0).map(str::trim) {
        let is_present = marker == "1";
        lines.skip(1);
        if is_present {
            grid(lines, map, "hexside", |map, hex, cell| {
                let Some(edge) = LAYERS.get(count) else { return Some(()) };
                let mask = u32::from(cell).checked_sub(32).filter(|mask| *mask < 64)?;
                let sides = Hexside::ALL.into_iter().filter(|side| mask & (1 << *side as u32) != 0);
                sides.for_each(|side| map.add_edge(hex, side, *edge));
                Some(())
            })?;
        }
        count += 1;
    }
    if count < FEWEST_LAYERS {
        let edge = LAYERS[count];
        lines.expect(format_args!("the {edge} layer"))?;
        return lines.fault(format!("expected 0 or 1, to say whether there is a {edge} layer"));
    }
    Some((count != LAYERS.len()).then(|| {
        format!(
            "it has {count} layers of hexsides; they are taken in the usual order, and any past 12 left out"
        )
    }))
}

/// A hex whose cell `set` cannot read becomes unknown.
fn grid(
    lines: &mut Lines,
    map: &mut Map,
    what: &str,
    mut set: impl FnMut(&mut Map, Hex, char) -> Option<()>,
) -> Option<()> {
    for y in 0..map.height() {
        let row = lines.expect(format_args!("{what} row {y}"))?;
        if row.trim_end().chars().count() > map.width() as usize {
            return lines.fault(format!("this {what} row is longer than the map's width of {}", map.width()));
        }
        // An editor may have trimmed the blanks from the end of a row.
        let cells = (0..map.width()).zip(row.chars().chain(std::iter::repeat(' ')));
        for (x, cell) in cells {
            if set(map, Hex::new(x, y), cell).is_none() {
                map.set_unknown(Hex::new(x, y));
            }
        }
    }
    Some(())
}

fn terrain(cell: char) -> Option<Terrain> {
    Some(match cell {
        ' ' => Terrain::Clear,
        'b' => Terrain::Building,
        'c' => Terrain::Chateau,
        'e' => Terrain::Field,
        'f' => Terrain::Woods,
        'o' => Terrain::Orchard,
        'r' => Terrain::Rough,
        's' => Terrain::Marsh,
        'v' => Terrain::Village,
        'w' => Terrain::Water,
        'x' => Terrain::Blocked,
        _ => return None,
    })
}

/// Labels decide nothing, so one that cannot be read is passed over.
fn label(line: &str, map: &Map) -> Option<Place> {
    let words: Vec<_> = line.split_whitespace().collect();
    let coordinate = |index: usize, length: i32| {
        Some((words.get(index)?.parse::<f64>().ok()? as i32).clamp(0, length - 1))
    };
    let at = Hex::new(coordinate(0, map.width())?, coordinate(1, map.height())?);
    // Three integers or more come before the name, unless the name is itself a number.
    let name = Some(name_after_numbers(words.get(5..)?)).filter(|name| !name.is_empty());
    Some(Place { at, name: name.unwrap_or_else(|| name_after(&words, 5)) })
        .filter(|place| !place.name.is_empty())
}
