//! In a game imported from the game's files, a side is told no more than its game shows it.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};

use super::fog::{Told, rules};
use super::saves::save_after;
use super::sketch::{PRYING_BOOK, Sketch, source};
use super::{random, seeds};
use crate::geometry::Hex;
use crate::hexgame::model::{Agreement, FlagMeaning, PlayedBy, Watch, first_digit};
use crate::hexgame::open_file;
use crate::hexgame::play::{Battle, PassedOn, Sending};
use crate::hexgame::views::orders_template;
use crate::ruling::{Reader, Report, Side, Situation};

fn begin(scenario: &Value) -> Option<Battle> {
    let mut sketch = Sketch::new("");
    sketch.scenario = scenario.clone();
    sketch.battle().ok()
}

/// A game as the arbiter gets it: a scenario, and the words of each line of each save.
#[derive(Clone)]
struct Game {
    scenario: Value,
    saves: Vec<Vec<Vec<String>>>,
}

impl Game {
    /// Both sides break rules freely, and every fight costs men.
    fn random(rng: &mut Rng, book: &str) -> Self {
        let mut scenario = random::scenario_for_saves(rng, book);
        scenario["clock"]["start"] =
            json!(format!("1815-06-18T{}", random::pick(rng, &["12:00", "19:45", "04:00"])));
        let mut played = begin(&scenario).unwrap();
        let mut saves = Vec::new();
        for _ in 0..rng.usize(1..5) {
            let mut turn = random::turn(rng, &played);
            let melees = turn["phases"]["melee"].as_array().cloned().unwrap_or_default();
            for target in melees.iter().map(|action| &action["target"]).filter(|target| !target.is_null()) {
                turn["phases"]["melee"]
                    .as_array_mut()
                    .unwrap()
                    .push(json!({"do": "result", "hex": target, "loses": 5}));
            }
            let save = save_after(&played, &turn).unwrap();
            saves.push(save.lines().map(|line| line.split(' ').map(String::from).collect()).collect());
            played.play("turn.json", turn.to_string().as_bytes()).unwrap();
        }
        scenario["source"] = source();
        Self { scenario, saves }
    }

    fn counters(&mut self) -> impl Iterator<Item = &mut Vec<String>> {
        self.saves.iter_mut().flatten().filter(|words| words.len() == 10 && words[0] == "1")
    }

    fn units(&mut self) -> impl Iterator<Item = &mut Value> {
        self.scenario["units"].as_array_mut().unwrap().iter_mut()
    }

    /// All that `side` is told, and every hex that it ever sees beyond doubt.
    fn told(&self, side: Side) -> Option<(Told, BTreeSet<Hex>)> {
        let reader = Reader::Side(side);
        let mut battle = begin(&self.scenario)?;
        let mut told = Told { views: vec![json!(Situation::of(&battle, reader))], verdicts: Vec::new() };
        let mut seen = BTreeSet::new();
        let mut look = |battle: &Battle| {
            let by_day = battle
                .scenario
                .sure_visibility("1815-06-18T12:00:00".parse().unwrap(), crate::ruling::Light::Day);
            let watch = Watch::kept_by(side, &battle.state.position, &battle.scenario, by_day);
            seen.extend(battle.scenario.map.hexes().filter(|hex| watch.sees(*hex)));
        };
        look(&battle);
        for lines in &self.saves {
            let text: String = lines.iter().map(|words| words.join(" ") + "\n").collect();
            let is_own = battle.state.in_hand.sender() == side;
            let mut checked = None;
            if is_own {
                told.views.push(json!(orders_template(&battle)));
                let contents = open_file("turn.bte", text.as_bytes()).unwrap();
                let sending = Sending { passed_on: PassedOn::Judged, ..Sending::default() };
                let (after, judgement) = battle.dry_run(&contents, sending).ok()?;
                checked = Some(Report::of(&after, &judgement, reader).before_signing());
            }
            let judgement = battle.play("turn.bte", text.as_bytes()).ok()?;
            let report = Report::of(&battle, &judgement, reader);
            let umpires = Report::of(&battle, &judgement, Reader::Umpire);
            if let Some(checked) = &checked {
                assert_eq!(
                    (&checked.findings, &checked.not_checked),
                    (&report.findings, &report.not_checked)
                );
                assert_eq!(BTreeSet::from_iter(rules(&report)), BTreeSet::from_iter(rules(&umpires)));
            }
            told.note_verdicts(is_own, &umpires);
            told.views.extend([json!(checked), json!(report), json!(Situation::of(&battle, reader))]);
            look(&battle);
        }
        Some((told, seen))
    }

