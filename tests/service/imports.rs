//! Making a scenario of the game's own files.

use reqwest::Method;
use reqwest::blocking::multipart::{Form, Part};

use crate::harness::*;

pub fn nirgendorf(path: &str) -> String {
    std::fs::read_to_string(example("../nirgendorf").join(path)).unwrap()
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
