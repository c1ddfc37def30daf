//! What follows a report's findings in a mail or a terminal. It is kept short: the JSON has everything.

use std::collections::BTreeSet;

use super::{Coverage, Due, EnemyView, Event, Evidence, Report, State, brigade_name};

/// Up to this many moves are listed one by one. More are summed by brigade.
const FEW_MOVES: usize = 6;
/// A list that a player of orders works from is cut after this many entries.
const LONGEST_LIST: usize = 20;

pub struct Section {
    pub title: &'static str,
    entries: Vec<String>,
    /// So many entries are never cut.
    kept: usize,
    cut: usize,
}

impl Section {
    pub const NOT_CHECKED: &str = "Not checked";

    fn new(title: &'static str, entries: Vec<String>, kept: usize) -> Self {
        Self { title, entries, kept, cut: 0 }
    }

    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.lines_ending("in the report's JSON")
    }

    /// `rest` says where those that were cut are listed.
    pub fn lines_ending(&self, rest: &str) -> impl Iterator<Item = String> {
        let more = (self.cut > 0).then(|| format!("And {} more, listed {rest}.", self.cut));
        self.entries.iter().cloned().chain(more)
    }

    pub fn can_shrink(&self) -> bool {
        self.entries.len() > self.kept
    }

    pub fn shrink_to(&mut self, entries: usize) {
        while self.entries.len() > entries && self.can_shrink() {
            self.shrink();
        }
    }

    pub fn shrink(&mut self) {
        self.cut += usize::from(self.entries.pop().is_some());
    }
}

impl Report {
    /// Under titles, and before any is cut. None is empty.
    pub(super) fn whole_sections(&self) -> Vec<Section> {
        // A player who sends saves has his game to show him the field. One who writes orders has only this.
        let kept = if self.evidence == Evidence::Position { 1 } else { LONGEST_LIST };
        let enemy =
            |in_view| self.enemy.iter().filter(|seen| seen.in_view == in_view).map(sighting).collect();
        let in_view = match self.sure_sight {
            Some(_) => "Enemy surely in view (your game may show more)",
            None => "Enemy in view",
        };
        let due = self.due.iter().map(Due::in_words);
        let mut sections = vec![
            Section::new(Section::NOT_CHECKED, self.gaps_to_spell_out(), usize::MAX),
            Section::new("Dice", self.rolls.iter().map(ToString::to_string).collect(), usize::MAX),
        ];
        sections.extend(self.happenings());
        sections.extend([
            Section::new(in_view, enemy(true), kept),
            Section::new("Last known positions", enemy(false), kept),
            Section::new("Reinforcements that may come on", due.collect(), kept),
        ]);
        sections.retain(|section| !section.entries.is_empty());
        sections
    }

    pub fn unchecked_by_reason(&self) -> Vec<(&str, Vec<&str>)> {
        let mut groups: Vec<(&str, Vec<&str>)> = Vec::new();
        for entry in &self.not_checked {
            match groups.iter_mut().find(|(reason, _)| *reason == entry.reason) {
                Some((_, rules)) => rules.push(&entry.rule),
                None => groups.push((&entry.reason, vec![&entry.rule])),
            }
        }
        groups
    }

    fn is_new_gap(&self, rule: &str) -> bool {
        self.newly_unchecked.as_ref().is_none_or(|rules| rules.iter().any(|new| new == rule))
    }

    fn gaps_to_spell_out(&self) -> Vec<String> {
        let spell_out = |(reason, mut rules): (&str, Vec<&str>)| {
            rules.retain(|rule| self.is_new_gap(rule));
            let is_all = self.evidence == Evidence::Custody && rules.len() > 1;
            let which = if is_all { "all".into() } else { rules.join(", ") };
            (!rules.is_empty()).then(|| format!("{which}: {reason}"))
        };
        self.unchecked_by_reason().into_iter().filter_map(spell_out).collect()
    }

