//! What other titles' files may hold: other layouts, flags that players decode, and weather.

use chrono::NaiveDateTime;
use serde_json::json;

use super::ford::{Files, at, battle, begin, edit, has_note, json, moved, start, text};
use crate::geometry::Hex;
use crate::hexgame::files::read_flags;
use crate::hexgame::model::{Agreement, Ammo, Clock, FlagMeaning, Formation, State, Terrain, Unit};
use crate::hexgame::play::Battle;
use crate::hexgame::wds::{Import, Options};
use crate::ruling::Side;

/// The scenario's sides are the Allies and then the French.
const FRENCH: Side = Side::Second;

fn assert_same(import: &Import, fields: &[&str]) {
    let usual = json(&Files::usual().import("Ford.scn", &start()));
    for field in fields {
        assert_eq!(json(import)[field], usual[field], "{field}");
    }
}

#[test]
fn a_header_or_a_record_of_another_shape_costs_only_itself() {
    let shapes = [
        ("layout)\n", "layout),\n", ""),
        ("2 9 8 1\n", "", "more or fewer lines"),
        ("Ford.map\nFord.oob\n", "5\nFord.oob\n6 6\nFord.map\n", "more or fewer lines"),
        ("Ford.pdt\n", "", "more or fewer lines"),
        ("2 1 2 1\n", "2 1 2 1\n0\n1 0 0\n", "more or fewer lines"),
        ("100 100 0\n0 0 0 0 0 0 0 0\n", "", "more or fewer lines"),
        ("266752 6 3", "266752 0 17 6 3", "extra fields on a counter"),
        ("0 0 1\n    2.1.3", "0 0 4\n    2.1.3", "record 2 (a reinforcement"),
        ("4 1811 5 3 11 0 100", "4 1811 5 3 11", "record 4 (a release"),
        ("7 6 1 50 1", "7 six", "record 7 (an objective"),
        ("11 3 2 1 200", "11 3 2 7 200", "record 11 (a bridge"),
    ];
    for (from, to, note) in shapes {
        let import = Files::usual().import("Ford.scn", &edit(&start(), from, to));
        assert_same(&import, &["title", "units"]);
        assert!(has_note(&import, note), "{to}: {:?}", import.notes);
    }
}

#[test]
fn a_map_of_another_version_is_read() {
    let rows = "1\n~\n~\n~\n~\n~\n";
    let shapes = [
        ("0\n0\n6.4", "6.4".to_owned(), "it has 10 layers"),
        ("6.4", format!("0\n{rows}6.4"), "it has 14 layers"),
        ("100 10 0 0 1\n", "100 10 0 0 1\n3 0.5\n7\n".into(), "2 more of the header's lines"),
        ("2 1 0 Ford", "2 1 0 255 -3 Ford".into(), ""),
        ("6.4", "something new\n6.4".into(), "1 of the lines among the place names"),
    ];
    for (from, to, note) in shapes {
        let import = Files::edited("Maps", from, &to).import("Ford.scn", &start());
        assert_same(&import, &["map", "places"]);
        assert!(has_note(&import, note), "{to}: {:?}", import.notes);
    }
    let mut cut = Files::usual();
    cut.0.get_mut("Maps").unwrap().truncate(120);
    assert!(cut.import_with("Ford.scn", &start(), Options::default()).is_err());
}

#[test]
fn a_strange_letter_makes_its_hex_unknown() {
    let import =
        Files::edited("Maps", "   w    \n00000011", "q  w    \n0{000011").import("Ford.scn", &start());
    assert_eq!(json(&import)["map"]["unknown"], json!([[1, 0], [0, 4]]));
    assert!(has_note(&import, "2 of the hexes (terrain letters: q)"));
    let map = &begin(&import).scenario.map;
    assert!(map.is_unknown(Hex::new(0, 4)) && !map.is_unknown(Hex::new(0, 3)));
    assert_eq!(map.terrain(Hex::new(0, 4)), Terrain::Clear);
    assert_eq!(map.elevation(Hex::new(1, 0)), 100);
}

