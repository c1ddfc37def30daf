//! Finds the nearest of many hexes without measuring to each, however far off they are.
//!
//! It is a k-d tree over the three axes of a hex grid. The libraries' trees measure only in straight lines.

use std::ops::ControlFlow;

use super::Hex;

/// Hexes, each with a value. Of two that are equally near, the lesser value wins, and then the lesser hex.
#[derive(Clone, Debug)]
pub struct HexIndex<T = ()> {
    /// The middle of any run of nodes is the root of that run.
    nodes: Vec<Node<T>>,
}

#[derive(Clone, Debug)]
struct Node<T> {
    entry: (T, Hex),
    /// The least entry of this node and all below it.
    least: (T, Hex),
    /// The lowest and the highest place on each axis, of this node and all below it.
    low: [i32; 3],
    high: [i32; 3],
}

/// The distance between two hexes is their greatest difference on any one axis.
fn axes(hex: Hex) -> [i32; 3] {
    let (q, r) = hex.axial();
    [q, r, q + r]
}

impl<T> Node<T> {
    /// Nothing below this node is nearer to `hex`.
    fn least_distance(&self, hex: Hex) -> u32 {
        let place = axes(hex);
        let gap = |axis: usize| (self.low[axis] - place[axis]).max(place[axis] - self.high[axis]);
        gap(0).max(gap(1)).max(gap(2)).max(0).unsigned_abs()
    }
}

/// A subtree: its root is the middle node.
type Run<T> = [Node<T>];

/// A run's root, and the runs on either side of it.
fn split<T>(run: &Run<T>) -> Option<(&Node<T>, [&Run<T>; 2])> {
    let middle = run.len() / 2;
    Some((run.get(middle)?, [&run[..middle], &run[middle + 1..]]))
}

impl HexIndex {
    pub fn of(hexes: &[Hex]) -> Self {
        Self::new(hexes.iter().map(|hex| ((), *hex)))
    }
}

impl<T: Copy + Ord> HexIndex<T> {
    pub fn new(entries: impl Iterator<Item = (T, Hex)>) -> Self {
        let node = |entry: (T, Hex)| Node { entry, least: entry, low: axes(entry.1), high: axes(entry.1) };
        let mut nodes: Vec<_> = entries.map(node).collect();
        arrange(&mut nodes);
        Self { nodes }
    }

    /// The distance to the nearest entry. `u32::MAX` if there is none.
    pub fn distance(&self, hex: Hex) -> u32 {
        self.nearest(hex, |_| true).map_or(u32::MAX, |(_, nearest)| nearest.distance(hex))
    }

    pub fn nearest(&self, hex: Hex, wanted: impl Fn(T) -> bool) -> Option<(T, Hex)> {
        let mut best = None;
        find_nearer(&self.nodes, hex, &wanted, &mut best);
        best.map(|(_, entry)| entry)
    }

    /// Whether any entry passes `is_near`, which takes its distance and its value. To let the search skip branches, a
    /// test that passes must also pass for every lesser distance and lesser value.
    pub fn any(&self, hex: Hex, is_near: impl Fn(u32, T) -> bool) -> bool {
        visit(&self.nodes, hex, &is_near, &mut ControlFlow::Break).is_break()
    }

    /// The hexes within `radius`, in no useful order.
    pub fn within(&self, hex: Hex, radius: u32) -> Vec<Hex> {
        let mut found = Vec::new();
        let _ = visit(&self.nodes, hex, &|distance, _| distance <= radius, &mut |near| {
            found.push(near);
            ControlFlow::Continue(())
        });
        found
    }
}

/// Orders the nodes as a tree, splitting each run along the axis on which it is widest.
fn arrange<T: Copy + Ord>(run: &mut Run<T>) {
    let Some(first) = run.first() else { return };
    let (mut least, mut low, mut high) = (first.least, first.low, first.high);
    for node in run.iter() {
        least = least.min(node.entry);
        for (axis, place) in axes(node.entry.1).into_iter().enumerate() {
            low[axis] = low[axis].min(place);
            high[axis] = high[axis].max(place);
        }
    }
    let widest = (0..3).max_by_key(|axis| high[*axis] - low[*axis]).unwrap_or_default();
    let (before, root, after) =
        run.select_nth_unstable_by_key(run.len() / 2, |node| axes(node.entry.1)[widest]);
    *root = Node { entry: root.entry, least, low, high };
    arrange(before);
    arrange(after);
}

/// Replaces `best`, a distance and an entry, if this run has a nearer entry that is `wanted`.
fn find_nearer<T: Copy + Ord>(
    run: &Run<T>,
    hex: Hex,
    wanted: &impl Fn(T) -> bool,
    best: &mut Option<(u32, (T, Hex))>,
) {
    let Some((root, mut halves)) = split(run) else { return };
    if best.is_some_and(|best| best <= (root.least_distance(hex), root.least)) {
        return;
    }
    let candidate = (root.entry.1.distance(hex), root.entry);
    if best.is_none_or(|best| candidate < best) && wanted(root.entry.0) {
        *best = Some(candidate);
    }
    let best_possible = |half| split(half).map(|(root, _)| (root.least_distance(hex), root.least));
    if best_possible(halves[1]) < best_possible(halves[0]) {
        halves.reverse();
    }
    for half in halves {
        find_nearer(half, hex, wanted, best);
    }
}

/// Goes through the entries that are near, until `found` stops it.
fn visit<T: Copy>(
    run: &Run<T>,
    hex: Hex,
    is_near: &impl Fn(u32, T) -> bool,
    found: &mut impl FnMut(Hex) -> ControlFlow<Hex>,
) -> ControlFlow<Hex> {
    if let Some((root, halves)) = split(run)
        && is_near(root.least_distance(hex), root.least.0)
    {
        let (value, at) = root.entry;
        if is_near(at.distance(hex), value) {
            found(at)?;
        }
        for half in halves {
            visit(half, hex, is_near, found)?;
        }
    }
    ControlFlow::Continue(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_what_measuring_to_each_hex_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in [0, 1, 2, 3, 10, 300] {
            let mut hex = |width| Hex::new(random.i32(0..width), random.i32(0..width));
            let entries: Vec<_> = (0..count).map(|value: u32| (value % 50, hex(30))).collect();
            let index = HexIndex::new(entries.iter().copied());
            for from in (0..200).map(|_| hex(90)) {
                let odd = entries.iter().copied().filter(|(value, _)| value % 2 == 1);
                let nearest = odd.min_by_key(|entry| (entry.1.distance(from), *entry));
                assert_eq!(index.nearest(from, |value| value % 2 == 1), nearest);
                let is_near = |distance, value| distance + value < 25;
                let any = entries.iter().any(|(value, at)| is_near(at.distance(from), *value));
                assert_eq!(index.any(from, is_near), any);
                let within = entries.iter().filter(|(_, at)| at.distance(from) <= 9).count();
                assert_eq!(index.within(from, 9).len(), within);
            }
        }
    }
}