    /// How many rules were checked, if any was not. The link that says which follows it.
    pub fn coverage(&self) -> Option<String> {
        let rules = |count: usize| format!("{count} rule{}", if count == 1 { "" } else { "s" });
        let Some(Coverage { in_full, in_part, not_at_all }) = self.checked else {
            // A report that was stored without the counts still lists its gaps.
            let usual: BTreeSet<_> =
                self.not_checked.iter().map(|gap| &gap.rule).filter(|rule| !self.is_new_gap(rule)).collect();
            return (!usual.is_empty()).then(|| format!("Checked in full: all but {}.", rules(usual.len())));
        };
        let mut text = format!("Checked: {} in full", rules(in_full));
        match (in_part, not_at_all) {
            (0, 0) => return None,
            (0, _) => text += &format!(". Not checked: {not_at_all}."),
            (_, 0) => text += &format!(" and {in_part} in part."),
            (_, _) => text += &format!(" and {in_part} in part. Not checked: {not_at_all}."),
        }
        Some(text)
    }

    /// Fighting that a player must copy into his game is never cut, nor paths that the sender has yet to approve.
    fn happenings(&self) -> Vec<Section> {
        let is_routine = |event: &&Event| {
            event.target.is_none()
                && !(self.unsent && event.hexes.len() > 2)
                && !matches!(&*event.kind, "result" | "surrender" | "charge" | "release" | "passed_over")
        };
        let (routine, mut rest): (Vec<_>, Vec<_>) = self.events.iter().partition(is_routine);
        let texts = |events: Vec<&Event>| events.into_iter().map(|event| event.text.clone()).collect();
        let is_save = self.evidence == Evidence::Position;
        let kept = if is_save { 1 } else { usize::MAX };
        if routine.len() <= if is_save { FEW_MOVES } else { LONGEST_LIST } {
            return vec![Section::new("What happened", texts(self.events.iter().collect()), kept)];
        }
        let movements = match self.is_of_table() {
            true => Section::new("Movements", texts(routine), LONGEST_LIST),
            false => Section::new("Movements", by_brigade(&routine), 1),
        };
        if is_save {
            rest.sort_by_key(|event| event.target.is_none());
        }
        vec![Section::new("What happened", texts(rest), kept), movements]
    }
}

/// A line for each brigade, the busiest first.
fn by_brigade(events: &[&Event]) -> Vec<String> {
    let mut brigades: Vec<(Option<&str>, Vec<&Event>)> = Vec::new();
    for event in events {
        match brigades.iter_mut().find(|(command, _)| *command == event.command.as_deref()) {
            Some((_, events)) => events.push(event),
            None => brigades.push((event.command.as_deref(), vec![event])),
        }
    }
    brigades.sort_by_key(|(_, events)| std::cmp::Reverse(events.len()));
    brigades.into_iter().map(|(command, events)| movement(command, &events)).collect()
}

fn movement(command: Option<&str>, events: &[&Event]) -> String {
    let mut units: Vec<_> = events.iter().flat_map(|event| &event.units).collect();
    units.sort_unstable();
    units.dedup();
    let name = command.map_or_else(|| format!("Other {} units", events[0].side), brigade_name);
    let length =
        |event: &&&Event| event.hexes.first().zip(event.hexes.last()).map(|(from, to)| from.distance(*to));
    let furthest = events.iter().max_by_key(length).and_then(|event| event.hexes.last());
    let verb = if events.iter().all(|event| event.kind == "arrive") { "came on" } else { "moved" };
    let place = furthest.map(|hex| format!(", as far as {hex}")).unwrap_or_default();
    format!("{name}: {} {verb}{place}.", units.len())
}

fn sighting(seen: &EnemyView) -> String {
    let state = seen.state.filter(|state| *state != State::Good).map(|state| state.to_string());
    let turn = (!seen.in_view).then(|| format!("seen in turn {}", seen.seen_turn));
    let details = [
        Some(seen.arm.to_string()),
        seen.size(),
        seen.formation.map(|formation| formation.to_string()),
        state,
        turn,
    ];
    format!(
        "{} at {}: {}.",
        seen.label(),
        seen.at,
        details.into_iter().flatten().collect::<Vec<_>>().join(", ")
    )
}
