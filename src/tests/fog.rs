//! What a side is told, and what it never is.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};

use super::sketch::{PRYING_BOOK, Sketch};
use super::{random, seeds};
use crate::engine::read_rulebook;
use crate::geometry::Hex;
use crate::hexgame::model::Watch;
use crate::hexgame::play::Battle;
use crate::rulebook::Rulebook;
use crate::ruling::{Finding, Reader, Report, Side, Situation};

/// A scenario titled so is judged by the example club's book, whose rules are in CEL.
const CLUB: &str = "club";

fn begin(scenario: &Value) -> Option<Battle> {
    let mut sketch = Sketch::new("");
    sketch.scenario = scenario.clone();
    let club = || {
        read_rulebook(CLUB, include_bytes!("../../examples/club-book/club.toml"), &|_, _| None)
            .unwrap()
            .into()
    };
    static BOOK: std::sync::OnceLock<std::sync::Arc<Rulebook>> = std::sync::OnceLock::new();
    sketch.book = (scenario["title"] == CLUB).then(|| BOOK.get_or_init(club).clone());
    sketch.battle().ok()
}

/// All that one side is told over a game.
pub struct Told {
    pub views: Vec<Value>,
    /// For each file, who broke which rule, by the umpire's report. The mover's own files are marked true.
    pub verdicts: Vec<(bool, BTreeSet<String>)>,
}

impl Told {
    pub fn note_verdicts(&mut self, is_own: bool, umpires: &Report) {
        let verdict = |finding: &Finding| {
            let subject = (&finding.units, finding.related.last().filter(|_| finding.units.is_empty()));
            format!("{} {} {subject:?}", finding.level, finding.rule)
                .replace("renamed-", "")
                .replace("other", "")
        };
        self.verdicts.push((is_own, umpires.findings.iter().map(verdict).collect()));
    }

    /// A hidden unit may decide whether its friend is guilty, or whether a night move outside the zone fell back
    /// from the enemy. A side is told of that. Nothing else may differ.
    pub fn difference(&self, other: &Self, side: &str) -> Option<String> {
        let enemys =
            |told: &Self| told.verdicts.iter().filter(|(is_own, _)| !is_own).cloned().collect::<Vec<_>>();
        let own_night_moves = |told: &Self| -> Vec<_> {
            let own = told.verdicts.iter().filter(|(is_own, _)| *is_own).flat_map(|(_, verdicts)| verdicts);
            own.filter(|verdict| verdict.contains("night-movement")).cloned().collect()
        };
        let enemys_differ = enemys(self) != enemys(other);
        let night_moves_differ = own_night_moves(self) != own_night_moves(other);
        let what_must_agree = |told: &Self| {
            let mut views = told.views.clone();
            for view in views.iter_mut().filter_map(Value::as_object_mut) {
                if enemys_differ || night_moves_differ {
                    view.remove("penalties");
                }
                let is_enemys = view.get("side").is_some_and(|sender| sender != side);
                if is_enemys && enemys_differ {
                    view.remove("findings");
                }
                if let Some(Value::Array(findings)) = view.get_mut("findings").filter(|_| night_moves_differ)
                {
                    findings.retain(|finding| is_enemys || finding["rule"] != "night-movement");
                }
            }
            views
        };
        difference(&what_must_agree(self), &what_must_agree(other))
    }
}

/// All that `side` is told over a game, and the enemy ids that it ever sees.
/// Before each of its files it also tries one that names `probes`, and is refused.
/// `None` if the scenario is unsound or one of those is seen.
fn told(
    scenario: &Value,
    turns: &[Value],
    side: Side,
    probes: &[String],
) -> Option<(Told, BTreeSet<String>)> {
    let (mut battle, mut told) = (begin(scenario)?, Told { views: Vec::new(), verdicts: Vec::new() });
    let ids = |battle: &Battle| {
        battle.state.knowledge[side].sightings().map(|(_, seen)| seen.id.clone()).collect::<Vec<_>>()
    };
    let mut seen: BTreeSet<_> = ids(&battle).into_iter().collect();
    for turn in turns {
        if probes.iter().any(|id| seen.contains(id)) {
            return None;
        }
        if battle.state.in_hand.sender() == side {
            let probe = |id| {
                [
                    json!({"do": "result", "unit": id, "strength": 1}),
                    json!({"do": "restack", "unit": format!("{id}x")}),
                ]
            };
            let mut scouting = turn.clone();
            scouting["phases"] = json!({"melee": probes.iter().flat_map(probe).collect::<Vec<_>>()});
            told.views.extend(
                battle
                    .clone()
                    .play("turn.json", scouting.to_string().as_bytes())
                    .err()
                    .map(|refusal| json!(refusal.to_string())),
            );
        }
        let judgement = battle
            .play("turn.json", turn.to_string().as_bytes())
            .unwrap_or_else(|refusal| panic!("{refusal}"));
        let report = Report::of(&battle, &judgement, Reader::Side(side));
        told.note_verdicts(
            judgement.played.sender() == side,
            &Report::of(&battle, &judgement, Reader::Umpire),
        );
        let glimpsed = report.events.iter().filter(|event| event.side != battle.scenario.sides[side]);
        seen.extend(glimpsed.flat_map(|event| event.units.clone()).chain(ids(&battle)));
        told.views.extend([
            json!(report),
            json!(Situation::of(&battle, Reader::Side(side))),
            json!(Report::of(&battle, &judgement, Reader::Public)),
        ]);
    }
    Some((told, seen))
}

