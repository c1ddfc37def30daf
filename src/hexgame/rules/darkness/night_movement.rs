use super::zone::Zone;
use crate::geometry::HexIndex;
use crate::hexgame::rules::prelude::*;
use crate::hexgame::rules::{Basis, March};

pub const RULE: Rule = Rule {
    id: "night-movement",
    explanation: "At night units may move only within their own lines, as those stood at nightfall. A side's briefing \
        shows its night zone, which is always free: the hexes within {around_hexes} of its formed units and the \
        ground enclosed by those within {apart_hexes} of one another, less any hex nearer to a known enemy than the \
        line stood. Retreats, reserves coming up, shifts along the front and a return towards the zone are free too. \
        Otherwise it is a violation to come nearer to a known enemy's line than to one's own, to take an objective, or \
        to go more than {stray_hexes} hexes outside the zone, even in passing. Any other step outside is a query.",
    rests_on: &[Assumption::Clock],
    turns_on_enemy_distance: true,
    in_save: InSave::ENDS_ONLY,
    load: load::<NightMovement>,
};

const NO_LINE: &str =
    "The side had no formed unit on the map at nightfall, so it has no lines to measure from.";

#[derive(Deserialize)]
struct NightMovement {
    around_hexes: u32,
    apart_hexes: u32,
    stray_hexes: u32,
}

impl Check for NightMovement {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        let is_travel =
            matches!(deed, Deed::Capture { .. }) || deed.march().is_some_and(|march| !march.path.is_empty());
        if facts.light != Light::Night || !is_travel {
            return None;
        }
        if facts.lines_are_stale() || facts.frozen_lines().is_none() {
            return None;
        }
        let Some(zone) = self.night_zone(facts) else { return Some(Verdict::NotChecked(NO_LINE.into())) };
        let ground = NightGround { facts, zone };
        let breach = match deed {
            Deed::Capture { objective } => ground.judge_capture(unit, *objective)?,
            _ => ground.judge_march(unit, deed.march()?)?,
        };
        breach.raise()
    }

    fn night_zone<'a>(&self, facts: Facts<'a>) -> Option<&'a Zone> {
        let lines = facts.frozen_lines()?;
        if lines.own.is_empty() || facts.lines_are_stale() {
            return None;
        }
        let draw =
            || Zone::draw(lines, &facts.scenario.map, self.around_hexes, self.apart_hexes, self.stray_hexes);
        Some(facts.night_zone(draw))
    }
}

/// The map as one side's night zone divides it.
struct NightGround<'a> {
    facts: Facts<'a>,
    zone: &'a Zone,
}

/// What is wrong with entering a hex, in order of gravity.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Trespass {
    JustOutside,
    /// It is making for the zone from afar, and only an enemy that it does not know of lies nearer.
    HomewardPastTheEnemy,
    ObjectiveInTheRear,
    FarOutside,
    BeyondHalfWay,
    Objective,
}

