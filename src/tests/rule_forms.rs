//! Whatever the form makes is judged from a save: its guilty scene is flagged, and its innocent one is not.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::saves::save_after;
use crate::rule_form::{
    BarredAttack, BarredTerrain, Detaching, MadeRule, RuleForm, Scene, Stacking, Standoff, TERRAINS, Tether,
    Troops,
};
use crate::rulebook::{Rulebook, SaveShows};
use crate::ruling::{Level, Reader, Report};

fn make(form: &Value) -> Result<MadeRule, String> {
    let form: RuleForm = serde_json::from_value(form.clone()).unwrap();
    form.make().map_err(|refusal| refusal.faults[0].cause.clone())
}

/// Every form of a kind that these choices for its blanks give.
fn forms(kind: &str, blanks: &[(&str, Value)]) -> Vec<Value> {
    let mut forms = vec![json!({"kind": kind})];
    for (name, choices) in blanks {
        let mut filled = Vec::new();
        for (form, choice) in
            forms.iter().flat_map(|form| choices.as_array().unwrap().iter().map(move |choice| (form, choice)))
        {
            filled.push(form.clone());
            filled.last_mut().unwrap()[name] = choice.clone();
        }
        forms = filled;
    }
    forms
}

fn names(troops: &[Troops]) -> Value {
    troops.iter().map(Troops::to_string).collect()
}

/// The gravest finding of the rule when the scene's move is sent as a save, and whether the game then ends.
fn from_a_save(scene: &Scene, book: &Rulebook, rule: &str) -> (Option<Level>, bool) {
    let mut battle = scene.battle(book.clone()).unwrap();
    let save = save_after(&battle, &scene.turn()).unwrap();
    let judgement = battle.play("turn.btl", save.as_bytes()).unwrap();
    let report = Report::of(&battle, &judgement, Reader::Umpire);
    let levels = report.findings.iter().filter(|finding| finding.rule == rule).map(|finding| finding.level);
    (levels.max(), battle.to_play().is_none())
}

/// Gives how many guilty scenes drew each level, and how many forms were refused for each cause.
fn judge_all(forms: Vec<Value>) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for form in forms {
        let outcome = make(&form).map_or_else(|cause| cause, |made| judge(&form, &made).to_string());
        *counts.entry(outcome).or_default() += 1;
    }
    counts
}

fn judge(form: &Value, made: &MadeRule) -> Level {
    let book = made.book().unwrap_or_else(|refusal| panic!("{form}: {refusal}"));
    let rule = book.rule(&made.id).unwrap();
    assert_eq!(book.warnings(None), [""; 0], "{form}");
    assert!(!matches!(rule.save_shows, None | Some(SaveShows::Nothing(_))), "{form}");
    assert!(!rule.explanation.contains(['{', '_']), "{}", rule.explanation);
    assert_eq!(rule.penalty, 0);

    let shown = [&made.guilty, &made.innocent].map(|scene| {
        let finding = scene.finding(&book, &made.id).unwrap_or_else(|refusal| panic!("{form}: {refusal}"));
        finding.map(|finding| finding.level)
    });
    assert_eq!(shown, [Some(rule.level), None], "as the page shows it: {form}");
    assert_eq!(from_a_save(&made.innocent, &book, &made.id), (None, false), "innocent: {form}");
    let (level, has_ended) = from_a_save(&made.guilty, &book, &made.id);
    assert_eq!(has_ended, rule.ends_game(), "{form}");
    level.unwrap_or_else(|| panic!("not flagged from a save: {form}"))
}

fn assert_counts(forms: Vec<Value>, expected: &[(&str, usize)]) {
    let expected = expected.iter().map(|(outcome, count)| ((*outcome).to_owned(), *count)).collect();
    assert_eq!(judge_all(forms), expected);
}

#[test]
fn stacking_limits_are_judged_from_saves() {
    let troops = ("troops", names(Stacking::TROOPS));
    let by_strength = [
        troops.clone(),
        ("counted_in", json!(["strength"])),
        ("limit", json!(["12", "1,200"])),
        ("spares_lone_units", json!([true, false])),
    ];
    let expected = [
        ("violation", 30),
        ("men and guns cannot be added up, so count units", 4),
        ("the limit must be a whole number from 2 to 100", 2),
    ];
    assert_counts(forms("stacking", &by_strength), &expected);
    let by_units = [
        troops,
        ("counted_in", json!(["units"])),
        ("limit", json!(["1", "7"])),
        ("terrain", json!([["village", "woods"]])),
    ];
    assert_counts(forms("stacking", &by_units), &[("violation", 18)]);
}

