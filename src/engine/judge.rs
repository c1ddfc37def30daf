//! Runs the book's checks on a unit, and turns what they flag into findings.

use rustc_hash::FxHashSet;

use super::judgement::Related;
use super::{BookRule, Finding, ForOpponent, Judgement, Level, NotChecked, Rulebook, Ruling};
use crate::game::{Assumption, Counter, Unit, UnitKey, Watch};
use crate::geometry::Hex;
use crate::rules::{Check, Deed, Evidence, Facts, Flag, Verdict, Witness};

#[derive(Clone, Copy)]
pub enum Occasion<'a> {
    Deed(&'a Deed),
    AfterMovement,
    AfterAttacks,
    AfterMelee,
    Prisoners,
}

pub struct Judge<'a> {
    pub book: &'a Rulebook,
    pub evidence: &'a Evidence<'a>,
    /// What the opponent saw as night fell.
    pub at_dusk: Option<&'a Watch<'a>>,
    pub unsure: &'a Unsure,
}

/// What the evidence leaves open, which turns a violation into a query.
#[derive(Default)]
pub struct Unsure {
    pub is_save: bool,
    /// An earlier move went unread, so units may not have begun this one where the arbiter has them.
    pub is_lost: bool,
    /// Those that were under fire in a save.
    pub units: FxHashSet<UnitKey>,
    /// Regiments that may have ridden to where they stand in the charge phase.
    pub chargers: FxHashSet<UnitKey>,
    /// Where fighting may have moved or removed units after the movement phase.
    pub spots: Vec<Hex>,
}

impl Unsure {
    /// A unit within this many hexes of the fighting may have lost its screen or its battalion to it.
    const DISTURBED: u32 = 5;

    fn reason(&self, unit: &Counter, related: &[UnitKey], occasion: Occasion) -> Option<&'static str> {
        if self.is_lost {
            return Some("an earlier move went unread, so the position before this one is not certain");
        }
        let is_timed = matches!(occasion, Occasion::AfterMovement | Occasion::Deed(Deed::Detach { .. }));
        let is_disturbed = self.units.contains(&unit.key)
            || related.iter().any(|key| self.units.contains(key) || self.chargers.contains(key))
            || self.spots.iter().any(|spot| spot.distance(unit.at) <= Self::DISTURBED);
        (is_timed && is_disturbed)
            .then_some("a save shows the end of the turn, and charges or fighting may have brought it about")
    }
}

