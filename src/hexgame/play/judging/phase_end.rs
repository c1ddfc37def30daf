//! What is judged and remembered as a phase or a file ends.

use super::{Enemies, Judging};
use crate::hexgame::model::{Attack, Phase, Trust, UnitKey};
use crate::hexgame::play::judgement::{Extent, RuleId, Ruling, Topic};
use crate::hexgame::rules::{Occasion, Verdict};
use crate::ruling::{Level, Side};

impl Judging<'_> {
    /// Asks the rules that wait for the end of this phase, such as those on where units stand.
    pub fn end_phase(&mut self) {
        let mut army = self.state.position.keys_of(self.side);
        match self.phase {
            Phase::Movement => {
                self.judge(&army, Occasion::AfterMovement);
                self.record_set_up(&army);
                self.record_offences(&army);
                let parties: Vec<_> = self.state.position.prisoners().map(|party| party.key).collect();
                self.judge(&parties, Occasion::Prisoners);
                self.deliver_prisoners();
            }
            Phase::DefensiveFire | Phase::OffensiveFire | Phase::Charge => {
                let attack = if self.phase == Phase::Charge { Attack::Charge } else { Attack::Fire };
                army.retain(|key| self.journal.has_made(*key, attack));
                self.judge(&army, Occasion::AfterAttacks);
            }
            Phase::Melee => {
                self.judge(&army, Occasion::AfterMelee);
                self.record_marks(&army);
                for key in army {
                    if self.journal.has_made(key, Attack::Charge) {
                        self.state.position.edit(key).memory.charged = Some(self.state.in_hand.half_turn());
                    }
                }
            }
        }
    }

    /// The sender's prisoners leave the game once they stand where their captor ordered them to.
    fn deliver_prisoners(&mut self) {
        let arrived = self
            .state
            .position
            .prisoners()
            .filter(|party| party.side == self.side && party.memory.ordered_to == Some(party.at));
        for key in arrived.map(|party| party.key).collect::<Vec<_>>() {
            self.state.position.remove(key);
        }
    }

    /// Has each unit remember which rules it broke in the movement phase, since that may bar it from fighting.
    pub(super) fn record_offences(&mut self, army: &[UnitKey]) {
        for key in army {
            self.state.position.edit(*key).memory.offences.clear();
        }
        let is_offence = |ruling: &&Ruling| ruling.is_violation() && ruling.phase == Some(Phase::Movement);
        for ruling in self.findings.judgement.rulings.iter().filter(is_offence) {
            let Some(offender) = ruling.offender(self.side) else { continue };
            let rule = ruling.rule.name(self.book);
            let offences = &mut self.state.position.edit(offender.key).memory.offences;
            if !offences.iter().any(|offence| offence == rule) {
                offences.push(rule.into());
            }
        }
    }

    /// Has each unit keep what the rules want to remember of it until its next turn.
    pub(super) fn record_marks(&mut self, army: &[UnitKey]) {
        let marks = self.with_judge(|judge, findings| {
            let marks_of = |key: &UnitKey| {
                let mark = |place: &usize| {
                    let entry = &judge.book.rules[*place];
                    let check = entry.check.as_deref()?;
                    let mark = check.remember(judge.facts_for(entry, check), judge.context.unit(*key))?;
                    Some((entry.id.clone(), mark))
                };
                findings.asked.iter().filter_map(mark).collect()
            };
            army.iter().map(marks_of).collect::<Vec<_>>()
        });
        for (key, marks) in army.iter().zip(marks) {
            self.state.position.edit(*key).memory.marks = marks;
        }
    }

    /// Ends the game if either army meets one of the book's conditions for that.
    pub(super) fn test_endings(&mut self) {
        let is_enemy_unknown = self.state.trust[self.side.enemy()] == Trust::Lost && !self.unsure.is_save;
        if self.enemies == Enemies::InViewOnly || is_enemy_unknown {
            return;
        }
        for place in self.findings.asked.clone() {
            let sides: Vec<_> =
                Side::BOTH.into_iter().filter(|side| self.meets_ending(place, *side)).collect();
            if !sides.is_empty() {
                self.state.ended_by = Some((self.book.rules[place].id.clone(), sides));
                return;
            }
        }
    }

    fn meets_ending(&mut self, place: usize, side: Side) -> bool {
        let entry = &self.book.rules[place];
        let rule = RuleId::Book(place);
        match self.with_facts(|facts| entry.check.as_ref()?.ends_game(facts.for_side(side))) {
            Some(Verdict::Breach(breach)) => {
                let mut message = breach.deed;
                if let Some(outcome) = entry.ends_in {
                    message = message.then(format!(
                        " The book gives {} a {}, or a draw if both armies meet the rule.",
                        self.scenario.sides[side],
                        outcome.to_string().replace('_', " ")
                    ));
                }
                self.judgement().rulings.push(Ruling::plain(rule, Topic::Game, Level::Note, message));
                true
            }
            // A failure to check the other army is not listed, since it would tell the sender something of that army.
            Some(Verdict::NotChecked(reason)) if side == self.side => {
                self.judgement().add_gap(rule, Extent::Unit, reason);
                false
            }
            _ => false,
        }
    }
}
