//! `.map`: terrain, height, hexsides and labels.

use std::collections::BTreeSet;

use super::lines::{Lines, Read, name_after, name_after_numbers};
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
    Whole(WholeMap),
    /// A window on another map.
    Part {
        parent: String,
        corner: Hex,
        width: u16,
        height: u16,
    },
}

pub struct WholeMap {
    pub map: Map,
    pub places: Vec<Place>,
    /// What the reader passed over.
    pub gaps: Vec<String>,
}

impl WholeMap {
    /// The part of this map that has `corner` at its top left.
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
    let read = lines.numbers("the version of a map").and_then(|[version]: [u32; 1]| match version {
        0 => part(&mut lines),
        _ => whole(&mut lines).map(MapFile::Whole),
    });
    lines.finish(read)
}

fn part(lines: &mut Lines) -> Read<MapFile> {
    let parent = lines.expect("the name of the parent map")?.trim().into();
    let [x, y, width, height] = lines.numbers::<u16, 4>("x, y, width and height")?;
    check_size(lines, width, height)?;
    // An odd column would swap the high and low columns.
    Ok(MapFile::Part { parent, corner: Hex::new(i32::from(x) + i32::from(x % 2), y.into()), width, height })
}

fn check_size(lines: &mut Lines, width: u16, height: u16) -> Read<()> {
    if [width, height].iter().all(|length| (1..=limits::MAP_SIDE).contains(&u32::from(*length))) {
        return Ok(());
    }
    Err(lines
        .fault(format!("a map is from 1 to {} hexes each way, not {width} by {height}", limits::MAP_SIDE)))
}

fn whole(lines: &mut Lines) -> Read<WholeMap> {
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
    if extra > 0 {
        gaps.push(format!("{extra} more of the header's lines than usual"));
    }
    lines.skip(extra);

    let mut map = Map::blank(width, height);
    let mut letters = BTreeSet::new();
    grid(lines, &mut map, "terrain", |map, hex, cell| match terrain(cell) {
        Some(terrain) => map.set_terrain(hex, terrain),
        None => {
            letters.insert(cell);
            map.set_unknown(hex);
        }
    })?;
    grid(lines, &mut map, "elevation", |map, hex, cell| {
        let metres = elevation(cell, base, rise);
        map.set_elevation(hex, metres.unwrap_or(base));
        if metres.is_none() {
            map.set_unknown(hex);
        }
    })?;
    let count = layers(lines, &mut map)?;
    if count != LAYERS.len() {
        gaps.push(format!(
            "it has {count} layers of hexsides; they are taken in the usual order, and any past 12 left out"
        ));
    }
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
    if others > 0 {
        gaps.push(format!("{others} of the lines among the place names"));
    }
    Ok(WholeMap { map, places, gaps })
}

/// Reads as many layers of hexsides as there are, and returns how many that is.
fn layers(lines: &mut Lines, map: &mut Map) -> Read<usize> {
    let mut count = 0;
    while let Some(marker @ ("0" | "1")) = lines.peek(0).map(str::trim) {
        let is_present = marker == "1";
        lines.skip(1);
        if is_present {
            grid(lines, map, "hexside", |map, hex, cell| {
                if let Some(edge) = LAYERS.get(count) {
                    add_edges(map, hex, cell, *edge);
                }
            })?;
        }
        count += 1;
    }
    if count < FEWEST_LAYERS {
        let edge = LAYERS[count];
        lines.expect(format_args!("the {edge} layer"))?;
        return Err(lines.fault(format!("expected 0 or 1, to say whether there is a {edge} layer")));
    }
    Ok(count)
}

/// A cell's character code is 32, plus a bit for each hexside that has the edge.
fn add_edges(map: &mut Map, hex: Hex, cell: char, edge: Edge) {
    let Some(mask @ 0..64) = u32::from(cell).checked_sub(32) else { return map.set_unknown(hex) };
    for side in Hexside::ALL {
        if mask & (1 << side as u32) != 0 {
            map.add_edge(hex, side, edge);
        }
    }
}

/// In metres. Levels run from 0 to 9 and then from a to z. Nobody knows what follows z.
fn elevation(cell: char, base: i16, rise: i16) -> Option<i16> {
    if cell.is_ascii_uppercase() {
        return None;
    }
    let level = cell.to_digit(36)? as i16;
    base.checked_add(rise.checked_mul(level)?)
}

/// Reads a row for each row of the map, and hands each hex's character to `set`.
fn grid(lines: &mut Lines, map: &mut Map, what: &str, mut set: impl FnMut(&mut Map, Hex, char)) -> Read<()> {
    for y in 0..map.height() {
        let row = lines.expect(format_args!("{what} row {y}"))?;
        if row.trim_end().chars().count() > map.width() as usize {
            return Err(
                lines.fault(format!("this {what} row is longer than the map's width of {}", map.width()))
            );
        }
        // An editor may have trimmed the blanks from the end of a row.
        let cells = (0..map.width()).zip(row.chars().chain(std::iter::repeat(' ')));
        for (x, cell) in cells {
            set(map, Hex::new(x, y), cell);
        }
    }
    Ok(())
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
    let mut name = name_after_numbers(words.get(5..)?);
    if name.is_empty() {
        name = name_after(&words, 5);
    }
    if name.is_empty() { None } else { Some(Place { at, name }) }
}