impl Judge<'_> {
    pub fn consider(&self, unit: &Counter, occasion: Occasion, judgement: &mut Judgement) {
        let facts = Facts::new(self.evidence);
        for entry in &self.book.rules {
            match self.run(entry, facts, unit, occasion) {
                None => {}
                Some(Verdict::Flag(flag)) => judgement.rulings.push(Ruling {
                    finding: self.finding(entry, unit, occasion, flag),
                    for_sender: !matches!(occasion, Occasion::Deed(Deed::Shift(shift)) if !shift.is_seen),
                    for_opponent: self.for_opponent(entry, unit, occasion),
                }),
                Some(Verdict::NotChecked { reason, for_umpire }) => {
                    let skipped = NotChecked { rule: entry.id.clone(), reason };
                    if !judgement.not_checked.contains(&skipped) {
                        judgement.not_checked.push(skipped);
                    }
                    judgement.rulings.extend(for_umpire.map(|flag| Ruling {
                        finding: self.finding(
                            entry,
                            unit,
                            occasion,
                            Flag { doubtful: true, advice: None, ..flag },
                        ),
                        for_sender: false,
                        for_opponent: ForOpponent::Withheld,
                    }));
                }
            }
        }
    }

    /// `None` if the rule cannot be judged by machine on this evidence.
    pub fn check_of<'e>(&self, entry: &'e BookRule) -> Option<&'e dyn Check> {
        entry.check.as_deref().filter(|_| !self.unsure.is_save || entry.in_save.is_run())
    }

    fn run(&self, entry: &BookRule, facts: Facts, unit: &Counter, occasion: Occasion) -> Option<Verdict> {
        let (check, facts) = (self.check_of(entry)?, facts.in_terms(&entry.terms));
        let mut verdict = run(check, facts, unit, occasion)?;
        if let Verdict::Flag(flag) = &mut verdict
            && self.unsure.is_save
            && !flag.doubtful
            && run(check, facts.with_points_spent(), unit, occasion).is_none()
        {
            flag.doubtful = true;
            flag.message += " That counts the cheapest way, since a save does not show what a move cost. Had it points left?";
        }
        Some(verdict)
    }

    fn for_opponent(&self, entry: &BookRule, unit: &Counter, occasion: Occasion) -> ForOpponent {
        if !self.evidence.scenario.fog {
            return ForOpponent::Same;
        }
        let witness = Witness::new(self.at_dusk);
        let facts = Facts::new(self.evidence).witnessed_by(&witness);
        let his_own = unit.side != facts.side || matches!(occasion, Occasion::Prisoners);
        let passed_by = || match occasion {
            Occasion::Deed(deed) => {
                deed.march().is_some_and(|march| march.hexes().any(|hex| facts.in_view(hex)))
            }
            _ => false,
        };
        if !(his_own || facts.in_view(unit.at) || passed_by()) {
            return ForOpponent::Withheld;
        }
        let Some(Verdict::Flag(flag)) = self.run(entry, facts, unit, occasion) else {
            return ForOpponent::Withheld;
        };
        let finding = self.finding(entry, unit, occasion, Flag { advice: None, ..flag });
        if witness.is_sure() && (his_own || finding.hexes.iter().all(|hex| facts.in_view(*hex))) {
            ForOpponent::Witnessed(finding.into())
        } else {
            ForOpponent::Withheld
        }
    }

    fn finding(&self, entry: &BookRule, unit: &Counter, occasion: Occasion, flag: Flag) -> Finding {
        let Evidence { scenario, state, phase, .. } = *self.evidence;
        let mut related: Vec<&Unit> = flag.related.iter().map(|key| &state.position[*key].unit).collect();
        let mut level = entry.level.min(match (flag.blameless, flag.doubtful) {
            (true, _) => Level::Note,
            (_, true) => Level::Query,
            _ => Level::Violation,
        });
        let mut message = flag.message;
        message.extend(flag.advice.map(|advice| format!(" {advice}")));

        if let Some(reason) =
            self.unsure.reason(unit, &flag.related, occasion).filter(|_| level == Level::Violation)
        {
            level = Level::Query;
            message += &format!(" This is only a query, because {reason}.");
        }
        let mut assumed = Vec::new();
        if level == Level::Violation {
            // A unit that is really routed is not blamed for where it stands.
            let is_leap = matches!(occasion, Occasion::Deed(Deed::Move(march)) if march.leap.is_some());
            let standing =
                (is_leap || matches!(occasion, Occasion::AfterMovement)).then_some(Assumption::State);
            let seen_from_afar =
                related.iter().any(|other| other.side != unit.side && other.at.distance(unit.at) > 1);
            assumed.extend((scenario.fog && seen_from_afar).then_some(Assumption::Sight));
            let involved = [&related[..], &[unit]].concat();
            assumed.extend(entry.rests_on.iter().copied().chain(flag.rests_on).chain(standing));
            assumed.retain(|value| state.is_guess(scenario, *value, &involved));
            assumed.sort_unstable();
            assumed.dedup();
        }
        if !assumed.is_empty() {
            level = Level::Query;
            let names: Vec<_> = assumed.iter().map(Assumption::to_string).collect();
            message += &format!(
                " This is only a query until both sides confirm what the scenario assumes: {}.",
                names.join(", ")
            );
        }

        let offends = unit.side == state.in_hand.sender();
        related.extend((!offends).then_some(&unit.unit));
        let cite = |unit: &Unit| Related {
            side: scenario.sides[unit.side].clone(),
            id: unit.id.clone(),
            at: unit.at,
        };
        Finding {
            units: offends.then(|| unit.id.clone()).into_iter().collect(),
            hexes: if flag.hexes.is_empty() { vec![unit.at] } else { flag.hexes },
            phase: Some(phase),
            target: if let Occasion::Deed(deed) = occasion { deed.target() } else { None },
            related: related.into_iter().map(cite).collect(),
            measured: flag.measure.map(|(figure, _)| figure),
            limit: flag.measure.map(|(_, limit)| limit),
            penalty: Some(entry.penalty).filter(|points| *points > 0 && level == Level::Violation),
            assumed,
            ..Finding::new(&entry.id, &entry.clause, level, message)
        }
    }
}

fn run(check: &dyn Check, facts: Facts, unit: &Counter, occasion: Occasion) -> Option<Verdict> {
    match occasion {
        Occasion::Deed(deed) => check.on_deed(facts, unit, deed),
        Occasion::AfterMovement => check.after_movement(facts, unit).filter(|_| {
            // If only the enemy's fire put it in the wrong, it answers only for what it could do afterwards.
            facts.hit_on_the_move(unit).is_none_or(|(unhurt, since)| {
                check.after_movement(facts, &unhurt).is_some() || check.after_movement(since, unit).is_some()
            })
        }),
        Occasion::AfterAttacks => check.after_attacks(facts, unit),
        Occasion::AfterMelee => check.after_melee(facts, unit),
        Occasion::Prisoners => check.on_prisoners(facts, unit),
    }
}
