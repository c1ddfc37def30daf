//! Finds the unit that some words name, among those that the sender knows.

use std::collections::BTreeMap;

use crate::geometry::Hex;
use crate::input::words::{Token, joined, key};
use crate::input::{nearest, one_of};

/// No name runs to more words.
const MAX_NAME: usize = 24;
const CANDIDATES_LISTED: usize = 8;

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

pub struct Roster {
    units: Vec<Named>,
    by_id: BTreeMap<String, Vec<usize>>,
    by_name: BTreeMap<String, Vec<usize>>,
    enemy_side: String,
}

impl Roster {
    pub fn new(enemy_side: &str, units: impl IntoIterator<Item = Named>) -> Self {
        let (by_id, by_name) = Default::default();
        let mut roster = Self { units: Vec::new(), by_id, by_name, enemy_side: enemy_side.into() };
        units.into_iter().for_each(|unit| roster.add(unit));
        roster
    }

    fn add(&mut self, unit: Named) {
        let qualified = unit.is_enemy.then(|| self.reference(&unit));
        for id in [Some(&unit.id), qualified.as_ref()].into_iter().flatten() {
            self.by_id.entry(key(id)).or_default().push(self.units.len());
        }
        if let Some(name) = &unit.name {
            self.by_name.entry(key(name)).or_default().push(self.units.len());
        }
        self.units.push(unit);
    }

    /// It answers to each name that the engine might give it.
    pub(super) fn add_detachment(&mut self, unit: Named, names: impl Iterator<Item = String>) {
        if !self.has_own(&unit.id) {
            names.for_each(|name| self.by_name.entry(key(&name)).or_default().push(self.units.len()));
            self.add(unit);
        }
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

    /// The longest run of words that names a unit, and that unit or why it is not clear which.
    pub(super) fn opening(&self, tokens: &[Token], among: Among) -> Option<(usize, Result<Named, String>)> {
        let find = |words: &[Token]| {
            let key = joined(words);
            self.by_id.get(&key).or_else(|| self.by_name.get(&key))
        };
        let (length, found) = (1..=tokens.len().min(MAX_NAME))
            .rev()
            .find_map(|length| Some((length, find(&tokens[..length])?)))?;
        // Reports and the template write "name [id]".
        let id = tokens.get(length).filter(|next| next.is_quoted).and_then(|next| self.by_id.get(&next.word));
        match id.filter(|id| id.iter().any(|index| found.contains(index))) {
            Some(id) => Some((length + 1, self.choose(id, &tokens[length..=length], among))),
            None => Some((length, self.choose(found, &tokens[..length], among))),
        }
    }

    fn choose(&self, found: &[usize], typed: &[Token], among: Among) -> Result<Named, String> {
        let typed = as_typed(typed);
        let mut units: Vec<_> = found.iter().map(|index| &self.units[*index]).collect();
        let preferences: [&dyn Fn(&Named) -> bool; 2] =
            [&|unit| among == Among::Both || unit.is_enemy == (among == Among::Enemy), &|unit| {
                unit.id == typed
            }];
        for preferred in preferences {
            if units.iter().any(|unit| preferred(unit)) {
                units.retain(|unit| preferred(unit));
            }
        }
        if let [unit] = units[..] {
            return Ok(unit.clone());
        }
        let shown = units
            .iter()
            .take(CANDIDATES_LISTED)
            .map(|unit| format!("[{}] at {}", self.reference(unit), unit.at));
        let more = units.len().checked_sub(CANDIDATES_LISTED + 1).map(|more| format!("{} more", more + 1));
        Err(format!("\"{typed}\" may mean {}; write the id", one_of(shown.chain(more))))
    }

    pub(super) fn unknown(&self, tokens: &[Token]) -> String {
        let typed = as_typed(tokens);
        let key = joined(tokens);
        let names = self.units.iter().flat_map(|unit| [Some(&unit.id), unit.name.as_ref()]).flatten();
        let mut hint = nearest(&typed, names.map(String::as_str));
        if hint.is_empty() && key.len() > 2 {
            let holding = self.by_name.iter().filter(|(name, _)| name.contains(&key)).take(CANDIDATES_LISTED);
            let names = holding.filter_map(|(_, found)| self.units[found[0]].name.as_ref());
            let names = one_of(names.map(|name| format!("\"{name}\"")));
            hint = if names.is_empty() { hint } else { format!("; did you mean {names}?") };
        }
        format!("this side knows of no unit \"{typed:.80}\"{hint}")
    }
}

pub fn as_typed(tokens: &[Token]) -> String {
    tokens.iter().map(|token| token.text.as_str()).collect::<Vec<_>>().join(" ")
}
