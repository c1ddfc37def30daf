//! Recognises an army's position in a file that has been saved again, edited or played on from.
//!
//! The service uses it to refuse to show an upload that would reveal a running game. Only units and their hexes
//! count. Each side is taken alone, since a player cannot move his enemy's units.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::mailed::{MIDDLE_MARKER, counter_lines};
use crate::geometry::Hex;
use crate::hexgame::model::{Scenario, Unit};
use crate::input::decode;
use crate::ruling::Side;

/// A fingerprint keeps the lowest marks of each kind, which are a fair sample of a large army.
const SAMPLE: usize = 64;

/// The hash of a unit's leaf and its hex. These are stored, so the hash must never change.
type Mark = i32;

fn mark(leaf: &str, Hex { x, y }: Hex) -> Mark {
    let hash = Sha256::digest(format!("{leaf} {x} {y}"));
    Mark::from_be_bytes([hash[0], hash[1], hash[2], hash[3]])
}

/// An import tells the counters of one leaf apart by a suffix.
fn leaf_of(unit: &Unit) -> &str {
    unit.id.split('-').next().unwrap_or_default()
}

/// The counters of one position in a save.
pub struct Marks(FxHashMap<Mark, Marked>);

struct Marked {
    leaf: String,
    has_spent_points: bool,
}

impl Marks {
    /// It reads line by line, so that a damaged heading or record hides nothing.
    pub fn of_each_position(save: &[u8]) -> Vec<Self> {
        let counter = |line: &str| {
            let words: Vec<_> = line.split_whitespace().collect();
            let [_, leaf, _, _, _, _, spent, .., x, y] = words[..] else { return None };
            let at = Hex { x: x.parse().ok()?, y: y.parse().ok()? };
            Some((mark(leaf, at), Marked { leaf: leaf.into(), has_spent_points: spent != "0" }))
        };
        let position = |text| Self(counter_lines(text).filter_map(counter).collect());
        decode(save).splitn(2, MIDDLE_MARKER).map(position).filter(|marks| !marks.0.is_empty()).collect()
    }
}

/// Where one side's army stood.
pub struct Fingerprint {
    /// Those that are not where the game began.
    pub moved: Vec<Mark>,
    pub unmoved: Vec<Mark>,
}

impl Fingerprint {
    fn sample(moved: BTreeSet<Mark>, unmoved: BTreeSet<Mark>) -> Self {
        let [moved, unmoved] = [moved, unmoved].map(|marks| marks.into_iter().take(SAMPLE).collect());
        Self { moved, unmoved }
    }

    /// A game may begin from a save, whose position is as secret as any later one.
    pub fn of_start(scenario: &Scenario) -> Vec<Self> {
        let army = |side| Self::sample(BTreeSet::new(), start_of(scenario, side));
        scenario.source.iter().flat_map(|_| [Side::First, Side::Second].map(army)).collect()
    }

    /// With no scenario to tell the sides and their start, the counters that have spent points stand for an army.
    pub fn of_save(save: &[u8], scenario: Option<&Scenario>) -> Vec<Self> {
        let mut armies = Vec::new();
        for Marks(marks) in Marks::of_each_position(save) {
            let Some(scenario) = scenario else {
                let spenders = marks.iter().filter(|(_, counter)| counter.has_spent_points);
                armies.push(Self::sample(spenders.map(|(mark, _)| *mark).collect(), BTreeSet::new()));
                continue;
            };
            for side in [Side::First, Side::Second] {
                let units = scenario
                    .units
                    .iter()
                    .chain(scenario.reinforcements.iter().flat_map(|group| &group.units));
                let leaves: BTreeSet<_> = units.filter(|unit| unit.side == side).map(leaf_of).collect();
                let start = start_of(scenario, side);
                let army = marks.iter().filter(|(_, counter)| leaves.contains(&*counter.leaf));
                let (unmoved, moved) = army.map(|(mark, _)| *mark).partition(|mark| start.contains(mark));
                armies.push(Self::sample(moved, unmoved));
            }
        }
        armies
    }

    /// Whether `position` has at least two telling counters of this army for each one that it lacks.
    ///
    /// A counter that has neither moved nor spent points tells nothing: every game of a stock scenario has it there.
    pub fn is_in(&self, Marks(position): &Marks) -> bool {
        // Most armies are nothing like it, which shows once a third of their marks are lacking.
        let too_many = (self.moved.len() + self.unmoved.len()) / 3 + 1;
        let marks = self.moved.iter().chain(&self.unmoved);
        let lacking = marks.filter(|mark| !position.contains_key(mark)).take(too_many).count();
        if lacking == too_many {
            return false;
        }
        let has_spent_points =
            |mark: &&Mark| position.get(mark).is_some_and(|counter| counter.has_spent_points);
        let telling = self.moved.iter().filter(|mark| position.contains_key(mark)).count()
            + self.unmoved.iter().filter(has_spent_points).count();
        telling > 0 && telling >= 2 * lacking
    }
}

fn start_of(scenario: &Scenario, side: Side) -> BTreeSet<Mark> {
    scenario.units.iter().filter(|unit| unit.side == side).map(|unit| mark(leaf_of(unit), unit.at)).collect()
}
