//! House rules of the kinds that clubs publish, written in CEL and judged from saves. The cases are model-labelled.
//!
//! In `cases/house-rules.txt`, `# ID` opens a rule. Its fields follow as `name = value`, and then the [`Sketch`] lines
//! that its cases share. A case opens with `guilty` or `honest`, then what its last save must draw (`violation`,
//! `query` or `nothing`), and a colon. Each case is also played by orders, which checks its label.
//!
//! `docs/reference/judging-saves.md` has the figures that this prints.

use std::sync::Arc;

use super::club_books::read;
use super::saved_battles::imported;
use super::saves::save_after;
use super::sketch::Sketch;
use crate::hexgame::play::Battle;
use crate::ruling::{Level, Reader, Report};

#[derive(Clone, Default)]
struct Case {
    rule: &'static str,
    book: String,
    sketch: String,
    about: &'static str,
    is_guilty: bool,
    draws: Option<Level>,
}

fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for text in include_str!("cases/house-rules.txt").split("\n# ").skip(1) {
        let mut lines = text.lines().map(str::trim);
        let rule = lines.next().unwrap();
        let book = format!("extends = ['ladder']\n[rules.own]\nmessage = '{rule}'\n");
        let mut shared = Case { rule, book, sketch: "book ladder".into(), ..Case::default() };
        let mut own: Vec<Case> = Vec::new();
        for line in lines {
            if let Some((name, value)) = line.split_once(" = ") {
                shared.book += &format!("{name} = \"{value}\"\n");
            } else if let Some((label, about)) = line.split_once(": ") {
                let (kind, draws) = label.split_once(' ').unwrap();
                own.push(Case {
                    about,
                    is_guilty: kind == "guilty",
                    draws: draws.parse().ok(),
                    ..shared.clone()
                });
            } else {
                let sketch = &mut own.last_mut().unwrap_or(&mut shared).sketch;
                line.split(';').for_each(|part| *sketch += &format!("\n{}", written_out(part)));
            }
        }
        for is_guilty in [true, false] {
            assert!(own.iter().any(|case| case.is_guilty == is_guilty), "{rule} lacks a case");
        }
        cases.append(&mut own);
    }
    cases
}

/// Adds to a sketch's shorthand: a terrain right across the map, and two outcomes of a melee on 20,20.
fn written_out(line: &str) -> String {
    let won = |attackers: &str, fate: String| {
        let advances = attackers.split('+').map(|id| format!("; result {id} at=20,20 loses=20 disordered"));
        format!("melee {attackers} 20,20; {fate}{}", String::from_iter(advances))
    };
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["row", terrain, y] => {
            format!("{terrain} {}", String::from_iter((0..42).map(|x| format!("{x},{y} "))))
        }
        ["beat", attackers, enemy] => won(attackers, format!("result {enemy} loses=40 at=20,21 disordered")),
        ["destroy", attackers, enemy] => won(attackers, format!("result {enemy} strength=0")),
        _ => line.into(),
    }
}

impl Case {
    /// The umpire's last reports: of the game by orders, and of the same game by saves in the narrow view.
    fn play(&self) -> [Report; 2] {
        let mut sketch = Sketch::new(&self.sketch);
        sketch.book =
            Some(Arc::new(read(&self.book).unwrap_or_else(|refusal| panic!("{}: {refusal}", self.rule))));
        let mut by_orders = sketch.battle().unwrap_or_else(|refusal| panic!("{}: {refusal}", self.rule));
        sketch.scenario = imported(&sketch.scenario);
        let mut by_saves = sketch.battle().unwrap();
        let send = |battle: &mut Battle, name: &str, file: String| {
            let judgement = battle.play(name, file.as_bytes()).unwrap();
            Report::of(battle, &judgement, Reader::Umpire)
        };
        let reports = sketch.turns.iter().map(|turn| {
            let save =
                save_after(&by_orders, turn).unwrap_or_else(|refusal| panic!("{}: {refusal}", self.rule));
            [send(&mut by_orders, "turn.json", turn.to_string()), send(&mut by_saves, "turn.bte", save)]
        });
        reports.last().unwrap()
    }
}

/// A rule that ends the game counts as a violation.
fn level(report: &Report) -> Option<Level> {
    let findings = report.findings.iter().filter(|finding| finding.rule == "own");
    if report.next.is_none() && findings.clone().next().is_some() {
        return Some(Level::Violation);
    }
    findings.map(|finding| finding.level).filter(|level| *level != Level::Note).max()
}

#[test]
fn most_guilty_saves_are_flagged_and_no_honest_one_is_blamed() {
    let cases = cases();
    let mut faults = Vec::new();
    for case in &cases {
        let [by_orders, by_saves] = case.play();
        let name = format!("{}, {}", case.rule, case.about);
        if level(&by_orders).is_some() != case.is_guilty {
            faults.push(format!("{name}: its orders belie its label"));
        }
        if level(&by_saves) != case.draws {
            let messages: Vec<_> = by_saves.findings.iter().map(|finding| &finding.message).collect();
            faults.push(format!("{name}: its save draws {:?}: {messages:?}", level(&by_saves)));
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));

    let count = |is_guilty, draws| {
        cases.iter().filter(|case| (case.is_guilty, case.draws) == (is_guilty, draws)).count()
    };
    let [guilty, honest] = [true, false].map(|is_guilty| {
        [None, Some(Level::Query), Some(Level::Violation)].map(|draws| count(is_guilty, draws))
    });
    println!("nothing, a query, a violation\nguilty: {guilty:?}\nhonest: {honest:?}");
    assert_eq!(honest[2], 0);
    assert!(10 * guilty[0] <= guilty.iter().sum(), "{guilty:?}");
}

#[test]
fn a_message_gives_an_enemys_strength_no_more_exactly_than_it_is_known() {
    let said = |view: &str| {
        let message = "{nearest_enemy('infantry').strength}, {enemies(2).map(e, e.strength).sum()}, \
                       {nearest_enemy('battery').strength}, {unit.strength}.";
        let book = super::club_books::own("action", "unit.id == 'b'", message);
        let sketch = format!(
            "{view}; french b line 587 20,18 se; allied e line 621 20,21 nw; allied g unlimbered 6 20,21 nw
            > french; move b 20,19"
        );
        super::club_books::report(&book, &sketch, "french").findings.remove(0).message
    };
    assert!(said("imported").starts_with("6XX, about 606, 6, 587."), "{}", said("imported"));
    assert!(said("fog").starts_with("621, 627, 6, 587."), "{}", said("fog"));
}

#[test]
fn only_a_rule_on_the_order_of_units_is_beyond_saves() {
    let shown = |on, when| {
        let book = read(&super::club_books::own(on, when, "x")).unwrap();
        book.rule("own").unwrap().save_shows.unwrap().to_string()
    };
    assert_eq!(shown("unit", "unit.strength > 9"), "A save can show this rule.");
    assert!(shown("unit", "unit.path.size() > 3").contains("in part. Only the likeliest way"));
    assert!(shown("action", "action.path.size() > unit.shots").contains("and the likeliest way"));
    assert!(shown("action", "action.path.size() > action.number").starts_with("A save cannot show"));
}
