//! Asks each of the book's rules about a unit, and has what they find graded.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use crate::geometry::Hex;
use crate::hexgame::model::{Counter, FlagTable, Lights, Outlook, Presence, SetUpBreach, UnitKey, Watch};
use crate::hexgame::play::grade::{Grade, Grader, Unsure};
use crate::hexgame::play::judgement::{AttackMade, Defender, Extent, Judgement, RuleId, Ruling, Topic};
use crate::hexgame::play::lookout::Lookout;
use crate::hexgame::play::unsettled::weigh;
use crate::hexgame::rules::{
    Breach, Check, Deed, Facts, Group, HexBook, HexRule, Mention, Occasion, Question, RuleContext, Verdict,
};
use crate::input::limits;
use crate::ruling::Level;

const SET_UP: &str = "The scenario's own set-up breaks this rule. Nobody is blamed until such a unit attacks, or \
    moves to another place that breaks it.";

const OUT_OF_STEPS: &str =
    "The club's own rules ran too long on this move, so this one was not checked to the end.";

const OUT_OF_BUDGET: &str = "Judging this move ran too long, so this rule was not checked to the end.";

/// What asking the rules has come to so far.
pub struct Findings {
    pub judgement: Judgement,
    /// The rules that this evidence can be judged by, and that have not run out of steps, by their places in the book.
    pub asked: Vec<usize>,
    /// The units that still stand as the scenario's designer left them, each with the rule that this breaks.
    pub set_up: FxHashSet<(UnitKey, usize)>,
}

/// Which of the book's rules are asked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Asking {
    AllRules,
    /// Only the rules that a club wrote itself, for a deed that a save merely suggests. Each built-in rule says for
    /// itself what it makes of a save.
    ClubsOwn,
}

/// All that is needed to ask a rule and grade its answer, at one moment of a move.
pub struct Judge<'a, 'scenario> {
    pub book: &'a HexBook,
    pub context: &'a RuleContext<'a>,
    pub lookout: &'a Lookout<'scenario>,
    pub unsure: &'a Unsure,
    pub flags: &'a FlagTable,
    /// All the ground that the sender's game may show him. Few moves need it.
    pub possible_sight: &'a OnceCell<Watch<'scenario>>,
    pub outlook: Outlook,
}