#[derive(Clone, Copy)]
enum Meddling {
    Rename,
    Remove,
    MoveTo(Hex),
}

/// A unit that is moved or removed loses its orders, and its detachments theirs.
fn meddle(meddling: Meddling, id: &str, scenario: &mut Value, turns: &mut [Value]) {
    let units = scenario["units"].as_array_mut().unwrap();
    let index = units.iter().position(|unit| unit["id"] == id).unwrap();
    match meddling {
        Meddling::Rename => {
            units[index]["name"] = json!("A regiment by another name");
            for document in turns.iter_mut().chain([scenario]) {
                let renamed =
                    document.to_string().replace(&format!("\"{id}\""), &format!("\"renamed-{id}\""));
                *document = renamed.parse().unwrap();
            }
            return;
        }
        Meddling::Remove => drop(units.remove(index)),
        Meddling::MoveTo(hex) => units[index]["at"] = json!(hex),
    }
    for actions in turns.iter_mut().flat_map(|turn| turn["phases"].as_object_mut().unwrap().values_mut()) {
        actions.as_array_mut().unwrap().retain(|action| !action.to_string().contains(&format!("\"{id}")));
    }
}

/// The first difference, cut down to the entries that differ.
fn difference(before: &[Value], after: &[Value]) -> Option<String> {
    let (before, after) = before.iter().zip(after).find(|(before, after)| before != after)?;
    let Some((name, _)) =
        before.as_object().and_then(|fields| fields.iter().find(|(name, value)| after[name] != **value))
    else {
        return Some(format!("{before} became {after}"));
    };
    let only_in = |one: &Value, other: &Value| -> Value {
        let items = one[name].as_array().into_iter().flatten();
        items
            .filter(|item| !other[name].as_array().is_some_and(|others| others.contains(item)))
            .cloned()
            .collect()
    };
    Some(format!(
        "turn {} of {}: {name} lost {} and gained {}",
        before["turn"],
        before["side"],
        only_in(before, after),
        only_in(after, before)
    ))
}

/// Changes to try. Most put a hidden unit just out of sight beside an offender that the side was
/// told of, where it is likeliest to change a verdict.
fn meddlings(
    rng: &mut Rng,
    start: &Battle,
    side: Side,
    hidden: &[String],
    shown: &[&Value],
) -> Vec<(String, Meddling)> {
    let watch =
        Watch::kept_by(side, &start.state.position, &start.scenario, start.state.visibility(&start.scenario));
    let standing =
        shown.iter().filter(|finding| finding["phase"] == "movement" && finding["clause"] != "game");
    let offenders =
        standing.map(|finding| serde_json::from_value::<Hex>(finding["hexes"][0].clone()).unwrap());
    let spots: BTreeSet<_> = offenders
        .flat_map(|hex| hex.disc(1))
        .filter(|hex| start.scenario.map.contains(*hex) && !watch.sees(*hex))
        .collect();
    let formed =
        |id: &&String| start.state.position.find(side.enemy(), id).is_some_and(|unit| unit.is_battalion());
    let screen = hidden.iter().find(formed);
    let aimed = rng
        .choose_multiple(spots, 6)
        .into_iter()
        .filter_map(|hex| Some((screen?.clone(), Meddling::MoveTo(hex))));
    let mut meddlings: Vec<_> = aimed.collect();
    for meddling in [Meddling::Rename, Meddling::Remove, Meddling::MoveTo(random::hex(rng))] {
        meddlings.extend(rng.choice(hidden).map(|id| (id.clone(), meddling)));
    }
    meddlings
}

