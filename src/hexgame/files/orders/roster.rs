//! Finds the unit that some words name, among those that the sender knows.

use std::collections::BTreeMap;

use crate::geometry::Hex;
use crate::input::words::{Token, joined, key};
use crate::input::{nearest, one_of};

/// No name runs to more words.
const MAX_NAME: usize = 24;
const CANDIDATES_LISTED: usize = 8;

/// A unit that orders may name.
#[derive(Clone)]
pub struct Named {
    pub id: String,
    pub name: Option<String>,
    pub at: Hex,
    pub is_enemy: bool,
}

/// Whom an order may name at some point. The others are still found, so that the fault can say why not.
#[derive(Clone, Copy, PartialEq)]
pub enum Among {
    Own,
    Enemy,
    Both,
}

/// The units that the sender knows, under the keys of their ids and names.
pub struct Roster {
    units: Vec<Named>,
    by_id: BTreeMap<String, Vec<usize>>,
    by_name: BTreeMap<String, Vec<usize>>,
    enemy_side: String,
}

/// A name at the start of some words.
struct NameFound<'a> {
    /// In words.
    length: usize,
    /// The words that say which unit is meant.
    deciding: &'a [Token],
    /// The units that they could mean.
    units: &'a [usize],
}

impl Roster {
    pub fn new(enemy_side: &str, units: impl IntoIterator<Item = Named>) -> Self {
        let mut roster = Self {
            units: Vec::new(),
            by_id: BTreeMap::new(),
            by_name: BTreeMap::new(),
            enemy_side: enemy_side.into(),
        };
        for unit in units {
            roster.add(unit);
        }
        roster
    }

    fn add(&mut self, unit: Named) {
        let index = self.units.len();
        self.by_id.entry(key(&unit.id)).or_default().push(index);
        if unit.is_enemy {
            let with_side = key(&self.reference(&unit));
            self.by_id.entry(with_side).or_default().push(index);
        }
        if let Some(name) = &unit.name {
            self.by_name.entry(key(name)).or_default().push(index);
        }
        self.units.push(unit);
    }

    /// Adds a unit that an order has just made, which answers to each of `names`.
    pub(super) fn add_detachment(&mut self, unit: Named, names: &[String]) {
        if self.has_own(&unit.id) {
            return;
        }
        for name in names {
            self.by_name.entry(key(name)).or_default().push(self.units.len());
        }
        self.add(unit);
    }

    /// An id for a detachment that is given none: "f1-s1", then "f1-s2".
    pub(super) fn unused_id(&self, parent: &str) -> String {
        (1..).map(|number| format!("{parent}-s{number}")).find(|id| !self.has_own(id)).unwrap_or_default()
    }

    pub(super) fn has_own(&self, id: &str) -> bool {
        let mut namesakes = self.by_id.get(&key(id)).into_iter().flatten().map(|index| &self.units[*index]);
        namesakes.any(|unit| unit.id == id && !unit.is_enemy)
    }

    pub(super) fn is_id(&self, words: &[Token]) -> bool {
        self.by_id.contains_key(&joined(words))
    }

    /// As a turn file names it, even if both sides use its id.
    pub(super) fn reference(&self, unit: &Named) -> String {
        if unit.is_enemy { format!("{}:{}", self.enemy_side, unit.id) } else { unit.id.clone() }
    }

    /// Whether the words open with a unit's id or name.
    pub(super) fn opens(&self, tokens: &[Token]) -> bool {
        self.name_length(tokens).is_some()
    }

    /// How many of the first words name a unit.
    pub(super) fn name_length(&self, tokens: &[Token]) -> Option<usize> {
        self.longest_name(tokens).map(|name| name.length)
    }

    /// How many of the first words name a unit, and that unit or why it is not clear which.
    pub(super) fn opening(&self, tokens: &[Token], among: Among) -> Option<(usize, Result<Named, String>)> {
        let name = self.longest_name(tokens)?;
        Some((name.length, self.choose(name.units, name.deciding, among)))
    }

    fn longest_name<'a>(&'a self, tokens: &'a [Token]) -> Option<NameFound<'a>> {
        for length in (1..=tokens.len().min(MAX_NAME)).rev() {
            let key = joined(&tokens[..length]);
            let Some(units) = self.by_id.get(&key).or_else(|| self.by_name.get(&key)) else { continue };
            // Reports and the template write "name [id]".
            if let Some(next) = tokens.get(length)
                && next.is_quoted
                && let Some(with_id) = self.by_id.get(&next.word)
                && with_id.iter().any(|index| units.contains(index))
            {
                return Some(NameFound {
                    length: length + 1,
                    deciding: &tokens[length..=length],
                    units: with_id,
                });
            }
            return Some(NameFound { length, deciding: &tokens[..length], units });
        }
        None
    }

    fn choose(&self, found: &[usize], typed: &[Token], among: Among) -> Result<Named, String> {
        let typed = as_typed(typed);
        let mut units: Vec<_> = found.iter().map(|index| &self.units[*index]).collect();
        match among {
            Among::Own => prefer(&mut units, |unit| !unit.is_enemy),
            Among::Enemy => prefer(&mut units, |unit| unit.is_enemy),
            Among::Both => {}
        }
        // Two ids may differ only in their capitals or accents.
        prefer(&mut units, |unit| unit.id == typed);
        if let [unit] = units[..] {
            return Ok(unit.clone());
        }
        let described = |unit: &&Named| format!("[{}] at {}", self.reference(unit), unit.at);
        let mut shown: Vec<_> = units.iter().take(CANDIDATES_LISTED).map(described).collect();
        if units.len() > CANDIDATES_LISTED {
            shown.push(format!("{} more", units.len() - CANDIDATES_LISTED));
        }
        Err(format!("\"{typed}\" may mean {}; write the id", one_of(shown)))
    }

    /// What to say of words that name no unit. It offers a near spelling, or else the names that contain them.
    pub(super) fn unknown(&self, tokens: &[Token]) -> String {
        let typed = as_typed(tokens);
        let key = joined(tokens);
        let names = self.units.iter().flat_map(|unit| [Some(&unit.id), unit.name.as_ref()]).flatten();
        let mut hint = nearest(&typed, names.map(String::as_str));
        if hint.is_empty() && key.len() > 2 {
            let holding = self.by_name.iter().filter(|(name, _)| name.contains(&key)).take(CANDIDATES_LISTED);
            let names = holding.filter_map(|(_, found)| self.units[found[0]].name.as_ref());
            let names = one_of(names.map(|name| format!("\"{name}\"")));
            if !names.is_empty() {
                hint = format!("; did you mean {names}?");
            }
        }
        format!("this side knows of no unit \"{typed:.80}\"{hint}")
    }
}

pub fn as_typed(tokens: &[Token]) -> String {
    tokens.iter().map(|token| token.text.as_str()).collect::<Vec<_>>().join(" ")
}

/// Keeps only the preferred units, if there are any.
fn prefer(units: &mut Vec<&Named>, is_preferred: impl Fn(&Named) -> bool) {
    if units.iter().any(|unit| is_preferred(unit)) {
        units.retain(|unit| is_preferred(unit));
    }
}