#[test]
fn a_strange_line_in_an_order_of_battle_keeps_its_place() {
    let longer = Files::edited("OOBs", "L 2 4 2 Le", "L 2 4 2 0 9 Le").import("Ford.scn", &start());
    assert_same(&longer, &["units"]);
    let unit = Files::edited("OOBs", "U 600 4 I M 3 4 1/4e", "X 600 1/4e").import("Ford.scn", &start());
    assert_eq!(json(&unit)["units"][2]["assumed"], json!(["arm", "class"]));
    assert_eq!(json(&unit)["units"][4]["name"], "1/9e Léger");
    assert!(has_note(&unit, "1 of its lines, first at line 8"));
    let group = Files::edited("OOBs", "B Light", "R Light").import("Ford.scn", &start());
    assert_eq!(json(&group)["units"][8]["command"], "Army/Light Brigade");
}

fn with_flags(table: &str) -> Battle {
    let flags = read_flags("flags.json", format!(r#"{{"flags": {table}}}"#).as_bytes()).unwrap();
    begin(&Files::usual().import_with("Ford.scn", &start(), Options { flags, ..Options::default() }).unwrap())
}

fn french(battle: &Battle, id: &str) -> Unit {
    battle.state.position.find(FRENCH, id).unwrap().unit.clone()
}

#[test]
fn a_table_of_flags_decodes_imports_and_saves() {
    let mut battle = with_flags(r#"{"0": "square", "1": "out_of_ammo", "2": "isolated", "12": "routed"}"#);
    assert_eq!(french(&battle, "1.2.3").state, State::Routed);
    battle.play("turn.bte", edit(&moved(), "134217728", "134217735").as_bytes()).unwrap();
    let line = french(&battle, "1.2.2");
    assert_eq!((line.formation, line.ammo, line.isolated), (Some(Formation::Square), Ammo::Out, Some(true)));
    assert!(line.assumed.is_empty() && line.undecoded_flags().next().is_none());

    let refusal = read_flags("f", br#"{"flags": {"32": "square", "4": "sqare"}}"#).unwrap_err().to_string();
    assert!(refusal.contains("from 0 to 31") && refusal.contains("sqare"), "{refusal}");
}

#[test]
fn a_known_flag_decides_what_is_captured() {
    let mut battle = with_flags(r#"{"3": "captured"}"#);
    let flagged = edit(&edit(&moved(), "6 0 0 0 7 4", "6 0 0 8 7 4"), "2147745792", "2147745800");
    for clock in ["9 30 0 0 1", "9 45 1 0 2", "9 45 0 0 2"] {
        battle.play("turn.bte", at(&flagged, clock).as_bytes()).unwrap();
        let holds = |side, id| battle.state.position.army(side).any(|unit| unit.id == id);
        assert!(!holds(FRENCH, "1.3.2") && holds(FRENCH, "3") && !holds(FRENCH.enemy(), "3"), "{clock}");
    }
    let mut battle = with_flags(r#"{"3": "captured"}"#);
    battle.play("turn.bte", edit(&moved(), "6 0 0 0 7 4", "6 0 0 0 2 0").as_bytes()).unwrap();
    assert!(battle.state.position.find(FRENCH, "1.3.2").unwrap().on_map());
}

#[test]
fn a_meaning_agreed_in_mid_game_reads_as_the_next_save_does() {
    let flagged = edit(&edit(&moved(), "134217728", "134217744"), "6 0 0 0 7 4", "6 0 0 16 7 4");
    let mut before = battle();
    before.play("turn.bte", flagged.as_bytes()).unwrap();
    let regroups = [FlagMeaning::Skirmishers, FlagMeaning::Squadron, FlagMeaning::Captured];
    let meanings =
        <FlagMeaning as strum::VariantArray>::VARIANTS.iter().filter(|one| !regroups.contains(one));
    for (bit, meaning) in meanings.flat_map(|meaning| [(4, *meaning), (12, *meaning)]) {
        let mut after = before.clone();
        after.state.agreed.flags.insert(bit, meaning);
        after.play("turn.bte", at(&flagged, "9 45 1 0 2").as_bytes()).unwrap();
        for id in ["1.1", "1.2.2", "1.2.3", "1.3.2"] {
            let mut decoded = french(&before, id);
            decoded.decode_flag(bit, &after.state.flags(&after.scenario));
            // A move leaves a freed unit free, whatever its flag says.
            decoded.fixed = french(&after, id).fixed;
            assert_eq!(decoded, french(&after, id), "bit {bit} as {meaning}");
        }
    }
}

#[test]
fn a_later_agreement_leaves_a_unit_that_another_flag_disordered() {
    let mut battle = battle();
    battle.agree(Agreement::Flag { bit: 12, means: FlagMeaning::Nothing });
    battle.agree(Agreement::Flag { bit: 0, means: FlagMeaning::Disordered });
    battle.play("turn.bte", edit(&moved(), "134217728", "134217731").as_bytes()).unwrap();
    battle.agree(Agreement::Flag { bit: 5, means: FlagMeaning::Square });
    assert_eq!(["1.2.2", "1.2.3"].map(|id| french(&battle, id).state), [State::Disordered, State::Good]);
}

fn with_pdt(pdt: &str) -> Import {
    let mut files = Files::usual();
    files.0.insert("Data", pdt.into());
    files.import("Ford.scn", &start())
}

fn sight(import: &Import, time: &str) -> [u32; 2] {
    let time = NaiveDateTime::parse_from_str(&format!("1811-05-03T{time}"), Clock::FORMAT).unwrap();
    let battle = begin(import);
    let range = battle.scenario.sight_at(time, battle.state.hours.light_at(time));
    [*range.start(), *range.end()]
}

#[test]
fn twilight_and_weather_bound_sight() {
    let plain = Files::usual().import("Ford.scn", &start());
    assert_eq!(["12:00", "23:00"].map(|time| sight(&plain, time)), [[4, 70], [1, 4]]);

    // Dawn at 06:30 and dusk at 18:00. Sight is 30 from 06:00, and may fall to 6 at 10:00.
    let pdt = edit(&text("fuzz/seeds/Ford.pdt"), "18 0 1 4", "18 0 1 3");
    let import = with_pdt(&format!("{pdt}1 1811 5 3 22 0 100 0 100 100 100 0 0 Fog\n"));
    let rain = json!({"time": "1811-05-03T10:00", "chance": 40, "visibility": 6, "name": "Light rain"});
    assert_eq!(json(&import)["weather"][1], rain);
    let expected = [
        ("06:15", [1, 4]),
        ("06:30", [3, 3]),
        ("07:30", [30, 30]),
        ("10:00", [6, 30]),
        ("17:00", [3, 3]),
        ("18:45", [3, 3]),
        ("19:00", [1, 4]),
        ("22:00", [1, 1]),
    ];
    for (time, range) in expected {
        assert_eq!(sight(&import, time), range, "{time}");
    }
    let doubtful = with_pdt(&format!("{pdt}1 1811 5 3 7 0 often\n"));
    assert_eq!(sight(&doubtful, "08:00"), [4, 70]);
}

#[test]
fn a_parameter_file_gives_what_was_understood_of_it() {
    let import =
        with_pdt("12\nA title\n0\n6 30 18 0 1 2\nsomething new\n1 1811 5 3 6 0 100 9 100 100 0 0 Haze\n");
    assert_eq!(json(&import)["clock"]["nightfall"], "19:00");
    assert_eq!(sight(&import, "12:00"), [9, 9]);
    assert!(has_note(&import, "Not understood in Ford.pdt: the movement allowances"));
}