    /// A wagon that is captured becomes the reader's own, so it keeps its name.
    fn renamed(&self, prefix: char, told: &[Value]) -> Self {
        let own = told.iter().filter_map(|view| view["units"].as_array()).flatten();
        let own: BTreeSet<_> = own.map(|unit| unit["id"].as_str().unwrap()).collect();
        let is_enemy = |id: &str| id.starts_with(prefix) && !own.contains(id);
        let mut game = self.clone();
        let rename = |id: &str| if is_enemy(id) { format!("other{id}") } else { id.into() };
        for unit in game.units().filter(|unit| is_enemy(unit["id"].as_str().unwrap())) {
            unit["name"] = json!("A regiment by another name");
            unit["command"] = json!(format!("Another army/{}", unit["command"].as_str().unwrap()));
            for field in ["id", "parent"] {
                if let Some(id) = unit[field].as_str() {
                    unit[field] = json!(rename(id));
                }
            }
        }
        game.counters().for_each(|words| words[1] = rename(&words[1]));
        game
    }

    /// Each unit gains as many men in every file, as far as no first digit changes.
    fn with_other_digits(&self, rng: &mut Rng, prefix: char) -> Self {
        let mut game = self.clone();
        let room = |strength: u32| first_digit(strength) + 10_u32.pow(strength.ilog10()) - strength;
        let mut counts: std::collections::BTreeMap<String, Vec<u32>> = Default::default();
        let mut divided = BTreeSet::new();
        for unit in game.units() {
            divided.extend(unit["parent"].as_str().map(String::from));
            let strength = unit["strength"].as_u64().map(|strength| strength as u32);
            counts.entry(unit["id"].as_str().unwrap().into()).or_default().extend(strength);
        }
        for lines in &game.saves {
            let mut met = BTreeSet::new();
            for words in lines.iter().filter(|words| words.len() == 10 && words[0] == "1") {
                divided.extend((!met.insert(&words[1])).then(|| words[1].clone()));
                counts.entry(words[1].clone()).or_default().push(words[4].parse().unwrap());
            }
        }
        for (id, strengths) in
            counts.iter().filter(|(id, _)| id.starts_with(prefix) && !divided.contains(*id))
        {
            let Some(least_room) = strengths.iter().copied().map(room).min() else { continue };
            let gain = rng.u32(..least_room);
            for unit in game.units().filter(|unit| unit["id"] == **id && unit["parent"].is_null()) {
                if let Some(strength) = unit["strength"].as_u64() {
                    unit["strength"] = json!(strength + u64::from(gain));
                }
            }
            for words in game.counters().filter(|words| words[1] == *id) {
                words[4] = (words[4].parse::<u32>().unwrap() + gain).to_string();
            }
        }
        game
    }

