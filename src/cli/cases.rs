//! `rules test`: runs the cases that a club writes beside its book.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;

use super::{print, read};
use crate::hexgame::files::{Case, read_cases, read_scenario};
use crate::hexgame::model::{Counter, State};
use crate::hexgame::play::Battle;
use crate::input::Refusal;
use crate::moves::LocalGame;
use crate::rulebook::Rulebook;
use crate::ruling::{Level, Reader};

pub fn run(book: Rulebook, path: &Path) -> Result<ExitCode> {
    let ids: Vec<_> = book.rules.iter().map(|entry| entry.id.as_str()).collect();
    let cases = read_cases(&path.to_string_lossy(), &read(path)?, &ids)?;
    super::books::warn(&book, None);
    let mut failed = 0;
    for case in &cases {
        if let Some(fault) =
            fault(&book, case).unwrap_or_else(|refusal| Some(format!("the case is refused:\n{refusal}")))
        {
            failed += 1;
            print(format_args!(
                "FAILED {}: {}\n{}\n",
                case.rule,
                case.about,
                textwrap::indent(&fault, "  ")
            ))?;
        }
    }
    for entry in book.rules.iter().filter(|entry| entry.from.is_none() && !entry.is_by_hand()) {
        for (kind, is_guilty) in [("guilty", true), ("innocent", false)] {
            if !cases.iter().any(|case| case.rule == entry.id && case.expects_a_finding() == is_guilty) {
                print(format_args!("{} has no {kind} case\n", entry.id))?;
            }
        }
    }
    print(format_args!("{} passed, {failed} failed\n", cases.len() - failed))?;
    Ok(u8::from(failed > 0).into())
}

fn fault(book: &Rulebook, case: &Case) -> Result<Option<String>, Refusal> {
    let mut book = book.clone();
    // Another rule that ends the game would cut the case short.
    book.rules.retain(|entry| entry.id == case.rule || !entry.ends_game());
    let battle = Battle::begin(read_scenario("its scenario", case.scenario.as_bytes())?, book);
    let mut game = LocalGame::begin(Box::new(battle), None);
    let mut last = None;
    for (number, turn) in (1..).zip(&case.turns) {
        let file = format!("its file {number}");
        let next = game.battle.to_play().ok_or_else(|| Refusal::of(&file, "", "the game has ended"))?;
        let mut turn = turn.clone();
        turn["turn"] = next.turn.into();
        turn["side"] = next.side.into();
        last = Some(game.play(&file, turn.to_string().into(), None)?.read_by(Reader::Umpire));
    }
    let (Some(report), Some(battle)) = (last, game.battle.hex()) else { return Ok(None) };
    let findings = || report.findings.iter().filter(|finding| finding.rule == case.rule);
    let mut faults: Vec<_> = report
        .not_checked
        .iter()
        .filter(|entry| entry.rule == case.rule)
        .map(|entry| format!("not checked: {}", entry.reason))
        .collect();
    for (level, expected) in [Level::Violation, Level::Query, Level::Note].into_iter().zip(&case.expected) {
        let found: BTreeSet<_> = findings()
            .filter(|finding| finding.level == level)
            .flat_map(|finding| finding.units.clone())
            .collect();
        if found != *expected {
            let named = |ids: &BTreeSet<String>| {
                if ids.is_empty() { "nobody".into() } else { Vec::from_iter(ids.iter().cloned()).join(", ") }
            };
            faults.push(format!(
                "expected a {level} for {}, and found one for {}",
                named(expected),
                named(&found)
            ));
            let helpless = |unit: &&Counter| {
                expected.contains(&unit.id)
                    && !found.contains(&unit.id)
                    && (unit.fixed || unit.state == State::Routed)
            };
            let excused = battle.state.position.counters().iter().filter(helpless);
            faults.extend(excused.map(|unit| {
                format!(
                    "{} is fixed or routed, which excuses where it stands unless the rule has excuses = \
                     false",
                    unit.id
                )
            }));
        }
    }
    if game.battle.ended_by().is_some_and(|(rule, _)| rule == case.rule) != case.ends_game {
        faults.push(format!(
            "expected that the rule would {}end the game",
            if case.ends_game { "" } else { "not " }
        ));
    }
    Ok((!faults.is_empty()).then(|| {
        faults
            .into_iter()
            .chain(findings().map(|finding| finding.message.clone()))
            .collect::<Vec<_>>()
            .join("\n")
    }))
}
