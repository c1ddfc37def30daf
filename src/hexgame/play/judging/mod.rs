//! A move while it is being judged: the position as it changes, and what the rules have found so far.
//!
//! `orders` and `comparing` work out what was done, and have each deed judged here as it happens. `judge.rs` asks
//! the rules, and sends each breach to `play::grade` for its level.

mod attacks;
mod events;
mod judge;
mod pausing;
mod phase_end;
mod set_up;
mod standing;

use std::cell::OnceCell;

pub use self::attacks::Felt;
pub use self::events::effects;
pub use self::judge::Asking;
use self::judge::{Findings, Judge};
use self::pausing::Paused;
pub use self::set_up::note_set_up;
use super::grade::Unsure;
use super::judgement::{Extent, Judgement, RuleId};
use super::lookout::Lookout;
use crate::geometry::{Hex, HexIndex};
use crate::hexgame::model::{
    Counter, FlagTable, GameState, Outlook, Phase, Position, Scenario, Trust, UnitKey, Visibility, Watch,
};
use crate::hexgame::rules::{
    Deed, Facts, HexBook, InSave, Journal, Known, Memo, Needs, Occasion, RuleContext, Scene, Zone,
};
use crate::ruling::{Evidence, Side};

const NEEDS_HIDDEN_ENEMY: &str =
    "It turns on enemies beyond sure sight, whom a check of orders before signing does not count.";

const STALE_LINES: &str =
    "A move before nightfall went unread, so the lines as night found them are not known.";

/// Which enemies are on the map while a move is judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Enemies {
    All,
    /// The rest were taken off, so that trying moves reveals nothing. Nothing may be concluded of their army.
    InViewOnly,
}

/// One move while it is being judged.
pub struct Judging<'a> {
    pub scenario: &'a Scenario,
    pub book: &'a HexBook,
    pub state: &'a mut GameState,
    /// The sender.
    pub side: Side,
    pub enemies: Enemies,
    pub lookout: Lookout<'a>,
    pub phase: Phase,
    pub start: PhaseStart,
    pub journal: Journal,
    pub unsure: Unsure,
    /// The phases to which the orders will come back.
    paused: Vec<Paused>,
    /// Which units are cut off. That is costly to work out, so it is kept until a unit moves or changes.
    regions: Memo,
    possible_sight: OnceCell<Watch<'a>>,
    night_zone: OnceCell<Zone>,
    true_enemy_line: OnceCell<HexIndex<u32>>,
    outlook: Outlook,
    widest_visibility: Visibility,
    /// How many attacks of each kind have been made.
    attacks: [usize; 3],
    flags: FlagTable,
    findings: Findings,
}

/// The position as the phase began, and the enemies that the sender then knew.
pub struct PhaseStart {
    pub position: Position,
    pub known: Known,
    regions: Memo,
}

impl<'a> Judging<'a> {
    pub fn new(
        scenario: &'a Scenario,
        book: &'a HexBook,
        state: &'a mut GameState,
        evidence: Evidence,
        enemies: Enemies,
    ) -> Self {
        let played = state.in_hand;
        let side = played.sender();
        let lookout = Lookout::new(scenario, state);
        if side == played.phasing {
            state.posts.extend(state.position.army(side).map(|unit| unit.at));
        }
        let before = if state.trust.contains(&Trust::Lost) { Trust::Lost } else { state.trust[side.enemy()] };
        let mut judgement = Judgement::new(played, state.time, state.light(), evidence);
        // Orders are given by the arbiter's own clock, so their light is never in doubt.
        let outlook = if evidence == Evidence::Position {
            state.outlook(scenario)
        } else {
            Outlook::certain(state.light())
        };
        judgement.is_narrow = state.has_narrow_view(scenario);
        let known = lookout.known_before_file.clone();
        let mut judging = Self {
            flags: state.flags(scenario),
            widest_visibility: state.widest_visibility(scenario),
            start: PhaseStart { position: state.position.clone(), known, regions: Memo::default() },
            scenario,
            book,
            state,
            side,
            enemies,
            lookout,
            phase: played.phases()[0],
            journal: Journal::default(),
            unsure: Unsure { is_save: evidence == Evidence::Position, before, ..Unsure::default() },
            paused: Vec::new(),
            regions: Memo::default(),
            possible_sight: OnceCell::new(),
            night_zone: OnceCell::new(),
            true_enemy_line: OnceCell::new(),
            outlook,
            attacks: [0; 3],
            findings: Findings { judgement, asked: Vec::new(), set_up: Default::default() },
        };
        judging.choose_rules();
        judging
    }

