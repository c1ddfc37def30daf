//! A move that draws a finding still draws one when it is split in two, or given under another verb.

use fastrand::Rng;
use serde_json::{Value, json};

use super::set_up::{begin, with};
use crate::hexgame::open_file;
use crate::ruling::{Finding, Level, Report};
use crate::tabletop::Tabletop;

struct Trial {
    book: &'static str,
    /// About a stand's width.
    inch: f64,
    /// Each verb that takes steps. The first is the plain move.
    verbs: &'static [&'static str],
    /// The fields of the unit that moves, which is one of these.
    movers: Value,
    terrain: &'static [&'static str],
    data: Value,
}

fn trials() -> [Trial; 3] {
    let rates = json!({"line": 4, "unlimbered": 4, "deployed": 4});
    [
        Trial {
            book: "wtga",
            inch: 1.0,
            verbs: &["move", "move forced", "bounce", "rout", "displace"],
            movers: json!([{"rates": rates}, {"rates": rates, "arm": "cavalry", "formation": "deployed"}]),
            terrain: &["woods", "town", "hill"],
            data: json!({"rough": 2, "force_march": 0}),
        },
        Trial {
            book: "lpe",
            inch: 1.0,
            verbs: &["move", "snake", "follow-up"],
            movers: json!([{"formation": "column"}, {}]),
            terrain: &["woods"],
            data: json!({"passes": []}),
        },
        Trial {
            book: "ddwg",
            inch: 50.0,
            verbs: &["move", "charge x0", "evade", "rout"],
            movers: json!([{"rate": 200, "arm": "battery", "grade": "soldier"}, {"rate": 200, "grade": "other", "general": "g", "strength": 16}]),
            terrain: &["bush", "river", "hedge", "building"],
            data: json!({"bush": 2, "obstacle": 50}),
        },
    ]
}

impl Trial {
    /// The unit `a` stands at 20,20, among a friend, three enemies and some terrain. Its general is far away.
    fn table(&self, rng: &mut Rng) -> Box<dyn Tabletop> {
        let place = |x: i32, y: i32| [x, y].map(|length| f64::from(length) * self.inch);
        let unit = |id: &str, side: &str, at: [f64; 2], facing: u32| json!({"id": id, "side": side, "at": at, "facing": facing, "stand": [self.inch, self.inch], "strength": 4});
        let mover = rng.choice(self.movers.as_array().unwrap()).unwrap().clone();
        let mut units = vec![with(unit("a", "blue", place(20, 20), 0), mover)];
        for (id, side) in [("b", "blue"), ("x0", "red"), ("x1", "red"), ("x2", "red")] {
            units.push(unit(id, side, place(rng.i32(17..24), rng.i32(15..19)), 90 * rng.u32(0..4)));
        }
        if self.book == "ddwg" {
            units.push(with(unit("g", "blue", place(2, 2), 0), json!({"arm": "brigadier", "zone": 100})));
        }
        let mut feature = || {
            let (kind, x, y) = (*rng.choice(self.terrain).unwrap(), rng.i32(16..23), rng.i32(14..23));
            json!({"kind": kind, "points": [place(x, y), place(x + 3, y), place(x + 3, y + 2), place(x, y + 2)]})
        };
        let table = json!({"size": place(40, 40), "terrain": [feature(), feature()]});
        begin(self.book, json!(units), json!({"table": table, "data": self.data}))
    }

    /// The steps of a move, as the two halves into which it can be split. One step may be cut in the middle.
    fn steps(&self, rng: &mut Rng) -> (String, [String; 2]) {
        let mut step = || match rng.u8(0..8) {
            0 => ("wheel left", f64::from(rng.u8(1..9)) * 10.0),
            1 => ("turn right", f64::from(rng.u8(1..5)) * 45.0),
            way => {
                let way = ["forward", "forward", "forward", "back", "left", "right"][usize::from(way - 2)];
                (way, f64::from(rng.u8(1..9)) * self.inch / 2.0)
            }
        };
        let [(first, before), (second, after)] = [step(), step()];
        let whole = format!("{first} {before} {second} {after}");
        if rng.bool() {
            return (whole, [format!("{first} {before}"), format!("{second} {after}")]);
        }
        let half = format!("{second} {}", after / 2.0);
        (whole, [format!("{first} {before} {half}"), half])
    }
}

