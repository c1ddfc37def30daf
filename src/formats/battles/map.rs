//! `.map`: terrain, height, hexsides and labels.

use super::lines::{Lines, name_after};
use crate::formats::{Refusal, limits};
use crate::game::{Edge, Map, Place, Terrain};
use crate::geometry::{Hex, Hexside};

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
}

impl Ground {
    pub fn window(&self, corner: Hex, width: u16, height: u16) -> Self {
        let mut map = Map::blank(width, height);
        for hex in Map::blank(width, height).hexes() {
            let source = Hex::new(hex.x + corner.x, hex.y + corner.y);
            map.set_terrain(hex, self.map.terrain(source));
            map.set_elevation(hex, self.map.elevation(source) as i16);
            for side in Hexside::ALL {
                self.map.edges(source, side).iter().for_each(|edge| map.add_edge(hex, side, edge));
            }
        }
        let moved = |place: &Place| Place {
            at: Hex::new(place.at.x - corner.x, place.at.y - corner.y),
            name: place.name.clone(),
        };
        let places = self.places.iter().map(moved).filter(|place| map.contains(place.at)).collect();
        Self { map, places }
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
    let mut map = Map::blank(width, height);
    grid(lines, &mut map, "terrain", |map, hex, cell| {
        terrain(cell).map(|terrain| map.set_terrain(hex, terrain))
    })?;
    grid(lines, &mut map, "elevation", |map, hex, cell| {
        let metres = base.checked_add(rise.checked_mul(cell.to_digit(36)? as i16)?);
        metres.map(|metres| map.set_elevation(hex, metres))
    })?;
    for edge in LAYERS {
        match lines.expect(format_args!("the {edge} layer"))?.trim() {
            "0" => continue,
            "1" => {}
            _ => return lines.fault(format!("expected 0 or 1, to say whether there is a {edge} layer")),
        }
        grid(lines, &mut map, "hexside", |map, hex, cell| {
            let mask = u32::from(cell).checked_sub(32).filter(|mask| *mask < 64)?;
            let sides = Hexside::ALL.into_iter().filter(|side| mask & (1 << *side as u32) != 0);
            sides.for_each(|side| map.add_edge(hex, side, edge));
            Some(())
        })?;
    }
    let places = std::iter::from_fn(|| lines.next())
        .filter_map(|line| label(&line, &map))
        .take(limits::UNITS)
        .collect();
    Some(Ground { map, places })
}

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
        let unread: Vec<_> = cells.filter(|(x, cell)| set(map, Hex::new(*x, y), *cell).is_none()).collect();
        if let Some((x, cell)) = unread.first() {
            lines.fault::<()>(format!("\"{cell}\" in column {} is no {what} that the arbiter knows", x + 1));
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
    Some(Place { at, name: name_after(&words, 5) }).filter(|place| !place.name.is_empty())
}
