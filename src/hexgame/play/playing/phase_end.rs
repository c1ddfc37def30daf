//! What is judged and remembered as a phase or a file ends.

use super::Playing;
use crate::hexgame::model::{Attack, Offence, Phase, UnitKey};
use crate::hexgame::play::judge::Occasion;
use crate::hexgame::play::{Ruling, Told};
use crate::hexgame::rules::{Facts, UnseenEnemies, Verdict};
use crate::rulebook::Outcome;
use crate::ruling::{Finding, Level, NotChecked, Side};

impl Playing<'_> {
    pub(super) fn end_phase(&mut self) {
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

    /// Movement opens a file, so every ruling so far is from this phase.
    fn record_offences(&mut self, army: &[UnitKey]) {
        army.iter().for_each(|key| self.state.position.edit(*key).memory.offences.clear());
        // One that its sender was not told of must not convict the unit later, or he would learn of it.
        let is_offence = |ruling: &&Ruling| {
            ruling.finding.level == Level::Violation && !matches!(ruling.for_sender, Told::Withheld)
        };
        for Ruling { finding, for_opponent, .. } in self.judgement.rulings.iter().filter(is_offence) {
            let Some(key) = finding
                .units
                .first()
                .and_then(|id| self.state.position.find(self.side, id))
                .map(|unit| unit.key)
            else {
                continue;
            };
            let witnessed = matches!(for_opponent, Told::Instead(seen) if seen.level == Level::Violation);
            let offences = &mut self.state.position.edit(key).memory.offences;
            match offences.iter_mut().find(|offence| offence.rule == finding.rule) {
                Some(offence) => offence.witnessed |= witnessed,
                None => offences.push(Offence { rule: finding.rule.clone(), witnessed }),
            }
        }
    }

    pub(super) fn record_marks(&mut self, army: &[UnitKey]) {
        let marks = self.with_judge(|judge, _| {
            let facts = Facts::new(judge.context);
            let marks_of = |key: &UnitKey| {
                let mark = |entry: &crate::hexgame::rules::HexRule| {
                    let check = judge.check_of(entry)?;
                    let facts = match check.unseen_enemies() {
                        UnseenEnemies::Decide => facts.with_every_enemy(),
                        UnseenEnemies::Ignored | UnseenEnemies::AlsoCount => facts,
                    };
                    let mark = check.remember(facts.in_terms(&entry.terms), facts.unit(*key))?;
                    Some((entry.id.clone(), mark))
                };
                judge.book.rules.iter().filter_map(mark).collect()
            };
            army.iter().map(marks_of).collect::<Vec<_>>()
        });
        army.iter().zip(marks).for_each(|(key, marks)| self.state.position.edit(*key).memory.marks = marks);
    }

    /// The fog lifts with the game, so both sides read why it ended.
    pub(super) fn test_endings(&mut self) {
        if self.is_dry_run || self.unsure.is_lost_by_opponent && !self.unsure.is_save {
            return;
        }
        self.state.ended_by = self.with_judge(|judge, judgement| {
            judge.book.rules.iter().find_map(|entry| {
                let check = judge.check_of(entry)?;
                let mut sides = Vec::new();
                for side in Side::BOTH {
                    match check.ends_game(Facts::new(judge.context).for_side(side)) {
                        Some(Verdict::Flag(flag)) => {
                            let gets = |outcome: Outcome| {
                                format!(
                                    " The book gives {} a {}, or a draw if both armies meet the rule.",
                                    judge.context.scenario.sides[side],
                                    outcome.to_string().replace('_', " ")
                                )
                            };
                            let message = flag.message + &entry.ends_in.map(gets).unwrap_or_default();
                            let finding = Finding::new(&entry.id, &entry.clause, Level::Note, message);
                            judgement.rulings.push(Ruling {
                                finding,
                                for_sender: Told::Same,
                                for_opponent: Told::Same,
                            });
                            sides.push(side);
                        }
                        // Trouble with the other army would tell the sender something of it.
                        Some(Verdict::NotChecked { reason, .. }) if side == judgement.played.sender() => {
                            judgement.not_checked.push(NotChecked { rule: entry.id.clone(), reason });
                        }
                        _ => {}
                    }
                }
                (!sides.is_empty()).then(|| (entry.id.clone(), sides))
            })
        });
    }
}