    /// Each rule is either asked, or listed as unchecked with the reason.
    fn choose_rules(&mut self) {
        let lacks_possible_sightings = self.enemies == Enemies::InViewOnly && self.is_narrow();
        let Findings { judgement, asked, .. } = &mut self.findings;
        for (place, entry) in self.book.rules.iter().enumerate() {
            let rule = RuleId::Book(place);
            let Some(check) = &entry.check else {
                judgement.add_gap(
                    rule,
                    Extent::Whole,
                    format!("This is ruled on by hand: {}", entry.explanation),
                );
                continue;
            };
            let in_save = if self.unsure.is_save { entry.in_save.given(&self.flags) } else { InSave::Judged };
            if !in_save.is_run() {
                judgement.add_gap(rule, Extent::Whole, in_save.gap().unwrap_or_default());
            } else if lacks_possible_sightings && check.counts_possible_sightings() {
                judgement.add_gap(rule, Extent::Whole, NEEDS_HIDDEN_ENEMY);
            } else {
                asked.push(place);
                if let Some(reason) = in_save.gap() {
                    judgement.add_gap(rule, Extent::Part, reason);
                }
            }
        }
    }

    /// Records that this much could not be worked out from a save, against every rule that needs it.
    pub fn skip(&mut self, skipped: Needs, reason: &str) {
        let Findings { judgement, asked, .. } = &mut self.findings;
        for &place in asked.iter().filter(|place| self.book.rules[**place].in_save.needs() >= skipped) {
            judgement.replace_gap(RuleId::Book(place), Extent::Part, reason);
        }
    }

    pub fn finish(mut self) -> Judgement {
        self.test_endings();
        self.note_stale_lines();
        let mut judgement = self.findings.judgement;
        judgement.is_irrevocable |= self.lookout.known.len() > self.lookout.known_before_file.len();
        judgement.known = self.lookout.known;
        judgement
    }

    /// The rules that keep units to their night lines count as unchecked, if those lines are not known.
    fn note_stale_lines(&mut self) {
        if !self.outlook.plausible.night || !self.with_facts(|facts| facts.lines_are_stale()) {
            return;
        }
        let Findings { judgement, asked, .. } = &mut self.findings;
        for &place in asked.iter().filter(|place| self.book.rules[**place].keeps_lines()) {
            judgement.replace_gap(RuleId::Book(place), Extent::Whole, STALE_LINES);
        }
    }

    /// The ground that the book leaves free at night, if the turn may be night and the side's lines are known.
    pub fn night_zone(&mut self) -> Option<&Zone> {
        let book = self.book;
        // The first rule that has a zone stores it in `self.night_zone`.
        self.with_facts(|facts| {
            book.rules.iter().find_map(|entry| entry.check.as_ref()?.night_zone(facts)).is_some()
        });
        self.night_zone.get()
    }

