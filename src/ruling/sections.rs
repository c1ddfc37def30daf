//! The titled lists that follow a report's findings in a mail or a terminal: dice, events, the enemy in view.
//!
//! They are cut short to fit. The report's JSON has everything.

use std::collections::BTreeSet;

use super::{Coverage, Due, EnemyView, Event, Evidence, Report, State, brigade_name};

/// Up to this many moves are listed one by one. More are summed by brigade.
const FEW_MOVES: usize = 6;
/// A list that a player of orders works from is cut after this many entries.
const LONGEST_LIST: usize = 20;

/// One titled list.
pub struct Section {
    pub title: &'static str,
    entries: Vec<String>,
    /// The list is never cut to fewer entries than this.
    kept: usize,
    /// How many entries have been cut.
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

    /// Cuts the last entry.
    pub fn shrink(&mut self) {
        if self.entries.pop().is_some() {
            self.cut += 1;
        }
    }
}

impl Report {
    /// Every list that has an entry, before any is cut.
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
        sections.extend(self.event_sections());
        sections.extend([
            Section::new(in_view, enemy(true), kept),
            Section::new("Last known positions", enemy(false), kept),
            Section::new("Reinforcements that may come on", due.collect(), kept),
        ]);
        sections.retain(|section| !section.entries.is_empty());
        sections
    }

    /// Each reason for not checking, with the rules that it applies to.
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

    /// A line for each reason that is new in this move. The usual gaps are only counted.
    fn gaps_to_spell_out(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (reason, mut rules) in self.unchecked_by_reason() {
            rules.retain(|rule| self.is_new_gap(rule));
            if rules.is_empty() {
                continue;
            }
            let is_all = self.evidence == Evidence::Custody && rules.len() > 1;
            let which = if is_all { "all".into() } else { rules.join(", ") };
            lines.push(format!("{which}: {reason}"));
        }
        lines
    }

    /// A sentence that counts the rules that were checked. `None` if all were checked in full.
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

    /// Whether an event is plain movement, which may be cut or summed up. Fighting is not, since a player must copy
    /// it into his game. Nor is a path that its sender has yet to approve.
    fn is_routine(&self, event: &Event) -> bool {
        let is_path_to_approve = self.unsent && event.hexes.len() > 2;
        let is_notable =
            matches!(&*event.kind, "result" | "surrender" | "charge" | "release" | "passed_over");
        event.target.is_none() && !is_path_to_approve && !is_notable
    }

    /// The events in one list or, if there is much movement, with that in a second.
    fn event_sections(&self) -> Vec<Section> {
        let (routine, mut rest): (Vec<_>, Vec<_>) =
            self.events.iter().partition(|event| self.is_routine(event));
        let texts = |events: Vec<&Event>| events.into_iter().map(|event| event.text.clone()).collect();
        let is_save = self.evidence == Evidence::Position;
        let kept = if is_save { 1 } else { usize::MAX };
        let most_listed = if is_save { FEW_MOVES } else { LONGEST_LIST };
        if routine.len() <= most_listed {
            return vec![Section::new("What happened", texts(self.events.iter().collect()), kept)];
        }
        let movements = if self.is_of_table() {
            Section::new("Movements", texts(routine), LONGEST_LIST)
        } else {
            Section::new("Movements", by_brigade(&routine), 1)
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

/// "2e Brigade, 4e Division: 5 moved, as far as (22, 7)."
fn movement(command: Option<&str>, events: &[&Event]) -> String {
    let mut units: Vec<_> = events.iter().flat_map(|event| &event.units).collect();
    units.sort_unstable();
    units.dedup();
    let name = command.map_or_else(|| format!("Other {} units", events[0].side), brigade_name);
    let length = |event: &&&Event| Some(event.hexes.first()?.distance(*event.hexes.last()?));
    let furthest = events.iter().max_by_key(length).and_then(|event| event.hexes.last());
    let verb = if events.iter().all(|event| event.kind == "arrive") { "came on" } else { "moved" };
    let place = furthest.map(|hex| format!(", as far as {hex}")).unwrap_or_default();
    format!("{name}: {} {verb}{place}.", units.len())
}

fn sighting(seen: &EnemyView) -> String {
    let mut details = vec![seen.arm.to_string()];
    details.extend(seen.size());
    details.extend(seen.formation.map(|formation| formation.to_string()));
    if let Some(state @ (State::Disordered | State::Routed)) = seen.state {
        details.push(state.to_string());
    }
    if !seen.in_view {
        details.push(format!("seen in turn {}", seen.seen_turn));
    }
    format!("{} at {}: {}.", seen.label(), seen.at, details.join(", "))
}