fn reports(game: &dyn Tabletop, files: &[String]) -> Vec<Report> {
    let mut game = game.resumed(game.book().clone(), None).unwrap();
    let mut play = |file: &String| {
        game.play(&open_file("orders.txt", file.as_bytes()).unwrap(), Default::default(), None)
            .unwrap()
            .report
    };
    files.iter().map(&mut play).collect()
}

/// The violations and queries that some files draw.
fn findings(game: &dyn Tabletop, files: &[String]) -> Vec<Finding> {
    let findings = reports(game, files).into_iter().flat_map(|report| report.findings);
    findings.filter(|finding| finding.level > Level::Note).collect()
}

/// A charge that meets its target may go beyond a move, by published rules that the arbiter does not have.
fn leaves_length_unchecked(game: &dyn Tabletop, order: &str) -> bool {
    let gaps = &reports(game, &[order.into()])[0].not_checked;
    order.contains("charge") && gaps.iter().any(|gap| gap.reason.contains("goes beyond its rate"))
}

/// Calls `check` on seeded tables on which a pass draws nothing, so that every finding is the move's.
fn on_each_table(mut check: impl FnMut(&Trial, &dyn Tabletop, &mut Rng, u64)) {
    for trial in trials() {
        for seed in 0..5 * crate::tests::seeds() {
            let rng = &mut Rng::with_seed(seed);
            let game = trial.table(rng);
            if findings(&*game, &["pass".into()]).is_empty() {
                check(&trial, &*game, rng, seed);
            }
        }
    }
}

#[test]
fn splitting_an_order_in_two_never_turns_a_finding_into_none() {
    let mut flagged = 0;
    on_each_table(|trial, game, rng, seed| {
        let (steps, [first, second]) = trial.steps(rng);
        let verb = rng.choice(trial.verbs).unwrap();
        // A test explains a rout, so that a rout too may be free of findings.
        let cause = if trial.book == "ddwg" { "a test reaction\n" } else { "" };
        let whole = findings(game, &[format!("{cause}a {verb} {steps}")]);
        let [first, second] = [format!("{cause}a {verb} {first}"), format!("a {verb} {second}")];
        for files in [vec![format!("{first}\n{second}")], vec![format!("{first}\nmore"), second]] {
            let split = findings(game, &files);
            for finding in &whole {
                let is_kept = split.iter().any(|other| other.rule == finding.rule);
                assert!(is_kept, "{} {seed}: {files:?} loses {}", trial.book, finding.message);
            }
        }
        flagged += usize::from(!whole.is_empty());
    });
    assert!(flagged > 100, "{flagged}");
}

#[test]
fn reaching_the_same_place_by_another_verb_never_turns_a_finding_into_none() {
    let mut flagged = 0;
    on_each_table(|trial, game, rng, seed| {
        let (steps, _) = trial.steps(rng);
        let by_move = findings(game, &[format!("a move {steps}")]);
        let Some(finding) = by_move.first() else { return };
        flagged += 1;
        for verb in &trial.verbs[1..] {
            let order = format!("a {verb} {steps}");
            let otherwise = findings(game, std::slice::from_ref(&order));
            let is_excused = finding.rule == "move-distance" && leaves_length_unchecked(game, &order);
            assert!(
                !otherwise.is_empty() || is_excused,
                "{} {seed}: {order} loses {}",
                trial.book,
                finding.message
            );
        }
    });
    assert!(flagged > 100, "{flagged}");
}