#[test]
fn units_that_a_side_has_never_seen_change_nothing_that_it_is_told_but_who_is_guilty() {
    let (mut comparisons, mut enemy_rules) = (0, BTreeSet::new());
    for (seed, book) in (0..seeds()).zip(["battleground", "nhwc", "ladder", PRYING_BOOK].into_iter().cycle())
    {
        let rng = &mut Rng::with_seed(seed);
        let mut scenario = random::scenario(rng, book);
        scenario["title"] = json!(if seed % 5 == 4 { CLUB } else { "A battle" });
        let start = begin(&scenario).unwrap();
        let (mut battle, mut turns) = (start.clone(), Vec::new());
        for _ in 0..random::pick(rng, &[1, 1, 2, 2, 3, 6]) {
            turns.push(random::turn(rng, &battle));
            battle.play("turn.json", turns.last().unwrap().to_string().as_bytes()).unwrap();
        }
        for side in Side::BOTH {
            let (_, seen) = told(&scenario, &turns, side, &[]).unwrap();
            let enemy =
                start.scenario.units.iter().filter(|unit| unit.side != side).map(|unit| unit.id.clone());
            let hidden: Vec<_> = enemy.filter(|id| !seen.iter().any(|other| other.starts_with(id))).collect();
            let (before, _) = told(&scenario, &turns, side, &hidden).unwrap();
            let of_enemy =
                before.views.iter().filter(|report| report["side"] == start.scenario.sides[side.enemy()]);
            let shown: Vec<_> = of_enemy.flat_map(|report| report["findings"].as_array().unwrap()).collect();
            enemy_rules.extend(shown.iter().map(|finding| finding["rule"].to_string()));
            for (id, meddling) in meddlings(rng, &start, side, &hidden, &shown) {
                let (mut scenario, mut turns) = (scenario.clone(), turns.clone());
                meddle(meddling, &id, &mut scenario, &mut turns);
                // A unit that was moved into view, or onto the reader, is no longer hidden.
                if let Some((after, _)) =
                    told(&scenario, &turns, side, &hidden).filter(|(_, now_seen)| now_seen.is_subset(&seen))
                {
                    assert_eq!(
                        before.difference(&after, &start.scenario.sides[side]),
                        None,
                        "seed {seed}, {side:?}, {id}"
                    );
                    comparisons += 1;
                }
            }
        }
    }
    assert!(comparisons > 2 * seeds(), "only {comparisons} pairs of games were compared");
    assert!(
        enemy_rules.len() >= 20,
        "withholding everything would pass too, yet only these were shown: {enemy_rules:?}"
    );
}

pub fn rules(report: &Report) -> Vec<String> {
    report
        .findings
        .iter()
        .map(|finding| {
            format!("{} {} {}", finding.level, finding.rule, finding.units.join("+")).trim().into()
        })
        .collect()
}

#[test]
fn an_offender_in_plain_view_is_named_but_given_no_advice() {
    let sketch = Sketch::new("fog; french c squadron 100 20,20 se; allied e line 600 20,22 nw; > french");
    let (own, theirs) = (sketch.last_report("french"), sketch.last_report("allied"));
    assert_eq!(rules(&theirs), ["violation squadron-standoff c"]);
    assert!(own.findings[0].message.contains("could have ended"));
    assert!(!theirs.findings[0].message.contains("could have ended"));
}

#[test]
fn an_unseen_island_does_not_hide_a_finding_that_isolation_would_excuse() {
    let report = Sketch::new(
        "fog; at 05:00; water 30,29 31,30 31,31 30,31 29,31 29,30
         french b line 600 20,20 se disordered; allied e line 600 20,21 nw; > french",
    )
    .last_report("allied");
    assert_eq!(rules(&report), ["violation disordered-infantry-contact b"]);
}

#[test]
fn unseen_offenders_make_one_notice_with_their_number() {
    let report = Sketch::new(
        "fog; at 23:00; french g1 unlimbered 6 20,14 se; french g2 unlimbered 6 21,14 se; allied e line 600 20,20 nw
         > french; fire g1 20,20; fire g2 20,20",
    )
    .last_report("allied");
    assert_eq!(rules(&report), ["violation night-combat"]);
    assert_eq!(report.findings[0].count, Some(2));
    let all = json!(report).to_string() + &report.to_string();
    assert!(!all.contains("g1") && !all.contains("g2") && !all.contains("14"), "{all}");
}

