//! Each move summed up, and commands that have yet to arrive, as each reader gets them.

use serde_json::{Value, json};

use crate::harness::*;

fn battalion(id: &str, side: &str, at: [i32; 2], command: &str) -> Value {
    json!({"id": id, "side": side, "arm": "infantry", "formation": "line", "strength": 500, "at": at,
        "facing": if side == "french" { "e" } else { "w" }, "command": command})
}

/// Two battalions face each other at Ford. Far off at Mill, a French brigade is out of all sight.
fn battle() -> Value {
    let mut example = scenario();
    example["clock"]["start"] = "1813-10-15T12:00".into();
    let mut late = battalion("late", "french", [0, 0], "Example Division/Late Brigade");
    late.as_object_mut().unwrap().remove("at");
    json!({
        "format": example["format"], "title": "Example", "rulebook": "battleground", "sides": example["sides"], "fog": true,
        "clock": example["clock"], "map": {"width": 120, "height": 20},
        "places": [{"at": [5, 5], "name": "Ford"}, {"at": [110, 10], "name": "Mill"}],
        "units": [
            battalion("f1", "french", [5, 5], "Example Division/Front Brigade"),
            battalion("f2", "french", [110, 10], "Example Division/Hidden Brigade"),
            battalion("p1", "prussian", [6, 5], "Other Brigade"),
        ],
        "reinforcements": [{"id": "r1", "time": "1813-10-15T14:00", "at": [0, 5], "units": [late]}],
    })
}

#[test]
fn a_move_is_summed_up_with_its_fighting_first_and_nothing_hidden() {
    let server = Server::shared();
    let terms = json!({"played_by": "orders", "publicity": {"public": true, "delay_moves": 1}});
    let [french, prussian] =
        server.seat(json!({"scenario": battle(), "terms": terms}), ["french", "prussian"]);
    server.write(&french, "f2 to 111,10\nf1 fire 6,5\nresult p1 loses 40").expect(201);
    let in_short = |player: &Player| server.read(player, "/moves/1").expect(200)["in_short"].clone();
    let marching = "French moved 1 unit, of Hidden Brigade, Example Division (near Mill).";
    let whole =
        format!("There was fighting near Ford, with fire from 1 unit: Prussian lost 40 men. {marching}");
    assert_eq!(in_short(&french.umpire()), whole);
    assert_eq!(in_short(&french), format!("There was fighting near Ford, with fire from 1 unit. {marching}"));
    assert_eq!(
        in_short(&prussian),
        "There was fighting near Ford, with fire from 1 unit: Prussian lost 40 men. \
         Of the French army, 1 unit is now in view near Ford."
    );

    let public = |route: &str| server.get(&format!("games/{}{route}", french.game), None);
    assert!(public("/moves/1").expect(200).get("in_short").is_none());
    server.write(&prussian, "pass").expect(201);
    assert_eq!(public("/moves/1").expect(200)["in_short"], whole);
    assert_eq!(
        server.read(&prussian, "/moves/2").expect(200)["in_short"],
        "No Prussian unit changed its place."
    );

    assert!(
        server.read(&french, "/position").text.contains(r#""to_come":{"units":1,"time":"1813-10-15T14:00""#)
    );
    assert!(!server.read(&prussian, "/position").text.contains("Late Brigade"));
    assert!(!public("/position").text.contains("to_come"));
}
