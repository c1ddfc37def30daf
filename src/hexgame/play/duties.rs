//! What the side to play must do: the findings that it would draw if it moved nothing, each with a legal place.

use super::judging::{Enemies, Judging};
use super::{Battle, Judgement, RuleId, Ruling};
use crate::geometry::Hex;
use crate::hexgame::model::{Light, Phase, PlayedBy, Position, UnitKey};
use crate::hexgame::rules::{Journey, Occasion};
use crate::ruling::{Evidence, Level};

/// Legal places are looked for only so far, so that a briefing stays cheap for an army in disarray.
const MOST_TRIES: usize = 20_000;

/// What lies ahead of the side to play. All of it comes from what that side knows.
pub struct Prospect {
    /// Its rulings are the duties.
    pub judgement: Judgement,
    pub night_ground: Option<NightGround>,
}

/// Where the side may move at night.
pub struct NightGround {
    /// Sorted.
    pub free: Vec<Hex>,
    /// Just outside the free ground, where a move draws a query at worst.
    pub doubtful: Vec<Hex>,
}

impl Battle {
    /// `None` if the arbiter does not know where the side's units stand, or they cannot move in its next file.
    pub fn prospect(&self) -> Option<Prospect> {
        let is_movement = self.to_play()?.phases().contains(&Phase::Movement);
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

        let night_ground = judging.night_zone().map(|zone| NightGround {
            free: zone.hexes().to_vec(),
            doubtful: zone.doubtful(&self.scenario.map),
        });
        let zone = match &night_ground {
            Some(ground) if may_be_night => Some(&ground.free[..]),
            _ => None,
        };
        let mut planner = Planner { judging, zone, tries_left: MOST_TRIES, start: &self.state.position };
        planner.find_places(&mut duties);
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
    tries_left: usize,
    start: &'a Position,
}

impl Planner<'_> {
    fn find_places(&mut self, duties: &mut [Ruling]) {
        let offence = |duty: &Ruling| match duty.rule {
            RuleId::Book(rule) => Some((duty.unit()?.key, rule)),
            RuleId::Own(_) => None,
        };
        let mut offences: Vec<_> = duties.iter().filter_map(offence).collect();
        // One unit's new place may spoil another's, so each gets a second try.
        for _ in 0..2 {
            offences.retain(|&(key, rule)| {
                !self.judging.breaks(key, rule) || self.move_to_legal_place(key, rule)
            });
        }
        // A unit that is given no place stays where it is.
        while let Some(index) = offences.iter().position(|&(key, rule)| self.judging.breaks(key, rule)) {
            let (key, _) = offences.swap_remove(index);
            if offences.iter().all(|(other, _)| *other != key) {
                self.put(key, self.start[key].at, 0);
            }
        }
        for duty in duties {
            // Each unit gets its own advice, so its duty is not merged with others.
            duty.breach.shared_by = None;
            let mended = offence(duty).filter(|offence| offences.contains(offence));
            duty.breach.legal_place = mended.map(|(key, _)| self.judging.unit(key).at);
        }
    }

    /// Moves a unit to the cheapest hex where it breaks no rule or, failing that, the cheapest where it keeps this one.
    /// Returns false if there is neither.
    fn move_to_legal_place(&mut self, key: UnitKey, rule: usize) -> bool {
        let start = self.start[key].at;
        let planned =
            (self.judging.unit(key).at, self.judging.journal.journeys.get(&key).map_or(0, |way| way.spent));
        self.put(key, start, 0);
        let mut ways = self.judging.with_facts(|facts| facts.ways_within_reach(facts.unit(key)));
        ways.retain(|(hex, _)| *hex != start && self.zone.is_none_or(|zone| zone.binary_search(hex).is_ok()));
        ways.truncate(self.tries_left);
        let mut second_best = None;
        for (hex, cost) in ways {
            self.tries_left -= 1;
            self.put(key, hex, cost);
            if self.judging.breaks(key, rule) {
                continue;
            }
            if self.judging.rules_broken(key).is_empty() {
                return true;
            }
            second_best = second_best.or(Some((hex, cost)));
        }
        let (hex, cost) = second_best.unwrap_or(planned);
        self.put(key, hex, cost);
        second_best.is_some()
    }

    /// Puts a unit in a hex. It does not look round from there, or the advice would tell of hidden enemies.
    fn put(&mut self, key: UnitKey, hex: Hex, spent: u32) {
        let start = self.start[key].at;
        // The player chooses his own way, so the place must serve even if a step on it gains nothing.
        let path = if hex == start { Vec::new() } else { vec![start, hex] };
        self.judging.state.position.place(key, hex);
        self.judging
            .journal
            .journeys
            .insert(key, Journey { spent, across_country: spent, path, ..Journey::from(start) });
    }
}