#[test]
fn a_hidden_offender_costs_its_side_the_rules_name_and_no_more() {
    let sketch = Sketch::new(
        "fog; woods 20,21; french w wagon 2 20,20; french b line 600 21,24 se; allied e line 600 20,24 nw; > french",
    );
    assert_eq!(rules(&sketch.last_report("french")), ["violation wagon-standoff w"]);
    let notice = json!({
        "rule": "wagon-standoff", "clause": "5", "level": "violation", "units": [], "hexes": [], "count": 1,
        "message": "1 French unit that your side is not shown broke this rule. A wagon, captured or not, must keep 5 \
            hexes from enemy units of any kind, unless a friendly formed unit or squadron screens it.",
    });
    assert_eq!(json!(sketch.last_report("allied").findings), json!([notice]));
}

#[test]
fn skirmishers_in_view_do_not_betray_a_hidden_parent() {
    let text =
        "fog; french b line 600 20,19 se; french s skirmish 60 20,20 se parent=b; allied e line 600 20,26 nw";
    let moves = "> french; move s 20,21 20,22";
    let in_the_open = Sketch::new(&format!("{text}; {moves}")).last_report("allied");
    let report = Sketch::new(&format!("{text}; woods 20,20; {moves}")).last_report("allied");
    assert_eq!(rules(&report), ["violation skirmisher-tether s"]);
    assert_eq!(report.findings, in_the_open.findings);
    assert_eq!((report.findings[0].measured, report.findings[0].related.len()), (None, 0));
    assert!(!json!(report).to_string().contains("\"b\""));
}

#[test]
fn a_night_march_is_named_to_a_side_that_saw_the_whole_line_at_dusk() {
    let report = Sketch::new(
        "fog; at 19:45; french b column 600 20,16 se; allied e line 600 20,24 nw
         > french; > allied; > french; move b 20,17 20,18 20,19 20,20 20,21",
    )
    .last_report("allied");
    assert_eq!(rules(&report), ["violation night-movement b"]);
    assert_eq!(report.events[0].text, "b came into view at (20, 20) and moved to (20, 21).");
}

#[test]
fn a_query_is_told_to_the_opponent_only_for_an_attack_on_him_or_at_night() {
    let told = |text: &str| rules(&Sketch::new(&format!("fog; {text}")).last_report("allied"));
    let scout =
        "french l leader corps 20,20; french b line 600 20,10 se; allied e line 600 20,23 nw; > french";
    assert_eq!(rules(&Sketch::new(scout).last_report("french")), ["query staff-beyond-lines l"]);
    assert_eq!(told(scout), [""; 0]);
    let melee = "french s skirmish 60 20,20 se; allied e skirmish 60 20,21 nw; > french; melee s 20,21";
    assert_eq!(told(melee), ["query skirmisher-melee s"]);
    let creep = Sketch::new(
        "fog; at 19:45; french b column 600 20,14 se; allied e line 600 20,24 nw
         > french; > allied; > french; move b 20,15 20,16",
    );
    let notice = creep.last_report("allied");
    assert_eq!(rules(&notice), ["query night-movement"]);
    assert_eq!((notice.findings[0].count, notice.findings[0].hexes.len()), (None, 0));
}

#[test]
fn a_result_claimed_by_an_unseen_firer_is_told_without_him() {
    let report = Sketch::new(
        "fog; at 05:00; french gun unlimbered 6 20,14 se; french s line 600 20,17 se; allied e line 600 20,20 nw
         > french; fire gun 20,20; result e 570",
    )
    .last_report("allied");
    assert_eq!(
        report.events.iter().map(|event| &*event.text).collect::<Vec<_>>(),
        ["e at (20, 20): 570 men (was 600)."]
    );
    assert!(!json!(report).to_string().contains("gun"));
}

#[test]
fn a_unit_moved_without_explanation_sees_nothing_new_until_the_opponent_plays_on() {
    let reports = Sketch::new(
        "fog; at 23:00; french b line 600 20,10 se; allied e line 600 20,22 nw
         > french; result b at=20,20; move b 20,21 20,22 20,23; > allied",
    )
    .try_reports("french")
    .unwrap();
    assert!(reports[0].enemy.is_empty() && !json!(reports[0]).to_string().contains("\"e\""));
    assert_eq!(reports[1].enemy[0].id.as_deref(), Some("e"));
}

#[test]
fn the_public_is_told_of_no_unit_and_no_finding() {
    let sketch = Sketch::new(
        "at 23:00; french b line 600 20,20 se; allied e line 600 20,21 nw; > french; fire b 20,21",
    );
    let report = sketch.last_report("public");
    assert!(
        report.findings.is_empty() && report.events.is_empty() && report.enemy.is_empty() && report.partial
    );
    assert!(!report.to_string().contains("No breach"));
}