impl NightGround<'_> {
    /// The finding is for the worst hex that the unit entered.
    fn judge_march(&self, unit: &Counter, march: &March) -> Option<Breach> {
        // Each hex entered, with the one before it.
        let steps = march.hexes().zip(&march.path);
        let trespasses = steps.filter_map(|(from, to)| Some((self.trespass(unit, from, *to)?, *to)));
        let (trespass, hex) =
            trespasses.max_by_key(|(trespass, hex)| (*trespass, self.zone.distance(*hex)))?;
        let went = if hex == unit.at { "moved there".into() } else { format!("passed through {hex}") };
        Some(self.breach(trespass, &went, hex))
    }

    fn judge_capture(&self, unit: &Counter, objective: Hex) -> Option<Breach> {
        let trespass = self.trespass_on_objective(objective)?;
        let went = if objective == unit.at {
            "moved there".into()
        } else {
            format!("is the likeliest to have passed through {objective}")
        };
        Some(self.breach(trespass, &went, objective))
    }

    /// What is wrong with the step from `from` to `to`, if anything. A hidden enemy can excuse a unit, and never
    /// convicts one.
    fn trespass(&self, unit: &Counter, from: Hex, to: Hex) -> Option<Trespass> {
        if self.zone.contains(to) {
            return None;
        }
        // In a save, each capture is a deed of its own.
        if !self.facts.is_save() && unit.arm.fights() && self.facts.knows_enemy_holds(to) {
            return self.trespass_on_objective(to);
        }
        if self.is_behind_the_front(to) {
            return None;
        }
        let is_homeward = self.zone.distance(to) < self.zone.distance(from);
        let nears = |line: &HexIndex<u32>| line.distance(to) < line.distance(from);
        let is_withdrawing = is_homeward && !nears(self.enemy_line());
        let was_found_outside = unit.memory.dusk_hex.is_none_or(|hex| !self.zone.contains(hex));
        if was_found_outside && is_withdrawing {
            None
        } else if was_found_outside && is_homeward && !nears(&self.zone.known_enemy_line) {
            Some(Trespass::HomewardPastTheEnemy)
        } else if self.zone.is_beyond_half_way(to) {
            Some(Trespass::BeyondHalfWay)
        } else if self.zone.is_far_from(to) {
            Some(Trespass::FarOutside)
        } else if is_withdrawing {
            None
        } else {
            Some(Trespass::JustOutside)
        }
    }

    fn trespass_on_objective(&self, objective: Hex) -> Option<Trespass> {
        if self.zone.contains(objective) {
            None
        } else if self.is_behind_the_front(objective) {
            Some(Trespass::ObjectiveInTheRear)
        } else {
            Some(Trespass::Objective)
        }
    }

    /// Nearer to the side's own line than to the enemy's, and no nearer to that enemy than the line stood.
    fn is_behind_the_front(&self, hex: Hex) -> bool {
        let Some((gap, enemy)) = self.enemy_line().nearest(hex, |_| true) else {
            return self.facts.true_enemy_line(self.zone).is_some();
        };
        let to_enemy = enemy.distance(hex);
        gap <= to_enemy && self.zone.own_line.distance(hex) < to_enemy
    }

    /// The true line where it may be used, and otherwise the one that the side knew.
    fn enemy_line(&self) -> &HexIndex<u32> {
        self.facts.true_enemy_line(self.zone).unwrap_or(&self.zone.known_enemy_line)
    }

    /// The words measure from the zone, and say nothing of an enemy that the side does not know.
    fn breach(&self, trespass: Trespass, went: &str, hex: Hex) -> Breach {
        let outside = self.zone.distance(hex);
        let went = format!("{went} at {}, {} outside the night zone", self.facts.hour(), hexes(outside));
        let barred = "At night a unit must stay in the zone that its side's briefing shows, \
                      or fall back from the enemy.";
        let breach = match trespass {
            Trespass::JustOutside => Breach::query(format!("{went}."))
                .requires("Night moves must be clearly within one's own lines. Is this one?"),
            Trespass::HomewardPastTheEnemy => Breach::query(format!("{went}.")).requires(
                "A unit that night found outside may make for its lines, but not advance. \
                 Was this the way home?",
            ),
            Trespass::ObjectiveInTheRear => Breach::query(format!("{went}, and took the objective there."))
                .requires(
                    "At night no objective may be taken outside one's own lines. \
                 Was this one behind them?",
                ),
            Trespass::FarOutside => Breach::new(format!("{went}.")).requires(barred),
            Trespass::BeyondHalfWay => {
                Breach::new(format!("{went}, and nearer to the enemy's line than to its own."))
                    .requires(barred)
            }
            Trespass::Objective => {
                Breach::new(format!("{went}, and took the objective there.")).requires(barred)
            }
        };
        let mut advice = format!("The nearest free hex is {}.", self.zone.nearest(hex));
        if self.facts.true_enemy_line(self.zone).is_none() && trespass != Trespass::BeyondHalfWay {
            advice += " If it is falling back from enemies that this check does not count, the report will excuse it.";
        }
        let basis = if self.facts.lines_are_from_mid_battle() { Basis::FirstPosition } else { Basis::Move };
        breach.based_on(basis).at(hex).advise(advice).with_legal_place(self.zone.nearest(hex))
    }
}
