//! Battles that would be slow if a rule measured from each unit to every other.

use pbem_arbiter::bench::Workload;
use serde_json::{Value, json};

use crate::{median, time};

/// A scenario, and the first side's movement.
type Battle = (Value, Vec<Value>);

pub fn print_ratios() {
    print_ratio("lone skirmishers", lone_skirmishers, [100, 1_000]);
    print_ratio("a night march", night_march, [300, 3_000]);
    print_ratio("two facing stacks", facing_stacks, [25, 100]);
}

fn print_ratio(name: &str, battle: fn(i32) -> Battle, counts: [i32; 2]) {
    let [small, large] = counts.map(|count| {
        let (scenario, movement) = battle(count);
        let battle = Workload::new(scenario.to_string().as_bytes()).unwrap();
        let turn = json!({"turn": 1, "side": "french", "phases": {"movement": movement}}).to_string();
        median((0..9).map(|_| time(&battle, &|battle| _ = battle.judge(turn.as_bytes()).unwrap())).collect())
    });
    println!("{name}: {} in {large:.1} ms, {:.1} times as long as {}", counts[1], large / small, counts[0]);
}

fn scenario(book: &str, hour: &str, units: Vec<Value>) -> Value {
    let start = format!("1815-06-18T{hour}");
    json!({
        "rulebook": book, "sides": ["french", "allied"], "units": units, "map": {"width": 1000, "height": 1000},
        "clock": {"start": start, "first_light": "05:00", "nightfall": "20:00", "turns": 10},
    })
}

fn unit(id: String, side: &str, formation: &str, at: [i32; 2]) -> Value {
    let arm = if formation == "mounted" { "cavalry" } else { "infantry" };
    let facing = if side == "french" { "e" } else { "w" };
    json!({"id": id, "side": side, "arm": arm, "formation": formation, "strength": 400, "at": at, "facing": facing})
}

fn march_east(id: String, [x, y]: [i32; 2]) -> Value {
    json!({"do": "move", "unit": id, "path": Vec::from_iter((1..=5).map(|steps| [x + steps, y]))})
}

fn lone_skirmishers(count: i32) -> Battle {
    let mut units =
        vec![unit("b".into(), "french", "line", [5, 5]), unit("e".into(), "allied", "line", [990, 990])];
    let mut movement = Vec::new();
    for n in 0..count {
        let at = [100 + 3 * (n % 100), 100 + 3 * (n / 100)];
        let mut company = unit(format!("s{n}"), "french", "skirmish", at);
        company["class"] = "light".into();
        units.push(company);
        movement.push(march_east(format!("s{n}"), at));
    }
    (scenario("battleground", "10:00", units), movement)
}

fn night_march(count: i32) -> Battle {
    let mut units = Vec::new();
    let mut movement = Vec::new();
    for n in 0..count {
        let [x, y] = [100 + 2 * (n % 20), 20 + 2 * (n / 20)];
        units.push(unit(format!("f{n}"), "french", "column", [x, y]));
        units.push(unit(format!("a{n}"), "allied", "line", [x + 500, y]));
        movement.push(march_east(format!("f{n}"), [x, y]));
    }
    (scenario("battleground", "23:00", units), movement)
}

fn facing_stacks(count: i32) -> Battle {
    let pair = |n| {
        [
            unit(format!("f{n}"), "french", "mounted", [10, 10]),
            unit(format!("a{n}"), "allied", "line", [11, 10]),
        ]
    };
    (scenario("nhwc", "10:00", (0..count).flat_map(pair).collect()), Vec::new())
}
