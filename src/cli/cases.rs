//! `rules test`: runs the cases that a club writes beside its book.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;

use super::{book_files, exit_status, print, read};
use crate::hexgame::files::{Case, read_cases, read_scenario};
use crate::hexgame::model::State;
use crate::hexgame::play::Battle;
use crate::input::Refusal;
use crate::moves::LocalGame;
use crate::rulebook::Rulebook;
use crate::ruling::{Level, Reader, Report};

pub fn run(book: Rulebook, path: &Path) -> Result<ExitCode> {
    let ids: Vec<_> = book.rules.iter().map(|entry| entry.id.as_str()).collect();
    let cases = read_cases(&path.to_string_lossy(), &read(path)?, &ids)?;
    book_files::warn(&book, None);
    let mut failed = 0;
    for case in &cases {
        let faults =
            faults_of(&book, case).unwrap_or_else(|refusal| vec![format!("the case is refused:\n{refusal}")]);
        if !faults.is_empty() {
            failed += 1;
            let faults = textwrap::indent(&faults.join("\n"), "  ");
            print(format_args!("FAILED {}: {}\n{faults}\n", case.rule, case.about))?;
        }
    }
    let own_rules = book.rules.iter().filter(|entry| entry.from.is_none() && !entry.is_by_hand());
    for entry in own_rules {
        for (kind, is_guilty) in [("guilty", true), ("innocent", false)] {
            if !cases.iter().any(|case| case.rule == entry.id && case.expects_a_finding() == is_guilty) {
                print(format_args!("{} has no {kind} case\n", entry.id))?;
            }
        }
    }
    print(format_args!("{} passed, {failed} failed\n", cases.len() - failed))?;
    Ok(exit_status(failed > 0))
}

/// How the case's outcome differs from what it expects, followed by what its rule found. Empty if it passes.
fn faults_of(book: &Rulebook, case: &Case) -> Result<Vec<String>, Refusal> {
    let (game, report) = play(book, case)?;
    let (Some(report), Some(battle)) = (report, game.battle.hex()) else { return Ok(Vec::new()) };
    let findings: Vec<_> = report.findings.iter().filter(|finding| finding.rule == case.rule).collect();
    let gaps = report.not_checked.iter().filter(|gap| gap.rule == case.rule);
    let mut faults: Vec<_> = gaps.map(|gap| format!("not checked: {}", gap.reason)).collect();
    for (level, expected) in [Level::Violation, Level::Query, Level::Note].into_iter().zip(&case.expected) {
        let of_level = findings.iter().filter(|finding| finding.level == level);
        let found: BTreeSet<_> = of_level.flat_map(|finding| finding.units.clone()).collect();
        if found != *expected {
            faults.push(format!(
                "expected a {level} for {}, and found one for {}",
                named(expected),
                named(&found)
            ));
            faults.extend(excuses(battle, &(expected - &found)));
        }
    }
    let has_ended_game = game.battle.ended_by().is_some_and(|(rule, _)| rule == case.rule);
    if case.ends_game && !has_ended_game {
        faults.push("expected that the rule would end the game".into());
    } else if has_ended_game && !case.ends_game {
        faults.push("expected that the rule would not end the game".into());
    }
    if !faults.is_empty() {
        faults.extend(findings.iter().map(|finding| finding.message.clone()));
    }
    Ok(faults)
}

/// Plays the case's files. Returns the game, and the umpire's report of the last file.
fn play(book: &Rulebook, case: &Case) -> Result<(LocalGame, Option<Report>), Refusal> {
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
    Ok((game, last))
}

fn named(ids: &BTreeSet<String>) -> String {
    if ids.is_empty() { "nobody".into() } else { Vec::from_iter(ids.iter().cloned()).join(", ") }
}

/// A hint for each `missed` unit that may have drawn no finding because it could not move.
fn excuses(battle: &Battle, missed: &BTreeSet<String>) -> Vec<String> {
    let mut hints = Vec::new();
    for unit in battle.state.position.counters() {
        if missed.contains(&unit.id) && (unit.fixed || unit.state == State::Routed) {
            hints.push(format!(
                "{} is fixed or routed, which excuses where it stands unless the rule has excuses = false",
                unit.id
            ));
        }
    }
    hints
}
