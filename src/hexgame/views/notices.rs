//! What the opponent reads of the sender's units under fog. It is made only from the rule and what he sees.

use super::naming::FindingWriter;
use super::places::place;
use super::sentences::{levels_lost, sentences};
use crate::geometry::Hex;
use crate::hexgame::play::Ruling;
use crate::hexgame::rules::{HexRule, Mention};
use crate::input::capital;
use crate::ruling::{Finding, Level, Listing};

/// The notice of one offender that the opponent sees, `at` this hex.
pub fn of_seen_unit(writer: FindingWriter, ruling: &Ruling, unit: Mention, at: Hex) -> Finding {
    let counter = &writer.battle.state.position[unit.key];
    let is_named = !writer.judgement.is_narrow;
    let name = if is_named { counter.label().into() } else { capital(&writer.kind_with_side(unit)) };
    let attack = ruling
        .attack
        .map(|made| format!("{}, and ", made.attack.in_words(Some(made.target))))
        .unwrap_or_default();
    let verdict = if ruling.is_violation() { "broke this rule" } else { "may have broken this rule" };
    let now = if ruling.attack.is_some_and(|made| made.target == at) { "now " } else { "" };
    let line = format!("{name}, {now}{}, {attack}{verdict}.", place(&writer.battle.scenario, at));
    let entry = ruling.rule.entry(&writer.battle.book);
    let common = entry.map(|entry| rule_in_brief(entry, ruling.grade.level)).unwrap_or_default();
    Finding {
        units: if is_named { vec![counter.id.clone()] } else { Vec::new() },
        hexes: vec![at],
        phase: ruling.phase,
        target: ruling.attack.map(|made| made.target),
        message: sentences([&line, &common]),
        listing: Some(Listing { brigade: None, line, common }),
        ..writer.blank_finding(ruling.rule, ruling.grade.level)
    }
}

/// One notice for all the offenders under a rule that he does not see.
pub fn of_unseen_units(writer: FindingWriter, entry: &HexRule, count: usize) -> Finding {
    let side = capital(&writer.battle.scenario.sides[writer.judgement.played.sender()]);
    let units = if count == 1 { "unit" } else { "units" };
    let line = format!("{count} {side} {units} that your side is not shown broke this rule.");
    let common = rule_in_brief(entry, Level::Violation);
    let message = sentences([&line, &common]);
    Finding {
        count: Some(count as u32),
        penalty: (entry.penalty > 0).then_some(entry.penalty),
        listing: Some(Listing { brigade: None, line, common }),
        ..Finding::new(&entry.id, &entry.clause, Level::Violation, message)
    }
}

/// The notice of a query under a night rule, on units that he does not see. A query accuses nobody, so it has no
/// number.
pub fn of_night_query(writer: FindingWriter, entry: &HexRule) -> Finding {
    let side = capital(&writer.battle.scenario.sides[writer.judgement.played.sender()]);
    let line =
        format!("Something in the {side} move may break this rule, and its player has been asked about it.");
    Finding::new(&entry.id, &entry.clause, Level::Query, sentences([&line, &entry.in_brief]))
}

fn rule_in_brief(entry: &HexRule, level: Level) -> String {
    sentences([&entry.in_brief, &levels_lost(entry, level)])
}
