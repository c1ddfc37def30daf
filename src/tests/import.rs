//! The importer, on the made-up files in `examples/import`.

use serde_json::{Value, json};

use crate::geometry::Hex;
use crate::hexgame::open_file;
use crate::hexgame::wds::{MapFile, Options, convert, read_map, read_oob, read_pdt, read_save};
use crate::input::{Kind, Refusal};

const SCN: &[u8] = include_bytes!("../../examples/import/Scenarios/Ford.scn");
const OOB: &[u8] = include_bytes!("../../examples/import/OOBs/Ford.oob");
const MAP: &[u8] = include_bytes!("../../examples/import/Maps/Ford.map");

fn import([scn, oob, map]: [&[u8]; 3], pdt: Option<&str>, options: Options) -> Result<Value, Refusal> {
    let ground = match read_map("Ford.map", map)? {
        MapFile::Whole(ground) => Some(ground),
        MapFile::Part { .. } => None,
    };
    let pdt = pdt.map(|text| read_pdt("Ford.pdt", text.as_bytes())).transpose()?;
    let options = Options { rulebook: "battleground".into(), ..options };
    let import = convert(
        &read_save("Ford.scn", scn)?.first.position?,
        &read_oob("Ford.oob", oob)?,
        ground,
        pdt.as_ref(),
        &options,
    )?;
    Ok(import.scenario.parse().unwrap())
}

pub fn ford() -> Value {
    import([SCN, OOB, MAP], None, Options::default()).unwrap()
}

fn edited(bytes: &[u8], edit: impl Fn(&str) -> String) -> Vec<u8> {
    edit(&crate::input::decode(bytes)).into_bytes()
}

#[test]
fn each_counter_becomes_one_unit() {
    let fields = ["id", "side", "class", "formation", "strength", "parent", "assumed"];
    let units: Vec<_> = ford()["units"]
        .as_array()
        .unwrap()
        .iter()
        .map(|unit| json!(fields.map(|field| &unit[field])))
        .collect();
    let expected = json!([
        ["1.1", "french", "army", null, null, null, null],
        ["1.2.1", "french", "brigade", null, null, null, null],
        ["1.2.2", "french", "line", "line", 500, null, null],
        ["1.2.2-s1", "french", "line", "skirmish", 100, "1.2.2", null],
        ["1.2.3", "french", "light", "column", 420, null, ["state"]],
        ["1.3.1", "french", "artillery", null, null, null, null],
        ["1.3.2", "french", "horse", "unlimbered", 6, null, null],
        ["2.1.1", "allied", "brigade", null, null, null, null],
        ["2.1.2", "allied", "light", "mounted", 300, null, null],
        ["2.1.2-s1", "allied", "light", "squadron", 100, "2.1.2", null],
        ["3", "allied", null, null, 300, null, ["state"]]
    ]);
    assert_eq!(json!(units), expected);
    let light = json!({
        "id": "1.2.3", "name": "1/9e Léger", "side": "french", "arm": "infantry", "class": "light", "formation": "column",
        "strength": 420, "at": [6, 3], "facing": "w", "command": "Armée/1er Brigade", "state": "disordered",
        "fixed": true, "tags": ["french"], "assumed": ["state"],
    });
    assert_eq!(ford()["units"][4], light);
    assert_eq!(ford()["units"][2]["fatigue"], 2);
    assert_eq!(ford()["units"][6]["command"], "Armée/1er Brigade #3");
}

#[test]
fn the_map_and_the_schedules_carry_over() {
    let scenario = ford();
    assert_eq!(scenario["sides"], json!(["allied", "french"]));
    assert_eq!(scenario["map"]["terrain"]["village"], json!([[6, 1]]));
    assert_eq!(scenario["map"]["elevation"]["200"], json!([[7, 4]]));
    let edges =
        json!({"road": [[4, 2, "ne"]], "bridge": [[3, 1, "s"], [3, 2, "s"]], "stream": [[0, 0, "s"]]});
    assert_eq!(scenario["map"]["edges"], edges);
    assert_eq!(scenario["places"], json!([{"at": [6, 1], "name": "Ford village"}]));
    assert_eq!(
        scenario["releases"],
        json!([{"time": "1811-05-03T11:00", "chance": 100, "units": ["1.2.3"]}])
    );
    let group = &scenario["reinforcements"][0];
    assert_eq!(
        json!([group["time"], group["at"], group["or_at"], group["units"][0]["parent"]]),
        json!(["1811-05-03T10:00", [0, 0], [[0, 4]], null])
    );
}

