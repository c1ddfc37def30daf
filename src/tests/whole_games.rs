//! Generated games: a careful player is never accused, and a planted breach is always found.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};

use super::sketch::Sketch;
use crate::bench::drill::{self, Brigade, rows};
use crate::hexgame::model::{Formation, Light};
use crate::hexgame::play::Battle;
use crate::ruling::{Level, Reader, Report};

/// The phase, the actions, and the post of the offender. `None` if the moment does not suit.
type Plant = fn(&Brigade) -> Option<(&'static str, Value, &'static str)>;

fn march(brigade: &Brigade, post: &'static str, count: i32) -> Option<(&'static str, Value, &'static str)> {
    let unit = brigade.own(post)?;
    Some(("movement", json!([{"do": "move", "unit": unit.id, "path": rows(unit, count)}]), post))
}

fn attack(brigade: &Brigade, verb: &str, post: &str, target: &str) -> Option<Value> {
    Some(json!({"do": verb, "units": [brigade.own(post)?.id], "target": brigade.enemy(target)?.at}))
}

fn order(brigade: &Brigade, post: &str, mut action: Value) -> Option<Value> {
    action["unit"] = brigade.own(post)?.id.clone().into();
    Some(action)
}

fn engaged<'a, 'b>(brigade: &'a Brigade<'b>, light: Light) -> Option<&'a Brigade<'b>> {
    (brigade.gap()? == 2
        && brigade.battle.light() == light
        && brigade.own("guns")?.is_in(Formation::Unlimbered))
    .then_some(brigade)
}

#[rustfmt::skip]
const PLANTS: [(&str, &str, Plant); 17] = [
    ("battleground", "skirmisher-tether", |b| march(b, "screen", 2)),
    ("battleground", "officer-away-from-troops", |b| march(b, "chief", -3)),
    ("battleground", "night-combat", |b| Some(("offensive_fire", json!([attack(b, "fire", "line", "line").filter(|_| b.battle.light() == Light::Night)?]), "line"))),
    ("battleground", "night-movement", |b| march(b, "light", b.gap()? - 2).filter(|_| b.battle.light() == Light::Night && b.gap() > Some(4))),
    ("battleground", "first-light-assault", |b| Some(("melee", json!([attack(b, "melee", "light", "light").filter(|_| b.battle.light() == Light::FirstLight)?]), "light"))),
    ("battleground", "skirmisher-detach-limit", |b| Some(("movement", json!([order(b, "light", json!({"do": "detach", "as": "many", "strength": b.own("light")?.strength - 89}))?]), "light"))),
    ("battleground", "skirmisher-melee", |b| Some(("melee", json!([attack(b, "melee", "screen", "line")?]), "screen"))),
    ("battleground", "wagon-standoff", |b| march(engaged(b, Light::Day)?, "wagon", 8)),
    ("battleground", "over-allowance", |b| march(b, "line", -6)),
    ("nhwc", "skirmisher-tether", |b| march(b, "screen", 4).filter(|_| b.gap() > Some(6))),
    ("nhwc", "square-without-threat", |b| Some(("movement", json!([order(b, "line", json!({"do": "form", "formation": "square"})).filter(|_| b.gap() > Some(12))?]), "line"))),
    ("nhwc", "skirmisher-detach-limit", |b| Some(("movement", json!([order(b, "light", json!({"do": "detach", "as": "many", "strength": b.own("light")?.strength / 2}))?]), "light"))),
    ("nhwc", "charge-phase-movement", |b| Some(("charge", json!([order(b, "horse", json!({"do": "charge", "path": rows(b.own("horse")?, -4)}))?]), "horse"))),
    ("nhwc", "charge-through-friends", |b| Some(("charge", json!([order(engaged(b, Light::Day)?, "horse", json!({"do": "charge", "path": rows(b.own("horse")?, 7)}))?]), "horse"))),
    ("nhwc", "fatigued-offensive", |b| Some(("offensive_fire", json!([order(b, "line", json!({"do": "result", "fatigue": 7}))?, attack(b, "fire", "line", "line")?]), "line"))),
    ("nhwc", "fire-over-troops", |b| Some(("offensive_fire", json!([attack(b, "fire", "light", "light").filter(|_| b.own("screen").is_some())?]), "light"))),
    ("nhwc", "defensive-fire-range", |b| Some(("defensive_fire", json!([attack(engaged(b, Light::Day)?, "fire", "light", "line")?]), "light"))),
];

fn judged(battle: &mut Battle, turn: &Value) -> Report {
    let judgement =
        battle.play("turn.json", turn.to_string().as_bytes()).unwrap_or_else(|refusal| panic!("{refusal}"));
    Report::of(battle, &judgement, Reader::Umpire)
}

#[test]
fn a_careful_player_is_never_accused_and_each_planted_breach_is_found() {
    let (mut planted, mut fights) = (BTreeSet::new(), 0);
    for (seed, book) in (0..super::seeds() / 4).zip(["battleground", "nhwc", "ladder"].into_iter().cycle()) {
        let (rng, mut sketch) = (&mut Rng::with_seed(seed), Sketch::new(""));
        sketch.scenario = drill::scenario(rng, book, 3);
        let mut battle = sketch.battle().unwrap();
        while let Some(in_hand) = battle.to_play() {
            let careful = drill::careful_turn(rng, &battle);
            let brigade = Brigade { battle: &battle, side: in_hand.sender(), lane: rng.i32(0..3) };
            for (_, rule, plant) in PLANTS.into_iter().filter(|(own, ..)| *own == book && rng.u8(..3) == 0) {
                let Some((phase, actions, post)) =
                    plant(&brigade).filter(|(phase, ..)| careful["phases"].get(phase).is_some())
                else {
                    continue;
                };
                let mut turn = careful.clone();
                turn["phases"] = json!({phase: actions});
                let (report, offender) = (judged(&mut battle.clone(), &turn), &brigade.own(post).unwrap().id);
                let found = report.findings.iter().any(|found| {
                    found.rule == rule && found.level == Level::Violation && found.units.contains(offender)
                });
                assert!(found, "seed {seed}: {book} {rule} was missed in {turn}\n{report}");
                planted.insert((book, rule));
            }
            let report = judged(&mut battle, &careful);
            assert!(!report.has_violation(), "seed {seed}, {book}:\n{report}");
            assert!(
                report.findings.iter().all(|finding| finding.clause != "game"),
                "seed {seed}, {book}:\n{report}"
            );
            fights += report.events.iter().filter(|event| event.kind == "melee").count();
        }
    }
    assert_eq!(planted, PLANTS.map(|(book, rule, _)| (book, rule)).into());
    assert!(fights > 20, "the armies hardly met");
}