#[test]
fn barred_terrain_is_judged_from_saves() {
    let each_kind = [
        ("troops", names(BarredTerrain::TROOPS)),
        ("terrain", json!([["village"], ["clear", "field"]])),
        ("spares_roads", json!([false, true])),
    ];
    assert_counts(forms("terrain", &each_kind), &[("violation", 52)]);
    let each_terrain =
        [("troops", json!(["line", "cavalry", "wagons"])), ("terrain", json!(TERRAINS.map(|one| [one])))];
    assert_counts(forms("terrain", &each_terrain), &[("violation", 27)]);
    let unusable = [("troops", json!(["guns"])), ("terrain", json!([[], TERRAINS]))];
    let expected = [("tick at least one terrain", 1), ("leave at least one terrain unticked", 1)];
    assert_counts(forms("terrain", &unusable), &expected);
}

#[test]
fn distances_from_the_enemy_are_judged_from_saves() {
    let each_pair =
        [("troops", names(Standoff::TROOPS)), ("enemy", names(Troops::ENEMIES)), ("distance", json!(["3"]))];
    assert_counts(forms("standoff", &each_pair), &[("violation", 77)]);
    let each_exception = [
        ("troops", json!(["skirmishers"])),
        ("enemy", json!(["cavalry"])),
        ("distance", json!(["1", "30"])),
        ("terrain", json!([[], ["clear", "woods"]])),
        ("spares_escorted_units", json!([false, true])),
        ("spares_still_units", json!([false, true])),
    ];
    assert_counts(forms("standoff", &each_exception), &[("violation", 16)]);
}

#[test]
fn distances_from_a_friend_are_judged_from_saves() {
    let friends = ("near", json!(["parent", "brigade", "brigade_leader", "commander", "formed_unit"]));
    let each_pair = [("troops", names(Tether::TROOPS)), friends.clone(), ("distance", json!(["3"]))];
    let expected = [("violation", 42), ("only skirmishers and squadrons have a parent unit", 8)];
    assert_counts(forms("tether", &each_pair), &expected);
    let extremes = [
        ("troops", json!(["skirmishers"])),
        friends,
        ("distance", json!(["1", "30"])),
        ("terrain", json!([["woods"]])),
    ];
    assert_counts(forms("tether", &extremes), &[("violation", 10)]);
}

#[test]
fn barred_attacks_are_judged_from_saves() {
    let each_pair = [
        ("troops", names(BarredAttack::TROOPS)),
        ("how", json!(["melee", "fire"])),
        ("enemy", names(Troops::ENEMIES)),
    ];
    // A battalion may push skirmishers out of open ground with no melee, so that is only a query.
    let expected = [("violation", 142), ("query", 5), ("artillery never attacks in melee", 7)];
    assert_counts(forms("attack", &each_pair), &expected);
    let by_terrain = [
        ("troops", json!(["cavalry", "line", "guns"])),
        ("how", json!(["attack"])),
        ("enemy", json!(["fighting", "cavalry"])),
        ("terrain", json!([["woods", "village"], ["clear"]])),
        ("allows_disordered_targets", json!([false, true])),
    ];
    assert_counts(forms("attack", &by_terrain), &[("violation", 24)]);
}

#[test]
fn limits_on_detaching_are_judged_from_saves() {
    let troops = ("troops", names(Detaching::TROOPS));
    let by_number = [troops.clone(), ("limit_on", json!(["detachments"])), ("limit", json!(["0", "1", "5"]))];
    assert_counts(forms("detaching", &by_number), &[("violation", 21)]);
    let by_men = [troops, ("limit_on", json!(["men_out", "men_kept"])), ("limit", json!(["2", "300"]))];
    assert_counts(forms("detaching", &by_men), &[("violation", 28)]);
}

#[test]
fn endings_are_judged_from_saves() {
    let results = ("ends_in", json!(["minor_defeat", "draw"]));
    assert_counts(
        forms("losses", &[("percentage", json!(["1", "40", "99"])), results.clone()]),
        &[("note", 6)],
    );
    assert_counts(
        forms("leader", &[("rank", json!(["army", "corps", "division"])), results]),
        &[("note", 6)],
    );
}

#[test]
fn a_form_gives_its_sentence_and_only_the_penalty_that_was_asked_for() {
    let form = json!({
        "kind": "stacking", "troops": "infantry", "counted_in": "strength", "limit": "1.200",
        "terrain": ["village", "orchard"], "level": "query", "penalty": "25",
    });
    let made = make(&form).unwrap();
    let book = made.book().unwrap();
    let rule = book.rule("stacking-of-infantry").unwrap();
    assert_eq!(rule.explanation, "In a village or an orchard, a hex holds at most 1200 men of infantry.");
    assert_eq!((rule.level, rule.penalty), (Level::Query, 25));
}
