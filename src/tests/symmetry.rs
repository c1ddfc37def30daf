//! Turning or mirroring the board, swapping the sides or renaming the units changes no verdict.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};

use super::random;
use super::sketch::{Sketch, Symmetry};
use crate::geometry::Hex;

/// Rewrites every hex, hexside, facing, side and id in a document. The board is set in a wider
/// one, so that its edges play no part.
fn transform(value: &Value, field: &str, symmetry: Symmetry, rename: bool) -> Value {
    let hex = |x: &Value, y: &Value| {
        let turned = symmetry.hex(Hex::new(x.as_i64().unwrap() as i32 + 10, y.as_i64().unwrap() as i32 + 10));
        [turned.x + 12, turned.y + 12]
    };
    match (field, value) {
        ("width" | "height", _) => json!(64),
        (_, Value::Array(items)) => match &items[..] {
            [x, y] if x.is_number() => json!(hex(x, y)),
            [x, y, Value::String(side)] if x.is_number() => {
                json!([hex(x, y)[0], hex(x, y)[1], symmetry.side(side.parse().unwrap()).to_string()])
            }
            _ => items.iter().map(|item| transform(item, field, symmetry, rename)).collect(),
        },
        (_, Value::Object(fields)) => fields
            .iter()
            .map(|(name, value)| (name.clone(), transform(value, name, symmetry, rename)))
            .collect(),
        ("facing", Value::String(facing)) => json!(symmetry.facing(facing.parse().unwrap())),
        ("side" | "sides", Value::String(side)) => json!(symmetry.army(side)),
        ("id" | "parent" | "unit" | "units" | "as" | "name", Value::String(id)) if rename => {
            json!(reversed(id))
        }
        _ => value.clone(),
    }
}

fn reversed(id: &str) -> String {
    id.chars().rev().collect()
}

/// For each file: the rule, level and offender of each finding.
fn verdicts(game: &Sketch, symmetry: Symmetry, rename: bool) -> Option<Vec<BTreeSet<String>>> {
    let mut sketch = game.clone();
    sketch.scenario = transform(&game.scenario, "", symmetry, rename);
    sketch.turns = game.turns.iter().map(|turn| transform(turn, "", symmetry, rename)).collect();
    let verdicts = |report: crate::ruling::Report| {
        let offences = report.findings.iter().flat_map(|finding| {
            finding.units.iter().map(move |id| {
                format!(
                    "{} {} {}",
                    finding.level,
                    finding.rule,
                    if rename { reversed(id) } else { id.clone() }
                )
            })
        });
        offences.chain(report.not_checked.iter().map(|entry| entry.rule.clone())).collect()
    };
    Some(sketch.try_reports("umpire").ok()?.into_iter().map(verdicts).collect())
}

#[test]
fn no_verdict_depends_on_how_the_board_lies_or_what_things_are_called() {
    let mut rules = BTreeSet::new();
    for (seed, book) in (0..super::seeds() / 2).zip(["battleground", "nhwc", "ladder"].into_iter().cycle()) {
        let (rng, mut game) = (&mut Rng::with_seed(seed), Sketch::new(""));
        game.scenario = random::scenario(rng, book);
        let mut battle = game.battle().unwrap();
        for _ in 0..4 {
            game.turns.push(random::turn(rng, &battle));
            battle.play("turn.json", game.turns.last().unwrap().to_string().as_bytes()).unwrap();
        }
        let plain = verdicts(&game, Symmetry::default(), false).unwrap();
        let symmetry = Symmetry { sixths: rng.usize(1..6), mirrored: rng.bool(), swapped: rng.bool() };
        for (file, (plain, changed)) in plain.iter().zip(verdicts(&game, symmetry, true).unwrap()).enumerate()
        {
            let difference: Vec<_> = plain.symmetric_difference(&changed).collect();
            assert!(difference.is_empty(), "seed {seed}, {book}, file {file}, {symmetry:?}: {difference:?}");
            rules.extend(plain.iter().filter_map(|verdict| verdict.split(' ').nth(1).map(String::from)));
        }
    }
    assert!(rules.len() >= 40, "the games broke only these rules: {rules:?}");
}
