//! Runs the book's checks on a unit, and turns what they flag into findings.

mod excuses;
mod guesses;

use self::excuses::Excuse;
pub use self::excuses::{Deduction, Unsure};

use super::{Judgement, Ruling, Told};
use crate::hexgame::model::{Assumption, Counter, FlagTable, Presence, SetUpBreach, Unit, Watch};
use crate::hexgame::rules::{
    Check, Deed, Facts, Flag, HexBook, HexRule, RuleContext, Shift, Supposition, UnseenEnemies, Verdict,
    Witness,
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

/// One rule's question about one unit, which can be asked again under a supposition.
#[derive(Clone, Copy)]
struct Trial<'a> {
    check: &'a dyn Check,
    facts: Facts<'a>,
    unit: &'a Counter,
    occasion: Occasion<'a>,
}

impl Trial<'_> {
    fn clears(self, supposition: Supposition) -> bool {
        let facts = self.facts.supposing(&supposition);
        let unit = if let Supposition::Unit(unit) = &supposition { unit } else { self.unit };
        run(self.check, facts, unit, self.occasion).is_none()
    }

    fn clears_if(self, change: impl FnOnce(&mut Counter)) -> bool {
        let mut unit = self.unit.clone();
        change(&mut unit);
        self.clears(Supposition::Unit(unit))
    }
}

const SET_UP: &str = "The scenario's own set-up breaks this rule. Nobody is blamed until such a unit attacks, or \
    moves to another place that breaks it.";

