//! The ground on which a side may move freely at night. It is drawn only from what the side knows.

use std::cmp::Reverse;

use crate::geometry::{Hex, HexIndex, between};
use crate::hexgame::model::{FrozenLines, Map};

/// Limits on a book's settings, so that drawing a zone stays cheap.
const MOST_AROUND: u32 = 10;
const MOST_APART: u32 = 30;

pub struct Zone {
    /// Sorted.
    hexes: Vec<Hex>,
    /// Those of them that have a neighbour outside it.
    border: Vec<Hex>,
    /// How far outside it a hex is only doubtful.
    margin: u32,
    border_index: HexIndex,
    pub own_line: HexIndex,
    /// Each hex of the enemy's line as the side knew it, with its distance from the side's own line.
    pub known_enemy_line: HexIndex<u32>,
}

#[derive(Clone, Copy, PartialEq)]
enum Cell {
    Open,
    Line,
    Outside,
}

/// The rectangle round a side's line, with a hex to spare on every side. The line is marked on it, and then all that
/// can be reached from a corner is flooded. What is left dry is enclosed.
struct Sheet {
    corner: Hex,
    width: i32,
    height: i32,
    cells: Vec<Cell>,
}

impl Zone {
    /// The hexes within `around` of a formed unit, and the ground enclosed by those that stand at most `apart` from
    /// one another. Whatever is nearer to a known enemy than the line stood is left out.
    pub fn draw(lines: &FrozenLines, map: &Map, around: u32, apart: u32, margin: u32) -> Self {
        let around = around.min(MOST_AROUND);
        let apart = apart.min(MOST_APART);
        let mut sheet = Sheet::round(&lines.own, around);
        let own_line = HexIndex::of(&lines.own);
        for &post in &lines.own {
            for hex in post.disc(around) {
                sheet.mark(hex);
            }
            for other in own_line.within(post, apart).into_iter().filter(|other| *other > post) {
                for hex in between(post, other).flatten() {
                    sheet.mark(hex);
                }
            }
        }
        sheet.flood_from_outside();

        let gaps: Vec<_> = gaps(&own_line, &lines.enemy).collect();
        // A hex is forward if it is nearer to some enemy than the side's line stood to that enemy.
        let widest_first = HexIndex::new(gaps.iter().map(|(gap, enemy)| (Reverse(*gap), *enemy)));
        let is_forward = |hex: Hex| widest_first.any(hex, |distance, Reverse(gap)| distance < gap);
        let hexes: Vec<_> = sheet.enclosed().filter(|hex| map.contains(*hex) && !is_forward(*hex)).collect();
        let is_outside = |hex: &Hex| hexes.binary_search(hex).is_err();
        let border: Vec<_> =
            hexes.iter().copied().filter(|hex| hex.neighbours().iter().any(is_outside)).collect();
        let border_index = HexIndex::of(&border);
        Self {
            hexes,
            border,
            margin,
            border_index,
            own_line,
            known_enemy_line: HexIndex::new(gaps.into_iter()),
        }
    }

    /// An enemy's line, with how far each of its hexes stood from the side's own.
    pub fn with_gaps(&self, enemy_line: &[Hex]) -> HexIndex<u32> {
        HexIndex::new(gaps(&self.own_line, enemy_line))
    }

    pub fn hexes(&self) -> &[Hex] {
        &self.hexes
    }

    pub fn contains(&self, hex: Hex) -> bool {
        self.hexes.binary_search(&hex).is_ok()
    }

    /// The nearest free hex.
    pub fn nearest(&self, hex: Hex) -> Hex {
        if self.contains(hex) {
            return hex;
        }
        self.border_index.nearest(hex, |()| true).map_or(hex, |((), free)| free)
    }

    pub fn distance(&self, hex: Hex) -> u32 {
        self.nearest(hex).distance(hex)
    }

    pub fn is_far_from(&self, hex: Hex) -> bool {
        self.distance(hex) > self.margin
    }

    /// The hexes just outside it that are no nearer to a known enemy's line than to the side's own. Sorted.
    pub fn doubtful(&self, map: &Map) -> Vec<Hex> {
        let near = self.border.iter().flat_map(|hex| map.within(*hex, self.margin.min(MOST_AROUND)));
        let mut hexes: Vec<_> = near.filter(|hex| !self.contains(*hex)).collect();
        hexes.sort_unstable();
        hexes.dedup();
        hexes.retain(|hex| !self.is_beyond_half_way(*hex));
        hexes
    }

    /// Whether a hex is nearer to a known enemy's line than to the side's own.
    pub fn is_beyond_half_way(&self, hex: Hex) -> bool {
        self.known_enemy_line.distance(hex) < self.own_line.distance(hex)
    }
}

fn gaps(own_line: &HexIndex, enemy_line: &[Hex]) -> impl Iterator<Item = (u32, Hex)> {
    enemy_line.iter().map(|enemy| (own_line.distance(*enemy), *enemy))
}

impl Sheet {
    fn round(posts: &[Hex], around: u32) -> Self {
        let spare = around as i32 + 2;
        let ends = |of: fn(&Hex) -> i32| {
            (
                posts.iter().map(of).min().unwrap_or_default() - spare,
                posts.iter().map(of).max().unwrap_or_default() + spare,
            )
        };
        let (left, right) = ends(|hex| hex.x);
        let (top, bottom) = ends(|hex| hex.y);
        let width = right - left + 1;
        let height = bottom - top + 1;
        Self {
            corner: Hex::new(left, top),
            width,
            height,
            cells: vec![Cell::Open; (width * height) as usize],
        }
    }

    /// Column by column, which is how hexes sort.
    fn index(&self, hex: Hex) -> Option<usize> {
        let x = hex.x - self.corner.x;
        let y = hex.y - self.corner.y;
        ((0..self.width).contains(&x) && (0..self.height).contains(&y))
            .then(|| (x * self.height + y) as usize)
    }

    fn mark(&mut self, hex: Hex) {
        if let Some(index) = self.index(hex) {
            self.cells[index] = Cell::Line;
        }
    }

    fn flood_from_outside(&mut self) {
        let mut reached = vec![self.corner];
        self.cells[0] = Cell::Outside;
        while let Some(hex) = reached.pop() {
            for next in hex.neighbours() {
                if let Some(index) = self.index(next).filter(|index| self.cells[*index] == Cell::Open) {
                    self.cells[index] = Cell::Outside;
                    reached.push(next);
                }
            }
        }
    }

    fn enclosed(&self) -> impl Iterator<Item = Hex> {
        let inside = (0..).zip(&self.cells).filter(|(_, cell)| **cell != Cell::Outside);
        inside.map(|(index, _)| {
            Hex::new(self.corner.x + index / self.height, self.corner.y + index % self.height)
        })
    }
}
