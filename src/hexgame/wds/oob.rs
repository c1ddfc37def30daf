//! `.oob`: the order of battle, a tree whose leaves the scenario's counters point to.

use std::collections::{BTreeMap, BTreeSet};

use super::lines::{Lines, Read, Stopped, name_after, name_after_numbers};
use crate::hexgame::model::{Arm, Class};
use crate::input::{Refusal, printable};

/// Real trees are five deep.
const MAX_DEPTH: usize = 9;

pub struct OrderOfBattle {
    /// By their id: the dotted path of their places in the tree, counted from 1.
    pub leaves: BTreeMap<String, Leaf>,
    /// The numbers of the lines that were not understood.
    unread: Vec<usize>,
}

impl OrderOfBattle {
    /// What the reader had to guess, in words that name no unit.
    pub fn gaps(&self) -> Vec<String> {
        let letter = |leaf: &Leaf| match leaf.kind {
            LeafKind::Troops(letter) if leaf.kind.arm_and_class().is_none() => Some(letter),
            _ => None,
        };
        let letters: BTreeSet<_> = self.leaves.values().filter_map(letter).collect();
        let types = letters
            .iter()
            .map(|letter| printable(&format!("the unit type {letter}, taken as line infantry")));
        let lines = self.unread.first().map(|first| {
            format!(
                "{} of its lines, first at line {first}; any unit on one is taken as line infantry",
                self.unread.len()
            )
        });
        types.chain(lines).collect()
    }
}

/// A leader, a unit or a wagon.
pub struct Leaf {
    pub name: String,
    pub nation: String,
    pub command: Option<String>,
    pub kind: LeafKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LeafKind {
    Leader(Class),
    /// With the file's type letter.
    Troops(char),
    Wagon,
    Ship,
    /// Its line was not understood.
    Unknown,
}

impl LeafKind {
    /// `None` for a line or a type letter that no real file has shown.
    pub fn arm_and_class(self) -> Option<(Arm, Option<Class>)> {
        let (arm, class) = match self {
            Self::Wagon => return Some((Arm::Wagon, None)),
            Self::Leader(class) => (Arm::Leader, class),
            Self::Troops('I' | 'T' | 'R' | 'M' | 'P') => (Arm::Infantry, Class::Line),
            Self::Troops('V' | 'U' | 'S') => (Arm::Infantry, Class::Light),
            Self::Troops('G' | 'F') => (Arm::Infantry, Class::Guard),
            Self::Troops('L' | 'K') => (Arm::Cavalry, Class::Light),
            Self::Troops('H' | 'D') => (Arm::Cavalry, Class::Heavy),
            Self::Troops('A' | 'B' | 'E') | Self::Ship => (Arm::Artillery, Class::Foot),
            Self::Troops('C') => (Arm::Artillery, Class::Horse),
            Self::Troops(_) | Self::Unknown => return None,
        };
        Some((arm, Some(class)))
    }
}

/// A formation while its members are being read.
struct Group {
    id: String,
    command: Option<String>,
    rank: Class,
    children: usize,
    subgroups: Vec<String>,
}

impl Group {
    fn next_id(&mut self) -> String {
        self.children += 1;
        format!("{}{}", self.id, self.children)
    }