impl<'a> Judge<'a, '_> {
    /// Asks the rules about one unit, and adds each ruling or gap to `findings`.
    pub fn consider(&self, unit: &Counter, occasion: Occasion, asking: Asking, findings: &mut Findings) {
        crate::input::stop_if_abandoned();
        // Prisoners count for nothing in a club's rules, but the ground still binds them.
        let is_marching_prisoner =
            unit.presence() == Presence::Prisoner && matches!(occasion, Occasion::Deed(_));
        if self.context.journal.budget.left() == 0 {
            for place in std::mem::take(&mut findings.asked) {
                findings.judgement.replace_gap(RuleId::Book(place), Extent::Part, OUT_OF_BUDGET);
            }
        }
        let is_crowded = self.context.state.position.is_past_stack_limit(unit);
        let is_light_in_doubt = !self.outlook.possible.is_one();
        let mut given_up = Vec::new();
        for &place in &findings.asked {
            let entry = &self.book.rules[place];
            let Some(check) = entry.check.as_deref() else { continue };
            let is_left_out = asking == Asking::ClubsOwn && !entry.is_clubs_own();
            if is_left_out || (is_marching_prisoner && !entry.is_common()) {
                continue;
            }
            let rule = RuleId::Book(place);
            if is_crowded && !entry.is_common() {
                let most = limits::STACK;
                let reason =
                    format!("It is not checked in a hex that holds more than the limit of {most} units.");
                findings.judgement.replace_gap(rule, Extent::Part, &reason);
                continue;
            }
            let question = Question { check, facts: self.facts_for(entry, check), unit, occasion };
            if is_light_in_doubt && entry.turns_on_light() {
                self.consider_in_each_light(place, question, &mut findings.judgement);
                continue;
            }
            match question.ask() {
                None => {}
                Some(Verdict::Breach(breach)) => match self.set_up(entry, question, &breach) {
                    Some(set_up) => {
                        findings.set_up.insert((unit.key, place));
                        if !set_up.is_noted {
                            findings.judgement.rulings.push(self.set_up_note(rule, question));
                        }
                    }
                    None => findings.judgement.rulings.extend(self.graded(place, question, *breach)),
                },
                Some(Verdict::NotChecked(_)) if entry.from.is_none() && question.facts.is_out_of_steps() => {
                    findings.judgement.add_gap(rule, Extent::Part, OUT_OF_STEPS);
                    given_up.push(place);
                }
                // Every save's report says already that such attacks are checked only in part.
                Some(Verdict::NotChecked(_)) if self.unsure.deduction(unit, occasion).is_some() => {}
                Some(Verdict::NotChecked(reason)) => findings.judgement.add_gap(rule, Extent::Unit, reason),
            }
        }
        if !given_up.is_empty() {
            findings.asked.retain(|place| !given_up.contains(place));
        }
    }

    /// For a turn whose light no save has settled yet.
    fn consider_in_each_light(&self, place: usize, question: Question, judgement: &mut Judgement) {
        let mut holds_in = Lights::default();
        let mut found = None;
        for light in self.outlook.possible.iter() {
            let question = Question { facts: question.facts.in_light(light), ..question };
            match question.ask() {
                Some(Verdict::Breach(breach)) => {
                    holds_in = holds_in.with(light);
                    found.get_or_insert((question, breach));
                }
                Some(Verdict::NotChecked(reason)) if self.outlook.plausible.has(light) => {
                    judgement.add_gap(RuleId::Book(place), Extent::Unit, reason);
                }
                Some(Verdict::NotChecked(_)) | None => {}
            }
        }
        let Some((question, breach)) = found else { return };
        if self.set_up(&self.book.rules[place], question, &breach).is_none()
            && let Some(ruling) = self.graded(place, question, *breach)
        {
            weigh(ruling, holds_in, self.outlook, self.book, judgement);
        }
    }

    /// Has a breach's level decided. `None` if grading finds that it is plainly explained.
    fn graded(&self, place: usize, question: Question, breach: Breach) -> Option<Ruling> {
        let Self { book, unsure, flags, context, .. } = *self;
        let grader = Grader {
            entry: &book.rules[place],
            question,
            breach: &breach,
            unsure,
            flags,
            state: context.state,
        };
        let grade = grader.grade()?;
        Some(self.ruling(RuleId::Book(place), question, breach, grade))
    }

    /// What a rule may know.
    pub fn facts_for(&self, entry: &'a HexRule, check: &dyn Check) -> Facts<'a> {
        let facts = Facts::new(self.context).in_terms(&entry.terms);
        if !self.context.knows_only_sure_sight || !check.counts_possible_sightings() {
            return facts;
        }
        facts.with_possible_sight(
            self.possible_sight.get_or_init(|| self.lookout.possible_sight(self.context.state)),
        )
    }

    /// If the scenario's designer left the unit in this very breach, the note of that.
    ///
    /// A breach that turned on an enemy who was then unseen counts only while that enemy stays put. Otherwise the note
    /// would tell of a hidden unit.
    fn set_up<'u>(
        &self,
        entry: &HexRule,
        question: Question<'u>,
        breach: &Breach,
    ) -> Option<&'u SetUpBreach> {
        let has_stayed = |unit: &Counter| unit.memory.moved.is_none() && unit.memory.arrived.is_none();
        if !matches!(question.occasion, Occasion::AfterMovement) || !has_stayed(question.unit) {
            return None;
        }
        let set_up = question.unit.memory.set_up.iter().find(|set_up| set_up.rule == entry.id)?;
        let is_same =
            set_up.was_known || breach.related().all(|other| has_stayed(self.context.unit(other.key)));
        is_same.then_some(set_up)
    }

    fn set_up_note(&self, rule: RuleId, question: Question) -> Ruling {
        let breach = Breach::new("began the battle so.").requires(SET_UP).shared_by(Group::Army);
        self.ruling(rule, question, breach, Grade::certain(Level::Note))
    }

    fn ruling(&self, rule: RuleId, question: Question, breach: Breach, grade: Grade) -> Ruling {
        Ruling {
            rule,
            topic: Topic::Unit(Mention::of(question.unit)),
            phase: Some(self.context.phase),
            attack: self.attack_made(question),
            seen_at: self.seen_at(question, &breach),
            breach,
            grade,
        }
    }

    fn attack_made(&self, question: Question) -> Option<AttackMade> {
        let Occasion::Deed(deed) = question.occasion else { return None };
        let (attack, target) = (deed.attack()?, deed.target()?);
        let mut defender = Defender::Nobody;
        for enemy in self.context.state.position.near(question.unit.side.enemy(), target, 0) {
            if self.context.known.contains(&enemy.key) {
                defender = Defender::Known;
                break;
            }
            // A typed attack on a hidden enemy is a shot in the dark, and is worded like one at an empty hex.
            if self.unsure.is_save {
                defender = Defender::Unknown;
            }
        }
        Some(AttackMade { attack, target, defender })
    }

    /// Where the unit's enemy saw it, if he did. Orders show a unit's whole way, so it may have been seen in passing. A
    /// save shows only where it ends.
    fn seen_at(&self, question: Question, breach: &Breach) -> Option<Hex> {
        let Question { facts, unit, occasion, .. } = question;
        if unit.presence() == Presence::Prisoner {
            return Some(unit.at);
        }
        if unit.side != facts.side {
            let is_seen = self.context.known.contains(&unit.key)
                && breach
                    .hexes
                    .iter()
                    .all(|hex| *hex == unit.at || self.lookout.sender_sees(self.context.state, *hex));
            return is_seen.then_some(unit.at);
        }
        // A save does not show by which hex a unit left the map.
        if self.unsure.is_save && matches!(occasion, Occasion::Deed(Deed::Exit)) {
            return None;
        }
        let mut hexes = vec![unit.at];
        if let Occasion::Deed(deed) = occasion
            && let Some(march) = deed.march()
            && !self.unsure.is_save
        {
            hexes.extend(march.path.iter().rev().chain([&march.from]));
        }
        hexes.into_iter().find(|hex| self.lookout.opponent_sees(*hex))
    }
}