#[test]
fn the_clock_is_assumed_until_flags_settle_it() {
    let is_assumed = |scenario: &Value| scenario["assumed"].as_array().unwrap().contains(&json!("clock"));
    assert!(is_assumed(&ford()));
    let pdt = "10\nA title\n0\n6 30 18 0 1 4\n10 60\n1\n1\n1\n1\n8 14 8 6\n";
    let with_pdt = import([SCN, OOB, MAP], Some(pdt), Options::default()).unwrap();
    assert_eq!(
        json!([
            with_pdt["clock"]["first_light"],
            with_pdt["clock"]["nightfall"],
            with_pdt["clock"]["day_minutes"]
        ]),
        json!(["06:30", "19:00", 10])
    );
    assert_eq!(with_pdt["parameters"]["movement"]["allowance"]["cavalry"], 14);
    assert!(is_assumed(&with_pdt));
    let times =
        Options { first_light: "06:00".parse().ok(), nightfall: "18:00".parse().ok(), ..Options::default() };
    let settled = import([SCN, OOB, MAP], Some(pdt), times).unwrap();
    assert!(!is_assumed(&settled) && settled["clock"]["nightfall"] == "18:00");
}

#[test]
fn files_as_editors_save_them_import_alike() {
    let edits: [fn(&str) -> String; 4] = [
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| format!("\u{feff}{text}"),
        |text| text.lines().map(|line| format!("{}\n", line.trim_end())).collect(),
    ];
    for edit in edits {
        let [scn, oob, map] = [SCN, OOB, MAP].map(|bytes| edited(bytes, edit));
        assert_eq!(import([&scn, &oob, &map], None, Options::default()).unwrap(), ford());
    }
}

#[test]
fn faults_name_their_lines() {
    let refusal = |edit: fn(&str) -> String| {
        import([&edited(SCN, edit), OOB, MAP], None, Options::default()).unwrap_err().to_string()
    };
    assert_eq!(
        refusal(|text| text.replace("1 1.1 16", "1 1.1 3").replace("0 0 0 7 4", "0 0 0 7")),
        "Ford.scn: line 14: a counter's facing must be 1, 2, 4, 8, 16 or 32\n\
         Ford.scn: line 20: expected a counter's nine fields, but the line is too short"
    );
    assert_eq!(
        refusal(|text| text.replace("1 1.1 16", "1 1.9 16").replace("0 0 0 7 4", "0 0 0 8 4")),
        "Ford.scn: line 14: Ford.oob has no unit 1.9\nFord.scn: line 20: (8, 4) is off Ford.map, which is 8 by 5 hexes"
    );
    assert!(refusal(|text| text[..text.find("4 1811").unwrap()].into()).contains("the file ends here"));
}

#[test]
fn a_sub_map_is_a_window_that_starts_on_an_even_column() {
    let Ok(MapFile::Part { parent, corner, width, height }) = read_map("sub.map", b"0\nFord.map\n5 1 2 3\n")
    else {
        panic!()
    };
    let Ok(MapFile::Whole(whole)) = read_map(&parent, MAP) else { panic!() };
    let part = whole.window(corner, width, height);
    assert_eq!(part.map.terrain(Hex::new(0, 0)), crate::hexgame::model::Terrain::Village);
    assert_eq!(part.places[0].at, Hex::new(0, 0));
}

#[test]
fn a_save_is_told_from_other_files() {
    let kinds = [SCN, OOB, b"----- PEM Header -----\n1 0 -1 -1\n"]
        .map(|bytes| open_file("file", bytes).unwrap().kind);
    assert_eq!(kinds, [Kind::Save, Kind::Other, Kind::EncryptedSave]);
}

#[test]
fn damaged_files_are_imported_or_refused_with_a_cause() {
    for seed in 0..1500 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut files = [SCN, OOB, MAP].map(Vec::from);
        let file = &mut files[seed as usize % 3];
        let start = rng.usize(..file.len());
        let end = (start + rng.usize(..12)).min(file.len());
        file.splice(
            start..end,
            super::random::pick(rng, &["", "\n", " ", "0", "-1", "4294967295", "End\n", "é"]).bytes(),
        );
        if let Err(refusal) = import([&files[0], &files[1], &files[2]], None, Options::default()) {
            assert!(!refusal.to_string().contains("could not be read"), "seed {seed}: {refusal}");
        }
    }
}

#[test]
fn a_map_with_more_on_it_than_a_scenario_holds_is_refused_before_it_is_written_out() {
    let grid = |cell: &str| (cell.repeat(700) + "\n").repeat(700);
    let layers = format!("1\n{}", grid("_")).repeat(3) + &"0\n".repeat(9);
    let map = format!("1\n700 700\n0 10\n{}{}{layers}", grid(" "), grid("0"));
    let refusal = import([SCN, OOB, map.as_bytes()], None, Options::default()).unwrap_err().to_string();
    assert!(refusal.contains("Ford.map: this map has too much on it"), "{refusal}");
}