    /// Sister formations often share a name, and a slash would split one.
    fn subgroup(&mut self, name: &str, rank: Class) -> Self {
        let id = self.next_id();
        let name = name.replace('/', "-");
        let step = if name.is_empty() || self.subgroups.contains(&name) {
            format!("{name} #{}", self.children)
        } else {
            name
        };
        let command =
            Some(self.command.as_ref().map_or(step.trim().into(), |path| format!("{path}/{}", step.trim())));
        self.subgroups.push(step);
        Self { id: id + ".", command, rank, children: 0, subgroups: Vec::new() }
    }
}

pub fn read_oob(file: &str, bytes: &[u8]) -> Result<OrderOfBattle, Refusal> {
    let mut lines = Lines::new(file, bytes)?;
    let read = lines.numbers::<u32, 1>("the version of an order of battle").and_then(|_| tree(&mut lines));
    lines.finish(read)
}

fn tree(lines: &mut Lines) -> Read<OrderOfBattle> {
    let root =
        Group { id: String::new(), command: None, rank: Class::Army, children: 0, subgroups: Vec::new() };
    // The formations whose "End" has not come yet, the outermost first.
    let mut open = vec![root];
    // The formation that the next "Begin" opens.
    let mut announced = None;
    let mut nation = String::new();
    let mut oob = OrderOfBattle { leaves: BTreeMap::new(), unread: Vec::new() };
    while let Some(line) = lines.next() {
        let mut words: Vec<_> = line.split_whitespace().collect();
        let Some(first) = words.first() else { continue };
        match first.to_lowercase().as_str() {
            "begin" if open.len() > MAX_DEPTH => {
                return Err(lines.fault(format!("formations are nested over {MAX_DEPTH} deep")));
            }
            "begin" => match announced.take() {
                Some(group) => open.push(group),
                None => return Err(lines.fault("\"Begin\" follows no army, corps, division or brigade")),
            },
            "end" if open.len() == 1 => return Err(lines.fault("this \"End\" has no \"Begin\"")),
            "end" => promote_gunners(&open.pop().ok_or(Stopped)?, &mut oob.leaves),
            _ => {
                // A line at the top of the tree starts with its nation.
                if open.len() == 1 {
                    nation = words.remove(0).into();
                }
                let group = open.last_mut().ok_or(Stopped)?;
                announced = None;
                match member(&words, group.rank, lines, &mut oob.unread) {
                    Member::Formation(rank, name) => announced = Some(group.subgroup(&name, rank)),
                    Member::Leaf(kind, name) => {
                        let leaf =
                            Leaf { name, nation: nation.clone(), command: group.command.clone(), kind };
                        oob.leaves.insert(group.next_id(), leaf);
                    }
                }
            }
        }
    }
    if open.len() > 1 {
        return Err(lines.fault("the file ends before every \"Begin\" has its \"End\""));
    }
    Ok(oob)
}

/// What one line adds to its formation, with its name.
enum Member {
    Formation(Class, String),
    Leaf(LeafKind, String),
}

/// Reads the `words` of the last line, in a formation of this `leaders_rank`. A line that is not understood is added to
/// `unread`. It still takes its place, or every later id in its formation would shift.
fn member(words: &[&str], leaders_rank: Class, lines: &Lines, unread: &mut Vec<usize>) -> Member {
    match words {
        [letter @ ("A" | "W" | "C" | "D" | "B"), ..] => Member::Formation(rank(letter), name_after(words, 1)),
        ["L", _, ..] => Member::Leaf(LeafKind::Leader(leaders_rank), name_after_numbers(&words[1..])),
        ["U", _, _, letter, _, _, _, ..] => Member::Leaf(
            letter.chars().next().map_or(LeafKind::Unknown, LeafKind::Troops),
            name_after(words, 7),
        ),
        ["S", _, _, ..] => Member::Leaf(LeafKind::Wagon, name_after(words, 3)),
        ["G", _, _, _, _, _, ..] => Member::Leaf(LeafKind::Ship, name_after(words, 6)),
        _ => {
            unread.push(lines.number);
            let name = name_after_numbers(words.get(1..).unwrap_or_default());
            let next = lines.remaining().map(str::trim).find(|line| !line.is_empty());
            if next.is_some_and(|line| line.eq_ignore_ascii_case("begin")) {
                Member::Formation(Class::Corps, name)
            } else {
                Member::Leaf(LeafKind::Unknown, name)
            }
        }
    }
}

fn rank(letter: &str) -> Class {
    match letter {
        "A" => Class::Army,
        "D" => Class::Division,
        "B" => Class::Brigade,
        _ => Class::Corps,
    }
}

/// Whoever leads nothing but guns is an artillery commander, whatever his rank.
fn promote_gunners(group: &Group, leaves: &mut BTreeMap<String, Leaf>) {
    let members = leaves.range_mut(group.id.clone()..).take_while(|(id, _)| id.starts_with(&group.id));
    let members: Vec<_> = members.map(|(_, leaf)| leaf).collect();
    let mut arms = members
        .iter()
        .filter_map(|leaf| Some(leaf.kind.arm_and_class()?.0))
        .filter(|arm| arm.fights())
        .peekable();
    if arms.peek().is_some() && arms.all(|arm| arm == Arm::Artillery) {
        let leaders = members.into_iter().filter(|leaf| matches!(leaf.kind, LeafKind::Leader(_)));
        leaders.for_each(|leader| leader.kind = LeafKind::Leader(Class::Artillery));
    }
}
