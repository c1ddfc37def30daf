//! What the side to play must do: the findings that it would draw if it moved nothing, each with a legal place.

use super::judging::{Enemies, Judging};
use super::{Battle, Judgement, RuleId, Ruling};
use crate::geometry::Hex;
use crate::hexgame::model::{Light, Phase, PlayedBy, UnitKey};
use crate::hexgame::rules::{Journey, Occasion};
use crate::ruling::{Evidence, Level};

/// Legal places are looked for only so far, so that a briefing stays cheap for an army in disarray.
const MOST_TRIALS: usize = 20_000;

/// All of it comes from what the side knows.
pub struct Prospect {
    /// Its rulings are the duties.
    pub judgement: Judgement,
    /// The hexes that are free at night, and those just outside that are doubtful.
    pub night_ground: Option<[Vec<Hex>; 2]>,
}

impl Battle {
    /// `None` if the arbiter does not know where the side's units stand, or they cannot move in its next file.
    pub fn prospect(&self) -> Option<Prospect> {
        let is_movement = self.to_play()?.phases(self.scenario.play).contains(&Phase::Movement);
        let is_encrypted = self.state.agreed.played_by == Some(PlayedBy::EncryptedSaves);
        if !is_movement || is_encrypted || self.is_position_in_doubt() {
            return None;
        }
        let mut state = self.state.clone();
        super::judging::note_set_up(&self.scenario, &self.book, &mut state);
        let evidence =
            if state.is_played_in_own_game(&self.scenario) { Evidence::Position } else { Evidence::Actions };
        let may_be_night = state.outlook(&self.scenario).plausible.has(Light::Night);
        let mut judging = Judging::new(&self.scenario, &self.book, &mut state, evidence, Enemies::InViewOnly);
        let army = judging.state.position.keys_of(judging.side);
        judging.judge(&army, Occasion::AfterMovement);
        judging.judgement().tidy();
        let mut duties = std::mem::take(&mut judging.judgement().rulings);
        duties.retain(|duty| duty.grade.level > Level::Note);

        let lines = self.state.night.as_ref().map(|night| &night.lines[judging.side]);
        let night_ground = judging
            .night_zone()
            .zip(lines)
            .map(|(zone, lines)| [zone.hexes().to_vec(), zone.doubtful(lines, &self.scenario.map)]);
        let zone = night_ground.as_ref().filter(|_| may_be_night).map(|[free, _]| &free[..]);
        let mut planner = Planner { judging, zone, trials: MOST_TRIALS, placed: Vec::new() };
        duties.iter_mut().for_each(|duty| planner.find_place(duty));
        let mut judgement = planner.judging.finish();
        judgement.rulings = duties;
        Some(Prospect { judgement, night_ground })
    }
}

/// Moves each unit that has a duty, so that the places that it gives also suit one another.
struct Planner<'a> {
    judging: Judging<'a>,
    /// At night, the only hexes that may be advised. Sorted.
    zone: Option<&'a [Hex]>,
    trials: usize,
    placed: Vec<UnitKey>,
}

impl Planner<'_> {
    fn find_place(&mut self, duty: &mut Ruling) {
        let (Some(unit), RuleId::Book(rule)) = (duty.unit(), duty.rule) else { return };
        // Each has a place of its own.
        duty.breach.shared_by = None;
        if !self.placed.contains(&unit.key) {
            self.placed.push(unit.key);
            self.move_to_legal_place(unit.key, rule);
        }
        let is_mended = !self.judging.breaks(unit.key, rule);
        duty.breach.legal_place = is_mended.then_some(self.judging.unit(unit.key).at);
    }

    /// To the cheapest hex where it breaks no rule, or failing that the cheapest where it keeps this one.
    fn move_to_legal_place(&mut self, key: UnitKey, rule: usize) {
        let start = self.judging.unit(key).at;
        if !self.judging.breaks(key, rule) {
            return;
        }
        let mut ways = self.judging.with_facts(|facts| facts.ways_within_reach(facts.unit(key)));
        ways.retain(|(hex, _)| *hex != start && self.zone.is_none_or(|zone| zone.binary_search(hex).is_ok()));
        ways.truncate(self.trials);
        let mut second_best = (start, 0);
        for (hex, cost) in ways {
            self.trials -= 1;
            self.put(key, start, hex, cost);
            if self.judging.breaks(key, rule) {
                continue;
            }
            if self.judging.rules_broken(key).is_empty() {
                return;
            }
            if second_best.0 == start {
                second_best = (hex, cost);
            }
        }
        self.put(key, start, second_best.0, second_best.1);
    }

    /// The unit does not look round from there, or the advice would tell of hidden enemies.
    fn put(&mut self, key: UnitKey, start: Hex, hex: Hex, spent: u32) {
        let path = if hex == start { Vec::new() } else { vec![hex] };
        self.judging.state.position.place(key, hex);
        self.judging
            .journal
            .journeys
            .insert(key, Journey { spent, across_country: spent, path, ..Journey::from(start) });
    }
}