    /// Puts one enemy that is never seen somewhere else unseen.
    fn with_one_elsewhere(&self, rng: &mut Rng, prefix: char, seen: &BTreeSet<Hex>) -> Option<Self> {
        let mut game = self.clone();
        let hex_of = |words: &[String]| Hex::new(words[8].parse().unwrap(), words[9].parse().unwrap());
        let mut shown: BTreeSet<_> = game
            .counters()
            .filter(|words| seen.contains(&hex_of(words)))
            .map(|words| words[1].clone())
            .collect();
        for unit in game.units() {
            let at: Hex = serde_json::from_value(unit["at"].clone()).unwrap();
            if seen.contains(&at) {
                shown.insert(unit.get("parent").unwrap_or(&unit["id"]).as_str().unwrap().into());
            }
        }
        let whole = game.units().filter(|unit| unit.get("parent").is_none());
        let ids = whole.map(|unit| unit["id"].as_str().unwrap().to_owned());
        let hidden: Vec<_> = ids.filter(|id| id.starts_with(prefix) && !shown.contains(id)).collect();
        let id = rng.choice(hidden)?;
        // Just beyond sure sight is where it is likeliest to change a verdict.
        let edge = seen.iter().flat_map(|hex| hex.neighbours()).filter(|hex| !seen.contains(hex));
        let spots: Vec<_> =
            edge.filter(|hex| [hex.x, hex.y].iter().all(|n| (0..random::SIZE).contains(n))).collect();
        let hex = rng.choice(&spots)?;
        game.units().find(|unit| unit["id"] == id)?["at"] = json!(hex);
        for words in game.counters().filter(|words| words[1] == id) {
            words[8] = hex.x.to_string();
            words[9] = hex.y.to_string();
        }
        Some(game)
    }
}

#[test]
fn an_enemys_name_its_lesser_digits_and_places_beyond_sure_sight_change_nothing_that_a_side_is_told() {
    let mut compared = std::collections::BTreeMap::new();
    let mut shown_rules = BTreeSet::new();
    for (seed, book) in
        (0..seeds() / 2).zip(["battleground", "nhwc", "ladder", PRYING_BOOK].into_iter().cycle())
    {
        let rng = &mut Rng::with_seed(seed);
        let game = Game::random(rng, book);
        for (side, prefix) in [(Side::First, 'a'), (Side::Second, 'f')] {
            let (before, seen) = game.told(side).unwrap();
            let findings = before.views.iter().filter_map(|report| report["findings"].as_array()).flatten();
            shown_rules.extend(findings.map(|finding| finding["rule"].to_string()));
            let mut compare = |what: &str, other: &Game| {
                let (after, _) = other.told(side).unwrap();
                // His own save is blamed for what it does to the enemy, and he reads that.
                let own = |told: &Told| {
                    told.verdicts.iter().filter(|(is_own, _)| *is_own).cloned().collect::<Vec<_>>()
                };
                if what == "names" || own(&before) == own(&after) {
                    let name = game.scenario["sides"][side as usize].as_str().unwrap();
                    assert_eq!(before.difference(&after, name), None, "seed {seed}, {side:?}, {what}");
                    *compared.entry(what.to_owned()).or_insert(0) += 1;
                }
            };
            compare("names", &game.renamed(prefix, &before.views));
            compare("digits", &game.with_other_digits(rng, prefix));
            for other in (0..2).filter_map(|_| game.with_one_elsewhere(rng, prefix, &seen)) {
                compare("places", &other);
            }
        }
    }
    assert!(
        compared["places"] > seeds() && compared["digits"] > seeds() / 2,
        "too few games were compared: {compared:?}"
    );
    assert!(shown_rules.len() >= 15, "withholding everything would pass too: {shown_rules:?}");
}

const LINES: &str = "imported; french b line 621 20,20 se; allied near line 587 20,24 nw light disordered
    allied far line 600 20,25 nw; allied behind line 600 23,20 nw; woods 21,20 21,21 22,20";