    /// The phases that the file covers.
    pub fn phases(&self) -> &'static [Phase] {
        self.findings.judgement.played.phases()
    }

    pub fn is_narrow(&self) -> bool {
        self.findings.judgement.is_narrow
    }

    pub fn judgement(&mut self) -> &mut Judgement {
        &mut self.findings.judgement
    }

    fn begin_phase(&mut self, phase: Phase, has_deeds: bool) {
        self.phase = phase;
        self.journal.journeys.clear();
        self.journal.hits.clear();
        self.start.known.clone_from(&self.lookout.known);
        // Copying the position is costly, and only deeds look back at it.
        if has_deeds {
            self.start.regions = Memo::default();
            self.start.position = self.state.position.clone();
        }
    }

    pub fn unit(&self, key: UnitKey) -> &Counter {
        &self.state.position[key]
    }

    /// The enemies within `radius` of a hex that the sender knows of.
    pub fn known_enemies(&self, hex: Hex, radius: u32) -> impl Iterator<Item = &Counter> {
        let near = self.state.position.near(self.side.enemy(), hex, radius);
        near.filter(|enemy| self.lookout.known.contains(&enemy.key))
    }

    /// One of the sender's units has entered a hex, changed, or left the game.
    pub fn changed(&mut self, key: UnitKey) {
        self.forget_regions();
        self.lookout.own_unit_changed(self.state, key);
    }

    /// Call it after any change that may cut a unit off, or free it.
    pub fn forget_regions(&mut self) {
        self.regions = Memo::default();
    }

    /// Lends out all that a rule may know at this moment.
    pub fn with_facts<T>(&mut self, work: impl FnOnce(Facts) -> T) -> T {
        self.with_judge(|judge, _| work(Facts::new(judge.context)))
    }

    fn with_judge<T>(&mut self, work: impl FnOnce(Judge, &mut Findings) -> T) -> T {
        let context = RuleContext {
            scenario: self.scenario,
            terms: &self.book.terms,
            state: self.state,
            phase: self.phase,
            light: self.findings.judgement.light,
            is_save: self.unsure.is_save,
            journal: &self.journal,
            now: Scene::new(&self.state.position, &self.regions),
            phase_start: Scene::new(&self.start.position, &self.start.regions),
            known_before_file: &self.lookout.known_before_file,
            known_at_phase_start: &self.start.known,
            known: &self.lookout.known,
            knows_only_sure_sight: self.is_narrow(),
            has_whole_enemy: self.enemies == Enemies::All,
            night_zone: &self.night_zone,
            true_enemy_line: &self.true_enemy_line,
            widest_visibility: self.widest_visibility,
            sure_range: self.lookout.visibility.range,
        };
        let judge = Judge {
            book: self.book,
            context: &context,
            lookout: &self.lookout,
            unsure: &self.unsure,
            flags: &self.flags,
            possible_sight: &self.possible_sight,
            outlook: self.outlook,
        };
        work(judge, &mut self.findings)
    }

    /// Asks every rule about each of the `units`. If the occasion is a deed, they did it together, and it counts as
    /// done.
    pub fn judge(&mut self, units: &[UnitKey], occasion: Occasion) {
        self.with_judge(|judge, findings| {
            for key in units {
                judge.consider(judge.context.unit(*key), occasion, Asking::AllRules, findings);
            }
        });
        if let Occasion::Deed(deed) = occasion
            && deed.is_action()
        {
            self.journal.done.add(units, deed);
        }
    }

    /// Has a deed judged, and does not count it as done. `unit` may be a copy, as the unit was at the time.
    pub fn ask(&mut self, unit: &Counter, deed: &Deed, asking: Asking) {
        self.with_judge(|judge, findings| judge.consider(unit, Occasion::Deed(deed), asking, findings));
    }

    pub fn judge_deed(&mut self, key: UnitKey, deed: &Deed) {
        self.judge(&[key], Occasion::Deed(deed));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::limits;
    use crate::tests::sketch::Sketch;

    #[test]
    fn with_the_budget_spent_no_rule_is_called_passed() {
        let game = "french b line 600 20,20 se; french s skirmish 50 20,30 se parent=b";
        let judge = |spent| {
            let mut battle = Sketch::new(game).battle().unwrap();
            let mut judging = Judging::new(
                &battle.scenario,
                &battle.book,
                &mut battle.state,
                Evidence::Actions,
                Enemies::All,
            );
            judging.journal.budget.spend(spent);
            judging.end_phase();
            let judgement = judging.finish();
            (judgement.rulings.len(), judgement.gaps.len() == battle.book.rules.len())
        };
        assert_eq!([0, limits::STEPS_A_FILE].map(judge), [(1, false), (0, true)]);
    }
}