impl Judge<'_> {
    pub fn consider(&self, unit: &Counter, occasion: Occasion, judgement: &mut Judgement) {
        crate::input::stop_if_abandoned();
        for (place, entry) in self.book.rules.iter().enumerate() {
            if judgement.given_up.contains(&place) {
                continue;
            }
            let is_out_of_steps = Facts::new(self.context).is_out_of_steps();
            let gaps = judgement.not_checked.len();
            // Prisoners count for nothing in a club's rules, but the ground still binds them.
            let is_exempt = unit.presence() == Presence::Prisoner
                && matches!(occasion, Occasion::Deed(_))
                && !entry.is_common();
            let Some(check) = self.check_of(entry).filter(|_| !is_exempt) else { continue };
            let unseen = if self.is_narrow() { check.unseen_enemies() } else { UnseenEnemies::Ignored };
            let found = match unseen {
                UnseenEnemies::Decide => None,
                _ => self.rule_on(entry, unit, occasion, judgement),
            };
            if is_out_of_steps && entry.from.is_none() && judgement.not_checked.len() > gaps {
                judgement.given_up.insert(place);
            }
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
            Verdict::Flag(flag) if self.set_up(entry, unit, occasion, &flag).is_some() => {
                judgement.set_up_breaches.push((unit.key, entry.id.clone()));
                let is_noted = self.set_up(entry, unit, occasion, &flag)?.is_noted;
                judgement.rulings.extend((!is_noted).then(|| self.set_up_note(entry, unit)));
                None
            }
            Verdict::Flag(flag) => {
                let notice = flag.notice.filter(|_| self.context.scenario.fog);
                let finding = self.finding(entry, facts, unit, occasion, flag);
                let level = finding.level;
                let for_opponent = match notice {
                    Some(notice) => Some(Finding::new(&entry.id, &entry.clause, level, notice.into())).into(),
                    None => self.for_opponent(entry, unit, occasion),
                };
                judgement.rulings.push(Ruling {
                    finding,
                    for_sender: self.for_sender(entry, unit, occasion),
                    for_opponent,
                });
                Some(level)
            }
            // Every save's report says already that such attacks are checked only in part.
            Verdict::NotChecked { .. }
                if self.unsure.deduction(unit, occasion).is_some() && !facts.is_out_of_steps() =>
            {
                None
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
        self.set_up(entry, unit, occasion, &flag)
            .is_none()
            .then(|| self.finding(entry, facts, unit, occasion, flag))
    }

    /// The breach as the scenario's designer left it. One that turned on an enemy who was then unseen counts
    /// only while that enemy stays put, or the note would tell of a hidden one.
    fn set_up<'u>(
        &self,
        entry: &HexRule,
        unit: &'u Counter,
        occasion: Occasion,
        flag: &Flag,
    ) -> Option<&'u SetUpBreach> {
        let has_stayed = |unit: &Counter| unit.memory.moved.is_none() && unit.memory.arrived.is_none();
        let breach = unit.memory.set_up.iter().find(|breach| breach.rule == entry.id)?;
        let is_same = breach.was_known || flag.related.iter().all(|key| has_stayed(self.context.unit(*key)));
        (matches!(occasion, Occasion::AfterMovement) && has_stayed(unit) && is_same).then_some(breach)
    }

    fn set_up_note(&self, entry: &HexRule, unit: &Counter) -> Ruling {
        let finding = Finding {
            units: vec![unit.id.clone()],
            hexes: vec![unit.at],
            phase: Some(self.context.phase),
            ..Finding::new(&entry.id, &entry.clause, Level::Note, SET_UP.into())
        };
        let for_opponent = if self.context.scenario.fog { Told::Withheld } else { Told::Same };
        Ruling { finding, for_sender: Told::Same, for_opponent }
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
        {
            let excuse = self.unsure.excuse(Trial { check, facts, unit, occasion }, flag);
            let deduction = self.unsure.deduction(unit, occasion);
            flag.message.extend(deduction.map(|deduction| format!(" {}", deduction.how)));
            let question = match excuse {
                Some(Excuse::Plain) => return None,
                Some(Excuse::Possible(question)) => Some(question),
                None => deduction
                    .filter(|deduction| deduction.is_likely && !flag.doubtful)
                    .map(|_| "That makes it likely, and does not prove it."),
            };
            flag.doubtful |= question.is_some();
            flag.message.extend(question.map(|question| format!(" {question}")));
        }
        Some(verdict)
    }

    fn for_sender(&self, entry: &HexRule, unit: &Counter, occasion: Occasion) -> Told<Finding> {
        let facts = Facts::new(self.context);
        let is_enemy = unit.side != facts.side;
        let reworded = |occasion| {
            let facts = if self.is_narrow() { facts.worded_for(facts.side) } else { facts };
            let Some(Verdict::Flag(flag)) = self.run(entry, facts, unit, occasion) else {
                return Told::Withheld;
            };
            Some(self.finding(entry, facts, unit, occasion, flag)).into()
        };
        match occasion {
            Occasion::Deed(Deed::Shift(shift)) if !shift.is_seen => Told::Withheld,
            _ if self
                .unsure
                .deduction(unit, occasion)
                .is_some_and(|deduction| deduction.is_hidden_from_sender) =>
            {
                Told::Withheld
            }
            // Seeing an enemy does not show its fatigue.
            Occasion::Deed(Deed::Shift(shift))
                if shift.tired.is_some() && self.context.scenario.fog && !self.is_narrow() =>
            {
                reworded(Occasion::Deed(&Deed::Shift(Shift { tired: None, ..shift.clone() })))
            }
            _ if !self.is_narrow() => Told::Same,
            // He is not shown an enemy's exact strength, nor whether it has changed.
            Occasion::Deed(Deed::Shift(shift)) if is_enemy => {
                let seen = Shift { lost: 0, grew: None, tired: None, is_shaken: false, ..shift.clone() };
                reworded(Occasion::Deed(&Deed::Shift(seen)))
            }
            Occasion::Deed(Deed::Result(_)) if is_enemy => Told::Withheld,
            _ => reworded(occasion),
        }
    }

    fn for_opponent(&self, entry: &HexRule, unit: &Counter, occasion: Occasion) -> Told<Finding> {
        if !self.context.scenario.fog {
            return Told::Same;
        }
        // That no other unit could have fired would tell him where the hidden ones are not.
        if self.unsure.is_save && matches!(occasion, Occasion::Deed(Deed::Fire { .. }))
            || self.unsure.deduction(unit, occasion).is_some_and(|deduction| deduction.is_hidden_from_sender)
        {
            return Told::Withheld;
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
            && (self.unsure.hit.contains_key(&unit.key)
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
        let mut message = flag.message.clone();
        if facts.is_nameless(unit) && message.starts_with(unit.description()) {
            message[..1].make_ascii_uppercase();
        }
        message.extend(flag.advice.iter().map(|advice| format!(" {advice}")));

        if let Some(reason) = self.unsure.doubt_of_position(occasion).filter(|_| level == Level::Violation) {
            level = Level::Query;
            message += &format!(" This is only a query, because {reason}.");
        }
        let trial = self.check_of(entry).map(|check| Trial {
            check,
            facts: facts.in_terms(&entry.terms),
            unit,
            occasion,
        });
        let assumed = trial
            .filter(|_| level == Level::Violation)
            .map(|trial| self.guesses(entry, trial, &flag))
            .unwrap_or_default();
        if !assumed.is_empty() {
            level = Level::Query;
            let names: Vec<_> = assumed.iter().map(Assumption::to_string).collect();
            message += &format!(
                " This is only a query until both sides confirm what the scenario assumes: {}.",
                names.join(", ")
            );
        }

        if level == Level::Violation && entry.penalty_levels > 0 {
            message += &format!(" Levels of victory that it costs: {}.", entry.penalty_levels);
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
