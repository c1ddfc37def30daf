//! Runs the book's checks on a unit, and turns what they flag into findings.

use rustc_hash::FxHashSet;

use super::{Judgement, Ruling, Told};
use crate::geometry::Hex;
use crate::hexgame::model::{Assumption, Counter, FlagTable, Unit, UnitKey, Watch};
use crate::hexgame::rules::{
    Check, Deed, Facts, Flag, HexBook, HexRule, RuleContext, Shift, UnseenEnemies, Verdict, Witness,
};
use crate::ruling::{Finding, Level, NotChecked, Related};

#[derive(Clone, Copy)]
pub enum Occasion<'a> {
    Deed(&'a Deed),
    AfterMovement,
    AfterAttacks,
    AfterMelee,
    Prisoners,
}

pub struct Judge<'a> {
    pub book: &'a HexBook,
    pub context: &'a RuleContext<'a>,
    /// What the opponent saw as night fell.
    pub at_dusk: Option<&'a Watch<'a>>,
    pub unsure: &'a Unsure,
    pub flags: &'a FlagTable,
    /// The hidden enemy has been taken off the map.
    pub is_dry_run: bool,
}

/// What the evidence leaves open, which turns a violation into a query.
#[derive(Default)]
pub struct Unsure {
    pub is_save: bool,
    /// An earlier move went unread, so units may not have begun this one where the arbiter has them.
    pub is_lost: bool,
    /// That move was the opponent's. The sender's own unread move never lowers a finding against him.
    pub is_lost_by_opponent: bool,
    /// The sender played on from another file than the one that was judged.
    pub is_other_file: bool,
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

    fn reason(
        &self,
        check: &dyn Check,
        unit: &Counter,
        related: &[UnitKey],
        occasion: Occasion,
    ) -> Option<&'static str> {
        if self.is_lost_by_opponent {
            return Some("an earlier move went unread, so the position before this one is not certain");
        }
        if self.is_other_file && matches!(occasion, Occasion::Deed(Deed::Move(_))) && self.is_save {
            return Some("the last move was judged from one file and played on from another");
        }
        let is_timed = matches!(occasion, Occasion::AfterMovement | Occasion::Deed(Deed::Detach { .. }));
        // Losses change nothing that is plain to see.
        let was_hit = |key: &UnitKey| self.units.contains(key) && !check.is_plain_to_see();
        let is_disturbed = was_hit(&unit.key)
            || related.iter().any(|key| was_hit(key) || self.chargers.contains(key))
            || self.spots.iter().any(|spot| spot.distance(unit.at) <= Self::DISTURBED);
        (is_timed && is_disturbed)
            .then_some("a save shows the end of the turn, and charges or fighting may have brought it about")
    }
}

