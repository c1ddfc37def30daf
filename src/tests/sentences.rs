//! How a finding reads.

use super::sketch::Sketch;
use crate::geometry::Hex;

const STRAYS: &str = r#"imported; set places [{"at": [20, 21], "name": "Hougoumont"}, {"at": [2, 2], "name": "Merbe"}]
    french 1.1.3 line 600 20,18 se name=1/1er command=Nord/6e_Division/1re_Brigade
    french 1.1.3-s1 skirmish 60 20,18 se parent=1.1.3 name=Voltigeurs command=Nord/6e_Division/1re_Brigade
    french 1.2.3 line 600 26,18 se name=2/1er command=Nord/6e_Division/1re_Brigade
    french 1.2.3-s1 skirmish 60 26,18 se parent=1.2.3 name=Tirailleurs command=Nord/6e_Division/1re_Brigade
    allied 2.1.3 line 600 20,24 nw name=Guards
    > french save; move 1.1.3-s1 20,19 20,20; move 1.2.3-s1 26,19 26,20"#;

#[test]
fn the_offender_reads_his_units_brigade_place_and_remedy_and_the_list_goes_by_brigade() {
    let report = Sketch::new(STRAYS).last_report("french");
    assert_eq!(
        report.findings[0].message,
        "Voltigeurs (1re_Brigade, 6e_Division), at (20, 20), near Hougoumont, ends its move 2 hexes from 1/1er, its \
         parent battalion. Line skirmishers must stay within 1 hex of their parent. Keep them beside it, or have them \
         rejoin before it moves."
    );
    let text = report.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
    let findings = text.split("Checked:").next().unwrap();
    assert!(
        findings.contains("- Tirailleurs, at (26, 20), 6 hexes east of Hougoumont, ends its move"),
        "{text}"
    );
    assert_eq!(
        ["1re_Brigade", "Line skirmishers must", "1.1.3", "1.2.3-s1"]
            .map(|part| findings.matches(part).count()),
        [1, 1, 0, 0]
    );
}

#[test]
fn the_opponent_reads_the_place_of_the_offender_that_he_sees_and_the_number_of_the_rest() {
    let report = Sketch::new(STRAYS).last_report("allied");
    let [seen, unseen] = &report.findings[..] else { panic!("{report}") };
    assert!(
        seen.message.starts_with("A French skirmish company, at (20, 20), near Hougoumont, broke this rule.")
    );
    assert_eq!((&seen.hexes[..], seen.count), (&[Hex::new(20, 20)][..], None));
    assert_eq!((unseen.hexes.len(), unseen.count), (0, Some(1)));
    let all = serde_json::to_string(&report).unwrap();
    assert!(
        ["Voltigeurs", "Brigade", "1/1er", "1.1.3", "26", "umpire"]
            .iter()
            .all(|secret| !all.contains(secret)),
        "{all}"
    );
}

#[test]
fn a_wagons_supplies_are_not_called_wagons() {
    let report = Sketch::new(
        "french w wagon 300 20,20 supplies; allied e line 600 20,40 nw; > french; result w strength=227",
    )
    .last_report("french");
    assert_eq!(report.events[0].text, "w at (20, 20): 227 supply points (was 300).");
}

#[test]
fn bearings_follow_the_map() {
    let from = Hex::new(10, 10);
    let bearings = [(10, 4), (16, 4), (16, 10), (16, 15), (10, 16), (4, 15), (4, 10), (4, 5)];
    assert_eq!(
        bearings.map(|(x, y)| from.bearing_to(Hex::new(x, y))),
        ["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"]
    );
}