#[test]
fn only_enemies_in_sure_sight_are_shown_and_only_what_the_game_shows_of_them() {
    let report = Sketch::new(&format!("{LINES}; > french save")).last_report("french");
    let near = json!({
        "arm": "infantry", "formation": "line", "strength": 500, "first_digit_only": true, "at": [20, 24],
        "facing": "nw", "in_view": true, "seen_turn": 1,
    });
    assert_eq!(json!(report.enemy), json!([near]));
    assert!(report.to_string().contains("Enemy at (20, 24): infantry, 5XX men, line."));
    let shown = |more: &str| {
        Sketch::new(&format!("{LINES}; {more}; > french save")).last_report("french").enemy.len()
    };
    assert_eq!(shown("at 23:00"), 0);
    assert_eq!(shown("at 23:00; allied next line 600 20,21 nw"), 1);
    assert_eq!(shown(r#"set assumed ["map"]"#), 0);
}

#[test]
fn a_finding_names_the_readers_units_and_describes_the_enemys() {
    let sketch = Sketch::new(
        "imported; french w wagon 2 20,19; allied e line 600 20,22 nw; > french save; move w 20,20",
    );
    let start =
        |view| sketch.last_report(view).findings[0].message.split(", with").next().unwrap().to_owned();
    assert_eq!(start("umpire"), "w (french/1/1), at (20, 20), stands 2 hexes from e");
    assert_eq!(start("french"), "w (french/1/1), at (20, 20), stands 2 hexes from an Allied battalion");
    assert!(start("allied").starts_with("A French wagon, at (20, 20), broke this rule. A wagon"));
    assert!(!json!(sketch.last_report("allied")).to_string().contains("\"w\""));
    assert!(!json!(sketch.last_report("french")).to_string().contains("\"e\""));
}

#[test]
fn a_night_attack_is_flagged_to_both_sides_whether_or_not_the_firer_is_seen() {
    for (hex, is_seen) in [("20,21", true), ("20,22", false)] {
        let sketch = Sketch::new(&format!(
            "imported; at 23:00; french b line 600 20,20 se; allied e line 600 {hex} nw; > french save"
        ));
        let mut battle = sketch.battle().unwrap();
        let save = save_after(&battle, &sketch.turns[0]).unwrap().replace("1 e 32 1 600", "1 e 32 1 570");
        let judgement = battle.play("turn.bte", save.as_bytes()).unwrap();
        let [french, allied] = Side::BOTH.map(|side| Report::of(&battle, &judgement, Reader::Side(side)));
        assert_eq!([rules(&french), rules(&allied)], [["violation night-combat"]; 2]);
        assert!(!json!(french).to_string().contains("570"));
        assert_eq!(french.findings[0].hexes.len(), usize::from(is_seen));
        assert!(french.findings[0].message.contains("No unit but b could"), "{french}");
        assert!(
            allied.findings[0].message.contains("lost 30 men") && !allied.findings[0].message.contains(" b ")
        );
    }
}

#[test]
fn an_enemy_beyond_sure_sight_still_excuses_a_square_and_still_makes_a_line_at_nightfall() {
    let square = |horse: &str| {
        Sketch::new(&format!(
            "imported; book nhwc; french b line 600 20,20 se; allied c mounted 400 {horse} nw; > french; form b square"
        ))
    };
    assert_eq!(rules(&square("20,28").last_report("umpire")), [""; 0]);
    assert_eq!(rules(&square("20,40").last_report("umpire")), ["violation square-without-threat b"]);
    assert_eq!(rules(&square("20,40").last_report("french")), ["violation square-without-threat b"]);

    let march = Sketch::new(
        "imported; at 19:45; french b column 600 20,16 se; allied e line 600 20,24 nw
         > french save; > allied save; > french save; move b 20,17 20,18 20,19 20,20 20,21",
    );
    assert_eq!(rules(&march.last_report("umpire")), ["violation night-movement b"]);
    assert_eq!(rules(&march.last_report("french")), ["violation night-movement b"]);
    assert_eq!(rules(&march.last_report("allied")), ["violation night-movement"]);
}

#[test]
fn the_full_view_needs_the_term_or_orders_from_both_sides_or_their_agreement() {
    let names = |moves: &str| {
        let report = Sketch::new(&format!("{LINES}; {moves}")).last_report("french");
        report.enemy.iter().filter(|seen| seen.id.is_some()).count()
    };
    assert_eq!(names("> french"), 0);
    assert_eq!(names("> french; > allied"), 2);
    assert_eq!(names("> french; > allied save; > french"), 0);

    let start = Sketch::new(LINES).battle().unwrap();
    let shown = |battle: &Battle| Situation::of(battle, Reader::Side(Side::First)).enemy.len();
    let mut by_saves = start.clone();
    by_saves.play_by(Some(PlayedBy::Saves));
    ["pass", "pass"].iter().for_each(|orders| drop(by_saves.play("orders.txt", orders.as_bytes()).unwrap()));
    assert_eq!(shown(&by_saves), 1);
    by_saves.agree(Agreement::FullView);
    by_saves.rewind(&start);
    assert_eq!(shown(&by_saves), 2);
    let mut by_orders = start;
    by_orders.play_by(Some(PlayedBy::Orders));
    assert_eq!(shown(&by_orders), 2);
}

#[test]
fn orders_know_an_enemy_by_its_hex_unless_an_earlier_version_accepted_them() {
    let battle = Sketch::new(LINES).battle().unwrap();
    let refusal = |id: &str| {
        let orders = format!("result {id} loses 10");
        battle.clone().play("orders.txt", orders.as_bytes()).unwrap_err().to_string().replace(id, "")
    };
    assert_eq!(refusal("near"), refusal("nowt"));

    let mut played = battle.clone();
    let judgement = played.play("orders.txt", b"result 20,24 nth 1 loses 10").unwrap();
    let text = |side| Report::of(&played, &judgement, Reader::Side(side)).events[0].text.clone();
    assert_eq!(text(Side::First), "A result was recorded for an enemy battalion at (20, 24).");
    assert_eq!(text(Side::Second), "near at (20, 24): 577 men (was 587).");

    let mut replayed = battle;
    let old = open_file("orders.txt", b"result far loses 10").unwrap();
    replayed
        .judge(&old, Sending { wording: crate::input::Wording::Version0_1, ..Sending::default() })
        .unwrap();
    assert_eq!(replayed.state.position.find(Side::Second, "far").unwrap().strength, 590);
    assert!(replayed.has_narrow_view());
}

#[test]
fn a_unit_that_comes_into_view_does_not_show_what_it_was() {
    let told = |woods: &str| {
        let sketch = Sketch::new(&format!(
            "fog; {woods}; french b line 621 20,18 se light; allied e line 600 20,24 nw
             > french save; detach b as=s strength=100; move b 20,19 20,20"
        ));
        json!(sketch.last_report("allied")).to_string()
    };
    assert!(told("").contains("521 men (was 621)"));
    assert!(!told("woods 20,19").contains("621"));
}

#[test]
fn a_mismatch_blames_nobody_when_the_judged_file_was_not_the_one_passed_on() {
    let sketch = Sketch::new("french b line 600 20,10 se; allied e line 600 20,30 nw; > french; > allied");
    let levels = |passed_on| {
        let mut game = sketch.battle().unwrap();
        let mut arbiter = game.clone();
        let false_save = save_after(&game, &sketch.turns[0]).unwrap().replace(" 20 10\n", " 20 12\n");
        let contents = open_file("turn.btl", false_save.as_bytes()).unwrap();
        arbiter.judge(&contents, Sending { passed_on, ..Sending::default() }).unwrap();
        game.play("orders.txt", b"pass").unwrap();
        let judgement =
            arbiter.play("turn.btl", save_after(&game, &sketch.turns[1]).unwrap().as_bytes()).unwrap();
        rules(&Report::of(&arbiter, &judgement, Reader::Umpire))
    };
    assert_eq!(levels(PassedOn::Judged), ["violation enemy-moved"]);
    assert_eq!(levels(PassedOn::Other), ["note enemy-moved"]);
}

#[test]
fn a_rule_on_squares_is_judged_from_saves_once_their_flag_is_agreed() {
    let sketch = Sketch::new(
        "book nhwc; woods 20,20; french b square 600 20,20 se; allied e line 600 20,30 nw; > french",
    );
    let report = |agreement: Option<Agreement>| {
        let mut battle = sketch.battle().unwrap();
        let save = save_after(&battle, &sketch.turns[0]).unwrap();
        agreement.into_iter().for_each(|agreement| battle.agree(agreement));
        let judgement = battle.play("turn.bte", save.as_bytes()).unwrap();
        Report::of(&battle, &judgement, Reader::Umpire)
    };
    let is_unchecked =
        |report: &Report| report.not_checked.iter().any(|entry| entry.rule == "square-in-cover");
    assert!(is_unchecked(&report(None)));
    let agreed = report(Some(Agreement::Flag { bit: 3, means: FlagMeaning::Square }));
    assert!(!is_unchecked(&agreed) && rules(&agreed).contains(&"violation square-in-cover b".into()));
}