impl Judge<'_> {
    pub fn consider(&self, unit: &Counter, occasion: Occasion, judgement: &mut Judgement) {
        for entry in &self.book.rules {
            let Some(check) = self.check_of(entry) else { continue };
            let unseen = if self.is_narrow() { check.unseen_enemies() } else { UnseenEnemies::Ignored };
            let found = match unseen {
                UnseenEnemies::Decide => None,
                _ => self.rule_on(entry, unit, occasion, judgement),
            };
            if unseen != UnseenEnemies::Ignored && !self.is_dry_run {
                let worse =
                    self.for_umpire(entry, unit, occasion).filter(|finding| Some(finding.level) > found);
                judgement.rulings.extend(worse.map(Ruling::for_umpire));
            }
        }
    }

    fn is_narrow(&self) -> bool {
        self.context.every_enemy.is_some()
    }

    /// Judges by what the sender knows. Returns the level of the finding, if there is one.
    fn rule_on(
        &self,
        entry: &HexRule,
        unit: &Counter,
        occasion: Occasion,
        judgement: &mut Judgement,
    ) -> Option<Level> {
        let facts = Facts::new(self.context);
        match self.run(entry, facts, unit, occasion)? {
            Verdict::Flag(flag) => {
                let finding = self.finding(entry, facts, unit, occasion, flag);
                let level = finding.level;
                judgement.rulings.push(Ruling {
                    finding,
                    for_sender: self.for_sender(entry, unit, occasion),
                    for_opponent: self.for_opponent(entry, unit, occasion),
                });
                Some(level)
            }
            Verdict::NotChecked { reason, for_umpire } => {
                let skipped = NotChecked { rule: entry.id.clone(), reason };
                if !judgement.not_checked.contains(&skipped) {
                    judgement.not_checked.push(skipped);
                }
                let query =
                    for_umpire.map(|flag| self.finding(entry, facts, unit, occasion, flag.for_umpire()));
                judgement.rulings.extend(query.map(Ruling::for_umpire));
                None
            }
        }
    }

    /// In the narrow view: judges by all that the sender's game may have shown him.
    fn for_umpire(&self, entry: &HexRule, unit: &Counter, occasion: Occasion) -> Option<Finding> {
        let facts = Facts::new(self.context).with_every_enemy();
        let flag = match self.run(entry, facts, unit, occasion)? {
            Verdict::Flag(flag) => flag,
            Verdict::NotChecked { for_umpire, .. } => for_umpire?.for_umpire(),
        };
        Some(self.finding(entry, facts, unit, occasion, flag))
    }

    /// `None` if the rule cannot be judged by machine on this evidence.
    pub fn check_of<'e>(&self, entry: &'e HexRule) -> Option<&'e dyn Check> {
        entry.check.as_deref().filter(|_| !self.unsure.is_save || entry.in_save.given(self.flags).is_run())
    }

    fn run(&self, entry: &HexRule, facts: Facts, unit: &Counter, occasion: Occasion) -> Option<Verdict> {
        let check = self.check_of(entry)?;
        let facts = facts.in_terms(&entry.terms);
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

    fn for_sender(&self, entry: &HexRule, unit: &Counter, occasion: Occasion) -> Told<Finding> {
        let facts = Facts::new(self.context);
        let is_enemy = unit.side != facts.side;
        let reworded = |occasion| {
            let facts = facts.worded_for(facts.side);
            let Some(Verdict::Flag(flag)) = self.run(entry, facts, unit, occasion) else {
                return Told::Withheld;
            };
            Some(self.finding(entry, facts, unit, occasion, flag)).into()
        };
        match occasion {
            Occasion::Deed(Deed::Shift(shift)) if !shift.is_seen => Told::Withheld,
            _ if !self.is_narrow() => Told::Same,
            // He is not shown an enemy's exact strength, nor whether it has changed.
            Occasion::Deed(Deed::Shift(shift)) if is_enemy => {
                reworded(Occasion::Deed(&Deed::Shift(Shift { lost: 0, grew: None, ..shift.clone() })))
            }
            Occasion::Deed(Deed::Result(_)) if is_enemy => Told::Withheld,
            _ => reworded(occasion),
        }
    }

    fn for_opponent(&self, entry: &HexRule, unit: &Counter, occasion: Occasion) -> Told<Finding> {
        if !self.context.scenario.fog {
            return Told::Same;
        }
        let witness = Witness::new(self.at_dusk);
        let mut facts = Facts::new(self.context).witnessed_by(&witness);
        let his_own = unit.side != facts.side || matches!(occasion, Occasion::Prisoners);
        if self.is_narrow() {
            facts = facts.worded_for(facts.side.enemy());
            if !his_own && !self.check_of(entry).is_some_and(Check::is_plain_to_see) {
                return Told::Withheld;
            }
        }
        let passed_by = || match occasion {
            Occasion::Deed(deed) => {
                deed.march().is_some_and(|march| march.hexes().any(|hex| facts.in_view(hex)))
            }
            _ => false,
        };
        // In a save these turn on what the unit was before the move, when it may have been hidden.
        let looks_back = self.unsure.is_save
            && !self.is_narrow()
            && (self.unsure.units.contains(&unit.key)
                || matches!(occasion, Occasion::Deed(Deed::Detach { .. })));
        if !(his_own || facts.in_view(unit.at) || passed_by())
            || looks_back && !facts.in_view(facts.journey(unit).start)
        {
            return Told::Withheld;
        }
        let Some(Verdict::Flag(flag)) = self.run(entry, facts, unit, occasion) else {
            return Told::Withheld;
        };
        let finding = self.finding(entry, facts, unit, occasion, Flag { advice: None, ..flag });
        let is_proved = witness.is_sure() && (his_own || finding.hexes.iter().all(|hex| facts.in_view(*hex)));
        is_proved.then_some(finding).into()
    }

    fn finding(
        &self,
        entry: &HexRule,
        facts: Facts,
        unit: &Counter,
        occasion: Occasion,
        flag: Flag,
    ) -> Finding {
        let RuleContext { scenario, state, phase, .. } = *self.context;
        let mut related: Vec<&Unit> = flag.related.iter().map(|key| &state.position[*key].unit).collect();
        let mut level = entry.level.min(match (flag.blameless, flag.doubtful) {
            (true, _) => Level::Note,
            (_, true) => Level::Query,
            _ => Level::Violation,
        });
        let mut message = flag.message;
        if facts.is_nameless(unit) && message.starts_with(unit.description()) {
            message[..1].make_ascii_uppercase();
        }
        message.extend(flag.advice.map(|advice| format!(" {advice}")));

        if let Some(reason) = self
            .check_of(entry)
            .and_then(|check| self.unsure.reason(check, unit, &flag.related, occasion))
            .filter(|_| level == Level::Violation)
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
            assumed.extend(
                (scenario.fog && seen_from_afar && facts.sure_range().is_none()).then_some(Assumption::Sight),
            );
            let involved = [&related[..], &[unit]].concat();
            assumed.extend(entry.rests_on.iter().copied().chain(flag.rests_on).chain(standing));
            assumed.retain(|value| state.is_guess(scenario, *value, &involved));
            let is_ground_unknown =
                flag.hexes.iter().chain([&unit.at]).any(|hex| scenario.map.is_unknown(*hex));
            assumed.extend(is_ground_unknown.then_some(Assumption::Map));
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
            id: (!facts.is_nameless(unit)).then(|| unit.id.clone()),
            at: unit.at,
        };
        Finding {
            units: (offends && !facts.is_nameless(unit)).then(|| unit.id.clone()).into_iter().collect(),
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
