//! Making a scenario of the game's own files.

use reqwest::Method;
use reqwest::blocking::multipart::{Form, Part};

use crate::harness::*;

pub fn nirgendorf(path: &str) -> String {
    // The game writes Windows-1252.
    std::fs::read(example("../nirgendorf").join(path)).unwrap().into_iter().map(char::from).collect()
}

/// With the battle's order of battle and map.
pub fn upload(server: &Server, route: &str, token: Option<&str>, files: &[(&str, &[u8])]) -> Answer {
    let [oob, map] = ["OOBs/Nirgendorf.oob", "Maps/Nirgendorf.map"].map(nirgendorf);
    let named = [("Nirgendorf.oob", oob.as_bytes()), ("Nirgendorf.map", map.as_bytes())];
    let add = |form: Form, (name, bytes): &(&str, &[u8])| {
        form.part("file", Part::bytes(bytes.to_vec()).file_name(name.to_string()))
    };
    Answer::to(
        server
            .request(Method::POST, route, token)
            .multipart(files.iter().chain(&named).fold(Form::new(), add)),
    )
}

#[test]
fn of_several_saves_the_latest_is_taken_and_named() {
    let server = Server::shared();
    let scn = ("Nirgendorf.scn", "Scenarios/Nirgendorf.scn");
    // The names run against the order of play.
    let [first, second, third, fourth] = [
        ("d.bte", "Saves/01-french.bte"),
        ("c.bte", "Saves/02-allied.bte"),
        ("b.bte", "Saves/03-french.bte"),
        ("a.bte", "Saves/04-allied.bte"),
    ];
    for (files, latest) in [
        (&[scn, first][..], "d.bte: turn 1"),
        (&[third, first, second], "b.bte: turn 2"),
        (&[third, scn, second], "b.bte: turn 2"),
        (&[second, fourth, third], "a.bte: turn 3"),
    ] {
        let texts: Vec<_> = files.iter().map(|(name, path)| (*name, nirgendorf(path))).collect();
        let files: Vec<_> = texts.iter().map(|(name, text)| (*name, text.as_bytes())).collect();
        let notes = upload(server, "imports", Some(OPERATOR), &files).expect(200)["notes"].to_string();
        assert!(notes.contains(&format!("starts from the latest save, {latest}")), "{notes}");
    }
    let save = nirgendorf(first.1);
    let other = save.replace("The night at", "A day at");
    upload(server, "imports", Some(OPERATOR), &[("a.bte", save.as_bytes()), ("b.bte", other.as_bytes())])
        .refused(422, "send one battle");
}

#[test]
fn what_is_printed_survives_powershell() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| std::fs::write(folder.path().join(name), bytes).unwrap();
    let run = |arguments: &[&str]| succeed(arbiter().args(arguments).current_dir(&folder));
    let retitled = |path| nirgendorf(path).replace("The night at Nirgendorf", "Fuentes de Oñoro – 3 May");
    // Version 5 takes each byte for a letter of the console's code page, and writes UTF-16 with a mark.
    let redirected = |text: &str| -> Vec<u8> {
        std::iter::once(0xfeff)
            .chain(text.replace('\n', "\r\n").bytes().map(u16::from))
            .flat_map(u16::to_le_bytes)
            .collect()
    };
    write("a.scn", retitled("Scenarios/Nirgendorf.scn").as_bytes());
    write("a.bte", retitled("Saves/01-french.bte").as_bytes());
    write("Nirgendorf.oob", nirgendorf("OOBs/Nirgendorf.oob").as_bytes());
    write("Nirgendorf.map", nirgendorf("Maps/Nirgendorf.map").as_bytes());
    let printed = run(&["import", "a.scn"]);
    assert!(printed.is_ascii());
    assert_eq!(printed.parse::<serde_json::Value>().unwrap()["title"], "Fuentes de Oñoro – 3 May");
    write("battle.json", &redirected(&printed));
    let report = run(&["check", "battle.json", "a.bte", "--json"]);
    assert!(report.is_ascii() && report.contains(r#""evidence": "position""#), "{report}");

    write("orders.txt", &redirected(&run(&["orders", "battle.json"])));
    assert!(run(&["check", "battle.json", "orders.txt", "--json"]).contains(r#""evidence": "actions""#));
}
